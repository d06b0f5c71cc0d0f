//! Skins and morph targets on the GPU, against vertices worked out here.

use fusee::prelude::*;

use crate::studio::{Studio, differing};

const JOINTS: usize = 300;
const HEIGHT: f32 = 6.0;

/// A tube along a chain of joints, with a morph target that widens it.
#[derive(Serialize, Deserialize)]
struct Tail;

fn tube() -> Mesh {
    let profile: Vec<_> =
        (0..=100).map(|ring| (vec2(0.3, HEIGHT * (1.0 - ring as f32 / 100.0)), Vec2::X)).collect();
    Mesh::lathe(&profile, 12)
}

fn pull(vertex: &Vertex) -> Influence {
    let nearest = (vertex.position.y / HEIGHT * (JOINTS - 4) as f32) as u16;
    Influence { joints: [0, 1, 2, 3].map(|next| nearest + next), weights: [0.4, 0.3, 0.2, 0.1] }
}

fn widening(vertex: &Vertex) -> Vec3 {
    vertex.position.with_y(0.0)
}

fn link() -> Transform {
    Transform::at(Vec3::Y * HEIGHT / JOINTS as f32)
}

impl Recipe for Tail {
    type Asset = Model;

    fn build(&self, builder: &mut Builder) -> Result<Model> {
        let mut plan = ModelPlan::default();
        let joints: Vec<_> = (0..JOINTS).map(|joint| plan.node("", joint.checked_sub(1), link())).collect();
        let skin = plan.skin(joints);
        plan.morph("wide", 0);
        let mesh = DeformableMesh::from(tube()).skinned(pull).morphed(widening);
        plan.piece(0, mesh, builder.add(Material::default()), Some(skin));
        plan.build(builder)
    }
}

/// The tube in a pose, by the formulas of the glTF specification.
fn bent_by_hand(pose: &Pose) -> Mesh {
    let chain = |local: &dyn Fn(usize) -> Transform| -> Vec<Mat4> {
        let step = |so_far: &mut Mat4, joint| {
            *so_far *= local(joint).matrix();
            Some(*so_far)
        };
        (0..JOINTS).scan(Mat4::IDENTITY, step).collect()
    };
    let (posed, bound, mut mesh) = (chain(&|joint| pose.locals[joint]), chain(&|_| link()), tube());
    for vertex in &mut mesh.vertices {
        let Influence { joints, weights } = pull(vertex);
        let pulls = joints
            .into_iter()
            .zip(weights)
            .map(|(joint, weight)| posed[joint as usize] * bound[joint as usize].inverse() * weight);
        let matrix: Mat4 = pulls.sum();
        vertex.position = matrix.transform_point3(vertex.position + widening(vertex) * pose.weights[0]);
        vertex.normal = matrix.inverse().transpose().transform_vector3(vertex.normal).normalize();
    }
    mesh
}

#[test]
fn a_skin_of_300_joints_bends_shades_and_casts_shadows_as_its_vertices_would() {
    let (mut studio, mut random) = (Studio::new(160, 120, false), Random::new(8));
    let assets = studio.assets.clone();
    let (tail, white) = (assets.generate(Tail), assets.add(Material::default()));
    let mut pose = Pose::rest(&assets.get(tail));
    // Far outside its rest bounds, which are behind the camera.
    pose.locals[0].position = Vec3::Z * -60.0;
    for place in [Transform::IDENTITY, Transform::at(Vec3::X).scaled(vec3(-1.0, 1.0, 1.0))] {
        let bend = random.direction3().with_y(0.3) * 0.008;
        pose.locals.iter_mut().for_each(|node| node.rotation = Quat::from_scaled_axis(bend));
        pose.weights[0] = random.range(0.5..1.5);
        let mut shoot = |draw: &dyn Fn(&mut Stage)| {
            studio.picture(|frame| {
                let mut stage =
                    frame.stage(&Camera3d::looking_at(vec3(0.0, 5.0, -52.0), vec3(0.0, 2.0, -60.0)));
                stage.mesh(assets.add(Mesh::plane(Vec2::splat(200.0))), white, Vec3::ZERO);
                draw(&mut stage);
            })
        };
        let on_the_gpu = shoot(&|stage| stage.posed(tail, &pose, place));
        let by_hand = shoot(&|stage| stage.live_mesh(&bent_by_hand(&pose), white, place));
        let [from_the_formula, from_no_tail] =
            [by_hand, shoot(&|_| {})].map(|other| differing(&on_the_gpu, &other, 3));
        assert!(
            from_the_formula < 15 && from_no_tail > 500,
            "{from_the_formula} and {from_no_tail} pixels differ"
        );
    }
}

#[test]
fn outlines_and_decals_follow_a_bent_skin() {
    let mut studio = Studio::new(96, 96, false);
    let assets = studio.assets.clone();
    let (tail, white, red) =
        (assets.generate(Tail), assets.add(Material::default()), studio.unlit(Color::RED));
    let mut pose = Pose::rest(&assets.get(tail));
    pose.locals.iter_mut().for_each(|node| node.rotation = Quat::from_rotation_z(0.005));
    let bent = assets.add(bent_by_hand(&pose));
    let mut shoot = |has_accents: bool, draw: &dyn Fn(&mut Stage)| {
        studio.picture(|frame| {
            let mut stage = frame.stage(&Camera3d::looking_at(vec3(-2.0, 2.0, 8.0), vec3(-2.0, 2.0, 0.0)));
            if has_accents {
                stage.outlined(Color::BLUE, draw);
                stage.decal(red, Transform::at(vec3(-2.0, 3.5, 0.0)).scaled(3.0));
            } else {
                draw(&mut stage);
            }
        })
    };
    let posed = shoot(true, &|stage| stage.posed(tail, &pose, Vec3::ZERO));
    let [by_hand, plain] =
        [true, false].map(|has_accents| shoot(has_accents, &|stage| stage.mesh(bent, white, Vec3::ZERO)));
    let reddened = posed.pixels().iter().filter(|pixel| pixel[0] > 150 && pixel[1] < 90).count();
    assert!(
        differing(&posed, &by_hand, 3) < 15 && differing(&posed, &plain, 3) > 400 && reddened > 50,
        "{reddened}"
    );
}
