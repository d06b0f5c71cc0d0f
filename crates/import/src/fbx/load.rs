//! Parses a file with ufbx, and converts it to metres, +Y up, and nodes that inherit transforms as the engine's do.

use fusee_assets::limits;
use fusee_base::{Error, Result, files};
use ufbx::{AllocatorOpts, ErrorType, LoadOpts, SceneRoot, SpaceConversion};

use crate::common::damaged;

/// The most bytes that ufbx may take for a parsed file, and as many again while it parses.
const MEMORY: usize = 2 << 30;

/// How far into a file its exporter is named.
const HEADER: usize = 4096;

pub fn file(bytes: &[u8]) -> Result<SceneRoot> {
    if bytes.starts_with(b"Kaydara FBX Binary") {
        return parse(bytes);
    }
    // ufbx ends a comment only at a line feed.
    parse(files::lossy_text_of(bytes).replace('\r', "\n").as_bytes())
}

fn parse(bytes: &[u8]) -> Result<SceneRoot> {
    let options = LoadOpts {
        temp_allocator: at_most(MEMORY),
        result_allocator: at_most(MEMORY),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: limits::DEPTH as u32,
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        clean_skin_weights: true,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_camera_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_light_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: space_conversion(bytes),
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        ..LoadOpts::default()
    };
    let file = ufbx::load_memory(bytes, options).map_err(|error| explain(&error))?;
    // A truncated text file still parses, but lacks the links between its objects, which come last.
    let has_loose_meshes = !file.meshes.is_empty() && file.nodes.iter().all(|node| node.mesh.is_none());
    if file.nodes.len() < 2 || has_loose_meshes {
        return Err(damaged("it holds no FBX scene, or is cut short"));
    }
    Ok(file)
}

pub fn at_most(bytes: usize) -> AllocatorOpts {
    AllocatorOpts { memory_limit: bytes, ..AllocatorOpts::default() }
}

/// Chooses how to convert units. Both ways give the same shape, and the chosen one leaves nodes unscaled, so that what
/// a game attaches keeps its size.
fn space_conversion(bytes: &[u8]) -> SpaceConversion {
    // Blender keeps its meshes in metres, and gets to centimetres by scaling the top nodes.
    let mark = b"Blender (stable FBX IO)";
    match bytes.windows(mark.len()).take(HEADER).any(|window| window == mark) {
        true => SpaceConversion::AdjustTransforms,
        false => SpaceConversion::ModifyGeometry,
    }
}

pub fn explain(error: &ufbx::Error) -> Error {
    match error.type_ {
        ErrorType::EmptyFile => damaged("the file is empty"),
        ErrorType::UnsupportedVersion => "its version of FBX is not supported; export it as FBX 7".into(),
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => {
            "the model is over the limit of memory for an FBX file; simplify it or split it up".into()
        }
        ErrorType::NodeDepthLimit => {
            format!("nodes are nested over the limit of {} deep; flatten the hierarchy", limits::DEPTH).into()
        }
        _ => "it is damaged, cut short or not an FBX file; copy or export it again".into(),
    }
}
