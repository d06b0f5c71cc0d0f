//! TAA, and the targets for what is drawn after it.

use super::{View, light::resume};
use crate::{
    device::{
        recording::{NOTHING, Recorder, attach, attach_depth},
        targets::TargetId,
    },
    passes::temporal::Samples,
    shading::state::Purpose,
    view::request::Lit,
};

impl View<'_> {
    /// Runs TAA, and draws the cut-outs and the rest of the glow. From here on the view is the one that is shown.
    pub(super) fn resolve(&mut self, recorder: &mut Recorder, lit: &mut Lit) {
        let (gpu, eye, queue, request) = (recorder.gpu, self.shot.eye, self.queue, self.shot.request);
        let (depth, prepass) = (self.target(TargetId::Depth), self.target(TargetId::Prepass));
        let (Some(pass), Some(history)) = (&self.passes.temporal, &mut self.history) else { return };
        let sea_bed = self.nature.iter().find_map(|nature| nature.bed());
        let (light, glow) = (&lit.light, lit.glow.as_ref());
        let samples =
            Samples { eye: &eye, view: &self.buffer, light, glow, depth: &depth, prepass: &prepass, sea_bed };
        let resolved = pass.run(recorder, history, &samples);
        (lit.light, lit.glow) = (resolved.light.clone(), resolved.glow.clone());

        let has_more = !(queue.sorted.is_empty() && queue.cut_outs.is_empty()) || request.has_surfaces();
        // The steady depth is that of the sea's surface, where effects expect that of its bed.
        let is_read = request.keeps_depth && sea_bed.is_none();
        let [depth, for_effects] =
            [(has_more, TargetId::ResolvedDepth), (is_read, TargetId::EffectDepth(lit.slot))].map(
                |(is_needed, id)| {
                    let depth = is_needed.then(|| self.shared.targets.view(gpu, id, eye.shown_size));
                    depth.inspect(|depth| pass.write_depth(recorder, &self.buffer, &resolved, depth))
                },
            );
        lit.solid_depth = for_effects.clone().or(lit.solid_depth.take());
        let Some(depth) = depth else { return };

        self.uniform = self.uniform.as_shown(&eye);
        self.buffer = self.uniform.upload(gpu);
        self.bind_mirrors();
        lit.light = self.shared.targets.view(gpu, TargetId::Resolved(request.slot()), eye.shown_size);
        recorder.copy_texture(&resolved.light, &lit.light);
        if !queue.cut_outs.is_empty() {
            let (seen, mut pass) = (self.seen(), resume(recorder, "transparent", &lit.light, &depth));
            self.draw_items(&mut pass, Purpose::Light(1), &seen, &queue.cut_outs);
            drop(pass);
            if let Some(depth) = &for_effects {
                let mut pass = recorder.render("prepass", &[], Some(attach_depth(depth, false, true)));
                self.draw_items(&mut pass, Purpose::Depth, &seen, &queue.cut_outs);
            }
        }
        if resolved.glow.is_some() || self.rest_glows() {
            let glow = self.shared.targets.view(gpu, TargetId::StageGlow(request.slot()), eye.shown_size);
            resolved.glow.iter().for_each(|solid| recorder.copy_texture(solid, &glow));
            let color = attach(&glow, NOTHING.filter(|_| resolved.glow.is_none()));
            let depth = Some(attach_depth(&depth, false, true));
            self.draw_rest_of_glow(&mut recorder.render("glow", &[Some(color)], depth));
            lit.glow = Some(glow);
        }
    }
}
