use fusee::prelude::*;
use serde_json::{Value, json};

use super::{level, open, project};

/// A project with a guard of 20 by 10 pixels, whose feet are at (110, −66), and an exit.
pub fn peopled() -> Value {
    let field = |name, kind, value| json!({"__identifier": name, "__type": kind, "__value": value});
    let tile = json!({"tilesetUid": 9, "x": 1, "y": 1, "w": 8, "h": 8});
    let fields = [
        field("lives", "Int", json!(3)),
        field("speed", "Float", json!(2)),
        field("awake", "Bool", json!(true)),
        field("words", "Multilines", json!("a\nb")),
        field("title", "String", Value::Null),
        field("tint", "Color", json!("#FF8000")),
        field("loot", "Array<LocalEnum.Item>", json!(["Key", null])),
        field("route", "Array<Point>", json!([{"cx": 1, "cy": 0}])),
        field("exit", "EntityRef", json!({"entityIid": "exit", "levelIid": "level-2"})),
        field("badge", "Tile", tile.clone()),
        field("voice", "FilePath", json!("../sounds/hey.ogg")),
    ];
    let (mut first, mut second) = (level(1, "A", [100, 50]), level(2, "B", [0, 0]));
    first["layerInstances"][0]["entityInstances"] = json!([{
        "__identifier": "Guard", "iid": "guard", "defUid": 5, "px": [10, 16], "width": 20, "height": 10,
        "__pivot": [0.5, 1], "__tags": ["foe"], "__tile": tile, "fieldInstances": fields,
    }]);
    second["layerInstances"][0]["entityInstances"] = json!([{
        "__identifier": "Exit", "iid": "exit", "defUid": 5, "px": [0, 0], "width": 16, "height": 16,
        "__pivot": [0, 0], "__tile": {"tilesetUid": 10, "x": 0, "y": 0, "w": 16, "h": 16},
    }]);
    project([first, second])
}

#[derive(Debug, PartialEq, Deserialize)]
enum Item {
    Key,
}

#[derive(Debug, Deserialize)]
struct Guard {
    lives: u8,
    speed: f32,
    awake: bool,
    words: String,
    title: Option<String>,
    tint: Color,
    loot: Vec<Option<Item>>,
    route: Vec<Vec2>,
    exit: u32,
    badge: Sprite,
    voice: String,
}

#[test]
fn fields_of_every_type_reach_the_games_own() -> Result {
    let (folder, world) = open(&peopled());
    let object = world.object("Guard")?;
    assert_eq!((object.position, object.bounds()), (vec2(110.0, -66.0), Rect::new(100.0, -66.0, 20.0, 10.0)));
    assert!(object.tags == ["foe"] && world.object("guard")? == object);
    let guard: Guard = object.parse()?;
    assert_eq!(
        (guard.lives, guard.speed, guard.awake, &*guard.words, guard.title),
        (3, 2.0, true, "a\nb", None)
    );
    assert_eq!((guard.tint, guard.loot), (Color::hex(0xff8000), vec![Some(Item::Key), None]));
    assert_eq!((guard.route, &*guard.voice), (vec![vec2(124.0, -58.0)], "sounds/hey.ogg"));
    assert_eq!(
        (guard.badge.region, folder.assets.get(guard.badge.image).size()),
        ([1, 1, 9, 9], uvec2(30, 20))
    );
    let exit = world.object_with_id(guard.exit).unwrap();
    assert!(exit.name == "Exit" && world.levels[exit.level].name == "B" && exit.pictures.is_empty());

    let room = folder.assets.get(world.level_map("A")?);
    let own: Guard = room.object("Guard")?.parse()?;
    assert_eq!((own.route, own.exit, room.object("Guard")?.id), (vec![vec2(24.0, -8.0)], exit.id, object.id));
    let error = exit.parse::<Guard>().unwrap_err().to_string();
    assert!(error.contains("\"Exit\" at (0, 0)") && error.contains("lives"), "{error}");
    Ok(())
}

#[test]
fn a_tile_fits_its_entity_in_each_mode() {
    // Each piece as its texels' corner and size, and its rectangle from the entity's bottom left corner.
    let pieces = |mode| {
        let mut file = peopled();
        file["defs"]["entities"][0]["tileRenderMode"] = json!(mode);
        let stamps = open(&file).1.object("Guard").unwrap().pictures.clone();
        Vec::from_iter(stamps.into_iter().map(|stamp| {
            let (corner, size) = (stamp.area.min - vec2(100.0, -66.0), stamp.area.size());
            let (texel, texels) = (stamp.picture.corner - 1, stamp.picture.size);
            (
                [texel.x, texel.y, texels.x, texels.y],
                [corner.x, corner.y, size.x, size.y].map(|side| side as i32),
            )
        }))
    };
    assert_eq!(pieces("Stretch"), [([0, 0, 8, 8], [0, 0, 20, 10])]);
    assert_eq!(pieces("FitInside"), [([0, 0, 8, 8], [5, 0, 10, 10])]);
    assert_eq!(pieces("Cover"), [([0, 4, 8, 4], [0, 0, 20, 10])]);
    assert_eq!(pieces("FullSizeUncropped"), [([0, 0, 8, 8], [6, 0, 8, 8])]);
    assert_eq!(pieces("FullSizeCropped"), pieces("FullSizeUncropped"));
    let repeated = pieces("Repeat");
    assert_eq!((repeated.len(), repeated[5]), (6, ([0, 0, 4, 2], [16, 0, 4, 2])));
    let sliced = pieces("NineSlice");
    assert_eq!(
        [sliced[0], sliced[sliced.len() - 1]],
        [([0, 0, 4, 1], [0, 9, 4, 1]), ([6, 5, 2, 3], [18, 0, 2, 3])]
    );
    assert_eq!(sliced.iter().map(|(_, area)| area[2] * area[3]).sum::<i32>(), 200);
}
