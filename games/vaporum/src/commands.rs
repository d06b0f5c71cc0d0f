//! The orders as console lines. Players, scripts and peers all give the same ones.

use fusee::prelude::*;

use crate::{Vaporum, rules::Order};

#[derive(Serialize, Deserialize)]
struct Move {
    q: i32,
    r: i32,
    to_q: i32,
    to_r: i32,
}

#[derive(Serialize, Deserialize)]
struct Attack {
    q: i32,
    r: i32,
    to_q: i32,
    to_r: i32,
}

#[derive(Serialize, Deserialize)]
struct Undo {}

#[derive(Serialize, Deserialize)]
struct EndTurn {}

#[derive(Serialize, Deserialize)]
struct Resign {}

#[derive(Deserialize)]
struct Autoplay {
    on: bool,
}

pub fn declare(setup: &mut Setup<Vaporum>) {
    let drive = |game: &mut Vaporum, tick: &mut Tick, Move { q, r, to_q, to_r }| {
        game.obey(Order::Move(Hex::new(q, r), Hex::new(to_q, to_r)), tick)
    };
    let attack = |game: &mut Vaporum, tick: &mut Tick, Attack { q, r, to_q, to_r }| {
        game.obey(Order::Attack(Hex::new(q, r), Hex::new(to_q, to_r)), tick)
    };
    setup.command("move", "Moves a unit.", drive).open_to_peers();
    setup.command("attack", "Has a unit attack another.", attack).open_to_peers();
    setup
        .command("undo", "Takes back the last move.", |game, tick, Undo {}| game.obey(Order::Undo, tick))
        .open_to_peers();
    setup
        .command("endturn", "Ends the turn.", |game, tick, EndTurn {}| game.obey(Order::EndTurn, tick))
        .open_to_peers();
    setup
        .command("resign", "Gives up the match.", |game, tick, Resign {}| game.obey(Order::Resign, tick))
        .open_to_peers();
    setup.command("autoplay on=on", "Lets the computer play this side; at one screen, both.", autoplay);
}

/// Has a peer give the same order.
pub fn send(order: Order, peer: PeerId, tick: &mut Tick) {
    match order {
        Order::Move(Hex { q, r }, to) => tick.net.send(peer, &Move { q, r, to_q: to.q, to_r: to.r }),
        Order::Attack(Hex { q, r }, to) => tick.net.send(peer, &Attack { q, r, to_q: to.q, to_r: to.r }),
        Order::Undo => tick.net.send(peer, &Undo {}),
        Order::EndTurn => tick.net.send(peer, &EndTurn {}),
        Order::Resign => tick.net.send(peer, &Resign {}),
    }
}

fn autoplay(game: &mut Vaporum, tick: &mut Tick, Autoplay { on }: Autoplay) -> Result {
    game.follow_link(tick);
    game.autoplay = on;
    if on && !game.is_in_match() { game.ready(tick) } else { Ok(()) }
}
