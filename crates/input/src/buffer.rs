use serde::{Deserialize, Serialize};

/// Remembers a press for a moment, so that a jump pressed just before landing still counts, and counts once.
///
/// Keep it in the game's struct, [`feed`](Self::feed) it in every tick, and [`take`](Self::take) from it when
/// the press can be acted on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct InputBuffer {
    seconds: f32,
    /// Seconds since the press that it holds.
    age: Option<f32>,
}

impl InputBuffer {
    /// An empty one that keeps a press for so long, to the nearest tick.
    pub const fn new(seconds: f32) -> Self {
        Self { seconds, age: None }
    }

    /// Lets a tick of `dt` seconds pass, in which there was a press or not.
    pub fn feed(&mut self, pressed: bool, dt: f32) {
        let older = self.age.map(|age| age + dt).filter(|age| age - dt / 2.0 <= self.seconds);
        self.age = if pressed { Some(0.0) } else { older };
    }

    /// Whether it holds a press, which it keeps.
    pub fn is_waiting(&self) -> bool {
        self.age.is_some()
    }

    /// Whether it holds a press, which this uses up.
    pub fn take(&mut self) -> bool {
        self.age.take().is_some()
    }
}
