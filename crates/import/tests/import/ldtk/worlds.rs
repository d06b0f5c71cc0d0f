use fusee::prelude::*;
use serde_json::{Value, json};

use super::{folder, level, open, project};

fn areas(map: &TileMap) -> Vec<Rect> {
    map.levels.iter().map(|level| level.area).collect()
}

fn at(x: f32, y: f32) -> Rect {
    Rect::new(x, y - 16.0, 32.0, 16.0)
}

fn outlines(map: &TileMap, edits: &MapEdits) -> Vec<(String, Rect)> {
    let around = |points: Vec<Vec2>| MapObject { points, ..MapObject::default() }.bounds();
    let outlines = map.outlines(map.layer("Walls").unwrap(), edits).into_iter();
    outlines.map(|outline| (outline.class, around(outline.points))).collect()
}

#[test]
fn cells_hold_values_and_the_topmost_tiles() -> Result {
    let (_, map) = open(&project([level(1, "A", [-32, 16])]));
    assert_eq!(Vec::from_iter(map.layers.iter().map(|layer| &*layer.name)), ["Decor", "Walls", "Things"]);
    let tile = |layer, point| map.tile(layer, map.cell_at(layer, point).unwrap());
    let (wall, ladder) = (tile(1, vec2(-30.0, -20.0)), map.tile(1, map.grid.cell_at(vec2(-3.0, -20.0))));
    assert_eq!([map.int_value(wall), map.int_value(ladder), map.int_value(Tile::NONE)], [1, 3, 0]);
    assert_eq!((map.tile_named("Walls", 3)?, &*map.info(ladder).unwrap().class), (ladder, "ladder"));
    assert_eq!(map.info(wall).unwrap().properties.text("group"), Some("solid"));
    let top = tile(0, vec2(-25.0, -23.0));
    assert_eq!((top, map.int_value(top)), (Tile::new(map.tile_named("Sheet", 4)?.id() | Tile::FLIP_X), 0));
    let info = map.info(top).unwrap();
    assert!(
        info.class == "Ice" && info.properties.is("Thin") && info.properties.text("data") == Some("loud")
    );
    assert_eq!(Sprite::of_tile(&map, top, 0.0).unwrap().region, [11, 11, 19, 19]);
    assert_eq!((tile(0, vec2(-23.0, -23.0)), map.cell_at(0, vec2(1.0, -20.0))), (Tile::NONE, None));
    Ok(())
}

#[test]
fn outlines_merge_across_levels_and_follow_edits() -> Result {
    let (_, map) = open(&project([level(1, "A", [0, 0]), level(2, "B", [0, 16])]));
    let (wall, ladder) = (Rect::new(0.0, -32.0, 16.0, 32.0), Rect::new(16.0, -32.0, 16.0, 32.0));
    assert_eq!(outlines(&map, MapEdits::NONE), [("ladder".into(), ladder), ("wall".into(), wall)]);
    assert_eq!(map.cell_outlines(1, MapEdits::NONE), map.outlines(1, MapEdits::NONE));
    let mut edits = MapEdits::default();
    edits.set(1, ivec2(1, 0), map.tile_named("Walls", 1)?);
    edits.set(1, ivec2(1, 1), Tile::NONE);
    assert_eq!(outlines(&map, &edits), [("wall".into(), Rect::new(0.0, -32.0, 32.0, 32.0))]);
    Ok(())
}

#[test]
fn levels_off_the_grid_or_over_others_keep_their_cells() {
    let mut attic = level(3, "Attic", [0, 0]);
    attic["worldDepth"] = json!(1);
    attic["layerInstances"][1]["intGridCsv"] = json!([3, 0]);
    let (_, map) = open(&project([attic, level(1, "A", [0, 0]), level(2, "B", [37, -5])]));
    assert_eq!(map.layers[1].cells().unwrap().iter().count(), 5);
    for (point, value, corner) in
        [(vec2(1.0, -1.0), 1, vec2(0.0, -16.0)), (vec2(54.0, 4.0), 3, vec2(53.0, -11.0))]
    {
        let cell = map.cell_at(1, point).unwrap();
        assert_eq!((map.int_value(map.tile(1, cell)), map.cell_box(1, cell).unwrap().min), (value, corner));
    }
    assert_eq!(map.level_at(vec2(1.0, -1.0)).unwrap().name, "A");
    assert!(outlines(&map, MapEdits::NONE).contains(&("wall".into(), Rect::new(37.0, -11.0, 16.0, 16.0))));
}

#[test]
fn a_level_is_a_map_of_its_own_and_knows_its_neighbours() -> Result {
    let mut first = level(1, "Hall", [64, 32]);
    first["__neighbours"] =
        json!([{"levelIid": "level-2", "dir": "ne"}, {"levelIid": "level-2", "dir": "<"}]);
    first["fieldInstances"] = json!([{"__identifier": "dark", "__type": "Bool", "__value": true}]);
    let (folder, world) = open(&project([first, level(2, "Roof", [96, 16])]));
    let hall = folder.assets.get(world.level_map("Hall")?);
    assert_eq!(
        (hall.bounds(), hall.grid.size, hall.levels[0].origin),
        (at(0.0, 0.0), uvec2(2, 1), vec2(64.0, -32.0))
    );
    assert!(hall.properties.is("dark") && hall.background == Some(Color::hex(0x102030)));
    assert_eq!(hall.int_value(hall.tile(1, ivec2(1, 0))), 3);
    let around = hall.levels[0].neighbours.iter().map(|next| (&*next.name, next.direction, next.rise));
    assert_eq!(Vec::from_iter(around), [("Roof", ivec2(1, 1), 0), ("Roof", IVec2::ZERO, -1)]);
    assert!(world.level_map("Hal").unwrap_err().to_string().contains(r#"did you mean "Hall""#));
    Ok(())
}

#[test]
fn linear_levels_follow_each_other_and_worlds_lie_apart() -> Result {
    let world = |name, layout, uid| {
        let levels = [level(uid, "A", [-1, -1]), level(uid + 1, "B", [-1, -1])];
        json!({"identifier": name, "worldLayout": layout, "levels": levels})
    };
    let mut file = project([]);
    file["worldLayout"] = Value::Null;
    file["worlds"] = json!([world("Row", "LinearHorizontal", 1), world("Pit", "LinearVertical", 3)]);
    let (folder, map) = open(&file);
    assert_eq!(areas(&map), [at(0.0, 0.0), at(32.0, 0.0), at(0.0, -1920.0), at(0.0, -1936.0)]);
    assert_eq!(areas(&folder.assets.get(map.world_map("Pit")?)), [at(0.0, 0.0), at(0.0, -16.0)]);
    let [below] = &map.level("Pit/A")?.neighbours[..] else { panic!() };
    assert_eq!((&*below.iid, below.direction), ("level-4", ivec2(0, -1)));
    assert_ne!(map.level_map("Pit/B")?, map.level_map("Row/B")?);
    Ok(())
}

#[test]
fn level_files_load_alone_and_reload() -> Result {
    let (folder, mut own) = (folder(), level(1, "A", [64, 0]));
    let mut listed = own.clone();
    (listed["layerInstances"], listed["externalRelPath"]) = (Value::Null, json!("a/A.ldtkl"));
    folder.write("maps/a/A.ldtkl", own.to_string());
    let handle =
        folder.try_load::<TileMap>("maps/a.ldtk", project([listed.clone()]).to_string())?.level_map("A")?;
    let alone = folder.assets.try_get(folder.assets.load::<TileMap>("maps/a/A.ldtkl"))?;
    assert_eq!((outlines(&alone, MapEdits::NONE).len(), alone.bounds()), (2, at(0.0, 0.0)));
    assert_eq!(outlines(&alone, MapEdits::NONE), outlines(&folder.assets.get(handle), MapEdits::NONE));

    own["layerInstances"][1]["intGridCsv"] = json!([1.0, 1.0]);
    folder.write("maps/a/A.ldtkl", own.to_string());
    folder.write("maps/a.ldtk", project([level(2, "New", [0, 0]), listed]).to_string());
    folder.assets.rebuild_changed();
    folder.assets.swap_rebuilt();
    assert_eq!(outlines(&folder.assets.get(handle), MapEdits::NONE), [("wall".into(), at(0.0, 0.0))]);
    assert_eq!(folder.assets.faults(), [""; 0]);
    Ok(())
}

#[test]
fn a_project_reads_alike_in_utf16_and_under_the_name_json() -> Result {
    let text = format!("\u{feff}{:#}", project([level(1, "Ä", [0, 0])])).replace('\n', "\r\n");
    let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(folder().try_load::<TileMap>("maps/a.json", bytes)?.level("Ä")?.area, at(0.0, 0.0));
    Ok(())
}
