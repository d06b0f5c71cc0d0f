//! What the host can do while the other player is away from a match: admit a newcomer, or end it.

use fusee::{net::Mode, prelude::*};

use crate::{
    Vaporum,
    rules::{Player, PlayerOrder},
};

/// Seconds for which a host that the computer plays waits for the other player. A human host decides for themselves.
const PATIENCE: f32 = 300.0;

#[derive(Deserialize)]
struct Admit {
    peer: Option<PeerId>,
}

pub fn declare(setup: &mut Setup<Vaporum>) {
    let admit = |game: &mut Vaporum, tick: &mut Tick, Admit { peer }| game.admit(peer, tick);
    let end_match = |game: &mut Vaporum, tick: &mut Tick, ()| game.end_match(tick);
    setup.command(
        "admit",
        "For the host: gives the empty seat to the latest newcomer, or to this peer.",
        admit,
    );
    setup.command("endmatch", "For the host: ends the match, which the player who is away loses.", end_match);
}

impl Vaporum {
    /// Whether this is the host of a match whose other player is not connected.
    pub(crate) fn has_empty_seat(&self, tick: &Tick) -> bool {
        self.link.mode == Mode::Server && self.is_in_match() && !self.link.has_partner(tick)
    }

    fn empty_seat(&self, tick: &Tick) -> Result<PeerId> {
        let seat = self.link.partner.filter(|_| self.has_empty_seat(tick));
        Ok(seat.ok_or("only the host of a match can do that, and only while the other player is away")?)
    }

    pub(crate) fn admit(&mut self, peer: Option<PeerId>, tick: &mut Tick) -> Result {
        let (seat, peers) = (self.empty_seat(tick)?, tick.net.peers());
        let newcomer = peer.or(peers.last().copied()).filter(|peer| peers.contains(peer));
        tick.net.give_seat(seat, newcomer.ok_or("no such newcomer is connected; `peers` lists them")?);
        Ok(())
    }

    pub(crate) fn end_match(&mut self, tick: &mut Tick) -> Result {
        self.empty_seat(tick)?;
        self.carry_out(Player::Two, PlayerOrder::Resign, tick)
    }

    pub(crate) fn wait_for_partner(&mut self, tick: &mut Tick) {
        let is_waiting = self.autoplay && self.has_empty_seat(tick);
        self.link.waited = if is_waiting { self.link.waited + tick.dt } else { 0.0 };
        if self.link.waited > PATIENCE && self.end_match(tick).is_ok() {
            log::info!("the other player has not come back, and loses the match");
        }
    }
}
