use fusee_base::Result;

use crate::gpu::Gpu;

const SMALLEST: u64 = 4096;

/// A buffer that is written anew in each frame, and replaced only when it is too small.
pub struct GrowingBuffer {
    pub buffer: wgpu::Buffer,
    label: &'static str,
}

impl GrowingBuffer {
    pub fn new(gpu: &Gpu, label: &'static str, usage: wgpu::BufferUsages) -> Self {
        Self { buffer: gpu.buffer(label, SMALLEST, usage | wgpu::BufferUsages::COPY_DST), label }
    }

    /// True if the buffer was replaced, so that what binds it must be made again.
    pub fn write<T: bytemuck::Pod>(&mut self, gpu: &Gpu, items: &[T]) -> Result<bool> {
        let bytes = size_of_val(items) as u64;
        let outgrown = bytes > self.buffer.size();
        if outgrown {
            let is_storage = self.buffer.usage().contains(wgpu::BufferUsages::STORAGE);
            let limit = if is_storage {
                gpu.limits.max_storage_buffer_binding_size
            } else {
                gpu.limits.max_buffer_size
            };
            if bytes > limit {
                let (count, most) = (items.len(), limit / size_of::<T>() as u64);
                return Err(format!(
                    "the frame has {count} {}, and this GPU takes {most}; draw fewer",
                    self.label
                )
                .into());
            }
            self.buffer = gpu.buffer(self.label, (bytes + bytes / 2).min(limit & !3), self.buffer.usage());
        }
        if bytes > 0 {
            gpu.queue.write_buffer(&self.buffer, 0, bytemuck::cast_slice(items));
        }
        Ok(outgrown)
    }
}
