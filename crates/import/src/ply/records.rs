//! Reads the records of a PLY file's elements.

use fusee_assets::Topology;
use fusee_base::{Context, Result};
use fusee_math::{Color, vec2, vec3};

use super::{
    header::{Element, Property},
    values::{self, Scalar, Values},
};
use crate::common::{
    damaged,
    polygons::{Corner, Polygons, fraction, position},
    text,
};

/// A vertex's position, normal, uv and colour, before the file's values replace them.
const DEFAULTS: [f32; 12] = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0];
/// Where the parts of a vertex start in [`DEFAULTS`].
const NORMAL: usize = 3;
const UV: usize = 6;
const COLOR: usize = 8;

/// What a property means. Those that are lists have the type of their length.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It replaces this one of [`DEFAULTS`].
    Slot(usize),
    Face(Scalar),
    Strips(Scalar),
    EdgeEnd,
    Unused(Option<Scalar>),
}

fn role(element: &Element, property: &Property) -> Role {
    let name = property.name.strip_prefix("diffuse_").unwrap_or(&property.name);
    match (&*element.name, name, property.length) {
        ("face", "vertex_indices" | "vertex_index", Some(length)) => Role::Face(length),
        ("tristrips", "vertex_indices" | "vertex_index", Some(length)) => Role::Strips(length),
        ("edge", "vertex1" | "vertex2", None) => Role::EdgeEnd,
        ("vertex", _, None) => Role::Slot(match name {
            "x" => 0,
            "y" => 1,
            "z" => 2,
            "nx" => NORMAL,
            "ny" => NORMAL + 1,
            "nz" => NORMAL + 2,
            "s" | "u" | "texture_s" | "texture_u" => UV,
            "t" | "v" | "texture_t" | "texture_v" => UV + 1,
            "red" | "r" => COLOR,
            "green" | "g" => COLOR + 1,
            "blue" | "b" => COLOR + 2,
            "alpha" | "a" => COLOR + 3,
            _ => return Role::Unused(None),
        }),
        (.., length) => Role::Unused(length),
    }
}

pub struct Records {
    polygons: Polygons,
    /// How many vertices there will be, since faces may come before them.
    declared: usize,
    has_normals: bool,
    has_uvs: bool,
    /// The corners of the faces that wait for their vertices, and then those of the face that is being read.
    corners: Vec<Corner>,
    /// Where each face that waits ends in `corners`.
    face_ends: Vec<usize>,
    /// Two corners for each edge.
    edge_ends: Vec<Corner>,
}

impl Records {
    pub fn new(elements: &[Element]) -> Result<Self> {
        let lists = || elements.iter().filter(|element| element.name == "vertex");
        let declared = lists().fold(0_usize, |sum, element| sum.saturating_add(element.count));
        let roles = || lists().flat_map(|element| element.properties.iter().map(move |it| role(element, it)));
        let has_normals = roles().any(|role| matches!(role, Role::Slot(NORMAL..UV)));
        let has_uvs = roles().any(|role| matches!(role, Role::Slot(UV..COLOR)));
        let (polygons, corners, face_ends, edge_ends): (Polygons, _, _, _) = Default::default();
        polygons.limits.vertices.check(declared)?;
        Ok(Self { polygons, declared, has_normals, has_uvs, corners, face_ends, edge_ends })
    }

    pub fn read(&mut self, element: &Element, values: &mut Values) -> Result {
        let fields = Vec::from_iter(element.properties.iter().map(|it| (role(element, it), it.scalar)));
        let has = |slot| fields.iter().any(|&(role, _)| role == Role::Slot(slot));
        let is_vertex = element.name == "vertex";
        if is_vertex && !(0..3).all(has) {
            return Err(damaged("the header does not give its vertices all of x, y and z"));
        }
        // With no properties, the file's size puts no bound on the count.
        let count = if fields.is_empty() { 0 } else { element.count };
        if fields.iter().any(|(role, _)| matches!(role, Role::Face(_))) {
            self.polygons.limits.indices.check(count.saturating_mul(3))?;
        }
        let name = text::quoted(&element.name);
        (0..count).try_for_each(|index| {
            let outcome = self.read_record(&fields, is_vertex, values).about(format_args!("{name} {index}"));
            outcome.map_err(|error| values.locate(error))
        })
    }

    pub fn finish(mut self) -> Result<Polygons> {
        let mut start = 0;
        for (face, &end) in self.face_ends.iter().enumerate() {
            self.polygons.add_face(&self.corners[start..end]).about(format_args!("face {face}"))?;
            start = end;
        }
        for ends in self.edge_ends.as_chunks::<2>().0 {
            self.polygons.add(Topology::Lines, ends)?;
        }
        if self.polygons.is_empty() {
            for index in 0..self.declared {
                self.polygons.add(Topology::Points, &[self.corner(index)?])?;
            }
        }
        Ok(self.polygons)
    }

    fn read_record(&mut self, fields: &[(Role, Scalar)], is_vertex: bool, values: &mut Values) -> Result {
        let mut numbers = DEFAULTS;
        for &(role, scalar) in fields {
            match role {
                Role::Slot(slot) => {
                    let value = values.read(scalar)? as f32;
                    numbers[slot] = if slot < COLOR { value } else { fraction(value / scalar.full()) };
                }
                Role::Face(length) => self.read_face(values.read_whole(length)?, scalar, values)?,
                Role::Strips(length) => self.read_strips(values.read_whole(length)?, scalar, values)?,
                Role::EdgeEnd => {
                    self.polygons.limits.indices.check(self.edge_ends.len() + 1)?;
                    self.edge_ends.push(self.corner(values.read_whole(scalar)?)?);
                }
                Role::Unused(length) => {
                    let count = length.map_or(Ok(1), |length| values.read_whole(length))?;
                    (0..count).try_for_each(|_| values.read(scalar).map(drop))?;
                }
            }
        }
        if is_vertex { self.add_vertex(numbers) } else { Ok(()) }
    }

    fn add_vertex(&mut self, [x, y, z, nx, ny, nz, u, v, r, g, b, a]: [f32; 12]) -> Result {
        let attributes = &mut self.polygons.attributes;
        let color = if [r, g, b] == [1.0; 3] { Color::WHITE } else { Color::srgb(r, g, b) };
        attributes.add_position(position(vec3(x, y, z))?, color.alpha(a));
        if self.has_normals {
            attributes.add_normal(vec3(nx, ny, nz));
        }
        if self.has_uvs {
            attributes.add_uv(vec2(u, 1.0 - v));
        }
        Ok(())
    }

    fn read_face(&mut self, corners: usize, scalar: Scalar, values: &mut Values) -> Result {
        self.polygons.limits.indices.check(self.corners.len().saturating_add(corners))?;
        for _ in 0..corners {
            self.corners.push(self.corner(values.read_whole(scalar)?)?);
        }
        if corners > 0 { self.end_face() } else { Ok(()) }
    }

    /// Reads triangle strips. A negative index ends a strip.
    fn read_strips(&mut self, length: usize, scalar: Scalar, values: &mut Values) -> Result {
        let (mut latest, mut count) = ([Corner::at(0); 3], 0_usize);
        for _ in 0..length {
            let value = values.read(scalar)?;
            if value < 0.0 {
                count = 0;
                continue;
            }
            (latest, count) = ([latest[1], latest[2], self.corner(values::whole(value)?)?], count + 1);
            // Triangles with a repeated corner only join strips, and every other one is wound backwards.
            let [a, b, c] = latest;
            if count >= 3 && a.position != b.position && b.position != c.position && a.position != c.position
            {
                self.polygons.limits.indices.check(self.corners.len() + 3)?;
                self.corners.extend(if count % 2 == 1 { [a, b, c] } else { [b, a, c] });
                self.end_face()?;
            }
        }
        Ok(())
    }

    fn end_face(&mut self) -> Result {
        if self.polygons.attributes.positions.len() < self.declared || !self.face_ends.is_empty() {
            self.face_ends.push(self.corners.len());
            return Ok(());
        }
        self.polygons.add_face(&self.corners)?;
        self.corners.clear();
        Ok(())
    }

    fn corner(&self, index: usize) -> Result<Corner> {
        if index >= self.declared {
            return Err(damaged(format!("vertex {index} is used, but there are only {}", self.declared)));
        }
        let mut corner = Corner::at(index as u32);
        if self.has_uvs {
            corner.uv = corner.position;
        }
        if self.has_normals {
            corner.normal = corner.position;
        }
        Ok(corner)
    }
}
