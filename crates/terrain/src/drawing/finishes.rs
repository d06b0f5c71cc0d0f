//! The layers' detail textures, as texture arrays with mipmaps.

use std::sync::{Arc, OnceLock};

use fusee_assets::{Asset, Assets, Builder, Handle, Image, Recipe};
use fusee_base::Result;
use fusee_math::{Color, UVec2, Vec2, Vec3, Vec4, vec2, vec4};
use serde::{Deserialize, Serialize};

use crate::{
    Finish, Grain, Ground, MOST_LAYERS,
    grain::{GrainSample, crags},
    table::{CORNERS, Table, bilinear, span},
};

const GRAIN_SIDE: u32 = 512;
/// Larger textures are scaled down to this size.
const LARGEST_SIDE: u32 = 2048;
/// The middle of each channel: no shade, no tilt and no warmth.
const FLAT: Vec4 = Vec4::splat(0.5);

/// A texture array: square textures of one size. Each has all its mip levels, the largest first.
#[derive(Default)]
pub struct Sheets(pub Vec<Vec<Vec<[u8; 4]>>>);

/// The textures that the shader reads for a terrain's layers.
#[derive(Default)]
pub struct Finishes {
    /// The detail maps. Their channels are half the shade, the slope along the rows, the slope down the
    /// columns, and the warmth, all centred on ½.
    pub reliefs: Sheets,
    /// The colour textures, in sRGB.
    pub pictures: Sheets,
    /// The index of the crags among the reliefs, if any layer has a grain.
    pub(super) crags: Option<usize>,
    pub(super) entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub finish: Finish,
    pub relief: usize,
    /// The index of the colour texture, with its mean colour.
    pub picture: Option<(usize, Vec3)>,
}

#[derive(Serialize, Deserialize)]
struct FinishesOf([Option<Finish>; MOST_LAYERS]);

impl Finishes {
    /// Returns the textures of a ground's layers, or `None` while they are being built and `wait` is false.
    pub fn of(ground: &Ground, assets: &Assets, wait: bool) -> Option<Arc<Self>> {
        let mut finishes = [None; MOST_LAYERS];
        for layer in ground.layers().iter().filter(|layer| layer.finish != Finish::Plain) {
            let place = finishes.iter_mut().find(|known| known.is_none_or(|known| known == layer.finish));
            *place? = Some(layer.finish);
        }
        assets.get_to_draw(assets.generate(FinishesOf(finishes)), wait)
    }
}

impl Asset for Finishes {
    fn placeholder(_: &mut Builder) -> Self {
        Self::default()
    }

    fn bytes(&self) -> usize {
        self.reliefs.0.iter().chain(&self.pictures.0).flatten().map(|level| size_of_val(&level[..])).sum()
    }
}

impl Recipe for FinishesOf {
    type Asset = Finishes;

    fn build(&self, builder: &mut Builder) -> Result<Finishes> {
        let (builder, finishes) = (&*builder, Vec::from_iter(self.0.into_iter().flatten()));
        let side_of = |finish: &Finish| match *finish {
            Finish::Texture { color, .. } => builder.get(color).size().max_element(),
            _ => GRAIN_SIDE,
        };
        let side = finishes.iter().map(side_of).max().unwrap_or(1).next_power_of_two().min(LARGEST_SIDE);
        let sheets = builder.jobs().map(&finishes, |finish| match *finish {
            Finish::Plain => (mip_levels(Table::new(UVec2::splat(side), FLAT), to_bytes), None),
            Finish::Grain(grain) => (grain_levels(Some(grain), side), None),
            Finish::Texture { color, normal } => texture_levels(builder, color, normal, side),
        });
        let mut made = Finishes::default();
        for (&finish, (relief, picture)) in finishes.iter().zip(sheets) {
            let mean =
                picture.as_ref().and_then(|levels| Some(from_srgb(*levels.last()?.first()?).truncate()));
            let entry = Entry {
                finish,
                relief: made.reliefs.0.len(),
                picture: mean.map(|mean| (made.pictures.0.len(), mean)),
            };
            made.entries.push(entry);
            made.reliefs.0.push(relief);
            made.pictures.0.extend(picture);
        }
        if finishes.iter().any(|finish| matches!(finish, Finish::Grain(_))) {
            made.crags = Some(made.reliefs.0.len());
            made.reliefs.0.push(grain_levels(None, side));
        }
        Ok(made)
    }
}

type Levels = Vec<Vec<[u8; 4]>>;

/// The mip levels of a grain's detail map, or of the crags' for `None`.
fn grain_levels(grain: Option<Grain>, side: u32) -> Levels {
    // Each map takes a while to build, and most terrains use the same ones.
    static MADE: [OnceLock<Levels>; 7] = [const { OnceLock::new() }; 7];
    let make = || mip_levels(relief_of(|uv| grain.map_or_else(|| crags(uv), |grain| grain.at(uv))), to_bytes);
    let levels = MADE[grain.map_or(0, |grain| grain as usize + 1)].get_or_init(make);
    if side == GRAIN_SIDE {
        return levels.clone();
    }
    let size = UVec2::splat(GRAIN_SIDE);
    mip_levels(resized(size, side, |at| from_bytes(levels[0][(at.y * size.x + at.x) as usize])), to_bytes)
}

fn relief_of(sample: impl Fn(Vec2) -> GrainSample) -> Table<Vec4> {
    let size = UVec2::splat(GRAIN_SIDE);
    let samples = Table::from_fn(size, |at| sample(at.as_vec2() / GRAIN_SIDE as f32));
    let mean = samples.items.iter().map(|sample| vec2(sample.shade, sample.warmth)).sum::<Vec2>()
        / samples.items.len() as f32;
    let texel = |at: UVec2| {
        let fall =
            |step: UVec2| samples[(at + size - step) % size].height - samples[(at + step) % size].height;
        let tilt = vec2(fall(UVec2::X), fall(UVec2::Y)) * (GRAIN_SIDE as f32 / 2.0);
        FLAT + vec4(samples[at].shade / mean.x - 1.0, tilt.x, tilt.y, samples[at].warmth - mean.y) / 2.0
    };
    Table::from_fn(size, texel)
}

fn texture_levels(
    builder: &Builder,
    color: Handle<Image>,
    normal: Option<Handle<Image>>,
    side: u32,
) -> (Levels, Option<Levels>) {
    let color = builder.get(color);
    let picture = resized(color.size(), side, |at| from_srgb(color.pixel(at.x, at.y)));
    let relief = match normal.map(|normal| builder.get(normal)) {
        None => Table::new(picture.size, FLAT),
        Some(normal) => resized(normal.size(), side, |at| {
            let normal = from_bytes(normal.pixel(at.x, at.y)) * 2.0 - 1.0;
            // A two-channel map has no blue, so z follows from the normal's length.
            let rest = 1.0 - normal.x * normal.x - normal.y * normal.y;
            let z = if normal.z < -0.96 { rest.max(0.0).sqrt() } else { normal.z };
            FLAT + vec4(0.0, normal.x, -normal.y, 0.0) / (2.0 * z.max(0.1))
        }),
    };
    let colors = mip_levels(picture, |texel| Color::linear(texel.x, texel.y, texel.z).to_srgb8());
    (mip_levels(relief, to_bytes), Some(colors))
}

/// Resamples a tiling texture to a square of `side` texels.
fn resized(size: UVec2, side: u32, texel: impl Fn(UVec2) -> Vec4) -> Table<Vec4> {
    let taps = size.map(|length| length.div_ceil(side));
    let read = |tap: UVec2| {
        let place = (tap.as_vec2() + 0.5) * size.as_vec2() / (taps * side).as_vec2() + size.as_vec2() - 0.5;
        bilinear(place.fract(), |corner| texel((place.as_uvec2() + corner) % size))
    };
    let mean = |at: UVec2| {
        span(at * taps, (at + 1) * taps - 1).map(read).sum::<Vec4>() / taps.element_product() as f32
    };
    Table::from_fn(UVec2::splat(side), mean)
}

pub(super) fn mip_levels(largest: Table<Vec4>, encode: impl Fn(Vec4) -> [u8; 4]) -> Levels {
    let halved = |level: &Table<Vec4>| {
        let mean = |at: UVec2| CORNERS.iter().map(|&corner| level[at * 2 + corner]).sum::<Vec4>() / 4.0;
        (level.size.x > 1).then(|| Table::from_fn(level.size / 2, mean))
    };
    std::iter::successors(Some(largest), halved)
        .map(|level| level.items.into_iter().map(&encode).collect())
        .collect()
}

pub(super) fn to_bytes(texel: Vec4) -> [u8; 4] {
    texel.to_array().map(|value| (value * 255.0 + 0.5) as u8)
}

pub(super) fn from_bytes(texel: [u8; 4]) -> Vec4 {
    Vec4::from(texel.map(f32::from)) / 255.0
}

fn from_srgb(texel: [u8; 4]) -> Vec4 {
    Color::from_srgb8(texel).to_array().into()
}
