use fusee::{audio::Mix, prelude::*};

use crate::support::*;

fn heard(listeners: &[Transform], position: Vec3) -> Mix {
    let listeners = listeners.to_vec();
    settled(move |tick| {
        listeners.iter().for_each(|&listener| _ = tick.sound.listen(listener));
        tick.sound.keep(1, Tone(440)).at(position);
    })
}

#[test]
fn a_source_on_the_left_is_louder_on_the_left() {
    let ahead = [Transform::IDENTITY];
    let (left, right) = (heard(&ahead, vec3(-3.0, 0.0, -1.0)), heard(&ahead, vec3(3.0, 0.0, -1.0)));
    assert!(left.left() > 2.0 * left.right());
    assert_eq!((left.left(), left.right()), (right.right(), right.left()));
    let turned = heard(&[Transform::IDENTITY.looking_at(Vec3::Z)], vec3(-3.0, 0.0, -1.0));
    assert!(turned.right() > 2.0 * turned.left());
    let within = heard(&ahead, Vec3::ZERO);
    assert_eq!(within.left(), within.right());
    assert_near(within.rms(), LEVEL, 0.01);
}

#[test]
fn it_falls_off_with_distance() {
    let at = |metres: f32| heard(&[Transform::at(Vec3::Y)], vec3(0.0, 1.0, -metres)).rms();
    for (metres, factor) in [(1.0, 1.0), (2.0, 1.0), (4.0, 0.5), (8.0, 0.25), (100.0, 0.0)] {
        assert_near(at(metres), LEVEL * factor, 0.01);
    }
    assert!(at(99.0) > 0.0 && at(99.0) < 0.001 * LEVEL);
    let far_reaching = settled(|tick| {
        tick.sound.listen(Camera3d::default());
        tick.sound.keep(1, Tone(440)).at(Vec3::Z * 100.0).range(50.0, 5000.0);
    });
    assert_near(far_reaching.rms(), LEVEL / 2.0, 0.01);
}

#[test]
fn the_nearest_of_several_listeners_counts() {
    let players = [Transform::IDENTITY, Transform::at(Vec3::X * 60.0)];
    let (by_first, by_second) = (heard(&players, Vec3::X * 4.0), heard(&players, Vec3::X * 56.0));
    assert!(by_first.right() > 2.0 * by_first.left() && by_second.left() > 2.0 * by_second.right());
    assert_near(by_second.rms(), LEVEL / 2.0, 0.01);
    assert_near(heard(&[Transform::IDENTITY; 2], Vec3::X).rms(), LEVEL, 0.01);
    assert_near(heard(&[], Vec3::X * 1e6).rms(), LEVEL, 0.01);
}

#[test]
fn in_2d_the_view_sets_the_scale() {
    for scale in [1.0, 64.0] {
        let at = |x: f32| {
            settled(move |tick| {
                tick.sound.listen(Rect::centered(Vec2::splat(50.0 * scale), vec2(20.0, 10.0) * scale));
                tick.sound.keep(1, Tone(440)).at(vec2(50.0 + x, 50.0) * scale);
            })
        };
        let (near, edge) = (at(-2.0), at(-10.0));
        assert!(
            near.left() > near.right()
                && near.left() < 1.3 * near.right()
                && edge.left() > 3.0 * edge.right()
        );
        assert_near(edge.rms(), 0.6 * LEVEL, 0.03);
        assert_eq!(at(41.0).peak(), 0.0);
    }
}

#[test]
fn a_one_shot_stays_in_its_place_as_the_listener_passes() -> Result {
    let mut game = game(|tick, now| {
        tick.sound.listen(Transform::at(Vec3::X * (now as f32 - 30.0) / 5.0));
        _ = (now == 1).then(|| tick.sound.play(Tone(440)).at(Vec3::ZERO));
    });
    let (coming, going) = (game.listen("wait 30")?, game.listen("wait 30")?);
    assert!(coming.right() > 2.0 * coming.left() && going.left() > 2.0 * going.right());
    Ok(())
}
