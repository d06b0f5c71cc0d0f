//! Adds the colliders of a model's nodes to a world, and keeps them up to date. Each is stored as a level.

use std::collections::BTreeMap;

use fusee_assets::AssetReader;
use fusee_base::Result;

use crate::dim3::{
    ColliderHandle, IntoPose, ModelColliders, ModelId, Physics,
    model_colliders::{AddedModel, NodeCollider},
    node_shapes::NodeShape,
    rapier::math::Pose,
    world::{Level, LevelGeometry, World},
};

/// The index of each collider's level, by the collider's handle.
type LevelIndices = BTreeMap<(u32, u32), usize>;

impl Physics {
    /// Adds a static collider for each node of a model that has a suffix such as `-col`, or that `colliders` names.
    /// Snapshots and saves hold the model's handle and the nodes' names, and no triangles.
    ///
    /// The colliders follow the file when it is reloaded, or has changed since a save. A node that keeps its name keeps
    /// its collider's handle, with the game's edits, and one whose collider the game has removed stays without.
    ///
    /// It fails if the model lacks a node that is named, or if nothing would collide.
    #[doc(alias("add_scene", "create_trimesh_collision"))]
    pub fn add_model(&mut self, assets: &impl AssetReader, colliders: ModelColliders) -> Result<ModelId> {
        let model = assets.read(colliders.shapes.model);
        colliders.shapes.check(&model)?;
        let mut added = AddedModel { settings: colliders, colliders: Vec::new() };
        self.follow_model(&mut added, &LevelIndices::new(), assets);
        if added.colliders.is_empty() {
            let advice = "no mesh collides; end the names of some with -col, or call `solid(\"*\")` for all";
            return model.in_file(Err(advice.into()));
        }
        let models = &mut self.world.models;
        let id = models.next;
        models.next.0 += 1;
        models.by_id.insert(id, added);
        Ok(id)
    }

    /// Removes the colliders of a model. Returns whether it was in the world.
    pub fn remove_model(&mut self, model: ModelId) -> bool {
        let Some(removed) = self.world.models.by_id.remove(&model) else { return false };
        for collider in removed.colliders {
            self.remove_collider(collider.handle);
        }
        true
    }

    /// Returns the name, without its suffix, of the node that a collider came from.
    pub fn node_of(&self, collider: ColliderHandle) -> Option<&str> {
        self.node_colliders().find(|own| own.handle == collider).map(|own| &*own.key.name)
    }

    /// Returns the first collider that came from a node of this name, without its suffix, and still exists.
    pub fn collider_of(&self, node: &str) -> Option<ColliderHandle> {
        let named = self.node_colliders().filter(|own| own.key.name == node);
        named.map(|own| own.handle).find(|&handle| self.collider(handle).is_some())
    }

    /// Lists the colliders of a model that still exist, each with its node's name.
    pub fn model_colliders(&self, model: ModelId) -> impl Iterator<Item = (&str, ColliderHandle)> {
        let all = self.world.models.by_id.get(&model).into_iter().flat_map(|added| &added.colliders);
        all.filter(|own| self.collider(own.handle).is_some()).map(|own| (&*own.key.name, own.handle))
    }

    fn node_colliders(&self) -> impl Iterator<Item = &NodeCollider> {
        self.world.models.by_id.values().flat_map(|added| &added.colliders)
    }

    /// Gives the colliders of all models their shapes, and adds, moves and removes some to match the files.
    pub(super) fn follow_models(&mut self, assets: &impl AssetReader) {
        let levels = self.world.levels.iter().enumerate();
        let indices = levels.map(|(index, level)| (level.collider.into_raw_parts(), index)).collect();
        let (mut models, mut gone) = (std::mem::take(&mut self.world.models), Vec::new());
        for added in models.by_id.values_mut() {
            gone.extend(self.follow_model(added, &indices, assets));
        }
        self.world.models = models;
        // Removals come last, since they change the levels' indices.
        for collider in gone {
            self.remove_collider(collider);
        }
    }

    /// Updates one model's colliders, and returns those whose nodes are gone.
    fn follow_model(
        &mut self,
        AddedModel { settings, colliders }: &mut AddedModel,
        indices: &LevelIndices,
        assets: &impl AssetReader,
    ) -> Vec<ColliderHandle> {
        // Reading the model here lets recordings note its file.
        drop(assets.read(settings.shapes.model));
        let built = assets.cached(settings.shapes.clone());
        let mut old: BTreeMap<_, _> =
            colliders.drain(..).map(|own| (own.key, (own.handle, own.place))).collect();
        for node in &built.nodes {
            let pose = settings.place.into_pose() * node.place.into_pose();
            let handle = match old.remove(&node.key) {
                Some((handle, place)) => {
                    // There is no level if the game has removed the collider, or given it a shape of its own.
                    if let Some(&level) = indices.get(&handle.into_raw_parts()) {
                        self.restore_node(level, node, (place != node.place).then_some(pose));
                    }
                    handle
                }
                None => {
                    let mut collider = settings.collider(node);
                    collider.set_position(pose);
                    let handle = self.add_collider(collider);
                    self.world.levels.push(Level::new(handle, LevelGeometry::NODE, node.hash));
                    handle
                }
            };
            colliders.push(NodeCollider { key: node.key.clone(), handle, place: node.place });
        }
        old.into_values().map(|(handle, _)| handle).collect()
    }

    fn restore_node(&mut self, level: usize, node: &NodeShape, moved_to: Option<Pose>) {
        let World { rapier, levels, .. } = &mut self.world;
        let handle = levels[level].collider;
        let is_reshaped = levels[level].restore(&mut rapier.colliders, node.shape.clone(), node.hash);
        // Any edit discards the contacts with the old shape.
        if is_reshaped || moved_to.is_some() {
            self.edit_collider(handle, |collider| {
                collider.set_position(moved_to.unwrap_or(*collider.position()))
            });
        }
    }
}
