//! Lays a mesh out as the shaders read it. `records.wgsl` describes the layout.

use std::borrow::Cow;

use bytemuck::cast;
use fusee_assets::{Deformation, Fill, Influence, Lods, Mesh, MorphOffset, Topology, Vertex};
use fusee_base::hash_bytes;
use fusee_math::{Aabb, Color, Vec3, vec2};

/// The triangles that are culled together.
pub const CLUSTER: u32 = 64;
/// The vertices that the index of one cluster's slot reaches.
pub const SLOT_VERTICES: u32 = 256;
/// A mesh with more is split, since its clusters are numbered in 16 bits.
const MOST_TRIANGLES: usize = (CLUSTER as usize) << 16;
const VERTEX_UNITS: usize = 3;
const INDEX_BYTES: usize = 13;
const NO_DIRECTION: u32 = 0x8000_8000;

pub type Unit = [u32; 4];

/// What the CPU knows of one level of detail.
#[derive(Clone, Copy)]
pub struct Level {
    /// How far it is off the full mesh, in the mesh's units.
    pub error: f32,
    /// It uses only so many of the first vertices.
    pub vertices: u32,
}

/// What the CPU knows of a packed mesh. Places count from the start of its units.
#[derive(Clone, Copy)]
pub struct Shape {
    pub topology: Topology,
    /// Whether any vertex is not white.
    pub colored: bool,
    pub is_flat_shaded: bool,
    /// Whether the corners of each triangle have one normal.
    pub is_faceted: bool,
    pub center: Vec3,
    pub radius: f32,
    /// Of the box around it.
    pub half_size: Vec3,
    /// Where the fronts of its triangles point, on the whole.
    pub facing: Vec3,
    pub first_vertex: u32,
    pub vertex_count: u32,
    /// The indices of the full mesh, counted in words.
    pub first_index: u32,
    pub index_count: u32,
    pub deformation: u32,
}

impl Shape {
    pub fn triangles(&self) -> u32 {
        if self.topology == Topology::Triangles { self.index_count / 3 } else { 0 }
    }

    /// The most slots that the culler gives one copy.
    pub fn slots(&self) -> u32 {
        self.triangles().div_ceil(CLUSTER).max(self.vertex_count.div_ceil(SLOT_VERTICES))
    }
}

/// A mesh, or a piece of a very large one, before it is uploaded.
pub struct Packed {
    pub units: Vec<Unit>,
    pub shape: Shape,
    pub levels: Vec<Level>,
}

/// Edges and corners are drawn from indices of their own, since WebGPU fills every triangle.
pub fn filled(indices: &[u32], topology: Topology, fill: Fill) -> (Cow<'_, [u32]>, Topology) {
    match (fill, topology) {
        (Fill::Lines, Topology::Triangles) => (
            indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [a, b, b, c, c, a]).collect(),
            Topology::Lines,
        ),
        (Fill::Points, _) => (indices.into(), Topology::Points),
        _ => (indices.into(), topology),
    }
}

/// About the most bytes that a mesh with so many indices takes. An index takes 4 bytes and its share of a cluster's
/// box, and all levels together have up to three times as many.
pub fn packed_bytes(mesh: &Mesh, bends: &Deformation, indices: usize) -> usize {
    512 + mesh.vertices.len() * vertex_bytes(bends) + indices * INDEX_BYTES
}

fn vertex_bytes(bends: &Deformation) -> usize {
    size_of::<Unit>() * (VERTEX_UNITS + bends.influences.len() + 2 * bends.targets.len())
}

/// Packs a valid mesh in pieces of at most `most_bytes`. Only a mesh in one piece keeps its levels of detail, and is
/// packed in `units`.
pub fn pack(
    mesh: &Mesh,
    bends: &Deformation,
    fill: Fill,
    lods: &Lods,
    (units, most_bytes): (Vec<Unit>, u64),
) -> Vec<Packed> {
    let (indices, topology) = filled(&mesh.indices, mesh.topology, fill);
    let (packer, most_bytes) = (Packer { mesh, bends, topology }, most_bytes as usize - 1024);
    if indices.is_empty() {
        return Vec::new();
    }
    if packed_bytes(mesh, bends, indices.len()) <= most_bytes
        && indices.len().max(mesh.vertices.len()) <= 3 * MOST_TRIANGLES
    {
        return vec![packer.piece(units, &lods.vertex_order(mesh.vertices.len()), &indices, lods)];
    }
    let per_piece = (most_bytes / (vertex_bytes(bends) + INDEX_BYTES)).min(3 * MOST_TRIANGLES) / 6 * 6;
    let piece = |indices: &[u32]| {
        let mut used = indices.to_vec();
        used.sort_unstable();
        used.dedup();
        packer.piece(Vec::new(), &used, indices, &Lods::default())
    };
    indices.chunks(per_piece.max(6)).map(piece).collect()
}

/// Packs the vertices and then the indices of a mesh that is never culled by its triangles.
pub fn pack_live(
    units: &mut Vec<Unit>,
    vertices: &[Vertex],
    indices: &[u32],
    topology: Topology,
    flat_shaded: bool,
) -> Shape {
    units.clear();
    units.extend(vertices.iter().flat_map(|vertex| pack_vertex(vertex, 0)));
    let first_index = push_words(units, indices.iter().copied());
    let corner = |index: u32| vertices[index as usize].position;
    Shape { first_index, ..measure(vertices.iter(), indices, corner, topology, flat_shaded) }
}

struct Packer<'a> {
    mesh: &'a Mesh,
    bends: &'a Deformation,
    topology: Topology,
}

impl Packer<'_> {
    /// `order` lists the mesh's vertices that it gets.
    fn piece(&self, mut units: Vec<Unit>, order: &[u32], indices: &[u32], lods: &Lods) -> Packed {
        let Self { mesh, bends, topology } = *self;
        let vertices = || order.iter().map(|&index| &mesh.vertices[index as usize]);
        let corner = |index: u32| mesh.vertices[index as usize].position;
        let mut shape = measure(vertices(), indices, corner, topology, mesh.flat_shaded);
        let has_one_normal = |corners: &[u32]| {
            corners.iter().all(|&index| {
                mesh.vertices[index as usize].normal == mesh.vertices[corners[0] as usize].normal
            })
        };
        shape.is_faceted = !mesh.flat_shaded
            && lods.levels.is_empty()
            && indices.chunks(topology.corners()).all(has_one_normal);
        let mut numbers = vec![0; mesh.vertices.len()];
        order.iter().zip(0..).for_each(|(&old, new)| numbers[old as usize] = new);

        let coarser = lods.levels.iter().map(|lod| (lod.error, &lod.indices[..]));
        let lists = Vec::from_iter([(0.0, indices)].into_iter().chain(coarser));
        let of_lists: usize = lists
            .iter()
            .map(|(_, list)| list.len().div_ceil(4) + 2 * list.len().div_ceil(3 * CLUSTER as usize))
            .sum();
        let of_vertex = VERTEX_UNITS + bends.influences.len() + 2 * bends.targets.len();
        units.reserve_exact(3 + 2 * lists.len() + of_vertex * order.len() + of_lists);
        units.resize(2 + 2 * lists.len(), [0; 4]);
        units[0] = cast(shape.center.extend(shape.radius));
        units[1] = with_word(shape.half_size, lists.len() as u32);
        shape.first_vertex = units.len() as u32;
        units.extend(vertices().zip(self.welds(order)).flat_map(|(vertex, weld)| pack_vertex(vertex, weld)));

        let mut levels = Vec::new();
        for (level, &(error, list)) in lists.iter().enumerate() {
            let renumbered = list.iter().map(|&index| numbers[index as usize]);
            let used = renumbered.clone().max().map_or(0, |last| last + 1);
            let (first_index, first_box) = (push_words(&mut units, renumbered), units.len() as u32);
            for cluster in list.chunks(3 * CLUSTER as usize).filter(|_| topology == Topology::Triangles) {
                let bounds = Aabb::around(cluster.iter().map(|&index| corner(index)));
                units.extend([with_word(bounds.center(), 0), with_word(bounds.size() / 2.0, 0)]);
            }
            units[2 + 2 * level] = [first_index, list.len() as u32 / 3, first_box, error.to_bits()];
            units[3 + 2 * level] = [used, 0, 0, 0];
            levels.push(Level { error, vertices: used });
        }
        (shape.first_index, shape.deformation) = (units[2][0], units.len() as u32);
        units.push([order.len() as u32, bends.influences.len() as u32, bends.targets.len() as u32, 0]);
        for list in &bends.influences {
            units.extend(order.iter().map(|&index| pack_influence(&list[index as usize])));
        }
        for list in &bends.targets {
            units.extend(order.iter().flat_map(|&index| pack_offset(&list[index as usize])));
        }
        Packed { units, shape, levels }
    }

    /// For each vertex, the first that is always in the same place. Shadow maps share those between triangles.
    fn welds(&self, order: &[u32]) -> impl Iterator<Item = u32> {
        let Self { mesh, bends: Deformation { influences, targets }, .. } = *self;
        let is_alike = move |a: usize, b: usize| {
            mesh.vertices[a].position == mesh.vertices[b].position
                && influences.iter().all(|list| list[a] == list[b])
                && targets.iter().all(|list| list[a].position == list[b].position)
        };
        // A vertex that finds no slot within a few steps is only not shared.
        let mut slots = vec![u32::MAX; (2 * order.len()).next_power_of_two()];
        order.iter().zip(0..).map(move |(&old, new)| {
            let hash = hash_bytes(0, bytemuck::bytes_of(&mesh.vertices[old as usize].position)) as usize;
            let mut near = (0..8).map(|step| hash.wrapping_add(step) & (slots.len() - 1));
            let suits = |&slot: &usize| {
                slots[slot] == u32::MAX || is_alike(order[slots[slot] as usize] as usize, old as usize)
            };
            near.find(suits).map_or(new, |slot| {
                slots[slot] = slots[slot].min(new);
                slots[slot]
            })
        })
    }
}

fn measure<'a>(
    vertices: impl ExactSizeIterator<Item = &'a Vertex> + Clone,
    indices: &[u32],
    corner: impl Fn(u32) -> Vec3,
    topology: Topology,
    flat_shaded: bool,
) -> Shape {
    let bounds = Aabb::around(vertices.clone().map(|vertex| vertex.position));
    let center = bounds.center();
    let squared_radius =
        vertices.clone().map(|vertex| vertex.position.distance_squared(center)).fold(0.0, f32::max);
    let area = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(&corner);
        (b - a).cross(c - a)
    };
    let triangles = if topology == Topology::Triangles { indices.as_chunks().0 } else { &[] };
    Shape {
        topology,
        colored: vertices.clone().any(|vertex| vertex.color != Color::WHITE),
        is_faceted: false,
        is_flat_shaded: flat_shaded && topology == Topology::Triangles,
        center,
        radius: squared_radius.sqrt(),
        half_size: bounds.size() / 2.0,
        facing: triangles.iter().map(area).sum(),
        first_vertex: 0,
        vertex_count: vertices.len() as u32,
        first_index: 0,
        index_count: indices.len() as u32,
        deformation: 0,
    }
}

/// Returns the place of the first, counted in words.
fn push_words(units: &mut Vec<Unit>, words: impl ExactSizeIterator<Item = u32>) -> u32 {
    let start = units.len();
    units.resize(start + words.len().div_ceil(4), [0; 4]);
    units[start..].as_flattened_mut().iter_mut().zip(words).for_each(|(place, word)| *place = word);
    4 * start as u32
}

fn with_word(vector: Vec3, word: u32) -> Unit {
    [vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits(), word]
}

fn pack_vertex(vertex: &Vertex, weld: u32) -> [Unit; VERTEX_UNITS] {
    let [color_low, color_high] = cast(vertex.color.to_unorm16());
    let handedness = u32::from(vertex.tangent.w > 0.0) | u32::from(vertex.tangent.w < 0.0) << 1;
    [
        with_word(vertex.position, pack_direction(vertex.normal)),
        cast([vertex.uv, vertex.uv2]),
        [color_low, color_high, pack_direction(vertex.tangent.truncate()), weld << 2 | handedness],
    ]
}

/// As `pack_direction` of `common.wgsl` does.
fn pack_direction(direction: Vec3) -> u32 {
    let mut flat = direction.truncate() / direction.abs().element_sum();
    if !flat.is_finite() {
        return NO_DIRECTION;
    }
    if direction.z < 0.0 {
        flat = (1.0 - vec2(flat.y, flat.x).abs()).copysign(flat);
    }
    // Adding a half rounds far faster than `round`, which is a call into the C library on x86-64.
    cast(flat.to_array().map(|part| (part * 32767.0 + 0.5_f32.copysign(part)) as i16))
}

fn pack_influence(influence: &Influence) -> Unit {
    cast([influence.joints, influence.weights.map(|weight| (weight * 65535.0).round() as u16)])
}

fn pack_offset(offset: &MorphOffset) -> [Unit; 2] {
    // Two unit vectors differ by 2 at most.
    let halved = |turn: Vec3| (turn.extend(0.0) * (32767.0 / 2.0)).round().to_array().map(|part| part as i16);
    [with_word(offset.position, 0), cast([offset.normal, offset.tangent].map(halved))]
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use fusee_math::Vec4;

    use super::*;

    fn corners(packed: &Packed) -> impl Iterator<Item = [Unit; 3]> {
        let Shape { first_index, index_count, first_vertex, .. } = packed.shape;
        let indices = &packed.units.as_flattened()[first_index as usize..][..index_count as usize];
        indices.iter().map(move |&index| packed.units[first_vertex as usize..].as_chunks().0[index as usize])
    }

    #[test]
    fn corners_are_welded_unless_they_move_apart() {
        let welds = |bends: &Deformation| {
            let packed = pack(&Mesh::cube(1.0), bends, Fill::Solid, &Lods::default(), (Vec::new(), 1 << 20));
            BTreeSet::from_iter(corners(&packed[0]).map(|vertex| vertex[2][3] >> 2)).len()
        };
        let apart =
            Deformation { influences: vec![(0..24).map(Influence::of).collect()], targets: Vec::new() };
        assert_eq!([welds(&Deformation::default()), welds(&apart)], [8, 24]);
    }

    #[test]
    fn a_mesh_that_is_too_large_is_split_with_all_its_triangles() {
        let ball = Mesh::sphere(1.0);
        let pieces = pack(&ball, &Deformation::default(), Fill::Solid, &Lods::default(), (Vec::new(), 8192));
        assert!(pieces.len() > 4 && pieces.iter().all(|piece| size_of_val(&piece.units[..]) <= 8192));
        let found = pieces.iter().flat_map(corners).map(|vertex| cast::<_, Vec4>(vertex[0]).truncate());
        assert!(found.eq(ball.indices.iter().map(|&index| ball.vertices[index as usize].position)));
    }
}
