//! Compares the hashes that members report of their confirmed ticks.

use std::collections::BTreeMap;

use super::peer::ConnectionId;
use crate::wire::CHECK_INTERVAL;

/// The seconds for which a verdict waits for a player who has not reported.
const PATIENCE: f64 = 2.0;
/// Reports that are more than this many intervals late are ignored.
const REMEMBERED: u64 = 64;

#[derive(Default)]
struct Check {
    opened_at: f64,
    /// Those that are not judged yet.
    reports: BTreeMap<ConnectionId, u64>,
    verdict: Option<u64>,
}

#[derive(Default)]
pub struct Checks(BTreeMap<u64, Check>);

impl Checks {
    /// `closed` is the match's last tick.
    pub fn report(&mut self, id: ConnectionId, (tick, hash): (u64, u64), closed: u64, now: f64) {
        let oldest = closed.saturating_sub(REMEMBERED * CHECK_INTERVAL);
        self.0.retain(|&tick, _| tick >= oldest);
        if tick.is_multiple_of(CHECK_INTERVAL) && (oldest..=closed).contains(&tick) {
            self.0
                .entry(tick)
                .or_insert(Check { opened_at: now, ..Check::default() })
                .reports
                .insert(id, hash);
        }
    }

    /// Returns the members who have diverged, each with the tick. `voters` gives the players who should report a
    /// tick, in the order in which they joined. The majority is right, and in a tie the one who came first.
    pub fn judge(&mut self, now: f64, voters: impl Fn(u64) -> Vec<ConnectionId>) -> Vec<(ConnectionId, u64)> {
        let mut diverged = Vec::new();
        for (&tick, check) in self.0.iter_mut().filter(|(_, check)| !check.reports.is_empty()) {
            if check.verdict.is_none() {
                let voters = voters(tick);
                let votes: Vec<_> = voters.iter().filter_map(|id| check.reports.get(id).copied()).collect();
                if votes.len() < voters.len() && now < check.opened_at + PATIENCE {
                    continue;
                }
                let support = |hash: &u64| votes.iter().filter(|&vote| vote == hash).count();
                check.verdict = votes.iter().copied().rev().max_by_key(support);
            }
            let Some(verdict) = check.verdict else { continue };
            let reports = std::mem::take(&mut check.reports);
            diverged
                .extend(reports.into_iter().filter(|&(_, hash)| hash != verdict).map(|(id, _)| (id, tick)));
        }
        diverged
    }
}
