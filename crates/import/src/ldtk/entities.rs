//! Turns entities into objects.

use std::f32::consts::TAU;

use fusee_assets::{MapObject, ObjectShape, flip_y};
use fusee_base::Result;
use fusee_math::{Vec2, vec2};

use super::{
    MapMaker,
    fields::PointGrid,
    fitting::{fitted, from_corner},
    json::Entity,
};

impl MapMaker<'_> {
    pub fn object(&self, entity: &Entity, iid: String, level: usize, grid: PointGrid) -> Result<MapObject> {
        self.budget.spend::<[MapObject; 2]>(1)?;
        let definition = self.project.defs.entities.iter().find(|known| known.uid == entity.def_uid);
        let definition = definition.ok_or("the project does not define it; save the project again")?;
        let (position, pivot) = (grid.corner + entity.px.upright(), entity.pivot.written());
        let size = vec2(entity.width.0 as f32, entity.height.0 as f32);
        let area = from_corner(position - flip_y(size * pivot), size);
        let (shape, points) = if definition.render_mode == "Ellipse" {
            let point =
                |step: u8| area.center() + Vec2::from_angle(TAU * f32::from(step) / 32.0) * size / 2.0;
            (ObjectShape::Ellipse, (0..32).map(point).collect())
        } else {
            (ObjectShape::Rectangle, area.corners().into())
        };
        let picture = entity.tile.as_ref().and_then(|tile| self.tilesets.picture(tile));
        let pictures = picture.map(|picture| fitted(picture, area, pivot, definition, &self.budget));
        Ok(MapObject {
            id: self.ids[&iid],
            name: entity.identifier.clone(),
            class: entity.identifier.clone(),
            position,
            size,
            transparency: definition.tile_opacity.map_or(0.0, |opacity| 1.0 - opacity.0.clamp(0.0, 1.0)),
            shape,
            points,
            properties: self.fields(&entity.field_instances, grid)?,
            iid,
            tags: entity.tags.clone(),
            level,
            pictures: pictures.transpose()?.unwrap_or_default(),
            ..MapObject::default()
        })
    }
}
