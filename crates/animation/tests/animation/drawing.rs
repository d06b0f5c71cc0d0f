use fusee_animation::{Animator, Goal, Pose};
use fusee_assets::{Assets, Instance};
use fusee_draw::{
    Camera3d, Frame, Stage,
    lists::{PosedDraw, PosedInstance, StageLists},
};
use fusee_jobs::Workers;
use fusee_math::{Color, Mat4, Quat, Random, Transform, Vec3, Vec4, View, vec3};

use super::support::*;

fn draw(clock: &Clock, fill: impl FnOnce(&mut Stage)) -> Frame {
    let mut frame = Frame::new(clock.assets.clone(), View::default());
    (frame.waits_for_assets, frame.moment) = (true, clock.moment(0.5));
    fill(&mut frame.stage(&Camera3d::default()));
    frame
}

/// The vertices as the lists tell a renderer to bend them, before the instance places them.
fn bent(assets: &Assets, lists: &StageLists, draw: &PosedDraw, copy: &PosedInstance) -> Vec<Vec3> {
    let (mesh, deformation) = (assets.get(draw.mesh), assets.get(draw.deformation));
    let bend = |vertex: usize| {
        let mut position = mesh.vertices[vertex].position;
        for (target, offsets) in deformation.targets.iter().enumerate() {
            position +=
                offsets[vertex].position * lists.poses()[copy.weights as usize + target / 4][target % 4];
        }
        let pulls = deformation
            .influences
            .iter()
            .flat_map(|list| list[vertex].joints.into_iter().zip(list[vertex].weights));
        let moved = pulls.map(|(joint, weight)| {
            let rows = &lists.poses()[copy.joints as usize + 3 * usize::from(joint)..];
            Vec3::from([0, 1, 2].map(|row| rows[row].dot(position.extend(1.0)))) * weight
        });
        moved.reduce(|sum, part| sum + part).unwrap_or(position)
    };
    (0..mesh.vertices.len()).map(bend).collect()
}

#[test]
fn the_lists_give_the_posed_vertices_within_their_spheres() {
    let ((clock, puppet), mut random) = (Clock::with_puppet(), Random::new(2));
    let model = clock.assets.get(puppet.model());
    for _ in 0..300 {
        let mut wild = || Transform {
            position: random.direction3() * random.range(0.0..50.0_f32),
            rotation: Quat::from_axis_angle(random.direction3(), random.angle()),
            scale: random.direction3() * 2.0,
        };
        let (place, locals) = (wild(), [(); 4].map(|()| wild()).into());
        let pose = Pose { locals, weights: vec![random.range(-30.0..30.0)] };
        let frame = draw(&clock, |stage| stage.posed(puppet.model(), &pose, place));
        let lists = &frame.stages()[0];
        assert_eq!((lists.posed.len(), lists.draws.len()), (2, 1));
        for (draw, piece) in lists.posed.iter().zip(model.rig.pieces()) {
            let copy = &lists.posed_instances[draw.range.start];
            let (mesh, deformation) = (clock.assets.get(draw.mesh), clock.assets.get(draw.deformation));
            let expected = pose.mesh(&model, piece, &mesh, Some(&deformation)).transformed(place.matrix());
            for (found, expected) in bent(&clock.assets, lists, draw, copy).into_iter().zip(expected.vertices)
            {
                assert!(found.distance(copy.center) <= copy.radius * 1.0001, "{found} is outside {copy:?}");
                assert_close(copy.instance.matrix().transform_point3(found), expected.position);
            }
        }
    }
}

#[test]
fn a_clip_carries_spheres_rigid_pieces_and_lights_out_of_the_rest_bounds() {
    let (clock, mut puppet) = Clock::with_puppet();
    puppet.play(GLIDE).once().seek(3.0);
    let frame = draw(&clock, |stage| {
        stage.animated(&puppet, Vec3::Z);
        stage.model(puppet.model(), Vec3::Z);
    });
    let lists = &frame.stages()[0];
    assert_close(
        lists.posed_instances[0].center.extend(lists.posed_instances[0].radius),
        [9.0, 0.0, 0.0, 1.732],
    );
    assert_eq!(lists.instances[0], Instance::new(vec3(9.0, 2.0, 1.0)));
    let lights: Vec<_> = lists.lights.iter().map(|light| light.position).collect();
    assert_eq!(lights, [vec3(9.0, 2.0, 2.0), vec3(0.0, 2.0, 2.0)]);
}

#[test]
fn a_mirrored_rig_mirrors_its_instance() {
    let (clock, puppet) = Clock::with_puppet();
    let pose = Pose { locals: vec![Transform::IDENTITY.scaled(vec3(1.0, 1.0, -1.0))], weights: Vec::new() };
    let frame = draw(&clock, |stage| stage.posed(puppet.model(), &pose, Vec3::ZERO));
    let lists = &frame.stages()[0];
    assert!(lists.posed_instances.iter().all(|copy| copy.instance.is_mirrored()));
    assert_close(
        [Mat4::from_cols(lists.poses()[0], lists.poses()[1], lists.poses()[2], Vec4::W).determinant()],
        [1.0],
    );
}

#[test]
fn a_crowd_is_its_members_in_one_draw_for_each_piece() {
    let (workers, mut clock) = (Workers::start(3).unwrap(), Clock::default());
    clock.assets = Assets::new("", workers.jobs().clone());
    let models = [Vec3::ZERO, Vec3::Y].map(|root| clock.assets.generate(Puppet(Transform::at(root))));
    clock.tick(0.1);
    let member = |number: u8| {
        let mut animator = Animator::new(models[usize::from(number % 2)]);
        animator.play(VEER).seek(f32::from(number) / 200.0);
        animator.set_morph(&clock, 0, f32::from(number));
        animator.advance(&clock);
        (animator, Vec3::X * f32::from(number))
    };
    let members: Vec<_> = (0..200).map(member).collect();
    let together = draw(&clock, |stage| stage.crowd(&members, |(animator, place), _| (animator, *place)));
    let singly =
        draw(&clock, |stage| members.iter().for_each(|(animator, place)| stage.animated(animator, *place)));

    let [together, singly] = [&together, &singly].map(|frame| {
        let (lists, mut copies) = (&frame.stages()[0], Vec::new());
        for draw in &lists.posed {
            for copy in &lists.posed_instances[draw.range.clone()] {
                copies.push(format!(
                    "{:?}",
                    (copy.instance, copy.radius, bent(&clock.assets, lists, draw, copy))
                ));
            }
        }
        copies.sort();
        (lists.posed.len(), lists.draws.len(), lists.lights.len(), copies)
    });
    assert_eq!((together.0, together.1, together.2, together.3.len()), (4, 2, 200, 400));
    assert_eq!(together.3, singly.3);
}

/// Whether the puppet's rigid piece is drawn in magenta.
fn is_marked(frame: &Frame) -> bool {
    let piece = frame.stages()[0].instances[0];
    piece == piece.tint(Color::MAGENTA)
}

#[test]
fn what_the_model_cannot_do_is_reported_once_and_drawn_in_magenta() {
    type Mistake = fn(&Clock, &mut Animator, usize);
    const REACH: Goal = Goal::Reach { target: Vec3::ONE, pole: None };
    let mistakes: [(Mistake, &str); 8] = [
        (|_, puppet, bad| _ = puppet.play(bad), "`blend` was given clip 4, but the model has 4"),
        (|tick, puppet, bad| _ = puppet.blend(tick, &[(0.0, SLIDE), (1.0, bad)], 0.0), "given clip 4"),
        (|_, puppet, bad| _ = puppet.layer(1).mask([bad]), "`mask` was given node 4"),
        (|_, puppet, bad| puppet.set_root(Some(bad)), "`set_root` was given node 4"),
        (|tick, puppet, bad| puppet.set_morph(tick, bad, 1.0), "morph target 4, but the model has 1"),
        (|tick, puppet, bad| puppet.set_goal(tick, bad, REACH, 1.0), "`set_goal` was given node 4"),
        (|tick, puppet, _| puppet.set_goal(tick, HIPS, REACH, 1.0), "a grandparent that it lacks"),
        (|tick, puppet, _| puppet.set_goal(tick, HAND, Goal::Shift(Vec3::NAN), 1.0), "not finite"),
    ];
    for (make, words) in mistakes {
        let (mut clock, mut puppet) = Clock::with_puppet();
        puppet.play(VEER);
        puppet.advance(clock.tick(0.1));
        assert!(!is_marked(&draw(&clock, |stage| stage.animated(&puppet, Vec3::ZERO))));
        for bad in 4..7 {
            make(&clock, &mut puppet, bad);
            puppet.advance(clock.tick(0.1));
            let [fault] = &clock.assets.faults()[..] else { panic!("{words}: {:?}", clock.assets.faults()) };
            assert!(fault.starts_with("Puppet: an animator's") && fault.contains(words), "{fault}");
            assert!(is_marked(&draw(&clock, |stage| stage.animated(&puppet, Vec3::ZERO))));
            assert!(is_marked(&draw(&clock, |stage| stage.crowd(&[&puppet], |&one, _| (one, Vec3::ZERO)))));
        }
    }
}

#[test]
fn events_outside_the_clips_and_the_pose_of_another_model_are_reported() {
    let (mut clock, mut puppet) = Clock::with_puppet();
    puppet.add_event(SLIDE, 1.0, "at the end");
    puppet.advance(clock.tick(0.1));
    let mut pose = puppet.pose(&clock);
    assert!(!is_marked(&draw(&clock, |stage| stage.posed(puppet.model(), &pose, Vec3::ZERO))));
    assert_eq!(clock.assets.faults(), [""; 0]);

    puppet.add_event(9, 0.5, "in no clip");
    puppet.add_event(SLIDE, 35.0, "in frames");
    puppet.advance(clock.tick(0.1));
    pose.locals.push(Transform::IDENTITY);
    assert!(is_marked(&draw(&clock, |stage| stage.posed(puppet.model(), &pose, Vec3::ZERO))));
    let faults = clock.assets.faults();
    let expected =
        ["`add_event` was given clip 9", "at 35 s of clip \"slide\", which lasts 1 s", "a pose of 5 nodes"];
    assert!(
        faults.len() == 3 && faults.iter().zip(expected).all(|(it, words)| it.contains(words)),
        "{faults:?}"
    );
}

#[test]
fn mixing_and_adding_take_what_a_pose_lacks_as_at_rest() {
    let (clock, mut puppet) = Clock::with_puppet();
    let (model, rest) = (clock.assets.get(puppet.model()), Pose::default());
    puppet.play(HOLD);
    let held = puppet.pose(&clock);
    let mut poses = [held.clone(), rest.clone(), rest.clone()];
    poses[0].mix(&model, &rest, |_| 0.5);
    poses[1].mix(&model, &held, |_| 0.5);
    poses[2].add(&model, &rest, &held, |_| 0.5);
    for pose in poses {
        assert_close(pose.locals[HAND].position.extend(pose.weights[0]), [5.0, 0.5, 0.0, 5.0]);
    }
}
