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
        let program =
            Program::new(gpu, "bloom", &[include_str!("bloom.wgsl"), include_str!("taps.wgsl")], &[&layout]);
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

    /// Gives the blurred glow, to draw with [`adding`](Self::adding).
    pub fn blur(
        &self,
        recorder: &mut Recorder,
        targets: &mut Targets,
        size: UVec2,
        strength: f32,
    ) -> wgpu::BindGroup {
        let gpu = recorder.gpu;
        let strength = gpu.uniform("bloom strengths", &[strength; 4]);
        let mut level = |halvings: u32| {
            let target = if halvings == 0 { TargetId::Glow } else { TargetId::Bloom(halvings) };
            targets.view(gpu, target, size.map(|side| side.div_ceil(1 << halvings)))
        };
        let reading = |view: wgpu::TextureView| {
            gpu.bind(&self.layout, &[(&view).into(), (&gpu.smooth).into(), (&strength).into()])
        };
        let smallest = (size.y / SMALLEST_HEIGHT).max(2).ilog2();
        for from in 0..smallest {
            let pipeline = if from == 0 { &self.first_halving } else { &self.halving };
            recorder.fill("bloom", attach(&level(from + 1), NOTHING), pipeline, &reading(level(from)));
        }
        for to in (1..smallest).rev() {
            recorder.fill("bloom", attach(&level(to), None), &self.doubling, &reading(level(to + 1)));
        }
        reading(level(1))
    }

    pub fn adding(&mut self, gpu: &Gpu, attachments: Attachments) -> &Pipeline {
        let make =
            || self.program.render(gpu, Variant { blend: Some(SCREEN), ..Variant::over("add", attachments) });
        self.adding.entry(attachments).or_insert_with(make)
    }
}
