//! Draws terrains as copies of one patch.

pub mod relief;
pub mod resident;
pub mod shader;
pub mod textures;
pub mod tiles;

use std::ops::Range;

use fusee_base::Result;
use fusee_draw::Inspection;
use fusee_math::{Vec3, Vec3Swizzles};
use fusee_terrain::{
    Ground,
    drawing::{CullView, LodCamera, Patch, Quadtree},
};
use wgpu::BufferUsages;

use self::{
    relief::ReliefPass,
    resident::GpuTerrain,
    shader::{Style, TerrainShader},
};
use crate::{
    device::{gpu::Gpu, recording::Recorder},
    nature::Sight,
    passes::shadows::plan::Tile,
    shading::{
        state::Purpose,
        surroundings::{Seen, Surroundings},
    },
    view::{eye::Eye, request::StageRequest},
};

/// Frames without use after which a terrain leaves the GPU.
const IDLE_FRAMES: u64 = 300;
/// An eye with no perspective counts as one that is this many metres away, with a lens to match.
const FAR_AWAY: f32 = 1e9;

/// One of the stage's terrains.
struct Placed {
    /// Among those on the GPU.
    resident: usize,
    /// With its own layers, at the world's origin.
    ground: Ground,
    origin: Vec3,
    /// That of the view at hand.
    lens: LodCamera,
    /// Whether the relief has all the shadow that it casts.
    is_shaded_by_relief: bool,
}

/// One terrain in one view.
struct Draw {
    group: wgpu::BindGroup,
    style: Style,
    /// Its first item in [`Terrains::runs`]: that of the eye, which one for each shadow tile follows.
    first_run: usize,
}

pub struct Terrains {
    shader: TerrainShader,
    relief: ReliefPass,
    residents: Vec<GpuTerrain>,
    placed: Vec<Placed>,
    draws: Vec<Draw>,
    patches: Vec<Patch>,
    runs: Vec<Range<u32>>,
    frame: u64,
}

impl Terrains {
    pub fn new(gpu: &Gpu, around: &Surroundings) -> Self {
        let (residents, placed, draws, patches, runs) = Default::default();
        let (shader, relief) = (TerrainShader::new(gpu, around), ReliefPass::new(gpu));
        Self { shader, relief, residents, placed, draws, patches, runs, frame: 1 }
    }

    pub fn prepare(&mut self, recorder: &mut Recorder, request: &StageRequest, around: &mut Surroundings) {
        let (gpu, eye) = (recorder.gpu, request.eye());
        self.placed.clear();
        for ground in &request.lists.terrains {
            let (ground, origin) = ground.unplaced();
            let index = self.resident_for(gpu, request, &ground);
            let resident = &mut self.residents[index];
            resident.follow(gpu, request.frame, &ground, self.frame);
            let cull_view = CullView { eye: eye.place.position - origin, frustum: &eye.frustum() };
            let lens = lens_of(&eye, request, resident.tree(), origin);
            resident.stream(gpu, request.frame, &lens, cull_view);
            let mut is_shaded_by_relief = false;
            if let Some(relief) =
                self.placed.is_empty().then(|| resident.relief(gpu, request.frame)).flatten()
            {
                around.relief = self.relief.run(recorder, request, relief, origin);
                is_shaded_by_relief = relief.has_every_sample();
            }
            self.placed.push(Placed { resident: index, ground, origin, lens, is_shaded_by_relief });
        }
    }

    pub fn is_present(&self) -> bool {
        !self.placed.is_empty()
    }

    pub fn clearance(&self, point: Vec3) -> f32 {
        let of = |placed: &Placed| self.residents[placed.resident].tree().clearance(point - placed.origin);
        self.placed.iter().map(of).fold(f32::INFINITY, f32::min)
    }

    pub fn cull(&mut self, gpu: &Gpu, request: &StageRequest, eye: &Eye, tiles: &[Tile]) -> Result {
        self.patches.clear();
        self.runs.clear();
        self.draws.clear();
        let own_frustum = eye.frustum();
        for placed in &mut self.placed {
            let tree = self.residents[placed.resident].tree();
            placed.lens = lens_of(eye, request, tree, placed.origin);
            let of_tiles = tiles
                .iter()
                .map(|tile| (!(placed.is_shaded_by_relief && tile.is_of_sun())).then_some(&tile.frustum));
            for frustum in [Some(&own_frustum)].into_iter().chain(of_tiles) {
                let (start, eye) = (self.patches.len() as u32, eye.place.position - placed.origin);
                frustum.inspect(|frustum| {
                    tree.choose(&placed.lens, CullView { eye, frustum }, &mut self.patches)
                });
                self.runs.push(start..self.patches.len() as u32);
            }
        }
        let patches = gpu.upload("terrain patches", BufferUsages::STORAGE, &self.patches)?;
        for (index, Placed { resident, ground, origin, lens, .. }) in self.placed.iter().enumerate() {
            let style = Style::of(ground, request.inspection() == Some(Inspection::Wireframe));
            let group = self.shader.group(
                gpu,
                &self.residents[*resident],
                ground,
                (eye.place.position - origin, lens),
                &patches,
            );
            self.draws.push(Draw { group, style, first_run: index * (tiles.len() + 1) });
        }
        Ok(())
    }

    pub fn draw(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        purpose: Purpose,
        seen: &Seen,
        from: Sight,
    ) -> usize {
        let runs = self.draws.iter().map(|draw| (draw, &self.runs[draw.first_run + from.index()]));
        let runs = runs.filter(|(_, patches)| !patches.is_empty());
        for (draw, patches) in runs.clone() {
            self.shader.draw(
                gpu,
                pass,
                (purpose, draw.style),
                [&seen.group, &draw.group],
                seen.features,
                patches.clone(),
            );
        }
        runs.count()
    }

    /// Gives the bytes that are held.
    pub fn end_frame(&mut self) -> u64 {
        self.frame += 1;
        self.placed.clear();
        self.draws.clear();
        let (frame, any_in_use) =
            (self.frame, self.residents.iter().any(|resident| resident.last_used + 1 == self.frame));
        // One that was replaced goes at once, or a slider for the height scale would fill the memory.
        self.residents
            .retain(|resident| resident.last_used + if any_in_use { 2 } else { IDLE_FRAMES } >= frame);
        self.residents.iter().map(GpuTerrain::bytes).sum()
    }

    /// One that shows the same already, or else one that only its edits set apart and this frame has not used.
    fn resident_for(&mut self, gpu: &Gpu, request: &StageRequest, ground: &Ground) -> usize {
        let budget = u64::from(request.options.terrain_memory) << 20;
        let find = |suits: &dyn Fn(&GpuTerrain) -> bool| {
            self.residents.iter().position(|resident| resident.can_follow(ground, budget) && suits(resident))
        };
        let found = find(&|resident| resident.shows(ground))
            .or_else(|| find(&|resident| resident.last_used < self.frame));
        found.unwrap_or_else(|| {
            self.residents.push(GpuTerrain::new(gpu, ground, budget));
            self.residents.len() - 1
        })
    }
}

fn lens_of(eye: &Eye, request: &StageRequest, tree: &Quadtree, origin: Vec3) -> LodCamera {
    let (place, pixels_per_metre) = (eye.place.position - origin, eye.pixels_per_metre());
    let (clearance, focal_length) = if eye.is_orthographic() {
        (FAR_AWAY, pixels_per_metre * FAR_AWAY)
    } else {
        (tree.clearance(place), pixels_per_metre)
    };
    LodCamera {
        place: place.xz(),
        clearance,
        focal_length,
        error_limit: request.options.terrain_error.max(0.1),
    }
}
