//! Finds the planes of the mirrors in view.

use fusee_draw::lists::StageLists;
use fusee_math::{Vec3, Vec4};

use crate::{
    features::Features,
    scene::{
        Scene,
        batches::{Batch, Route},
    },
    view::eye::Eye,
};

/// The nearest count; the others mirror the surroundings, as any material does.
const MOST_PLANES: usize = 4;

/// The planes of offsets, facing the eye, in which the stage is drawn again.
pub fn planes_in_view(lists: &StageLists, scene: &Scene, eye: &Eye) -> Vec<Vec4> {
    let mut found: Vec<_> = scene.batches.iter().filter_map(|batch| plane_of(lists, batch, eye)).collect();
    found.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut planes = Vec::new();
    for (plane, _) in found {
        if planes.len() < MOST_PLANES && !planes.iter().any(|&other| is_same_plane(plane, other)) {
            planes.push(plane);
        }
    }
    planes
}

/// Which of these planes a batch is a mirror in, if any.
pub fn plane_among(planes: &[Vec4], lists: &StageLists, batch: &Batch, eye: &Eye) -> Option<usize> {
    let (plane, _) = plane_of(lists, batch, eye)?;
    planes.iter().position(|&other| is_same_plane(plane, other))
}

/// With its distance. `None` unless it is a mirror whose shining side is in view.
fn plane_of(lists: &StageLists, batch: &Batch, eye: &Eye) -> Option<(Vec4, f32)> {
    let Route::Mirror(index) = batch.route else { return None };
    let (single, mesh) = (&lists.singles[index], &batch.mesh.shape);
    let (center, radius) = single.instance.place_sphere(mesh.center, mesh.radius);
    let (offset, matrix) = (center - eye.place.position, single.instance.matrix());
    let (across, along) = mesh.facing.try_normalize()?.any_orthonormal_pair();
    let normal = matrix.transform_vector3(across).cross(matrix.transform_vector3(along)).try_normalize()?;
    let normal = if single.instance.is_mirrored() { -normal } else { normal };
    let sight: Vec3 = if eye.is_orthographic() { eye.place.forward() } else { offset };
    let is_front = normal.dot(sight) < 0.0;
    let shows = is_front || batch.state.features.has(Features::DOUBLE_SIDED);
    let normal = if is_front { normal } else { -normal };
    (shows && eye.frustum().may_see(offset, radius))
        .then(|| (normal.extend(-normal.dot(offset)), offset.length() - radius))
}

fn is_same_plane(a: Vec4, b: Vec4) -> bool {
    a.truncate().dot(b.truncate()) > 0.999_999 && (a.w - b.w).abs() <= 1e-3 * a.w.abs()
}
