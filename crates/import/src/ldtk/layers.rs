//! Makes one layer of a map from that layer's instances in all the map's levels.

use fusee_assets::{
    BlockTiles, Cells, LayerBlock, LayerContent, LayerLayout, MapLayer, MapLevel, MapObject, Stamp, Tile,
    flip_y,
};
use fusee_base::{Context, Result};
use fusee_math::{IVec2, Rect, UVec2, Vec2, ivec2};

use super::{
    MapMaker, Placed,
    fields::PointGrid,
    fitting::{aligned, from_corner},
    ids::iid_of,
    json::{FARTHEST, Layer, LayerDefinition, LayerKind, Level, Pair},
    tilesets::{Sheet, region},
};

/// A layer in one level.
struct Instance<'a> {
    definition: &'a LayerDefinition,
    layer: &'a Layer,
    source: &'a Level,
    level: usize,
    area: Rect,
    /// The top left corner of the first cell.
    corner: Vec2,
    /// The column and row of the first cell, and the number of each.
    first: IVec2,
    count: IVec2,
}

impl MapMaker<'_> {
    pub fn layer(
        &self,
        definition: &LayerDefinition,
        placed: &[&Placed],
        levels: &[MapLevel],
    ) -> Result<MapLayer> {
        self.budget.spend::<u8>(size_of::<MapLayer>() + definition.identifier.len())?;
        let offset = Pair(definition.px_offset_x, definition.px_offset_y).upright();
        let mut instances: Vec<_> = (placed.iter().zip(levels).enumerate())
            .filter_map(|(index, (placed, level))| {
                Instance::find(definition, placed.level, index, level.area)
            })
            .collect();
        number_cells(&mut instances, offset)?;
        let (mut cells, mut objects, mut blocks) = (Cells::default(), Vec::new(), Vec::new());
        for instance in &instances {
            let (level, layer) = (&instance.source.identifier, &definition.identifier);
            let block = self.block(instance, &mut cells, &mut objects);
            blocks.push(block.about(format_args!("level {level:?}, layer {layer:?}"))?);
        }
        let content = match definition.kind {
            LayerKind::Entities => LayerContent::Objects(objects),
            _ => LayerContent::Tiles(cells),
        };
        let parallax = 1.0 - Pair(definition.parallax_factor_x, definition.parallax_factor_y).written();
        let parallax_scale =
            if definition.parallax_scaling == Some(false) { 1.0 } else { parallax.x.max(0.01) };
        Ok(MapLayer {
            class: format!("{:?}", definition.kind),
            visible: blocks.iter().any(|block| block.visible),
            offset,
            opacity: definition.display_opacity.map_or(1.0, |opacity| opacity.0.clamp(0.0, 1.0)),
            parallax,
            layout: Some(LayerLayout { cell_size: definition.grid_size.0, parallax_scale, blocks }),
            ..MapLayer::new(&definition.identifier, content)
        })
    }

    fn block(
        &self,
        instance: &Instance,
        cells: &mut Cells,
        objects: &mut Vec<MapObject>,
    ) -> Result<LayerBlock> {
        self.budget.spend::<LayerBlock>(1)?;
        let &Instance { definition, layer, level, area, corner, first, count, .. } = instance;
        let (cell_size, start) = (definition.grid_size.0, objects.len());
        let tiles = match definition.kind {
            LayerKind::Entities => {
                for (index, entity) in layer.entity_instances.iter().enumerate() {
                    let iid = iid_of(entity, instance.source, definition.uid, index);
                    let object = self.object(entity, iid, level, PointGrid { corner, cell_size });
                    objects.push(object.about(format_args!("entity {:?}", entity.identifier))?);
                }
                None
            }
            LayerKind::IntGrid => {
                self.add_values(instance, cells)?;
                let has_rules = !definition.auto_rule_groups.is_empty() || !layer.auto_layer_tiles.is_empty();
                let has_image = self.sheet_of(layer).is_some_and(|sheet| sheet.image.is_some());
                (has_rules && has_image).then(|| self.tiles(instance, None)).transpose()?
            }
            LayerKind::Tiles | LayerKind::AutoLayer => Some(self.tiles(instance, Some(cells))?),
        };
        let is_scaled = definition.parallax_scaling != Some(false);
        Ok(LayerBlock {
            level,
            first,
            last: first + count - 1,
            offset: corner - flip_y(first.as_vec2() * cell_size as f32),
            parallax_origin: if is_scaled { area.at(Vec2::Y) } else { area.center() },
            visible: layer.visible != Some(false),
            objects: start..objects.len(),
            tiles,
        })
    }

    fn sheet_of(&self, layer: &Layer) -> Option<&Sheet> {
        self.tilesets.sheets.get(&layer.tileset?)
    }

    fn add_values(&self, instance: &Instance, cells: &mut Cells) -> Result {
        let (values, count) = (&instance.layer.int_grid_csv, instance.count);
        if values.len() as i64 != count.as_i64vec2().element_product() {
            let (found, IVec2 { x, y }) = (values.len(), count);
            return Err(format!("it has {found} values for {x} × {y} cells; save it again from LDtk").into());
        }
        let zero =
            self.tilesets.int_grids.get(&instance.definition.uid).ok_or("a tile set has the same uid")?;
        let known = self.tilesets.blank.tileset_of(Tile::new(*zero)).map(|(set, _)| &set.tiles);
        for (index, value) in (0..).zip(values).filter(|(_, value)| value.0 != 0) {
            if !known.is_some_and(|known| known.contains_key(&value.0)) {
                return Err(format!("the value {} is not defined; save it again from LDtk", value.0).into());
            }
            self.set(
                cells,
                instance.first + ivec2(index % count.x, index / count.x),
                Tile::new(zero + value.0),
            )?;
        }
        Ok(())
    }

    /// Returns all the tiles as they are drawn, and puts the topmost of each cell in `cells`.
    fn tiles(&self, instance: &Instance, mut cells: Option<&mut Cells>) -> Result<BlockTiles> {
        let &Instance { definition, layer, area, corner, first, count, .. } = instance;
        let Some(sheet) = self.sheet_of(layer) else { return Ok(BlockTiles::default()) };
        let listed = layer.grid_tiles.iter().chain(&layer.auto_layer_tiles);
        self.budget.spend::<(IVec2, u32, Stamp)>(listed.clone().count())?;
        let step = Vec2::splat(definition.grid_size.0 as f32);
        let pivot = Pair(definition.tile_pivot_x, definition.tile_pivot_y).written();
        let (mut stamps, mut overhang) = (Vec::new(), 0.0_f32);
        for tile in listed {
            let (source, flips) = (tile.src.written().as_uvec2(), [1, 2].map(|bit| tile.flips.0 & bit != 0));
            let nearest = (tile.px.written() / step).round().as_ivec2();
            let cell = nearest.min(count - 1).max(IVec2::ZERO);
            if let (Some(cells), Some(id), true) = (&mut cells, sheet.id_at(source), cell == nearest) {
                let bits = (Tile::FLIP_X * u32::from(flips[0])) | (Tile::FLIP_Y * u32::from(flips[1]));
                self.set(cells, first + cell, Tile::new(id | bits))?;
            }
            let Some(picture) =
                sheet.image.and_then(|image| region(image, source, UVec2::splat(sheet.tile_size)))
            else {
                continue;
            };
            let pivot = Vec2::select(flips.into(), 1.0 - pivot, pivot);
            let covered =
                aligned(from_corner(corner + tile.px.upright(), step), picture.size.as_vec2(), pivot);
            let alpha = tile.alpha.map_or(255, |alpha| (alpha.0 * 255.0).round() as u8);
            let stamp = Stamp { picture, area: covered, flips, color: [255, 255, 255, alpha] };
            if let Some(stamp) = stamp.cropped(area) {
                let own = from_corner(corner + flip_y(cell.as_vec2() * step), step);
                overhang =
                    overhang.max((own.min - stamp.area.min).max(stamp.area.max - own.max).max_element());
                stamps.push((first + cell, stamp));
            }
        }
        Ok(BlockTiles::new(stamps, overhang))
    }

    fn set(&self, cells: &mut Cells, cell: IVec2, tile: Tile) -> Result {
        let before = cells.bytes();
        cells.set(cell, tile);
        self.budget.spend::<u8>(cells.bytes() - before)
    }
}

impl<'a> Instance<'a> {
    fn find(definition: &'a LayerDefinition, source: &'a Level, level: usize, area: Rect) -> Option<Self> {
        let layer =
            source.layer_instances.iter().flatten().find(|layer| layer.layer_def_uid == definition.uid)?;
        let corner = area.at(Vec2::Y) + Pair(layer.offset_x, layer.offset_y).upright();
        let count = ivec2(layer.columns.0 as i32, layer.rows.0 as i32);
        Some(Self { definition, layer, source, level, area, corner, first: IVec2::ZERO, count })
    }

    fn shares_cells(&self, other: &Self) -> bool {
        self.first.cmplt(other.first + other.count).all() && other.first.cmplt(self.first + self.count).all()
    }
}

/// Gives each level its columns and rows. A level that is on the layer's grid gets those of its place. One that is off
/// the grid, or that overlaps a level nearer to depth 0, gets spare rows after all the others.
fn number_cells(instances: &mut [Instance], offset: Vec2) -> Result {
    let mut order: Vec<_> = (0..instances.len()).collect();
    order.sort_by_key(|&index| instances[index].source.world_depth.0.abs() as u32);
    let (mut on_grid, mut spare, mut free_row) = (Vec::<usize>::new(), Vec::new(), 0);
    for index in order {
        let place = flip_y(instances[index].corner - offset) / instances[index].definition.grid_size.0 as f32;
        instances[index].first = place.as_ivec2();
        let own = &instances[index];
        if place == place.round() && !on_grid.iter().any(|&other| own.shares_cells(&instances[other])) {
            free_row = free_row.max(own.first.y + own.count.y);
            on_grid.push(index);
        } else {
            spare.push(index);
        }
    }
    for index in spare {
        let own = &mut instances[index];
        if f64::from(free_row) * f64::from(own.definition.grid_size.0) > FARTHEST {
            return Err(format!(
                "the levels are over the limit of {FARTHEST} pixels in height; split them up"
            )
            .into());
        }
        own.first = ivec2(0, free_row);
        free_row += own.count.y;
    }
    Ok(())
}
