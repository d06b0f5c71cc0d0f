//! The passes of a view that draw its light.

use fusee_base::Result;
use fusee_math::Mat4;

use super::View;
use crate::{
    device::{
        pipeline::{DEPTH_FORMAT, LIGHT},
        recording::{NOTHING, Recorder, attach, attach_depth, attach_resolving, leave_uncleared},
        targets::{TargetId, size_of_view},
    },
    features::{Features, ViewFeatures},
    nature::Sight,
    passes::queue::{Item, Queue},
    raw::{PassHook, Raw, RawView},
    scene::Scene,
    shading::{state::Purpose, surroundings::Seen},
    stage::shared::Shared,
    view::request::StageRequest,
};

impl View<'_> {
    /// Draws the solid things, the sky and the sea, and then so many of the sorted ones. Gives the light.
    pub(super) fn draw_opaque(
        &mut self,
        recorder: &mut Recorder,
        sorted: usize,
    ) -> Result<wgpu::TextureView> {
        let (gpu, queue, purpose) = (recorder.gpu, self.queue, Purpose::Light(self.shared.targets.samples));
        let (light, depth) =
            (self.target(TargetId::Stage(self.shot.request.slot())), self.target(TargetId::Depth));
        // With MSAA, the prepass's one sample may hide what shows in the others.
        let is_reused = self.reuses_prepass();
        let culls_rest = !is_reused && self.culls_hidden();
        if !self.has_prepass() || culls_rest {
            self.cull_first(recorder, true)?;
        }
        if is_reused {
            self.cull_nature(recorder)?;
        }
        self.bind_mirrors();
        let mut seen = self.seen();
        let has_bed = self.nature.iter().any(|nature| nature.bed().is_some());
        let is_depth_needed = culls_rest
            || has_bed
            || sorted < queue.sorted.len()
            || self.has_taa()
            || self.has_fog()
            || self.shot.request.has_surfaces()
            || self.solid_glows()
            || self.rest_glows();
        let mut color = attach(&light, NOTHING);
        // A sky covers whatever the solid things leave.
        if self.shot.request.lists.sky.is_some() && !culls_rest && self.shot.request.inspection().is_none() {
            leave_uncleared(&mut color);
        }
        let mut pass =
            recorder.render("stage", &[Some(color)], Some(attach_depth(&depth, !is_reused, is_depth_needed)));
        self.draw_culled(&mut pass, purpose, &seen, 0..self.phases);
        self.draw_items(&mut pass, purpose, &seen, &queue.solid);
        // With TAA they come after it. They must still be part of what shows through the sea.
        if !self.has_taa() || has_bed {
            self.draw_items(&mut pass, purpose, &seen, &queue.cut_outs);
        }
        self.draw_nature(&mut pass, purpose, &seen, Sight::Eye);
        if culls_rest {
            drop(pass);
            let has_rest = self.cull_rest(recorder, &depth, true)?;
            pass = resume(recorder, "stage", &light, &depth);
            if has_rest {
                self.draw_culled(&mut pass, purpose, &seen, 1..2);
            }
        }
        self.draw_items(&mut pass, purpose, &seen, &queue.decals);
        self.nature.iter().for_each(|nature| nature.draw_background(gpu, &mut pass));
        self.run_hooks(&mut pass);
        if has_bed {
            drop(pass);
            let backdrop = self.shared.targets.get(gpu, TargetId::Backdrop, self.shot.eye.size);
            self.shared.copy(gpu).copy_sharp_light(recorder, &light, &backdrop);
            self.nature.iter().for_each(|nature| nature.copy_bed(recorder));
            self.shot.around.backdrop = backdrop.whole.clone();
            seen = self.seen();
            pass = resume(recorder, "sea", &light, &depth);
        }
        for nature in &*self.nature {
            self.drawing.calls += nature.draw_translucent(gpu, &mut pass, &seen);
        }
        if !queue.submerged.is_empty() {
            let under_water = Seen { features: seen.features | ViewFeatures::SUBMERGED, ..seen.clone() };
            self.draw_items(&mut pass, purpose, &under_water, &queue.submerged);
        }
        self.draw_items(&mut pass, purpose, &seen, &queue.sorted[..sorted]);
        Ok(light)
    }

    /// What glows is drawn again, with all that blends, since that may cover it. With TAA, it is only the solid things.
    pub(super) fn draw_glow(&mut self, recorder: &mut Recorder) -> Option<wgpu::TextureView> {
        if !(self.solid_glows() || !self.has_taa() && self.rest_glows()) {
            return None;
        }
        let (queue, scene, seen, samples) =
            (self.queue, self.drawing.scene, self.seen(), self.shared.targets.samples);
        let (glow, depth) =
            (self.target(TargetId::StageGlow(self.shot.request.slot())), self.target(TargetId::Depth));
        let multisampled = (samples > 1).then(|| self.target(TargetId::MultisampledGlow(samples)));
        let color = attach_resolving(multisampled.as_ref(), &glow, NOTHING);
        let mut pass = recorder.render("glow", &[Some(color)], Some(attach_depth(&depth, false, true)));
        let purpose = Purpose::Glow(samples);
        self.draw_culled(&mut pass, purpose, &seen, 0..self.phases);
        self.draw_items(
            &mut pass,
            purpose,
            &seen,
            queue.solid.iter().chain(&queue.decals).filter(|item| glows(queue, scene, item)),
        );
        if !self.has_taa() {
            self.draw_rest_of_glow(&mut pass);
        }
        Some(glow)
    }

    pub(super) fn draw_rest_of_glow(&mut self, pass: &mut wgpu::RenderPass) {
        let (queue, scene, seen, has_taa) = (self.queue, self.drawing.scene, self.seen(), self.has_taa());
        let stains = |item: &Item| matches!(item, Item::Mesh(draw) if scene.batches[draw.batch].state.features.has(Features::MULTIPLIED));
        // With TAA the cut-outs had no depth when the solid things glowed, and so must cover those.
        let cut_outs = queue.cut_outs.iter().filter(|item| has_taa || glows(queue, scene, item));
        let items = cut_outs.chain(queue.sorted.iter().filter(|item| !stains(item)));
        self.draw_items(pass, Purpose::Glow(self.shared.targets.samples), &seen, items);
    }

    /// Draws the sorted things from `start` on. Before each backdrop the pass ends, so that glass can read it.
    pub(super) fn draw_transparent(
        &mut self,
        recorder: &mut Recorder,
        light: &wgpu::TextureView,
        mut start: usize,
    ) {
        let (gpu, queue, size, purpose) =
            (recorder.gpu, self.queue, size_of_view(light), Purpose::Light(self.shared.targets.samples));
        let depth = if self.has_taa() { TargetId::ResolvedDepth } else { TargetId::Depth };
        for (end, is_glass_next) in
            queue.backdrops.iter().map(|&end| (end, true)).chain([(queue.sorted.len(), false)])
        {
            if start < end {
                let (seen, depth) = (self.seen(), self.shared.targets.view(gpu, depth, size));
                let items = &queue.sorted[start..end];
                self.draw_items(&mut resume(recorder, "transparent", light, &depth), purpose, &seen, items);
            }
            if is_glass_next {
                let backdrop = self.shared.targets.get(gpu, TargetId::Backdrop, size);
                self.shared.copy(gpu).copy_light(recorder, light, &backdrop);
                self.shot.around.backdrop = backdrop.whole.clone();
            }
            start = end;
        }
    }

    fn may_glow(&self) -> bool {
        self.shot.request.may_glow && self.shot.image.is_none()
    }

    fn solid_glows(&self) -> bool {
        let (queue, scene) = (self.queue, self.drawing.scene);
        self.may_glow()
            && (scene.sections.shaded.iter().any(|span| scene.batches[span.batch].paint.glows())
                || queue.solid.iter().chain(&queue.decals).any(|item| glows(queue, scene, item)))
    }

    pub(super) fn rest_glows(&self) -> bool {
        let (queue, scene) = (self.queue, self.drawing.scene);
        self.may_glow() && queue.cut_outs.iter().chain(&queue.sorted).any(|item| glows(queue, scene, item))
    }

    pub(super) fn bind_mirrors(&mut self) {
        self.drawing.mirrors.clear();
        for index in 0..self.shot.mirror_planes.len() {
            let (gpu, mut uniform, mut around) = (self.drawing.gpu, self.uniform, self.shot.around.clone());
            uniform.features |= ViewFeatures::MIRROR;
            around.backdrop = self.target(TargetId::Reflection(index));
            self.drawing.mirrors.push(around.seen(gpu, &uniform.upload(gpu), uniform.features));
        }
    }

    fn run_hooks(&mut self, pass: &mut wgpu::RenderPass) {
        let (Shared { resident, kept, targets, .. }, StageRequest { frame, lists, .. }) =
            (&mut *self.shared, self.shot.request);
        let clip_from_world =
            self.uniform.clip_from_offset * Mat4::from_translation(-self.shot.eye.place.position);
        let view =
            RawView { clip_from_world, format: LIGHT, depth_format: DEPTH_FORMAT, samples: targets.samples };
        for hook in lists.hooks.iter().filter_map(|hook| hook.downcast_ref::<PassHook>()) {
            hook(&mut Raw::new(self.drawing.gpu, frame, resident, kept), pass, &view);
        }
    }
}

/// A pass that goes on from what the light and the depth hold.
pub(super) fn resume<'a>(
    recorder: &'a mut Recorder,
    label: &'static str,
    light: &wgpu::TextureView,
    depth: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    recorder.render(label, &[Some(attach(light, None))], Some(attach_depth(depth, false, true)))
}

fn glows(queue: &Queue, scene: &Scene, item: &Item) -> bool {
    match item {
        Item::Mesh(draw) => scene.batches[draw.batch].paint.glows(),
        Item::Marks(run) => {
            queue.marks[run.range.start as usize..run.range.end as usize].iter().any(|mark| mark.glow > 0)
        }
    }
}
