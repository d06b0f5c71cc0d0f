//! Assets as the GPU holds them. Each goes up when it is first drawn, and stays.

mod cache;
mod images;
mod materials;
mod meshes;
mod mipmaps;
mod sceneries;

pub use cache::Cache;
pub use images::Images;
pub use materials::{GpuMaterial, Materials, Shading};
pub use meshes::{GpuMesh, Meshes, VERTEX_LAYOUT};
pub use mipmaps::Usage;
pub use sceneries::{Page, Sceneries};

use crate::gpu::Gpu;

/// All that stays on the GPU from frame to frame.
pub struct Resident {
    pub images: Images,
    pub meshes: Meshes,
    pub materials: Materials,
    pub sceneries: Sceneries,
}

impl Resident {
    pub fn new(gpu: &Gpu) -> Self {
        let (images, materials) = (Images::new(gpu), Materials::new(gpu));
        Self { images, meshes: Meshes::default(), materials, sceneries: Sceneries::new(gpu) }
    }

    /// Drops what has gone unused if there is too much, and gives the bytes that are held.
    pub fn end_frame(&mut self) -> u64 {
        let images_before = self.images.cache.bytes();
        self.images.cache.end_frame();
        // Materials hold on to their images, so those are only freed along with them.
        if self.images.cache.bytes() < images_before {
            self.materials.cache = Cache::default();
        }
        self.meshes.cache.end_frame();
        self.materials.cache.end_frame();
        self.sceneries.cache.end_frame();
        self.images.cache.bytes() + self.meshes.cache.bytes() + self.sceneries.cache.bytes()
    }
}
