//! What the drawn terrain is covered with, and how it is lit.

use fusee::{
    prelude::*,
    terrain::{Layer, Rule},
};

use crate::studio::{Studio, assert_near, chalk, grey, orthographic, places};

/// The heights along each row, with straight slopes between them.
#[derive(Serialize, Deserialize)]
struct Profile {
    size: UVec2,
    /// Columns and their heights.
    points: Vec<Vec2>,
}

impl Recipe for Profile {
    type Asset = Heightmap;

    fn build(&self, builder: &mut Builder) -> Result<Heightmap> {
        let points = self.points.clone();
        Ok(Heightmap::from_fn(self.size, builder.jobs(), move |at| {
            let between = points.windows(2).find(|pair| (pair[0].x..=pair[1].x).contains(&(at.x as f32)));
            between.map_or(0.0, |pair| {
                pair[0].lerp(pair[1], (at.x as f32 - pair[0].x) / (pair[1].x - pair[0].x)).y
            })
        }))
    }
}

fn profile(studio: &Studio, size: UVec2, points: &[[f32; 2]]) -> Terrain {
    Terrain::new(
        studio.assets.generate(Profile { size, points: points.iter().copied().map(Vec2::from).collect() }),
    )
}

fn towards(target: Vec3, from: Vec3, height: f32) -> Camera3d {
    orthographic(Camera3d::looking_at(target + from, target), height, 2.0 * from.length())
}

/// Lit from the camera so that what faces it shows its colour.
fn lit_head_on(studio: &mut Studio, camera: &Camera3d, terrain: &Terrain) -> Image {
    studio.dark_stage(camera, |stage| {
        stage.sun(Sun {
            lux: fusee::assets::LUX_PER_UNIT,
            shadows: Shadows::OFF,
            ..Sun::along(camera.transform.forward())
        });
        stage.terrain(terrain);
    })
}

fn matte(layer: Layer) -> Layer {
    Layer { roughness: 1.0, ..layer }
}

#[test]
fn sixteen_layers_lie_where_rules_maps_and_brushes_put_them() {
    let mut studio = Studio::new(256, 256, false);
    let (assets, color) = (studio.assets.clone(), |index: usize| Color::hsv(index as f32 * 22.5, 0.7, 0.9));
    let stripes = assets.add(Image::from_fn(129, 129, |x, y| {
        let is_in = |channel: u32| f32::from(y / 8 == 4 + channel && x < 40);
        Color::linear(is_in(0), is_in(1), is_in(2)).alpha(is_in(3))
    }));
    let mut layers: Vec<_> = (0..16).map(|index| matte(Layer::new(color(index)))).collect();
    layers[1].rule = Rule::EVERYWHERE.above(10.0);
    layers[2].rule = Rule::EVERYWHERE.steeper_than(0.4);
    (0..4).for_each(|channel| layers[3 + channel] = layers[3 + channel].by_map(stripes, channel as u8));
    let mut terrain =
        profile(&studio, uvec2(129, 129), &[[60.0, 0.0], [80.0, 20.0], [128.0, 20.0]]).layers(layers);
    let row_of = |layer: usize| 70.0 + 6.0 * (layer - 7) as f32;
    (7..16).for_each(|layer| {
        terrain.paint_path(&assets, layer, vec2(10.0, row_of(layer)), vec2(40.0, row_of(layer)), 4.0)
    });

    let (ground, camera) =
        (terrain.ground(&assets), towards(vec3(64.0, 0.0, 64.0), vec3(0.0, 500.0, 0.5), 130.0));
    let picture = lit_head_on(&mut studio, &camera, &terrain);
    let by_rule = [vec2(30.0, 10.0), vec2(110.0, 10.0), vec2(70.0, 10.0)];
    let by_map = (0..4).map(|channel| vec2(20.0, 36.0 + 8.0 * channel as f32));
    let spots = by_rule.into_iter().chain(by_map).chain((7..16).map(|layer| vec2(25.0, row_of(layer))));
    for (layer, place) in spots.enumerate() {
        assert_eq!(ground.layer(place), layer);
        assert_near(
            studio.pixel_at(&picture, &camera, ground.point(place)),
            color(layer).times(ground.normal(place).y),
            3,
        );
    }
}

/// How often a row or column of pixels goes from dark to light.
fn count_edges(pixels: impl Iterator<Item = [u8; 4]>) -> usize {
    let is_light: Vec<_> =
        pixels.filter(|pixel| !(90..200).contains(&pixel[0])).map(|pixel| pixel[0] > 128).collect();
    is_light.windows(2).filter(|pair| pair[1] && !pair[0]).count()
}

#[test]
fn a_picture_is_as_large_on_a_cliff_as_on_the_flat_and_does_not_repeat() {
    let mut studio = Studio::new(256, 256, false);
    let stripes = Image::from_fn(64, 64, |_, y| if y / 8 % 2 == 0 { Color::WHITE } else { Color::BLACK });
    let land = profile(&studio, uvec2(513, 513), &[[400.0, 0.0], [408.0, 80.0], [512.0, 80.0]]);
    let striped = land.clone().layers([matte(Layer::textured(studio.assets.add(stripes), None, 8.0))]);
    for (target, from) in
        [(vec3(200.0, 0.0, 200.0), vec3(0.0, 99.0, 0.1)), (vec3(404.0, 40.0, 200.0), vec3(-99.0, 0.0, 0.0))]
    {
        let picture = lit_head_on(&mut studio, &towards(target, from, 20.0), &striped);
        let mut counts: Vec<_> =
            (0..256).map(|x| count_edges((0..256).map(|y| picture.pixel(x, y)))).collect();
        counts.sort_unstable();
        // Ten stripes in 20 m, and a few where the picture moves on. Seen from above alone, the cliff would have one.
        assert!((8..=13).contains(&counts[128]), "{} stripes from {from}", counts[128]);
    }

    let mut random = Random::new(1);
    let specks = studio.assets.add(Image::from_fn(8, 8, |_, _| grey(random.fraction())));
    let speckled = land.layers([matte(Layer::textured(specks, None, 8.0))]);
    let picture =
        lit_head_on(&mut studio, &towards(vec3(200.0, 0.0, 200.0), vec3(0.0, 99.0, 0.1), 128.0), &speckled);
    let unlikeness = |shift: u32| {
        let pairs = places(&picture)
            .filter(|at| at.x < 200)
            .map(|at| picture.pixel(at.x, at.y)[0].abs_diff(picture.pixel(at.x + shift, at.y)[0]));
        pairs.map(f32::from).sum::<f32>() / (200.0 * 256.0)
    };
    // A span is 16 pixels, so a plain repeat would make the first 0.
    assert!(
        unlikeness(16) > 0.6 * unlikeness(24) && unlikeness(24) > 20.0,
        "{} and {}",
        unlikeness(16),
        unlikeness(24)
    );
}

#[test]
fn a_ridge_shades_the_land_and_what_stands_on_it_for_kilometres() {
    let mut studio = Studio::new(400, 60, false);
    let (cube, white) = (studio.assets.add(Mesh::cube(120.0)), studio.assets.add(chalk(1.0)));
    // The second has more samples than the map of its shade.
    for (columns, slope) in [(1025, 0.1), (4099, 0.125)] {
        let column = |metres: f32| metres / 10_000.0 * (columns - 1) as f32;
        let ridge = [[column(500.0), 0.0], [column(1000.0), 600.0], [column(1500.0), 0.0]];
        let terrain =
            profile(&studio, uvec2(columns, 41), &ridge).spacing(vec2(10_000.0 / (columns - 1) as f32, 30.0));
        let terrain = terrain.layers([matte(Layer::new(Color::WHITE))]);
        let (end, camera) =
            (1000.0 + 600.0 / slope, towards(vec3(5000.0, 0.0, 600.0), vec3(0.0, 3000.0, 1.0), 1500.0));
        let (low, high) = (vec3(3000.0, 60.0, 300.0), vec3(3000.0, 700.0, 900.0));
        let picture = studio.dark_stage(&camera, |stage| {
            stage.sun(Sun { lux: 5.0 * fusee::assets::LUX_PER_UNIT, ..Sun::along(vec3(1.0, -slope, 0.0)) });
            stage.terrain(&terrain);
            [low, high].into_iter().for_each(|place| stage.mesh(cube, white, place));
        });
        let sunlit = grey(5.0 * sin(math::atan(slope)));
        for (point, expected) in [
            (vec3(2000.0, 0.0, 600.0), Color::BLACK),
            (vec3(end * 0.88, 0.0, 600.0), Color::BLACK),
            (vec3(end * 1.12, 0.0, 600.0), sunlit),
            (vec3(300.0, 0.0, 600.0), sunlit),
            (low, Color::BLACK),
            (high, sunlit),
        ] {
            assert_near(studio.pixel_at(&picture, &camera, point), expected, 4);
        }
    }
}

#[test]
fn things_and_lamps_shade_and_light_the_ground() {
    let mut studio = Studio::new(128, 128, false);
    let terrain = profile(&studio, uvec2(65, 65), &[]).layers([matte(Layer::new(grey(0.5)))]);
    let (cube, white) = (studio.assets.add(Mesh::cube(4.0)), studio.assets.add(chalk(1.0)));
    let camera = Camera3d::looking_at(vec3(32.0, 40.0, 33.0), vec3(32.0, 0.0, 32.0));
    let picture = studio.dark_stage(&camera, |stage| {
        stage.sun(Sun { lux: fusee::assets::LUX_PER_UNIT, ..Sun::along(vec3(1.0, -1.0, 0.0)) });
        stage.light(Light::point(vec3(32.0, 1.0, 46.0), 5.0).color(Color::RED).candela(500.0));
        stage.terrain(&terrain);
        stage.mesh(cube, white, vec3(20.0, 10.0, 25.0));
    });
    let at = |x, z| studio.pixel_at(&picture, &camera, vec3(x, 0.0, z));
    assert_near(at(30.0, 25.0), Color::BLACK, 2);
    assert_near(at(42.0, 20.0), grey(0.5 * cos(PI / 4.0)), 2);
    let (of_sun, of_lamp) = (0.5 * cos(PI / 4.0), 0.5 / PI * 0.5);
    assert_near(at(32.0, 46.0), Color::linear(of_sun + of_lamp, of_sun, of_sun), 4);
}

#[test]
fn the_ground_takes_decals_and_the_light_of_what_glows_over_it() {
    let options = fusee::render::RenderOptions { global_illumination: true, ..crate::studio::options() };
    let mut studio = Studio::with(32, 32, options);
    let (assets, terrain) =
        (studio.assets.clone(), profile(&studio, uvec2(65, 65), &[[0.0, 0.0], [64.0, 0.0]]));
    let lamp =
        assets.add(Material { emissive: Color::linear(0.0, 0.0, 1.0), double_sided: true, ..chalk(0.0) });
    let (middle, red) = (vec3(32.0, 0.0, 32.0), studio.unlit(Color::RED));
    let camera = crate::studio::looking_down(middle + Vec3::Y * 3.0);
    let picture = studio.dark_stage(&camera, |stage| {
        stage.terrain(&terrain);
        stage.mesh(assets.add(Mesh::plane(Vec2::splat(60.0))), lamp, middle + Vec3::Y * 4.0);
        stage.decal(red, Transform::at(middle).rotation(Quat::from_rotation_x(-PI / 2.0)));
    });
    assert_near(picture.pixel(16, 16), Color::RED, 2);
    assert!(matches!(picture.pixel(3, 3), [0, 0, 40..=255, 255]), "{:?}", picture.pixel(3, 3));
}
