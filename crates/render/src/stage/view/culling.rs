//! Occlusion culling in two phases. What the last frame's depth does not hide is drawn first, and then whatever of the
//! rest this frame's own depth does not hide.

use fusee_base::Result;
use fusee_draw::Inspection;

use super::View;
use crate::{
    device::recording::Recorder,
    passes::cull::{CullView, Phase, Round, lists::ListCuller},
    view::{eye::Eye, history::History},
};

impl View<'_> {
    /// Whether [`cull_rest`](Self::cull_rest) must follow the first phase's draws.
    pub(super) fn culls_hidden(&self) -> bool {
        let is_frozen = |history: &History| history.frozen_eye.is_some();
        let has_land = self.reuses_prepass() && self.nature.iter().any(|nature| nature.is_solid());
        (self.drawing.scene.is_heavy || has_land)
            && self.shot.request.options.culling
            && self.history.as_deref().is_some_and(|history| !is_frozen(history))
    }

    pub(super) fn cull_first(&mut self, recorder: &mut Recorder, is_counted: bool) -> Result {
        let (own_eye, is_inspected) =
            (self.shot.eye, self.shot.request.inspection() == Some(Inspection::Culling));
        let eye = self.history.as_mut().and_then(|history| {
            history.frozen_eye =
                is_inspected.then(|| history.frozen_eye.or(history.last_eye).unwrap_or(own_eye));
            history.frozen_eye
        });
        let has_pyramid = self.culls_hidden() || eye.is_some();
        if let Some(history) = self.history.as_mut().filter(|_| !has_pyramid) {
            history.pyramid = None;
        }
        self.phases = 1;
        self.cull(recorder, &eye.unwrap_or(own_eye), false, is_counted)
    }

    /// Builds the pyramid from the depth so far. Returns whether there is a second phase to draw.
    pub(super) fn cull_rest(
        &mut self,
        recorder: &mut Recorder,
        depth: &wgpu::TextureView,
        is_counted: bool,
    ) -> Result<bool> {
        let (eye, culls_hidden) = (self.shot.eye, self.culls_hidden());
        let Some(history) = self.history.as_mut().filter(|_| culls_hidden) else { return Ok(false) };
        let old = history.pyramid.take();
        let has_put_off = old.is_some();
        history.pyramid = Some(self.passes.pyramid.run(recorder, depth, &eye, old));
        if has_put_off {
            self.phases = 2;
            self.cull(recorder, &eye, true, is_counted)?;
        }
        Ok(has_put_off)
    }

    /// After a prepass that the light pass starts from.
    pub(super) fn cull_nature(&mut self, recorder: &mut Recorder) -> Result {
        let culls_hidden = self.culls_hidden();
        let Some(pyramid) =
            self.history.as_ref().and_then(|history| history.pyramid.as_ref()).filter(|_| culls_hidden)
        else {
            return Ok(());
        };
        let culler = &mut ListCuller { pass: &mut self.passes.cull, pyramid };
        self.nature.iter_mut().try_for_each(|nature| nature.cull_hidden(recorder, culler))
    }

    fn cull(&mut self, recorder: &mut Recorder, eye: &Eye, is_second: bool, is_counted: bool) -> Result {
        let (scene, options) = (self.drawing.scene, self.shot.request.options);
        let phase = match self.history.as_ref().and_then(|history| history.pyramid.as_ref()) {
            None => Phase::Only,
            Some(pyramid) if is_second => Phase::Second(pyramid),
            Some(pyramid) => Phase::First(pyramid),
        };
        let views = &[CullView::of_eye(eye, self.shared.targets.samples, self.lod_error())];
        let round =
            Round { origin: eye.place.position, views, phase, is_for_shadows: false, is_counted, options };
        self.passes.cull.run(recorder, scene, &mut self.shared.gpu_counts, &round)
    }

    pub(super) fn lod_error(&self) -> f32 {
        if self.drawing.scene.is_heavy { self.shot.request.options.lod_error } else { 0.0 }
    }
}
