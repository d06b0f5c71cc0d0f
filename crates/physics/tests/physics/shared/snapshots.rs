use fusee_base::{Tree, stable_hash};
use fusee_math::Random;
use serde::{Deserialize, Serialize};

use super::{rapier::dynamics::RigidBodyType, *};

/// A pile that lands on a seamed floor, a chain, a sensor and a character that falls into it all.
fn scene(pile: u16) -> Physics {
    let mut physics = Physics::new();
    physics.add_collider(seamed_floor());
    physics.add_collider(cube(1.0).sensor(true));
    for index in (0..pile).map(f32::from) {
        let shape = if index % 2.0 == 0.0 { cube(0.4) } else { ColliderBuilder::ball(0.4).restitution(0.5) };
        physics.add_body(dynamic(0.0, 0.0).pose(tilted(at(index % 3.0 * 0.5, 0.7 + index), index)), shape);
    }
    let mut link = physics.add_body(RigidBodyBuilder::fixed().translation(at(-2.0, 2.5)), cube(0.1));
    for index in 1..3 {
        let next = physics.add_body(dynamic(-2.0 - index as f32, 2.5), cube(0.2));
        physics.add_joint(link, next, hinge(Vector::X)).unwrap();
        link = next;
    }
    let hero = physics.add_character(at(4.0, 2.0), ColliderBuilder::capsule_y(0.5, 0.4));
    physics.edit_character(hero, |hero| hero.velocity.x = -2.0);
    physics
}

#[test]
fn a_world_saved_in_mid_collision_goes_on_bit_for_bit() {
    let mut physics = scene(20);
    run(&mut physics, 50);
    while !physics.contacts().iter().any(|contact| contact.impact.is_some_and(|impact| impact.speed > 1.0)) {
        physics.step(STEP);
    }
    let mut copies = [through_snapshot(&physics), through_save(&physics)];
    for step in 0..300 {
        physics.step(STEP);
        for copy in &mut copies {
            copy.step(STEP);
            assert_same(&physics, copy, step);
        }
    }
}

/// If this fails, the arithmetic or the layout has changed, and with it every replay or save that has physics.
#[test]
fn hashes_and_saves_stay_as_they_were_released() {
    let mut fresh = scene(20);
    run(&mut fresh, 300);
    let mut saved: Physics = Tree::from_bytes(SAVE).unwrap().to().unwrap();
    run(&mut saved, 100);
    let hashes = [fresh, saved].map(|physics| stable_hash(&physics).unwrap());
    assert_eq!(hashes, PINNED, "{hashes:#x?}");
}

const TYPES: [RigidBodyType; 3] =
    [RigidBodyType::Dynamic, RigidBodyType::Fixed, RigidBodyType::KinematicPositionBased];

/// Does all that the API allows, at random.
#[derive(Serialize, Deserialize)]
struct Meddler {
    physics: Physics,
    random: Random,
    bodies: Vec<RigidBodyHandle>,
    joints: Vec<ImpulseJointHandle>,
}

impl Meddler {
    fn tick(&mut self) {
        self.meddle();
        self.physics.step(STEP);
        self.meddle();
    }

    fn meddle(&mut self) {
        let Self { physics, random, bodies, joints } = self;
        let [body, other] = [(); 2].map(|()| bodies[random.range(0..bodies.len())]);
        let joint = joints.get(random.range(0..joints.len() + 1)).copied();
        let place = at(random.range(-6.0..6.0), random.range(0.5..4.0));
        let collider = physics.body(body).and_then(|body| body.colliders().first().copied());
        match random.range(0..40) {
            0..=2 => bodies.push(physics.add_body(dynamic(place.x, place.y), cube(0.4))),
            3 => bodies.push(physics.add_character(place, ColliderBuilder::capsule_y(0.3, 0.3))),
            4 => _ = physics.remove_body(body),
            5 => physics.teleport(body, place),
            6 => _ = physics.edit_body(body, |body| body.set_linvel(place * -9.0, true)),
            7 => _ = physics.edit_body(body, |body| body.set_enabled(!body.is_enabled())),
            8..=10 => joints.extend(physics.add_joint(body, other, RopeJointBuilder::new(6.0))),
            11 => _ = joint.map(|joint| physics.remove_joint(joint)),
            12 => {
                _ = joint
                    .map(|joint| physics.edit_joint(joint, |joint| joint.set_enabled(!joint.is_enabled())))
            }
            13 => _ = physics.attach(body, ColliderBuilder::ball(0.3).translation(Vector::X)),
            14 => _ = collider.map(|collider| physics.remove_collider(collider)),
            15 => _ = collider.map(|own| physics.edit_collider(own, |own| own.set_sensor(!own.is_sensor()))),
            16 => _ = physics.edit_character(body, |hero| hero.velocity = place),
            17 => physics.step_by(STEP, 0.0),
            18 => _ = physics.edit_body(body, |body| body.set_body_type(*random.pick(&TYPES).unwrap(), true)),
            19 => physics.move_to(body, place),
            _ => {}
        }
    }
}

#[test]
fn a_copy_restored_at_any_tick_stays_the_same_whatever_the_game_does() {
    for seed in 0..6 {
        let physics = scene(8);
        let bodies = physics.rapier().bodies.iter().map(|(handle, _)| handle).collect();
        let mut game = Meddler { physics, random: Random::new(seed), bodies, joints: Vec::new() };
        for tick in 0..300 {
            let mut copy = if tick % 20 == 0 { through_save(&game) } else { through_snapshot(&game) };
            game.tick();
            copy.tick();
            assert_same(&game, &copy, (seed, tick));
        }
    }
}
