//! Loading saves. Nothing of the running game changes until all of a save has been read and its assets are there.

use std::collections::BTreeMap;

use fusee_assets::{Adoption, Assets, Catalogue, HandleScan, SourceId};
use fusee_base::{Context, Result, Tree};
use fusee_console::{Layer, Settings, Strictness};
use fusee_input::{Input, InputEvent};
use fusee_jobs::Jobs;
use fusee_math::Random;
use serde::de::DeserializeOwned;

use super::{Runner, saving::EXACT};
use crate::{
    AssetChanged, Conditions, Operation, SaveSummary, SettingChanged,
    application::Migration,
    baseline::{Baseline, Fresh, Patch},
    save_file::{SAVE, read_save},
    setup::SetupParts,
    state::EngineState,
    world::World,
};

/// A save whose state, or value, has been brought up to this build.
struct Opened {
    /// The state or the value.
    contents: Tree,
    /// The save's other fields.
    rest: Tree,
    adoption: Adoption,
    /// This build's id for each asset and subscription that had another.
    new_ids: BTreeMap<u64, u64>,
    baseline: Baseline,
}

pub(super) struct Loaded {
    world: World,
    pending: Vec<InputEvent>,
    baseline: Baseline,
    /// The names of the assets that differ from those that were saved.
    pub changed: Vec<String>,
}

impl Runner {
    /// Goes on from a save, and gives the input that was on its way then. If it fails, nothing has changed.
    pub fn load(&mut self, save: &[u8]) -> Result<Vec<InputEvent>> {
        self.go_on_from(self.open_state(save)?, save)
    }

    pub(super) fn go_on_from(&mut self, loaded: Loaded, save: &[u8]) -> Result<Vec<InputEvent>> {
        let Loaded { world, pending, baseline, .. } = loaded;
        if self.recorder.is_some() {
            self.record_operation(&Operation::Load(save.to_vec()))?;
        }
        self.baseline = baseline.into();
        self.jump_to(world).map(|()| pending)
    }

    /// The path of the first field in which the state differs from a save's, and its value in each.
    pub fn difference_from(&self, save: &[u8]) -> Result<Option<(String, String, String)>> {
        let saved = self.open_state(save)?.world;
        if saved.hash()? == self.hash()? { Ok(None) } else { self.world.first_difference(&saved) }
    }

    /// Hands the value in a save to the game.
    pub(super) fn load_value(&mut self, save: &[u8]) -> Result {
        let (summary, body) = read_save(save)?;
        let summary = summary.filter(|summary| summary.holds_value).ok_or("the save holds a whole state")?;
        let Opened { contents, adoption, .. } = self.open(body, "value", self.blueprint.migrate_value)?;
        let kind = self.handlers.value.as_ref();
        let kind = kind.ok_or("the save holds a value; the game needs `setup.on_loaded` to take it")?;
        let read = || (kind.read)(&contents).map_err(|cause| misfit(&cause.to_string()));
        let scan = HandleScan::start();
        (kind.scan)(&*read()?);
        let held = scan.sources();
        drop(scan);
        let changed = adoption.finish(held)?;
        let value = self.assets.restore(read)?;

        self.world.state.slots.set_play_time(summary.play_time);
        for change in self.changes_to(changed) {
            self.world.state.events.fire(change);
        }
        let mut running = self.running().0;
        if let Some(kind) = &running.handlers.value {
            running.call(|game, tick| (kind.handler)(game, tick, value));
        }
        running.deliver_queued()
    }

    pub(super) fn open_state(&self, save: &[u8]) -> Result<Loaded> {
        let (summary, body) = read_save(save)?;
        if summary.as_ref().is_some_and(|summary| summary.holds_value) {
            return Err("the save holds a value of the game's choosing, and not a whole state".into());
        }
        let Opened { mut contents, mut rest, adoption, new_ids, baseline } =
            self.open(body, "state", self.blueprint.migrate)?;
        let mut state = self.open_engine_state(&mut rest, &new_ids)?;
        if summary.is_none() {
            state.slots.set_play_time(SaveSummary::of_format_1(save)?.play_time);
        }
        let pending = rest.remove("pending")?.to()?;

        // It is read once without its assets, to learn which of them this build's fields still hold.
        let read =
            |state: &Tree| (self.blueprint.from_tree)(state).map_err(|cause| misfit(&cause.to_string()));
        let (scan, plain) = (HandleScan::start(), read(&contents)?);
        if plain.encode(&mut Default::default(), &mut Vec::new()).is_none() {
            plain.tree()?;
        }
        let mut held = scan.sources();
        drop((scan, plain));
        held.extend(state.packed().flat_map(|packed| packed.sources(&self.assets)));
        held.extend(&state.assets.loading);
        let mut changed = Vec::new();
        for change in self.changes_to(adoption.finish(held)?) {
            changed.push(change.name.clone());
            state.events.fire(change);
        }

        if summary.is_none() {
            self.assets.name_parts_in(&mut contents);
        }
        let mut game = self.assets.restore(|| read(&contents))?;
        game.restored(&self.assets);
        Ok(Loaded { world: World { game, state }, pending, baseline, changed })
    }

    /// `field` names the state or the value.
    fn open(&self, mut rest: Tree, field: &str, migrate: Migration) -> Result<Opened> {
        let (title, id): (String, Option<String>) = (rest.remove("game")?.to()?, optional(&mut rest, "id")?);
        SAVE.check_game((&title, &id.unwrap_or_default()), &self.conditions.game, &self.ids)?;
        let (version, own): (u32, _) = (rest.remove("version")?.to()?, self.blueprint.version);
        if version > own {
            let cause = format!("the save is from a newer version of the game ({version}) than this ({own})");
            return Err(format!("{cause}; update the game").into());
        }
        let mut contents = rest.remove(field)?;
        for from in version..own {
            migrate(from, &mut contents).about(format_args!("migrating the save from version {from}"))?;
        }

        let mut catalogue = Catalogue::from_tree(rest.remove("assets")?)?;
        catalogue.rename_types(&self.handlers.renamed);
        let (patch, mut baseline) = if optional(&mut rest, EXACT)?.unwrap_or(false) {
            (Patch::default(), self.first_state()?.baseline(self.conditions.clone())?)
        } else {
            self.patch_for(&mut contents, optional(&mut rest, "baseline")?, &mut catalogue)?
        };
        let adoption = self.assets.adopt(catalogue, &patch.sources);
        let mut new_ids = self.handlers.renamed_subscriptions();
        new_ids.extend(adoption.new_ids.iter().map(|(old, new)| (old.0, new.0)));
        patch.apply(&mut contents, &mut baseline, &|id| new_ids.get(&id).copied())?;
        Ok(Opened { contents, rest, adoption, new_ids, baseline })
    }

    /// What in a saved state must follow this build's code, with the state's baseline. The catalogue gains what that needs.
    fn patch_for(
        &self,
        saved: &mut Tree,
        baseline: Option<Baseline>,
        catalogue: &mut Catalogue,
    ) -> Result<(Patch, Baseline)> {
        let mut fresh = self.first_state()?;
        let own = fresh.baseline(self.conditions.clone())?;
        let mut patch = fresh.patch(saved, baseline.as_ref(), catalogue, &self.assets)?;
        let Some(mut baseline) = baseline else {
            catalogue.extend(fresh.catalogue_for(&patch)?);
            return Ok((patch, own));
        };
        // The difference may come from another seed or other flags, and not from the code.
        if !patch.is_empty() && baseline.conditions != self.conditions {
            patch = Patch::default();
            if let Ok(state) = self.first_state_under(&baseline.conditions) {
                fresh = state;
                patch = fresh.patch(saved, Some(&baseline), catalogue, &self.assets)?;
            }
        }
        catalogue.extend(fresh.catalogue_for(&patch)?);
        baseline.add_fields_of(&own);
        Ok((patch, baseline))
    }

    /// Calls `new` with a store of its own, which has no threads and so builds only what `new` waits for.
    fn first_state_under(&self, conditions: &Conditions) -> Result<Fresh> {
        let assets = Assets::new(self.assets.folder(), Jobs::default());
        let mut settings = Settings::new(vec![
            Layer::from_pairs("this run", Strictness::Warning, self.settings.values().iter()),
            Layer::from_pairs("the save", Strictness::Warning, conditions.settings.iter()),
        ]);
        let (random, input) = (Random::new(conditions.seed), Input::new(conditions.view));
        let game = (self.blueprint.new)(SetupParts {
            state: &mut EngineState { random, input, ..EngineState::default() },
            assets: &assets,
            jobs: &self.jobs,
            bindings: &mut Default::default(),
            settings: &mut settings,
            handlers: &mut Default::default(),
            flags: &conditions.flags,
            profile: &conditions.profile,
        })?;
        Ok(Fresh { state: game.tree()?, assets })
    }

    fn open_engine_state(&self, save: &mut Tree, new_ids: &BTreeMap<u64, u64>) -> Result<EngineState> {
        let new_id = |id| new_ids.get(&id).copied();
        let mut engine = save.remove("engine")?;
        engine.replace_ids(&new_id);
        let mut state: EngineState = engine.to()?;
        state.assets.reloads = self.world.state.assets.reloads;
        if let Some(names) = optional(&mut engine, "slots")? {
            state.slots.names = names;
        }
        for packed in state.packed_mut() {
            packed.replace_ids(&new_id)?;
            if let Some(new) = self.handlers.renamed.get(&packed.kind) {
                packed.kind.clone_from(new);
            }
        }
        state.jobs.unfinished.values().try_for_each(|job| self.handlers.job(job).map(drop))?;
        self.check_events(&state, optional(save, "handled_events")?)?;

        // A setting that nobody had changed follows the game's default.
        for key in optional::<Vec<String>>(save, "default_settings")?.unwrap_or_default() {
            if let Ok((declared, _)) = self.settings.find(&key)
                && state.settings.replace(&key, &declared.game_default)
            {
                state.events.fire(SettingChanged(key));
            }
        }
        Ok(state)
    }

    /// Fails if a waiting event would be lost or would not fit. `handled` names the events that had a handler when it was saved.
    fn check_events(&self, state: &EngineState, handled: Option<Vec<String>>) -> Result {
        for event in state.timers.events().chain(&state.events.queue) {
            let name = &event.kind;
            let lost = || {
                let way_out =
                    format!("if its type has a new name, call `setup.renamed::<NewName>({name:?})` in `new`");
                format!(
                    "the save waits for the event {name}, to which the game does not subscribe; {way_out}"
                )
            };
            match (self.handlers.event_named(name), &handled) {
                (Some(kind), _) => drop((kind.unpack)(event).map_err(|cause| misfit(&cause.to_string()))?),
                (None, Some(handled)) if handled.contains(name) => return Err(lost().into()),
                (None, Some(_)) => {}
                // A save in format 1 does not say whether the event ever had a handler.
                (None, None) => tracing::warn!("{}", lost()),
            }
        }
        Ok(())
    }

    fn changes_to(&self, sources: Vec<SourceId>) -> Vec<AssetChanged> {
        let change = |source| {
            let name = self.assets.name_of(source);
            tracing::info!("{name} has changed since the game was saved");
            AssetChanged { name, source }
        };
        sources.into_iter().map(change).collect()
    }
}

fn misfit(cause: &str) -> String {
    let way_out = "a new field needs #[serde(default)], and any other change a migration";
    format!("the save does not fit this build of the game ({cause}); {way_out}")
}

/// A field that saves in format 1 lack, or that only they have.
fn optional<T: DeserializeOwned>(save: &mut Tree, field: &str) -> Result<Option<T>> {
    save.remove(field).ok().map(|tree| tree.to()).transpose()
}
