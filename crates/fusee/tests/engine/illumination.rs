//! Global illumination, against what radiometry says of simple scenes.

use fusee::{
    math::{atan, exp2},
    prelude::*,
    render::{Quality, RenderOptions},
    scene::LUX_PER_UNIT,
};

use crate::studio::{
    Studio, assert_alike, chalk, dark, grey, light_of, looking_down, mean_difference, mean_light, options,
    white_light,
};

fn traced() -> RenderOptions {
    RenderOptions { global_illumination: true, msaa: false, shadow_size: 256, ..options() }
}

fn indoors() -> Camera3d {
    Camera3d::looking_at(vec3(0.5, 0.0, 1.5), vec3(-0.5, -0.5, -2.0))
}

/// The walls of a cube with 4 metres inside. They are 10 cm thick, and the one at +X is the last.
fn walls() -> [Transform; 6] {
    [Vec3::NEG_Y, Vec3::Y, Vec3::NEG_Z, Vec3::Z, Vec3::NEG_X, Vec3::X]
        .map(|side| Transform::at(side * 2.05).scaled(4.2 - side.abs() * 4.1))
}

/// Returns what draws the first so many of those walls.
fn room(assets: &Assets, material: Material) -> impl Fn(&mut Stage, usize) + use<> {
    let (cube, material) = (assets.add(Mesh::cube(1.0)), assets.add(material));
    move |stage, count| walls().into_iter().take(count).for_each(|wall| stage.mesh(cube, material, wall))
}

#[track_caller]
fn assert_close(found: f32, expected: f32, share: f32) {
    assert!((found - expected).abs() <= share * expected, "{found} is not {expected}");
}

#[test]
fn a_closed_room_is_dark_under_a_bright_sky_at_every_quality() {
    for quality in [Quality::High, Quality::Low] {
        let mut studio =
            Studio::with(48, 32, RenderOptions { quality: Some(quality), shadow_size: 1024, ..traced() });
        let room = room(&studio.assets, chalk(0.8));
        let mut brightest = |settings| {
            let picture = studio.dark_stage(&indoors(), |stage| {
                stage.ambient(Ambient::uniform(Color::WHITE, 20.0 * LUX_PER_UNIT));
                stage.sun(Sun { shadows: Shadows::out_to(10.0), ..Sun::default() });
                stage.global_illumination(settings);
                room(stage, 6);
            });
            picture.pixels().iter().map(|pixel| pixel[1]).max()
        };
        assert!(brightest(GlobalIllumination::default()) <= Some(2));
        assert_eq!(brightest(GlobalIllumination::OFF), Some(255));
    }
}

#[test]
fn light_bounces_many_times_between_glowing_walls() {
    let mut studio = Studio::with(48, 32, traced());
    for albedo in [0.3, 0.7] {
        let room = room(&studio.assets, Material { emissive: grey(0.1), ..chalk(albedo) });
        let picture = studio.picture(|frame| {
            frame.look.bloom = 0.0;
            room(&mut dark(frame, &indoors()), 6);
        });
        // The sum of all bounces is a geometric series.
        assert_close(mean_light(&picture).y, 0.1 / (1.0 - albedo), 0.1);
    }
}

/// The share of the light on a level floor that comes from a square, of this half side, one metre above it.
fn form_factor(half_side: f32) -> f32 {
    let slope = half_side / (1.0 + half_side * half_side).sqrt();
    4.0 / PI * slope * atan(slope)
}

#[test]
fn a_roof_hides_the_sky_or_lights_the_floor_by_its_form_factor() {
    let mut studio = Studio::with(32, 32, traced());
    let (assets, camera) = (studio.assets.clone(), Camera3d::looking_at(vec3(0.0, 0.6, 0.6), Vec3::ZERO));
    let (plane, floor) = (assets.add(Mesh::plane(Vec2::splat(2.0))), assets.add(chalk(0.5)));
    let panorama = assets.add(Panorama::from_fn(32, |_| Color::WHITE));
    let share = form_factor(1.0);
    for (glow, has_sky, has_panorama, expected) in
        [(0.0, true, false, 1.0 - share), (0.0, false, true, 1.0 - share), (1.0, false, false, share)]
    {
        let roof = assets.add(Material { emissive: grey(glow), double_sided: true, ..chalk(0.0) });
        let picture = studio.dark_stage(&camera, |stage| {
            stage.ambient(if has_sky { white_light() } else { Ambient::OFF });
            if has_panorama {
                stage.environment(panorama);
            }
            stage.mesh(plane, floor, Transform::IDENTITY.scaled(10.0));
            stage.mesh(plane, roof, Vec3::Y);
        });
        assert_close(light_of(picture.pixel(16, 16)).y, 0.5 * expected, 0.08);
    }
}

#[test]
fn a_sunlit_floor_tints_the_shaded_wall_on_it() {
    let mut studio = Studio::with(32, 32, traced());
    let assets = studio.assets.clone();
    let red = assets.add(Material { color: Color::linear(0.8, 0.0, 0.0), ..chalk(1.0) });
    let picture = studio.dark_stage(&Camera3d::looking_at(vec3(0.0, 0.5, 1.0), Vec3::Y * 0.5), |stage| {
        stage.sun(Sun { lux: LUX_PER_UNIT, color: Color::WHITE, ..Sun::along(Vec3::NEG_Y) });
        stage.mesh(assets.add(Mesh::plane(Vec2::splat(200.0))), red, Vec3::ZERO);
        stage.mesh(assets.add(Mesh::quad(Vec2::splat(2.0))), assets.add(chalk(0.5)), Vec3::Y);
    });
    // The floor fills half of what the wall sees.
    let light = light_of(picture.pixel(16, 16));
    assert_close(light.x, 0.5 * 0.8 * 0.5, 0.12);
    assert!(light.y < 0.005, "{light}");
}

#[test]
fn polished_metal_shows_what_is_behind_the_camera() {
    let mut studio = Studio::with(32, 32, traced());
    let (assets, camera) = (studio.assets.clone(), Camera3d::looking_at(Vec3::Z * 2.0, Vec3::ZERO));
    let cube = assets.add(Mesh::cube(1.0));
    let mut shown = |roughness| {
        let picture = studio.dark_stage(&camera, |stage| {
            stage.mesh(
                cube,
                assets.add(Material::metal(Color::WHITE, roughness)),
                Transform::at(Vec3::NEG_Z * 5.0).scaled(10.0),
            );
            for (x, color) in [(-20.0, Color::linear(0.5, 0.0, 0.0)), (20.0, Color::linear(0.0, 0.0, 0.5))] {
                let paint = assets.add(Material { emissive: color, ..chalk(0.0) });
                stage.mesh(cube, paint, Transform::at(vec3(x, 0.0, 23.0)).scaled(40.0));
            }
        });
        [12, 19].map(|x| light_of(picture.pixel(x, 16)))
    };
    let ([left, right], [blurred, _]) = (shown(0.0), shown(0.5));
    assert!(
        left.distance(Vec3::X * 0.5) < 0.03 && right.distance(Vec3::Z * 0.5) < 0.03,
        "{left} and {right}"
    );
    assert!(blurred.x > blurred.z && blurred.z > 0.05, "{blurred}");
}

#[test]
fn bounced_light_follows_a_lamp_and_a_wall_within_half_a_second() {
    let mut studio = Studio::with(48, 32, traced());
    let room = room(&studio.assets, chalk(0.7));
    let mut after_half_a_second = |has_lamp: bool, wall_count: usize| {
        let frames = (0..30).map(|_| {
            studio.live(|frame| {
                let mut stage = dark(frame, &indoors());
                stage.ambient(white_light());
                if has_lamp {
                    // It shines on the wall behind the camera, so all that shows has bounced.
                    stage.light(Light::spot(vec3(0.0, 0.0, 0.5), Vec3::Z, 10.0, 0.6).candela(60_000.0));
                }
                room(&mut stage, wall_count);
            })
        });
        frames.last().map_or(0.0, |picture| mean_light(&picture).y)
    };
    let [lit, out, open, shut] =
        [(true, 6), (false, 6), (false, 5), (false, 6)].map(|(lamp, walls)| after_half_a_second(lamp, walls));
    assert!(lit > 0.1 && out < 0.02 * lit, "{lit} falls to {out}");
    assert!(open > 0.15 && shut < 0.02 * open, "{open} falls to {shut}");
}

#[test]
fn a_frame_of_a_walk_is_near_the_settled_picture_which_is_always_the_same() {
    let mut studio = Studio::with(96, 54, traced());
    let room = room(&studio.assets, Material::new(Color::hex(0xd0c0a0)));
    let draw = |frame: &mut Frame, seconds: f32| {
        let place =
            Transform::at(vec3(0.0, 0.0, 1.8 - 1.4 * seconds)).rotation(Quat::from_rotation_y(0.5 * seconds));
        room(&mut frame.stage(&Camera3d::new(place)), 5);
    };
    let settled = studio.picture(|frame| draw(frame, 1.0));
    studio.picture(|frame| draw(frame, 0.0));
    let walked = (0..=60).map(|count| studio.live(|frame| draw(frame, count as f32 / 60.0))).last().unwrap();
    assert!(mean_difference(&walked, &settled) < 4.0, "{}", mean_difference(&walked, &settled));
    assert_alike(&settled, &studio.picture(|frame| draw(frame, 1.0)), 0);
}

#[test]
fn what_blends_and_lit_billboards_get_the_light_of_the_room() {
    let mut studio = Studio::with(32, 32, traced());
    let (assets, camera) = (studio.assets.clone(), Camera3d::looking_at(Vec3::Z * 1.5, Vec3::ZERO));
    let room = room(&assets, Material { emissive: Color::linear(0.0, 0.4, 0.0), ..chalk(0.0) });
    let (quad, veil) = (
        assets.add(Mesh::quad(Vec2::splat(0.6))),
        assets.add(Material { alpha: Alpha::Blend, ..chalk(0.5) }),
    );
    let speck = assets.add(Image::from_fn(1, 1, |_, _| grey(0.5)));
    let picture = studio.picture(|frame| {
        frame.look.bloom = 0.0;
        let mut stage = dark(frame, &camera);
        stage.ambient(white_light());
        room(&mut stage, 6);
        stage.mesh(quad, veil, Vec3::X * -0.4);
        stage.billboard(speck, Vec3::X * 0.4).scale(0.6).lit();
    });
    for x in [-0.4, 0.4] {
        let light = light_of(studio.pixel_at(&picture, &camera, Vec3::X * x));
        assert!(light.distance(Vec3::Y * 0.2) < 0.02, "{light} at {x}");
    }
}

#[test]
fn it_reaches_from_a_cupboard_to_a_valley_far_from_the_origin() {
    let mut studio = Studio::with(32, 32, traced());
    let (plane, floor, roof) = (
        studio.assets.add(Mesh::plane(Vec2::splat(2.0))),
        studio.assets.add(chalk(0.5)),
        studio.assets.add(chalk(0.0)),
    );
    for (scale, middle) in
        [(exp2(-2.0), Vec3::ZERO), (500.0, Vec3::ZERO), (1.0, vec3(9000.0, 100.0, -7000.0))]
    {
        let picture = studio.dark_stage(&looking_down(middle + Vec3::Y * 0.8 * scale), |stage| {
            stage.ambient(white_light());
            stage.mesh(plane, floor, Transform::at(middle).scaled(10.0 * scale));
            stage.mesh(plane, roof, Transform::at(middle + Vec3::Y * scale).scaled(scale));
        });
        assert_close(light_of(picture.pixel(16, 16)).y, 0.5 * (1.0 - form_factor(1.0)), 0.08);
    }
}
