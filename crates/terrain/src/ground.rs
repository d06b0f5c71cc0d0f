//! The one surface that pictures, queries and physics share.

use std::{
    ops::{Add, Mul},
    sync::Arc,
};

use fusee_assets::Image;
use fusee_base::stable_hash;
use fusee_math::{Aabb, DVec2, IVec2, Rect, Triangle, UVec2, Vec2, Vec3, Vec3Swizzles, uvec2, vec2, vec3};

use crate::{Terrain, edits::CHUNK, survey::Survey};

/// A terrain's surface at one moment, at full detail. It is cheap to clone, and jobs can hold it.
///
/// A place is a `Vec2` of the world's x and z. Beyond the edge, all is as at the nearest place on it.
#[derive(Clone)]
pub struct Ground {
    pub(crate) terrain: Terrain,
    pub(crate) spacing: Vec2,
    pub(crate) survey: Arc<Survey>,
    /// Of the layers that have a painted map, in order.
    pub(crate) maps: Vec<Arc<Image>>,
}

impl Ground {
    /// The height at a place.
    pub fn height(&self, place: Vec2) -> f32 {
        let (cell, part) = self.locate(place);
        on_triangle(part, |corner| self.sample(cell + corner))
    }

    /// The point on it at a place.
    pub fn point(&self, place: Vec2) -> Vec3 {
        vec3(place.x, self.height(place), place.y)
    }

    /// The normal of the triangle at a place.
    pub fn normal(&self, place: Vec2) -> Vec3 {
        let (cell, part) = self.locate(place);
        let height = |x, z| self.sample(cell + uvec2(x, z));
        let rise = if part.element_sum() <= 1.0 {
            vec2(height(1, 0), height(0, 1)) - height(0, 0)
        } else {
            height(1, 1) - vec2(height(0, 1), height(1, 0))
        };
        normal_of(rise / self.spacing)
    }

    /// The normal that it is lit by, which does not jump from one triangle to the next.
    pub fn smooth_normal(&self, place: Vec2) -> Vec3 {
        let (cell, part) = self.locate(place);
        normal_of(bilinear(part, |corner| self.gradient(cell + corner, 1, |at| self.sample(at))))
    }

    /// The places that it covers.
    pub fn area(&self) -> Rect {
        Rect { min: self.place_of(UVec2::ZERO), max: self.place_of(self.last()) }
    }

    /// A box that holds it: the smallest, until it is reshaped.
    pub fn bounds(&self) -> Aabb {
        let (area, heights) =
            (self.area(), self.in_metres(self.survey.range()) + self.terrain.edits.rise_range());
        Aabb { min: vec3(area.min.x, heights.x, area.min.y), max: vec3(area.max.x, heights.y, area.max.y) }
    }

    /// Its columns and rows of samples.
    pub fn size(&self) -> UVec2 {
        self.survey.heightmap.size()
    }

    /// The metres from column to column, and from row to row.
    pub fn spacing(&self) -> Vec2 {
        self.spacing
    }

    /// The height at a column and row.
    #[inline]
    pub fn sample(&self, at: UVec2) -> f32 {
        let (at, Terrain { origin, height_scale, edits, .. }) = (at.min(self.last()), &self.terrain);
        self.survey.heightmap.sample(at) * height_scale + origin.y + edits.rises().get(at)
    }

    /// The place of a column and row.
    #[inline]
    pub fn place_of(&self, at: UVec2) -> Vec2 {
        self.terrain.origin.xz() + at.as_vec2() * self.spacing
    }

    /// Those between a sample and the next column and row. They meet from the south-west to the north-east.
    pub fn triangles(&self, cell: UVec2) -> [Triangle; 2] {
        let [north_west, north_east, south_west, south_east] = CORNERS.map(|corner| {
            let at = cell.saturating_add(corner).min(self.last());
            vec3(self.place_of(at).x, self.sample(at), self.place_of(at).y)
        });
        [Triangle::new(north_west, south_west, north_east), Triangle::new(north_east, south_west, south_east)]
    }

    /// The terrain that it was made from, as that was then.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// Whether the two have the same heightmap in the same place, whatever was reshaped or painted.
    #[doc(hidden)]
    pub fn has_base_of(&self, other: &Self) -> bool {
        let placing = |ground: &Self| (ground.terrain.origin, ground.terrain.height_scale, ground.spacing);
        Arc::ptr_eq(&self.survey, &other.survey) && placing(self) == placing(other)
    }

    /// A hash of its heightmap's relief and of where that lies, whatever was reshaped or painted.
    ///
    /// Unlike [`has_base_of`](Self::has_base_of), it stays the same when the heightmap is loaded again.
    #[doc(hidden)]
    pub fn base_hash(&self) -> u64 {
        let nodes: Vec<_> = self.survey.level(1).items.iter().map(|node| (node.range, node.error)).collect();
        let placing = (self.terrain.origin, self.terrain.height_scale, self.spacing);
        stable_hash(&(placing, self.size(), nodes)).expect("numbers can be hashed")
    }

    /// The first and last sample of each block whose heights were reshaped differently in the two.
    #[doc(hidden)]
    pub fn reshaped_since<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = [UVec2; 2]> + 'a {
        let (own, others) = (&self.terrain.edits, &other.terrain.edits);
        (own != others).then(|| own.reshaped(others)).into_iter().flatten().map(block_from)
    }

    /// The same for what was painted.
    #[doc(hidden)]
    pub fn repainted_since<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = [UVec2; 2]> + 'a {
        let (own, others) = (&self.terrain.edits, &other.terrain.edits);
        (own != others).then(|| own.repainted(others)).into_iter().flatten().map(block_from)
    }

    #[inline]
    pub(crate) fn last(&self) -> UVec2 {
        self.size() - 1
    }

    /// From the least and the greatest of some of the heightmap's values.
    pub(crate) fn in_metres(&self, values: Vec2) -> Vec2 {
        let heights = values * self.terrain.height_scale + self.terrain.origin.y;
        vec2(heights.min_element(), heights.max_element())
    }

    /// The nearest place on it. NaN counts as its first column or row.
    pub(crate) fn nearest_place(&self, place: Vec2) -> Vec2 {
        let Rect { min, max } = self.area();
        Vec2::select(place.is_nan_mask(), min, place).clamp(min, max)
    }

    /// A place as a column and row with fractions.
    pub(crate) fn grid_place(&self, place: Vec2) -> DVec2 {
        let exact = (place.as_dvec2() - self.place_of(UVec2::ZERO).as_dvec2()) / self.spacing.as_dvec2();
        // An `f32` cannot name most samples' places exactly, and yet they are meant.
        let rounding = (place.abs() + self.area().min.abs()) * f32::EPSILON / self.spacing;
        let is_sample = (exact - exact.round()).abs().cmple(rounding.as_dvec2());
        DVec2::select(is_sample, exact.round(), exact)
    }

    /// The cell that a place is in, and how far across it.
    pub(crate) fn locate(&self, place: Vec2) -> (UVec2, Vec2) {
        let at = self.grid_place(place);
        let at = DVec2::select(at.is_nan_mask(), DVec2::ZERO, at).clamp(DVec2::ZERO, self.last().as_dvec2());
        let cell = at.as_uvec2().min(self.last().saturating_sub(UVec2::ONE));
        (cell, (at - cell.as_dvec2()).as_vec2())
    }

    /// The rise for each metre along x and z, between the samples `step` before and after.
    pub(crate) fn gradient(&self, at: UVec2, step: u32, height: impl Fn(UVec2) -> f32) -> Vec2 {
        let at = at.min(self.last());
        let (before, after) = (at.saturating_sub(UVec2::splat(step)), (at + step).min(self.last()));
        let rise = vec2(
            height(at.with_x(after.x)) - height(at.with_x(before.x)),
            height(at.with_y(after.y)) - height(at.with_y(before.y)),
        );
        rise / ((after - before).max(UVec2::ONE).as_vec2() * self.spacing)
    }

    pub(crate) fn samples_in(&self, area: Rect) -> impl Iterator<Item = UVec2> + use<> {
        let first = self.grid_place(area.min).ceil().as_ivec2().max(IVec2::ZERO);
        let last = self.grid_place(area.max).floor().as_ivec2().min(self.last().as_ivec2());
        let is_valid = !area.min.is_nan() && !area.max.is_nan();
        let rows = (first.y..=last.y).filter(move |_| is_valid);
        rows.flat_map(move |row| (first.x..=last.x).map(move |column| uvec2(column as u32, row as u32)))
    }
}

pub const CORNERS: [UVec2; 4] = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE];

fn block_from(first: UVec2) -> [UVec2; 2] {
    [first, first.saturating_add(UVec2::splat(CHUNK - 1))]
}

fn normal_of(gradient: Vec2) -> Vec3 {
    vec3(-gradient.x, 1.0, -gradient.y).normalize_or(Vec3::Y)
}

/// The height within a cell, from those at its corners. At a corner it is exactly that corner's.
#[inline]
pub fn on_triangle(part: Vec2, height: impl Fn(UVec2) -> f32) -> f32 {
    let (corner, weights) =
        if part.x + part.y <= 1.0 { (UVec2::ZERO, part) } else { (UVec2::ONE, 1.0 - vec2(part.y, part.x)) };
    height(corner) * (1.0 - weights.x - weights.y)
        + height(UVec2::X) * weights.x
        + height(UVec2::Y) * weights.y
}

#[inline]
pub fn bilinear<T: Add<Output = T> + Mul<f32, Output = T>>(part: Vec2, value: impl Fn(UVec2) -> T) -> T {
    let row = |y| value(uvec2(0, y)) * (1.0 - part.x) + value(uvec2(1, y)) * part.x;
    row(0) * (1.0 - part.y) + row(1) * part.y
}
