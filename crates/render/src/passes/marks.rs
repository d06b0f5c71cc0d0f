//! Draws billboards, text and lines.

use std::collections::BTreeMap;

use fusee_base::Result;
use fusee_draw::{Frame, lists::Mark};
use wgpu::{BlendState, BufferUsages, CompareFunction};

use super::queue::MarkRun;
use crate::{
    canvas::{sprite_source, upload_curves},
    device::{
        bindings::{self, Bound, SAMPLER, STORAGE, TEXTURE, UNIFORM},
        gpu::Gpu,
        pipeline::{ADDING, LIGHT, Pipeline, Program, Variant, depth_state},
    },
    resident::images::Images,
    shading::state::Purpose,
    view::view_source,
};

pub struct MarksPass {
    layout: wgpu::BindGroupLayout,
    image_layout: wgpu::BindGroupLayout,
    program: Program,
    pipelines: BTreeMap<(Purpose, u16), Pipeline>,
}

impl MarksPass {
    pub fn new(gpu: &Gpu) -> Self {
        let stages = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let layout = bindings::layout(&gpu.device, stages, &[UNIFORM, STORAGE, TEXTURE, SAMPLER, STORAGE]);
        let image_layout = bindings::layout(&gpu.device, stages, &[TEXTURE]);
        let sources = [&view_source(), &sprite_source(), include_str!("marks.wgsl")];
        let program = Program::new(gpu, "marks", &sources, &[&layout, &image_layout]);
        Self { layout, image_layout, program, pipelines: BTreeMap::new() }
    }

    /// Sends the marks to the GPU, and gives their first bind group, which starts with the view.
    pub fn upload(
        gpu: &Gpu,
        frame: &Frame,
        images: &mut Images,
        view: &wgpu::Buffer,
        marks: &[Mark],
    ) -> Result<[Bound; 5]> {
        let font =
            if marks.iter().any(|mark| mark.kind() == Mark::GLYPH) { images.font(gpu) } else { &gpu.blank };
        let (marks, curves) = (
            gpu.upload("billboards, letters and lines", BufferUsages::STORAGE, marks)?,
            upload_curves(gpu, frame)?,
        );
        Ok([view.into(), (&marks).into(), font.into(), (&gpu.smooth).into(), (&curves).into()])
    }

    pub fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        purpose: Purpose,
        run: &MarkRun,
        (bound, image): (&[Bound; 5], &wgpu::TextureView),
    ) {
        let pipeline = self
            .pipelines
            .entry((purpose, run.style))
            .or_insert_with(|| self.program.render(gpu, variant(purpose, run.style)));
        pass.set_pipeline(gpu.compiler.wait(pipeline));
        pass.set_bind_group(0, &gpu.bind(&self.layout, bound), &[]);
        pass.set_bind_group(1, &gpu.bind(&self.image_layout, &[image.into()]), &[]);
        pass.draw(6 * run.range.start..6 * run.range.end, 0..1);
    }
}

fn variant(purpose: Purpose, style: u16) -> Variant {
    let has = |flag| style & flag != 0;
    let over = |fragment, samples, blend| Variant {
        samples,
        blend: Some(blend),
        ..Variant::full_screen(fragment, LIGHT)
    };
    let variant = match purpose {
        Purpose::Light(samples) if has(Mark::ADDITIVE) => over("shade_mark", samples, ADDING),
        Purpose::Light(samples) => over("shade_mark", samples, BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        Purpose::Glow(samples) => over("mark_glow", samples, BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        Purpose::Shadow | Purpose::Depth | Purpose::Prepass => {
            Variant { formats: Vec::new(), ..Variant::full_screen("cut_mark", LIGHT) }
        }
    };
    let compare = if has(Mark::X_RAY) { CompareFunction::Always } else { CompareFunction::GreaterEqual };
    let depth = Some(depth_state(compare, style == Mark::CUT_OUT && !matches!(purpose, Purpose::Glow(_))));
    Variant {
        vertex: "place_mark",
        constants: vec![("CUT_OUT", f64::from(has(Mark::CUT_OUT)))],
        depth,
        ..variant
    }
}
