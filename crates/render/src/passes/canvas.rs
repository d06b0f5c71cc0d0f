//! Draws sprites, shapes, text and 2D triangles, in the screen's own colours.

use std::{collections::BTreeMap, ops::RangeBounds};

use bytemuck::{Pod, Zeroable};
use fusee_base::Result;
use fusee_math::{Affine2, UVec2, Vec2};
use fusee_scene::{
    Frame, font,
    lists::{Corner, Depth, Primitive, Run},
};
use wgpu::{BindingResource, BufferUsages};

use crate::{
    gpu::{Gpu, TextureShape},
    growing_buffer::GrowingBuffer,
    pipeline::{self, Attachments, SAMPLER, STORAGE, Shader, TEXTURE, Variant},
    resident::{Cache, Images, Usage},
};

/// As many as 16-bit indices can reach.
const QUADS_PER_DRAW: u32 = 16_384;

const CORNER_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Corner>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Unorm16x4, 4 => Float32],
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

pub struct CanvasPass {
    lists_layout: wgpu::BindGroupLayout,
    image_layout: wgpu::BindGroupLayout,
    shader: Shader,
    pipelines: BTreeMap<(Primitive, Attachments), wgpu::RenderPipeline>,
    sampler: wgpu::Sampler,
    font: Option<wgpu::TextureView>,
    views: GrowingBuffer,
    quads: GrowingBuffer,
    corners: GrowingBuffer,
    indices: GrowingBuffer,
    quad_indices: wgpu::Buffer,
    lists_group: Option<wgpu::BindGroup>,
    image_groups: Cache<wgpu::TextureView, wgpu::BindGroup>,
    packed_views: Vec<View>,
    /// This frame's runs from back to front, each with its image.
    runs: Vec<(Run, wgpu::BindGroup)>,
}

impl CanvasPass {
    pub fn new(gpu: &Gpu) -> Self {
        let stages = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let lists_layout = pipeline::group_layout(gpu, stages, &[STORAGE, STORAGE, TEXTURE, SAMPLER]);
        let image_layout = pipeline::group_layout(gpu, stages, &[TEXTURE]);
        let letter = font::glyph('H');
        let texels_per_em = f32::from(letter.region[3] - letter.region[1]) / letter.quad.size().y;
        let prelude = format!(
            "const TEXELS_PER_EM = {texels_per_em:?}; const DISTANCE_RANGE = {:?};",
            font::DISTANCE_RANGE
        );
        let quad_indices: Vec<u16> = (0..QUADS_PER_DRAW)
            .flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| (4 * quad + corner) as u16))
            .collect();
        Self {
            shader: Shader::new(
                gpu,
                "canvas",
                &[&prelude, include_str!("canvas.wgsl")],
                &[&lists_layout, &image_layout],
            ),
            lists_layout,
            image_layout,
            pipelines: BTreeMap::new(),
            sampler: pipeline::smooth_sampler(gpu, wgpu::AddressMode::Repeat),
            font: None,
            views: GrowingBuffer::new(gpu, "2D cameras", BufferUsages::STORAGE),
            quads: GrowingBuffer::new(gpu, "sprites, shapes and letters", BufferUsages::STORAGE),
            corners: GrowingBuffer::new(gpu, "2D vertices", BufferUsages::VERTEX),
            indices: GrowingBuffer::new(gpu, "2D indices", BufferUsages::INDEX),
            quad_indices: gpu.buffer_with("quad indices", &quad_indices, BufferUsages::INDEX),
            lists_group: None,
            image_groups: Cache::default(),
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
        self.corners.write(gpu, &lists.corners)?;
        self.indices.write(gpu, &lists.indices)?;
        let needs_font = lists.has_text && self.font.is_none();
        if needs_font {
            self.font = Some(upload_font(gpu));
        }
        if self.views.write(gpu, &self.packed_views)? | self.quads.write(gpu, &lists.quads)? | needs_font {
            self.lists_group = None;
        }
        self.lists_group.get_or_insert_with(|| {
            let font = BindingResource::TextureView(self.font.as_ref().unwrap_or(&images.white));
            let [views, quads] = [&self.views, &self.quads].map(|list| list.buffer.as_entire_binding());
            pipeline::group(
                gpu,
                &self.lists_layout,
                [views, quads, font, BindingResource::Sampler(&self.sampler)],
            )
        });
        self.sort_runs(gpu, frame, images);
        Ok(())
    }

    fn sort_runs(&mut self, gpu: &Gpu, frame: &Frame, images: &mut Images) {
        self.runs.clear();
        self.image_groups.end_frame();
        for run in frame.canvas_lists().runs.iter().filter(|run| !run.range.is_empty()) {
            let loaded =
                run.image.and_then(|image| images.get(gpu, frame, image, Usage::Translucent).cloned());
            // Shapes and text share runs with sprites, and must not wait for a sprite's image.
            let view = match &loaded {
                Some(view) => view,
                None if run.primitive == Primitive::Quads => &images.clear,
                None if run.image.is_none() => &images.white,
                None => continue,
            };
            let make = || {
                let bytes = 4 * u64::from(view.texture().width()) * u64::from(view.texture().height());
                Some((pipeline::group(gpu, &self.image_layout, [BindingResource::TextureView(view)]), bytes))
            };
            self.runs.extend(
                self.image_groups.get_or_make(view.clone(), make).map(|group| (run.clone(), group.clone())),
            );
        }
        if !self.runs.is_sorted_by_key(|(run, _)| run.depth) {
            self.runs.sort_by_key(|(run, _)| run.depth);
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
        for (run, image) in self.runs.iter().filter(|(run, _)| layers.contains(&run.depth)) {
            let area = frame.canvas_lists().views[run.view as usize].area;
            let [min, max] = [area.min, area.max].map(|corner| corner.as_uvec2().min(size));
            let UVec2 { x: width, y: height } = max.saturating_sub(min);
            pass.set_scissor_rect(min.x, min.y, width, height);
            let make = || make_pipeline(gpu, &self.shader, run.primitive, attachments);
            pass.set_pipeline(self.pipelines.entry((run.primitive, attachments)).or_insert_with(make));
            pass.set_bind_group(0, &self.lists_group, &[]);
            pass.set_bind_group(1, image, &[]);
            // The one instance's number tells the shader which view to use.
            let view = run.view..run.view + 1;
            if run.primitive == Primitive::Triangles {
                pass.set_vertex_buffer(0, self.corners.buffer.slice(..));
                pass.set_index_buffer(self.indices.buffer.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(run.range.clone(), 0, view);
                calls += 1;
                continue;
            }
            pass.set_index_buffer(self.quad_indices.slice(..), wgpu::IndexFormat::Uint16);
            for first in run.range.clone().step_by(QUADS_PER_DRAW as usize) {
                pass.draw_indexed(
                    0..6 * (run.range.end - first).min(QUADS_PER_DRAW),
                    4 * first as i32,
                    view.clone(),
                );
                calls += 1;
            }
        }
        pass.set_scissor_rect(0, 0, size.x, size.y);
        calls
    }
}

fn upload_font(gpu: &Gpu) -> wgpu::TextureView {
    let atlas = font::atlas();
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let texture = gpu.texture("font", atlas.size, wgpu::TextureFormat::R8Unorm, usage, TextureShape::PLAIN);
    gpu.write_level(&texture, 0, &atlas.distances);
    texture.create_view(&Default::default())
}

fn make_pipeline(
    gpu: &Gpu,
    shader: &Shader,
    primitive: Primitive,
    attachments: Attachments,
) -> wgpu::RenderPipeline {
    let blended =
        |fragment| Variant::full_screen(fragment, Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING));
    let variant = match primitive {
        Primitive::Quads => Variant { vertex: "quad_vertex", ..blended("quad_fragment") },
        Primitive::Triangles => Variant {
            vertex: "triangle_vertex",
            buffers: &[Some(CORNER_LAYOUT)],
            ..blended("triangle_fragment")
        },
    };
    shader.render(gpu, attachments, variant)
}
