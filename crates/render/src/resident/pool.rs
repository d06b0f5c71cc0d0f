//! Large buffers that many assets share, so that one pass can reach them all.

use std::{
    cell::RefCell,
    ops::{Range, RangeInclusive},
    rc::Rc,
};

use wgpu::BufferUsages;

use crate::device::gpu::Gpu;

/// Pools count in units of one `vec4u`.
pub const UNIT: u64 = 16;

/// The page and the units of each block that was dropped.
type Freed = Rc<RefCell<Vec<(usize, Range<u32>)>>>;

/// A part of a pool, which goes back to it when it is dropped.
pub struct Block {
    pub page: usize,
    pub units: Range<u32>,
    freed: Freed,
}

impl Block {
    pub fn bytes(&self) -> u64 {
        self.units.len() as u64 * UNIT
    }

    pub fn offset(&self) -> u64 {
        u64::from(self.units.start) * UNIT
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        self.freed.borrow_mut().push((self.page, self.units.clone()));
    }
}

struct Page {
    buffer: wgpu::Buffer,
    free: FreeList,
}

pub struct Pool {
    label: &'static str,
    usage: BufferUsages,
    /// The units that a page starts with, and that it may grow to.
    sizes: RangeInclusive<u32>,
    pages: Vec<Page>,
    freed: Freed,
}

impl Pool {
    pub fn new(label: &'static str, usage: BufferUsages, bytes: RangeInclusive<u64>) -> Self {
        let (usage, sizes) = (
            usage | BufferUsages::COPY_DST | BufferUsages::COPY_SRC,
            (bytes.start() / UNIT) as u32..=(bytes.end() / UNIT) as u32,
        );
        Self { label, usage, sizes, pages: Vec::new(), freed: Freed::default() }
    }

    /// The size of the largest block.
    pub fn most_bytes(&self) -> u64 {
        u64::from(*self.sizes.end()) * UNIT
    }

    /// It is replaced when the page grows.
    pub fn buffer(&self, page: usize) -> &wgpu::Buffer {
        &self.pages[page].buffer
    }

    pub fn buffers(&self) -> impl Iterator<Item = &wgpu::Buffer> {
        self.pages.iter().map(|page| &page.buffer)
    }

    /// Takes back the blocks that were dropped. Within a frame, passes that were recorded might still read them.
    pub fn begin_frame(&mut self, gpu: &Gpu) {
        for (index, units) in self.freed.take() {
            self.pages[index].free.give(units);
            if self.pages[index].free.0.first() == Some(&(0..units_of(&self.pages[index].buffer))) {
                self.pages[index] = self.page(gpu, *self.sizes.start());
            }
        }
    }

    /// The bytes must be no more than [`most_bytes`](Self::most_bytes).
    pub fn store(&mut self, gpu: &Gpu, bytes: &[u8]) -> Block {
        let block = self.take(gpu, (bytes.len() as u64).div_ceil(UNIT) as u32);
        gpu.write_staged(self.buffer(block.page), block.offset() as usize, bytes);
        block
    }

    /// A block of so many units, which holds anything.
    pub fn take(&mut self, gpu: &Gpu, length: u32) -> Block {
        loop {
            let found =
                self.pages.iter_mut().enumerate().find_map(|(page, it)| Some((page, it.free.take(length)?)));
            if let Some((page, units)) = found {
                return Block { page, units, freed: self.freed.clone() };
            }
            let most = *self.sizes.end();
            // A page doubles, so that many small blocks cost few copies. A large block gets only a little to spare.
            let size_for =
                |had: u32| (2 * had).max(had + length + length / 8).clamp(*self.sizes.start(), most);
            match self.pages.iter().position(|page| units_of(&page.buffer) + length <= most) {
                Some(page) => self.grow(gpu, page, size_for(units_of(&self.pages[page].buffer))),
                None => self.pages.push(self.page(gpu, size_for(0))),
            }
        }
    }

    fn page(&self, gpu: &Gpu, units: u32) -> Page {
        let mut free = FreeList::default();
        free.give(0..units);
        Page { buffer: gpu.buffer(self.label, u64::from(units) * UNIT, self.usage), free }
    }

    fn grow(&mut self, gpu: &Gpu, page: usize, units: u32) {
        let (larger, Page { buffer, free }) = (self.page(gpu, units).buffer, &mut self.pages[page]);
        gpu.copy_now(buffer, &larger);
        free.give(units_of(buffer)..units);
        *buffer = larger;
    }
}

fn units_of(buffer: &wgpu::Buffer) -> u32 {
    (buffer.size() / UNIT) as u32
}

/// Ranges in order, no two of which touch.
#[derive(Default)]
struct FreeList(Vec<Range<u32>>);

impl FreeList {
    fn take(&mut self, length: u32) -> Option<Range<u32>> {
        let index = self.0.iter().position(|free| free.len() >= length as usize)?;
        let start = self.0[index].start;
        self.0[index].start += length;
        if self.0[index].is_empty() {
            self.0.remove(index);
        }
        Some(start..start + length)
    }

    fn give(&mut self, mut range: Range<u32>) {
        let index = self.0.partition_point(|free| free.start < range.start);
        if self.0.get(index).is_some_and(|next| next.start == range.end) {
            range.end = self.0.remove(index).end;
        }
        match self.0[..index].last_mut() {
            Some(before) if before.end == range.start => before.end = range.end,
            _ => self.0.insert(index, range),
        }
    }
}

#[cfg(test)]
mod tests {
    use fusee_math::Random;

    use super::*;

    #[test]
    fn blocks_never_overlap_and_join_up_again() {
        let (mut free, mut taken, mut random) =
            (FreeList::default(), Vec::<Range<u32>>::new(), Random::new(1));
        free.give(0..1000);
        for _ in 0..5000 {
            match free.take(random.range(1..60_u32)) {
                Some(new) => {
                    assert!(
                        new.end <= 1000
                            && taken.iter().all(|old| old.end <= new.start || new.end <= old.start)
                    );
                    taken.push(new);
                }
                None => free.give(taken.swap_remove(random.range(0..taken.len()))),
            }
        }
        taken.into_iter().for_each(|range| free.give(range));
        assert_eq!((free.0.len(), free.0[0].clone()), (1, 0..1000));
    }
}
