//! Reads the projects and level files of the LDtk editor.

mod arrangement;
mod entities;
mod fields;
mod fitting;
mod ids;
mod json;
mod layers;
mod levels;
mod project;
mod tilesets;

use std::{cell::Cell, collections::BTreeMap};

use fusee_assets::{Builder, TileMap};
use fusee_base::Result;
use fusee_math::Vec2;

use self::{arrangement::Placed, json::Project, tilesets::Tilesets};

/// The most bytes that may be read for a project, and the most memory that its maps may take.
const MOST_BYTES: usize = 1 << 30;

/// Counts the bytes that a project takes.
#[derive(Default)]
struct Budget(Cell<usize>);

impl Budget {
    /// Counts this many values. Call it before taking the memory or the time.
    fn spend<T>(&self, count: usize) -> Result {
        self.0.update(|spent| spent.saturating_add(count.saturating_mul(size_of::<T>())));
        if self.0.get() > MOST_BYTES {
            return Err(
                format!("the project is over the limit of {} MiB; split it up", MOST_BYTES >> 20).into()
            );
        }
        Ok(())
    }
}

/// What the maps of one project are made from.
struct MapMaker<'a> {
    project: &'a Project,
    tilesets: Tilesets,
    /// The object id of each entity, by iid.
    ids: BTreeMap<String, u32>,
    /// The project's path in the assets folder, which its file fields are relative to.
    path: String,
    budget: Budget,
}

pub fn import(bytes: &[u8], builder: &mut Builder) -> Result<TileMap> {
    let budget = Budget::default();
    let project::Opened { project, name, only } = project::open(bytes, builder, &budget)?;
    let levels = arrangement::arrange(&project)?;
    let wanted: Vec<_> =
        levels.iter().filter(|placed| only.is_none_or(|uid| placed.level.uid == uid)).collect();
    let maker = MapMaker {
        project: &project,
        tilesets: Tilesets::load(&project, &wanted, &name, builder, &budget)?,
        ids: ids::by_iid(&wanted),
        path: crate::common::linked::beside(&builder.path().to_string_lossy().replace('\\', "/"), &name),
        budget,
    };
    if only.is_some() {
        return maker.map(&wanted[..1], |_| Vec2::ZERO);
    }
    let mut map = maker.map(&wanted, |placed| placed.in_project)?;
    for placed in &levels {
        let Placed { world, level, .. } = placed;
        let name = if project.worlds.len() > 1 {
            &format!("{world}/{}", level.identifier)
        } else {
            &level.identifier
        };
        let own = maker.map(&[placed], |_| Vec2::ZERO)?;
        map.level_maps.insert(level.iid.clone(), builder.add_named(name, own));
    }
    for world in project.worlds.iter().map(|world| &world.identifier).filter(|name| !name.is_empty()) {
        let members: Vec<_> = levels.iter().filter(|placed| placed.world == world).collect();
        let own = maker.map(&members, |placed| placed.in_world)?;
        map.world_maps.insert(world.clone(), builder.add_named(format!("{world}/"), own));
    }
    Ok(map)
}
