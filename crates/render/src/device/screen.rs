use std::sync::Arc;

use fusee_base::{Context, Result};
use fusee_math::UVec2;
use wgpu::{CurrentSurfaceTexture, TextureFormat};

use super::gpu::Gpu;

/// What became of a frame for the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presented {
    /// The frame is on its way to the screen.
    Shown,
    /// The frame was dropped, but the next one should work.
    Skipped,
    /// Nothing of the window can be seen; try again in a while.
    Hidden,
}

/// A window's surface, which is configured and made anew as needed.
pub struct Screen {
    window: Arc<dyn wgpu::DisplayAndWindowHandle>,
    surface: Option<wgpu::Surface<'static>>,
    /// The size and the vsync that the surface has.
    configured: Option<(UVec2, bool)>,
    /// The latest image of its swap chain.
    acquired: Option<wgpu::Texture>,
    was_suboptimal: bool,
}

impl Screen {
    pub fn new(window: Arc<dyn wgpu::DisplayAndWindowHandle>) -> Self {
        Self { window, surface: None, configured: None, acquired: None, was_suboptimal: false }
    }

    pub fn surface(&mut self, instance: &wgpu::Instance) -> Result<&wgpu::Surface<'static>> {
        let surface = match self.surface.take() {
            Some(surface) => surface,
            None => instance.create_surface(self.window.clone()).about(
                "the GPU cannot draw to the window; install a Vulkan driver (on Debian or Ubuntu: \
                 `apt install libvulkan1 mesa-vulkan-drivers`)",
            )?,
        };
        Ok(self.surface.insert(surface))
    }

    pub fn forget_surface(&mut self) {
        // A lost device neither presents its image nor gives it back, and wgpu panics if a swap chain ends
        // while one is out.
        if let Some(image) = self.acquired.take() {
            image.destroy();
        }
        (self.surface, self.configured) = (None, None);
    }

    pub fn configure_again(&mut self) {
        self.configured = None;
    }

    /// The texture to draw the next frame on, or why there is none.
    pub fn next_texture(
        &mut self,
        instance: &wgpu::Instance,
        gpu: &Gpu,
        size: UVec2,
        vsync: bool,
    ) -> Result<Result<wgpu::SurfaceTexture, Presented>> {
        self.acquired = None;
        let needs_configuring = self.configured.replace((size, vsync)) != Some((size, vsync));
        let surface = self.surface(instance)?;
        if needs_configuring {
            let Some(config) = surface.get_default_config(&gpu.adapter, size.x, size.y) else {
                self.forget_surface();
                return Ok(Err(Presented::Hidden));
            };
            let format =
                best_format(&surface.get_capabilities(&gpu.adapter).formats).unwrap_or(config.format);
            let present_mode = if vsync { wgpu::PresentMode::Fifo } else { wgpu::PresentMode::AutoNoVsync };
            surface.configure(&gpu.device, &wgpu::SurfaceConfiguration { format, present_mode, ..config });
            // wgpu panics at the use of a surface that was never configured.
            if gpu.loss.has_happened() {
                return Ok(Err(Presented::Skipped));
            }
            // A window can change or go between asking and configuring.
            if let Err(error) = gpu.check() {
                tracing::debug!("{error}");
                self.forget_surface();
                return Ok(Err(Presented::Hidden));
            }
        }
        let texture = match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => {
                self.was_suboptimal = false;
                Ok(texture)
            }
            CurrentSurfaceTexture::Suboptimal(texture) => {
                // Only once, since some drivers find every swap chain suboptimal.
                if !std::mem::replace(&mut self.was_suboptimal, true) {
                    self.configure_again();
                }
                Ok(texture)
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => Err(Presented::Hidden),
            CurrentSurfaceTexture::Outdated => {
                self.configure_again();
                Err(Presented::Skipped)
            }
            // The surface goes after the device, whose last frames may still be drawing on it.
            _ if gpu.loss.has_happened() => Err(Presented::Skipped),
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                self.forget_surface();
                Err(Presented::Skipped)
            }
        };
        self.acquired = texture.as_ref().ok().map(|acquired| acquired.texture.clone());
        Ok(texture)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.forget_surface();
    }
}

/// An sRGB format saves the pass that encodes for any other.
fn best_format(offered: &[TextureFormat]) -> Option<TextureFormat> {
    use TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba8Unorm, Rgba8UnormSrgb};
    [Bgra8UnormSrgb, Rgba8UnormSrgb, Bgra8Unorm, Rgba8Unorm]
        .into_iter()
        .find(|format| offered.contains(format))
}
