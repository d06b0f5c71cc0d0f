//! Decides which sounds play when. It only reads the game's state, and adds nothing to it.

mod score;

use fusee::{prelude::*, ui::Feedback};

use self::score::{Effect, Music};
use crate::{
    Battle, Kind, Mode,
    battle::{Blast, Cause},
    rules::Rules,
};

/// Plays the music. Call it in every tick, on every screen.
pub fn music(mode: Mode, tick: &mut Tick) {
    let (piece, volume, low_pass) = match mode {
        Mode::Title => (Music::Drift, 1.0, 20_000.0),
        Mode::Playing => (Music::Chase, 1.0, 20_000.0),
        Mode::Paused => (Music::Chase, 0.6, 500.0),
        // Quieter, so that the jingle stands out.
        Mode::Won | Mode::Lost => (Music::Drift, 0.7, 20_000.0),
    };
    tick.sound.music(piece).fade_in(if piece == Music::Drift { 3.0 } else { 0.5 });
    tick.sound.bus(Bus::MUSIC).volume(volume).low_pass(low_pass).reverb(0.45, 0.7);
    tick.sound.bus(Bus::EFFECTS).reverb(0.2, 0.6);
}

/// Plays the jingle for a change of screen.
pub fn announce(mode: Mode, tick: &mut Tick) {
    let jingle = match mode {
        Mode::Playing => Effect::Wave,
        Mode::Won => Effect::Win,
        Mode::Lost => Effect::Lose,
        Mode::Title | Mode::Paused => return,
    };
    tick.sound.play(jingle);
}

/// Plays the sound for what the player did in a menu.
pub fn menu(feedback: Feedback, tick: &mut Tick) {
    let (volume, pitch) = match feedback {
        Feedback::Moved => (0.5, 1.0),
        Feedback::Changed => (0.8, 1.5),
        Feedback::Clicked => (1.0, 2.0),
        Feedback::Back => (1.0, 0.75),
    };
    tick.sound.play(Effect::Blip).volume(volume).pitch(pitch);
}

/// Plays the sounds of the battle's latest tick.
pub fn battle(battle: &Battle, rules: &Rules, tick: &mut Tick) {
    tick.sound.listen(rules.arena());
    for (player, ship) in battle.ships().filter(|(_, ship)| ship.flame > 0.02) {
        let pitch = 0.8 + 0.2 * ship.flame + ship.velocity.length() / 200.0;
        tick.sound
            .keep(("engine", player), Effect::Engine)
            .volume(ship.flame)
            .pitch(pitch)
            .at(*ship.position);
    }
    for bullet in battle.bullets.values().filter(|bullet| bullet.life == rules.bullet.life) {
        tick.sound.play(Effect::Shot).pitch(varied(tick.now.0)).at(*bullet.position);
    }
    for blast in battle.new_blasts() {
        explode(blast, rules, tick);
    }
    if battle.wave_age == 0.0 {
        tick.sound.play(Effect::Wave);
    }
}

/// Plays an explosion. Larger things sound louder and deeper.
fn explode(blast: &Blast, rules: &Rules, tick: &mut Tick) {
    let (effect, volume, pitch) = match blast.cause {
        Cause::Hit(_) => (Effect::Hit, 1.0, 1.0),
        Cause::Kill(kind @ Kind::Asteroid { .. }) => {
            let size = (rules.of(kind).radius / 3.0).sqrt();
            (Effect::Rock, size, 1.0 / size)
        }
        Cause::Kill(Kind::Beetle) => (Effect::Insect, 1.0, 0.85),
        Cause::Kill(Kind::Wasp) => (Effect::Insect, 1.0, 1.25),
        Cause::Crash => (Effect::Crash, 1.0, 1.0),
    };
    tick.sound.play(effect).volume(volume).pitch(pitch * varied(blast.seed.into())).at(blast.position);
}

/// Returns a pitch near 1, so that repeats do not tire the ear. Taking it from `tick.random` would change the game.
fn varied(seed: u64) -> f32 {
    Random::new(seed).range(0.94..1.06)
}
