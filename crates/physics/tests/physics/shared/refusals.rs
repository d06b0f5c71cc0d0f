use super::*;

#[test]
fn what_is_not_finite_is_refused_at_the_call_and_named() {
    type Call = fn(&mut Physics, RigidBodyHandle, f32);
    let calls: [(&str, Call); 17] = [
        ("`gravity`", |physics, _, bad| physics.set_gravity(at(0.0, bad))),
        ("`seconds`", |physics, _, bad| physics.step_by(STEP, bad)),
        ("`units`", |_, _, bad| _ = Physics::with_units_per_metre(bad)),
        ("length_unit", |physics, _, bad| physics.edit_solver(|solver| solver.length_unit = bad)),
        ("translation", |physics, _, bad| _ = physics.add_body(dynamic(bad, 0.0), cube(1.0))),
        ("additional", |physics, _, bad| {
            _ = physics.add_body(dynamic(0.0, 0.0).additional_mass(bad), cube(1.0))
        }),
        ("radius", |physics, _, bad| _ = physics.add_collider(ColliderBuilder::ball(bad))),
        ("friction", |physics, body, bad| _ = physics.attach(body, cube(1.0).friction(bad))),
        ("`place`", |physics, body, bad| physics.teleport(body, at(bad, 0.0))),
        ("`place`", |physics, body, bad| physics.move_to(body, tilted(Vector::ZERO, bad))),
        ("linvel", |physics, body, bad| {
            _ = physics.edit_body(body, |body| body.apply_impulse(at(bad, 0.0), true))
        }),
        ("user_force", |physics, body, bad| {
            _ = physics.edit_body(body, |body| body.add_force(at(bad, 0.0), true))
        }),
        ("restitution", |physics, body, bad| {
            physics.edit_collider(physics[body].colliders()[0], |collider| collider.set_restitution(bad));
        }),
        ("`joint`", |physics, body, bad| _ = physics.add_joint(body, body, hinge(at(bad, 0.0)))),
        ("`velocity`", |physics, _, bad| {
            let hero = physics.add_character(Vector::ZERO, cube(1.0));
            physics.edit_character(hero, |hero| hero.velocity.x = bad);
        }),
        ("`origin`", |physics, _, bad| {
            _ = physics.cast_ray(Ray::new(at(bad, 0.0), Vector::X), 1.0, QueryFilter::new())
        }),
        ("`point`", |physics, _, bad| _ = physics.containing(at(bad, 0.0), QueryFilter::new())),
    ];
    for (name, call) in calls {
        for bad in [f32::NAN, f32::INFINITY] {
            let mut physics = Physics::new();
            let body = physics.add_body(dynamic(0.0, 0.0), cube(1.0));
            let message = panic_of(|| call(&mut physics, body, bad));
            assert!(message.contains(name) && message.contains("finite"), "{name}: {message}");
        }
    }
    assert!(panic_of(|| Physics::new().add_collider(ColliderBuilder::ball(-1.0))).contains("negative size"));
}
