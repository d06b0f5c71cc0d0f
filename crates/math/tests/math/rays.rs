use fusee_math::{Aabb, Hit3, Mat3, Plane, Random, Ray3, Sphere, Triangle, Vec3, vec3};

const CUBE: Aabb = Aabb { min: Vec3::NEG_ONE, max: Vec3::ONE };
const BALL: Sphere = Sphere::new(Vec3::ZERO, 1.0);
const WEDGE: Triangle = Triangle::new(Vec3::ZERO, Vec3::Z, Vec3::X);

fn any_point(random: &mut Random, reach: f32) -> Vec3 {
    random.direction3() * random.range(0.0..reach)
}

/// Steps along the ray by the gap that is left to the shape, until there is none.
fn march(ray: Ray3, gap: impl Fn(Vec3) -> f32) -> Option<f32> {
    let mut distance = 0.0;
    while distance < 50.0 {
        match gap(ray.at(distance)) {
            ..1e-5 => return Some(distance),
            step => distance += step,
        }
    }
    None
}

fn assert_agrees_with_marching(ray: Ray3, hit: Option<Hit3>, gap: impl Fn(Vec3) -> f32) {
    let marched = march(ray, &gap);
    assert_eq!(hit.is_some(), marched.is_some(), "{ray:?}");
    let Some((hit, marched)) = hit.zip(marched) else { return };
    assert!((hit.distance - marched).abs() < 5e-3 && hit.point.distance(ray.at(hit.distance)) < 1e-5);
    if marched == 0.0 {
        assert!(hit.distance == 0.0 && hit.normal.distance(-ray.direction) < 1e-6);
    } else {
        assert!((gap(hit.point + hit.normal) - 1.0).abs() < 1e-4, "the normal leads straight away");
    }
}

#[test]
fn solids_are_hit_where_marching_meets_them() {
    let mut random = Random::new(1);
    for _ in 0..2000 {
        let ray = Ray3::through(any_point(&mut random, 5.0), any_point(&mut random, 2.0));
        let ball = Sphere::new(any_point(&mut random, 1.0), random.range(0.1..2.0));
        assert_agrees_with_marching(ray, ball.cast_ray(ray), |at| at.distance(ball.center) - ball.radius);
        let block = Aabb::around([(); 3].map(|_| any_point(&mut random, 3.0)));
        assert_agrees_with_marching(ray, block.cast_ray(ray), |at| {
            at.distance(at.clamp(block.min, block.max))
        });
    }
}

#[test]
fn flat_shapes_are_hit_where_a_linear_system_says() {
    let mut random = Random::new(2);
    for _ in 0..5000 {
        let ray = Ray3::through(any_point(&mut random, 5.0), any_point(&mut random, 1.0));
        let [a, b, c] = [(); 3].map(|_| random.direction3() * 2.0);
        let system = Mat3::from_cols(b - a, c - a, -ray.direction);
        if system.determinant().abs() < 0.1 {
            continue;
        }
        let [u, v, distance] = (system.inverse() * (ray.origin - a)).to_array();
        let (triangle, weights) = (Triangle::new(a, b, c), vec3(1.0 - u - v, u, v));
        let on_plane = Plane::new(a, (b - a).cross(c - a)).cast_ray(ray);
        assert_eq!(on_plane.is_some(), distance > 0.0);
        assert_eq!(triangle.cast_ray(ray).is_some(), distance > 0.0 && weights.min_element() > 0.0);
        if let Some(((hit, found), on_plane)) = triangle.cast_ray_with_weights(ray).zip(on_plane) {
            assert!((hit.distance - distance).abs() < 1e-3 && found.distance(weights) < 1e-3);
            assert!(hit.point.distance(on_plane.point) < 1e-3 && hit.normal.distance(on_plane.normal) < 1e-4);
            assert!(hit.normal.dot(ray.direction) < 0.0);
        }
    }
}

#[test]
fn no_ray_slips_through_an_edge_or_a_corner() {
    let mut random = Random::new(3);
    for _ in 0..5000 {
        let hub = any_point(&mut random, 10.0);
        let rim =
            [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|way| hub + way + any_point(&mut random, 0.2));
        let fan = [0, 1, 2, 3].map(|index| Triangle::new(hub, rim[index], rim[(index + 1) % 4]));
        for target in [hub, hub.lerp(rim[0], random.range(0.0..0.9))] {
            let ray = Ray3::through(target + Vec3::Y * 9.0 + random.direction3(), target);
            assert!(fan.iter().any(|triangle| triangle.cast_ray(ray).is_some()));
        }
    }
}

#[test]
fn a_ray_along_a_face_hits_a_box_but_not_a_flat_shape() {
    let ray = Ray3::new(vec3(-3.0, 0.0, 0.25), Vec3::X);
    let slab = Aabb { min: Vec3::ZERO, max: vec3(1.0, 0.0, 1.0) };
    let hit = Hit3 { distance: 3.0, point: vec3(0.0, 0.0, 0.25), normal: Vec3::NEG_X };
    assert_eq!(slab.cast_ray(ray), Some(hit));
    assert_eq!(Plane::GROUND.cast_ray(ray), None);
    assert_eq!(WEDGE.cast_ray(ray), None);
}

#[test]
fn distances_count_in_lengths_of_the_direction() {
    let ray = Ray3 { origin: vec3(0.0, 5.0, 0.0), direction: Vec3::NEG_Y * 2.0 };
    let hits = [CUBE.cast_ray(ray), BALL.cast_ray(ray), Plane::GROUND.cast_ray(ray), WEDGE.cast_ray(ray)];
    assert_eq!(hits.map(|hit| hit.unwrap().distance), [2.0, 2.0, 2.5, 2.5]);
}

#[test]
fn a_small_ball_far_away_keeps_its_outline() {
    let ball = Sphere::new(Vec3::Z * 1e5, 0.01);
    let hits = |x| ball.cast_ray(Ray3::new(Vec3::X * x, Vec3::Z)).is_some();
    assert!(hits(0.0099) && !hits(0.0101));
}

#[test]
fn broken_rays_and_shapes_hit_nothing() {
    let down = Ray3::new(Vec3::Y * 3.0, Vec3::NEG_Y);
    for bad in [Vec3::NAN, Vec3::INFINITY, vec3(0.0, f32::NEG_INFINITY, 0.0)] {
        for ray in
            [Ray3 { origin: bad, ..down }, Ray3 { direction: bad, ..down }, Ray3::new(Vec3::ZERO, Vec3::ZERO)]
        {
            let hits =
                [CUBE.cast_ray(ray), BALL.cast_ray(ray), Plane::GROUND.cast_ray(ray), WEDGE.cast_ray(ray)];
            assert_eq!(hits, [None; 4], "{ray:?}");
        }
        assert_eq!(Sphere::new(bad, 1.0).cast_ray(down), None);
        assert_eq!(Triangle::new(bad, Vec3::X, Vec3::Z).cast_ray(down), None);
    }
    assert_eq!(Aabb::EMPTY.cast_ray(down), None);
    assert_eq!(Aabb { min: Vec3::NAN, ..CUBE }.cast_ray(down), None);
    assert_eq!(Sphere::new(Vec3::ZERO, -1.0).cast_ray(down), None);
    assert_eq!(Triangle::new(Vec3::NEG_X, Vec3::ZERO, Vec3::X).cast_ray(down), None);
    assert_eq!(Sphere::new(Vec3::ZERO, 0.0).cast_ray(down).unwrap().normal, Vec3::Y);
}
