//! The reference for each shape is a formula for how far it reaches along a direction.

use std::f32::consts::FRAC_PI_4;

use fusee_math::*;

const KINDS: u32 = 7;

/// Half of the draws are on a coarse lattice, which makes ties, parallel faces and shapes with no size common.
fn any_shape(random: &mut Random, kind: u32, is_coarse: bool) -> AnyShape3 {
    let mut number =
        |from: f32, to: f32| if is_coarse { random.range(from..=to).round() } else { random.range(from..to) };
    let points = [(); 9].map(|_| Vec3::from([(); 3].map(|_| number(-1.4, 1.4))));
    let ([a, b, c, ..], radius, count) = (points, number(0.0, 1.6), number(1.0, 9.0) as usize);
    let rotation = Quat::from_axis_angle(c.normalize_or(Vec3::Y), number(0.0, 4.0) * FRAC_PI_4);
    match kind {
        0 => Aabb::around([a, b]).into(),
        1 => OrientedBox::new(a, b.abs() * 2.0, rotation).into(),
        2 => Sphere::new(a, radius).into(),
        3 => Capsule3::new(a, b, radius / 2.0).into(),
        4 => Cylinder::new(a, b, radius).into(),
        5 => Triangle::new(a, b, c).into(),
        _ => ConvexHull::around(points.into_iter().take(count)).into(),
    }
}

fn reach(shape: &AnyShape3, way: Vec3) -> f32 {
    let of = |points: &[Vec3]| points.iter().map(|point| point.dot(way)).fold(f32::MIN, f32::max);
    match shape {
        AnyShape3::Aabb(aabb) => of(&aabb.corners()),
        AnyShape3::OrientedBox(block) => {
            of(&[block.center]) + (block.rotation.inverse() * way).abs().dot(block.size) / 2.0
        }
        AnyShape3::Sphere(sphere) => of(&[sphere.center]) + sphere.radius,
        AnyShape3::Capsule3(capsule) => of(&[capsule.start, capsule.end]) + capsule.radius,
        &AnyShape3::Cylinder(Cylinder { start, end, radius }) => {
            of(&[start, end]) + radius * (end - start).normalize_or(Vec3::Y).cross(way).length()
        }
        AnyShape3::Triangle(triangle) => of(&triangle.corners),
        AnyShape3::ConvexHull(hull) => of(hull.corners()),
        AnyShape3::Plane(_) => unreachable!(),
    }
}

/// The least value over all directions, by trying many and then many near the best.
fn least_over_directions(random: &mut Random, value: impl Fn(Vec3) -> f32) -> f32 {
    let mut best = (Vec3::Y, value(Vec3::Y));
    for spread in [4.0, 4.0, 4.0, 0.5, 0.1, 0.03, 0.01, 0.003] {
        for _ in 0..100 {
            let way = random.direction_in_cone(best.0, spread);
            if value(way) < best.1 {
                best = (way, value(way));
            }
        }
    }
    best.1
}

#[test]
fn nearest_points_are_in_the_shape_with_all_of_it_behind_them() {
    let mut random = Random::new(1);
    for round in 0..3000 {
        let shape = any_shape(&mut random, round % KINDS, round % 2 == 0);
        let point = random.point_in_sphere(Sphere::new(Vec3::ZERO, 2.5));
        let nearest = shape.nearest_point(point);
        let depth = least_over_directions(&mut random, |way| reach(&shape, way) - nearest.dot(way));
        assert!(depth > -1e-5 && shape.contains(nearest), "{shape:?} {point}");
        assert_eq!(shape.contains(point), nearest == point);
        if point.distance(nearest) > 0.01 {
            let away = (point - nearest).normalize();
            assert!(reach(&shape, away) - nearest.dot(away) < 1e-4, "{shape:?} {point}");
        }
    }
}

#[test]
fn rays_stop_where_marching_does() {
    let mut random = Random::new(2);
    for round in 0..6000 {
        let shape = any_shape(&mut random, round % KINDS, round % 2 == 0);
        let ray = Ray3::through(random.direction3() * random.range(0.0..5.0), random.direction3() * 0.5);
        let gap = |at: Vec3| shape.nearest_point(at).distance(at);
        let hit = shape.cast_ray(ray);
        let mut distance = 0.0;
        while distance < hit.map_or(10.0, |hit| hit.distance - 0.01) {
            assert!(gap(ray.at(distance)) > 0.0, "{shape:?} {ray:?} passed through");
            distance += gap(ray.at(distance)).max(1e-5);
        }
        let Some(hit) = hit else { continue };
        assert!(gap(hit.point) < 1e-5, "{shape:?} {ray:?}");
        assert!(hit.point.distance(ray.at(hit.distance)) < 1e-5, "{shape:?} {ray:?}");
        let is_on_top = (reach(&shape, hit.normal) - hit.point.dot(hit.normal)).abs() < 1e-4;
        assert!(hit.distance == 0.0 || is_on_top, "{shape:?} {ray:?} {hit:?}");
    }
}

#[test]
fn every_pair_is_as_deep_as_projections_say() {
    let mut random = Random::new(3);
    for round in 0..KINDS * KINDS * 100 {
        let [a, b] =
            [round % KINDS, round / KINDS % KINDS].map(|kind| any_shape(&mut random, kind, round % 2 == 0));
        let depth_along = |way: Vec3| reach(&b, way) + reach(&a, -way);
        let depth = least_over_directions(&mut random, depth_along);
        // One search may end in a hollow that is not the lowest.
        let mut is_shallow =
            || depth < 0.03 || (0..50).any(|_| least_over_directions(&mut random, depth_along) < 0.03);
        let push = a.push_out(&b);
        assert_eq!([a.overlaps(&b), b.overlaps(&a)], [push.is_some(); 2], "{a:?} {b:?}");
        let Some(push) = push else {
            assert!(is_shallow(), "{a:?} {b:?} are {depth} deep");
            continue;
        };
        assert!(push.length() < depth + 2e-4, "{a:?} {b:?}: {push} is more than {depth}");
        if push.length() > 1e-5 {
            assert!((depth_along(push.normalize()) - push.length()).abs() < 1e-4, "{a:?} {b:?} {push}");
        } else {
            assert!(is_shallow(), "{a:?} {b:?} are {depth} deep");
        }
    }
}

#[test]
fn planes_push_shapes_to_the_nearer_side() {
    let mut random = Random::new(4);
    for round in 0..1000 {
        let shape = any_shape(&mut random, round % KINDS, false);
        let plane = Plane::new(random.direction3(), random.direction3());
        let (up, down) =
            (reach(&shape, -plane.normal) + plane.offset, reach(&shape, plane.normal) - plane.offset);
        let expected = (up.min(down) >= 0.0).then_some(plane.normal * if up <= down { up } else { -down });
        assert_eq!(plane.overlaps(&shape), expected.is_some());
        assert!(shape.push_out(plane).unwrap_or_default().abs_diff_eq(expected.unwrap_or_default(), 1e-5));
        assert!(plane.contains(plane.nearest_point(random.direction3() * 100.0)));
    }
    let others = [Plane::new(Vec3::Y, Vec3::NEG_Y), Plane::GROUND, Plane::new(Vec3::Y, Vec3::X)];
    assert_eq!(others.map(|other| other.push_out(Plane::GROUND)), [None, Some(Vec3::ZERO), Some(Vec3::ZERO)]);
}

#[test]
fn shapes_on_one_axis_or_far_from_the_origin_part_exactly() {
    for at in [Vec3::ZERO, Vec3::splat(8192.0)] {
        let pillar = Cylinder::new(at - Vec3::Y * 5.0, at + Vec3::Y * 5.0, 1.0);
        let ball = Sphere::new(at, 0.5);
        let rod = Capsule3::new(pillar.start, pillar.end, 0.25);
        let pushes = [pillar.push_out(pillar), ball.push_out(pillar), ball.push_out(ball), rod.push_out(rod)];
        for (push, expected) in pushes.into_iter().zip([2.0, 1.5, 1.0, 0.5]) {
            assert!((push.unwrap().length() - expected).abs() < 1e-5, "{push:?} {expected}");
        }
    }
}

#[test]
fn hulls_are_closed_and_hold_their_points() {
    let mut random = Random::new(5);
    for round in 0..400 {
        let turn = Quat::from_axis_angle(random.direction3(), random.angle());
        let mut point = || match round % 4 {
            0 => random.direction3(),
            1 => Vec3::from([(); 3].map(|_| random.range(0..4) as f32)),
            2 => turn * Vec3::from([(); 3].map(|_| random.range(0..4) as f32)),
            _ => turn * random.direction2().extend(random.range(0..2) as f32),
        };
        let points: Vec<Vec3> = (0..150).map(|_| point()).collect();
        let hull = ConvexHull::around(points.iter().copied());
        assert_eq!(hull.triangles().len(), 2 * hull.corners().len() - 4, "Euler's formula");
        assert!(points.iter().all(|&point| hull.contains(point)), "{round}");
        for triangle in hull.triangles() {
            assert!(
                points.iter().all(|&point| triangle.normal().dot(point - triangle.corners[0]) < 1e-5),
                "{round}"
            );
        }
    }
}

#[test]
fn flat_hulls_are_hit_and_mirrored_ones_face_out() {
    let square = ConvexHull::around(Rect::UNIT.corners().map(|corner| corner.extend(0.0)));
    let hit = square.cast_ray(Ray3::new(vec3(0.5, 0.5, 2.0), Vec3::NEG_Z));
    assert_eq!((square.triangles().len(), hit.map(|hit| hit.distance)), (2, Some(2.0)));

    let cube = ConvexHull::around(Aabb::centered(Vec3::ZERO, Vec3::ONE).corners());
    let mirrored = cube.placed(Transform::IDENTITY.scaled(vec3(-2.0, 1.0, 1.0)));
    assert!(mirrored.contains(Vec3::X));
    assert!(mirrored.triangles().iter().all(|face| face.normal().dot(face.corners[0]) > 0.0));
}

#[test]
fn broken_shapes_hold_nothing() {
    let all = Sphere::new(Vec3::ZERO, 100.0);
    let broken: [AnyShape3; 6] = [
        Aabb::EMPTY.into(),
        Sphere::new(Vec3::ZERO, -1.0).into(),
        Capsule3::new(Vec3::NAN, Vec3::ZERO, 1.0).into(),
        Cylinder::new(Vec3::ZERO, Vec3::Y, f32::INFINITY).into(),
        OrientedBox::new(Vec3::ZERO, Vec3::ONE, Quat::NAN).into(),
        ConvexHull::around([Vec3::NAN]).into(),
    ];
    for shape in broken {
        assert!(!shape.contains(Vec3::ZERO) && !shape.overlaps(all) && all.push_out(&shape).is_none());
        assert_eq!(shape.nearest_point(Vec3::X), Vec3::X);
        assert_eq!(shape.cast_ray(Ray3::new(Vec3::X, -Vec3::X)), None);
    }
    assert!(!ConvexHull::around([Vec3::X, Vec3::Y, Vec3::Z, Vec3::ZERO]).contains(Vec3::NAN));
}
