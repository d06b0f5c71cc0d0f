//! Gathers polygons, lines and points, and makes a model of them with one part per material and topology.

mod corners;
mod normals;

use std::collections::BTreeMap;

use fusee_assets::{
    Builder, Material, Model, ModelPlan, PlannedPiece, Topology,
    limits::{LARGE_TRIANGLES, Limits},
};
use fusee_base::Result;
use fusee_math::{Transform, Vec2, Vec3, signed_area, triangulate, vec2};

#[cfg(any(
    feature = "obj",
    feature = "ply",
    feature = "stl",
    all(feature = "fbx", not(target_family = "wasm"))
))]
pub use self::corners::position;
pub use self::corners::{Attributes, Corner, NONE};
use self::{
    corners::Indexer,
    normals::{FLAT, Part, SAME_FACE},
};
use super::damaged;

#[derive(Default)]
pub struct Polygons {
    pub limits: Limits,
    pub attributes: Attributes,
    /// The material of what is added next, as an index into the list that `into_model` is given.
    pub material: usize,
    /// The smoothing group of what is added next. Missing normals are smooth within a group, and flat in group 0.
    pub smoothing_group: u32,
    parts: BTreeMap<(usize, Topology), Part>,
    /// The polygon that is being triangulated, in its own plane.
    outline: Vec<Vec2>,
}

impl Polygons {
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// Adds one line or point.
    pub fn add(&mut self, topology: Topology, corners: &[Corner]) -> Result {
        self.limits.indices.spend(corners.len())?;
        let part = self.parts.entry((self.material, topology)).or_default();
        corners.iter().for_each(|&corner| part.corners.push(corner));
        Ok(())
    }

    /// Adds a polygon. Fewer than three corners make a line or a point.
    pub fn add_face(&mut self, corners: &[Corner]) -> Result {
        match corners.len() {
            0 => return Ok(()),
            1 => return self.add(Topology::Points, corners),
            2 => return self.add(Topology::Lines, corners),
            count => self.limits.indices.spend((count - 2).saturating_mul(3))?,
        }
        let Self { attributes, outline, .. } = self;
        let part = self.parts.entry((self.material, Topology::Triangles)).or_default();
        let mut group = self.smoothing_group.min(SAME_FACE - 1);
        let mut add_triangle = |indices: [u32; 3]| {
            for corner in indices.map(|index| corners[index as usize]) {
                let is_missing = attributes.normal(corner.normal) == Vec3::ZERO;
                part.corners.push(Corner { normal: if is_missing { NONE } else { corner.normal }, ..corner });
            }
            part.groups.push(group);
            if group == FLAT {
                group = SAME_FACE;
            }
        };
        if corners.len() == 3 {
            add_triangle([0, 1, 2]);
            return Ok(());
        }
        let area = normals::area(corners.iter().map(|corner| corner.position), attributes);
        let along = area.normalize_or_zero().as_vec3().abs().max_position();
        let point = |corner: &Corner| attributes.positions[corner.position as usize];
        let offsets = corners.iter().map(|corner| point(corner) - point(&corners[0]));
        outline.clear();
        outline.extend(offsets.map(|offset| vec2(offset[(along + 1) % 3], offset[(along + 2) % 3])));
        if !is_convex(outline) {
            // Concave faces are far slower to triangulate than convex ones.
            self.limits.concave_steps.spend((outline.len() / 8).saturating_pow(3))?;
        }
        triangulate(outline, add_triangle);
        Ok(())
    }

    /// Builds the model. A material index beyond `materials` stands for a plain white material.
    pub fn into_model(self, materials: Vec<(&str, Material)>, builder: &mut Builder) -> Result<Model> {
        let Self { limits, mut attributes, mut parts, .. } = self;
        if parts.is_empty() {
            return Err(damaged("it holds no faces, lines or points"));
        }
        limits.parts.spend(parts.len())?;
        let triangles: usize = parts.values().map(|part| part.groups.len()).sum();
        let is_large =
            parts.values().filter(|part| part.is_flat()).map(|part| part.groups.len()).sum::<usize>()
                > LARGE_TRIANGLES;
        let is_bumped =
            |material: usize| materials.get(material).is_some_and(|(_, it)| it.normal_texture.is_some());
        normals::smooth(parts.values_mut(), &mut attributes);
        let with_normals = |((material, topology), mut part): ((usize, Topology), Part)| {
            let is_flat_shaded = is_large && part.is_flat() && !is_bumped(material);
            if !is_flat_shaded {
                part.flatten(&mut attributes);
            }
            (material, topology, part.corners, is_flat_shaded)
        };
        let parts: Vec<_> = parts.into_iter().map(with_normals).collect();

        let handles: Vec<_> =
            materials.iter().map(|(name, material)| builder.add_named(name, material.clone())).collect();
        let plain = builder.add_named("default", Material::default());
        let mut plan = ModelPlan::default();
        let node = plan.node("", None, Transform::IDENTITY);
        // A closed surface has half as many vertices as triangles, so a file with more lists them twice.
        let mut indexer =
            Indexer::new(&attributes, triangles <= LARGE_TRIANGLES.max(attributes.positions.len()));
        for (material, topology, corners, is_flat_shaded) in parts {
            let mut mesh = indexer.mesh(corners, topology, &limits.vertices)?;
            if is_flat_shaded {
                mesh.shade_flat();
            } else if is_bumped(material) {
                mesh.generate_cached_tangents(|vertex| vertex.uv, builder.cache());
            }
            let material = handles.get(material).copied().unwrap_or(plain);
            plan.pieces.push(PlannedPiece { node, mesh: plan.meshes.len(), material, skin: None });
            plan.meshes.push(mesh.into());
        }
        ModelPlan { materials: handles, ..plan }.build(builder)
    }
}

/// Clamps a number to between 0 and 1. NaN becomes 0.
pub fn fraction(number: f32) -> f32 {
    if number.is_nan() { 0.0 } else { number.clamp(0.0, 1.0) }
}

fn is_convex(outline: &[Vec2]) -> bool {
    let winding = signed_area(outline).signum();
    (0..outline.len()).all(|first| {
        let [a, b, c] = [0, 1, 2].map(|step| outline[(first + step) % outline.len()]);
        (b - a).perp_dot(c - b) * winding >= 0.0
    })
}
