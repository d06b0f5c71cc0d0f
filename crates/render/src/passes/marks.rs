//! Draws billboards, text and lines.

use std::collections::BTreeMap;

use fusee_base::Result;
use fusee_draw::{Frame, lists::Mark};
use wgpu::{BlendState, BufferUsages, CompareFunction};

use super::queue::MarkRun;
use crate::{
    canvas::{sprite_source, upload_curves},
    device::{
        bindings::{self, Bound, STORAGE, TEXTURE},
        gpu::Gpu,
        pipeline::{ADDING, LIGHT, Pipeline, Program, Variant, depth_state},
    },
    features::ViewFeatures,
    resident::images::Images,
    shading::{source_without_material, state::Purpose, surroundings::Seen},
};

pub struct MarksPass {
    layout: wgpu::BindGroupLayout,
    image_layout: wgpu::BindGroupLayout,
    program: Program,
    pipelines: BTreeMap<(Purpose, u16, ViewFeatures), Pipeline>,
}

impl MarksPass {
    pub fn new(gpu: &Gpu, surroundings: &wgpu::BindGroupLayout) -> Self {
        let stages = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let layout = bindings::layout(&gpu.device, stages, &[STORAGE, TEXTURE, STORAGE]);
        let image_layout = bindings::layout(&gpu.device, stages, &[TEXTURE]);
        let sources = [&source_without_material(), &sprite_source(), include_str!("marks.wgsl")];
        let program = Program::new(gpu, "marks", &sources, &[surroundings, &layout, &image_layout]);
        Self { layout, image_layout, program, pipelines: BTreeMap::new() }
    }

    /// Sends the marks to the GPU, and gives their bind group.
    pub fn upload(gpu: &Gpu, frame: &Frame, images: &mut Images, marks: &[Mark]) -> Result<[Bound; 3]> {
        let font =
            if marks.iter().any(|mark| mark.kind() == Mark::GLYPH) { images.font(gpu) } else { &gpu.blank };
        let (marks, curves) = (
            gpu.upload("billboards, letters and lines", BufferUsages::STORAGE, marks)?,
            upload_curves(gpu, frame)?,
        );
        Ok([(&marks).into(), font.into(), (&curves).into()])
    }

    pub fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        (purpose, seen): (Purpose, &Seen),
        run: &MarkRun,
        (bound, image): (&[Bound; 3], &wgpu::TextureView),
    ) {
        // Other features are looked up at run time, so that few pipelines are needed.
        let of_light = ViewFeatures::SKY
            | ViewFeatures::lighting()
                .without(ViewFeatures::OCCLUDED | ViewFeatures::SOFT_SHADOWS | ViewFeatures::CONTACT_SHADOWS);
        let is_lit = run.style & Mark::LIT != 0 && matches!(purpose, Purpose::Light(_));
        let features = seen.features & (ViewFeatures::SUBMERGED | of_light.when(is_lit));
        let pipeline = self
            .pipelines
            .entry((purpose, run.style, features))
            .or_insert_with(|| self.program.render(gpu, variant(purpose, run.style, features)));
        pass.set_pipeline(gpu.compiler.wait(pipeline));
        pass.set_bind_group(0, &seen.group, &[]);
        pass.set_bind_group(1, &gpu.bind(&self.layout, bound), &[]);
        pass.set_bind_group(2, &gpu.bind(&self.image_layout, &[image.into()]), &[]);
        pass.draw(6 * run.range.start..6 * run.range.end, 0..1);
    }
}

fn variant(purpose: Purpose, style: u16, features: ViewFeatures) -> Variant {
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
        Purpose::Shadow | Purpose::Depth | Purpose::Silhouette | Purpose::Prepass | Purpose::Finish => {
            Variant { formats: Vec::new(), ..Variant::full_screen("cut_mark", LIGHT) }
        }
    };
    let compare = match has(Mark::X_RAY) {
        true => CompareFunction::Always,
        false if features.has(ViewFeatures::SUBMERGED) => CompareFunction::Less,
        false => CompareFunction::GreaterEqual,
    };
    let depth = Some(depth_state(
        compare,
        style & !Mark::LIT == Mark::CUT_OUT && !matches!(purpose, Purpose::Glow(_)),
    ));
    Variant {
        vertex: "place_mark",
        constants: vec![
            ("CUT_OUT", f64::from(has(Mark::CUT_OUT))),
            ("IS_LIT", f64::from(has(Mark::LIT))),
            ("VIEW_FEATURES", f64::from(features.0)),
        ],
        depth,
        ..variant
    }
}
