use std::{
    cell::{Cell, OnceCell, RefCell},
    sync::mpsc::{self, Receiver},
};

use wgpu::BufferUsages;

const MOST_PASSES: u32 = 256;
const BYTES: u64 = 2 * MOST_PASSES as u64 * wgpu::QUERY_SIZE as u64;

struct Queries {
    set: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
}

/// Measures the passes of one frame at a time, and never waits for the answer.
#[derive(Default)]
pub struct PassTimer {
    queries: OnceCell<Queries>,
    measuring: Cell<bool>,
    /// The passes of the frame that is being measured, or whose answer is awaited.
    labels: RefCell<Vec<&'static str>>,
    answer: RefCell<Option<Receiver<()>>>,
    times: RefCell<Vec<(&'static str, f32)>>,
}

impl PassTimer {
    pub fn begin_frame(&self, device: &wgpu::Device, queue: &wgpu::Queue, wanted: bool) {
        if self.answer.borrow_mut().take_if(|answer| answer.try_recv().is_ok()).is_some() {
            self.read(queue);
        }
        let possible = device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        self.measuring.set(wanted && possible && self.answer.borrow().is_none());
        if self.measuring.get() {
            self.labels.borrow_mut().clear();
            let ty = wgpu::QueryType::Timestamp;
            let label = Some("timestamps");
            let buffer = |usage| {
                device.create_buffer(&wgpu::BufferDescriptor {
                    label,
                    size: BYTES,
                    usage,
                    mapped_at_creation: false,
                })
            };
            self.queries.get_or_init(|| Queries {
                set: device.create_query_set(&wgpu::QuerySetDescriptor {
                    label: None,
                    ty,
                    count: 2 * MOST_PASSES,
                }),
                resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
                readable: buffer(BufferUsages::COPY_DST | BufferUsages::MAP_READ),
            });
        }
    }

    /// Where a pass writes the times of its start and its end, if this frame is measured.
    pub fn slots(&self, label: &'static str) -> Option<(&wgpu::QuerySet, Option<u32>, Option<u32>)> {
        let mut labels = self.labels.borrow_mut();
        let pass = labels.len() as u32;
        let queries = self.queries.get().filter(|_| self.measuring.get() && pass < MOST_PASSES)?;
        labels.push(label);
        Some((&queries.set, Some(2 * pass), Some(2 * pass + 1)))
    }

    pub fn end_frame(&self, encoder: &mut wgpu::CommandEncoder) {
        let Some(Queries { set, resolved, readable }) = self.queries.get().filter(|_| self.measuring.take())
        else {
            return;
        };
        encoder.resolve_query_set(set, 0..2 * self.labels.borrow().len() as u32, resolved, 0);
        encoder.copy_buffer_to_buffer(resolved, 0, readable, 0, BYTES);
        let (arrived, answer) = mpsc::channel();
        encoder.map_buffer_on_submit(readable, wgpu::MapMode::Read, .., move |_| _ = arrived.send(()));
        self.answer.replace(Some(answer));
    }

    /// The milliseconds of all passes of the latest frame that was measured.
    pub fn total(&self) -> Option<f32> {
        self.times.borrow().iter().map(|(_, time)| *time).reduce(|sum, time| sum + time)
    }

    /// In milliseconds. Passes of one name are added up.
    pub fn times(&self) -> Vec<(&'static str, f32)> {
        let mut sums: Vec<(&str, f32)> = Vec::new();
        for &(label, time) in self.times.borrow().iter() {
            match sums.iter_mut().find(|(known, _)| *known == label) {
                Some((_, sum)) => *sum += time,
                None => sums.push((label, time)),
            }
        }
        sums
    }

    fn read(&self, queue: &wgpu::Queue) {
        let Some(Queries { readable, .. }) = self.queries.get() else { return };
        let Ok(bytes) = readable.get_mapped_range(..) else { return };
        let milliseconds = |pair: &[u8; 16]| {
            let [start, end]: [u64; 2] = bytemuck::cast(*pair);
            end.saturating_sub(start) as f32 * queue.get_timestamp_period() / 1e6
        };
        self.times.replace(
            self.labels.borrow().iter().copied().zip(bytes.as_chunks().0.iter().map(milliseconds)).collect(),
        );
        drop(bytes);
        readable.unmap();
    }
}
