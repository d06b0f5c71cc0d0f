//! Fits a picture into a rectangle in each of LDtk's ways. A pivot is in fractions from the top left.

use fusee_assets::{Stamp, TilePicture, flip_y};
use fusee_base::Result;
use fusee_math::{Rect, UVec2, Vec2, uvec2, vec2};

use super::{
    Budget,
    json::{EntityDefinition, Fit},
    tilesets::region,
};

/// The rectangle with this top left corner.
pub fn from_corner(corner: Vec2, size: Vec2) -> Rect {
    Rect::new(corner.x, corner.y - size.y, size.x, size.y)
}

/// The rectangle of this size that shares its pivot with `area`.
pub fn aligned(area: Rect, size: Vec2, pivot: Vec2) -> Rect {
    from_corner(area.at(Vec2::Y) + flip_y((area.size() - size) * pivot), size)
}

pub fn fitted(
    picture: TilePicture,
    area: Rect,
    pivot: Vec2,
    definition: &EntityDefinition,
    budget: &Budget,
) -> Result<Vec<Stamp>> {
    let own = picture.size.as_vec2();
    let scaled = |factor: f32| Stamp::new(picture, aligned(area, own * factor, pivot));
    let stamp = match definition.tile_render_mode {
        Fit::Stretch => Some(Stamp::new(picture, area)),
        Fit::Inside => Some(scaled((area.size() / own).min_element())),
        Fit::Cover => scaled((area.size() / own).max_element()).cropped(area),
        Fit::FullSizeCropped => scaled(1.0).cropped(area),
        Fit::FullSizeUncropped => Some(scaled(1.0)),
        Fit::Repeat => return repeated(picture, area, Vec2::ZERO, budget),
        Fit::NineSlice => {
            let borders =
                [0, 1, 2, 3].map(|side| definition.nine_slice_borders.get(side).map_or(0, |count| count.0));
            return nine_sliced(picture, area, borders, budget);
        }
    };
    Ok(stamp.into_iter().collect())
}

/// Fills `area` with copies of the picture, one of which shares its pivot.
pub fn repeated(picture: TilePicture, area: Rect, pivot: Vec2, budget: &Budget) -> Result<Vec<Stamp>> {
    let size = picture.size.as_vec2();
    let overhang = ((size - area.size()) * pivot).round().rem_euclid(size);
    let count = ((area.size() + overhang) / size).ceil().as_uvec2();
    budget.spend::<Stamp>((count.x as usize).saturating_mul(count.y as usize))?;
    let places = (0..count.y).flat_map(|y| (0..count.x).map(move |x| uvec2(x, y).as_vec2()));
    let areas = places.map(|place| from_corner(area.at(Vec2::Y) + flip_y(place * size - overhang), size));
    Ok(areas.filter_map(|copy| Stamp::new(picture, copy).cropped(area)).collect())
}

/// The corners keep their size, and the sides and the middle repeat.
fn nine_sliced(picture: TilePicture, area: Rect, borders: [u32; 4], budget: &Budget) -> Result<Vec<Stamp>> {
    let [top, right, bottom, left] = borders;
    let cuts = |size: UVec2| {
        let start = uvec2(left, top).min(size);
        [UVec2::ZERO, start, size.saturating_sub(uvec2(right, bottom)).max(start), size]
    };
    let (texels, pixels) = (cuts(picture.size), cuts(area.size().as_uvec2()));
    let mut stamps = Vec::new();
    for (column, row) in (0..3).flat_map(|row| (0..3).map(move |column| (column, row))) {
        let slice = |cuts: [UVec2; 4]| {
            let corner = uvec2(cuts[column].x, cuts[row].y);
            (corner, uvec2(cuts[column + 1].x, cuts[row + 1].y) - corner)
        };
        let ((corner, size), (place, extent)) = (slice(texels), slice(pixels));
        if let Some(piece) = region(picture, corner, size) {
            let covered = from_corner(area.at(Vec2::Y) + place.as_vec2() * vec2(1.0, -1.0), extent.as_vec2());
            stamps.append(&mut repeated(piece, covered, Vec2::ZERO, budget)?);
        }
    }
    Ok(stamps)
}
