//! Volumetric fog, soft and contact shadows, and billboards that are soft or lit.

use fusee::{
    math::{pow, tan},
    prelude::*,
    render::RenderOptions,
    scene::LUX_PER_UNIT,
};

use crate::studio::{Studio, chalk, from_the_front, grey, light_of, looking_down, options, white_light};

fn white_sun(direction: Vec3) -> Sun {
    Sun { lux: LUX_PER_UNIT, color: Color::WHITE, shadows: Shadows::out_to(30.0), ..Sun::along(direction) }
}

#[test]
fn volumetric_fog_hides_by_beers_law_and_gives_back_the_light_around_it() {
    for options in [options(), RenderOptions { taa: Some(true), ..options() }] {
        let mut studio = Studio::with(16, 16, options);
        let (quad, red) = (studio.assets.add(Mesh::quad(Vec2::splat(100.0))), Color::linear(1.0, 0.0, 0.0));
        for paint in [red, red.alpha(0.999)]
            .map(|color| studio.assets.add(Material { unlit: true, ..Material::new(color) }))
        {
            let picture = studio.dark_stage(&Camera3d::looking_at(Vec3::Z * 10.0, Vec3::ZERO), |stage| {
                stage.ambient(white_light());
                stage.volumetric_fog(VolumetricFog::new(30.0));
                stage.mesh(quad, paint, Vec3::ZERO);
            });
            let (light, hidden) = (light_of(picture.pixel(8, 8)), 1.0 - pow(0.05, 10.0 / 30.0));
            assert!(light.x > 0.97 && (light.y - hidden).abs() < 0.03, "{light} is not {hidden}");
        }
    }
}

#[test]
fn a_roof_leaves_a_dark_shaft_in_the_fog_of_the_sun_and_of_a_lamp() {
    let mut studio = Studio::new(64, 32, false);
    let (cube, black) = (studio.assets.add(Mesh::cube(1.0)), studio.assets.add(chalk(0.0)));
    let camera = Camera3d::looking_at(Vec3::Z * 5.0, Vec3::ZERO);
    for has_sun in [true, false] {
        let picture = studio.dark_stage(&camera, |stage| {
            match has_sun {
                true => stage.sun(white_sun(Vec3::NEG_Y)),
                false => stage.light(Light::point(Vec3::Y * 8.0, 40.0).candela(2e5).with_shadows()),
            }
            stage.volumetric_fog(VolumetricFog { distance: 10.0, ..VolumetricFog::new(20.0) });
            stage.mesh(cube, black, Transform::at(vec3(-10.0, 6.0, 0.0)).scaled(vec3(20.0, 0.2, 40.0)));
        });
        let [shaded, lit] = [16, 48].map(|x| light_of(picture.pixel(x, 16)).y);
        assert!(lit > 0.03 && shaded < 0.1 * lit, "{shaded} and {lit}");
    }
}

#[test]
fn a_soft_shadows_edge_is_as_wide_as_the_sun_looks_from_the_ground() {
    let mut studio = Studio::new(100, 8, false);
    let (plane, paint) = (studio.assets.add(Mesh::plane(Vec2::splat(10.0))), studio.assets.add(chalk(0.8)));
    let mut edge_width = |height: f32, sizes: Option<SoftShadows>| {
        let picture = studio.dark_stage(&looking_down(Vec3::Y * 0.9).orthographic(0.08), |stage| {
            stage.sun(white_sun(Vec3::NEG_Y));
            sizes.into_iter().for_each(|sizes| stage.soft_shadows(sizes));
            stage.mesh(plane, paint, Vec3::ZERO);
            stage.mesh(plane, paint, vec3(-5.0, height, 0.0));
        });
        let lit_shares = picture.pixels().iter().map(|&pixel| light_of(pixel).y / 0.8);
        lit_shares.map(|share| share.min(1.0 - share)).sum::<f32>() / 800.0
    };
    let sizes = SoftShadows { sun_angle: 0.05, ..SoftShadows::default() };
    assert!(edge_width(4.0, None) < 0.008);
    for height in [1.5, 3.0] {
        // That sum is the mean distance of a disc's points from its diameter.
        let (found, expected) = (edge_width(height, Some(sizes)), height * tan(0.025) * 4.0 / (3.0 * PI));
        assert!((found - expected).abs() < 0.15 * expected, "{found} is not {expected}");
    }
}

#[test]
fn a_pebble_that_no_shadow_map_shows_has_a_contact_shadow() {
    let mut studio = Studio::with(96, 96, RenderOptions { shadow_size: 256, ..options() });
    let (cube, paint) = (studio.assets.add(Mesh::cube(1.0)), studio.assets.add(chalk(0.8)));
    let pebble =
        studio.assets.add(Material { raster: Raster { casts_shadow: false, ..Raster::USUAL }, ..chalk(0.8) });
    let camera = Camera3d::looking_at(vec3(0.0, 0.7, 0.7), Vec3::ZERO);
    let mut floor = |metres: f32| {
        let picture = studio.dark_stage(&camera, |stage| {
            stage.sun(white_sun(vec3(1.0, -1.0, 0.0)));
            stage.contact_shadows(metres);
            stage.mesh(cube, paint, Transform::at(Vec3::NEG_Y * 5.0).scaled(10.0));
            stage.mesh(cube, pebble, Transform::at(Vec3::Y * 0.05).scaled(0.1));
        });
        [0.09, 0.3, -0.1].map(|x| studio.pixel_at(&picture, &camera, Vec3::X * x)[1])
    };
    let (without, with) = (floor(0.0), floor(0.3));
    assert!(without[0] > 150 && with[0] < 30 && with[1..] == without[1..], "{without:?} and {with:?}");
}

#[test]
fn a_soft_billboard_fades_before_a_wall_and_a_lit_one_is_dark_in_a_shadow() {
    let mut studio = Studio::new(8, 8, true);
    let (cube, black) = (studio.assets.add(Mesh::cube(1.0)), studio.assets.add(chalk(0.0)));
    let speck = studio.assets.add(Image::from_fn(1, 1, |_, _| grey(1.0)));
    let mut shown =
        |draw: &dyn Fn(&mut Stage)| light_of(studio.dark_stage(&from_the_front(1.0), draw).pixel(4, 4)).y;
    let [touching, near, far] = [0.01, 0.5, 2.0].map(|gap| {
        shown(&|stage| {
            stage.mesh(cube, black, Transform::at(Vec3::NEG_Z * 5.0).scaled(10.0));
            stage.billboard(speck, Vec3::Z * gap).scale(2.0).soft();
        })
    });
    assert!(touching < 0.03 && (near - 0.5).abs() < 0.03 && far == 1.0, "{touching}, {near} and {far}");
    let [shaded, lit] = [0.0, 50.0].map(|x| {
        shown(&|stage| {
            stage.sun(white_sun(Vec3::NEG_Y));
            stage.mesh(cube, black, Transform::at(vec3(x, 6.0, 0.0)).scaled(6.0));
            stage.billboard(speck, Vec3::ZERO).scale(2.0).lit();
        })
    });
    assert!(shaded == 0.0 && lit > 0.15, "{shaded} and {lit}");
}
