//! The engine's own plants, which are made in code.

use serde::{Deserialize, Serialize};

use super::Plant;

/// A plant of the engine's own. It is also the recipe for its model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Species {
    /// A conifer, 20 m high.
    Spruce,
    /// A broad tree, 15 m high.
    Oak,
    /// A slender tree with white bark, 16 m high.
    Birch,
    /// 2 m high.
    Bush,
    /// A tuft, up to the knee.
    Grass,
    /// A few white, yellow and violet ones.
    Flowers,
    /// A stone, 1.5 m across.
    Boulder,
}

impl Species {
    pub(super) fn suit(self, plant: Plant) -> Plant {
        const HORIZON: f32 = 6000.0;
        match self {
            Self::Spruce => plant.density(0.022).sizes(0.55..=1.2).distance(HORIZON).trunk(0.28),
            Self::Oak => plant.density(0.011).distance(HORIZON).trunk(0.42),
            Self::Birch => plant.distance(HORIZON).sway(1.6).trunk(0.18),
            Self::Bush => plant.sizes(0.5..=1.3).distance(500.0).sway(2.0),
            Self::Grass => plant.density(6.0).distance(55.0).sway(8.0).blend(1.0).shadows(false),
            Self::Flowers => plant.density(0.35).distance(45.0).sway(6.0).shadows(false),
            Self::Boulder => plant.density(0.0012).sizes(0.3..=1.5).distance(400.0).sway(0.0).trunk(0.65),
        }
    }
}
