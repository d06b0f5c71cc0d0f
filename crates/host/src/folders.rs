//! Where a game's own files are, and where a player's go.

use std::{
    env,
    path::{Path, PathBuf},
};

use crate::Config;

/// The folder that assets are loaded from, wherever the game was started.
pub fn assets(config: &Config) -> PathBuf {
    let program = env::current_exe().unwrap_or_default();
    let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    config.assets.clone().unwrap_or_else(|| find_assets(&program, config.source_file, package))
}

/// Beside the program, as in a shipped game; else in the package that it was built from.
fn find_assets(program: &Path, source_file: &str, running_package: Option<PathBuf>) -> PathBuf {
    let beside = program.with_file_name("assets");
    // The compiler names a source file from the root of its workspace, which usually holds `target`.
    let roots = program.ancestors().chain(running_package.iter().flat_map(|package| package.ancestors()));
    let source = roots.map(|root| root.join(source_file)).find(|source| source.is_file());
    let package = source
        .iter()
        .flat_map(|source| source.ancestors())
        .find(|folder| folder.join("Cargo.toml").is_file());
    package.filter(|_| !beside.is_dir()).map_or(beside, |package| package.join("assets"))
}

/// The game's folder under one of the platform's, such as `~/.config`.
pub fn of_game(platform_folder: Option<PathBuf>, title: &str) -> Option<PathBuf> {
    let words: Vec<_> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = if words.is_empty() { "game".into() } else { words.join("-").to_lowercase() };
    Some(platform_folder?.join("fusee").join(name))
}

#[cfg(test)]
mod tests {
    use fusee_base::files::write_atomically;

    use super::*;

    #[test]
    fn assets_are_beside_the_program_or_else_in_its_package() {
        let root = tempfile::tempdir().unwrap();
        let (root, source) = (root.path(), "games/mine/src/main.rs");
        for file in [source, "games/mine/Cargo.toml", "Cargo.toml"] {
            write_atomically(&root.join(file), b"").unwrap();
        }
        let program = root.join("target/debug/mine");
        assert_eq!(find_assets(&program, source, None), root.join("games/mine/assets"));
        let elsewhere = Path::new("/elsewhere/debug/mine");
        assert_eq!(
            find_assets(elsewhere, source, Some(root.join("games/mine"))),
            root.join("games/mine/assets")
        );
        write_atomically(&root.join("target/debug/assets/ship.png"), b"").unwrap();
        assert_eq!(find_assets(&program, source, None), root.join("target/debug/assets"));
    }

    #[test]
    fn a_title_cannot_leave_its_folder() {
        assert_eq!(of_game(Some("base".into()), "../Étoile: 2/.."), Some("base/fusee/étoile-2".into()));
    }
}
