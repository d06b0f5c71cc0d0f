//! Decodes the buffer views of `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use bytemuck::cast_slice_mut;
use fusee_base::Result;
use optimesh::{indexcodec, vertexcodec, vertexfilter};

use super::{damaged, json};
use crate::common::text::quoted;

/// Decodes a view of `length` bytes. The result is in words, which are aligned for every filter.
pub fn decode(source: &json::Meshopt, compressed: &[u8], length: usize) -> Result<Vec<u32>> {
    let &json::Meshopt { count, byte_stride: stride, ref mode, ref filter, .. } = source;
    if count.checked_mul(stride) != Some(length) {
        return Err(damaged(format!("{count} elements of {stride} bytes do not make its {length} bytes")));
    }
    let mut words = vec![0_u32; length.div_ceil(4)];
    let bytes = &mut cast_slice_mut::<_, u8>(&mut words)[..length];
    let is_decoded = match (mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
            vertexcodec::decode_vertex_buffer(bytes, count, stride, compressed).is_ok()
        }
        ("TRIANGLES", _) if !count.is_multiple_of(3) => {
            return Err(damaged(format!("{count} indices do not make whole triangles")));
        }
        ("TRIANGLES", 2) => indexcodec::decode_index_buffer::<u16>(cast_slice_mut(bytes), compressed).is_ok(),
        ("TRIANGLES", 4) => indexcodec::decode_index_buffer::<u32>(cast_slice_mut(bytes), compressed).is_ok(),
        ("INDICES", 2) => indexcodec::decode_index_sequence::<u16>(cast_slice_mut(bytes), compressed).is_ok(),
        ("INDICES", 4) => indexcodec::decode_index_sequence::<u32>(cast_slice_mut(bytes), compressed).is_ok(),
        _ => return Err(damaged(format!("meshopt has no mode {} with a stride of {stride}", quoted(mode)))),
    };
    if !is_decoded {
        return Err(damaged("its meshopt data is damaged"));
    }
    match (filter.as_deref().unwrap_or("NONE"), stride) {
        ("NONE", _) => {}
        _ if mode != "ATTRIBUTES" => return Err(damaged("meshopt's indices cannot have a filter")),
        ("OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(bytes)),
        ("OCTAHEDRAL", 8) => vertexfilter::decode_filter_oct16(cast_slice_mut(bytes)),
        ("QUATERNION", 8) => vertexfilter::decode_filter_quat(cast_slice_mut(bytes)),
        ("EXPONENTIAL", _) => vertexfilter::decode_filter_exp(cast_slice_mut(bytes)),
        ("COLOR", 4) => vertexfilter::decode_filter_color8(bytes),
        ("COLOR", 8) => vertexfilter::decode_filter_color16(cast_slice_mut(bytes)),
        (name, _) => {
            return Err(damaged(format!("meshopt has no filter {} with a stride of {stride}", quoted(name))));
        }
    }
    Ok(words)
}
