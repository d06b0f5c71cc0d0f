//! Reads Wavefront OBJ files and their MTL material libraries.

mod convert;
mod map;
mod materials;
mod mtl;
mod piece;
mod statements;

use std::collections::BTreeMap;

use fusee_assets::{Builder, Model, Topology, limits::Budget};
use fusee_base::{Context, Result};

use self::piece::{Piece, Statement, WrittenCorner};
use crate::common::{
    damaged,
    input::Input,
    pieces::Pieces,
    polygons::{Attributes, Corner, NONE, Polygons},
    repack, text,
};

pub fn import(input: &mut Input, builder: &mut Builder) -> Result<Model> {
    let mut reader = ObjReader::default();
    reader.polygons.material = NO_MATERIAL;
    input.decode_text()?;
    let mut pieces = Pieces::new(Piece::parse, statements::ends_statement);
    while let Some((before, Piece { statements, corners })) = pieces.next(input, builder)? {
        for (line, statement) in statements {
            reader.follow(statement, &corners).about(format_args!("line {}", before + line))?;
        }
    }
    let ObjReader { mut polygons, used, libraries, has_free_forms, .. } = reader;
    if has_free_forms {
        builder.report("its free-form curves and surfaces are left out; convert them to polygons");
    }
    if polygons.is_empty() {
        // Scanners write a point cloud as vertices alone.
        for position in 0..polygons.attributes.positions.len() as u32 {
            polygons.add(Topology::Points, &[Corner::at(position)])?;
        }
    }
    let drafts = materials::load(&libraries, &used, &polygons.limits, builder)?;
    let mut names = Vec::from_iter(&used);
    names.sort_by_key(|(_, number)| **number);
    let materials =
        names.iter().zip(&drafts).map(|((name, _), draft)| (name.as_str(), draft.material.clone()));
    let model = polygons.into_model(materials.collect(), builder)?;
    repack::finish(model.materials.iter().copied().zip(drafts), builder)?;
    Ok(model)
}

const NO_MATERIAL: usize = usize::MAX;

#[derive(Default)]
struct ObjReader {
    polygons: Polygons,
    /// The corners of the current statement.
    corners: Vec<Corner>,
    /// The materials' names, numbered in the order of first use.
    used: BTreeMap<String, usize>,
    libraries: Vec<String>,
    /// Whether a face has named texture coordinates while there were none.
    has_dangling_uvs: bool,
    has_free_forms: bool,
}

impl ObjReader {
    fn follow(&mut self, statement: Statement, written: &[WrittenCorner]) -> Result {
        let Polygons { limits, attributes, .. } = &mut self.polygons;
        limits.indices.check(attributes.positions.len() + attributes.uvs.len() + attributes.normals.len())?;
        match statement {
            Statement::Position(position, color) => attributes.add_position(position, color),
            Statement::Uv(_) if self.has_dangling_uvs => {
                return Err(damaged("texture coordinates come after a face that uses them"));
            }
            Statement::Uv(uv) => attributes.add_uv(uv),
            Statement::Normal(normal) => _ = attributes.add_normal(normal),
            Statement::Face(range) => {
                self.look_up(&written[range])?;
                self.polygons.add_face(&self.corners)?;
            }
            Statement::Line(range) => {
                self.look_up(&written[range])?;
                self.corners.windows(2).try_for_each(|ends| self.polygons.add(Topology::Lines, ends))?;
            }
            Statement::Points(range) => {
                self.look_up(&written[range])?;
                self.corners.chunks(1).try_for_each(|dot| self.polygons.add(Topology::Points, dot))?;
            }
            Statement::Other(words) => self.follow_other(&words.0, &words.1)?,
            Statement::Bad(error) => return Err(error),
        }
        Ok(())
    }

    fn follow_other(&mut self, keyword: &str, rest: &str) -> Result {
        match keyword {
            "curv" | "surf" => self.has_free_forms = true,
            "s" => {
                self.polygons.smoothing_group = match text::split_word(rest).0.to_ascii_lowercase().as_str() {
                    "on" => 1,
                    word => word.parse().unwrap_or(0),
                }
            }
            // Blender writes this for faces that have no material.
            "usemtl" if matches!(rest, "" | "(null)") => self.polygons.material = NO_MATERIAL,
            "usemtl" => {
                let next = self.used.len();
                self.polygons.limits.parts.check(next)?;
                self.polygons.material = *self.used.entry(rest.into()).or_insert(next);
            }
            "mtllib" => self.add_libraries(rest)?,
            _ => {}
        }
        Ok(())
    }

    /// Fills `corners`.
    fn look_up(&mut self, written: &[WrittenCorner]) -> Result {
        self.polygons.limits.vertices.check(written.len())?;
        let Attributes { positions, uvs, normals, .. } = &self.polygons.attributes;
        self.corners.clear();
        for &[position, uv, normal] in written {
            let position = place_of(position, positions.len(), "vertex")?;
            // Some exporters write these indices and leave out the lists. A missing normal is made later.
            self.has_dangling_uvs |= uv != 0 && uvs.is_empty();
            let uv =
                if uv == 0 || uvs.is_empty() { NONE } else { place_of(uv, uvs.len(), "texture coordinate")? };
            self.corners.push(Corner { position, uv, normal: place(normal, normals.len()).unwrap_or(NONE) });
        }
        Ok(())
    }

    /// Spaces separate the names but may also be in them, so a name runs up to its extension.
    fn add_libraries(&mut self, names: &str) -> Result {
        let (mut start, mut end) = (0, 0);
        for word in names.split_inclusive([' ', '\t']) {
            end += word.len();
            if end == names.len()
                || word.trim_end().trim_end_matches('"').to_ascii_lowercase().ends_with(".mtl")
            {
                let name = names[start..end].trim_ascii().trim_matches('"');
                if !self.libraries.iter().any(|known| known == name) {
                    Budget::new(1000, "material libraries").check(self.libraries.len() + 1)?;
                    self.libraries.push(name.into());
                }
                start = end;
            }
        }
        Ok(())
    }
}

/// Finds an index's place among `count` items. It counts from 1, or if negative, back from the latest.
fn place(index: i32, count: usize) -> Option<u32> {
    let count = count as u32;
    let place = if index < 0 { count.checked_add_signed(index) } else { index.unsigned_abs().checked_sub(1) };
    place.filter(|&place| place < count)
}

fn place_of(index: i32, count: usize, kind: &str) -> Result<u32> {
    place(index, count).ok_or_else(|| {
        damaged(format!("{kind} {index} is used, but there are {count} so far, counted from 1"))
    })
}
