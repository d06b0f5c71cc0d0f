//! Draws a stage: its scene, then its image in each mirror, and then the camera's own view.

pub mod indirect;
pub mod planning;
pub mod shared;
pub mod view;

use std::collections::BTreeMap;

use fusee_base::Result;
use fusee_draw::Shadows;
use wgpu::BufferUsages;

use self::{
    indirect::{Indirect, ViewRays},
    planning::{Planner, Shot},
    shared::{Shared, StagePasses},
    view::View,
};
use crate::{
    device::{gpu::Gpu, recording::Recorder, targets::TargetId},
    features::Features,
    nature::{Nature, Outset, sea::SeaPainter, sky::SkyPainter, sky_box::SkyBoxPainter},
    passes::{
        drawing::{Drawing, SlotRoutes},
        environment::EnvironmentPass,
        lights::{LightGridPass, SeenLights},
        marks::MarksPass,
        mirrors::planes_in_view,
        placing::PlacingPass,
        queue::Queue,
        reflectance::Reflectance,
        shadows::plan::ShadowPlan,
        skinning::SkinningPass,
    },
    resident::Resident,
    scene::{
        Scene,
        builder::{BuildLists, SceneBuilder},
        paints::Paints,
        parts::Parts,
        posing::LodEyes,
        tracking::{Changes, Tracker},
    },
    shading::{
        meshes::MeshLayouts,
        state::{DrawState, Purpose},
        surroundings::Surroundings,
    },
    view::{
        history::History,
        request::{Lit, StageRequest, ViewId},
    },
};

/// Frames without use after which a view's history and shadow maps are freed.
const IDLE_FRAMES: u64 = 300;
/// A view that is drawn at least every so many frames, such as a monitor in the game, keeps its history.
const MOST_GAP: u64 = 8;
const TAKES_OF_AN_IMAGE: u32 = 8;
/// The pixels along the side of a texel of global illumination in a mirror.
const MIRROR_STRIDE: u32 = 4;

/// What a camera's view keeps from frame to frame.
#[derive(Default)]
struct Lasting {
    history: History,
    tracker: Tracker,
    shadows: ShadowPlan,
    indirect: Indirect,
    last_used: u64,
}

pub struct StagePainter {
    stand_ins: Surroundings,
    routes: SlotRoutes,
    reflectance: Reflectance,
    paints: Paints,
    parts: Parts,
    build_lists: BuildLists,
    lod_eyes: LodEyes,
    scene: Scene,
    queue: Queue,
    lights: SeenLights,
    passes: StagePasses,
    marks: Option<MarksPass>,
    nature: Vec<Box<dyn Nature>>,
    views: BTreeMap<ViewId, Lasting>,
    /// Mirrors and images share these, and so keep nothing.
    passing_shadows: ShadowPlan,
    frame: u64,
}

impl StagePainter {
    pub fn new(gpu: &Gpu, resident: &Resident) -> Self {
        let stand_ins = Surroundings::new(gpu);
        let layouts = MeshLayouts::new(gpu, &stand_ins, &resident.materials);
        Self {
            stand_ins,
            routes: SlotRoutes::new(gpu, &layouts),
            paints: Paints::new(gpu, &layouts),
            passes: StagePasses::new(gpu),
            reflectance: Reflectance::new(gpu),
            parts: Parts::default(),
            build_lists: BuildLists::default(),
            lod_eyes: LodEyes::default(),
            scene: Scene::new(gpu),
            queue: Queue::default(),
            lights: SeenLights::default(),
            marks: None,
            nature: vec![
                #[cfg(feature = "terrain")]
                Box::new(crate::nature::land::Land::default()),
                Box::new(SkyBoxPainter::default()),
                Box::new(SeaPainter::default()),
                Box::new(SkyPainter::default()),
            ],
            views: BTreeMap::new(),
            passing_shadows: ShadowPlan::default(),
            frame: 0,
        }
    }

    /// Starts compiling what lets a later frame draw something new without waiting.
    pub fn warm_up(&mut self, gpu: &Gpu, samples: u32) {
        let (general, passes) = (DrawState::general, &mut self.passes);
        for blending in [Features::NONE, Features::BLENDED, Features::BLENDED | Features::ADDED] {
            for purpose in [Purpose::Light(samples), Purpose::Glow(samples)] {
                self.paints.standard.pipeline(gpu, purpose, general(blending));
            }
        }
        for purpose in [Purpose::Shadow, Purpose::Prepass, Purpose::Finish] {
            self.paints.standard.pipeline(gpu, purpose, general(Features::NONE));
        }
        passes.placing.get_or_insert_with(|| PlacingPass::new(gpu));
        passes.skinning.get_or_insert_with(|| SkinningPass::new(gpu));
        passes.light_grid.get_or_insert_with(|| LightGridPass::new(gpu));
    }

    /// Makes the next frame independent of all before it.
    pub fn forget(&mut self) {
        for lasting in self.views.values_mut() {
            lasting.history.forget();
            lasting.shadows.forget();
            lasting.indirect.forget();
            lasting.tracker = Tracker::default();
        }
    }

    /// Whether a stage on the screen had global illumination in the last frame.
    pub fn has_traced(&self) -> bool {
        let is_traced =
            |lasting: &Lasting| lasting.last_used + 1 == self.frame && lasting.indirect.frames() > 0;
        self.views.iter().any(|(id, lasting)| matches!(id, ViewId::Screen(_)) && is_traced(lasting))
    }

    /// Gives the bytes that it holds of its own.
    pub fn end_frame(&mut self) -> u64 {
        self.frame += 1;
        self.views.retain(|_, lasting| lasting.last_used + IDLE_FRAMES > self.frame);
        // They hold on to the blocks of their meshes.
        self.scene.batches.clear();
        self.parts.list.clear();
        self.scene.skinned_for = None;
        self.passes.cull.end_frame();
        self.nature.iter_mut().map(|nature| nature.end_frame()).sum()
    }

    pub fn paint(
        &mut self,
        recorder: &mut Recorder,
        shared: &mut Shared,
        request: &StageRequest,
    ) -> Result<Lit> {
        let mut lasting = std::mem::take(self.views.entry(request.id).or_default());
        if std::mem::replace(&mut lasting.last_used, self.frame) + MOST_GAP < self.frame {
            lasting.history.forget();
            lasting.indirect.forget();
        }
        // After an error, what it has kept may be half made, and so is dropped.
        let mut lit = self.paint_lasting(recorder, shared, request, &mut lasting)?;
        // An image may be drawn only this once, as an icon is, so it cannot wait for later frames to settle.
        let is_new = request.options.taa && lasting.history.frames == 1 || lasting.indirect.frames() == 1;
        if matches!(request.id, ViewId::Image(_)) && is_new {
            for _ in 1..TAKES_OF_AN_IMAGE {
                lit = self.paint_lasting(recorder, shared, request, &mut lasting)?;
            }
        }
        self.views.insert(request.id, lasting);
        Ok(lit)
    }

    fn paint_lasting(
        &mut self,
        recorder: &mut Recorder,
        shared: &mut Shared,
        request: &StageRequest,
        lasting: &mut Lasting,
    ) -> Result<Lit> {
        let (gpu, &StageRequest { frame, lists, options, .. }) = (recorder.gpu, request);
        let mut around = self.stand_ins.clone();
        self.nature.iter_mut().for_each(|nature| nature.prepare_stage(recorder, request, &mut around));
        // Plants sway and terrain morphs, so their shadows are never the same twice.
        let has_land = self.nature.iter().any(|nature| nature.is_solid());
        let keeps_shadows = matches!(request.id, ViewId::Screen(_)) && !has_land;
        let has_shadows = options.shadow_size > 0
            && (lists.sun.lux > 0.0 && lists.sun.shadows != Shadows::OFF
                || lists.lights.iter().any(|light| light.shadows));
        let is_tracked = request.has_motion() || keeps_shadows && has_shadows;
        self.build_scene(
            recorder,
            &mut shared.resident,
            request,
            is_tracked.then_some(&mut lasting.tracker),
            has_shadows,
        )?;

        around.tables = self.reflectance.table(recorder).clone();
        let panorama = lists.environment.and_then(|environment| {
            let pass = self.passes.environment.get_or_insert_with(|| EnvironmentPass::new(gpu));
            let filter = || Some(pass.filter(recorder, &*frame.asset(environment.panorama)?));
            shared.resident.panoramas.get_or_make(environment.panorama.id(), filter).cloned()
        });
        let mut eye = request.eye();
        if options.taa {
            eye.jitter = lasting.history.jitter(&eye);
        }
        let planes = planes_in_view(lists, &self.scene, &eye);
        let Lasting { history, tracker, shadows, indirect, .. } = lasting;
        let mut rays = indirect.prepare(
            (gpu, request, &mut shared.resident),
            (&self.scene, &self.parts, has_land),
            &mut self.passes.indirect,
        );
        let shot = |eye, mirror_planes, image| Shot {
            ray_stride: None,
            request,
            eye,
            around: around.clone(),
            panorama: panorama.as_ref(),
            mirror_planes,
            image,
        };
        for (index, &plane) in planes.iter().enumerate() {
            let shot = shot(eye.through_mirror(plane), &[], Some(TargetId::Reflection(index)));
            self.paint_view(
                recorder,
                shared,
                shot,
                (None, rays.as_mut().map(|rays| rays.for_view(Some(index)))),
                None,
            )?;
        }
        if !keeps_shadows {
            *shadows = ShadowPlan::default();
        }
        let shadows = keeps_shadows.then_some((shadows, &tracker.changes));
        let kept = (Some(&mut *history), rays.as_mut().map(|rays| rays.for_view(None)));
        let lit = self.paint_view(recorder, shared, shot(eye, &planes, None), kept, shadows)?;
        history.end_frame(&eye);
        Ok(lit)
    }

    fn build_scene(
        &mut self,
        recorder: &mut Recorder,
        resident: &mut Resident,
        request: &StageRequest,
        tracker: Option<&mut Tracker>,
        has_shadows: bool,
    ) -> Result {
        let (gpu, Self { parts, paints, scene, passes, build_lists: lists, lod_eyes, .. }) =
            (recorder.gpu, self);
        if !request.lists.models.is_empty() {
            // It compiles while the meshes go up.
            passes.placing.get_or_insert_with(|| PlacingPass::new(gpu));
        }
        parts.fill(gpu, request, resident, paints);
        lod_eyes.fill(request, parts.is_heavy);
        SceneBuilder { request, resident, scene, lists, tracker, has_shadows, lod_eyes }
            .build(recorder, parts)?;
        if let Some(placing) = passes.placing.as_ref().filter(|_| scene.records.placed > 0) {
            placing.run(recorder, scene)?;
        }
        if scene.needs_skinning {
            passes.skinning.get_or_insert_with(|| SkinningPass::new(gpu)).run(recorder, scene)?;
        }
        Ok(())
    }

    /// A camera's view has a history, and may have shadow maps of its own, with what has changed since they were drawn.
    fn paint_view(
        &mut self,
        recorder: &mut Recorder,
        shared: &mut Shared,
        mut shot: Shot,
        (history, rays): (Option<&mut History>, Option<ViewRays>),
        shadows: Option<(&mut ShadowPlan, &Changes)>,
    ) -> Result<Lit> {
        let (gpu, eye, request) = (recorder.gpu, shot.eye, shot.request);
        shot.ray_stride = rays
            .as_ref()
            .map(|rays| rays.scene.stride.max(if eye.mirror.is_some() { MIRROR_STRIDE } else { 0 }));
        let (plan, changes) = match shadows {
            Some((plan, changes)) => (plan, Some(changes)),
            None => (&mut self.passing_shadows, None),
        };
        let uniform = Planner {
            scene: &self.scene,
            nature: &self.nature,
            lights: &mut self.lights,
            shadows: plan,
            changes,
        }
        .plan(gpu, &mut shot);
        let buffer = uniform.upload(gpu);
        self.queue.fill(request.lists, &self.scene, &eye, &plan.tiles);
        let outset = Outset {
            request,
            eye: &eye,
            features: uniform.features,
            buffer: &buffer,

            tiles: &plan.tiles,
            panorama: shot.panorama,
        };
        for nature in &mut self.nature {
            nature.prepare_view(recorder, &mut shared.targets, &outset, &mut shot.around)?;
        }
        if uniform.light_count > 0 {
            let light_grid = self.passes.light_grid.get_or_insert_with(|| LightGridPass::new(gpu));
            light_grid.run(recorder, &eye, (&uniform, &buffer), &self.lights, &mut shot.around)?;
        }
        let marks = (!self.queue.marks.is_empty()).then(|| -> Result<_> {
            let bound =
                MarksPass::upload(gpu, request.frame, &mut shared.resident.images, &self.queue.marks)?;
            Ok((self.marks.get_or_insert_with(|| MarksPass::new(gpu, &shot.around.layout)), bound))
        });
        let drawing = Drawing {
            gpu,
            request,
            scene: &self.scene,
            eye,
            routes: &self.routes,
            marks: marks.transpose()?,
            slots: gpu.upload("meshes that are sorted", BufferUsages::STORAGE, &self.queue.slots)?,
            mirror_planes: shot.mirror_planes,
            mirrors: Vec::new(),
            calls: 0,
        };
        let (queue, nature, passes) = (&self.queue, &mut self.nature[..], &mut self.passes);
        View { shot, uniform, buffer, queue, nature, drawing, shared, passes, history, rays, phases: 0 }
            .draw(recorder, plan)
    }
}
