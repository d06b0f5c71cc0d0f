//! Lets a client that drops come back as the same peer.
//!
//! The server sends it `link.seat TOKEN`, and it starts each later connection with `link.rejoin TOKEN`.

use std::collections::BTreeMap;

use fusee_base::Result;

use super::{DisconnectReason, LinkEvent, PeerId, peers::Peers};
use crate::remote::{Token, generate_token};

const SEAT: &str = "link.seat ";
const REJOIN: &str = "link.rejoin ";
/// A longer one is no token of ours.
const LONGEST_TOKEN: usize = 64;

#[derive(Default)]
pub struct Seats {
    /// A server's, with their tokens.
    kept: BTreeMap<PeerId, Token>,
    /// A client's: the address of the server that gave it, and its token.
    own: Option<(String, String)>,
}

impl Seats {
    pub fn keep(&mut self, peers: &mut Peers, peer: PeerId) -> Result {
        if peers.by_id.contains_key(&peer) && !self.kept.contains_key(&peer) {
            let token = generate_token()?;
            peers.send(&[peer], &format!("{SEAT}{token}"));
            self.kept.insert(peer, Token::new(token)?);
        }
        Ok(())
    }

    pub fn free(&mut self, peer: PeerId) {
        self.kept.remove(&peer);
    }

    pub fn free_all(&mut self) {
        self.kept.clear();
    }

    /// For a client that has just reached its server. No other server gets to see the token.
    pub fn claim(&self, peers: &mut Peers, address: &str) {
        if let Some((_, token)) = self.own.as_ref().filter(|(giver, _)| giver == address) {
            peers.send(&[PeerId::SERVER], &format!("{REJOIN}{token}"));
        }
    }

    /// Whether a line from the server gave this client a seat.
    pub fn take_offer(&mut self, line: &str, address: &str) -> bool {
        let token = line.strip_prefix(SEAT).filter(|token| token.len() <= LONGEST_TOKEN);
        token.map(|token| self.own = Some((address.into(), token.into()))).is_some()
    }

    /// Whether a line from a client asked for a seat. With the right token, its connection becomes that peer's.
    pub fn take_claim(&self, peers: &mut Peers, client: PeerId, line: &str) -> bool {
        let Some(guess) = line.strip_prefix(REJOIN) else { return false };
        match self.kept.iter().find(|(_, token)| token.matches(guess)) {
            Some((&seat, _)) if seat == client => {}
            Some((&seat, _)) => {
                // Its old connection may have died without a word.
                peers.remove(seat, DisconnectReason::Dropped);
                if let Some(connection) = peers.take(client) {
                    peers.events.push_back(LinkEvent::Disconnected(client, DisconnectReason::Rejoined));
                    peers.add(seat, connection);
                }
            }
            None => peers.send(&[client], "error no seat is kept for that token"),
        }
        true
    }
}
