//! Sound, particles, rumble, slots and positions across a rollback.

use fusee::{
    audio::Mix,
    input::{PadEvent, PadId},
    math::{Moment, Now},
    prelude::*,
};

use crate::arena::{Arena, lagging};

/// For each burst of sound, its length in seconds and its peak.
fn bursts(mix: &Mix) -> Vec<(f32, f32)> {
    let peaks: Vec<_> =
        mix.frames.chunks(240).map(|part| part.iter().fold(0.0, |most, it| it[0].abs().max(most))).collect();
    let loud = peaks.split(|&peak| peak < 0.005).filter(|burst| !burst.is_empty());
    loud.map(|burst| (burst.len() as f32 * 0.005, burst.iter().copied().fold(0.0, f32::max))).collect()
}

fn start() -> Result<Match<Arena>> {
    let mut game = Match::<Arena>::new(lagging().set("online.delay", 0).arguments(["--size=64x64"]), 2)?;
    game.wait(120).map(|()| game)
}

fn red_at_the_middle(game: &mut Harness<Arena>) -> Result<u8> {
    Ok(game.picture()?.pixel(32, 32)[0])
}

#[test]
fn a_shot_is_heard_and_seen_once_on_both_machines_however_often_its_tick_runs() -> Result {
    let mut alone = Harness::<Arena>::new(lagging().arguments(["--size=64x64"]))?;
    let expected = bursts(&alone.listen("press fire; wait 60")?);
    let red = red_at_the_middle(&mut alone)?;
    assert!(expected.len() == 1 && (50..240).contains(&red), "{expected:?} {red}");
    for listener in [1, 2] {
        let mut game = start()?;
        // The other's zigzag makes the listener run the shot's tick again and again.
        let zigzag = "axis move 1; wait 1; axis move -1; wait 1; ".repeat(40);
        game.run(3 - listener, &format!("bind z \"{zigzag}\"; key z; wait 10"))?;
        game.run(1, "press fire")?;
        let heard = game.listen(listener, "wait 60")?;
        let heard = bursts(&heard);
        assert!(
            heard.len() == 1 && (heard[0].1 - expected[0].1).abs() < 0.01,
            "{listener}: {heard:?} {expected:?}"
        );
        assert!(game.figures(listener)?["rollbacks"].as_u64() > Some(40));
        assert!(red_at_the_middle(game.machine(listener))?.abs_diff(red) <= 2);
    }
    Ok(())
}

#[test]
fn what_never_happened_stops_and_leaves_nothing() -> Result {
    for is_muted in [false, true] {
        let mut game = start()?;
        for machine in [1, 2] {
            game.machine(machine)
                .send_from_pad(PadId(0), PadEvent::Connected { model: "Pad".into(), unit: String::new() });
        }
        if is_muted {
            game.run(2, "press mute; wait 2")?;
        }
        game.run(1, "press ring")?;
        let heard = bursts(&game.listen(1, "wait 90")?);
        let rumbles = [1, 2].map(|machine| game.machine(machine).take_rumbles().len());
        let (red, state) = (red_at_the_middle(game.machine(1))?, game.machine(1).state());
        let is_saved = state.events().contains(&"saved bell");
        assert_eq!(heard.len(), 1, "{heard:?}");
        if is_muted {
            assert!(heard[0].0 < 0.4 && state.rung_by.is_empty() && !is_saved, "{heard:?}");
            assert_eq!((red, rumbles), (0, [0, 0]));
        } else {
            assert!(heard[0].0 > 1.4 && state.rung_by == [1] && is_saved && red > 50, "{heard:?}");
            assert_eq!(rumbles, [1, 0]);
        }
    }
    Ok(())
}

#[test]
fn a_correction_glides_and_true_motion_and_teleports_do_not() {
    let mut frame = Frame::new(Assets::new("", Default::default()), View::new(8, 8));
    frame.players = fusee::input::Players::online().into();
    let mut show = |tick: u64, rollbacks, x: f32| {
        let mut position = Smooth::new(x - 1.0);
        *position.edit(&Now(tick)) = x;
        (frame.moment, frame.rollbacks) = (Moment { tick: Now(tick), fraction: 1.0 }, rollbacks);
        frame.glide("pawn", &position, 20.0)
    };
    for tick in 1..10 {
        assert_eq!(show(tick, tick, tick as f32), tick as f32, "a rollback that changes nothing");
    }
    let left: Vec<_> = (10..40).map(|tick| tick as f32 + 8.0 - show(tick, 10, tick as f32 + 8.0)).collect();
    assert!(left[0] > 6.0 && (left[2] - 4.0).abs() < 1e-3 && left[29] < 0.01, "{left:?}");
    assert_eq!(show(40, 11, 500.0), 500.0);
}
