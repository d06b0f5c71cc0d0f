use bytemuck::{Pod, Zeroable};
use fusee_math::{Color, Quat, Vec2, Vec3, Vec4};

/// A billboard, a glyph or a line on the stage.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Mark {
    /// The position of its anchor, or the start of a line.
    pub position: Vec3,
    /// One of the kinds, combined with any flags. The top five bits hold a glyph's weight in eighths.
    pub style: u16,
    /// The glow's strength, in 256ths of the colour.
    pub glow: u16,
    /// Its width and height, or the width of a line.
    pub size: Vec2,
    /// The point of it that lies at `position`, in fractions of its size from its bottom left.
    pub anchor: Vec2,
    /// Its rotation as a quaternion, before it is turned to the camera; or the end of a line.
    pub turn: Vec4,
    /// Texel edges (left, top, right, bottom), all zero for a whole image.
    pub region: [u16; 4],
    /// The linear colour with straight alpha, as 16-bit floats.
    pub color: [u16; 4],
}

impl Mark {
    /// Kind: a part of an image.
    pub const SPRITE: u16 = 0;
    /// Kind: a glyph of the built-in font.
    pub const GLYPH: u16 = 1;
    /// Kind: a line, whose width is in logical pixels.
    pub const LINE: u16 = 2;
    /// Kind: a glyph's outline, whose region is two `u32`s: its first curve and its count of them.
    pub const OUTLINE: u16 = 3;
    /// Flag: its width is multiplied by its image's aspect ratio.
    pub const SHAPED_BY_IMAGE: u16 = 1 << 2;
    /// Flag: it turns about +Y alone.
    pub const UPRIGHT: u16 = 1 << 3;
    /// Flag: it does not turn to the camera.
    pub const FIXED: u16 = 1 << 4;
    /// Flag: its size is in logical pixels.
    pub const IN_PIXELS: u16 = 1 << 5;
    /// Flag: blended additively.
    pub const ADDITIVE: u16 = 1 << 6;
    /// Flag: alpha-tested, and sampled without filtering.
    pub const CUT_OUT: u16 = 1 << 7;
    /// Flag: it shows through everything.
    pub const X_RAY: u16 = 1 << 8;
    /// Flag: neither exposure nor fog changes it.
    pub const PLAIN: u16 = 1 << 9;
    /// Flag: mirrored left to right.
    pub const FLIP_X: u16 = 1 << 10;
    /// Flag of a sprite: the stage's lights light it.
    pub const LIT: u16 = 1 << 11;
    /// Flag of a sprite: it fades out in front of solid things.
    pub const SOFT: u16 = 1 << 12;
    /// The bit at which a glyph's weight starts in the style.
    pub(crate) const WEIGHT_SHIFT: u16 = 11;

    /// Returns its kind, without the flags.
    pub fn kind(&self) -> u16 {
        self.style & 3
    }

    /// Returns whether it is a sprite with one of the flags that only sprites have.
    pub fn is_sprite_with(&self, flag: u16) -> bool {
        self.kind() == Self::SPRITE && self.style & flag != 0
    }

    pub(crate) fn new(style: u16, position: Vec3) -> Self {
        Self {
            position,
            style,
            glow: 0,
            size: Vec2::ONE,
            anchor: Vec2::splat(0.5),
            turn: Quat::IDENTITY.into(),
            region: [0; 4],
            color: Color::WHITE.to_float16(),
        }
    }
}
