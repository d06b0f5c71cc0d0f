//! Lights a stage with a model's directional lights.

use fusee_assets::{Instance, Light, ModelSun};
use fusee_math::{Mat4, Vec3};

use super::Stage;
use crate::Sun;

/// A point light at this many metres from the camera stands in for a further directional light.
const FAR_AWAY: f32 = 1e5;

impl Stage<'_> {
    /// Makes the brightest of a model's suns the stage's, unless the game chooses one. The others cast no shadows.
    ///
    /// Only the first model that has any counts, so that its copies do not add up.
    pub(super) fn model_suns(
        &mut self,
        suns: impl Iterator<Item = ModelSun> + Clone,
        nodes: &[Mat4],
        instance: Instance,
    ) {
        let Some(brightest) = suns.clone().max_by(|a, b| a.lux.total_cmp(&b.lux)) else { return };
        let lists = self.lists();
        if std::mem::replace(&mut lists.has_model_sun, true) {
            return;
        }
        let replaces_sun = brightest.is_bright() || lists.sun.lux == 0.0;
        for ModelSun { node, color, lux } in suns {
            let direction =
                (instance.matrix() * nodes[node]).transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Y);
            if node != brightest.node || !replaces_sun {
                let light =
                    Light::point(lists.camera.transform.position - direction * FAR_AWAY, 100.0 * FAR_AWAY);
                lists.lights.push(light.color(color).candela(lux * FAR_AWAY * FAR_AWAY));
            } else if !lists.has_chosen_sun {
                lists.sun = Sun { color, lux, ..Sun::along(direction) };
            }
        }
    }
}
