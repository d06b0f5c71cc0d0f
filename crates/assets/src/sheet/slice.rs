use fusee_math::{IVec2, Rect, UVec2, Vec2};

use super::SheetPicture;

/// Where a slice is in one frame of a [`Sheet`](crate::Sheet): in texels from that frame's pivot, with +Y up.
///
/// ```
/// use fusee::prelude::*;
///
/// fn hits(hero: &Sheet, seconds: f32, position: Vec2, faces_left: bool, enemy: Rect) -> Result<bool> {
///     let blade = hero.slice("blade", ("attack", seconds))?;
///     Ok(blade.is_some_and(|blade| blade.flip_x(faces_left).at(position).overlaps(enemy)))
/// }
/// ```
#[doc(alias("hitbox", "hurtbox"))]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slice {
    /// The slice's rectangle.
    pub rect: Rect,
    /// The part that stretches, if it is a nine-slice.
    pub center: Option<Rect>,
    /// The slice's own pivot, if it has one.
    pub pivot: Option<Vec2>,
}

impl Slice {
    /// Mirrors the slice left to right about the frame's pivot, if `flipped`.
    pub fn flip_x(self, flipped: bool) -> Self {
        self.times(Vec2::new(if flipped { -1.0 } else { 1.0 }, 1.0))
    }

    /// Mirrors the slice top to bottom about the frame's pivot, if `flipped`.
    pub fn flip_y(self, flipped: bool) -> Self {
        self.times(Vec2::new(1.0, if flipped { -1.0 } else { 1.0 }))
    }

    /// Scales the slice about the frame's pivot.
    pub fn scale(self, factor: f32) -> Self {
        self.times(Vec2::splat(factor))
    }

    /// Returns the slice's rectangle for a frame that is drawn at this position.
    pub fn at(self, position: Vec2) -> Rect {
        Rect { min: self.rect.min + position, max: self.rect.max + position }
    }

    fn times(self, factors: Vec2) -> Self {
        let scaled = |Rect { min, max }| {
            let [a, b]: [Vec2; 2] = [min * factors, max * factors];
            Rect { min: a.min(b), max: a.max(b) }
        };
        let pivot = self.pivot.map(|pivot| pivot * factors);
        Self { rect: scaled(self.rect), center: self.center.map(scaled), pivot }
    }
}

/// A named rectangle of a [`Sheet`](crate::Sheet), which may differ from frame to frame, as its file has it.
#[derive(Clone, Debug, PartialEq)]
pub struct SheetSlice {
    /// Its name.
    pub name: String,
    /// Its keys, sorted by frame. Each holds until the next.
    pub keys: Vec<SliceKey>,
}

impl SheetSlice {
    /// Returns the key that holds in the frame with this number, unless the slice is hidden there.
    pub fn key_at(&self, frame: usize) -> Option<&SliceKey> {
        self.keys[..self.keys.partition_point(|key| key.frame <= frame)].last().filter(|key| key.is_shown())
    }
}

/// Where a [`SheetSlice`] is from one frame on, in texels, with +Y down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SliceKey {
    /// The number of the first frame that it holds for.
    pub frame: usize,
    /// Its top left corner, from that of the untrimmed frame.
    pub corner: IVec2,
    /// Its width and height. If one is 0, the slice is hidden.
    pub size: UVec2,
    /// For a nine-slice, the corner and size of the part that stretches, from the slice's corner.
    pub center: Option<(IVec2, UVec2)>,
    /// Its pivot, from its corner.
    pub pivot: Option<Vec2>,
}

impl SliceKey {
    /// Returns the left, top, right and bottom borders around the centre of a nine-slice of this size.
    #[doc(hidden)]
    pub fn border_around((corner, center): (IVec2, UVec2), size: UVec2) -> [u16; 4] {
        let after = size.as_i64vec2() - corner.as_i64vec2() - center.as_i64vec2();
        [corner.x.into(), corner.y.into(), after.x, after.y].map(|width: i64| width.clamp(0, 0xffff) as u16)
    }

    pub(super) fn is_shown(&self) -> bool {
        self.size.min_element() > 0
    }

    /// Places the key relative to the pivot of a frame's picture.
    pub fn placed(&self, frame: &SheetPicture) -> Slice {
        let corner = self.corner.as_vec2();
        Slice {
            rect: frame.rect(corner, self.size),
            center: self.center.map(|(start, size)| frame.rect(corner + start.as_vec2(), size)),
            pivot: self.pivot.map(|pivot| frame.point(corner + pivot)),
        }
    }

    pub(super) fn cut_from(&self, frame: &SheetPicture) -> SheetPicture {
        let part = frame.part(self.corner, self.size);
        let border = self.center.map(|center| Self::border_around(center, self.size));
        SheetPicture { pivot: self.pivot.unwrap_or(part.pivot), border, ..part }
    }
}
