//! Saves and recordings: what outlasts the process.

use std::io::Write;

use fusee_base::{Context, Result, Tree};
use fusee_input::InputEvent;

use super::Runner;
use crate::{
    Conditions, Ending, Order,
    history::Cause,
    packed::Packed,
    recording::{Entry, Recorder},
    save_file::{SAVE, read_save, write_save},
    state::EngineState,
    world::World,
};

impl Runner {
    /// The game's struct, with its field names.
    pub fn state_tree(&self) -> Result<Tree> {
        self.world.game.tree()
    }

    /// A save of the whole state, and of the input that is on its way to the next tick.
    pub fn save(&self, pending: &[InputEvent]) -> Result<Vec<u8>> {
        self.save_of(&self.world, pending)
    }

    /// Goes on from a save, and gives the input that was on its way then. If it fails, nothing has changed.
    pub fn load(&mut self, save: &[u8]) -> Result<Vec<InputEvent>> {
        let (world, pending) = self.open(save)?;
        if self.recorder.is_some() {
            self.record_order(&Order::Load(save.to_vec()))?;
        }
        self.jump_to(world).map(|()| pending)
    }

    /// The path of the first field in which the state differs from a save's, and its value in each.
    pub fn difference_from(&self, save: &[u8]) -> Result<Option<(String, String, String)>> {
        let (saved, _) = self.open(save)?;
        if saved.hash()? == self.hash()? { Ok(None) } else { self.world.first_difference(&saved) }
    }

    /// Records the run from here on, which must be its start. `name` is what errors call the output,
    /// and `build` tells this build of the game from others.
    pub fn record(&mut self, name: &str, output: Box<dyn Write>, build: &str) -> Result {
        if self.tick() > 0 {
            return Err("a recording must start before the first tick".into());
        }
        self.recorder = Some(self.recording_of_history(name, output, build)?);
        Ok(())
    }

    /// Writes out what a recording still holds back, if that is a second old. Call it while no ticks run.
    pub fn keep_recording_up(&mut self) -> Result {
        self.recorder.iter_mut().try_for_each(|recorder| recorder.keep_up(&self.assets))
    }

    /// Ends the recording, if there is one.
    pub fn finish_recording(&mut self) -> Result {
        self.recorder
            .take()
            .map_or(Ok(()), |recorder| recorder.finish(Ending::Complete(self.hash()?), &self.assets))
    }

    /// After a panic: ends any recording, and writes to `output` another that leads to the panic.
    pub fn record_crash(&mut self, name: &str, output: Box<dyn Write>, build: &str) -> Result {
        self.journal_files()?;
        let own =
            self.recorder.take().map_or(Ok(()), |recorder| recorder.finish(Ending::Crash, &self.assets));
        self.recording_of_history(name, output, build)?.finish(Ending::Crash, &self.assets).and(own)
    }

    fn recording_of_history(&self, name: &str, output: Box<dyn Write>, build: &str) -> Result<Recorder> {
        let conditions = Conditions { build: build.to_owned(), ..self.conditions.clone() };
        let mut recorder = Recorder::new(name.to_owned(), output, &conditions)?;
        for (index, segment) in self.history.segments.iter().enumerate() {
            if segment.cause == Cause::Jump || index == 0 && segment.cause == Cause::Routine {
                let save = self.save_of(&self.decode(&segment.snapshot)?, &[])?;
                recorder.note(&Entry::Order(std::borrow::Cow::Owned(Order::Load(save))))?;
            }
            recorder.note_encoded(&segment.journal)?;
        }
        Ok(recorder)
    }

    pub(super) fn save_of(&self, World { game, state }: &World, pending: &[InputEvent]) -> Result<Vec<u8>> {
        let game_tree = game.tree()?;
        let packed = state.timers.events().chain(&state.events.queue).chain(state.jobs.unfinished.values());
        let held_by_engine =
            packed.map(Packed::tree).chain([Tree::of(&state.assets.loading)]).collect::<Result<_>>()?;
        let assets = self.assets.catalogue(&[&game_tree, &Tree::List(held_by_engine)])?;
        write_save(&Tree::Struct(vec![
            ("game".into(), Tree::of(&self.conditions.game)?),
            ("version".into(), Tree::of(&self.blueprint.version)?),
            ("engine".into(), Tree::of(state)?),
            ("state".into(), game_tree),
            ("assets".into(), assets),
            ("pending".into(), Tree::of(pending)?),
        ]))
    }

    fn open(&self, save: &[u8]) -> Result<(World, Vec<InputEvent>)> {
        let mut save = read_save(save)?;
        SAVE.check_game(&save.remove("game")?.to::<String>()?, &self.conditions.game)?;
        let (version, own): (u32, _) = (save.remove("version")?.to()?, self.blueprint.version);
        if version > own {
            return Err(format!(
                "the save is from a newer version of the game ({version}) than this ({own}); update the game"
            )
            .into());
        }
        let mut game = save.remove("state")?;
        for from in version..own {
            (self.blueprint.migrate)(from, &mut game)
                .about(format_args!("migrating the save from version {from}"))?;
        }
        let (state, pending): (EngineState, _) =
            (save.remove("engine")?.to()?, save.remove("pending")?.to()?);
        state.jobs.unfinished.values().try_for_each(|job| self.handlers.job(job).map(drop))?;
        self.assets.adopt(&save.remove("assets")?)?;
        let way_out = "a new field needs #[serde(default)], and any other change a migration";
        let game = (self.blueprint.from_tree)(&game, &self.assets)
            .map_err(|cause| format!("the save does not fit this build of the game ({cause}); {way_out}"))?;
        Ok((World { game, state }, pending))
    }
}
