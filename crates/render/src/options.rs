//! The player's graphics settings, and what they come to on one adapter.

use fusee_draw::{Inspection, lists::USUAL_LOD_ERROR};
use wgpu::DeviceType;

/// The player's graphics settings.
#[doc(alias("QualitySettings", "GraphicsSettings"))]
#[derive(Clone, Debug, PartialEq)]
pub struct RenderOptions {
    /// The GPU to use: `auto`, an adapter's number or a part of its name.
    pub adapter: String,
    /// Scales the other settings up or down. `None` chooses from the kind of adapter.
    pub quality: Option<Quality>,
    /// Smooths edges by multisample antialiasing, with four samples a pixel.
    #[doc(alias = "antialiasing")]
    pub msaa: bool,
    /// Smooths stages by temporal antialiasing (TAA), in place of MSAA.
    ///
    /// `None` does so if `msaa` is on, unless the adapter is a software one, on which a picture takes long to settle.
    pub taa: Option<bool>,
    /// The share of the picture's width and height that stages are drawn at, from 0.25 to 1. Below 1, TAA upscales them.
    #[doc(alias("upscaling", "resolution_scale"))]
    pub scale: f32,
    /// Lowers the scale, to half at most, while the GPU cannot draw this many frames a second. 0 never does.
    #[doc(alias = "dynamic_resolution")]
    pub frame_rate: u32,
    /// The pixels by which a mesh's level of detail may be off its true surface. 0 always draws full detail.
    pub lod_error: f32,
    /// Leaves out triangles that are hidden, face away or cover no pixel. The picture is the same without.
    pub culling: bool,
    /// A debug view for every stage, in place of the game's choice.
    pub inspection: Option<Inspection>,
    /// Lets glowing things light up their surroundings.
    pub bloom: bool,
    /// Texels along a side of each of the sun's shadow maps; 0 for no shadows from any light.
    pub shadow_size: u32,
    /// Lets light bounce, shadows the sky, and reflects the scene, by tracing rays. See [`GlobalIllumination`].
    ///
    /// [`GlobalIllumination`]: fusee_draw::GlobalIllumination
    #[doc(alias("gi", "ray_tracing"))]
    pub global_illumination: bool,
    /// Without global illumination, darkens corners by screen-space ambient occlusion.
    #[doc(alias = "ssao")]
    pub occlusion: bool,
    /// The pixels by which a drawn terrain may be off its true surface, which sets its level of detail.
    #[doc(alias = "lod")]
    pub terrain_error: f32,
    /// The GPU memory for the tiles of each terrain, in MiB.
    pub terrain_memory: u32,
    /// Keeps compressed textures compressed, if the GPU has the BC formats. Otherwise they are decoded.
    ///
    /// `None` keeps them so unless the adapter is a software one, which samples them about twenty times more slowly.
    pub compressed_textures: Option<bool>,
    /// Waits for the display between frames.
    pub vsync: bool,
    /// Measures each pass, for [`Renderer::pass_times`].
    pub time_passes: bool,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self {
            adapter: "auto".into(),
            quality: None,
            msaa: true,
            taa: None,
            scale: 1.0,
            frame_rate: 0,
            lod_error: USUAL_LOD_ERROR,
            culling: true,
            inspection: None,
            bloom: true,
            shadow_size: 2048,
            global_illumination: true,
            occlusion: true,
            terrain_error: 3.0,
            terrain_memory: 256,
            compressed_textures: None,
            vsync: true,
            time_passes: false,
        }
    }
}

/// A tier of graphics quality, which scales the shadow maps, the levels of detail and the resolution.
#[doc(alias = "preset")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    /// Shadow maps of half the size, four times the error in detail, a sixth of the rays with no reflections, no SSAO,
    /// and with TAA a scale of three quarters.
    Low,
    /// Shadow maps of three quarters the size, and twice the error in detail. Integrated GPUs start with it.
    Medium,
    /// The settings as they are. Discrete GPUs start with it.
    High,
    /// Shadow maps of twice the size, and half the error in detail.
    Ultra,
}

impl Quality {
    fn of_adapter(kind: DeviceType) -> Self {
        match kind {
            // A software adapter mostly takes pictures for tests, which should show what players see.
            DeviceType::DiscreteGpu | DeviceType::Cpu => Self::High,
            DeviceType::IntegratedGpu | DeviceType::VirtualGpu | DeviceType::Other => Self::Medium,
        }
    }
}

/// The settings that a frame is drawn with, once the adapter and the quality have had their say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    pub quality: Quality,
    pub msaa: bool,
    pub taa: bool,
    pub scale: f32,
    pub bloom: bool,
    pub shadow_size: u32,
    pub global_illumination: bool,
    /// The most rows of a picture that get rays of their own.
    pub ray_rows: u32,
    /// The steps that global illumination takes in each frame of a picture that is settling.
    pub settling_steps: u32,
    pub occlusion: bool,
    pub lod_error: f32,
    pub culling: bool,
    pub terrain_error: f32,
    pub terrain_memory: u32,
    pub inspection: Option<Inspection>,
}

impl Tuning {
    pub fn new(options: &RenderOptions, kind: DeviceType) -> Self {
        let quality = options.quality.unwrap_or(Quality::of_adapter(kind));
        let (shadow_share, coarseness, ray_rows) = match quality {
            Quality::Low => (0.5, 4.0, 270),
            Quality::Medium => (0.75, 2.0, 360),
            Quality::High => (1.0, 1.0, 720),
            Quality::Ultra => (2.0, 0.5_f32, 2160),
        };
        let scale = if options.scale < 1.0 { options.scale.max(0.25) } else { 1.0 };
        let upscales = scale < 1.0 || options.frame_rate > 0;
        let taa = upscales || options.taa.unwrap_or(options.msaa && kind != DeviceType::Cpu);
        Self {
            quality,
            msaa: options.msaa,
            taa,
            scale: if taa && quality == Quality::Low { scale * 0.75 } else { scale },
            bloom: options.bloom,
            shadow_size: (options.shadow_size as f32 * shadow_share).ceil().min(LARGEST_SHADOW_MAP) as u32,
            global_illumination: options.global_illumination,
            ray_rows: if kind == DeviceType::Cpu && options.quality.is_none() { 180 } else { ray_rows },
            // A software adapter may take a second over the rest of a frame, which would come out the same each time.
            settling_steps: if kind == DeviceType::Cpu { 16 } else { 1 },
            occlusion: options.occlusion && quality != Quality::Low,
            lod_error: options.lod_error.max(0.0) * coarseness,
            culling: options.culling,
            terrain_error: options.terrain_error * coarseness.sqrt(),
            terrain_memory: options.terrain_memory,
            inspection: options.inspection,
        }
    }

    /// The pixels along the side of a texel of global illumination, in a picture of this height.
    pub fn ray_stride(&self, height: u32) -> u32 {
        height.div_ceil(self.ray_rows).max(if self.quality == Quality::Low { 4 } else { 2 })
    }
}

const LARGEST_SHADOW_MAP: f32 = 8192.0;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_adapter_chooses_what_the_player_has_not() {
        let of = |options: &RenderOptions, kind| {
            let tuning = Tuning::new(options, kind);
            (tuning.shadow_size, tuning.taa)
        };
        let usual = RenderOptions::default();
        assert_eq!(of(&usual, DeviceType::DiscreteGpu), (2048, true));
        assert_eq!(of(&usual, DeviceType::IntegratedGpu), (1536, true));
        assert_eq!(of(&usual, DeviceType::Cpu), (2048, false));
        let sharp = RenderOptions { msaa: false, quality: Some(Quality::Ultra), ..usual };
        assert_eq!(of(&sharp, DeviceType::IntegratedGpu), (4096, false));
        assert_eq!(of(&RenderOptions { scale: 0.5, ..sharp }, DeviceType::Cpu), (4096, true));
    }
}
