//! How a member runs its game: confirmed ticks, its own input, and the guesses ahead.

use fusee_base::Result;
use fusee_input::InputEvent;
use fusee_math::View;
use fusee_sim::{MatchOperation, Operation, Runner, TickInput, Timing};

use super::{Member, Phase, Report};
use crate::wire::{CHECK_INTERVAL, CHUNK, Chunk, Down, NAME_LIMIT, SNAPSHOT_LIMIT, Up, printable};

/// The most seconds that a machine runs ahead of the confirmed tick. Beyond that it stalls.
const LONGEST_GUESS: f64 = 0.6;
/// A machine that is further than this many ticks from where it should be leaps or waits. Within that, it only
/// changes its pace.
const LEAP: f64 = 6.0;
/// The most confirmed ticks that run in one tick of real time.
const CATCH_UP: u64 = 32;

impl Member {
    /// Runs one tick of real time, and takes the player's `events`. `view` is this machine's, and nothing runs beyond
    /// `last_tick`.
    pub fn tick(
        &mut self,
        runner: &mut Runner,
        (events, view): (&mut Vec<InputEvent>, View),
        timing: Timing,
        last_tick: Option<u64>,
    ) -> Result {
        runner.jobs().run_if_no_workers();
        let player = runner.local_player();
        let shares_keys = self.reader.takes_events && player.is_some() && player == runner.players().first();
        self.own.take_events(events, &self.reader, shares_keys.then(|| [view, runner.input().view()]));
        if self.phase() != Phase::Playing {
            self.send();
            return runner.predict(0, |_, _| {});
        }
        let (shown, rate) = (runner.shown_tick(), f64::from(runner.tick_rate()));
        let goal = self.next_goal(shown, rate, player.is_some()).min(last_tick.unwrap_or(u64::MAX));
        let until = goal.min(runner.tick() + CATCH_UP);
        while runner.tick() < until && !runner.effects.quit && self.confirm_next(runner, timing)? {}

        // While ticks that have arrived are still to run, guessing would only slow that down.
        let is_catching_up = runner.tick() == until && until < goal;
        let reach = if is_catching_up || player.is_none() { 0 } else { (LONGEST_GUESS * rate).ceil() as u64 };
        let next = goal.min(runner.tick() + reach);
        self.statistics.stalls += u64::from(self.has_played && goal > shown && next <= shown);
        if let Some(player) = player {
            self.send_own_input(runner, timing, next.max(shown + 1) + self.clock.delay);
            let (confirmed, is_first) = (runner.tick(), Some(player) == runner.players().first());
            // Before the match has said that this player joined, the game has no place for their input.
            let has_joined = runner.players().is_online() && runner.players().contains(player);
            runner.predict(next, |tick, input| {
                for bytes in self.own.expected_in(tick, confirmed).filter(|_| has_joined) {
                    self.reader.add(input, player, is_first, bytes);
                }
                // Only a confirmed tick may wait for work, and only the match says which one does.
                input.local.finished_jobs.clear();
                input.local.ready_assets.clear();
            })?;
        } else {
            self.own.start_afresh();
            runner.predict(0, |_, _| {})?;
        }
        self.send();
        Ok(())
    }

    /// The tick to show next.
    fn next_goal(&mut self, shown: u64, rate: f64, is_playing: bool) -> u64 {
        let ideal = self.clock.goal(self.connection.now(), rate, is_playing).unwrap_or_default();
        let behind = ideal - (shown + 1) as f64;
        self.pace = 1.0 + (0.03 * behind).clamp(-0.1, 0.1);
        if self.closed.is_some() {
            self.arrived
        } else if behind > LEAP {
            ideal as u64
        } else {
            shown + u64::from(behind >= -LEAP)
        }
    }

    fn send_own_input(&mut self, runner: &mut Runner, timing: Timing, tick: u64) {
        for request in runner.take_requests() {
            if let Err(error) = self.own.take_request(request) {
                self.reports.push(Report::Answer(Err(error)));
            }
        }
        self.own.take_finished(runner, timing);
        // One message a tick is all that the relay passes on at full size.
        if let Some((tick, bytes)) = self.own.next_message(tick) {
            let now = self.connection.now();
            self.connection.channel.post(&Up::Input { tick, bytes }, now);
        }
    }

    /// Runs the next confirmed tick. Returns false if it has not arrived, or must wait.
    fn confirm_next(&mut self, runner: &mut Runner, timing: Timing) -> Result<bool> {
        let (mut input, mut own_messages) = (TickInput::default(), 0);
        let mut length = None;
        for (index, message) in self.queue.iter().enumerate() {
            let operation = match *message {
                Down::Joined(player @ 1.., ref name) => {
                    MatchOperation::Join(player, printable(name, NAME_LIMIT))
                }
                Down::Left(player) => MatchOperation::Leave(player),
                Down::Returned(player) => MatchOperation::Return(player),
                Down::Tick(ref inputs) => {
                    let first = runner.players().first();
                    for (player, bytes) in inputs {
                        self.reader.add(&mut input, *player, Some(*player) == first, bytes);
                        own_messages += usize::from(Some(*player) == runner.local_player());
                    }
                    length = Some(index + 1);
                    break;
                }
                Down::Expect { .. } if index == 0 => break,
                _ => continue,
            };
            input.operations.push(Operation::Match(operation));
        }
        // A slower machine keeps drawing while it finishes what a faster one has reported.
        let Some(length) = length.filter(|_| timing == Timing::NextTick || runner.has_finished(&input))
        else {
            return Ok(false);
        };
        self.queue.drain(..length);
        self.has_played = true;
        (0..own_messages).for_each(|_| self.own.confirm_one());
        self.reports.extend(runner.confirm(&input)?.into_iter().map(Report::Answer));
        if runner.tick().is_multiple_of(CHECK_INTERVAL) {
            let now = self.connection.now();
            self.connection.channel.post(&Up::Check { tick: runner.tick(), hash: runner.hash()? }, now);
        }
        self.serve_queue(runner);
        Ok(true)
    }

    /// Sends and takes snapshots, as far as the next tick in the queue.
    pub(super) fn serve_queue(&mut self, runner: &mut Runner) {
        while let Some(message) = self.queue.front() {
            let awaited = self.awaited.as_ref().map(|awaited| (awaited.transfer, awaited.is_complete));
            let outcome = match *message {
                Down::Expect { transfer } if awaited == Some((transfer, true)) => self.adopt(runner),
                Down::Expect { transfer } if awaited == Some((transfer, false)) && self.closed.is_none() => {
                    return;
                }
                Down::Expect { .. } => Ok(()),
                // The state that is still to come holds all that is before it.
                _ if !self.has_state => Ok(()),
                Down::Capture { transfer } => {
                    if let Err(error) = self.donate(transfer, runner) {
                        tracing::error!("{error}");
                        let reason = printable(&error.to_string(), 400);
                        self.connection.channel.send_aside(&Up::CannotSend { transfer, reason });
                    }
                    Ok(())
                }
                _ => break,
            };
            self.queue.pop_front();
            if let Err(error) = outcome {
                self.give_up(error.to_string());
            }
        }
        if self.closed.is_some() && !self.queue.iter().any(|message| matches!(message, Down::Tick(_))) {
            self.queue.clear();
        }
    }

    fn donate(&mut self, transfer: u32, runner: &Runner) -> Result {
        let save = runner.save_for_match()?;
        if save.len() > SNAPSHOT_LIMIT {
            let limit = SNAPSHOT_LIMIT >> 20;
            return Err(format!(
                "the game's state is over {limit} MiB when packed; keep large data in assets"
            )
            .into());
        }
        let count = save.len().div_ceil(CHUNK);
        for (index, bytes) in save.chunks(CHUNK).enumerate() {
            let chunk = Chunk { transfer, bytes: bytes.to_vec(), is_last: index + 1 == count };
            self.connection.channel.send_aside(&Up::Chunk(chunk));
        }
        Ok(())
    }

    fn adopt(&mut self, runner: &mut Runner) -> Result {
        let save = self.awaited.take().map(|awaited| awaited.bytes).unwrap_or_default();
        if !std::mem::replace(&mut self.has_state, true) {
            runner.load_for_match(&save)?;
            self.own.start_afresh();
            self.connection.channel.post_on_stream(&Up::Ready);
            return Ok(());
        }
        let (own, difference) = (runner.save_for_match()?, runner.difference_from(&save)?);
        runner.load_for_match(&save)?;
        let difference = difference
            .map_or("the two states have come together again".into(), |(path, own, other)| {
                format!("`{path}` is {own} here, but {other} in the match")
            });
        self.statistics.desyncs += 1;
        self.reports.push(Report::Desync { tick: runner.tick(), difference, saves: [own, save] });
        Ok(())
    }
}
