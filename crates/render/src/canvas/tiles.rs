//! Draws tile maps. Tiled blends sRGB values and the canvas blends light, so layers that follow each
//! other are first blended Tiled's way on a sheet, which is then laid on the canvas.

use std::collections::BTreeMap;

use fusee_base::Result;
use fusee_draw::{
    Frame,
    lists::{Primitive, Run},
};

use super::{draw_quads, set_scissor};
use crate::device::{
    bindings::{self, SAMPLER, STORAGE},
    gpu::Gpu,
    pipeline::{Attachments, LIGHT, Pipeline, Program, Variant},
    recording::{NOTHING, Recorder, attach},
    targets::{TargetId, Targets},
};

/// Each is as large as the picture. Any further layers go straight to the canvas.
const MOST_SHEETS: usize = 4;

pub struct TilePass {
    tiles_layout: wgpu::BindGroupLayout,
    image_layout: wgpu::BindGroupLayout,
    quad_indices: wgpu::Buffer,
    program: Program,
    to_sheet: Pipeline,
    /// By whether they draw a sheet.
    to_canvas: BTreeMap<(bool, Attachments), Pipeline>,
    tiles: Option<wgpu::BindGroup>,
}

impl TilePass {
    pub fn new(gpu: &Gpu, image_layout: &wgpu::BindGroupLayout, quad_indices: &wgpu::Buffer) -> Self {
        let tiles_layout =
            bindings::layout(&gpu.device, wgpu::ShaderStages::VERTEX_FRAGMENT, &[STORAGE, SAMPLER]);
        let sources = [include_str!("sprites.wgsl"), include_str!("tiles.wgsl")];
        let program = Program::new(gpu, "tiles", &sources, &[&tiles_layout, image_layout]);
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let to_sheet =
            Variant { vertex: "tile_vertex", blend, ..Variant::full_screen("tile_to_sheet", LIGHT) };
        Self {
            tiles_layout,
            image_layout: image_layout.clone(),
            quad_indices: quad_indices.clone(),
            to_sheet: program.render(gpu, to_sheet),
            program,
            to_canvas: BTreeMap::new(),
            tiles: None,
        }
    }

    /// Replaces rows of tile runs by one run with no image that shows their sheet. Gives the number of draw calls.
    pub fn paint_sheets(
        &mut self,
        recorder: &mut Recorder,
        targets: &mut Targets,
        frame: &Frame,
        runs: &mut Vec<(Run, wgpu::BindGroup)>,
    ) -> Result<usize> {
        let (gpu, mut calls) = (recorder.gpu, 0);
        let tiles = gpu.upload("tiles", wgpu::BufferUsages::STORAGE, &frame.canvas_lists().tiles)?;
        let tiles = self.tiles.insert(gpu.bind(&self.tiles_layout, &[(&tiles).into(), (&gpu.smooth).into()]));
        let is_waiting = |run: &Run| run.primitive == Primitive::Tiles && run.image.is_some();
        for number in 0..MOST_SHEETS {
            let Some(start) = runs.iter().position(|(run, _)| is_waiting(run)) else { break };
            let first = runs[start].0.clone();
            let joins = |run: &Run| is_waiting(run) && (run.depth, run.view) == (first.depth, first.view);
            let end = start + runs[start..].iter().take_while(|(run, _)| joins(run)).count();

            let sheet = targets.view(gpu, TargetId::MapSheet(number), frame.view.size);
            let mut pass = recorder.render("tiles", &[Some(attach(&sheet, NOTHING))], None);
            pass.set_pipeline(gpu.compiler.wait(&self.to_sheet));
            pass.set_bind_group(0, &*tiles, &[]);
            set_scissor(&mut pass, frame, &first);
            for (run, image) in &runs[start..end] {
                pass.set_bind_group(1, image, &[]);
                calls += draw_quads(&mut pass, &self.quad_indices, run);
            }
            runs.drain(start + 1..end);
            runs[start] = (Run { image: None, ..first }, gpu.bind(&self.image_layout, &[(&sheet).into()]));
        }
        Ok(calls)
    }

    /// Starts compiling what lays a sheet, or tiles that got none, on the canvas.
    pub fn pipeline(&mut self, gpu: &Gpu, is_sheet: bool, attachments: Attachments) -> &Pipeline {
        let (vertex, fragment) =
            if is_sheet { ("full_screen", "sheet_to_canvas") } else { ("tile_vertex", "tile_to_canvas") };
        let make = || self.program.render(gpu, Variant { vertex, ..Variant::over(fragment, attachments) });
        self.to_canvas.entry((is_sheet, attachments)).or_insert_with(make)
    }

    /// Draws a run whose image is bound, and gives the number of draw calls.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        attachments: Attachments,
        run: &Run,
    ) -> usize {
        pass.set_pipeline(gpu.compiler.wait(self.pipeline(gpu, run.image.is_none(), attachments)));
        pass.set_bind_group(0, self.tiles.as_ref(), &[]);
        if run.image.is_some() {
            return draw_quads(pass, &self.quad_indices, run);
        }
        pass.draw(0..3, 0..1);
        1
    }
}
