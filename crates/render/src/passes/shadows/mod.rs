//! Shadow maps, which keep the cells in which nothing has changed.

pub mod cells;
pub mod plan;
pub mod receivers;

use fusee_base::Result;
use fusee_math::UVec2;
use wgpu::{BufferUsages, CompareFunction, VertexBufferLayout, VertexStepMode};

use self::{cells::CELLS, plan::Tile};
use crate::device::{
    gpu::Gpu,
    pipeline::{LIGHT, Pipeline, Program, Variant, depth_state},
    recording::{Recorder, attach_depth},
    targets::Surface,
};

const CLEARING: &str = "@vertex
    fn cover_cells(@location(0) cells: vec4u, @builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
        let place = vec2f(select(cells.xy, cells.zw, (vec2u(corner) & vec2u(1u, 2u)) != vec2u(0u))) / CELLS;
        return vec4f(place.x * 2.0 - 1.0, 1.0 - place.y * 2.0, 0.0, 1.0);
    }";
const RECTANGLES: Option<VertexBufferLayout> = Some(VertexBufferLayout {
    array_stride: size_of::<[UVec2; 2]>() as u64,
    step_mode: VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Uint32x4],
});

pub struct ShadowPass {
    clearing: Pipeline,
    rectangles: Vec<[UVec2; 2]>,
}

impl ShadowPass {
    pub fn new(gpu: &Gpu) -> Self {
        let program =
            Program::new(gpu, "shadow cells", &[&format!("const CELLS = {CELLS}.0;"), CLEARING], &[]);
        let variant = Variant {
            vertex: "cover_cells",
            fragment: None,
            buffers: &[RECTANGLES],
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth: Some(depth_state(CompareFunction::Always, true)),
            formats: Vec::new(),
            ..Variant::full_screen("", LIGHT)
        };
        Self { clearing: program.render(gpu, variant), rectangles: Vec::new() }
    }

    /// Begins a pass on a tile, with its due cells cleared.
    pub fn begin<'a>(
        &mut self,
        recorder: &'a mut Recorder,
        maps: &Surface,
        tiles: &[Tile],
        index: usize,
    ) -> Result<wgpu::RenderPass<'a>> {
        let (gpu, tile) = (recorder.gpu, &tiles[index]);
        // Most GPUs clear a whole layer faster than half of it.
        let mut of_layer = tiles.iter().filter(|other| other.layer == tile.layer);
        let share_of = |tile: &Tile| {
            tile.due.count() as f32 * (tile.side * tile.side) as f32
                / (maps.size() * CELLS).as_vec2().element_product()
        };
        let is_cleared = of_layer.clone().map(share_of).sum::<f32>() > 0.5 && !of_layer.any(Tile::keeps_any);
        let is_first = tile.corner == UVec2::ZERO;
        let mut pass = recorder.render(
            "shadows",
            &[],
            Some(attach_depth(&maps.slices[tile.layer as usize], is_cleared && is_first, true)),
        );
        let (corner, side) = (tile.corner.as_vec2(), tile.side as f32);
        pass.set_viewport(corner.x, corner.y, side, side, 0.0, 1.0);

        self.rectangles.clear();
        self.rectangles.extend(tile.due.rectangles());
        let around =
            |[least, most]: [UVec2; 2], &[first, end]: &[UVec2; 2]| [least.min(first), most.max(end)];
        let [least, most] = self.rectangles.iter().fold([UVec2::splat(CELLS), UVec2::ZERO], around);
        let (first, end) =
            (least * tile.side / CELLS, (most * tile.side).map(|texels| texels.div_ceil(CELLS)));
        pass.set_scissor_rect(
            tile.corner.x + first.x,
            tile.corner.y + first.y,
            end.x - first.x,
            end.y - first.y,
        );
        if !is_cleared {
            pass.set_pipeline(gpu.compiler.wait(&self.clearing));
            pass.set_vertex_buffer(
                0,
                gpu.upload("cells of shadow maps", BufferUsages::VERTEX, &self.rectangles)?.slice(..),
            );
            pass.draw(0..4, 0..self.rectangles.len() as u32);
        }
        Ok(pass)
    }
}
