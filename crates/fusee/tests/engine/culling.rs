//! The culler, beside a renderer that draws every triangle in the frustum.

use fusee::{
    prelude::*,
    render::{RenderOptions, Renderer},
    scene::Inspection,
};

use crate::studio::{Studio, differing, options};

/// A field of balls behind a wall with a door. It has enough triangles for occlusion culling.
struct Yard {
    balls: Handle<Scenery>,
    cube: Handle<Mesh>,
    white: Handle<Material>,
}

impl Yard {
    fn new(assets: &Assets) -> Self {
        let (ball, mut balls, mut random) = (Mesh::sphere(0.5), Scenery::default(), Random::new(1));
        let (count, ball) = (260_000 / ball.triangles() + 1, assets.add(ball));
        let materials = [false, true]
            .map(|double_sided| assets.add(Material { double_sided, ..Material::new(Color::RED) }));
        for index in 0..count {
            let place = vec3(random.range(-9.0..9.0), random.range(0.0..4.0), random.range(-30.0..-3.0));
            balls.add(
                ball,
                materials[index % 2],
                Transform::at(place).scaled(vec3(random.range(-2.0..2.0), 1.0, 1.0)),
            );
        }
        Self {
            balls: assets.add(balls),
            cube: assets.add(Mesh::cube(1.0)),
            white: assets.add(Material::default()),
        }
    }

    fn draw<'a>(&self, frame: &'a mut Frame, camera: &Camera3d, door_height: f32) -> Stage<'a> {
        let mut stage = frame.stage(camera);
        // The balls' shadows fall through the door and over the wall.
        stage.sun(Sun::along(vec3(0.2, -0.4, 1.0)));
        stage.scenery(self.balls);
        stage.mesh(self.cube, self.white, Transform::at(Vec3::NEG_Y).scaled(vec3(80.0, 1.0, 80.0)));
        for (x, y, width) in [(-11.0, 1.0, 20.0), (0.0, 1.0 + door_height, 2.0), (11.0, 1.0, 20.0)] {
            stage.mesh(self.cube, self.white, Transform::at(vec3(x, y, 0.0)).scaled(vec3(width, 3.0, 0.2)));
        }
        stage
    }
}

fn at_full_detail() -> RenderOptions {
    RenderOptions { lod_error: 0.0, shadow_size: 256, ..options() }
}

fn before_the_wall() -> Camera3d {
    Camera3d::looking_at(vec3(0.0, 0.5, 3.0), vec3(0.0, 0.5, 0.0))
}

#[test]
fn nothing_is_missing_when_a_door_opens_or_the_camera_jumps() {
    for (msaa, occlusion) in [(false, false), (false, true), (true, true)] {
        let options = RenderOptions { msaa, occlusion, ..at_full_detail() };
        let (mut plain, mut studio) = (
            Renderer::new(RenderOptions { culling: false, ..options.clone() }).unwrap(),
            Studio::with(96, 64, options),
        );
        let (yard, among) =
            (Yard::new(&studio.assets), Camera3d::looking_at(vec3(3.0, 2.0, -20.0), Vec3::ZERO));
        let shots = [
            (before_the_wall(), 0.0),
            (before_the_wall(), 0.0),
            (before_the_wall(), 9.0),
            (among, 0.0),
            (among.orthographic(9.0), 0.0),
        ];
        let triangles = shots.map(|(camera, door_height)| {
            let culled = studio.live(|frame| _ = yard.draw(frame, &camera, door_height));
            assert!(
                differing(&culled, &plain.picture(&studio.frame).unwrap(), 2) <= 2,
                "{msaa} {occlusion} {camera:?}"
            );
            studio.renderer.counts().triangles
        });
        // Once a frame has depth to go by, it draws little but the wall.
        assert!(triangles[1] < 60 && triangles[2] > 100, "{triangles:?}");
        assert!(plain.counts().triangles > 5 * triangles[4] / 4);
    }
}

#[test]
fn triangles_that_the_index_buffer_has_no_room_for_are_drawn_too() {
    let options = RenderOptions { msaa: false, occlusion: false, shadow_size: 0, ..at_full_detail() };
    let mut studio = Studio::with(64, 64, options.clone());
    let (ball, mut scenery) = (Mesh::sphere(0.4), Scenery::default());
    let (count, ball) = (4_400_000 / ball.triangles(), studio.assets.add(ball));
    // The last material's few are beyond the room, and cover the most.
    let [many, last] = [Color::RED, Color::GREEN].map(|color| {
        studio.assets.add(Material { double_sided: color == Color::GREEN, ..Material::new(color) })
    });
    (0..count).for_each(|index| {
        scenery.add(ball, many, vec3((index % 70) as f32 - 35.0, (index / 70) as f32 - 35.0, -900.0))
    });
    [1.0, -1.0].into_iter().for_each(|x| {
        scenery.add(ball, last, Transform::at(vec3(0.5 * x, 0.0, -2.0)).scaled(vec3(x, 1.0, 1.0)))
    });
    let scenery = studio.assets.add(scenery);
    let culled = studio.picture(|frame| frame.stage(&Camera3d::new(Transform::IDENTITY)).scenery(scenery));
    studio.renderer.set_options(RenderOptions { culling: false, ..options }).unwrap();
    assert!(studio.renderer.picture(&studio.frame).unwrap() == culled && culled.pixel(46, 32)[1] > 50);
    assert!(studio.renderer.counts().triangles > 4 << 20);
}

#[test]
fn the_view_of_culling_keeps_culling_from_where_it_was_chosen() {
    let mut studio = Studio::with(96, 64, RenderOptions { msaa: false, ..at_full_detail() });
    let (yard, behind) =
        (Yard::new(&studio.assets), Camera3d::looking_at(vec3(0.0, 2.0, -1.0), vec3(0.0, 2.0, -9.0)));
    let mut triangles = |camera: Camera3d, is_frozen: bool| {
        studio.live(|frame| {
            let mut stage = yard.draw(frame, &camera, 0.0);
            if is_frozen {
                stage.inspect(Inspection::Culling);
            }
        });
        studio.renderer.counts().triangles
    };
    let counts = [triangles(before_the_wall(), false), triangles(behind, true), triangles(behind, false)];
    assert!(counts[1] < 60 && counts[2] > 500, "{counts:?}");
}

#[test]
fn overdraw_adds_up_the_layers_that_are_shaded() {
    let mut studio = Studio::new(32, 32, false);
    let (cube, white) = (studio.assets.add(Mesh::cube(1.0)), studio.assets.add(Material::default()));
    let [hidden_first, hidden_last] = [[-6.0, -3.0], [-3.0, -6.0]].map(|depths| {
        let picture = studio.dark_stage(&Camera3d::new(Transform::IDENTITY), |stage| {
            stage.inspect(Inspection::Overdraw);
            depths.into_iter().for_each(|z| stage.mesh(cube, white, Vec3::Z * z));
        });
        Color::from_srgb8(picture.pixel(16, 15)).r
    });
    assert!((hidden_first - 0.5).abs() < 0.01 && (hidden_last - 0.25).abs() < 0.01);
}

#[test]
fn blended_things_in_a_scenery_are_drawn_from_back_to_front() {
    let mut studio = Studio::new(8, 8, false);
    let cube = studio.assets.add(Mesh::cube(1.0));
    let veil = studio.assets.add(Material {
        alpha: Alpha::Blend,
        unlit: true,
        ..Material::new(Color::WHITE.alpha(0.5))
    });
    let mut scenery = Scenery::default();
    for (z, color) in [
        (-3.0, Color::linear(1.0, 0.0, 0.0)),
        (-7.0, Color::linear(0.0, 0.0, 1.0)),
        (-5.0, Color::linear(0.0, 1.0, 0.0)),
    ] {
        scenery.add(
            cube,
            veil,
            Instance::new(Transform::at(Vec3::Z * z).scaled(vec3(9.0, 9.0, 0.1))).tint(color),
        );
    }
    let scenery = studio.assets.add(scenery);
    let picture = studio.dark_stage(&Camera3d::new(Transform::IDENTITY), |stage| stage.scenery(scenery));
    crate::studio::assert_near(picture.pixel(4, 3), Color::linear(0.5, 0.25, 0.125), 1);
}
