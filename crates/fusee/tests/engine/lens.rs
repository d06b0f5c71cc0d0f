//! What happens to a stage's light on its way to the screen.

use fusee::{math::ln, prelude::*, render::RenderOptions};

use crate::studio::{Studio, assert_near, dark, from_the_front, grey, light_of, options, unlit};

fn ahead() -> Camera3d {
    Camera3d::new(Transform::IDENTITY)
}

/// How many pixels of a row are neither black nor white.
fn blurred_in(picture: &Image, y: u32) -> f32 {
    (0..picture.size().x).filter(|&x| (0.02..0.98).contains(&light_of(picture.pixel(x, y)).y)).count() as f32
}

#[test]
fn automatic_exposure_reaches_middle_grey_at_the_given_pace_and_within_its_range() {
    let mut studio = Studio::new(16, 16, true);
    let (quad, assets) = (studio.assets.add(Mesh::quad(Vec2::splat(9.0))), studio.assets.clone());
    let draw = |frame: &mut Frame, light: f32| {
        frame.look.auto_exposure = Some(AutoExposure { range: [0.1, 8.0], seconds: 0.5 });
        dark(frame, &ahead()).mesh(quad, assets.add(unlit(Material::new(grey(light)))), Vec3::NEG_Z);
    };
    for (light, expected) in [(0.005, 0.04), (0.05, 0.18), (0.9, 0.18)] {
        assert_near(studio.picture(|frame| draw(frame, light)).pixel(8, 8), grey(expected), 2);
    }
    studio.frame.elapsed = 0.05;
    let later = (0..10).map(|_| studio.live(|frame| draw(frame, 0.09))).last().unwrap();
    let left = ln(0.18 / light_of(later.pixel(8, 8)).y) / ln(10.0);
    assert!((left - 0.368).abs() < 0.02, "{left} of the way is left");
}

#[test]
fn depth_of_field_blurs_by_the_circle_of_confusion() {
    for taa in [false, true] {
        let mut studio = Studio::with(40, 400, RenderOptions { taa: Some(taa), ..options() });
        let (quad, paints) = (
            studio.assets.add(Mesh::quad(Vec2::splat(200.0))),
            [Color::WHITE, Color::BLACK].map(|color| studio.unlit(color)),
        );
        for (distance, radius) in [(4.0, 0.0), (8.0, 4.0), (2.0, 8.0)] {
            let picture = studio.picture(|frame| {
                frame.look.depth_of_field = Some(DepthOfField { focus: 4.0, blur: 0.02 });
                let mut stage = dark(frame, &ahead());
                [-100.0, 100.0]
                    .into_iter()
                    .zip(paints)
                    .for_each(|(x, paint)| stage.mesh(quad, paint, vec3(x, 0.0, -distance)));
            });
            let width = blurred_in(&picture, 200);
            assert!((width - 1.8 * radius).abs() <= 2.0, "{width} pixels at {distance} m");
        }
    }
}

#[test]
fn what_is_in_focus_stays_sharp_before_a_blurred_background_however_thin_it_is() {
    let mut studio = Studio::new(40, 400, false);
    let quad = studio.assets.add(Mesh::quad(Vec2::ONE));
    let [white, red] = [Color::WHITE, Color::RED].map(|color| studio.unlit(color));
    let side = ahead().screen_to_world(vec2(21.0, 200.0), 4.0, studio.frame.view).x;
    // Pixels 10 to 14, and then one pixel each in an even and in an odd column.
    let bars = [(-7.5, 5.0), (2.5, 1.0), (9.5, 1.0)];
    let picture = studio.picture(|frame| {
        frame.look.depth_of_field = Some(DepthOfField { focus: 4.0, blur: 0.02 });
        let mut stage = dark(frame, &ahead());
        stage.mesh(quad, white, Transform::at(Vec3::NEG_Z * 100.0).scaled(500.0));
        for (x, width) in bars {
            stage.mesh(
                quad,
                red,
                Transform::at(vec3(x * side, 0.0, -4.0)).scaled(vec3(width * side, 9.0, 1.0)),
            );
        }
    });
    for x in 0..40 {
        let is_bar = matches!(x, 10..=14 | 22 | 29);
        let green = light_of(picture.pixel(x, 200)).y;
        assert!(if is_bar { green < 0.03 } else { green > 0.85 }, "{green} in column {x}");
    }
}

#[test]
fn motion_blur_smears_what_moves_for_as_long_as_the_shutter_is_open() {
    for (taa, shutter) in [(false, 1.0), (true, 0.5)] {
        let mut studio = Studio::with(200, 400, RenderOptions { taa: Some(taa), ..options() });
        let (cube, white, black) =
            (studio.assets.add(Mesh::cube(10.0)), studio.unlit(Color::WHITE), studio.unlit(Color::BLACK));
        let frames = [-2.4, -1.2, 0.0].map(|x| {
            studio.live(|frame| {
                frame.look.motion_blur = shutter;
                let mut stage = dark(frame, &from_the_front(40.0));
                stage.mesh(cube, black, Transform::at(Vec3::NEG_Z * 60.0).scaled(9.0));
                stage.mesh(cube, white, vec3(x, 10.0, 0.0));
                stage.mesh(cube, white, vec3(0.0, -10.0, 0.0));
            })
        });
        let (moving, still) = (blurred_in(&frames[2], 100) / 2.0, blurred_in(&frames[2], 300) / 2.0);
        assert!((moving - 12.0 * shutter).abs() <= 2.5 && still <= 2.0, "{moving} and {still}");
    }
}

#[test]
fn a_bright_surface_blooms_only_past_the_threshold() {
    let mut studio = Studio::new(64, 64, true);
    let (quad, bright) = (studio.assets.add(Mesh::quad(Vec2::ONE)), studio.unlit(grey(4.0)));
    let [never, low, high] = [None, Some(1.0), Some(8.0)].map(|threshold| {
        let picture = studio.picture(|frame| {
            (frame.background, frame.look.bloom_threshold) = (Color::BLACK, threshold);
            dark(frame, &from_the_front(4.0)).mesh(quad, bright, Vec3::ZERO);
        });
        picture.pixel(43, 32)[1]
    });
    assert!(never == 0 && high == 0 && low > 30, "{never}, {low} and {high}");
}

#[test]
fn grading_changes_the_picture_and_leaves_the_overlay() {
    let mut studio = Studio::new(32, 32, true);
    let swapped = "LUT_3D_SIZE 2\n0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n";
    std::fs::write(studio.file("swap.cube"), swapped).unwrap();
    let (table, plain) = (Some(studio.assets.load("swap.cube")), Grading::default());
    let given = Color::hex(0xc08040);
    let luminance = 0.2126 * given.r + 0.7152 * given.g + 0.0722 * given.b;
    let cases = [
        (Grading { saturation: 0.0, ..plain }, grey(luminance)),
        (Grading { contrast: 0.5, ..plain }, Color::hex(0xa08060)),
        (Grading { lift: Color::hex(0x404040), gain: Color::hex(0xc0c0c0), ..plain }, Color::hex(0xa08060)),
        (Grading { table, ..plain }, Color::hex(0x4080c0)),
        (Grading { table, table_strength: 0.5, ..plain }, Color::hex(0x808080)),
    ];
    for (grading, expected) in cases {
        let picture = studio.picture(|frame| {
            (frame.background, frame.look.grading) = (given, grading);
            frame.overlay().rect(Rect::new(-16.0, 8.0, 8.0, 8.0)).color(given);
        });
        assert_near(picture.pixel(16, 16), expected, 1);
        assert_near(picture.pixel(4, 4), given, 0);
    }
    let warm = studio
        .picture(|frame| (frame.background, frame.look.grading.temperature) = (grey(0.3), 0.5))
        .pixel(16, 16);
    assert!(warm[0] > warm[1] && warm[1] > warm[2], "{warm:?}");
}

#[test]
fn a_vignette_darkens_the_corners_alone() {
    let picture = Studio::new(64, 36, false)
        .picture(|frame| (frame.background, frame.look.vignette) = (Color::WHITE, 0.5));
    assert!(
        picture.pixel(32, 18)[0] == 255 && picture.pixel(0, 0)[0].abs_diff(130) < 8,
        "{:?}",
        picture.pixel(0, 0)
    );
}

#[test]
fn a_stages_effect_gets_light_above_white_and_the_depth_normals_and_motion() {
    for options in [options(), RenderOptions { taa: Some(true), ..options() }] {
        let mut studio = Studio::with(40, 40, options);
        let (quad, bright) = (studio.assets.add(Mesh::quad(Vec2::splat(3.0))), studio.unlit(grey(6.0)));
        let cases = [
            ("picture_at(uv).rgb / 12.0", grey(0.5)),
            ("vec3f(distance_at(vec2f(0.5)) / 40.0)", grey(0.25)),
            ("normal_at(uv)", Color::linear(sin(0.5), 0.0, cos(0.5))),
            ("vec3f(motion_at(uv) * 4.0, 0.0)", Color::linear(0.0, 0.2, 0.0)),
        ];
        for (number, (value, expected)) in cases.into_iter().enumerate() {
            let source = format!("fn effect(uv: vec2f) -> vec4f {{ return vec4f({value}, 1.0); }}");
            let effect = studio.shader(&format!("effect{number}.wgsl"), &source);
            let frames = [0.2, 0.0].map(|y| {
                studio.live(|frame| {
                    let mut stage = dark(frame, &from_the_front(4.0));
                    stage.mesh(quad, bright, Transform::at(Vec3::Y * y).rotation(Quat::from_rotation_y(0.5)));
                    stage.effect(effect, &());
                })
            });
            let found = light_of(frames[1].pixel(20, 20));
            assert!(found.distance(light_of(expected.to_srgb8())) < 0.03, "{value} is {found}");
        }
        assert_eq!(studio.faults(), [""; 0]);
    }
}
