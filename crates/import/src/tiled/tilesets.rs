use fusee_assets::{
    Image, MapGrid, MapObject, Orientation, Tile, TileFrame, TileInfo, TilePicture, TileSheet, Tileset,
    flip_y,
};
use fusee_base::Result;
use fusee_math::{UVec2, Vec2, uvec2, vec2};

use super::{Element, MapReader, beside, tile_size};

const LAST_ID: u32 = Tile::new(u32::MAX).id();

const ALIGNMENTS: [(&str, Option<Vec2>); 10] = [
    ("unspecified", None),
    ("topleft", Some(vec2(0.0, 1.0))),
    ("top", Some(vec2(0.5, 1.0))),
    ("topright", Some(vec2(1.0, 1.0))),
    ("left", Some(vec2(0.0, 0.5))),
    ("center", Some(vec2(0.5, 0.5))),
    ("right", Some(vec2(1.0, 0.5))),
    ("bottomleft", Some(vec2(0.0, 0.0))),
    ("bottom", Some(vec2(0.5, 0.0))),
    ("bottomright", Some(vec2(1.0, 0.0))),
];

impl MapReader<'_, '_> {
    /// Adds a tile set that the map holds or names.
    pub fn add_tileset(&mut self, element: &Element) -> Result {
        let first = element.required("firstgid", 1..=LAST_ID)?;
        let tileset = match element.get("source").map(|source| beside("", source)) {
            // This is Tiled's built-in tile set for automapping, which is inside the editor.
            Some(file) if file.starts_with(":/") => Tileset::default(),
            Some(file) => {
                self.tilesets.insert(file.clone(), first);
                self.linked_tileset(element, &file)?
            }
            None => self.count_file(element).and_then(|()| self.tileset(element, ""))?,
        };
        self.map.add_tileset_at(first, tileset);
        Ok(())
    }

    /// Returns the id of the first tile of the set that a template names. The map need not list that set.
    pub fn first_id_of(&mut self, element: &Element, template: &str) -> Result<u32> {
        let source = element
            .get("source")
            .ok_or_else(|| element.error("it has no source; give it a file of its own"))?;
        let file = beside(template, source);
        if !self.tilesets.contains_key(&file) {
            let tileset = self.linked_tileset(element, &file)?;
            self.tilesets.insert(file.clone(), self.map.add_tileset(tileset));
        }
        Ok(self.tilesets[&file])
    }

    fn linked_tileset(&mut self, by: &Element, file: &str) -> Result<Tileset> {
        self.read_linked(by, "tileset", file, |reader, root| reader.tileset(root, file))
            .map(Option::unwrap_or_default)
    }

    fn tileset(&mut self, element: &Element, file: &str) -> Result<Tileset> {
        let offset = element.child("tileoffset").map(|offset| offset.pair(["x", "y"], 0.0)).transpose()?;
        let mut tileset = Tileset {
            name: element.get("name").unwrap_or_default().into(),
            sheet: self.picture(element, file)?.map(|picture| sheet(element, picture)).transpose()?,
            tiles: Default::default(),
            offset: flip_y(offset.unwrap_or_default()),
            anchor: element.choice("objectalignment", &ALIGNMENTS)?,
            fits_cells: element.choice("tilerendersize", &[("tile", false), ("grid", true)])?,
            keeps_shape: element.choice("fillmode", &[("stretch", false), ("preserve-aspect-fit", true)])?,
            properties: self.properties(element, file),
        };
        let grid = shape_grid(element)?;
        for tile in element.all("tile") {
            let mut info = self.tile_info(tile, file)?;
            let size =
                info.picture.map(|picture| picture.size).or(tileset.sheet.map(|sheet| sheet.tile_size));
            // An isometric cell lies at the foot of the picture.
            let drop = size.unwrap_or(grid.cell_size).y as f32 - grid.cell_size.y as f32;
            let drop = if grid.orientation == Orientation::Isometric { drop } else { 0.0 };
            info.shapes = self.shapes(tile, file, &grid, Vec2::NEG_Y * drop)?;
            let shape_bytes: usize = info.shapes.iter().map(MapObject::bytes).sum();
            self.spend(size_of::<TileInfo>() + shape_bytes, tile)?;
            tileset.tiles.insert(tile.required("id", 0..=LAST_ID)?, info);
        }
        Ok(tileset)
    }

    fn tile_info(&mut self, tile: &Element, file: &str) -> Result<TileInfo> {
        let frame = |frame: &Element| {
            Ok(TileFrame {
                tile: frame.required("tileid", 0..=LAST_ID)?,
                milliseconds: frame.required("duration", 0..=u32::MAX)?,
            })
        };
        Ok(TileInfo {
            color: None,
            class: tile.class().unwrap_or_default().into(),
            properties: self.properties(tile, file),
            picture: self.picture(tile, file)?.map(|whole| cropped(tile, whole)).transpose()?,
            frames: tile
                .all("animation")
                .flat_map(|list| list.all("frame"))
                .map(frame)
                .collect::<Result<_>>()?,
            shapes: Vec::new(),
        })
    }
}

/// Cuts an image into tiles. As in Tiled, the image's real size counts, and not the size that the file records.
fn sheet(tileset: &Element, picture: TilePicture) -> Result<TileSheet> {
    let gap = |name| tileset.whole(name, 0..=Image::MAX_SIDE).map(Option::unwrap_or_default);
    let (tile_size, margin, spacing) = (tile_size(tileset)?, gap("margin")?, gap("spacing")?);
    let size = (picture.size + spacing).saturating_sub(UVec2::splat(margin)) / (tile_size + spacing);
    Ok(TileSheet { image: picture.image, tile_size, size, margin, spacing })
}

fn cropped(tile: &Element, whole: TilePicture) -> Result<TilePicture> {
    let texels = |name| tile.whole(name, 0..=Image::MAX_SIDE);
    let corner = uvec2(texels("x")?.unwrap_or(0), texels("y")?.unwrap_or(0)).min(whole.size - 1);
    let size = uvec2(texels("width")?.unwrap_or(u32::MAX), texels("height")?.unwrap_or(u32::MAX));
    Ok(TilePicture { corner, size: size.clamp(UVec2::ONE, whole.size - corner), ..whole })
}

/// Returns the grid of one cell on which a set's collision shapes were drawn.
fn shape_grid(tileset: &Element) -> Result<MapGrid> {
    let isometric = tileset
        .child("grid")
        .filter(|grid| grid.get("orientation").is_some_and(|name| name.eq_ignore_ascii_case("isometric")));
    Ok(match isometric {
        Some(grid) => MapGrid::new(Orientation::Isometric, UVec2::ONE, super::size_in_cells(grid)?),
        None => MapGrid::new(Orientation::Orthogonal, UVec2::ONE, UVec2::ONE),
    })
}
