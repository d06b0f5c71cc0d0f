//! Writes a rolling grid of triangles with no normals, for `load` to read.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::PathBuf,
};

use fusee::{UsageError, json::json, math::sin, prelude::*};

use crate::Request;

type Output = BufWriter<File>;

pub fn write(request: &Request) -> Result<fusee::json::Value> {
    let usage = || UsageError("grid needs a FILE that ends in .obj, .ply, .stl or .glb".into());
    let path = request.flags.get_one::<PathBuf>("FILE").ok_or_else(usage)?;
    let write = match (path.extension().and_then(|it| it.to_str()), request.flags.get_flag("text")) {
        (Some("obj"), _) => Hills::write_obj,
        (Some("ply"), true) => Hills::write_text_ply,
        (Some("ply"), false) => Hills::write_binary_ply,
        (Some("stl"), true) => Hills::write_text_stl,
        (Some("stl"), false) => Hills::write_binary_stl,
        (Some("glb"), _) => Hills::write_glb,
        _ => return Err(usage().into()),
    };
    let written = File::create(path).map(BufWriter::new).and_then(|mut out| {
        write(Hills::of(request.count), &mut out)?;
        out.into_inner()?.metadata()
    });
    let bytes = written.map_err(|error| format!("{}: cannot write: {error}", path.display()))?.len();
    Ok(json!({"file": path, "triangles": request.count, "bytes": bytes}))
}

/// Rows of square cells, each of two triangles. The last row may be incomplete.
#[derive(Clone, Copy)]
struct Hills {
    triangles: u32,
    columns: u32,
    vertices: u32,
}

impl Hills {
    fn of(triangles: u32) -> Self {
        let columns = (triangles / 2).isqrt().max(1);
        Self { triangles, columns, vertices: (columns + 1) * (triangles.div_ceil(2 * columns) + 1) }
    }

    fn position(self, index: u32) -> [f32; 3] {
        let [x, z] = [index % (self.columns + 1), index / (self.columns + 1)];
        let [x, z] = [x, z].map(|step| 10.0 * step as f32 / self.columns as f32);
        [x, sin(2.0 * x) * sin(2.0 * z) / 2.0, z]
    }

    fn positions(self) -> impl Iterator<Item = [f32; 3]> {
        (0..self.vertices).map(move |index| self.position(index))
    }

    fn faces(self) -> impl Iterator<Item = [u32; 3]> {
        (0..self.triangles).map(move |triangle| {
            let near = triangle / 2 + triangle / 2 / self.columns;
            let far = near + self.columns + 1;
            if triangle % 2 == 0 { [near, far, near + 1] } else { [near + 1, far, far + 1] }
        })
    }

    fn write_obj(self, out: &mut Output) -> io::Result<()> {
        self.positions().try_for_each(|[x, y, z]| writeln!(out, "v {x} {y} {z}"))?;
        self.faces().try_for_each(|[a, b, c]| writeln!(out, "f {} {} {}", a + 1, b + 1, c + 1))
    }

    fn write_ply_header(self, format: &str, out: &mut Output) -> io::Result<()> {
        writeln!(out, "ply\nformat {format} 1.0\nelement vertex {}", self.vertices)?;
        writeln!(out, "property float x\nproperty float y\nproperty float z")?;
        writeln!(out, "element face {}\nproperty list uchar uint vertex_indices\nend_header", self.triangles)
    }

    fn write_text_ply(self, out: &mut Output) -> io::Result<()> {
        self.write_ply_header("ascii", out)?;
        self.positions().try_for_each(|[x, y, z]| writeln!(out, "{x} {y} {z}"))?;
        self.faces().try_for_each(|[a, b, c]| writeln!(out, "3 {a} {b} {c}"))
    }

    fn write_binary_ply(self, out: &mut Output) -> io::Result<()> {
        self.write_ply_header("binary_little_endian", out)?;
        self.positions().try_for_each(|position| put(position.map(f32::to_bits), out))?;
        self.faces().try_for_each(|face| out.write_all(&[3]).and_then(|()| put(face, out)))
    }

    fn write_text_stl(self, out: &mut Output) -> io::Result<()> {
        writeln!(out, "solid grid")?;
        for face in self.faces() {
            writeln!(out, "facet normal 0 0 0\nouter loop")?;
            for [x, y, z] in face.map(|index| self.position(index)) {
                writeln!(out, "vertex {x} {y} {z}")?;
            }
            writeln!(out, "endloop\nendfacet")?;
        }
        writeln!(out, "endsolid grid")
    }

    fn write_binary_stl(self, out: &mut Output) -> io::Result<()> {
        out.write_all(&[0; 80])?;
        put([self.triangles], out)?;
        self.faces().try_for_each(|face| {
            put([0; 3], out)?;
            face.into_iter().try_for_each(|index| put(self.position(index).map(f32::to_bits), out))?;
            out.write_all(&[0; 2])
        })
    }

    fn write_glb(self, out: &mut Output) -> io::Result<()> {
        let (positions, indices) = (12 * self.vertices, 12 * self.triangles);
        let bounds = Aabb::around(self.positions().map(Vec3::from));
        let (min, max) = (bounds.min.to_array(), bounds.max.to_array());
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [
                {"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": self.vertices, "min": min, "max": max},
                {"bufferView": 1, "type": "SCALAR", "componentType": 5125, "count": 3 * self.triangles},
            ],
            "bufferViews": [
                {"buffer": 0, "byteLength": positions},
                {"buffer": 0, "byteOffset": positions, "byteLength": indices},
            ],
            "buffers": [{"byteLength": positions + indices}],
        });
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let ([glb, json, binary], length) =
            ([*b"glTF", *b"JSON", *b"BIN\0"].map(u32::from_le_bytes), text.len() as u32);
        put([glb, 2, 28 + length + positions + indices, length, json], out)?;
        out.write_all(&text)?;
        put([positions + indices, binary], out)?;
        self.positions().try_for_each(|position| put(position.map(f32::to_bits), out))?;
        self.faces().try_for_each(|face| put(face, out))
    }
}

fn put<const N: usize>(words: [u32; N], out: &mut Output) -> io::Result<()> {
    out.write_all(words.map(u32::to_le_bytes).as_flattened())
}
