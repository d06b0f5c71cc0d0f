//! Lays a stage over what is behind it, fitted to the screen's range.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use fusee_draw::{Look, ToneMap};
use fusee_math::{Color, UVec2, Vec2};

use crate::{
    device::{
        bindings::{self, MULTISAMPLED, TEXTURE, UNIFORM},
        gpu::Gpu,
        pipeline::{Attachments, Pipeline, Program, Variant},
        recording::draw_full_screen,
    },
    view::request::Lit,
};

/// `Layer` of `tone_map.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    background: Color,
    behind: Color,
    origin: Vec2,
    tone_map: u32,
    glows: u32,
    has_outlines: u32,
    threshold: f32,
    padding: [u32; 2],
}

/// How a shader binds a stage's light, and the WGSL that declares its `StageTexture` and `SAMPLES`.
pub fn stage_texture(samples: u32) -> (wgpu::BindingType, String) {
    let (binding, kind) =
        if samples > 1 { (MULTISAMPLED, "texture_multisampled_2d") } else { (TEXTURE, "texture_2d") };
    (binding, format!("alias StageTexture = {kind}<f32>; const SAMPLES = {samples};"))
}

pub struct ToneMapPass {
    layout: wgpu::BindGroupLayout,
    program: Program,
    pipelines: BTreeMap<(Attachments, bool), Pipeline>,
    no_gain: wgpu::Buffer,
}

impl ToneMapPass {
    /// `samples` are those of the stages that it reads.
    pub fn new(gpu: &Gpu, samples: u32) -> Self {
        let (stage, prelude) = stage_texture(samples);
        let layout = bindings::layout(
            &gpu.device,
            wgpu::ShaderStages::FRAGMENT,
            &[stage, TEXTURE, UNIFORM, TEXTURE, UNIFORM],
        );
        let program = Program::new(gpu, "tone map", &[&prelude, include_str!("tone_map.wgsl")], &[&layout]);
        let no_gain = gpu.buffer_with("gain", &[1.0_f32; 4], wgpu::BufferUsages::UNIFORM);
        Self { layout, program, pipelines: BTreeMap::new(), no_gain }
    }

    pub fn pipeline(&mut self, gpu: &Gpu, attachments: Attachments, blends: bool) -> &Pipeline {
        let over = || Variant::over("lay_over", attachments);
        let variant =
            || if blends { over() } else { Variant { fragment: Some("replace"), blend: None, ..over() } };
        self.pipelines.entry((attachments, blends)).or_insert_with(|| self.program.render(gpu, variant()))
    }

    /// `whole` is the size of what the pass draws on. Given the colour `behind` it, it replaces all that is there.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        attachments: Attachments,
        lit: &Lit,
        (look, behind): (&Look, Option<Color>),
        whole: UVec2,
    ) {
        let uniform = Uniform {
            background: lit.background.times(lit.background.a),
            behind: behind.map_or(Color::TRANSPARENT, |color| color.times(color.a)),
            origin: lit.origin.as_vec2(),
            tone_map: look.tone_map as u32,
            glows: lit.glow.is_some().into(),
            has_outlines: lit.outlines.is_some().into(),
            threshold: look.bloom_threshold.map_or(1e30, |threshold| threshold.max(0.0)),
            padding: [0; 2],
        };
        let (uniform, glow) = (gpu.uniform("tone maps", &uniform), lit.glow.as_ref().unwrap_or(&gpu.blank));
        let (outlines, gain) =
            (lit.outlines.as_ref().unwrap_or(&gpu.blank), lit.gain.as_ref().unwrap_or(&self.no_gain));
        let group = gpu.bind(
            &self.layout,
            &[(&lit.light).into(), glow.into(), (&uniform).into(), outlines.into(), gain.into()],
        );
        // A pixel wider, and the shader trims it: Mesa's software rasteriser cuts multisampled pixels in half.
        let size = lit.size();
        let (min, max) = (lit.origin.saturating_sub(UVec2::ONE), (lit.origin + size + 1).min(whole));
        pass.set_scissor_rect(min.x, min.y, max.x - min.x, max.y - min.y);
        draw_full_screen(gpu, pass, self.pipeline(gpu, attachments, behind.is_none()), &group);
        pass.set_scissor_rect(0, 0, whole.x, whole.y);
    }
}

/// Light that comes out near this colour, so that the background looks the same in a mirror as beside it.
pub fn before_tone_map(color: Color, tone_map: ToneMap) -> Color {
    let Color { r, g, b, a } = color;
    let darkest = r.min(g).min(b).max(0.0);
    // Undoes the toe of `neutral`. The filmic ones change every colour, as they are meant to.
    let offset = if tone_map == ToneMap::Neutral {
        (darkest.min(0.04) / 6.25).sqrt() - darkest.min(0.04)
    } else {
        0.0
    };
    Color::linear(r + offset, g + offset, b + offset).alpha(a)
}
