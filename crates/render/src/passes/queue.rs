//! The draw calls of one view for what the GPU does not cull: what must be sorted, lines, live meshes and marks.

use std::ops::Range;

use fusee_assets::{AssetId, DepthTest, Handle, Image};
use fusee_draw::{
    OutlineStyle,
    lists::{Mark, Spectrum, StageLists},
};
use fusee_math::{Frustum, Vec3};

use super::shadows::plan::Tile;
use crate::{
    features::Features,
    resident::packing::Unit,
    scene::{
        Scene,
        batches::{ListedCopy, OutlinedCopy, Route},
    },
    shading::records::IS_FLIPPED,
    view::eye::Eye,
};

const PIPELINE_FLAGS: u16 = Mark::CUT_OUT | Mark::X_RAY | Mark::ADDITIVE;
/// How often a view copies what it has drawn, for glass to show.
const MOST_BACKDROPS: usize = 6;
/// Glass is compared with so many of the pieces that are drawn next, to see whether it shows through them.
const MOST_COMPARED: usize = 32;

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
    /// For glass, its offset from the eye and its radius.
    glass: Option<(Vec3, f32)>,
    /// Whether it blends, and reaches under the sea that the eye is above.
    is_submerged: bool,
    /// Whether the backdrop is copied before it.
    renews_backdrop: bool,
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
    /// The places in `sorted` before which the view is copied, for glass to show.
    pub backdrops: Vec<usize>,
    /// Those of `sorted` that also show through the sea.
    pub submerged: Vec<Item>,
    /// In the order that the game gave.
    pub decals: Vec<Item>,
    /// What has an outline, and each style with its part of that.
    pub silhouettes: Vec<Item>,
    pub outlines: Vec<(OutlineStyle, Range<usize>)>,
    /// Whether a billboard fades out in front of solid things.
    pub has_soft: bool,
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
            .chain([
                &mut self.solid,
                &mut self.cut_outs,
                &mut self.sorted,
                &mut self.submerged,
                &mut self.decals,
                &mut self.silhouettes,
            ])
            .for_each(Vec::clear);
        (self.seen, self.triangles) = (0, 0);
        let sea = lists.sea.as_ref().filter(|sea| eye.mirror.is_none() && eye.place.position.y > sea.level);
        let crests = sea.map_or(f32::NEG_INFINITY, |sea| sea.level + Spectrum::of(sea).wave_height());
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
                push_mesh(&mut self.solid, &mut self.slots, scene, (index, copy), true);
                continue;
            }
            // Glass hides what is drawn behind it later, so it comes after all that may be behind any of it.
            let ahead = (center - eye.place.position).dot(eye.place.forward())
                - if batch.paint.transmits() { radius } else { 0.0 };
            let (is_on_top, distance) =
                (batch.state.depth_test != DepthTest::Nearer, if is_placed { f32::INFINITY } else { ahead });
            let has = |features| batch.state.features.has(features);
            self.unsorted.push(Sorted {
                is_on_top,
                distance: if has(Features::DECAL) { 0.0 } else { distance },
                mesh: Some((index, copy)),
                index: order,
                glass: batch.paint.transmits().then_some((center - eye.place.position, radius)),
                is_submerged: has(Features::BLENDED)
                    && !has(Features::TRANSMISSIVE)
                    && !is_on_top
                    && center.y - radius < crests,
                renews_backdrop: false,
            });
        }
        for (tile, casters) in tiles.iter().zip(&mut self.casters).filter(|(tile, _)| tile.due.count() > 0) {
            for copy in in_frustum(tile.frustum).copied().chain(placed.clone()) {
                if scene.batches[copy.batch].paint.casts_shadow() {
                    push_mesh(casters, &mut self.slots, scene, (copy.batch, copy.copy), true);
                }
            }
        }
        self.add_marks(lists, eye, crests);
        self.sort(lists, scene, eye);
        self.add_silhouettes(scene, eye);
    }

    fn add_silhouettes(&mut self, scene: &Scene, eye: &Eye) {
        self.outlines.clear();
        for &OutlinedCopy { style, .. } in scene.outlined.iter().filter(|_| eye.mirror.is_none()) {
            if style.width > 0.0
                && style.color.to_array().iter().all(|part| part.is_finite())
                && self.outlines.iter().all(|(known, _)| *known != style)
            {
                let start = self.silhouettes.len();
                for (number, copy) in scene.outlined.iter().filter(|copy| copy.style == style).enumerate() {
                    push_mesh(
                        &mut self.silhouettes,
                        &mut self.slots,
                        scene,
                        (copy.batch, copy.copy),
                        number > 0,
                    );
                }
                self.outlines.push((style, start..self.silhouettes.len()));
            }
        }
    }

    /// `crests` is the height that the sea's waves reach.
    fn add_marks(&mut self, lists: &StageLists, eye: &Eye, crests: f32) {
        self.has_soft = lists.marks.iter().any(|mark| mark.is_sprite_with(Mark::SOFT));
        for (index, mark) in lists.marks.iter().enumerate() {
            let is_on_top = mark.style & Mark::X_RAY != 0;
            if mark.style & PIPELINE_FLAGS == Mark::CUT_OUT {
                self.by_image.push((lists.mark_images[index].map(Handle::id), index));
                continue;
            }
            // A line has no one distance, and there may be very many.
            let ahead = (mark.position - eye.place.position).dot(eye.place.forward());
            let distance = if mark.kind() == Mark::LINE { f32::NEG_INFINITY } else { ahead };
            let is_submerged =
                mark.kind() == Mark::SPRITE && !is_on_top && mark.position.y - mark.size.y.abs() < crests;
            self.unsorted.push(Sorted {
                is_on_top,
                distance,
                mesh: None,
                index,
                glass: None,
                is_submerged,
                renews_backdrop: false,
            });
        }
        self.by_image.sort_unstable();
        self.by_image
            .drain(..)
            .for_each(|(_, index)| push_mark(&mut self.cut_outs, &mut self.marks, lists, index));
    }

    fn sort(&mut self, lists: &StageLists, scene: &Scene, eye: &Eye) {
        self.unsorted.sort_unstable_by(|a, b| {
            let ties = |item: &Sorted| (item.mesh.is_none(), item.index, item.mesh);
            a.is_on_top.cmp(&b.is_on_top).then(b.distance.total_cmp(&a.distance)).then(ties(a).cmp(&ties(b)))
        });
        choose_backdrops(&mut self.unsorted, eye);
        self.backdrops.clear();
        for &Sorted { mesh, index, renews_backdrop, .. } in &self.unsorted {
            self.backdrops.extend(renews_backdrop.then_some(self.sorted.len()));
            match mesh {
                Some(mesh) => {
                    let list = if scene.batches[mesh.0].paint.is_decal {
                        &mut self.decals
                    } else {
                        &mut self.sorted
                    };
                    push_mesh(list, &mut self.slots, scene, mesh, !renews_backdrop);
                }
                None => push_mark(&mut self.sorted, &mut self.marks, lists, index),
            }
        }
        for Sorted { mesh, index, .. } in self.unsorted.drain(..).filter(|item| item.is_submerged) {
            match mesh {
                Some(mesh) => push_mesh(&mut self.submerged, &mut self.slots, scene, mesh, true),
                None => push_mark(&mut self.submerged, &mut self.marks, lists, index),
            }
        }
    }
}

/// Marks the first glass, and the nearest that follows something else or stands before other glass.
fn choose_backdrops(sorted: &mut [Sorted], eye: &Eye) {
    let Some(first) = sorted.iter().position(|item| item.glass.is_some()) else { return };
    sorted[first].renews_backdrop = true;
    let on_screen = |(offset, radius): (Vec3, f32)| {
        let ahead = offset.dot(eye.place.forward());
        let scale = if eye.is_orthographic() { 1.0 } else { ahead.max(radius).recip() };
        ((offset - eye.place.forward() * ahead) * scale, radius * scale)
    };
    let overlap = |a, b| {
        let (a, b) = (on_screen(a), on_screen(b));
        a.0.distance(b.0) < a.1 + b.1
    };
    let (mut left, mut end) = (MOST_BACKDROPS - 1, sorted.len());
    for index in (first + 1..sorted.len()).rev() {
        let mut next = sorted[index..end].iter().take(MOST_COMPARED).map_while(|item| item.glass);
        if next.any(|glass| sorted[index - 1].glass.is_none_or(|behind| overlap(behind, glass))) {
            (sorted[index].renews_backdrop, left, end) = (true, left - 1, index);
        }
        if left == 0 {
            break;
        }
    }
}

/// It joins the last draw call if it `may_join`, and its slot follows those of that.
fn push_mesh(
    items: &mut Vec<Item>,
    slots: &mut Vec<Unit>,
    scene: &Scene,
    (batch, copy): (usize, u32),
    may_join: bool,
) {
    let (own, flipped) = (&scene.batches[batch], copy & IS_FLIPPED != 0);
    let copies = if matches!(own.route, Route::Placed(..)) { 0..0 } else { push(slots, own.slot(copy)) };
    match items.last_mut() {
        Some(Item::Mesh(last))
            if may_join && (last.batch, last.flipped, last.copies.end) == (batch, flipped, copies.start) =>
        {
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
    let lit = if mark.is_sprite_with(Mark::LIT) { Mark::LIT } else { 0 };
    let (style, range) = (mark.style & PIPELINE_FLAGS | lit, push(marks, mark));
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
