//! Temporal anti-aliasing and upscaling.

use fusee::{
    assets::{Filter, Sampler},
    prelude::*,
    render::{RenderOptions, Renderer},
};

use crate::studio::{Studio, assert_alike, differing, from_the_front, mean_difference, options, unlit};

fn with_taa(scale: f32) -> RenderOptions {
    RenderOptions { taa: Some(true), scale, occlusion: false, shadow_size: 0, ..options() }
}

/// Fine stripes, on which neither a ghost nor a smear can hide within the colours around it.
fn stripes(color: Color) -> Image {
    Image::from_fn(64, 64, |x, y| if (x + y / 4) % 4 < 2 { color } else { Color::BLACK })
}

fn striped(assets: &Assets, color: Color, filter: Filter) -> Handle<Material> {
    let sampler = Sampler { filter, ..Sampler::default() };
    assets.add(unlit(Material::textured(Texture { sampler, ..assets.add(stripes(color)).into() })))
}

/// Each square of 4 × 4 pixels averaged.
fn supersampled(large: &Image) -> Image {
    Image::from_fn(large.size().x / 4, large.size().y / 4, |x, y| {
        let samples = (0..16).map(|at| Color::from_srgb8(large.pixel(4 * x + at % 4, 4 * y + at / 4)));
        let sum: Vec3 = samples.map(|color| vec3(color.r, color.g, color.b) / 16.0).sum();
        Color::linear(sum.x, sum.y, sum.z)
    })
}

/// Thin, tilted bars before a striped wall, with the camera turned by an angle.
fn fence(assets: &Assets) -> impl Fn(&mut Frame, f32) + use<> {
    let (cube, wall, bar) = (
        assets.add(Mesh::cube(1.0)),
        // Its hard texels alias within a triangle, where MSAA does nothing.
        striped(assets, Color::hex(0x808080), Filter::Nearest),
        assets.add(Material::new(Color::hex(0xa06040))),
    );
    move |frame, angle| {
        let mut stage =
            frame.stage(&Camera3d::new(Transform::IDENTITY.rotation(Quat::from_rotation_y(angle))));
        stage.mesh(cube, wall, Transform::at(vec3(0.0, -2.0, -9.0)).scaled(vec3(12.0, 5.0, 0.1)));
        for index in -12..12 {
            let place = Transform::at(vec3(0.35 * index as f32, 0.0, -5.0))
                .rotation(Quat::from_rotation_z(0.03 * index as f32));
            stage.mesh(cube, bar, place.scaled(vec3(0.07, 5.0, 0.07)));
        }
    }
}

#[test]
fn a_slow_pan_is_nearer_to_a_supersampled_one_than_with_msaa() {
    let mut studio = Studio::with(160, 90, with_taa(1.0));
    let fence = fence(&studio.assets);
    let taa = (0..30).map(|step| studio.live(|frame| fence(frame, 0.001 * step as f32))).last().unwrap();
    let mut other = Renderer::new(RenderOptions { taa: Some(false), ..with_taa(1.0) }).unwrap();
    let msaa = other.picture(&studio.frame).unwrap();
    studio.frame.view = View::new(640, 360);
    let truth = supersampled(&other.picture(&studio.frame).unwrap());
    let errors = [taa, msaa].map(|picture| mean_difference(&picture, &truth));
    assert!(errors[0] < errors[1], "{errors:?}");
}

#[test]
fn a_picture_settles_whatever_came_before_and_upscaling_recovers_detail() {
    let mut studio = Studio::with(160, 90, with_taa(0.5));
    let fence = fence(&studio.assets);
    let upscaled = studio.picture(|frame| fence(frame, 0.0));
    studio.live(|frame| fence(frame, 0.3));
    assert!(studio.picture(|frame| fence(frame, 0.0)) == upscaled);
    let mut other = Renderer::new(RenderOptions { taa: Some(false), msaa: false, ..with_taa(1.0) }).unwrap();
    let aliased = other.picture(&studio.frame).unwrap();
    studio.frame.view = View::new(640, 360);
    let truth = supersampled(&other.picture(&studio.frame).unwrap());
    let errors = [upscaled, aliased].map(|picture| mean_difference(&picture, &truth));
    assert!(errors[0] < errors[1], "{errors:?}");
}

#[test]
fn what_moves_stays_sharp_and_what_goes_leaves_no_ghost_and_smears_no_other() {
    let mut studio = Studio::with(192, 64, with_taa(1.0));
    let assets = studio.assets.clone();
    let (cube, wall, crate_) = (
        assets.add(Mesh::cube(1.0)),
        striped(&assets, Color::WHITE, Filter::Linear),
        striped(&assets, Color::RED, Filter::Linear),
    );
    // A metre is 8 pixels, and the crates move by two in each frame.
    let draw = |frame: &mut Frame, step: u32, crates: &[f32]| {
        frame.look.tone_map = ToneMap::None;
        let mut stage = frame.stage(&from_the_front(8.0));
        stage.mesh(cube, wall, Transform::at(Vec3::NEG_Z * 5.0).scaled(vec3(24.0, 8.0, 1.0)));
        crates.iter().for_each(|x| {
            stage.mesh(
                cube,
                crate_,
                Transform::at(Vec3::X * (x + 0.25 * step as f32)).scaled(vec3(5.0, 5.0, 1.0)),
            )
        });
    };
    (0..16).for_each(|step| _ = studio.live(|frame| draw(frame, step, &[-11.0, -5.0, 1.0])));
    let live = studio.live(|frame| draw(frame, 16, &[-11.0, 1.0]));
    let settled = studio.picture(|frame| draw(frame, 16, &[-11.0, 1.0]));
    let part = |picture: &Image, left: u32| {
        Image::from_fn(32, 32, |x, y| Color::from_srgb8(picture.pixel(left + x, 16 + y)))
    };
    let [first, last] = [24, 120].map(|left| mean_difference(&part(&live, left), &part(&settled, left)));
    assert!(first < 2.0 && last < 2.0, "{first} {last}");
    assert!(part(&live, 72).pixels().iter().all(|&[red, green, ..]| red.abs_diff(green) <= 1));
}

#[test]
fn text_and_what_blends_are_as_sharp_as_without_it_and_leave_no_trail() {
    for scale in [1.0, 0.5] {
        let mut studio = Studio::with(96, 64, with_taa(scale));
        let (cube, spark) = (
            studio.assets.add(Mesh::cube(1.0)),
            studio.assets.add(Image::from_fn(4, 4, |x, _| Color::RED.alpha(x as f32 / 3.0))),
        );
        let veil =
            studio.assets.add(Material { alpha: Alpha::Blend, ..Material::new(Color::SKY.alpha(0.5)) });
        let mut draw = |step: f32| {
            studio.live(|frame| {
                let mut stage = frame.stage(&from_the_front(6.0));
                stage.text("Sharp", vec3(0.13 * step, 2.0, 0.0));
                stage.billboard(spark, vec3(-0.3 * step, 0.0, 0.0));
                stage.mesh(cube, veil, vec3(0.3 * step, -2.0, 0.0));
                frame.overlay().text("2D", vec2(30.0, 0.0));
            })
        };
        let live = (0..6).map(|step| draw(step as f32)).last().unwrap();
        let mut plain =
            Renderer::new(RenderOptions { taa: Some(false), msaa: false, ..with_taa(1.0) }).unwrap();
        assert_alike(&live, &plain.picture(&studio.frame).unwrap(), 1);
    }
}

#[test]
fn glass_glow_mirrors_lamps_and_depth_effects_look_as_they_do_with_msaa() {
    let mut studio =
        Studio::with(128, 96, RenderOptions { occlusion: true, shadow_size: 512, ..with_taa(1.0) });
    let assets = studio.assets.clone();
    let depth = studio.shader(
        "a.wgsl",
        "fn effect(uv: vec2f) -> vec4f { return picture_at(uv) * saturate(4.0 / distance_at(uv)); }",
    );
    let (ball, floor) = (assets.add(Mesh::sphere(0.8)), assets.add(Mesh::plane(Vec2::splat(300.0))));
    let mut draw = |options: RenderOptions| {
        studio.renderer.set_options(options).unwrap();
        studio.picture(|frame| {
            let mut stage = frame.stage(&Camera3d::looking_at(vec3(0.0, 2.5, 5.0), Vec3::Y * 0.5));
            stage.light(Light::point(vec3(2.0, 2.0, 2.0), 12.0));
            stage.mirror(floor, assets.add(Material::metal(Color::SKY, 0.1)), Vec3::ZERO);
            let veil = Material { alpha: Alpha::Blend, ..Material::new(Color::GREEN.alpha(0.6)) };
            for (material, x) in [
                (Material::glowing(Color::RED, 2.0), -2.0),
                (Material::glass(Color::WHITE, 1.0), 0.0),
                (veil, 2.0),
            ] {
                stage.mesh(ball, assets.add(material), vec3(x, 1.0, 0.0));
            }
            frame.effect(depth, &());
        })
    };
    let usual = RenderOptions { occlusion: true, shadow_size: 512, ..with_taa(1.0) };
    let msaa = draw(RenderOptions { taa: Some(false), ..usual.clone() });
    for scale in [1.0, 0.67] {
        let taa = draw(RenderOptions { scale, ..usual.clone() });
        assert!(
            mean_difference(&taa, &msaa) < 1.5 && differing(&taa, &msaa, 40) < 120,
            "{scale}: {} {}",
            mean_difference(&taa, &msaa),
            differing(&taa, &msaa, 40)
        );
    }
}

#[test]
fn decals_hidden_edges_and_depth_effects_do_not_flicker_with_the_jitter() {
    for scale in [1.0, 0.5] {
        let mut studio = Studio::with(160, 90, with_taa(scale));
        let assets = studio.assets.clone();
        let rings = studio.shader(
            "a.wgsl",
            "fn effect(uv: vec2f) -> vec4f { return vec4f(picture_at(uv).rg, f32(distance_at(uv) < 1e3), 1.0); }",
        );
        let (square, cube) = (assets.add(Mesh::plane(Vec2::ONE)), assets.add(Mesh::cube(1.0)));
        let black = assets.add(unlit(Material::new(Color::BLACK)));
        let red = assets.add(unlit(Material { alpha: Alpha::Blend, ..Material::new(Color::RED) }));
        let draw = |frame: &mut Frame| {
            let mut stage = frame.stage(&Camera3d::looking_at(Vec3::Y * 1.7, vec3(0.0, 0.0, -5.0)));
            stage.mesh(square, black, Transform::IDENTITY.scaled(21.0));
            stage.mesh(square, red, Transform::at(vec3(0.0, 0.001, -5.0)).scaled(5.0));
            stage.mesh(cube, black, Transform::at(vec3(0.3, 1.0, -3.0)).rotation(Quat::from_rotation_z(0.4)));
            frame.effect(rings, &());
        };
        (0..64).for_each(|_| _ = studio.live(draw));
        let pictures = [(); 8].map(|()| studio.live(draw));
        let changed = pictures.array_windows().map(|[before, after]| differing(before, after, 8)).max();
        let mut plain =
            Renderer::new(RenderOptions { taa: Some(false), msaa: false, ..with_taa(1.0) }).unwrap();
        let wrong = differing(&pictures[0], &plain.picture(&studio.frame).unwrap(), 8);
        assert!(changed < Some(4) && wrong < 60, "{scale}: {changed:?} {wrong}");
    }
}

#[test]
fn moving_sparks_glow_and_sprites_show_under_water_as_they_do_with_msaa() {
    let mut studio = Studio::with(96, 64, with_taa(1.0));
    let white = studio.assets.add(Image::from_fn(2, 2, |_, _| Color::WHITE));
    let mut msaa = Renderer::new(RenderOptions { taa: Some(false), ..with_taa(1.0) }).unwrap();
    let spark = |frame: &mut Frame, x: f32| {
        let mut stage = frame.stage(&from_the_front(8.0));
        stage.billboard(white, Vec3::X * x).size(Vec2::splat(0.25)).additive().glow(30.0);
    };
    let live = (0..8).map(|step| studio.live(|frame| spark(frame, step as f32 * 0.5))).last().unwrap();
    assert!(live.pixel(76, 26)[0] > 20);
    assert_alike(&live, &msaa.picture(&studio.frame).unwrap(), 2);

    let fish = studio.picture(|frame| {
        let mut stage = frame.stage(&Camera3d::looking_at(vec3(0.0, 3.0, 0.5), Vec3::ZERO));
        stage.sea(Sea { wind: Vec2::ZERO, ..Sea::default() });
        stage.billboard(white, Vec3::NEG_Y * 0.7).size(Vec2::ONE).cut_out();
    });
    let expected = msaa.picture(&studio.frame).unwrap();
    assert!(expected.pixel(48, 34)[1] > expected.pixel(8, 34)[1] + 50);
    assert!(fish.pixel(48, 34)[1].abs_diff(expected.pixel(48, 34)[1]) < 8);
}

#[test]
fn a_stage_that_is_drawn_to_an_image_only_once_has_smooth_edges() {
    let mut studio = Studio::with(32, 32, with_taa(1.0));
    let icon = studio.assets.generate(BlankImage::new("icon", uvec2(32, 32)));
    let (cube, white) = (studio.assets.add(Mesh::cube(2.0)), studio.assets.add(unlit(Material::default())));
    let picture = studio.live(|frame| {
        let tilted = Transform::IDENTITY.rotation(Quat::from_rotation_z(0.3));
        frame.stage_to(icon, &from_the_front(4.0)).mesh(cube, white, tilted);
        frame.canvas().sprite(icon, Vec2::ZERO);
    });
    assert!(picture.pixels().iter().filter(|pixel| (40..220).contains(&pixel[0])).count() > 30);
}

/// A red crate and the camera both move along a striped wall.
#[derive(Serialize, Deserialize)]
struct Passing {
    cube: Handle<Mesh>,
    wall: Handle<Material>,
    crate_: Handle<Material>,
    metres: f32,
}

impl Application for Passing {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let mut paint = |color| {
            let stripes = setup.assets.add(stripes(color));
            setup.assets.add(unlit(Material::textured(stripes)))
        };
        let (wall, crate_) = (paint(Color::WHITE), paint(Color::RED));
        Ok(Self { cube: setup.assets.add(Mesh::cube(1.0)), wall, crate_, metres: -8.0 })
    }

    fn tick(&mut self, _: &mut Tick) {
        self.metres += 0.25;
    }

    fn draw(&self, frame: &mut Frame) {
        frame.look.tone_map = ToneMap::None;
        let mut camera = from_the_front(8.0);
        camera.transform.position.x = 0.2 * self.metres;
        let mut stage = frame.stage(&camera);
        stage.mesh(self.cube, self.wall, Transform::at(Vec3::NEG_Z * 5.0).scaled(vec3(30.0, 8.0, 1.0)));
        stage.mesh(self.cube, self.crate_, Transform::at(Vec3::X * self.metres).scaled(vec3(5.0, 5.0, 1.0)));
    }
}

#[test]
fn a_long_or_short_rewind_leaves_no_ghost() -> Result {
    for ticks in [40, 5] {
        let config = Config::new("Passing").set("render.taa", "on").arguments(["--size=192x64"]);
        let mut game = Harness::<Passing>::new(config)?;
        game.run("wait 30")?;
        (0..20).try_for_each(|_| game.tick().and_then(|()| game.draw()))?;
        let before = game.renderer()?.last_picture()?;
        game.run(&format!("rewind {ticks}"))?;
        game.draw()?;
        let (live, settled) = (game.renderer()?.last_picture()?, game.picture()?);
        let redness = |picture: &Image, x, y| picture.pixel(x, y)[0].saturating_sub(picture.pixel(x, y)[1]);
        let red_columns = |picture: &Image| {
            let mut columns = (0..192).filter(|&x| (16..48).any(|y| redness(picture, x, y) > 2));
            [columns.next(), columns.next_back()].map(Option::unwrap)
        };
        let [was, is, expected] = [&before, &live, &settled].map(red_columns);
        assert!(was[1] >= expected[1] + 7, "the rewind must move the crate");
        assert!(is[0] + 1 >= expected[0] && is[1] <= expected[1] + 1, "{ticks}: {is:?}, not {expected:?}");
        assert!(mean_difference(&live, &settled) < 0.25 * mean_difference(&before, &settled));
    }
    Ok(())
}
