//! The sea, against optics and against the waves that ticks are told of.

use fusee::{
    math::{asin, exp, ln, pow, tan},
    prelude::*,
};

use crate::studio::{Studio, assert_alike, assert_near, differing, grey, looking_down, places, white_light};

const MAGENTA: Color = Color::linear(1.0, 0.0, 1.0);
const HEAD_ON_REFLECTANCE: f32 = 0.0204;

/// Water that adds nothing of its own.
fn still_and_black() -> Sea {
    Sea { wind: Vec2::ZERO, color: Color::BLACK, foam: 0.0, ..Sea::default() }
}

fn from_above(middle: Vec2, metres: f32) -> Camera3d {
    looking_down(vec3(middle.x, 50.0, middle.y)).orthographic(metres)
}

/// A box whose top is at this point.
fn slab(top: Vec3, side: f32) -> Transform {
    Transform::at(top - Vec3::Y * 0.5).scaled(vec3(side, 1.0, side))
}

fn green(picture: &Image, place: UVec2) -> f32 {
    Color::from_srgb8(picture.pixel(place.x, place.y)).g
}

#[test]
fn the_drawn_waves_are_the_sum_that_ticks_get() {
    let mut studio = Studio::new(32, 32, false);
    let (cube, white) = (studio.assets.add(Mesh::cube(1.0)), studio.unlit(Color::WHITE));
    for (wind, middle, seconds) in
        [(vec2(9.0, 4.0), Vec2::ZERO, 0.0), (vec2(-5.0, 12.0), vec2(31e3, -8e3), 9e6 + 0.3)]
    {
        let sea = Sea { wind, level: 2.0, visibility: Vec3::splat(20.0), ..still_and_black() };
        let camera = from_above(middle, 60.0);
        studio.frame.seconds = seconds;
        let picture = studio.dark_stage(&camera, |stage| {
            stage.mesh(cube, white, slab(vec3(middle.x, -2.0, middle.y), 99.0));
            stage.sea(sea);
        });
        let squares = places(&picture).map(|place| {
            // The light of the bed tells how much water lies on it.
            let drawn = -2.0 - ln(green(&picture, place) / (1.0 - HEAD_ON_REFLECTANCE)) * 10.0 / ln(20.0);
            let summed = sea.height(middle + (place.as_vec2() - 15.5) * 60.0 / 32.0, seconds);
            vec2(drawn - summed, summed - sea.level).map(|metres| metres * metres)
        });
        let Vec2 { x: error, y: deviation } = (squares.sum::<Vec2>() / 1024.0).map(f32::sqrt);
        assert!(deviation > 0.3 && error < 0.2 * deviation, "off by {error} of {deviation}");
    }
}

#[test]
fn still_water_mirrors_as_fresnel_says() {
    let mut studio = Studio::new(1, 1, false);
    for degrees in [10.0_f32, 45.0, 60.0, 70.0, 80.0, 87.0] {
        let (outside, inside) = (degrees.to_radians(), asin(sin(degrees.to_radians()) / 1.333));
        let amplitudes = vec2(
            sin(outside - inside) / sin(outside + inside),
            tan(outside - inside) / tan(outside + inside),
        );
        let camera = Camera3d::looking_at(vec3(0.0, cos(outside), sin(outside)) * 20.0, Vec3::ZERO);
        let picture = studio.dark_stage(&camera, |stage| {
            stage.ambient(white_light());
            stage.sea(still_and_black());
        });
        assert_near(picture.pixel(0, 0), grey(amplitudes.length_squared() / 2.0), 2);
    }
}

#[test]
fn the_bed_fades_by_beers_law() {
    let mut studio = Studio::new(16, 16, true);
    let (cube, white) = (studio.assets.add(Mesh::cube(1.0)), studio.unlit(Color::WHITE));
    for depth in [0.2, 1.0, 4.0, 15.0] {
        let picture = studio.dark_stage(&from_above(Vec2::ZERO, 1.0), |stage| {
            stage.mesh(cube, white, slab(Vec3::Y * -depth, 9.0));
            stage.sea(Sea { visibility: vec3(5.0, 20.0, 50.0), ..still_and_black() });
        });
        let [r, g, b] =
            [5.0, 20.0, 50.0].map(|metres| (1.0 - HEAD_ON_REFLECTANCE) * pow(0.05, 2.0 * depth / metres));
        assert_near(picture.pixel(8, 8), Color::linear(r, g, b), 2);
    }
}

#[test]
fn foam_lines_the_shore_and_covers_the_open_sea_only_in_a_gale() {
    let mut studio = Studio::new(64, 64, false);
    let (cube, black) = (studio.assets.add(Mesh::cube(1.0)), studio.unlit(Color::BLACK));
    let mut foam = |speed: f32, metres: f32, has_beach: bool| {
        let picture = studio.dark_stage(&from_above(Vec2::ZERO, metres), |stage| {
            if has_beach {
                stage.mesh(cube, black, slab(Vec3::ZERO, 99.0).rotation(Quat::from_rotation_z(-0.2)));
            }
            stage.ambient(white_light());
            stage.sea(Sea { wind: Vec2::X * speed, foam: 1.0, ..still_and_black() });
        });
        places(&picture).filter(|&place| green(&picture, place) > 0.2).collect::<Vec<_>>()
    };
    let at_the_beach = foam(3.0, 16.0, true);
    assert!(
        at_the_beach.len() > 30 && at_the_beach.iter().all(|place| (29..42).contains(&place.x)),
        "{at_the_beach:?}"
    );
    assert_eq!(foam(3.0, 300.0, false), []);
    // Monahan and O'Muircheartaigh give a tenth.
    let in_a_gale = foam(20.0, 300.0, false).len() as f32 / 4096.0;
    assert!((0.03..0.25).contains(&in_a_gale), "{in_a_gale}");
}

#[test]
fn there_is_water_up_to_the_horizon_and_none_above() {
    let (mut studio, mut random) = (Studio::new(160, 90, true), Random::new(8));
    for height in [4.0, 6.0, 13.0, 24.0, 60.0, 300.0, 2000.0, 9000.0] {
        let (place, heading) = (random.direction2() * random.range(0.0..40e3), random.direction2());
        let position = vec3(place.x, height, place.y);
        let camera = Camera3d::looking_at(position, position + vec3(heading.x, -0.3, heading.y) * 100.0);
        let picture = studio.dark_stage(&camera, |stage| {
            stage.background(MAGENTA);
            stage.sea(Sea { wind: vec2(8.0, 5.0), ..Sea::default() });
        });
        for place in places(&picture) {
            let rise = camera.ray(place.as_vec2() + 0.5, studio.frame.view).direction.y;
            let red = picture.pixel(place.x, place.y)[0];
            assert!(
                rise.abs() < 0.015 || red == if rise > 0.0 { 255 } else { 0 },
                "{red} at {place} from {height}"
            );
        }
    }
}

#[test]
fn still_water_mirrors_what_stands_in_it_and_lies_behind_what_is_translucent() {
    let mut studio = Studio::new(96, 96, true);
    let (cube, red) = (studio.assets.add(Mesh::cube(1.0)), studio.unlit(Color::linear(1.0, 0.0, 0.0)));
    let (veil, pane) = (studio.unlit(Color::linear(0.0, 1.0, 0.0).alpha(0.5)), vec3(-2.0, 1.0, -6.0));
    let camera = Camera3d::looking_at(Vec3::Y * 2.0, vec3(0.0, 2.0, -1.0));
    let picture = studio.dark_stage(&camera, |stage| {
        stage.mesh(cube, red, Transform::at(vec3(0.0, 0.0, -60.0)).scaled(20.0));
        stage.mesh(cube, veil, pane);
        stage.sea(still_and_black());
    });
    // The ray to the image meets the water 82° from upright, where Fresnel's equations give 0.43.
    assert_near(studio.pixel_at(&picture, &camera, vec3(0.0, -5.0, -50.0)), Color::linear(0.43, 0.0, 0.0), 8);
    assert_near(studio.pixel_at(&picture, &camera, vec3(16.0, -5.0, -50.0)), Color::BLACK, 0);
    assert_near(studio.pixel_at(&picture, &camera, pane), Color::linear(0.0, 0.5, 0.0), 1);
}

#[test]
fn what_is_translucent_shows_through_the_sea() {
    let mut studio = Studio::new(8, 8, false);
    let (plane, red) = (
        studio.assets.add(Mesh::plane(Vec2::splat(50.0))),
        studio.unlit(Color::linear(1.0, 0.0, 0.0).alpha(0.5)),
    );
    let black = studio.unlit(Color::BLACK);
    let mut red_at = |height: f32| {
        let picture = studio.dark_stage(&from_above(Vec2::ZERO, 4.0), |stage| {
            stage.sea(Sea { visibility: Vec3::splat(20.0), ..still_and_black() });
            stage.mesh(plane, black, Vec3::NEG_Y * 6.0);
            stage.mesh(plane, red, Vec3::Y * height);
        });
        Color::from_srgb8(picture.pixel(4, 4)).r
    };
    let [above, shallow, deep, buried] = [1.0, -1.0, -4.0, -7.0].map(&mut red_at);
    assert!((above - 0.5).abs() < 0.01 && buried == 0.0, "{above} and {buried}");
    // Light goes down and up again, and a twentieth of it is left after 20 metres.
    for (found, depth) in [(shallow, 1.0), (deep, 4.0)] {
        assert!((found - 0.5 * pow(0.05, 2.0 * depth / 20.0)).abs() < 0.03, "{found} at {depth} m");
    }
}

#[test]
fn under_water_things_fade_with_distance() {
    let mut studio = Studio::new(9, 9, false);
    let (cube, white) = (studio.assets.add(Mesh::cube(1.0)), studio.unlit(Color::WHITE));
    let camera = Camera3d::looking_at(vec3(0.0, -2.0, 6.0), vec3(0.0, -2.0, 0.0));
    let picture = studio.dark_stage(&camera, |stage| {
        stage.background(MAGENTA);
        stage.mesh(cube, white, Transform::at(vec3(0.0, -2.0, -1.0)).scaled(2.0));
        stage.sea(Sea { visibility: Vec3::splat(20.0), ..still_and_black() });
    });
    // The light has come 2 metres down and 6 along.
    assert_near(picture.pixel(4, 4), grey(exp(-ln(20.0) * 8.0 / 20.0)), 3);
    [0, 4, 8].into_iter().for_each(|row| assert_near(picture.pixel(0, row), Color::BLACK, 0));
}

#[test]
fn the_picture_depends_on_the_time_and_the_sea_alone() {
    let mut studio = Studio::new(48, 32, false);
    let mut picture = |seconds, sea| {
        studio.frame.seconds = seconds;
        studio.picture(|frame| frame.stage(&Camera3d::looking_at(vec3(0.0, 9.0, 7.0), Vec3::ZERO)).sea(sea))
    };
    let (first, later) = (picture(3.0, Sea::default()), picture(4.0, Sea::default()));
    assert!(differing(&first, &later, 3) > 300);
    assert_alike(&picture(3.0, Sea::default()), &first, 0);

    let nan = f32::NAN;
    let broken = Sea { level: nan, wind: Vec2::NAN, fetch: nan, foam: nan, ..Sea::default() };
    assert_alike(&picture(3.0, broken), &picture(3.0, Sea { wind: Vec2::ZERO, ..Sea::default() }), 0);
    for size in [0.0, -1.0, f32::INFINITY] {
        let (wind, visibility) = (Vec2::splat(size), Vec3::splat(size));
        let odd = picture(3.0, Sea { wind, fetch: size, visibility, foam: size, ..Sea::default() });
        assert!(places(&odd).all(|at| odd.pixel(at.x, at.y)[2] > 10), "black with {size}");
    }
}
