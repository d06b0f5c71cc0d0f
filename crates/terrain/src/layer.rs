//! What covers the ground.

use fusee_assets::{Handle, Image};
use fusee_math::{Color, UVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::{Grain, Ground, Rule, ground::bilinear, rule::Site};

/// The most layers that a terrain can have.
pub const MOST_LAYERS: usize = 16;

/// The share of each layer at a place. They add up to 1.
pub type Cover = [f32; MOST_LAYERS];

/// What a layer looks like from near by.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finish {
    /// Its colour alone.
    Plain,
    /// A pattern whose mean is its colour.
    Grain(Grain),
    /// Pictures that repeat. Its colour tints them.
    Texture {
        /// In sRGB.
        color: Handle<Image>,
        /// As in glTF, with green upwards.
        normal: Option<Handle<Image>>,
    },
}

/// One channel of a picture that is stretched over the whole terrain, top row north.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PaintedMap {
    /// The picture.
    pub image: Handle<Image>,
    /// 0 to 3 for red, green, blue and alpha. Where that is full, the layer alone shows.
    pub channel: u8,
}

/// One kind of ground, and where it lies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    /// Its colour.
    pub color: Color,
    /// Its pattern.
    pub finish: Finish,
    /// The metres that the pattern spans.
    pub metres: f32,
    /// From 0 for polished to 1 for matte.
    pub roughness: f32,
    /// Where it covers the layers before it.
    pub rule: Rule,
    /// Where it covers all that the rules put there.
    pub map: Option<PaintedMap>,
}

impl Layer {
    /// Of the layers of [`natural`](Self::natural): green grass.
    pub const GRASS: usize = 0;
    /// Dry grass, in patches.
    pub const MEADOW: usize = 1;
    /// The dark floor of woods, in patches up to the tree line.
    pub const FOREST: usize = 2;
    /// Thin turf above the tree line.
    pub const HEATH: usize = 3;
    /// Loose stones, high up.
    pub const SCREE: usize = 4;
    /// Beaches and the sea's bed.
    pub const SAND: usize = 5;
    /// Cliffs.
    pub const ROCK: usize = 6;
    /// Above the snow line.
    pub const SNOW: usize = 7;
    /// Bare earth, which lies only where it is painted.
    pub const DIRT: usize = 8;

    /// One plain colour, which lies only where it is painted.
    pub const fn new(color: Color) -> Self {
        Self { color, finish: Finish::Plain, metres: 4.0, roughness: 0.9, rule: Rule::NOWHERE, map: None }
    }

    /// With a pattern of the engine's own, at its natural size.
    pub const fn grain(self, grain: Grain) -> Self {
        let metres = match grain {
            Grain::Rock => 9.0,
            Grain::Snow => 7.0,
            _ => 3.0,
        };
        Self { finish: Finish::Grain(grain), metres, ..self }
    }

    /// A picture that spans this many metres, with its normal texture if it has one.
    pub const fn textured(color: Handle<Image>, normal: Option<Handle<Image>>, metres: f32) -> Self {
        Self { finish: Finish::Texture { color, normal }, metres, ..Self::new(Color::WHITE) }
    }

    /// Lying where a rule says.
    pub const fn by_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// Lying where a channel of a picture says: 0 to 3 for red, green, blue and alpha.
    pub const fn by_map(self, image: Handle<Image>, channel: u8) -> Self {
        Self { map: Some(PaintedMap { image, channel }), ..self }
    }

    /// Nine layers for temperate land, with the sea at height 0. The constants above number them.
    pub fn natural(snow_line: f32) -> Vec<Self> {
        let (any, tree_line) = (Rule::EVERYWHERE, 0.76 * snow_line);
        let layer = |color, grain, rule| Self::new(Color::hex(color)).grain(grain).by_rule(rule);
        vec![
            layer(0x5e7142, Grain::Grass, any),
            layer(0x767b4c, Grain::Grass, any.in_patches(0.35)),
            layer(0x434f35, Grain::Soil, any.above(8.0).below(tree_line).in_patches(0.5)),
            layer(0x767357, Grain::Grass, any.above(tree_line)),
            layer(0x7f7b73, Grain::Gravel, any.above(0.85 * snow_line).steeper_than(0.25)),
            layer(0xbfb090, Grain::Sand, any.below(3.0)),
            layer(0x6d6a66, Grain::Rock, any.steeper_than(0.68)),
            Self { roughness: 0.6, ..layer(0xe6eaf0, Grain::Snow, any.above(snow_line).flatter_than(0.8)) },
            layer(0x70573b, Grain::Soil, Rule::NOWHERE),
        ]
    }
}

impl Ground {
    /// The share of each layer at a place, as it is drawn.
    pub fn cover(&self, place: Vec2) -> Cover {
        self.cover_at(place, self.site(place))
    }

    /// The number of the layer that shows most at a place.
    pub fn layer(&self, place: Vec2) -> usize {
        let cover = self.cover(place);
        (0..self.layers().len()).max_by(|&a, &b| cover[a].total_cmp(&cover[b])).unwrap_or(0)
    }

    /// From the bottom up.
    pub fn layers(&self) -> &[Layer] {
        &self.terrain.layers[..self.terrain.layers.len().min(MOST_LAYERS)]
    }

    /// Whether a map or a brush has put any layer anywhere.
    pub(crate) fn is_painted(&self) -> bool {
        !self.maps.is_empty() || !self.terrain.edits.paint.is_empty()
    }

    pub(crate) fn cover_at(&self, place: Vec2, site: Site) -> Cover {
        self.cover_by(place, |index| self.layers()[index].rule.ramps(index).at(site))
    }

    /// `holds` says how well the rule of a layer holds there.
    pub(crate) fn cover_by(&self, place: Vec2, holds: impl Fn(usize) -> f32) -> Cover {
        let mut cover = Cover::default();
        if self.is_painted() {
            let (cell, part) = self.locate(place);
            let corners = [0, 1].map(|y| [0, 1].map(|x| self.painted(cell + UVec2::new(x, y))));
            cover = std::array::from_fn(|layer| {
                bilinear(part, |at| corners[at.y as usize][at.x as usize][layer])
            });
        }
        let mut left = (1.0 - cover.iter().sum::<f32>()).max(0.0);
        for index in (0..self.layers().len()).rev() {
            let share = if index == 0 { left } else { left * holds(index) };
            (cover[index], left) = (cover[index] + share, left - share);
        }
        cover
    }

    /// What maps and brushes put on a sample. The rules fill what that leaves of 1.
    pub(crate) fn painted(&self, at: UVec2) -> Cover {
        let (at, mut cover) = (at.min(self.last()), Cover::default());
        let mapped =
            self.layers().iter().zip(&mut cover).filter_map(|(layer, share)| Some((layer.map?, share)));
        for ((map, share), image) in mapped.zip(&self.maps) {
            let pixels = (at * (image.size() - 1)).as_vec2() / self.last().max(UVec2::ONE).as_vec2();
            let value = |corner: UVec2| image.pixel(pixels.x as u32 + corner.x, pixels.y as u32 + corner.y);
            *share =
                bilinear(pixels.fract(), |corner| f32::from(value(corner)[usize::from(map.channel.min(3))]))
                    / 255.0;
        }
        let mut brushed = Cover::default();
        for (&layer, amounts) in self.terrain.edits.paint.range(..self.layers().len() as u8) {
            brushed[usize::from(layer)] = f32::from(amounts.get(at)) / 255.0;
        }
        // Each amount was rounded alone, so together they may come to a little over 1.
        let total = brushed.iter().sum::<f32>();
        let left = (1.0 - total).max(0.0) / cover.iter().sum::<f32>().max(1.0);
        std::array::from_fn(|layer| brushed[layer] / total.max(1.0) + left * cover[layer])
    }
}
