use std::{
    cell::{Cell, RefCell},
    sync::{Arc, Mutex},
};

use fusee_base::{Context, Result};
use fusee_jobs::lock;
use fusee_math::UVec2;

use super::{
    adapter::candidates,
    bindings::{BindGroups, Bound},
    compiler::Compiler,
    loss::Loss,
    pass_timer::PassTimer,
    pipeline_cache::PipelineCache,
    scratch::Scratch,
};

/// The most that one write to a buffer holds.
const WRITE_BYTES: usize = 256 << 10;
/// How much a frame may write before it waits for the GPU to take it.
const STAGING_BYTES: usize = 8 << 20;

/// An open device.
pub struct Gpu {
    /// First, so that its threads end before the device does.
    pub compiler: Compiler,
    pub pipeline_cache: PipelineCache,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    pub timer: PassTimer,
    /// Filters linearly, and draws the edges out.
    pub smooth: wgpu::Sampler,
    pub repeating: wgpu::Sampler,
    /// One transparent texel, for a binding that is not read, or whose image is still loading.
    pub blank: wgpu::TextureView,
    pub scratch: RefCell<Scratch>,
    pub groups: RefCell<BindGroups>,
    pub loss: Loss,
    pub kind: wgpu::DeviceType,
    error: Arc<Mutex<Option<String>>>,
    /// How many bytes this frame has written that the GPU may not have taken yet.
    staged: Cell<usize>,
}

impl Gpu {
    /// `wanted` is `auto`, an adapter's number or a part of its name.
    pub async fn open(
        instance: &wgpu::Instance,
        wanted: &str,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self> {
        let (best, others) = candidates(instance, wanted, surface).await?;
        let failure = match Self::open_adapter(best).await {
            Ok(gpu) => return Ok(gpu),
            Err(failure) => failure,
        };
        for adapter in others {
            if let Ok(gpu) = Self::open_adapter(adapter).await {
                tracing::warn!("{failure}; drawing with {:?} instead", gpu.adapter.get_info().name);
                return Ok(gpu);
            }
        }
        Err(failure)
    }

    async fn open_adapter(adapter: wgpu::Adapter) -> Result<Self> {
        let offered = adapter.limits();
        let limits = wgpu::Limits {
            max_buffer_size: offered.max_buffer_size,
            max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
            max_sampled_textures_per_shader_stage: offered.max_sampled_textures_per_shader_stage.min(32),
            ..wgpu::Limits::default().using_resolution(offered.clone()).or_worse_values_from(&offered)
        };
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features()
                & (wgpu::Features::TIMESTAMP_QUERY
                    | wgpu::Features::TEXTURE_COMPRESSION_BC
                    | wgpu::Features::PIPELINE_CACHE),
            required_limits: limits.clone(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let info = adapter.get_info();
        let cannot_open = format!("the GPU {:?} cannot be opened; update its driver", info.name);
        let (device, queue) = adapter.request_device(&descriptor).await.about(&cannot_open)?;
        let (loss, error) = (Loss::of(&device), Arc::new(Mutex::new(None)));
        let note_error = error.clone();
        device.on_uncaptured_error(Arc::new(move |error| {
            _ = lock(&note_error).get_or_insert(error.to_string())
        }));
        // Wine offers a Direct3D 12 that opens, and then cannot compile shaders.
        if info.backend == wgpu::Backend::Dx12 {
            compile_trial_shader(&device);
            if let Some(refusal) = lock(&error).take() {
                return Err(format!("{cannot_open}: {refusal}").into());
            }
        }
        let [smooth, repeating] = [wgpu::AddressMode::ClampToEdge, wgpu::AddressMode::Repeat]
            .map(|wrap| device.create_sampler(&smooth_sampler(wrap)));
        let blank = stand_in(&device, wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureViewDimension::D2);
        Ok(Self {
            compiler: Compiler::default(),
            pipeline_cache: PipelineCache::default(),
            adapter,
            device,
            queue,
            limits,
            timer: PassTimer::default(),
            smooth,
            repeating,
            blank,
            scratch: RefCell::default(),
            groups: RefCell::default(),
            loss,
            kind: info.device_type,
            error,
            staged: Cell::new(0),
        })
    }

    /// A bind group, which is made only if no recent frame has bound the same.
    pub fn bind(&self, layout: &wgpu::BindGroupLayout, bound: &[Bound]) -> wgpu::BindGroup {
        self.groups.borrow_mut().get(&self.device, layout, bound)
    }

    pub fn begin_frame(&self, waits_for_shaders: bool, times_passes: bool) {
        self.compiler.waits.set(waits_for_shaders);
        self.compiler.stalls.set(0);
        self.staged.set(0);
        self.scratch.borrow_mut().begin_frame();
        self.timer.begin_frame(&self.device, &self.queue, times_passes);
    }

    /// Fails if the device has refused anything since the last call. What follows from its loss does not count.
    pub fn check(&self) -> Result {
        match lock(&self.error).take() {
            Some(error) if !self.loss.has_happened() => {
                Err(format!("the GPU refused a frame: {error}").into())
            }
            _ => Ok(()),
        }
    }

    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let (label, size) = (Some(label), size.next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT));
        self.device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false })
    }

    /// Goes through the queue, since mapping a buffer of a lost device would panic.
    pub fn buffer_with<T: bytemuck::Pod>(
        &self,
        label: &str,
        items: &[T],
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        let buffer = self.buffer(label, size_of_val(items) as u64, usage | wgpu::BufferUsages::COPY_DST);
        self.write_staged(&buffer, 0, bytemuck::cast_slice(items));
        buffer
    }

    /// Fills a part of a buffer that outlasts the frame.
    pub fn write_staged(&self, buffer: &wgpu::Buffer, offset: usize, bytes: &[u8]) {
        for (index, piece) in bytes.chunks(WRITE_BYTES).enumerate() {
            self.queue.write_buffer(buffer, (offset + index * WRITE_BYTES) as u64, piece);
            self.note_staged(piece.len());
        }
    }

    /// Copies a whole buffer at once. In the frame's own commands, the copy would come after later writes, and undo them.
    pub fn copy_now(&self, from: &wgpu::Buffer, to: &wgpu::Buffer) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size());
        self.queue.submit([encoder.finish()]);
    }

    /// Counts a write through the queue, which keeps a copy until the GPU has taken it. Waiting now and then keeps a
    /// frame that uploads a whole scene from holding all of it twice.
    pub fn note_staged(&self, bytes: usize) {
        self.staged.update(|staged| staged + bytes);
        if self.staged.get() >= STAGING_BYTES {
            self.staged.set(0);
            self.queue.submit([]);
            // It fails if the device is lost, and then the frame is too.
            _ = self.device.poll(wgpu::PollType::wait_indefinitely());
        }
    }

    pub fn texture(
        &self,
        label: &str,
        size: UVec2,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
        shape: TextureShape,
    ) -> wgpu::Texture {
        self.device.create_texture(&shape.describe(label, size, format, usage))
    }

    /// Fills one mip level from tightly packed rows.
    pub fn write_level(&self, texture: &wgpu::Texture, mip_level: u32, texels: &[u8]) {
        let size = texture.size().mip_level_size(mip_level, wgpu::TextureDimension::D2);
        let bytes_per_row = Some((texels.len() / size.height as usize) as u32);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
            texels,
            layout,
            size,
        );
    }

    /// Fills whole rows of a mip level.
    pub fn write_rows(
        &self,
        texture: &wgpu::Texture,
        mip_level: u32,
        first_row: u32,
        size: UVec2,
        texels: &[u8],
    ) {
        let rows = size.y / texture.format().block_dimensions().1;
        let bytes_per_row = Some(texels.len() as u32 / rows);
        let origin = wgpu::Origin3d { x: 0, y: first_row, z: 0 };
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, origin, ..texture.as_image_copy() },
            texels,
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None },
            wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        );
        self.note_staged(texels.len());
    }
}

fn compile_trial_shader(device: &wgpu::Device) {
    const SOURCE: &str = "@group(0) @binding(0) var<storage, read_write> count: atomic<u32>;
                          @compute @workgroup_size(1) fn main() { atomicAdd(&count, 1u); }";
    let source = wgpu::ShaderSource::Wgsl(SOURCE.into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    _ = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some("trial"),
        layout: None,
        module: &module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
}

#[derive(Clone, Copy)]
pub struct TextureShape {
    pub levels: u32,
    pub layers: u32,
    pub samples: u32,
}

impl TextureShape {
    pub const PLAIN: Self = Self { levels: 1, layers: 1, samples: 1 };

    /// With levels down to one texel.
    pub fn mipmapped(size: UVec2) -> Self {
        Self { levels: size.max_element().ilog2() + 1, ..Self::PLAIN }
    }

    pub fn describe(
        self,
        label: &str,
        size: UVec2,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureDescriptor<'_> {
        wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: self.layers },
            mip_level_count: self.levels,
            sample_count: self.samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        }
    }
}

/// A texture of zeros, one texel a side.
pub fn stand_in(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    dimension: wgpu::TextureViewDimension,
) -> wgpu::TextureView {
    let layers = if dimension == wgpu::TextureViewDimension::Cube { 6 } else { 1 };
    let mut usage = wgpu::TextureUsages::TEXTURE_BINDING;
    usage.set(wgpu::TextureUsages::RENDER_ATTACHMENT, format.has_depth_aspect());
    let texture = device.create_texture(&TextureShape { layers, ..TextureShape::PLAIN }.describe(
        "stand-in",
        UVec2::ONE,
        format,
        usage,
    ));
    texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(dimension), ..Default::default() })
}

pub fn smooth_sampler(wrap: wgpu::AddressMode) -> wgpu::SamplerDescriptor<'static> {
    wgpu::SamplerDescriptor {
        address_mode_u: wrap,
        address_mode_v: wrap,
        address_mode_w: wrap,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::adapter::{new_instance, wait};

    #[test]
    fn a_working_device_takes_the_trial_shader() -> Result {
        let gpu = wait(Gpu::open(&new_instance(), "auto", None))??;
        compile_trial_shader(&gpu.device);
        gpu.check()
    }
}
