//! The reference for each shape is a dense list of points on its edge, and a plain formula for its inside.

use std::f32::consts::{PI, TAU};

use fusee_math::*;

const KINDS: u32 = 7;

/// Half of the draws are on a coarse lattice, which makes ties, parallel edges and shapes with no size common.
fn number(random: &mut Random, is_coarse: bool, from: f32, to: f32) -> f32 {
    if is_coarse { random.range(from..=to).round() } else { random.range(from..to) }
}

fn any_shape(random: &mut Random, kind: u32, is_coarse: bool) -> AnyShape2 {
    let [a, b, c, d, e] = [(); 5].map(|_| Vec2::from([(); 2].map(|_| number(random, is_coarse, -2.0, 2.0))));
    let radius = number(random, is_coarse, 0.0, 2.0);
    let angle = number(random, is_coarse, 0.0, 4.4) * PI / 4.0;
    match kind {
        0 => Rect { min: a.min(b), max: a.max(b) }.into(),
        1 => OrientedRect::new(a, b.abs() * 2.0, angle).into(),
        2 => Disc::new(a, radius).into(),
        3 => Sector::new(a, radius * 1.5, b, angle).into(),
        4 => Capsule2::new(a, b, radius / 2.0).into(),
        5 => ConvexPolygon::around([a, b, c, d, e].into_iter().take(random.range(1..=5))).into(),
        _ => HalfPlane::new(a, b).into(),
    }
}

fn edge_points(shape: &AnyShape2) -> Vec<Vec2> {
    let line = |from: Vec2, to: Vec2| (0..=100).map(move |step| from.lerp(to, step as f32 / 100.0));
    let arc = |center: Vec2, radius: f32, middle: f32, half: f32| {
        (-200..=200).map(move |step| center + Vec2::from_angle(middle + half * step as f32 / 200.0) * radius)
    };
    let ring = |corners: &[Vec2]| {
        (0..corners.len()).flat_map(|at| line(corners[at], corners[(at + 1) % corners.len()])).collect()
    };
    match shape {
        AnyShape2::Rect(rect) => ring(&rect.corners()),
        AnyShape2::OrientedRect(rect) => {
            let place = |corner| rect.center + Mat2::from_angle(rect.rotation) * corner;
            ring(&Rect::centered(Vec2::ZERO, rect.size).corners().map(place))
        }
        AnyShape2::ConvexPolygon(polygon) => ring(polygon.corners()),
        AnyShape2::Disc(disc) => arc(disc.center, disc.radius, 0.0, PI).collect(),
        &AnyShape2::Sector(Sector { center, radius, direction, half_angle }) => {
            let middle = direction.normalize_or(Vec2::X).to_angle();
            let rim: Vec<_> = arc(center, radius, middle, half_angle.min(PI)).collect();
            line(center, rim[0]).chain(line(center, rim[400])).chain(rim).collect()
        }
        &AnyShape2::Capsule2(Capsule2 { start, end, radius }) => {
            let aside = (end - start).perp().normalize_or_zero() * radius;
            let sides = line(start + aside, end + aside).chain(line(start - aside, end - aside));
            sides.chain(arc(start, radius, 0.0, PI)).chain(arc(end, radius, 0.0, PI)).collect()
        }
        AnyShape2::HalfPlane(half) => (-500..500)
            .map(|step| half.normal * half.offset + half.normal.perp() * step as f32 / 50.0)
            .collect(),
    }
}

fn is_inside(shape: &AnyShape2, point: Vec2) -> bool {
    match shape {
        AnyShape2::Rect(rect) => point.clamp(rect.min, rect.max) == point,
        AnyShape2::OrientedRect(rect) => {
            (Mat2::from_angle(-rect.rotation) * (point - rect.center)).abs().cmple(rect.size / 2.0).all()
        }
        AnyShape2::ConvexPolygon(polygon) => {
            let corners = polygon.corners();
            let area = |at: usize| signed_area(&[corners[at], corners[(at + 1) % corners.len()], point]);
            (0..corners.len()).all(|at| area(at) > 0.0)
        }
        AnyShape2::Disc(disc) => point.distance(disc.center) <= disc.radius,
        AnyShape2::Sector(sector) => {
            let (offset, facing) = (point - sector.center, sector.direction.normalize_or(Vec2::X));
            offset.length() <= sector.radius
                && atan2(facing.perp_dot(offset), facing.dot(offset)).abs() <= sector.half_angle
        }
        &AnyShape2::Capsule2(Capsule2 { start, end, radius }) => {
            (0..=400).any(|step| start.lerp(end, step as f32 / 400.0).distance(point) <= radius)
        }
        AnyShape2::HalfPlane(half) => half.normal.dot(point) <= half.offset,
    }
}

fn moved(shape: &AnyShape2, by: Vec2) -> AnyShape2 {
    match shape.clone() {
        AnyShape2::Rect(rect) => Rect { min: rect.min + by, max: rect.max + by }.into(),
        AnyShape2::OrientedRect(rect) => OrientedRect { center: rect.center + by, ..rect }.into(),
        AnyShape2::ConvexPolygon(polygon) => polygon.placed(by, 0.0).into(),
        AnyShape2::Disc(disc) => Disc::new(disc.center + by, disc.radius).into(),
        AnyShape2::Sector(sector) => Sector { center: sector.center + by, ..sector }.into(),
        AnyShape2::Capsule2(old) => Capsule2::new(old.start + by, old.end + by, old.radius).into(),
        AnyShape2::HalfPlane(half) => HalfPlane { offset: half.offset + half.normal.dot(by), ..half }.into(),
    }
}

#[test]
fn nearest_points_match_sampling() {
    let mut random = Random::new(1);
    for round in 0..3000 {
        let shape = any_shape(&mut random, round % KINDS, round % 2 == 0);
        let point = random.point_in(Rect::new(-3.0, -3.0, 6.0, 6.0));
        let to_edge = edge_points(&shape).iter().map(|at| at.distance(point)).fold(f32::MAX, f32::min);
        let expected = if is_inside(&shape, point) { 0.0 } else { to_edge };
        let nearest = shape.nearest_point(point);
        assert!((-1e-5..0.03).contains(&(expected - nearest.distance(point))), "{shape:?} {point}");
        assert!(shape.contains(nearest), "{shape:?} {point}");
        assert!(to_edge < 0.03 || shape.contains(point) == is_inside(&shape, point), "{shape:?} {point}");
    }
}

#[test]
fn rays_stop_where_marching_does() {
    let mut random = Random::new(2);
    for round in 0..6000 {
        let shape = any_shape(&mut random, round % KINDS, round % 2 == 0);
        let ray = Ray2::through(random.direction2() * random.range(0.0..5.0), random.direction2());
        let gap = |at: Vec2| shape.nearest_point(at).distance(at);
        let hit = shape.cast_ray(ray);
        let end = hit.map_or(20.0, |hit| hit.distance.min(20.0) - 0.01);
        let mut distance = 0.0;
        while distance < end {
            assert!(gap(ray.at(distance)) > 0.0, "{shape:?} {ray:?} passed through");
            distance += gap(ray.at(distance)).max(1e-4);
        }
        let Some(hit) = hit.filter(|hit| hit.distance < 20.0) else { continue };
        assert!(gap(hit.point) < 1e-5, "{shape:?} {ray:?}");
        assert!(hit.point.distance(ray.at(hit.distance)) < 1e-5, "{shape:?} {ray:?}");
        let rise = gap(hit.point + hit.normal * 1e-3);
        assert!(hit.distance == 0.0 || (rise - 1e-3).abs() < 1e-5, "{shape:?} {ray:?} {hit:?}");
    }
}

#[test]
fn every_pair_overlaps_as_sampling_says_and_is_pushed_out_the_shortest_way() {
    let mut random = Random::new(3);
    for round in 0..KINDS * KINDS * 60 {
        let kinds = [round % KINDS, round / KINDS % KINDS];
        let [a, b] = kinds.map(|kind| any_shape(&mut random, kind, round % 2 == 0));
        if kinds == [6, 6] {
            continue;
        }
        let gap = |a: &AnyShape2, b: &AnyShape2| {
            let gaps = |a, b: &AnyShape2| {
                edge_points(a).iter().map(|&at| b.nearest_point(at).distance(at)).fold(f32::MAX, f32::min)
            };
            gaps(a, b).min(gaps(b, a))
        };
        assert_eq!((a.overlaps(&b), b.overlaps(&a)), (a.push_out(&b).is_some(), a.push_out(&b).is_some()));
        let Some(push) = a.push_out(&b) else {
            assert!(
                gap(&a, &b) > 0.0
                    || Vec2::AXES
                        .iter()
                        .any(|&axis| [1e-5, -1e-5].iter().any(|&by| moved(&a, axis * by).overlaps(&b))),
                "{a:?} {b:?}"
            );
            continue;
        };
        assert!(gap(&a, &b) < 0.03, "{a:?} {b:?}");
        assert!((b.push_out(&a).unwrap().length() - push.length()).abs() < 1e-5, "{a:?} {b:?}");
        let around =
            |radius: f32| (0..90).map(move |step| Vec2::from_angle(step as f32 * TAU / 90.0) * radius);
        assert!(around(2e-3).any(|nudge| !moved(&a, push + nudge).overlaps(&b)), "{a:?} {b:?} {push}");
        for part in [0.5, 0.99].into_iter().filter(|_| push.length() > 1e-3) {
            assert!(
                around(push.length() * part).all(|less| moved(&a, less).overlaps(&b)),
                "{a:?} {b:?} {push}"
            );
        }
    }
}

#[test]
fn a_disc_settles_in_the_notch_of_a_wide_sector() {
    let mouth = Sector::new(Vec2::ZERO, 10.0, Vec2::NEG_X, PI * 0.75);
    assert!(!mouth.overlaps(Disc::new(vec2(2.0, 0.0), 1.0)));
    let push = Disc::new(vec2(1.0, 0.0), 1.0).push_out(mouth).unwrap();
    assert!(push.abs_diff_eq(vec2(2.0_f32.sqrt() - 1.0, 0.0), 1e-6), "{push}");
}

#[test]
fn half_planes_part_only_if_they_face_each_other() {
    let floor = HalfPlane::new(Vec2::ZERO, Vec2::Y);
    let others = [(1.0, Vec2::NEG_Y), (-2.0, Vec2::NEG_Y), (1.0, Vec2::X)];
    let pushes = others.map(|(y, normal)| HalfPlane::new(vec2(0.0, y), normal).push_out(floor));
    assert_eq!(pushes, [None, Some(vec2(0.0, 2.0)), Some(Vec2::ZERO)]);
}

#[test]
fn broken_shapes_hold_nothing() {
    let all = Disc::new(Vec2::ZERO, 100.0);
    let broken: [AnyShape2; 5] = [
        Disc::new(Vec2::ZERO, -1.0).into(),
        Capsule2::new(Vec2::NAN, Vec2::ZERO, 1.0).into(),
        Sector::new(Vec2::ZERO, 1.0, Vec2::X, f32::NAN).into(),
        OrientedRect::new(Vec2::ZERO, Vec2::ONE, f32::INFINITY).into(),
        ConvexPolygon::around([Vec2::NAN]).into(),
    ];
    for shape in broken {
        assert!(!shape.contains(Vec2::ZERO) && !shape.overlaps(all) && all.push_out(&shape).is_none());
        assert_eq!(shape.nearest_point(Vec2::X), Vec2::X);
        assert_eq!(shape.cast_ray(Ray2::new(Vec2::X, -Vec2::X)), None);
    }
    assert!(!all.contains(Vec2::NAN) && !all.contains(Vec2::INFINITY));
}

#[test]
fn rects_answer_alike_by_value_and_by_reference() {
    let (inverted, endless) = (Rect::UNIT.grown(-1.0), Rect { min: Vec2::ZERO, max: Vec2::INFINITY });
    assert_eq!(
        [inverted.nearest_point(Vec2::ONE), Shape2::nearest_point(&inverted, Vec2::ONE)],
        [Vec2::ZERO; 2]
    );
    assert!(!Shape2::contains(&Rect::UNIT, Vec2::splat(1.0_f32.next_up())));
    assert!(endless.overlaps(Rect::UNIT) && inverted.overlaps(Rect::UNIT));
}

#[test]
fn a_polygon_keeps_only_its_corners_and_survives_a_snapshot() {
    let lattice = (0..25).map(|index| vec2((index % 5) as f32, (index / 5) as f32));
    let polygon = ConvexPolygon::around(lattice);
    assert_eq!(polygon.corners(), Rect::new(0.0, 0.0, 4.0, 4.0).corners());
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&polygon).unwrap()), Ok(polygon));
}
