//! 3D physics.

mod geometry;
mod levels;
mod model_colliders;
mod node_shapes;
mod outline;
#[cfg_attr(feature = "dim2", expect(clippy::duplicate_mod, reason = "one source serves both dimensions"))]
#[path = "../shared/mod.rs"]
mod shared;
#[cfg(feature = "terrain")]
mod terrain;
mod world;

use fusee_math::{Ray3 as Ray, Transform};
pub use geometry::Geometry;
pub use model_colliders::{ModelColliders, ModelId};
pub use rapier::dynamics::SphericalJointBuilder;
use rapier::math::Pose;
pub use rapier3d as rapier;
pub use shared::*;
use world::World;

/// A 3D physics world. See [`Physics`] for its methods.
///
/// ```
/// use fusee::{physics3d::*, prelude::*};
///
/// let mut physics = Physics3d::new();
/// physics.add_collider(ColliderBuilder::cuboid(10.0, 0.5, 10.0));
/// let down = Ray3::new(vec3(0.0, 3.0, 0.0), Vec3::NEG_Y);
/// assert_eq!(physics.cast_ray(down, 100.0, QueryFilter::new()).unwrap().distance, 2.5);
/// ```
#[doc(alias("PhysicsServer3D", "PhysicsScene", "RapierContext"))]
pub type Physics3d = Physics;

/// Only 2D worlds have tile maps.
type Maps = ();

/// A position and a rotation. Physics ignores the scale.
pub type Place = Transform;

impl IntoPose for Place {
    fn into_pose(self) -> Pose {
        Pose::from_parts(self.position, self.rotation.normalize())
    }
}

fn place_of(pose: Pose) -> Place {
    Transform::at(pose.translation).rotation(pose.rotation)
}
