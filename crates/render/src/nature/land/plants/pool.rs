//! One buffer for all plants that are streamed in, handed out in pages.

use fusee_terrain::planting::{Plot, Rooted};
use wgpu::BufferUsages;

use crate::device::gpu::Gpu;

const PAGE_BYTES: u64 = (Plot::PAGE * size_of::<Rooted>()) as u64;
const FIRST_PAGES: u32 = 3 << 10;
/// Room for three million plants, in 60 MiB.
const MOST_PAGES: u32 = FIRST_PAGES << 5;

pub struct Pool {
    pub buffer: wgpu::Buffer,
    /// The last is taken first.
    free: Vec<u32>,
}

impl Pool {
    pub fn new(gpu: &Gpu) -> Self {
        Self { buffer: buffer(gpu, FIRST_PAGES), free: (0..FIRST_PAGES).rev().collect() }
    }

    /// Gives the number of each of the plot's pages, unless there is no room.
    pub fn store(&mut self, gpu: &Gpu, plot: &Plot) -> Option<Vec<u32>> {
        while self.free.len() < plot.pages.len() {
            self.grow(gpu)?;
        }
        let mut pages = self.free.split_off(self.free.len() - plot.pages.len());
        pages.sort_unstable();
        let mut left = &plot.plants[..];
        for run in pages.chunk_by(|page, next| page + 1 == *next) {
            let plants;
            (plants, left) = left.split_at(left.len().min(run.len() * Plot::PAGE));
            gpu.queue.write_buffer(
                &self.buffer,
                u64::from(run[0]) * PAGE_BYTES,
                bytemuck::cast_slice(plants),
            );
        }
        Some(pages)
    }

    pub fn release(&mut self, pages: &[u32]) {
        self.free.extend(pages.iter().rev());
    }

    fn grow(&mut self, gpu: &Gpu) -> Option<()> {
        let pages = Some((self.buffer.size() / PAGE_BYTES) as u32).filter(|&pages| pages < MOST_PAGES)?;
        let larger = buffer(gpu, 2 * pages);
        gpu.copy_now(&self.buffer, &larger);
        self.buffer = larger;
        self.free.splice(..0, (pages..2 * pages).rev());
        Some(())
    }
}

fn buffer(gpu: &Gpu, pages: u32) -> wgpu::Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
    gpu.buffer("plants", u64::from(pages) * PAGE_BYTES, usage)
}
