//! The passes of one view of a stage, in order.

use fusee_base::Result;
use fusee_math::{Color, Mat4, Vec4};
use wgpu::BufferUsages;

use super::{
    Features, GpuPanorama, Lit, Order, Passes, StagePainter,
    batches::Batch,
    drawing::{Drawing, Seen},
    eye::{Eye, ViewUniform},
    land::{Land, Sight},
    lights::LightGridPass,
    marks::MarksPass,
    occlusion::OcclusionPass,
    queue::{Item, Queue},
    sea::{SeaPass, SeenSea},
    shaders::Purpose,
    shadows::ShadowPlan,
    sky::{SeenSky, SkyPass},
    sky_box::SkyBoxPass,
    surroundings::Surroundings,
};
use crate::{
    gpu::Gpu,
    painter::Shared,
    passes::{cull::CullPass, tone_map::before_tone_map},
    pipeline::{DEPTH_FORMAT, LIGHT},
    raw::{PassHook, Raw, RawView},
    recording::{NOTHING, Recorder, attach, attach_depth, attach_resolving},
    targets::Target,
};

/// Smaller maps would be all margin.
const SMALLEST_SHADOW_MAP: u32 = 256;

/// One view to draw.
pub struct Shot<'a> {
    pub order: &'a Order<'a>,
    pub eye: Eye,
    pub around: Surroundings,
    pub panorama: Option<&'a GpuPanorama>,
    /// Those whose images are ready.
    pub mirror_planes: &'a [Vec4],
}

/// A view while it is being drawn.
struct View<'a> {
    shot: Shot<'a>,
    uniform: ViewUniform,
    buffer: wgpu::Buffer,
    queue: &'a Queue,
    land: &'a Land,
    drawing: Drawing<'a>,
    shared: &'a mut Shared,
    sea: Option<SeenSea>,
    cull: Option<&'a CullPass>,
    sky: Option<SeenSky<'a>>,
    sky_box: Option<&'a mut SkyBoxPass>,
}

impl StagePainter {
    /// A mirror's view ends up in `image`.
    pub(super) fn paint_view(
        &mut self,
        recorder: &mut Recorder,
        shared: &mut Shared,
        mut shot: Shot,
        image: Option<Target>,
    ) -> Result<Lit> {
        let (gpu, eye, &Order { frame, lists, .. }) = (recorder.gpu, shot.eye, shot.order);
        let uniform = self.plan(gpu, &mut shot);
        let buffer = uniform.upload(gpu);
        self.queue.fill(frame.assets.jobs(), lists, &self.batches, &eye, &self.shadows.tiles);
        self.land.cull(recorder, shot.order, &eye, &self.shadows.tiles)?;
        let sea = lists.sea.as_ref().map_or(Ok(None), |sea| {
            let pass = self.passes.sea.get_or_insert_with(|| SeaPass::new(gpu, &shot.around.layout));
            pass.prepare(recorder, &mut shared.targets, (sea, frame.seconds), (&eye, uniform.features))
        })?;
        let Passes { cull, light_grid, occlusion, sky, sky_box, marks, .. } = &mut self.passes;
        if uniform.light_count > 0 {
            let light_grid = light_grid.get_or_insert_with(|| LightGridPass::new(gpu));
            light_grid.run(recorder, &eye, (&uniform, &buffer), &self.lights, &mut shot.around)?;
        }
        let marks = (!self.queue.marks.is_empty()).then(|| -> Result<_> {
            let marks = marks.get_or_insert_with(|| MarksPass::new(gpu));
            let group = marks.group(gpu, frame, &mut shared.resident.images, &buffer, &self.queue.marks)?;
            Ok((marks, group))
        });
        let drawing = Drawing {
            gpu,
            frame,
            lists,
            batches: &self.batches,
            eye: &eye,
            bindings: &self.instance_bindings,
            instances: self.queue.upload(gpu)?,
            marks: marks.transpose()?,
            mirror_planes: shot.mirror_planes,
            mirrors: Vec::new(),
            calls: 0,
        };
        let has_sceneries = !self.batches.pages.is_empty();
        let cull = has_sceneries
            .then(|| &*cull.get_or_insert_with(|| CullPass::new(gpu, &shared.resident.sceneries)));
        let has_sky_box = lists.sky.is_none() && (shot.sky_box().is_some() || lists.fog.is_some());
        let sky_box = has_sky_box.then(|| sky_box.get_or_insert_with(|| SkyBoxPass::new(gpu)));
        let sky = lists.sky.as_ref().and_then(|daylight| {
            sky.take_if(|sky| sky.samples != shared.targets.samples);
            let sky = sky.get_or_insert_with(|| SkyPass::new(gpu, shared.targets.samples));
            sky.prepare(recorder, &mut shared.targets, (&eye, &buffer), daylight, frame.seconds)
        });
        if let Some(sky) = sky.as_ref().filter(|_| !uniform.features.has(Features::ENVIRONMENT)) {
            shot.around.environment = sky.cube().clone();
        }
        let (queue, land) = (&self.queue, &self.land);
        let mut view = View { shot, uniform, buffer, queue, land, drawing, shared, sea, cull, sky, sky_box };

        view.draw_shadows(recorder, &mut self.shadows)?;
        view.cull(recorder, &eye.frustum());
        let solid_depth = view.draw_solid_depth(recorder);
        if let (Some(depth), Some(occlusion)) =
            (&solid_depth, occlusion.as_ref().filter(|_| uniform.features.has(Features::OCCLUDED)))
        {
            view.shot.around.occlusion =
                occlusion.run(recorder, &mut view.shared.targets, &view.buffer, depth);
        }
        view.bind_mirrors();
        let (light, glow) = view.draw_light(recorder, image);
        view.sky.iter().for_each(|sky| sky.draw_flare(recorder, &mut view.shared.targets, &light));

        view.shared.counts.draws += view.drawing.calls;
        view.shared.counts.instances += self.queue.seen;
        let (origin, background) = (view.shot.order.origin, view.shot.own_background());
        Ok(Lit { light, glow, solid_depth, depth_terms: eye.depth_terms(), origin, background })
    }

    /// Chooses the lights and lays out the shadows, and gives the view with all its features.
    fn plan(&mut self, gpu: &Gpu, shot: &mut Shot) -> ViewUniform {
        let (eye, &Order { frame, lists, options, .. }) = (&shot.eye, shot.order);
        let mut view = eye.uniform(frame, lists);
        let background = lists.background.unwrap_or(frame.background);
        view.background = before_tone_map(background, frame.look.tone_map).times(background.a);
        if let Some((panorama, environment)) = shot.panorama.zip(lists.environment) {
            (shot.around.environment, view.environment_brightness) =
                (panorama.cube.clone(), panorama.scale * environment.brightness);
            view.features |= Features::ENVIRONMENT;
        }
        self.lights.choose(eye, &lists.lights, &mut view);
        view.features |= Features::LIGHTS.when(!lists.lights.is_empty());

        let has_land = self.land.is_present();
        let is_lit = |batch: &Batch| !batch.state.features.has(Features::UNLIT);
        let has_lit = lists.inspection.is_none()
            && (has_land || lists.sea.is_some() || self.batches.list.iter().any(is_lit));
        self.shadows
            .begin(options.shadow_size.clamp(SMALLEST_SHADOW_MAP, gpu.limits.max_texture_dimension_2d));
        if options.shadow_size > 0
            && has_lit
            && (has_land || self.batches.list.iter().any(Batch::casts_shadow))
        {
            if view.features.has(Features::SUNLIT) {
                self.shadows.add_sun(eye, lists.sun.shadows, &mut view);
            }
            self.shadows.add_lamps(eye, &lists.lights, &mut self.lights);
            view.features |= Features::SUN_SHADOWS.when(view.cascades > 0)
                | Features::LIGHT_SHADOWS.when(lists.lights.iter().any(|light| light.shadows));
        }
        let has_ambient = lists.environment.is_some() || lists.ambient.lux > 0.0;
        let is_wanted = options.occlusion && lists.occlusion.radius > 0.0 && lists.occlusion.strength > 0.0;
        if is_wanted && has_lit && has_ambient && eye.mirror.is_none() {
            let occlusion = self.passes.occlusion.get_or_insert_with(|| OcclusionPass::new(gpu));
            view.features |= Features::OCCLUDED.when(occlusion.is_ready(gpu));
        }
        view
    }
}

impl Shot<'_> {
    fn sky_box(&self) -> Option<&wgpu::TextureView> {
        self.order
            .lists
            .environment
            .filter(|environment| environment.sky_box)
            .and(self.panorama)
            .map(|panorama| &panorama.picture)
    }

    /// An image has nothing behind it, so it gets the frame's background.
    fn own_background(&self) -> Color {
        let Order { lists, frame, .. } = self.order;
        lists.background.or(lists.target.map(|_| frame.background)).unwrap_or(Color::TRANSPARENT)
    }
}

impl View<'_> {
    fn seen(&self) -> Seen {
        Seen {
            group: self.shot.around.group(self.drawing.gpu, &self.buffer),
            features: self.uniform.features,
        }
    }

    fn target(&mut self, target: Target) -> wgpu::TextureView {
        self.shared.targets.view(self.drawing.gpu, target, self.shot.eye.size)
    }

    fn cull(&self, recorder: &mut Recorder, frustum: &fusee_math::Frustum) {
        let (origin, pages) = (self.shot.eye.place.position, &self.drawing.batches.pages);
        self.cull.inspect(|cull| cull.run(recorder, origin, frustum, pages));
    }

    fn draw_shadows(&mut self, recorder: &mut Recorder, plan: &mut ShadowPlan) -> Result {
        if plan.tiles.is_empty() {
            return Ok(());
        }
        let (gpu, maps) = (recorder.gpu, plan.maps(recorder.gpu));
        for (index, (tile, casters)) in plan.tiles.iter().zip(&self.queue.casters).enumerate() {
            self.cull(recorder, &tile.frustum);
            let mut from_light = self.uniform;
            from_light.clip_from_offset = tile.clip_from_offset;
            let seen = Seen {
                group: self.shot.around.group(gpu, &from_light.upload(gpu)),
                features: Features::NONE,
            };
            let layer = attach_depth(&maps.slices[tile.layer as usize], tile.corner.max_element() == 0, true);
            let mut pass = recorder.render("shadows", &[], Some(layer));
            pass.set_viewport(
                tile.corner.x as f32,
                tile.corner.y as f32,
                tile.side as f32,
                tile.side as f32,
                0.0,
                1.0,
            );
            self.drawing.draw(&mut pass, &mut self.shared.resident.images, Purpose::Shadow, &seen, casters);
            self.drawing.calls += self.land.draw(gpu, &mut pass, Purpose::Shadow, &seen, Sight::Light(index));
        }
        self.shot.around.shadow_tiles = gpu.upload("shadow tiles", BufferUsages::STORAGE, &plan.packed)?;
        self.shot.around.shadow_maps = maps.whole.clone();
        Ok(())
    }

    /// Only if something reads it.
    fn draw_solid_depth(&mut self, recorder: &mut Recorder) -> Option<wgpu::TextureView> {
        let is_read = self.uniform.features.has(Features::OCCLUDED)
            || self.shot.order.keeps_depth
            || self.drawing.batches.list.iter().any(|batch| batch.paint.shader.reads_depth);
        if !is_read || self.shot.eye.mirror.is_some() {
            return None;
        }
        let (depth, seen) = (self.target(Target::SolidDepth(self.shot.order.slot)), self.seen());
        let mut pass = recorder.render("depth", &[], Some(attach_depth(&depth, true, true)));
        self.drawing.draw(
            &mut pass,
            &mut self.shared.resident.images,
            Purpose::Depth,
            &seen,
            &self.queue.solid,
        );
        self.drawing.calls += self.land.draw(self.drawing.gpu, &mut pass, Purpose::Depth, &seen, Sight::Eye);
        self.shot.around.solid_depth = depth.clone();
        Some(depth)
    }

    fn bind_mirrors(&mut self) {
        for index in 0..self.shot.mirror_planes.len() {
            let (gpu, mut uniform, mut around) = (self.drawing.gpu, self.uniform, self.shot.around.clone());
            (uniform.features, around.backdrop) =
                (uniform.features | Features::MIRROR, self.target(Target::Reflection(index)));
            self.drawing
                .mirrors
                .push(Seen { group: around.group(gpu, &uniform.upload(gpu)), features: uniform.features });
        }
    }

    /// Gives the light, and what of it glows. Glass splits the pass, so that it can read what lies behind it.
    fn draw_light(
        &mut self,
        recorder: &mut Recorder,
        image: Option<Target>,
    ) -> (wgpu::TextureView, Option<wgpu::TextureView>) {
        let (queue, batches, light) =
            (self.queue, self.drawing.batches, self.target(Target::Stage(self.shot.order.slot)));
        let glows = |item: &Item| match item {
            Item::Mesh(draw) => batches.list[draw.batch].glows(),
            Item::Marks(run) => {
                queue.marks[run.range.start as usize..run.range.end as usize].iter().any(|mark| mark.glow > 0)
            }
        };
        let has_glow =
            self.shot.order.may_glow && image.is_none() && queue.solid.iter().chain(&queue.sorted).any(glows);
        let (mut start, mut glow) = (0, None);
        for (pass, glass) in queue.backdrop_copies(batches).into_iter().map(Some).chain([None]).enumerate() {
            let (end, copy) =
                glass.map_or((queue.sorted.len(), image), |glass| (glass, Some(Target::Backdrop)));
            self.light_pass(
                recorder,
                pass == 0,
                has_glow || glass.is_some(),
                copy,
                &queue.sorted[start..end],
            );
            // Before any glass has written its depth, so that a lamp glows through its bulb.
            if has_glow && pass == 0 {
                glow = Some(self.draw_glow(recorder, queue.solid.iter().filter(|item| glows(item))));
            }
            start = end;
        }
        (light, glow)
    }

    /// The first pass starts with the solid things, the sky and the sea. `copy` gets what it leaves, with mipmaps.
    fn light_pass(
        &mut self,
        recorder: &mut Recorder,
        is_first: bool,
        keeps_depth: bool,
        copy: Option<Target>,
        sorted: &[Item],
    ) {
        if !is_first {
            self.shot.around.backdrop = self.target(Target::Backdrop);
        }
        let (gpu, samples, seen) = (recorder.gpu, self.shared.targets.samples, self.seen());
        let (light, depth) = (self.target(Target::Stage(self.shot.order.slot)), self.target(Target::Depth));
        let color = attach(&light, NOTHING.filter(|_| is_first));
        let sea = self.sea.take();
        let depths = attach_depth(&depth, is_first, keeps_depth || sea.is_some());
        let mut pass = recorder.render("stage", &[Some(color)], Some(depths));
        if is_first {
            self.drawing.draw(
                &mut pass,
                &mut self.shared.resident.images,
                Purpose::Light(samples),
                &seen,
                &self.queue.solid,
            );
            self.drawing.calls += self.land.draw(gpu, &mut pass, Purpose::Light(samples), &seen, Sight::Eye);
            if let Some(sky_box) = &mut self.sky_box {
                sky_box.draw(gpu, &mut pass, samples, &self.buffer, self.shot.sky_box());
            }
            self.sky.iter().for_each(|sky| sky.draw_air(gpu, &mut pass));
            self.run_hooks(&mut pass);
        }
        if let Some(sea) = sea {
            drop(pass);
            let seen = self.copy_sea_bed(recorder, &sea, &light);
            let depths = attach_depth(&depth, false, keeps_depth);
            pass = recorder.render("sea", &[Some(attach(&light, None))], Some(depths));
            self.drawing.calls += sea.draw(&mut pass, &seen);
        }
        // After all that is solid, since they may hang before it.
        self.sky.iter().filter(|_| is_first).for_each(|sky| sky.draw_clouds(gpu, &mut pass));
        self.drawing.draw(
            &mut pass,
            &mut self.shared.resident.images,
            Purpose::Light(samples),
            &seen,
            sorted,
        );
        drop(pass);
        if let Some(copy) = copy {
            let copy = self.shared.targets.get(gpu, copy, self.shot.eye.size);
            self.shared.copy(gpu).copy_light(recorder, &light, &copy);
        }
    }

    /// Gives the surroundings with what was drawn so far as their backdrop.
    fn copy_sea_bed(&mut self, recorder: &mut Recorder, sea: &SeenSea, light: &wgpu::TextureView) -> Seen {
        let backdrop = self.shared.targets.get(recorder.gpu, Target::Backdrop, self.shot.eye.size);
        self.shared.copy(recorder.gpu).copy_sharp_light(recorder, light, &backdrop);
        sea.copy_depth(recorder);
        self.shot.around.backdrop = backdrop.whole.clone();
        self.seen()
    }

    /// What glows is drawn again, with all that blends, since that may cover it.
    fn draw_glow<'i>(
        &mut self,
        recorder: &mut Recorder,
        solid: impl Iterator<Item = &'i Item>,
    ) -> wgpu::TextureView {
        let (batches, seen, purpose) =
            (self.drawing.batches, self.seen(), Purpose::Glow(self.shared.targets.samples));
        let (glow, depth) =
            (self.target(Target::StageGlow(self.shot.order.slot)), self.target(Target::Depth));
        let multisampled =
            self.shared.targets.multisampled(recorder.gpu, Target::MultisampledGlow, self.shot.eye.size);
        let color = attach_resolving(multisampled.as_ref(), &glow, NOTHING);
        let mut pass = recorder.render("glow", &[Some(color)], Some(attach_depth(&depth, false, true)));
        let stains = |item: &&Item| matches!(item, Item::Mesh(draw) if batches.list[draw.batch].state.features.has(Features::MULTIPLIED));
        let images = &mut self.shared.resident.images;
        self.drawing.draw(&mut pass, images, purpose, &seen, solid);
        self.drawing.draw(
            &mut pass,
            images,
            purpose,
            &seen,
            self.queue.sorted.iter().filter(|item| !stains(item)),
        );
        glow
    }

    fn run_hooks(&mut self, pass: &mut wgpu::RenderPass) {
        let (Shared { resident, kept, targets, .. }, Order { frame, lists, .. }) =
            (&mut *self.shared, self.shot.order);
        let clip_from_world =
            self.uniform.clip_from_offset * Mat4::from_translation(-self.shot.eye.place.position);
        let view =
            RawView { clip_from_world, format: LIGHT, depth_format: DEPTH_FORMAT, samples: targets.samples };
        for hook in lists.hooks.iter().filter_map(|hook| hook.downcast_ref::<PassHook>()) {
            hook(&mut Raw::new(self.drawing.gpu, frame, resident, kept), pass, &view);
        }
    }
}
