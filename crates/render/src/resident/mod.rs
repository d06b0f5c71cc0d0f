//! Assets as the GPU holds them. Each goes up when it is first drawn, and stays.

pub mod buffers;
pub mod cache;
pub mod images;
pub mod materials;
pub mod meshes;
pub mod packing;
pub mod pool;
pub mod sceneries;
pub mod shapes;
pub mod uploads;

use fusee_assets::{AssetId, Assets, Handle, Image};
use wgpu::BufferUsages;

use self::{
    buffers::Buffers, cache::Cache, images::Images, materials::Materials, meshes::Meshes, pool::Pool,
    sceneries::Sceneries, shapes::Shapes,
};
use crate::device::{bindings::Bound, gpu::Gpu};

/// The shaders count a page's units in 26 bits.
const LARGEST_PAGE: u64 = 512 << 20;
const SMALLEST_PAGE: u64 = 256 << 10;

#[derive(Clone)]
pub struct GpuPanorama {
    pub picture: wgpu::TextureView,
    /// Each level is blurred for a greater roughness.
    pub cube: wgpu::TextureView,
    /// What `sky_table.wgsl` lists.
    pub table: wgpu::Buffer,
    /// From texels to light.
    pub scale: f32,
}

/// Lists that filling a shader's variables needs, kept for their memory.
#[derive(Default)]
pub struct FillLists {
    pub bound: Vec<Bound>,
    pub bytes: Vec<u8>,
    pub read: Vec<Handle<Image>>,
    /// The images that the shader which was filled last writes to.
    pub written: Vec<Handle<Image>>,
}

/// All that stays on the GPU from frame to frame.
pub struct Resident {
    pub images: Images,
    /// It holds the meshes and the sceneries.
    pub pool: Pool,
    pub meshes: Meshes,
    pub sceneries: Sceneries,
    pub shapes: Shapes,
    pub materials: Materials,
    pub panoramas: Cache<AssetId, GpuPanorama>,
    pub color_tables: Cache<AssetId, wgpu::TextureView>,
    pub buffers: Buffers,
    pub fill_lists: FillLists,
    reloads_seen: usize,
}

impl Resident {
    pub fn new(gpu: &Gpu) -> Self {
        let usage = BufferUsages::STORAGE | BufferUsages::INDEX;
        Self {
            images: Images::new(gpu),
            pool: Pool::new("meshes", usage, SMALLEST_PAGE..=gpu.buffer_limit(usage).min(LARGEST_PAGE)),
            meshes: Meshes::default(),
            sceneries: Sceneries::default(),
            shapes: Shapes::new(gpu),
            materials: Materials::new(gpu),
            panoramas: Cache::default(),
            color_tables: Cache::default(),
            buffers: Buffers::default(),
            fill_lists: FillLists::default(),
            reloads_seen: 0,
        }
    }

    /// Drops what was made from files that have changed, or with another setting.
    pub fn begin_frame(&mut self, gpu: &Gpu, assets: &Assets, compressed_textures: bool) {
        self.images.allow_blocks(compressed_textures);
        self.pool.begin_frame(gpu);
        self.shapes.pool.begin_frame(gpu);
        self.materials.table.begin_frame(gpu);
        let changed = assets.reloaded(self.reloads_seen);
        if changed.is_empty() {
            return;
        }
        self.reloads_seen += changed.len();
        let is_current = |id: &AssetId| !changed.contains(&id.source);
        self.images.retain(is_current);
        self.meshes.retain(is_current);
        self.panoramas.retain(is_current);
        self.color_tables.retain(is_current);
        // These depend on images and meshes of other files.
        self.materials.cache.clear();
        self.sceneries.cache.clear();
        self.shapes.clear();
    }

    /// It changes whenever the same handles may come to draw another shape.
    pub fn version(&self) -> u64 {
        self.meshes.cache.version() + self.materials.cache.version() + self.sceneries.cache.version()
    }

    /// Call it before materials are looked up, and after images may have become live.
    pub fn follow_images(&mut self) {
        if std::mem::take(&mut self.images.were_replaced) {
            self.materials.cache.clear();
        }
    }

    /// Drops what has gone unused if there is too much, and gives the bytes that are held.
    pub fn end_frame(&mut self, assets: &Assets) -> u64 {
        // The rest of the budget is left to the store.
        let limit = assets.budget() as u64 / 4 * 3;
        self.images.were_replaced |= self.images.cache.shrink_to(limit);
        let images = self.images.end_frame();
        // Materials hold on to their images, so those are only freed along with them.
        self.follow_images();
        self.materials.cache.end_frame();
        let bytes = images
            + self.meshes.end_frame()
            + self.sceneries.cache.end_frame()
            + self.shapes.end_frame()
            + self.panoramas.end_frame()
            + self.color_tables.end_frame()
            + self.buffers.cache.end_frame();
        assets.end_frame(bytes as usize);
        bytes
    }
}
