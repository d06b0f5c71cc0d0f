use fusee_base::Result;

use super::Session;
use crate::{
    engine_settings::ASSET_BUDGET,
    pacing::{TickPacer, now},
    script::Listener,
};

impl Session {
    /// Runs one tick, and tells how it went.
    pub fn step(&mut self) -> Result {
        if self.is_over() {
            return Err("the game has ended".into());
        }
        self.poll();
        self.tick();
        self.take_failure()
    }

    /// Runs one tick, and then the lines that are due. Does nothing once the run is over.
    pub(crate) fn tick(&mut self) {
        if self.is_over() {
            return;
        }
        self.runner.collect_finished(&mut self.pending, self.timing);
        self.failure = self.runner.step(&self.pending).err();
        self.pending.clear();
        self.scripts.iter_mut().for_each(|script| script.waiting = script.waiting.saturating_sub(1));
        if self.runner.tick().is_multiple_of(self.runner.tick_rate().into()) {
            self.player.write_profile();
            let budget = u64::from(self.runner.settings().values().get(&ASSET_BUDGET)) << 20;
            self.asset_bytes = self.runner.assets().trim(budget.try_into().unwrap_or(usize::MAX));
        }
        self.run_due_lines();
        self.network.flush();
    }

    /// Takes in what has arrived, and runs the ticks that are due at `time`.
    pub(crate) fn keep_pace(&mut self, pacer: &mut TickPacer, time: f64) {
        self.poll();
        pacer.advance(time, self.runner.tick_rate().into(), now, || {
            self.tick();
            !self.is_over()
        });
    }

    /// When [`keep_pace`](Self::keep_pace) should be called next.
    pub(crate) fn next_wake(&self, pacer: &TickPacer) -> f64 {
        pacer.next_tick(self.runner.tick_rate().into()).min(self.network.next_poll())
    }

    /// Whether nobody outside keeps time with the run, and it or its script will end.
    pub(crate) fn may_run_flat_out(&self) -> bool {
        let has_script = self.scripts.iter().any(|script| script.listener == Listener::CommandLine);
        (self.last_tick.is_some() || has_script) && !self.network.has_socket()
    }
}
