//! Works out which tick a member should be at, so that its input reaches the relay just in time.

use std::collections::VecDeque;

/// Input is sent this many ticks early, so that the copy in the next datagram is still in time.
const MARGIN: f64 = 2.0;
/// With a longer round trip than this, in seconds, part of it is hidden by delaying the player's own input.
const UNDELAYED: f64 = 0.08;
/// A longer round trip than this, in seconds, was measured across a stall.
const LONGEST_TRIP: f64 = 3.0;
const TRIPS_KEPT: usize = 16;
/// The seconds over which the earliest arrival of a tick is looked for.
const ARRIVALS_KEPT: f64 = 1.0;

#[derive(Default)]
pub struct Clock {
    trips: VecDeque<f64>,
    /// When ticks arrived, and by how many ticks each was then ahead of this machine's clock.
    arrivals: VecDeque<(f64, f64)>,
    /// The ticks by which the player's own input is delayed.
    pub delay: u64,
}

impl Clock {
    pub fn note_trip(&mut self, seconds: f64, rate: f64, most_delay: u64) {
        if !(0.0..LONGEST_TRIP).contains(&seconds) {
            return;
        }
        self.trips.push_front(seconds);
        self.trips.truncate(TRIPS_KEPT);
        let wanted = ((self.trip(0.5) - UNDELAYED) * rate / 2.0).clamp(0.0, most_delay as f64);
        // The slack keeps it from going back and forth.
        if (wanted - self.delay as f64).abs() > 0.75 {
            self.delay = wanted.round() as u64;
        }
    }

    pub fn note_arrival(&mut self, tick: u64, now: f64, rate: f64) {
        while self.arrivals.pop_front_if(|(at, _)| *at < now - ARRIVALS_KEPT).is_some() {}
        self.arrivals.push_back((now, tick as f64 - now * rate));
    }

    /// Whether any tick has arrived.
    pub fn is_running(&self) -> bool {
        !self.arrivals.is_empty()
    }

    /// The seconds within which this share of the recent round trips were made.
    pub fn trip(&self, share: f64) -> f64 {
        let mut trips = [0.0; TRIPS_KEPT];
        let trips = &mut trips[..self.trips.len()];
        trips.iter_mut().zip(&self.trips).for_each(|(slot, trip)| *slot = *trip);
        trips.sort_by(f64::total_cmp);
        trips.get((share * trips.len() as f64) as usize).copied().unwrap_or_default()
    }

    /// The tick that should be shown now. A spectator stays just behind what has arrived, and so guesses nothing.
    pub fn goal(&self, now: f64, rate: f64, is_playing: bool) -> Option<f64> {
        let arriving = now * rate + self.arrivals.iter().map(|(_, lead)| *lead).reduce(f64::max)?;
        let lead = self.trip(0.75) * rate + MARGIN - self.delay as f64;
        Some(arriving + if is_playing { lead } else { -2.0 * MARGIN })
    }
}
