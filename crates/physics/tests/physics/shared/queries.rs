use fusee_math::Random;

use super::*;

#[test]
fn queries_are_right_before_the_first_step() {
    let (mut physics, floor) = floored();
    let ball = physics.add_body(dynamic(5.0, 3.0), ColliderBuilder::ball(1.0));
    let all = QueryFilter::new();
    let hit = physics.cast_ray(Ray::new(at(0.0, 3.0), at(7.0, 0.0)), f32::INFINITY, all).unwrap();
    assert_eq!(
        (hit.body, hit.distance, hit.point, hit.normal),
        (Some(ball), 4.0, at(4.0, 3.0), at(-1.0, 0.0))
    );
    assert_eq!(physics.cast_ray(Ray::new(at(0.0, 3.0), Vector::X), 3.9, all), None);
    assert_eq!(physics.cast_ray(Ray::new(at(5.0, 3.0), Vector::ZERO), 9.0, all), None);
    let inside = physics.cast_ray(Ray::new(at(5.0, 3.0), Vector::X), 9.0, all).unwrap();
    assert_eq!((inside.distance, inside.normal), (0.0, Vector::NEG_X));

    let shape = SharedShape::ball(0.5);
    let hit =
        physics.cast_shape(&shape, at(5.0, 9.0), Vector::NEG_Y, 20.0, all.exclude_rigid_body(ball)).unwrap();
    assert!(hit.collider == floor && hit.point.abs_diff_eq(at(5.0, 0.0), 0.02), "{hit:?}");
    assert_near(hit.distance, 8.5, 1e-3);
    assert_near(hit.normal.y, 1.0, 1e-3);
    assert_eq!(physics.overlapping(&shape, at(3.6, 3.0), all), physics[ball].colliders());
    assert_eq!(physics.overlapping(&shape, at(3.4, 3.0), all), []);
    assert_eq!(physics.containing(at(1.0, -0.1), all), [floor]);
}

#[test]
fn queries_agree_with_brute_force_straight_after_any_change() {
    let mut random = Random::new(5);
    let anywhere = |random: &mut Random| at(random.range(-8.0..8.0), random.range(-8.0..8.0));
    let (mut physics, mut balls) = (Physics::new(), Vec::new());
    physics.set_gravity(Vector::ZERO);
    for round in 0..3000 {
        let chosen = (!balls.is_empty()).then(|| random.range(0..balls.len()));
        match (random.range(0..9), chosen) {
            (0, Some(index)) => _ = physics.remove_body(balls.swap_remove(index)),
            (1..=2, Some(index)) => physics.teleport(balls[index], anywhere(&mut random)),
            (3, Some(index)) => {
                _ = physics.edit_body(balls[index], |ball| ball.set_enabled(!ball.is_enabled()))
            }
            (4..=5, _) => physics.step(STEP),
            _ if balls.len() < 60 => {
                let body = RigidBodyBuilder::dynamic().translation(anywhere(&mut random));
                balls.push(physics.add_body(body.linvel(anywhere(&mut random)), ColliderBuilder::ball(0.5)));
            }
            _ => {}
        }
        for &ball in &balls {
            let found = physics.containing(physics[ball].translation() + at(0.3, 0.3), QueryFilter::new());
            assert_eq!(
                found.contains(&physics[ball].colliders()[0]),
                physics[ball].is_enabled(),
                "round {round}"
            );
        }
        let centre = anywhere(&mut random);
        let near = balls.iter().map(|&ball| &physics[ball]);
        let near = near.filter(|ball| ball.is_enabled() && ball.translation().distance(centre) < 3.5);
        assert_eq!(
            physics.overlapping(&SharedShape::ball(3.0), centre, QueryFilter::new()).len(),
            near.count()
        );
    }
}
