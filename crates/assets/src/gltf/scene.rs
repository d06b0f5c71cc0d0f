//! What the default scene draws, and on which nodes.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    ops::Range,
};

use fusee_base::{Context, Result};
use fusee_jobs::Jobs;

use super::{file::File, item, json, nodes::Nodes, primitive::Primitive};
use crate::{Handle, Material, ModelPlan, Morph, PlannedPiece};

#[derive(Default)]
pub struct Scene {
    primitives: Vec<Primitive>,
    placed: Vec<Placed>,
    morphs: Vec<Morph>,
    /// By the rig's number for a node, its part of `morphs`.
    morphs_by_node: BTreeMap<usize, Range<usize>>,
}

/// The primitives of one node.
struct Placed {
    node: usize,
    primitives: Range<usize>,
    skin: Option<usize>,
}

impl Scene {
    pub fn read(file: &File, nodes: &Nodes, jobs: &Jobs) -> Result<Self> {
        let (mut scene, mut known) = (Self::default(), BTreeMap::new());
        for &index in &nodes.shown {
            let (source, node) = (&file.json.nodes[index], nodes.number(index, "node")?);
            let Some(mesh) = source.mesh else { continue };
            file.limits.parts.spend(item(&file.json.meshes, mesh, "mesh")?.primitives.len())?;
            let has_skin =
                source.skin.map(|skin| item(&file.json.skins, skin, "skin")).transpose()?.is_some();
            let primitives = match known.entry((mesh, has_skin)) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(scene.add_mesh(file, mesh, has_skin)?),
            };
            for primitive in &scene.primitives[primitives.clone()] {
                file.limits.placed_vertices.spend(primitive.shape.mesh.vertices.len())?;
            }
            scene.placed.push(Placed { node, primitives: primitives.clone(), skin: source.skin });
            scene.add_morphs(file, node, source, &file.json.meshes[mesh])?;
        }
        jobs.for_each(&mut scene.primitives, |_, primitive| primitive.finish());
        Ok(scene)
    }

    /// The rig's morph targets that belong to one of its nodes.
    pub fn morphs_of(&self, node: usize) -> Range<usize> {
        self.morphs_by_node.get(&node).cloned().unwrap_or_default()
    }

    /// Fills in the meshes, pieces and morph targets of a plan that has the file's materials.
    pub fn add_to(self, plan: &mut ModelPlan, default_material: Handle<Material>) {
        for Placed { node, primitives, skin } in self.placed {
            plan.pieces.extend(primitives.map(|mesh| {
                let Primitive { shape, material, .. } = &self.primitives[mesh];
                let material = material.map_or(default_material, |index| plan.materials[index]);
                let skin = skin.filter(|_| !shape.deformation.influences.is_empty());
                PlannedPiece { node, mesh, material, skin }
            }));
        }
        plan.meshes = self.primitives.into_iter().map(|primitive| primitive.shape).collect();
        plan.morphs = self.morphs;
    }

    /// Gives the places in `primitives` that the mesh took.
    fn add_mesh(&mut self, file: &File, index: usize, has_skin: bool) -> Result<Range<usize>> {
        let first = self.primitives.len();
        for source in &file.json.meshes[index].primitives {
            self.primitives
                .extend(Primitive::read(file, source, has_skin).about(format_args!("mesh {index}"))?);
        }
        Ok(first..self.primitives.len())
    }

    fn add_morphs(&mut self, file: &File, node: usize, source: &json::Node, mesh: &json::Mesh) -> Result {
        let count = mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0);
        file.limits.morphs.spend(count)?;
        let (first, weights) = (self.morphs.len(), source.weights.as_ref().unwrap_or(&mesh.weights));
        for target in 0..count {
            let name = mesh.extras["targetNames"][target].as_str().unwrap_or_default();
            file.limits.letters.spend(name.len())?;
            self.morphs.push(Morph {
                name: name.into(),
                node,
                rest: weights.get(target).copied().unwrap_or(0.0),
            });
        }
        self.morphs_by_node.insert(node, first..first + count);
        Ok(())
    }
}
