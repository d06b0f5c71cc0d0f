use fusee_assets::Assets;
use fusee_math::{Aabb, Random, Ray3, Triangle, UVec2, Vec2, Vec3, Vec3Swizzles, uvec2, vec2, vec3};
use fusee_terrain::{Ground, Terrain};

use crate::support::*;

/// Grounds of each size: two unedited, and two with a pit and a mound.
fn grounds() -> impl Iterator<Item = (Ground, Random)> {
    let assets = Assets::default();
    SIZES.into_iter().cycle().zip(0..24).map(move |(size, seed)| {
        let mut random = Random::new(seed);
        let mut terrain = rough(&assets, size, &mut random);
        for depth in [40.0, -40.0].into_iter().filter(|_| seed >= 12) {
            let center = random.point_in(terrain.ground(&assets).area());
            terrain.dig_crater(&assets, center, 9.0, depth);
        }
        (terrain.ground(&assets), random)
    })
}

fn all_triangles(ground: &Ground) -> Vec<Triangle> {
    let cells = samples(ground).filter(|cell| (cell + 1).cmplt(ground.size()).all());
    cells.flat_map(|cell| ground.triangles(cell)).collect()
}

#[test]
fn a_plane_has_its_own_height_and_normal_everywhere() {
    let (assets, mut random) = (Assets::default(), Random::new(1));
    for scale in [1.0, 0.25, -2.0, 0.0] {
        let (origin, spacing, rise) = (vec3(-40.0, 7.0, 13.0), vec2(0.7, 2.3), vec2(0.5, -1.25));
        let ground = plane(&assets, rise).at(origin).spacing(spacing).height_scale(scale).ground(&assets);
        let gradient = rise * scale / spacing;
        let normal = vec3(-gradient.x, 1.0, -gradient.y).normalize();
        assert!(ground.area().max.abs_diff_eq(vec2(4.8, 160.2), 1e-4));
        for place in (0..200).map(|_| random.point_in(ground.area())) {
            assert_near(ground.height(place), 7.0 + gradient.dot(place - vec2(-40.0, 13.0)), 2e-4);
            assert!(ground.normal(place).abs_diff_eq(normal, 1e-4));
            assert!(ground.smooth_normal(place).abs_diff_eq(normal, 1e-4));
        }
    }
}

#[test]
fn the_height_at_a_sample_is_exactly_its_value() {
    let assets = Assets::default();
    for size in SIZES {
        let slope = Slope { size, rise: Vec2::ONE, bumps: 900.0 };
        let terrain = Terrain::new(assets.generate(slope)).at(vec3(-1234.5, 0.0, 0.1));
        let ground = terrain.spacing(vec2(22.7, 30.9)).ground(&assets);
        samples(&ground).for_each(|at| assert_eq!(ground.height(ground.place_of(at)), slope.value(at)));
    }
}

#[test]
fn heights_and_normals_are_those_of_the_triangles() {
    for (ground, mut random) in grounds() {
        for triangle in all_triangles(&ground).into_iter().step_by(7) {
            let weights = Vec3::from_array([(); 3].map(|()| random.range(0.05..1.0)));
            let [a, b, c] = triangle.corners;
            let point = (a * weights.x + b * weights.y + c * weights.z) / weights.element_sum();
            let place = point.xz();
            assert_near(ground.height(place), point.y, 3e-3);
            assert!(triangle.normal().y > 0.0 && ground.normal(place).abs_diff_eq(triangle.normal(), 1e-3));
        }
    }
}

#[test]
fn beyond_the_edge_all_is_as_at_the_nearest_place() {
    for (ground, mut random) in grounds() {
        let area = ground.area();
        let around = (0..50).map(|_| random.point_in(area.grown(300.0)));
        for place in around.chain([Vec2::INFINITY, Vec2::MIN, vec2(f32::NEG_INFINITY, f32::MAX)]) {
            let nearest = place.clamp(area.min, area.max);
            assert_eq!(ground.height(place), ground.height(nearest));
            assert_eq!(ground.normal(place), ground.normal(nearest));
            assert_eq!(ground.smooth_normal(place), ground.smooth_normal(nearest));
            assert_eq!(ground.cover(place), ground.cover(nearest));
        }
        assert_eq!(ground.height(Vec2::NAN), ground.sample(UVec2::ZERO));
        assert_eq!(ground.cover(Vec2::NAN), ground.cover(area.min));
        assert!(ground.normal(Vec2::NAN).is_normalized());
        assert_eq!(ground.sample(UVec2::MAX), ground.height(area.max));
    }
}

#[test]
fn the_bounds_are_tight_until_it_is_reshaped_and_hold_it_always() {
    for (index, (ground, _)) in grounds().enumerate() {
        let tight = Aabb::around(samples(&ground).map(|at| ground.point(ground.place_of(at))));
        let bounds = ground.bounds();
        assert!(bounds.min.cmple(tight.min).all() && bounds.max.cmpge(tight.max).all());
        assert!(index >= 12 || bounds == tight, "{bounds:?} is not {tight:?}");
    }
}

#[test]
fn the_bounds_of_a_block_hold_its_triangles() {
    for (ground, _) in grounds() {
        for cell in samples(&ground).step_by(5) {
            let corners = ground.triangles(cell).map(|triangle| triangle.corners).concat();
            if (cell + 1).cmplt(ground.size()).all() {
                for level in [0, 3, 5, 6, 9, 31] {
                    let Aabb { min, max } = ground.block_bounds(level, cell >> level).unwrap();
                    assert!(corners.iter().all(|corner| corner.clamp(min, max) == *corner));
                }
            } else {
                assert_eq!(ground.block_bounds(0, cell), None);
            }
        }
    }
}

/// Rays from above, below and outside: in any direction, level, grazing, and along the lines of the grid.
fn random_ray(ground: &Ground, random: &mut Random) -> Ray3 {
    let target = ground.point(random.point_in(ground.area().grown(1.0)));
    let inner = uvec2(random.range(0..ground.size().x), random.range(0..ground.size().y));
    let (line, any) = (ground.place_of(inner), random.direction3());
    let (target, direction) = match random.range(0..7) {
        0 => (target, any.with_y(0.0)),
        1 => (target, any.with_y(any.y * 0.02)),
        2 => (target.with_x(line.x), any.with_x(0.0)),
        3 => (target.with_z(line.y), any.with_z(0.0)),
        4 => (target + random.direction3() * 30.0, any),
        _ => (target, any),
    };
    Ray3::new(target - direction.normalize() * random.range(0.1..250.0), direction)
}

/// Möller and Trumbore's test, for a triangle whose edges are moved out by `margin` of its size.
fn distance_to(triangle: &Triangle, ray: Ray3, margin: f64) -> Option<f64> {
    let ([a, b, c], direction) = (triangle.corners.map(|corner| corner.as_dvec3()), ray.direction.as_dvec3());
    let (across, start) = (direction.cross(c - a), ray.origin.as_dvec3() - a);
    let (along, scale) = (start.cross(b - a), (b - a).dot(across).recip());
    let (u, v, distance) =
        (start.dot(across) * scale, direction.dot(along) * scale, (c - a).dot(along) * scale);
    (u.min(v).min(1.0 - u - v) >= -margin && distance >= 0.0).then_some(distance)
}

#[test]
fn a_ray_meets_the_first_of_all_triangles() {
    let mut hits = 0;
    for (ground, mut random) in grounds().filter(|(ground, _)| ground.size().min_element() > 1) {
        let triangles = all_triangles(&ground);
        for ray in (0..100).map(|_| random_ray(&ground, &mut random)) {
            // Rounding may decide about what passes within a hair of an edge.
            let [earliest, latest] = [1e-3, -1e-3].map(|margin| {
                let distances = triangles.iter().filter_map(|triangle| distance_to(triangle, ray, margin));
                distances.fold(f64::INFINITY, f64::min) as f32
            });
            let hit = ground.cast_ray(ray);
            let distance = hit.map_or(f32::INFINITY, |hit| hit.distance);
            assert!((earliest - 0.05..=latest + 0.05).contains(&distance), "{ray:?}: {hit:?}, not {latest}");
            if let Some(hit) = hit {
                assert!(hit.point.abs_diff_eq(ray.at(distance), 1e-3));
                assert!(hit.normal.dot(ray.direction) <= 0.0);
                assert_near(ground.height(hit.point.xz()), hit.point.y, 0.01);
                hits += 1;
            }
        }
    }
    assert!((800..1500).contains(&hits), "{hits} of 1600 rays hit");
}

#[test]
fn no_ray_slips_through_at_a_sample_or_along_a_line_of_the_grid() {
    for (ground, mut random) in grounds() {
        let is_inner = |at: UVec2| at.min_element() > 0 && (at + 1).cmplt(ground.size()).all();
        for at in samples(&ground).filter(|&at| !is_inner(at) || (at.x + at.y) % 8 == 0) {
            let target = ground.point(ground.place_of(at));
            // This is less than any slope here.
            let lean = if is_inner(at) { random.range(-0.005..0.005) } else { 0.0 };
            for direction in [Vec3::NEG_Y, Vec3::Y, vec3(lean, -1.0, 0.0), vec3(0.0, 1.0, lean)] {
                let hit = ground.cast_ray(Ray3::new(target - direction * 100.0, direction));
                assert!(hit.is_some_and(|hit| hit.point.abs_diff_eq(target, 0.01)), "{at}: {hit:?}");
            }
        }
    }
}

#[test]
fn a_ray_that_leads_nowhere_or_past_the_edge_meets_nothing() {
    let assets = Assets::default();
    let ground = plane(&assets, Vec2::ZERO).ground(&assets);
    let above = vec3(9.0, 5.0, 9.0);
    assert_eq!(ground.cast_ray(Ray3::new(above, Vec3::NEG_Y)).map(|hit| hit.distance), Some(5.0));
    for (origin, direction) in [
        (above, Vec3::ZERO),
        (above, Vec3::NAN),
        (above, Vec3::Y),
        (above, Vec3::X),
        (Vec3::NAN, Vec3::NEG_Y),
        (Vec3::MAX, Vec3::NEG_Y),
        (above.with_y(f32::INFINITY), Vec3::NEG_Y),
        (above.with_x(64.01), Vec3::NEG_Y),
        (above.with_z(-0.01), Vec3::NEG_Y),
    ] {
        assert_eq!(ground.cast_ray(Ray3 { origin, direction }), None);
    }
}
