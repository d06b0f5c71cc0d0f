//! Reads the header, the frames and the chunks of an Aseprite file.

use std::{collections::BTreeMap, rc::Rc};

use fusee_assets::{SheetSlice, SliceKey};
use fusee_base::Result;
use fusee_math::IVec2;

use super::{
    blend::Mode,
    document::{Cel, Content, Document, Encoding, Frame, Layer, Palette, TileFormat, Tileset},
    fields::{Fields, damaged},
};
use crate::sheets::{
    draft::{RangeTag, USUAL_SECONDS},
    limits::{Limit, SLICES, TAGGED_FRAMES, check_frame_size},
};

const LAYERS: Limit = Limit(4096, "layers");
const DEPTH: Limit = Limit(64, "groups within each other");

pub fn document(bytes: &[u8]) -> Result<Document<'_>> {
    if bytes.get(4..6) != Some(&[0xe0, 0xa5][..]) {
        return Err("not an Aseprite file; save it from Aseprite as .aseprite".into());
    }
    let mut file = Fields(bytes);
    let mut header = Fields(&file.take(128)?[6..]);
    let (frames, size, bits, flags) = (header.word()?, header.word_size()?, header.word()?, header.dword()?);
    let usual_milliseconds = header.word()?;
    header.take(8)?;
    check_frame_size(size)?;
    if frames == 0 || ![8, 16, 32].contains(&bits) {
        return Err(damaged(format_args!("the header gives {frames} frames of {bits} bits a pixel")));
    }
    let mut document = Document {
        size,
        bytes_per_pixel: usize::from(bits / 8),
        transparent_index: header.byte()?,
        has_layer_opacity: flags & 1 != 0,
        composes_groups: flags & 2 != 0,
        layers: Vec::new(),
        frames: Vec::new(),
        tilesets: BTreeMap::new(),
        tags: Vec::new(),
        slices: Vec::new(),
    };
    let mut has_new_palette = false;
    for _ in 0..frames {
        let frame = read_frame(file.block()?, usual_milliseconds, &mut has_new_palette, &mut document)?;
        document.frames.push(frame);
    }
    Ok(document)
}

fn read_frame<'a>(
    mut fields: Fields<'a>,
    usual_milliseconds: u16,
    has_new_palette: &mut bool,
    document: &mut Document<'a>,
) -> Result<Frame<'a>> {
    if fields.word()? != 0xf1fa {
        return Err(damaged(format_args!("frame {} is damaged", document.frames.len())));
    }
    let (old_count, milliseconds, _, count) =
        (fields.word()?, fields.word()?, fields.word()?, fields.dword()?);
    let milliseconds = [milliseconds, usual_milliseconds].into_iter().find(|&milliseconds| milliseconds > 0);
    let mut frame = Frame {
        seconds: milliseconds.map_or(USUAL_SECONDS, |milliseconds| f64::from(milliseconds) / 1000.0),
        palette: document.frames.last().map_or_else(|| Rc::new([[0; 4]; 256]), |last| last.palette.clone()),
        cels: BTreeMap::new(),
    };
    for _ in 0..if count == 0 { old_count.into() } else { count } {
        let mut chunk = fields.block()?;
        match chunk.word()? {
            0x0004 if !*has_new_palette => read_old_palette(chunk, false, Rc::make_mut(&mut frame.palette))?,
            0x0011 if !*has_new_palette => read_old_palette(chunk, true, Rc::make_mut(&mut frame.palette))?,
            0x2004 => read_layer(chunk, document)?,
            0x2005 => frame.cels.extend(read_cel(chunk, document)?),
            0x2018 => read_tags(chunk, &mut document.tags)?,
            0x2019 => {
                *has_new_palette = true;
                read_palette(chunk, Rc::make_mut(&mut frame.palette))?;
            }
            0x2022 => {
                SLICES.check(document.slices.len() + 1)?;
                document.slices.push(read_slice(chunk)?);
            }
            0x2023 => _ = document.tilesets.insert(chunk.dword()?, read_tileset(chunk)?),
            _ => {}
        }
    }
    Ok(frame)
}

fn read_old_palette(mut chunk: Fields, has_six_bits: bool, palette: &mut Palette) -> Result {
    let mut index = 0;
    for _ in 0..chunk.word()? {
        index += usize::from(chunk.byte()?);
        // A count of 0 stands for 256.
        for _ in 0..=chunk.byte()?.wrapping_sub(1) {
            let widened = |level: u8| if has_six_bits { (level << 2) | (level >> 4) } else { level };
            let [red, green, blue] = chunk.array()?.map(widened);
            if let Some(entry) = palette.get_mut(index) {
                *entry = [red, green, blue, 255];
            }
            index += 1;
        }
    }
    Ok(())
}

fn read_palette(mut chunk: Fields, palette: &mut Palette) -> Result {
    let (_, first, last, _) = (chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.take(8)?);
    // A palette may be longer, but no pixel can refer to the rest.
    for entry in palette.iter_mut().take(last.min(255) as usize + 1).skip(first as usize) {
        let has_name = chunk.word()? & 1 != 0;
        *entry = chunk.array()?;
        if has_name {
            chunk.string()?;
        }
    }
    Ok(())
}

fn read_layer(mut chunk: Fields, document: &mut Document) -> Result {
    const VISIBLE: u16 = 1;
    const BACKGROUND: u16 = 8;
    const REFERENCE: u16 = 64;
    const GROUP: u16 = 1;
    const TILEMAP: u16 = 2;
    let (flags, kind, level, _) = (chunk.word()?, chunk.word()?, chunk.word()?, chunk.take(4)?);
    let (mode, opacity, _, name) = (chunk.word()?, chunk.byte()?, chunk.take(3)?, chunk.string()?);
    let layers = &mut document.layers;
    LAYERS.check(layers.len() + 1)?;
    DEPTH.check(level)?;
    let parent = layers.iter().rposition(|layer| layer.level < level && layer.is_group);
    let (is_background, is_group) = (flags & BACKGROUND != 0, kind == GROUP);
    let blends = !is_background && (!is_group || document.composes_groups);
    let mode = if blends { Mode::numbered(mode) } else { Some(Mode::Normal) };
    layers.push(Layer {
        level,
        parent,
        is_shown: flags & (VISIBLE | REFERENCE) == VISIBLE
            && parent.is_none_or(|group| layers[group].is_shown),
        is_background,
        is_group,
        mode: mode
            .ok_or_else(|| format!("the layer {name:?} has an unknown blend mode; choose another one"))?,
        opacity: if blends && document.has_layer_opacity { opacity } else { 255 },
        tileset: (kind == TILEMAP).then(|| chunk.dword()).transpose()?,
        name,
    });
    Ok(())
}

/// Returns the cel with the index of its layer, or `None` for a link to an empty cel.
fn read_cel<'a>(mut chunk: Fields<'a>, document: &Document<'a>) -> Result<Option<(usize, Cel<'a>)>> {
    let (layer, corner) = (usize::from(chunk.word()?), IVec2::new(chunk.short()?, chunk.short()?));
    let (opacity, kind, z_index, _) = (chunk.byte()?, chunk.word()?, chunk.short()?, chunk.take(5)?);
    if layer >= document.layers.len() {
        return Err(damaged(format_args!("a cel is on layer {layer}, which is not there")));
    }
    let content = if kind == 1 {
        let linked = document.frames.get(usize::from(chunk.word()?));
        let linked =
            linked.ok_or_else(|| damaged("a cel is linked to a frame that does not come before it"))?;
        linked.cels.get(&layer).map(|cel| cel.content)
    } else {
        let size = chunk.word_size()?;
        let encoding = match kind {
            0 => Encoding::Raw,
            2 => Encoding::Compressed,
            3 => Encoding::Tiles(read_tile_format(&mut chunk)?),
            _ => {
                return Err(
                    format!("a cel is of the unknown type {kind}; export a sprite sheet instead").into()
                );
            }
        };
        (size.min_element() > 0).then_some(Content { size, encoding, data: chunk.0 })
    };
    Ok(content.map(|content| (layer, Cel { corner, opacity, z_index, content })))
}

fn read_tile_format(chunk: &mut Fields) -> Result<TileFormat> {
    let bits = chunk.word()?;
    if ![8, 16, 32].contains(&bits) {
        return Err(damaged(format_args!("a tilemap has {bits} bits a tile")));
    }
    let (id, flip_x, flip_y, flip_diagonal) =
        (chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.dword()?);
    chunk.take(10)?;
    Ok(TileFormat { bytes: usize::from(bits / 8), id, flip_x, flip_y, flip_diagonal })
}

/// Reads what follows the tileset's ID.
fn read_tileset(mut chunk: Fields<'_>) -> Result<Tileset<'_>> {
    const LINKS_TO_FILE: u32 = 1;
    const HAS_TILES: u32 = 2;
    const FIRST_IS_EMPTY: u32 = 4;
    let (flags, count, tile_size) = (chunk.dword()?, chunk.dword()?, chunk.word_size()?);
    chunk.take(16)?;
    chunk.string()?;
    chunk.take(if flags & LINKS_TO_FILE != 0 { 8 } else { 0 })?;
    if tile_size.min_element() == 0 {
        return Err(damaged("a tileset's tiles have no size"));
    }
    let data = (flags & HAS_TILES != 0).then(|| chunk.dword().and_then(|length| chunk.take(length as usize)));
    Ok(Tileset { tile_size, count, is_first_empty: flags & FIRST_IS_EMPTY != 0, data: data.transpose()? })
}

fn read_tags(mut chunk: Fields, tags: &mut Vec<RangeTag>) -> Result {
    let (count, _) = (chunk.word()?, chunk.take(8)?);
    TAGGED_FRAMES.check(tags.len() + usize::from(count))?;
    for _ in 0..count {
        let (first, last, direction, passes) = (chunk.word()?, chunk.word()?, chunk.byte()?, chunk.word()?);
        chunk.take(10)?;
        tags.push(RangeTag {
            name: chunk.string()?,
            first: first.into(),
            last: last.into(),
            is_reversed: matches!(direction, 1 | 3),
            is_ping_pong: matches!(direction, 2 | 3),
            passes,
        });
    }
    Ok(())
}

fn read_slice(mut chunk: Fields) -> Result<SheetSlice> {
    let (count, flags, _, name) = (chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.string()?);
    let mut keys = Vec::new();
    for _ in 0..count {
        keys.push(SliceKey {
            frame: chunk.dword()? as usize,
            corner: chunk.point()?,
            size: chunk.size()?,
            center: if flags & 1 != 0 { Some((chunk.point()?, chunk.size()?)) } else { None },
            pivot: if flags & 2 != 0 { Some(chunk.point()?.as_vec2()) } else { None },
        });
    }
    Ok(SheetSlice { name, keys })
}
