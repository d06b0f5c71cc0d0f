//! Places the parts of models, so that a model costs the CPU one instance however many parts it has.

use fusee_base::Result;
use wgpu::{BufferUsages, ShaderStages};

use crate::{
    device::{
        bindings::{self, Bound, STORAGE, UNIFORM, WRITABLE_STORAGE},
        compiler::Later,
        gpu::Gpu,
        pipeline::Program,
        recording::{Recorder, grid_of},
    },
    scene::{Scene, uploading::Records},
};

const GROUP: u32 = 64;

pub struct PlacingPass {
    layout: wgpu::BindGroupLayout,
    pipeline: Later<wgpu::ComputePipeline>,
}

impl PlacingPass {
    pub fn new(gpu: &Gpu) -> Self {
        let layout =
            bindings::layout(&gpu.device, ShaderStages::COMPUTE, &[UNIFORM, STORAGE, WRITABLE_STORAGE]);
        let program = Program::new(gpu, "placing", &[include_str!("placing.wgsl")], &[&layout]);
        Self { pipeline: program.compute(gpu, "place_parts"), layout }
    }

    pub fn run(&self, recorder: &mut Recorder, scene: &Scene) -> Result {
        let (gpu, Records { parts, placed, .. }) = (recorder.gpu, &scene.records);
        let groups = grid_of(placed.div_ceil(GROUP));
        let counts = gpu.uniform("counts of parts", &[parts.len() as u32, *placed, groups.x * GROUP, 0]);
        let parts = gpu.upload("parts of models", BufferUsages::STORAGE, parts)?;
        let group = gpu.bind(&self.layout, &[&counts, &parts, &scene.instances].map(Bound::from));
        recorder.dispatch("placing", &self.pipeline, &group, groups);
        Ok(())
    }
}
