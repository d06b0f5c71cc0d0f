use fusee_math::{UVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Asset, Builder};

/// A lookup table (LUT) for colour grading, from a `.cube` file. It maps sRGB values to sRGB values.
///
/// ```
/// use fusee::prelude::*;
///
/// fn load_night(assets: &mut Loader) -> Handle<ColorTable> {
///     assets.load("night.cube")
/// }
///
/// let negative = ColorTable::from_fn(2, |color| 1.0 - color);
/// assert_eq!(negative.at(Vec3::splat(0.25)), Vec3::splat(0.75));
/// ```
#[doc(alias("LUT", "lookup_table", "color_correction", "cube"))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColorTable {
    side: u32,
    colors: Vec<Vec3>,
}

impl ColorTable {
    /// The most entries along a side.
    pub const MAX_SIDE: u32 = 129;

    /// Makes a table with `side` entries for each of red, green and blue. Each runs from 0 to 1.
    pub fn from_fn(side: u32, grade: impl FnMut(Vec3) -> Vec3) -> Self {
        let side = side.clamp(2, Self::MAX_SIDE);
        let color = |index: u32| {
            (UVec3::new(index, index / side, index / (side * side)) % side).as_vec3() / (side - 1) as f32
        };
        Self { side, colors: (0..side.pow(3)).map(color).map(grade).collect() }
    }

    /// The entries along a side.
    pub fn side(&self) -> u32 {
        self.side
    }

    /// Returns what a colour becomes, by trilinear interpolation.
    pub fn at(&self, color: Vec3) -> Vec3 {
        let last = self.side.saturating_sub(1);
        let place = color.clamp(Vec3::ZERO, Vec3::ONE) * last as f32;
        let first = place.as_uvec3().min(UVec3::splat(last.saturating_sub(1)));
        let weighted = |corner: u32| {
            let entry = first + (UVec3::new(corner, corner >> 1, corner >> 2) & 1);
            let index = entry.x as usize
                + self.side as usize * (entry.y as usize + self.side as usize * entry.z as usize);
            self.colors.get(index).unwrap_or(&color)
                * (1.0 - (place - entry.as_vec3()).abs()).element_product()
        };
        (0..8).map(weighted).sum()
    }
}

impl Asset for ColorTable {
    const IS_COSMETIC: bool = true;

    /// It changes nothing, so that the error stays readable.
    fn placeholder(_: &mut Builder) -> Self {
        Self::from_fn(2, |color| color)
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.colors[..])
    }
}
