//! Where a game's own files are, and where a player's go.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use fusee_base::{files, slug};

use crate::{Config, platform};

/// Returns the folder that assets are loaded from, wherever the game was started.
pub fn assets(config: &Config) -> PathBuf {
    let program = env::current_exe().unwrap_or_default();
    let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    config.assets.clone().unwrap_or_else(|| find_assets(&program, config.source_file, package))
}

/// Returns the folder of the asset cache, which all games share: `FUSEE_CACHE`, or else one in the system's cache
/// folder. An empty `FUSEE_CACHE` turns the cache off.
pub fn cache_folder() -> Option<PathBuf> {
    match env::var_os("FUSEE_CACHE") {
        Some(folder) => (!folder.is_empty()).then(|| folder.into()),
        None => Some(platform::cache_folder()?.join("fusee").join("assets")),
    }
}

/// Looks for `assets` beside the program, as in a shipped game, and else in the package that the program was built
/// from.
fn find_assets(program: &Path, source_file: &str, running_package: Option<PathBuf>) -> PathBuf {
    let beside = program.with_file_name("assets");
    if beside.is_dir() {
        return beside;
    }
    // The compiler names a source file from the root of its workspace.
    let built_from = files_built_into(program);
    let listed = built_from.iter().filter(|file| file.ends_with(source_file));
    let listed_roots = listed
        .filter_map(|file| file.ancestors().nth(Path::new(source_file).iter().count()))
        .filter(|root| root.join("Cargo.lock").is_file());
    let package_roots = running_package.iter().flat_map(|package| package.ancestors());
    let roots = listed_roots.chain(program.ancestors()).chain(package_roots);
    let source = roots.map(|root| root.join(source_file)).find(|source| source.is_file());
    let mut folders = source.iter().flat_map(|source| source.ancestors());
    let package = folders.find(|folder| folder.join("Cargo.toml").is_file());
    package.map_or(beside, |package| package.join("assets"))
}

/// Returns a program's source files, from the list that cargo writes beside it. Returns none if that list is
/// missing.
pub fn files_built_into(program: &Path) -> Vec<PathBuf> {
    // The list is a makefile's rule, in which a space in a name has a backslash before it.
    let list = fs::read_to_string(program.with_extension("d")).unwrap_or_default();
    let rule = list.lines().next().unwrap_or_default().replace("\\ ", "\0");
    let names = rule.split(' ').skip(1).filter(|name| !name.is_empty());
    names.map(|name| name.replace('\0', " ").into()).collect()
}

/// A game's folders under the platform's, such as `~/.config/fusee/GAME`.
#[derive(Default)]
pub struct PlayerFolders {
    /// The last part of both folders' paths.
    pub name: String,
    pub config: Option<PathBuf>,
    pub data: Option<PathBuf>,
    /// The file that leads from the game's id to these folders, unless they are named after the id.
    pointer: Option<PathBuf>,
}

impl PlayerFolders {
    pub fn of_game(config: &Config, id: &str) -> Self {
        Self::find([platform::config_folder(), platform::data_folder()], config, id)
    }

    /// Picks the first folders that exist: those that are named after the game, those that it last used, or those
    /// of its title.
    fn find(platform_folders: [Option<PathBuf>; 2], config: &Config, id: &str) -> Self {
        let [config_root, data_root] = platform_folders.map(|folder| Some(folder?.join("fusee")));
        let pointer = data_root.as_ref().map(|root| root.join(".ids").join(slug(id)));
        let last_used =
            pointer.as_deref().and_then(|file| files::read_text(file).ok()).map(|name| slug(&name));
        let exists =
            |name: &String| config_root.iter().chain(&data_root).any(|root| files::exists(&root.join(name)));
        let names = [Some(config.identity()), last_used, Some(slug(&config.title))];
        let name = names.into_iter().flatten().find(exists).unwrap_or_else(|| config.identity());
        Self {
            config: config_root.map(|root| root.join(&name)),
            data: data_root.map(|root| root.join(&name)),
            pointer: pointer.filter(|_| name != id),
            name,
        }
    }

    /// Notes which folders the game uses, so that it finds them under another title.
    pub fn remember(&self) {
        if let Some(pointer) = &self.pointer
            && files::read_text(pointer).ok().as_ref() != Some(&self.name)
            && let Err(error) = files::write_atomically(pointer, self.name.as_bytes())
        {
            tracing::warn!("{error}");
        }
    }
}

#[cfg(test)]
mod tests {
    use fusee_base::files::write_atomically;

    use super::*;

    fn touch(root: &Path, files: &[&str]) {
        for file in files {
            write_atomically(&root.join(file), b"").unwrap();
        }
    }

    #[test]
    fn assets_are_beside_the_program_or_else_in_its_package() {
        let root = tempfile::tempdir().unwrap();
        let (root, source) = (root.path(), "games/mine/src/main.rs");
        touch(root, &[source, "games/mine/Cargo.toml", "Cargo.toml"]);
        let (program, in_package) = (root.join("target/debug/mine"), root.join("games/mine/assets"));
        assert_eq!(find_assets(&program, source, None), in_package);
        let elsewhere = Path::new("/elsewhere/debug/mine");
        assert_eq!(find_assets(elsewhere, source, Some(root.join("games/mine"))), in_package);
        touch(root, &["target/debug/assets/ship.png"]);
        assert_eq!(find_assets(&program, source, None), root.join("target/debug/assets"));
    }

    #[test]
    fn assets_are_found_from_a_target_folder_outside_the_project() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path();
        let (library, game) = ("engine/crates/sim/src/lib.rs", "my game/src/lib.rs");
        touch(
            root,
            &[library, "engine/crates/sim/Cargo.toml", game, "my game/Cargo.toml", "my game/Cargo.lock"],
        );
        let escaped = |file: &str| root.join(file).display().to_string().replace(' ', "\\ ");
        let rule = format!("{}: {} {}\n", escaped("builds/debug/mine"), escaped(library), escaped(game));
        write_atomically(&root.join("builds/debug/mine.d"), rule.as_bytes()).unwrap();
        assert_eq!(
            find_assets(&root.join("builds/debug/mine"), "src/lib.rs", None),
            root.join("my game/assets")
        );
    }

    #[test]
    fn a_players_folders_are_found_whatever_the_title_becomes() {
        let home = tempfile::tempdir().unwrap();
        let play = |config: Config, default_id: &str| {
            let platform_folders = ["config", "data"].map(|name| Some(home.path().join(name)));
            let folders =
                PlayerFolders::find(platform_folders, &config, config.id.as_deref().unwrap_or(default_id));
            folders.remember();
            fs::create_dir_all(folders.data.unwrap()).unwrap();
            folders.name
        };
        assert_eq!(play(Config::new("../Étoile: 2"), "star::Game"), "étoile-2");
        assert_eq!(play(Config::new("Star Quest"), "star::Game"), "étoile-2");
        assert_eq!(play(Config::new("Moon Quest"), "moon::Game"), "moon-quest");

        // A game that gains an id keeps the folders of its title, under any later title too.
        assert_eq!(play(Config::new("Moon Quest").id("moon"), "moon::Game"), "moon-quest");
        assert_eq!(play(Config::new("Lunar").id("moon"), "lunar::Game"), "moon-quest");
        assert_eq!(play(Config::new("Sun Quest").id("sun"), "sun::Game"), "sun");
        assert_eq!(play(Config::new("Comet").id("Étoile 2"), "comet::Game"), "étoile-2");
    }
}
