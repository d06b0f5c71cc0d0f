//! Adds the sun's glare and ghosts to a finished view.

use fusee_math::UVec2;

use crate::{
    device::{
        bindings,
        gpu::Gpu,
        pipeline::{ADDING, LIGHT, Pipeline, Program, Variant},
        recording::{NOTHING, Recorder, attach},
        targets::{TargetId, Targets},
    },
    passes::tone_map::stage_texture,
};

/// The glare, and the ghosts.
const SPOTS: u32 = 6;

pub struct FlarePass {
    layout: wgpu::BindGroupLayout,
    measure: Pipeline,
    spots: Pipeline,
}

impl FlarePass {
    pub fn new(gpu: &Gpu, shared: &wgpu::BindGroupLayout, samples: u32) -> Self {
        let (stage, prelude) = stage_texture(samples);
        let layout = bindings::layout(&gpu.device, wgpu::ShaderStages::FRAGMENT, &[stage]);
        let sources =
            [&super::source(), &prelude, &format!("const SPOTS = {SPOTS};"), include_str!("flare.wgsl")];
        let program = Program::new(gpu, "flare", &sources, &[shared, &layout]);
        let topology = wgpu::PrimitiveTopology::TriangleStrip;
        let spots = Variant {
            vertex: "place_spot",
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            blend: Some(ADDING),
            samples,
            ..Variant::full_screen("shade_spot", LIGHT)
        };
        Self {
            layout,
            measure: program.render(gpu, Variant::full_screen("measure_sun", LIGHT)),
            spots: Program::new(gpu, "flare", &sources, &[shared]).render(gpu, spots),
        }
    }

    /// `group` gives the sky's first bind group, with what the pass before has drawn.
    pub fn run(
        &self,
        recorder: &mut Recorder,
        targets: &mut Targets,
        light: &wgpu::TextureView,
        group: impl Fn(&wgpu::TextureView) -> wgpu::BindGroup,
    ) {
        let gpu = recorder.gpu;
        let [measure, spots] = [&self.measure, &self.spots].map(|step| gpu.compiler.wait(step));
        let shown = targets.view(gpu, TargetId::ShownSun, UVec2::ONE);
        let mut pass = recorder.render("flare", &[Some(attach(&shown, NOTHING))], None);
        pass.set_pipeline(measure);
        pass.set_bind_group(0, &group(&gpu.blank), &[]);
        pass.set_bind_group(1, &gpu.bind(&self.layout, &[light.into()]), &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        let mut pass = recorder.render("flare", &[Some(attach(light, None))], None);
        pass.set_pipeline(spots);
        pass.set_bind_group(0, &group(&shown), &[]);
        pass.draw(0..4, 0..SPOTS);
    }
}
