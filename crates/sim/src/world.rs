use std::{any::Any, sync::Arc};

use fusee_assets::Assets;
use fusee_base::{Faults, Result, StableHasher, Tree, unknown_name};
use fusee_console::Line;
use fusee_input::InputEvent;
use fusee_jobs::{JobError, Jobs};
use fusee_net::PeerId;
use fusee_sound::TickSound;

use crate::{
    ClockId, CloseRequested, Effects, FileDropped, Flow, FocusChanged, JobId, Loader, Net, Origin,
    PadConnected, PadDisconnected, PointerMoved, Pressed, Released, Resized, Scrolled, Slots, TICK_RATE,
    TextTyped, Tick, TickInput, TickJobs, application::Game, clocks::FLICKS_PER_SECOND,
    commands::CommandFiles, handlers::Handlers, live_jobs::LiveJobs, looks::Looks, state::EngineState,
    tick::controls::TickControls,
};

/// More events than this from one cause mean that handlers fire each other without end.
const EVENT_LIMIT: usize = 1_000_000;

/// All that a snapshot holds.
pub struct World {
    pub game: Box<dyn Game>,
    pub state: EngineState,
}

impl World {
    pub fn hash(&self) -> Result<u64> {
        let mut hasher = StableHasher::default();
        self.state.hash(&mut hasher)?;
        self.game.hash(&mut hasher)?;
        Ok(hasher.finish())
    }

    /// The path of the first field in which two worlds differ, and its value in each.
    pub fn first_difference(&self, other: &Self) -> Result<Option<(String, String, String)>> {
        let in_engine = Tree::of(&self.state)?.first_difference(&Tree::of(&other.state)?);
        let in_engine = in_engine.map(|(path, own, other)| (format!("(engine) {path}"), own, other));
        Ok(self.game.tree()?.first_difference(&other.game.tree()?).or(in_engine))
    }
}

/// A world together with everything that running the game's code on it needs.
pub struct Running<'a> {
    pub world: &'a mut World,
    pub handlers: &'a Handlers,
    pub assets: &'a Assets,
    pub jobs: &'a Jobs,
    pub faults: &'a Faults,
    pub effects: &'a mut Effects,
    pub looks: &'a mut Looks,
    pub files: &'a mut CommandFiles,
    /// Who sent the command that is running, if one is. Only a command may read files.
    pub sender: Option<Origin>,
}

impl Running<'_> {
    /// One tick: input, finished work and timers reach their handlers, and then the game ticks.
    pub fn advance(&mut self, input: &TickInput, live_jobs: &LiveJobs) -> Result {
        let state = &mut self.world.state;
        state.tick.0 += 1;
        let tick_rate = state.settings.get(&TICK_RATE);
        state.clocks.advance(tick_rate);
        if !state.clocks[ClockId::MAIN].paused {
            state.slots.play_time += FLICKS_PER_SECOND / u64::from(tick_rate);
        }
        self.looks.begin_tick(state);
        let events = input.all_events();
        state.input.begin_tick(&events);
        state.contexts.muted = false;
        let due_timers = state.timers.advance(&state.clocks);
        if state.jobs.unfinished.is_empty() && state.assets.loading.is_empty() {
            state.work_done = 0;
        }
        for &id in &input.local.ready_assets {
            if state.assets.loading.remove(&id) {
                self.assets.wait_for(id);
                state.assets.note_loaded(id);
                state.work_done += 1;
            }
        }
        self.deliver_queued()?;
        events.iter().try_for_each(|event| self.announce(event))?;
        input.local.finished_jobs.iter().try_for_each(|&id| self.finish_job(id, live_jobs))?;
        for timer in due_timers {
            self.world.state.timers.go_off(timer, &mut self.world.state.events);
            self.deliver_queued()?;
        }
        self.call(|game, tick| game.tick(tick));
        self.deliver_queued()
    }

    pub fn command(&mut self, line: &Line) -> Result<String> {
        let commands = &self.handlers.commands;
        let unknown = || unknown_name("command", &line.name, commands.keys().map(String::as_str));
        let command = commands.get(&line.name).ok_or_else(unknown)?;
        let handler = &self.handlers.command_handlers[&line.name];
        let reply = self.call(|game, tick| handler(game, tick, &command.signature, line));
        self.deliver_queued()?;
        reply
    }

    /// Hands an event of the engine's to its handlers, and then any that they fire.
    pub fn fire(&mut self, event: &dyn Any) -> Result<Flow> {
        let flow = self.deliver(event);
        self.deliver_queued().map(|()| flow)
    }

    pub fn call<T>(&mut self, code: impl FnOnce(&mut dyn Game, &mut Tick) -> T) -> T {
        let World { game, state } = &mut *self.world;
        let mut tick = Tick {
            now: state.tick,
            dt: state.clocks[ClockId::MAIN].dt(),
            origin: self.sender.unwrap_or(Origin::Game),
            sender: match self.sender {
                Some(Origin::Peer(PeerId(player))) if state.players.is_online() => player as u8,
                _ => 1,
            },
            players: &state.players,
            input: &state.input,
            random: &mut state.random,
            clocks: &mut state.clocks,
            timers: &mut state.timers,
            events: &mut state.events,
            jobs: TickJobs { state: &mut state.jobs, threads: self.jobs },
            assets: Loader { state: &mut state.assets, store: self.assets },
            sound: TickSound::new(&mut self.effects.sound, self.assets, self.faults),
            settings: &state.settings,
            net: Net {
                view: &state.link,
                outgoing: &mut self.effects.outgoing,
                commands: &self.handlers.commands,
            },
            window: &mut state.window,
            profile: &mut self.effects.profile,
            slots: Slots { state: &mut state.slots, requests: &mut self.effects.slots, label: String::new() },
            controls: TickControls {
                declared: &self.handlers.controls,
                contexts: &mut state.contexts,
                rumbles: &mut self.effects.rumbles,
                rebindings: &mut self.effects.rebindings,
            },
            particles: Arc::make_mut(&mut self.looks.particles),
            debug: &mut self.looks.debug,
            files: (self.sender.is_some() && !state.players.is_online()).then_some(&mut *self.files),
            rewind: &mut self.effects.rewind,
            work_done: state.work_done,
            setting_changes: &mut self.effects.setting_changes,
            quit: &mut self.effects.quit,
            lines: &mut self.effects.lines,
        };
        code(game.as_mut(), &mut tick)
    }

    fn announce(&mut self, event: &InputEvent) -> Result {
        match *event {
            InputEvent::Action { .. } | InputEvent::Motion(_) => return Ok(()),
            InputEvent::Pressed(control) => self.fire(&Pressed(control))?,
            InputEvent::Released(control) => self.fire(&Released(control))?,
            InputEvent::Text(ref text) => self.fire(&TextTyped(text.clone()))?,
            InputEvent::Pointer(pixel) => self.fire(&PointerMoved(pixel))?,
            InputEvent::Scroll(notches) => self.fire(&Scrolled(notches))?,
            InputEvent::Resized(view) => self.fire(&Resized(view))?,
            InputEvent::Focus(focused) => self.fire(&FocusChanged(focused))?,
            InputEvent::FileDropped(ref path) => self.fire(&FileDropped(path.clone()))?,
            InputEvent::PadConnected(player) => self.fire(&PadConnected(player))?,
            InputEvent::PadDisconnected(player) => self.fire(&PadDisconnected(player))?,
            InputEvent::CloseRequested => {
                let flow = self.fire(&CloseRequested)?;
                self.effects.quit |= flow == Flow::Pass;
                flow
            }
        };
        Ok(())
    }

    fn finish_job(&mut self, id: JobId, live_jobs: &LiveJobs) -> Result {
        let Some(job) = self.world.state.jobs.unfinished.remove(&id) else { return Ok(()) };
        let kind = self.handlers.job(&job)?;
        let output = match live_jobs.task(id) {
            Some(task) => task.retrieve(),
            None => Jobs::default().spawn(kind.work(&job, self.assets)).retrieve(),
        };
        let result: Result<_, JobError> = match output {
            Ok(unpacked) => Ok(unpacked?),
            Err(error) => Err(error),
        };
        self.world.state.work_done += 1;
        self.call(|game, tick| (kind.handler)(game, tick, id, result));
        self.deliver_queued()
    }

    pub fn deliver_queued(&mut self) -> Result {
        let mut delivered = 0;
        while let Some(event) = self.world.state.events.queue.pop_front() {
            delivered += 1;
            if delivered > EVENT_LIMIT {
                self.world.state.events.queue.clear();
                let cause = "a handler probably fires the event that it handles";
                return Err(
                    format!("over {EVENT_LIMIT} events at once, the last a {}: {cause}", event.kind).into()
                );
            }
            if let Some(kind) = self.handlers.events.iter().find(|kind| event.is(&kind.name, kind.type_id)) {
                self.deliver(&*self.assets.restore(|| (kind.unpack)(&event))?);
            }
        }
        Ok(())
    }

    fn deliver(&mut self, event: &dyn Any) -> Flow {
        let kind = self.handlers.events.iter().find(|kind| kind.type_id == event.type_id());
        for (subscription, handler) in kind.iter().flat_map(|kind| &kind.handlers) {
            if self.world.state.events.is_subscribed(*subscription)
                && self.call(|game, tick| handler(game, tick, event)) == Flow::Consume
            {
                return Flow::Consume;
            }
        }
        Flow::Pass
    }
}
