//! Finds the instances of each scenery that are in a frustum, and writes their indirect draws.

use std::rc::Rc;

use fusee_math::{Frustum, Vec3};

use crate::{
    bindings::{self, UNIFORM},
    compiler::Later,
    gpu::Gpu,
    pipeline::Program,
    recording::Recorder,
    resident::{Page, Sceneries},
};

pub struct CullPass {
    layout: wgpu::BindGroupLayout,
    steps: [Later<wgpu::ComputePipeline>; 3],
}

impl CullPass {
    pub fn new(gpu: &Gpu, sceneries: &Sceneries) -> Self {
        let layout = bindings::layout(&gpu.device, wgpu::ShaderStages::COMPUTE, &[UNIFORM]);
        let program = Program::new(gpu, "cull", &[include_str!("cull.wgsl")], &[&layout, &sceneries.layout]);
        Self { layout, steps: ["mark", "sum", "gather"].map(|entry_point| program.compute(gpu, entry_point)) }
    }

    /// What it leaves holds until it runs again. The frustum is of offsets from `origin`.
    pub fn run(&self, recorder: &mut Recorder, origin: Vec3, frustum: &Frustum, pages: &[Rc<Page>]) {
        let gpu = recorder.gpu;
        let mut view = [origin.extend(0.0); 6];
        view[1..].copy_from_slice(&frustum.planes);
        let mut pass = recorder.compute("cull");
        pass.set_bind_group(0, &gpu.bind(&self.layout, &[(&gpu.uniform("frusta", &view)).into()]), &[]);
        for page in pages {
            pass.set_bind_group(1, &page.group, &[]);
            for (step, workgroups) in
                self.steps.iter().zip([page.chunks, page.batches.len() as u32, page.chunks])
            {
                pass.set_pipeline(gpu.compiler.wait(step));
                pass.dispatch_workgroups(workgroups, 1, 1);
            }
        }
    }
}
