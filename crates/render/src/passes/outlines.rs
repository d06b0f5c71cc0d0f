//! Draws lines around silhouettes.

use bytemuck::{Pod, Zeroable};
use fusee_draw::OutlineStyle;
use fusee_math::Color;
use wgpu::{BlendState, ShaderStages};

use crate::{
    device::{
        bindings::{self, DEPTH, MULTISAMPLED_DEPTH, TEXTURE, UNIFORM},
        gpu::Gpu,
        pipeline::{LIGHT, Pipeline, Program, Variant},
        recording::{NOTHING, Recorder, attach},
        targets::{TargetId, Targets, size_of_view},
    },
    view::view_source,
};

/// In logical pixels.
const WIDEST: f32 = 16.0;

/// `Outline` of `outlines.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    color: Color,
    width: f32,
    x_ray: u32,
    padding: [u32; 2],
}

pub struct OutlinePass {
    layout: wgpu::BindGroupLayout,
    steps: [Pipeline; 3],
}

impl OutlinePass {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = bindings::layout(
            &gpu.device,
            ShaderStages::FRAGMENT,
            &[UNIFORM, UNIFORM, MULTISAMPLED_DEPTH, DEPTH, TEXTURE],
        );
        let program =
            Program::new(gpu, "outlines", &[&view_source(), include_str!("outlines.wgsl")], &[&layout]);
        let steps =
            [("cover", None), ("across", None), ("down", Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING))]
                .map(|(fragment, blend)| {
                    program.render(gpu, Variant { blend, ..Variant::full_screen(fragment, LIGHT) })
                });
        Self { layout, steps }
    }

    /// Lays the line around a silhouette over `lines`. `scale` is the pixels in a logical one.
    pub fn draw(
        &self,
        recorder: &mut Recorder,
        targets: &mut Targets,
        view: &wgpu::Buffer,
        (style, scale): (OutlineStyle, f32),
        [silhouette, solid_depth, lines]: [&wgpu::TextureView; 3],
    ) {
        let (gpu, width) = (recorder.gpu, style.width.min(WIDEST) * scale);
        let uniform = gpu.uniform(
            "outlines",
            &Uniform { color: style.color, width, x_ray: style.x_ray.into(), padding: [0; 2] },
        );
        let [first, second] =
            [false, true].map(|turn| targets.view(gpu, TargetId::Dilation(turn), size_of_view(lines)));
        let steps = [
            (&gpu.blank, attach(&first, NOTHING)),
            (&first, attach(&second, NOTHING)),
            (&second, attach(lines, None)),
        ];
        for (pipeline, (source, target)) in self.steps.iter().zip(steps) {
            let bound =
                [view.into(), (&uniform).into(), silhouette.into(), solid_depth.into(), source.into()];
            recorder.fill("outlines", target, pipeline, &gpu.bind(&self.layout, &bound));
        }
    }
}
