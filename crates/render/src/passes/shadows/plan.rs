//! Lays out the shadow maps of one view: a layer for each of the sun's cascades, and squares for chosen lights.

use std::rc::Rc;

use bytemuck::{Pod, Zeroable};
use fusee_assets::Light;
use fusee_draw::Shadows;
use fusee_math::{
    DVec3, Frustum, Mat3, Mat4, Quat, UVec2, Vec2, Vec3, Vec4, pow, tan, uvec2, vec2, vec3, vec4,
};
use wgpu::TextureUsages;

use super::{
    cells::{CELLS, Cells},
    receivers::Receivers,
};
use crate::{
    device::{
        gpu::{Gpu, TextureShape},
        pipeline::DEPTH_FORMAT,
        targets::{Derived, Surface},
    },
    passes::{
        cull::CullView,
        lights::{SeenLights, range_of},
    },
    scene::tracking::Changes,
    shading::CASCADE_OVERLAP,
    view::{eye::Eye, uniform::ViewUniform},
};

const MOST_CASCADES: usize = 4;
/// Of each kind: narrow spots, and all others. The nearest count.
const MOST_LAMPS: usize = 8;
/// Texels around a map's edge that only the filter and the lift reach.
const MARGIN: f32 = 6.0;
/// The same for shadows that soften, unless it is more than an eighth of the map.
const SOFT_MARGIN: f32 = 32.0;
/// Towards the sun. Reversed depth is as exact near the far end however long this is.
const SUN_DEPTH: f32 = 1e6;
/// A wider beam has six maps, as a point light does.
const WIDEST_SPOT: f32 = 1.1;

/// `ShadowTile` of `shadows.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PackedTile {
    map_from_offset: Mat4,
    layer: u32,
    texel: f32,
    reach: f32,
    padding: u32,
}

/// What a tile looks at. One with the same outlook in the next frame has the same texels.
#[derive(Clone, Copy, PartialEq)]
enum Outlook {
    /// The middle of the window and its far end, along the sun's axes in the world.
    Sun {
        to_sun: Vec3,
        texel: f32,
        window: DVec3,
    },
    Lamp {
        position: Vec3,
        direction: Vec3,
        spread: f32,
        range: f32,
    },
}

/// One square of one layer.
pub struct Tile {
    pub clip_from_offset: Mat4,
    /// Holds all that this frame must draw in it.
    pub frustum: Frustum,
    pub layer: u32,
    pub corner: UVec2,
    pub side: u32,
    /// The cells that this frame draws.
    pub due: Cells,
    /// The cells that are right once it has.
    valid: Cells,
    outlook: Outlook,
    /// A texel's side in metres; for a lamp, at one metre from it.
    texel: f32,
}

impl Tile {
    pub fn is_of_sun(&self) -> bool {
        matches!(self.outlook, Outlook::Sun { .. })
    }

    /// Whether it keeps any cell of an earlier frame.
    pub fn keeps_any(&self) -> bool {
        self.valid != self.due
    }

    /// `lod_error` is in texels.
    pub fn cull_view(&self, eye: &Eye, lod_error: f32) -> CullView {
        CullView {
            clip_from_offset: self.clip_from_offset,
            planes: self.frustum.planes,
            offset: match self.outlook {
                Outlook::Sun { .. } => Vec3::ZERO,
                Outlook::Lamp { position, .. } => position - eye.place.position,
            },
            lod_error: lod_error * self.texel,
            size: Vec2::splat(self.side as f32),
            samples_across: 1.0,
            is_parallel: self.is_of_sun().into(),
            cells: self.due.0,
        }
    }

    fn cells_touched_by(&self, eye: &Eye, changes: &Changes) -> Cells {
        let mut touched = Cells::default();
        for sphere in &changes.spheres {
            let offset = sphere.center - eye.place.position;
            if self.is_of_sun() {
                let clip = self.clip_from_offset.transform_point3(offset);
                let middle = (vec2(clip.x, -clip.y) + 1.0) * (CELLS as f32 / 2.0);
                let reach = (sphere.radius / self.texel + 1.0) * CELLS as f32 / self.side as f32;
                touched.add(middle - reach, middle + reach);
            } else if self.frustum.may_see(offset, sphere.radius) {
                return Cells::ALL;
            }
        }
        touched
    }
}

#[derive(Default)]
pub struct ShadowPlan {
    pub tiles: Vec<Tile>,
    pub packed: Vec<PackedTile>,
    /// Those of the frame before, if their texels still count.
    before: Vec<Tile>,
    /// The version of the scene that the maps show, if they are kept for the next frame.
    kept: Option<u64>,
    /// Of a whole layer.
    side: u32,
    is_soft: bool,
    layers: u32,
    most_layers: u32,
    maps: Derived<(u32, u32), Rc<Surface>>,
}

impl ShadowPlan {
    /// Given the scene's `version`, the maps keep all that is still right.
    pub fn begin(&mut self, side: u32, is_soft: bool, version: Option<u64>) {
        std::mem::swap(&mut self.tiles, &mut self.before);
        if version.is_none() || (side, is_soft, version) != (self.side, self.is_soft, self.kept) {
            self.before.clear();
        }
        self.tiles.clear();
        self.packed.clear();
        (self.side, self.is_soft, self.layers, self.kept) = (side, is_soft, 0, version);
    }

    fn margin(&self, side: u32) -> f32 {
        if self.is_soft { (side as f32 / 8.0).clamp(MARGIN, SOFT_MARGIN) } else { MARGIN }
    }

    pub fn forget(&mut self) {
        self.kept = None;
    }

    /// Each cascade is wide enough for a sphere around its slice of the view, and its texels stand still in the world.
    pub fn add_sun(
        &mut self,
        eye: &Eye,
        shadows: Shadows,
        (heights, clearance): ([f32; 2], f32),
        view: &mut ViewUniform,
    ) {
        let Shadows { distance, sharpest_to, cascades } = shadows;
        let count =
            if distance > 0.0 && distance.is_finite() { usize::from(cascades).min(MOST_CASCADES) } else { 0 };
        let first_end = sharpest_to.max(distance / 1e4).min(distance);
        (view.cascades, view.cascade_ends) = (count as u32, Vec4::MAX);
        let mut start = 0.0;
        for cascade in 0..count {
            let end = distance
                * pow(first_end / distance, (count - 1 - cascade) as f32 / (count - 1).max(1) as f32);
            let receivers = Receivers::new(eye, [start, end], heights, clearance);
            self.add_cascade(eye, view.to_sun, &receivers, sphere_around(eye, start, end), cascade);
            (view.cascade_ends[cascade], start) = (end, end * (1.0 - CASCADE_OVERLAP));
        }
        self.layers = count as u32;
    }

    /// The window stays where it was for as long as it holds the receivers.
    fn add_cascade(
        &mut self,
        eye: &Eye,
        to_sun: Vec3,
        receivers: &Receivers,
        (ahead, radius): (f32, f32),
        cascade: usize,
    ) {
        let (across, up) = to_sun.any_orthonormal_pair();
        let (axes, texel) =
            ([across, up, to_sun], 2.0 * radius / (self.side as f32 - 2.0 * self.margin(self.side)));
        let (half_side, margin) = (texel * self.side as f32 / 2.0, 2.0 * self.margin(self.side) * texel);
        let of_eye = DVec3::from(axes.map(|axis| axis.as_dvec3().dot(eye.place.position.as_dvec3())));
        let spans = axes.map(|axis| receivers.along(axis.extend(0.0)));
        let [least, most] = [0, 1].map(|end| Vec3::from(spans.map(|span| span[end])));
        let has_receivers = least.x <= most.x;
        let holds = |window: &DVec3| {
            let [least, most] = [least, most].map(|corner| corner - (*window - of_eye).as_vec3());
            let fits = least.truncate().min_element() >= -radius && most.truncate().max_element() <= radius;
            !has_receivers || fits && (margin..4.0 * half_side).contains(&least.z)
        };
        let kept = self.before.get(cascade).and_then(|tile| match tile.outlook {
            Outlook::Sun { window, .. } => {
                (tile.outlook == Outlook::Sun { to_sun, texel, window }).then_some(window)
            }
            Outlook::Lamp { .. } => None,
        });
        let window = kept.filter(holds).unwrap_or_else(|| {
            let of_sphere =
                Vec3::from(axes.map(|axis| axis.dot(eye.place.forward()) * ahead)) - Vec3::Z * half_side;
            // One that has had to move leaves the receivers the most room to move on.
            let of_receivers = least.midpoint(most).with_z(least.z - half_side / 2.0);
            let wanted = if kept.is_some() { of_receivers } else { of_sphere };
            ((of_eye + wanted.as_dvec3()) / f64::from(texel)).round() * f64::from(texel)
        });
        let shift = (of_eye - window).as_vec3();
        let [x, y, far] = [0, 1, 2].map(|axis| axes[axis].extend(shift[axis]));
        let rows = Mat4::from_cols(x / half_side, y / half_side, far / SUN_DEPTH.max(8.0 * radius), Vec4::W);

        let (per_metre, shaders) =
            (vec2(1.0, -1.0) * CELLS as f32 / (2.0 * half_side), receivers.shaders(eye, to_sun, margin));
        let mut needed = Cells::default();
        if has_receivers {
            let [a, b] = [least - margin, most + margin]
                .map(|corner| (corner + shift).truncate() * per_metre + CELLS as f32 / 2.0);
            needed.add(a.min(b), a.max(b));
            needed.retain(|cell| {
                let metres = (cell - CELLS as f32 / 2.0) / per_metre - shift.truncate();
                let (offset, reach) = (across * metres.x + up * metres.y, 0.75 / per_metre.x);
                shaders[..4].iter().all(|plane| plane.dot(offset.extend(1.0)) >= -reach)
            });
        }
        let is_kept = self.kept.is_some();
        let tile = self.add_tile(
            rows.transpose(),
            far,
            texel,
            (1, cascade as u32),
            Outlook::Sun { to_sun, texel, window },
        );
        tile.due = needed;
        if !is_kept {
            tile.frustum.planes = shaders;
        }
    }

    /// A spot gets a quarter of a layer, and each face of a point light a sixteenth.
    pub fn add_lamps(&mut self, eye: &Eye, lights: &[Light], seen: &mut SeenLights) {
        // Tile 0 stands for no shadow.
        self.packed.resize(MOST_CASCADES, PackedTile::zeroed());
        let beam = |light: &Light| light.cone.filter(|cone| cone.outer <= WIDEST_SPOT);
        for (is_spot, per_side) in [(true, 2), (false, 4)] {
            let mut squares = 0;
            let chosen = seen.iter_mut().map(|(index, packed)| (&lights[index], packed));
            for (light, packed) in
                chosen.filter(|(light, _)| light.shadows && beam(light).is_some() == is_spot).take(MOST_LAMPS)
            {
                packed.shadow = self.packed.len() as i32 * if is_spot { 1 } else { -1 };
                let faces = match beam(light) {
                    Some(cone) => {
                        &[(cone.direction.normalize_or(Vec3::NEG_Y), tan(cone.outer.max(1e-3)))][..]
                    }
                    None => &[Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z]
                        .map(|axis| (axis, 1.0)),
                };
                for &(direction, spread) in faces {
                    self.add_face(eye, light, (direction, spread), (per_side, squares));
                    squares += 1;
                }
            }
            self.layers += squares.div_ceil(per_side * per_side);
        }
    }

    /// Once all tiles are added, takes out of those that are due the cells that nothing has changed in.
    pub fn keep_unchanged(&mut self, eye: &Eye, changes: &Changes) {
        // The maps only ever grow, so that lights which come and go cost no new texture. With one layer, their view
        // would not be an array.
        let layers = self.most_layers.max(self.layers).max(2);
        if std::mem::replace(&mut self.most_layers, layers) != layers || changes.is_everywhere {
            self.before.clear();
        }
        for tile in &mut self.tiles {
            let same = self
                .before
                .iter()
                .find(|old| (old.outlook, old.layer, old.corner) == (tile.outlook, tile.layer, tile.corner));
            let kept =
                same.map_or(Cells::default(), |old| old.valid.without(tile.cells_touched_by(eye, changes)));
            (tile.valid, tile.due) = (kept.with(tile.due), tile.due.without(kept));
        }
    }

    pub fn maps(&mut self, gpu: &Gpu) -> Rc<Surface> {
        self.maps
            .get((self.side, self.most_layers), |&(side, layers)| {
                let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
                let shape = TextureShape { layers, ..TextureShape::PLAIN };
                Rc::new(Surface::new(&gpu.texture(
                    "shadow maps",
                    UVec2::splat(side),
                    DEPTH_FORMAT,
                    usage,
                    shape,
                )))
            })
            .clone()
    }

    /// `spread` is the tangent of half its angle.
    fn add_face(&mut self, eye: &Eye, light: &Light, (direction, spread): (Vec3, f32), square: (u32, u32)) {
        let (offset, range) = (light.position - eye.place.position, range_of(light));
        let side = (self.side / square.0) as f32;
        let texel = 2.0 * spread / (side - 2.0 * self.margin(side as u32));
        let (zoom, near) = (2.0 / (texel * side), (range / 1000.0).min(0.1));
        let lens = Mat4::from_cols(Vec4::X * zoom, Vec4::Y * zoom, Vec4::NEG_W, Vec4::Z * near);
        let (right, up) = (-direction).any_orthonormal_pair();
        let turn = Quat::from_mat3(&Mat3::from_cols(right, up, -direction)).conjugate();
        let far = (-direction).extend(direction.dot(offset) + range);
        let outlook = Outlook::Lamp { position: light.position, direction, spread, range };
        self.add_tile(
            lens * Mat4::from_quat(turn) * Mat4::from_translation(-offset),
            far,
            texel,
            square,
            outlook,
        );
    }

    /// The square is given by how many make a layer's side, and by its number from the first free layer on.
    fn add_tile(
        &mut self,
        clip_from_offset: Mat4,
        far: Vec4,
        texel: f32,
        (per_side, number): (u32, u32),
        outlook: Outlook,
    ) -> &mut Tile {
        let (layer, side) = (self.layers + number / (per_side * per_side), self.side / per_side);
        let corner = uvec2(number % per_side, number / per_side % per_side) * side;
        let mut frustum = Frustum::new(clip_from_offset);
        frustum.planes[4] = far;
        let (half, middle) =
            (side as f32 / 2.0 / self.side as f32, (corner.as_vec2() + side as f32 / 2.0) / self.side as f32);
        let mut map_from_clip = Mat4::from_scale(vec3(half, -half, 1.0));
        map_from_clip.w_axis = vec4(middle.x, middle.y, 0.0, 1.0);
        self.packed.push(PackedTile {
            map_from_offset: map_from_clip * clip_from_offset,
            layer,
            texel,
            reach: self.margin(side) - 4.0,
            padding: 0,
        });
        let (due, valid) = (Cells::ALL, Cells::default());
        self.tiles.push_mut(Tile {
            clip_from_offset,
            frustum,
            layer,
            corner,
            side,
            due,
            valid,
            outlook,
            texel,
        })
    }
}

/// How far ahead the middle of the smallest sphere around a slice of the view lies, and its radius.
fn sphere_around(eye: &Eye, start: f32, end: f32) -> (f32, f32) {
    let (spread, middle) = (eye.half_extent().length_squared(), start.midpoint(end));
    let (ahead, aside) = if eye.is_orthographic() {
        (middle, spread)
    } else {
        ((middle * (1.0 + spread)).min(end), spread * end * end)
    };
    (ahead, ((end - ahead) * (end - ahead) + aside).sqrt())
}
