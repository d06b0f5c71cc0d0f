//! Reads STL files, binary and ASCII. Normals come from the winding, since stored ones are often wrong.

use fusee_assets::{Builder, Model, Welder};
use fusee_base::{Context, Error, Result, files};
use fusee_math::Vec3;

use crate::common::{
    damaged,
    input::Input,
    pieces::Pieces,
    polygons::{Corner, Polygons, position},
    text::{self, Lines},
};

/// The size of a binary file's title and triangle count.
const HEADER: usize = 84;
/// The size of one triangle in a binary file.
const RECORD: usize = 50;

pub fn import(input: &mut Input, builder: &mut Builder) -> Result<Model> {
    let mut reader = StlReader::default();
    if is_text(input.peek(1024)?) {
        reader.read_text(input, builder)?;
    } else {
        reader.read_binary(input)?;
    }
    drop(reader.welder);
    reader.polygons.into_model(Vec::new(), builder)
}

/// A binary title may start with "solid" too, but the count after it holds a control character: its highest byte.
fn is_text(start: &[u8]) -> bool {
    let start = files::lossy_text_of(start).to_ascii_lowercase();
    start.trim_ascii_start().starts_with("solid")
        && !start.chars().take(HEADER).any(|letter| letter <= '\x01')
}

/// A line of an ASCII file that means something.
enum Statement {
    Vertex(Vec3),
    Facet,
    EndLoop,
    EndSolid,
    Bad(Error),
}

fn parse(lines: &mut Lines) -> Vec<(usize, Statement)> {
    let mut statements = Vec::new();
    while let Some(line) = lines.next() {
        let (keyword, rest) = text::split_word(line);
        let statement = match &*text::lower_case(keyword) {
            "vertex" => {
                let point = text::numbers(rest, 3).and_then(|(xyz, _)| position(xyz.into()));
                point.map_or_else(Statement::Bad, Statement::Vertex)
            }
            "facet" => Statement::Facet,
            "endloop" => Statement::EndLoop,
            "endsolid" => Statement::EndSolid,
            _ => continue,
        };
        statements.push((lines.number, statement));
    }
    statements
}

#[derive(Default)]
struct StlReader {
    polygons: Polygons,
    /// A file repeats each position for every facet that has it.
    welder: Welder,
    /// The corners of the facet that is being read.
    corners: Vec<Corner>,
    is_ended: bool,
}

impl StlReader {
    fn read_binary(&mut self, input: &mut Input) -> Result {
        let Some(&[.., a, b, c, d]) = input.peek(HEADER)?.first_chunk::<HEADER>() else {
            return Err(damaged("it is too short to be an STL file"));
        };
        input.skip(HEADER);
        let count = u32::from_le_bytes([a, b, c, d]) as usize;
        let too_many = |room| damaged(format!("it declares {count} triangles, but has room for {room}"));
        if count > input.remaining() / RECORD {
            return Err(too_many(input.remaining() / RECORD));
        }
        self.polygons.limits.indices.check(count * 3)?;
        for index in 0..count {
            let record = input.peek(RECORD)?.first_chunk::<RECORD>().ok_or_else(|| too_many(index))?;
            for corner in &record.as_chunks::<12>().0[1..] {
                let xyz = [0, 1, 2].map(|axis| f32::from_le_bytes(corner.as_chunks().0[axis]));
                self.add_corner(position(xyz.into()).about(format_args!("triangle {index}"))?)?;
            }
            self.end_facet()?;
            input.skip(RECORD);
        }
        Ok(())
    }

    fn read_text(&mut self, input: &mut Input, builder: &Builder) -> Result {
        input.decode_text()?;
        let mut pieces = Pieces::new(parse, |_| true);
        while let Some((before, statements)) = pieces.next(input, builder)? {
            for (line, statement) in statements {
                self.follow(statement).about(format_args!("line {}", before + line))?;
            }
        }
        if !self.is_ended {
            return Err(damaged(format!("line {}: the file ends before \"endsolid\"", pieces.lines)));
        }
        Ok(())
    }

    fn follow(&mut self, statement: Statement) -> Result {
        match statement {
            Statement::Vertex(position) => {
                self.is_ended = false;
                self.add_corner(position)?;
            }
            Statement::EndLoop if self.corners.len() < 3 => {
                return Err(damaged("a facet has fewer than 3 vertices"));
            }
            Statement::EndLoop => self.end_facet()?,
            Statement::Facet | Statement::EndSolid if !self.corners.is_empty() => {
                return Err(damaged("\"endloop\" is missing"));
            }
            Statement::Facet => {}
            Statement::EndSolid => self.is_ended = true,
            Statement::Bad(error) => return Err(error),
        }
        Ok(())
    }

    fn add_corner(&mut self, position: Vec3) -> Result {
        let Polygons { limits, attributes, .. } = &mut self.polygons;
        self.corners.push(Corner::at(self.welder.add(&mut attributes.positions, position)));
        limits.vertices.check(attributes.positions.len().max(self.corners.len()))
    }

    fn end_facet(&mut self) -> Result {
        self.polygons.add_face(&self.corners)?;
        self.corners.clear();
        Ok(())
    }
}
