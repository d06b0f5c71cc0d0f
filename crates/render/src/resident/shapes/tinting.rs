//! Gives the triangles of a shape the colours of their textures.

use wgpu::{BufferUsages, ShaderStages};

use super::triangles::Tint;
use crate::device::{
    bindings::{self, Bound, SAMPLER, STORAGE, TEXTURE, UNIFORM, WRITABLE_STORAGE},
    compiler::Later,
    gpu::Gpu,
    pipeline::Program,
};

pub struct Tinter {
    layout: wgpu::BindGroupLayout,
    pipeline: Later<wgpu::ComputePipeline>,
}

impl Tinter {
    pub fn new(gpu: &Gpu) -> Self {
        let bindings = [UNIFORM, STORAGE, WRITABLE_STORAGE, TEXTURE, SAMPLER];
        let layout = bindings::layout(&gpu.device, ShaderStages::COMPUTE, &bindings);
        let pipeline =
            Program::new(gpu, "tinting", &[include_str!("tinting.wgsl")], &[&layout]).compute(gpu, "tint");
        Self { layout, pipeline }
    }

    /// `textures` has the view of each that the tints name, and whether its alpha cuts holes.
    pub fn run(
        &self,
        gpu: &Gpu,
        (hierarchy, shape): (&wgpu::Buffer, u32),
        mut tints: Vec<Tint>,
        textures: &[Option<(wgpu::TextureView, bool)>],
    ) {
        tints.sort_unstable_by(|a, b| textures[a.texture].cmp(&textures[b.texture]));
        let units = Vec::from_iter(tints.iter().map(|tint| tint.unit));
        let list = gpu.buffer_with("tints", &units, BufferUsages::STORAGE);
        // It is submitted at once. Among the frame's commands, it would be lost if the pool grew before they ran.
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let (mut pass, mut first) = (encoder.begin_compute_pass(&Default::default()), 0);
        pass.set_pipeline(gpu.compiler.wait(&self.pipeline));
        for run in tints.chunk_by(|a, b| textures[a.texture] == textures[b.texture]) {
            let count = run.len() as u32;
            if let Some((view, has_holes)) = &textures[run[0].texture] {
                let uniform = gpu.buffer_with(
                    "tints",
                    &[shape, first, count, (*has_holes).into()],
                    BufferUsages::UNIFORM,
                );
                let bound: [Bound; 5] = [
                    (&uniform).into(),
                    (&list).into(),
                    hierarchy.into(),
                    view.into(),
                    (&gpu.repeating).into(),
                ];
                pass.set_bind_group(0, &bindings::group(&gpu.device, &self.layout, &bound), &[]);
                pass.dispatch_workgroups(count.div_ceil(64), 1, 1);
            }
            first += count;
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}
