//! Compares pictures of LDtk projects with a composition of their JSON, pixel by pixel.

use std::{fs, path::Path};

use fusee::{
    json::{self, Value, json},
    prelude::*,
};

use super::{fusee, inspect};

fn int(value: &Value) -> i32 {
    value.as_i64().unwrap() as i32
}

fn pair(owner: &Value, x: &str, y: &str) -> IVec2 {
    ivec2(int(&owner[x]), int(&owner[y]))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn read_image(path: &Path) -> Image {
    Image::decode(&fs::read(path).unwrap()).unwrap()
}

/// Calls `paint` with each pixel of a level's background picture and layers, from back to front.
fn compose(folder: &Path, project: &Value, level: &Value, mut paint: impl FnMut(IVec2, [u8; 4], f64)) {
    let square = |side: i32| (0..side * side).map(move |index| ivec2(index % side, index / side));
    let definition =
        |kind: &str, uid: &Value| list(&project["defs"][kind]).iter().find(|each| each["uid"] == *uid);
    if let Some(path) = level["bgRelPath"].as_str() {
        let (image, place) = (read_image(&folder.join(path)), &level["__bgPos"]);
        let [left, top, side, _] = [0, 1, 2, 3].map(|index| int(&place["cropRect"][index]));
        for at in square(side) {
            let texel = image.pixel((left + at.x) as u32, (top + at.y) as u32);
            paint(at + ivec2(int(&place["topLeftPx"][0]), int(&place["topLeftPx"][1])), texel, 1.0);
        }
    }
    for layer in list(&level["layerInstances"]).iter().rev().filter(|layer| layer["visible"] == true) {
        let own = definition("layers", &layer["layerDefUid"]).unwrap();
        let (offset, opacity) =
            (pair(layer, "__pxTotalOffsetX", "__pxTotalOffsetY"), own["displayOpacity"].as_f64().unwrap());
        let (side, columns) = (int(&own["gridSize"]), int(&layer["__cWid"]));
        let Some(tileset) = definition("tilesets", &layer["__tilesetDefUid"]) else {
            for (index, value) in (0..).zip(list(&layer["intGridCsv"])).filter(|(_, value)| **value != 0) {
                let color = &list(&own["intGridValues"]).iter().find(|each| each["value"] == *value).unwrap()
                    ["color"];
                let [_, r, g, b] =
                    u32::from_str_radix(&color.as_str().unwrap()[1..], 16).unwrap().to_be_bytes();
                let corner = offset + ivec2(index % columns, index / columns) * side;
                square(side).for_each(|at| paint(corner + at, [r, g, b, 255], opacity));
            }
            continue;
        };
        let image = read_image(&folder.join(tileset["relPath"].as_str().unwrap()));
        for tile in list(&layer["gridTiles"]).iter().chain(list(&layer["autoLayerTiles"])) {
            let [corner, source] = ["px", "src"].map(|name| ivec2(int(&tile[name][0]), int(&tile[name][1])));
            for at in square(side) {
                let flipped = |bit, along| if int(&tile["f"]) & bit == 0 { along } else { side - 1 - along };
                let texel =
                    image.pixel((source.x + flipped(1, at.x)) as u32, (source.y + flipped(2, at.y)) as u32);
                paint(offset + corner + at, texel, opacity * tile["a"].as_f64().unwrap());
            }
        }
    }
}

/// Checks the picture of all levels, or of the one with this index.
fn assert_as_composed(file: &Path, only: Option<usize>) -> Result {
    let (project, output): (Value, _) = (json::from_slice(&fs::read(file)?)?, tempfile::tempdir()?);
    let index = only.map(|index| format!("--level={index}"));
    let fixed =
        ["view", file.to_str().unwrap(), "--headless", "--ticks=1", "--transparent", "--screenshot=a.png"];
    let (status, _, errors) =
        fusee(output.path(), &Vec::from_iter(fixed.into_iter().chain(index.as_deref())));
    assert_eq!(status, 0, "{errors}");
    let ours = read_image(&output.path().join("a.png"));

    let all = list(&project["levels"]);
    let mut levels = Vec::from_iter(only.map_or(all, |index| &all[index..=index]));
    levels.sort_by_key(|level| int(&level["worldDepth"]));
    let (corner, extent) = (|level| pair(level, "worldX", "worldY"), |level| pair(level, "pxWid", "pxHei"));
    let origin = levels.iter().map(|&level| corner(level)).reduce(IVec2::min).unwrap();
    let size = levels.iter().map(|&level| corner(level) + extent(level)).reduce(IVec2::max).unwrap() - origin;
    assert_eq!(ours.size().as_ivec2(), size);
    let mut right = vec![[0.0; 4]; ours.pixels().len()];
    for level in levels {
        compose(file.parent().unwrap(), &project, level, |at, [r, g, b, a], opacity| {
            if at.min_element() >= 0 && at.cmplt(extent(level)).all() {
                let (at, alpha) = (at + corner(level) - origin, opacity * f64::from(a) / 255.0);
                for (under, over) in right[(at.y * size.x + at.x) as usize].iter_mut().zip([r, g, b, 255]) {
                    *under += (f64::from(over) - *under) * alpha;
                }
            }
        });
    }
    for (index, (&[r, g, b, a], right)) in (0..).zip(ours.pixels().iter().zip(right)) {
        let ours = [r, g, b, 255].map(|channel| f64::from(channel) * f64::from(a) / 255.0);
        let is_near = ours.iter().zip(right).all(|(ours, right)| (ours - right).abs() <= 4.0);
        assert!(is_near, "{file:?} at {}, {}: {ours:?} for {right:?}", index % size.x, index / size.x);
    }
    Ok(())
}

/// Levels on and off the grid and over each other, with tiles that are stacked, shifted, flipped and faded.
fn write_project(folder: &Path) -> Result {
    let texel = |x, y| {
        Color::from_srgb8([x as u8 * 8, y as u8 * 8, 90, [255, 255, 130, 0][(x / 3 + y / 5) as usize % 4]])
    };
    Image::from_fn(32, 32, texel).save(folder.join("sheet.png"))?;
    let mut random = Random::new(3);
    let mut level = |uid: i32, [x, y, depth]: [i32; 3]| {
        let mut tiles = |side: i32, shift: i32| {
            Vec::from_iter((0..30).map(|_| {
                let px = [0; 2].map(|_| random.range(0..48 / side) * side + random.range(-shift..=shift));
                let src = [0; 2].map(|_| random.range(0..32 / side) * side);
                json!({"px": px, "src": src, "f": random.range(0..4), "a": random.pick(&[1.0, 0.6]).unwrap()})
            }))
        };
        let layer = |uid, side: u32, offset: i32, visible, mut layer: Value| {
            let common = json!({"layerDefUid": uid, "__cWid": 44_u32.div_ceil(side), "__cHei": 48 / side,
                "__pxTotalOffsetX": offset, "__pxTotalOffsetY": -offset, "visible": visible});
            layer.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
            layer
        };
        json!({
            "uid": uid, "identifier": format!("L{uid}"), "worldX": x, "worldY": y, "worldDepth": depth, "pxWid": 44,
            "pxHei": 48, "__bgColor": "#0000ff", "bgRelPath": "sheet.png", "bgPos": "Unscaled",
            "__bgPos": {"topLeftPx": [20, 3], "scale": [1, 1], "cropRect": [2, 4, 24, 24]},
            "layerInstances": [
                layer(1, 8, 3, uid != 2, json!({"__tilesetDefUid": 8, "autoLayerTiles": tiles(8, 11)})),
                layer(2, 16, 0, true, json!({"intGridCsv": [0, 1, 2, 0, 0, 1, 2, 0, 0]})),
                layer(3, 16, 0, true, json!({"__tilesetDefUid": 9, "gridTiles": tiles(16, 0)[..8]})),
            ],
        })
    };
    let tileset = |uid, side| json!({"uid": uid, "identifier": "S", "relPath": "sheet.png", "pxWid": 32, "pxHei": 32, "tileGridSize": side});
    let project = json!({
        "jsonVersion": "1.5.3", "defaultGridSize": 16, "worldLayout": "Free",
        "defs": {"tilesets": [tileset(8, 8), tileset(9, 16)], "layers": [
            {"uid": 1, "identifier": "Moss", "__type": "AutoLayer", "gridSize": 8, "displayOpacity": 0.7},
            {"uid": 2, "identifier": "Walls", "__type": "IntGrid", "gridSize": 16, "displayOpacity": 1,
                "parallaxFactorX": 0.5, "parallaxFactorY": 0.5,
                "intGridValues": [{"value": 2, "color": "#00ff00"}, {"value": 1, "color": "#ff0000"}]},
            {"uid": 3, "identifier": "Floor", "__type": "Tiles", "gridSize": 16, "displayOpacity": 1},
        ]},
        "levels": [level(0, [16, 16, 1]), level(1, [0, 0, 0]), level(2, [44, -7, 0]), level(3, [-48, 32, 0])],
    });
    Ok(fs::write(folder.join("a.ldtk"), project.to_string())?)
}

#[test]
fn a_project_looks_as_its_json_says() -> Result {
    let folder = tempfile::tempdir()?;
    write_project(folder.path())?;
    assert_eq!(inspect(folder.path(), "a.ldtk")?["levels"], 4);
    [None, Some(2)].into_iter().try_for_each(|only| assert_as_composed(&folder.path().join("a.ldtk"), only))
}

#[test]
fn the_editors_samples_look_as_their_json_says() -> Result {
    let Some(data) = std::env::var_os("FUSEE_TEST_DATA") else {
        println!("left out: FUSEE_TEST_DATA does not name the folder of sample files");
        return Ok(());
    };
    let folder = Path::new(&data).join("ldtk");
    for name in ["AutoLayers_1_basic.ldtk", "Typical_2D_platformer_example.ldtk"] {
        assert_as_composed(&folder.join(name), None)?;
        let (project, facts): (Value, _) =
            (json::from_slice(&fs::read(folder.join(name))?)?, inspect(&folder, name)?);
        let layers = list(&project["levels"]).iter().flat_map(|level| list(&level["layerInstances"]));
        assert_eq!(
            facts["objects"],
            layers.map(|layer| list(&layer["entityInstances"]).len()).sum::<usize>()
        );
    }
    assert_eq!(inspect(&folder, "SeparateLevelFiles.ldtk")?["width"], 3 * 240);
    assert_eq!(inspect(&folder.join("SeparateLevelFiles"), "World_Level_1.ldtkl")?["levels"], 1);
    Ok(())
}

/// Shows the int grid of one level over its background, with the level's top left corner in the middle.
#[derive(Serialize, Deserialize)]
struct Room(Handle<TileMap>, MapEdits);

impl Application for Room {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let handle = setup.assets.load::<TileMap>("a.ldtk");
        let (world, mut edits) = (setup.assets.try_get(handle)?, MapEdits::default());
        edits.set(1, ivec2(0, 0), world.tile_named("Walls", 2)?);
        edits.set(1, ivec2(1, 0), Tile::NONE);
        (0..9).for_each(|index| edits.set(0, ivec2(index % 3, index / 3), Tile::NONE));
        Ok(Self(world.level_map("L1")?, edits))
    }

    fn draw(&self, frame: &mut Frame) {
        let camera = Camera2d::new(Fit::Pixels).at(vec2(-8.0, 0.0));
        frame.canvas_through(&camera).map(self.0).edits(&self.1).below("Moss");
    }
}

#[test]
fn a_game_sees_edits_backgrounds_and_parallax() -> Result {
    let folder = tempfile::tempdir()?;
    write_project(folder.path())?;
    let picture =
        Harness::<Room>::new(Config::new("room").assets(folder.path()).size(128, 128))?.picture()?;
    // The grid is drawn at half its size, and follows the camera half of the way, so its corner is 4 to the left.
    let at = |x: i32, y: i32| picture.pixel((64 + 8 + x) as u32, (64 + y) as u32);
    let [red, green, blue] = [Color::RED, Color::GREEN, Color::BLUE].map(Color::to_srgb8);
    assert_eq!(
        [at(-4, 0), at(3, 7), at(4, 0), at(12, 0), at(12, 8), at(5, 40)],
        [green, green, blue, green, red, blue]
    );
    Ok(())
}
