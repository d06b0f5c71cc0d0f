//! The lights and cameras that nodes carry.

use std::f32::consts::{FRAC_PI_2, PI};

use fusee_assets::{Cone, LUX_PER_UNIT, Light, ModelCamera, ModelLight, ModelPlan, ModelSun};
use fusee_math::{Color, Projection, Vec3};
use ufbx::{Exporter, LightDecay, LightType, ProjectionMode};

use super::numbers::finite;
use crate::common::lights::{range_of, unscaled};

/// The factor with which Blender's glTF exporter converts watts, so that both formats are lit alike.
const LUMENS_PER_WATT: f32 = 683.0;

/// A light that does not fade with the square of the distance has its intensity this many metres away.
const USUAL_DISTANCE: f32 = 2.5;

/// Adds the lights and cameras to a plan that has the file's nodes, which were turned to aim them along −Z.
pub fn add_to(plan: &mut ModelPlan, file: &ufbx::Scene) {
    let rest = plan.rest_matrices();
    for (node, source) in file.nodes.iter().enumerate() {
        match source.light.as_ref().filter(|light| light.cast_light) {
            Some(light) if light.type_ == LightType::Directional => {
                let lux_per_unit = if is_from_blender(file) { LUMENS_PER_WATT } else { LUX_PER_UNIT };
                plan.suns.push(ModelSun {
                    node,
                    color: color(light, file),
                    lux: intensity(light, lux_per_unit),
                });
            }
            Some(light) => {
                plan.lights
                    .push(ModelLight { node, light: unscaled(point_or_spot(light, file), rest[node]) });
            }
            None => {}
        }
        if let Some(camera) = &source.camera {
            let name = source.element.name.to_string();
            plan.cameras.push(ModelCamera { name, node, projection: projection(camera, file) });
        }
    }
}

fn is_from_blender(file: &ufbx::Scene) -> bool {
    file.metadata.exporter == Exporter::BlenderBinary
}

fn intensity(light: &ufbx::Light, per_unit: f32) -> f32 {
    finite(light.intensity * f64::from(per_unit)).max(0.0)
}

fn color(light: &ufbx::Light, file: &ufbx::Scene) -> Color {
    // Blender leaves out a white colour, and the file's defaults may then be those of a camera.
    if is_from_blender(file) && light.element.props.props.iter().all(|prop| prop.name != "Color") {
        return Color::WHITE;
    }
    let [r, g, b] = [light.color.x, light.color.y, light.color.z].map(|channel| finite(channel).max(0.0));
    Color::linear(r, g, b)
}

fn point_or_spot(source: &ufbx::Light, file: &ufbx::Scene) -> Light {
    // FBX gives the whole width of a cone.
    let half = |degrees: f64| (finite(degrees).to_radians() / 2.0).clamp(0.0, FRAC_PI_2);
    let (inner, outer) = (half(source.inner_angle), half(source.outer_angle));
    let cone = match source.type_ {
        LightType::Spot => Some(Cone { direction: Vec3::NEG_Z, inner: inner.min(outer), outer }),
        LightType::Area => Some(Cone { direction: Vec3::NEG_Z, inner: 0.0, outer: FRAC_PI_2 }),
        _ => None,
    };
    let unit = finite(file.settings.unit_meters);
    let candela_per_unit = match (is_from_blender(file), source.type_, source.decay) {
        (true, LightType::Area, _) => LUMENS_PER_WATT / PI,
        (true, ..) => LUMENS_PER_WATT / (4.0 * PI),
        (false, _, LightDecay::Quadratic | LightDecay::Cubic) => LUX_PER_UNIT * unit * unit,
        (false, ..) => LUX_PER_UNIT * USUAL_DISTANCE * USUAL_DISTANCE,
    };
    let candela = intensity(source, candela_per_unit);
    Light { cone, ..Light::point(Vec3::ZERO, range_of(candela)).color(color(source, file)).candela(candela) }
}

fn projection(camera: &ufbx::Camera, file: &ufbx::Scene) -> Projection {
    // ufbx converts these distances along with the meshes, but Blender's meshes are in metres already.
    let metres = if is_from_blender(file) { file.settings.unit_meters } else { 1.0 };
    match camera.projection_mode {
        ProjectionMode::Perspective => Projection::Perspective {
            fov: finite(camera.field_of_view_deg.y).to_radians(),
            near: finite(camera.near_plane * metres),
        },
        ProjectionMode::Orthographic => Projection::Orthographic {
            height: finite(camera.orthographic_size.y),
            far: finite(camera.far_plane * metres),
        },
    }
}
