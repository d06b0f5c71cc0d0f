//! What a picture's header says, and the checks that need none of its pixels.

use fusee_assets::Image;
use fusee_base::{Error, Result};
use fusee_math::{UVec2, uvec2};

#[derive(Clone, Copy)]
pub struct Header {
    /// The size in which the file stores the pixels.
    pub size: UVec2,
    /// The EXIF orientation that makes the pixels upright, which is 1 if they are.
    pub orientation: u8,
}

impl Header {
    /// Fails for a size that is not allowed.
    pub fn new(width: u32, height: u32, orientation: u8) -> Result<Self> {
        let limit = Image::MAX_SIDE;
        if width.max(height) > limit {
            return Err(format!(
                "the picture is {width}x{height}, over the limit of {limit} a side; scale it down"
            )
            .into());
        }
        if width.min(height) == 0 {
            return Err(
                format!("the picture is {width}x{height}, so it has no pixels; export it again").into()
            );
        }
        Ok(Self { size: uvec2(width, height), orientation })
    }

    pub fn upright_size(self) -> UVec2 {
        if self.orientation > 4 { uvec2(self.size.y, self.size.x) } else { self.size }
    }

    /// Applies the orientation to the stored pixels.
    pub fn upright(self, stored: Image) -> Image {
        // Only the two quarter turns are not their own inverses.
        let inverse = match self.orientation {
            6 => 8,
            8 => 6,
            other => other,
        };
        let stored = stored.with_orientation(inverse);
        stored.turned_back().unwrap_or(stored).with_orientation(self.orientation)
    }

    pub fn cut_short(self) -> Error {
        format!("the file is cut short for a picture of {}x{}; export it again", self.size.x, self.size.y)
            .into()
    }
}
