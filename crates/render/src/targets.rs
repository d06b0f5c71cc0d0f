use std::collections::BTreeMap;

use fusee_math::UVec2;

use crate::{
    gpu::{Gpu, TextureShape},
    pipeline::Format,
};

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// A picture-sized texture that passes draw to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    /// The stage's light, premultiplied by coverage, with every sample kept for the tone map.
    Stage,
    Depth,
    /// What glows on the stage.
    StageGlow,
    /// What glows in the whole frame.
    Glow,
    /// Where either of those two is drawn before it is resolved.
    MultisampledGlow,
    MultisampledDisplay(Format),
    /// Stands in for an output that is not sRGB.
    Display,
}

/// The targets of one size and sample count, each made when a frame first needs it.
#[derive(Default)]
pub struct Targets {
    pub size: UVec2,
    pub samples: u32,
    views: BTreeMap<Target, wgpu::TextureView>,
}

impl Targets {
    pub fn fit(&mut self, size: UVec2, samples: u32) {
        if (self.size, self.samples) != (size, samples) {
            *self = Self { size, samples, views: BTreeMap::new() };
        }
    }

    pub fn get(&mut self, gpu: &Gpu, target: Target) -> wgpu::TextureView {
        let make = || {
            let (format, samples, is_read) = match target {
                Target::Stage => (Format::Light.into(), self.samples, true),
                Target::Depth => (DEPTH_FORMAT, self.samples, false),
                Target::StageGlow | Target::Glow => (Format::Light.into(), 1, true),
                Target::MultisampledGlow => (Format::Light.into(), self.samples, false),
                Target::MultisampledDisplay(format) => (format.into(), self.samples, false),
                Target::Display => (Format::Rgba.into(), 1, true),
            };
            let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
            usage.set(wgpu::TextureUsages::TEXTURE_BINDING, is_read);
            let shape = TextureShape { levels: 1, samples };
            gpu.texture(&format!("{target:?}"), self.size, format, usage, shape)
                .create_view(&Default::default())
        };
        self.views.entry(target).or_insert_with(make).clone()
    }

    /// The target, if frames are multisampled.
    pub fn multisampled(&mut self, gpu: &Gpu, target: Target) -> Option<wgpu::TextureView> {
        (self.samples > 1).then(|| self.get(gpu, target))
    }
}

/// Something made from targets, and made again when they are replaced.
pub struct Derived<K, V>(Option<(K, V)>);

impl<K, V> Default for Derived<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V> Derived<K, V> {
    pub fn get(&mut self, from: K, make: impl FnOnce(&K) -> V) -> &V {
        self.0.take_if(|(known, _)| *known != from);
        let (_, value) = self.0.get_or_insert_with(|| {
            let value = make(&from);
            (from, value)
        });
        value
    }
}
