//! `.cube` files.

use std::fmt::Write;

use fusee_assets::ColorTable;
use fusee_import::LoadFile;
use fusee_math::{Random, Vec3, vec3};

use crate::support::*;

fn load(bytes: impl AsRef<[u8]>) -> Result<ColorTable, String> {
    let Folder { assets, root: _root } = Folder::with("look.cube", bytes);
    assets
        .try_get(assets.load::<ColorTable>("look.cube"))
        .map(|table| (*table).clone())
        .map_err(|error| error.to_string())
}

fn grade(color: Vec3) -> Vec3 {
    vec3(color.z, 0.5 * color.y, 1.0 - color.x)
}

/// Red changes fastest.
fn cube(header: &str) -> String {
    (0..27_u8).fold(format!("{header}\n"), |mut text, index| {
        let Vec3 { x, y, z } = grade(Vec3::from([index % 3, index / 3 % 3, index / 9].map(f32::from)) / 2.0);
        writeln!(text, "{x:.6} {y:.6} {z:.6}").unwrap();
        text
    })
}

#[test]
fn a_cube_grades_alike_however_it_was_saved() {
    let clean =
        cube("TITLE \"Dusk #2\"\n# A comment\nLUT_3D_SIZE 3\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1.0 1.0 1.0\n");
    let wide: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.replace(' ', " \t"),
        clean.to_lowercase(),
        clean.trim().to_owned(),
    ];
    let table = load(&clean).unwrap();
    assert!(table.at(vec3(0.2, 0.7, 0.9)).distance(grade(vec3(0.2, 0.7, 0.9))) < 1e-6);
    for bytes in texts.map(String::into_bytes).into_iter().chain([wide]) {
        assert_eq!(load(bytes).unwrap(), table);
    }
}

#[test]
fn curves_and_domains_apply_before_the_cube() {
    let (color, curve) = (vec3(0.25, 0.5, 0.75), "0 0 1\n0.5 1 0\n");
    let curved = vec3(0.125, 0.5, 0.25);
    let cases = [
        (format!("LUT_1D_SIZE 2\n{curve}"), curved),
        (cube(&format!("LUT_1D_SIZE 2\nLUT_3D_SIZE 3\n{curve}")), grade(curved)),
        (cube("LUT_3D_SIZE 3\nDOMAIN_MAX 2 2 1"), grade(color / vec3(2.0, 2.0, 1.0))),
        (cube("LUT_3D_SIZE 3\nLUT_3D_INPUT_RANGE -1 1"), grade(0.5 + 0.5 * color)),
    ];
    for (text, expected) in cases {
        assert!(load(&text).unwrap().at(color).distance(expected) < 1e-5, "{text}");
    }
}

#[test]
fn a_bad_table_is_named_with_its_fault() {
    let cases = [
        (cube(""), "no line with LUT_3D_SIZE"),
        (cube("LUT_3D_SIZE 4"), "27 rows of colours, and its size calls for 64"),
        (cube("LUT_3D_SIZE 4000"), "line 1: the size is 4000"),
        (cube("LUT_3D_SIZE 3").replace('.', ","), "line 2: \"0,000000\" is not a number"),
        (cube("LUT_3D_SIZE 3\nDOMAIN_MAX 0 0 0"), "mend DOMAIN_MIN"),
        (cube("LUT_3D_SIZE 3\n1 1"), "line 2: it must hold 3 numbers"),
    ];
    for (text, expected) in cases {
        let error = load(text).unwrap_err();
        assert!(error.contains("look.cube") && error.contains(expected), "{error}");
    }
}

#[test]
fn no_mutation_panics() {
    let (good, mut random) =
        (cube("LUT_1D_SIZE 2\nLUT_3D_SIZE 3\nDOMAIN_MIN 0 0 0\n0 0 0\n1 1 1"), Random::new(3));
    for _ in 0..effort(300, 10_000) {
        let mut bytes = good.clone().into_bytes();
        let reach = random.range(1..=bytes.len());
        bytes[random.range(0..reach)] = *random.pick(b"0129-e. \n#\xff").unwrap();
        assert!(load(bytes).ok().is_none_or(|table| table.at(Vec3::splat(0.4)).is_finite()));
    }
}
