use std::{ffi::OsString, path::Path};

use fusee::{
    assets::{LayerContent, MapLayer, Orientation},
    prelude::*,
};

use super::picture::{fitting, steer};
use crate::file_kind::FileKind;

#[derive(Serialize, Deserialize)]
pub struct MapView {
    map: Handle<TileMap>,
    bounds: Rect,
    background: Option<Color>,
    /// The boxes of LDtk's entities that have no picture.
    markers: Vec<Rect>,
    camera: Smooth<Camera2d>,
}

impl MapView {
    pub fn new(handle: Handle<TileMap>, map: &TileMap, view: View) -> Self {
        let mut bounds = with_offsets(map);
        if bounds.size() == view.size.as_vec2() {
            let shift = Vec2::X * rasterizer_shift(map);
            if shift != Vec2::ZERO {
                log::warn!(
                    "like tmxrasterizer, this picture is off the map's middle; give a --size to see it all"
                );
            }
            bounds = Rect { min: bounds.min + shift, max: bounds.max + shift };
        }
        let unseen = map.objects().filter(|object| !object.iid.is_empty() && object.pictures.is_empty());
        let markers = unseen.map(MapObject::bounds).collect();
        Self {
            map: handle,
            bounds,
            background: map.background,
            markers,
            camera: Smooth::new(framing(bounds, view)),
        }
    }

    pub fn tick(&mut self, tick: &Tick) {
        steer(&mut self.camera, framing(self.bounds, tick.input.view()), tick);
    }

    pub fn draw(&self, frame: &mut Frame, transparent: bool) {
        let camera = frame.blend(&self.camera);
        let mut canvas = frame.canvas_through(&Camera2d { pixel_art: camera.zoom >= 2.0, ..camera });
        if let Some(color) = self.background.filter(|_| !transparent) {
            canvas.rect(self.bounds).color(color);
        }
        let drawn = canvas.map(self.map).without_parallax();
        if transparent {
            drawn.without_level_colors();
            return;
        }
        drop(drawn);
        for &area in &self.markers {
            canvas.rect(area).color(Color::WHITE.alpha(0.3));
        }
    }
}

/// The map of the level with this name or index, or else the whole map.
pub fn chosen(whole: Handle<TileMap>, map: &TileMap, level: Option<&str>) -> Result<Handle<TileMap>> {
    let Some(name) = level else { return Ok(whole) };
    let by_index = name.parse().ok().and_then(|index: usize| map.levels.get(index));
    map.level_map(by_index.map_or(name, |level| &level.iid))
}

/// The map's cells, with room for the offsets of its layers.
fn with_offsets(map: &TileMap) -> Rect {
    let cells = map.bounds();
    let mut bounds = cells;
    // LDtk cuts its layers off at the edges of their levels.
    let can_overhang =
        |layer: &&MapLayer| map.levels.is_empty() && !matches!(layer.content, LayerContent::Group { .. });
    for layer in map.layers.iter().filter(can_overhang) {
        bounds.min = bounds.min.min(cells.min + layer.offset.floor());
        bounds.max = bounds.max.max(cells.max + layer.offset.ceil());
    }
    bounds
}

/// `tmxrasterizer` 1.8 starts an infinite isometric map as many cells from the left as from the top.
fn rasterizer_shift(map: &TileMap) -> f32 {
    if !map.infinite || map.grid.orientation != Orientation::Isometric {
        return 0.0;
    }
    let (cells, cell) = (map.bounds(), map.grid.cell_size.as_vec2());
    (-cells.max.y * cell.x / cell.y).round() - cells.min.x
}

fn framing(bounds: Rect, view: View) -> Camera2d {
    fitting(bounds.size().as_uvec2().max(UVec2::ONE), view).at(bounds.center())
}

/// If the command line asks for a bare picture of a map, the size that shows all of it pixel for pixel.
///
/// The size must be known before the game starts, which then reports whatever is wrong with the file.
pub fn picture_size(arguments: &[OsString]) -> Option<UVec2> {
    let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
    let is_map = |path: &&Path| matches!(FileKind::of(path), Ok(FileKind::Map));
    let path =
        arguments.iter().map(Path::new).find(is_map).filter(|_| has("--headless") && has("--transparent"))?;
    let assets = Assets::default();
    let whole = assets.load(path);
    let mut words =
        arguments.iter().filter_map(|argument| argument.to_str()).flat_map(|word| word.splitn(2, '='));
    let level = words.find(|word| *word == "--level").and_then(|_| words.next());
    let size = with_offsets(&assets.get(chosen(whole, &*assets.try_get(whole).ok()?, level).ok()?)).size();
    // A picture takes about 30 bytes a pixel while it is drawn.
    const MOST_PIXELS: f32 = 8192.0 * 8192.0;
    let factor =
        (Image::MAX_SIDE as f32 / size.max_element()).min((MOST_PIXELS / size.element_product()).sqrt());
    Some((size * factor.min(1.0)).as_uvec2().max(UVec2::ONE))
}
