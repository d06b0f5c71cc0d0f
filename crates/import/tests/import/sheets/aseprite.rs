use std::{fs, path::PathBuf};

use fusee_base::Result;
use fusee_import::{ImageFile, LoadFile};
use fusee_math::{Random, Rect, vec2};

use super::{writer::*, *};
use crate::support::{Folder, effort};

fn frames_of(bytes: Vec<u8>) -> Vec<Vec<Pixel>> {
    let folder = Folder::new();
    all_frames(&folder.assets, &folder.try_load::<Sheet>("a.ASE", bytes).unwrap())
}

#[test]
fn real_files_equal_their_exports() -> Result {
    let Some(data) = std::env::var_os("FUSEE_TEST_DATA").map(PathBuf::from) else {
        println!("left out: FUSEE_TEST_DATA does not name the folder of sample files");
        return Ok(());
    };
    let assets = Assets::new(data.join("aseprite"), Default::default());
    for (name, exports) in [
        ("indexed", &["_01"][..]),
        ("layers_and_tags", &["_01", "_02", "_03", "_04"]),
        ("linked_cels", &["_01", "_02", "_03"]),
        ("tilemap", &[""]),
    ] {
        let file = format!("{name}.aseprite");
        let frames = all_frames(&assets, &*assets.try_get(assets.load(&file))?);
        for (number, suffix) in exports.iter().enumerate() {
            let export = Image::decode(&fs::read(assets.folder().join(format!("{name}{suffix}.png")))?)?;
            let shown = export.pixels().iter().map(|&pixel| if pixel[3] == 0 { CLEAR } else { pixel });
            assert!(shown.eq(frames[number].iter().copied()), "{name}{suffix}");
        }
        assert_eq!(assets.try_get(assets.load::<Image>(&file))?.pixels(), frames[0]);
    }
    let sheet = assets.try_get(assets.load::<Sheet>("slice_advanced.aseprite"))?;
    assert_eq!(sheet.frame(1)?.picture.pivot, vec2(22.0, 15.0));
    assert_eq!(sheet.picture("Slice 2")?.border, Some([3; 4]));
    Ok(())
}

#[test]
fn only_visible_layers_show_and_cels_are_clipped_and_linked() {
    let layers = [
        LAYER,
        Layer { flags: 0, ..LAYER },
        Layer { flags: VISIBLE | REFERENCE, ..LAYER },
        Layer { flags: 0, kind: 1, ..LAYER },
        Layer { kind: 1, level: 1, ..LAYER },
        Layer { level: 2, ..LAYER },
        // Unless the header says otherwise, a group's opacity means nothing.
        Layer { kind: 1, opacity: 0, ..LAYER },
        Layer { level: 1, ..LAYER },
    ];
    let mut first = layers.map(layer).to_vec();
    first.push(Cel { x: -1, ..on(0) }.row(&[BLUE, RED]));
    first.extend([1, 2, 5].map(|hidden| on(hidden).row(&[BLUE; 3])));
    first.push(Cel { x: 2, ..on(7) }.raw_row(&[GREEN, BLUE]));
    let frames = frames_of(file([3, 1], 32, 1, &[first, vec![on(0).linked(0)], vec![]]));
    assert_eq!(frames, [[RED, CLEAR, GREEN], [BLUE, RED, CLEAR], [CLEAR; 3]]);
}

#[test]
fn opacities_multiply_and_a_z_index_reorders() {
    let faint = vec![layer(Layer { opacity: 51, ..LAYER }), Cel { opacity: 85, ..on(0) }.row(&[RED])];
    assert_eq!(frames_of(file([1, 1], 32, 1, std::slice::from_ref(&faint))), [[[255, 0, 0, 17]]]);
    assert_eq!(frames_of(file([1, 1], 32, 0, &[faint])), [[[255, 0, 0, 85]]]);
    for (moved, z_index, top) in [(0, 1, BLUE), (0, 2, RED), (2, -1, GREEN), (1, 1, GREEN), (2, 5, BLUE)] {
        let mut chunks = vec![layer(LAYER); 3];
        for (index, color) in (0..).zip([RED, GREEN, BLUE]) {
            chunks.push(Cel { z_index: if index == moved { z_index } else { 0 }, ..on(index) }.row(&[color]));
        }
        assert_eq!(frames_of(file([1, 1], 32, 1, &[chunks])), [[top]], "{moved} by {z_index}");
    }
}

#[test]
fn a_composed_group_fades_as_a_whole() {
    let child = layer(Layer { level: 1, ..LAYER });
    let group = layer(Layer { kind: 1, opacity: 100, ..LAYER });
    let chunks = vec![group, child.clone(), child, on(1).row(&[RED]), on(2).row(&[BLUE])];
    assert_eq!(frames_of(file([1, 1], 32, 3, &[chunks])), [[[0, 0, 255, 100]]]);
}

#[test]
fn grey_and_indexed_pixels_become_colours() {
    let grey = vec![layer(LAYER), on(0).row(&[[10, 255], [200, 90]])];
    assert_eq!(frames_of(file([2, 1], 16, 1, &[grey])), [[[10, 10, 10, 255], [200, 200, 200, 90]]]);

    let indexed = |flags, colors: Vec<u8>| {
        let first = vec![colors, layer(Layer { flags, ..LAYER }), on(0).row(&[[0], [1]])];
        frames_of(file([2, 1], 8, 1, &[first, vec![palette(0, &[BLUE]), on(0).linked(0)]]))
    };
    let long = [vec![RED], vec![GREEN; 299]].concat();
    assert_eq!(indexed(VISIBLE, palette(0, &long)), [[RED, CLEAR], [BLUE, CLEAR]]);
    assert_eq!(indexed(VISIBLE | BACKGROUND, palette(0, &long)), [[RED, GREEN], [BLUE, GREEN]]);
    for (kind, full) in [(0x0004, 255), (0x0011, 63)] {
        let old = chunk(kind, &[words(&[2]), vec![0, 1, full, 0, 0, 0, 1, 0, full, 0]]);
        assert_eq!(indexed(VISIBLE | BACKGROUND, old)[0], [RED, GREEN]);
    }
}

#[test]
fn tiles_are_flipped_and_the_first_is_empty() {
    let [a, b, c, d] = [RED, GREEN, BLUE, [9; 4]];
    let tiles = on(0).tiles(&[1, 1 | 1 << 31, 1 | 1 << 30, 1 | 1 << 29, 1 | 1 << 29 | 1 << 31, 0, 50]);
    let chunks = vec![tileset(&[[RED; 4], [a, b, c, d]]), layer(Layer { kind: 2, ..LAYER }), tiles];
    let upper = [[a, b], [b, a], [c, d], [a, c], [c, a], [CLEAR; 2], [CLEAR; 2]];
    let lower = [[c, d], [d, c], [a, b], [b, d], [d, b], [CLEAR; 2], [CLEAR; 2]];
    assert_eq!(frames_of(file([14, 2], 32, 1, &[chunks]))[0], [upper, lower].as_flattened().as_flattened());
}

/// The W3C's "Compositing and Blending", and addition, subtraction and division.
fn by_formula(mode: u16, below: [f64; 3], above: [f64; 3]) -> [f64; 3] {
    let hard = |b: f64, s: f64| if s <= 0.5 { 2.0 * b * s } else { 1.0 - 2.0 * (1.0 - b) * (1.0 - s) };
    let lum = |c: [f64; 3]| 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2];
    let [min, max] = [f64::min, f64::max].map(|pick| move |c: [f64; 3]| pick(pick(c[0], c[1]), c[2]));
    let set_sat = |c: [f64; 3], from| c.map(|x| (x - min(c)) / (max(c) - min(c)) * (max(from) - min(from)));
    let set_lum = |c: [f64; 3], from| {
        let l = lum(from);
        let c = c.map(|x| x + l - lum(c));
        let squeeze = (l / (l - min(c))).min((1.0 - l) / (max(c) - l)).min(1.0);
        c.map(|x| l + (x - l) * squeeze)
    };
    let channel = |b: f64, s: f64| match mode {
        0 => s,
        1 => b * s,
        2 => b + s - b * s,
        3 => hard(s, b),
        4 => b.min(s),
        5 => b.max(s),
        6 => b / (1.0 - s),
        7 => 1.0 - (1.0 - b) / s,
        8 => hard(b, s),
        9 if s <= 0.5 => b - (1.0 - 2.0 * s) * b * (1.0 - b),
        9 => b + (2.0 * s - 1.0) * (if b <= 0.25 { ((16.0 * b - 12.0) * b + 4.0) * b } else { b.sqrt() } - b),
        10 => (b - s).abs(),
        11 => b + s - 2.0 * b * s,
        16 => b + s,
        17 => b - s,
        _ => b / s,
    };
    match mode {
        12 => set_lum(set_sat(above, below), below),
        13 => set_lum(set_sat(below, above), below),
        14 => set_lum(above, below),
        15 => set_lum(below, above),
        _ => [0, 1, 2].map(|index| channel(below[index], above[index]).clamp(0.0, 1.0)),
    }
}

#[test]
fn every_blend_mode_follows_its_formula() {
    let mut random = Random::new(3);
    let mut colors = || -> Vec<Pixel> {
        let mut level = || random.range(1..255_u32) as u8;
        (0..200).map(|_| [level(), level(), level(), 255]).collect()
    };
    let (below, above) = (colors(), colors());
    let fractions = |pixel: Pixel| [0, 1, 2].map(|index| f64::from(pixel[index]) / 255.0);
    for (mode, opacity) in (0..19).flat_map(|mode| [(mode, 255), (mode, 102)]) {
        let layers = vec![layer(LAYER), layer(Layer { mode, opacity, ..LAYER })];
        let both = [layers, vec![on(0).row(&below), on(1).row(&above)]].concat();
        let frames = frames_of(file([200, 1], 32, 1, &[both, vec![on(1).linked(0)]]));
        for (index, &[red, green, blue, _]) in above.iter().enumerate() {
            let (back, share) = (fractions(below[index]), f64::from(opacity) / 255.0);
            let (mixed, found) =
                (by_formula(mode, back, fractions(above[index])), fractions(frames[0][index]));
            let error = |channel: usize| {
                (back[channel] + (mixed[channel] - back[channel]) * share - found[channel]).abs()
            };
            assert!((0..3).all(|channel| error(channel) < 1.5 / 255.0), "mode {mode}: {found:?}, {mixed:?}");
            // Over nothing, every mode is normal.
            assert_eq!(frames[1][index], [red, green, blue, opacity]);
        }
    }
}

fn animated() -> Vec<u8> {
    let tags = tags(&[
        ("forward", [1, 3], 0, 0),
        ("reverse", [1, 3], 1, 2),
        ("bounce", [0, 3], 2, 0),
        ("there and back", [1, 3], 2, 2),
        ("back, there, back", [1, 3], 3, 3),
        ("still", [2, 2], 2, 4),
    ]);
    let blade = slice("blade", 0, &[&[1, 6, 0, 2, 1], &[3, 0, 0, 0, 0]]);
    let feet = slice("feet", 2, &[&[0, 1, 1, 2, 1, 1, 1], &[2, 3, 1, 2, 1, 1, 1]]);
    let panel = slice("panel", 1, &[&[0, 1, 0, 4, 2, 1, 0, 1, 1]]);
    let paint =
        [layer(LAYER), layer(Layer { kind: 2, mode: 12, ..LAYER }), Cel { x: 3, ..on(0) }.row(&[RED])];
    let first =
        [vec![palette(0, &[RED]), tileset(&[[BLUE; 4]; 2]), tags, blade, feet, panel], paint.to_vec()];
    file([8, 2], 32, 1, &[first.concat(), vec![on(0).linked(0)], vec![on(1).tiles(&[1])], vec![]])
}

#[test]
fn tags_keep_their_direction_and_repeats() -> Result {
    let sheet = Folder::new().try_load::<Sheet>("a.aseprite", animated())?;
    assert_eq!(played(&sheet, "forward"), [1, 2, 3, 1, 2, 3, 1, 2, 3]);
    assert_eq!(played(&sheet, "reverse"), [3, 2, 1, 3, 2, 1, 1, 1, 1]);
    assert_eq!(played(&sheet, "bounce"), [0, 1, 2, 3, 2, 1, 0, 1, 2]);
    assert_eq!(played(&sheet, "there and back"), [1, 2, 3, 2, 1, 1, 1, 1, 1]);
    assert_eq!(played(&sheet, "back, there, back"), [3, 2, 1, 2, 3, 2, 1, 1, 1]);
    assert_eq!(played(&sheet, Sheet::ALL), [0, 1, 2, 3, 0]);
    assert_eq!(Vec::from_iter(sheet.tags().iter().map(|tag| tag.seconds())), [0.3, 0.6, 0.6, 0.5, 0.7, 0.4]);
    let error = sheet.tag("bonce").unwrap_err().to_string();
    assert_eq!(error, "a.aseprite: unknown tag \"bonce\" (did you mean \"bounce\"?)");
    assert!(sheet.frame("bounce").unwrap_err().to_string().contains("give it a time"));
    Ok(())
}

#[test]
fn slices_follow_their_keys_from_the_pivot() -> Result {
    let folder = Folder::new();
    let sheet = folder.try_load::<Sheet>("a.aseprite", animated())?;
    let blade = |frame: usize| sheet.slice("blade", frame).unwrap();
    let expected = [None, Some(Rect::new(4.0, 1.0, 2.0, 1.0)), Some(Rect::new(2.0, 1.0, 2.0, 1.0)), None];
    assert_eq!([0, 1, 2, 3].map(|frame| blade(frame).map(|blade| blade.rect)), expected);
    assert_eq!(blade(1).unwrap().flip_x(true).scale(2.0).at(vec2(20.0, 0.0)), Rect::new(8.0, 2.0, 4.0, 2.0));
    assert_eq!(sheet.slice("panel", 0)?.unwrap().center, Some(Rect::new(0.0, 1.0, 1.0, 1.0)));
    let panel = sheet.picture("panel")?;
    assert_eq!((panel.border, panel.trimmed_size), (Some([1, 0, 2, 1]), UVec2::new(4, 2)));
    assert_eq!(untrimmed(&folder.assets, panel)[..4], [CLEAR, CLEAR, RED, CLEAR]);
    assert!(sheet.slice("blde", 0).unwrap_err().to_string().contains("did you mean \"blade\""));
    Ok(())
}

#[test]
fn bad_files_say_why() {
    let whole = animated();
    for (bytes, cause) in [
        (whole[..whole.len() - 1].to_vec(), "cut short"),
        (b"ASEF swatches".to_vec(), "not an Aseprite file"),
        (file([20_000, 1], 32, 1, &[vec![]]), "from 1 to 16384"),
        (file([16_384; 2], 32, 1, &[vec![], vec![]]), "limit of 268435456 pixels"),
        (file([1, 1], 32, 1, &[vec![layer(Layer { kind: 2, ..LAYER })]]), "embed its tileset"),
        (file([1, 1], 32, 1, &[vec![layer(LAYER), on(0).row(&[[1]])]]), "layer \"paint\""),
    ] {
        let error = Folder::new().try_load::<Sheet>("a.ase", bytes).unwrap_err().to_string();
        assert!(error.contains("a.ase: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn no_mutation_panics() {
    let (good, folder, mut random) = (animated(), Folder::new(), Random::new(1));
    let (rounds, mut accepted) = (effort(2000, 100_000), 0);
    for _ in 0..rounds {
        let mut bytes = good.clone();
        for _ in 0..random.range(1..4_u32) {
            // The sprite's size stays, since a huge one is only slow.
            bytes[random.range(12..good.len())] = *random.pick(&[0, 1, 2, 3, 8, 0x7f, 0x80, 0xff]).unwrap();
        }
        accepted += usize::from(survives(&folder, "a.ase", &bytes));
    }
    assert!(accepted > rounds / 10 && accepted < rounds, "{accepted} got through");
}
