//! Colliders that are made from meshes and models.

use std::sync::Arc;

use fusee_assets::{Asset, AssetReader, Builder, Handle, Mesh, Model, Recipe, Topology};
use fusee_base::{Context, Result, stable_hash};
use fusee_math::{Aabb, Mat4, Vec3};
use serde::{Deserialize, Serialize};

use super::rapier::{
    geometry::{ColliderBuilder, SharedShape, TriMeshFlags},
    math::Pose,
};
use crate::finite::require_finite;

/// An upper bound for the vertices, indices, normals and BVH.
pub(super) const BYTES_PER_TRIANGLE: usize = 160;

/// The triangles of a mesh, or of a model in its rest pose, from which to make colliders. Each shape is built once
/// and cached.
///
/// ```
/// use fusee::{physics3d::*, prelude::*};
///
/// fn add_rock(physics: &mut Physics3d, rock: Handle<Model>, tick: &Tick) -> Result<RigidBodyHandle> {
///     let hull = Geometry::model(rock).scaled(0.5).hull(&tick.assets)?;
///     Ok(physics.add_body(RigidBodyBuilder::dynamic(), hull))
/// }
/// ```
#[doc(alias("MeshCollider", "ConcavePolygonShape3D", "ConvexPolygonShape3D"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Geometry {
    pub(super) source: Source,
    pub(super) scale: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Source {
    Mesh(Handle<Mesh>),
    Model(Handle<Model>),
}

impl Geometry {
    /// Takes the triangles of a mesh.
    pub const fn mesh(mesh: Handle<Mesh>) -> Self {
        Self { source: Source::Mesh(mesh), scale: Vec3::ONE }
    }

    /// Takes the triangles of a model in its rest pose, without its hidden nodes.
    pub const fn model(model: Handle<Model>) -> Self {
        Self { source: Source::Model(model), scale: Vec3::ONE }
    }

    /// Scales the geometry by `factor`, which is one number or one for each axis.
    #[track_caller]
    pub fn scaled<F>(self, factor: F) -> Self
    where
        Vec3: std::ops::Mul<F, Output = Vec3>,
    {
        let scale = self.scale * factor;
        require_finite("the `factor`", &scale);
        Self { scale, ..self }
    }

    /// Makes one convex hull around all triangles, which is the best shape for a moving body.
    #[doc(alias = "convex_hull")]
    pub fn hull(self, assets: &impl AssetReader) -> Result<ColliderBuilder> {
        self.collider(ShapeKind::Hull, assets)
    }

    /// Makes a compound of one convex hull around each of a model's parts.
    #[doc(alias = "compound")]
    pub fn hulls(self, assets: &impl AssetReader) -> Result<ColliderBuilder> {
        self.collider(ShapeKind::Hulls, assets)
    }

    /// Makes a hollow triangle mesh collider. Every snapshot copies its triangles, so use `add_level` for a large
    /// one.
    #[doc(alias = "trimesh")]
    pub fn triangles(self, assets: &impl AssetReader) -> Result<ColliderBuilder> {
        self.collider(ShapeKind::Triangles, assets)
    }

    fn collider(self, form: ShapeKind, assets: &impl AssetReader) -> Result<ColliderBuilder> {
        self.built(form, assets).shape().map(ColliderBuilder::new)
    }

    pub(super) fn built(self, form: ShapeKind, assets: &impl AssetReader) -> Arc<BuiltShape> {
        // Reading the source here lets recordings note its file.
        match self.source {
            Source::Mesh(mesh) => drop(assets.read(mesh)),
            Source::Model(model) => drop(assets.read(model)),
        }
        assets.cached(CollisionShape(self, form))
    }

    /// Returns the triangles of each part that has any.
    fn parts(self, builder: &Builder) -> Vec<Vec<[Vec3; 3]>> {
        let parts = match self.source {
            Source::Mesh(mesh) => vec![(mesh, Mat4::IDENTITY)],
            Source::Model(model) => {
                builder.get(model).parts.iter().map(|part| (part.mesh, part.transform)).collect()
            }
        };
        let scale = Mat4::from_scale(self.scale);
        let parts = parts.into_iter().map(|(mesh, place)| triangles_of(&builder.get(mesh), scale * place));
        parts.filter(|triangles| !triangles.is_empty()).collect()
    }
}

/// Returns a mesh's transformed triangles, without those that are degenerate or invalid.
pub(super) fn triangles_of(mesh: &Mesh, place: Mat4) -> Vec<[Vec3; 3]> {
    let indices = if mesh.topology == Topology::Triangles { &mesh.indices[..] } else { &[] };
    let corner = |index: u32| Some(place.transform_point3(mesh.vertices.get(index as usize)?.position));
    let triangles = indices.as_chunks().0.iter();
    let triangles = triangles.filter_map(|&[a, b, c]| Some([corner(a)?, corner(b)?, corner(c)?]));
    triangles.filter(|&[a, b, c]| (b - a).cross(c - a).length_squared().is_normal()).collect()
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum ShapeKind {
    Hull,
    Hulls,
    Triangles,
}

#[derive(Serialize, Deserialize)]
struct CollisionShape(Geometry, ShapeKind);

pub(super) struct BuiltShape {
    /// The shape. A failure is for the caller to handle, and does not count as a fault of the run.
    shape: Result<SharedShape>,
    /// The hash of the triangles, to notice that their file has changed.
    pub hash: u64,
    triangles: usize,
}

impl BuiltShape {
    pub fn shape(&self) -> Result<SharedShape> {
        self.shape.as_ref().cloned().about("cannot make a collider of the mesh or model")
    }
}

impl Asset for BuiltShape {
    fn placeholder(_: &mut Builder) -> Self {
        Self { shape: Err("building its shape failed".into()), hash: 0, triangles: 0 }
    }

    fn bytes(&self) -> usize {
        self.triangles * BYTES_PER_TRIANGLE
    }
}

impl Recipe for CollisionShape {
    type Asset = BuiltShape;

    fn build(&self, builder: &mut Builder) -> Result<BuiltShape> {
        let parts = self.0.parts(builder);
        let all = parts.concat();
        let shape = match self.1 {
            _ if all.is_empty() => Err("it has no triangle with an area".into()),
            ShapeKind::Hull => hull(&all),
            ShapeKind::Hulls => {
                let hulls = parts.iter().map(|part| Ok((Pose::IDENTITY, hull(part)?)));
                hulls.collect::<Result<_>>().map(SharedShape::compound)
            }
            ShapeKind::Triangles => triangle_mesh(&all),
        };
        Ok(BuiltShape { shape, hash: stable_hash(&all)?, triangles: all.len() })
    }
}

pub(super) fn hull(triangles: &[[Vec3; 3]]) -> Result<SharedShape> {
    let mut corners = triangles.as_flattened().to_vec();
    corners.sort_unstable_by_key(|corner| corner.to_array().map(f32::to_bits));
    corners.dedup();
    // A flat shape has no hull and no mass, so it gets a little thickness.
    let thickness = Aabb::around(corners.iter().copied()).size().max_element() * 1e-3;
    let [a, b, c] = triangles[0];
    let normal = (b - a).cross(c - a).normalize();
    if corners.iter().all(|&corner| (corner - a).dot(normal).abs() < thickness) {
        let offset = normal * thickness;
        corners = corners.iter().flat_map(|&corner| [corner + offset, corner - offset]).collect();
    }
    Ok(SharedShape::convex_hull(&corners).ok_or("it has no convex hull; use its triangles instead")?)
}

pub(super) fn triangle_mesh(triangles: &[[Vec3; 3]]) -> Result<SharedShape> {
    let indices = (0..u32::try_from(triangles.len() * 3)?).step_by(3).map(|at| [at, at + 1, at + 2]);
    // This welds the vertices, so that nothing catches on the internal edges of a flat floor.
    let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;
    Ok(SharedShape::trimesh_with_flags(triangles.as_flattened().to_vec(), indices.collect(), flags)?)
}
