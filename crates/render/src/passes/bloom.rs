//! Blurs what glows, by halving it again and again and adding the levels back up.

use std::collections::BTreeMap;

use fusee_math::UVec2;
use wgpu::{BindingResource, BlendComponent, BlendFactor, BlendOperation, BlendState};

use crate::{
    gpu::{Gpu, TextureShape},
    pipeline::{self, Attachments, Format, SAMPLER, Shader, TEXTURE, UNIFORM, Variant},
    targets::Derived,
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

struct Level {
    view: wgpu::TextureView,
    /// For reading it.
    group: wgpu::BindGroup,
}

pub struct BloomPass {
    layout: wgpu::BindGroupLayout,
    shader: Shader,
    sampler: wgpu::Sampler,
    strength: wgpu::Buffer,
    first_halving: wgpu::RenderPipeline,
    halving: wgpu::RenderPipeline,
    doubling: wgpu::RenderPipeline,
    adding: BTreeMap<Attachments, wgpu::RenderPipeline>,
    /// The glow target itself, then its halves.
    levels: Derived<wgpu::TextureView, Vec<Level>>,
}

impl BloomPass {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = pipeline::group_layout(gpu, wgpu::ShaderStages::FRAGMENT, &[TEXTURE, SAMPLER, UNIFORM]);
        let shader = Shader::new(gpu, "bloom", &[include_str!("bloom.wgsl")], &[&layout]);
        let attachments = Attachments { format: Format::Light, samples: 1, glow: false };
        let make = |fragment, blend| shader.render(gpu, attachments, Variant::full_screen(fragment, blend));
        Self {
            first_halving: make("halve_valid", None),
            halving: make("halve", None),
            doubling: make("double_up", Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING)),
            sampler: pipeline::smooth_sampler(gpu, wgpu::AddressMode::ClampToEdge),
            strength: gpu.buffer_with("bloom strength", &[0.0_f32; 4], wgpu::BufferUsages::UNIFORM),
            adding: BTreeMap::new(),
            levels: Derived::default(),
            layout,
            shader,
        }
    }

    /// Gives the blurred glow, for [`add`](Self::add).
    pub fn blur(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        glow: wgpu::TextureView,
        strength: f32,
    ) -> wgpu::BindGroup {
        gpu.queue.write_buffer(&self.strength, 0, bytemuck::bytes_of(&strength));
        let levels = self.levels.get(glow, |glow| {
            let level = |view: wgpu::TextureView| {
                let texture = BindingResource::TextureView(&view);
                let resources =
                    [texture, BindingResource::Sampler(&self.sampler), self.strength.as_entire_binding()];
                Level { group: pipeline::group(gpu, &self.layout, resources), view }
            };
            let size = UVec2::new(glow.texture().width(), glow.texture().height());
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
            let halves = (1..=(size.y / SMALLEST_HEIGHT).max(2).ilog2()).map(|halvings| {
                let size = size.map(|side| side.div_ceil(1 << halvings));
                gpu.texture("bloom", size, Format::Light.into(), usage, TextureShape::PLAIN)
                    .create_view(&Default::default())
            });
            [glow.clone()].into_iter().chain(halves).map(level).collect()
        });
        let mut filter = |pipeline, from: &Level, to: &Level, clear| {
            let mut pass =
                pipeline::begin(gpu, encoder, "bloom", pipeline::attach(&to.view, clear), None, None);
            pipeline::draw_full_screen(&mut pass, pipeline, &from.group);
        };
        for (index, [larger, smaller]) in levels.array_windows().enumerate() {
            let pipeline = if index == 0 { &self.first_halving } else { &self.halving };
            filter(pipeline, larger, smaller, Some(wgpu::Color::TRANSPARENT));
        }
        levels[1..]
            .array_windows()
            .rev()
            .for_each(|[larger, smaller]| filter(&self.doubling, smaller, larger, None));
        levels[1].group.clone()
    }

    pub fn add(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        attachments: Attachments,
        blurred: &wgpu::BindGroup,
    ) {
        let make = || self.shader.render(gpu, attachments, Variant::full_screen("add", Some(SCREEN)));
        pipeline::draw_full_screen(pass, self.adding.entry(attachments).or_insert_with(make), blurred);
    }
}
