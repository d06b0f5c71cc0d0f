//! One view of a stage: the camera's own, or its mirror image.

use fusee_draw::Camera3d;
use fusee_math::{Frustum, Mat3, Mat4, Projection, Quat, Rect, Transform, UVec2, Vec2, Vec4, tan, vec2};

#[derive(Clone, Copy)]
pub struct Eye {
    pub place: Transform,
    pub projection: Projection,
    /// The pixels that it is drawn with.
    pub size: UVec2,
    /// Those that it is shown with, which are more if it is upscaled.
    pub shown_size: UVec2,
    /// How far from the middle of each pixel it looks, for TAA.
    pub jitter: Vec2,
    /// The mirror that it looks through, as a plane of offsets. Only what lies in front of that is seen.
    pub mirror: Option<Vec4>,
}

impl Eye {
    pub fn new(camera: &Camera3d, size: UVec2) -> Self {
        let projection = match camera.projection {
            // At 0, everything would have the same depth.
            Projection::Perspective { fov, near } => Projection::Perspective { fov, near: near.max(1e-9) },
            orthographic => orthographic,
        };
        Self { place: camera.transform, projection, size, shown_size: size, jitter: Vec2::ZERO, mirror: None }
    }

    pub fn clip_from_offset(&self) -> Mat4 {
        let camera = Camera3d { transform: self.place, projection: self.projection, viewport: Rect::UNIT };
        let shift = self.jitter * vec2(-2.0, 2.0) / self.size.as_vec2();
        Mat4::from_translation(shift.extend(0.0))
            * camera.clip_from_offset(fusee_math::View::new(self.shown_size.x, self.shown_size.y))
    }

    /// The same eye as the picture shows it: at its full size, and with no jitter.
    pub fn as_shown(&self) -> Self {
        Self { size: self.shown_size, jitter: Vec2::ZERO, ..*self }
    }

    /// From its offsets to the clip space of an earlier eye, with no jitter, and to their distance ahead of that.
    pub fn reprojection_to(&self, last: &Self) -> (Mat4, Vec4) {
        let (shift, forward) = (self.place.position - last.place.position, last.place.forward());
        (
            last.as_shown().clip_from_offset() * Mat4::from_translation(shift),
            forward.extend(forward.dot(shift)),
        )
    }

    /// The pixels that a metre spans one metre ahead or, with no perspective, anywhere.
    pub fn pixels_per_metre(&self) -> f32 {
        self.size.y as f32 / (2.0 * self.half_extent().y)
    }

    /// Of offsets.
    pub fn frustum(&self) -> Frustum {
        let mut frustum = Frustum::new(self.clip_from_offset());
        frustum.planes[4] = self.mirror.unwrap_or(frustum.planes[4]);
        frustum
    }

    pub fn is_orthographic(&self) -> bool {
        matches!(self.projection, Projection::Orthographic { .. })
    }

    /// Half the width and height of what it sees one metre ahead.
    pub fn half_extent(&self) -> Vec2 {
        let half_height = match self.projection {
            Projection::Perspective { fov, .. } => tan(fov / 2.0),
            Projection::Orthographic { height, .. } => height / 2.0,
        };
        self.shown_size.as_vec2() * (half_height / self.shown_size.y as f32)
    }

    /// What turns depth into distance: its scale, and 1 if there is no perspective.
    pub fn depth_terms(&self) -> Vec2 {
        match self.projection {
            Projection::Perspective { near, .. } => vec2(near, 0.0),
            Projection::Orthographic { far, .. } => vec2(far, 1.0),
        }
    }

    /// The eye behind a plane of offsets. It sees the mirror image flipped left to right, so triangles wind as usual.
    pub fn through_mirror(&self, plane: Vec4) -> Self {
        let (normal, place) = (plane.truncate(), self.place);
        let [right, up, back] =
            [-place.right(), place.up(), -place.forward()].map(|axis| axis.reflect(normal));
        let rotation = Quat::from_mat3(&Mat3::from_cols(right, up, back));
        // A little before the mirror, so that it does not see the wall that the mirror hangs on.
        let mirror = Some(normal.extend(-plane.w * 1.0001));
        Self {
            place: Transform::at(place.position - normal * (2.0 * plane.w)).rotation(rotation),
            mirror,
            jitter: self.jitter * vec2(-1.0, 1.0),
            ..*self
        }
    }
}
