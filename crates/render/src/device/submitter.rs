//! Hands frames to the GPU from a thread of its own. wgpu checks and encodes their commands only then, which is
//! much of a frame's CPU time.

use std::{
    sync::mpsc::{Receiver, SyncSender, sync_channel},
    thread::{self, JoinHandle},
};

use wgpu::SubmissionIndex;

use super::loss::Loss;

/// A frame that has been recorded.
pub struct Recorded {
    pub queue: wgpu::Queue,
    pub loss: Loss,
    pub uploads: Option<wgpu::CommandEncoder>,
    pub encoder: wgpu::CommandEncoder,
    /// What to show once it is drawn.
    pub screen: Option<wgpu::SurfaceTexture>,
}

impl Recorded {
    /// Gives `None` if the device is lost.
    pub fn submit(self) -> Option<SubmissionIndex> {
        let Self { queue, loss, uploads, encoder, screen } = self;
        loss.survive(move || {
            let index = queue.submit(uploads.into_iter().chain([encoder]).map(wgpu::CommandEncoder::finish));
            if let Some(texture) = screen {
                queue.present(texture);
            }
            index
        })
    }
}

struct Worker {
    recorded: SyncSender<Recorded>,
    submitted: Receiver<Option<SubmissionIndex>>,
    thread: JoinHandle<()>,
}

#[derive(Default)]
pub struct Submitter {
    worker: Option<Worker>,
    is_busy: bool,
}

impl Submitter {
    /// Starts submitting a frame. Where there can be no thread, it gives the frame back.
    pub fn start(&mut self, frame: Recorded) -> Option<Recorded> {
        if self.worker.is_none() {
            let ((recorded, frames), (results, submitted)) = (sync_channel::<Recorded>(1), sync_channel(1));
            let work = move || frames.into_iter().for_each(|frame| _ = results.send(frame.submit()));
            let thread = thread::Builder::new().name("submit".into()).spawn(work).ok();
            self.worker = thread.map(|thread| Worker { recorded, submitted, thread });
        }
        let Some(worker) = &self.worker else { return Some(frame) };
        let refused = worker.recorded.send(frame).err();
        self.is_busy = refused.is_none();
        refused.map(|refused| refused.0)
    }

    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    /// Waits for the frame that was started, if any. Nothing may be put on the queue before that.
    pub fn finish(&mut self) -> Option<SubmissionIndex> {
        self.worker.as_ref().filter(|_| std::mem::take(&mut self.is_busy))?.submitted.recv().ok()?
    }
}

// A window must outlive the last frame that is shown on it.
impl Drop for Submitter {
    fn drop(&mut self) {
        if let Some(Worker { recorded, thread, .. }) = self.worker.take() {
            drop(recorded);
            _ = thread.join();
        }
    }
}
