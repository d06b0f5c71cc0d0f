use std::{
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, Waker},
};

use fusee_assets::Image;
use fusee_base::Result;
use fusee_draw::Frame;

use crate::{
    counts::FrameCounts,
    device::{
        adapter::{AdapterInfo, new_instance, wait},
        gpu::Gpu,
        picture::read_picture,
        screen::{Presented, Screen},
    },
    frame::Take,
    options::RenderOptions,
    output::Device,
};

/// How often a lost GPU is asked for before any other will do. A window asks ten times a second.
const REOPEN_ATTEMPTS: u32 = 300;
const LOST: &str = "the GPU device was lost, and its textures with it";

/// Draws frames to a window or offscreen. It recovers from the loss of its surface or device by itself.
///
/// The engine makes one for a game. Make your own to draw in a loop or a tool of your own.
///
/// ```
/// use fusee::{prelude::*, render::{RenderOptions, Renderer}};
///
/// fn save_picture(frame: &Frame) -> Result {
///     let mut renderer = Renderer::new(RenderOptions::default())?;
///     renderer.picture(frame)?.save("frame.png")
/// }
/// ```
#[doc(alias = "RenderingServer")]
pub struct Renderer {
    /// The device, which is `None` from a loss until another is open.
    device: Option<Device>,
    screen: Option<Screen>,
    instance: wgpu::Instance,
    options: RenderOptions,
    /// The GPU of the latest device.
    adapter: AdapterInfo,
    /// The attempts to reopen the device since it was lost.
    failed_attempts: u32,
    /// On the web, the device that will replace a lost one.
    successor: Option<Pin<Box<dyn Future<Output = Result<Gpu>>>>>,
}

impl Renderer {
    /// Opens a GPU, for drawing offscreen.
    pub fn new(options: RenderOptions) -> Result<Self> {
        Self::open(options, None)
    }

    /// Starts to open a GPU for drawing offscreen, on a thread. The function that it returns waits for the renderer.
    ///
    /// A driver takes a tenth of a second or more to start, in which a game can load its assets.
    #[cfg(not(target_family = "wasm"))]
    pub fn start_opening(options: RenderOptions) -> Result<impl FnOnce() -> Result<Self>> {
        /// The thread must end before the driver is unloaded, since NVIDIA's leaves destructors on it.
        struct Joined(Option<std::thread::JoinHandle<Result<(Gpu, wgpu::Instance)>>>);

        impl Drop for Joined {
            fn drop(&mut self) {
                _ = self.0.take().map(std::thread::JoinHandle::join);
            }
        }

        let adapter = options.adapter.clone();
        let open = move || {
            let instance = new_instance();
            Ok((wait(Gpu::open(&instance, &adapter, None))??, instance))
        };
        let opening = Joined(Some(std::thread::Builder::new().name("opening the GPU".into()).spawn(open)?));
        Ok(move || {
            let thread = { opening }.0.take().expect("only this takes it");
            let (gpu, instance) =
                thread.join().map_err(|_| "opening the GPU panicked; update its driver")??;
            Ok(Self::with(gpu, instance, options, None))
        })
    }

    /// Opens a GPU that can draw to this window too.
    pub fn for_window(options: RenderOptions, window: Arc<dyn wgpu::DisplayAndWindowHandle>) -> Result<Self> {
        Self::open(options, Some(Screen::new(window)))
    }

    fn open(options: RenderOptions, mut screen: Option<Screen>) -> Result<Self> {
        let instance = new_instance();
        let surface = screen.as_mut().map(|screen| screen.surface(&instance)).transpose()?;
        let gpu = wait(Gpu::open(&instance, &options.adapter, surface))??;
        Ok(Self::with(gpu, instance, options, screen))
    }

    fn with(gpu: Gpu, instance: wgpu::Instance, options: RenderOptions, screen: Option<Screen>) -> Self {
        let adapter = gpu.adapter.get_info().into();
        Self {
            device: Some(gpu.into()),
            screen,
            instance,
            options,
            adapter,
            failed_attempts: 0,
            successor: None,
        }
    }

    /// Opens the browser's GPU, before there is a window to [`show_in`](Self::show_in).
    #[cfg(target_family = "wasm")]
    pub async fn request(options: RenderOptions) -> Result<Self> {
        let instance = new_instance();
        let gpu = Gpu::open(&instance, "auto", None).await?;
        Ok(Self::with(gpu, instance, options, None))
    }

    /// Gives the renderer the window that it presents to.
    pub fn show_in(mut self, window: Arc<dyn wgpu::DisplayAndWindowHandle>) -> Self {
        self.screen = Some(Screen::new(window));
        self
    }

    /// Applies new settings. If the new adapter cannot be opened, nothing changes.
    pub fn set_options(&mut self, options: RenderOptions) -> Result {
        if options.adapter != self.options.adapter {
            self.reopen(&options.adapter)?;
        }
        self.options = options;
        Ok(())
    }

    /// Draws a frame to the window.
    pub fn present(&mut self, frame: &Frame) -> Result<Presented> {
        self.present_announced(frame, || {})
    }

    /// Like [`present`](Self::present), and calls `announce` once the frame is about to be shown, which is
    /// the time for winit's `pre_present_notify`. It is not called for a frame that is skipped.
    pub fn present_announced(&mut self, frame: &Frame, announce: impl FnOnce()) -> Result<Presented> {
        if frame.view.size.min_element() == 0 {
            return Ok(Presented::Hidden);
        }
        match self.replace_lost_device() {
            Err(error) if self.failed_attempts > REOPEN_ATTEMPTS => return Err(error),
            Err(error) if self.failed_attempts == 1 => tracing::warn!("{error}; waiting for it to return"),
            _ => {}
        }
        let screen = self.screen.as_mut().ok_or("this renderer has no window")?;
        let Some(device) = &mut self.device else { return Ok(Presented::Hidden) };
        let presented = device
            .unless_lost(|device| device.present(frame, &self.options, (&self.instance, screen), announce))?;
        Ok(presented.unwrap_or(Presented::Skipped))
    }

    /// Gives the window's next frame a new swap chain, which does not wait for any earlier frame.
    pub fn renew_swap_chain(&mut self) {
        if let Some(screen) = &mut self.screen {
            screen.configure_again();
        }
    }

    /// Draws a frame to a texture of the renderer's own, with no more than two frames unfinished.
    pub fn draw_offscreen(&mut self, frame: &Frame) -> Result {
        self.use_device(|device, options| device.draw_to_own_texture(frame, options, Take::Whole)).map(drop)
    }

    /// Waits for the pixels of the last frame that was drawn offscreen, as a player would have seen it in motion.
    pub fn last_picture(&mut self) -> Result<Image> {
        Ok(self.use_device(|device, _| device.read_own_texture())?.ok_or(LOST)?)
    }

    /// Draws a frame and waits for its pixels. It shows the frame once TAA has settled, and no earlier frame affects it.
    #[doc(alias("screenshot", "capture"))]
    pub fn picture(&mut self, frame: &Frame) -> Result<Image> {
        let mut attempt = || -> Result<Image> {
            let image = self.use_device(|device, options| {
                device.draw_settled(frame, options)?;
                device.read_own_texture()
            })?;
            Ok(image.ok_or("the GPU device was lost again while it drew the picture")?)
        };
        // A lost device shows only once it is used.
        attempt().or_else(|_| attempt())
    }

    /// Draws a frame to a texture of [`device`](Self::device), of the frame's size and any colour format. If
    /// that device is lost, this opens another and fails, and the texture must be created again.
    #[doc(alias = "render_to_texture")]
    pub fn draw_to(&mut self, frame: &Frame, texture: &wgpu::Texture) -> Result {
        let drawn = match &mut self.device {
            Some(device) => device.unless_lost(|device| device.draw_to(frame, &self.options, texture)),
            None => Ok(None),
        };
        self.replace_lost_device()?;
        Ok(drawn?.ok_or(LOST)?)
    }

    /// Waits until the GPU has finished every frame.
    pub fn wait_for_gpu(&mut self) -> Result {
        let finish = |device: &mut Device, _: &RenderOptions| {
            device.painter.gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
            device.painter.gpu.check()
        };
        self.use_device(finish).map(drop)
    }

    /// Waits for the GPU, and reads back an RGBA texture of 8 bits a channel.
    #[doc(alias = "readback")]
    pub fn read(&self, texture: &wgpu::Texture) -> Result<Image> {
        let gpu = &self.device.as_ref().ok_or(LOST)?.painter.gpu;
        gpu.loss.survive(|| read_picture(gpu, texture)).ok_or(LOST)?
    }

    /// Returns the wgpu device in use, which is valid until it is lost.
    ///
    /// # Panics
    ///
    /// If the last frame was not drawn because the device is lost and no other could be opened yet.
    pub fn device(&self) -> &wgpu::Device {
        &self.device.as_ref().expect(LOST).painter.gpu.device
    }

    /// Describes the GPU in use.
    pub fn adapter(&self) -> AdapterInfo {
        self.adapter.clone()
    }

    /// Returns the counts of the last frame's work, such as its draw calls.
    pub fn counts(&self) -> FrameCounts {
        self.device.as_ref().map(|device| device.painter.counts()).unwrap_or_default()
    }

    /// Returns the milliseconds that each pass of a recent frame took on the GPU, if the GPU can measure
    /// them.
    pub fn pass_times(&self) -> Vec<(&'static str, f32)> {
        self.device.as_ref().map(|device| device.painter.gpu.timer.times()).unwrap_or_default()
    }

    /// Runs `work` on the device. Returns `None` if the device is lost meanwhile.
    fn use_device<T>(
        &mut self,
        work: impl FnOnce(&mut Device, &RenderOptions) -> Result<T>,
    ) -> Result<Option<T>> {
        self.replace_lost_device()?;
        let Some(device) = &mut self.device else { return Ok(None) };
        device.unless_lost(|device| work(device, &self.options))
    }

    fn replace_lost_device(&mut self) -> Result {
        if let Some(lost) = self.device.take_if(Device::is_lost) {
            tracing::warn!("the GPU device was lost; opening it again");
            // Direct3D 12 gives no new device while anything of the lost one is left.
            lost.close();
            self.forget_surface();
        }
        if self.device.is_some() {
            return Ok(());
        }
        let reopened = if cfg!(target_family = "wasm") {
            self.poll_successor()
        } else {
            // While a driver restarts, `auto` would settle for a software adapter.
            let wanted = if self.failed_attempts < REOPEN_ATTEMPTS { &self.adapter.name } else { "auto" };
            self.reopen(&String::from(wanted))
        };
        reopened.map_err(|error| {
            self.failed_attempts += 1;
            // An instance knows only the drivers that there were when it was made.
            self.forget_surface();
            self.instance = new_instance();
            format!("the GPU is gone: {error}").into()
        })
    }

    /// Polls for the device that replaces a lost one, since a browser answers some frames later.
    fn poll_successor(&mut self) -> Result {
        let instance = self.instance.clone();
        let successor = self
            .successor
            .get_or_insert_with(|| Box::pin(async move { Gpu::open(&instance, "auto", None).await }));
        if let Poll::Ready(gpu) = successor.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            self.successor = None;
            self.switch_to(gpu?);
        }
        Ok(())
    }

    fn reopen(&mut self, adapter: &str) -> Result {
        self.forget_surface();
        let surface = self.screen.as_mut().map(|screen| screen.surface(&self.instance)).transpose()?;
        let gpu = wait(Gpu::open(&self.instance, adapter, surface))??;
        self.switch_to(gpu);
        Ok(())
    }

    fn switch_to(&mut self, gpu: Gpu) {
        self.close_device();
        self.adapter = gpu.adapter.get_info().into();
        self.failed_attempts = 0;
        self.device = Some(gpu.into());
    }

    fn close_device(&mut self) {
        if let Some(device) = self.device.take() {
            device.close();
        }
    }

    fn forget_surface(&mut self) {
        if let Some(device) = &mut self.device {
            device.catch_up();
        }
        if let Some(screen) = &mut self.screen {
            screen.forget_surface();
        }
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.close_device();
    }
}
