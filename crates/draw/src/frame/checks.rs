//! Finds mistakes in what a game draws, and reports each once.

use fusee_assets::{Builder, Handle, Image, Recipe, Sprite};
use fusee_base::Result;
use fusee_math::{Color, UVec2, uvec2};
use serde::{Deserialize, Serialize};

use super::Frame;

/// The recipe for one magenta texel, which fills a region of any size.
#[derive(Serialize, Deserialize)]
struct MissingCell;

impl Recipe for MissingCell {
    type Asset = Image;

    fn build(&self, _: &mut Builder) -> Result<Image> {
        Ok(Image::from_fn(1, 1, |_, _| Color::MAGENTA))
    }
}

impl Frame {
    /// Returns the sprite itself or, if it reaches past its image, a magenta one of its size.
    #[inline]
    pub(crate) fn checked(&mut self, sprite: Sprite) -> Sprite {
        if sprite.region == [0; 4] {
            return sprite;
        }
        match self.image_size(sprite.image) {
            Some(size) if !sprite.fits(size) => self.missing_cell(sprite, size),
            _ => sprite,
        }
    }

    /// Reports the fields of `owner` that are not finite.
    pub(crate) fn check_finite(&self, owner: &str, fields: &[(&str, f32)]) {
        for (field, value) in fields.iter().filter(|(_, value)| !value.is_finite()) {
            let fault = format_args!("the {owner}'s `{field}` is {value}; give a finite number");
            self.faults.report_once((owner, field), fault);
        }
    }

    /// Returns an image's size. The store is asked once per frame, since there may be a million sprites of one
    /// image.
    #[inline]
    fn image_size(&mut self, image: Handle<Image>) -> Option<UVec2> {
        match self.image_sizes.binary_search_by_key(&image.id(), |&(id, _)| id) {
            Ok(index) => self.image_sizes[index].1,
            Err(index) => {
                let size = self.asset(image).map(|image| image.size());
                self.image_sizes.insert(index, (image.id(), size));
                size
            }
        }
    }

    #[cold]
    fn missing_cell(&self, sprite: Sprite, size: UVec2) -> Sprite {
        let [left, top, right, bottom] = sprite.region.map(u32::from);
        let cell = uvec2(right, bottom).saturating_sub(uvec2(left, top));
        let cause = format_args!(
            "a sprite of {}x{} texels at ({left}, {top}) reaches past the image, which is {}x{}; \
             check the cell's number, which counts from 0, and the sheet's `cell_size` and `columns`",
            cell.x, cell.y, size.x, size.y
        );
        self.assets.report_misuse(sprite.image, "sprite outside its image", cause);
        Sprite::region(self.magenta(), UVec2::ZERO, cell)
    }

    /// Returns the image that stands in for a sprite that cannot be drawn.
    pub(crate) fn magenta(&self) -> Handle<Image> {
        self.assets.generate(MissingCell)
    }
}
