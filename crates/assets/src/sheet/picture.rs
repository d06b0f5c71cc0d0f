use fusee_math::{IVec2, Rect, UVec2, Vec2, vec2};

use crate::Sprite;

/// What a frame or a slice of a [`Sheet`](crate::Sheet) shows.
///
/// Its fields are in texels from the top left corner of the picture as the artist drew it, before any trimming.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SheetPicture {
    /// What trimming left, or `None` if it left nothing. It is upright, even if the file stores it rotated.
    pub sprite: Option<Sprite>,
    /// Where the sprite's top left corner lies.
    pub trimmed_corner: IVec2,
    /// The sprite's width and height.
    pub trimmed_size: UVec2,
    /// The width and height before trimming.
    pub size: UVec2,
    /// The point that lies at the position where the picture is drawn.
    pub pivot: Vec2,
    /// For a nine-slice, the widths of its left, top, right and bottom borders.
    pub border: Option<[u16; 4]>,
}

impl SheetPicture {
    /// Makes an untrimmed picture with no sprite, whose pivot is its centre.
    #[doc(hidden)]
    pub fn blank(size: UVec2) -> Self {
        let pivot = size.as_vec2() / 2.0;
        Self { sprite: None, trimmed_corner: IVec2::ZERO, trimmed_size: size, size, pivot, border: None }
    }

    /// The untrimmed picture's rectangle, from the pivot, with +Y up.
    pub fn bounds(&self) -> Rect {
        self.rect(Vec2::ZERO, self.size)
    }

    /// The sprite's rectangle, from the pivot, with +Y up.
    pub fn trimmed_bounds(&self) -> Rect {
        self.rect(self.trimmed_corner.as_vec2(), self.trimmed_size)
    }

    pub(super) fn point(&self, texel: Vec2) -> Vec2 {
        vec2(texel.x - self.pivot.x, self.pivot.y - texel.y)
    }

    pub(super) fn rect(&self, corner: Vec2, size: UVec2) -> Rect {
        let (top_left, size) = (self.point(corner), size.as_vec2());
        Rect::new(top_left.x, top_left.y - size.y, size.x, size.y)
    }

    /// Returns a rectangle of the picture as a picture of its own.
    pub(super) fn part(&self, corner: IVec2, size: UVec2) -> Self {
        let start = corner.max(self.trimmed_corner);
        let end = corner.saturating_add_unsigned(size);
        let end = end.min(self.trimmed_corner.saturating_add_unsigned(self.trimmed_size));
        let trimmed_size = end.saturating_sub(start).max(IVec2::ZERO).as_uvec2();
        let cut = |sprite: Sprite| match sprite.region {
            // A whole image stands in for one that is missing.
            [0, 0, 0, 0] => sprite,
            [left, top, ..] => {
                let origin = UVec2::new(left.into(), top.into());
                Sprite::region(sprite.image, origin + (start - self.trimmed_corner).as_uvec2(), trimmed_size)
            }
        };
        Self {
            sprite: self.sprite.filter(|_| trimmed_size.min_element() > 0).map(cut),
            trimmed_corner: start.saturating_sub(corner),
            trimmed_size,
            ..Self::blank(size)
        }
    }
}
