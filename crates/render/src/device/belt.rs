//! Sends a frame's data to the GPU through mapped buffers that are used again. A queue's own writes make and destroy
//! a buffer each, which costs more than copying all but the largest.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use fusee_jobs::Jobs;
use wgpu::{BufferUsages, MAP_ALIGNMENT};

const SMALLEST: u64 = 256 << 10;
/// The bytes that one thread copies at a time.
const PIECE: usize = 1 << 20;
const PIECES_AT_ONCE: usize = 64;
const IDLE_FRAMES: u32 = 120;

struct Chunk {
    buffer: wgpu::Buffer,
    /// Set once the GPU is done with it.
    is_mapped: Arc<AtomicBool>,
    used: u64,
    idle_frames: u32,
}

#[derive(Default)]
pub struct Belt {
    chunks: Vec<Chunk>,
    /// Apart from the frame's own, since they run first, and are asked for in the midst of its passes.
    copies: Option<wgpu::CommandEncoder>,
}

impl Belt {
    /// The length must be a multiple of 4.
    pub fn write(
        &mut self,
        device: &wgpu::Device,
        (target, offset): (&wgpu::Buffer, u64),
        bytes: &[u8],
        jobs: Option<&Jobs>,
    ) {
        let length = bytes.len() as u64;
        let fits = |chunk: &Chunk| {
            chunk.is_mapped.load(Ordering::Acquire) && chunk.used + length <= chunk.buffer.size()
        };
        let chunk = match self.chunks.iter().position(fits) {
            Some(index) => &mut self.chunks[index],
            None => self.chunks.push_mut(Chunk::new(device, length)),
        };
        // It fails if the device is lost, and then the frame is too.
        let Ok(mut view) = chunk.buffer.get_mapped_range_mut(chunk.used..chunk.used + length) else { return };
        let (mut places, mut last) = view.slice(..).into_chunks::<PIECE>();
        let (whole, rest) = bytes.as_chunks::<PIECE>();
        for pieces in whole.chunks(PIECES_AT_ONCE) {
            // A slice of places cannot be sent to another thread, but each place can.
            let places: [_; PIECES_AT_ONCE] = std::array::from_fn(|_| places.split_off_first());
            let copy = |(place, piece): (Option<wgpu::WriteOnly<[u8; PIECE]>>, &[u8; PIECE])| {
                if let Some(place) = place {
                    wgpu::WriteOnly::<[u8]>::from(place).copy_from_slice(piece);
                }
            };
            match jobs {
                Some(jobs) => jobs.for_each_piece(places.into_iter().zip(pieces), copy),
                None => places.into_iter().zip(pieces).for_each(copy),
            }
        }
        last.copy_from_slice(rest);
        let copies = self.copies.get_or_insert_with(|| device.create_command_encoder(&Default::default()));
        copies.copy_buffer_to_buffer(&chunk.buffer, chunk.used, target, offset, length);
        chunk.used = (chunk.used + length).next_multiple_of(MAP_ALIGNMENT);
    }

    /// The copies, which must be submitted ahead of the frame.
    pub fn end_frame(&mut self) -> Option<wgpu::CommandEncoder> {
        let copies = self.copies.take();
        for chunk in &mut self.chunks {
            chunk.idle_frames += 1;
            if let Some(copies) = copies.as_ref().filter(|_| chunk.used > 0) {
                (chunk.used, chunk.idle_frames) = (0, 0);
                chunk.is_mapped.store(false, Ordering::Relaxed);
                chunk.buffer.unmap();
                let is_mapped = chunk.is_mapped.clone();
                copies.map_buffer_on_submit(&chunk.buffer, wgpu::MapMode::Write, .., move |mapped| {
                    is_mapped.store(mapped.is_ok(), Ordering::Release);
                });
            }
        }
        self.chunks.retain(|chunk| chunk.idle_frames < IDLE_FRAMES);
        copies
    }
}

impl Chunk {
    fn new(device: &wgpu::Device, length: u64) -> Self {
        let roomy = (length + length / 4 + SMALLEST).next_multiple_of(MAP_ALIGNMENT);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("belt"),
            size: roomy.min(device.limits().max_buffer_size & !(MAP_ALIGNMENT - 1)),
            usage: BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
            mapped_at_creation: true,
        });
        Self { buffer, is_mapped: Arc::new(true.into()), used: 0, idle_frames: 0 }
    }
}
