use std::{
    f32::consts::{FRAC_PI_2, PI},
    fs,
    path::{Path, PathBuf},
};

use fusee::assets::LoadFile;
use fusee_animation::{Animator, Pose, WithClips};
use fusee_assets::{Assets, Builder, Clip, Handle, Keys, Model, ModelPlan, Recipe, Track};
use fusee_math::{Quat, Transform, Vec3};

use super::{figures::*, support::*};

/// Where a node is at a time in a clip.
fn place(model: &Model, clip: &str, seconds: f32, node: &str) -> Vec3 {
    let mut pose = Pose::rest(model);
    pose.sample(&model.clips[model.clip(clip).unwrap()], seconds);
    pose.matrix(model, model.node(node).unwrap()).w_axis.truncate()
}

/// Asserts that the limbs of two models point the same way throughout a clip, once the first is turned by `yaw`.
#[track_caller]
fn assert_limbs(models: [&Model; 2], limbs: [&[[String; 3]]; 2], clip: &str, yaw: f32, degrees: f32) {
    let length = models[0].clips[models[0].clip(clip).unwrap()].seconds;
    for seconds in [0.0, 0.2, 0.5, 0.8, 1.0].map(|fraction| fraction * length) {
        for (limb, bone) in (0..limbs[0].len()).flat_map(|limb| [(limb, 0), (limb, 1)]) {
            let [theirs, own] = [0, 1].map(|which| {
                let at = |bone: usize| place(models[which], clip, seconds, &limbs[which][limb][bone]);
                at(bone + 1) - at(bone)
            });
            let angle = theirs.rotate_y(yaw).angle_between(own).to_degrees();
            assert!(angle < degrees, "{} is {angle}° off at {seconds} s of {clip}", limbs[1][limb][bone]);
        }
    }
}

/// Retargets one figure's clip to another, and checks the limbs, the head, the feet and the way that it travels.
#[track_caller]
fn assert_follows(source: Figure, target: Figure) {
    let assets = Assets::default();
    let [theirs, own] = [&source, &target].map(|figure| assets.generate(figure.clone()));
    let (theirs, own) = (assets.get(theirs), assets.get(assets.generate(WithClips::new(own).from(theirs))));
    assert_eq!(assets.faults(), [""; 0]);
    let (yaw, legs) = (target.yaw - source.yaw, |figure: &Figure| (figure.thigh + figure.shin) * figure.size);
    assert_limbs([&theirs, &own], [&source.limbs(), &target.limbs()], "stumble", yaw, 0.2);
    for seconds in [0.0, 0.5, 1.0] {
        let [expected, found] = [(&theirs, &source), (&own, &target)].map(|(model, figure)| {
            let at = |bone, side| place(model, "stumble", seconds, &figure.name(bone, side));
            let heights = [0, 1]
                .map(|side| (at(10, side).y - 0.1 * figure.size).min(at(11, side).y - 0.02 * figure.size));
            let hips = at(0, 0).rotate_y(-figure.yaw).with_y(heights[0].min(heights[1])) / legs(figure);
            let directions = [at(3, 0) - at(2, 0), at(11, 0) - at(10, 0), at(5, 0) - at(4, 0)];
            (hips, directions.map(|direction| direction.normalize().rotate_y(-figure.yaw)))
        });
        assert_close(found.0, expected.0);
        found.1.into_iter().zip(expected.1).for_each(|(found, expected)| assert_close(found, expected));
    }
}

fn centimetres() -> Transform {
    Transform::IDENTITY.rotation(Quat::from_rotation_x(FRAC_PI_2)).scaled(0.01)
}

#[test]
fn bones_match_by_name_whatever_the_namespace_and_the_units() {
    let (mixamo, bare) = (Figure::new(MIXAMO), Figure::new(BARE));
    assert_follows(Figure { armature: centimetres(), ..mixamo.clone() }, bare.clone());
    assert_follows(
        Figure { size: 100.0, ..mixamo.clone() },
        Figure { armature: centimetres(), ..bare.clone() },
    );
    assert_follows(
        Figure::new(&MIXAMO.replace("mixamorig:", "mixamorig1_")),
        Figure { axes: 3, droop: 0.7, ..bare.clone() },
    );
    assert_follows(Figure { axes: 1, is_posed: true, size: 100.0, ..mixamo }, Figure { axes: 1, ..bare });
}

#[test]
fn every_style_of_humanoid_follows_every_other() {
    let figures = [
        Figure { armature: centimetres(), axes: 1, ..Figure::new(MIXAMO) },
        Figure { size: 100.0, yaw: FRAC_PI_2, spines: 5, droop: 0.8, axes: 2, ..Figure::new(UNREAL) },
        Figure { thigh: 0.2, shin: 0.15, spines: 1, yaw: PI, ..Figure::new(VRM) },
        Figure { spines: 4, droop: 0.4, axes: 3, ..Figure::new(RIGIFY) },
        Figure {
            thigh: 0.3,
            shin: 0.6,
            spines: 2,
            yaw: 2.0,
            droop: 1.2,
            axes: 4,
            ..Figure::new(MEANINGLESS)
        },
    ];
    for source in &figures {
        for target in figures.iter().chain([&Figure { is_flat: true, ..figures[3].clone() }]) {
            println!("{} to {}", source.name(0, 0), target.name(0, 0));
            assert_follows(source.clone(), target.clone());
        }
    }
}

#[test]
fn limbs_that_hang_on_the_armature_are_carried_by_the_trunk() {
    let (assets, figure) = (Assets::default(), Figure::new(RIGIFY));
    let (source, flat) =
        (assets.generate(figure.clone()), assets.generate(Figure { is_flat: true, ..figure.clone() }));
    let models = [source, assets.generate(WithClips::new(flat).from(source))].map(|model| assets.get(model));
    for [.., end] in figure.limbs() {
        assert_close(place(&models[1], "stumble", 1.0, &end), place(&models[0], "stumble", 1.0, &end));
    }
}

#[test]
fn the_same_rig_shares_the_keys_and_the_meshes() {
    let (clock, puppet) = Clock::with_puppet();
    let recipe = WithClips::new(puppet.model()).pick("again", puppet.model(), "hold");
    let [base, model] = [puppet.model(), clock.assets.generate(recipe)].map(|model| clock.assets.get(model));
    assert_eq!((&model.clips[4].tracks, model.parts[0].mesh), (&base.clips[HOLD].tracks, base.parts[0].mesh));
}

/// A node with two morph targets that have no names, and a clip that moves the second.
#[derive(serde::Serialize, serde::Deserialize)]
struct Nameless;

impl Recipe for Nameless {
    type Asset = Model;

    fn build(&self, builder: &mut Builder) -> fusee_base::Result<Model> {
        let mut plan = ModelPlan::default();
        let face = plan.node("face", None, Transform::IDENTITY);
        let [_, second] = [plan.morph("", face), plan.morph("", face)];
        let keys = Keys::step([(0.0, 1.0)]);
        plan.clips.push(Clip::new("smile", [Track::Weight(second, keys)]));
        plan.build(builder)
    }
}

#[test]
fn morph_targets_with_no_names_match_by_their_node_and_their_place() {
    let assets = Assets::default();
    let face = assets.generate(Nameless);
    let model = assets.get(assets.generate(WithClips::new(face).named("again", face)));
    assert_eq!((assets.faults(), &model.clips[1].tracks), (Vec::new(), &model.clips[0].tracks));
}

#[test]
fn a_rig_that_is_no_figure_follows_in_other_units_and_under_a_turned_root() {
    let (clock, puppet) = Clock::with_puppet();
    let root = Transform::IDENTITY.rotation(Quat::from_rotation_y(1.0)).scaled(100.0);
    let model =
        clock.assets.generate(WithClips::new(clock.assets.generate(Puppet(root))).from(puppet.model()));
    let mut animator = Animator::new(model);
    animator.play("veer").seek(0.5);
    let hand = animator.pose(&clock).matrix(&clock.assets.get(model), HAND).w_axis.truncate();
    assert_close(hand / 100.0, (on_circle(0.5) + Vec3::Y * 2.5).rotate_y(1.0));
}

#[test]
fn pairs_of_names_correct_the_guess() {
    // The names of this rig's arms mislead: its shoulder is called the upper arm, and so on.
    let names =
        UNREAL.replace("clavicle_@ upperarm_@ lowerarm_@ hand_@", "upperarm_@ lowerarm_@ hand_@ paw_@");
    let (assets, figures) =
        (Assets::default(), [Figure::new(MIXAMO), Figure { axes: 5, ..Figure::new(&names) }]);
    let [theirs, own] = figures.clone().map(|figure| assets.generate(figure));
    let miss = |recipe: WithClips| {
        let hand = |model, figure: &Figure| place(&assets.get(model), "stumble", 1.0, &figure.name(7, 0));
        hand(theirs, &figures[0]).distance(hand(assets.generate(recipe), &figures[1]))
    };
    let mut recipe = WithClips::new(own).from(theirs);
    assert!(miss(recipe.clone()) > 0.02);
    for (bone, side) in (4..8).flat_map(|bone| [(bone, 0), (bone, 1)]) {
        recipe = recipe.bone(figures[0].name(bone, side), figures[1].name(bone, side));
    }
    assert_close([miss(recipe)], [0.0]);
}

#[test]
fn mistakes_are_reported_and_leave_the_model_whole() {
    let (clock, puppet) = Clock::with_puppet();
    let (assets, figure) = (&clock.assets, clock.assets.generate(Figure::new(UNREAL)));
    let cases = [
        (
            WithClips::new(puppet.model()).from(figure),
            "Puppet gets no clips from Figure: the model has only 0 of the 22 bones",
        ),
        (WithClips::new(puppet.model()).named("Run", puppet.model()), "it has 4 clips"),
        (WithClips::new(puppet.model()).pick("Run", puppet.model(), "slid"), r#"(did you mean "slide"?)"#),
        (WithClips::new(puppet.model()).bone("root", "rot"), r#"unknown node "rot" (did you mean "root"?)"#),
    ];
    for (count, (recipe, words)) in cases.into_iter().enumerate() {
        assert_eq!(assets.get(assets.generate(recipe)).clips, assets.get(puppet.model()).clips);
        assert!(
            assets.faults().len() == count + 1 && assets.faults()[count].contains(words),
            "{:?}",
            assets.faults()
        );
    }
}

/// Writes a skeleton of one bone with no mesh, whose clip `mixamo.com` takes the bone to `x`, beside a motionless take.
fn write_clip(path: &Path, bone: &str, x: f32) {
    let numbers = [0.0, 1.0, 0.0, 0.0, 0.0, x, 0.0, 0.0];
    fs::write(path.with_extension("bin"), numbers.map(f32::to_le_bytes).as_flattened()).unwrap();
    let clip = |name: &str, first: u8| {
        let channel = r#"{"sampler":0,"target":{"node":0,"path":"translation"}}"#;
        format!(
            r#"{{"name":"{name}","samplers":[{{"input":{first},"output":{}}}],"channels":[{channel}]}}"#,
            first + 1
        )
    };
    let accessors = [1, 2].map(|count| {
        let common = format!(r#""bufferView":0,"componentType":5126,"count":{count}"#);
        format!(r#"{{{common},"type":"SCALAR"}},{{{common},"type":"VEC3","byteOffset":8}}"#)
    });
    let json = format!(
        r#"{{"asset":{{"version":"2.0","generator":"{x}"}},"scenes":[{{"nodes":[0]}}],"nodes":[{{"name":"{bone}"}}],
        "buffers":[{{"uri":{:?},"byteLength":32}}],"bufferViews":[{{"buffer":0,"byteLength":32}}],
        "accessors":[{}],"animations":[{},{}]}}"#,
        path.with_extension("bin").file_name().unwrap(),
        accessors.join(","),
        clip("Take 001", 0),
        clip("mixamo.com", 2),
    );
    fs::write(path, json).unwrap();
}

#[test]
fn a_file_names_its_clip_and_a_new_export_shows() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("retargeting");
    fs::create_dir_all(&folder).unwrap();
    let (mut clock, [hero, jump]) =
        (Clock::default(), ["hero.gltf", "Jump.gltf"].map(|name| folder.join(name)));
    write_clip(&hero, "Hips", 1.0);
    write_clip(&jump, "mixamorig:Hips", 2.0);
    let file = clock.assets.load(&jump);
    let model =
        clock.assets.generate(WithClips::new(clock.assets.load(&hero)).from(file).named("Leap", file));
    let names: Vec<_> = clock.assets.get(model).clips.iter().map(|clip| clip.name.clone()).collect();
    assert_eq!(names, ["Take 001", "mixamo.com", "Jump", "Leap"]);

    let mut animator = Animator::new(model);
    animator.play("Jump");
    animator.advance(clock.tick(0.5));
    assert_close([clock.x(&animator, 0, 1.0)], [1.0]);
    write_clip(&jump, "mixamorig:Hips", 16.0);
    for _ in ["the file", "the recipe"] {
        clock.assets.rebuild_changed();
        clock.assets.swap_rebuilt();
    }
    assert_close([clock.x(&animator, 0, 1.0)], [8.0]);

    animator.play("Jupm");
    animator.advance(clock.tick(0.5));
    let [fault] = &clock.assets.faults()[..] else { panic!("{:?}", clock.assets.faults()) };
    assert!(fault.contains("hero.gltf") && fault.contains(r#"did you mean "Jump"?"#), "{fault}");
}

#[test]
fn the_knight_and_cesium_man_trade_clips() {
    let Some(data) = std::env::var_os("FUSEE_TEST_DATA").map(PathBuf::from) else {
        return eprintln!("left out: FUSEE_TEST_DATA is not set");
    };
    let assets = Assets::default();
    let files = [
        "kits/kaykit-knight/Knight.glb",
        "gltf/CesiumMan/glTF-Binary/CesiumMan.glb",
        "gltf/Fox/glTF/Fox.gltf",
    ];
    let [knight, man, fox]: [Handle<Model>; 3] = files.map(|file| assets.load(data.join(file)));
    let limb = |pattern: &str, bones: [&str; 3]| bones.map(|bone| pattern.replace('#', bone));
    let (arm, leg) = (["upperarm", "lowerarm", "wrist"], ["upperleg", "lowerleg", "foot"]);
    let of_knight = [limb("#.l", arm), limb("#.r", arm), limb("#.l", leg), limb("#.r", leg)];
    let of_man = [
        limb("Skeleton_arm_joint_L__#_", ["4", "3", "2"]),
        limb("Skeleton_arm_joint_R#", ["", "__2_", "__3_"]),
        limb("leg_joint_L_#", ["1", "2", "3"]),
        limb("leg_joint_R_#", ["1", "2", "3"]),
    ];

    let (source, target) =
        (assets.get(knight), assets.get(assets.generate(WithClips::new(man).from(knight))));
    for clip in ["Idle", "Walking_A", "Running_A", "1H_Melee_Attack_Chop", "Death_A", "Sit_Floor_Idle"] {
        assert_limbs([&source, &target], [&of_knight, &of_man], clip, 0.0, 3.0);
    }
    let standing = Pose::rest(&target).matrix(&target, "leg_joint_L_3").w_axis.y;
    let ankle = place(&target, "Idle", 0.5, "leg_joint_L_3").y;
    assert!((ankle - standing).abs() < 0.02, "the ankle is at {ankle}, not {standing}");

    let walker = assets.get(assets.generate(WithClips::new(man).named("Walk", man)));
    let target = assets.get(assets.generate(WithClips::new(knight).named("Walk", man)));
    assert_limbs([&walker, &target], [&of_man, &of_knight], "Walk", 0.0, 3.0);
    assert_eq!(assets.faults(), [""; 0]);

    assets.get(assets.generate(WithClips::new(fox).from(knight)));
    assert!(assets.faults()[0].contains("not both humanoid"), "{:?}", assets.faults());
}
