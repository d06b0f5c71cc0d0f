//! Sets and reshapes a world's terrain, which is stored as a level.

use fusee_math::{UVec2, vec3};
use fusee_terrain::Ground;

use crate::dim3::{
    ColliderBuilder, ColliderHandle, Physics, ShapeStorage, SharedShape,
    rapier::prelude::{Aabb, BoundingVolume},
    terrain::{TerrainShape, install_dispatcher, padded_bounds},
    world::{Level, LevelGeometry, World, placeholder_shape},
};

impl Physics {
    /// Sets the world's terrain, and returns its collider. Call it again after reshaping the terrain, or in each
    /// tick.
    ///
    /// It wakes the bodies that lie where the heights have changed.
    #[doc(alias("heightfield", "TerrainCollider", "HeightMapShape3D"))]
    #[track_caller]
    pub fn set_terrain(&mut self, ground: &Ground) -> ColliderHandle {
        self.world.require_shapes();
        let World { rapier, levels, .. } = &mut self.world;
        let Some(level) = levels.iter_mut().find(|level| level.geometry.is_terrain()) else {
            return self.add_terrain(ground);
        };
        level.geometry = LevelGeometry::terrain(ground.terrain().clone());
        let handle = level.collider;
        let surface: &TerrainShape =
            rapier.colliders[handle].shape().as_shape().expect("a new shape ends a level");
        let before = surface.replace(ground);
        // The same heightmap may have been evicted and built again, which must make no difference.
        let hash = if ground.has_base_of(&before) { level.hash } else { ground.base_hash() };
        if std::mem::replace(&mut level.hash, hash) != hash || padded_bounds(ground) != padded_bounds(&before)
        {
            self.edit_collider(handle, |_| ());
        } else {
            self.disturb(handle, ground.reshaped_since(&before).map(|block| column_over(ground, block)));
        }
        handle
    }

    fn add_terrain(&mut self, ground: &Ground) -> ColliderHandle {
        // The checks on a new collider know only rapier's own shapes, so the real shape is set afterwards.
        let handle = self.add_collider(ColliderBuilder::new(placeholder_shape()));
        self.world.colliders[handle].set_shape(SharedShape::new(TerrainShape::new(ground)));
        install_dispatcher(&mut self.world);
        let contents = LevelGeometry::terrain(ground.terrain().clone());
        self.world.levels.push(Level::new(handle, contents, ground.base_hash()));
        self.edit_collider(handle, |_| ());
        handle
    }

    /// Recomputes the contacts of the bodies in these parts of the terrain. Changing the terrain's own collider
    /// would wake every body on it.
    fn disturb(&mut self, terrain: ColliderHandle, parts: impl Iterator<Item = Aabb>) {
        let (queries, mut found) = (self.world.query_pipeline(), Vec::new());
        for part in parts.map(|part| part.transform_by(self[terrain].position())) {
            for (handle, collider) in queries.intersect_aabb_conservative(part) {
                if let Some(body) = collider.parent().filter(|&body| !self[body].is_fixed()) {
                    found.push((handle, body));
                }
            }
        }
        found.sort_unstable_by_key(|(handle, _)| handle.into_raw_parts());
        found.dedup();
        for (handle, body) in found {
            // rapier keeps the contacts of a collider that has hardly moved, unless its shape was set.
            self.edit_collider(handle, |collider| collider.set_shape(collider.shared_shape().clone()));
            self.edit_body(body, |body| body.wake_up(true));
        }
    }
}

/// Returns the box of everything above and below the cells around a range of samples.
fn column_over(ground: &Ground, [first, last]: [UVec2; 2]) -> Aabb {
    let (min, max, bounds) = (ground.place_of(first), ground.place_of(last), padded_bounds(ground));
    let column = Aabb::new(vec3(min.x, bounds.mins.y, min.y), vec3(max.x, bounds.maxs.y, max.y));
    column.loosened(ground.spacing().max_element())
}
