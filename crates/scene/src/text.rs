use std::fmt::{Display, Write};

use fusee_math::{Color, Vec2, vec2};

use crate::{Anchor, Canvas, font, lists::Quad};

/// The size and cut of text in the built-in font.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    /// The font's size, in the canvas's units. Capitals are about 0.7 of it high.
    pub size: f32,
    /// The thickness of its strokes: 1 is regular, 1.5 bold, and 3 the most.
    pub weight: f32,
    /// Extra room after each letter, as a fraction of the size.
    pub spacing: f32,
    /// Whether all letters are equally wide.
    pub monospace: bool,
}

impl Default for TextStyle {
    fn default() -> Self {
        Self::new(24.0)
    }
}

impl TextStyle {
    /// Regular text of this size.
    pub const fn new(size: f32) -> Self {
        Self { size, weight: 1.0, spacing: 0.0, monospace: false }
    }

    /// The width of the longest line, and the height from the top of the first line's capitals to
    /// the last line's baseline.
    pub fn measure(&self, text: &str) -> Vec2 {
        let width = text.lines().map(|line| self.width(line)).fold(0.0, f32::max);
        let breaks = text.lines().count().saturating_sub(1);
        vec2(width, font::CAP_HEIGHT * self.size + breaks as f32 * self.line_height())
    }

    /// From one baseline to the next.
    pub fn line_height(&self) -> f32 {
        font::LINE_HEIGHT * self.size
    }

    /// Calls `place` with the middle, the size and the texels of each glyph. The anchor is at the origin.
    pub(crate) fn lay_out(&self, text: &str, anchor: Vec2, mut place: impl FnMut(Vec2, Vec2, [u16; 4])) {
        let first_baseline = self.measure(text).y * (1.0 - anchor.y) - font::CAP_HEIGHT * self.size;
        for (row, line) in text.lines().enumerate() {
            let mut pen =
                vec2(-self.width(line) * anchor.x, first_baseline - row as f32 * self.line_height());
            for glyph in line.chars().map(glyph) {
                let cell = self.cell(glyph.advance);
                let scale =
                    vec2(if self.monospace { (cell / glyph.advance).min(1.0) } else { 1.0 }, 1.0) * self.size;
                let center = pen + (glyph.quad.center() - vec2(glyph.advance / 2.0, 0.0)) * scale;
                if glyph.region != [0; 4] {
                    place(
                        center + vec2(cell / 2.0 * self.size, 0.0),
                        glyph.quad.size() * scale,
                        glyph.region,
                    );
                }
                pen.x += (cell + self.spacing) * self.size;
            }
        }
    }

    fn width(&self, line: &str) -> f32 {
        let total: f32 = line.chars().map(|c| self.cell(glyph(c).advance) + self.spacing).sum();
        (total - self.spacing).max(0.0) * self.size
    }

    fn cell(&self, advance: f32) -> f32 {
        if self.monospace { font::MONO_ADVANCE } else { advance + (self.weight - 1.0) * font::STROKE_RADIUS }
    }
}

fn glyph(character: char) -> font::Glyph {
    font::glyph(if character == '\t' { ' ' } else { character })
}

/// Text that is drawn at the end of the statement.
pub struct DrawText<'a> {
    canvas: Canvas<'a>,
    position: Vec2,
    style: TextStyle,
    anchor: Vec2,
    turn: Vec2,
    color: Color,
    glow: f32,
}

impl<'a> DrawText<'a> {
    pub(crate) fn new(canvas: Canvas<'a>, text: &dyn Display, position: Vec2) -> Self {
        canvas.frame.text.clear();
        _ = write!(canvas.frame.text, "{text}");
        let style = TextStyle::default();
        Self {
            canvas,
            position,
            style,
            anchor: Anchor::CENTER,
            turn: Vec2::X,
            color: Color::WHITE,
            glow: 0.0,
        }
    }

    /// Gives it this size, in the canvas's units, instead of 24.
    pub fn size(mut self, size: f32) -> Self {
        self.style.size = size;
        self
    }

    /// Gives it thicker strokes.
    pub fn bold(mut self) -> Self {
        self.style.weight = 1.5;
        self
    }

    /// Gives it this size and cut.
    pub fn style(mut self, style: TextStyle) -> Self {
        self.style = style;
        self
    }

    /// Puts this [`Anchor`] of it at its position. Several lines line up on that side.
    pub fn anchor(mut self, anchor: Vec2) -> Self {
        self.anchor = anchor;
        self
    }

    /// Turns it counter-clockwise around its anchor, in radians.
    pub fn rotation(mut self, angle: f32) -> Self {
        self.turn = Vec2::from_angle(angle);
        self
    }

    /// Gives it this colour and opacity.
    pub fn color(mut self, color: Color) -> Self {
        self.color = color;
        self
    }

    /// Makes it give off `strength` times its colour as bloom.
    pub fn glow(mut self, strength: f32) -> Self {
        self.glow = strength;
        self
    }
}

impl Drop for DrawText<'_> {
    fn drop(&mut self) {
        let (text, style) = (std::mem::take(&mut self.canvas.frame.text), self.style);
        let mut template = Quad {
            turn: self.turn,
            color: self.color.to_unorm16(),
            anchor: bytemuck::cast(font::STROKE_RADIUS * style.weight.clamp(0.0, 3.0)),
            ..Quad::new(Quad::GLYPH, Vec2::ZERO, Vec2::ZERO)
        };
        template.set_glow(self.glow);
        style.lay_out(&text, self.anchor, |center, size, region| {
            let position = self.position + self.turn.rotate(center);
            self.canvas.push_quad(None, Quad { position, size, region, ..template });
        });
        let frame = &mut *self.canvas.frame;
        frame.canvas.has_text = true;
        frame.canvas.glows |= self.glow > 0.0;
        frame.text = text;
    }
}
