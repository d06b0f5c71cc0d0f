use fusee::{prelude::*, render::RenderOptions};

use crate::studio::{
    Studio, assert_alike, assert_near, difference, differing, from_the_front, options, places, unlit,
};

#[test]
fn an_emissive_surface_glows_and_an_equally_bright_lit_one_does_not() {
    let mut studio = Studio::new(96, 96, true);
    let quad = studio.assets.add(Mesh::quad(Vec2::ONE));
    let mut shoot = |material: Material, lux: f32| {
        let material = studio.assets.add(material);
        studio.picture(|frame| {
            let mut stage = frame.stage(&from_the_front(4.0));
            stage.sun(Sun::OFF);
            stage.ambient(Ambient::uniform(Color::WHITE, lux));
            stage.mesh(quad, material, Vec3::ZERO);
        })
    };
    let glowing = shoot(Material::glowing(Color::WHITE, 6.0), 0.0);
    let lit = shoot(Material::new(Color::WHITE), 6.0 * fusee::scene::LUX_PER_UNIT);
    assert!(lit.pixel(48, 48)[0] > 250 && difference(lit.pixel(48, 48), glowing.pixel(48, 48)) <= 2);
    assert_eq!(lit.pixel(66, 48), [0, 0, 0, 255]);
    assert!(glowing.pixel(66, 48)[0] > 60 && glowing.pixel(66, 48)[0] > glowing.pixel(80, 48)[0]);
}

#[test]
fn one_nan_or_infinite_pixel_does_not_spread() {
    for msaa in [false, true] {
        let mut studio = Studio::new(64, 64, msaa);
        let quad = studio.assets.add(Mesh::quad(Vec2::ONE));
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            let material =
                studio.assets.add(Material { emissive: Color::linear(bad, bad, bad), ..Material::default() });
            let picture = studio.picture(|frame| {
                frame.background = Color::GRAY;
                frame.stage(&from_the_front(64.0)).mesh(quad, material, vec3(0.5, 0.5, 0.0));
            });
            let changed = picture.pixels().iter().filter(|&&pixel| pixel != Color::GRAY.to_srgb8()).count();
            assert_eq!(changed, 1, "{bad}, msaa {msaa}");
        }
    }
}

#[test]
fn tone_maps_give_their_formulas_values() {
    let mut studio = Studio::new(4, 4, true);
    let quad = studio.assets.add(Mesh::quad(Vec2::splat(9.0)));
    let unlit = studio.assets.add(Material { unlit: true, ..Material::default() });
    let aces =
        |x: f32| (x * (x + 0.024_578_6) - 0.000_090_537) / (x * (0.983_729 * x + 0.432_951) + 0.238_081);
    for (tone_map, exposure, expected) in [
        (ToneMap::None, 0.3, 0.3),
        (ToneMap::Neutral, 0.5, 0.46),
        (ToneMap::Neutral, 4.0, 1.0 - 0.24 * 0.24 / (3.96 + 0.24 - 0.76)),
        (ToneMap::Aces, 0.18, aces(0.18 / 0.6)),
        (ToneMap::Aces, 3.0, aces(3.0 / 0.6)),
        // AgX puts middle grey at half of the display's range.
        (ToneMap::Agx, 0.18, Color::srgb(0.5, 0.5, 0.5).r),
    ] {
        let picture = studio.picture(|frame| {
            (frame.look.tone_map, frame.look.exposure) = (tone_map, exposure);
            frame.stage(&from_the_front(1.0)).mesh(quad, unlit, Vec3::ZERO);
        });
        assert_near(picture.pixel(2, 2), Color::linear(expected, expected, expected), 1);
    }
}

#[test]
fn a_mirrored_mesh_stays_right_side_out() {
    let mut studio = Studio::new(48, 48, false);
    let (cone, clay) =
        (studio.assets.add(Mesh::cone(1.0, 2.0)), studio.assets.add(Material::new(Color::ORANGE)));
    let mut shoot = |scale: Vec3| {
        let camera = Camera3d::looking_at(vec3(2.0, 1.0, 3.0), Vec3::ZERO);
        studio.picture(|frame| frame.stage(&camera).mesh(cone, clay, Transform::IDENTITY.scaled(scale)))
    };
    let (plain, mirrored) = (shoot(Vec3::ONE), shoot(vec3(-1.0, 1.0, 1.0)));
    assert!(plain.pixel(24, 24)[0] > 100);
    assert_alike(&plain, &mirrored, 3);
}

#[test]
fn depth_sorts_solid_things_and_distance_sorts_blended_ones() {
    let mut studio = Studio::new(4, 4, false);
    let quad = studio.assets.add(Mesh::quad(Vec2::splat(1e7)));
    let [blue, green, far, red] = [Color::BLUE.alpha(0.5), Color::GREEN.alpha(0.5), Color::WHITE, Color::RED]
        .map(|color| studio.unlit(color));
    let picture = studio.picture(|frame| {
        frame.look.tone_map = ToneMap::None;
        let mut stage = frame.stage(&Camera3d::default());
        // With reversed depth, a metre still tells at 100 km.
        for (material, distance) in [(blue, 1e3), (red, 1e5), (green, 2e3), (far, 1e5 + 1.0)] {
            stage.mesh(quad, material, Vec3::NEG_Z * distance);
        }
    });
    assert_near(picture.pixel(2, 2), Color::linear(0.25, 0.25, 0.5), 1);
}

#[test]
fn msaa_smooths_edges_and_alpha_is_straight_coverage() {
    let partly_covered = |msaa| {
        let mut studio = Studio::new(32, 32, msaa);
        let (quad, red) = (studio.assets.add(Mesh::quad(Vec2::ONE)), studio.unlit(Color::hex(0xc04020)));
        let picture = studio.picture(|frame| {
            (frame.background, frame.look.tone_map) = (Color::TRANSPARENT, ToneMap::None);
            frame.stage(&from_the_front(2.0)).mesh(
                quad,
                red,
                Transform::IDENTITY.rotation(Quat::from_rotation_z(0.3)),
            );
        });
        let edge = picture.pixels().iter().filter(|pixel| (1..255).contains(&pixel[3]));
        edge.inspect(|pixel| assert_near([pixel[0], pixel[1], pixel[2], 255], Color::hex(0xc04020), 2))
            .count()
    };
    assert!(partly_covered(false) == 0 && partly_covered(true) > 30);
}

#[test]
fn a_distant_texture_is_averaged_by_its_mipmaps() {
    let mut studio = Studio::new(16, 16, false);
    let squares = studio
        .assets
        .add(Image::from_fn(256, 256, |x, y| if (x + y) % 2 == 0 { Color::WHITE } else { Color::BLACK }));
    let quad = studio.assets.add(Mesh::quad(Vec2::splat(1.37)));
    let material = studio.assets.add(unlit(Material::textured(squares)));
    let picture = studio.dark_stage(&from_the_front(1.0), |stage| stage.mesh(quad, material, Vec3::ZERO));
    picture.pixels().iter().for_each(|&pixel| assert_near(pixel, Color::linear(0.5, 0.5, 0.5), 2));
}

#[test]
fn culling_on_the_gpu_or_the_cpu_loses_nothing_and_draws_are_batched() {
    let (mut studio, mut random) = (Studio::new(96, 64, false), Random::new(9));
    let plain = RenderOptions { msaa: false, shadow_size: 0, occlusion: false, ..options() };
    studio.renderer.set_options(plain).unwrap();
    let meshes = [Mesh::cube(1.0), Mesh::cone(0.5, 2.0)];
    let (handles, white) =
        (meshes.clone().map(|mesh| studio.assets.add(mesh)), studio.assets.add(Material::default()));
    let places: Vec<_> = (0..1500)
        .map(|_| {
            Transform::at(random.direction3() * random.range(8.0..30.0))
                .scaled(random.direction3().signum() * random.range(0.3..1.5))
        })
        .collect();
    let (mut scenery, mut whole) = (Scenery::default(), Mesh::default());
    for (index, place) in places.iter().enumerate() {
        scenery.add(handles[index % 2], white, *place);
        whole.append(&meshes[index % 2].clone().transformed(place.matrix()));
    }
    let (scenery, whole) = (studio.assets.add(scenery), studio.assets.add(whole));
    for _ in 0..4 {
        let camera = Camera3d::looking_at(random.direction3(), random.direction3() * 9.0);
        // One mesh around the camera is never culled.
        let unculled = studio.picture(|frame| frame.stage(&camera).mesh(whole, white, Vec3::ZERO));
        let listed = studio.picture(|frame| {
            let mut stage = frame.stage(&camera);
            places
                .iter()
                .enumerate()
                .for_each(|(index, place)| stage.mesh(handles[index % 2], white, *place));
        });
        let counts = studio.renderer.counts();
        assert!(counts.draws == 2 && (100..400).contains(&counts.instances), "{counts:?}");
        assert!(studio.picture(|frame| frame.stage(&camera).scenery(scenery)) == listed);
        let count = differing(&unculled, &listed, 2);
        assert!(count <= 3, "{count} pixels");
    }
}

#[test]
fn a_world_far_from_the_origin_looks_the_same() {
    let mut studio = Studio::new(32, 32, true);
    let (ball, white) = (studio.assets.add(Mesh::sphere(0.1)), studio.assets.add(Material::default()));
    let [near, far] = [Vec3::ZERO, Vec3::splat(1e6)].map(|place| {
        studio.picture(|frame| {
            let mut stage = frame.stage(&Camera3d::looking_at(place + Vec3::Z * 0.25, place));
            // Their texels lie on a grid in the world, and so fall elsewhere on the ball.
            stage.sun(Sun { shadows: Shadows::OFF, ..Sun::default() });
            stage.mesh(ball, white, place);
        })
    });
    assert!(near == far && near.pixel(16, 16)[0] > 100);
}

#[test]
fn the_suns_highlight_lies_where_a_mirror_would_show_it_on_a_surface_coloured_by_vertex_and_tint() {
    let mut studio = Studio::new(120, 80, false);
    let floor = studio.assets.add(Mesh::plane(Vec2::splat(50.0)).colored(Color::YELLOW));
    let steel = studio.assets.add(Material::metal(Color::WHITE, 0.2));
    let (camera, spot) = (Camera3d::looking_at(vec3(1.0, 3.0, 4.0), Vec3::ZERO), vec3(2.0, 0.0, -0.5));
    let picture = studio.picture(|frame| {
        (frame.look.tone_map, frame.look.exposure) = (ToneMap::None, 0.002);
        let mut stage = frame.stage(&camera);
        stage.sun(Sun::along((camera.transform.position - spot) * vec3(1.0, -1.0, 1.0)));
        stage.mesh(floor, steel, Instance::new(Vec3::ZERO).tint(Color::CYAN));
    });
    let brightest = places(&picture).max_by_key(|at| picture.pixel(at.x, at.y)[1]).unwrap();
    let [red, green, blue, _] = picture.pixel(brightest.x, brightest.y);
    assert!(green > 3 * red.max(blue));
    assert!(
        camera.world_to_screen(spot, studio.frame.view).unwrap().distance(brightest.as_vec2() + 0.5) < 2.0
    );
}
