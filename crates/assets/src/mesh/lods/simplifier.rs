//! Makes levels of detail by collapsing edges, without opening cracks or thinning out what is thin.

use bytemuck::cast_slice;
use fusee_math::{Aabb, Random, Vec3};
use optimesh::simplifier::{
    Attributes, SIMPLIFY_ERROR_ABSOLUTE, SIMPLIFY_PERMISSIVE, SIMPLIFY_SPARSE, SIMPLIFY_VERTEX_LOCK,
    SimplifyTarget, VertexData, simplify_with_attributes,
};

use super::{Lod, Lods};
use crate::{
    Cache,
    mesh::{Deformation, Mesh, Vertex},
};

/// Each step may be off by twice as much as the one before. The last may be off by half the mesh's radius.
const STEPS: u32 = 11;
/// A step becomes a level if it has no more than this share of the last level's triangles.
const LEAST_SAVING: f32 = 0.65;
const FEWEST_TRIANGLES: usize = 12;
/// In errors: the size of an island whose open edges stay in place, since another mesh may join it there.
const JOINING_SIZE: f32 = 32.0;
/// In errors: the size of an island that may vanish, and the side of the area that all together may lose.
const SPECK_SIZE: f32 = 4.0;
/// The share of an island's area that it may lose, and the share of the mesh's that specks may take with them.
const SHRINKING: f32 = 0.2;
const SPECK_SHARE: f32 = 0.03;
/// What a difference in the normal, the texture coordinates, the colour and the way of bending counts for.
const WEIGHTS: [f32; 11] = [0.5, 0.5, 0.5, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0];

pub(super) fn cached(mesh: &Mesh, bends: &Deformation, cache: &Cache) -> Lods {
    let mut inputs = vec![cast_slice(&mesh.vertices), cast_slice(&mesh.indices)];
    inputs.extend(bends.influences.iter().map(|list| cast_slice::<_, u8>(list)));
    inputs.extend(bends.targets.iter().map(|list| cast_slice::<_, u8>(list)));
    let mut lods = Lods::default();
    let bytes = cache.get_or_make("lods-1", &inputs, || {
        lods.are_new = true;
        let levels = simplify(mesh, bends).into_iter();
        let words = levels.flat_map(|Lod { error, indices }| {
            [error.to_bits(), indices.len() as u32].into_iter().chain(indices)
        });
        words.flat_map(u32::to_le_bytes).collect()
    });
    let mut words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
    while let (Some(error), Some(count)) = (words.next(), words.next()) {
        lods.levels.push(Lod {
            error: f32::from_bits(error),
            indices: words.by_ref().take(count as usize).collect(),
        });
    }
    let is_sound = |level: &Lod| level.indices.iter().all(|&index| (index as usize) < mesh.vertices.len());
    if lods.levels.iter().all(is_sound) { lods } else { Lods::default() }
}

fn simplify(mesh: &Mesh, bends: &Deformation) -> Vec<Lod> {
    let (islands, attributes) = (Islands::of(mesh), attributes(mesh, bends));
    let vertices = VertexData {
        positions: cast_slice(&mesh.vertices),
        count: mesh.vertices.len(),
        stride: size_of::<Vertex>(),
    };
    let attributes = Attributes {
        data: attributes.as_flattened(),
        stride: size_of_val(&WEIGHTS),
        weights: &WEIGHTS,
        count: WEIGHTS.len(),
    };
    let (mut levels, mut indices, mut error, radius) =
        (Vec::<Lod>::new(), mesh.indices.clone(), 0.0_f32, mesh.bounds().radius());
    for step in 0..STEPS {
        let target_error = radius / (1 << (STEPS - step)) as f32;
        let options = SIMPLIFY_ERROR_ABSOLUTE | SIMPLIFY_PERMISSIVE | SIMPLIFY_SPARSE;
        let target = SimplifyTarget { target_index_count: 3 * FEWEST_TRIANGLES, target_error, options };
        let (mut simpler, locks) = (vec![0; indices.len()], islands.locks(target_error));
        let (count, added) =
            simplify_with_attributes(&mut simpler, &indices, &vertices, &attributes, Some(&locks), &target);
        indices = islands.without_thinning(mesh, &indices, &simpler[..count], target_error);
        // Each step starts from the one before, and their errors are taken to be independent.
        error = (error * error + added * added).sqrt();
        // Edges that collapse may move little and still take a whole speck away.
        error = error.max(islands.lost_area(mesh, &indices).sqrt() / SPECK_SIZE);
        let last = levels.last().map_or(mesh.indices.len(), |level| level.indices.len());
        if !indices.is_empty() && indices.len() as f32 <= LEAST_SAVING * last as f32 {
            levels.push(Lod { error, indices: indices.clone() });
        }
        if indices.len() <= 3 * FEWEST_TRIANGLES {
            break;
        }
    }
    levels
}

/// Each joint and morph target stands for a direction, so that vertices which bend differently differ.
fn attributes(mesh: &Mesh, bends: &Deformation) -> Vec<[f32; WEIGHTS.len()]> {
    let mut bending = vec![Vec3::ZERO; mesh.vertices.len()];
    for (sum, influence) in bends.influences.iter().flat_map(|list| list.iter().enumerate()) {
        let pulls = influence
            .weighted_joints()
            .map(|(joint, weight)| Random::new(joint as u64).direction3() * weight);
        bending[sum] += pulls.sum::<Vec3>();
    }
    for (offsets, seed) in bends.targets.iter().zip(0..) {
        let most = offsets.iter().map(|offset| offset.position.length()).fold(f32::MIN_POSITIVE, f32::max);
        let signs = Random::new(seed).direction3().signum();
        bending.iter_mut().zip(offsets).for_each(|(sum, offset)| *sum += offset.position * signs / most);
    }
    let of_vertex = |(Vertex { normal, uv, color, .. }, bend): (&Vertex, Vec3)| {
        [normal.x, normal.y, normal.z, uv.x, uv.y, color.r, color.g, color.b, bend.x, bend.y, bend.z]
            .map(|part| if part.is_finite() { part } else { 0.0 })
    };
    mesh.vertices.iter().zip(bending).map(of_vertex).collect()
}

/// The connected parts of a mesh.
struct Islands {
    of_vertex: Vec<u32>,
    is_on_border: Vec<bool>,
    /// The diagonal and the area of each.
    sizes: Vec<f32>,
    areas: Vec<f32>,
}

impl Islands {
    fn of(mesh: &Mesh) -> Self {
        let mut by_place = Vec::from_iter(0..mesh.vertices.len() as u32);
        let place =
            |&index: &u32| (mesh.vertices[index as usize].position + 0.0).to_array().map(f32::to_bits);
        by_place.sort_unstable_by_key(place);
        let mut welded = vec![0; by_place.len()];
        for alike in by_place.chunk_by(|a, b| place(a) == place(b)) {
            alike.iter().for_each(|&index| welded[index as usize] = alike[0]);
        }
        let triangles =
            mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|index| welded[index as usize]));
        let mut edges = Vec::from_iter(
            triangles.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).map(|[a, b]| [a.min(b), a.max(b)]),
        );
        edges.sort_unstable();
        let (mut parents, mut is_open) = (welded.clone(), vec![false; welded.len()]);
        for uses in edges.chunk_by(|a, b| a == b) {
            let [a, b] = uses[0].map(|end| root(&mut parents, end));
            parents[a as usize] = b;
            uses[0].iter().for_each(|&end| is_open[end as usize] |= uses.len() == 1);
        }
        let (mut numbers, mut boxes) = (vec![None; welded.len()], Vec::new());
        let number_of = |(vertex, index): (&Vertex, u32)| {
            let number = *numbers[root(&mut parents, index) as usize].get_or_insert(boxes.len());
            boxes.resize(boxes.len().max(number + 1), Aabb::EMPTY);
            boxes[number] = boxes[number].union(Aabb::around([vertex.position]));
            number as u32
        };
        let mut islands = Self {
            of_vertex: mesh.vertices.iter().zip(0..).map(number_of).collect(),
            is_on_border: welded.iter().map(|&index| is_open[index as usize]).collect(),
            sizes: boxes.iter().map(|bounds| bounds.size().length()).collect(),
            areas: Vec::new(),
        };
        islands.areas = islands.areas_in(mesh, &mesh.indices);
        islands
    }

    fn locks(&self, error: f32) -> Vec<u8> {
        let lock = |(&island, &is_on_border): (&u32, &bool)| {
            if is_on_border && self.sizes[island as usize] > JOINING_SIZE * error {
                SIMPLIFY_VERTEX_LOCK
            } else {
                0
            }
        };
        self.of_vertex.iter().zip(&self.is_on_border).map(lock).collect()
    }

    fn areas_in(&self, mesh: &Mesh, indices: &[u32]) -> Vec<f32> {
        let mut areas = vec![0.0; self.sizes.len()];
        for corners in indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|index| mesh.vertices[index as usize].position);
            areas[self.of_vertex[corners[0] as usize] as usize] += (b - a).cross(c - a).length() / 2.0;
        }
        areas
    }

    /// The area that is gone, if that is more than may go unseen.
    fn lost_area(&self, mesh: &Mesh, indices: &[u32]) -> f32 {
        let [whole, left] =
            [&self.areas, &self.areas_in(mesh, indices)].map(|areas| areas.iter().sum::<f32>());
        if left < (1.0 - SHRINKING - SPECK_SHARE) * whole { whole - left } else { 0.0 }
    }

    /// The `simpler` triangles, but those from `before` for each island that would lose too much, as a bar or a leaf does.
    fn without_thinning(&self, mesh: &Mesh, before: &[u32], simpler: &[u32], error: f32) -> Vec<u32> {
        let (areas, speck) = (self.areas_in(mesh, simpler), SPECK_SIZE * error);
        let loss = |island: usize| self.areas[island] - areas[island];
        let mut thinned =
            Vec::from_iter((0..areas.len()).filter(|&island| loss(island) > SHRINKING * self.areas[island]));
        thinned.sort_by(|&a, &b| loss(a).total_cmp(&loss(b)));
        let mut allowance = (SPECK_SHARE * self.areas.iter().sum::<f32>()).max(speck * speck);
        let mut is_restored = vec![false; areas.len()];
        for island in thinned {
            is_restored[island] = self.sizes[island] > speck || loss(island) > allowance;
            allowance -= if is_restored[island] { 0.0 } else { loss(island) };
        }
        let from = |indices: &[u32], restored: bool| {
            let is_taken =
                |corners: &&[u32; 3]| is_restored[self.of_vertex[corners[0] as usize] as usize] == restored;
            Vec::from_iter(indices.as_chunks().0.iter().filter(is_taken).flatten().copied())
        };
        [from(simpler, false), from(before, true)].concat()
    }
}

/// Finds a set's representative, and halves the path to it.
fn root(parents: &mut [u32], mut index: u32) -> u32 {
    while parents[index as usize] != index {
        parents[index as usize] = parents[parents[index as usize] as usize];
        index = parents[index as usize];
    }
    index
}

#[cfg(test)]
mod tests {
    use fusee_math::{Mat4, Vec2, sin, vec3};

    use super::*;
    use crate::Influence;

    /// A square of side 1 in XY, with cells of 1/32.
    fn sheet(depth: impl Fn(Vec2) -> f32) -> Mesh {
        let vertex = |index: u32| {
            let place = Vec2::new((index % 33) as f32, (index / 33) as f32) / 32.0;
            Vertex::new(place.extend(depth(place)), Vec3::Z, place)
        };
        let cells = (0..32 * 32).map(|cell| cell / 32 * 33 + cell % 32);
        let indices = cells.flat_map(|at| [at, at + 1, at + 33, at + 33, at + 1, at + 34]).collect();
        Mesh { vertices: (0..33 * 33).map(vertex).collect(), indices, ..Mesh::default() }
    }

    fn levels_of(mesh: &Mesh) -> Vec<Lod> {
        Lods::of(mesh, &Deformation::default(), &Cache::default()).levels
    }

    #[test]
    fn a_balls_levels_are_no_further_off_than_they_say() {
        let ball = Mesh::sphere(2.0);
        let levels = levels_of(&ball);
        assert!(levels.len() >= 3 && levels[levels.len() - 1].indices.len() < ball.indices.len() / 8);
        for Lod { error, indices } in levels {
            for corners in indices.as_chunks::<3>().0 {
                let middle =
                    corners.map(|index| ball.vertices[index as usize].position).into_iter().sum::<Vec3>()
                        / 3.0;
                assert!(2.0 - middle.length() < 1.5 * error + 0.02, "{middle} at {error}");
            }
        }
    }

    #[test]
    fn the_edge_of_a_wall_keeps_every_vertex_until_the_wall_is_tiny() {
        let wall = sheet(|place| 0.01 * sin(20.0 * place.y));
        let levels = levels_of(&wall);
        assert!(levels[0].error < 0.01);
        for level in levels.iter().filter(|level| level.error < 0.01) {
            assert!((0..33).all(|row| level.indices.contains(&(33 * row))));
        }
    }

    #[test]
    fn bars_and_leaves_keep_their_area() {
        let (mut fence, mut crown, mut random) = (Mesh::default(), Mesh::default(), Random::new(1));
        for index in 0..40 {
            fence.append(
                &Mesh::cylinder(0.01, 2.0).transformed(Mat4::from_translation(Vec3::X * 0.1 * index as f32)),
            );
        }
        for _ in 0..2000 {
            crown.append(
                &Mesh::plane(Vec2::splat(0.1))
                    .transformed(Mat4::from_translation(random.direction3() * vec3(2.0, 1.0, 2.0))),
            );
        }
        assert!(!levels_of(&fence).is_empty());
        for mesh in [fence, crown] {
            let area = |indices: &[u32]| Islands::of(&mesh).areas_in(&mesh, indices).iter().sum::<f32>();
            // Beyond this error, the whole is a few pixels wide.
            for level in levels_of(&mesh).iter().filter(|level| level.error < 0.2) {
                assert!(area(&level.indices) > 0.75 * area(&mesh.indices), "{}", level.error);
            }
        }
    }

    #[test]
    fn a_flat_limb_keeps_the_vertices_at_its_joint() {
        let limb = sheet(|_| 0.0);
        let influences = vec![
            limb.vertices.iter().map(|vertex| Influence::of(u16::from(vertex.position.x > 0.5))).collect(),
        ];
        let bent = simplify(&limb, &Deformation { influences, targets: Vec::new() });
        let is_torn = |corners: &[u32; 3]| {
            let xs = corners.map(|index| limb.vertices[index as usize].position.x);
            xs.iter().any(|&x| x < 0.4) && xs.iter().any(|&x| x > 0.6)
        };
        assert!(levels_of(&limb)[0].indices.as_chunks().0.iter().any(is_torn));
        assert!(!bent[0].indices.as_chunks().0.iter().any(is_torn));
    }
}
