use std::{
    collections::VecDeque,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, Waker},
};

use fusee_assets::Image;
use fusee_base::Result;
use fusee_math::UVec2;
use fusee_scene::Frame;

use crate::{
    AdapterInfo, FrameCounts,
    adapter::{new_instance, wait},
    gpu::Gpu,
    painter::Painter,
    picture,
    screen::Screen,
    submitter::{Recorded, Submitter},
    targets::Derived,
};

/// How far the CPU may run ahead of the GPU offscreen, as a swap chain would allow.
const FRAMES_IN_FLIGHT: usize = 2;

/// The player's choices about drawing.
#[derive(Clone, Debug, PartialEq)]
pub struct RenderOptions {
    /// `auto`, an adapter's number or a part of its name.
    pub adapter: String,
    /// Smooths edges with four samples a pixel.
    pub msaa: bool,
    /// Lets glowing things light up their surroundings.
    pub bloom: bool,
    /// Texels along a side of each of the sun's shadow maps; 0 for no shadows from any light.
    pub shadow_size: u32,
    /// Darkens corners that ambient light hardly reaches.
    pub occlusion: bool,
    /// The pixels by which a drawn terrain may be off its true surface.
    pub terrain_error: f32,
    /// MiB for the tiles of each terrain.
    pub terrain_memory: u32,
    /// Waits for the display between frames.
    pub vsync: bool,
    /// Measures each pass, for [`Renderer::pass_times`].
    pub time_passes: bool,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self {
            adapter: "auto".into(),
            msaa: true,
            bloom: true,
            shadow_size: 2048,
            occlusion: true,
            terrain_error: 3.0,
            terrain_memory: 256,
            vsync: true,
            time_passes: false,
        }
    }
}

/// What became of a frame for the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presented {
    /// It is on its way to the screen.
    Shown,
    /// It was dropped, but the next one should work.
    Skipped,
    /// Nothing of the window can be seen; try again in a while.
    Hidden,
}

/// What is made anew when the device is lost or another adapter is chosen.
struct Device {
    /// First, so that its thread ends before the device does.
    submitter: Submitter,
    painter: Painter,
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
    /// If it `may_lag`, the game goes on while it is submitted, and what the GPU refuses is told with the next frame.
    fn submit(&mut self, recorded: Recorded, may_lag: bool) -> Result {
        let left = if may_lag { self.submitter.start(recorded) } else { Some(recorded) };
        self.note(left.map(Recorded::submit));
        self.painter.gpu.check()
    }

    fn catch_up(&mut self) {
        let submitted = self.submitter.finish();
        self.note(submitted);
    }

    fn note(&mut self, submitted: Option<wgpu::SubmissionIndex>) {
        if let Some(index) = submitted {
            self.in_flight.drain(..self.in_flight.len().saturating_sub(FRAMES_IN_FLIGHT));
            self.in_flight.push_back(index);
        }
    }
}

/// A screenshot is wanted at once, and a game with no workers wants no threads.
fn may_lag(frame: &Frame) -> bool {
    !frame.waits_for_assets && frame.assets.jobs().workers() > 0
}

/// Draws frames, to a window or offscreen. It gets over the loss of its surface or device by itself.
pub struct Renderer {
    device: Device,
    screen: Option<Screen>,
    instance: wgpu::Instance,
    options: RenderOptions,
    /// On the web, the device that will replace a lost one.
    successor: Option<Pin<Box<dyn Future<Output = Result<Gpu>>>>>,
}

impl Renderer {
    /// Opens a GPU, for drawing offscreen.
    pub fn new(options: RenderOptions) -> Result<Self> {
        Self::open(options, None)
    }

    /// Opens a GPU that can draw to this window too.
    pub fn for_window(options: RenderOptions, window: Arc<dyn wgpu::DisplayAndWindowHandle>) -> Result<Self> {
        Self::open(options, Some(Screen::new(window)))
    }

    fn open(options: RenderOptions, mut screen: Option<Screen>) -> Result<Self> {
        let instance = new_instance();
        let surface = screen.as_mut().map(|screen| screen.surface(&instance)).transpose()?;
        let device = wait(Gpu::open(&instance, &options.adapter, surface))??.into();
        Ok(Self { screen, device, instance, options, successor: None })
    }

    /// Opens the browser's GPU, before there is a window to [`show_in`](Self::show_in).
    #[cfg(target_family = "wasm")]
    pub async fn request(options: RenderOptions) -> Result<Self> {
        let instance = new_instance();
        let device = Gpu::open(&instance, "auto", None).await?.into();
        Ok(Self { screen: None, device, instance, options, successor: None })
    }

    /// Gives it the window that it presents to.
    pub fn show_in(self, window: Arc<dyn wgpu::DisplayAndWindowHandle>) -> Self {
        Self { screen: Some(Screen::new(window)), ..self }
    }

    /// Applies new choices. If the new adapter cannot be opened, nothing changes.
    pub fn set_options(&mut self, options: RenderOptions) -> Result {
        if options.adapter != self.options.adapter {
            self.reopen(&options.adapter)?;
        }
        self.options = options;
        Ok(())
    }

    /// Draws a frame to the window.
    pub fn present(&mut self, frame: &Frame) -> Result<Presented> {
        if frame.view.size.min_element() == 0 {
            return Ok(Presented::Hidden);
        }
        self.prepare(frame)?;
        let screen = self.screen.as_mut().ok_or("this renderer has no window")?;
        let painter = &mut self.device.painter;
        let texture =
            match screen.next_texture(&self.instance, &painter.gpu, frame.view.size, self.options.vsync)? {
                Ok(texture) => texture,
                Err(reason) => return Ok(reason),
            };
        let (recorded, painted) =
            painter.paint(frame, &texture.texture.create_view(&Default::default()), &self.options);
        let screen = painted.is_ok().then_some(texture);
        let submitted =
            self.device.submit(Recorded { screen, ..recorded }, painted.is_ok() && may_lag(frame));
        painted.and(submitted).map(|()| Presented::Shown)
    }

    /// Draws a frame to a texture of the renderer's own, with no more than two frames unfinished.
    pub fn draw_offscreen(&mut self, frame: &Frame) -> Result {
        self.draw_to_own_texture(frame, may_lag(frame)).map(drop)
    }

    /// Draws a frame and waits for its pixels.
    pub fn picture(&mut self, frame: &Frame) -> Result<Image> {
        let mut attempt =
            || self.draw_to_own_texture(frame, false).and_then(|view| self.read(view.texture()));
        // A lost device shows only once it is used.
        attempt().or_else(|first| attempt().map_err(|_| first))
    }

    /// Draws a frame to a texture of [`device`](Self::device), of the frame's size and any colour format.
    pub fn draw_to(&mut self, frame: &Frame, texture: &wgpu::Texture) -> Result {
        self.prepare(frame)?;
        let (recorded, painted) =
            self.device.painter.paint(frame, &texture.create_view(&Default::default()), &self.options);
        painted.and(self.device.submit(recorded, false))
    }

    /// Waits until the GPU has finished every frame.
    pub fn wait_for_gpu(&mut self) -> Result {
        self.device.catch_up();
        self.device().poll(wgpu::PollType::wait_indefinitely())?;
        self.device.painter.gpu.check()
    }

    /// Waits for the GPU, and gives what an RGBA texture of 8 bits a channel holds.
    pub fn read(&self, texture: &wgpu::Texture) -> Result<Image> {
        picture::read(&self.device.painter.gpu, texture)
    }

    /// The device that it draws with, until that is lost.
    pub fn device(&self) -> &wgpu::Device {
        &self.device.painter.gpu.device
    }

    /// The GPU that it draws with.
    pub fn adapter(&self) -> AdapterInfo {
        self.device.painter.gpu.adapter.get_info().into()
    }

    /// How much work the last frame was.
    pub fn counts(&self) -> FrameCounts {
        self.device.painter.counts()
    }

    /// The milliseconds that each pass of a recent frame took on the GPU, if it can tell.
    pub fn pass_times(&self) -> Vec<(&'static str, f32)> {
        self.device.painter.gpu.timer.times()
    }

    fn draw_to_own_texture(&mut self, frame: &Frame, may_lag: bool) -> Result<wgpu::TextureView> {
        self.prepare(frame)?;
        let Device { painter, offscreen, .. } = &mut self.device;
        let view = offscreen.get(frame.view.size, |&size| picture::new_texture(&painter.gpu, size)).clone();
        let (recorded, painted) = painter.paint(frame, &view, &self.options);
        painted.and(self.device.submit(recorded, may_lag))?;
        let Device { painter, in_flight, submitter, .. } = &mut self.device;
        while in_flight.len() + usize::from(submitter.is_busy()) > FRAMES_IN_FLIGHT {
            // A failure here means a lost device, which the next frame replaces.
            _ = painter
                .gpu
                .device
                .poll(wgpu::PollType::Wait { submission_index: in_flight.pop_front(), timeout: None });
        }
        Ok(view)
    }

    fn prepare(&mut self, frame: &Frame) -> Result {
        self.device.catch_up();
        // The news of a loss arrives when the device is polled.
        _ = self.device().poll(wgpu::PollType::Poll);
        if self.device.painter.gpu.is_lost() {
            self.replace_device()?;
        }
        let (size, limit) = (frame.view.size, self.device.painter.gpu.limits.max_texture_dimension_2d);
        if size.min_element() == 0 || size.max_element() > limit {
            return Err(format!(
                "cannot draw a picture of {}x{}; this GPU takes 1 to {limit} a side",
                size.x, size.y
            )
            .into());
        }
        Ok(())
    }

    /// A browser answers some frames later. Until then, they are drawn with the lost one, which does no harm.
    fn replace_device(&mut self) -> Result {
        if self.successor.is_none() {
            tracing::warn!("the GPU device was lost; opening it again");
        }
        if !cfg!(target_family = "wasm") {
            return self.reopen(&self.options.adapter.clone());
        }
        let instance = self.instance.clone();
        let successor = self
            .successor
            .get_or_insert_with(|| Box::pin(async move { Gpu::open(&instance, "auto", None).await }));
        if let Poll::Ready(gpu) = successor.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            self.successor = None;
            self.device = gpu?.into();
            self.screen.iter_mut().for_each(Screen::forget_surface);
        }
        Ok(())
    }

    fn reopen(&mut self, adapter: &str) -> Result {
        self.device.catch_up();
        self.screen.iter_mut().for_each(Screen::forget_surface);
        let surface = self.screen.as_mut().map(|screen| screen.surface(&self.instance)).transpose()?;
        self.device = wait(Gpu::open(&self.instance, adapter, surface))??.into();
        Ok(())
    }
}
