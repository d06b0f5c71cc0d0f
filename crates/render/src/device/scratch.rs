use std::collections::BTreeMap;

use wgpu::BufferUsages;

use super::belt::Belt;

const SMALLEST: u64 = 256;

/// Buffers that hold something else in each frame. The nth one of a name is always the same, unless it is outgrown.
#[derive(Default)]
pub struct Scratch {
    shelves: BTreeMap<&'static str, Shelf>,
    pub belt: Belt,
}

#[derive(Default)]
struct Shelf {
    buffers: Vec<wgpu::Buffer>,
    taken: usize,
}

impl Scratch {
    pub fn begin_frame(&mut self) {
        self.shelves.values_mut().for_each(|shelf| shelf.taken = 0);
    }

    /// A buffer of at least `bytes` and at most `limit`, which nothing else has taken in this frame.
    pub fn take(
        &mut self,
        device: &wgpu::Device,
        label: &'static str,
        usage: BufferUsages,
        bytes: u64,
        limit: u64,
    ) -> wgpu::Buffer {
        let Shelf { buffers, taken } = self.shelves.entry(label).or_default();
        let size = (bytes + bytes / 2).max(SMALLEST).next_multiple_of(16).min(limit);
        let usage = usage | BufferUsages::COPY_DST;
        let make = || {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some(label),
                size,
                usage,
                mapped_at_creation: false,
            })
        };
        match buffers.get_mut(*taken) {
            Some(buffer) if buffer.size() < bytes => *buffer = make(),
            Some(_) => {}
            None => buffers.push(make()),
        }
        *taken += 1;
        buffers[*taken - 1].clone()
    }
}
