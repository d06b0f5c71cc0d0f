use fusee_math::{Moment, Now};

use super::*;

#[test]
fn a_body_falls_by_the_formula_in_any_units() {
    for units in [1.0, 32.0] {
        let mut physics = Physics::with_units_per_metre(units);
        let ball = physics.add_body(dynamic(0.0, 0.0), ColliderBuilder::ball(units));
        run(&mut physics, 60);
        physics.step_by(STEP, 0.0);
        assert_near(physics[ball].translation().y / units, -GRAVITY / 2.0, 0.03);
    }
}

#[test]
fn an_impulse_before_the_first_step_meets_the_whole_mass() {
    let mut physics = Physics::new();
    let ball = physics.add_body(dynamic(0.0, 0.0).additional_mass(3.0), ColliderBuilder::ball(1.0).mass(1.0));
    physics.edit_body(ball, |ball| ball.apply_impulse(at(8.0, 0.0), true));
    assert_near(physics[ball].linvel().x, 2.0, 1e-5);
}

#[test]
fn a_landing_is_reported_once_with_its_speed_and_a_removal_ends_it() {
    let (mut physics, floor) = floored();
    let ball = physics.add_body(dynamic(2.0, 5.5), ColliderBuilder::ball(0.5));
    let mut contacts = Vec::new();
    for _ in 0..120 {
        physics.step(STEP);
        contacts.extend_from_slice(physics.contacts());
    }
    let [landing] = contacts[..] else { panic!("{contacts:?}") };
    let impact = landing.impact.unwrap();
    assert!(landing.began && landing.other_than(ball) == Some(floor));
    assert_near(impact.speed, (2.0 * GRAVITY * 5.0).sqrt(), 0.2);
    assert!(impact.point.abs_diff_eq(at(2.0, 0.0), 0.2), "{impact:?}");
    assert_near(impact.normal.y, if landing.colliders[0] == floor { 1.0 } else { -1.0 }, 1e-4);
    assert_eq!(physics.touching(floor), physics[ball].colliders());

    assert!(physics.remove_body(ball) && !physics.remove_body(ball));
    assert!(physics.touching(floor).is_empty() && physics.edit_body(ball, |_| ()).is_none());
    physics.step(STEP);
    assert!(matches!(physics.contacts(), [Contact { began: false, .. }]));
}

#[test]
fn a_sensor_sees_bodies_and_characters_pass_and_stops_neither() {
    let mut physics = Physics::new();
    let sensor = physics.add_collider(block(5.0, 0.5).sensor(true));
    let ball = physics.add_body(dynamic(-2.0, 2.0), ColliderBuilder::ball(0.5));
    let hero = physics.add_character(at(2.0, 2.0), ColliderBuilder::ball(0.5));
    let mut seen = [vec![], vec![]];
    for _ in 0..60 {
        physics.step(STEP);
        for (body, seen) in [ball, hero].into_iter().zip(&mut seen) {
            let own = physics.contacts().iter().filter(|contact| contact.other_than(body) == Some(sensor));
            seen.extend(own.map(|contact| contact.began));
        }
    }
    assert_eq!(seen, [[true, false], [true, false]]);
    assert_near(physics[hero].translation().y, 2.0 - GRAVITY / 2.0, 1e-3);
}

#[test]
fn layers_keep_bodies_characters_and_rays_apart() {
    let (mut physics, floor) = floored();
    let ghost = ColliderBuilder::ball(0.5).layers(Group::GROUP_2, Group::GROUP_2);
    physics.edit_collider(floor, |floor| floor.set_collision_groups(InteractionGroups::default()));
    let bodies = [
        physics.add_body(dynamic(0.0, 1.0), ColliderBuilder::ball(0.5)),
        physics.add_body(dynamic(2.0, 1.0), ghost.clone()),
        physics.add_character(at(4.0, 1.0), ghost.clone()),
    ];
    run(&mut physics, 60);
    assert_eq!(bodies.map(|body| physics[body].translation().y > 0.0), [true, false, false]);
    let hit = physics.cast_ray(Ray::new(at(2.0, 9.0), Vector::NEG_Y), 99.0, ghost.collision_groups.into());
    assert_eq!(hit.unwrap().body, Some(bodies[1]));
}

#[test]
fn a_one_way_platform_lets_a_body_up_and_holds_it() {
    for platform_is_first in [true, false] {
        let mut physics = Physics::new();
        let platform = block(3.0, 0.1).translation(at(0.0, 2.0)).one_way();
        platform_is_first.then(|| physics.add_collider(platform.clone()));
        let ball = physics.add_body(dynamic(0.0, 0.0).linvel(at(0.0, 8.0)), ColliderBuilder::ball(0.3));
        (!platform_is_first).then(|| physics.add_collider(platform));
        run(&mut physics, 150);
        assert_near(physics[ball].translation().y, 2.4, 0.02);
    }
}

#[test]
fn a_pendulum_swings_with_its_period_until_its_joint_is_removed() {
    let mut physics = Physics::new();
    let pivot = physics.add_body(RigidBodyBuilder::fixed(), ColliderBuilder::ball(0.05));
    let start = at(0.2, -1.99);
    let bob = physics.add_body(dynamic(start.x, start.y), ColliderBuilder::ball(0.05));
    let joint = physics.add_joint(pivot, bob, hinge(-start)).unwrap();
    let half_period = std::f32::consts::PI * (2.0 / GRAVITY).sqrt();
    run(&mut physics, (half_period / DT).round() as u32);
    assert!(physics[bob].translation().abs_diff_eq(at(-start.x, start.y), 0.01));

    assert!(physics.remove_joint(joint) && physics.joint(joint).is_none());
    run(&mut physics, 60);
    assert_near(physics[bob].translation().y, start.y - GRAVITY / 2.0, 0.05);
    assert!(physics.add_joint(bob, bob, hinge(start)).is_err());
    physics.remove_body(bob);
    assert!(physics.add_joint(pivot, bob, hinge(start)).is_err() && physics.attach(bob, cube(1.0)).is_err());
}

#[test]
fn frames_glide_through_a_tick_but_not_through_a_teleport() {
    let mut physics = Physics::new();
    physics.set_gravity(Vector::ZERO);
    let ball = physics.add_body(dynamic(0.0, 0.0).linvel(at(60.0, 0.0)), ColliderBuilder::ball(0.5));
    let hero = physics.add_character(at(0.0, 5.0), ColliderBuilder::ball(0.5));
    physics.edit_character(hero, |hero| hero.velocity.x = 60.0);
    let assert_drawn = |physics: &Physics, tick, x| {
        for body in [ball, hero] {
            let place = physics.place(body, Moment { tick: Now(tick), fraction: 0.25 });
            assert_near(position_of(place).x, x, 1e-4);
        }
    };
    physics.step(&Step(Now(1)));
    assert_drawn(&physics, 1, 0.25);
    assert_drawn(&physics, 2, 1.0);

    physics = through_snapshot(&physics);
    assert_drawn(&physics, 2, 1.0);
    (0..2).for_each(|_| physics.step_by(&Step(Now(3)), DT / 2.0));
    assert_drawn(&physics, 3, 1.25);

    physics.teleport(ball, at(9.0, 0.0));
    physics.teleport(hero, at(9.0, 5.0));
    assert_drawn(&physics, 3, 9.0);
}

#[test]
fn degenerate_and_endless_shapes_do_no_harm() {
    let (mut physics, _) = floored();
    let plane = rapier::parry::shape::HalfSpace::new(Vector::Y);
    let ground = physics.add_body(RigidBodyBuilder::fixed(), ColliderBuilder::new(SharedShape::new(plane)));
    let point = Vector::ZERO;
    let mut bodies = vec![ground];
    for shape in [ColliderBuilder::ball(0.0), cube(0.0), ColliderBuilder::segment(point, point)] {
        bodies.push(physics.add_body(dynamic(0.0, 1.0), shape.clone()));
        bodies.push(physics.add_character(at(3.0, 1.0), shape));
    }
    run(&mut physics, 60);
    for body in bodies {
        assert!(physics.edit_body(body, |body| body.translation().y).unwrap() > -0.1);
    }
}
