//! Culls lists of things that draw themselves, such as plants. See `lists.wgsl`.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice};
use fusee_base::Result;
use fusee_math::{Vec3, uvec2};
use wgpu::{BufferUsages, VertexBufferLayout, VertexStepMode, util::DrawIndexedIndirectArgs};

use super::{CullPass, CullView, SECOND_PHASE, Uniform, upload_views};
use crate::{
    device::{bindings::Bound, recording::Recorder},
    resident::packing::Unit,
    view::history::Pyramid,
};

/// Something in a list. A vertex buffer of them gives each instance its `number`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ListItem {
    offset: Vec3,
    radius: f32,
    number: u32,
    padding: [u32; 3],
}

impl ListItem {
    pub const LAYOUT: VertexBufferLayout<'static> = VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: &[wgpu::VertexAttribute {
            format: wgpu::VertexFormat::Uint32,
            offset: 16,
            shader_location: 0,
        }],
    };

    /// It lies in a sphere at an offset from the eye.
    pub fn new(number: u32, offset: Vec3, radius: f32) -> Self {
        Self { offset, radius, number, padding: [0; 3] }
    }
}

/// Lists of items, each with the draws that show it.
#[derive(Default)]
pub struct ItemLists {
    lists: Vec<Unit>,
    draws: Vec<DrawIndexedIndirectArgs>,
}

/// What the culler has left of some lists.
pub struct CulledLists {
    output: wgpu::Buffer,
    first_item: u64,
}

impl ItemLists {
    pub fn clear(&mut self) {
        self.lists.clear();
        self.draws.clear();
    }

    /// Each draw is a range of indices or, if it starts at 0, of vertices. Returns the number of the first.
    pub fn add(&mut self, items: Range<u32>, draws: impl IntoIterator<Item = Range<u32>>) -> u32 {
        let first = self.draws.len() as u32;
        let draw = |indices: Range<u32>| DrawIndexedIndirectArgs {
            index_count: indices.len() as u32,
            first_index: indices.start,
            ..Default::default()
        };
        self.draws.extend(draws.into_iter().map(draw));
        self.lists.extend((!items.is_empty()).then_some([
            items.start,
            items.end,
            first,
            self.draws.len() as u32,
        ]));
        first
    }
}

impl CulledLists {
    /// What is left of the list that starts at this item.
    pub fn items(&self, start: u32) -> wgpu::BufferSlice<'_> {
        self.output.slice(self.first_item + u64::from(start) * size_of::<ListItem>() as u64..)
    }

    /// The buffer and the offset of a draw.
    pub fn draw(&self, number: u32) -> (&wgpu::Buffer, u64) {
        (&self.output, u64::from(number) * size_of::<DrawIndexedIndirectArgs>() as u64)
    }
}

/// The culler for one view's lists, once its pyramid is of this frame.
pub struct ListCuller<'a> {
    pub pass: &'a mut CullPass,
    pub pyramid: &'a Pyramid,
}

impl ListCuller<'_> {
    /// `items` is a storage buffer of [`ListItem`]s.
    pub fn run(
        &mut self,
        recorder: &mut Recorder,
        items: &wgpu::Buffer,
        lists: &ItemLists,
    ) -> Result<CulledLists> {
        let (gpu, CullPass { layout, program, for_lists, .. }, eye) =
            (recorder.gpu, &mut *self.pass, &self.pyramid.eye);
        let first_item = size_of_val(&lists.draws[..]) as u64;
        let usage = BufferUsages::STORAGE | BufferUsages::VERTEX | BufferUsages::INDIRECT;
        let output = gpu.scratch("culled lists", usage, first_item + items.size())?;
        gpu.write(&output, cast_slice(&lists.draws));
        let uniform = Uniform {
            clip_from_offset_of_pyramid: eye.clip_from_offset(),
            phase: SECOND_PHASE,
            pyramid_size: eye.size.as_vec2(),
            first_index: first_item as u32 / 4,
            ..Uniform::zeroed()
        };
        let (pipeline, [work, slots, counts]) = for_lists.get_or_insert_with(|| {
            (
                program.compute(gpu, "cull_lists"),
                [(); 3].map(|()| gpu.buffer("stand-in", 256, BufferUsages::STORAGE)),
            )
        });
        let bound: [Bound; 11] = [
            (&gpu.uniform("culling rounds", &uniform)).into(),
            (&upload_views(gpu, &[CullView::of_eye(eye, 1, 0.0)])?).into(),
            (&self.pyramid.levels.whole).into(),
            items.into(),
            items.into(),
            items.into(),
            (&gpu.upload("lists to cull", BufferUsages::STORAGE, &lists.lists)?).into(),
            (&*work).into(),
            (&*slots).into(),
            (&output).into(),
            (&*counts).into(),
        ];
        recorder.dispatch("cull", pipeline, &gpu.bind(layout, &bound), uvec2(lists.lists.len() as u32, 1));
        Ok(CulledLists { output, first_item })
    }
}
