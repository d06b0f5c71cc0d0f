//! The light and the floor that a model is shown with, unless it is given an environment.

use fusee::prelude::*;

#[derive(Serialize, Deserialize)]
pub struct Studio {
    panorama: Handle<Panorama>,
    floor: Handle<Mesh>,
    paint: Handle<Material>,
}

/// A grey room with soft boxes, which give metal something to mirror.
#[derive(Serialize, Deserialize)]
pub struct Room;

impl Recipe for Room {
    type Asset = Panorama;

    fn build(&self, _: &mut Builder) -> Result<Panorama> {
        let soft_boxes = [
            (vec3(-0.6, 0.55, 0.6), 0.93, 2.5),
            (vec3(0.9, 0.25, 0.3), 0.96, 1.8),
            (vec3(0.2, 0.5, -0.85), 0.95, 2.0),
        ];
        Ok(Panorama::from_fn(512, |direction| {
            let glare = |(towards, edge, brightness): (Vec3, f32, f32)| {
                ((direction.dot(towards.normalize()) - edge) * 60.0).clamp(0.0, 1.0) * brightness
            };
            let walls = 0.1 + 0.25 * (direction.y * 3.0 + 0.6).clamp(0.0, 1.0);
            Color::linear(0.97, 0.99, 1.04).times(walls + soft_boxes.map(glare).iter().sum::<f32>())
        }))
    }
}

impl Studio {
    pub fn new(assets: &mut Loader) -> Self {
        let paint = Material { alpha: Alpha::Blend, roughness: 0.9, ..Material::new(Color::hex(0x565c6b)) };
        Self { panorama: assets.generate(Room), floor: assets.add(fading_disc()), paint: assets.add(paint) }
    }

    pub fn add_sun(stage: &mut Stage, bounds: Aabb) {
        let (eye, radius) = (stage.camera().transform, bounds.radius());
        let distance = eye.position.distance(bounds.center());
        let shadows = Shadows {
            distance: distance + 4.0 * radius,
            sharpest_to: (distance - radius / 2.0).max(radius / 4.0),
            cascades: 4,
        };
        // The sun shines over the viewer's shoulder, so that the side in view is never the dark one.
        stage.sun(Sun { lux: 1900.0, shadows, ..Sun::along(eye.rotation * vec3(0.45, -0.55, -0.7)) });
    }

    pub fn draw(&self, stage: &mut Stage, bounds: Aabb, has_floor: bool) {
        let radius = bounds.radius();
        stage.environment(Environment { sky_box: false, ..self.panorama.into() });
        if has_floor && !bounds.is_empty() {
            let middle = bounds.center().with_y(bounds.min.y - radius / 1000.0);
            stage.mesh(self.floor, self.paint, Transform::at(middle).scaled(2.5 * radius));
        }
    }
}

/// A disc of one metre in radius that fades out towards its rim.
fn fading_disc() -> Mesh {
    const RINGS: u32 = 16;
    const SIDES: u32 = 48;
    let vertex = |index: u32| {
        let out = (index / SIDES) as f32 / RINGS as f32;
        let around = Vec2::from_angle(TAU * (index % SIDES) as f32 / SIDES as f32);
        let color = Color::WHITE.alpha((1.0 - out * out) * (1.0 - out * out) * (1.0 - out * out));
        Vertex { color, ..Vertex::new(vec3(around.x, 0.0, around.y) * out, Vec3::Y, Vec2::ZERO) }
    };
    let quad = |index: u32| {
        let next = index - index % SIDES + (index + 1) % SIDES;
        [index, next, index + SIDES, next, next + SIDES, index + SIDES]
    };
    Mesh {
        vertices: (0..(RINGS + 1) * SIDES).map(vertex).collect(),
        indices: (0..RINGS * SIDES).flat_map(quad).collect(),
        ..Mesh::default()
    }
}
