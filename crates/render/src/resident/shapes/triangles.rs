//! Turns the meshes of a shape into a hierarchy of coloured triangles.

use std::sync::Arc;

use bytemuck::cast;
use fusee_assets::{Cache as DiskCache, Deformation, Instance, Lods, Material, Mesh, Texture, Vertex};
use fusee_jobs::Jobs;
use fusee_math::{Aabb, Mat4, Vec3, ln};

use super::hierarchy::{self, Item, NODE, TRIANGLE};
use crate::resident::{materials::rgb, packing::Unit};

/// A shape with more keeps its largest.
const MOST_TRIANGLES: usize = 600_000;
/// What levels of detail bring a shape down to: a quarter of its triangles, within these limits.
const WANTED_TRIANGLES: [usize; 2] = [2048, 300_000];
/// The triangles that one thread sorts.
const RUN: usize = 16_384;

/// What a ray finds of a material, before any texture.
#[derive(Clone, Copy, PartialEq)]
pub struct Finish {
    pub albedo: Vec3,
    pub emitted: Vec3,
    /// The share of rays that it stops.
    pub coverage: f32,
}

impl Finish {
    pub const WHITE: Self = Self { albedo: Vec3::ONE, emitted: Vec3::ONE, coverage: 1.0 };

    pub fn of(material: &Material) -> Self {
        let (color, coverage) = (rgb(material.color), 1.0);
        match material.unlit {
            true => Self { albedo: Vec3::ZERO, emitted: color, coverage },
            false => Self { albedo: color, emitted: rgb(material.emissive), coverage },
        }
    }

    /// Both words hold the square roots of a colour. The first adds the coverage, and the second an exponent.
    pub fn packed(self) -> [u32; 2] {
        let word = |color: Vec3, last: u8| {
            let [r, g, b] = color.to_array().map(|part| (part.sqrt() * 255.0 + 0.5) as u8);
            u32::from_le_bytes([r, g, b, last])
        };
        let mut emitted = 0;
        if self.emitted.max_element() > 0.0 {
            let exponent = (4.0 * ln(self.emitted.max_element()) / ln(2.0) + 128.99) as u8;
            let scale = fusee_math::exp((f32::from(exponent) - 128.0) / 4.0 * ln(2.0));
            emitted = word(self.emitted / scale, exponent);
        }
        [word(self.albedo, (self.coverage * 255.0) as u8), emitted]
    }
}

/// One mesh of a shape.
pub struct Piece {
    pub mesh: Arc<Mesh>,
    pub transform: Mat4,
    pub finish: Finish,
    /// Those for the two words of the finish.
    pub textures: [Option<Texture>; 2],
    pub is_unlit: bool,
    pub is_glossy: bool,
    pub has_lods: bool,
}

/// A word of a triangle that a texture must tint. See `tinting.wgsl`.
pub struct Tint {
    /// Twice the piece's index, plus that of the word.
    pub texture: usize,
    pub unit: Unit,
}

pub struct Built {
    pub units: Vec<Unit>,
    pub bounds: Aabb,
    pub tints: Vec<Tint>,
}

pub fn build(pieces: &[Piece], jobs: &Jobs, disk: &DiskCache) -> Built {
    let levels = choose_levels(pieces, jobs, disk);
    let indices_of = |piece: usize| levels[piece].1.as_ref().unwrap_or(&pieces[piece].mesh.indices);
    let mut starts = vec![0];
    starts.extend((0..pieces.len()).scan(0, |end, piece| {
        *end += indices_of(piece).len() as u32 / 3;
        Some(*end)
    }));
    let triangle = |number: u32| {
        let piece = starts.partition_point(|&start| start <= number) - 1;
        let corners = indices_of(piece).as_chunks::<3>().0[(number - starts[piece]) as usize];
        let vertices = corners.map(|index| &pieces[piece].mesh.vertices[index as usize]);
        (piece, vertices, vertices.map(|vertex| pieces[piece].transform.transform_point3(vertex.position)))
    };

    let mut items = Vec::new();
    let keep_largest = |items: &mut Vec<Item>| {
        if items.len() > MOST_TRIANGLES {
            let size = |item: &Item| item.bounds.size().length_squared();
            items.select_nth_unstable_by(MOST_TRIANGLES, |a, b| size(b).total_cmp(&size(a)));
            items.truncate(MOST_TRIANGLES);
        }
    };
    for index in 0..starts[pieces.len()] {
        let corners = triangle(index).2;
        if corners.iter().all(|corner| corner.length_squared().is_finite()) {
            items.push(Item { bounds: Aabb::around(corners), index });
        }
        if items.len() == 2 * MOST_TRIANGLES {
            keep_largest(&mut items);
        }
    }
    keep_largest(&mut items);

    let (runs, mut rest) = (hierarchy::runs_of(&mut items, RUN), &mut items[..]);
    let mut branches = Vec::from_iter(runs.iter().rev().filter(|run| !run.is_empty()).map(|run| {
        let own = rest.split_off_mut(..run.len()).unwrap_or_default();
        let built = Built {
            units: Vec::with_capacity(5 * own.len()),
            bounds: hierarchy::bounds_of(own),
            tints: Vec::new(),
        };
        (own, built)
    }));
    jobs.for_each_piece(branches.iter_mut(), |(own, Built { units, tints, .. })| {
        hierarchy::build(own, units, &mut |number, units| {
            let ((index, vertices, corners), address) = (triangle(number), units.len() as u32);
            units.extend(pack_triangle(&pieces[index], vertices, corners, levels[index].0));
            for (word, texture) in pieces[index].textures.iter().enumerate() {
                let unit = texture.map(|texture| footprint(texture, vertices, address + word as u32));
                tints.extend(unit.map(|unit| Tint { texture: 2 * index + word, unit }));
            }
            TRIANGLE | address
        })
    });
    join(Vec::from_iter(branches.into_iter().map(|(_, built)| built)))
}

/// For each piece, the error of its level, and its indices unless they are the mesh's own.
fn choose_levels(pieces: &[Piece], jobs: &Jobs, disk: &DiskCache) -> Vec<(f32, Option<Vec<u32>>)> {
    let whole: usize = pieces.iter().map(|piece| piece.mesh.triangles()).sum();
    let wanted = (whole / 4).clamp(WANTED_TRIANGLES[0], WANTED_TRIANGLES[1]);
    let mut lods = jobs.map(pieces, |piece| {
        let mut lods = Lods::default();
        if piece.has_lods && whole > wanted {
            lods = Lods::of(&piece.mesh, &Deformation::default(), disk);
        }
        let stretch = Instance::from(piece.transform).place_sphere(Vec3::ZERO, 1.0).1;
        lods.levels.iter_mut().for_each(|level| level.error *= stretch);
        lods.levels
    });
    let mut steps = Vec::new();
    for (index, levels) in lods.iter().enumerate() {
        steps.extend(levels.iter().enumerate().map(|(number, level)| (level.error, index, number)));
    }
    steps.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut chosen, mut count) = (Vec::from_iter(pieces.iter().map(|_| (0.0, None))), whole);
    for (error, index, number) in steps {
        if count > wanted {
            let indices = std::mem::take(&mut lods[index][number].indices);
            count += indices.len() / 3;
            let finer = std::mem::replace(&mut chosen[index], (error, Some(indices))).1;
            count -= finer.map_or(pieces[index].mesh.triangles(), |finer| finer.len() / 3);
        }
    }
    chosen
}

fn pack_triangle(piece: &Piece, vertices: [&Vertex; 3], corners: [Vec3; 3], error: f32) -> [Unit; 3] {
    let color = vertices.iter().map(|vertex| rgb(vertex.color)).sum::<Vec3>() / 3.0;
    let Finish { albedo, emitted, coverage } = piece.finish;
    let emitted = if piece.is_unlit { emitted * color } else { emitted };
    let [albedo, emitted] = Finish { albedo: albedo * color, emitted, coverage }.packed();
    let words = [albedo, emitted, error.to_bits() & !1 | u32::from(piece.is_glossy)];
    [0, 1, 2].map(|corner| {
        let [x, y, z] = corners[corner].to_array().map(f32::to_bits);
        [x, y, z, words[corner]]
    })
}

/// The middle and the side of the square of a texture that stands for a triangle, and the address to tint.
fn footprint(texture: Texture, vertices: [&Vertex; 3], address: u32) -> Unit {
    let [a, b, c] = vertices.map(|vertex| {
        texture.transform.transform_point2(if texture.uses_uv2 { vertex.uv2 } else { vertex.uv })
    });
    let (middle, side) = ((a + b + c) / 3.0, ((b - a).perp_dot(c - a).abs() / 2.0).sqrt());
    let [u, v, side] = cast([middle.x, middle.y, side]);
    [u, v, side, address]
}

fn join(mut branches: Vec<Built>) -> Built {
    if let [_] = branches[..] {
        return branches.remove(0);
    }
    let mut items =
        Vec::from_iter(branches.iter().zip(0..).map(|(branch, index)| Item { bounds: branch.bounds, index }));
    let length = branches.iter().map(|branch| branch.units.len() + hierarchy::NODE_UNITS).sum();
    let mut whole =
        Built { units: Vec::with_capacity(length), bounds: hierarchy::bounds_of(&items), tints: Vec::new() };
    hierarchy::build(&mut items, &mut whole.units, &mut |index, units| {
        let (branch, start) = (&mut branches[index as usize], units.len() as u32);
        units.extend(std::mem::take(&mut branch.units));
        branch.tints.iter_mut().for_each(|tint| tint.unit[3] += start);
        whole.tints.extend(std::mem::take(&mut branch.tints));
        NODE | start
    });
    whole
}
