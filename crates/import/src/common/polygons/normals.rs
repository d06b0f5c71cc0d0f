//! Generates the normals that corners lack.

use fusee_assets::{Welder, weighted_normals};
use fusee_math::{DVec3, Vec3};

use super::corners::{Attributes, Corners, NONE};

/// The group of a triangle that starts a flat face.
pub const FLAT: u32 = 0;
/// The group of a triangle that is part of the same flat face as the one before it.
pub const SAME_FACE: u32 = u32::MAX;

#[derive(Default)]
pub struct Part {
    pub corners: Corners,
    /// The smoothing group of each triangle.
    pub groups: Vec<u32>,
}

impl Part {
    /// Whether it has no normals, and no triangle that is to be smooth.
    pub fn is_flat(&self) -> bool {
        self.corners.normals.is_empty() && self.groups.iter().all(|&group| matches!(group, FLAT | SAME_FACE))
    }

    /// Gives the corners of each flat face its normal.
    pub fn flatten(&mut self, attributes: &mut Attributes) {
        let mut first = 0;
        for face in self.groups.chunk_by(|_, &next| next == SAME_FACE) {
            let places = first..first + 3 * face.len();
            first = places.end;
            if face[0] != FLAT || places.clone().all(|place| self.corners.normals.get(place) != NONE) {
                continue;
            }
            let triangles = self.corners.positions[places.clone()].as_chunks::<3>().0.iter();
            let area: DVec3 = triangles.map(|triangle| area(triangle.iter().copied(), attributes)).sum();
            let normal = attributes.add_normal(area.normalize_or_zero().as_vec3());
            for place in places {
                if self.corners.normals.get(place) == NONE {
                    self.corners.normals.set(place, normal);
                }
            }
        }
    }
}

/// Twice a polygon's area, along its normal. Doubles keep tiny and vast faces in range.
pub fn area(positions: impl Iterator<Item = u32>, attributes: &Attributes) -> DVec3 {
    let mut points = positions.map(|index| attributes.positions[index as usize].as_dvec3());
    let origin = points.next().unwrap_or_default();
    let add = |(sum, last): (DVec3, DVec3), point: DVec3| (sum + last.cross(point - origin), point - origin);
    points.fold((DVec3::ZERO, DVec3::ZERO), add).0
}

/// Gives the corners at one place in one smoothing group the same normal, so that a change of material makes no crease.
pub fn smooth<'a>(parts: impl Iterator<Item = &'a mut Part>, attributes: &mut Attributes) {
    let Attributes { positions, normals, .. } = attributes;
    let first_new = normals.len();
    // Each new normal's position and group, and for each position the new normal that it had last.
    let (mut keys, mut welder, mut latest) = (Vec::<[u32; 4]>::new(), Welder::default(), Vec::new());
    for Part { corners, groups } in parts {
        for (triangle, &group) in groups.iter().enumerate() {
            let places = [0, 1, 2].map(|corner| 3 * triangle + corner);
            if matches!(group, FLAT | SAME_FACE)
                || places.iter().all(|&place| corners.normals.get(place) != NONE)
            {
                continue;
            }
            latest.resize(positions.len(), NONE);
            let points = places.map(|place| positions[corners.positions[place] as usize]);
            for ((place, point), share) in places.into_iter().zip(points).zip(weighted_normals(points)) {
                let new = &mut latest[corners.positions[place] as usize];
                if keys.get(*new as usize).is_none_or(|key| key[3] != group) {
                    let [x, y, z] = point.to_array().map(f32::to_bits);
                    *new = welder.add(&mut keys, [x, y, z, group]);
                    normals.resize(first_new + keys.len(), Vec3::ZERO);
                }
                normals[first_new + *new as usize] += share;
                if corners.normals.get(place) == NONE {
                    corners.normals.set(place, first_new as u32 + *new);
                }
            }
        }
    }
    normals[first_new..].iter_mut().for_each(|normal| *normal = normal.normalize_or_zero() + 0.0);
}
