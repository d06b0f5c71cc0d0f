//! Players come, stall, drop and go, and the match goes on.

use fusee::prelude::*;

use crate::arena::{Arena, config, lagging, spoiled};

fn number(game: &mut Match<Arena>, machine: usize, field: &str) -> Result<u64> {
    Ok(game.figures(machine)?[field].as_u64().ok_or("no number")?)
}

#[test]
fn the_others_play_on_while_one_stalls_and_it_catches_up() -> Result {
    let mut game = Match::<Arena>::new(lagging(), 3)?;
    game.wait(60)?;
    let before = number(&mut game, 2, "confirmed")?;
    game.stall(1, 300);
    game.run(2, "press fire; wait 280")?;
    assert!(number(&mut game, 2, "confirmed")?.abs_diff(before + 280) <= 2);
    // A newcomer gets the state from one who is awake.
    let late = game.join(lagging())?;
    game.wait(90)?;
    for machine in [1, late] {
        assert!(number(&mut game, machine, "confirmed")?.abs_diff(number(&mut game, 2, "confirmed")?) <= 2);
        assert_eq!(game.machine(machine).state().pawns[&2].shots, 1);
    }
    assert_eq!([number(&mut game, 2, "stalls")?, number(&mut game, 3, "stalls")?], [0, 0]);
    Ok(())
}

#[test]
fn a_clock_that_is_one_percent_off_stays_in_step_with_no_leap() -> Result {
    let mut game = Match::<Arena>::new(lagging(), 3)?;
    game.set_clock_speed(2, 1.01);
    game.set_clock_speed(3, 0.99);
    game.wait(120)?;
    let shown =
        |game: &mut Match<Arena>| [1, 2, 3].map(|machine| game.machine(machine).runner().shown_tick());
    for _ in 0..3000 {
        let before = shown(&mut game);
        game.wait(1)?;
        let after = shown(&mut game);
        assert!(
            (0..3).all(|index| after[index] - before[index] <= 2 && after[index].abs_diff(after[0]) <= 2)
        );
    }
    assert_eq!([number(&mut game, 2, "stalls")?, number(&mut game, 3, "stalls")?], [0, 0]);
    Ok(())
}

#[test]
fn one_who_drops_gets_the_same_seat_back_and_one_who_leaves_frees_it() -> Result {
    let mut game = Match::<Arena>::new(spoiled(), 3)?;
    game.run(2, "axis move 1; wait 30")?;
    game.cut_off(2, true);
    game.wait(60)?;
    assert_eq!(game.figures(2)?["state"], "connecting");
    let stopped_at = *game.machine(1).state().pawns[&2].position;
    let newcomer = game.join(spoiled())?;
    assert_eq!(game.figures(newcomer)?["player"], 4);
    game.cut_off(2, false);
    game.wait(180)?;
    let figures = game.figures(2)?;
    assert!(figures["state"] == "playing" && figures["player"] == 2, "{figures}");
    assert!(
        game.machine(1).state().pawns[&2].position.x > stopped_at.x + 30.0,
        "what it held, it holds again"
    );
    assert!(game.join(config()).unwrap_err().to_string().contains("the match is full"));

    // The one who opened the match goes, and the next player rules.
    game.remove(1);
    game.wait(30)?;
    game.run(2, "work; wait 60")?;
    let last = game.join(config())?;
    assert_eq!(game.figures(last)?["player"], 1);
    let expected = [
        "Player 2 leaves",
        "Player 4 joins",
        "Player 2 joins",
        "Player 1 leaves",
        "Some(5050)",
        "Player 1 joins",
    ];
    assert_eq!(game.machine(last).state().events()[3..], expected);
    Ok(())
}

#[test]
fn a_spectator_sees_all_changes_nothing_and_outlasts_no_match() -> Result {
    let mut game = Match::<Arena>::new(lagging(), 1)?;
    let spectator = game.watch(spoiled())?;
    game.run(spectator, "press fire; key k")?;
    assert!(game.run(spectator, "say boo").is_err());
    game.run(1, "press fire; wait 60")?;
    let (figures, seen) = (game.figures(spectator)?, game.machine(spectator).state());
    assert_eq!((seen.pawns.len(), seen.pawns[&1].shots, seen.keys_seen), (1, 1, 0));
    assert!(figures["player"].is_null() && figures["players"] == 1 && figures["rollbacks"] == 0, "{figures}");
    game.remove(1);
    game.wait(60)?;
    assert_eq!(game.figures(spectator)?["reason"], "all players have left");

    game.run(spectator, "online leave")?;
    assert_eq!(game.figures(spectator)?["state"], "off");
    assert!(game.machine(spectator).state().log.is_empty() && game.machine(spectator).runner().tick() == 0);
    Ok(())
}

#[test]
fn a_dead_line_stalls_only_its_own_machine() -> Result {
    let mut game = Match::<Arena>::new(lagging(), 2)?;
    game.run(2, "wait 60; set online.lag 1000; wait 120; set online.lag 75; press fire; wait 240")?;
    assert!(number(&mut game, 2, "stalls")? > 10 && number(&mut game, 1, "stalls")? == 0);
    assert!(number(&mut game, 2, "confirmed")?.abs_diff(number(&mut game, 1, "confirmed")?) <= 2);
    assert_eq!(game.machine(1).state().pawns[&2].shots, 1);
    Ok(())
}

#[test]
fn a_state_that_cannot_be_sent_turns_the_newcomer_away_and_nobody_else() -> Result {
    let mut game = Match::<Arena>::new(config(), 2)?;
    game.run(1, "spoil; wait 30")?;
    let error = game.join(config()).unwrap_err().to_string();
    assert!(error.contains("cannot be sent") && error.contains("Unregistered"), "{error}");
    game.wait(300)?;
    assert_eq!([number(&mut game, 1, "players")?, number(&mut game, 2, "players")?], [2, 2]);
    Ok(())
}

#[test]
fn after_minutes_in_a_hidden_tab_a_player_is_back_alone_or_in_company() -> Result {
    for players in [1, 2] {
        let mut game = Match::<Arena>::new(config(), players)?;
        game.stall(1, 5000);
        game.wait(5400)?;
        assert!(game.figures(1)?["state"] == "playing" && number(&mut game, 1, "confirmed")? > 5390);
    }
    Ok(())
}
