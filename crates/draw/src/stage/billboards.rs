//! Billboards and text in the 3D world. Fog affects them, and light only if they ask for it.

use std::fmt::{Display, Write};

use fusee_assets::{Handle, Sprite};
use fusee_math::{Color, Quat, Vec2, Vec3};
use fusee_text::{Font, Ink, TextStyle};

use crate::{Anchor, Stage, lists::Mark};

impl Stage<'_> {
    /// Draws a billboard: an image or a region of one, a metre high, that faces the camera.
    #[doc(alias("Sprite3D", "DrawBillboard"))]
    pub fn billboard(&mut self, sprite: impl Into<Sprite>, position: Vec3) -> DrawBillboard<'_> {
        let Sprite { image, region } = self.frame.checked(sprite.into());
        let lists = self.lists();
        lists.mark_images.push(Some(image));
        let mark = Mark { region, ..Mark::new(Mark::SPRITE | Mark::SHAPED_BY_IMAGE, position) };
        DrawBillboard { mark: lists.marks.push_mut(mark) }
    }

    /// Draws text in the world that faces the camera, with a font size of 0.5 m.
    #[doc(alias("Label3D", "TextMesh"))]
    pub fn text(&mut self, text: impl Display, position: Vec3) -> DrawLabel<'_> {
        self.frame.text.clear();
        _ = write!(self.frame.text, "{text}");
        DrawLabel {
            stage: Stage { frame: self.frame, index: self.index },
            mark: Mark::new(0, position),
            style: TextStyle::new(0.5),
            anchor: Anchor::CENTER,
        }
    }
}

/// A billboard that was just drawn. Its methods change how it looks.
pub struct DrawBillboard<'a> {
    mark: &'a mut Mark,
}

/// Text in the world that is drawn at the end of the statement. Its methods change how it looks.
pub struct DrawLabel<'a> {
    stage: Stage<'a>,
    /// The template that all the text's glyphs share.
    mark: Mark,
    style: TextStyle,
    anchor: Vec2,
}

macro_rules! common_looks {
    () => {
        /// Multiplies its colour and opacity by `color`.
        pub fn color(mut self, color: Color) -> Self {
            self.mark().color = color.to_float16();
            self
        }

        /// Makes it give off `strength` times its colour as bloom.
        pub fn glow(mut self, strength: f32) -> Self {
            self.mark().glow = (strength * 256.0) as u16;
            self
        }

        /// Rotates it counter-clockwise around its anchor, in radians.
        pub fn rotation(mut self, angle: f32) -> Self {
            self.mark().turn = (Quat::from_vec4(self.mark().turn) * Quat::from_rotation_z(angle)).into();
            self
        }

        /// Turns it only about +Y, so that it stays standing like a tree when seen from above.
        pub fn upright(self) -> Self {
            self.flagged(Mark::UPRIGHT)
        }

        /// Stops it from turning to the camera. It faces +Z, rotated by `rotation`.
        pub fn fixed(mut self, rotation: Quat) -> Self {
            self.mark().turn = (rotation * Quat::from_vec4(self.mark().turn)).into();
            self.flagged(Mark::FIXED)
        }

        /// Measures its size in logical pixels, so that it has the same size on screen at any distance.
        pub fn in_pixels(self) -> Self {
            self.flagged(Mark::IN_PIXELS)
        }

        /// Turns off the depth test, so that it shows through whatever is in front of it.
        pub fn x_ray(self) -> Self {
            self.flagged(Mark::X_RAY)
        }

        pub(crate) fn flagged(mut self, flag: u16) -> Self {
            self.mark().style |= flag;
            self
        }
    };
}

impl DrawBillboard<'_> {
    common_looks!();

    /// Sets the billboard's width and height, whatever the image's aspect ratio.
    pub fn size(self, size: Vec2) -> Self {
        self.mark.size = size;
        self.mark.style &= !Mark::SHAPED_BY_IMAGE;
        self
    }

    /// Scales the billboard by `factor`.
    pub fn scale(self, factor: f32) -> Self {
        self.mark.size *= factor;
        self
    }

    /// Puts this [`Anchor`] of the billboard at its position.
    pub fn anchor(self, anchor: Vec2) -> Self {
        self.mark.anchor = anchor;
        self
    }

    /// Mirrors the billboard left to right, if `flipped`.
    pub fn flip_x(self, flipped: bool) -> Self {
        self.mark.style ^= Mark::FLIP_X * u16::from(flipped);
        self
    }

    /// Uses additive blending: the billboard adds its light to what is behind it, as fire does.
    pub fn additive(self) -> Self {
        self.flagged(Mark::ADDITIVE)
    }

    /// Lets the sun, the lights and the surroundings light the billboard, with their shadows, as they light smoke.
    #[doc(alias = "shaded")]
    pub fn lit(self) -> Self {
        self.flagged(Mark::LIT)
    }

    /// Fades the billboard out within half its height of a solid thing behind it, so that it shows no hard edge there.
    #[doc(alias("soft_particles", "proximity_fade"))]
    pub fn soft(self) -> Self {
        self.flagged(Mark::SOFT)
    }

    /// Draws the billboard unfiltered and alpha-tested, for pixel art. Each texel is opaque or a hole, so it needs
    /// no sorting.
    #[doc(alias("alpha_cut", "alpha_test"))]
    pub fn cut_out(self) -> Self {
        self.flagged(Mark::CUT_OUT)
    }

    fn mark(&mut self) -> &mut Mark {
        self.mark
    }
}

impl DrawLabel<'_> {
    common_looks!();

    /// Sets the font size, in metres.
    pub fn size(mut self, size: f32) -> Self {
        self.style.size = size;
        self
    }

    /// Sets the font.
    pub fn font(mut self, font: Handle<Font>) -> Self {
        self.style.font = Some(font);
        self
    }

    /// Gives the built-in font thicker strokes.
    pub fn bold(mut self) -> Self {
        self.style.weight = 1.5;
        self
    }

    /// Replaces the whole text style.
    pub fn style(mut self, style: TextStyle) -> Self {
        self.style = style;
        self
    }

    /// Puts this [`Anchor`] of the text at its position. Several lines are aligned on that side.
    pub fn anchor(mut self, anchor: Vec2) -> Self {
        self.anchor = anchor;
        self
    }

    fn mark(&mut self) -> &mut Mark {
        &mut self.mark
    }
}

impl Drop for DrawLabel<'_> {
    fn drop(&mut self) {
        let frame = &mut *self.stage.frame;
        let layout = frame.take_layout(&self.style, self.anchor);
        let weight = ((self.style.weight.clamp(0.0, 3.0) * 8.0) as u16) << Mark::WEIGHT_SHIFT;
        for (ink, place) in layout.inks(self.anchor) {
            let (kind, region, image) = match *ink {
                Ink::Strokes(region) => (Mark::GLYPH | weight, region, None),
                Ink::Sprite(sprite, is_square) => {
                    (Mark::SPRITE | (Mark::CUT_OUT * u16::from(is_square)), sprite.region, Some(sprite.image))
                }
                Ink::Curves(ref curves) => (Mark::OUTLINE, frame.outlines.region_of(curves), None),
                Ink::None => continue,
            };
            let (lists, size) = (&mut frame.stages[self.stage.index], place.size());
            let style = self.mark.style | kind;
            lists.marks.push(Mark { style, size, anchor: -place.min / size, region, ..self.mark });
            lists.mark_images.push(image);
        }
        frame.layout = layout;
    }
}
