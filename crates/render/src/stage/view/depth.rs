//! The passes of a view that draw depth: its shadow maps and its prepass.

use bytemuck::Zeroable;
use fusee_base::Result;
use wgpu::BufferUsages;

use super::View;
use crate::{
    device::{
        recording::{NOTHING, Recorder, attach, attach_depth},
        targets::TargetId,
    },
    features::ViewFeatures,
    nature::Sight,
    passes::{
        cull::{CullPass, CullView, MOST_VIEWS, Phase, Round},
        shadows::{ShadowPass, plan::ShadowPlan},
    },
    shading::state::Purpose,
};

impl View<'_> {
    pub(super) fn draw_shadows(&mut self, recorder: &mut Recorder, plan: &mut ShadowPlan) -> Result {
        if plan.tiles.is_empty() {
            return Ok(());
        }
        let (gpu, maps, eye, scene, queue) =
            (recorder.gpu, plan.maps(recorder.gpu), self.shot.eye, self.drawing.scene, self.queue);
        let mut due = plan.tiles.iter().enumerate().filter(|(_, tile)| tile.due.count() > 0).peekable();
        while due.peek().is_some() {
            let (mut views, mut count, at_once) =
                ([CullView::zeroed(); MOST_VIEWS], 0, CullPass::views_at_once(scene));
            for (view, (_, tile)) in views.iter_mut().zip(due.clone().take(at_once)) {
                (*view, count) = (tile.cull_view(&eye, self.lod_error()), count + 1);
            }
            let (origin, views, options) = (eye.place.position, &views[..count], self.shot.request.options);
            let round =
                Round { origin, views, phase: Phase::Only, is_for_shadows: true, is_counted: true, options };
            self.passes.cull.run(recorder, scene, &mut self.shared.gpu_counts, &round)?;
            for (view, (index, tile)) in due.by_ref().take(at_once).enumerate() {
                let mut from_light = self.uniform;
                (from_light.clip_from_offset, from_light.mip_bias) = (tile.clip_from_offset, 0.0);
                let seen = self.shot.around.seen(gpu, &from_light.upload(gpu), ViewFeatures::NONE);
                let shadows = self.passes.shadows.get_or_insert_with(|| ShadowPass::new(gpu));
                let mut pass = shadows.begin(recorder, &maps, &plan.tiles, index)?;
                self.draw_culled(&mut pass, Purpose::Shadow, &seen, view..view + 1);
                self.draw_items(&mut pass, Purpose::Shadow, &seen, &queue.casters[index]);
                self.draw_nature(&mut pass, Purpose::Shadow, &seen, Sight::Light(index));
            }
        }
        self.shot.around.shadow_tiles = gpu.upload("shadow tiles", BufferUsages::STORAGE, &plan.packed)?;
        self.shot.around.shadow_maps = maps.whole.clone();
        Ok(())
    }

    /// Draws the depth, the normals and the motion, and gives the depth for shaders to read.
    pub(super) fn draw_prepass(&mut self, recorder: &mut Recorder) -> Result<wgpu::TextureView> {
        let (is_reused, queue, seen) = (self.reuses_prepass(), self.queue, self.seen());
        let readable = TargetId::SolidDepth(self.shot.request.slot());
        let (mut depth, surfaces) =
            (self.target(if is_reused { TargetId::Depth } else { readable }), self.target(TargetId::Prepass));
        let (purpose, finishes) =
            (self.prepass_purpose(), self.rays.is_some().then(|| self.target(TargetId::Finishes)));
        let colors = |clear| {
            [Some(attach(&surfaces, clear)), finishes.as_ref().map(|finishes| attach(finishes, clear))]
        };
        let is_counted = is_reused || !self.culls_hidden();
        self.cull_first(recorder, is_counted)?;
        // Land leaves no normals, so it comes first: it would hide those of meshes without erasing them.
        let has_land = self.nature.iter().any(|nature| nature.is_solid());
        if has_land {
            let mut pass = recorder.render("prepass", &[], Some(attach_depth(&depth, true, true)));
            self.draw_nature(&mut pass, Purpose::Depth, &seen, Sight::Eye);
        }
        let mut pass =
            recorder.render("prepass", &colors(NOTHING), Some(attach_depth(&depth, !has_land, true)));
        self.draw_culled(&mut pass, purpose, &seen, 0..1);
        self.draw_items(&mut pass, purpose, &seen, &queue.solid);
        drop(pass);
        if self.cull_rest(recorder, &depth, is_counted)? {
            let mut pass = recorder.render("prepass", &colors(None), Some(attach_depth(&depth, false, true)));
            self.draw_culled(&mut pass, purpose, &seen, 1..2);
        }

        if is_reused && !self.is_depth_read() {
            return Ok(depth);
        }
        if is_reused {
            let copy = self.target(readable);
            recorder.copy_texture(&depth, &copy);
            depth = copy;
        }
        // The edges of these are cut in another way when they are lit, so the light pass must not find them.
        if has_land || !queue.cut_outs.is_empty() {
            let mut pass = recorder.render("prepass", &[], Some(attach_depth(&depth, false, true)));
            self.draw_items(&mut pass, Purpose::Depth, &seen, &queue.cut_outs);
            for nature in &*self.nature {
                self.drawing.calls += nature.draw_rough_depth(self.drawing.gpu, &mut pass, &seen);
            }
        }
        self.shot.around.solid_depth = depth.clone();
        Ok(depth)
    }
}
