//! Sends a frame's own data to the GPU.

use fusee_base::Result;
use fusee_jobs::Jobs;
use wgpu::BufferUsages;

use super::gpu::Gpu;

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
        Ok(self.scratch.borrow_mut().take(&self.device, label, usage, bytes, limit))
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
        let buffer = self.scratch.borrow_mut().take(
            &self.device,
            label,
            BufferUsages::UNIFORM,
            size_of::<T>() as u64,
            u64::MAX,
        );
        self.write(&buffer, bytemuck::bytes_of(value));
        buffer
    }

    /// Fills the start of a buffer, before any pass of the frame runs.
    pub fn write(&self, buffer: &wgpu::Buffer, bytes: &[u8]) {
        self.write_at(buffer, 0, bytes, None);
    }

    /// The same at an offset. Given `jobs`, several threads copy a large write.
    pub fn write_at(&self, buffer: &wgpu::Buffer, offset: u64, bytes: &[u8], jobs: Option<&Jobs>) {
        if !bytes.is_empty() {
            self.scratch.borrow_mut().belt.write(&self.device, (buffer, offset), bytes, jobs);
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
}
