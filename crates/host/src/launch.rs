use std::path::{Path, PathBuf};

use fusee_base::{Context, Result, files};
use fusee_console::{Layer, Settings, Strictness};
use fusee_math::UVec2;
use fusee_net::SeatStore;
use fusee_render::Renderer;
use fusee_sim::{Blueprint, Ending, Origin, Replay, SAVE_LIMIT};

use crate::{
    Config,
    arguments::{Arguments, ScriptSource},
    build_id::build_id,
    engine_settings,
    folders::{self, PlayerFolders},
    handover::Handover,
    outputs::CrashFolder,
    player::PlayerFiles,
    scripts::{ReplyTo, Script},
};

/// The game's own file of settings, in its assets folder.
const GAME_SETTINGS: &str = "settings.toml";

/// All that is read and checked before any part of the engine starts.
pub struct Launch {
    pub blueprint: Blueprint,
    pub config: Config,
    /// The names that identify the game in its saves and recordings.
    pub ids: Vec<String>,
    pub arguments: Arguments,
    pub replay: Option<Replay>,
    pub seed: u64,
    pub assets_folder: PathBuf,
    /// Where slow work on assets is kept. A `Harness` keeps none.
    pub cache_folder: Option<PathBuf>,
    pub settings: Settings,
    pub script: Script,
    pub player: PlayerFiles,
    pub handover: Option<Handover>,
    /// Where a panic leaves its recording, and where the link keeps its seat. A `Harness` keeps neither on disk.
    pub crashes: Option<CrashFolder>,
    pub seats: SeatStore,
    /// A renderer that had to be opened beforehand, as on the web.
    pub renderer: Option<Renderer>,
}

impl Launch {
    pub fn configure(blueprint: Blueprint, config: Config, arguments: Arguments) -> Result<Self> {
        let id = config.id.clone().unwrap_or_else(|| blueprint.name());
        let folders =
            if arguments.headless { PlayerFolders::default() } else { PlayerFolders::of_game(&config, &id) };
        // Files from before games had ids are known by the title that the folders are named after.
        let ids: Vec<_> = [id, folders.name.clone()].into_iter().filter(|id| !id.is_empty()).collect();
        let replay = arguments.replay.as_deref().map(|file| open_replay(file, &config, &ids)).transpose()?;
        if replay.is_none() {
            folders.remember();
        }
        let player = PlayerFiles::in_folders(&folders);
        let assets_folder = folders::assets(&config);

        let mut layers = vec![
            Layer::from_pairs("the game's Config", Strictness::Failure, config.defaults.clone()).of_game(),
        ];
        // An empty path stands for the working directory, whose files are not the game's.
        let game_file = assets_folder.join(GAME_SETTINGS);
        if files::exists(&assets_folder) && files::exists(&game_file) {
            layers.push(Layer::read(&game_file, Strictness::Failure)?.of_game());
        }
        layers.extend(player.settings());
        for file in &arguments.configs {
            layers.push(Layer::read(file, Strictness::Failure)?);
        }
        layers.push(Layer::from_pairs("--set", Strictness::Usage, arguments.sets.clone()));
        // A bad setting here gets only a warning, since the recording may be of a build with other settings.
        let recorded = replay.iter().flat_map(|replay| replay.conditions.settings.iter());
        layers.push(Layer::from_pairs("the recording", Strictness::Warning, recorded));
        let player = if replay.is_some() { PlayerFiles::default() } else { player };
        let mut settings = Settings::new(layers);
        engine_settings::declare(&mut settings)?;
        crate::online::declare_settings(&mut settings)?;

        let mut script = Script::new(Origin::Script, ReplyTo::CommandLine);
        for source in &arguments.script {
            match source {
                ScriptSource::File(path) => script.push_file(path)?,
                ScriptSource::Lines(text) => script.push_lines(text).about(format_args!("-c {text:?}"))?,
            }
        }
        let seed = match arguments.seed {
            Some(seed) => seed,
            None if arguments.headless => 0,
            None => getrandom::u64()
                .map_err(|error| format!("the system gives no random numbers ({error}); pass --seed"))?,
        };
        Ok(Self {
            blueprint,
            config,
            ids,
            arguments,
            replay,
            seed,
            assets_folder,
            settings,
            script,
            player,
            cache_folder: None,
            handover: None,
            crashes: None,
            seats: SeatStore::Memory,
            renderer: None,
        })
    }

    /// Makes the game start as the first build under `fusee dev` did, without the script, which has run already.
    pub fn continue_from(&mut self, handover: Handover) {
        if let Some(host_state) = &handover.host_state {
            self.seed = host_state.seed;
            self.arguments.size = Some(host_state.view.size.max(UVec2::ONE));
            self.script = Script::new(Origin::Script, ReplyTo::CommandLine);
        }
        self.handover = Some(handover);
    }
}

fn open_replay(file: &Path, config: &Config, ids: &[String]) -> Result<Replay> {
    let name = file.display();
    let bytes = files::read_bytes(file, SAVE_LIMIT).about(&name)?;
    let replay = Replay::open(&bytes, &config.title, ids).about(&name)?;
    if !replay.is_checked() {
        tracing::warn!(
            "{name}: the recording is from another release of the engine, so it is unchecked: its input plays, but its states are not compared"
        );
    } else if replay.conditions.build != build_id() {
        tracing::warn!(
            "{name}: the recording was made by another build of the game; it plays until it diverges, if it does"
        );
    }
    if replay.ending == Ending::Missing {
        tracing::warn!(
            "{name}: the recording is truncated, or its run was killed; it plays the {} ticks that it has",
            replay.length
        );
    }
    Ok(replay)
}
