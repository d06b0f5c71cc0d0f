//! What a material's settings do to its pixels.

use fusee::{
    assets::{Filter, Sampler, Wrap},
    math::{asin, tan},
    prelude::*,
    scene::{Inspection, LUX_PER_UNIT},
};

use crate::studio::{Studio, assert_alike, assert_near, from_the_front, grey, unlit};

/// Draws a quad of each material, a metre before the last, and gives the middle pixel.
fn stack(studio: &mut Studio, materials: &[Material]) -> [u8; 4] {
    let (assets, quad) = (studio.assets.clone(), studio.assets.add(Mesh::quad(Vec2::splat(9.0))));
    let picture = studio.dark_stage(&from_the_front(1.0), |stage| {
        stage.ambient(Ambient::uniform(Color::WHITE, LUX_PER_UNIT));
        for (material, z) in materials.iter().zip(0..) {
            stage.mesh(quad, assets.add(material.clone()), Vec3::Z * z as f32);
        }
    });
    picture.pixel(picture.size().x / 2, picture.size().y / 2)
}

#[track_caller]
fn assert_stack(studio: &mut Studio, materials: &[Material], expected: Color) {
    assert_near(stack(studio, materials), expected, 1);
}

fn flat(red: f32, green: f32, blue: f32) -> Material {
    unlit(Material::new(Color::linear(red, green, blue)))
}

#[test]
fn each_way_to_blend_gives_its_formula() {
    let mut studio = Studio::new(4, 4, true);
    let (behind, color) = (flat(0.4, 0.4, 0.0), Color::linear(0.2, 0.0, 0.6).alpha(0.5));
    for (alpha, [r, g, b]) in
        [(Alpha::Blend, [0.3, 0.2, 0.3]), (Alpha::Add, [0.5, 0.4, 0.3]), (Alpha::Multiply, [0.24, 0.2, 0.0])]
    {
        assert_stack(
            &mut studio,
            &[behind.clone(), Material { alpha, color, ..behind }],
            Color::linear(r, g, b),
        );
    }
    assert_stack(
        &mut studio,
        &[Material { alpha: Alpha::Add, color, ..behind }],
        Color::linear(0.1, 0.0, 0.3),
    );
}

#[test]
fn depth_and_culling_follow_the_raster_state() {
    let mut studio = Studio::new(4, 4, false);
    let with = |raster| Material { raster, ..flat(1.0, 0.0, 0.0) };
    let (usual, blue) = (Raster::USUAL, flat(0.0, 0.0, 1.0));
    // Whether it shows from behind the blue one, and from in front of it.
    for (raster, expected) in [
        (usual, [false, true]),
        (Raster { depth_test: DepthTest::Always, ..usual }, [true, true]),
        (Raster { depth_test: DepthTest::Further, ..usual }, [true, false]),
        (Raster { depth_bias: 1.1, ..usual }, [true, true]),
        (Raster { depth_bias: -1.1, ..usual }, [false, false]),
        (Raster { inside_out: true, ..usual }, [false, false]),
    ] {
        let shows = [[with(raster), blue.clone()], [blue.clone(), with(raster)]]
            .map(|both| stack(&mut studio, &both)[0] == 255);
        assert_eq!(shows, expected, "{raster:?}");
    }
    let x_ray = Material { raster: Raster { depth_test: DepthTest::Further, ..usual }, ..blue };
    for depth_write in [false, true] {
        let cover = with(Raster { depth_write: Some(depth_write), ..usual });
        assert_eq!(stack(&mut studio, &[x_ray.clone(), cover])[2] == 255, depth_write);
    }
}

#[test]
fn lines_and_points_draw_only_edges_and_corners() {
    let mut studio = Studio::new(40, 40, false);
    let (assets, quad) = (studio.assets.clone(), Mesh::quad(Vec2::splat(21.0)));
    let mut lit_pixels = |fill, inspection: Option<Inspection>| {
        let (material, mut scenery) = (
            assets.add(Material { raster: Raster { fill, ..Raster::USUAL }, ..flat(1.0, 1.0, 1.0) }),
            Scenery::default(),
        );
        scenery.add(assets.add(quad.clone()), material, Vec3::ZERO);
        let pictures = [0, 1, 2].map(|way| {
            studio.dark_stage(&from_the_front(40.0), |stage| {
                inspection.inspect(|&inspection| stage.inspect(inspection));
                match way {
                    0 => stage.mesh(assets.add(quad.clone()), material, Vec3::ZERO),
                    1 => stage.scenery(assets.add(scenery.clone())),
                    _ => stage.live_mesh(&quad, material, Vec3::ZERO),
                }
            })
        });
        assert!(pictures[0] == pictures[1] && pictures[0] == pictures[2]);
        pictures[0].pixels().iter().filter(|pixel| pixel[0] > 0).count()
    };
    assert_eq!((lit_pixels(Fill::Solid, None), lit_pixels(Fill::Points, None)), (21 * 21, 4));
    assert!((100..108).contains(&lit_pixels(Fill::Lines, None)), "four sides and a diagonal");
    assert_eq!(lit_pixels(Fill::Solid, Some(Inspection::Wireframe)), lit_pixels(Fill::Lines, None));
}

#[test]
fn a_sampler_without_mipmaps_never_mixes_distant_texels() {
    let mut studio = Studio::new(4, 4, false);
    let image = studio.assets.add(Image::from_fn(1024, 1024, |x, _| grey(f32::from(x % 8 < 4))));
    let mut shade = |filter| {
        let texture = Texture { sampler: Sampler { filter, wrap: [Wrap::Clamp; 2] }, ..image.into() };
        stack(&mut studio, &[unlit(Material::textured(texture))])[0]
    };
    assert!(
        shade(Filter::Nearest).abs_diff(188) < 3 && [0, 255].contains(&shade(Filter::NearestWithoutMipmaps))
    );
}

#[test]
fn what_black_paint_mirrors_head_on_follows_its_layers() {
    let mut studio = Studio::new(4, 4, false);
    let black = Material { roughness: 0.0, ..Material::new(Color::BLACK) };
    let image =
        |color| Some(Texture::from(studio.assets.add(Image::from_pixels(UVec2::ONE, vec![color]).unwrap())));
    let (half, yellow) = (image([128; 4]), image([255, 255, 0, 255]));
    let (diamond, matte) = (Specular::ior(2.42), Specular { strength: 0.0, ..Specular::default() });
    let head_on = (1.42_f32 / 3.42) * (1.42 / 3.42);
    for (specular, clearcoat, expected) in [
        (Specular::default(), Clearcoat::default(), grey(0.04)),
        (diamond, Clearcoat::default(), grey(head_on)),
        (
            Specular { texture: half, color_texture: yellow, ..diamond },
            Clearcoat::default(),
            Color::linear(head_on / 2.0, head_on / 2.0, 0.0),
        ),
        (diamond, Clearcoat::new(1.0, 0.0), grey(0.04 + 0.96 * head_on)),
        (matte, Clearcoat { texture: half, ..Clearcoat::new(1.0, 0.0) }, grey(0.02)),
    ] {
        assert_stack(&mut studio, &[Material { specular, clearcoat, ..black }], expected);
    }
}

#[test]
fn sheen_brightens_the_outline_more_than_the_middle() {
    let mut studio = Studio::new(64, 64, false);
    let velvet = Material { sheen: Sheen::new(Color::RED, 0.3), ..crate::studio::chalk(0.0) };
    let (ball, velvet) = (studio.assets.add(Mesh::sphere(1.0)), studio.assets.add(velvet));
    let picture = studio.dark_stage(&from_the_front(2.0), |stage| {
        stage.ambient(Ambient::uniform(Color::WHITE, LUX_PER_UNIT));
        stage.mesh(ball, velvet, Vec3::ZERO);
    });
    let ([middle, ..], [outline, green, ..]) = (picture.pixel(32, 32), picture.pixel(1, 32));
    assert!(outline > middle + 80 && green == 0, "{middle}, {outline}");
}

#[test]
fn glass_tints_and_absorbs_what_is_behind_it() {
    for msaa in [false, true] {
        let mut studio = Studio::new(8, 8, msaa);
        let glass = Material::glass(Color::linear(1.0, 1.0, 0.5), 2.0);
        let transmission = Transmission { absorbed_to: Color::linear(1.0, 0.5, 1.0), ..glass.transmission };
        let smoke = unlit(Material::new(Color::BLACK.alpha(0.5)));
        let pixel = stack(&mut studio, &[flat(1.0, 1.0, 1.0), smoke, Material { transmission, ..glass }]);
        let [r, g, b] = [1.0, 0.25, 0.5].map(|left| 0.04 + 0.96 * 0.5 * left);
        assert_near(pixel, Color::linear(r, g, b), 1);
    }
}

#[test]
fn what_blends_shows_through_a_slanting_pane_whatever_other_glass_is_in_view() {
    let mut studio = Studio::new(8, 8, true);
    let (quad, red) =
        (studio.assets.add(Mesh::quad(Vec2::ONE)), studio.unlit(Color::linear(1.0, 0.0, 0.0).alpha(0.5)));
    let glass = studio.assets.add(Material::glass(Color::WHITE, 0.0));
    let picture = studio.dark_stage(&from_the_front(0.5), |stage| {
        stage.mesh(quad, glass, Vec3::NEG_Z * 50.0);
        stage.mesh(quad, red, Vec3::Z);
        // Its middle lies further away than the red quad, and yet it passes in front of that.
        stage.mesh(
            quad,
            glass,
            Transform::at(Vec3::X * 5.0).rotation(Quat::from_rotation_y(0.5)).scaled(14.0),
        );
    });
    assert_near(picture.pixel(4, 4), Color::linear(0.48, 0.0, 0.0), 1);
}

#[test]
fn thick_glass_shifts_what_is_behind_it_by_snells_law() {
    let mut studio = Studio::new(100, 4, false);
    let (quad, white) = (studio.assets.add(Mesh::quad(Vec2::splat(50.0))), studio.unlit(Color::WHITE));
    let glass = studio.assets.add(Material::glass(Color::WHITE, 2.0));
    let picture = studio.dark_stage(&from_the_front(0.08), |stage| {
        stage.mesh(quad, white, vec3(25.0, 0.0, -5.0));
        stage.mesh(quad, glass, Transform::IDENTITY.rotation(Quat::from_rotation_y(0.8)));
    });
    // The ray bends towards the far side's normal, which points to the left, and runs 2 m.
    let bend = 0.8 - asin(sin(0.8) / 1.5);
    let edge = (0..100).find(|&x| picture.pixel(x, 2)[0] > 128).unwrap();
    assert!((edge as f32 - 50.0 - 2.0 * tan(bend) * cos(bend) / 0.02).abs() < 1.5, "{edge}");
}

#[test]
fn a_new_material_shows_at_once_and_no_frame_waits_for_its_shader() {
    let mut studio = Studio::new(48, 48, true);
    let assets = studio.assets.clone();
    let (ball, image) = (
        assets.add(Mesh::sphere(1.0).colored(Color::YELLOW)),
        assets.add(Image::from_fn(8, 8, |x, y| {
            Color::hsv((x * y) as f32 * 9.0, 1.0, 1.0).alpha(x as f32 / 7.0)
        })),
    );
    studio.frame.waits_for_assets = false;
    let mut shoot = |material: &Material| {
        let picture = studio.picture(|frame| {
            let mut stage = frame.stage(&Camera3d::looking_at(Vec3::Z * 3.0, Vec3::ZERO));
            stage.mesh(ball, assets.add(material.clone()), Transform::IDENTITY.scaled(vec3(-1.0, 1.0, 1.0)));
        });
        (picture, studio.renderer.counts())
    };
    let inside_out = Raster { inside_out: true, ..Raster::USUAL };
    for (index, material) in [
        Material::default(),
        Material { alpha: Alpha::Mask(0.5), double_sided: true, ..Material::textured(image) },
        Material { alpha: Alpha::Blend, clearcoat: Clearcoat::new(1.0, 0.1), ..Material::textured(image) },
        Material { raster: inside_out, sheen: Sheen::new(Color::RED, 0.5), ..Material::default() },
        Material { alpha: Alpha::Add, ..Material::default() },
        Material::glass(Color::SKY, 1.0),
        Material::glowing(Color::RED, 0.1),
    ]
    .iter()
    .enumerate()
    {
        let (first, counts) = shoot(material);
        while shoot(material).1.is_compiling {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        let (last, _) = shoot(material);
        // The first is the game's first frame.
        if index > 0 {
            assert!(
                counts.stalls == 0 && last.pixels().iter().any(|pixel| pixel[0] > 40),
                "{index}: {counts:?}"
            );
            assert_alike(&first, &last, 1);
        }
    }
}

#[test]
fn an_image_too_large_for_the_gpu_is_scaled_down() {
    let mut studio = Studio::new(4, 4, false);
    let side = 2 * studio.renderer.device().limits().max_texture_dimension_2d + 1;
    let wide = studio.assets.add(Image::from_fn(side, 1, |_, _| Color::ORANGE));
    assert_stack(&mut studio, &[unlit(Material::textured(wide))], Color::ORANGE);
    let picture = studio.picture(|frame| {
        frame.stage_to(wide, &Camera3d::default()).background(Color::BLUE);
        frame.canvas().sprite(wide, Vec2::ZERO).size(Vec2::splat(4.0));
    });
    assert_near(picture.pixel(2, 2), Color::BLUE, 1);
}

#[test]
fn a_live_mesh_with_an_index_out_of_range_is_an_error() {
    let mut studio = Studio::new(4, 4, false);
    let (broken, white) =
        (Mesh { indices: vec![0, 1, 9], ..Mesh::quad(Vec2::ONE) }, studio.unlit(Color::WHITE));
    studio.dark_stage(&from_the_front(1.0), |stage| stage.live_mesh(&broken, white, Vec3::ZERO));
    assert_eq!(
        studio.frame.faults.list(),
        ["a live mesh is left out: index 9 is out of range for 4 vertices"]
    );
}

#[test]
fn blended_things_in_a_scenery_are_sorted_among_themselves_and_with_others() {
    let mut studio = Studio::new(4, 4, false);
    let quad = studio.assets.add(Mesh::quad(Vec2::splat(9.0)));
    let pane = studio.assets.add(Material { unlit: true, alpha: Alpha::Blend, ..Material::default() });
    let [red, green, blue] = [Vec3::X, Vec3::Y, Vec3::Z].map(|it| Color::linear(it.x, it.y, it.z).alpha(0.5));
    let mut scenery = Scenery::default();
    scenery.add(quad, pane, Instance::new(Vec3::Z).tint(red));
    scenery.add(quad, pane, Instance::new(Vec3::NEG_Z).tint(blue));
    let scenery = studio.assets.add(scenery);
    let picture = studio.dark_stage(&from_the_front(1.0), |stage| {
        stage.scenery(scenery);
        stage.mesh(quad, pane, Instance::new(Vec3::ZERO).tint(green));
    });
    assert_near(picture.pixel(1, 1), Color::linear(0.5, 0.25, 0.125), 2);
}

#[test]
fn flat_shading_looks_like_flat_normals() {
    let mut studio = Studio::new(96, 96, true);
    let (assets, ball) = (studio.assets.clone(), Mesh::sphere(1.0));
    let (mut split, mut shaded) = (ball.clone(), ball.clone());
    split.flat_normals();
    shaded.shade_flat();
    let material = assets.add(Material::new(Color::WHITE));
    let near = Camera3d::looking_at(vec3(0.3, 0.4, 2.0), Vec3::ZERO);
    for (camera, scale) in [(near, Vec3::ONE), (from_the_front(1.5), vec3(-1.0, 0.8, 1.0))] {
        let place = Mat4::from_scale(scale);
        let mut draw = |mesh: &Mesh, is_live: bool| {
            studio.dark_stage(&camera, |stage| {
                stage.sun(Sun {
                    lux: 3.0 * LUX_PER_UNIT,
                    shadows: Shadows::OFF,
                    ..Sun::along(vec3(-1.0, -1.0, -0.5))
                });
                if is_live {
                    stage.live_mesh(mesh, material, place);
                } else {
                    stage.mesh(assets.add(mesh.clone()), material, place);
                }
            })
        };
        let expected = draw(&split, false);
        let differing = [draw(&shaded, false), draw(&shaded, true), draw(&ball, false)]
            .map(|picture| crate::studio::differing(&picture, &expected, 2));
        assert!(differing[0] < 10 && differing[1] < 10 && differing[2] > 500, "{differing:?}");
    }
}
