//! Morphs and skins a stage's posed meshes.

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
    scene::Scene,
};

pub struct SkinningPass {
    layout: wgpu::BindGroupLayout,
    pipeline: Later<wgpu::ComputePipeline>,
}

impl SkinningPass {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = bindings::layout(
            &gpu.device,
            ShaderStages::COMPUTE,
            &[UNIFORM, STORAGE, STORAGE, STORAGE, WRITABLE_STORAGE],
        );
        let program = Program::new(gpu, "skinning", &[include_str!("skinning.wgsl")], &[&layout]);
        Self { pipeline: program.compute(gpu, "skin"), layout }
    }

    pub fn run(&self, recorder: &mut Recorder, scene: &Scene) -> Result {
        let gpu = recorder.gpu;
        for (jobs, geometry) in
            scene.records.skin_jobs.iter().zip(&scene.pages).filter(|(jobs, _)| !jobs.is_empty())
        {
            let groups = grid_of(jobs.len() as u32);
            let counts = gpu.uniform("counts of skins", &[jobs.len() as u32, groups.x, 0, 0]);
            let jobs = gpu.upload("posed meshes", BufferUsages::STORAGE, jobs)?;
            let group = gpu.bind(
                &self.layout,
                &[&counts, &jobs, geometry, &scene.poses, &scene.skinned].map(Bound::from),
            );
            recorder.dispatch("skinning", &self.pipeline, &group, groups);
        }
        Ok(())
    }
}
