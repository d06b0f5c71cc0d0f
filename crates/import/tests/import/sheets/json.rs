use fusee_base::Result;
use fusee_import::{ImageFile, LoadFile};
use fusee_math::{Random, Rect};
use serde_json::{Value, json};

use super::*;
use crate::{
    mutations::mutate,
    support::{Folder, effort},
};

const WHITE: Pixel = [255; 4];

/// A folder whose `a.png` is two rows: red, green and blue, then white and nothing.
fn with_page() -> Folder {
    Folder::with("art/a.png", image(3, &[RED, GREEN, BLUE, WHITE, CLEAR, CLEAR]).to_png().unwrap())
}

fn area(x: i32, y: i32, w: i32, h: i32) -> Value {
    json!({"x": x, "y": y, "w": w, "h": h})
}

fn from_aseprite() -> Value {
    let frame = |x: i32, duration: u32| json!({"frame": area(x, 0, 1, 1), "spriteSourceSize": area(1, 0, 1, 1), "sourceSize": {"w": 2, "h": 1}, "duration": duration});
    json!({
        "frames": {"a 9.ase": frame(0, 100), "a 10.ase": frame(1, 200), "a 11.ase": frame(2, 100)},
        "meta": {
            "image": "C:\\Users\\artist\\a.png",
            "frameTags": [{"name": "swing", "from": 0, "to": 2, "direction": "pingpong_reverse", "repeat": "2"}],
            "slices": [{"name": "Pivot", "keys": [{"frame": 0, "bounds": area(0, 0, 2, 1), "pivot": {"x": 0, "y": 1}}]}],
        },
    })
}

fn from_texture_packer() -> Value {
    json!({"textures": [{"image": "a.png", "frames": [
        {"filename": "run_10.png", "frame": area(0, 0, 2, 3), "rotated": true, "pivot": {"x": 0, "y": 1}},
        {"filename": "run_2.png", "frame": area(1, 0, 2, 1), "spriteSourceSize": area(1, 0, 2, 1),
            "sourceSize": {"w": 4, "h": 1}, "scale9Borders": area(1, 0, 1, 1)},
    ]}]})
}

#[test]
fn aseprites_json_keeps_order_durations_trimming_and_slices() -> Result {
    let text = from_aseprite().to_string();
    let utf16 = format!("\u{feff}{text}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    // An export whose names leave out the frame's number has equal keys.
    for bytes in [text.replace("a 10", "a 9").into_bytes(), utf16] {
        let folder = with_page();
        let sheet = folder.try_load::<Sheet>("art/a.json", bytes)?;
        assert_eq!(all_frames(&folder.assets, &sheet), [RED, GREEN, BLUE].map(|color| [CLEAR, color]));
        assert_eq!(played(&sheet, "swing"), [2, 1, 1, 0, 1, 1, 2, 2, 2]);
        assert_eq!(sheet.frame("a 11")?.picture.trimmed_bounds(), Rect::new(1.0, 0.0, 1.0, 1.0));
    }
    Ok(())
}

#[test]
fn rotated_frames_come_upright_and_nine_slices_untrimmed() -> Result {
    let folder = with_page();
    let sheet = folder.try_load::<Sheet>("art/b.json", from_texture_packer().to_string())?;
    let frames = all_frames(&folder.assets, &sheet);
    assert_eq!(frames, [vec![BLUE, CLEAR, GREEN, CLEAR, RED, WHITE], vec![CLEAR, GREEN, BLUE, CLEAR]]);
    assert_eq!(sheet.frame("run_10.png")?.picture.bounds(), Rect::new(0.0, 0.0, 2.0, 3.0));
    let panel = sheet.picture("run_2")?;
    assert_eq!((panel.border, panel.trimmed_size.x), (Some([1, 0, 2, 0]), 4));
    assert_eq!((sheet.tags().len(), played(&sheet, "run")), (0, [1, 0, 1]));
    assert!(sheet.frame("rum_2").unwrap_err().to_string().contains("did you mean \"run_2\""));
    Ok(())
}

#[test]
fn a_multipack_joins_its_files() -> Result {
    let folder = with_page();
    let pack = |name: &str, x, image: &str| {
        let meta = json!({"image": image, "related_multi_packs": ["a-0.json", "a-1.json"]});
        let frames = json!({name: {"frame": area(x, 0, 1, 1), "anchor": {"x": 1, "y": 0}}});
        json!({"frames": frames, "animations": {"blink": ["b.png", "a.png", "a.png"]}, "meta": meta})
            .to_string()
    };
    folder.write("art/b.png", image(1, &[WHITE]).to_png()?);
    folder.write("art/a-1.json", pack("b.png", 0, "b.png"));
    let sheet = folder.try_load::<Sheet>("art/a-0.json", pack("a.png", 2, "a.png"))?;
    assert_eq!(all_frames(&folder.assets, &sheet), [[BLUE], [WHITE]]);
    assert_eq!((sheet.tags().len(), played(&sheet, "blink")), (1, [1, 0, 0, 1]));
    assert_eq!(sheet.frame("b")?.picture.bounds(), Rect::new(-1.0, -1.0, 1.0, 1.0));
    Ok(())
}

#[test]
fn a_missing_picture_is_listed_and_read_once_it_is_there() -> Result {
    let folder = Folder::with("a.json", json!({"frames": [{"frame": area(0, 0, 1, 1)}]}).to_string());
    let (assets, handle) = (&folder.assets, folder.assets.load::<Sheet>("a.json"));
    assert_eq!(assets.try_get(handle)?.frames().len(), 1);
    assert_eq!(assets.missing(), ["a.png"]);
    folder.write("a.png", image(1, &[GREEN]).to_png()?);
    assets.rebuild_changed();
    assets.swap_rebuilt();
    assert_eq!((all_frames(assets, &assets.get(handle)), assets.faults()), (vec![vec![GREEN]], vec![]));
    Ok(())
}

#[test]
fn bad_files_say_why() {
    let good = from_aseprite().to_string();
    for (text, cause) in [
        (good[..60].to_owned(), "cut short"),
        (r#"{"layers": []}"#.to_owned(), "no `frames`"),
        (r#"{"frames": []}"#.to_owned(), "has no frames"),
        (good.replace(r#""x":2"#, r#""x":3"#), "frame \"a 11.ase\", of 1x1 at (3, 0), reaches past"),
        (good.replace("200", "-1"), "duration is negative"),
        (good.replace("pingpong_reverse", "sideways"), "line 1"),
        (good.replacen('{', r#"{"animations": {"go": ["a 12.ase"]},"#, 1), "did you mean"),
    ] {
        let error = with_page().try_load::<Sheet>("art/a.json", text).unwrap_err().to_string();
        assert!(error.contains("a.json: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_tag_or_a_page_that_was_not_exported_is_reported_and_the_frames_stay() -> Result {
    let good = from_aseprite().to_string();
    for (text, cause) in [
        (good.replace(r#""to":2"#, r#""to":3"#), "the tag \"swing\" runs from frame 0 to 3"),
        (good.replace(r#""to":2"#, r#""to":-1"#), "the tag \"swing\" has no frames"),
        (good.replace(r#""meta":{"#, r#""meta":{"related_multi_packs":["gone.json"],"#), "gone.json"),
    ] {
        let folder = with_page();
        assert_eq!(folder.try_load::<Sheet>("art/a.json", text)?.frames().len(), 3);
        crate::support::assert_one_fault(&folder.assets, cause);
    }
    Ok(())
}

#[test]
fn no_mutation_panics() {
    let (folder, mut random) = (with_page(), Random::new(1));
    let (rounds, mut accepted) = (effort(1500, 50_000), 0);
    for round in 0..rounds {
        let mut file = if round % 2 == 0 { from_aseprite() } else { from_texture_packer() };
        (0..random.range(1..4)).for_each(|_: u32| mutate(&mut file, &mut random));
        accepted += usize::from(survives(&folder, "art/a.json", file.to_string().as_bytes()));
    }
    assert!(accepted > rounds / 20 && accepted < rounds, "{accepted} got through");
}
