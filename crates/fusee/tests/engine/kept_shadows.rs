//! Shadow maps that keep what stands still, beside ones that are drawn anew.

use fusee::{
    prelude::*,
    render::{RenderOptions, Renderer},
};

use crate::studio::{Studio, differing, options};

#[test]
fn kept_shadows_follow_whatever_changes_and_cost_nothing_otherwise() {
    let options = RenderOptions { msaa: false, occlusion: false, shadow_size: 500, ..options() };
    let (mut fresh, mut studio) = (Renderer::new(options.clone()).unwrap(), Studio::with(128, 96, options));
    let assets = studio.assets.clone();
    let (cube, ball, white) =
        (assets.add(Mesh::cube(1.0)), assets.add(Mesh::sphere(0.5)), assets.add(Material::default()));
    let waving = studio.shader(
        "a.wgsl",
        "fn vertex(given: Vertex) -> Vertex { var v = given; v.position.x += sin(view.seconds); return v; }",
    );
    let waving =
        assets.add(Material { raster: Raster { reach: 1.0, ..Raster::USUAL }, ..Material::shaded(waving) });
    let mut scenery = Scenery::default();
    scenery.add(cube, white, vec3(-3.0, 2.0, 2.0));
    let (scenery, mut random) = (assets.add(scenery), Random::new(2));
    let mut posts =
        Vec::from_iter((0..40).map(|_| vec3(random.range(-12.0..12.0), 1.0, random.range(-12.0..12.0))));
    let (mut walker, mut eye, mut turn, mut lamp, mut sun) =
        (Vec3::Y, vec3(0.0, 6.0, 12.0), 0.0, vec3(2.0, 4.0, 2.0), vec3(-1.0, -1.0, 0.3));
    let mut drawn = Vec::new();
    for step in 0..44 {
        match step {
            2..=4 => walker.x += 0.7,
            6 => _ = posts.remove(7),
            7 => posts.insert(3, vec3(1.0, 1.0, 5.0)),
            8 => lamp.x -= 1.0,
            9 => sun.z += 0.2,
            10..=21 => turn += 0.06,
            22..=29 => eye += vec3(0.6, -0.3, -0.9),
            _ => {}
        }
        studio.frame.seconds = f64::from(step);
        let kept = studio.live(|frame| {
            let mut stage = frame
                .stage(&Camera3d::looking_at(eye, eye + Quat::from_rotation_y(turn) * vec3(0.0, -0.5, -1.0)));
            stage.sun(Sun { shadows: Shadows::out_to(40.0), ..Sun::along(sun) });
            stage.light(Light::point(lamp, 14.0).candela(9000.0).with_shadows());
            stage.mesh(cube, white, Transform::at(Vec3::NEG_Y * 0.5).scaled(vec3(90.0, 1.0, 90.0)));
            posts
                .iter()
                .for_each(|&post| stage.mesh(cube, white, Transform::at(post).scaled(vec3(0.5, 2.0, 0.5))));
            match step {
                ..=30 => stage.mesh(ball, white, walker),
                32 => stage.scenery(scenery),
                34..=36 => stage.mesh(ball, waving, Vec3::Y),
                38..=40 => stage.live_mesh(&Mesh::cube(step as f32 - 37.0), white, Vec3::Y),
                _ => {}
            }
        });
        drawn.push(studio.renderer.counts().shadow_triangles);
        assert_eq!(differing(&kept, &fresh.picture(&studio.frame).unwrap(), 3), 0, "step {step}");
    }
    assert!(
        drawn[0] > 0 && drawn[3] > 0 && [drawn[1], drawn[5], drawn[30], drawn[43]] == [0; 4],
        "{drawn:?}"
    );
}
