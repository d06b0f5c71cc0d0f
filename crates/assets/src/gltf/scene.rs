//! What the default scene draws, and where.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    ops::Range,
};

use fusee_base::{Context, Result};
use fusee_jobs::Jobs;
use fusee_math::{Aabb, Mat4};

use super::{
    damaged,
    file::File,
    item,
    nodes::Nodes,
    pose::{self, Pose},
    primitive::Primitive,
};

#[derive(Default)]
pub struct Scene {
    pub primitives: Vec<Primitive>,
    /// A place in `primitives`, and its transform.
    pub placed: Vec<(usize, Mat4)>,
}

impl Scene {
    pub fn read(file: &File, jobs: &Jobs) -> Result<Self> {
        let nodes = Nodes::read(&file.json)?;
        let mut scene = Self::default();
        let (mut skins, mut posed_meshes) = (BTreeMap::new(), BTreeMap::new());
        for &index in &nodes.shown {
            let node = &file.json.nodes[index];
            let Some(mesh_index) = node.mesh else { continue };
            let mesh = item(&file.json.meshes, mesh_index, "mesh")?;
            file.limits.parts.spend(mesh.primitives.len())?;

            // Nodes share a mesh unless they pose it differently.
            let own_weights = node.weights.as_ref().filter(|weights| **weights != mesh.weights);
            let weight_bits = own_weights.map(|weights| bytemuck::cast_slice::<f32, u32>(weights));
            let primitives = cached(&mut posed_meshes, (mesh_index, node.skin, weight_bits), || {
                let joints = node
                    .skin
                    .map(|skin| cached(&mut skins, skin, || pose::joint_matrices(file, skin, &nodes.world)));
                let joints = joints.transpose()?.map(Vec::as_slice);
                scene.add_mesh(
                    file,
                    mesh_index,
                    &Pose { weights: own_weights.unwrap_or(&mesh.weights), joints },
                )
            })?;
            for primitive in primitives.clone() {
                let Primitive { mesh, is_skinned, .. } = &scene.primitives[primitive];
                file.limits.placed_vertices.spend(mesh.vertices.len())?;
                scene.placed.push((primitive, if *is_skinned { Mat4::IDENTITY } else { nodes.world[index] }));
            }
        }
        jobs.for_each(&mut scene.primitives, |_, primitive| primitive.finish());
        Ok(scene)
    }

    /// The box around every vertex that is drawn.
    pub fn bounds(&self) -> Result<Aabb> {
        let mut bounds = Aabb::EMPTY;
        for &(primitive, transform) in &self.placed {
            for vertex in &self.primitives[primitive].mesh.vertices {
                let point = transform.transform_point3(vertex.position);
                if !point.is_finite() {
                    return Err(damaged("a node puts its mesh at a position that is not finite"));
                }
                bounds = bounds.union(Aabb { min: point, max: point });
            }
        }
        Ok(bounds)
    }

    /// How many triangles are drawn, with each instance counted.
    pub fn triangles(&self) -> usize {
        let counts = self.placed.iter().map(|&(primitive, _)| self.primitives[primitive].mesh.triangles());
        counts.fold(0, usize::saturating_add)
    }

    /// Gives the places in `primitives` that the mesh took.
    fn add_mesh(&mut self, file: &File, index: usize, pose: &Pose) -> Result<Range<usize>> {
        let first = self.primitives.len();
        for source in &file.json.meshes[index].primitives {
            self.primitives.extend(Primitive::read(file, source, pose).about(format_args!("mesh {index}"))?);
        }
        Ok(first..self.primitives.len())
    }
}

fn cached<K: Ord, V>(cache: &mut BTreeMap<K, V>, key: K, make: impl FnOnce() -> Result<V>) -> Result<&V> {
    Ok(match cache.entry(key) {
        Entry::Occupied(entry) => entry.into_mut(),
        Entry::Vacant(entry) => entry.insert(make()?),
    })
}
