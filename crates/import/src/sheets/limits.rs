//! Limits on what one sheet may use. Each is checked before the memory is taken.

use fusee_assets::Image;
use fusee_base::Result;
use fusee_math::UVec2;

pub const FRAMES: Limit = Limit(65_535, "frames");
pub const PIXELS: Limit = Limit(1 << 28, "pixels in all its frames");
pub const TAGGED_FRAMES: Limit = Limit(1 << 20, "frames in all its tags");
pub const SLICES: Limit = Limit(65_535, "slices");

/// The most that is allowed, and what is counted.
pub struct Limit(pub u64, pub &'static str);

impl Limit {
    pub fn check(&self, amount: impl TryInto<u64>) -> Result {
        let Self(most, of) = self;
        match amount.try_into() {
            Ok(amount) if amount <= *most => Ok(()),
            _ => Err(format!("the sheet is over the limit of {most} {of}; split it up").into()),
        }
    }
}

pub fn area(size: UVec2) -> u64 {
    size.as_u64vec2().element_product()
}

pub fn check_frame_size(size: UVec2) -> Result {
    if size.min_element() == 0 || size.max_element() > Image::MAX_SIDE {
        let (UVec2 { x, y }, most) = (size, Image::MAX_SIDE);
        return Err(format!("a frame is {x}x{y}; make each side from 1 to {most} pixels").into());
    }
    Ok(())
}
