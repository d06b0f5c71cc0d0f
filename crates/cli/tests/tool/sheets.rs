//! The tool on sprite sheets.

use std::fs;

use fusee::{json::json, prelude::*};

use crate::{fusee, inspect};

#[test]
fn a_sheet_is_inspected_and_shown_pixel_for_pixel() -> Result {
    let folder = tempfile::tempdir()?;
    let texel = |x: u32, y: u32| Color::from_srgb8([20 * x as u8, 50 * y as u8, 7, 255]);
    Image::from_fn(10, 3, texel).save(folder.path().join("a.png"))?;
    let frame = |x: u32| json!({"frame": {"x": x, "y": 0, "w": 5, "h": 3}, "pivot": {"x": 0.13, "y": 0.9}, "duration": 20});
    let tags = json!([{"name": "last", "from": 1, "to": 1}]);
    let sheet = json!({"frames": [frame(0), frame(5)], "meta": {"frameTags": tags}});
    fs::write(folder.path().join("a.json"), sheet.to_string())?;
    let facts = json!({
        "kind": "sheet", "width": 5, "height": 3, "frames": 2, "tags": 1,
        "animations": [{"name": "last", "seconds": 0.02}], "slices": [],
    });
    assert_eq!(inspect(folder.path(), "a.json")?, facts);
    assert_eq!(inspect(folder.path(), ".")?["width"], 10);
    for (flags, left) in [("--ticks 2", 0), ("--ticks 1 --clip last", 5), ("--ticks 1 --time 0.03", 5)] {
        let line = format!("view a.json --headless --transparent --screenshot shot.png {flags}");
        let (status, _, errors) = fusee(folder.path(), &Vec::from_iter(line.split(' ')));
        assert_eq!(status, 0, "{errors}");
        let shot = Image::decode(&fs::read(folder.path().join("shot.png"))?)?;
        assert_eq!(shot, Image::from_fn(5, 3, |x, y| texel(left + x, y)), "{flags}");
    }
    Ok(())
}

#[test]
fn a_picture_of_odd_size_is_shown_whole_however_the_flags_are_given() -> Result {
    let folder = tempfile::tempdir()?;
    let image = Image::from_fn(5, 7, |x, y| Color::from_srgb8([40 * x as u8, 30 * y as u8, 7, 255]));
    image.save(folder.path().join("frames/a.png"))?;
    for words in ["frames", "frames/a.png", "frames/a.png --as image"] {
        let line = format!("view --screenshot=shot.png {words} --headless --transparent --ticks 1");
        let (status, _, errors) = fusee(folder.path(), &Vec::from_iter(line.split(' ')));
        assert_eq!(status, 0, "{errors}");
        assert_eq!(Image::decode(&fs::read(folder.path().join("shot.png"))?)?, image, "{words}");
    }
    Ok(())
}
