use fusee_math::{Curve, Random, Vec2, Vec3, vec2};

fn any_points(random: &mut Random, count: usize) -> Vec<Vec3> {
    (0..count).map(|_| random.direction3() * random.range(0.1..10.0)).collect()
}

/// De Casteljau's construction, of any degree.
fn by_repeated_blends(points: &[Vec3], t: f32) -> Vec3 {
    let fewer: Vec<_> = points.windows(2).map(|pair| pair[0].lerp(pair[1], t)).collect();
    if fewer.is_empty() { points[0] } else { by_repeated_blends(&fewer, t) }
}

/// Barry and Goldman's pyramid, with centripetal knots.
fn by_pyramid(points: [Vec3; 4], fraction: f32) -> Vec3 {
    let mut knots = [0.0; 4];
    (1..4)
        .for_each(|index| knots[index] = knots[index - 1] + points[index].distance(points[index - 1]).sqrt());
    let t = knots[1] + (knots[2] - knots[1]) * fraction;
    let mix = |a: Vec3, b, from: usize, to: usize| a.lerp(b, (t - knots[from]) / (knots[to] - knots[from]));
    let [a, b, c] = [0, 1, 2].map(|index| mix(points[index], points[index + 1], index, index + 1));
    mix(mix(a, b, 0, 2), mix(b, c, 1, 3), 1, 2)
}

#[test]
fn bezier_spans_of_each_degree_match_de_casteljau() {
    let mut random = Random::new(1);
    for count in (5..=7).cycle().take(300) {
        let (points, t) = (any_points(&mut random, count), random.fraction());
        let curve = Curve::bezier(points.clone());
        assert_eq!(curve.spans(), 2);
        assert!(curve.point(t).distance(by_repeated_blends(&points[..4], t)) < 1e-4);
        assert!(curve.point(1.0 + t).distance(by_repeated_blends(&points[3..], t)) < 1e-4);
    }
}

#[test]
fn a_hermite_curve_can_be_any_cubic() {
    let (cubic, slope) = (|t: f32| vec2(t * t * t - t, t * t), |t: f32| vec2(3.0 * t * t - 1.0, 2.0 * t));
    let curve = Curve::hermite([0.0, 1.0, 2.0].map(|t| (cubic(t), slope(t))));
    for t in [0.0, 0.3, 1.0, 1.8, 2.0] {
        assert!(curve.point(t).distance(cubic(t)) < 1e-5 && curve.tangent(t).distance(slope(t)) < 1e-5);
    }
}

#[test]
fn catmull_rom_matches_the_pyramid_and_passes_its_points() {
    let mut random = Random::new(2);
    for _ in 0..300 {
        let (points, t) = (any_points(&mut random, 5), random.fraction());
        let (open, closed) = (Curve::catmull_rom(points.clone()), Curve::closed_catmull_rom(points.clone()));
        let expected = |places: [usize; 4]| by_pyramid(places.map(|place| points[place]), t);
        assert!(open.point(1.0 + t).distance(expected([0, 1, 2, 3])) < 1e-3);
        assert!(closed.point(t - 1.0).distance(expected([3, 4, 0, 1])) < 1e-3);
        let mirrored = [points[0] * 2.0 - points[1], points[0], points[1], points[2]];
        assert!(open.point(t).distance(by_pyramid(mirrored, t)) < 1e-3);
        assert!((0..5).all(|index| open.point(index as f32) == points[index]));
        assert_eq!((open.point(9.0), open.point_along(1e9)), (points[4], points[4]));
    }
}

#[test]
fn distances_match_a_fine_polyline() {
    let mut random = Random::new(3);
    for round in 0..60 {
        let points = any_points(&mut random, 7);
        let curve = if round % 2 == 0 { Curve::bezier(points) } else { Curve::closed_catmull_rom(points) };
        let mut walked = 0.0;
        for step in 1..=curve.spans() * 1000 {
            let [from, to] = [step - 1, step].map(|step| curve.point(step as f32 / 1000.0));
            walked += f64::from(from.distance(to));
            if step % 37 == 0 {
                assert!(curve.point_along(walked as f32).distance(to) < 1e-3);
                assert!(curve.tangent_along(walked as f32).dot((to - from).normalize()) > 0.99);
            }
        }
        assert!((curve.length() / walked as f32 - 1.0).abs() < 1e-4);
    }
}

#[test]
fn speed_is_even_where_the_parameter_stalls() {
    let eased = Curve::bezier([Vec2::ZERO, Vec2::ZERO, Vec2::X * 10.0, Vec2::X * 10.0]);
    for distance in [0.0, 1e-4, 0.01, 3.0, 9.99, 10.0] {
        assert!((eased.point_along(distance).x - distance).abs() < 1e-5);
        assert!(eased.tangent_along(distance).distance(Vec2::X) < 1e-6);
    }
}

#[test]
fn repeated_lone_and_missing_points_give_sane_answers() {
    let repeats =
        Curve::catmull_rom([Vec2::ZERO, Vec2::ZERO, Vec2::Y, Vec2::Y, Vec2::Y * 2.0, Vec2::Y * 2.0]);
    for distance in [0.0, 0.5, 1.0, 2.0] {
        assert!(repeats.point_along(distance).distance(Vec2::Y * distance) < 1e-5);
        assert!(repeats.tangent_along(distance).distance(Vec2::Y) < 1e-6);
    }
    for (points, only) in [(vec![], Vec2::ZERO), (vec![Vec2::ONE], Vec2::ONE)] {
        let keys = Curve::hermite(points.iter().map(|&point| (point, Vec2::X)));
        let others =
            [Curve::bezier, Curve::catmull_rom, Curve::closed_catmull_rom].map(|make| make(points.clone()));
        for curve in others.into_iter().chain([keys]) {
            for at in [-1.0, 0.5, f32::INFINITY, f32::NAN] {
                assert_eq!((curve.point(at), curve.point_along(at), curve.length()), (only, only, 0.0));
                assert_eq!((curve.tangent(at), curve.tangent_along(at)), (Vec2::ZERO, Vec2::ZERO));
            }
        }
    }
    assert!(Curve::catmull_rom([Vec2::NAN, Vec2::X]).point_along(1.0).is_nan());
}

#[test]
fn a_restored_curve_is_measured_again() {
    let curve = Curve::closed_catmull_rom(any_points(&mut Random::new(4), 4));
    let restored: Curve<Vec3> = postcard::from_bytes(&postcard::to_allocvec(&curve).unwrap()).unwrap();
    assert_eq!(restored, curve);
    assert!(restored.point_along(curve.length() + 1.0).distance(curve.point_along(1.0)) < 1e-4);
}
