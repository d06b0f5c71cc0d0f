use kira::{Frame, effect::Effect, info::Info};

/// Frames by which it looks ahead, and so delays the mix.
const AHEAD: usize = 96;
/// Leaves room for what the gain recovers while a peak is still on its way.
const CEILING: f32 = 0.98;
/// Seconds in which the gain recovers by a factor of e.
const RECOVERY: f32 = 0.25;
/// Far below the last bit of any device.
const NOTHING: f32 = 1e-9;

/// Turns the mix down just before it would clip, and slowly up again.
pub struct Limiter {
    /// The latest frames, each with the gain that was allowed when it came.
    waiting: [(Frame, f32); AHEAD],
    next: usize,
    allowed: f32,
    sum_of_allowed: f64,
}

impl Limiter {
    pub fn new() -> Self {
        Self { waiting: [(Frame::ZERO, 1.0); AHEAD], next: 0, allowed: 1.0, sum_of_allowed: AHEAD as f64 }
    }
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], dt: f64, _: &Info) {
        let recovery = 1.0 + dt as f32 / RECOVERY;
        for frame in frames {
            let peak = frame.left.abs().max(frame.right.abs());
            self.allowed = (self.allowed * recovery).min(CEILING / peak.max(CEILING));
            let arriving = if peak < NOTHING { Frame::ZERO } else { *frame };
            let (due, then) = std::mem::replace(&mut self.waiting[self.next], (arriving, self.allowed));
            // The mean over a frame's wait has come down to what it needs by the time that it is due.
            *frame = due * (self.sum_of_allowed / AHEAD as f64) as f32;
            self.sum_of_allowed += f64::from(self.allowed) - f64::from(then);
            self.next = (self.next + 1) % AHEAD;
        }
    }
}
