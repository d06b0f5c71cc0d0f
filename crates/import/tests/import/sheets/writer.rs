//! Writes Aseprite files, as their specification lays them out.

use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};

pub const VISIBLE: u16 = 1;
pub const BACKGROUND: u16 = 8;
pub const REFERENCE: u16 = 64;

pub fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn dwords(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [words(&[text.len() as u16]), text.into()].concat()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn chunk(kind: u16, parts: &[Vec<u8>]) -> Vec<u8> {
    let body = parts.concat();
    [dwords(&[body.len() as u32 + 6]), words(&[kind]), body].concat()
}

/// Each frame is a list of chunks, and lasts 100 ms. Index 1 is transparent.
pub fn file([width, height]: [u16; 2], bits: u16, flags: u32, frames: &[Vec<Vec<u8>>]) -> Vec<u8> {
    let start = words(&[0, 0, 0xa5e0, frames.len() as u16, width, height, bits]);
    let mut bytes = [start, dwords(&[flags]), words(&[0; 5]), vec![1]].concat();
    bytes.resize(128, 0);
    for chunks in frames {
        let counts = [words(&[chunks.len() as u16, 100, 0]), dwords(&[chunks.len() as u32])].concat();
        bytes.extend(chunk(0xf1fa, &[counts, chunks.concat()]));
    }
    bytes
}

#[derive(Clone, Copy)]
pub struct Layer {
    pub flags: u16,
    /// 0 for an image, 1 for a group and 2 for a tilemap, which uses tileset 7.
    pub kind: u16,
    pub level: u16,
    pub mode: u16,
    pub opacity: u8,
}

pub const LAYER: Layer = Layer { flags: VISIBLE, kind: 0, level: 0, mode: 0, opacity: 255 };

pub fn layer(Layer { flags, kind, level, mode, opacity }: Layer) -> Vec<u8> {
    let fields = words(&[flags, kind, level, 0, 0, mode]);
    chunk(0x2004, &[fields, vec![opacity, 0, 0, 0], string("paint"), dwords(&[7])])
}

#[derive(Clone, Copy)]
pub struct Cel {
    pub layer: u16,
    pub x: i16,
    pub opacity: u8,
    pub z_index: i16,
}

pub fn on(layer: u16) -> Cel {
    Cel { layer, x: 0, opacity: 255, z_index: 0 }
}

impl Cel {
    fn with(self, kind: u16, content: &[Vec<u8>]) -> Vec<u8> {
        let (place, order) = (words(&[self.layer, self.x as u16, 0]), words(&[kind, self.z_index as u16]));
        chunk(0x2005, &[place, vec![self.opacity], order, vec![0; 5], content.concat()])
    }

    /// A compressed cel of one row.
    pub fn row<const N: usize>(self, pixels: &[[u8; N]]) -> Vec<u8> {
        self.with(2, &[words(&[pixels.len() as u16, 1]), zlib(pixels.as_flattened())])
    }

    pub fn raw_row<const N: usize>(self, pixels: &[[u8; N]]) -> Vec<u8> {
        self.with(0, &[words(&[pixels.len() as u16, 1]), pixels.as_flattened().to_vec()])
    }

    pub fn linked(self, frame: u16) -> Vec<u8> {
        self.with(1, &[words(&[frame])])
    }

    /// One row of tiles, whose three highest bits flip them along X, Y and the diagonal.
    pub fn tiles(self, tiles: &[u32]) -> Vec<u8> {
        let masks = dwords(&[0x1fff_ffff, 1 << 31, 1 << 30, 1 << 29]);
        self.with(3, &[words(&[tiles.len() as u16, 1, 32]), masks, vec![0; 10], zlib(&dwords(tiles))])
    }
}

/// Tileset 7, of tiles of 2 by 2 pixels.
pub fn tileset(tiles: &[[[u8; 4]; 4]]) -> Vec<u8> {
    let data = zlib(tiles.as_flattened().as_flattened());
    let header = [dwords(&[7, 6, tiles.len() as u32]), words(&[2, 2]), vec![0; 16]].concat();
    chunk(0x2023, &[header, string(""), dwords(&[data.len() as u32]), data])
}

pub fn palette(first: u32, colors: &[[u8; 4]]) -> Vec<u8> {
    let entries = colors.iter().flat_map(|color| [words(&[1]), color.to_vec(), string("ink")].concat());
    chunk(0x2019, &[dwords(&[300, first, first + colors.len() as u32 - 1, 0, 0]), entries.collect()])
}

/// Each tag has a name, its first and last frame, a direction and a repeat count.
pub fn tags(tags: &[(&str, [u16; 2], u8, u16)]) -> Vec<u8> {
    let entries = tags.iter().flat_map(|(name, range, direction, repeat)| {
        [words(range), vec![*direction], words(&[*repeat]), vec![0; 10], string(name)].concat()
    });
    chunk(0x2018, &[words(&[tags.len() as u16]), vec![0; 8], entries.collect()])
}

/// Flag 1 adds a centre to each key, and flag 2 a pivot.
pub fn slice(name: &str, flags: u32, keys: &[&[u32]]) -> Vec<u8> {
    chunk(0x2022, &[dwords(&[keys.len() as u32, flags, 0]), string(name), dwords(&keys.concat())])
}
