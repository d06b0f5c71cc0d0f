//! Copies the finished picture to an output that does not encode sRGB by itself.

use wgpu::{BindingResource::TextureView, TextureFormat};

use crate::{
    gpu::Gpu,
    pipeline::{self, Shader, TEXTURE, Variant},
    targets::Derived,
};

pub struct EncodePass {
    layout: wgpu::BindGroupLayout,
    shader: Shader,
    pipeline: Derived<TextureFormat, wgpu::RenderPipeline>,
    group: Derived<wgpu::TextureView, wgpu::BindGroup>,
}

impl EncodePass {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = pipeline::group_layout(gpu, wgpu::ShaderStages::FRAGMENT, &[TEXTURE]);
        let shader = Shader::new(gpu, "encode", &[include_str!("encode.wgsl")], &[&layout]);
        Self { layout, shader, pipeline: Derived::default(), group: Derived::default() }
    }

    pub fn run(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        picture: wgpu::TextureView,
        output: &wgpu::TextureView,
    ) {
        let pipeline = self.pipeline.get(output.texture().format(), |&format| {
            // A float surface is shown as linear light.
            let fragment = if format == TextureFormat::Rgba16Float { "as_linear" } else { "as_srgb" };
            self.shader.render_to(gpu, &[format], 1, Variant::full_screen(fragment, None))
        });
        let group =
            self.group.get(picture, |picture| pipeline::group(gpu, &self.layout, [TextureView(picture)]));
        let mut pass = pipeline::begin(
            gpu,
            encoder,
            "encode",
            pipeline::attach(output, Some(wgpu::Color::BLACK)),
            None,
            None,
        );
        pipeline::draw_full_screen(&mut pass, pipeline, group);
    }
}
