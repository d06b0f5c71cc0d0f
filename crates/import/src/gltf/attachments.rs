//! The lights and cameras that nodes carry.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use fusee_assets::{Cone, Light, ModelCamera, ModelLight, ModelPlan, ModelSun};
use fusee_base::Result;
use fusee_math::{Color, Projection, Vec3};

use super::{file::File, item, json, nodes::Nodes};
use crate::common::lights::{range_of, unscaled};

/// Adds the lights and cameras of the default scene to a plan that has its nodes.
pub fn add_to(plan: &mut ModelPlan, file: &File, nodes: &Nodes) -> Result {
    let rest = plan.rest_matrices();
    for &index in &nodes.in_scene {
        let (source, node) = (&file.json.nodes[index], nodes.number(index, "node")?);
        if let Some(index) = source.extensions.punctual.light {
            let source = item(&file.json.extensions.punctual.lights, index, "light")?;
            let light = light(source);
            match &*source.kind {
                "directional" => plan.suns.push(ModelSun { node, color: light.color, lux: light.candela }),
                "point" | "spot" => plan.lights.push(ModelLight { node, light: unscaled(light, rest[node]) }),
                _ => {}
            }
        }
        if let Some(index) = source.camera {
            let camera = item(&file.json.cameras, index, "camera")?;
            let name = source.name.as_ref().or(camera.name.as_ref()).cloned().unwrap_or_default();
            file.limits.letters.spend(name.len())?;
            if let Some(projection) = projection(camera) {
                plan.cameras.push(ModelCamera { name, node, projection });
            }
        }
    }
    Ok(())
}

fn light(source: &json::Light) -> Light {
    let outer = source.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(0.0, FRAC_PI_2);
    let inner = source.spot.inner_cone_angle.clamp(0.0, outer);
    let cone = (source.kind == "spot").then_some(Cone { direction: Vec3::NEG_Z, inner, outer });
    let [r, g, b] = source.color.unwrap_or([1.0; 3]);
    let candela = source.intensity.unwrap_or(1.0).max(0.0);
    let range = source.range.filter(|&range| range > 0.0).unwrap_or(range_of(candela));
    Light { cone, ..Light::point(Vec3::ZERO, range).color(Color::linear(r, g, b)).candela(candela) }
}

fn projection(camera: &json::Camera) -> Option<Projection> {
    match (&camera.perspective, &camera.orthographic) {
        (Some(lens), _) => Some(Projection::Perspective { fov: lens.yfov, near: lens.znear }),
        (_, Some(lens)) => Some(Projection::Orthographic { height: 2.0 * lens.ymag.abs(), far: lens.zfar? }),
        _ => None,
    }
}
