//! Reads the meshes that the default scene draws, and the nodes that hold them.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    ops::Range,
};

use fusee_assets::{Builder, Handle, Material, ModelNode, ModelPlan, ModelVariant, Morph, PlannedPiece};
use fusee_base::{Context, Result};

use super::{file::File, instances, item, json, meshes::Meshes, nodes::Nodes, primitive::Primitive};

#[derive(Default)]
pub struct Scene {
    primitives: Vec<Primitive>,
    placed: Vec<NodeMesh>,
    morphs: Vec<Morph>,
    /// For each node, by its index in the rig, its range of `morphs`, or one range for each of its instances.
    morphs_by_node: BTreeMap<usize, Vec<Range<usize>>>,
    /// One child of an instanced node for each copy of its mesh. In the rig they follow the file's nodes.
    instances: Vec<ModelNode>,
}

/// The primitives of one node.
struct NodeMesh {
    node: usize,
    primitives: Range<usize>,
    skin: Option<usize>,
}

impl Scene {
    pub fn read(file: &File, nodes: &Nodes, mut meshes: Meshes, builder: &mut Builder) -> Result<Self> {
        let (mut scene, mut known) = (Self::default(), BTreeMap::new());
        // Hidden nodes come last, since saves of the first release number morph targets and instances without them.
        let (shown, hidden): (Vec<usize>, Vec<usize>) =
            nodes.in_scene.iter().partition(|&&index| nodes.visible[index]);
        for index in shown.into_iter().chain(hidden) {
            let (source, node) = (&file.json.nodes[index], nodes.number(index, "node")?);
            let Some(mesh) = source.mesh else { continue };
            let holders = scene.add_holders(file, node, source).about(format_args!("node {index}"))?;
            let parts = item(&file.json.meshes, mesh, "mesh")?.primitives.len();
            file.limits.parts.spend(parts.saturating_mul(holders.len()))?;
            let has_skin =
                source.skin.map(|skin| item(&file.json.skins, skin, "skin")).transpose()?.is_some();
            let primitives = match known.entry((mesh, has_skin)) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(scene.add_mesh(meshes.take(mesh, has_skin)?)),
            };
            for primitive in &scene.primitives[primitives.clone()] {
                file.limits.placed_vertices.spend(primitive.used_vertices.saturating_mul(holders.len()))?;
            }
            for holder in holders {
                scene.placed.push(NodeMesh {
                    node: holder,
                    primitives: primitives.clone(),
                    skin: source.skin,
                });
                let morphs = scene.add_morphs(file, holder, source, &file.json.meshes[mesh])?;
                if !morphs.is_empty() {
                    scene.morphs_by_node.entry(node).or_default().push(morphs);
                }
            }
        }
        let is_both =
            |node: &json::Node| node.skin.is_some() && !node.extensions.instancing.attributes.is_empty();
        if let Some(index) = file.json.nodes.iter().position(is_both) {
            builder.report(format!(
                "node {index} has a skin, which alone places it, so its EXT_mesh_gpu_instancing is left out; export the model without GPU instances"
            ));
        }
        Ok(scene)
    }

    /// The rig's morph targets that belong to one of its nodes: a range for each copy of its mesh, if it has any.
    pub fn morphs_of(&self, node: usize) -> &[Range<usize>] {
        self.morphs_by_node.get(&node).map_or(&[], Vec::as_slice)
    }

    pub fn morph_count(&self) -> usize {
        self.morphs.len()
    }

    /// Adds the material variants to a plan that has the file's materials.
    pub fn add_variants(&self, plan: &mut ModelPlan, file: &File) -> Result {
        let variants = &file.json.extensions.variants.variants;
        plan.variants =
            variants.iter().map(|it| ModelVariant { name: it.name.clone(), materials: Vec::new() }).collect();
        for (mesh, primitive) in self.primitives.iter().enumerate() {
            for mapping in &primitive.variants {
                let material = *item(&plan.materials, mapping.material, "material")?;
                for &variant in &mapping.variants {
                    item(variants, variant, "material variant")?;
                    plan.variants[variant].materials.push((mesh, material));
                }
            }
        }
        Ok(())
    }

    /// Fills in the meshes, pieces and morph targets of a plan that has the file's nodes and materials.
    pub fn add_to(self, plan: &mut ModelPlan, default_material: Handle<Material>) {
        for NodeMesh { node, primitives, skin } in self.placed {
            plan.pieces.extend(primitives.map(|mesh| {
                let Primitive { shape, material, .. } = &self.primitives[mesh];
                let material = material.map_or(default_material, |index| plan.materials[index]);
                let skin = skin.filter(|_| !shape.deformation.influences.is_empty());
                PlannedPiece { node, mesh, material, skin }
            }));
        }
        plan.meshes = self.primitives.into_iter().map(|primitive| primitive.shape).collect();
        plan.morphs = self.morphs;
        plan.nodes.extend(self.instances);
    }

    /// Returns the rig's nodes that hold a node's mesh, which are the node itself or its instances.
    fn add_holders(&mut self, file: &File, node: usize, source: &json::Node) -> Result<Range<usize>> {
        let places = if source.skin.is_some() { None } else { instances::read(file, source)? };
        let Some(places) = places else { return Ok(node..node + 1) };
        let (first, count) = (file.json.nodes.len() + self.instances.len(), places.len());
        let child = |rest| ModelNode { parent: Some(node), rest, ..ModelNode::default() };
        self.instances.extend(places.into_iter().map(child));
        Ok(first..first + count)
    }

    /// Adds a mesh's primitives, and returns their range of `primitives`.
    fn add_mesh(&mut self, primitives: Vec<Primitive>) -> Range<usize> {
        let first = self.primitives.len();
        self.primitives.extend(primitives);
        first..self.primitives.len()
    }

    fn add_morphs(
        &mut self,
        file: &File,
        node: usize,
        source: &json::Node,
        mesh: &json::Mesh,
    ) -> Result<Range<usize>> {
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
        Ok(first..first + count)
    }
}
