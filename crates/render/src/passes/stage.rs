//! Draws the meshes, lit, into the HDR target.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use fusee_assets::Topology;
use fusee_base::Result;
use fusee_math::{Color, Mat4, Transform, Vec2, Vec3, Vec4};
use fusee_scene::{Camera3d, Frame, LUX_PER_UNIT};
use wgpu::util::DrawIndexedIndirectArgs;

use super::stage_queue::{DrawState, Instances, StageQueue};
use crate::{
    gpu::Gpu,
    growing_buffer::GrowingBuffer,
    pipeline::{self, Attachments, Format, Shader, UNIFORM, Variant},
    resident::{Resident, VERTEX_LAYOUT},
    targets::{DEPTH_FORMAT, Derived, Target, Targets},
};

/// `View` of `stage.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    clip_from_offset: Mat4,
    position: Vec3,
    exposure: f32,
    to_eye: [Vec4; 3],
    to_sun: Vec4,
    sun: Color,
    sky: Color,
    ground: Color,
}

pub struct StagePass {
    shader: Shader,
    pipelines: BTreeMap<(DrawState, Attachments), wgpu::RenderPipeline>,
    view: wgpu::Buffer,
    view_group: wgpu::BindGroup,
    instances: GrowingBuffer,
    instances_layout: wgpu::BindGroupLayout,
    instances_group: Derived<wgpu::Buffer, wgpu::BindGroup>,
}

impl StagePass {
    pub fn new(gpu: &Gpu, resident: &Resident) -> Self {
        let view = gpu.buffer_with("stage view", &[Uniform::zeroed()], wgpu::BufferUsages::UNIFORM);
        let layout = pipeline::group_layout(gpu, wgpu::ShaderStages::VERTEX_FRAGMENT, &[UNIFORM]);
        let instances_layout = resident.sceneries.instances_layout.clone();
        let sources = [include_str!("stage.wgsl"), include_str!("lighting.wgsl")];
        Self {
            shader: Shader::new(
                gpu,
                "stage",
                &sources,
                &[&layout, &resident.materials.layout, &instances_layout],
            ),
            pipelines: BTreeMap::new(),
            view_group: pipeline::group(gpu, &layout, [view.as_entire_binding()]),
            view,
            instances: GrowingBuffer::new(gpu, "visible meshes", wgpu::BufferUsages::STORAGE),
            instances_layout,
            instances_group: Derived::default(),
        }
    }

    pub fn run(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        queue: &StageQueue,
        targets: &mut Targets,
        glow: bool,
    ) -> Result {
        gpu.queue.write_buffer(&self.view, 0, bytemuck::bytes_of(&uniform(frame)));
        self.instances.write(gpu, &queue.instances)?;
        let bind = |buffer: &wgpu::Buffer| {
            pipeline::group(gpu, &self.instances_layout, [buffer.as_entire_binding()])
        };
        let listed = self.instances_group.get(self.instances.buffer.clone(), bind);
        let attachments = Attachments { format: Format::Light, samples: targets.samples, glow };
        let (color, depth) = (targets.get(gpu, Target::Stage), targets.get(gpu, Target::Depth));
        let glow = glow.then(|| {
            (targets.multisampled(gpu, Target::MultisampledGlow), targets.get(gpu, Target::StageGlow))
        });
        let nothing = Some(wgpu::Color::TRANSPARENT);
        let glow = glow
            .as_ref()
            .map(|(samples, target)| pipeline::attach_resolving(samples.as_ref(), target, nothing));
        let depth_ops =
            Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard });
        let depth = wgpu::RenderPassDepthStencilAttachment { view: &depth, depth_ops, stencil_ops: None };
        let mut pass =
            pipeline::begin(gpu, encoder, "stage", pipeline::attach(&color, nothing), glow, Some(depth));
        pass.set_bind_group(0, &self.view_group, &[]);
        for draw in &queue.draws {
            let make = || make_pipeline(gpu, &self.shader, draw.state, attachments);
            pass.set_pipeline(self.pipelines.entry((draw.state, attachments)).or_insert_with(make));
            pass.set_bind_group(1, &draw.material.group, &[]);
            pass.set_vertex_buffer(0, draw.mesh.vertices.slice(..));
            pass.set_index_buffer(draw.mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            match &draw.instances {
                Instances::Listed(range) => {
                    pass.set_bind_group(2, listed, &[]);
                    pass.draw_indexed(0..draw.mesh.index_count, 0, range.clone());
                }
                Instances::Culled(page, batch) => {
                    pass.set_bind_group(2, &page.batches[*batch].visible, &[]);
                    pass.draw_indexed_indirect(
                        &page.draws,
                        (batch * size_of::<DrawIndexedIndirectArgs>()) as u64,
                    );
                }
            }
        }
        Ok(())
    }
}

fn uniform(frame: &Frame) -> Uniform {
    let lists = frame.stage_lists();
    let (camera, ambient) = (&lists.camera, &lists.ambient);
    let (at_origin, size) = (
        Camera3d { transform: Transform::IDENTITY.rotation(camera.transform.rotation), ..*camera },
        frame.view.size.y as f32,
    );
    let to_eye = |pixel| {
        at_origin.screen_to_world(pixel, 0.0, frame.view) - at_origin.screen_to_world(pixel, 1.0, frame.view)
    };
    let origin = to_eye(Vec2::ZERO);
    let per_pixel = |axis| (to_eye(axis * size) - origin) / size;
    Uniform {
        clip_from_offset: camera.clip_from_offset(frame.view),
        position: camera.transform.position,
        exposure: frame.look.exposure,
        to_eye: [per_pixel(Vec2::X), per_pixel(Vec2::Y), origin].map(|column| column.extend(0.0)),
        to_sun: (-lists.sun.direction).normalize_or(Vec3::Y).extend(0.0),
        sun: lists.sun.color.times(lists.sun.lux / LUX_PER_UNIT),
        sky: ambient.sky.times(ambient.lux / LUX_PER_UNIT),
        ground: ambient.ground.times(ambient.lux / LUX_PER_UNIT),
    }
}

fn make_pipeline(
    gpu: &Gpu,
    shader: &Shader,
    state: DrawState,
    attachments: Attachments,
) -> wgpu::RenderPipeline {
    let DrawState { shading, topology, mirrored, colored } = state;
    let constants = [
        ("BLENDED", shading.blended),
        ("MASKED", shading.masked),
        ("TEXTURED", shading.textured),
        ("MIRRORED", mirrored),
        ("COLORED", colored),
    ];
    let variant = Variant {
        vertex: "vertex",
        fragment: "fragment",
        constants: &constants.map(|(name, on)| (name, f64::from(on))),
        buffers: &[Some(VERTEX_LAYOUT)],
        primitive: wgpu::PrimitiveState {
            topology: match topology {
                Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
                Topology::Lines => wgpu::PrimitiveTopology::LineList,
                Topology::Points => wgpu::PrimitiveTopology::PointList,
            },
            front_face: if mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: (!shading.double_sided).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(!shading.blended),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        blend: shading.blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
    };
    shader.render(gpu, attachments, variant)
}
