use fusee::prelude::*;

use super::flags::Wishes;

#[derive(Serialize, Deserialize)]
pub struct ModelView {
    model: Handle<Model>,
    bounds: Aabb,
    wishes: Wishes,
    orbit: Smooth<Orbit>,
}

impl ModelView {
    pub fn new(model: Handle<Model>, bounds: Aabb, wishes: Wishes, view: View) -> Self {
        Self { model, bounds, wishes, orbit: Smooth::new(wishes.orbit(bounds, view)) }
    }

    pub fn tick(&mut self, tick: &Tick) {
        self.orbit.edit(tick).follow_mouse(tick.input);
        if tick.input.pressed("reset") {
            self.orbit.teleport(self.wishes.orbit(self.bounds, tick.input.view()));
        }
    }

    pub fn draw(&self, frame: &mut Frame) {
        frame.look = self.wishes.look;
        let camera = frame.blend(&self.orbit).camera();
        let mut stage = frame.stage(&camera);
        // Over the viewer's shoulder, so that the side in view is never the dark one.
        stage.sun(Sun::along(camera.transform.rotation * vec3(0.45, -0.55, -0.7)));
        stage.model(self.model, Vec3::ZERO);
    }
}
