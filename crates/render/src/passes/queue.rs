//! The draw calls of one view for what the GPU does not cull: what must be sorted, lines, live meshes and marks.

use std::ops::Range;

use fusee_assets::{AssetId, DepthTest, Handle, Image};
use fusee_draw::lists::{Mark, StageLists};
use fusee_math::Frustum;

use super::shadows::plan::Tile;
use crate::{
    resident::packing::Unit,
    scene::{
        Scene,
        batches::{ListedCopy, Route},
    },
    shading::records::IS_FLIPPED,
    view::eye::Eye,
};

const PIPELINE_FLAGS: u16 = Mark::CUT_OUT | Mark::X_RAY | Mark::ADDITIVE;
/// How often a view copies what it has drawn, for glass to show.
const MOST_BACKDROPS: usize = 4;

#[derive(Clone)]
pub struct Draw {
    pub batch: usize,
    pub flipped: bool,
    /// A part of the queue's slots. It is empty if a shader places the copies.
    pub copies: Range<u32>,
}

/// Marks in a row that one draw call shows.
#[derive(Clone)]
pub struct MarkRun {
    pub image: Option<Handle<Image>>,
    /// The flags that take a pipeline of their own.
    pub style: u16,
    pub range: Range<u32>,
}

#[derive(Clone)]
pub enum Item {
    Mesh(Draw),
    Marks(MarkRun),
}

/// Something whose place in the order depends on its distance.
struct Sorted {
    /// What ignores the depth of the others comes after them.
    is_on_top: bool,
    distance: f32,
    /// The batch and the copy, or `None` for a mark.
    mesh: Option<(usize, u32)>,
    /// Its place in the stage's list, which also settles ties.
    index: usize,
}

/// Its lists keep their memory from frame to frame.
#[derive(Default)]
pub struct Queue {
    pub slots: Vec<Unit>,
    pub marks: Vec<Mark>,
    /// Meshes that can be drawn in any order.
    pub solid: Vec<Item>,
    /// The same of marks.
    pub cut_outs: Vec<Item>,
    /// What follows the sky, furthest first.
    pub sorted: Vec<Item>,
    /// For each shadow tile.
    pub casters: Vec<Vec<Item>>,
    /// How many copies the eye sees, and their triangles.
    pub seen: usize,
    pub triangles: usize,
    unsorted: Vec<Sorted>,
    /// Solid marks by their image, so that each image is one draw call.
    by_image: Vec<(Option<AssetId>, usize)>,
}

impl Queue {
    pub fn fill(&mut self, lists: &StageLists, scene: &Scene, eye: &Eye, tiles: &[Tile]) {
        self.slots.clear();
        self.marks.clear();
        self.casters.resize_with(tiles.len().max(self.casters.len()), Vec::new);
        self.casters
            .iter_mut()
            .chain([&mut self.solid, &mut self.cut_outs, &mut self.sorted])
            .for_each(Vec::clear);
        (self.seen, self.triangles) = (0, 0);
        let in_frustum = |frustum: Frustum| {
            scene
                .listed
                .iter()
                .filter(move |copy| frustum.may_see(copy.center - eye.place.position, copy.radius))
        };
        // Copies that a shader places may be anywhere.
        let placed =
            scene.batches.iter().enumerate().filter(|(_, batch)| matches!(batch.route, Route::Placed(..)));
        let placed = placed.map(|(batch, _)| ListedCopy {
            batch,
            copy: 0,
            center: eye.place.position,
            radius: 0.0,
            order: 0,
        });

        for ListedCopy { batch: index, copy, center, radius, order } in
            in_frustum(eye.frustum()).copied().chain(placed.clone())
        {
            let batch = &scene.batches[index];
            let is_placed = matches!(batch.route, Route::Placed(..));
            self.seen += usize::from(!is_placed);
            self.triangles += if is_placed { 0 } else { batch.mesh.shape.triangles() as usize };
            if batch.paint.is_solid() {
                push_mesh(&mut self.solid, &mut self.slots, scene, (index, copy));
                continue;
            }
            // Glass hides what is drawn behind it later, so it comes after all that may be behind any of it.
            let ahead = (center - eye.place.position).dot(eye.place.forward())
                - if batch.paint.transmits() { radius } else { 0.0 };
            let (is_on_top, distance) =
                (batch.state.depth_test != DepthTest::Nearer, if is_placed { f32::INFINITY } else { ahead });
            self.unsorted.push(Sorted { is_on_top, distance, mesh: Some((index, copy)), index: order });
        }
        for (tile, casters) in tiles.iter().zip(&mut self.casters).filter(|(tile, _)| tile.due.count() > 0) {
            for copy in in_frustum(tile.frustum).copied().chain(placed.clone()) {
                if scene.batches[copy.batch].paint.casts_shadow() {
                    push_mesh(casters, &mut self.slots, scene, (copy.batch, copy.copy));
                }
            }
        }
        self.add_marks(lists, eye);
        self.sort(lists, scene);
    }

    fn add_marks(&mut self, lists: &StageLists, eye: &Eye) {
        for (index, mark) in lists.marks.iter().enumerate() {
            let is_on_top = mark.style & Mark::X_RAY != 0;
            if mark.style & PIPELINE_FLAGS == Mark::CUT_OUT {
                self.by_image.push((lists.mark_images[index].map(Handle::id), index));
                continue;
            }
            // A line has no one distance, and there may be very many.
            let ahead = (mark.position - eye.place.position).dot(eye.place.forward());
            let distance = if mark.kind() == Mark::LINE { f32::NEG_INFINITY } else { ahead };
            self.unsorted.push(Sorted { is_on_top, distance, mesh: None, index });
        }
        self.by_image.sort_unstable();
        self.by_image
            .drain(..)
            .for_each(|(_, index)| push_mark(&mut self.cut_outs, &mut self.marks, lists, index));
    }

    fn sort(&mut self, lists: &StageLists, scene: &Scene) {
        self.unsorted.sort_unstable_by(|a, b| {
            let ties = |item: &Sorted| (item.mesh.is_none(), item.index, item.mesh);
            a.is_on_top.cmp(&b.is_on_top).then(b.distance.total_cmp(&a.distance)).then(ties(a).cmp(&ties(b)))
        });
        for Sorted { mesh, index, .. } in self.unsorted.drain(..) {
            match mesh {
                Some(mesh) => push_mesh(&mut self.sorted, &mut self.slots, scene, mesh),
                None => push_mark(&mut self.sorted, &mut self.marks, lists, index),
            }
        }
    }

    /// The places in `sorted` where glass follows something else: the first, and then the nearest.
    pub fn backdrop_copies(&self, scene: &Scene) -> Vec<usize> {
        let transmits = |index: usize| matches!(&self.sorted[index], Item::Mesh(draw) if scene.batches[draw.batch].paint.transmits());
        let mut places: Vec<_> = (0..self.sorted.len())
            .filter(|&index| transmits(index) && (index == 0 || !transmits(index - 1)))
            .collect();
        if places.len() > MOST_BACKDROPS {
            places.drain(1..=places.len() - MOST_BACKDROPS);
        }
        places
    }
}

fn push_mesh(items: &mut Vec<Item>, slots: &mut Vec<Unit>, scene: &Scene, (batch, copy): (usize, u32)) {
    let (own, flipped) = (&scene.batches[batch], copy & IS_FLIPPED != 0);
    let copies = if matches!(own.route, Route::Placed(..)) { 0..0 } else { push(slots, own.slot(copy)) };
    match items.last_mut() {
        Some(Item::Mesh(last)) if (last.batch, last.flipped) == (batch, flipped) => {
            last.copies.end = copies.end
        }
        _ => items.push(Item::Mesh(Draw { batch, flipped, copies })),
    }
}

fn push<T>(list: &mut Vec<T>, item: T) -> Range<u32> {
    list.push(item);
    list.len() as u32 - 1..list.len() as u32
}

fn push_mark(items: &mut Vec<Item>, marks: &mut Vec<Mark>, lists: &StageLists, index: usize) {
    let (mark, image) = (lists.marks[index], lists.mark_images[index]);
    let (style, range) = (mark.style & PIPELINE_FLAGS, push(marks, mark));
    match items.last_mut() {
        // Glyphs and lines read no image, so they can join any run.
        Some(Item::Marks(last))
            if last.style == style && image.zip(last.image).is_none_or(|(a, b)| a == b) =>
        {
            (last.image, last.range.end) = (last.image.or(image), range.end);
        }
        _ => items.push(Item::Marks(MarkRun { image, style, range })),
    }
}
