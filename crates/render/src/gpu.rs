use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
};

use fusee_base::{Context, Result};
use fusee_jobs::lock;
use pollster::block_on;

use crate::pass_timer::PassTimer;

const NO_ADAPTER: &str = "no GPU adapter was found; install a Vulkan driver (on Debian or Ubuntu: \
                          `apt install libvulkan1 mesa-vulkan-drivers`), or run with --headless and no picture";

/// A GPU that could be drawn with.
#[derive(Clone, Debug)]
pub struct AdapterInfo {
    /// As its maker calls it.
    pub name: String,
    /// `vulkan`, `dx12`, `metal` or `webgpu`.
    pub backend: String,
    /// `discrete`, `integrated`, `virtual`, `software` or `other`.
    pub kind: &'static str,
    /// Its driver's name and version.
    pub driver: String,
}

impl From<wgpu::AdapterInfo> for AdapterInfo {
    fn from(info: wgpu::AdapterInfo) -> Self {
        let kind = match info.device_type {
            wgpu::DeviceType::DiscreteGpu => "discrete",
            wgpu::DeviceType::IntegratedGpu => "integrated",
            wgpu::DeviceType::VirtualGpu => "virtual",
            wgpu::DeviceType::Cpu => "software",
            wgpu::DeviceType::Other => "other",
        };
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        Self { name: info.name, backend: info.backend.to_string(), kind, driver }
    }
}

/// Every GPU of this machine, in the order of the numbers that choose them.
pub fn adapters() -> Vec<AdapterInfo> {
    let all = block_on(new_instance().enumerate_adapters(wgpu::Backends::all()));
    all.iter().map(|adapter| adapter.get_info().into()).collect()
}

pub fn new_instance() -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    // Only the engine's own culling writes indirect draws, and checking them costs a pass.
    descriptor.flags -= wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
    wgpu::Instance::new(descriptor.with_env())
}

/// An open device.
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    pub timer: PassTimer,
    lost: Arc<AtomicBool>,
    error: Arc<Mutex<Option<String>>>,
}

impl Gpu {
    /// `wanted` is `auto`, an adapter's number or a part of its name.
    pub fn open(instance: &wgpu::Instance, wanted: &str, surface: Option<&wgpu::Surface>) -> Result<Self> {
        let adapter = choose(instance, wanted, surface)?;
        let offered = adapter.limits();
        let limits = wgpu::Limits {
            max_buffer_size: offered.max_buffer_size,
            max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
            ..wgpu::Limits::default().using_resolution(offered.clone()).or_worse_values_from(&offered)
        };
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: limits.clone(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = block_on(adapter.request_device(&descriptor)).about(format_args!(
            "the GPU {:?} cannot be opened; update its driver",
            adapter.get_info().name
        ))?;
        let (lost, error) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(None)));
        let (note_loss, note_error) = (lost.clone(), error.clone());
        device.set_device_lost_callback(move |_, _| note_loss.store(true, Ordering::Relaxed));
        device.on_uncaptured_error(Arc::new(move |error| {
            _ = lock(&note_error).get_or_insert(error.to_string())
        }));
        Ok(Self { adapter, device, queue, limits, timer: PassTimer::default(), lost, error })
    }

    pub fn is_lost(&self) -> bool {
        self.lost.load(Ordering::Relaxed)
    }

    /// Fails if the device has refused anything since the last call. What follows from its loss does not count.
    pub fn check(&self) -> Result {
        match lock(&self.error).take() {
            Some(error) if !self.is_lost() => Err(format!("the GPU refused a frame: {error}").into()),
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
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        buffer
    }

    pub fn texture(
        &self,
        label: &str,
        size: fusee_math::UVec2,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
        shape: TextureShape,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: shape.levels,
            sample_count: shape.samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        })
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
}

#[derive(Clone, Copy)]
pub struct TextureShape {
    pub levels: u32,
    pub samples: u32,
}

impl TextureShape {
    pub const PLAIN: Self = Self { levels: 1, samples: 1 };
}

fn choose(instance: &wgpu::Instance, wanted: &str, surface: Option<&wgpu::Surface>) -> Result<wgpu::Adapter> {
    let wanted = wanted.trim().to_lowercase();
    if wanted.is_empty() || wanted == "auto" {
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions {
            power_preference,
            compatible_surface: surface,
            ..Default::default()
        };
        return block_on(instance.request_adapter(&options)).map_err(|_| NO_ADAPTER.into());
    }
    let all = block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let by_number = wanted.parse().ok().and_then(|number: usize| all.get(number));
    let by_name = || all.iter().find(|adapter| adapter.get_info().name.to_lowercase().contains(&wanted));
    match by_number.or_else(by_name) {
        Some(adapter) if surface.is_none_or(|surface| adapter.is_surface_supported(surface)) => {
            Ok(adapter.clone())
        }
        Some(adapter) => {
            Err(format!("render.adapter: {:?} cannot draw to this window", adapter.get_info().name).into())
        }
        None if all.is_empty() => Err(NO_ADAPTER.into()),
        None => {
            let names: Vec<_> = all.iter().map(|adapter| adapter.get_info().name).collect();
            Err(format!("render.adapter: no GPU matches {wanted:?}; use auto, or one of {names:?}").into())
        }
    }
}
