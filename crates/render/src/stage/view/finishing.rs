//! The passes of a view that follow its surfaces: volumetric fog, outlines and the lens.

use wgpu::BufferUsages;

use super::View;
use crate::{
    device::{
        recording::{NOTHING, Recorder, attach, attach_depth},
        targets::TargetId,
    },
    features::ViewFeatures,
    passes::{
        fog::{FogPass, FoggyView},
        outlines::OutlinePass,
    },
    shading::state::Purpose,
    view::request::Lit,
};

impl View<'_> {
    pub(super) fn has_fog(&self) -> bool {
        self.shot.request.lists.volumetric_fog.is_some() && self.shot.request.inspection().is_none()
    }

    /// Lays volumetric fog over the light. What is drawn later looks the fog up by itself.
    pub(super) fn draw_fog(&mut self, recorder: &mut Recorder, light: &wgpu::TextureView) {
        let Some(fog) = self.shot.request.lists.volumetric_fog.as_ref().filter(|_| self.has_fog()) else {
            return;
        };
        let (gpu, seen, depth, around) =
            (recorder.gpu, self.seen(), self.target(TargetId::Depth), &mut self.shot.around);
        let pass = self.passes.fog.get_or_insert_with(|| FogPass::new(gpu, &around.layout));
        let view = FoggyView {
            fog,
            eye: &self.shot.eye,
            uniform: (&self.uniform, &self.buffer),
            seen: &seen,
            reflectance: &around.tables,
        };
        around.tables = pass.fill(recorder, &mut self.shared.targets, &view, self.history.as_deref_mut());
        self.uniform.features |= ViewFeatures::VOLUMETRIC;
        self.buffer = self.uniform.upload(gpu);
        pass.cover(recorder, &around.seen(gpu, &self.buffer, self.uniform.features), [light, &depth]);
        self.bind_mirrors();
    }

    pub(super) fn draw_outlines(&mut self, recorder: &mut Recorder) -> Option<wgpu::TextureView> {
        let (gpu, queue, eye, request) = (recorder.gpu, self.queue, self.shot.eye, self.shot.request);
        if queue.outlines.is_empty() {
            return None;
        }
        let shown = self.uniform.as_shown(&eye).upload(gpu);
        let seen = self.shot.around.seen(gpu, &shown, ViewFeatures::NONE);
        let [silhouette, lines] = [TargetId::Silhouette, TargetId::Outlines(request.slot())]
            .map(|id| self.shared.targets.view(gpu, id, eye.shown_size));
        recorder.render("outlines", &[Some(attach(&lines, NOTHING))], None);
        for (style, items) in &queue.outlines {
            let mut pass = recorder.render("outlines", &[], Some(attach_depth(&silhouette, true, true)));
            self.draw_items(&mut pass, Purpose::Silhouette, &seen, &queue.silhouettes[items.clone()]);
            drop(pass);
            let pass = self.passes.outlines.get_or_insert_with(|| OutlinePass::new(gpu));
            let textures = [&silhouette, &self.shot.around.solid_depth, &lines];
            pass.draw(
                recorder,
                &mut self.shared.targets,
                &shown,
                (*style, request.frame.view.scale),
                textures,
            );
        }
        Some(lines)
    }

    /// `drawn` is the view before TAA.
    pub(super) fn apply_lens(&mut self, recorder: &mut Recorder, drawn: &wgpu::Buffer, lit: &mut Lit) {
        let (gpu, eye, request, look) =
            (recorder.gpu, self.shot.eye, self.shot.request, &self.shot.request.frame.look);
        let depth = if self.has_taa() { TargetId::ResolvedDepth } else { TargetId::Depth };
        let (Some(history), targets, lens) =
            (&mut self.history, &mut self.shared.targets, &mut self.passes.lens)
        else {
            return;
        };
        if request.has_surfaces() {
            let [depth, surfaces] =
                [depth, TargetId::Surfaces(lit.slot)].map(|id| targets.view(gpu, id, eye.shown_size));
            let textures = [
                &depth,
                &self.shot.around.solid_depth,
                &targets.view(gpu, TargetId::Prepass, eye.size),
                &surfaces,
            ];
            lens.survey(recorder, ([&eye, &history.last_eye.unwrap_or(eye)], drawn), textures);
            lit.surfaces = Some(surfaces);
        }
        if request.is_blurred() {
            lit.resolve(recorder, targets);
            lens.blur(recorder, targets, look, lit);
        }
        history.gain.take_if(|_| look.auto_exposure.is_none());
        if let Some(settings) = look.auto_exposure {
            let gain = history
                .gain
                .get_or_insert_with(|| gpu.buffer("gain", 16, BufferUsages::STORAGE | BufferUsages::UNIFORM));
            let seconds = if request.is_settling { f32::INFINITY } else { request.frame.elapsed };
            lit.resolve(recorder, targets);
            lens.meter(recorder, (&lit.light, look.exposure), (settings, seconds), gain);
            lit.gain = Some(gain.clone());
        }
    }
}
