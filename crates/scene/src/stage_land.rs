//! Terrain on a stage.

use fusee_terrain::Terrain;

use crate::Stage;

impl Stage<'_> {
    /// Draws a terrain. The first one of a stage also shades all else there, out to the horizon.
    pub fn terrain(&mut self, terrain: &Terrain) {
        let ground = terrain.ground_to_draw(&self.frame.assets, self.frame.waits_for_assets);
        self.lists().terrains.extend(ground);
    }
}
