//! Adds and restores levels: large fixed colliders that snapshots store as an asset's handle.

mod models;
#[cfg(feature = "terrain")]
mod terrain;

use fusee_assets::AssetReader;
use fusee_base::Result;
use fusee_math::Transform;

use super::{
    ColliderBuilder, ColliderHandle, Geometry, IntoPose, Physics,
    geometry::ShapeKind,
    world::{Level, LevelGeometry, World},
};
use crate::finite::require_finite;

impl Physics {
    /// Adds a static triangle mesh collider with this transform and scale. Snapshots and saves hold only its
    /// handle.
    ///
    /// The collider is updated when its file is reloaded, or has changed since a save.
    #[doc(alias("static_mesh", "create_trimesh_collision"))]
    #[track_caller]
    pub fn add_level(
        &mut self,
        assets: &impl AssetReader,
        geometry: Geometry,
        place: Transform,
    ) -> Result<ColliderHandle> {
        require_finite("the `place`", &place);
        let geometry = geometry.scaled(place.scale);
        let built = geometry.built(ShapeKind::Triangles, assets);
        let collider = self.add_collider(ColliderBuilder::new(built.shape()?).position(place.into_pose()));
        self.world.levels.push(Level::new(collider, LevelGeometry::of(geometry), built.hash));
        Ok(collider)
    }

    /// Rebuilds the shapes of the world's levels, models and terrain from their files as they are now.
    ///
    /// The engine does this for each world that it restores. Call it for a world that you have deserialised
    /// yourself.
    pub fn restored(&mut self, assets: &impl AssetReader) {
        let World { rapier, levels, .. } = &mut self.world;
        let mut outdated = Vec::new();
        for level in levels {
            let Some((shape, hash)) = level.geometry.build(assets) else { continue };
            if level.restore(&mut rapier.colliders, shape, hash) {
                outdated.push(level.collider);
            }
            #[cfg(feature = "terrain")]
            if level.geometry.is_terrain() {
                super::terrain::install_dispatcher(rapier);
            }
        }
        // The saved contacts are with triangles that the file no longer has.
        for collider in outdated {
            self.edit_collider(collider, |_| ());
        }
        self.follow_models(assets);
    }
}
