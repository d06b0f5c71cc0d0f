//! Decides whether a stage gets global illumination, and gathers what its rays need.

use crate::{
    device::gpu::Gpu,
    features::Features,
    passes::{
        indirect::{
            IndirectPass, RayScene,
            state::{GatheredHistory, RadianceCache},
        },
        lights::NearLights,
    },
    resident::Resident,
    scene::{Scene, parts::Parts, tracing::Traced},
    view::request::StageRequest,
};

/// What a camera's view keeps for it.
#[derive(Default)]
pub struct Indirect {
    pub traced: Traced,
    lamps: NearLights,
    cache: RadianceCache,
    /// The camera's, and then one for each of its mirrors.
    histories: Vec<GatheredHistory>,
}

/// What one view of the stage needs of that.
pub struct ViewRays<'a> {
    pub scene: &'a RayScene<'a>,
    pub cache: &'a mut RadianceCache,
    pub history: &'a mut GatheredHistory,
}

/// What all views of a stage share in one frame.
pub struct StageRays<'a> {
    scene: RayScene<'a>,
    cache: &'a mut RadianceCache,
    histories: &'a mut Vec<GatheredHistory>,
}

impl StageRays<'_> {
    /// `mirror` is the index of a mirror's plane, or `None` for the camera.
    pub fn for_view(&mut self, mirror: Option<usize>) -> ViewRays<'_> {
        let index = mirror.map_or(0, |mirror| mirror + 1);
        self.histories.resize_with(self.histories.len().max(index + 1), Default::default);
        ViewRays { scene: &self.scene, cache: self.cache, history: &mut self.histories[index] }
    }
}

impl Indirect {
    pub fn forget(&mut self) {
        self.traced.forget();
        self.cache = RadianceCache::default();
        self.histories.clear();
    }

    /// How many frames in a row have had global illumination.
    pub fn frames(&self) -> u32 {
        self.histories.first().map_or(0, |history| history.frames)
    }

    /// `None` if the stage has none in this frame.
    pub fn prepare(
        &mut self,
        (gpu, request, resident): (&Gpu, &StageRequest, &mut Resident),
        (scene, parts, has_land): (&Scene, &Parts, bool),
        pass: &mut Option<IndirectPass>,
    ) -> Option<StageRays<'_>> {
        let &StageRequest { lists, options, .. } = request;
        let has_lit =
            has_land || scene.batches.iter().any(|batch| !batch.state.features.has(Features::UNLIT));
        if !request.may_trace() || !has_lit {
            *self = Self::default();
            return None;
        }
        let root = self.traced.fill(gpu, request, resident, parts);
        let mut is_ready = || {
            pass.get_or_insert_with(|| IndirectPass::new(gpu)).is_ready(gpu) || request.frame.waits_for_assets
        };
        let Some(root) = root.filter(|_| is_ready()) else {
            (self.cache, self.histories) = Default::default();
            return None;
        };
        let camera = request.eye();
        let scene = RayScene {
            hierarchy: resident.shapes.pool.buffer(0).clone(),
            root,
            has_untraced: has_land
                || scene.batches.iter().any(|batch| batch.state.features.has(Features::UNTRACED)),
            lamps: self.lamps.choose(camera.place.position, &lists.lights, options.shadow_size > 0),
            camera,
            bounce: lists.global_illumination.bounce,
            stride: options.ray_stride(camera.size.y),
        };
        Some(StageRays { scene, cache: &mut self.cache, histories: &mut self.histories })
    }
}
