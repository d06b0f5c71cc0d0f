//! Terrain on a stage.

use fusee_terrain::{Bed, Plants, Terrain};

use crate::Stage;

impl Stage<'_> {
    /// Draws a terrain. The first one of a stage also shades all else there, out to the horizon.
    pub fn terrain(&mut self, terrain: &Terrain) {
        let ground = terrain.ground_to_draw(&self.frame.assets, self.frame.waits_for_assets);
        self.lists().terrains.extend(ground);
    }

    /// Draws the plants that grow on a terrain, whether or not that is drawn.
    pub fn plants(&mut self, terrain: &Terrain, plants: &Plants) {
        if let Some(ground) = terrain.ground_to_draw(&self.frame.assets, self.frame.waits_for_assets) {
            self.plants_on(Bed::Ground(ground), plants);
        }
    }

    /// The same on any [`Bed`], such as the `Rect` of a level floor.
    pub fn plants_on(&mut self, bed: impl Into<Bed>, plants: &Plants) {
        let bed = bed.into();
        self.lists().plants.extend(plants.kinds.iter().map(|kind| (kind.clone(), bed.clone(), plants.wind)));
    }
}
