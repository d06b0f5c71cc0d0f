//! Blurs what glows, by halving it again and again and adding the levels back up.

use std::collections::BTreeMap;

use fusee_math::UVec2;
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

use crate::device::{
    bindings::{self, SAMPLER, TEXTURE, UNIFORM},
    gpu::Gpu,
    pipeline::{Attachments, LIGHT, Pipeline, Program, Variant},
    recording::{NOTHING, Recorder, attach},
    targets::{TargetId, Targets},
};

/// Halving stops near this height, so that a glow covers the same share of a picture of any size.
const SMALLEST_HEIGHT: u32 = 10;

/// Brightens towards white without clipping, and leaves alpha alone.
const SCREEN: BlendState = BlendState {
    color: BlendComponent {
        src_factor: BlendFactor::One,
        dst_factor: BlendFactor::OneMinusSrc,
        operation: BlendOperation::Add,
    },
    alpha: BlendComponent::OVER,
};

pub struct BloomPass {
    layout: wgpu::BindGroupLayout,
    program: Program,
    first_halving: Pipeline,
    halving: Pipeline,
    doubling: Pipeline,
    adding: BTreeMap<Attachments, Pipeline>,
}

impl BloomPass {
    pub fn new(gpu: &Gpu) -> Self {
        let layout =
            bindings::layout(&gpu.device, wgpu::ShaderStages::FRAGMENT, &[TEXTURE, SAMPLER, UNIFORM]);
        let sources = [include_str!("bloom.wgsl"), include_str!("glow.wgsl"), include_str!("taps.wgsl")];
        let program = Program::new(gpu, "bloom", &sources, &[&layout]);
        let make =
            |fragment, blend| program.render(gpu, Variant { blend, ..Variant::full_screen(fragment, LIGHT) });
        Self {
            first_halving: make("halve_valid", None),
            halving: make("halve", None),
            doubling: make("double_up", Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING)),
            adding: BTreeMap::new(),
            layout,
            program,
        }
    }

    /// Blurs the glow target. Returns what to draw with [`adding`](Self::adding).
    pub fn blur(
        &self,
        recorder: &mut Recorder,
        targets: &mut Targets,
        size: UVec2,
        strength: f32,
    ) -> wgpu::BindGroup {
        let gpu = recorder.gpu;
        let strength = gpu.uniform("bloom strengths", &[strength; 4]);
        let (glow, halved) = (targets.view(gpu, TargetId::Glow, size), Self::level(gpu, targets, size, 1));
        recorder.fill(
            "bloom",
            attach(&halved, NOTHING),
            &self.first_halving,
            &self.reading(gpu, &glow, &strength),
        );
        self.spread(recorder, targets, size);
        self.reading(gpu, &halved, &strength)
    }

    /// The glow of a picture of this size, halved so many times.
    pub fn level(gpu: &Gpu, targets: &mut Targets, size: UVec2, halvings: u32) -> wgpu::TextureView {
        targets.view(gpu, TargetId::Bloom(halvings), size.map(|side| side.div_ceil(1 << halvings)))
    }

    /// Blurs level 1 in place.
    pub fn spread(&self, recorder: &mut Recorder, targets: &mut Targets, size: UVec2) {
        let gpu = recorder.gpu;
        let unused = gpu.uniform("bloom strengths", &[0.0_f32; 4]);
        let mut draw = |from, to, clear, pipeline| {
            let [from, to] = [from, to].map(|halvings| Self::level(gpu, targets, size, halvings));
            recorder.fill("bloom", attach(&to, clear), pipeline, &self.reading(gpu, &from, &unused));
        };
        let smallest = (size.y / SMALLEST_HEIGHT).max(2).ilog2();
        (1..smallest).for_each(|from| draw(from, from + 1, NOTHING, &self.halving));
        (1..smallest).rev().for_each(|to| draw(to + 1, to, None, &self.doubling));
    }

    fn reading(&self, gpu: &Gpu, view: &wgpu::TextureView, strength: &wgpu::Buffer) -> wgpu::BindGroup {
        gpu.bind(&self.layout, &[view.into(), (&gpu.smooth).into(), strength.into()])
    }

    pub fn adding(&mut self, gpu: &Gpu, attachments: Attachments) -> &Pipeline {
        let make =
            || self.program.render(gpu, Variant { blend: Some(SCREEN), ..Variant::over("add", attachments) });
        self.adding.entry(attachments).or_insert_with(make)
    }
}
