//! A sky as its shaders read it.

use bytemuck::{Pod, Zeroable};
use fusee_assets::LUX_PER_UNIT;
use fusee_draw::lists::Daylight;
use fusee_math::{DVec3, Mat3, UVec2, Vec2, Vec3, Vec4, ln, vec2};

use crate::{
    resident::materials::rgb,
    view::{
        eye::Eye,
        haze::{BILLOW_PERIOD, COVER_PERIOD, SUN_DISC},
    },
};

/// Billows rise through their clouds, and outrun them by this share, so that shapes change.
const BILLOW_RISE: f64 = 2.0;
const BILLOW_LEAD: f64 = 0.2;

/// `Sky` of `bindings.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SkyUniform {
    to_stars: [Vec4; 3],
    to_moon: Vec3,
    night: f32,
    sun_disc: Vec3,
    flare: f32,
    rescattered: Vec3,
    gain: f32,
    night_glow: Vec3,
    overcast: f32,
    to_light: Vec3,
    threshold: f32,
    cloud_light: Vec3,
    cloud_base: f32,
    cloud_ambient: Vec3,
    has_clouds: u32,
    ground: Vec4,
    billow_shift: Vec4,
    cover_shift: Vec2,
    cloud_size: Vec2,
}

impl SkyUniform {
    pub fn new(daylight: &Daylight, eye: &Eye, seconds: f64, cloud_size: UVec2) -> Self {
        let &Daylight { sky, sun, ambient, to_sun, .. } = daylight;
        let (to_stars, position) = (Mat3::from_quat(daylight.turn.inverse()), eye.place.position);
        let drift = DVec3::new(daylight.cloud_drift.x, 0.0, daylight.cloud_drift.y);
        let in_cover = position.with_y(0.0).as_dvec3() - drift;
        let in_billows = in_cover - drift * BILLOW_LEAD - DVec3::Y * (BILLOW_RISE * seconds);
        let cover_shift = (in_cover / COVER_PERIOD).fract_gl().as_vec3();
        let from_above = rgb(ambient.sky) * (ambient.lux / LUX_PER_UNIT);
        let on_ground = from_above + rgb(sun.color) * (sun.lux / LUX_PER_UNIT * (-sun.direction.y).max(0.0));
        Self {
            to_stars: [to_stars.x_axis, to_stars.y_axis, to_stars.z_axis].map(|axis| axis.extend(0.0)),
            to_moon: daylight.to_moon,
            night: daylight.night,
            // A low sun is dimmer, so that the tone map leaves it its colour.
            sun_disc: daylight.sunlight * (SUN_DISC * (4.0 * to_sun.y).clamp(0.2, 1.0)),
            flare: sky.flare,
            rescattered: daylight.rescattered,
            gain: daylight.gain,
            night_glow: daylight.night_glow,
            overcast: daylight.overcast,
            to_light: -sun.direction,
            threshold: threshold(sky.clouds),
            cloud_light: daylight.cloud_light,
            cloud_base: sky.cloud_height - position.y,
            cloud_ambient: daylight.cloud_ambient,
            has_clouds: (sky.clouds > 0.0).into(),
            ground: (rgb(sky.ground) * on_ground).extend(0.0),
            billow_shift: (in_billows / BILLOW_PERIOD).fract_gl().as_vec3().extend(0.0),
            cover_shift: vec2(cover_shift.x, cover_shift.z),
            cloud_size: cloud_size.as_vec2(),
        }
    }
}

/// What a normally distributed value exceeds in this share of all places, by the logistic curve that is nearest.
fn threshold(cover: f32) -> f32 {
    ln((1.0002 - cover) / (cover + 0.0002)) / 1.7
}
