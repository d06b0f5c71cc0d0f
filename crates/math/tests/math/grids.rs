use std::collections::{BTreeMap, BTreeSet};

use fusee_math::*;

type Steps<C> = Vec<(C, C, f32)>;

fn any_costs<C: GridCell>(random: &mut Random) -> GridOf<C, Option<f32>> {
    let size = uvec2(random.range(1..10), random.range(1..10));
    let costs = [None, None, Some(0.0), Some(0.25), Some(1.0), Some(1.0), Some(3.0)];
    let kinds = &costs[..];
    let is_free_allowed = random.chance(0.3);
    let grid =
        GridOf::from_fn(size, |_| random.pick(kinds).unwrap().filter(|&cost| cost > 0.0 || is_free_allowed));
    grid.starting_at(ivec2(-3, -2).into())
}

/// Every allowed step, found by trying all pairs of cells.
fn all_steps<C: GridCell>(grid: &GridOf<C, Option<f32>>, length: impl Fn(C, C) -> Option<f32>) -> Steps<C> {
    let pairs = grid.iter().flat_map(|(from, _)| grid.iter().map(move |(to, &cost)| (from, to, cost)));
    pairs.filter_map(|(from, to, cost)| Some((from, to, cost? * length(from, to)?))).collect()
}

fn bellman_ford<C: GridCell>(
    grid: &GridOf<C, Option<f32>>,
    steps: &Steps<C>,
    sources: &[C],
) -> GridOf<C, f32> {
    let mut costs = grid.map(|cell, _| if sources.contains(&cell) { 0.0 } else { f32::INFINITY });
    for _ in grid.iter() {
        steps.iter().for_each(|&(from, to, cost)| costs[to] = costs[to].min(costs[from] + cost));
    }
    costs
}

fn check_searches<C: GridCell>(
    random: &mut Random,
    grid: &GridOf<C, Option<f32>>,
    finder: PathFinder<C>,
    steps: Steps<C>,
) {
    let cells: Vec<C> = grid.iter().map(|(cell, _)| cell).collect();
    let sources = [(); 2].map(|_| *random.pick(&cells).unwrap());
    let (from_one, from_both) =
        (bellman_ford(grid, &steps, &sources[..1]), bellman_ford(grid, &steps, &sources));
    let limit = random.range(0..8) as f32;
    let field = finder.distances(sources, limit);
    for &cell in &cells {
        let found = [
            (finder.path(sources[0], cell), from_one[cell], f32::MAX),
            (field.path_to(cell), from_both[cell], limit),
        ];
        for (path, best, limit) in found {
            assert_eq!(path.is_some(), best <= limit);
            let Some(GridPath { cells, cost }) = path else { continue };
            let step = |pair: &[C]| steps.iter().find(|step| [step.0, step.1] == pair).unwrap().2;
            assert!((cost - best).abs() < 1e-4);
            assert!((cells.windows(2).map(step).sum::<f32>() - best).abs() < 1e-4);
            assert!(sources.contains(&cells[0]) && cells.last() == Some(&cell));
        }
    }
    assert_eq!(field.iter().count(), from_both.iter().filter(|(_, cost)| **cost <= limit).count());
}

#[test]
fn searches_agree_with_bellman_ford() {
    let mut random = Random::new(1);
    for _ in 0..100 {
        let hexes = any_costs::<Hex>(&mut random);
        let steps = all_steps(&hexes, |from, to| (from.distance(to) == 1).then_some(1.0));
        check_searches(&mut random, &hexes, PathFinder::new(&hexes, |_, &cost| cost), steps);

        let squares = any_costs::<IVec2>(&mut random);
        let finder = PathFinder::new(&squares, |_, &cost| cost);
        let steps = all_steps(&squares, |from, to| (from.distance_squared(to) == 1).then_some(1.0));
        check_searches(&mut random, &squares, finder.clone(), steps);

        let steps = all_steps(&squares, |from, to| match from.distance_squared(to) {
            1 => Some(1.0),
            2 => squares[from.with_x(to.x)].and(squares[from.with_y(to.y)]).and(Some(2.0_f32.sqrt())),
            _ => None,
        });
        check_searches(&mut random, &squares, finder.with_diagonals(), steps);
    }
}

#[test]
fn ties_always_fall_the_same_way_and_bad_costs_block() {
    let grid = Grid::new(uvec2(3, 2), ());
    let path = PathFinder::new(&grid, |_, _| Some(1.0)).path(IVec2::ZERO, ivec2(2, 1)).unwrap();
    assert_eq!(path.cells, [ivec2(0, 0), ivec2(0, 1), ivec2(1, 1), ivec2(2, 1)]);
    for cost in [f32::NAN, -1.0, f32::INFINITY] {
        assert_eq!(PathFinder::new(&grid, |_, _| Some(cost)).path(IVec2::ZERO, IVec2::X), None);
    }
    let finder = PathFinder::new(&grid, |_, _| Some(1.0));
    assert_eq!([finder.path(IVec2::MIN, IVec2::ZERO), finder.path(IVec2::ZERO, IVec2::MAX)], [None, None]);
}

#[test]
fn hex_distances_rings_and_lines_agree_with_a_flood() {
    let center = Hex::new(2, -5);
    let mut flood = BTreeMap::from([(center, 0)]);
    for distance in 1..=6 {
        let next: Vec<Hex> = flood.keys().flat_map(|hex| hex.neighbors()).collect();
        next.into_iter().for_each(|hex| _ = flood.entry(hex).or_insert(distance));
    }
    assert_eq!(center.within(6).count(), 127);
    assert_eq!(center.within(6).collect::<BTreeSet<_>>(), flood.keys().copied().collect());
    for (&hex, &distance) in &flood {
        assert!(center.distance(hex) == distance && center.ring(distance).any(|other| other == hex));
        let line: Vec<Hex> = center.line_to(hex).collect();
        assert_eq!(line.len() as u32, distance + 1);
        assert!(line.windows(2).all(|pair| pair[0].distance(pair[1]) == 1));
        assert!(line[0] == center && hex.line_to(center).eq(line.into_iter().rev()));
    }
    assert_eq!(Hex::new(i32::MIN, i32::MIN).distance(Hex::new(i32::MAX, i32::MAX)), u32::MAX);
}

#[test]
fn layouts_put_cells_where_they_say() {
    let (pointy, flat, half_width) =
        (GridLayout::pointy_hexes(2.0), GridLayout::flat_hexes(2.0), 3.0_f32.sqrt());
    assert!(pointy.center(Hex::from_shifted_rows(ivec2(0, -3))).abs_diff_eq(vec2(half_width, -9.0), 1e-5));
    assert!(flat.center(Hex::from_shifted_columns(ivec2(3, 0))).abs_diff_eq(vec2(9.0, half_width), 1e-5));
    assert!(pointy.corners(Hex::ZERO).any(|corner| corner.abs_diff_eq(vec2(0.0, 2.0), 1e-5)));
    assert_eq!(
        [vec2(0.0, 49.0), vec2(-0.1, 48.9)].map(|at| GridLayout::squares(49.0).cell_at(at)),
        [ivec2(0, 1), ivec2(-1, 0)]
    );
}

fn check_rays<C: GridCell>(random: &mut Random, layout: GridLayout<C>) {
    let outline = |cell| ConvexPolygon::around(layout.corners(cell));
    for _ in 0..500 {
        let grid = any_costs::<C>(random);
        let ray = Ray2::through(random.direction2() * random.range(0.0..30.0), random.direction2() * 4.0);
        assert!(outline(layout.cell_at(ray.origin)).contains(ray.origin));
        for (cell, hit) in layout.cells_along(ray).take(10) {
            assert!((outline(cell).cast_ray(ray).unwrap().distance - hit.distance).abs() < 1e-2);
        }
        let walls = grid.iter().filter(|(_, cost)| cost.is_none());
        let hits = walls.filter_map(|(cell, _)| Some((cell, outline(cell).cast_ray(ray)?)));
        let expected = hits.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        let found = grid.cast_ray(layout, ray, |_, cost| cost.is_none());
        assert_eq!(found.map(|found| found.0), expected.map(|expected| expected.0));
        if let Some(((_, found), (_, expected))) = found.zip(expected) {
            assert!(found.point.distance(expected.point) < 1e-2);
            assert!(found.normal.distance(expected.normal) < 1e-4);
        }
    }
}

#[test]
fn rays_meet_the_cells_that_their_outlines_say() {
    let mut random = Random::new(2);
    check_rays(&mut random, GridLayout::squares(1.5).moved(vec2(0.3, -1.0)));
    check_rays(&mut random, GridLayout::pointy_hexes(0.8));
    check_rays(&mut random, GridLayout::flat_hexes(1.2).moved(Vec2::ONE));
}

#[test]
fn rays_do_not_slip_between_corners_and_bad_ones_end() {
    let grid = Grid::from_fn(uvec2(2, 2), |cell| cell.x != cell.y);
    let cast = |size, origin, direction| {
        grid.cast_ray(GridLayout::squares(size), Ray2::new(origin, direction), |_, &wall| wall)
    };
    assert_eq!(cast(1.0, Vec2::splat(0.5), Vec2::ONE).map(|(_, hit)| hit.point), Some(Vec2::ONE));
    assert_eq!(
        [cast(1.0, Vec2::NAN, Vec2::X), cast(1.0, Vec2::X, Vec2::ZERO), cast(f32::NAN, Vec2::X, Vec2::X)],
        [None; 3]
    );
    cast(0.0, Vec2::ZERO, Vec2::X);
    cast(1.0, vec2(-1e30, 0.5), Vec2::X);
}

#[test]
fn a_grid_survives_a_snapshot_unless_its_size_is_wrong() {
    let grid = HexGrid::from_fn(uvec2(2, 3), |hex| hex.q + hex.r * 10).starting_at(Hex::new(-1, -1));
    assert_eq!(grid[Hex::new(0, 1)], 21);
    assert_eq!(grid.get(Hex::new(1, 0)), None);
    assert_eq!(grid.get(Hex::new(i32::MAX, 0)), None);
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&grid).unwrap()), Ok(grid));
    let short = postcard::to_allocvec(&(IVec2::ZERO, UVec2::MAX, vec![1_u8])).unwrap();
    assert!(postcard::from_bytes::<Grid<u8>>(&short).is_err());
}

#[test]
fn a_ray_picks_the_cell_where_it_meets_the_ground() {
    use fusee_math::{Ray3, vec3};
    let (layout, eye) = (GridLayout::pointy_hexes(1.0), vec3(0.0, 9.0, 20.0));
    let ray = Ray3::through(eye, vec3(3.0 * 3.0_f32.sqrt(), 1.0, 3.0));
    assert_eq!(layout.pick(ray, 1.0), Some(Hex::new(2, 2)));
    assert_eq!(layout.pick(ray, 10.0), None);
}
