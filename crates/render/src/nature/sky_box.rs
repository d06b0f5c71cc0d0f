//! Draws the sky box and the fog where nothing solid was drawn.

use std::collections::BTreeMap;

use fusee_base::Result;

use super::{Nature, Outset};
use crate::{
    device::{
        bindings::{self, SAMPLER, TEXTURE, UNIFORM},
        gpu::Gpu,
        pipeline::{LIGHT, Pipeline, Program, Variant, depth_state},
        recording::{Recorder, draw_full_screen},
        targets::Targets,
    },
    shading::surroundings::Surroundings,
    view::view_source,
};

#[derive(Default)]
pub struct SkyBoxPainter {
    pass: Option<SkyBoxPass>,
    seen: Option<(Pipeline, wgpu::BindGroup)>,
}

struct SkyBoxPass {
    layout: wgpu::BindGroupLayout,
    program: Program,
    pipelines: BTreeMap<(bool, u32), Pipeline>,
}

impl SkyBoxPass {
    fn new(gpu: &Gpu) -> Self {
        let layout =
            bindings::layout(&gpu.device, wgpu::ShaderStages::FRAGMENT, &[UNIFORM, TEXTURE, SAMPLER]);
        let sources = [&view_source(), include_str!("sky_box.wgsl"), include_str!("../passes/panorama.wgsl")];
        Self {
            program: Program::new(gpu, "sky box", &sources, &[&layout]),
            layout,
            pipelines: BTreeMap::new(),
        }
    }
}

impl Nature for SkyBoxPainter {
    fn prepare_view(
        &mut self,
        recorder: &mut Recorder,
        targets: &mut Targets,
        outset: &Outset,
        _: &mut Surroundings,
    ) -> Result {
        let (gpu, lists, samples) = (recorder.gpu, outset.request.lists, targets.samples);
        let sky_box = lists.environment.filter(|environment| environment.sky_box).and(outset.panorama);
        self.seen = (lists.sky.is_none() && (sky_box.is_some() || lists.fog.is_some())).then(|| {
            let SkyBoxPass { layout, program, pipelines } =
                self.pass.get_or_insert_with(|| SkyBoxPass::new(gpu));
            let pipeline = pipelines.entry((sky_box.is_some(), samples)).or_insert_with(|| {
                let constants = vec![("SKY_BOX", f64::from(sky_box.is_some()))];
                let depth = Some(depth_state(wgpu::CompareFunction::GreaterEqual, false));
                program.render(
                    gpu,
                    Variant { constants, depth, samples, ..Variant::full_screen("shade_sky_box", LIGHT) },
                )
            });
            let picture = sky_box.map_or(&gpu.blank, |panorama| &panorama.picture);
            (
                pipeline.clone(),
                gpu.bind(layout, &[outset.buffer.into(), picture.into(), (&gpu.repeating).into()]),
            )
        });
        Ok(())
    }

    fn draw_background(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass) {
        if let Some((pipeline, group)) = &self.seen {
            draw_full_screen(gpu, pass, pipeline, group);
        }
    }
}
