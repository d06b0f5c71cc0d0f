//! Parses the numbers in a piece of an OBJ file. That needs nothing from the other pieces, and is most of the work.

use std::ops::Range;

use fusee_base::{Error, Result};
use fusee_math::{Color, Vec2, Vec3, vec2};

use super::statements;
use crate::common::{
    polygons::{fraction, position},
    text::{self, Lines},
};

/// A corner's indices of a position, texture coordinates and a normal, as the file has them. One that is left out is 0.
pub type WrittenCorner = [i32; 3];

pub enum Statement {
    Position(Vec3, Color),
    Uv(Vec2),
    Normal(Vec3),
    /// These three have a range of the piece's corners.
    Face(Range<usize>),
    Line(Range<usize>),
    Points(Range<usize>),
    /// Any other keyword, and what follows it.
    Other(Box<(String, String)>),
    Bad(Error),
}

#[derive(Default)]
pub struct Piece {
    /// The statements, each after the number of its line.
    pub statements: Vec<(usize, Statement)>,
    pub corners: Vec<WrittenCorner>,
}

impl Piece {
    pub fn parse(lines: &mut Lines) -> Self {
        let mut piece = Self::default();
        _ = statements::each(lines, |line, keyword, rest| {
            let statement = piece.statement(keyword, rest).unwrap_or_else(Statement::Bad);
            let is_good = !matches!(statement, Statement::Bad(_));
            piece.statements.push((line, statement));
            if is_good { Ok(()) } else { Err(()) }
        });
        piece
    }

    fn statement(&mut self, keyword: &str, rest: &str) -> Result<Statement> {
        Ok(match keyword {
            "v" => {
                let ([x, y, z, r, g, b], count) = text::numbers(rest, 3)?;
                let color = if count == 6 { color([r, g, b]) } else { Color::WHITE };
                Statement::Position(position([x, y, z].into())?, color)
            }
            "vt" => {
                let ([u, v], _) = text::numbers(rest, 1)?;
                Statement::Uv(vec2(u, 1.0 - v))
            }
            "vn" => Statement::Normal(text::numbers(rest, 3)?.0.into()),
            "f" => Statement::Face(self.add_corners(rest)?),
            "l" => Statement::Line(self.add_corners(rest)?),
            "p" => Statement::Points(self.add_corners(rest)?),
            _ => Statement::Other(Box::new((keyword.into(), rest.into()))),
        })
    }

    fn add_corners(&mut self, list: &str) -> Result<Range<usize>> {
        let first = self.corners.len();
        for word in text::words(list) {
            let mut indices = word.split(['/']);
            let position = text::number(indices.next().unwrap_or(""))?;
            let mut optional = || indices.next().filter(|word| !word.is_empty()).map_or(Ok(0), text::number);
            self.corners.push([position, optional()?, optional()?]);
        }
        Ok(first..self.corners.len())
    }
}

/// Converts a vertex colour from sRGB, which some programs write from 0 to 255.
fn color(channels: [f32; 3]) -> Color {
    let full = if channels.iter().any(|&channel| channel >= 2.0) { 255.0 } else { 1.0 };
    let [r, g, b] = channels.map(|channel| fraction(channel / full));
    Color::srgb(r, g, b)
}
