//! Anisotropy, iridescence, dispersion, diffuse transmission, and glass behind glass.

use fusee::{
    math::{asin, tan},
    prelude::*,
    scene::LUX_PER_UNIT,
};

use crate::studio::{Studio, assert_near, chalk, from_the_front, grey, light_of, white_light};

#[test]
fn anisotropy_stretches_a_highlight_along_its_direction() {
    let mut studio = Studio::new(41, 41, false);
    let (quad, assets) = (studio.assets.add(Mesh::quad(Vec2::splat(9.0))), studio.assets.clone());
    let mut extent = |strength, rotation| {
        let steel = Material {
            anisotropy: Anisotropy { rotation, ..Anisotropy::new(strength) },
            ..Material::metal(Color::WHITE, 0.25)
        };
        let picture = studio.dark_stage(&Camera3d::looking_at(Vec3::Z * 2.0, Vec3::ZERO), |stage| {
            stage.sun(Sun { lux: 0.012 * LUX_PER_UNIT, ..Sun::along(Vec3::NEG_Z) });
            stage.mesh(quad, assets.add(steel), Vec3::ZERO);
        });
        let is_bright = |x, y| light_of(picture.pixel(x, y)).y > 0.5 * light_of(picture.pixel(20, 20)).y;
        [(0..41).filter(|&x| is_bright(x, 20)).count(), (0..41).filter(|&y| is_bright(20, y)).count()]
    };
    let (round, wide, tall) = (extent(0.0, 0.0), extent(0.5, 0.0), extent(0.5, PI / 2.0));
    assert!(round[0] == round[1] && wide[0] > 3 * round[0] && wide[1] == round[1], "{round:?} and {wide:?}");
    assert_eq!(tall, [wide[1], wide[0]]);
}

#[test]
fn a_film_reflects_the_colours_whose_waves_fit_it() {
    let mut studio = Studio::new(4, 4, false);
    let (quad, assets) = (studio.assets.add(Mesh::quad(Vec2::splat(9.0))), studio.assets.clone());
    let mut reflected = |nanometres: f32| {
        let iridescence = Iridescence { ior: 2.0, thickness: [nanometres; 2], ..Iridescence::new(1.0) };
        let picture = studio.dark_stage(&from_the_front(1.0), |stage| {
            stage.ambient(white_light());
            stage.mesh(
                quad,
                assets.add(Material { iridescence, roughness: 0.0, ..Material::new(Color::BLACK) }),
                Vec3::ZERO,
            );
        });
        light_of(picture.pixel(2, 2))
    };
    // Green light of 550 nm is 275 nm long in the film. A quarter of that reflects most, and a half no more than glass.
    let (quarter, half, quarter_wave) = (reflected(69.0), reflected(137.5), (4.0 - 1.5) / (4.0 + 1.5_f32));
    assert!((quarter.y - quarter_wave * quarter_wave).abs() < 0.02, "{quarter}");
    assert!((half.y - 0.04).abs() < 0.02 && half.z > 1.5 * half.y, "{half}");
}

#[test]
fn dispersion_bends_blue_further_than_red() {
    let mut studio = Studio::new(100, 4, false);
    let (quad, white) = (studio.assets.add(Mesh::quad(Vec2::splat(50.0))), studio.unlit(Color::WHITE));
    let prism = studio.assets.add(Material { dispersion: 10.0, ..Material::glass(Color::WHITE, 2.0) });
    let picture = studio.dark_stage(&from_the_front(0.08), |stage| {
        stage.mesh(quad, white, vec3(25.0, 0.0, -5.0));
        stage.mesh(quad, prism, Transform::IDENTITY.rotation(Quat::from_rotation_y(0.8)));
    });
    // With an Abbe number of 2, the indices of red and blue lie (1.5 − 1) / 2 apart.
    for (channel, ior) in [1.375, 1.5, 1.625].into_iter().enumerate() {
        let bend = 0.8 - asin(sin(0.8) / ior);
        let edge = (0..100).find(|&x| picture.pixel(x, 2)[channel] > 128).unwrap();
        assert!((edge as f32 - 50.0 - 2.0 * tan(bend) * cos(bend) / 0.02).abs() < 1.5, "{edge} for {ior}");
    }
}

#[test]
fn a_leaf_shares_its_light_between_its_sides() {
    let mut studio = Studio::new(4, 4, false);
    let diffuse_transmission =
        DiffuseTransmission { color: Color::linear(0.0, 1.0, 0.0), ..DiffuseTransmission::new(0.25) };
    let (quad, leaf) = (
        studio.assets.add(Mesh::quad(Vec2::splat(9.0))),
        studio.assets.add(Material { diffuse_transmission, double_sided: true, ..chalk(0.8) }),
    );
    for (direction, expected) in [(Vec3::NEG_Z, grey(0.6)), (Vec3::Z, Color::linear(0.0, 0.25, 0.0))] {
        let picture = studio.dark_stage(&from_the_front(1.0), |stage| {
            stage.sun(Sun { lux: LUX_PER_UNIT, color: Color::WHITE, ..Sun::along(direction) });
            stage.mesh(quad, leaf, Vec3::ZERO);
        });
        assert_near(picture.pixel(2, 2), expected, 2);
    }
}

#[test]
fn glass_shows_the_glass_behind_it() {
    let mut studio = Studio::new(8, 8, true);
    let (quad, white) = (studio.assets.add(Mesh::quad(Vec2::splat(2.0))), studio.unlit(Color::WHITE));
    let panes = [Color::linear(0.5, 1.0, 1.0), Color::linear(1.0, 0.5, 1.0), Color::linear(1.0, 1.0, 0.25)]
        .map(|color| studio.assets.add(Material::glass(color, 0.0)));
    let picture = studio.dark_stage(&from_the_front(1.0), |stage| {
        stage.mesh(quad, white, Vec3::NEG_Z);
        panes.into_iter().zip([2.0, 0.0, 1.0]).for_each(|(pane, z)| stage.mesh(quad, pane, Vec3::Z * z));
    });
    assert_near(picture.pixel(4, 4), Color::linear(0.5, 0.5, 0.25).times(0.96 * 0.96 * 0.96), 2);
}
