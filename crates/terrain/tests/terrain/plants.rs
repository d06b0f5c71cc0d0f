use std::f32::consts::PI;

use fusee_assets::{Assets, Builder, Recipe};
use fusee_base::Result;
use fusee_math::{Color, Random, Rect, UVec2, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use fusee_terrain::{
    Bed, Fractal, Ground, Heightmap, Layer, Plant, Plants, Rule, Species, Specimen, Terrain,
    planting::{FigureOf, Scatterer},
};
use serde::{Deserialize, Serialize};

/// A terrain of 400 m a side. It is level at height 0 up to x = 200, and then rises at 45°.
#[derive(Serialize, Deserialize)]
struct Bank;

impl Recipe for Bank {
    type Asset = Heightmap;

    fn build(&self, builder: &mut Builder) -> Result<Heightmap> {
        Ok(Heightmap::from_fn(UVec2::splat(401), builder.jobs(), |at| (at.x as f32 - 200.0).max(0.0)))
    }
}

const ALL: Rect = Rect::new(-1e4, -1e4, 2e4, 2e4);

fn bank(assets: &Assets) -> Terrain {
    Terrain::new(assets.generate(Bank)).layers([Layer::new(Color::GREEN), Layer::new(Color::GRAY)])
}

fn hills() -> Ground {
    let assets = Assets::default();
    let fractal = Fractal { size: UVec2::splat(257), spacing: 8.0, wavelength: 900.0, ..Fractal::default() };
    Terrain::new(assets.generate(fractal)).layers(Layer::natural(500.0)).ground(&assets)
}

fn oaks(density: f32) -> Plant {
    Plant::new(Species::Oak).density(density)
}

fn place(plant: &Specimen) -> Vec2 {
    plant.position.xz()
}

fn sorted_roots(plants: impl Iterator<Item = Specimen>) -> Vec<[u32; 3]> {
    sorted(plants.map(|one| one.position))
}

fn sorted(positions: impl Iterator<Item = Vec3>) -> Vec<[u32; 3]> {
    let mut bits: Vec<_> = positions.map(|position| position.to_array().map(f32::to_bits)).collect();
    bits.sort_unstable();
    bits
}

#[test]
fn there_are_as_many_as_density_times_area() {
    for (density, side, corner) in [(0.01, 1500.0, -700.0), (0.7, 200.0, 100_000.0), (50.0, 20.0, -3.0)] {
        let count = oaks(density).within(Rect::new(corner, corner, side, side), ALL.grown(1e6)).count();
        assert!((count as f32 / (density * side * side) - 1.0).abs() < 0.015, "{count} at {density}");
    }
    let count = Plants::new([oaks(0.1).distance(200.0)]).count_around(ALL, vec2(5.0, 9.0));
    assert!((count as f32 / (0.1 * PI * 200.0 * 200.0) - 1.0).abs() < 0.01, "{count}");
}

#[test]
fn patches_on_a_floor_take_about_their_share() {
    let plant = oaks(0.01).by_rule(Rule::EVERYWHERE.in_patches(0.3));
    let share = plant.within(ALL, Rect::new(0.0, 0.0, 1500.0, 1500.0)).count() as f32 / 22_500.0;
    assert!((0.2..0.4).contains(&share), "{share}");
}

#[test]
fn rules_of_height_and_slope_are_obeyed() {
    let assets = Assets::default();
    let ground = bank(&assets).ground(&assets);
    let xs =
        |rule| oaks(0.1).by_rule(rule).within(&ground, ALL).map(|one| one.position.x).collect::<Vec<_>>();
    let holds = |xs: Vec<f32>, from: f32, to: f32, fraying: f32| {
        assert!(xs.iter().all(|x| (from - fraying..to + fraying).contains(x)), "outside {from} to {to}");
        assert!((xs.len() as f32 / (0.1 * 400.0 * (to - from)) - 1.0).abs() < 0.1, "{} plants", xs.len());
    };
    holds(xs(Rule::EVERYWHERE.flatter_than(0.4)), 0.0, 200.0, 2.0);
    holds(xs(Rule::EVERYWHERE.steeper_than(0.4)), 200.0, 400.0, 2.0);
    holds(xs(Rule::EVERYWHERE.above(30.0).below(120.0)), 230.0, 320.0, 25.0);
    assert!(xs(Rule::NOWHERE).is_empty());
}

#[test]
fn a_painted_path_has_its_own_plants_and_no_others() {
    let assets = Assets::default();
    let mut terrain = bank(&assets);
    terrain.paint_path(&assets, 1, vec2(50.0, 0.0), vec2(50.0, 400.0), 6.0);
    let (ground, area) = (terrain.ground(&assets), Rect::new(30.0, 100.0, 40.0, 100.0));
    let aside = |layer| -> Vec<_> {
        oaks(2.0).on_layers([layer]).within(&ground, area).map(|one| (one.position.x - 50.0).abs()).collect()
    };
    let (beside, on) = (aside(0), aside(1));
    assert!(beside.len() > 6000 && beside.iter().all(|&metres| metres > 2.9), "{}", beside.len());
    assert!(on.len() > 900 && on.iter().all(|&metres| metres < 3.1), "{}", on.len());
}

#[test]
fn natural_plants_keep_out_of_the_sea_and_off_sand_cliffs_and_snow() {
    let ground = hills();
    let mut counts = Vec::new();
    for kind in Plants::natural(500.0).kinds {
        let all: Vec<_> = kind.density(0.004).within(&ground, ALL).collect();
        let is_barren = |one: &Specimen| {
            let cover = ground.cover(place(one));
            cover[Layer::SAND] + cover[Layer::ROCK] + cover[Layer::SNOW] > 0.5
        };
        assert_eq!(all.iter().find(|one| one.position.y <= 0.0 || is_barren(one)), None);
        counts.push(all.len());
    }
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}

#[test]
fn no_shortcut_loses_a_plant_where_its_layer_has_all_the_ground() {
    let ground = hills();
    let in_woods = |kind: Plant| {
        let is_in_wood = |one: &Specimen| ground.cover(place(one))[Layer::FOREST] > 0.91;
        sorted_roots(kind.within(&ground, ALL).filter(is_in_wood))
    };
    let everywhere = in_woods(oaks(0.01));
    assert!(everywhere.len() > 1000, "{}", everywhere.len());
    assert!(in_woods(oaks(0.01).on_layers([Layer::FOREST])) == everywhere);
}

#[test]
fn the_plants_are_the_same_whatever_area_is_asked_about_and_as_they_are_streamed() {
    let (ground, mut random) = (hills(), Random::new(1));
    let kind = oaks(0.01).on_layers([Layer::FOREST, Layer::MEADOW]);
    let all: Vec<_> = kind.within(&ground, ALL).collect();
    for _ in 0..20 {
        let area = Rect::centered(random.point_in(ground.area()), random.point_in(Rect::UNIT) * 900.0);
        let expected = all.iter().filter(|one| area.contains(place(one)));
        assert!(sorted_roots(kind.within(&ground, area)) == sorted_roots(expected.copied()));
    }
    let scatterer = Scatterer::new(&kind, Bed::from(&ground));
    let streamed = scatterer.plots_in(ALL).flat_map(|plot| scatterer.plot(plot).plants);
    assert!(all.len() > 3000);
    assert!(sorted(streamed.map(|one| one.position)) == sorted_roots(all.iter().copied()));
    assert!(kind.seed(7).within(&ground, ALL).take(50).all(|one| !all.contains(&one)));
}

#[test]
fn roots_follow_the_ground_into_a_crater() {
    let assets = Assets::default();
    let (mut terrain, middle) = (bank(&assets), vec2(100.0, 100.0));
    terrain.dig_crater(&assets, middle, 20.0, 8.0);
    let ground = terrain.ground(&assets);
    let kind = oaks(1.0).by_rule(Rule::EVERYWHERE.below(-4.0));
    let sunk: Vec<_> = kind.within(&ground, Rect::centered(middle, Vec2::splat(80.0))).collect();
    assert!(sunk.len() > 200 && sunk.iter().all(|one| place(one).distance(middle) < 20.0), "{}", sunk.len());
    assert!(sunk.iter().all(|one| one.position.y == ground.height(place(one))));
}

#[test]
fn listed_plants_stand_at_their_places_and_only_trunks_are_in_the_way() {
    let assets = Assets::default();
    let ground = bank(&assets).ground(&assets);
    let listed =
        oaks(0.0).sizes(2.0..=2.0).trunk(0.5).at([vec3(250.0, 1.0, 7.0), Vec3::NAN, vec3(9.0, 0.0, 90.0)]);
    let plants = Plants::new([Plant::new(Species::Grass), listed]);
    let plants: Plants = postcard::from_bytes(&postcard::to_allocvec(&plants).unwrap()).unwrap();
    let found = plants.trunks(&ground, Rect::new(0.0, 0.0, 400.0, 20.0)).map(|one| (one.position, one.trunk));
    assert_eq!(found.collect::<Vec<_>>(), [(vec3(250.0, 51.0, 7.0), 1.0)]);
}

#[test]
fn senseless_numbers_give_no_plants_or_a_bounded_many() {
    for density in [f32::NAN, -1.0, 0.0] {
        assert_eq!(oaks(density).within(ALL, ALL).count(), 0);
    }
    let crowded = oaks(f32::INFINITY).distance(f32::INFINITY).sizes(f32::NAN..=-1.0);
    assert_eq!(crowded.within(ALL, Rect::UNIT).filter(|one| one.size == 0.0).count(), 400);
    assert!((crowded.reach() - 79.8).abs() < 0.1, "8 million at 400 to a square metre");
    for area in [Rect { min: Vec2::NAN, max: Vec2::ONE }, Rect { min: Vec2::ONE, max: Vec2::ZERO }] {
        assert_eq!((crowded.within(ALL, area).count(), crowded.within(area, ALL).count()), (0, 0));
    }
}

#[test]
fn leaves_cover_as_much_in_small_mip_levels() {
    let assets = Assets::default();
    let figure = assets.get(assets.generate(FigureOf(Species::Bush.into())));
    let share = |texels: &Vec<[u8; 4]>| {
        texels.iter().filter(|texel| texel[3] > 127).count() as f32 / texels.len() as f32
    };
    for levels in [&figure.parts[1].picture.levels[..5], &figure.impostor.colors.levels[..4]] {
        let shares: Vec<_> = levels.iter().map(share).collect();
        assert!(shares.iter().all(|share| (share / shares[0] - 1.0).abs() < 0.3), "{shares:?}");
    }
}

#[test]
fn plants_move_along_with_their_terrain() {
    let (assets, shift) = (Assets::default(), vec3(-1234.5, 0.0, 77.25));
    let roots = |origin: Vec3| {
        let ground = bank(&assets).at(origin).ground(&assets);
        Plant::new(Species::Oak).within(&ground, ALL).map(|oak| oak.position - origin).collect::<Vec<_>>()
    };
    let (before, after) = (roots(Vec3::ZERO), roots(shift));
    assert!(before.len() > 1000 && before.len() == after.len());
    assert!(before.iter().zip(after).all(|(a, b)| a.distance(b) < 0.01));
}

#[test]
fn like_kinds_stand_apart_however_they_are_added() {
    let (oak, area) = (oaks(0.01).sizes(1.0..=1.0), Rect::new(0.0, 0.0, 200.0, 200.0));
    let mut plants = Plants::new([oak.clone(), oak.clone()]);
    plants.kinds.push(oak.clone());
    plants.kinds.extend([oak.clone()]);
    plants.kinds.insert(1, oak.clone());
    let mut all = sorted_roots(plants.trunks(ALL, area));
    assert_eq!(all, sorted_roots(plants.kinds.iter().flat_map(|kind| kind.within(ALL, area))));
    all.dedup();
    assert_eq!(all.len(), 5 * 400);
    assert_eq!(plants.kinds[0], oak);
}
