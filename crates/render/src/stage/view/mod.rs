//! The passes of one view of a stage, in order.

pub mod culling;
pub mod depth;
pub mod finishing;
pub mod indirect;
pub mod light;
pub mod resolving;

use std::ops::Range;

use fusee_base::Result;
use fusee_math::Color;

use super::{
    indirect::ViewRays,
    planning::Shot,
    shared::{Shared, StagePasses},
};
use crate::{
    device::{recording::Recorder, targets::TargetId},
    features::ViewFeatures,
    nature::{Nature, Sight},
    passes::{
        drawing::Drawing,
        queue::{Item, Queue},
        shadows::plan::ShadowPlan,
        temporal::TemporalPass,
    },
    shading::{state::Purpose, surroundings::Seen},
    view::{history::History, request::Lit, uniform::ViewUniform},
};

/// A view while it is being drawn.
pub struct View<'a> {
    pub shot: Shot<'a>,
    pub uniform: ViewUniform,
    pub buffer: wgpu::Buffer,
    pub queue: &'a Queue,
    pub nature: &'a mut [Box<dyn Nature>],
    pub drawing: Drawing<'a>,
    pub shared: &'a mut Shared,
    pub passes: &'a mut StagePasses,
    /// `None` in a mirror.
    pub history: Option<&'a mut History>,
    /// `None` with no global illumination.
    pub rays: Option<ViewRays<'a>>,
    /// How many phases of culling have left something to draw.
    pub phases: usize,
}

impl View<'_> {
    pub fn draw(mut self, recorder: &mut Recorder, shadows: &mut ShadowPlan) -> Result<Lit> {
        let (request, eye) = (self.shot.request, self.shot.eye);
        self.request_pipelines(!shadows.tiles.is_empty());

        self.draw_shadows(recorder, shadows)?;
        let solid_depth = if self.has_prepass() { Some(self.draw_prepass(recorder)?) } else { None };
        if let Some(depth) = &solid_depth {
            self.find_ambient_light(recorder, depth)?;
        }
        // What blends has no motion of its own, and text must stay sharp, so with TAA both come after it.
        let first_glass = self.queue.backdrops.first().copied().unwrap_or(self.queue.sorted.len());
        let early = if self.has_taa() || self.has_fog() { 0 } else { first_glass };
        let light = self.draw_opaque(recorder, early)?;
        self.keep_light(recorder, &light);
        self.draw_fog(recorder, &light);
        let drawn = self.buffer.clone();
        // Before any glass has written its depth, so that a lamp glows through its bulb.
        let glow = self.draw_glow(recorder);
        // An image has nothing behind it, so it gets the frame's background.
        let background = request.lists.background.or(request.lists.target.map(|_| request.frame.background));
        let (background, origin) = (background.unwrap_or(Color::TRANSPARENT), request.origin);
        let mut lit = Lit {
            light,
            glow,
            solid_depth,
            surfaces: None,
            outlines: None,
            gain: None,
            slot: request.slot(),
            depth_terms: eye.depth_terms(),
            origin,
            background,
        };
        if self.has_taa() {
            self.draw_in_lens(recorder, &lit.light);
            self.resolve(recorder, &mut lit);
        }
        self.draw_transparent(recorder, &lit.light, early);
        if let Some(image) = self.shot.image {
            let image = self.shared.targets.get(recorder.gpu, image, eye.size);
            self.shared.copy(recorder.gpu).copy_light(recorder, &lit.light, &image);
        } else if !self.has_taa() {
            self.draw_in_lens(recorder, &lit.light);
        }
        lit.outlines = self.draw_outlines(recorder);
        self.apply_lens(recorder, &drawn, &mut lit);

        let counts = &mut self.shared.counts;
        counts.draws += self.drawing.calls;
        counts.instances += self.queue.seen;
        counts.triangles += self.queue.triangles;
        Ok(lit)
    }

    fn has_taa(&self) -> bool {
        self.shot.request.options.taa && self.history.is_some()
    }

    /// Whether a shader reads the depth of the solid things while the view is drawn, or after.
    fn is_depth_read(&self) -> bool {
        let (request, queue) = (self.shot.request, self.queue);
        request.keeps_depth
            || request.has_surfaces()
            || self.uniform.features.has(ViewFeatures::CONTACT_SHADOWS)
            || queue.has_soft
            || !(queue.decals.is_empty() && queue.submerged.is_empty() && queue.outlines.is_empty())
            || self.drawing.scene.batches.iter().any(|batch| batch.paint.shader.reads_depth)
    }

    fn has_prepass(&self) -> bool {
        self.rays.is_some()
            || !self.queue.decals.is_empty()
            || self.history.is_some()
                && (self.has_taa()
                    || self.uniform.features.has(ViewFeatures::OCCLUDED)
                    || self.is_depth_read())
    }

    fn prepass_purpose(&self) -> Purpose {
        if self.rays.is_some() { Purpose::Finish } else { Purpose::Prepass }
    }

    /// Whether the light pass starts from the prepass's depth, and so shades each pixel once.
    fn reuses_prepass(&self) -> bool {
        self.has_prepass()
            && self.history.is_some()
            && self.shared.targets.samples == 1
            && !self.uniform.features.has(ViewFeatures::OVERDRAW)
    }

    fn request_pipelines(&mut self, has_shadows: bool) {
        let (gpu, features) = (self.drawing.gpu, self.uniform.features);
        self.drawing.request_pipelines(Purpose::Light(self.shared.targets.samples), features);
        if has_shadows {
            self.drawing.request_pipelines(Purpose::Shadow, features);
        }
        if self.has_prepass() {
            self.drawing.request_pipelines(self.prepass_purpose(), features);
        }
        if self.has_taa() {
            self.passes.temporal.get_or_insert_with(|| TemporalPass::new(gpu));
        }
    }

    fn seen(&self) -> Seen {
        self.shot.around.seen(self.drawing.gpu, &self.buffer, self.uniform.features)
    }

    fn target(&mut self, target: TargetId) -> wgpu::TextureView {
        self.shared.targets.view(self.drawing.gpu, target, self.shot.eye.size)
    }

    fn draw_culled(
        &mut self,
        pass: &mut wgpu::RenderPass,
        purpose: Purpose,
        seen: &Seen,
        views: Range<usize>,
    ) {
        self.drawing.draw_culled(pass, purpose, seen, &self.passes.cull.culled, views);
    }

    fn draw_items<'i>(
        &mut self,
        pass: &mut wgpu::RenderPass,
        purpose: Purpose,
        seen: &Seen,
        items: impl IntoIterator<Item = &'i Item>,
    ) {
        self.drawing.draw_items(pass, &mut self.shared.resident.images, purpose, seen, items);
    }

    fn draw_nature(&mut self, pass: &mut wgpu::RenderPass, purpose: Purpose, seen: &Seen, from: Sight) {
        for nature in &*self.nature {
            self.drawing.calls += nature.draw_solid(self.drawing.gpu, pass, (purpose, from), seen);
        }
    }

    fn draw_in_lens(&mut self, recorder: &mut Recorder, light: &wgpu::TextureView) {
        self.nature.iter().for_each(|nature| nature.draw_in_lens(recorder, &mut self.shared.targets, light));
    }
}
