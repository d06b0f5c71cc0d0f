//! Draws sprites, shapes, text and 2D triangles, in the screen's own colours.

mod tiles;

use std::{
    collections::BTreeMap,
    ops::{Range, RangeBounds},
};

use bytemuck::{Pod, Zeroable};
use fusee_assets::texels::Usage;
use fusee_base::Result;
use fusee_draw::{
    Frame,
    lists::{Corner, Depth, Primitive, Run},
};
use fusee_math::{Affine2, UVec2, Vec2};
use fusee_text::font;
use wgpu::BufferUsages;

use self::tiles::TilePass;
use crate::{
    device::{
        bindings::{self, SAMPLER, STORAGE, TEXTURE},
        gpu::Gpu,
        pipeline::{Attachments, Pipeline, Program, Variant},
        recording::Recorder,
        targets::Targets,
    },
    resident::images::Images,
};

/// As many as 16-bit indices can reach.
const QUADS_PER_DRAW: u32 = 16_384;

const CORNER_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Corner>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Float16x4, 4 => Float32],
};

/// `View` of `canvas.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct View {
    screen_from_world: [f32; 6],
    picture_size: Vec2,
    pixels_per_unit: f32,
    pixel_art: u32,
}

/// A frame's lists on the GPU.
struct Uploaded {
    group: wgpu::BindGroup,
    corners: wgpu::Buffer,
    indices: wgpu::Buffer,
}

pub struct CanvasPass {
    lists_layout: wgpu::BindGroupLayout,
    image_layout: wgpu::BindGroupLayout,
    program: Program,
    pipelines: BTreeMap<(Primitive, Attachments), Pipeline>,
    quad_indices: wgpu::Buffer,
    tiles: Option<TilePass>,
    uploaded: Option<Uploaded>,
    packed_views: Vec<View>,
    /// This frame's runs from back to front, each with its image.
    runs: Vec<(Run, wgpu::BindGroup)>,
}

/// What the canvas and the marks share, and what that must know of the built-in font.
pub fn sprite_source() -> String {
    let letter = font::glyph('H');
    let texels_per_em = f32::from(letter.region[3] - letter.region[1]) / letter.quad.size().y;
    let constants = [
        ("TEXELS_PER_EM", texels_per_em),
        ("DISTANCE_RANGE", font::DISTANCE_RANGE),
        ("STROKE_RADIUS", font::STROKE_RADIUS),
    ];
    constants.map(|(name, value)| format!("const {name} = {value:?};")).concat()
        + include_str!("sprites.wgsl")
        + include_str!("outlines.wgsl")
}

pub fn upload_curves(gpu: &Gpu, frame: &Frame) -> Result<wgpu::Buffer> {
    gpu.upload("outlines of letters", BufferUsages::STORAGE, frame.curves())
}

impl CanvasPass {
    pub fn new(gpu: &Gpu) -> Self {
        let stages = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let lists_layout =
            bindings::layout(&gpu.device, stages, &[STORAGE, STORAGE, TEXTURE, SAMPLER, STORAGE]);
        let image_layout = bindings::layout(&gpu.device, stages, &[TEXTURE]);
        let sources = [&sprite_source(), include_str!("canvas.wgsl")];
        let quad_indices: Vec<u16> = (0..QUADS_PER_DRAW)
            .flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| (4 * quad + corner) as u16))
            .collect();
        Self {
            program: Program::new(gpu, "canvas", &sources, &[&lists_layout, &image_layout]),
            lists_layout,
            image_layout,
            pipelines: BTreeMap::new(),
            quad_indices: gpu.buffer_with("quad indices", &quad_indices, BufferUsages::INDEX),
            tiles: None,
            uploaded: None,
            packed_views: Vec::new(),
            runs: Vec::new(),
        }
    }

    /// Sends the frame's lists to the GPU.
    pub fn prepare(&mut self, gpu: &Gpu, frame: &Frame, images: &mut Images) -> Result {
        let lists = frame.canvas_lists();
        self.packed_views.clear();
        self.packed_views.extend(lists.views.iter().map(|view| View {
            screen_from_world: Affine2::to_cols_array(&view.screen_from_world),
            picture_size: frame.view.size.as_vec2(),
            pixels_per_unit: view.screen_from_world.matrix2.x_axis.length(),
            pixel_art: view.pixel_art.into(),
        }));
        let views = gpu.upload("2D cameras", BufferUsages::STORAGE, &self.packed_views)?;
        let quads = gpu.upload("sprites, shapes and letters", BufferUsages::STORAGE, &lists.quads)?;
        let font = if lists.has_text { images.font(gpu) } else { &gpu.blank };
        self.uploaded = Some(Uploaded {
            group: gpu.bind(
                &self.lists_layout,
                &[
                    (&views).into(),
                    (&quads).into(),
                    font.into(),
                    (&gpu.repeating).into(),
                    (&upload_curves(gpu, frame)?).into(),
                ],
            ),
            corners: gpu.upload("2D vertices", BufferUsages::VERTEX, &lists.corners)?,
            indices: gpu.upload("2D indices", BufferUsages::INDEX, &lists.indices)?,
        });
        self.sort_runs(gpu, frame, images);
        Ok(())
    }

    /// Blends the layers of the maps that were prepared, and gives the number of draw calls.
    pub fn paint_maps(
        &mut self,
        recorder: &mut Recorder,
        targets: &mut Targets,
        frame: &Frame,
    ) -> Result<usize> {
        if frame.canvas_lists().tiles.is_empty() {
            return Ok(0);
        }
        let make = || TilePass::new(recorder.gpu, &self.image_layout, &self.quad_indices);
        self.tiles.get_or_insert_with(make).paint_sheets(recorder, targets, frame, &mut self.runs)
    }

    fn sort_runs(&mut self, gpu: &Gpu, frame: &Frame, images: &mut Images) {
        self.runs.clear();
        for run in frame.canvas_lists().runs.iter().filter(|run| !run.range.is_empty()) {
            let usage = if run.primitive == Primitive::Tiles { Usage::Encoded } else { Usage::Translucent };
            let loaded = run.image.and_then(|image| images.get(gpu, frame, image, usage).cloned());
            // Shapes and text share runs with sprites, and must not wait for a sprite's image.
            let view = match &loaded {
                Some(view) => view,
                None if run.primitive == Primitive::Quads => &gpu.blank,
                None if run.image.is_none() => &images.white,
                None => continue,
            };
            self.runs.push((run.clone(), gpu.bind(&self.image_layout, &[view.into()])));
        }
        if !self.runs.is_sorted_by_key(|(run, _)| run.depth) {
            self.runs.sort_by_key(|(run, _)| run.depth);
        }
    }

    /// Starts compiling what a later frame may need.
    pub fn warm_up(&mut self, gpu: &Gpu, attachments: Attachments) {
        self.tiles.iter_mut().for_each(|tiles| _ = tiles.pipeline(gpu, true, attachments));
        for primitive in [Primitive::Quads, Primitive::Triangles] {
            let make = || make_pipeline(gpu, &self.program, primitive, attachments);
            self.pipelines.entry((primitive, attachments)).or_insert_with(make);
        }
    }

    /// Draws the layers in a range, and gives the number of draw calls.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        frame: &Frame,
        attachments: Attachments,
        layers: impl RangeBounds<Depth>,
    ) -> usize {
        let (size, mut calls) = (frame.view.size, 0);
        let Some(uploaded) = &self.uploaded else { return 0 };
        for (run, image) in self.runs.iter().filter(|(run, _)| layers.contains(&run.depth)) {
            set_scissor(pass, frame, run);
            pass.set_bind_group(1, image, &[]);
            if let (Primitive::Tiles, Some(tiles)) = (run.primitive, &mut self.tiles) {
                calls += tiles.draw(gpu, pass, attachments, run);
                continue;
            }
            let make = || make_pipeline(gpu, &self.program, run.primitive, attachments);
            pass.set_pipeline(
                gpu.compiler.wait(self.pipelines.entry((run.primitive, attachments)).or_insert_with(make)),
            );
            pass.set_bind_group(0, &uploaded.group, &[]);
            if run.primitive == Primitive::Triangles {
                pass.set_vertex_buffer(0, uploaded.corners.slice(..));
                pass.set_index_buffer(uploaded.indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(run.range.clone(), 0, view_of(run));
                calls += 1;
            } else {
                calls += draw_quads(pass, &self.quad_indices, run);
            }
        }
        pass.set_scissor_rect(0, 0, size.x, size.y);
        calls
    }
}

/// Keeps what is drawn inside the area of the run's camera.
pub(super) fn set_scissor(pass: &mut wgpu::RenderPass, frame: &Frame, run: &Run) {
    let area = frame.canvas_lists().views[run.view as usize].area;
    let [min, max] = [area.min, area.max].map(|corner| corner.as_uvec2().min(frame.view.size));
    let UVec2 { x: width, y: height } = max.saturating_sub(min);
    pass.set_scissor_rect(min.x, min.y, width, height);
}

/// Gives the number of draw calls.
pub(super) fn draw_quads(pass: &mut wgpu::RenderPass, quad_indices: &wgpu::Buffer, run: &Run) -> usize {
    pass.set_index_buffer(quad_indices.slice(..), wgpu::IndexFormat::Uint16);
    for first in run.range.clone().step_by(QUADS_PER_DRAW as usize) {
        pass.draw_indexed(0..6 * (run.range.end - first).min(QUADS_PER_DRAW), 4 * first as i32, view_of(run));
    }
    run.range.len().div_ceil(QUADS_PER_DRAW as usize)
}

/// The one instance's number tells the shader which view to use.
fn view_of(run: &Run) -> Range<u32> {
    run.view..run.view + 1
}

fn make_pipeline(gpu: &Gpu, program: &Program, primitive: Primitive, attachments: Attachments) -> Pipeline {
    let variant = if primitive == Primitive::Triangles {
        Variant {
            vertex: "triangle_vertex",
            buffers: &[Some(CORNER_LAYOUT)],
            ..Variant::over("triangle_fragment", attachments)
        }
    } else {
        Variant { vertex: "quad_vertex", ..Variant::over("quad_fragment", attachments) }
    };
    program.render(gpu, variant)
}
