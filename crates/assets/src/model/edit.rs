//! The recipe that derives one model from another.

use std::collections::BTreeMap;

use fusee_base::Result;
use fusee_math::{Aabb, Transform};
use serde::{Deserialize, Serialize};

use super::{Driven, Model, NodeSuffix, Rig, Track, find};
use crate::{Builder, Handle, Material, Recipe};

/// A recipe that derives a model from another, with some nodes hidden, shown or given another material.
///
/// The result shares the original's meshes and textures, has the same nodes and clips, and follows its file. Changes
/// apply in the order of the calls, and to each node's descendants too. A name may end with `*`, which stands for any
/// further letters. One that the model lacks logs an error, and the other changes still apply.
///
/// ```
/// use fusee::prelude::*;
///
/// fn dress(assets: &mut Loader) -> [Handle<Model>; 2] {
///     let (knight, red) = (assets.load("knight.glb"), assets.add(Material::new(Color::RED)));
///     let unarmed = assets.generate(ModelEdit::new(knight).hide("Sword").material("Cape", red));
///     let sword = assets.generate(ModelEdit::new(knight).alone("Sword"));
///     [unarmed, sword]
/// }
/// ```
#[doc(alias("material_override", "prefab_variant", "Visibility", "SetActive"))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelEdit {
    model: Handle<Model>,
    changes: Vec<(String, Change)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Change {
    Hide,
    Show,
    Only,
    Origin,
    Material(Handle<Material>),
    Shadows,
    Variant,
}

impl ModelEdit {
    /// Starts from a model as it is.
    pub fn new(model: Handle<Model>) -> Self {
        Self { model, changes: Vec::new() }
    }

    /// Hides the meshes and lights of a node.
    pub fn hide(self, name: &str) -> Self {
        self.with(name, Change::Hide)
    }

    /// Shows a node that the file, a suffix or an earlier change hides. Its hidden siblings stay hidden.
    pub fn show(self, name: &str) -> Self {
        self.with(name, Change::Show)
    }

    /// Shows a node in its place, and leaves out all others, with their colliders. Call it again to keep several.
    #[doc(alias = "isolate")]
    pub fn only(self, name: &str) -> Self {
        self.with(name, Change::Only)
    }

    /// Like [`only`](Self::only), but also moves and turns the node to the model's origin. It keeps its size.
    ///
    /// Drawn at the original's [`place`](Model::place) of that node, it is back where it was.
    pub fn alone(self, name: &str) -> Self {
        self.only(name).with(name, Change::Origin)
    }

    /// Gives all meshes of a node another material.
    pub fn material(self, name: &str, material: Handle<Material>) -> Self {
        self.with(name, Change::Material(material))
    }

    /// Makes the point and spot lights of a node cast shadows. The name `*` stands for all lights.
    pub fn light_shadows(self, name: &str) -> Self {
        self.with(name, Change::Shadows)
    }

    /// Gives the meshes the materials of one of the file's material variants, by that variant's name.
    #[doc(alias = "KHR_materials_variants")]
    pub fn variant(self, name: &str) -> Self {
        self.with(name, Change::Variant)
    }

    fn with(mut self, name: &str, change: Change) -> Self {
        self.changes.push((name.into(), change));
        self
    }
}

impl Recipe for ModelEdit {
    type Asset = Model;

    fn build(&self, builder: &mut Builder) -> Result<Model> {
        let original = builder.get(self.model);
        let (mut model, mut is_isolated) = (Model::clone(&original), false);
        for (name, change) in &self.changes {
            if *change == Change::Variant {
                model.choose_variant(name).unwrap_or_else(|error| builder.report(error));
                continue;
            }
            // To fail would keep a model from an older export in use, beside the newer export's colliders.
            let named = original.nodes_named(name).map_err(|error| builder.report(error)).unwrap_or_default();
            let rig = &mut model.rig;
            let within = rig.subtrees(&named);
            if matches!(change, Change::Hide | Change::Show | Change::Only) {
                // The game's choice holds, whatever a clip says.
                rig.drivers.retain(
                    |driver| !matches!(driver.property, Driven::Visibility(node) if named.contains(&node)),
                );
            }
            match *change {
                Change::Variant => {}
                Change::Hide => named.iter().for_each(|&node| rig.nodes[node].visible = false),
                Change::Show => rig.show(&named, &within, &original.rig),
                Change::Only => {
                    if !std::mem::replace(&mut is_isolated, true) {
                        rig.leave_out_all();
                    }
                    rig.show(&named, &within, &original.rig);
                }
                Change::Origin => {
                    if let Ok(node) = original.node(name) {
                        move_to_origin(&mut model, node, builder);
                    }
                }
                Change::Material(material) => {
                    let pieces = rig.pieces.iter_mut().filter(|piece| within[piece.node]);
                    pieces.for_each(|piece| piece.material = material);
                    if !model.materials.contains(&material) {
                        model.materials.push(material);
                    }
                }
                Change::Shadows => {
                    let lights = rig.lights.iter_mut().filter(|held| within[held.node]);
                    lights.for_each(|held| held.light.shadows = true);
                }
            }
        }
        model.gather_shown();
        Ok(model)
    }
}

impl Model {
    fn choose_variant(&mut self, name: &str) -> Result {
        let index = self.in_file(find(
            "material variant",
            name,
            self.rig.variants.iter().map(|variant| &*variant.name),
        ))?;
        let Rig { variants, pieces, .. } = &mut self.rig;
        let materials: BTreeMap<_, _> =
            variants[index].materials.iter().map(|&(mesh, material)| (mesh.id(), material)).collect();
        for piece in pieces {
            piece.material = *materials.get(&piece.mesh.id()).unwrap_or(&piece.material);
        }
        Ok(())
    }
}

impl Rig {
    fn leave_out_all(&mut self) {
        for node in &mut self.nodes {
            (node.drawn, node.suffix) = (false, Some(NodeSuffix::NoImp));
        }
    }

    /// Shows the `named` nodes, and gives their descendants the state that they have in the `original`.
    fn show(&mut self, named: &[usize], within: &[bool], original: &Self) {
        let mut is_above = vec![false; within.len()];
        for ancestor in named.iter().flat_map(|&node| original.lineage(node).skip(1)) {
            is_above[ancestor] = true;
        }
        let (was_visible, mut is_named) = (self.visibility(), vec![false; within.len()]);
        named.iter().for_each(|&node| is_named[node] = true);
        for (index, (node, first)) in self.nodes.iter_mut().zip(&original.nodes).enumerate() {
            // A node with no name is a part of its parent, such as an instance of its mesh.
            is_named[index] |= node.name.is_empty() && node.parent.is_some_and(|parent| is_named[parent]);
            if within[index] {
                node.visible = first.visible || is_named[index] || is_above[index];
                (node.drawn, node.suffix) = (first.drawn || is_named[index], first.suffix);
            } else if is_above[index] {
                (node.visible, node.drawn) = (true, node.drawn && was_visible[index]);
            } else if node.parent.is_some_and(|parent| is_above[parent]) {
                node.visible = was_visible[index];
            }
        }
    }
}

/// Moves and turns the whole model, with its clips, so that a node is at the origin.
fn move_to_origin(model: &mut Model, node: usize, builder: &Builder) {
    let Model { rig, clips, .. } = model;
    let place = rig.rest_place(node);
    let turn = place.rotation.inverse();
    let moved = |position| turn * (position - place.position);
    for root in rig.nodes.iter_mut().filter(|node| node.parent.is_none()) {
        (root.rest.position, root.rest.rotation) = (moved(root.rest.position), turn * root.rest.rotation);
    }
    let is_root = |node: usize| rig.nodes[node].parent.is_none();
    for track in clips.iter_mut().flat_map(|clip| &mut clip.tracks) {
        match track {
            Track::Position(node, keys) if is_root(*node) => keys.transform(moved, |slope| turn * slope),
            Track::Rotation(node, keys) if is_root(*node) => {
                keys.transform(|rotation| turn * rotation, |slope| turn * slope);
            }
            _ => {}
        }
    }
    let matrix = Transform::at(-(turn * place.position)).rotation(turn).matrix();
    rig.rest.iter_mut().for_each(|rest| *rest = matrix * *rest);
    for piece in &mut rig.pieces {
        let rest = &mut piece.rest;
        rest.transform = matrix * rest.transform;
        // The box around a turned box is too large, but it spares reading the meshes that are left out.
        rest.bounds = if rig.nodes[piece.node].suffix == Some(NodeSuffix::NoImp) {
            rest.bounds.transformed(matrix)
        } else {
            let mesh = builder.get(rest.mesh);
            Aabb::around(mesh.vertices.iter().map(|vertex| rest.transform.transform_point3(vertex.position)))
        };
    }
}
