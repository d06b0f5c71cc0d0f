use fusee_assets::{AssetId, GpuBuffer, Handle};
use fusee_base::Result;
use fusee_draw::Frame;
use wgpu::BufferUsages;

use super::cache::Cache;
use crate::device::gpu::Gpu;

const USAGE: BufferUsages = BufferUsages::STORAGE
    .union(BufferUsages::COPY_SRC)
    .union(BufferUsages::COPY_DST)
    .union(BufferUsages::VERTEX)
    .union(BufferUsages::INDEX);

/// The buffers of a game's own shaders.
#[derive(Default)]
pub struct Buffers {
    pub(super) cache: Cache<AssetId, wgpu::Buffer>,
}

impl Buffers {
    /// The buffer, with how many of its bytes make a `header` and its items of `stride` bytes.
    ///
    /// If it was smaller than that, it starts again from zeros.
    pub fn get(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        handle: Handle<GpuBuffer>,
        header: u32,
        stride: u32,
    ) -> Result<(wgpu::Buffer, u64)> {
        let GpuBuffer { name, items } = &*frame.assets.get_to_draw(handle, true).ok_or("it is not loaded")?;
        let bytes = (u64::from(header) + u64::from(stride) * u64::from((*items).max(1))).next_multiple_of(4);
        if bytes > gpu.buffer_limit(USAGE) {
            let most = gpu.buffer_limit(USAGE);
            return Err(format!(
                "the buffer {name:?} needs {bytes} bytes, and this GPU takes {most}; give it fewer items"
            )
            .into());
        }
        if self.cache.get(&handle.id()).is_some_and(|buffer| buffer.size() < bytes) {
            self.cache.retain(|id| *id != handle.id());
        }
        let buffer = self.cache.get_or_make(handle.id(), || Some((gpu.buffer(name, bytes, USAGE), bytes)));
        Ok((buffer.ok_or("it cannot be made")?.clone(), bytes))
    }
}
