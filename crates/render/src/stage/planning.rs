//! Decides what lights a view: its lamps, its shadow maps and its ambient occlusion.

use fusee_draw::{Shadows, lists::Mark};
use fusee_math::{Vec4, ln};

use crate::{
    device::{gpu::Gpu, targets::TargetId},
    features::{Features, ViewFeatures},
    nature::Nature,
    passes::{fog::froxels_of, lights::SeenLights, shadows::plan::ShadowPlan, tone_map::before_tone_map},
    resident::GpuPanorama,
    scene::{Scene, batches::Batch, tracking::Changes},
    shading::surroundings::Surroundings,
    view::{eye::Eye, request::StageRequest, uniform::ViewUniform},
};

/// Smaller maps would be all margin.
const SMALLEST_SHADOW_MAP: u32 = 256;
/// In mip levels. TAA averages over the pixel, which would otherwise filter textures a second time.
const TEXTURE_SHARPENING: f32 = 0.75;

/// One view to draw.
pub struct Shot<'a> {
    pub request: &'a StageRequest<'a>,
    pub eye: Eye,
    pub around: Surroundings,
    pub panorama: Option<&'a GpuPanorama>,
    /// Those whose images are ready.
    pub mirror_planes: &'a [Vec4],
    /// Where a mirror's view ends up.
    pub image: Option<TargetId>,
    /// With global illumination, the pixels along the side of one of its texels.
    pub ray_stride: Option<u32>,
}

pub struct Planner<'a> {
    pub scene: &'a Scene,
    pub nature: &'a [Box<dyn Nature>],
    pub lights: &'a mut SeenLights,
    pub shadows: &'a mut ShadowPlan,
    /// `None` if the shadow maps keep nothing.
    pub changes: Option<&'a Changes>,
}

impl Planner<'_> {
    /// Gives the view with all its features.
    pub fn plan(self, gpu: &Gpu, shot: &mut Shot) -> ViewUniform {
        let Self { scene, nature, lights, shadows, changes } = self;
        let has_land = nature.iter().any(|nature| nature.is_solid());
        let (eye, &StageRequest { frame, lists, options, .. }) = (&shot.eye, shot.request);
        let mut view = eye.uniform(shot.request);
        let background = lists.background.unwrap_or(frame.background);
        view.background = before_tone_map(background, frame.look.tone_map).times(background.a);
        // TAA averages away the grain that fewer directions leave.
        view.occlusion_directions = if options.taa { 2 } else { 4 };
        if options.taa {
            view.mip_bias = ln(eye.size.y as f32 / eye.shown_size.y as f32) / ln(2.0) - TEXTURE_SHARPENING;
        }
        if let Some((panorama, environment)) = shot.panorama.zip(lists.environment) {
            (shot.around.environment, view.environment_brightness) =
                (panorama.cube.clone(), panorama.scale * environment.brightness);
            view.features |= ViewFeatures::ENVIRONMENT;
        }
        lights.choose(eye, &lists.lights, &mut view);
        view.features |= ViewFeatures::LIGHTS.when(!lists.lights.is_empty());

        let is_lit = |batch: &Batch| !batch.state.features.has(Features::UNLIT);
        // Fog and billboards take shadows anywhere in the air.
        let lights_air =
            lists.volumetric_fog.is_some() || lists.marks.iter().any(|mark| mark.is_sprite_with(Mark::LIT));
        let has_lit = shot.request.inspection().is_none()
            && (lights_air || has_land || lists.sea.is_some() || scene.batches.iter().any(is_lit));
        let side = options.shadow_size.clamp(SMALLEST_SHADOW_MAP, gpu.limits.max_texture_dimension_2d);
        shadows.begin(side, lists.soft_shadows.is_some(), changes.map(|_| scene.version));
        if options.shadow_size > 0
            && has_lit
            && (has_land || scene.batches.iter().any(|batch| batch.paint.casts_shadow()))
        {
            if view.features.has(ViewFeatures::SUNLIT) && lists.sun.shadows != Shadows::OFF {
                let (position, heights) = (eye.place.position, scene.heights.unwrap_or([f32::MIN, f32::MAX]));
                let of_meshes = (heights[0] - position.y).max(position.y - heights[1]);
                let clearance =
                    nature.iter().map(|nature| nature.clearance(lists, position)).fold(of_meshes, f32::min);
                let clearance = if lights_air { 0.0 } else { clearance };
                let heights = if lights_air || has_land || lists.sea.is_some() {
                    [f32::MIN, f32::MAX]
                } else {
                    heights
                };
                shadows.add_sun(eye, lists.sun.shadows, (heights, clearance), &mut view);
            }
            shadows.add_lamps(eye, &lists.lights, lights);
            shadows.keep_unchanged(eye, changes.unwrap_or(&Changes::default()));
            view.features |= ViewFeatures::SUN_SHADOWS.when(view.cascades > 0)
                | ViewFeatures::LIGHT_SHADOWS.when(lists.lights.iter().any(|light| light.shadows))
                | ViewFeatures::SOFT_SHADOWS.when(lists.soft_shadows.is_some())
                | ViewFeatures::CONTACT_SHADOWS.when(lists.contact_shadows > 0.0 && eye.mirror.is_none());
        }
        if let Some(fog) = lists.volumetric_fog {
            (view.froxels, view.fog_reach) = (froxels_of(eye).as_vec2(), fog.distance.max(0.01));
        }
        if let Some(stride) = shot.ray_stride {
            (view.gathered_size, view.gathered_stride) =
                (eye.size.map(|side| side.div_ceil(stride)), stride as f32);
            // With one sample, each opaque fragment is the one that the prepass has at its pixel.
            let is_prepassed = (options.taa || !options.msaa) && eye.mirror.is_none();
            view.features |= ViewFeatures::TRACED | ViewFeatures::UPSAMPLED.when(is_prepassed);
            return view;
        }
        let has_ambient = lists.environment.is_some() || lists.ambient.lux > 0.0;
        let is_wanted = options.occlusion && lists.occlusion.radius > 0.0 && lists.occlusion.strength > 0.0;
        view.features |=
            ViewFeatures::OCCLUDED.when(is_wanted && has_lit && has_ambient && eye.mirror.is_none());
        view
    }
}
