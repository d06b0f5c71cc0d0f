use std::collections::BTreeMap;

use fusee_base::Result;
use wgpu::BufferUsages;

use crate::{belt::Belt, gpu::Gpu};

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
}

impl Gpu {
    /// A buffer of at least this size, for the rest of this frame. `label` is a plural, for the error.
    pub fn scratch(&self, label: &'static str, usage: BufferUsages, bytes: u64) -> Result<wgpu::Buffer> {
        let limit = self.buffer_limit(usage);
        if bytes > limit {
            let (needed, most) = (bytes.div_ceil(1 << 20), limit >> 20);
            return Err(format!(
                "the frame has {needed} MiB of {label}, and this GPU takes {most}; draw fewer"
            )
            .into());
        }
        Ok(self.take_scratch(label, usage, bytes))
    }

    /// The same, holding these items. They are there before any pass of the frame runs.
    pub fn upload<T: bytemuck::Pod>(
        &self,
        label: &'static str,
        usage: BufferUsages,
        items: &[T],
    ) -> Result<wgpu::Buffer> {
        let buffer = self.scratch(label, usage, size_of_val(items) as u64)?;
        self.write(&buffer, bytemuck::cast_slice(items));
        Ok(buffer)
    }

    /// The same for one small value.
    pub fn uniform<T: bytemuck::Pod>(&self, label: &'static str, value: &T) -> wgpu::Buffer {
        let buffer = self.take_scratch(label, BufferUsages::UNIFORM, size_of::<T>() as u64);
        self.write(&buffer, bytemuck::bytes_of(value));
        buffer
    }

    /// Fills the start of a buffer, before any pass of the frame runs.
    pub fn write(&self, buffer: &wgpu::Buffer, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.scratch.borrow_mut().belt.write(&self.device, buffer, bytes);
        }
    }

    /// The most bytes that such a buffer can have, and be bound whole.
    pub fn buffer_limit(&self, usage: BufferUsages) -> u64 {
        let limit = if usage.contains(BufferUsages::STORAGE) {
            self.limits.max_storage_buffer_binding_size
        } else if usage.contains(BufferUsages::UNIFORM) {
            self.limits.max_uniform_buffer_binding_size
        } else {
            u64::MAX
        };
        limit.min(self.limits.max_buffer_size) & !15
    }

    fn take_scratch(&self, label: &'static str, usage: BufferUsages, bytes: u64) -> wgpu::Buffer {
        let mut scratch = self.scratch.borrow_mut();
        let Shelf { buffers, taken } = scratch.shelves.entry(label).or_default();
        let size = (bytes + bytes / 2).max(SMALLEST).next_multiple_of(16).min(self.buffer_limit(usage));
        let make = || self.buffer(label, size, usage | BufferUsages::COPY_DST);
        match buffers.get_mut(*taken) {
            Some(buffer) if buffer.size() < bytes => *buffer = make(),
            Some(_) => {}
            None => buffers.push(make()),
        }
        *taken += 1;
        buffers[*taken - 1].clone()
    }
}
