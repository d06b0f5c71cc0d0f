//! Finding a GPU.

use fusee_base::Result;
use wgpu::{Backend, DeviceType};

const NO_ADAPTER: &str = if cfg!(target_os = "linux") {
    "no GPU adapter was found; install a Vulkan driver (on Debian or Ubuntu: \
     `apt install libvulkan1 mesa-vulkan-drivers`), or run with --headless and no picture"
} else {
    "no GPU adapter was found; update the graphics driver"
};

/// Blocks on a future of wgpu's. This fails on the web, where the main thread may never block.
pub fn wait<T>(answer: impl Future<Output = T>) -> Result<T> {
    cfg_select! {
        target_family = "wasm" => { drop(answer); Err("pictures and other GPUs are unavailable on the web".into()) }
        _ => { Ok(pollster::block_on(answer)) }
    }
}

/// Describes a GPU that could be drawn with.
#[derive(Clone, Debug)]
pub struct AdapterInfo {
    /// The name that the GPU's maker gives it.
    pub name: String,
    /// The graphics API: `vulkan`, `dx12`, `metal` or `webgpu`.
    pub backend: String,
    /// The type of GPU: `discrete`, `integrated`, `virtual`, `software` or `other`.
    pub kind: &'static str,
    /// The driver's name and version.
    pub driver: String,
}

impl From<wgpu::AdapterInfo> for AdapterInfo {
    fn from(info: wgpu::AdapterInfo) -> Self {
        let kind = match info.device_type {
            DeviceType::DiscreteGpu => "discrete",
            DeviceType::IntegratedGpu => "integrated",
            DeviceType::VirtualGpu => "virtual",
            DeviceType::Cpu => "software",
            DeviceType::Other => "other",
        };
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        Self { name: info.name, backend: info.backend.to_string(), kind, driver }
    }
}

/// Lists every GPU of this machine. A GPU's index is the number that selects it in
/// [`RenderOptions::adapter`](crate::RenderOptions::adapter).
pub fn adapters() -> Vec<AdapterInfo> {
    let all = wait(new_instance().enumerate_adapters(wgpu::Backends::all())).unwrap_or_default();
    all.iter().map(|adapter| adapter.get_info().into()).collect()
}

pub fn new_instance() -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    // Validating the culler's indirect draws would cost a pass. Direct3D 12 needs it to pass on a base vertex.
    descriptor.flags.set(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL, cfg!(windows));
    wgpu::Instance::new(descriptor.with_env())
}

/// The best adapter that fits what is wanted, and the others in the order to try them.
pub async fn candidates(
    instance: &wgpu::Instance,
    wanted: &str,
    surface: Option<&wgpu::Surface<'_>>,
) -> Result<(wgpu::Adapter, Vec<wgpu::Adapter>)> {
    if cfg!(target_family = "wasm") {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        };
        return Ok((instance.request_adapter(&options).await.map_err(|_| NO_ADAPTER)?, Vec::new()));
    }
    let wanted = wanted.trim().to_lowercase();
    let is_auto = wanted.is_empty() || wanted == "auto";
    let all = instance.enumerate_adapters(wgpu::Backends::all()).await;
    let is_named = |adapter: &&wgpu::Adapter| adapter.get_info().name.to_lowercase().contains(&wanted);
    let matching: Vec<_> = match wanted.parse().ok().and_then(|number: usize| all.get(number)) {
        Some(numbered) => vec![numbered],
        None => all.iter().filter(|adapter| is_auto || is_named(adapter)).collect(),
    };
    let mut usable: Vec<_> = matching.iter().copied().cloned().collect();
    usable.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
    usable.sort_by_cached_key(|adapter| {
        let info = adapter.get_info();
        rank(info.device_type, info.backend)
    });
    if !usable.is_empty() {
        return Ok((usable.remove(0), usable));
    }
    match matching.first() {
        _ if is_auto || all.is_empty() => Err(NO_ADAPTER.into()),
        Some(adapter) => {
            Err(format!("render.adapter: {:?} cannot draw to this window", adapter.get_info().name).into())
        }
        None => {
            let names: Vec<_> = all.iter().map(|adapter| adapter.get_info().name).collect();
            Err(format!("render.adapter: no GPU matches {wanted:?}; use auto, or one of {names:?}").into())
        }
    }
}

/// Lower is better. The kind of GPU counts first; then Vulkan goes before Direct3D 12, which is the less tested.
fn rank(kind: DeviceType, backend: Backend) -> (u8, bool) {
    let slowness = match kind {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::Other => 2,
        DeviceType::VirtualGpu => 3,
        DeviceType::Cpu => 4,
    };
    (slowness, backend != Backend::Vulkan)
}

#[cfg(test)]
mod tests {
    use wgpu::{
        Backend::{Dx12, Vulkan},
        DeviceType::{Cpu, DiscreteGpu, IntegratedGpu, Other, VirtualGpu},
    };

    use super::rank;

    #[test]
    fn any_real_gpu_goes_before_software_and_vulkan_breaks_ties() {
        let best_first = [
            (DiscreteGpu, Vulkan),
            (DiscreteGpu, Dx12),
            (IntegratedGpu, Vulkan),
            (IntegratedGpu, Dx12),
            (Other, Dx12),
            (VirtualGpu, Dx12),
            (Cpu, Vulkan),
            (Cpu, Dx12),
        ];
        let ranks = best_first.map(|(kind, backend)| rank(kind, backend));
        assert!(ranks.is_sorted_by(|better, worse| better < worse), "{ranks:?}");
    }
}
