use std::f32::consts::{FRAC_PI_2, PI};

use fusee_math::{Color, Mat4, Vec3};
use serde::{Deserialize, Serialize};

/// The light under which a matte surface shows its own colour, at exposure 1: white is 1,000 nits.
pub const LUX_PER_UNIT: f32 = 1000.0 * PI;

/// Light from one point: to all sides, or in a cone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    /// Where it is.
    pub position: Vec3,
    /// Its colour.
    pub color: Color,
    /// Its intensity: the lux that it gives at one metre.
    pub candela: f32,
    /// The metres at which it has faded to nothing.
    pub range: f32,
    /// What makes it a spot light.
    pub cone: Option<Cone>,
    /// Whether things cast shadows in it. That draws them again: once for a spot, six times for a point.
    pub shadows: bool,
}

/// The beam of a spot light.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cone {
    /// Along its middle.
    pub direction: Vec3,
    /// Radians from the middle at which it starts to fade.
    pub inner: f32,
    /// Radians from the middle at which it ends, up to a right angle.
    pub outer: f32,
}

impl Light {
    /// A white bulb, so bright that things show their own colour at a quarter of its range.
    pub const fn point(position: Vec3, range: f32) -> Self {
        let candela = LUX_PER_UNIT * range * range / 16.0;
        Self { position, color: Color::WHITE, candela, range, cone: None, shadows: false }
    }

    /// A white beam that reaches `angle` radians from its middle. Things show their own colour at half its range.
    pub const fn spot(position: Vec3, direction: Vec3, range: f32, angle: f32) -> Self {
        let outer = angle.clamp(0.0, FRAC_PI_2);
        let cone = Some(Cone { direction, inner: 0.75 * outer, outer });
        Self { cone, candela: LUX_PER_UNIT * range * range / 4.0, ..Self::point(position, range) }
    }

    /// In this colour instead.
    pub const fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// With this intensity instead.
    pub const fn candela(self, candela: f32) -> Self {
        Self { candela, ..self }
    }

    /// With shadows.
    pub const fn with_shadows(self) -> Self {
        Self { shadows: true, ..self }
    }

    /// Moved, turned and scaled along with what it lights, which stays as bright.
    pub fn transformed(self, matrix: Mat4) -> Self {
        let scale = matrix.transform_vector3(Vec3::ONE.normalize()).length();
        Self {
            position: matrix.transform_point3(self.position),
            candela: self.candela * scale * scale,
            range: self.range * scale,
            cone: self.cone.map(|cone| Cone { direction: matrix.transform_vector3(cone.direction), ..cone }),
            ..self
        }
    }
}
