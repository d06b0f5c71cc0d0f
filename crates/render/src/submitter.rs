//! Hands frames to the GPU from a thread of its own. wgpu checks and encodes their commands only then, which is
//! much of a frame's CPU time.

use std::{
    ops::Range,
    sync::mpsc::{Receiver, SyncSender, sync_channel},
    thread::{self, JoinHandle},
};

/// Small values for buffers of their own, which go up before a frame's passes.
#[derive(Default)]
pub struct Writes {
    bytes: Vec<u8>,
    targets: Vec<(wgpu::Buffer, Range<usize>)>,
}

impl Writes {
    pub fn push(&mut self, buffer: &wgpu::Buffer, bytes: &[u8]) {
        self.targets.push((buffer.clone(), self.bytes.len()..self.bytes.len() + bytes.len()));
        self.bytes.extend_from_slice(bytes);
    }
}

/// A frame that has been recorded.
pub struct Recorded {
    pub queue: wgpu::Queue,
    pub writes: Writes,
    pub encoder: wgpu::CommandEncoder,
    /// What to show once it is drawn.
    pub screen: Option<wgpu::SurfaceTexture>,
}

/// With its writes, emptied, so that their memory is used again.
pub type Submitted = (wgpu::SubmissionIndex, Writes);

impl Recorded {
    pub fn submit(self) -> Submitted {
        let Self { queue, mut writes, encoder, screen } = self;
        writes
            .targets
            .drain(..)
            .for_each(|(buffer, range)| queue.write_buffer(&buffer, 0, &writes.bytes[range]));
        writes.bytes.clear();
        let index = queue.submit([encoder.finish()]);
        screen.into_iter().for_each(|texture| queue.present(texture));
        (index, writes)
    }
}

struct Worker {
    recorded: SyncSender<Recorded>,
    submitted: Receiver<Submitted>,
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
    pub fn finish(&mut self) -> Option<Submitted> {
        self.worker.as_ref().filter(|_| std::mem::take(&mut self.is_busy))?.submitted.recv().ok()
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
