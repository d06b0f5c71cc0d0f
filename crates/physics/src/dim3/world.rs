//! The 3D world and its levels: large fixed colliders that snapshots store as an asset's handle and a placeholder
//! shape.
//!
//! rapier treats any new shape as a change, which would wake bodies in a restored world but not in the original.
//! Shapes are therefore swapped by replacing the whole collider with one that has the same change flags.

use std::ops::{Deref, DerefMut};

use fusee_assets::{AssetReader, Handle, Mesh, Model};
use fusee_base::unhashed;
use fusee_math::Vec3;
use serde::{Deserialize, Serialize, Serializer, ser::SerializeStruct};

use super::{
    Geometry, ShapeStorage,
    geometry::{ShapeKind, Source},
    model_colliders::AddedModels,
    rapier::prelude::{Collider, ColliderBuilder, ColliderHandle, ColliderSet, PhysicsWorld, SharedShape},
};

/// rapier's world, and which of its colliders are levels.
#[derive(Default, Deserialize)]
pub(super) struct World {
    pub rapier: PhysicsWorld,
    pub levels: Vec<Level>,
    #[serde(default)]
    pub models: AddedModels,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Level {
    pub collider: ColliderHandle,
    pub geometry: LevelGeometry,
    pub hash: u64,
    /// Whether the collider has all of rapier's change flags set. Otherwise it is only flagged as being in the
    /// modified list.
    is_changed: bool,
    #[serde(skip)]
    pub has_shape: bool,
}

/// What a level is made of. Saves store it in the layout of a [`Geometry`], which itself cannot hold a terrain.
#[derive(Serialize, Deserialize)]
pub(super) struct LevelGeometry {
    source: LevelSource,
    scale: Vec3,
}

#[derive(Serialize, Deserialize)]
enum LevelSource {
    Mesh(Handle<Mesh>),
    Model(Handle<Model>),
    #[cfg(feature = "terrain")]
    Terrain(fusee_terrain::Terrain),
    /// A node of one of the world's `models`, which supplies the shape.
    Node,
}

impl LevelGeometry {
    pub const NODE: Self = Self { source: LevelSource::Node, scale: Vec3::ONE };

    pub fn of(Geometry { source, scale }: Geometry) -> Self {
        let source = match source {
            Source::Mesh(mesh) => LevelSource::Mesh(mesh),
            Source::Model(model) => LevelSource::Model(model),
        };
        Self { source, scale }
    }

    #[cfg(feature = "terrain")]
    pub fn terrain(terrain: fusee_terrain::Terrain) -> Self {
        Self { source: LevelSource::Terrain(terrain), scale: Vec3::ONE }
    }

    #[cfg(feature = "terrain")]
    pub fn is_terrain(&self) -> bool {
        matches!(self.source, LevelSource::Terrain(_))
    }

    /// Builds the shape, and returns it with the hash of its source data. A model's node gives `None`.
    pub fn build(&self, assets: &impl AssetReader) -> Option<(SharedShape, u64)> {
        let source = match &self.source {
            LevelSource::Mesh(mesh) => Source::Mesh(*mesh),
            LevelSource::Model(model) => Source::Model(*model),
            LevelSource::Node => return None,
            #[cfg(feature = "terrain")]
            LevelSource::Terrain(terrain) => {
                let ground = terrain.ground(assets);
                return Some((
                    SharedShape::new(super::terrain::TerrainShape::new(&ground)),
                    ground.base_hash(),
                ));
            }
        };
        let built = Geometry { source, scale: self.scale }.built(ShapeKind::Triangles, assets);
        Some((built.shape().unwrap_or_else(|_| placeholder_shape()), built.hash))
    }
}

pub(super) fn placeholder_shape() -> SharedShape {
    SharedShape::ball(0.0)
}

impl Level {
    pub fn new(collider: ColliderHandle, geometry: LevelGeometry, hash: u64) -> Self {
        Self { collider, geometry, hash, is_changed: true, has_shape: true }
    }

    /// Gives the collider its shape, and returns whether that differs from the one that it had when it was stored.
    pub fn restore(&mut self, colliders: &mut ColliderSet, shape: SharedShape, hash: u64) -> bool {
        self.swap_shape(colliders, shape);
        self.has_shape = true;
        std::mem::replace(&mut self.hash, hash) != hash
    }

    fn swap_shape(&self, colliders: &mut ColliderSet, shape: SharedShape) {
        if let Some(collider) = colliders.get_mut(self.collider) {
            collider.set_shape(shape);
            if !self.is_changed {
                *collider = only_listed(collider.clone());
            }
        }
    }
}

/// Clears all change flags but that of being in the modified list. Only a step does that, so the collider takes one
/// in a world of its own.
fn only_listed(collider: Collider) -> Collider {
    let mut world = PhysicsWorld::new();
    let handle = world.colliders.insert(collider);
    world.detect_collisions(&(), &());
    std::mem::replace(&mut world.colliders[handle], ColliderBuilder::new(placeholder_shape()).build())
}

impl ShapeStorage for World {
    fn require_shapes(&self) {
        assert!(
            self.levels.iter().all(|level| level.has_shape),
            "physics: this world lacks the triangles of its levels or its terrain, since it was \
             deserialised outside the engine; call `physics.restored(assets)` on it first"
        );
    }

    fn stepped(&mut self) {
        for level in &mut self.levels {
            level.is_changed = false;
            // Borrowing a collider mutably puts it in the modified list, as a swap will.
            self.rapier.colliders.get_mut(level.collider);
        }
    }

    fn collider_edited(&mut self, handle: ColliderHandle, has_new_shape: bool) {
        if has_new_shape {
            self.collider_removed(handle);
        } else if let Some(level) = self.levels.iter_mut().find(|level| level.collider == handle) {
            let collider = &mut self.rapier.colliders[handle];
            collider.copy_from(&collider.clone());
            level.is_changed = true;
        }
    }

    fn collider_removed(&mut self, handle: ColliderHandle) {
        self.levels.retain(|level| level.collider != handle);
    }
}

impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("World", 3)?;
        if self.levels.is_empty() {
            fields.serialize_field("rapier", &self.rapier)?;
        } else {
            let mut colliders = self.rapier.colliders.clone();
            for level in &self.levels {
                level.swap_shape(&mut colliders, placeholder_shape());
            }
            fields.serialize_field("rapier", &WithColliders(&self.rapier, colliders))?;
        }
        fields.serialize_field("levels", &self.levels)?;
        fields.serialize_field("models", &Unhashed(&self.models))?;
        fields.end()
    }
}

/// The models are not hashed, since they only say where some colliders came from.
struct Unhashed<'a>(&'a AddedModels);

impl Serialize for Unhashed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        unhashed(self.0, serializer)
    }
}

/// Serialises as a `PhysicsWorld` with other colliders would.
struct WithColliders<'a>(&'a PhysicsWorld, ColliderSet);

impl Serialize for WithColliders<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(world, colliders) = self;
        let mut fields = serializer.serialize_struct("PhysicsWorld", 10)?;
        fields.serialize_field("gravity", &world.gravity)?;
        fields.serialize_field("integration_parameters", &world.integration_parameters)?;
        fields.serialize_field("islands", &world.islands)?;
        fields.serialize_field("broad_phase", &world.broad_phase)?;
        fields.serialize_field("narrow_phase", &world.narrow_phase)?;
        fields.serialize_field("bodies", &world.bodies)?;
        fields.serialize_field("colliders", colliders)?;
        fields.serialize_field("impulse_joints", &world.impulse_joints)?;
        fields.serialize_field("multibody_joints", &world.multibody_joints)?;
        fields.serialize_field("soft_bodies", &world.soft_bodies)?;
        fields.end()
    }
}

impl Deref for World {
    type Target = PhysicsWorld;

    fn deref(&self) -> &PhysicsWorld {
        &self.rapier
    }
}

impl DerefMut for World {
    fn deref_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.rapier
    }
}
