use std::fmt;

use fusee_assets::{Handle, Sheet, SheetPicture, WhichFrame};
use fusee_math::{Color, Rect, Vec2};

use super::{Canvas, DrawNineSlice, NineSlice};

impl Canvas<'_> {
    /// Draws a frame of a sheet with its pivot at `position`, at one unit per texel.
    ///
    /// `which` is a frame's number, the name of a frame or a slice, or a tag and a time. One that the sheet does not
    /// have logs an error, and is drawn in magenta.
    ///
    /// ```
    /// use fusee::prelude::*;
    ///
    /// fn draw(hero: Handle<Sheet>, items: Handle<Sheet>, seconds: f32, canvas: &mut Canvas) {
    ///     canvas.sheet(hero, ("run", seconds), Vec2::ZERO).flip_x(true);
    ///     canvas.sheet(items, "sword", vec2(40.0, 0.0)).rotation(0.5);
    /// }
    /// ```
    #[doc(alias("AnimatedSprite2D", "animation", "aseprite"))]
    pub fn sheet<'w>(
        &mut self,
        sheet: Handle<Sheet>,
        which: impl Into<WhichFrame<'w>>,
        position: Vec2,
    ) -> DrawSheet<'_> {
        DrawSheet {
            picture: self.picture_of(sheet, which.into()),
            canvas: self.reborrow(),
            position,
            scale: Vec2::ONE,
            mirror: Vec2::ONE,
            angle: 0.0,
            color: Color::WHITE,
            glow: 0.0,
            is_additive: false,
        }
    }

    /// Fills `rect` with a slice or a frame of a sheet, as a nine-slice with the borders that the artist gave it.
    pub fn sheet_panel<'w>(
        &mut self,
        sheet: Handle<Sheet>,
        which: impl Into<WhichFrame<'w>>,
        rect: Rect,
    ) -> DrawNineSlice<'_> {
        let slices = self.picture_of(sheet, which.into()).and_then(|picture| {
            Some(NineSlice {
                sprite: picture.sprite?,
                border: picture.border.unwrap_or_default(),
                scale: 1.0,
            })
        });
        DrawNineSlice::new(self.reborrow(), slices, rect)
    }

    /// Returns `None` while the sheet is loading.
    fn picture_of(&self, handle: Handle<Sheet>, which: WhichFrame) -> Option<SheetPicture> {
        let sheet = self.frame.asset(handle)?;
        sheet.find_picture(which).or_else(|| {
            let key = match which {
                WhichFrame::Number(_) => "frame outside its sheet",
                WhichFrame::Name(name) | WhichFrame::Tag(name, _) => name,
            };
            let cause = fmt::from_fn(|out| out.write_str(&sheet.why_missing(which)));
            self.frame.assets.report_misuse(handle, key, cause);
            let SheetPicture { size, pivot, .. } = sheet.frames()[0].picture;
            Some(SheetPicture {
                sprite: Some(self.frame.magenta().into()),
                pivot,
                ..SheetPicture::blank(size)
            })
        })
    }
}

/// A frame of a [`Sheet`] that is drawn at the end of the statement. It is mirrored, scaled and rotated about its pivot.
pub struct DrawSheet<'a> {
    canvas: Canvas<'a>,
    picture: Option<SheetPicture>,
    position: Vec2,
    scale: Vec2,
    /// 1 or -1 on each axis.
    mirror: Vec2,
    angle: f32,
    color: Color,
    glow: f32,
    is_additive: bool,
}

impl DrawSheet<'_> {
    /// Multiplies its colour and opacity by `color`. A colour above 1 brightens it.
    #[doc(alias("tint", "modulate"))]
    pub fn color(mut self, color: Color) -> Self {
        self.color = color;
        self
    }

    /// Makes it give off `strength` times its colour as bloom.
    pub fn glow(mut self, strength: f32) -> Self {
        self.glow = strength;
        self
    }

    /// Uses additive blending: it adds its light to what is behind it, instead of covering that.
    pub fn additive(mut self) -> Self {
        self.is_additive = true;
        self
    }

    /// Rotates it counter-clockwise, in radians.
    pub fn rotation(mut self, angle: f32) -> Self {
        self.angle += angle;
        self
    }

    /// Scales it by `factor`.
    pub fn scale(mut self, factor: f32) -> Self {
        self.scale *= factor;
        self
    }

    /// Sets the width and height of the untrimmed frame.
    pub fn size(mut self, size: Vec2) -> Self {
        if let Some(picture) = &self.picture {
            self.scale = size / picture.size.as_vec2().max(Vec2::ONE);
        }
        self
    }

    /// Makes this [`Anchor`](crate::Anchor) of the untrimmed frame the pivot, in place of the file's.
    #[doc(alias("pivot", "origin"))]
    pub fn anchor(mut self, anchor: Vec2) -> Self {
        if let Some(picture) = &mut self.picture {
            picture.pivot = Vec2::new(anchor.x, 1.0 - anchor.y) * picture.size.as_vec2();
        }
        self
    }

    /// Mirrors it left to right, if `flipped`.
    #[doc(alias = "flip_h")]
    pub fn flip_x(mut self, flipped: bool) -> Self {
        self.mirror.x *= if flipped { -1.0 } else { 1.0 };
        self
    }

    /// Mirrors it top to bottom, if `flipped`.
    #[doc(alias = "flip_v")]
    pub fn flip_y(mut self, flipped: bool) -> Self {
        self.mirror.y *= if flipped { -1.0 } else { 1.0 };
        self
    }
}

impl Drop for DrawSheet<'_> {
    fn drop(&mut self) {
        let Some(picture @ SheetPicture { sprite: Some(sprite), .. }) = self.picture else { return };
        let (rect, scale) = (picture.trimmed_bounds(), self.scale * self.mirror);
        let center = self.position + Vec2::from_angle(self.angle).rotate(rect.center() * scale);
        let drawn = self.canvas.sprite(sprite, center).size(picture.trimmed_size.as_vec2() * scale.abs());
        let drawn = drawn.flip_x(scale.x < 0.0).flip_y(scale.y < 0.0).rotation(self.angle);
        let drawn = drawn.color(self.color).glow(self.glow);
        if self.is_additive {
            drawn.additive();
        }
    }
}
