//! FBX files: small texts written here, and files from real exporters.

mod bad;
mod geometry;
mod levels;
mod materials;
mod motion;
mod samples;

use std::fmt::Write;

use fusee_animation::Pose;
use fusee_assets::Mesh;
use fusee_math::Vec3;

use crate::support::*;

/// FBX's units of time in a second.
const SECOND: f64 = 46_186_158_000.0;

const MESH: u32 = 1;
const NODE: u32 = 2;

/// An ASCII FBX file being written, in metres unless its settings say otherwise.
#[derive(Clone)]
struct Fbx {
    settings: String,
    objects: String,
    connections: String,
    count: u32,
}

impl Fbx {
    /// One node that holds one mesh.
    fn of(geometry: &str, node: &[(&str, &str)]) -> Self {
        let settings = properties(&[("UnitScaleFactor", "100")]);
        let mut fbx = Self { settings, objects: String::new(), connections: String::new(), count: 0 };
        fbx.add("Geometry", "mesh", "Mesh", geometry, NODE);
        fbx.add("Model", "holder", "Mesh", &properties(node), 0);
        fbx
    }

    fn triangle(node: &[(&str, &str)]) -> Self {
        Self::of(&triangle(), node)
    }

    /// Adds an object to its owner, and gives its number.
    fn add(&mut self, kind: &str, name: &str, class: &str, body: &str, owner: u32) -> u32 {
        let object = self.add_loose(kind, name, class, body);
        self.connect(object, owner);
        object
    }

    fn add_loose(&mut self, kind: &str, name: &str, class: &str, body: &str) -> u32 {
        self.count += 1;
        writeln!(self.objects, "{kind}: {}, \"{kind}::{name}\", \"{class}\" {{\n{body}\n}}", self.count)
            .unwrap();
        self.count
    }

    fn connect(&mut self, object: u32, owner: u32) {
        writeln!(self.connections, "C: \"OO\",{object},{owner}").unwrap();
    }

    fn connect_to(&mut self, object: u32, owner: u32, property: &str) {
        writeln!(self.connections, "C: \"OP\",{object},{owner}, \"{property}\"").unwrap();
    }

    fn material(&mut self, shading: &str, values: &[(&str, &str)]) -> u32 {
        self.add(
            "Material",
            "paint",
            "",
            &format!("ShadingModel: \"{shading}\"\n{}", properties(values)),
            NODE,
        )
    }

    fn texture(&mut self, material: u32, property: &str, path: &str, values: &[(&str, &str)]) -> u32 {
        let body = format!("RelativeFilename: \"{path}\"\n{}", properties(values));
        let texture = self.add_loose("Texture", property, "", &body);
        self.connect_to(texture, material, property);
        texture
    }

    /// Adds a stack that plays from one second to another, and gives its layer.
    fn stack(&mut self, name: &str, span: [f64; 2]) -> u32 {
        let [start, stop] = span.map(|seconds| (seconds * SECOND).to_string());
        let body = properties(&[("LocalStart", &start), ("LocalStop", &stop)]);
        let stack = self.add_loose("AnimationStack", name, "", &body);
        self.add("AnimationLayer", "", "", "", stack)
    }

    /// Moves one part of an object's property evenly through pairs of seconds and values.
    fn animate(&mut self, layer: u32, object: u32, property: &str, part: &str, keys: [(f64, f64); 2]) {
        const LINEAR: u32 = 4;
        let [(start, from), (end, to)] = keys;
        let curve = [
            array("KeyTime", &format!("{},{}", start * SECOND, end * SECOND)),
            array("KeyValueFloat", &format!("{from},{to}")),
            array("KeyAttrFlags", &LINEAR.to_string()),
            array("KeyAttrDataFloat", "0,0,0,0"),
            array("KeyAttrRefCount", "2"),
        ];
        let value = self.add("AnimationCurveNode", "", "", "", layer);
        let curve = self.add_loose("AnimationCurve", "", "", &curve.concat());
        self.connect_to(value, object, property);
        self.connect_to(curve, value, &format!("d|{part}"));
    }

    fn text(&self) -> String {
        let Self { settings, objects, connections, .. } = self;
        format!(
            "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\nGlobalSettings: {{\n{settings}}}\n\
            Objects: {{\n{objects}}}\nConnections: {{\n{connections}}}\n"
        )
    }

    #[track_caller]
    fn open(&self) -> Opened {
        Folder::new().open("model.fbx", self.text()).without_faults()
    }
}

fn triangle() -> String {
    array("Vertices", "0,0,0,1,0,0,0,1,0") + &array("PolygonVertexIndex", "0,1,-3")
}

fn array(name: &str, numbers: &str) -> String {
    format!("{name}: *{} {{\na: {numbers}\n}}\n", numbers.split(',').count())
}

/// Values for each corner or face of a mesh.
fn layer(kind: &str, number: u32, mapping: &str, values: &str) -> String {
    format!(
        "LayerElement{kind}: {number} {{\nName: \"set{number}\"\nMappingInformationType: \"{mapping}\"\n\
        ReferenceInformationType: \"Direct\"\n{values}}}\n"
    )
}

fn properties(values: &[(&str, &str)]) -> String {
    let lines: Vec<_> =
        values.iter().map(|(name, value)| format!("P: \"{name}\", \"\", \"\", \"A\",{value}\n")).collect();
    format!("Properties70: {{\n{}}}\n", lines.concat())
}

/// All of a model as one mesh, at rest or at a time of a clip.
fn posed(opened: &Opened, moment: Option<(&str, f32)>) -> Mesh {
    let (model, mut whole) = (&opened.model, Mesh::default());
    let pose = moment.map_or(Pose::rest(model), |(clip, time)| opened.pose(model.clip(clip).unwrap(), time));
    for piece in 0..model.rig.pieces().len() {
        whole.append(&opened.posed(&pose, piece));
    }
    whole
}

#[track_caller]
fn assert_corners(mesh: &Mesh, expected: &[[f32; 3]]) {
    let found: Vec<_> = mesh.indices.iter().map(|&index| mesh.vertices[index as usize].position).collect();
    let is_among = |corner: &[f32; 3]| found.iter().any(|found| found.abs_diff_eq(Vec3::from(*corner), 1e-4));
    assert!(found.len() == expected.len() && expected.iter().all(is_among), "{found:?} is not {expected:?}");
}
