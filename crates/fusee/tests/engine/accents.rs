//! Decals, outlines, ribbons and trails.

use fusee::{
    math::{Moment, Now},
    prelude::*,
    render::RenderOptions,
};

use crate::studio::{Studio, assert_near, chalk, from_the_front, grey, options, white_light};

const RED: Color = Color::linear(1.0, 0.0, 0.0);
const BLUE: Color = Color::linear(0.0, 0.0, 1.0);

/// With MSAA, with TAA, and with neither.
fn studios(width: u32, height: u32) -> impl Iterator<Item = Studio> {
    [(true, false), (true, true), (false, false)].into_iter().map(move |(msaa, taa)| {
        Studio::with(width, height, RenderOptions { msaa, taa: Some(taa), occlusion: false, ..options() })
    })
}

#[test]
fn a_decal_lies_upright_on_whatever_is_in_its_box_and_on_nothing_else() {
    for mut studio in studios(64, 64) {
        let (assets, camera) = (studio.assets.clone(), from_the_front(4.0));
        let image = assets.add(Image::from_fn(16, 16, |x, y| {
            if x < 8 && y < 8 { RED } else { BLUE.alpha(f32::from(y < 8)) }
        }));
        let sticker = assets.add(Material { specular: chalk(1.0).specular, ..Material::blended(image) });
        let (ball, paint) = (assets.add(Mesh::sphere(1.0)), assets.add(chalk(0.5)));
        let picture = studio.dark_stage(&camera, |stage| {
            stage.ambient(white_light());
            stage.mesh(ball, paint, Transform::IDENTITY.scaled(1.9));
            stage.mesh(ball, paint, Transform::at(vec3(0.8, 0.8, 5.0)).scaled(0.15));
            stage.decal(sticker, Transform::at(Vec3::Z * 1.7).scaled(2.0));
        });
        let expected = [
            (-0.5, 0.5, RED),
            (0.4, 0.4, BLUE),
            (0.5, -0.5, grey(0.5)),
            (-1.3, 0.5, grey(0.5)),
            (0.8, 0.8, grey(0.5)),
        ];
        for (x, y, color) in expected {
            assert_near(studio.pixel_at(&picture, &camera, vec3(x, y, 0.0)), color, 3);
        }
    }
}

#[test]
fn a_later_decal_covers_an_earlier_one_also_with_the_camera_in_its_box() {
    let mut studio = Studio::new(8, 8, true);
    let (quad, paint) = (studio.assets.add(Mesh::quad(Vec2::splat(9.0))), studio.assets.add(chalk(0.5)));
    let [red, blue] = [RED, BLUE].map(|color| studio.unlit(color));
    for (order, expected) in [([red, blue, red], RED), ([blue, red, blue], BLUE)] {
        let picture = studio.dark_stage(&Camera3d::looking_at(Vec3::Z, Vec3::ZERO), |stage| {
            stage.mesh(quad, paint, Vec3::ZERO);
            order.into_iter().for_each(|decal| stage.decal(decal, Transform::IDENTITY.scaled(5.0)));
        });
        assert_near(picture.pixel(4, 4), expected, 1);
    }
}

#[test]
fn an_outline_is_as_wide_as_asked_and_hidden_unless_it_is_x_ray() {
    for mut studio in studios(40, 40) {
        let (cube, white, blue) =
            (studio.assets.add(Mesh::cube(2.0)), studio.unlit(Color::WHITE), studio.unlit(BLUE));
        for x_ray in [false, true] {
            let picture = studio.dark_stage(&from_the_front(4.0), |stage| {
                stage.outlined(OutlineStyle { color: RED, width: 4.0, x_ray }, |stage| {
                    stage.mesh(cube, white, Vec3::ZERO)
                });
                stage.mesh(cube, blue, vec3(1.5, 0.0, 4.0));
            });
            let outlined: Vec<_> =
                (0..40).filter(|&x| matches!(picture.pixel(x, 20), [200..=255, 0..50, 0..50, _])).collect();
            assert_eq!(outlined, [6, 7, 8, 9, 30, 31, 32, 33][..if x_ray { 8 } else { 4 }]);
        }
    }
}

#[test]
fn a_ribbon_keeps_its_width_from_any_side() {
    let mut studio = Studio::new(40, 40, false);
    let white = studio.unlit(Color::WHITE);
    for eye in [Vec3::Z, Vec3::X, vec3(-1.0, 0.0, -1.0)] {
        let picture =
            studio.dark_stage(&Camera3d::looking_at(eye * 5.0, Vec3::ZERO).orthographic(4.0), |stage| {
                stage.ribbon(white, &[Vec3::NEG_Y, Vec3::ZERO, Vec3::ZERO, Vec3::NAN, Vec3::Y], 0.6);
                stage.ribbon(white, &[Vec3::ONE], 0.6);
            });
        assert_eq!(picture.pixels().iter().filter(|pixel| pixel[0] > 128).count(), 6 * 20);
    }
}

#[test]
fn a_trail_reaches_back_its_ticks_and_narrows() {
    struct At(Now);
    impl AsRef<Now> for At {
        fn as_ref(&self) -> &Now {
            &self.0
        }
    }
    let mut studio = Studio::new(80, 20, false);
    let (white, mut trail) = (studio.unlit(Color::WHITE), MotionTrail::new(10));
    (0..=30).for_each(|tick| trail.follow(Vec3::X * (0.4 * tick as f32 - 10.0), &At(Now(tick))));
    studio.frame.moment = Moment { tick: Now(30), fraction: 1.0 };
    let picture = studio.dark_stage(&from_the_front(2.0), |stage| stage.trail(white, &trail, 1.6));
    let width = |x| (0..20).filter(|&y| picture.pixel(x, y)[0] > 128).count();
    assert_eq!([18, 40, 59, 61].map(width), [0, 8, 16, 0]);
}
