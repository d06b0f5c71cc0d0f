//! Direct access to wgpu, for what the engine does not do.

use std::{
    any::{Any, TypeId},
    collections::BTreeMap,
};

use fusee_assets::{GpuBuffer, Handle, Image, texels::Usage};
use fusee_base::Result;
use fusee_draw::{Frame, Stage, lists::Hook};
use fusee_math::Mat4;

use crate::{device::gpu::Gpu, resident::Resident};

pub(crate) type Kept = BTreeMap<TypeId, Box<dyn Any>>;
pub(crate) type WorkHook = Box<dyn Fn(&mut Raw, &mut wgpu::CommandEncoder)>;
pub(crate) type PassHook = Box<dyn Fn(&mut Raw, &mut wgpu::RenderPass, &RawView)>;

/// The wgpu device and the engine's resources on it, as [`RawWork`] and [`RawPass`] hand them to a game. If
/// wgpu refuses anything, the frame fails with its error.
#[doc(alias("RenderingDevice", "RenderDevice", "rlgl"))]
pub struct Raw<'a> {
    /// The device that the frame is drawn with.
    pub device: &'a wgpu::Device,
    /// The device's queue.
    pub queue: &'a wgpu::Queue,
    gpu: &'a Gpu,
    frame: &'a Frame,
    resident: &'a mut Resident,
    kept: &'a mut Kept,
}

impl<'a> Raw<'a> {
    pub(crate) fn new(
        gpu: &'a Gpu,
        frame: &'a Frame,
        resident: &'a mut Resident,
        kept: &'a mut Kept,
    ) -> Self {
        Self { device: &gpu.device, queue: &gpu.queue, gpu, frame, resident, kept }
    }

    /// Caches one value of each type, such as a pipeline, for as long as the device lasts. `make` runs on the
    /// first use.
    pub fn keep<T: 'static>(&mut self, make: impl FnOnce(&wgpu::Device) -> T) -> &mut T {
        let kept = self.kept.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(make(self.device)));
        kept.downcast_mut().expect("each is stored under its own type")
    }

    /// Returns an image as a texture with premultiplied alpha, or `None` while it is loading.
    pub fn image(&mut self, image: Handle<Image>) -> Option<wgpu::TextureView> {
        self.resident.images.get(self.gpu, self.frame, image, Usage::Translucent).cloned()
    }

    /// Returns a storage buffer that shaders share, with at least `item_bytes` for each of its items.
    pub fn buffer(&mut self, buffer: Handle<GpuBuffer>, item_bytes: u32) -> Result<wgpu::Buffer> {
        Ok(self.resident.buffers.get(self.gpu, self.frame, buffer, 0, item_bytes)?.0)
    }
}

/// What a pipeline must know to draw in a stage's pass.
#[derive(Clone, Copy, Debug)]
pub struct RawView {
    /// The view-projection matrix. Depth is reversed, so test with `Greater`.
    pub clip_from_world: Mat4,
    /// The format of the one colour attachment. It holds premultiplied HDR light, in which 1 is white.
    pub format: wgpu::TextureFormat,
    /// The format of the depth attachment.
    pub depth_format: wgpu::TextureFormat,
    /// The MSAA sample count. The player can change it between frames.
    pub samples: u32,
}

/// Lets a [`Frame`] record its own wgpu commands.
///
/// ```
/// use fusee::{prelude::*, render::RawWork};
///
/// fn draw(counts: Handle<GpuBuffer>, frame: &mut Frame) {
///     frame.raw_work(move |raw, encoder| {
///         if let Ok(buffer) = raw.buffer(counts, 4) {
///             encoder.clear_buffer(&buffer, 0, None);
///         }
///     });
/// }
/// ```
#[doc(alias = "CommandBuffer")]
pub trait RawWork {
    /// Records commands before anything is drawn, in order with the frame's compute shaders.
    fn raw_work(&mut self, work: impl Fn(&mut Raw, &mut wgpu::CommandEncoder) + 'static);
}

impl RawWork for Frame {
    fn raw_work(&mut self, work: impl Fn(&mut Raw, &mut wgpu::CommandEncoder) + 'static) {
        self.push_hook(Box::new(Box::new(work) as WorkHook) as Hook);
    }
}

/// Lets a [`Stage`] draw with wgpu inside its render pass.
///
/// ```
/// use fusee::{prelude::*, render::{RawPass, RawView, wgpu}};
///
/// fn draw(stage: &mut Stage, build: fn(&wgpu::Device, &RawView) -> wgpu::RenderPipeline) {
///     stage.raw_pass(move |raw, pass, view| {
///         pass.set_pipeline(raw.keep(|device| build(device, view)));
///         pass.draw(0..3, 0..1);
///     });
/// }
/// ```
#[doc(alias("ScriptableRenderPass", "CompositorEffect", "custom render pass"))]
pub trait RawPass {
    /// Draws after the opaque objects and before the transparent ones. It is called once more for each
    /// mirror.
    fn raw_pass(&mut self, draw: impl Fn(&mut Raw, &mut wgpu::RenderPass, &RawView) + 'static);
}

impl RawPass for Stage<'_> {
    fn raw_pass(&mut self, draw: impl Fn(&mut Raw, &mut wgpu::RenderPass, &RawView) + 'static) {
        self.push_hook(Box::new(Box::new(draw) as PassHook) as Hook);
    }
}
