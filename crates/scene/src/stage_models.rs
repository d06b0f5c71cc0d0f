//! Drawing models.

use fusee_assets::{Handle, Instance, Model};

use crate::Stage;

impl Stage<'_> {
    /// Draws every part of a model.
    pub fn model(&mut self, model: Handle<Model>, place: impl Into<Instance>) {
        let instance = place.into();
        for part in self.frame.asset(model).iter().flat_map(|model| &model.parts) {
            self.mesh(part.mesh, part.material, instance.of_part(part.transform));
        }
    }
}
