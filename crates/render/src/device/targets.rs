use std::{collections::BTreeMap, rc::Rc};

use fusee_math::UVec2;
use wgpu::TextureUsages;

use super::{
    gpu::{Gpu, TextureShape},
    pipeline::{DEPTH_FORMAT, FINISH_FORMAT, FOUR_WORDS, Format, LIGHT, PREPASS_FORMAT, SILHOUETTE_SAMPLES},
};

/// Frames without use after which a target is freed.
const IDLE_FRAMES: u64 = 600;

/// A texture that passes draw to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TargetId {
    /// A stage's light, premultiplied by coverage, with every sample kept for the tone map.
    Stage(usize),
    /// What glows on a stage.
    StageGlow(usize),
    Depth,
    /// The normals and the motion of meshes.
    Prepass,
    /// What global illumination needs to know of their materials.
    Finishes,
    /// A stage's light after TAA, for what is drawn over it.
    Resolved(usize),
    /// The depth that goes with that, which has no jitter.
    ResolvedDepth,
    /// The same for the solid things alone, for effects to read.
    EffectDepth(usize),
    /// The volumetric fog of a mirror.
    Froxels,
    /// The BRDF lookup table with the sums of volumetric fog.
    Tables,
    /// The distance, the normal and the motion of each pixel that a stage shows.
    Surfaces(usize),
    /// The greatest blur in each square of those.
    BlurTiles,
    /// The wider part of the depth of field, at half the resolution.
    FarDefocus,
    /// The lens and a stage's effects write its light to these two in turn.
    Lens(usize, bool),
    /// The depth of what has one style of outline.
    Silhouette,
    /// The steps of an outline write to these two in turn.
    Dilation(bool),
    /// A stage's outlines, for laying over its tone-mapped picture.
    Outlines(usize),
    /// That of a stage's solid things, with one sample, for shaders to read.
    SolidDepth(usize),
    /// The steps of ambient occlusion write to these two in turn.
    Occlusion(bool),
    /// A sky's clouds, before they are coloured.
    Clouds,
    /// How much of the sun's disc is in sight.
    ShownSun,
    /// The depth of what lies behind the sea.
    SeaBed,
    /// What shows through glass and water.
    Backdrop,
    /// What shows in one plane of mirrors.
    Reflection(usize),
    /// Layers of tile maps, blended as sRGB values.
    MapSheet(usize),
    /// What glows in the whole frame.
    Glow,
    /// Where glow is drawn before it is resolved.
    MultisampledGlow(u32),
    Bloom(u32),
    MultisampledDisplay(Format, u32),
    /// What the first effect reads.
    Picture(Format),
    /// Effects write to these two in turn.
    Effect(bool),
    /// Stands in for an output that is not sRGB.
    Display,
}

/// A texture with the views that passes need.
pub struct Surface {
    pub whole: wgpu::TextureView,
    /// Each mip level, or each layer.
    pub slices: Vec<wgpu::TextureView>,
}

impl Surface {
    pub fn new(texture: &wgpu::Texture) -> Self {
        let is_layered = texture.depth_or_array_layers() > 1;
        let slice = |index| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_mip_level: if is_layered { 0 } else { index },
                mip_level_count: Some(1),
                base_array_layer: if is_layered { index } else { 0 },
                array_layer_count: Some(1),
                ..Default::default()
            })
        };
        let slices = (0..texture.mip_level_count().max(texture.depth_or_array_layers())).map(slice).collect();
        Self { whole: texture.create_view(&Default::default()), slices }
    }

    pub fn size(&self) -> UVec2 {
        size_of_view(&self.whole)
    }
}

pub fn size_of_view(view: &wgpu::TextureView) -> UVec2 {
    UVec2::new(view.texture().width(), view.texture().height())
}

/// Each is made when a frame first needs it at a size.
#[derive(Default)]
pub struct Targets {
    /// Those of each pixel of a stage.
    pub samples: u32,
    /// Each with the frame that last used it.
    made: BTreeMap<(TargetId, [u32; 2]), (Rc<Surface>, u64)>,
    frame: u64,
}

impl Targets {
    pub fn begin_frame(&mut self, samples: u32) {
        if self.samples != samples {
            *self = Self { samples, ..Self::default() };
        }
        self.frame += 1;
        self.made.retain(|_, (_, last_used)| *last_used + IDLE_FRAMES > self.frame);
    }

    pub fn get(&mut self, gpu: &Gpu, target: TargetId, size: UVec2) -> Rc<Surface> {
        if !self.made.contains_key(&(target, size.into())) {
            // A window that is being resized must not leave all its sizes behind.
            self.made.retain(|(other, _), (_, last_used)| *other != target || *last_used + 2 > self.frame);
        }
        let make = || (Rc::new(make(gpu, target, size, self.samples)), 0);
        let (surface, last_used) = self.made.entry((target, size.into())).or_insert_with(make);
        *last_used = self.frame;
        surface.clone()
    }

    pub fn view(&mut self, gpu: &Gpu, target: TargetId, size: UVec2) -> wgpu::TextureView {
        self.get(gpu, target, size).whole.clone()
    }
}

fn make(gpu: &Gpu, target: TargetId, size: UVec2, samples: u32) -> Surface {
    let (plain, multisampled) = (TextureShape::PLAIN, TextureShape { samples, ..TextureShape::PLAIN });
    let (format, shape, is_read) = match target {
        TargetId::Stage(_) => (LIGHT, multisampled, true),
        TargetId::Depth => (DEPTH_FORMAT, multisampled, true),
        TargetId::SeaBed if samples > 1 => (wgpu::TextureFormat::R32Float, plain, true),
        TargetId::SolidDepth(_) | TargetId::ResolvedDepth | TargetId::EffectDepth(_) | TargetId::SeaBed => {
            (DEPTH_FORMAT, plain, true)
        }
        TargetId::Prepass | TargetId::Surfaces(_) => (PREPASS_FORMAT, plain, true),
        TargetId::Silhouette => (DEPTH_FORMAT, TextureShape { samples: SILHOUETTE_SAMPLES, ..plain }, true),
        TargetId::Froxels
        | TargetId::Tables
        | TargetId::BlurTiles
        | TargetId::Lens(..)
        | TargetId::Dilation(_)
        | TargetId::Outlines(_) => (LIGHT, plain, true),
        TargetId::FarDefocus => (FOUR_WORDS, plain, true),
        TargetId::Finishes => (FINISH_FORMAT, plain, true),
        TargetId::Occlusion(_) => (wgpu::TextureFormat::Rg32Uint, plain, true),
        TargetId::Backdrop | TargetId::Reflection(_) => (LIGHT, TextureShape::mipmapped(size), true),
        TargetId::StageGlow(_) | TargetId::Glow | TargetId::Bloom(_) | TargetId::Effect(_) => {
            (LIGHT, plain, true)
        }
        TargetId::Resolved(_) | TargetId::MapSheet(_) | TargetId::Clouds | TargetId::ShownSun => {
            (LIGHT, plain, true)
        }
        TargetId::MultisampledGlow(samples) => (LIGHT, TextureShape { samples, ..plain }, false),
        TargetId::MultisampledDisplay(format, samples) => {
            (format.into(), TextureShape { samples, ..plain }, false)
        }
        TargetId::Picture(format) => (format.into(), plain, true),
        TargetId::Display => (Format::Rgba.into(), plain, true),
    };
    let mut usage = TextureUsages::RENDER_ATTACHMENT;
    usage.set(TextureUsages::TEXTURE_BINDING, is_read);
    usage.set(TextureUsages::STORAGE_BINDING, target == TargetId::Tables);
    usage.set(
        TextureUsages::COPY_SRC,
        matches!(target, TargetId::Depth | TargetId::Stage(_) | TargetId::Resolved(_)) && samples == 1,
    );
    usage.set(
        TextureUsages::COPY_DST,
        matches!(
            target,
            TargetId::SolidDepth(_)
                | TargetId::SeaBed
                | TargetId::Resolved(_)
                | TargetId::StageGlow(_)
                | TargetId::Backdrop
                | TargetId::Reflection(_)
        ),
    );
    Surface::new(&gpu.texture(&format!("{target:?}"), size, format, usage, shape))
}

/// Something made from other things, and made again when they are replaced.
pub struct Derived<K, V>(Option<(K, V)>);

impl<K, V> Default for Derived<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V> Derived<K, V> {
    pub fn current(&self) -> Option<&V> {
        self.0.as_ref().map(|(_, value)| value)
    }

    pub fn get(&mut self, from: K, make: impl FnOnce(&K) -> V) -> &V {
        self.0.take_if(|(known, _)| *known != from);
        let (_, value) = self.0.get_or_insert_with(|| {
            let value = make(&from);
            (from, value)
        });
        value
    }
}
