//! This machine's input: what is still to be sent, and what is sent but not confirmed.

use std::collections::VecDeque;

use fusee_assets::SourceId;
use fusee_base::Result;
use fusee_input::InputEvent;
use fusee_math::{Vec2, View};
use fusee_sim::{JobId, MatchRequest, Runner, TickInput, Timing};

use super::input::{Change, Other, Reader, is_shareable};
use crate::wire::INPUT_LIMIT;

#[derive(Default)]
pub struct OwnInput {
    /// The value of each action now.
    held: Vec<Vec2>,
    /// Encoded changes.
    unsent: VecDeque<Vec<u8>>,
    /// Each message with the tick that it is meant for.
    unconfirmed: VecDeque<(u64, Vec<u8>)>,
    reported_jobs: Vec<JobId>,
    reported_assets: Vec<SourceId>,
}

impl OwnInput {
    /// Takes what the player did. Only the bindings of this machine's player 1 count. `views` are this machine's and
    /// the match's, if its keys and pointer are the ones that ticks see.
    pub fn take_events(&mut self, events: &mut Vec<InputEvent>, reader: &Reader, views: Option<[View; 2]>) {
        self.held.resize(reader.actions.len(), Vec2::ZERO);
        for event in events.drain(..) {
            let change = match (event, views) {
                (InputEvent::Action { player: 1, name, value }, _) => {
                    let Some(index) = reader.actions.iter().position(|known| *known == name) else {
                        continue;
                    };
                    self.held[index] = value;
                    Change::Action(index, value)
                }
                // Cameras fit the view's height, and keep its middle.
                (InputEvent::Pointer(pixel), Some(views)) => {
                    let [own, shared] = views.map(|view| view.size.as_vec2());
                    let pixel = (pixel - own / 2.0) * (shared.y / own.y) + shared / 2.0;
                    Change::Other(Other::Event(InputEvent::Pointer(pixel)))
                }
                (event, Some(_)) if is_shareable(&event) => Change::Other(Other::Event(event)),
                _ => continue,
            };
            _ = self.push(&change);
        }
    }

    pub fn take_request(&mut self, request: MatchRequest) -> Result {
        self.push(&Change::Other(Other::Request(request)))
    }

    /// Reports the jobs and assets that have finished here, once each.
    pub fn take_finished(&mut self, runner: &Runner, timing: Timing) {
        let mut finished = TickInput::default();
        runner.collect_finished(&mut finished, timing);
        let (jobs, assets) = (finished.local.finished_jobs, finished.local.ready_assets);
        let new_jobs =
            jobs.iter().filter(|id| !self.reported_jobs.contains(id)).map(|&id| Other::JobDone(id));
        let new_assets =
            assets.iter().filter(|id| !self.reported_assets.contains(id)).map(|&id| Other::AssetReady(id));
        self.unsent.extend(new_jobs.chain(new_assets).map(|report| Change::Other(report).encode()));
        (self.reported_jobs, self.reported_assets) = (jobs, assets);
    }

    /// Forgets what was on its way, as after a drop, and says again what is held.
    pub fn start_afresh(&mut self) {
        self.unconfirmed.clear();
        (self.reported_jobs, self.reported_assets) = Default::default();
        let held = self.held.iter().enumerate().filter(|(_, value)| **value != Vec2::ZERO);
        self.unsent = held.map(|(index, &value)| Change::Action(index, value).encode()).collect();
    }

    /// The next message to send, which is meant for `tick` or for that of the message before it.
    pub fn next_message(&mut self, tick: u64) -> Option<(u64, Vec<u8>)> {
        let mut bytes = self.unsent.pop_front()?;
        while let Some(more) = self.unsent.pop_front_if(|more| bytes.len() + more.len() <= INPUT_LIMIT) {
            bytes.extend(more);
        }
        let tick = self.unconfirmed.back().map_or(tick, |(last, _)| tick.max(*last));
        self.unconfirmed.push_back((tick, bytes.clone()));
        Some((tick, bytes))
    }

    /// Notes that the oldest message is in a confirmed tick.
    pub fn confirm_one(&mut self) {
        self.unconfirmed.pop_front();
    }

    /// The messages that are expected in this tick. Those that have missed theirs are expected in the first one.
    pub fn expected_in(&self, tick: u64, confirmed: u64) -> impl Iterator<Item = &[u8]> {
        self.unconfirmed
            .iter()
            .filter(move |(own, _)| tick == (*own).max(confirmed + 1))
            .map(|(_, bytes)| &bytes[..])
    }

    fn push(&mut self, change: &Change) -> Result {
        let bytes = change.encode();
        if bytes.len() > INPUT_LIMIT {
            return Err(format!("a command in a match has at most {INPUT_LIMIT} bytes").into());
        }
        self.unsent.push_back(bytes);
        Ok(())
    }
}
