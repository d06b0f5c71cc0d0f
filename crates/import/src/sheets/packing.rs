//! Trims pictures and packs them into pages.

use std::collections::BTreeMap;

use fusee_assets::{Atlas, Builder, Image, Sprite};
use fusee_base::{Result, hash_bytes};
use fusee_math::{UVec2, uvec2};

/// Pictures start at multiples of this, which keeps them apart in the first mipmaps.
const ALIGNMENT: u32 = 4;

/// Makes an image from a function of each pixel's place.
pub fn image_of(size: UVec2, pixel: impl Fn(UVec2) -> [u8; 4]) -> Result<Image> {
    let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y)));
    Image::from_pixels(size, places.map(pixel).collect())
}

/// Returns the corner and the pixels of the part that is not transparent, if there is one.
///
/// One transparent pixel stays on each side, so that filtering fades the edges as it would without trimming.
pub fn trimmed(image: &Image) -> Option<(UVec2, Image)> {
    let (mut first, mut last) = (UVec2::MAX, UVec2::ZERO);
    let shows = |pixel: &[u8; 4]| pixel[3] > 0;
    for (row, y) in image.pixels().chunks(image.size().x as usize).zip(0..) {
        if let Some((left, right)) = row.iter().position(shows).zip(row.iter().rposition(shows)) {
            (first, last) = (first.min(uvec2(left as u32, y)), last.max(uvec2(right as u32, y)));
        }
    }
    if first == UVec2::MAX {
        return None;
    }
    let corner = first.saturating_sub(UVec2::ONE);
    let size = (last + 2).min(image.size()) - corner;
    Some((corner, image_of(size, |at| image.pixel(corner.x + at.x, corner.y + at.y)).ok()?))
}

/// Pictures that wait to be packed. Equal ones are kept once.
#[derive(Default)]
pub struct Packer {
    pictures: Vec<Image>,
    by_hash: BTreeMap<u64, usize>,
}

impl Packer {
    /// Returns the picture's place among the sprites that `finish` returns.
    pub fn add(&mut self, picture: Image) -> usize {
        let next = self.pictures.len();
        let hash = hash_bytes(picture.size().x.into(), picture.pixels().as_flattened());
        let known = *self.by_hash.entry(hash).or_insert(next);
        if self.pictures.get(known) == Some(&picture) {
            return known;
        }
        self.pictures.push(picture);
        next
    }

    pub fn finish(self, builder: &mut Builder) -> Vec<Sprite> {
        let (mut sprites, mut waiting, mut pages) = (Vec::new(), vec![self.pictures], 0);
        while let Some(mut pictures) = waiting.pop() {
            let sizes: Vec<_> = pictures.iter().map(Image::size).collect();
            let atlas = match pictures.len() {
                0 => continue,
                1 => Ok(Atlas { image: pictures.remove(0), corners: vec![UVec2::ZERO] }),
                _ => Atlas::pack(&pictures, ALIGNMENT),
            };
            let Ok(Atlas { image, corners }) = atlas else {
                let later = pictures.split_off(pictures.len() / 2);
                waiting.extend([later, pictures]);
                continue;
            };
            let page = builder.add_named(format!("page {pages}"), image);
            pages += 1;
            sprites.extend(
                corners.into_iter().zip(sizes).map(|(corner, size)| Sprite::region(page, corner, size)),
            );
        }
        sprites
    }
}
