use super::SheetFrame;

/// Times are whole microseconds, so that sums of durations are exact.
const PER_SECOND: f64 = 1e6;

/// A named animation of a [`Sheet`](crate::Sheet), with the direction and the repeat count that the artist gave it.
///
/// ```
/// use fusee::prelude::*;
///
/// fn has_swung(hero: &Sheet, seconds: f32) -> Result<bool> {
///     Ok(seconds >= hero.tag("attack")?.seconds())
/// }
/// ```
#[doc(alias("frameTag", "animation"))]
#[derive(Clone, Debug, PartialEq)]
pub struct SheetTag {
    name: String,
    frames: Vec<usize>,
    /// When each of the frames ends.
    ends: Vec<u64>,
    /// When the last repeat ends, or `None` if the tag loops.
    stop: Option<u64>,
}

impl SheetTag {
    /// Makes a tag that passes over some of `all` frames, at least one, `passes` times, or for ever if that is 0.
    ///
    /// With `ping_pong` every other pass is backwards, and a frame at which it turns is shown once.
    #[doc(hidden)]
    pub fn new(
        name: String,
        mut frames: Vec<usize>,
        ping_pong: bool,
        passes: u16,
        all: &[SheetFrame],
    ) -> Self {
        let (count, passes) = (frames.len(), u64::from(passes));
        let turns = ping_pong && count > 1;
        if turns {
            frames.extend_from_within(1..count - 1);
            frames[count..].reverse();
        }
        let mut cycle = 0;
        let end_of = |&frame: &usize| {
            cycle += ((all[frame].seconds * PER_SECOND).round() as u64).max(1);
            cycle
        };
        let ends: Vec<u64> = frames.iter().map(end_of).collect();
        let (cycles, rest) = match (turns, passes % 2) {
            (false, _) => (passes, 0),
            (true, 0) => (passes / 2, ends[0]),
            (true, _) => (passes / 2, ends[count - 1]),
        };
        let stop = (passes > 0).then(|| cycles.saturating_mul(cycle).saturating_add(rest));
        Self { name, frames, ends, stop }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The numbers of the frames of one cycle, in the order in which it shows them.
    pub fn frames(&self) -> &[usize] {
        &self.frames
    }

    /// Whether it repeats for ever. Otherwise it stays on its last frame.
    pub fn loops(&self) -> bool {
        self.stop.is_none()
    }

    /// How long it takes with all its repeats or, if it loops, how long one cycle takes.
    pub fn seconds(&self) -> f32 {
        (self.stop.unwrap_or(self.cycle()) as f64 / PER_SECOND) as f32
    }

    /// Returns the number of the frame to show `seconds` after the tag began.
    pub fn frame_at(&self, seconds: impl Into<f64>) -> usize {
        // A sum of ticks can fall just short of the time at which a frame begins.
        const SLACK: f64 = 10.0;
        let time = (seconds.into() * PER_SECOND + SLACK) as u64;
        let time = self.stop.map_or(time, |stop| time.min(stop - 1)) % self.cycle();
        self.frames[self.ends.partition_point(|&end| end <= time)]
    }

    fn cycle(&self) -> u64 {
        self.ends[self.ends.len() - 1]
    }
}
