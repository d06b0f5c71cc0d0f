//! The players' numbers in one match, which are kept for those who drop.

use fusee_base::Result;

use crate::{
    address::{Secret, new_secret},
    wire::Down,
};

#[derive(Clone, Default)]
struct Seat {
    /// `None` if nobody has a claim to it.
    token: Option<Secret>,
    /// Whether a connection holds it.
    is_taken: bool,
    /// Whether the game has been told that this player joined.
    is_playing: bool,
}

pub struct Seats {
    seats: Vec<Seat>,
    /// The joins and leaves for the next tick.
    pub changes: Vec<Down>,
}

impl Seats {
    pub fn new(count: u8) -> Self {
        Self { seats: vec![Seat::default(); count.into()], changes: Vec::new() }
    }

    pub fn holder_of(&self, token: Secret) -> Option<u8> {
        self.seats.iter().position(|seat| seat.token == Some(token)).map(|index| index as u8 + 1)
    }

    /// Takes the seat of a player who is back, or else a free one. A kept one is given away last.
    pub fn take(&mut self, returning: Option<u8>) -> Result<(u8, Secret)> {
        let free = self.seats.iter().enumerate().filter(|(_, seat)| !seat.is_taken);
        let free = free.min_by_key(|(_, seat)| seat.token.is_some()).map(|(index, _)| index as u8 + 1);
        let full =
            || format!("the match is full, with {} players; it can still be watched", self.seats.len());
        let player = returning.or(free).ok_or_else(full)?;
        let seat = self.seat(player);
        let token = seat.token.filter(|_| returning.is_some()).map_or_else(new_secret, Ok)?;
        (seat.token, seat.is_taken) = (Some(token), true);
        Ok((player, token))
    }

    /// Tells the game of a player who has the state now.
    pub fn enter(&mut self, player: u8, name: &str) {
        let was_playing = std::mem::replace(&mut self.seat(player).is_playing, true);
        self.changes.push(if was_playing {
            Down::Returned(player)
        } else {
            Down::Joined(player, name.to_owned())
        });
    }

    pub fn vacate(&mut self, player: u8, is_kept: bool) {
        let seat = self.seat(player);
        let left = std::mem::take(seat);
        seat.token = left.token.filter(|_| is_kept);
        // The game need not hear of one who came and went between two ticks, as in a match that is still waiting.
        if left.is_playing {
            self.changes.retain(|it| *it != Down::Returned(player));
            match self.changes.iter().rposition(|it| matches!(it, Down::Joined(who, _) if *who == player)) {
                Some(index) => drop(self.changes.remove(index)),
                None => self.changes.push(Down::Left(player)),
            }
        }
    }

    pub fn playing(&self) -> usize {
        self.seats.iter().filter(|seat| seat.is_playing).count()
    }

    fn seat(&mut self, player: u8) -> &mut Seat {
        &mut self.seats[usize::from(player - 1)]
    }
}
