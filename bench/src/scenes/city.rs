use fusee::prelude::*;

use super::{SHADOWED_SUN, count, grid, lit_stage};

pub const ADDITIONS: [&str; 8] =
    ["fog", "soft-shadows", "contact-shadows", "decals", "exposure", "focus", "motion-blur", "grading"];

/// Where the camera stands in a street, and what it looks at.
pub const STREET_VIEW: (Vec3, Vec3) = (vec3(-41.0, 2.0, -2.0), vec3(0.0, 4.0, 2.0));

/// A grid of streets, seen from within one or, if `FROM_THE_AIR`, from above.
#[derive(Serialize, Deserialize)]
pub struct City<const FROM_THE_AIR: bool> {
    street: Handle<Model>,
    paint: Handle<Material>,
    places: Vec<Vec3>,
    /// One of [`ADDITIONS`], whose cost is being measured.
    addition: Option<String>,
}

impl<const FROM_THE_AIR: bool> Application for City<FROM_THE_AIR> {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let file: String = setup.flags.get("model")?.ok_or("city needs --model Bistro.glb")?;
        let (street, count) = (setup.assets.load(std::path::absolute(file)?), count(setup)?);
        setup.assets.try_get(street)?;
        Ok(Self {
            street,
            paint: setup.assets.add(Material::new(Color::RED)),
            addition: setup.flags.get("with")?,
            places: (0..count).map(|index| grid(index, count, 140.0)).collect(),
        })
    }

    fn draw(&self, frame: &mut Frame) {
        let (from, to) = if FROM_THE_AIR { (vec3(0.0, 120.0, 400.0), Vec3::ZERO) } else { STREET_VIEW };
        let turn = Quat::from_rotation_y(0.3 * sin(frame.seconds as f32));
        match self.addition.as_deref() {
            Some("exposure") => frame.look.auto_exposure = Some(AutoExposure::default()),
            Some("focus") => frame.look.depth_of_field = Some(DepthOfField::at(10.0)),
            Some("motion-blur") => frame.look.motion_blur = 0.5,
            Some("grading") => (frame.look.grading.saturation, frame.look.vignette) = (0.8, 0.4),
            _ => {}
        }
        let mut stage =
            lit_stage(frame, &Camera3d::looking_at(from, from + turn * (to - from)), SHADOWED_SUN);
        match self.addition.as_deref() {
            Some("fog") => stage.volumetric_fog(VolumetricFog::default()),
            Some("soft-shadows") => stage.soft_shadows(SoftShadows::default()),
            Some("contact-shadows") => stage.contact_shadows(0.3),
            Some("decals") => (0..100).for_each(|index| {
                let place = Transform::at(grid(index, 100, 1.5) + vec3(-28.0, 0.3, 0.0));
                stage.decal(self.paint, place.rotation(Quat::from_rotation_x(-PI / 2.0)));
            }),
            _ => {}
        }
        for &place in &self.places {
            stage.model(self.street, place);
        }
    }
}
