use fusee::prelude::*;
use serde_json::{Value, json};

use super::{entities::peopled, folder};
use crate::{mutations::mutate, support::effort};

fn changed(pointer: &str, value: Value) -> Value {
    let mut file = peopled();
    *file.pointer_mut(pointer).unwrap() = value;
    file
}

#[test]
fn errors_name_the_place_and_the_cause() {
    let guard = "/levels/0/layerInstances/0/entityInstances/0";
    let mut endless = changed(&format!("{guard}/width"), json!(16_000_000));
    endless.pointer_mut(guard).unwrap()["height"] = json!(16_000_000);
    endless["defs"]["entities"][0]["tileRenderMode"] = json!("Repeat");
    for (file, words) in [
        (json!({"layers": []}), "not an LDtk project"),
        (changed("/jsonVersion", json!("0.6.2")), "0.8 or later"),
        (changed("/defs/layers/0/gridSize", json!(0)), "a.ldtk: line "),
        (changed("/levels/0/worldX", json!(1e30)), "beyond the limit"),
        (
            changed("/levels/1/layerInstances/1/intGridCsv", json!([1])),
            r#"level "B", layer "Walls": it has 1 values"#,
        ),
        (changed("/levels/1/layerInstances/1/intGridCsv/0", json!(2)), "the value 2 is not defined"),
        (
            changed(&format!("{guard}/fieldInstances/0/__value"), json!("x")),
            r#"entity "Guard": field "lives""#,
        ),
        (endless, "limit of 1024 MiB"),
    ] {
        let error = folder().try_load::<TileMap>("maps/a.ldtk", format!("{file:#}")).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn the_rest_loads_without_an_image_or_a_level_file() -> Result {
    let mut file = changed("/defs/tilesets/0/relPath", json!("gone.png"));
    (file["levels"][1]["layerInstances"], file["levels"][1]["externalRelPath"]) =
        (Value::Null, json!("a/B.ldtkl"));
    let folder = folder();
    let map = folder.try_load::<TileMap>("maps/a.ldtk", file.to_string())?;
    assert_eq!((map.levels.len(), map.objects().count(), folder.assets.faults().len()), (2, 1, 2));
    assert_eq!(folder.assets.missing(), ["a/B.ldtkl", "gone.png"]);
    Ok(())
}

#[test]
fn no_mutation_panics() {
    let (folder, good, mut random) = (folder(), peopled(), Random::new(2));
    let (rounds, mut accepted) = (effort(1500, 100_000), 0);
    for _ in 0..rounds {
        let mut file = good.clone();
        for _ in 0..random.range(1..4_u32) {
            mutate(&mut file[*random.pick(&["defs", "levels", "levels"]).unwrap()], &mut random);
        }
        folder.write("maps/a.ldtk", file.to_string());
        let assets = Assets::new(folder.root.path(), Default::default());
        let map = assets.get(assets.load::<TileMap>("maps/a.ldtk"));
        (0..map.layers.len()).for_each(|layer| _ = map.outlines(layer, MapEdits::NONE));
        assert!(!assets.faults().iter().any(|fault| fault.contains("panicked")), "{file}");
        accepted += usize::from(assets.faults().is_empty());
    }
    assert!(accepted > rounds / 20, "only {accepted} got through, so little was tested");
}
