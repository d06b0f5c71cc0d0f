use fusee::{
    assets::{Cells, LayerContent, MapGrid, MapLayer, Orientation, Tileset},
    prelude::*,
};

use super::{BACKGROUND, count, palette, spread};

/// Pixels along a tile's side. At 1920x1080 the view is 60 by 34 tiles, which a map of 100 still fills.
const TILE: u32 = 32;

/// A full layer and a sparse one, with this many cells along a side.
#[derive(Serialize, Deserialize)]
struct Land(u32);

impl Recipe for Land {
    type Asset = TileMap;

    fn build(&self, builder: &mut Builder) -> Result<TileMap> {
        let (colors, size) = (palette(), UVec2::splat(self.0));
        let sheet = Image::from_fn(4 * TILE, 4 * TILE, |x, y| {
            colors[(y / TILE * 4 + x / TILE) as usize].times(0.3 + (x % TILE + y % TILE) as f32 / 100.0)
        });
        let mut map = TileMap::new(MapGrid::new(Orientation::Orthogonal, size, UVec2::splat(TILE)));
        let first = map.add_tileset(Tileset::from_sheet(builder.add(sheet), UVec2::splat(TILE), uvec2(4, 4)));
        for (name, share, opacity) in [("ground", 1.0, 1.0), ("clutter", 0.25, 0.5)] {
            let cells = Cells::from_fn(size, |cell| match spread(cell.y as u32 * self.0 + cell.x as u32) {
                [chance, kind, ..] if chance < share => Tile::new(first + (kind * 15.0 * share) as u32),
                _ => Tile::NONE,
            });
            map.layers.push(MapLayer { opacity, ..MapLayer::new(name, LayerContent::Tiles(cells)) });
        }
        Ok(map)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Map {
    map: Handle<TileMap>,
    middle: Vec2,
}

impl Application for Map {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let side = count(setup)?;
        if side > 10_000 {
            return Err(
                fusee::UsageError("--count is the side of the map here, and at most 10000".into()).into()
            );
        }
        let map = setup.assets.generate(Land(side));
        Ok(Self { map, middle: setup.assets.get(map).bounds().center() })
    }

    fn draw(&self, frame: &mut Frame) {
        frame.background = BACKGROUND;
        let center = self.middle + Vec2::from_angle(frame.seconds as f32) * 400.0;
        frame.canvas_through(&Camera2d::default().at(center)).map(self.map);
    }
}
