use glam::{Mat3, Mat4, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// Where a thing is in 3D: scaled, then turned, then moved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transform {
    /// In metres.
    pub position: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// Along the thing's own axes.
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    /// At the origin, facing −Z, at its own size.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// At `position`, facing −Z, at its own size.
    #[inline]
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// The nearest to a matrix. It keeps the position and where forward points, and drops any shear.
    ///
    /// A mirror becomes a negative scale along X.
    pub fn from_matrix(matrix: Mat4) -> Self {
        let [x, y, z, position] = [0, 1, 2, 3].map(|column| matrix.col(column).truncate());
        let back = z.try_normalize().or_else(|| x.cross(y).try_normalize()).unwrap_or(Vec3::Z);
        let right = y.cross(back).try_normalize().or_else(|| back.cross(x).cross(back).try_normalize());
        let right = right.unwrap_or_else(|| back.any_orthonormal_pair().0);
        let up = back.cross(right);
        let rotation = Quat::from_mat3(&Mat3::from_cols(right, up, back)).normalize();
        Self { position, rotation, scale: Vec3::new(x.dot(right), y.dot(up), z.dot(back)) }
    }

    /// With this rotation instead.
    #[inline]
    pub const fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Larger by `factor`: a number, or one for each axis.
    pub fn scaled<F>(self, factor: F) -> Self
    where
        Vec3: std::ops::Mul<F, Output = Vec3>,
    {
        Self { scale: self.scale * factor, ..self }
    }

    /// Turned so that forward points at `target`, with +Y as nearly up as it can be.
    pub fn looking_at(self, target: Vec3) -> Self {
        let Some(back) = (self.position - target).try_normalize() else { return self };
        let right = Vec3::Y.cross(back).try_normalize().unwrap_or(Vec3::X);
        self.rotation(Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)))
    }

    /// Where its own −Z points.
    pub fn forward(self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Where its own +X points.
    pub fn right(self) -> Vec3 {
        self.rotation * Vec3::X
    }

    /// Where its own +Y points.
    pub fn up(self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// The same as a matrix.
    #[inline]
    pub fn matrix(self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}
