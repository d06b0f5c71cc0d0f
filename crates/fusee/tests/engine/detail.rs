//! Levels of detail: those that the renderer makes, and an artist's own.

use fusee::{prelude::*, render::RenderOptions, scene::Inspection};

use crate::studio::{Studio, assert_alike, mean_difference, options, unlit};

fn plain(lod_error: f32) -> RenderOptions {
    RenderOptions { lod_error, msaa: false, occlusion: false, shadow_size: 256, ..options() }
}

/// A ball on two joints, and three nodes that are levels of detail of a lamp.
#[derive(Serialize, Deserialize)]
enum Thing {
    Ball,
    Lamp { alpha: Alpha },
}

impl Recipe for Thing {
    type Asset = Model;

    fn build(&self, builder: &mut Builder) -> Result<Model> {
        let mut plan = ModelPlan::default();
        let root = plan.node("root", None, Transform::IDENTITY);
        match *self {
            Self::Ball => {
                let (top, mesh) = (plan.node("top", Some(root), Transform::at(Vec3::Y)), Mesh::sphere(1.0));
                let weights = mesh
                    .vertices
                    .iter()
                    .map(|vertex| Influence::between(0, 1, vertex.position.y + 0.5))
                    .collect();
                let deformation =
                    fusee::assets::Deformation { influences: vec![weights], targets: Vec::new() };
                let skin = plan.skin([root, top]);
                plan.piece(
                    root,
                    DeformableMesh { mesh, deformation },
                    builder.add(Material::default()),
                    Some(skin),
                );
            }
            Self::Lamp { alpha } => {
                for (level, radius, color) in
                    [(2, 0.6, Color::BLUE), (0, 1.0, Color::RED), (1, 0.95, Color::GREEN)]
                {
                    let node = plan.node(format!("Lamp_LOD{level}"), Some(root), Transform::IDENTITY);
                    plan.piece(
                        node,
                        Mesh::sphere(radius),
                        builder.add(unlit(Material { alpha, ..Material::new(color) })),
                        None,
                    );
                }
            }
        }
        plan.build(builder)
    }
}

fn bent(model: &Model) -> Pose {
    let mut pose = Pose::rest(model);
    pose.locals[1].position += vec3(0.6, 0.5, 0.0);
    pose
}

fn crowd(studio: &Studio) -> impl Fn(&mut Stage, bool) + use<> {
    let ball = studio.assets.generate(Thing::Ball);
    let (pose, count) = (bent(&studio.assets.get(ball)), 260_000 / studio.assets.get(ball).triangles + 1);
    move |stage, is_posed| {
        for place in (0..count)
            .map(|index| vec3((index % 12) as f32 * 3.0 - 17.0, -3.0, (index / 12) as f32 * -3.0 - 9.0))
        {
            if is_posed { stage.posed(ball, &pose, place) } else { stage.model(ball, place) }
        }
    }
}

#[cfg(feature = "lod")]
#[test]
fn far_meshes_take_fewer_triangles_and_look_the_same_at_rest_and_posed() {
    let mut studio = Studio::with(320, 180, plain(0.0));
    let crowd = crowd(&studio);
    for is_posed in [false, true] {
        let [(full, all), (simple, fewer)] = [0.0, RenderOptions::default().lod_error].map(|lod_error| {
            studio.renderer.set_options(RenderOptions { culling: false, ..plain(lod_error) }).unwrap();
            let picture = studio
                .picture(|frame| crowd(&mut frame.stage(&Camera3d::new(Transform::IDENTITY)), is_posed));
            (picture, studio.renderer.counts().triangles)
        });
        assert!(
            fewer < all / 2 && mean_difference(&full, &simple) < 1.0,
            "{fewer} of {all}, {}",
            mean_difference(&full, &simple)
        );
    }
    let levels = studio.picture(|frame| {
        let mut stage = frame.stage(&Camera3d::new(Transform::IDENTITY));
        stage.inspect(Inspection::Lod);
        crowd(&mut stage, false);
    });
    assert!(levels.pixels().iter().any(|&[red, _, blue, _]| blue > red.saturating_add(60)));
}

#[test]
fn the_halves_of_a_split_screen_share_skins_and_look_as_they_do_alone() {
    let mut studio = Studio::with(128, 64, plain(0.0));
    let crowd = crowd(&studio);
    let half = |left: f32, from: Vec3| Camera3d {
        viewport: Rect { min: vec2(left, 0.0), max: vec2(left + 0.5, 1.0) },
        ..Camera3d::looking_at(from, Vec3::NEG_Z * 15.0)
    };
    let cameras = [half(0.0, Vec3::Z * 20.0), half(0.5, vec3(3.0, 0.0, -5.0))];
    let both =
        studio.picture(|frame| cameras.iter().for_each(|camera| crowd(&mut frame.stage(camera), true)));
    let [left, right] = cameras.map(|camera| studio.picture(|frame| crowd(&mut frame.stage(&camera), true)));
    assert_alike(
        &both,
        &Image::from_fn(128, 64, |x, y| Color::from_srgb8(if x < 64 { &left } else { &right }.pixel(x, y))),
        0,
    );
}

#[test]
fn an_artists_levels_take_turns_by_their_error_in_pixels() {
    let mut studio = Studio::with(65, 65, plain(RenderOptions::default().lod_error));
    for (alpha, is_posed) in [(Alpha::Opaque, false), (Alpha::Blend, false), (Alpha::Opaque, true)] {
        let lamp = studio.assets.generate(Thing::Lamp { alpha });
        let model = studio.assets.get(lamp);
        assert_eq!(model.parts.len(), 1);
        // Half a pixel is 0.0089 m for each metre, so errors of 0.05 and 0.4 are allowed 5.6 and 45 m from its sphere.
        for (distance, color) in
            [(5.0, Color::RED), (10.0, Color::GREEN), (40.0, Color::GREEN), (55.0, Color::BLUE)]
        {
            let picture = studio.dark_stage(&Camera3d::looking_at(Vec3::Z * distance, Vec3::ZERO), |stage| {
                if is_posed {
                    stage.posed(lamp, &Pose::rest(&model), Vec3::ZERO)
                } else {
                    stage.model(lamp, Vec3::ZERO)
                }
            });
            assert_eq!(
                (picture.pixel(32, 32), studio.renderer.counts().instances),
                (color.to_srgb8(), 1),
                "{distance} m"
            );
        }
    }
}

#[test]
fn a_models_parts_are_placed_as_its_meshes_would_be() {
    let mut studio = Studio::new(96, 64, false);
    let lantern = studio
        .assets
        .load::<Model>(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/assets/courtyard.glb"));
    let model = studio.assets.get(lantern);
    let camera = Camera3d::looking_at(vec3(0.0, 2.0, 3.0) * model.bounds.radius(), Vec3::ZERO);
    let place = |x: f32| {
        Instance::new(
            Transform::at(Vec3::X * x * model.bounds.radius())
                .rotation(Quat::from_rotation_y(x))
                .scaled(vec3(x, 1.5, 1.0)),
        )
        .tint(Color::YELLOW)
    };
    let [whole, by_parts] = [true, false].map(|is_whole| {
        studio.picture(|frame| {
            let mut stage = frame.stage(&camera);
            for instance in [-1.0, 1.0].map(place) {
                match is_whole {
                    true => stage.model(lantern, instance),
                    false => model.parts.iter().for_each(|part| {
                        stage.mesh(part.mesh, part.material, instance.of_part(part.transform))
                    }),
                }
            }
            stage.clear_lights();
            stage.sun(Sun::default());
        })
    });
    assert!(model.parts.len() > 3 && whole.pixels().iter().any(|pixel| pixel[0] > 60));
    assert!(crate::studio::differing(&whole, &by_parts, 2) <= 2);
}
