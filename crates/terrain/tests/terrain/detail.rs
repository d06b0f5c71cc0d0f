//! Which patches and tiles a view gets.

use std::collections::BTreeMap;

use fusee_assets::Assets;
use fusee_math::{Frustum, Random, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4, uvec2, vec2};
use fusee_terrain::{
    Fractal, Ground, Terrain,
    drawing::{
        CullView, LodCamera, MORPH_START, PATCH, Patch, Quadtree, Residency, TILE, Texels, Tile, Window,
    },
};

use crate::support::{SIZES, Slope, assert_near, plane, rough};

const ALL_AROUND: CullView = CullView { eye: Vec3::ZERO, frustum: &Frustum { planes: [Vec4::W; 5] } };

fn lens_at(tree: &Quadtree, eye: Vec3, error_limit: f32) -> LodCamera {
    LodCamera { place: eye.xz(), clearance: tree.clearance(eye), focal_length: 300.0, error_limit }
}

fn chosen(tree: &Quadtree, lens: &LodCamera) -> Vec<Patch> {
    let mut patches = Vec::new();
    tree.choose(lens, ALL_AROUND, &mut patches);
    patches
}

fn holds(patch: &Patch, sample: UVec2) -> bool {
    sample / (PATCH << patch.level) * (PATCH << patch.level) == patch.first
}

fn grid(last: UVec2) -> impl Iterator<Item = UVec2> {
    (0..=last.y).flat_map(move |y| (0..=last.x).map(move |x| uvec2(x, y)))
}

/// A patch's morph factor, from 0 for its own shape to 1 for its parent's.
fn morph(ground: &Ground, lens: &LodCamera, patch: &Patch, sample: UVec2) -> f32 {
    let part = (sample - patch.first).as_vec2() / (PATCH << patch.level) as f32;
    let rows = vec2(patch.ranges.x, patch.ranges.z).lerp(vec2(patch.ranges.y, patch.ranges.w), part.x);
    let distance = ground.place_of(sample.min(ground.size() - 1)).distance(lens.place).max(lens.clearance);
    ((distance / (rows.x + (rows.y - rows.x) * part.y) - MORPH_START) / (1.0 - MORPH_START)).clamp(0.0, 1.0)
}

/// Mountains with craters in them, and an eye somewhere near.
fn scenes() -> impl Iterator<Item = (Ground, Quadtree, LodCamera)> {
    let (assets, mut random) = (Assets::default(), Random::new(8));
    let fractal = Fractal { size: uvec2(700, 531), spacing: 3.0, wavelength: 900.0, ..Fractal::default() };
    let mut terrain = Terrain::new(assets.generate(fractal));
    let mut tree = Quadtree::new(&terrain.ground(&assets));
    (0..12).map(move |_| {
        let area = terrain.ground(&assets).area();
        let mut place = || area.at(vec2(random.range(-0.1..1.1), random.range(-0.1..1.1)));
        terrain.dig_crater(&assets, place(), 12.0, 25.0);
        let ground = terrain.ground(&assets);
        tree.follow(&ground);
        let eye = ground.point(place()) + Vec3::Y * random.range(1.0..400.0);
        let limit = random.range(4.0..30.0);
        // Following edits one by one must come to the same as starting with them.
        let (lens, fresh) = (lens_at(&tree, eye, limit), Quadtree::new(&ground));
        let summary =
            |tree| chosen(tree, &lens).iter().map(|patch| (patch.first, patch.ranges)).collect::<Vec<_>>();
        assert_eq!(summary(&tree), summary(&fresh));
        (ground, fresh, lens)
    })
}

#[test]
fn patches_cover_each_cell_once_and_meet_with_the_same_shape() {
    let mut steps = 0;
    for (ground, tree, lens) in scenes() {
        let (patches, squares) = (chosen(&tree, &lens), (ground.size() - 1).map(|side| side.div_ceil(PATCH)));
        let mut owners = BTreeMap::new();
        for patch in &patches {
            let covered = grid(UVec2::splat((1 << patch.level) - 1)).map(|at| patch.first / PATCH + at);
            covered
                .filter(|at| at.cmplt(squares).all())
                .for_each(|at| assert!(owners.insert(at.to_array(), patch).is_none()));
        }
        assert_eq!(owners.len() as u32, squares.element_product());
        for (at, step) in grid(squares - 1).flat_map(|at| [(at, UVec2::X), (at, UVec2::Y)]) {
            let (Some(a), Some(b)) = (owners.get(&at.to_array()), owners.get(&(at + step).to_array())) else {
                continue;
            };
            let (fine, coarse) = if a.level <= b.level { (a, b) } else { (b, a) };
            let [of_fine, of_coarse] =
                [fine, coarse].map(|patch| morph(&ground, &lens, patch, (at + step) * PATCH));
            match coarse.level - fine.level {
                0 => assert_near(of_fine, of_coarse, 1e-4),
                1 => {
                    assert!(of_fine > 0.9999 && of_coarse < 1e-4, "morphs of {of_fine} and {of_coarse} meet")
                }
                gap => panic!("neighbours are {gap} levels apart"),
            }
            steps += coarse.level - fine.level;
        }
    }
    assert!(steps > 500, "only {steps} edges were between levels");
}

#[test]
fn no_patch_comes_or_goes_before_it_has_its_parents_shape() {
    let mut changes = 0;
    for (ground, tree, start) in scenes() {
        let mut before = chosen(&tree, &start);
        for step in 1..100 {
            let lens = LodCamera { place: start.place + vec2(0.4, 0.3) * step as f32, ..start };
            let now = chosen(&tree, &lens);
            for (own, others) in [(&now, &before), (&before, &now)] {
                let is_in =
                    |patch: &Patch, other: &Patch| other.level > patch.level && holds(other, patch.first);
                for patch in own.iter().filter(|patch| others.iter().any(|other| is_in(patch, other))) {
                    let vertices = grid(UVec2::splat(PATCH)).map(|at| patch.first + (at << patch.level));
                    let least =
                        vertices.map(|sample| morph(&ground, &lens, patch, sample)).fold(1.0, f32::min);
                    assert!(least > 0.9, "a patch popped at a morph of {least}");
                    changes += 1;
                }
            }
            before = now;
        }
    }
    assert!(changes > 50, "only {changes} patches changed");
}

#[test]
fn level_land_takes_few_patches_and_a_crater_gets_full_detail() {
    let assets = Assets::default();
    let mut terrain =
        Terrain::new(assets.generate(Slope { size: UVec2::splat(1025), rise: vec2(0.25, 0.0), bumps: 0.0 }));
    let level_at = |terrain: &Terrain| {
        let tree = Quadtree::new(&terrain.ground(&assets));
        let patches = chosen(&tree, &lens_at(&tree, Vec3::Y * 5.0, 1.0));
        patches.iter().find(|patch| holds(patch, uvec2(700, 700))).unwrap().level
    };
    assert!(level_at(&terrain) >= 3);
    terrain.dig_crater(&assets, vec2(700.0, 700.0), 1.5, 10.0);
    assert_eq!(level_at(&terrain), 0);
}

#[test]
fn tiles_stay_within_their_slots_and_the_table_always_covers_all() {
    let assets = Assets::default();
    let ground =
        Terrain::new(assets.generate(Slope { size: uvec2(1400, 900), rise: Vec2::ZERO, bumps: 0.1 }))
            .ground(&assets);
    let (tree, mut residency, mut random) =
        (Quadtree::new(&ground), Residency::new(&ground, 20), Random::new(5));
    let mut slots = BTreeMap::new();
    for frame in 1..40 {
        let under = uvec2(random.range(0..1399), random.range(0..899));
        let lens =
            LodCamera { focal_length: 60.0, ..lens_at(&tree, ground.point(under.as_vec2()) + Vec3::Y, 3.0) };
        residency.wish(&tree, &lens, ALL_AROUND, frame);
        for tile in residency.missing().collect::<Vec<_>>() {
            slots.insert(residency.admit(tile, frame, frame).unwrap(), tile);
        }
        let (levels, table) = (residency.levels().to_vec(), residency.changed_table().map(<[u32]>::to_vec));
        let Some(table) = table else { continue };
        for at in grid(levels[0].1 - 1) {
            let entry = table[(at.y * levels[0].1.x + at.x) as usize];
            assert_eq!(slots[&(entry & 0xff_ffff)], Tile { level: entry >> 24, at: at >> (entry >> 24) });
            assert!(at != under / TILE || entry >> 24 == 0, "the tile under the eye is missing");
        }
    }
    assert_eq!(slots.len(), 20);
}

#[test]
fn a_window_is_touched_wherever_an_edit_changes_its_texels() {
    let (assets, mut random, mut touched) = (Assets::default(), Random::new(2), 0);
    for (size, level) in SIZES.into_iter().flat_map(|size| (0..6).map(move |level| (size, level))) {
        let mut terrain = rough(&assets, size, &mut random);
        let before = terrain.ground(&assets);
        let place = before.area().at(vec2(random.range(0.5..1.0), random.range(0.5..1.0)));
        terrain.dig_crater(&assets, place, 9.0, 4.0);
        let (after, window) =
            (terrain.ground(&assets), Window { level, first: UVec2::ZERO, size: UVec2::splat(TILE + 1) });
        let part = window.touched_by(&after, &after.reshaped_since(&before).collect::<Vec<_>>());
        let (old, new) = (Texels::of(&before, window), Texels::of(&after, window));
        for (index, at) in grid(window.size - 1).enumerate() {
            if (old.heights[index], old.gradients[index]) != (new.heights[index], new.gradients[index]) {
                let part = part.unwrap();
                assert!(at.cmpge(part.first).all(), "{at} is outside {part:?}");
                assert!(at.cmplt(part.first + part.size).all(), "{at} is outside {part:?}");
                touched += 1;
            }
        }
    }
    assert!(touched > 1000);
}

#[test]
fn gradients_are_half_floats() {
    let assets = Assets::default();
    let ground = plane(&assets, vec2(1.5, -0.25)).ground(&assets);
    let texels = Texels::of(&ground, Window { level: 1, first: UVec2::ZERO, size: uvec2(33, 33) });
    assert_eq!(texels.gradients, [[0x3e00, 0xb400]; 33 * 33]);
}
