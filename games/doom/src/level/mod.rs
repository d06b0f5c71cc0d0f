//! A map, with the lookup tables that are built once for it. Nothing here changes in play.

mod floors;
mod lines;

use std::collections::BTreeSet;

use fusee::{assets::Asset, prelude::*};

use self::floors::Floors;
use crate::{
    data::{Action, Kind, SectorPlane, SectorType, Special},
    wad::{
        Name, Wad,
        map::{Line, Map, Sector, Thing},
    },
};

/// The side of a cell in the grids that find lines, floors and actors.
pub const CELL_SIZE: f32 = 128.0;
/// Limits a grid's memory, at over sixty times what Freedoom's largest map needs.
const MOST_OCCUPANCY: usize = 1 << 23;
const PLAYER_STARTS: [u16; 4] = [1, 2, 3, 4];
const DEATHMATCH_START: u16 = 11;
/// A conveyor's speed in units a second, for each unit of its line's length.
const CONVEYING: f32 = 35.0 / 32.0;

#[derive(Default)]
pub struct Level {
    pub name: Name,
    pub things: Vec<Thing>,
    pub lines: Vec<Line>,
    pub sectors: Vec<Sector>,
    /// One for each sector.
    pub areas: Vec<Area>,
    /// One for each line.
    pub actions: Vec<Option<Action>>,
    pub bounds: Rect,
    /// Finds the indices of lines by position, as the original's blockmap does.
    line_grid: SpatialGrid<usize>,
    floors: Floors,
}

/// What is known of a sector from the lines around it.
#[derive(Clone, Default)]
pub struct Area {
    pub lines: Vec<usize>,
    pub bounds: Rect,
    pub triangles: Vec<[Vec2; 3]>,
    /// The floor's slope. At (x, y), the floor lies above the sector's height by the dot product of this and (x, y, 1).
    pub slope: Vec3,
    /// The velocity of its conveyor.
    pub carries: Vec2,
    /// The sectors whose light falls on its floor and on its ceiling.
    pub lit_by: [usize; 2],
}

#[derive(Serialize, Deserialize)]
pub struct LevelOf(pub Handle<Wad>, pub Name);

impl Recipe for LevelOf {
    type Asset = Level;

    fn build(&self, builder: &mut Builder) -> Result<Level> {
        Level::new(builder.get(self.0).map(self.1)?)
    }
}

impl Asset for Level {
    fn placeholder(_: &mut Builder) -> Self {
        Self::default()
    }

    fn bytes(&self) -> usize {
        2 * size_of_val(&self.lines[..])
    }
}

impl Level {
    pub fn new(map: Map) -> Result<Self> {
        let origin = map.origin.clone();
        Self::build(map).about(origin)
    }

    fn build(Map { name, origin, things, lines, sectors }: Map) -> Result<Self> {
        let mut areas: Vec<_> =
            (0..sectors.len()).map(|own| Area { lit_by: [own; 2], ..Area::default() }).collect();
        for (index, line) in lines.iter().enumerate() {
            areas[line.front.sector].lines.push(index);
            if let Some(back) = line.beyond(line.front.sector) {
                areas[back].lines.push(index);
            }
        }
        for area in &mut areas {
            area.bounds = around(area.lines.iter().map(|&line| &lines[line]));
        }
        let bounds = around(&lines);
        let mut level = Self {
            name,
            actions: lines.iter().map(|line| (line.kind != 0).then(|| Action::of(line.kind))?).collect(),
            line_grid: grid_of(bounds, lines.iter().map(|line| [line.from, line.to]))?,
            floors: Floors::new(&origin, &lines, &mut areas, bounds)?,
            things,
            lines,
            sectors,
            areas,
            bounds,
        };
        level.apply_standing_actions();
        level.start(0).ok_or("it has no place for a player to start; add one in a map editor")?;
        Ok(level)
    }

    fn apply_standing_actions(&mut self) {
        for (line, action) in self.lines.iter().zip(&self.actions) {
            let tagged = || tagged(&self.sectors, line.tag);
            match action.map(|action| action.does) {
                Some(Special::LendLight(slab)) => {
                    for own in tagged() {
                        self.areas[own].lit_by[usize::from(slab == SectorPlane::Ceiling)] = line.front.sector;
                    }
                }
                Some(Special::Convey) => {
                    tagged().for_each(|own| self.areas[own].carries += (line.to - line.from) * CONVEYING);
                }
                Some(Special::Slope) => {
                    let area = &mut self.areas[line.front.sector];
                    let corners = area.triangles.iter().flatten();
                    let depth = corners.map(|&corner| line.height_of(corner)).fold(1.0, f32::max);
                    let floor = |sector: usize| self.sectors[sector].floor;
                    let rise = floor(line.back.unwrap_or(line.front).sector) - floor(line.front.sector);
                    let gradient = -line.normal() * rise / depth;
                    area.slope = gradient.extend(rise - gradient.dot(line.from));
                }
                _ => {}
            }
        }
    }

    /// Returns the start of a player, counted from 0. Of several starts for one player, the last is the real one.
    pub fn start(&self, player: usize) -> Option<&Thing> {
        let of_kind = |kind| self.things.iter().filter(move |thing| thing.kind == kind);
        (of_kind(PLAYER_STARTS[player % PLAYER_STARTS.len()]).next_back())
            .or_else(|| of_kind(DEATHMATCH_START).nth(player))
            .or_else(|| self.things.iter().find(|thing| is_start(thing.kind)))
    }

    pub fn deathmatch_starts(&self) -> impl Iterator<Item = &Thing> {
        self.things.iter().filter(|thing| thing.kind == DEATHMATCH_START)
    }

    /// Returns the type numbers of the map's things, lines and sectors that this game does not support.
    pub fn unsupported(&self) -> BTreeSet<u16> {
        let things = self.things.iter().map(|thing| thing.kind);
        let lines = self.lines.iter().zip(&self.actions).filter(|(_, action)| action.is_none());
        let things = things.filter(|&kind| !is_start(kind) && Kind::numbered(kind).is_none());
        let sectors = self.sectors.iter().map(|sector| sector.kind);
        let sectors = sectors.filter(|&kind| kind > 255 || SectorType::of(kind).is_none());
        things.chain(lines.map(|(line, _)| line.kind)).chain(sectors).filter(|&kind| kind != 0).collect()
    }

    pub fn tagged(&self, tag: u16) -> impl Iterator<Item = usize> {
        tagged(&self.sectors, tag)
    }

    /// Returns the sector on the other side of each of a sector's lines.
    pub fn neighbors(&self, sector: usize) -> impl Iterator<Item = usize> {
        self.areas[sector].lines.iter().filter_map(move |&line| self.lines[line].beyond(sector))
    }

    /// Returns the sector that holds a point, or `None` outside the level.
    pub fn sector_at(&self, point: Vec2) -> Option<usize> {
        self.floors.sector_at(point)
    }

    /// Returns the lines within `radius`, and maybe some that are a little further away.
    pub fn lines_near(&self, center: Vec2, radius: f32) -> impl Iterator<Item = usize> {
        self.line_grid.in_rect(square(center, radius)).copied()
    }

    /// Casts a ray, and calls `visit` with each line that it crosses and the fraction of the way to it. Lines come
    /// roughly in order, and some twice. `visit` returns the fraction beyond which it needs no more lines.
    pub fn cross(&self, from: Vec2, to: Vec2, mut visit: impl FnMut(usize, f32) -> f32) {
        let mut limit = 1.0_f32;
        for (entry, &line) in self.line_grid.along_segment(from, to) {
            if entry > limit {
                return;
            }
            if let Some(fraction) = self.lines[line].crossing(from, to).filter(|&it| it <= limit) {
                limit = limit.min(visit(line, fraction));
            }
        }
    }

    /// Returns the lines that a segment crosses, in order, once each.
    pub fn crossed(&self, from: Vec2, to: Vec2) -> Vec<usize> {
        let mut found = Vec::new();
        self.cross(from, to, |line, fraction| {
            found.push((fraction, line));
            1.0
        });
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.dedup();
        found.into_iter().map(|(_, line)| line).collect()
    }
}

/// Makes a grid that finds the indices of convex shapes.
fn grid_of<const N: usize>(
    bounds: Rect,
    shapes: impl Iterator<Item = [Vec2; N]>,
) -> Result<SpatialGrid<usize>> {
    let mut grid = SpatialGrid::new(bounds.grown(1.0), CELL_SIZE);
    for (index, corners) in shapes.enumerate() {
        grid.insert_polygon(&corners, index);
        if grid.occupancy() > MOST_OCCUPANCY {
            return Err("it has too many long lines to be played; simplify it in a map editor".into());
        }
    }
    Ok(grid)
}

/// The bounds of a circle.
pub fn square(center: Vec2, radius: f32) -> Rect {
    Rect { min: center - radius, max: center + radius }
}

fn is_start(kind: u16) -> bool {
    PLAYER_STARTS.contains(&kind) || kind == DEATHMATCH_START
}

/// Returns the sectors with a tag. The tag 0 matches none.
fn tagged(sectors: &[Sector], tag: u16) -> impl Iterator<Item = usize> {
    (0..sectors.len()).filter(move |&sector| tag != 0 && sectors[sector].tag == tag)
}

fn around<'a>(lines: impl IntoIterator<Item = &'a Line>) -> Rect {
    let boxes =
        lines.into_iter().map(|line| Rect { min: line.from.min(line.to), max: line.from.max(line.to) });
    boxes.reduce(|a, b| Rect { min: a.min.min(b.min), max: a.max.max(b.max) }).unwrap_or_default()
}
