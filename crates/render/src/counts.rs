//! Counts of a frame's work, some of which only the GPU knows.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
};

use bytemuck::{Pod, Zeroable};
use fusee_jobs::lock;
use wgpu::BufferUsages;

use crate::device::{gpu::Gpu, recording::Recorder};

/// How much work the last frame was. The GPU counts instances and triangles, so these may be two frames older.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameCounts {
    /// Draw calls for sprites, shapes, text and meshes, in all passes.
    pub draws: usize,
    /// Copies of meshes that were in a camera's frustum.
    pub instances: usize,
    /// Triangles of meshes that were drawn for cameras, after all culling.
    pub triangles: usize,
    /// Triangles of meshes that were drawn into shadow maps.
    pub shadow_triangles: usize,
    /// The share of the picture's width and height that stages were drawn at.
    pub scale: f32,
    /// Bytes of images, meshes and sceneries on the GPU.
    pub resident_bytes: u64,
    /// How often it had to wait for a shader to compile.
    pub stalls: usize,
    /// Whether shaders were still compiling at its end, so that slower ones may have stood in.
    pub is_compiling: bool,
}

/// `Counts` of `cull.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Counted {
    instances: u32,
    triangles: u32,
    shadow_triangles: u32,
    overflows: u32,
}

const BYTES: u64 = size_of::<Counted>() as u64;
/// One more than the frames that can be unfinished.
const READERS: usize = 4;

/// What the culler counts, which is read back without waiting.
#[derive(Default)]
pub struct GpuCounts {
    buffer: Option<wgpu::Buffer>,
    is_used: bool,
    /// Each with whether it is in use.
    readers: Vec<(wgpu::Buffer, Arc<AtomicBool>)>,
    latest: Arc<Mutex<Counted>>,
    has_reported: bool,
}

impl GpuCounts {
    /// The buffer that this frame's passes add to.
    pub fn buffer(&mut self, gpu: &Gpu) -> &wgpu::Buffer {
        self.is_used = true;
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        self.buffer.get_or_insert_with(|| gpu.buffer("counts", BYTES, usage))
    }

    pub fn end_frame(&mut self, recorder: &mut Recorder) {
        let mut latest = lock(&self.latest);
        if latest.overflows > 0 && !std::mem::replace(&mut self.has_reported, true) {
            tracing::error!(
                "a view has too many triangles, so some are left out; raise render.lod_error, or draw fewer"
            );
        }
        let Some(buffer) = self.buffer.as_ref().filter(|_| std::mem::take(&mut self.is_used)) else {
            *latest = Counted::default();
            return;
        };
        let make = || recorder.gpu.buffer("counts", BYTES, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        self.readers.resize_with(READERS, || (make(), Arc::default()));
        if let Some((reader, is_busy)) =
            self.readers.iter().find(|(_, is_busy)| !is_busy.swap(true, Ordering::Acquire))
        {
            recorder.encoder.copy_buffer_to_buffer(buffer, 0, reader, 0, BYTES);
            let (mapped, is_busy, latest) = (reader.clone(), is_busy.clone(), self.latest.clone());
            recorder.encoder.map_buffer_on_submit(reader, wgpu::MapMode::Read, .., move |outcome| {
                if outcome.is_ok()
                    && let Ok(bytes) = mapped.get_mapped_range(..)
                {
                    *lock(&latest) = bytemuck::pod_read_unaligned(&bytes);
                    drop(bytes);
                    mapped.unmap();
                }
                is_busy.store(false, Ordering::Release);
            });
        }
        recorder.encoder.clear_buffer(buffer, 0, None);
    }

    /// Adds the latest that have arrived to what the CPU counted.
    pub fn added_to(&self, mut counts: FrameCounts) -> FrameCounts {
        let latest = *lock(&self.latest);
        counts.instances += latest.instances as usize;
        counts.triangles += latest.triangles as usize;
        counts.shadow_triangles += latest.shadow_triangles as usize;
        counts
    }
}
