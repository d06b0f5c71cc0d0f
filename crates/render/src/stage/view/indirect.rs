//! The passes of a view that find its ambient light: global illumination, or else SSAO.

use fusee_base::Result;

use super::View;
use crate::{
    device::{recording::Recorder, targets::TargetId},
    features::ViewFeatures,
    options::Quality,
    passes::{indirect::Prepassed, occlusion::OcclusionPass},
    view::request::ViewId,
};

impl View<'_> {
    pub(super) fn find_ambient_light(
        &mut self,
        recorder: &mut Recorder,
        depth: &wgpu::TextureView,
    ) -> Result {
        let prepass = self.target(TargetId::Prepass);
        if self.uniform.features.has(ViewFeatures::OCCLUDED) {
            let pass = self.passes.occlusion.get_or_insert_with(|| OcclusionPass::new(recorder.gpu));
            self.shot.around.screen_light =
                pass.run(recorder, &mut self.shared.targets, &self.buffer, [depth, &prepass]);
        }
        let (finishes, has_reflections) =
            (self.rays.is_some().then(|| self.target(TargetId::Finishes)), self.has_reflections());
        if let (Some(finishes), Some(rays), Some(pass)) = (finishes, &mut self.rays, &self.passes.indirect) {
            let view = Prepassed {
                eye: &self.shot.eye,
                uniform: (&self.uniform, &self.buffer),
                around: &self.shot.around,
                sky_table: self.shot.panorama.map(|panorama| &panorama.table),
                prepass: [depth, &prepass, &finishes],
                has_reflections,
            };
            let request = self.shot.request;
            let mut step = || pass.run(recorder, (rays.scene, rays.cache), &view, rays.history);
            let steps = if request.is_settling && matches!(request.id, ViewId::Screen(_)) {
                request.options.settling_steps
            } else {
                1
            };
            (1..steps).try_for_each(|_| step().map(drop))?;
            self.shot.around.screen_light = step()?;
        }
        Ok(())
    }

    /// Keeps the light for the next frame's rays, where they end on the screen.
    pub(super) fn keep_light(&mut self, recorder: &mut Recorder, light: &wgpu::TextureView) {
        let (gpu, has_reflections) = (recorder.gpu, self.has_reflections());
        match &mut self.rays {
            Some(rays) if has_reflections || rays.scene.has_untraced => self
                .shared
                .copy(gpu)
                .copy_sharp_light(recorder, light, rays.history.light(gpu, self.shot.eye.size)),
            Some(rays) => rays.history.light = None,
            None => {}
        }
    }

    fn has_reflections(&self) -> bool {
        self.shot.request.options.quality != Quality::Low && self.shot.eye.mirror.is_none()
    }
}
