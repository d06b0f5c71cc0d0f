//! Other indices for a mesh, which draw the same with fewer vertices: as few as a sixth where only depth is drawn, and
//! a third where each face has one normal and one colour.

use fusee_assets::{AssetId, Deformation, Handle, Mesh};
use fusee_base::hash_bytes;
use fusee_draw::Frame;

use super::Cache;
use crate::gpu::Gpu;

/// Each is `None` where too few corners are shared to be worth the memory.
#[derive(Clone, Default)]
pub struct Hull {
    /// Right in their positions alone.
    pub depth: Option<wgpu::Buffer>,
    /// The first corner of each triangle also has its normal and colour.
    pub facets: Option<wgpu::Buffer>,
}

#[derive(Default)]
pub struct Hulls {
    pub(super) cache: Cache<(AssetId, Option<AssetId>), Hull>,
}

impl Hulls {
    /// For a mesh of triangles that was uploaded.
    pub fn get(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        mesh: Handle<Mesh>,
        deformation: Option<Handle<Deformation>>,
    ) -> Option<&Hull> {
        self.cache.get_or_make((mesh.id(), deformation.map(Handle::id)), || {
            let bends = deformation.map_or(Some(None), |handle| frame.asset(handle).map(Some))?;
            Some(
                HullIndices::of(&*frame.asset(mesh)?, bends.as_deref(), &mut WeldMemory::default())
                    .upload(gpu),
            )
        })
    }
}

/// A [`Hull`] before it is uploaded.
#[derive(Default)]
pub(super) struct HullIndices([Option<Vec<u32>>; 2]);

impl HullIndices {
    pub fn of(mesh: &Mesh, bends: Option<&Deformation>, memory: &mut WeldMemory) -> Self {
        // Its vertices are shared already.
        if mesh.flat_shaded {
            return Self::default();
        }
        let depth = welded(mesh, bends.unwrap_or(&Deformation::default()), memory);
        let facets = depth.as_ref().filter(|_| bends.is_none()).and_then(|welded| faceted(mesh, welded));
        Self([depth, facets])
    }

    /// Also returns its size in bytes.
    pub fn upload(self, gpu: &Gpu) -> (Hull, u64) {
        let [depth, facets] =
            self.0.map(|indices| Some(gpu.buffer_with("hull", &indices?, wgpu::BufferUsages::INDEX)));
        let bytes = depth.iter().chain(&facets).map(wgpu::Buffer::size).sum();
        (Hull { depth, facets }, bytes)
    }
}

/// The lists that welding fills.
#[derive(Default)]
pub(super) struct WeldMemory {
    slots: Vec<u32>,
    firsts: Vec<u32>,
    indices: Vec<u32>,
}

impl WeldMemory {
    pub fn for_mesh(mesh: &Mesh) -> Self {
        Self {
            slots: Vec::with_capacity(slot_count(mesh)),
            firsts: Vec::with_capacity(mesh.vertices.len()),
            indices: Vec::with_capacity(mesh.indices.len()),
        }
    }
}

fn slot_count(mesh: &Mesh) -> usize {
    (3 * mesh.vertices.len()).next_power_of_two()
}

/// Each face claims one of its corners, and borrows the others from whichever face has claimed those.
fn faceted(mesh: &Mesh, welded: &[u32]) -> Option<Vec<u32>> {
    let look = |index: u32| (mesh.vertices[index as usize].normal, mesh.vertices[index as usize].color);
    let (triangles, places) = (mesh.indices.as_chunks::<3>().0, welded.as_chunks::<3>().0);
    if !triangles.iter().all(|corners| corners.iter().all(|&corner| look(corner) == look(corners[0]))) {
        return None;
    }
    let (mut claims, mut firsts) = (vec![None; mesh.vertices.len()], Vec::<(usize, u32)>::new());
    for (index, (own, at)) in triangles.iter().zip(places).enumerate() {
        let fitting = |corner: usize| {
            let last = firsts.last().map(|&(_, last)| last).filter(|&last| last == own[corner]);
            Some((corner, last.or(claims[at[corner] as usize]).filter(|&claim| look(claim) == look(own[0]))?))
        };
        let first = (0..3).find_map(fitting).unwrap_or_else(|| {
            // The two triangles of a quad usually follow each other.
            let is_in_next =
                |corner: usize| triangles.get(index + 1).is_some_and(|next| next.contains(&own[corner]));
            let best =
                (0..3).max_by_key(|&corner| (is_in_next(corner), claims[at[corner] as usize].is_none()));
            best.map_or((0, own[0]), |corner| (corner, own[corner]))
        });
        claims[at[first.0] as usize].get_or_insert(first.1);
        firsts.push(first);
    }
    let turned = places.iter().zip(firsts).flat_map(|(at, (corner, first))| {
        let borrowed =
            |step: usize| claims[at[(corner + step) % 3] as usize].unwrap_or(at[(corner + step) % 3]);
        [first, borrowed(1), borrowed(2)]
    });
    Some(turned.collect())
}

fn welded(
    mesh: &Mesh,
    Deformation { influences, targets }: &Deformation,
    memory: &mut WeldMemory,
) -> Option<Vec<u32>> {
    let is_alike = |a: usize, b: usize| {
        mesh.vertices[a].position == mesh.vertices[b].position
            && influences.iter().all(|list| list.get(a) == list.get(b))
            && targets
                .iter()
                .all(|list| list.get(a).map(|it| it.position) == list.get(b).map(|it| it.position))
    };
    // A corner that finds no slot within a few steps is only not shared.
    let WeldMemory { slots, firsts, indices } = memory;
    slots.resize(slot_count(mesh), u32::MAX);
    firsts.extend(mesh.vertices.iter().zip(0..).map(|(vertex, index)| {
        let hash = hash_bytes(0, bytemuck::bytes_of(&vertex.position)) as usize;
        let mut near = (0..8).map(|step| hash.wrapping_add(step) & (slots.len() - 1));
        let slot =
            near.find(|&slot| slots[slot] == u32::MAX || is_alike(slots[slot] as usize, index as usize));
        slot.map_or(index, |slot| {
            slots[slot] = slots[slot].min(index);
            slots[slot]
        })
    }));
    let shared = firsts.iter().zip(0..).filter(|&(&first, index)| first != index).count();
    if shared <= firsts.len() / 4 {
        return None;
    }
    for &index in &mesh.indices {
        indices.push(*firsts.get(index as usize)?);
    }
    Some(std::mem::take(indices))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use fusee_assets::Influence;

    use super::*;

    fn weld(mesh: &Mesh, bends: &Deformation) -> Option<Vec<u32>> {
        welded(mesh, bends, &mut WeldMemory::default())
    }

    #[test]
    fn corners_are_shared_unless_they_move_apart() {
        let cube = Mesh::cube(1.0);
        let hull = weld(&cube, &Deformation::default()).unwrap();
        let places = |indices: &[u32]| {
            indices.iter().map(|&index| cube.vertices[index as usize].position).collect::<Vec<_>>()
        };
        assert_eq!((places(&hull), BTreeSet::from_iter(&hull).len()), (places(&cube.indices), 8));
        let apart =
            Deformation { influences: vec![(0..24).map(Influence::of).collect()], targets: Vec::new() };
        assert_eq!(weld(&cube, &apart), None);
    }

    #[test]
    fn facets_keep_their_shape_their_turning_and_their_normal() {
        let cube = Mesh::cube(1.0);
        let facets = faceted(&cube, &weld(&cube, &Deformation::default()).unwrap()).unwrap();
        assert!(BTreeSet::from_iter(&facets).len() <= 10);
        for (new, old) in facets.chunks(3).zip(cube.indices.chunks(3)) {
            let [new, old] =
                [new, old].map(|corners| [0, 1, 2].map(|at| cube.vertices[corners[at] as usize]));
            assert_eq!(new[0].normal, old[0].normal);
            assert!((0..3).any(|turn| (0..3).all(|at| new[at].position == old[(at + turn) % 3].position)));
        }
        let ball = Mesh::sphere(1.0);
        assert_eq!(faceted(&ball, &ball.indices), None);
    }
}
