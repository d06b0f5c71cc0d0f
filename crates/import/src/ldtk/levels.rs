//! Makes a map of some of a project's levels.

use fusee_assets::{MapLevel, Neighbour, Stamp, TileMap};
use fusee_base::{Context, Result};
use fusee_math::{Rect, Vec2, vec2};

use super::{
    MapMaker, Placed,
    fields::PointGrid,
    fitting::{from_corner, repeated},
    json::{Level, Pair},
    tilesets::region,
};

impl MapMaker<'_> {
    /// Makes a map with each level's top left corner where `corner` says.
    pub fn map(&self, levels: &[&Placed], corner: impl Fn(&Placed) -> Vec2) -> Result<TileMap> {
        let mut map = self.tilesets.blank.clone();
        for placed in levels {
            let level = self.level(placed, from_corner(corner(placed), placed.level.size()));
            map.levels.push(level.about(format_args!("level {:?}", placed.level.identifier))?);
        }
        for definition in self.project.defs.layers.iter().rev() {
            let layer = self.layer(definition, levels, &map.levels)?;
            map.layers.push(layer);
        }
        let end = map.bounds().at(Vec2::X) * vec2(1.0, -1.0);
        map.grid.size = (end / map.grid.extent()).ceil().as_uvec2();
        if let [level] = &map.levels[..] {
            (map.properties, map.background) = (level.properties.clone(), Some(level.background));
        }
        Ok(map)
    }

    fn level(&self, placed: &Placed, area: Rect) -> Result<MapLevel> {
        let level = placed.level;
        self.budget.spend::<Neighbour>(2 * placed.neighbours.len())?;
        let grid = PointGrid { corner: area.at(Vec2::Y), cell_size: self.project.default_grid_size.0 };
        Ok(MapLevel {
            name: level.identifier.clone(),
            iid: level.iid.clone(),
            world: placed.world.into(),
            area,
            origin: placed.in_project,
            depth: level.world_depth.0 as i32,
            properties: self.fields(&level.field_instances, grid)?,
            neighbours: placed.neighbours.clone(),
            background: level.background.0,
            fill: Stamp { color: level.background.0.to_srgb8(), ..Stamp::new(self.tilesets.white, area) },
            pictures: self.background(level, area)?,
        })
    }

    fn background(&self, level: &Level, area: Rect) -> Result<Vec<Stamp>> {
        let image = level.bg_rel_path.as_ref().and_then(|path| self.tilesets.images[path]);
        let Some((image, place)) = image.zip(level.bg_place.as_ref()) else { return Ok(Vec::new()) };
        if level.bg_mode.as_deref() == Some("Repeat") {
            let pivot = Pair(level.bg_pivot_x, level.bg_pivot_y).written();
            return repeated(image, area, pivot, &self.budget);
        }
        let [x, y, width, height] = place.crop_rect.map(|number| number.0);
        let (corner, size) = (vec2(x, y), vec2(width, height));
        let picture = region(image, corner.round().as_uvec2(), size.round().as_uvec2());
        let covered =
            from_corner(area.at(Vec2::Y) + place.top_left_px.upright(), size * place.scale.written());
        Ok(picture.and_then(|picture| Stamp::new(picture, covered).cropped(area)).into_iter().collect())
    }
}
