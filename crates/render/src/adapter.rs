//! Finding a GPU.

use fusee_base::Result;
use wgpu::DeviceType::{DiscreteGpu, IntegratedGpu};

const NO_ADAPTER: &str = if cfg!(target_os = "linux") {
    "no GPU adapter was found; install a Vulkan driver (on Debian or Ubuntu: \
     `apt install libvulkan1 mesa-vulkan-drivers`), or run with --headless and no picture"
} else {
    "no GPU adapter was found; update the graphics driver"
};

/// Waits for an answer of the GPU's. A browser never lets its main thread wait.
pub fn wait<T>(answer: impl Future<Output = T>) -> Result<T> {
    cfg_select! {
        target_family = "wasm" => { drop(answer); Err("pictures and other GPUs are unavailable on the web".into()) }
        _ => { Ok(pollster::block_on(answer)) }
    }
}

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
    let all = wait(new_instance().enumerate_adapters(wgpu::Backends::all())).unwrap_or_default();
    all.iter().map(|adapter| adapter.get_info().into()).collect()
}

pub fn new_instance() -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    // Only the number of copies in an indirect draw is ever written on the GPU, and checking costs a pass.
    descriptor.flags -= wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
    wgpu::Instance::new(descriptor.with_env())
}

pub async fn choose(
    instance: &wgpu::Instance,
    wanted: &str,
    surface: Option<&wgpu::Surface<'_>>,
) -> Result<wgpu::Adapter> {
    let wanted = wanted.trim().to_lowercase();
    if wanted.is_empty() || wanted == "auto" {
        // Direct3D 12 is the second choice: it is the less tested, and Wine offers one that cannot compile shaders.
        if cfg!(windows) {
            let mut all = instance.enumerate_adapters(wgpu::Backends::VULKAN).await;
            all.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
            let rank = |adapter: &wgpu::Adapter| {
                [DiscreteGpu, IntegratedGpu].map(|kind| adapter.get_info().device_type != kind)
            };
            if let Some(best) = all.into_iter().min_by_key(rank) {
                return Ok(best);
            }
        }
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions {
            power_preference,
            compatible_surface: surface,
            ..Default::default()
        };
        return instance.request_adapter(&options).await.map_err(|_| NO_ADAPTER.into());
    }
    let all = instance.enumerate_adapters(wgpu::Backends::all()).await;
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
