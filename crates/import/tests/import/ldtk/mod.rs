//! LDtk projects. How they look is compared with a composition of their JSON in the tool's tests.

mod bad;
mod entities;
mod worlds;

use std::sync::Arc;

use fusee::prelude::*;
use serde_json::{Value, json};

use crate::support::Folder;

/// A level of 32 by 16 pixels. Its int grid has a wall and a ladder, and its first cell of 8 pixels has two tiles.
fn level(uid: u32, name: &str, [x, y]: [i32; 2]) -> Value {
    json!({
        "uid": uid, "iid": format!("level-{uid}"), "identifier": name, "worldX": x, "worldY": y, "worldDepth": 0,
        "pxWid": 32, "pxHei": 16, "__bgColor": "#102030", "__neighbours": [], "fieldInstances": [],
        "layerInstances": [
            {"layerDefUid": 1, "__cWid": 2, "__cHei": 1, "entityInstances": []},
            {"layerDefUid": 2, "__cWid": 2, "__cHei": 1, "intGridCsv": [1, 3]},
            {"layerDefUid": 3, "__cWid": 4, "__cHei": 2, "__tilesetDefUid": 9, "gridTiles": [
                {"px": [0, 0], "src": [1, 1], "f": 0}, {"px": [0, 0], "src": [11, 11], "f": 1, "a": 0.5},
            ]},
        ],
    })
}

fn project(levels: impl IntoIterator<Item = Value>) -> Value {
    json!({
        "jsonVersion": "1.5.3", "defaultGridSize": 16, "worldLayout": "Free", "levels": Vec::from_iter(levels),
        "defs": {
            "layers": [
                {"uid": 1, "identifier": "Things", "__type": "Entities", "gridSize": 16},
                {"uid": 2, "identifier": "Walls", "__type": "IntGrid", "gridSize": 16,
                    "intGridValuesGroups": [{"uid": 1, "identifier": "solid"}],
                    "intGridValues": [
                        {"value": 3, "identifier": "ladder", "color": "#00ff00", "groupUid": 0},
                        {"value": 1, "identifier": "wall", "color": "#ff0000", "groupUid": 1},
                    ]},
                {"uid": 3, "identifier": "Decor", "__type": "Tiles", "gridSize": 8},
            ],
            "entities": [{"uid": 5, "renderMode": "Tile", "tileRenderMode": "Stretch", "nineSliceBorders": [1, 2, 3, 4]}],
            "tilesets": [
                {"uid": 9, "identifier": "Sheet", "relPath": "art/sheet.png", "pxWid": 30, "pxHei": 20,
                    "tileGridSize": 8, "spacing": 2, "padding": 1, "customData": [{"tileId": 4, "data": "loud"}],
                    "enumTags": [{"enumValueId": "Ice", "tileIds": [4]}, {"enumValueId": "Thin", "tileIds": [0, 4]}]},
                {"uid": 10, "identifier": "Icons", "relPath": null, "pxWid": 512, "pxHei": 1024, "tileGridSize": 16},
            ],
        },
    })
}

fn folder() -> Folder {
    let folder = Folder::with("maps/art/sheet.png", "");
    Image::from_fn(30, 20, |_, _| Color::RED).save(folder.root.path().join("maps/art/sheet.png")).unwrap();
    folder
}

fn open(project: &Value) -> (Folder, Arc<TileMap>) {
    let folder = folder();
    let map = folder.try_load("maps/a.ldtk", project.to_string()).unwrap();
    assert_eq!(folder.assets.faults(), [""; 0]);
    (folder, map)
}
