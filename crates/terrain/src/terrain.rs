use std::sync::Arc;

use fusee_assets::{AssetReader, Assets, Handle, Heightmap, Image};
use fusee_math::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    Ground, Layer, MOST_LAYERS,
    edits::Edits,
    shared::Shared,
    survey::{Survey, SurveyOf},
};

/// A landscape: a heightmap, the layers that cover it, and what the game has changed of both.
///
/// Keep it in the game's struct. Snapshots hold its changes, and only the handle of its heightmap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terrain {
    pub(crate) heightmap: Handle<Heightmap>,
    pub(crate) origin: Vec3,
    pub(crate) spacing: Option<Vec2>,
    pub(crate) height_scale: f32,
    pub(crate) layers: Shared<Vec<Layer>>,
    pub(crate) edits: Shared<Edits>,
}

impl Terrain {
    /// With its first sample above the origin, columns along +X and rows along +Z, under [`Layer::natural`].
    pub fn new(heightmap: Handle<Heightmap>) -> Self {
        Self {
            heightmap,
            origin: Vec3::ZERO,
            spacing: None,
            height_scale: 1.0,
            layers: Shared::new(Layer::natural(2600.0)),
            edits: Shared::default(),
        }
    }

    /// Moved by this much.
    ///
    /// # Panics
    /// If that is not finite.
    #[track_caller]
    pub fn at(self, origin: Vec3) -> Self {
        assert!(origin.is_finite(), "terrain: its origin is {origin}; give finite numbers");
        Self { origin, ..self }
    }

    /// With this many metres between columns and between rows. Default: what the heightmap says, or else 1.
    ///
    /// # Panics
    /// Unless both are finite and above 0.
    #[track_caller]
    pub fn spacing(self, metres: Vec2) -> Self {
        assert!(is_spacing(metres), "terrain: its spacing is {metres}; give finite numbers above 0");
        Self { spacing: Some(metres), ..self }
    }

    /// With the heightmap's values times this for metres.
    ///
    /// # Panics
    /// If that is not finite.
    #[track_caller]
    pub fn height_scale(self, factor: f32) -> Self {
        assert!(factor.is_finite(), "terrain: its height scale is {factor}; give a finite number");
        Self { height_scale: factor, ..self }
    }

    /// With these layers, from the bottom up. The first shows wherever no other does.
    ///
    /// # Panics
    /// Unless there are 1 to [`MOST_LAYERS`].
    #[track_caller]
    pub fn layers(self, layers: impl Into<Vec<Layer>>) -> Self {
        let layers = layers.into();
        let count = layers.len();
        assert!(
            (1..=MOST_LAYERS).contains(&count),
            "terrain: it has {count} layers; give 1 to {MOST_LAYERS}"
        );
        Self { layers: Shared::new(layers), ..self }
    }

    /// What its heights come from.
    pub fn heightmap(&self) -> Handle<Heightmap> {
        self.heightmap
    }

    /// Its surface as it is now, to ask about. It waits for the heightmap if need be.
    pub fn ground(&self, assets: &impl AssetReader) -> Ground {
        // Reading it here lets recordings note its file.
        drop(assets.read(self.heightmap));
        let maps = self.painted_images().map(|image| assets.read(image)).collect();
        self.ground_of(assets.cached(SurveyOf(self.heightmap)), maps)
    }

    /// The same, or `None` if it is still loading and `wait` is false. As that depends on timing, it is for drawing only.
    #[doc(hidden)]
    pub fn ground_to_draw(&self, assets: &Assets, wait: bool) -> Option<Ground> {
        assets.get_to_draw(self.heightmap, wait)?;
        let survey = assets.get_to_draw(assets.generate(SurveyOf(self.heightmap)), wait)?;
        let maps =
            self.painted_images().map(|image| assets.get_to_draw(image, wait)).collect::<Option<_>>()?;
        Some(self.ground_of(survey, maps))
    }

    fn painted_images(&self) -> impl Iterator<Item = Handle<Image>> {
        self.layers.iter().filter_map(|layer| Some(layer.map?.image))
    }

    fn ground_of(&self, survey: Arc<Survey>, maps: Vec<Arc<Image>>) -> Ground {
        let spacing = self.spacing.or(survey.heightmap.spacing()).filter(|&metres| is_spacing(metres));
        Ground { terrain: self.clone(), spacing: spacing.unwrap_or(Vec2::ONE), survey, maps }
    }
}

fn is_spacing(metres: Vec2) -> bool {
    metres.is_finite() && metres.min_element() > 0.0
}
