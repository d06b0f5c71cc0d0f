//! A stage's terrains and plants.

pub mod plants;
pub mod terrain;

use fusee_base::Result;
use fusee_draw::lists::StageLists;
use fusee_math::Vec3;
use fusee_terrain::Bed;

use self::{
    plants::{PlantPainter, Rank},
    terrain::Terrains,
};
use super::{Nature, Outset, Sight};
use crate::{
    device::{gpu::Gpu, recording::Recorder, targets::Targets},
    passes::cull::lists::ListCuller,
    shading::{
        state::Purpose,
        surroundings::{Seen, Surroundings},
    },
    view::request::StageRequest,
};

impl Sight {
    /// The eye comes first, and then each tile.
    fn index(self) -> usize {
        match self {
            Self::Eye => 0,
            Self::Light(tile) => 1 + tile,
        }
    }
}

#[derive(Default)]
pub struct Land {
    terrains: Option<Terrains>,
    plants: Option<PlantPainter>,
    /// Whether the terrain hides plants before it is lit.
    has_depth: bool,
}

impl Land {
    fn draw_plants(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        (purpose, from): (Purpose, Sight),
        seen: &Seen,
        rank: Rank,
    ) -> usize {
        self.plants.as_ref().map_or(0, |plants| plants.draw(gpu, pass, (purpose, seen, from), rank))
    }
}

impl Nature for Land {
    /// Streams in what the camera needs.
    fn prepare_stage(&mut self, recorder: &mut Recorder, request: &StageRequest, around: &mut Surroundings) {
        if self.terrains.is_some() || !request.lists.terrains.is_empty() {
            self.terrains
                .get_or_insert_with(|| Terrains::new(recorder.gpu, around))
                .prepare(recorder, request, around);
        }
        if self.plants.is_some() || !request.lists.plants.is_empty() {
            self.plants
                .get_or_insert_with(|| PlantPainter::new(recorder.gpu, around))
                .prepare(recorder.gpu, request);
        }
    }

    fn is_solid(&self) -> bool {
        self.terrains.as_ref().is_some_and(Terrains::is_present)
            || self.plants.as_ref().is_some_and(PlantPainter::is_present)
    }

    fn clearance(&self, lists: &StageLists, point: Vec3) -> f32 {
        let is_on_terrain = |bed: &Bed| matches!(bed, Bed::Ground(ground) if lists.terrains.iter().any(|drawn| drawn.has_base_of(ground)));
        if !lists.plants.iter().all(|(_, bed, _)| is_on_terrain(bed)) {
            return 0.0;
        }
        let of_terrains = self.terrains.as_ref().map_or(f32::INFINITY, |terrains| terrains.clearance(point));
        of_terrains - self.plants.as_ref().map_or(0.0, PlantPainter::reach)
    }

    fn prepare_view(
        &mut self,
        recorder: &mut Recorder,
        _: &mut Targets,
        outset: &Outset,
        _: &mut Surroundings,
    ) -> Result {
        let Outset { request, eye, tiles, .. } = *outset;
        self.has_depth = false;
        self.plants.iter_mut().try_for_each(|plants| plants.cull(recorder.gpu, request, eye, tiles))?;
        self.terrains.iter_mut().try_for_each(|terrains| terrains.cull(recorder.gpu, request, eye, tiles))
    }

    fn cull_hidden(&mut self, recorder: &mut Recorder, culler: &mut ListCuller) -> Result {
        self.has_depth = true;
        self.plants.iter_mut().try_for_each(|plants| plants.cull_hidden(recorder, culler))
    }

    fn draw_solid(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        (purpose, from): (Purpose, Sight),
        seen: &Seen,
    ) -> usize {
        // Plants dissolve from one form into the next, which their depth does not.
        let plants = |pass: &mut _, rank| {
            if purpose == Purpose::Depth {
                0
            } else {
                self.draw_plants(gpu, pass, (purpose, from), seen, rank)
            }
        };
        let terrains = |pass: &mut _| {
            self.terrains.as_ref().map_or(0, |terrains| terrains.draw(gpu, pass, purpose, seen, from))
        };
        if self.has_depth && matches!(purpose, Purpose::Light(_)) {
            plants(pass, Rank::Foreground) + plants(pass, Rank::Background) + terrains(pass)
        } else {
            plants(pass, Rank::Foreground) + terrains(pass) + plants(pass, Rank::Background)
        }
    }

    fn draw_rough_depth(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, seen: &Seen) -> usize {
        [Rank::Foreground, Rank::Background]
            .into_iter()
            .map(|rank| self.draw_plants(gpu, pass, (Purpose::Depth, Sight::Eye), seen, rank))
            .sum()
    }

    fn end_frame(&mut self) -> u64 {
        self.terrains.as_mut().map_or(0, Terrains::end_frame)
            + self.plants.as_mut().map_or(0, |plants| plants.stock.end_frame())
    }
}
