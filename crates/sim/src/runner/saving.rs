//! Writing saves.

use fusee_base::{Context, Result, Tree};
use fusee_input::InputEvent;

use super::Runner;
use crate::{
    SaveSummary, SlotRequest,
    baseline::{Baseline, Fresh},
    packed::Packed,
    save_file::write_save,
    world::World,
};

/// The field of a save whose state must not follow what `new` makes where it is loaded.
pub(super) const EXACT: &str = "exact";
const NOT_SAVED: &str = "the game is not saved";
const UNREADABLE: &str = "serde cannot read back what it wrote";

/// What a save holds, apart from what every save does.
struct Body {
    fields: Vec<(&'static str, Tree)>,
    /// The events and jobs among those, in which handles are hidden.
    packed: Vec<Packed>,
}

impl Runner {
    /// The game's struct, with its field names.
    pub fn state_tree(&self) -> Result<Tree> {
        self.shown().game.tree()
    }

    /// A save of the whole state, and of the input that is on its way to the next tick.
    ///
    /// It fails if another run of the game could not load the save.
    pub fn save(&self, pending: &[InputEvent]) -> Result<Vec<u8>> {
        self.save_state(pending, SaveSummary::default())
    }

    /// The save that a tick has asked for. `summary` gives its date and its thumbnail.
    pub fn save_slot(
        &self,
        request: &SlotRequest,
        pending: &[InputEvent],
        summary: SaveSummary,
    ) -> Result<Vec<u8>> {
        let summary = SaveSummary { label: request.label.clone(), ..summary };
        match &request.value {
            Some(value) => self.save_value(value, summary).about(NOT_SAVED),
            None => self.save_state(pending, summary),
        }
    }

    /// A save of the confirmed state for another machine of the match, which takes it exactly as it is.
    ///
    /// It waits for the assets that are loading, so that it can say what their files hold.
    pub fn save_for_match(&self) -> Result<Vec<u8>> {
        self.loading_assets().iter().for_each(|&id| self.assets.wait_for(id));
        let mut body = self.body_of(&self.world, self.world.game.tree()?, &[])?;
        body.fields.retain(|(name, _)| *name != "default_settings");
        body.fields.push((EXACT, Tree::of(&true)?));
        let summary = SaveSummary { play_time: self.world.state.slots.play_time(), ..SaveSummary::default() };
        self.write(body, &summary, true).about("the game cannot be sent to another player")
    }

    /// A save for a recording or a trail, which have other ways on if it cannot be loaded.
    pub(super) fn save_unchecked(&self, world: &World, pending: &[InputEvent]) -> Result<Vec<u8>> {
        let summary = SaveSummary { play_time: world.state.slots.play_time(), ..SaveSummary::default() };
        self.write(self.body_of(world, world.game.tree()?, pending)?, &summary, false)
    }

    fn save_state(&self, pending: &[InputEvent], summary: SaveSummary) -> Result<Vec<u8>> {
        let summary = SaveSummary { play_time: self.world.state.slots.play_time(), ..summary };
        let save = || {
            let game = self.world.game.tree()?;
            (self.blueprint.from_tree)(&game).about(UNREADABLE)?;
            self.write(self.body_of(&self.world, game, pending)?, &summary, true)
        };
        save().about(NOT_SAVED)
    }

    fn save_value(&self, value: &Packed, summary: SaveSummary) -> Result<Vec<u8>> {
        let kind = self.handlers.value.as_ref().filter(|kind| value.is(kind.name, kind.type_id));
        let kind = kind.ok_or_else(|| {
            format!("nothing could load a {0}; give `setup.on_loaded` a handler that takes a {0}", value.kind)
        })?;
        let tree = value.tree()?;
        (kind.read)(&tree).about(UNREADABLE)?;
        let summary =
            SaveSummary { play_time: self.world.state.slots.play_time(), holds_value: true, ..summary };
        self.write(Body { fields: vec![("value", tree)], packed: Vec::new() }, &summary, true)
    }

    fn body_of(&self, World { state, .. }: &World, game: Tree, pending: &[InputEvent]) -> Result<Body> {
        if let Some(error) = state.packed().find_map(|packed| packed.bytes.as_ref().err()) {
            return Err(error.as_str().into());
        }
        let mut state = state.clone();
        // The run that loads it has slots of its own.
        state.slots.list.clear();
        let is_default = |key: &&str| {
            self.settings.find(key).is_ok_and(|(declared, _)| {
                state.settings.iter().any(|(own, value)| own == *key && *value == declared.game_default)
            })
        };
        let defaults: Vec<_> = state.settings.iter().map(|(key, _)| key).filter(is_default).collect();
        let handled: Vec<_> = self.handlers.events.iter().map(|kind| &kind.name).collect();
        let fields = vec![
            ("engine", Tree::of(&state)?),
            ("state", game),
            ("pending", Tree::of(pending)?),
            ("default_settings", Tree::of(&defaults)?),
            ("handled_events", Tree::of(&handled)?),
        ];
        Ok(Body { fields, packed: state.packed().cloned().collect() })
    }

    fn write(
        &self,
        Body { mut fields, packed }: Body,
        summary: &SaveSummary,
        checks: bool,
    ) -> Result<Vec<u8>> {
        let mut sources: Vec<_> = packed.iter().flat_map(|packed| packed.sources(&self.assets)).collect();
        for (name, tree) in &mut fields {
            // The engine also lists all that ever finished loading, which the save does not need.
            let holding = if *name == "engine" { tree.at("assets.loading")? } else { tree };
            sources.extend(self.assets.sources_in(holding));
        }
        let mut catalogue = self.assets.catalogue(sources)?;
        for (_, tree) in &mut fields {
            self.assets.note_part_names(tree, &mut catalogue);
        }
        if checks {
            self.assets.check_registered(&catalogue)?;
        }
        fields.extend([
            ("game", Tree::of(&self.conditions.game)?),
            ("id", Tree::of(&self.conditions.id)?),
            ("version", Tree::of(&self.blueprint.version)?),
            ("assets", catalogue.into_tree()?),
        ]);
        // A baseline holds this player's profile and flags, which are no other machine's business.
        if fields.iter().all(|(name, _)| *name != EXACT) {
            fields.push(("baseline", Tree::of(self.baseline()?)?));
        }
        write_save(
            summary,
            &Tree::Struct(fields.into_iter().map(|(name, tree)| (name.into(), tree)).collect()),
        )
    }

    /// The baseline of the run in which this game began, which is this run unless a save was loaded.
    pub(super) fn baseline(&self) -> Result<&Baseline> {
        if let Some(baseline) = self.baseline.get() {
            return Ok(baseline);
        }
        let own = self.first_state()?.baseline(self.conditions.clone())?;
        Ok(self.baseline.get_or_init(|| own))
    }

    /// What `new` made in this run.
    pub(super) fn first_state(&self) -> Result<Fresh> {
        Ok(Fresh { state: self.snapshots.game_of(&self.start)?.tree()?, assets: self.assets.clone() })
    }
}
