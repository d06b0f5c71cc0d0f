//! Copies one texture to another: as it is, at half its size, or encoded as sRGB.

use std::collections::BTreeMap;

use wgpu::TextureFormat;

use crate::device::{
    bindings::{self, SAMPLER, TEXTURE},
    gpu::Gpu,
    pipeline::{Attachments, LIGHT, Pipeline, Program, Variant},
    recording::{NOTHING, Recorder, attach, draw_full_screen},
    targets::{Derived, Surface},
};

pub struct CopyPass {
    layout: wgpu::BindGroupLayout,
    program: Program,
    halving: Pipeline,
    to_canvas: BTreeMap<Attachments, Pipeline>,
    encoding: Derived<TextureFormat, Pipeline>,
}

impl CopyPass {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = bindings::layout(&gpu.device, wgpu::ShaderStages::FRAGMENT, &[TEXTURE, SAMPLER]);
        let program =
            Program::new(gpu, "copy", &[include_str!("copy.wgsl"), include_str!("taps.wgsl")], &[&layout]);
        let halving = program.render(gpu, Variant::full_screen("halve", LIGHT));
        Self { layout, program, halving, to_canvas: BTreeMap::new(), encoding: Derived::default() }
    }

    /// Resolves it if it is multisampled, and fills every level.
    pub fn copy_light(&self, recorder: &mut Recorder, from: &wgpu::TextureView, to: &Surface) {
        self.copy_sharp_light(recorder, from, to);
        self.make_mipmaps(recorder, to);
    }

    /// The same for the first level alone.
    pub fn copy_sharp_light(&self, recorder: &mut Recorder, from: &wgpu::TextureView, to: &Surface) {
        if from.texture().sample_count() > 1 {
            recorder.resolve(from, &to.slices[0]);
        } else {
            recorder.copy_texture(from, &to.whole);
        }
    }

    /// Fills each level of a texture of light from the one before.
    pub fn make_mipmaps(&self, recorder: &mut Recorder, surface: &Surface) {
        for [larger, smaller] in surface.slices.array_windows() {
            recorder.fill(
                "mipmaps",
                attach(smaller, NOTHING),
                &self.halving,
                &self.reading(recorder.gpu, larger),
            );
        }
    }

    pub fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        attachments: Attachments,
        from: &wgpu::TextureView,
    ) {
        let group = self.reading(gpu, from);
        let make =
            || self.program.render(gpu, Variant { blend: None, ..Variant::over("as_it_is", attachments) });
        draw_full_screen(gpu, pass, self.to_canvas.entry(attachments).or_insert_with(make), &group);
    }

    /// For an output that does not encode sRGB by itself.
    pub fn encode(
        &mut self,
        recorder: &mut Recorder,
        picture: &wgpu::TextureView,
        output: &wgpu::TextureView,
    ) {
        let group = self.reading(recorder.gpu, picture);
        let pipeline = self.encoding.get(output.texture().format(), |&format| {
            // A float surface is shown as linear light.
            let fragment = if format == LIGHT { "as_it_is" } else { "as_srgb" };
            self.program.render(recorder.gpu, Variant::full_screen(fragment, format))
        });
        recorder.fill("encode", attach(output, Some(wgpu::Color::BLACK)), pipeline, &group);
    }

    fn reading(&self, gpu: &Gpu, source: &wgpu::TextureView) -> wgpu::BindGroup {
        gpu.bind(&self.layout, &[source.into(), (&gpu.smooth).into()])
    }
}
