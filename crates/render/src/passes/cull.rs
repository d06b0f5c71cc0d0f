//! Finds the instances of each scenery that are in view, and writes their indirect draws.

use std::rc::Rc;

use fusee_math::Frustum;
use fusee_scene::Frame;

use crate::{
    gpu::Gpu,
    pipeline::{self, Shader, UNIFORM},
    resident::{Page, Sceneries},
};

pub struct CullPass {
    view: wgpu::Buffer,
    view_group: wgpu::BindGroup,
    mark: wgpu::ComputePipeline,
    sum: wgpu::ComputePipeline,
    gather: wgpu::ComputePipeline,
}

impl CullPass {
    pub fn new(gpu: &Gpu, sceneries: &Sceneries) -> Self {
        let view =
            gpu.buffer("cull view", 6 * 16, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
        let layout = pipeline::group_layout(gpu, wgpu::ShaderStages::COMPUTE, &[UNIFORM]);
        let view_group = pipeline::group(gpu, &layout, [view.as_entire_binding()]);
        let shader = Shader::new(gpu, "cull", &[include_str!("cull.wgsl")], &[&layout, &sceneries.layout]);
        let [mark, sum, gather] =
            ["mark", "sum", "gather"].map(|entry_point| shader.compute(gpu, entry_point));
        Self { view, view_group, mark, sum, gather }
    }

    pub fn run(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, frame: &Frame, pages: &[Rc<Page>]) {
        let camera = &frame.stage_lists().camera;
        let mut view = [camera.transform.position.extend(0.0); 6];
        view[1..].copy_from_slice(&Frustum::new(camera.clip_from_offset(frame.view)).planes);
        gpu.queue.write_buffer(&self.view, 0, bytemuck::cast_slice(&view));
        let timestamp_writes = gpu.timer.slots("cull").map(
            |(query_set, beginning_of_pass_write_index, end_of_pass_write_index)| {
                wgpu::ComputePassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index,
                    end_of_pass_write_index,
                }
            },
        );
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("cull"), timestamp_writes });
        pass.set_bind_group(0, &self.view_group, &[]);
        for page in pages {
            pass.set_bind_group(1, &page.group, &[]);
            let batches = page.batches.len() as u32;
            for (step, workgroups) in
                [(&self.mark, page.chunks), (&self.sum, batches), (&self.gather, page.chunks)]
            {
                pass.set_pipeline(step);
                pass.dispatch_workgroups(workgroups, 1, 1);
            }
        }
    }
}
