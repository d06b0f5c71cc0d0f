//! Decodes the primitives of `KHR_draco_mesh_compression`.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointAttribute};
use fusee_base::Result;

use super::{
    accessor::{Component, DecodedAttribute},
    damaged,
    file::File,
    item, json,
    vertices::Decoded,
};
use crate::common::text::quoted;

/// Decodes a primitive. It gives `None` if the primitive is not compressed, or also has its data in plain form.
///
/// The counts of its accessors are ignored, since the encoder splits and merges vertices.
pub fn decode(file: &File, source: &json::Primitive) -> Result<Option<Decoded>> {
    let Some(json::Draco { buffer_view: Some(view), attributes }) = &source.extensions.draco else {
        return Ok(None);
    };
    let is_plain = |&index: &usize| file.json.accessors.get(index).is_some_and(|it| it.buffer_view.is_some());
    if source.attributes.values().chain(&source.indices).all(is_plain) {
        return Ok(None);
    }
    let mesh = decode_mesh(file, file.view(*view)?.0)?;
    let indices = mesh.faces().iter().flatten().map(|point| point.0).collect();
    let mut decoded = Decoded { count: mesh.num_points(), indices, attributes: Default::default() };
    for (name, &id) in attributes {
        let Some(&accessor) = source.attributes.get(name) else { continue };
        let attribute = u32::try_from(id).ok().and_then(|id| mesh.attribute_by_unique_id(id));
        let attribute =
            attribute.ok_or_else(|| damaged(format!("its Draco data has no {}", quoted(name))))?;
        let width = usize::from(attribute.num_components()).clamp(1, 4);
        file.limits.values.spend(decoded.count)?;
        let mut numbers = attribute.read_f32s(decoded.count, width);
        if let Some(one) = one(name, attribute, item(&file.json.accessors, accessor, "accessor")?)? {
            numbers.iter_mut().for_each(|number| *number = (*number / one).max(-1.0));
        }
        decoded.attributes.insert(name.clone(), DecodedAttribute { numbers, width });
    }
    Ok(Some(decoded))
}

fn decode_mesh(file: &File, compressed: &[u8]) -> Result<Mesh> {
    let limits = DecodeLimits::default()
        .with_max_points(file.limits.vertices.left() as u64)
        .with_max_faces(file.limits.indices.left() as u64 / 3)
        .with_max_decoded_bytes(file.limits.bytes.left() as u64);
    let (mut decoder, mut mesh) = (MeshDecoder::new(), Mesh::new());
    // Primitives are decoded side by side already.
    decoder.set_threads(1);
    match decoder.decode(&mut DecoderBuffer::new(compressed).with_limits(limits), &mut mesh) {
        Ok(()) => file.limits.vertices.check(mesh.num_points()).map(|()| mesh),
        Err(error) if error.kind() == ErrorKind::LimitExceeded => {
            Err(format!("its Draco data is over the limit ({error}); simplify the model or split it up")
                .into())
        }
        Err(error) => Err(damaged(format!("its Draco data is damaged ({error})"))),
    }
}

/// The integer that stands for 1, if the attribute's numbers are fractions of their range.
fn one(name: &str, attribute: &PointAttribute, accessor: &json::Accessor) -> Result<Option<f32>> {
    let stored = match attribute.data_type() {
        DataType::Float32 | DataType::Float64 => return Ok(None),
        DataType::Int8 => Component::I8,
        DataType::Uint8 => Component::U8,
        DataType::Int16 => Component::I16,
        DataType::Uint16 => Component::U16,
        _ => Component::U32,
    };
    Ok(match Component::from_code(accessor.component_type)? {
        Component::F32 => attribute.normalized().then(|| stored.one()),
        declared => (accessor.normalized || name.starts_with("COLOR_")).then(|| declared.one()),
    })
}
