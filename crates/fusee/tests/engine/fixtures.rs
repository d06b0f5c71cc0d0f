//! What released builds wrote must open for ever. Never write these files or figures anew: add others.

use fusee::prelude::*;

use crate::orchard::orchard;

const BEFORE_SAVE: &str = "axis walk 0.6 -0.3; key space; wait 70; set growth 4; key space; wait 20; name \"Zoë; \\\"x\\\"\"; sign; key space";
const AFTER_SAVE: &str = "wait 200; rewind 50; key w; wait 60; hash";
const PINNED: &str = "tick=300 hash=d729f61abb584e71";

#[test]
fn the_hash_is_pinned() -> Result {
    assert_eq!(orchard(&["--seed", "7"])?.run(&format!("{BEFORE_SAVE}; {AFTER_SAVE}"))?, PINNED);
    Ok(())
}

#[test]
fn a_save_in_format_1_opens_whole() -> Result {
    let mut game = orchard(&[])?;
    assert_eq!(game.run(&format!("load tests/fixtures/orchard-1.save; {AFTER_SAVE}"))?, PINNED);
    let assets = game.runner().assets();
    let sign = assets.get(game.state().board.ok_or("no board")?).color_texture.ok_or("no sign")?.image;
    assert_eq!((assets.get(sign).pixel(0, 0), assets.faults().len()), (Color::BROWN.to_srgb8(), 0));
    Ok(())
}

#[test]
fn a_recording_in_format_1_plays_alike() -> Result {
    let mut game = orchard(&["--replay", "tests/fixtures/orchard-1.replay"])?;
    while !game.has_quit() {
        game.tick()?;
    }
    assert_eq!(format!("tick={} hash={:016x}", game.runner().tick(), game.runner().hash()?), PINNED);
    Ok(())
}
