use fusee_math::*;

/// Whether about this part of many draws is true.
fn has_share(share: f32, mut draw: impl FnMut(&mut Random) -> bool) -> bool {
    let mut random = Random::new(1);
    ((0..40_000).filter(|_| draw(&mut random)).count() as f32 / 40_000.0 - share).abs() < 0.01
}

#[test]
fn distributions_have_their_shapes() {
    for (below, share) in [(1.0, 0.0228), (5.0, 0.5), (7.0, 0.8413)] {
        assert!(has_share(share, |random| random.normal(5.0, 2.0) < below));
        assert!(has_share(exp(-below / 3.0), |random| random.exponential(3.0) > below));
    }
    for part in [0.5, 1.0] {
        let (disc, ball) = (Disc::new(Vec2::ONE, 2.0), Sphere::new(Vec3::ONE, 2.0));
        assert!(
            has_share(part * part, |random| random.point_in_disc(disc).distance(disc.center) < 2.0 * part)
        );
        assert!(has_share(part * part * part, |random| random.point_in_sphere(ball).distance(ball.center)
            < 2.0 * part));
        let cap = (1.0 - cos(2.0 * part)) / (1.0 - cos(2.0));
        assert!(has_share(cap, |random| random.direction_in_cone(Vec3::ONE, 2.0).angle_between(Vec3::ONE)
            < 2.0 * part));
    }
    assert!(has_share(1.0, |random| random.direction_in_cone(Vec3::ZERO, f32::NAN).is_normalized()));
}

#[test]
fn weighted_picks_pass_over_bad_weights() {
    let weights = [0.0, 1.0, f32::NAN, -5.0, 3.0, f32::INFINITY];
    for (weight, share) in [(1.0, 0.25), (3.0, 0.75)] {
        assert!(has_share(share, |random| random.pick_weighted(&weights, |&weight| weight) == Some(&weight)));
    }
    assert_eq!(Random::new(1).pick_weighted(&weights, |_| 0.0), None);
}

/// Samples in one, two and three dimensions.
fn samples(noise: Noise, at: Vec3) -> [f32; 3] {
    [noise.at(at.x), noise.at(at.truncate()), noise.at(at)]
}

#[test]
fn noise_is_bounded_smooth_centred_and_unrelated_to_its_neighbours() {
    let mut random = Random::new(2);
    let (noise, count) = (Noise::new(1), 40_000);
    let (mut mean, mut power, mut likeness) = (Vec3::ZERO, Vec3::ZERO, [Vec3::ZERO; 4]);
    for _ in 0..count {
        let at = random.point_in_sphere(Sphere::new(Vec3::ZERO, 4000.0));
        let here = Vec3::from(samples(noise, at));
        assert!(here.abs().max_element() <= 1.0 && here.abs_diff_eq(samples(noise, at + 0.002).into(), 0.02));
        let others = [(Noise::new(2), at), (noise, at + Vec3::X * 2.0), (noise, at + 256.0), (noise, -at)];
        for (sum, (noise, at)) in likeness.iter_mut().zip(others) {
            *sum += here * Vec3::from(samples(noise, at));
        }
        (mean, power) = (mean + here / count as f32, power + here * here);
    }
    assert!(mean.abs().max_element() < 0.01 && (power / count as f32).min_element() > 0.05, "{mean} {power}");
    assert!(likeness.iter().all(|&sum| (sum / power).abs().max_element() < 0.06), "{likeness:?} {power}");
}

#[test]
fn octaves_add_detail_and_keep_the_range() {
    let roughness = |noise: Noise| {
        let points = (0..2000).map(|step| vec2(step as f32, 3.0));
        assert!(
            points.clone().all(|at| noise.at(at).abs() <= 1.0 && (0.0..=1.0).contains(&noise.ridged(at)))
        );
        points.map(|at| (noise.at(at) - noise.at(at + 0.001)).abs()).sum::<f32>()
    };
    assert!(roughness(Noise::new(3).octaves(6)) > 1.15 * roughness(Noise::new(3)));
    assert_eq!(Noise::new(3).frequency(4.0).octaves(3).gain(0.0).at(0.25), Noise::new(3).at(1.0));
    assert!(has_share(1.0, |random| Noise::new(3).at(Vec2::splat(random.range(0..999) as f32)) != 0.0));
}

#[test]
fn noise_is_finite_whatever_it_is_given() {
    for bad in [f32::NAN, f32::INFINITY, f32::MIN] {
        let odd = Noise::new(0).frequency(bad).gain(bad).lacunarity(bad).octaves(u32::MAX);
        assert!(
            [samples(Noise::new(0), Vec3::splat(bad)), samples(odd, Vec3::ONE)]
                .as_flattened()
                .iter()
                .all(|value| value.abs() <= 1.0)
        );
        assert!(Noise::new(0).cell(Vec3::splat(bad)).second_distance < 3.0);
    }
}

#[test]
fn cell_distances_change_no_faster_than_the_point_moves() {
    let (noise, mut random) = (Noise::new(4), Random::new(3));
    for _ in 0..20_000 {
        let from = random.point_in_sphere(Sphere::new(Vec3::ZERO, 20.0));
        let to = from + random.direction3() * 0.05;
        let flat = [from, to].map(|at| noise.cell(at.truncate()));
        for [a, b] in [[from, to].map(|at| noise.cell(at)), flat, [from, to].map(|at| noise.cell(at.x))] {
            assert!(
                (a.distance - b.distance).abs().max((a.second_distance - b.second_distance).abs()) < 0.0501
            );
            assert!(a.distance <= a.second_distance);
            assert!(a.id == b.id || a.second_distance - a.distance < 0.1001);
        }
    }
}
