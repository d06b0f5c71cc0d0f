//! The table of how much light each lobe returns, which is the same for every material.

use fusee_math::UVec2;
use wgpu::TextureUsages;

use crate::{
    device::{
        gpu::{Gpu, TextureShape},
        pipeline::{LIGHT, Pipeline, Program, Variant},
        recording::{NOTHING, Recorder, attach},
    },
    shading::{REFLECTANCE_SIDE, lobes_source},
};

pub struct Reflectance {
    pipeline: Pipeline,
    table: Option<wgpu::TextureView>,
}

impl Reflectance {
    pub fn new(gpu: &Gpu) -> Self {
        let program =
            Program::new(gpu, "reflectance", &[&lobes_source(), include_str!("reflectance.wgsl")], &[]);
        Self { pipeline: program.render(gpu, Variant::full_screen("integrate", LIGHT)), table: None }
    }

    pub fn table(&mut self, recorder: &mut Recorder) -> &wgpu::TextureView {
        self.table.get_or_insert_with(|| {
            let (gpu, usage) =
                (recorder.gpu, TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING);
            let table =
                gpu.texture("reflectance", UVec2::splat(REFLECTANCE_SIDE), LIGHT, usage, TextureShape::PLAIN);
            let table = table.create_view(&Default::default());
            let mut pass = recorder.render("reflectance", &[Some(attach(&table, NOTHING))], None);
            pass.set_pipeline(gpu.compiler.wait(&self.pipeline));
            pass.draw(0..3, 0..1);
            table
        })
    }
}
