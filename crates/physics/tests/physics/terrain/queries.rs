use fusee_physics::dim3::rapier::parry::{query, shape::Triangle};

use super::*;

fn uneven(terrain: Terrain) -> Terrain {
    terrain.at(vec3(-31.7, 12.0, 140.3)).spacing(vec2(1.7, 0.6)).height_scale(-1.5)
}

#[test]
fn rays_and_bodies_meet_the_diagonal_that_heights_follow() {
    let (assets, mut random) = (Assets::default(), Random::new(1));
    let ground = uneven(land(&assets, Relief::Saddles, 41)).ground(&assets);
    let mut physics = world_on(&ground);
    for place in (0..500).map(|_| random.point_in(ground.area())) {
        let ray = Ray3::new(vec3(place.x, 50.0, place.y), Vec3::NEG_Y);
        let hit = physics.cast_ray(ray, 99.0, QueryFilter::new()).unwrap();
        assert_near(hit.point.y, ground.height(place), 1e-3);
        assert!(hit.normal.abs_diff_eq(ground.normal(place), 1e-4));
        assert_eq!(physics.cast_ray(ray, hit.distance - 0.01, QueryFilter::new()), None);

        let grain = SharedShape::ball(0.002);
        let hit = physics.cast_shape(&grain, ray.origin, Vec3::NEG_Y, 99.0, QueryFilter::new()).unwrap();
        assert_near(50.0 - hit.distance, ground.height(place), 0.02);
    }
    // From south-west to north-east, this cell has a groove. The other diagonal would be a ridge at 12.
    let middle = ground.place_of(uvec2(2, 2)).midpoint(ground.place_of(uvec2(3, 3)));
    let pebble = physics.add_body(dynamic(vec3(middle.x, 10.7, middle.y)), ColliderBuilder::ball(0.03));
    run(&mut physics, 90);
    assert_near(physics[pebble].translation().y, 10.55, 0.08);
}

#[test]
fn casts_and_overlaps_agree_with_a_search_of_all_triangles() {
    let (assets, mut random) = (Assets::default(), Random::new(2));
    let mut terrain = uneven(land(&assets, Relief::Hills, 40));
    terrain.dig_crater(&assets, vec2(0.0, 150.0), 5.0, 9.0);
    let ground = terrain.ground(&assets);
    let (physics, any) = (world_on(&ground), QueryFilter::new());
    let cells = (0..39 * 39).map(|index| uvec2(index % 39, index / 39));
    let triangles: Vec<_> =
        cells.flat_map(|cell| ground.triangles(cell)).map(|found| Triangle::from(found.corners)).collect();
    let (origin, mut counts) = (Vec3::ZERO.into_pose(), [0, 0]);
    for round in 0..60 {
        let size = random.range(0.2..6.0);
        let shape = [SharedShape::ball(size), SharedShape::cuboid(size, 0.5, 1.0)][round % 2].clone();
        let start =
            ground.point(random.point_in(ground.area().grown(5.0))) + Vec3::Y * random.range(0.1..9.0);
        let (pose, direction) = (start.into_pose(), random.direction3());

        let overlaps = |triangle: &Triangle| {
            query::intersection_test(&origin, triangle, &pose, &*shape).unwrap().intersecting
        };
        let is_overlapping = triangles.iter().any(overlaps);
        assert_eq!(physics.overlapping(&shape, start, any).len(), usize::from(is_overlapping));

        let cast = |triangle: &Triangle| {
            query::cast_shapes(&origin, Vec3::ZERO, triangle, &pose, direction, &*shape, Default::default())
                .unwrap()
        };
        let first = triangles.iter().filter_map(cast).map(|hit| hit.time_of_impact).fold(1e3, f32::min);
        let hit = physics.cast_shape(&shape, start, direction, f32::INFINITY, any);
        assert_near(hit.map_or(1e3, |hit| hit.distance), first, 0.02);
        counts[usize::from(is_overlapping)] += usize::from(hit.is_some());

        let nearest = triangles
            .iter()
            .map(|triangle| query::PointQuery::distance_to_local_point(triangle, start, true));
        let (_, found) = physics.rapier().query_pipeline().project_point(start, 1e3, false).unwrap();
        assert_near(found.point.distance(start), nearest.fold(1e3, f32::min), 1e-3);
    }
    assert!(counts[0] > 5 && counts[1] > 5, "{counts:?}");
}

#[test]
fn what_is_under_the_surface_is_inside_and_sensors_notice_it() {
    let assets = Assets::default();
    let (mut physics, any) = (Physics3d::new(), QueryFilter::new());
    let terrain = physics.set_terrain(&land(&assets, LEVEL, 9).ground(&assets));
    for (point, is_inside) in
        [(vec3(4.0, -9.0, 4.0), true), (vec3(4.0, 0.6, 4.0), false), (vec3(-1.0, -9.0, 4.0), false)]
    {
        assert_eq!(physics.containing(point, any) == [terrain], is_inside);
        assert_eq!(physics.overlapping(&SharedShape::ball(0.5), point, any) == [terrain], is_inside);
    }
    let probe = physics.add_body(dynamic(vec3(4.0, 2.0, 4.0)), ColliderBuilder::ball(0.5).sensor(true));
    let first = (0..60).position(|_| {
        physics.step(STEP);
        physics.began_touching(probe) == [terrain]
    });
    assert_near(first.unwrap() as f32 * DT, (2.0 * 1.5 / 9.81_f32).sqrt(), 2.0 * DT);
}

#[test]
fn a_terrain_of_one_cell_holds_a_ball_and_one_of_none_does_not() {
    let assets = Assets::default();
    for (size, holds) in
        [(uvec2(1, 1), false), (uvec2(1, 7), false), (uvec2(7, 1), false), (uvec2(2, 2), true)]
    {
        let mut physics = world_on(&Terrain::new(assets.generate(Land(LEVEL, size))).ground(&assets));
        let ball = physics.add_body(dynamic(vec3(0.1, 1.0, 0.1)), ColliderBuilder::ball(0.5));
        let hero = add_hero(&mut physics, vec3(0.9, 0.0, 0.9));
        run(&mut physics, 60);
        assert_eq!(physics[ball].translation().y > 0.0, holds);
        assert_eq!(physics.character(hero).unwrap().is_grounded(), holds);
    }
}

#[test]
fn the_far_end_of_a_computed_terrain_is_as_solid_and_as_small_in_a_snapshot() -> Result {
    let (assets, mut lengths) = (Assets::default(), Vec::new());
    for size in [uvec2(20, 20), uvec2(65_537, 258)] {
        let ground =
            Terrain::new(assets.generate(Land(LEVEL, size))).spacing(Vec2::splat(0.25)).ground(&assets);
        let (mut physics, end) = (world_on(&ground), ground.point(ground.area().max - 2.0));
        lengths.push(postcard::to_allocvec(&physics)?.len());
        let start = vec3(0.0, 100.0, 1.0);
        let hit = physics.cast_shape(&SharedShape::ball(0.5), start, end - start, 1e5, QueryFilter::new());
        assert_near(hit.unwrap().distance, start.distance(end) * 0.995, start.distance(end) * 1e-3);

        let ball = physics.add_body(dynamic(end + Vec3::Y), ColliderBuilder::ball(0.5));
        let hero = add_hero(&mut physics, end - Vec3::X * 1.5);
        run(&mut physics, 240);
        assert!(physics[ball].is_sleeping() && physics.character(hero).unwrap().is_grounded());
        assert_near(physics[ball].translation().y, 0.5, 0.01);
    }
    assert!(lengths[0].abs_diff(lengths[1]) < 8 && lengths[0] < 2000, "{lengths:?}");
    Ok(())
}
