use web_time::Instant;

/// Seconds that may be saved up, so that one slow moment of the machine skips nothing.
const MOST_CREDIT: f64 = 0.02;

/// Holds optional work to a share of the game's time, on average. It decides how often snapshots and
/// hashes are taken, and never what a game computes.
#[derive(Clone)]
pub struct Throttle {
    share: f64,
    credit: f64,
}

impl Throttle {
    pub fn new(share: f64) -> Self {
        Self { share, credit: MOST_CREDIT }
    }

    pub fn earn(&mut self, tick_rate: u32) {
        self.credit = (self.credit + self.share / f64::from(tick_rate)).min(MOST_CREDIT);
    }

    /// Does the work unless earlier work has not been paid off yet.
    pub fn run<T>(&mut self, work: impl FnOnce() -> T) -> Option<T> {
        (self.credit > 0.0).then(|| {
            let start = wall_clock();
            let result = work();
            self.credit -= start.elapsed().as_secs_f64();
            result
        })
    }
}

#[allow(clippy::disallowed_methods, reason = "it paces bookkeeping, which no tick can see")]
pub fn wall_clock() -> Instant {
    Instant::now()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_debt_is_paid_off_at_the_shares_pace() {
        let mut throttle = Throttle { credit: -0.0995, ..Throttle::new(0.01) };
        let waits = (1..).find(|_| {
            throttle.earn(10);
            throttle.run(|| ()).is_some()
        });
        assert_eq!(waits, Some(100));
    }
}
