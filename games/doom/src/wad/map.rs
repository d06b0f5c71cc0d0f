//! A map as its file has it. The node builder's lumps are not read.

use fusee::prelude::*;

use super::{Fields, Lump, Name, Wad};

const NO_SIDE: u16 = 0xffff;
const MOST_RECORDS: usize = 1 << 16;
const LUMPS: [&str; 12] = [
    "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS", "REJECT",
    "BLOCKMAP", "BEHAVIOR", "TEXTMAP",
];

pub struct Map {
    pub name: Name,
    /// The map's file and name, for error messages.
    pub origin: String,
    pub things: Vec<Thing>,
    pub lines: Vec<Line>,
    pub sectors: Vec<Sector>,
}

#[derive(Clone, Copy)]
pub struct Thing {
    pub position: Vec2,
    /// Radians, counter-clockwise from east.
    pub angle: f32,
    pub kind: u16,
    pub flags: u16,
}

impl Thing {
    pub const DEAF: u16 = 8;
    pub const NOT_ALONE: u16 = 16;
}

#[derive(Clone, Copy)]
pub struct Line {
    pub from: Vec2,
    pub to: Vec2,
    pub flags: u16,
    pub kind: u16,
    pub tag: u16,
    /// The side to the right, when looking from `from` to `to`.
    pub front: Side,
    pub back: Option<Side>,
}

impl Line {
    pub const BLOCKS: u16 = 1;
    pub const BLOCKS_MONSTERS: u16 = 2;
    pub const UPPER_UNPEGGED: u16 = 8;
    pub const LOWER_UNPEGGED: u16 = 16;
    pub const SECRET: u16 = 32;
    pub const MUFFLES: u16 = 64;
    pub const UNMAPPED: u16 = 128;
    pub const MAPPED: u16 = 256;
    pub const PASSES_USE: u16 = 512;

    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }
}

#[derive(Clone, Copy)]
pub struct Side {
    pub offset: Vec2,
    pub upper: Name,
    pub lower: Name,
    pub middle: Name,
    pub sector: usize,
}

pub struct Sector {
    pub floor: f32,
    pub ceiling: f32,
    pub floor_flat: Name,
    pub ceiling_flat: Name,
    /// The light level, from 0 to 255.
    pub light: f32,
    pub kind: u16,
    pub tag: u16,
}

pub const SKY: Name = Name::new("F_SKY1");

impl Wad {
    pub fn map(&self, name: Name) -> Result<Map> {
        if self.files.is_empty() {
            return Err(format!("map {name} cannot be played without its WAD files; put them back").into());
        }
        let Some(&marker) = self.maps.get(&name) else {
            let files: Vec<_> = self.files.iter().map(|file| file.name.as_str()).collect();
            let maps: Vec<_> = self.maps().take(100).map(|map| map.to_string()).collect();
            let (files, maps) = (files.join(", "), maps.join(" "));
            return Err(format!("{files}: there is no map {name}; choose one of: {maps}").into());
        };
        let file = self.lumps[marker].file;
        let is_its_own = |lump: &&Lump| lump.file == file && LUMPS.contains(&lump.name.as_str());
        let lumps = self.lumps[marker + 1..].iter().take_while(is_its_own);
        let find = |name: &str| {
            lumps.clone().find(|lump| lump.name.as_str() == name).map(|lump| self.contents(lump))
        };
        let origin = format!("{}: map {name}", self.files[file].name);
        read(name, origin.clone(), &find).about(origin)
    }
}

fn read<'a>(name: Name, origin: String, find: &impl Fn(&str) -> Option<&'a [u8]>) -> Result<Map> {
    for (lump, format) in [("BEHAVIOR", "Hexen"), ("TEXTMAP", "UDMF")] {
        if find(lump).is_some() {
            let fault =
                format!("it is in the {format} format, which cannot be played; save it in the Doom format");
            return Err(fault.into());
        }
    }
    let records = |name: &str, size: usize| -> Result<Vec<&[u8]>> {
        let lump =
            find(name).ok_or_else(|| format!("it has no {name} lump; save it again in a map editor"))?;
        if lump.len() / size > MOST_RECORDS {
            let fault = format!("its {name} lump is over the limit of {MOST_RECORDS} entries; split the map");
            return Err(fault.into());
        }
        Ok(lump.chunks_exact(size).collect())
    };
    let (vertices, sides) = (records("VERTEXES", 4)?, records("SIDEDEFS", 30)?);
    let sectors: Vec<_> = records("SECTORS", 26)?.into_iter().map(sector).collect();
    let mut lines = Vec::new();
    for (number, line) in records("LINEDEFS", 14)?.into_iter().enumerate() {
        let within = |what: &str, index: u16, count: usize| {
            let fault = || {
                format!("line {number} has {what} {index}, but there are {count}; mend it in a map editor")
            };
            (usize::from(index) < count).then_some(usize::from(index)).ok_or_else(fault)
        };
        let vertex =
            |at| within("vertex", line.u16_at(at), vertices.len()).map(|index| point(vertices[index]));
        let side = |at| -> Result<_> {
            if line.u16_at(at) == NO_SIDE {
                return Ok(None);
            }
            let side = sides[within("side", line.u16_at(at), sides.len())?];
            let sector = within("sector", side.u16_at(28), sectors.len())?;
            let [upper, lower, middle] = [4, 12, 20].map(|at| side.name_at(at));
            Ok(Some(Side { offset: point(side), upper, lower, middle, sector }))
        };
        let (from, to, front, back) = match (vertex(0)?, vertex(2)?, side(10)?, side(12)?) {
            (from, to, Some(front), back) if from != to => (from, to, front, back),
            (to, from, None, Some(only)) if from != to => (from, to, only, None),
            _ => continue,
        };
        let [flags, kind, tag] = [4, 6, 8].map(|at| line.u16_at(at));
        lines.push(Line { from, to, flags, kind, tag, front, back });
    }
    if lines.is_empty() {
        return Err("it has no lines; draw a room in a map editor".into());
    }
    Ok(Map { name, origin, things: records("THINGS", 10)?.into_iter().map(thing).collect(), lines, sectors })
}

fn point(record: &[u8]) -> Vec2 {
    vec2(record.units_at(0), record.units_at(2))
}

fn thing(record: &[u8]) -> Thing {
    let angle = record.units_at(4).rem_euclid(360.0).to_radians();
    Thing { position: point(record), angle, kind: record.u16_at(6), flags: record.u16_at(8) }
}

fn sector(record: &[u8]) -> Sector {
    Sector {
        floor: record.units_at(0),
        ceiling: record.units_at(2),
        floor_flat: record.name_at(4),
        ceiling_flat: record.name_at(12),
        light: record.units_at(20).clamp(0.0, 255.0),
        kind: record.u16_at(22),
        tag: record.u16_at(24),
    }
}
