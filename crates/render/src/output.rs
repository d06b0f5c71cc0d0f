//! All that is made anew when the device is lost or another adapter is chosen.

use std::collections::VecDeque;

use fusee_assets::Image;
use fusee_base::Result;
use fusee_draw::Frame;
use fusee_math::UVec2;

use crate::{
    device::{
        gpu::Gpu,
        picture::{picture_texture, read_picture},
        screen::{Presented, Screen},
        submitter::{Recorded, Submitter},
        targets::Derived,
    },
    frame::{Painter, Take},
    options::{RenderOptions, Tuning},
    passes::{fog::FOG_FRAMES, indirect::SETTLING_FRAMES},
    view::history::JITTER_PHASES,
};

/// How far the CPU may run ahead of the GPU offscreen, as a swap chain would allow.
const FRAMES_IN_FLIGHT: usize = 2;

pub struct Device {
    /// First, so that its thread ends before the device does.
    submitter: Submitter,
    pub painter: Painter,
    offscreen: Derived<UVec2, wgpu::TextureView>,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
}

impl From<Gpu> for Device {
    fn from(gpu: Gpu) -> Self {
        let (submitter, offscreen, in_flight) = Default::default();
        Self { submitter, painter: Painter::new(gpu), offscreen, in_flight }
    }
}

impl Device {
    /// Gives `None` if the device is lost, before `work` or during it.
    pub fn unless_lost<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.catch_up();
        let loss = self.painter.gpu.loss.clone();
        if loss.has_happened() { Ok(None) } else { loss.survive(|| work(self)).transpose() }
    }

    /// Asks the driver, which also frees what the GPU is done with.
    pub fn is_lost(&mut self) -> bool {
        let polled = self.unless_lost(|device| Ok(device.painter.gpu.device.poll(wgpu::PollType::Poll)?));
        matches!(polled, Ok(None))
    }

    pub fn close(self) {
        self.painter.gpu.loss.clone().survive(|| drop(self));
    }

    pub fn present(
        &mut self,
        frame: &Frame,
        options: &RenderOptions,
        (instance, screen): (&wgpu::Instance, &mut Screen),
        announce: impl FnOnce(),
    ) -> Result<Presented> {
        self.check_size(frame)?;
        let texture =
            match screen.next_texture(instance, &self.painter.gpu, frame.view.size, options.vsync)? {
                Ok(texture) => texture,
                Err(reason) => return Ok(reason),
            };
        let (recorded, painted) = self.painter.paint(
            frame,
            &texture.texture.create_view(&Default::default()),
            options,
            Take::Whole,
        );
        let screen = painted.is_ok().then_some(texture);
        if screen.is_some() && !self.painter.gpu.loss.has_happened() {
            announce();
        }
        let submitted = self.submit(Recorded { screen, ..recorded }, painted.is_ok() && may_lag(frame));
        painted.and(submitted).map(|()| Presented::Shown)
    }

    pub fn draw_to(&mut self, frame: &Frame, options: &RenderOptions, texture: &wgpu::Texture) -> Result {
        self.check_size(frame)?;
        let (recorded, painted) =
            self.painter.paint(frame, &texture.create_view(&Default::default()), options, Take::Whole);
        painted.and(self.submit(recorded, false))
    }

    pub fn draw_to_own_texture(&mut self, frame: &Frame, options: &RenderOptions, take: Take) -> Result {
        self.check_size(frame)?;
        let make = |&size: &UVec2| picture_texture(&self.painter.gpu, size);
        let view = self.offscreen.get(frame.view.size, make).clone();
        let (recorded, painted) = self.painter.paint(frame, &view, options, take);
        painted.and(self.submit(recorded, take == Take::Whole && may_lag(frame)))?;
        while self.in_flight.len() + usize::from(self.submitter.is_busy()) > FRAMES_IN_FLIGHT {
            let oldest = wgpu::PollType::Wait { submission_index: self.in_flight.pop_front(), timeout: None };
            // It fails for a frame that the GPU refused, which has been told already.
            _ = self.painter.gpu.device.poll(oldest);
        }
        Ok(())
    }

    /// Draws a frame to the own texture as it looks once it has settled, whatever frames came before.
    pub fn draw_settled(&mut self, frame: &Frame, options: &RenderOptions) -> Result {
        self.draw_to_own_texture(frame, options, Take::First)?;
        let tuning = Tuning::new(options, self.painter.gpu.kind);
        let has_history = tuning.taa && frame.stages().iter().any(|stage| stage.target.is_none());
        let takes =
            if has_history { (JITTER_PHASES as f32 / (tuning.scale * tuning.scale)) as u32 } else { 1 };
        let takes = if self.painter.has_traced() {
            takes.max(SETTLING_FRAMES / tuning.settling_steps)
        } else {
            takes
        };
        let has_fog = frame.stages().iter().any(|stage| stage.volumetric_fog.is_some());
        let takes = if has_fog { takes.max(FOG_FRAMES) } else { takes };
        (1..takes).try_for_each(|_| self.draw_to_own_texture(frame, options, Take::Again))
    }

    /// Waits for the GPU, and reads the own texture.
    pub fn read_own_texture(&self) -> Result<Image> {
        let view = self.offscreen.current().ok_or("no frame has been drawn offscreen")?;
        read_picture(&self.painter.gpu, view.texture())
    }

    /// Waits until the last frame is submitted and shown.
    pub fn catch_up(&mut self) {
        let submitted = self.submitter.finish();
        self.note(submitted);
    }

    /// If it `may_lag`, the game goes on while it is submitted, and what the GPU refuses is told with the next frame.
    fn submit(&mut self, recorded: Recorded, may_lag: bool) -> Result {
        let left = if may_lag { self.submitter.start(recorded) } else { Some(recorded) };
        self.note(left.and_then(Recorded::submit));
        self.painter.gpu.check()
    }

    fn note(&mut self, submitted: Option<wgpu::SubmissionIndex>) {
        if let Some(index) = submitted {
            self.in_flight.drain(..self.in_flight.len().saturating_sub(FRAMES_IN_FLIGHT));
            self.in_flight.push_back(index);
        }
    }

    fn check_size(&self, frame: &Frame) -> Result {
        let (size, limit) = (frame.view.size, self.painter.gpu.limits.max_texture_dimension_2d);
        if size.min_element() == 0 || size.max_element() > limit {
            let UVec2 { x, y } = size;
            return Err(
                format!("cannot draw a picture of {x}x{y}; this GPU takes 1 to {limit} a side").into()
            );
        }
        Ok(())
    }
}

/// A screenshot is wanted at once, and a game with no workers wants no threads.
fn may_lag(frame: &Frame) -> bool {
    !frame.waits_for_assets && frame.jobs.workers() > 0
}
