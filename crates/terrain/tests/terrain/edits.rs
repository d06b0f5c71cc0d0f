use fusee_assets::Assets;
use fusee_base::{Result, Tree, stable_hash};
use fusee_math::{Color, Random, Rect, UVec2, Vec2, vec2};
use fusee_terrain::{Layer, Terrain};

use crate::support::*;

#[test]
fn reshaping_changes_the_samples_in_its_area_and_no_others() {
    let assets = Assets::default();
    for (size, seed) in SIZES.into_iter().cycle().zip(0..36) {
        let mut random = Random::new(seed);
        let mut terrain = rough(&assets, size, &mut random);
        let before = terrain.ground(&assets);
        let [a, b] = [(); 2].map(|()| random.point_in(before.area().grown(9.0)));
        let area = if seed < 18 { before.area() } else { Rect { min: a.min(b), max: a.max(b) } };
        terrain.reshape(&assets, area, |place, height| height * 0.5 + place.x - place.y);

        let after = terrain.ground(&assets);
        let blocks: Vec<_> = after.reshaped_since(&before).collect();
        for at in samples(&before) {
            let (place, height) = (before.place_of(at), before.sample(at));
            if place.clamp(area.min, area.max) == place {
                assert_near(after.sample(at), height * 0.5 + place.x - place.y, 2e-4);
                assert!(blocks.iter().any(|&[first, last]| at.clamp(first, last) == at));
            } else {
                assert_eq!(after.sample(at), height);
            }
        }
        assert!(after.has_base_of(&before) && after.repainted_since(&before).next().is_none());
    }
}

#[test]
fn a_crater_is_a_bowl_with_a_rim_and_craters_add_up() {
    let assets = Assets::default();
    let mut terrain = plane(&assets, Vec2::X);
    for count in [1.0, 2.0] {
        terrain.dig_crater(&assets, vec2(30.0, 20.0), 10.0, 4.0);
        let ground = terrain.ground(&assets);
        for (out, rise) in [(0.0, -4.0), (5.0, -2.75), (10.0, 1.0), (13.0, 0.25), (16.0, 0.0), (19.0, 0.0)] {
            for place in [Vec2::X, Vec2::NEG_Y].map(|side| vec2(30.0, 20.0) + side * out) {
                assert_near(ground.height(place), place.x + rise * count, 1e-4);
            }
        }
    }
    terrain.forget_edits();
    assert_eq!(terrain, plane(&assets, Vec2::X));
}

#[test]
fn brushes_that_make_no_sense_or_miss_change_nothing() {
    let assets = Assets::default();
    let (mut terrain, middle) = (plane(&assets, Vec2::X), Vec2::splat(30.0));
    let all = Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY };
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        terrain.reshape(&assets, all, |_, _| bad);
        terrain.dig_crater(&assets, Vec2::splat(bad), 5.0, 1.0);
        terrain.dig_crater(&assets, middle, 5.0, bad);
        terrain.paint_path(&assets, Layer::DIRT, Vec2::splat(bad), middle, 2.0);
    }
    for bad in [f32::NAN, 0.0, -5.0] {
        terrain.dig_crater(&assets, middle, bad, 1.0);
        terrain.paint(&assets, Layer::DIRT, all, |_| bad);
        terrain.paint_path(&assets, Layer::DIRT, Vec2::ZERO, middle, bad);
    }
    terrain.reshape(&assets, all, |_, height| height);
    terrain.dig_crater(&assets, Vec2::splat(1e20), 5.0, 1.0);
    terrain.dig_crater(&assets, Vec2::splat(-9.0), 5.0, 1.0);
    assert!(terrain == plane(&assets, Vec2::X));
}

#[test]
fn paint_covers_its_share_of_what_was_there() {
    let assets = Assets::default();
    let mut terrain = plane(&assets, Vec2::ZERO).layers([Layer::new(Color::WHITE); 3]);
    let all = terrain.ground(&assets).area();
    terrain.paint(&assets, 1, all, |place| place.x / 32.0);
    terrain.paint(&assets, 2, all, |place| place.y / 64.0);
    let (ground, mut random) = (terrain.ground(&assets), Random::new(0));
    for place in (0..300).map(|_| random.point_in(all)) {
        let (first, second, cover) = ((place.x / 32.0).min(1.0), place.y / 64.0, ground.cover(place));
        assert_near(cover[0], (1.0 - first) * (1.0 - second), 0.01);
        assert_near(cover[1], first * (1.0 - second), 0.01);
        assert_near(cover[2], second, 0.01);
    }
}

#[test]
fn a_path_is_as_wide_as_asked_and_a_narrow_one_has_no_gaps() {
    let assets = Assets::default();
    let mut terrain = plane(&assets, Vec2::ZERO);
    terrain.paint_path(&assets, Layer::DIRT, vec2(10.0, 20.0), vec2(50.0, 20.0), 8.0);
    terrain.paint_path(&assets, Layer::DIRT, vec2(5.0, 40.3), vec2(60.0, 55.0), 0.1);
    terrain.paint_path(&assets, Layer::DIRT, vec2(9.0, 58.0), vec2(9.0, 58.0), 4.0);
    let ground = terrain.ground(&assets);
    let dirt = |place| ground.cover(place)[Layer::DIRT];
    for (out, share) in [(0.0, 1.0), (3.0, 1.0), (4.0, 0.5), (5.0, 0.0)] {
        assert_near(dirt(vec2(30.0, 20.0 - out)), share, 0.01);
        assert_near(dirt(vec2(50.0 + out, 20.0)), share, 0.01);
    }
    assert!((0..=200).all(|step| dirt(vec2(5.0, 40.3).lerp(vec2(60.0, 55.0), step as f32 / 200.0)) > 0.04));
    assert_eq!((ground.layer(vec2(9.0, 58.0)), dirt(vec2(9.0, 62.0))), (Layer::DIRT, 0.0));
}

#[test]
fn edits_survive_snapshots_and_saves_and_take_the_same_room_on_any_terrain() -> Result {
    let assets = Assets::default();
    let mut lengths = Vec::new();
    for side in [70, 700] {
        let slope = Slope { size: UVec2::splat(side), rise: Vec2::ONE, bumps: 2.0 };
        let mut terrain = Terrain::new(assets.generate(slope));
        terrain.dig_crater(&assets, vec2(31.0, 17.0), 8.0, 3.0);
        terrain.paint_path(&assets, Layer::DIRT, Vec2::ZERO, vec2(40.0, 50.0), 3.0);
        let snapshot = postcard::to_allocvec(&terrain)?;
        let save = Tree::from_bytes(&Tree::of(&terrain)?.to_bytes()?)?;
        for copy in [postcard::from_bytes::<Terrain>(&snapshot)?, save.to()?] {
            assert_eq!(stable_hash(&copy)?, stable_hash(&terrain)?);
            let (own, restored, place) = (terrain.ground(&assets), copy.ground(&assets), vec2(24.3, 28.9));
            assert_eq!((restored.point(place), restored.layer(place)), (own.point(place), Layer::DIRT));
            assert!(restored.reshaped_since(&own).chain(restored.repainted_since(&own)).next().is_none());
        }
        lengths.push(snapshot.len());
    }
    assert!(lengths[0].abs_diff(lengths[1]) < 4 && lengths[0] < 12_000, "{lengths:?}");
    Ok(())
}
