use fusee::prelude::*;

/// Leaves room for the captions.
const MARGIN: f32 = 1.1;

#[derive(Serialize, Deserialize)]
pub struct ModelView {
    model: Handle<Model>,
    bounds: Aabb,
    orbit: Smooth<Orbit>,
}

impl ModelView {
    pub fn new(model: Handle<Model>, bounds: Aabb, view: View) -> Self {
        let orbit = Orbit::new(Vec3::ZERO, 1.0).framing(bounds, view.size.x as f32 / view.size.y as f32);
        Self { model, bounds, orbit: Smooth::new(Orbit { distance: orbit.distance * MARGIN, ..orbit }) }
    }

    pub fn tick(&mut self, tick: &Tick) {
        self.orbit.edit(tick).follow_mouse(tick.input);
        if tick.input.pressed("reset") {
            *self = Self::new(self.model, self.bounds, tick.input.view());
        }
    }

    pub fn draw(&self, frame: &mut Frame) {
        let camera = frame.blend(&self.orbit).camera();
        let mut stage = frame.stage(&camera);
        // Over the viewer's shoulder, so that the side in view is never the dark one.
        stage.sun(Sun::along(camera.transform.rotation * vec3(0.45, -0.55, -0.7)));
        stage.model(self.model, Vec3::ZERO);
    }
}
