//! One terrain as the GPU holds it.

use std::sync::Arc;

use fusee_draw::Frame;
use fusee_math::UVec2;
use fusee_terrain::{
    Ground,
    drawing::{CullView, Finishes, LodCamera, Quadtree, Sheets},
};
use wgpu::{TextureFormat, TextureUsages};

use super::{relief::Relief, tiles::Tiles};
use crate::device::gpu::{Gpu, TextureShape};

pub struct GpuFinishes {
    pub made: Arc<Finishes>,
    pub reliefs: wgpu::TextureView,
    pub pictures: wgpu::TextureView,
}

pub struct GpuTerrain {
    pub tiles: Tiles,
    pub finishes: Option<GpuFinishes>,
    pub last_used: u64,
    tree: Quadtree,
    relief: Option<Relief>,
    budget: u64,
}

impl GpuTerrain {
    pub fn new(gpu: &Gpu, ground: &Ground, budget: u64) -> Self {
        let (tiles, tree) = (Tiles::new(gpu, ground, budget), Quadtree::new(ground));
        Self { tiles, finishes: None, last_used: 0, tree, relief: None, budget }
    }

    pub fn tree(&self) -> &Quadtree {
        &self.tree
    }

    pub fn can_follow(&self, ground: &Ground, budget: u64) -> bool {
        self.budget == budget
            && self.tree.ground().has_base_of(ground)
            && self.tree.ground().has_maps_of(ground)
    }

    pub fn shows(&self, ground: &Ground) -> bool {
        let own = self.tree.ground();
        own.has_edits_of(ground) && own.layers() == ground.layers()
    }

    /// Takes on a ground's edits and finishes. Edits show in the same frame.
    pub fn follow(&mut self, gpu: &Gpu, frame: &Frame, ground: &Ground, frame_number: u64) {
        self.last_used = frame_number;
        let mut changed: Vec<_> = ground.reshaped_since(self.tree.ground()).collect();
        self.relief.iter_mut().for_each(|relief| relief.reshape(&changed));
        changed.extend(ground.repainted_since(self.tree.ground()));
        self.tiles.change(gpu, &frame.jobs, ground, &changed);
        self.tree.follow(ground);

        let made = Finishes::of(ground, &frame.assets, frame.waits_for_assets);
        if let Some(made) =
            made.filter(|made| self.finishes.as_ref().is_none_or(|known| !Arc::ptr_eq(&known.made, made)))
        {
            let reliefs = upload_sheets(gpu, &made.reliefs, TextureFormat::Rgba8Unorm);
            let pictures = upload_sheets(gpu, &made.pictures, TextureFormat::Rgba8UnormSrgb);
            self.finishes = Some(GpuFinishes { made, reliefs, pictures });
        }
    }

    pub fn stream(&mut self, gpu: &Gpu, frame: &Frame, lens: &LodCamera, cull_view: CullView) {
        self.tiles.residency.wish(&self.tree, lens, cull_view, self.last_used);
        self.tiles.stream(gpu, frame, self.tree.ground(), self.last_used);
    }

    /// `None` while its heights are being read.
    pub fn relief(&mut self, gpu: &Gpu, frame: &Frame) -> Option<&mut Relief> {
        let ground = self.tree.ground();
        let relief = self.relief.get_or_insert_with(|| Relief::new(gpu, &frame.jobs, ground));
        relief.is_ready(gpu, ground, frame.waits_for_assets).then_some(relief)
    }

    pub fn bytes(&self) -> u64 {
        let of_finishes =
            self.finishes.as_ref().map_or(0, |finishes| fusee_assets::Asset::bytes(&*finishes.made) as u64);
        self.tiles.bytes() + self.relief.as_ref().map_or(0, Relief::bytes) + of_finishes
    }
}

/// With no sheets, it has one texel that is never read.
pub fn upload_sheets(gpu: &Gpu, Sheets(sheets): &Sheets, format: TextureFormat) -> wgpu::TextureView {
    let levels = sheets.first().map_or(1, Vec::len) as u32;
    let shape = TextureShape { levels, layers: sheets.len().max(1) as u32, samples: 1 };
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let texture = gpu.texture("terrain finishes", UVec2::splat(1 << (levels - 1)), format, usage, shape);
    for level in (0..levels).take_while(|_| !sheets.is_empty()) {
        let texels: Vec<_> = sheets.iter().map(|sheet| sheet[level as usize].as_flattened()).collect();
        let (side, size) =
            (1 << (levels - 1 - level), texture.size().mip_level_size(level, wgpu::TextureDimension::D2));
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(4 * side),
            rows_per_image: Some(side),
        };
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level: level, ..texture.as_image_copy() },
            &texels.concat(),
            layout,
            size,
        );
    }
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}
