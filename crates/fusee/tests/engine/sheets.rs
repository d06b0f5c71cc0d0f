//! Frames of packed sheets on the canvas.

use std::fs;

use fusee::{json::json, prelude::*};

use crate::studio::{Studio, assert_near, differing};

/// A frame of 8 by 8 texels, of which 3 by 2 show, each in its own colour.
fn texel(x: u32, y: u32) -> Color {
    let shows = (4..7).contains(&x) && (1..3).contains(&y);
    if shows { Color::from_srgb8([40 * x as u8, 100 * y as u8, 9, 255]) } else { Color::TRANSPARENT }
}

/// Writes a sheet that holds the frame trimmed, and perhaps rotated, with its pivot at (2, 6).
fn packed(studio: &Studio, rotated: bool) -> Result<Handle<Sheet>> {
    let page = match rotated {
        true => Image::from_fn(2, 3, |x, y| texel(4 + y, 2 - x)),
        false => Image::from_fn(3, 2, |x, y| texel(4 + x, 1 + y)),
    };
    page.save(studio.file(&format!("{rotated}.png")))?;
    let frame = json!({
        "frame": {"x": 0, "y": 0, "w": 3, "h": 2}, "rotated": rotated, "pivot": {"x": 0.25, "y": 0.75},
        "spriteSourceSize": {"x": 4, "y": 1, "w": 3, "h": 2}, "sourceSize": {"w": 8, "h": 8},
    });
    fs::write(studio.file(&format!("{rotated}.json")), json!({"frames": {"run_1.png": frame}}).to_string())?;
    Ok(studio.assets.load(format!("{rotated}.json")))
}

const SHARP: Camera2d = Camera2d::pixel_art(vec2(48.0, 48.0));

#[test]
fn a_trimmed_or_rotated_frame_stays_on_its_pivot() -> Result {
    let (mut studio, position) = (Studio::new(48, 48, false), vec2(3.0, -2.0));
    for case in 0..64_u32 {
        let [rotated, flip_x, flip_y, doubled] = [1, 2, 4, 8].map(|bit| case & bit != 0);
        let (sheet, quarters, scale) =
            (packed(&studio, rotated)?, case / 16, if doubled { 2.0 } else { 1.0 });
        let picture = studio.picture(|frame| {
            frame.background = Color::TRANSPARENT;
            let mut canvas = frame.canvas_through(&SHARP);
            let drawn = canvas.sheet(sheet, ("run", 0.0), position).rotation(quarters as f32 * PI / 2.0);
            drawn.scale(scale).flip_x(flip_x).flip_y(flip_y);
        });
        let expected = Image::from_fn(48, 48, |x, y| {
            let from_pivot = vec2(x as f32 - 23.5, 23.5 - y as f32) - position;
            let Vec2 { x, y } = (0..quarters).fold(from_pivot, |point, _| -point.perp()) / scale;
            texel((2.0 + if flip_x { -x } else { x }) as u32, (6.0 - if flip_y { -y } else { y }) as u32)
        });
        assert_eq!(differing(&picture, &expected, 1), 0, "case {case}");
    }
    assert_eq!(studio.faults(), [""; 0]);
    Ok(())
}

#[test]
fn an_unknown_name_is_magenta_and_reported_once() -> Result {
    let mut studio = Studio::new(48, 48, false);
    let sheet = packed(&studio, false)?;
    for _ in 0..2 {
        let picture = studio.picture(|frame| _ = frame.canvas().sheet(sheet, ("rum", 0.0), Vec2::ZERO));
        assert_near(picture.pixel(24, 24), Color::MAGENTA, 1);
    }
    assert_eq!(studio.faults(), ["false.json: unknown tag \"rum\" (did you mean \"run\"?)"]);
    Ok(())
}

#[test]
fn a_panel_keeps_the_borders_of_its_file() -> Result {
    let mut studio = Studio::new(48, 48, false);
    let framed = |side: u32, border: u32| {
        let inside = border..side - border;
        Image::from_fn(side, side, |x, y| {
            if inside.contains(&x) && inside.contains(&y) { Color::BLUE } else { Color::RED }
        })
    };
    framed(3, 1).save(studio.file("ui.png"))?;
    let frame = json!({"frame": {"w": 3, "h": 3}, "scale9Borders": {"x": 1, "y": 1, "w": 1, "h": 1}});
    fs::write(studio.file("ui.json"), json!({"frames": {"box": frame}}).to_string())?;
    let sheet = studio.assets.load("ui.json");
    let picture = studio.picture(|frame| {
        frame.canvas().sheet_panel(sheet, "box", Rect::centered(Vec2::ZERO, Vec2::splat(48.0))).scale(4.0);
    });
    assert_eq!(differing(&picture, &framed(48, 4), 1), 0);
    Ok(())
}
