//! What the sea's shaders know of one view.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use fusee_draw::{Sea, lists::Spectrum};
use fusee_math::{Vec2, Vec3, Vec4, ln, pow};

use super::rings::Rings;
use crate::{resident::materials::rgb, view::eye::Eye};

/// Metres a second under which no wave breaks.
const BREAKING_WIND: f32 = 5.0;

/// `Water` of `surface.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Water {
    pub rings: Rings,
    camera_uv: [Vec4; 3],
    color: Vec3,
    level: f32,
    extinction: Vec3,
    wave_height: f32,
    heading: Vec2,
    foam: f32,
    cycle: f32,
    usual_squeeze: f32,
    breaking_squeeze: f32,
    may_be_under: u32,
    padding: u32,
}

impl Water {
    pub fn new(sea: &Sea, spectrum: &Spectrum, eye: &Eye, seconds: f64) -> Self {
        let (position, wave_height) = (eye.place.position, spectrum.wave_height());
        let part = |value: f64, period: f32| (value / f64::from(period)).rem_euclid(1.0) as f32;
        let camera_uv = Spectrum::CASCADES.map(|(side, ..)| {
            Vec4::new(part(position.x.into(), side), part(position.z.into(), side), 0.0, 0.0)
        });
        // The eye of a mirror is not where the camera is.
        let may_be_under = eye.mirror.is_none() && position.y < sea.level + 1.5 * wave_height + 0.2;
        let usual_squeeze = usual_squeeze(spectrum);
        Self {
            rings: Rings::new(eye, sea.level, spectrum),
            camera_uv,
            color: rgb(sea.color),
            level: sea.level,
            extinction: ln(20.0) / sea.visibility,
            wave_height,
            heading: spectrum.heading,
            foam: sea.foam,
            cycle: part(seconds, Spectrum::PERIOD),
            usual_squeeze,
            breaking_squeeze: usual_squeeze * deviations_to_break(sea),
            may_be_under: may_be_under.into(),
            padding: 0,
        }
    }

    pub fn may_be_under(&self) -> bool {
        self.may_be_under != 0
    }
}

/// The standard deviation of how far the first two cascades squeeze the water. Each octave adds as much as the last.
fn usual_squeeze(spectrum: &Spectrum) -> f32 {
    let (side, _, most) = Spectrum::CASCADES[1];
    (spectrum.steepness / 2.0 * ln(TAU * most as f32 / side / spectrum.peak).max(0.5)).sqrt()
}

/// So many that whitecaps cover the share of the sea that Monahan and O'Muircheartaigh found.
fn deviations_to_break(sea: &Sea) -> f32 {
    let speed = sea.wind.length();
    let share = 3.84e-6 * pow(speed, 3.41) * (speed / BREAKING_WIND - 1.0).clamp(0.0, 1.0) * sea.foam;
    // The tail of the bell curve, roughly inverted.
    (-2.0 * ln(share.clamp(1e-30, 0.3))).sqrt() - 0.7
}
