//! Assets as the GPU holds them. Each goes up when it is first drawn, and stays.

mod buffers;
mod bulk;
mod cache;
mod deformations;
mod hulls;
mod images;
mod materials;
mod meshes;
mod sceneries;
mod uploads;

pub use buffers::Buffers;
pub use cache::Cache;
pub use deformations::{Deformations, rigid};
pub use fusee_assets::texels::Usage;
use fusee_assets::{AssetId, Assets};
pub use hulls::{Hull, Hulls};
pub use images::Images;
pub use materials::{GpuMaterial, Materials, rgb};
pub use meshes::{GpuMesh, Measures, Meshes, PackedVertex, VERTEX_LAYOUT, filled};
pub use sceneries::{Page, Sceneries};
pub use uploads::fitting_step;

use crate::{custom::FillLists, gpu::Gpu, stage::GpuPanorama};

/// All that stays on the GPU from frame to frame.
pub struct Resident {
    pub images: Images,
    pub meshes: Meshes,
    pub hulls: Hulls,
    pub deformations: Deformations,
    pub materials: Materials,
    pub sceneries: Sceneries,
    pub panoramas: Cache<AssetId, GpuPanorama>,
    pub buffers: Buffers,
    pub fill_lists: FillLists,
    reloads_seen: usize,
}

impl Resident {
    pub fn new(gpu: &Gpu) -> Self {
        let (images, materials, sceneries) = (Images::new(gpu), Materials::new(gpu), Sceneries::new(gpu));
        let (meshes, hulls, deformations, panoramas, buffers, fill_lists) = Default::default();
        Self {
            images,
            meshes,
            hulls,
            deformations,
            materials,
            sceneries,
            panoramas,
            buffers,
            fill_lists,
            reloads_seen: 0,
        }
    }

    /// Drops what was made from files that have changed, or with another setting.
    pub fn begin_frame(&mut self, assets: &Assets, compressed_textures: bool) {
        self.images.allow_blocks(compressed_textures);
        let changed = assets.reloaded(self.reloads_seen);
        if changed.is_empty() {
            return;
        }
        self.reloads_seen += changed.len();
        let is_current = |id: &AssetId| !changed.contains(&id.source);
        self.images.retain(is_current);
        self.meshes.cache.retain(|(id, _)| is_current(id));
        self.deformations.cache.retain(is_current);
        self.panoramas.retain(is_current);
        // These hold on to images and meshes of other files.
        (self.materials.cache, self.sceneries.cache, self.hulls.cache) = Default::default();
    }

    /// Call it before materials are looked up, and after images may have become live.
    pub fn follow_images(&mut self) {
        if std::mem::take(&mut self.images.were_replaced) {
            self.materials.cache = Cache::default();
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
            + self.meshes.cache.end_frame()
            + self.hulls.cache.end_frame()
            + self.deformations.cache.end_frame()
            + self.sceneries.cache.end_frame()
            + self.panoramas.end_frame()
            + self.buffers.cache.end_frame();
        assets.end_frame(bytes as usize);
        bytes
    }
}
