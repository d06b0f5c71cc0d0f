//! Lays a stage over what is behind it, fitted to the screen's range.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use fusee_draw::{Look, ToneMap};
use fusee_math::{Color, UVec2, Vec2};

use crate::{
    device::{
        bindings::{self, MULTISAMPLED, SAMPLER, TEXTURE, UNIFORM},
        gpu::Gpu,
        pipeline::{Attachments, LIGHT, Pipeline, Program, Variant},
        recording::{NOTHING, Recorder, attach, draw_full_screen},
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
    bloom: f32,
    padding: u32,
}

/// How a shader binds a stage's light, and the WGSL that declares its `StageTexture` and `SAMPLES`.
pub fn stage_texture(samples: u32) -> (wgpu::BindingType, String) {
    let (binding, kind) =
        if samples > 1 { (MULTISAMPLED, "texture_multisampled_2d") } else { (TEXTURE, "texture_2d") };
    (binding, format!("alias StageTexture = {kind}<f32>; const SAMPLES = {samples};"))
}

/// What a stage needs that covers the picture, and so replaces all that is there.
#[derive(Clone, Copy)]
pub struct Replacing<'a> {
    pub behind: Color,
    /// The blurred glow, if the stage is to add its own bloom.
    pub bloom: Option<&'a wgpu::TextureView>,
}

pub struct ToneMapPass {
    layout: wgpu::BindGroupLayout,
    program: Program,
    pipelines: BTreeMap<(Attachments, bool), Pipeline>,
    halving: Option<Pipeline>,
    no_gain: wgpu::Buffer,
}

impl ToneMapPass {
    /// `samples` are those of the stages that it reads.
    pub fn new(gpu: &Gpu, samples: u32) -> Self {
        let (stage, prelude) = stage_texture(samples);
        let layout = bindings::layout(
            &gpu.device,
            wgpu::ShaderStages::FRAGMENT,
            &[stage, TEXTURE, UNIFORM, TEXTURE, UNIFORM, SAMPLER, TEXTURE],
        );
        let of_one_sample = if samples == 1 { include_str!("stage_glow.wgsl") } else { "" };
        let sources = [&prelude, include_str!("tone_map.wgsl"), include_str!("glow.wgsl"), of_one_sample];
        let program = Program::new(gpu, "tone map", &sources, &[&layout]);
        let no_gain = gpu.buffer_with("gain", &[1.0_f32; 4], wgpu::BufferUsages::UNIFORM);
        Self { layout, program, pipelines: BTreeMap::new(), halving: None, no_gain }
    }

    pub fn pipeline(&mut self, gpu: &Gpu, attachments: Attachments, blends: bool) -> &Pipeline {
        let over = || Variant::over("lay_over", attachments);
        let variant =
            || if blends { over() } else { Variant { fragment: Some("replace"), blend: None, ..over() } };
        self.pipelines.entry((attachments, blends)).or_insert_with(|| self.program.render(gpu, variant()))
    }

    /// Only for stages with one sample.
    pub fn halving(&mut self, gpu: &Gpu) -> &Pipeline {
        self.halving
            .get_or_insert_with(|| self.program.render(gpu, Variant::full_screen("halve_glow", LIGHT)))
    }

    /// Fills the first level of the bloom from a stage with one sample.
    pub fn halve_glow(&mut self, recorder: &mut Recorder, lit: &Lit, look: &Look, level: &wgpu::TextureView) {
        let gpu = recorder.gpu;
        let group = self.bind(gpu, lit, look, None);
        recorder.fill("bloom", attach(level, NOTHING), self.halving(gpu), &group);
    }

    /// `whole` is the size of what the pass draws on.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        attachments: Attachments,
        lit: &Lit,
        (look, replacing): (&Look, Option<Replacing>),
        whole: UVec2,
    ) {
        let group = self.bind(gpu, lit, look, replacing);
        // A pixel wider, and the shader trims it: Mesa's software rasteriser cuts multisampled pixels in half.
        let size = lit.size();
        let (min, max) = (lit.origin.saturating_sub(UVec2::ONE), (lit.origin + size + 1).min(whole));
        pass.set_scissor_rect(min.x, min.y, max.x - min.x, max.y - min.y);
        draw_full_screen(gpu, pass, self.pipeline(gpu, attachments, replacing.is_none()), &group);
        pass.set_scissor_rect(0, 0, whole.x, whole.y);
    }

    fn bind(&self, gpu: &Gpu, lit: &Lit, look: &Look, replacing: Option<Replacing>) -> wgpu::BindGroup {
        let (behind, bloom) = (replacing.map(|it| it.behind), replacing.and_then(|it| it.bloom));
        let uniform = Uniform {
            background: lit.background.times(lit.background.a),
            behind: behind.map_or(Color::TRANSPARENT, |color| color.times(color.a)),
            origin: lit.origin.as_vec2(),
            tone_map: look.tone_map as u32,
            glows: lit.glow.is_some().into(),
            has_outlines: lit.outlines.is_some().into(),
            threshold: look.bloom_threshold.map_or(1e30, |threshold| threshold.max(0.0)),
            bloom: if bloom.is_some() { look.bloom } else { 0.0 },
            padding: 0,
        };
        let (uniform, glow) = (gpu.uniform("tone maps", &uniform), lit.glow.as_ref().unwrap_or(&gpu.blank));
        let (outlines, gain) =
            (lit.outlines.as_ref().unwrap_or(&gpu.blank), lit.gain.as_ref().unwrap_or(&self.no_gain));
        let (light, bloom) = (&lit.light, bloom.unwrap_or(&gpu.blank));
        gpu.bind(
            &self.layout,
            &[
                light.into(),
                glow.into(),
                (&uniform).into(),
                outlines.into(),
                gain.into(),
                (&gpu.smooth).into(),
                bloom.into(),
            ],
        )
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
