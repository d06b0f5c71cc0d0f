//! Reads OpenEXR files.

use std::io::{Cursor, Read, Seek, SeekFrom};

use exr::{
    meta::{BlockDescription, MetaData},
    prelude::{IntegerBounds, ReadChannels, ReadLayers, ReadSpecificChannel, Vec2},
};
use fusee_base::{Error, Result};

use super::{header::Header, kind::damaged};

/// The part of a file that is shown.
struct Layer {
    header: Header,
    /// The names of the red, green, blue and alpha channels. Only the first is sure to exist.
    channels: [String; 4],
    is_grey: bool,
    /// Where the stored pixels start within the picture.
    corner: Vec2<i64>,
}

pub fn header(file: impl Read + Seek) -> Result<Header> {
    Ok(open(file)?.header)
}

/// Returns linear colours with premultiplied alpha, as the format has them.
pub fn light(bytes: &[u8]) -> Result<Vec<[f32; 4]>> {
    let Layer { header, channels: [r, g, b, a], is_grey, corner } = open(Cursor::new(bytes))?;
    let size = header.size.as_i64vec2();
    let create = move |_, _: &_| vec![[0.0_f32; 4]; size.element_product() as usize];
    let set = move |texels: &mut Vec<[f32; 4]>, at: Vec2<usize>, (r, g, b, a): (f32, f32, f32, f32)| {
        let (x, y) = (at.0 as i64 + corner.0, at.1 as i64 + corner.1);
        if (0..size.x).contains(&x) && (0..size.y).contains(&y) {
            texels[(y * size.x + x) as usize] = if is_grey { [r, r, r, a] } else { [r, g, b, a] };
        }
    };
    let channels = exr::prelude::read().no_deep_data().largest_resolution_level().specific_channels();
    let channels =
        channels.required(&*r).optional(&*g, 0.0_f32).optional(&*b, 0.0_f32).optional(&*a, 1.0_f32);
    let reader = channels.collect_pixels(create, set).first_valid_layer().all_attributes().non_parallel();
    Ok(reader.from_buffered(Cursor::new(bytes)).map_err(explain)?.layer_data.channel_data.pixels)
}

fn open(mut file: impl Read + Seek) -> Result<Layer> {
    let length = file.seek(SeekFrom::End(0))?;
    file.rewind()?;
    let meta = MetaData::read_from_buffered(&mut file, false).map_err(explain)?;
    let parts = meta.headers.iter().filter(|part| !part.deep);
    let names = parts.flat_map(|part| part.channels.list.iter().map(move |it| (it.name.to_string(), part)));
    let (first, part) = names
        .filter(|(name, _)| name.is_ascii())
        .min_by_key(|(name, _)| rank(name))
        .ok_or("the picture has no flat channels; export it as RGB or RGBA")?;
    let (window, stored) = (part.shared_attributes.display_window, part.data_window());
    let size_of = |IntegerBounds { size, .. }| {
        let [width, height] = [size.0, size.1].map(|side| side.try_into().unwrap_or(u32::MAX));
        Header::new(width, height, 1)
    };
    let header = size_of(stored).and(size_of(window))?;
    if !chunks_end(&mut file, &meta).is_ok_and(|end| end <= length) {
        return Err(header.cut_short());
    }
    let layer = &first[..first.rfind('.').map_or(0, |dot| dot + 1)];
    let is_grey = !first[layer.len()..].eq_ignore_ascii_case("R");
    // A grey layer's other channels get names that no file has, since no channel may be read twice.
    let sibling = |name: &str| match &first[layer.len()..] {
        "r" => format!("{layer}{}", name.to_lowercase()),
        "R" => format!("{layer}{name}"),
        "Y" if name == "A" => format!("{layer}A"),
        _ => format!("{first} lacks {name}"),
    };
    let channels = [first.clone(), sibling("G"), sibling("B"), sibling("A")];
    let offset = |stored: i32, shown: i32| i64::from(stored) - i64::from(shown);
    let corner =
        Vec2(offset(stored.position.0, window.position.0), offset(stored.position.1, window.position.1));
    Ok(Layer { header, channels, is_grey, corner })
}

/// Ranks a channel as the first of those to show: colour before grey, and the main layer before other render passes.
fn rank(name: &str) -> (u8, u8) {
    let (layer, channel) = name.rsplit_once('.').unwrap_or(("", name));
    let kind = match channel {
        "R" | "r" | "Y" => 0,
        "A" => 2,
        _ => 1,
    };
    (kind, if layer.is_empty() { 0 } else { 1 + u8::from(!layer.ends_with("Combined")) })
}

/// Finds where the last chunk ends, from the table of offsets that follows the headers.
fn chunks_end(file: &mut (impl Read + Seek), meta: &MetaData) -> std::io::Result<u64> {
    let (mut last, mut place_bytes) = (0, 0);
    for part in &meta.headers {
        for _ in 0..part.chunk_count {
            let mut offset = [0; 8];
            file.read_exact(&mut offset)?;
            if u64::from_le_bytes(offset) > last {
                last = u64::from_le_bytes(offset);
                place_bytes = if part.blocks == BlockDescription::ScanLines { 4 } else { 16 };
            }
        }
    }
    // A chunk starts with its part's number if there are several, its place in the picture, and its size.
    let part_bytes = if meta.requirements.has_multiple_layers { 4 } else { 0 };
    let start = file.seek(SeekFrom::Start(last.saturating_add(part_bytes + place_bytes)))?;
    let mut size = [0; 4];
    file.read_exact(&mut size)?;
    Ok(start + 4 + u64::from(u32::from_le_bytes(size)))
}

fn explain(error: exr::error::Error) -> Error {
    match error {
        exr::error::Error::NotSupported(what) => {
            format!("the picture uses what cannot be read ({what}); export it as RGB with ZIP compression")
                .into()
        }
        _ => damaged(error),
    }
}
