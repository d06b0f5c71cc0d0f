//! Finds how much of the sky each pixel's neighbours hide.

use crate::{
    device::{
        bindings::{self, DEPTH, INTEGERS, UNIFORM},
        gpu::Gpu,
        pipeline::{Pipeline, Program, Variant},
        recording::{NOTHING, Recorder, attach},
        targets::{TargetId, Targets, size_of_view},
    },
    shading::normals_source,
    view::view_source,
};

pub struct OcclusionPass {
    layout: wgpu::BindGroupLayout,
    steps: [Pipeline; 3],
}

impl OcclusionPass {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = bindings::layout(
            &gpu.device,
            wgpu::ShaderStages::FRAGMENT,
            &[UNIFORM, DEPTH, INTEGERS, INTEGERS],
        );
        let program = Program::new(
            gpu,
            "occlusion",
            &[&view_source(), &normals_source(), include_str!("occlusion.wgsl")],
            &[&layout],
        );
        let step =
            |fragment| program.render(gpu, Variant::full_screen(fragment, wgpu::TextureFormat::Rg32Uint));
        Self { layout, steps: ["find_occluders", "blur_across", "blur_down"].map(step) }
    }

    pub fn run(
        &self,
        recorder: &mut Recorder,
        targets: &mut Targets,
        view: &wgpu::Buffer,
        [depth, prepass]: [&wgpu::TextureView; 2],
    ) -> wgpu::TextureView {
        let gpu = recorder.gpu;
        let size = size_of_view(depth).map(|side| side.div_ceil(2));
        let mut found = prepass.clone();
        for (step, turn) in self.steps.iter().zip([false, true, false]) {
            let group = gpu.bind(&self.layout, &[view.into(), depth.into(), (&found).into(), prepass.into()]);
            found = targets.view(gpu, TargetId::Occlusion(turn), size);
            recorder.fill("occlusion", attach(&found, NOTHING), step, &group);
        }
        found
    }
}
