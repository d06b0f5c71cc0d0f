//! Splits a file into its JSON and, for a GLB, its binary chunk.

use fusee_assets::{Builder, limits::Budget};
use fusee_base::{Error, Result, files};

use super::{cut_short, damaged, extensions, from_json, json};

const NOT_GLTF: &str = "this is not a glTF or GLB file; export the model as glTF 2.0";

pub fn parse<'a>(bytes: &'a [u8], builder: &mut Builder) -> Result<(json::Root, Option<&'a [u8]>)> {
    if bytes.is_empty() {
        return Err(damaged("the file is empty"));
    }
    let (text, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    let text = files::lossy_text_of(text);
    // Some exporters pad the JSON chunk with zeros instead of spaces.
    let text = text.trim_end_matches('\0');
    if !text.trim_ascii_start().starts_with('{') {
        return Err(NOT_GLTF.into());
    }
    // Each object takes far more memory than its two bytes of text.
    Budget::new(2_000_000, "JSON objects").check(text.matches('{').count())?;
    check(&from_json(text)?)?;
    let mut root: json::Root = from_json(text)?;
    let mut channels = root.animations.iter().flat_map(|animation| &animation.channels);
    if channels.any(|channel| channel.target.extensions.animation_pointer.is_some()) {
        root.for_pointers = from_json(text)?;
    }
    for fault in extensions::check_used(&root, text, binary.is_some())? {
        builder.report(fault);
    }
    Ok((root, binary))
}

fn check(header: &json::Header) -> Result {
    let version = &header.asset.as_ref().ok_or(NOT_GLTF)?.version;
    if version.split('.').next() != Some("2") {
        return Err(other_version(version));
    }
    extensions::check_required(&header.extensions_required)
}

fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    const HEADER: usize = 12;
    let version = number_at(bytes, 4)?;
    if version != 2 {
        return Err(other_version(&format!("{version}.0")));
    }
    let mut rest = bytes.get(HEADER..number_at(bytes, 8)?).ok_or_else(cut_short)?;
    let (mut text, mut binary) = (None, None);
    while !rest.is_empty() {
        let length = number_at(rest, 0)?;
        let (header, body) = rest.split_at_checked(8).ok_or_else(cut_short)?;
        let (chunk, after) = body.split_at_checked(length).ok_or_else(cut_short)?;
        match &header[4..] {
            b"JSON" => text = text.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        rest = after;
    }
    Ok((text.ok_or_else(|| damaged("the GLB file has no JSON chunk"))?, binary))
}

fn number_at(bytes: &[u8], offset: usize) -> Result<usize> {
    let number = bytes.get(offset..).and_then(<[u8]>::first_chunk).ok_or_else(cut_short)?;
    Ok(u32::from_le_bytes(*number) as usize)
}

fn other_version(version: &str) -> Error {
    format!("this is glTF {}, which is not supported; export the model as glTF 2.0", version.escape_debug())
        .into()
}
