//! The sea's mesh: square rings of patches around the camera, each with cells twice as wide as those within it.
//! Their vertices are fixed in the world, so the surface does not swim as the camera moves.

use std::f32::consts::TAU;

use fusee_draw::lists::Spectrum;
use fusee_math::{IVec2, Vec2, Vec3, Vec4, ivec2, vec2, vec3};

use crate::view::eye::Eye;

/// Cells along a patch.
const CELLS: u16 = 10;
/// Patches from a ring's middle to its edge. The middle is within one patch of the focus.
const REACH: i32 = 6;
const FINEST_CELL: f32 = 0.25;
/// Rings enough for a camera in orbit.
const COARSEST_CELL: f32 = 1_048_576.0;
/// How far the edge of the last ring is pulled out, in metres.
const HORIZON: f32 = 2e7;

pub const INDICES: u32 = 6 * (CELLS * CELLS) as u32;

pub fn wgsl() -> String {
    format!("const CELLS = {CELLS}u; const REACH = {REACH}.0;")
}

/// The triangles of one patch.
pub fn indices() -> Vec<u16> {
    let row = CELLS + 1;
    let corners = (0..CELLS * CELLS).map(|cell| cell / CELLS * row + cell % CELLS);
    corners.flat_map(|corner| [0, row, row + 1, 0, row + 1, 1].map(|step| corner + step)).collect()
}

/// `Rings` of `surface.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Rings {
    /// The x and z around which the mesh is finest.
    focus: Vec2,
    /// The middle of the last ring.
    middle: Vec2,
    /// How far from the water it is seen.
    distance: f32,
    first_cell: f32,
    last_cell: f32,
    horizon: f32,
}

impl Rings {
    pub fn new(eye: &Eye, level: f32, spectrum: &Spectrum) -> Self {
        let (place, height) = (eye.place, eye.place.position.y - level);
        let (focus, distance, horizon) = if eye.is_orthographic() {
            let (far, extent) = (eye.depth_terms().x, eye.half_extent().max_element());
            let ahead = (-height / place.forward().y).max(0.0).min(far);
            (place.position + place.forward() * ahead, extent, 2.0 * (far + extent))
        } else {
            (place.position, height.abs(), HORIZON)
        };
        let cell_over =
            |metres: f32| cells_from(FINEST_CELL).find(|&cell| cell > metres).unwrap_or(COARSEST_CELL);
        // A finer ring would have morphed into this one all over, and a coarser one than the last would be flat.
        let first_cell = cell_over(distance / ((REACH - 1) as f32 * f32::from(CELLS)));
        let last_cell = cell_over(TAU / spectrum.peak / 3.0).max(2.0 * first_cell);
        let focus = vec2(focus.x, focus.z);
        let middle = middle_of(focus, last_cell) * last_cell;
        let horizon = horizon.max(4.0 * REACH as f32 * f32::from(CELLS) * last_cell);
        Self { focus, middle, distance, first_cell, last_cell, horizon }
    }

    /// Lists those in view, the finest first: each one's corner in cells, and the metres of a cell.
    pub fn list_patches(&self, eye: &Eye, level: f32, wave_height: f32, patches: &mut Vec<Vec4>) {
        let (frustum, side) = (eye.frustum(), f32::from(CELLS));
        patches.clear();
        for cell in cells_from(self.first_cell).take_while(|&cell| cell <= self.last_cell) {
            let (middle, hole) = (middle_of(self.focus, cell), middle_of(self.focus, cell / 2.0) / 2.0);
            let radius = 0.75 * (side + 1.0) * cell + 2.0 * wave_height;
            for place in (-REACH..REACH).flat_map(|z| (-REACH..REACH).map(move |x| ivec2(x, z))) {
                let corner = middle + place.as_vec2() * side;
                let center = corner + side / 2.0;
                let is_in_hole = (center - hole).abs().max_element() < (REACH / 2) as f32 * side;
                let offset: Vec3 = vec3(center.x * cell, level, center.y * cell) - eye.place.position;
                let is_seen =
                    || (cell == self.last_cell && is_on_edge(place)) || frustum.may_see(offset, radius);
                if (cell == self.first_cell || !is_in_hole) && is_seen() {
                    patches.push(corner.extend(cell).extend(0.0));
                }
            }
        }
    }
}

fn cells_from(first: f32) -> impl Iterator<Item = f32> {
    std::iter::successors(Some(first), |&cell| (cell <= COARSEST_CELL).then_some(2.0 * cell))
}

/// In cells. It moves by two patches at a time, so that the ring's edge follows patches of the next one.
fn middle_of(focus: Vec2, cell: f32) -> Vec2 {
    let step = 2.0 * f32::from(CELLS);
    (focus / (step * cell)).round() * step
}

fn is_on_edge(place: IVec2) -> bool {
    place.min_element() == -REACH || place.max_element() == REACH - 1
}
