//! Finds where each level lies, and which levels it touches.

use std::collections::BTreeMap;

use fusee_assets::Neighbour;
use fusee_base::Result;
use fusee_math::{IVec2, Vec2, ivec2, vec2};

use super::json::{self, FARTHEST, Layout, Level, Pair, Project, World};

/// Worlds are put below each other, at least this far apart and at a multiple of it, so that their grids line up.
const WORLD_GAP: f32 = 960.0;

pub struct Placed<'a> {
    pub level: &'a Level,
    pub world: &'a str,
    /// The top left corner in the level's world, and in the map of all worlds.
    pub in_world: Vec2,
    pub in_project: Vec2,
    pub neighbours: Vec<Neighbour>,
}

impl Level {
    pub fn size(&self) -> Vec2 {
        vec2(self.px_wid.0 as f32, self.px_hei.0 as f32)
    }
}

pub fn arrange(project: &Project) -> Result<Vec<Placed<'_>>> {
    let (mut all, mut floor) = (Vec::new(), None::<f32>);
    for world in &project.worlds {
        let mut levels = arrange_world(world);
        let top = levels.iter().map(|placed| placed.in_world.y).fold(f32::MIN, f32::max);
        let drop = floor.map_or(0.0, |floor| ((floor - top) / WORLD_GAP - 1.0).floor() * WORLD_GAP);
        for placed in &mut levels {
            placed.in_project.y += drop;
            let end = placed.in_project + placed.level.size() * vec2(1.0, -1.0);
            if f64::from(end.abs().max_element()) > FARTHEST {
                let name = &placed.level.identifier;
                return Err(
                    format!("the level {name:?} is over {FARTHEST} pixels from the origin; move it").into()
                );
            }
            floor = Some(floor.map_or(end.y, |floor| floor.min(end.y)));
        }
        all.append(&mut levels);
    }
    Ok(all)
}

/// In a linear layout, LDtk gives no positions and no neighbours. Those levels follow each other with no gap.
fn arrange_world(world: &World) -> Vec<Placed<'_>> {
    let step = match world.world_layout {
        Some(Layout::LinearHorizontal) => Some(IVec2::X),
        Some(Layout::LinearVertical) => Some(IVec2::NEG_Y),
        Some(Layout::Free | Layout::GridVania) | None => None,
    };
    let by_iid: BTreeMap<_, _> = world.levels.iter().map(|level| (&*level.iid, level)).collect();
    let mut next = Vec2::ZERO;
    let mut levels = Vec::new();
    for (index, level) in world.levels.iter().enumerate() {
        let (corner, neighbours) = match step {
            Some(step) => {
                let corner = next;
                next += level.size() * step.as_vec2();
                let beside = |index, direction| Some(neighbour(world.levels.get(index)?, direction, 0));
                let both = [beside(index.wrapping_sub(1), -step), beside(index + 1, step)];
                (corner, both.into_iter().flatten().collect())
            }
            None => {
                let neighbours =
                    level.neighbours.iter().filter_map(|listed| listed_neighbour(listed, &by_iid));
                (Pair(level.world_x, level.world_y).upright(), neighbours.collect())
            }
        };
        levels.push(Placed {
            level,
            world: &world.identifier,
            in_world: corner,
            in_project: corner,
            neighbours,
        });
    }
    levels
}

fn listed_neighbour(listed: &json::Neighbour, levels: &BTreeMap<&str, &Level>) -> Option<Neighbour> {
    let iid = listed.level_iid.clone().or_else(|| listed.level_uid.map(|uid| uid.0.to_string()))?;
    let axis = |more, less| i32::from(listed.dir.contains(more)) - i32::from(listed.dir.contains(less));
    Some(neighbour(levels.get(&*iid)?, ivec2(axis('e', 'w'), axis('n', 's')), axis('>', '<')))
}

fn neighbour(level: &Level, direction: IVec2, rise: i32) -> Neighbour {
    Neighbour { name: level.identifier.clone(), iid: level.iid.clone(), direction, rise }
}
