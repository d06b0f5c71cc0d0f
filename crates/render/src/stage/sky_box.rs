//! Draws the sky box and the fog where nothing solid was drawn.

use std::collections::BTreeMap;

use crate::{
    bindings::{self, SAMPLER, TEXTURE, UNIFORM},
    gpu::Gpu,
    pipeline::{LIGHT, Pipeline, Program, Variant, depth_state},
    recording::draw_full_screen,
};

pub struct SkyBoxPass {
    layout: wgpu::BindGroupLayout,
    program: Program,
    pipelines: BTreeMap<(bool, u32), Pipeline>,
}

impl SkyBoxPass {
    pub fn new(gpu: &Gpu) -> Self {
        let layout =
            bindings::layout(&gpu.device, wgpu::ShaderStages::FRAGMENT, &[UNIFORM, TEXTURE, SAMPLER]);
        let sources = [&super::view_source(), include_str!("sky_box.wgsl"), include_str!("panorama.wgsl")];
        Self {
            program: Program::new(gpu, "sky box", &sources, &[&layout]),
            layout,
            pipelines: BTreeMap::new(),
        }
    }

    pub fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        samples: u32,
        view: &wgpu::Buffer,
        sky_box: Option<&wgpu::TextureView>,
    ) {
        let pipeline = self.pipelines.entry((sky_box.is_some(), samples)).or_insert_with(|| {
            let constants = vec![("SKY_BOX", f64::from(sky_box.is_some()))];
            let depth = Some(depth_state(wgpu::CompareFunction::GreaterEqual, false));
            self.program.render(
                gpu,
                Variant { constants, depth, samples, ..Variant::full_screen("shade_sky_box", LIGHT) },
            )
        });
        if gpu.compiler.ready(pipeline).is_some() {
            let bound = [view.into(), sky_box.unwrap_or(&gpu.blank).into(), (&gpu.repeating).into()];
            draw_full_screen(gpu, pass, pipeline, &gpu.bind(&self.layout, &bound));
        }
    }
}
