use fusee_assets::Sprite;
use fusee_math::{Color, Rect, Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::Canvas;

/// A nine-slice image, for panels and borders of any size: its edges and centre stretch, and its corners do not.
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw(panel: Handle<Image>, frame: &mut Frame) {
///     frame.overlay().nine_slice(NineSlice::new(panel, 8), Rect::new(-100.0, -40.0, 200.0, 80.0));
/// }
/// ```
#[doc(alias("NinePatchRect", "NPatchInfo", "nine_patch", "TextureSlicer"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NineSlice {
    /// The whole image, border included.
    pub sprite: Sprite,
    /// The widths of the left, top, right and bottom borders, in texels.
    pub border: [u16; 4],
    /// The size of one texel of the border, in canvas units.
    pub scale: f32,
}

impl NineSlice {
    /// Creates a nine-slice whose four borders are each `border` texels wide.
    pub fn new(sprite: impl Into<Sprite>, border: u16) -> Self {
        Self { sprite: sprite.into(), border: [border; 4], scale: 1.0 }
    }
}

/// A [`NineSlice`] that is drawn at the end of the statement.
pub struct DrawNineSlice<'a> {
    canvas: Canvas<'a>,
    /// `None` draws nothing, as while a sheet is loading.
    slices: Option<NineSlice>,
    rect: Rect,
    color: Color,
    glow: f32,
}

impl<'a> DrawNineSlice<'a> {
    pub(crate) fn new(canvas: Canvas<'a>, slices: Option<NineSlice>, rect: Rect) -> Self {
        Self { canvas, slices, rect, color: Color::WHITE, glow: 0.0 }
    }

    /// Multiplies its colour and opacity by `color`.
    pub fn color(mut self, color: Color) -> Self {
        self.color = color;
        self
    }

    /// Makes it give off `strength` times its colour as bloom.
    pub fn glow(mut self, strength: f32) -> Self {
        self.glow = strength;
        self
    }

    /// Scales its borders by `factor`.
    pub fn scale(mut self, factor: f32) -> Self {
        if let Some(slices) = &mut self.slices {
            slices.scale *= factor;
        }
        self
    }

    fn region(&self) -> Option<[u16; 4]> {
        let Sprite { image, region } = self.slices?.sprite;
        if region != [0; 4] {
            return Some(region);
        }
        let size = self.canvas.frame.asset(image)?.size();
        Some([0, 0, size.x, size.y].map(|edge| edge.min(u16::MAX.into()) as u16))
    }
}

impl Drop for DrawNineSlice<'_> {
    fn drop(&mut self) {
        let Some((slices, [left, top, right, bottom])) = self.slices.zip(self.region()) else { return };
        let (NineSlice { sprite, border, scale }, size) = (slices, self.rect.size());
        let columns = cut([left, right], [border[0], border[2]], size.x, scale);
        let rows = cut([top, bottom], [border[1], border[3]], size.y, scale);
        for ([top, bottom], [upper, lower]) in rows {
            for ([left, right], [start, end]) in columns {
                let size = vec2(end - start, lower - upper);
                if left < right && top < bottom && size.cmpgt(Vec2::ZERO).all() {
                    let center = vec2(self.rect.min.x + start, self.rect.max.y - lower) + size / 2.0;
                    let part = Sprite { region: [left, top, right, bottom], ..sprite };
                    self.canvas.sprite(part, center).size(size).color(self.color).glow(self.glow);
                }
            }
        }
    }
}

/// Returns the three slices along one axis: the texel range of each, and where it lies within `length`.
fn cut([first, last]: [u16; 2], border: [u16; 2], length: f32, scale: f32) -> [([u16; 2], [f32; 2]); 3] {
    // The centre keeps at least one texel, however wide the borders are.
    let spare = last.saturating_sub(first).saturating_sub(1);
    let before = border[0].min(spare);
    let after = border[1].min(spare - before);
    let scale = scale.min(length / f32::from((before + after).max(1)));
    let texels = [first, first + before, last - after, last];
    let places = [0.0, f32::from(before) * scale, length - f32::from(after) * scale, length];
    [0, 1, 2].map(|part| ([texels[part], texels[part + 1]], [places[part], places[part + 1]]))
}
