//! What global illumination keeps from frame to frame.

use fusee_math::{UVec2, uvec2};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::{
    device::{
        gpu::{Gpu, TextureShape},
        pipeline::LIGHT,
        targets::{Surface, size_of_view},
    },
    shading::PROBES,
    view::eye::Eye,
};

pub const TEXELS: TextureFormat = TextureFormat::Rgba32Uint;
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
    pub filtered: wgpu::TextureView,
    pub spare: [wgpu::TextureView; 3],
    pub regions: wgpu::Buffer,
}

impl Gathered {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let make = || gathered_texture(gpu, uvec2(size.x.max(PROBES.x * PROBES.z), 2 * (size.y + PROBES.y)));
        let regions = u64::from(2 * size.map(|side| side.div_ceil(REGION)).element_product());
        let regions = gpu.buffer("regions", regions * REGION_BYTES, BufferUsages::STORAGE);
        Self { size, mean: make(), filtered: make(), spare: [(); 3].map(|()| make()), regions }
    }
}

pub fn gathered_texture(gpu: &Gpu, size: UVec2) -> wgpu::TextureView {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING;
    gpu.texture("gathered light", size, TEXELS, usage, TextureShape::PLAIN).create_view(&Default::default())
}

/// What one view knows of its last frame.
#[derive(Default)]
pub struct GatheredHistory {
    pub textures: Option<Gathered>,
    /// Its eye and its exposure.
    pub last: Option<(Eye, f32)>,
    /// What it showed of the solid things.
    pub light: Option<Surface>,
    upsampled: Option<wgpu::TextureView>,
    pub frames: u32,
}

impl GatheredHistory {
    pub(super) fn end_frame(&mut self, textures: Gathered, eye: &Eye, exposure: f32) {
        (self.textures, self.last, self.frames) =
            (Some(textures), Some((*eye, exposure)), self.frames.wrapping_add(1));
    }

    /// The texture that `upsampling.wgsl` fills, for a picture of this size.
    pub(super) fn upsampled(&mut self, gpu: &Gpu, size: UVec2) -> wgpu::TextureView {
        let size = uvec2(size.x.max(PROBES.x * PROBES.z), size.y + 2 * PROBES.y);
        self.upsampled.take_if(|view| size_of_view(view) != size);
        self.upsampled.get_or_insert_with(|| gathered_texture(gpu, size)).clone()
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
