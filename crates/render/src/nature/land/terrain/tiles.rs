//! Streams a terrain's tiles into atlases of a fixed size.

use fusee_draw::Frame;
use fusee_jobs::{Jobs, Task, TaskStage};
use fusee_math::{UVec2, uvec2};
use fusee_terrain::{
    Ground,
    drawing::{Residency, SHEETS, TILE, Texels, Tile, Window},
};
use wgpu::{BufferUsages, TextureFormat};

use super::textures::{blank, write_part};
use crate::device::gpu::Gpu;

const SIDE: u32 = TILE + 1;
/// Of every atlas's texels.
const TEXEL_BYTES: u64 = 4;
/// More would show as a long frame.
const MOST_UPLOADS: usize = 4;
/// A frame that waits makes so many at once, which bounds the memory that they take.
const BATCH: usize = 64;

pub struct Tiles {
    pub residency: Residency,
    /// Slots in a row of the atlases.
    pub across: u32,
    pub table: wgpu::Buffer,
    pub heights: wgpu::TextureView,
    pub gradients: wgpu::TextureView,
    /// Each is made when one of its layers is first painted.
    pub paint: [Option<wgpu::TextureView>; SHEETS],
    making: Vec<(Tile, Task<Texels>)>,
}

impl Tiles {
    /// `budget` holds however much is painted later.
    pub fn new(gpu: &Gpu, ground: &Ground, budget: u64) -> Self {
        let tile_bytes =
            u64::from(SIDE * SIDE) * TEXEL_BYTES * (2 + ground.layers().len().div_ceil(4) as u64);
        let across =
            ((budget / tile_bytes).isqrt() as u32).clamp(1, gpu.limits.max_texture_dimension_2d / SIDE);
        let residency = Residency::new(ground, (across * across) as usize);
        let (capacity, (last_start, _)) =
            (residency.capacity() as u32, residency.levels()[residency.levels().len() - 1]);
        let across = (capacity - 1).isqrt() + 1;
        let size = uvec2(across, capacity.div_ceil(across)) * SIDE;
        let mut tiles = Self {
            residency,
            across,
            table: gpu.buffer(
                "terrain tiles",
                4 * u64::from(last_start + 1),
                BufferUsages::STORAGE | BufferUsages::COPY_DST,
            ),
            heights: blank(gpu, "terrain heights", size, TextureFormat::R32Float),
            gradients: blank(gpu, "terrain gradients", size, TextureFormat::Rg16Float),
            paint: Default::default(),
            making: Vec::new(),
        };
        let top = tiles.residency.top();
        tiles.admit(gpu, top, &Texels::of(ground, top.window()), 0, 0);
        tiles
    }

    /// Takes what jobs have made, and starts on what the last wish lacks.
    pub fn stream(&mut self, gpu: &Gpu, frame: &Frame, ground: &Ground, now: u64) {
        let jobs = &frame.jobs;
        if frame.waits_for_assets {
            self.making.drain(..).for_each(|(_, task)| task.cancel());
            let missing: Vec<_> = self.residency.missing().take(self.residency.room(now)).collect();
            for batch in missing.chunks(BATCH) {
                let made = jobs.map(batch, |tile| Texels::of(ground, tile.window()));
                batch.iter().zip(made).for_each(|(&tile, texels)| self.admit(gpu, tile, &texels, now, now));
            }
        } else {
            // Another stage may still ask for what it wanted in the frame before.
            let since = now - 1;
            for _ in 0..MOST_UPLOADS {
                let Some(done) =
                    self.making.iter().position(|(_, task)| task.stage() == TaskStage::Completed)
                else {
                    break;
                };
                let (tile, task) = self.making.remove(done);
                task.retrieve().iter().for_each(|texels| self.admit(gpu, tile, texels, now, since));
            }
            self.start_jobs(jobs, ground, since);
        }
        self.residency
            .changed_table()
            .inspect(|table| gpu.queue.write_buffer(&self.table, 0, bytemuck::cast_slice(table)));
    }

    /// Makes again whatever depends on some blocks of samples.
    pub fn change(&mut self, gpu: &Gpu, jobs: &Jobs, ground: &Ground, blocks: &[[UVec2; 2]]) {
        if blocks.is_empty() {
            return;
        }
        let is_outdated = |(tile, _): &mut (Tile, _)| tile.window().touched_by(ground, blocks).is_some();
        self.making.extract_if(.., is_outdated).for_each(|(_, task)| task.cancel());
        let part_of =
            |(tile, slot): (Tile, u32)| Some((tile, slot, tile.window().touched_by(ground, blocks)?));
        let parts: Vec<_> = self.residency.arrived().filter_map(part_of).collect();
        for batch in parts.chunks(BATCH) {
            let made = jobs.map(batch, |&(.., part)| Texels::of(ground, part));
            batch
                .iter()
                .zip(made)
                .for_each(|(&(tile, slot, part), texels)| self.write(gpu, tile, slot, part, &texels));
        }
    }

    pub fn bytes(&self) -> u64 {
        let atlases = 2 + self.paint.iter().flatten().count() as u64;
        atlases * TEXEL_BYTES * self.size().as_u64vec2().element_product() + self.table.size()
    }

    fn size(&self) -> UVec2 {
        uvec2(self.heights.texture().width(), self.heights.texture().height())
    }

    fn start_jobs(&mut self, jobs: &Jobs, ground: &Ground, since: u64) {
        // With no workers, each of them lengthens a frame.
        let most = (1 + MOST_UPLOADS * jobs.workers()).min(2 * MOST_UPLOADS).min(self.residency.room(since));
        for tile in self.residency.missing() {
            if self.making.len() >= most {
                break;
            }
            if self.making.iter().all(|(other, _)| *other != tile) {
                let ground = ground.clone();
                self.making.push((tile, jobs.spawn(move |_| Texels::of(&ground, tile.window()))));
            }
        }
    }

    fn admit(&mut self, gpu: &Gpu, tile: Tile, texels: &Texels, now: u64, since: u64) {
        if let Some(slot) = self.residency.admit(tile, now, since) {
            self.write(gpu, tile, slot, tile.window(), texels);
        }
    }

    fn write(&mut self, gpu: &Gpu, tile: Tile, slot: u32, part: Window, texels: &Texels) {
        let (corner, whole) =
            (Residency::place_of(slot, self.across) * SIDE + (part.first - tile.window().first), self.size());
        write_part(gpu, &self.heights, corner, part.size, &texels.heights);
        write_part(gpu, &self.gradients, corner, part.size, &texels.gradients);
        for (atlas, paint) in self.paint.iter_mut().zip(&texels.paint) {
            match atlas {
                // Its paint was undone, or the slot's last tile had some.
                Some(atlas) if paint.is_empty() => {
                    write_part(gpu, atlas, corner, part.size, &vec![0_u32; texels.heights.len()])
                }
                None if paint.is_empty() => {}
                _ => {
                    let atlas = atlas
                        .get_or_insert_with(|| blank(gpu, "terrain paint", whole, TextureFormat::Rgba8Unorm));
                    write_part(gpu, atlas, corner, part.size, paint);
                }
            }
        }
    }
}
