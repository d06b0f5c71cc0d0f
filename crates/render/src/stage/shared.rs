//! What the passes of a frame share.

use crate::{
    counts::{FrameCounts, GpuCounts},
    device::{gpu::Gpu, targets::Targets},
    passes::{
        copy::CopyPass, cull::CullPass, environment::EnvironmentPass, fog::FogPass, indirect::IndirectPass,
        lens::LensPass, lights::LightGridPass, occlusion::OcclusionPass, outlines::OutlinePass,
        placing::PlacingPass, pyramid::PyramidPass, shadows::ShadowPass, skinning::SkinningPass,
        temporal::TemporalPass,
    },
    raw::Kept,
    resident::Resident,
};

pub struct Shared {
    pub resident: Resident,
    pub targets: Targets,
    pub kept: Kept,
    pub counts: FrameCounts,
    pub gpu_counts: GpuCounts,
    pub copy: Option<CopyPass>,
}

impl Shared {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            resident: Resident::new(gpu),
            targets: Targets::default(),
            kept: Kept::default(),
            counts: FrameCounts::default(),
            gpu_counts: GpuCounts::default(),
            copy: None,
        }
    }

    pub fn copy(&mut self, gpu: &Gpu) -> &mut CopyPass {
        self.copy.get_or_insert_with(|| CopyPass::new(gpu))
    }
}

/// The passes of stages. Those that only some need are made when one first does.
pub struct StagePasses {
    pub cull: CullPass,
    pub pyramid: PyramidPass,
    pub placing: Option<PlacingPass>,
    pub skinning: Option<SkinningPass>,
    pub shadows: Option<ShadowPass>,
    pub light_grid: Option<LightGridPass>,
    pub occlusion: Option<OcclusionPass>,
    pub indirect: Option<IndirectPass>,
    pub environment: Option<EnvironmentPass>,
    pub temporal: Option<TemporalPass>,
    pub fog: Option<FogPass>,
    pub outlines: Option<OutlinePass>,
    pub lens: LensPass,
}

impl StagePasses {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            cull: CullPass::new(gpu),
            pyramid: PyramidPass::default(),
            placing: None,
            skinning: None,
            shadows: None,
            light_grid: None,
            occlusion: None,
            indirect: None,
            environment: None,
            temporal: None,
            fog: None,
            outlines: None,
            lens: LensPass::default(),
        }
    }
}
