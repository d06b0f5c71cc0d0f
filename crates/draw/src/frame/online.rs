//! What a frame knows of an online match: whose machine this is, and how to hide a rollback's corrections.

use std::{
    collections::BTreeMap,
    ops::{Add, Mul, Sub},
};

use fusee_base::stable_hash;
use fusee_math::{Blend, Moment, Smooth, Vec2, Vec3, closing};
use serde::Serialize;

use super::Frame;

/// The ticks in which half of a correction is made up.
const HALF_LIFE: f32 = 3.0;
/// What was last drawn longer ago than this many ticks has no motion to go on with.
const LONGEST_GAP: f32 = 15.0;

/// A position that can [glide](Frame::glide): an `f32`, a `Vec2` or a `Vec3`.
pub trait Glide:
    Blend + Default + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self> + 'static
{
    /// The distance from zero.
    fn magnitude(self) -> f32;
}

impl Glide for f32 {
    fn magnitude(self) -> f32 {
        self.abs()
    }
}

impl Glide for Vec2 {
    fn magnitude(self) -> f32 {
        self.length()
    }
}

impl Glide for Vec3 {
    fn magnitude(self) -> f32 {
        self.length()
    }
}

/// One position as it was last drawn.
struct Track<T> {
    moment: Moment,
    rollbacks: u64,
    position: T,
    /// In one tick.
    velocity: T,
    /// From the position to where it was shown.
    offset: T,
}

#[derive(Default)]
struct Tracks<T> {
    by_key: BTreeMap<u64, Track<T>>,
    swept_at: u64,
}

fn ticks_between(earlier: Moment, later: Moment) -> f32 {
    later.tick.0.wrapping_sub(earlier.tick.0) as i64 as f32 + later.fraction - earlier.fraction
}

impl Frame {
    /// Whether this player is at this machine. At one screen, all are.
    pub fn is_local(&self, player: u8) -> bool {
        !self.players.is_online() || self.local_player == Some(player)
    }

    /// In an online match, the player whose view to show: this machine's, or the first player for a spectator and in
    /// a replay. It is `None` at one screen.
    pub fn viewer(&self) -> Option<u8> {
        let own = self.local_player.filter(|&player| self.players.contains(player));
        own.or(self.players.first()).filter(|_| self.players.is_online())
    }

    /// Interpolates a position as [`blend`](Self::blend) does, and spreads what a rollback corrects over a few frames.
    ///
    /// `key` is any plain value that names the thing, such as `("ship", player)`. A correction of more than `reach`
    /// is shown at once, since a respawn must not slide across the screen.
    #[doc(alias("reconciliation", "smoothing"))]
    pub fn glide<T: Glide>(&mut self, key: impl Serialize, smooth: &Smooth<T>, reach: f32) -> T {
        let (moment, rollbacks, position) = (self.moment, self.rollbacks, self.blend(smooth));
        if !self.players.is_online() {
            return position;
        }
        let tracks = self.local::<Tracks<T>>();
        let is_recent = |track: &Track<T>| (0.0..LONGEST_GAP).contains(&ticks_between(track.moment, moment));
        if std::mem::replace(&mut tracks.swept_at, moment.tick.0) != moment.tick.0 {
            tracks.by_key.retain(|_, track| is_recent(track));
        }
        let key = stable_hash(&key).unwrap_or_default();
        let mut offset = T::default();
        if let Some(last) = tracks.by_key.get(&key).filter(|track| is_recent(track)) {
            let ticks = ticks_between(last.moment, moment);
            offset = last.offset;
            if last.rollbacks != rollbacks {
                offset = offset + last.position + last.velocity * ticks - position;
            }
            offset = offset * if offset.magnitude() <= reach { 1.0 - closing(HALF_LIFE, ticks) } else { 0.0 };
        }
        let velocity = **smooth - Moment { fraction: 0.0, ..moment }.blend(smooth);
        tracks.by_key.insert(key, Track { moment, rollbacks, position, velocity, offset });
        position + offset
    }
}
