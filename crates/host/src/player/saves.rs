//! Saving, loading and rewinding, for commands and for the game's slots.

use std::path::Path;

use fusee_base::{Context, Result, files};
use fusee_import::ImageFile;
use fusee_input::InputEvent;
use fusee_net::{DisconnectReason, LinkState};
use fusee_sim::{Operation, Origin, SAVE_LIMIT, SaveSummary, SlotAction, SlotDone, SlotRequest};

use super::{
    PlayContext, Player,
    slot_store::{file_name, thumbnail_of},
};
use crate::{
    devices::Devices,
    outputs::{OutputKind, refuse_pipe},
    simulation::Simulation,
};

/// A script goes on with the input of the state that it returns to. For a person, that would leave keys stuck.
fn is_by_a_person(origin: Origin) -> bool {
    matches!(origin, Origin::Console | Origin::Key | Origin::Game)
}

pub fn read_save(file: &Path) -> Result<Vec<u8>> {
    files::refuse_streams(file)?;
    files::read_bytes(file, SAVE_LIMIT)
}

impl Player {
    pub fn save_file(&mut self, file: &Path, origin: Origin, sim: &Simulation) -> Result {
        let write = || {
            refuse_pipe(file)?;
            OutputKind::Save.check(file, &sim.runner)?;
            files::write_atomically(file, &sim.runner.save(&sim.pending).about(file.display())?)
        };
        let outcome = write();
        self.show_outcome(&outcome, origin != Origin::Script, sim);
        outcome
    }

    pub fn load_file(&mut self, file: &Path, origin: Origin, context: &mut PlayContext) -> Result {
        let outcome = read_save(file).and_then(|save| self.load(save, origin, context));
        let outcome = outcome.about(file.display());
        self.show_outcome(&outcome, origin != Origin::Script, context.sim);
        outcome
    }

    fn load(&mut self, save: Vec<u8>, origin: Origin, context: &mut PlayContext) -> Result {
        if SaveSummary::read(&save)?.is_some_and(|summary| summary.holds_value) {
            context.sim.refuse_in_replay()?;
            return context.sim.runner.apply(&Operation::LoadValue(save)).map(drop);
        }
        refuse_jump(context)?;
        context.sim.pending = context.sim.runner.load(&save)?;
        self.after_jump(origin, context);
        Ok(())
    }

    /// Shows a failure on the screen. A success takes away the notice of an earlier failure.
    fn show_outcome(&mut self, outcome: &Result, is_for_the_player: bool, sim: &Simulation) {
        match outcome {
            Ok(()) => self.notice.hide(),
            Err(error) if is_for_the_player => self.notice.show(error.to_string(), sim.runner.tick_rate()),
            Err(_) => {}
        }
    }

    pub fn rewind(&mut self, ticks: u64, origin: Origin, context: &mut PlayContext) -> Result {
        refuse_jump(context)?;
        let undone = context.sim.runner.rewind(ticks)?;
        if !is_by_a_person(origin) {
            context.sim.pending.splice(..0, undone);
        }
        self.after_jump(origin, context);
        Ok(())
    }

    /// Carries out what ticks asked of their slots. What the handlers of `SlotDone` ask for waits for the next call.
    pub fn serve_slots(&mut self, context: &mut PlayContext) {
        for request in std::mem::take(&mut context.sim.runner.effects.slots) {
            let outcome = match request.action {
                SlotAction::Save => self.save_slot(&request, context),
                SlotAction::Load => {
                    let save = self.slots.read(&request.slot);
                    save.and_then(|save| self.load(save, Origin::Game, context))
                }
                SlotAction::Delete => self.slots.write(&request.slot, None),
            };
            let outcome = outcome.about(format_args!("slot {:?}", request.slot));
            self.show_outcome(&outcome, !context.sim.runner.subscribes_to::<SlotDone>(), context.sim);
            let error = outcome.err().map(|error| error.to_string());
            if let Some(error) = &error {
                tracing::warn!("{error}");
            }
            self.report_slots(context.sim);
            context.sim.apply(Operation::SlotDone(SlotDone {
                action: request.action,
                slot: request.slot,
                error,
            }));
        }
    }

    fn save_slot(&mut self, request: &SlotRequest, context: &mut PlayContext) -> Result {
        let PlayContext { sim, devices, .. } = context;
        file_name(&request.slot)?;
        // A machine with no GPU can still save, without a thumbnail.
        let thumbnail =
            devices.picture_without_overlay(sim).and_then(|picture| thumbnail_of(&picture)?.to_png());
        let summary = SaveSummary {
            unix_milliseconds: Some(self.slots.next_date()),
            thumbnail: thumbnail.unwrap_or_default(),
            ..SaveSummary::default()
        };
        let save = sim.runner.save_slot(request, &sim.pending, summary)?;
        self.slots.write(&request.slot, Some(save))
    }

    /// Tells the game which slots hold a save, if it does not know that yet.
    pub fn report_slots(&mut self, sim: &mut Simulation) {
        let list = self.slots.list(sim.runner.assets());
        let (names_told, list_told) = sim.runner.slots();
        if sim.replay.is_none() && (list != list_told || names_told.len() != list.len()) {
            sim.apply(Operation::SlotList(list));
        }
    }

    /// Brings a loaded or rewound state up to date with the window, the held keys, the link and the player's files.
    pub fn after_jump(&mut self, origin: Origin, context: &mut PlayContext) {
        let PlayContext { sim, devices: Devices { pads, .. }, network } = context;
        let input = sim.runner.input();
        if input.view() != sim.view {
            sim.pending.push(InputEvent::Resized(sim.view));
        }
        if is_by_a_person(origin) {
            sim.pending.extend(input.releases());
            if !input.has_focus() {
                sim.pending.push(InputEvent::Focus(true));
            }
        }
        if is_by_a_person(origin) || pads.gamepads.were_used() {
            pads.report_connections(sim);
        }
        for peer in sim.runner.link().peers.clone() {
            sim.apply(Operation::Disconnect(peer, DisconnectReason::Closed));
        }
        network.report_state(sim);
        self.report_slots(sim);
        self.restore_preferences(sim);
    }
}

/// Fails if the state must not be replaced by a load or a rewind now.
fn refuse_jump(context: &PlayContext) -> Result {
    context.sim.refuse_in_replay()?;
    if context.sim.runner.is_in_match() {
        return Err(
            "refused in an online match, whose other machines would not follow; `online leave` first".into(),
        );
    }
    if context.network.link.state() == LinkState::Connected {
        let cause = "refused while a peer is connected, whose game would not follow";
        return Err(format!("{cause}; `set net.mode none` first").into());
    }
    Ok(())
}
