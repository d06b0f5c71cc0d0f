//! Loads a project's images, and makes its tile sets. The values of each int grid are a tile set too.

use std::collections::BTreeMap;

use fusee_assets::{
    Builder, Image, MapGrid, MapObject, ObjectShape, Orientation, Property, TileInfo, TileMap, TilePicture,
    TileSheet, Tileset,
};
use fusee_base::Result;
use fusee_math::{Color, Rect, UVec2, uvec2};

use super::{
    Budget, Placed,
    json::{LayerDefinition, LayerKind, Project, TileRect, TilesetDefinition, Uid},
};
use crate::{LoadFile, common::linked};

/// The ids of tiles end where their flip flags begin.
const MOST_TILES: u64 = 1 << 28;

const MOST_TILESETS: usize = 4096;

pub struct Tilesets {
    /// A map with all the tile sets and nothing else.
    pub blank: TileMap,
    /// One white texel, for plain colours.
    pub white: TilePicture,
    /// The tile sets by uid.
    pub sheets: BTreeMap<Uid, Sheet>,
    /// The id of value 0 of each int grid, by the layer's uid.
    pub int_grids: BTreeMap<Uid, u32>,
    /// The images by their path in the project. One that is missing is `None`.
    pub images: BTreeMap<String, Option<TilePicture>>,
}

pub struct Sheet {
    pub first: u32,
    /// The whole image. LDtk's own icons have none.
    pub image: Option<TilePicture>,
    pub tile_size: u32,
    padding: u32,
    step: u32,
    size: UVec2,
}

/// What a tile set is made from.
enum Source<'a> {
    Sheet(&'a TilesetDefinition),
    IntGrid(&'a LayerDefinition),
}

impl Tilesets {
    /// Loads the tile sets, and the background pictures of these levels. `name` is the project's path.
    pub fn load(
        project: &Project,
        levels: &[&Placed],
        name: &str,
        builder: &mut Builder,
        budget: &Budget,
    ) -> Result<Self> {
        let definitions = &project.defs;
        if definitions.tilesets.len() > MOST_TILESETS {
            return Err(
                format!("the project is over the limit of {MOST_TILESETS} tile sets; merge some").into()
            );
        }
        let backgrounds = levels.iter().map(|placed| &placed.level.bg_rel_path);
        let paths = definitions.tilesets.iter().map(|tileset| &tileset.rel_path).chain(backgrounds);
        let images = load_images(paths.flatten(), name, builder);
        let white = builder.add_named("white texel", Image::from_fn(1, 1, |_, _| Color::WHITE));
        let mut made = Self {
            blank: TileMap::new(MapGrid::new(Orientation::Orthogonal, UVec2::ZERO, cell_size(project))),
            white: TilePicture { image: white, corner: UVec2::ZERO, size: UVec2::ONE },
            sheets: BTreeMap::new(),
            int_grids: BTreeMap::new(),
            images,
        };
        made.blank.background = project.bg_color.map(|color| color.0);
        let mut next = 1;
        let mut reserve = |count: u64| {
            let first = next;
            next += count.max(1);
            let too_many = || format!("the project is over the limit of {MOST_TILES} tiles in its tile sets");
            (next <= MOST_TILES).then_some(first as u32).ok_or_else(too_many)
        };
        // Saves hold the ids of tiles. Sets come in the order of their making, each with room to grow, so that a new
        // set or value moves no others.
        let sheets = definitions.tilesets.iter().map(|tileset| (tileset.uid, Source::Sheet(tileset)));
        let grids = definitions.layers.iter().filter(|layer| layer.kind == LayerKind::IntGrid);
        for (uid, source) in
            sheets.chain(grids.map(|layer| (layer.uid, Source::IntGrid(layer)))).collect::<BTreeMap<_, _>>()
        {
            match source {
                Source::Sheet(tileset) => {
                    let size = size_in_tiles(tileset).as_u64vec2();
                    made.add_sheet(tileset, reserve((size.x * size.y).next_multiple_of(1 << 16))?, budget)?;
                }
                Source::IntGrid(layer) => {
                    let most = layer.int_grid_values.iter().map(|value| value.value.0).max().unwrap_or(0);
                    let first = reserve((u64::from(most) + 1).next_multiple_of(1 << 10))?;
                    budget.spend::<(TileInfo, MapObject)>(layer.int_grid_values.len())?;
                    made.blank.add_tileset_at(first, int_values(layer, made.white));
                    made.int_grids.insert(uid, first);
                }
            }
        }
        Ok(made)
    }

    fn add_sheet(&mut self, definition: &TilesetDefinition, first: u32, budget: &Budget) -> Result {
        let (tile_size, padding, spacing) =
            (definition.tile_grid_size.0, definition.padding.0, definition.spacing.0);
        let image = definition.rel_path.as_ref().and_then(|path| self.images[path]);
        let size = size_in_tiles(definition);
        let sheet = image.map(|whole| TileSheet {
            image: whole.image,
            tile_size: UVec2::splat(tile_size),
            size,
            margin: padding,
            spacing,
        });
        let mut tiles = BTreeMap::<u32, TileInfo>::new();
        for tag in &definition.enum_tags {
            let name = &tag.enum_value_id;
            budget.spend::<u8>(tag.tile_ids.len().saturating_mul(1024 + 2 * name.len()))?;
            for number in &tag.tile_ids {
                let info = tiles
                    .entry(number.0)
                    .or_insert_with(|| TileInfo { class: name.clone(), ..TileInfo::default() });
                info.properties.0.insert(name.clone(), Property::Bool(true));
            }
        }
        budget.spend::<[u8; 1024]>(definition.custom_data.len())?;
        for custom in &definition.custom_data {
            let properties = &mut tiles.entry(custom.tile_id.0).or_default().properties;
            properties.0.insert("data".into(), Property::Text(custom.data.clone()));
        }
        let name = definition.identifier.clone();
        self.blank.add_tileset_at(first, Tileset { name, sheet, tiles, ..Tileset::default() });
        let sheet = Sheet { first, image, tile_size, padding, step: tile_size + spacing, size };
        self.sheets.insert(definition.uid, sheet);
        Ok(())
    }

    /// The picture of a rectangle of tiles, if its tile set has an image.
    pub fn picture(&self, rect: &TileRect) -> Option<TilePicture> {
        let [x, y, width, height] =
            rect.src_rect.unwrap_or([rect.x, rect.y, rect.w, rect.h]).map(|count| count.0);
        region(self.sheets.get(&rect.tileset_uid)?.image?, uvec2(x, y), uvec2(width, height))
    }
}

impl Sheet {
    /// The id of the tile with this top left texel.
    pub fn id_at(&self, corner: UVec2) -> Option<u32> {
        let place = corner.saturating_sub(UVec2::splat(self.padding)) / self.step;
        place.cmplt(self.size).all().then(|| self.first + place.y * self.size.x + place.x)
    }
}

/// The part of a region of `whole` that lies within it, if any.
pub fn region(whole: TilePicture, corner: UVec2, size: UVec2) -> Option<TilePicture> {
    let size = size.min(whole.size.saturating_sub(corner));
    (size.min_element() > 0).then(|| TilePicture { image: whole.image, corner: whole.corner + corner, size })
}

/// Loads each image once. One that is missing is reported.
fn load_images<'a>(
    paths: impl Iterator<Item = &'a String>,
    project: &str,
    builder: &mut Builder,
) -> BTreeMap<String, Option<TilePicture>> {
    let mut loading = BTreeMap::new();
    for path in paths {
        loading.entry(path).or_insert_with(|| {
            let found = linked::find_moved(&linked::beside(project, path), "image", builder);
            found.map(|(found, _)| builder.load(found)).map_err(|cause| builder.report(cause)).ok()
        });
    }
    let mut whole = |handle| {
        let image = linked::as_stored(handle, builder);
        TilePicture { image, corner: UVec2::ZERO, size: builder.get(image).size() }
    };
    loading.into_iter().map(|(path, handle)| (path.clone(), handle.map(&mut whole))).collect()
}

/// LDtk counts a tile that the image's edge cuts.
fn size_in_tiles(tileset: &TilesetDefinition) -> UVec2 {
    let step = tileset.tile_grid_size.0 + tileset.spacing.0;
    let count = |side: u32| side.saturating_sub(2 * tileset.padding.0).div_ceil(step);
    uvec2(count(tileset.px_wid.0), count(tileset.px_hei.0))
}

/// The map's own grid is that of its first int grid, or else of its first layer of tiles.
fn cell_size(project: &Project) -> UVec2 {
    let layers = project.defs.layers.iter().filter(|layer| layer.kind != LayerKind::Entities);
    let main = layers.min_by_key(|layer| layer.kind != LayerKind::IntGrid);
    UVec2::splat(main.map_or(project.default_grid_size, |layer| layer.grid_size).0)
}

/// Each value is a tile that fills its cell, and whose collision shape does too.
fn int_values(layer: &LayerDefinition, white: TilePicture) -> Tileset {
    let groups: BTreeMap<_, _> =
        layer.int_grid_values_groups.iter().map(|group| (Some(group.uid), &group.identifier)).collect();
    let points = Rect::new(0.0, -1.0, 1.0, 1.0).corners().into();
    let square = MapObject { shape: ObjectShape::Rectangle, points, ..MapObject::default() };
    let tiles = layer.int_grid_values.iter().map(|value| {
        let mut info = TileInfo {
            class: value.identifier.clone().unwrap_or_else(|| value.value.0.to_string()),
            picture: Some(white),
            shapes: vec![square.clone()],
            color: Some(value.color.0),
            ..TileInfo::default()
        };
        if let Some(Some(group)) = groups.get(&value.group_uid) {
            info.properties.0.insert("group".into(), Property::Text(group.clone()));
        }
        (value.value.0, info)
    });
    Tileset { name: layer.identifier.clone(), tiles: tiles.collect(), fits_cells: true, ..Tileset::default() }
}
