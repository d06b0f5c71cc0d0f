//! What global illumination keeps from frame to frame.

use fusee_math::{UVec2, uvec2};
use wgpu::{BufferUsages, TextureUsages};

use crate::{
    device::{
        gpu::{Gpu, TextureShape},
        pipeline::{FOUR_WORDS, LIGHT},
        targets::{Surface, size_of_view},
    },
    shading::PROBES,
    view::eye::Eye,
};

/// The texels along a side of a `Region` of `averaging.wgsl`, and its bytes.
pub const REGION: u32 = 8;
const REGION_BYTES: u64 = 32;
/// The words at the start of the cache's index that each frame counts anew, and all that come before its keys.
pub const CACHE_COUNTERS: u32 = 72;
pub const CACHE_HEADER: u32 = CACHE_COUNTERS + 32;
/// Of a `Cell` of `cache.wgsl`.
const CELL_BYTES: u64 = 80;

/// The radiance cache of `cache.wgsl`, which a camera shares with its mirrors.
#[derive(Default)]
pub struct RadianceCache(Option<(wgpu::Buffer, wgpu::Buffer)>);

impl RadianceCache {
    /// Its index and its cells, for a picture of so many pixels.
    pub fn buffers(&mut self, gpu: &Gpu, pixels: u32, most_updates: u32) -> (wgpu::Buffer, wgpu::Buffer) {
        let count = u64::from((pixels / 2).next_power_of_two().clamp(1 << 14, 1 << 18));
        self.0.take_if(|(_, cells)| cells.size() < count * CELL_BYTES);
        let make =
            |bytes| gpu.buffer("radiance cache", bytes, BufferUsages::STORAGE | BufferUsages::COPY_DST);
        self.0
            .get_or_insert_with(|| {
                (make(4 * (2 * count + u64::from(CACHE_HEADER + most_updates))), make(count * CELL_BYTES))
            })
            .clone()
    }

    pub fn cell_count(&self) -> u32 {
        self.0.as_ref().map_or(0, |(_, cells)| (cells.size() / CELL_BYTES) as u32)
    }
}

/// The textures of one view, each in the layout of `gathered.wgsl`.
#[derive(Clone)]
pub struct Gathered {
    /// The texels of its picture.
    pub size: UVec2,
    pub mean: wgpu::TextureView,
    /// Within a frame, it holds the new samples.
    pub filtered: wgpu::TextureView,
    /// These two keep nothing for the next frame. The first also has room for what `upsampling.wgsl` writes.
    pub spare: [wgpu::TextureView; 2],
    pub regions: wgpu::Buffer,
}

impl Gathered {
    /// `upsampled` is the size of the picture in pixels, or zero if each pixel does its own upsampling.
    pub fn new(gpu: &Gpu, size: UVec2, upsampled: UVec2) -> Self {
        let make = |upsampled| gathered_texture(gpu, extent_of(size, upsampled));
        let regions = u64::from(2 * size.map(|side| side.div_ceil(REGION)).element_product());
        let regions = gpu.buffer("regions", regions * REGION_BYTES, BufferUsages::STORAGE);
        let [mean, filtered, large, small] = [UVec2::ZERO, UVec2::ZERO, upsampled, UVec2::ZERO].map(make);
        Self { size, mean, filtered, spare: [large, small], regions }
    }

    /// Whether it is what [`new`](Self::new) would make.
    pub fn fits(&self, size: UVec2, upsampled: UVec2) -> bool {
        self.size == size && size_of_view(&self.spare[0]) == extent_of(size, upsampled)
    }
}

/// The size of a texture with room for either kind of picture, and for the probes below it.
fn extent_of(size: UVec2, upsampled: UVec2) -> UVec2 {
    uvec2(size.x.max(PROBES.x * PROBES.z), 2 * size.y).max(upsampled) + uvec2(0, 2 * PROBES.y)
}

pub fn gathered_texture(gpu: &Gpu, size: UVec2) -> wgpu::TextureView {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING;
    gpu.texture("gathered light", size, FOUR_WORDS, usage, TextureShape::PLAIN)
        .create_view(&Default::default())
}

/// What one view knows of its last frame.
#[derive(Default)]
pub struct GatheredHistory {
    pub textures: Option<Gathered>,
    /// Its eye and its exposure.
    pub last: Option<(Eye, f32)>,
    /// What it showed of the solid things.
    pub light: Option<Surface>,
    pub frames: u32,
}

impl GatheredHistory {
    pub(super) fn end_frame(&mut self, textures: Gathered, eye: &Eye, exposure: f32) {
        (self.textures, self.last, self.frames) =
            (Some(textures), Some((*eye, exposure)), self.frames.wrapping_add(1));
    }

    /// The texture to copy this frame's light to.
    pub fn light(&mut self, gpu: &Gpu, size: UVec2) -> &Surface {
        self.light.take_if(|light| light.size() != size);
        let usage =
            TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_DST;
        self.light.get_or_insert_with(|| {
            Surface::new(&gpu.texture("last light", size, LIGHT, usage, TextureShape::PLAIN))
        })
    }
}
