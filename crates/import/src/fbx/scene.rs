//! Converts a file's nodes to a plan, in which they keep their indices.

use std::collections::BTreeMap;

use fusee_assets::{Builder, Cache, Material, ModelPlan, Morph, NodeSuffix, PlannedPiece, limits::Limits};
use fusee_base::{Context, Result};

use super::{
    materials::MeshMaterial,
    meshes::{self, Tangents},
    morphs::{self, Driver},
    numbers, properties, skins,
};
use crate::common::text;

/// The morph targets that each blend channel drives, by the channel's element id.
pub type Drivers = BTreeMap<u32, Vec<(usize, Driver)>>;

/// Reads the nodes and their meshes. `surfaces` has an item for each of the file's materials.
pub fn read(
    file: &ufbx::Scene,
    surfaces: Vec<MeshMaterial>,
    limits: &Limits,
    builder: &mut Builder,
) -> Result<(ModelPlan, Drivers)> {
    let materials = surfaces.iter().map(|surface| surface.material).collect();
    let mut reader = SceneReader {
        plan: ModelPlan { materials, ..ModelPlan::default() },
        drivers: Drivers::new(),
        meshes: BTreeMap::new(),
        surfaces,
        plain: MeshMaterial {
            material: builder.add_named("default", Material::default()),
            tangents: Tangents::None,
        },
        limits,
        cache: builder.cache().clone(),
    };
    let (mut visible, mut is_coarse, mut holders) = (Vec::new(), Vec::new(), Vec::new());
    // ufbx lists parents first.
    for node in &file.nodes {
        let parent = node.parent.as_ref().map(|parent| parent.element.typed_id as usize);
        let index = reader.plan.node(&*node.element.name, parent, numbers::transform(&node.local_transform));
        let added = &mut reader.plan.nodes[index];
        added.visible = node.visible;
        added.properties = properties::of_node(node, limits)?;
        added.suffix = node.mesh.as_ref().and_then(|mesh| NodeSuffix::of(&mesh.element.name));
        visible.push(node.visible && parent.is_none_or(|parent| visible.get(parent) == Some(&true)));
        is_coarse
            .push(is_lower_detail(node) || parent.is_some_and(|parent| is_coarse.get(parent) == Some(&true)));
        if node.attrib_type == ufbx::ElementType::LodGroup {
            reader
                .plan
                .lods
                .push(node.children.iter().map(|level| level.element.typed_id as usize).collect());
        }
        if let Some(mesh) = node.mesh.as_ref().filter(|mesh| mesh.num_triangles > 0) {
            holders.push((is_coarse[index] || !visible[index], node, mesh));
        }
    }
    // Hidden nodes and coarser levels come last, since saves of the first release number morph targets without them.
    holders.sort_by_key(|&(is_late, ..)| is_late);
    for (_, node, mesh) in holders {
        reader.add_mesh(node, mesh).about(format_args!("node {}", text::quoted(&node.element.name)))?;
    }
    Ok((reader.plan, reader.drivers))
}

/// The children of a LOD group are versions of one thing, finest first.
fn is_lower_detail(node: &ufbx::Node) -> bool {
    let group = node.parent.as_ref().filter(|parent| parent.attrib_type == ufbx::ElementType::LodGroup);
    group
        .and_then(|group| group.children.first())
        .is_some_and(|finest| finest.element.typed_id != node.element.typed_id)
}

struct SceneReader<'a> {
    plan: ModelPlan,
    drivers: Drivers,
    /// Indices into the plan's meshes, by the file's mesh, its part and the tangents that it needs.
    meshes: BTreeMap<(u32, u32, Tangents), usize>,
    surfaces: Vec<MeshMaterial>,
    /// The material for faces that have none.
    plain: MeshMaterial,
    limits: &'a Limits,
    cache: Cache,
}

impl SceneReader<'_> {
    fn add_mesh(&mut self, holder: &ufbx::Node, source: &ufbx::Mesh) -> Result {
        let node = holder.element.typed_id as usize;
        let skin = skins::skin(source, holder, self.limits)?.map(|skin| {
            self.plan.skins.push(skin);
            self.plan.skins.len() - 1
        });
        let targets = morphs::targets(source, self.limits)?;
        for target in &targets {
            self.drivers.entry(target.channel).or_default().push((self.plan.morphs.len(), target.driver));
            self.plan.morphs.push(Morph { name: target.name.clone(), node, rest: target.rest });
        }
        self.limits.parts.spend(source.material_parts.len())?;
        for part in source.material_parts.iter().filter(|part| part.num_triangles > 0) {
            // Each instance of a mesh may have materials of its own.
            let material = [&holder.materials, &source.materials]
                .into_iter()
                .find_map(|list| list.get(part.index as usize));
            let surface =
                material.map_or(self.plain, |material| self.surfaces[material.element.typed_id as usize]);
            let key = (source.element.typed_id, part.index, surface.tangents);
            if !self.meshes.contains_key(&key) {
                self.meshes.insert(key, self.plan.meshes.len());
                self.plan.meshes.push(meshes::read(
                    source,
                    part,
                    surface.tangents,
                    &targets,
                    self.limits,
                    &self.cache,
                )?);
            }
            let mesh = self.meshes[&key];
            self.plan.pieces.push(PlannedPiece { node, mesh, material: surface.material, skin });
        }
        Ok(())
    }
}
