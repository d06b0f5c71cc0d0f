use std::path::{Path, PathBuf};

use fusee_base::{Context, Result, files};
use fusee_console::{Layer, Strictness, Value, save_setting};
use fusee_sim::{Profile, ProfileChanges};

use crate::{folders, platform};

/// The player's own files. The default, for headless runs, reads and writes nothing.
///
/// A file that cannot be read is warned of and never written, so that nothing in it is lost.
#[derive(Default)]
pub struct Player {
    settings_file: Option<PathBuf>,
    profile_file: Option<PathBuf>,
    /// For the console's history and the like.
    pub data_folder: Option<PathBuf>,
    unwritten: ProfileChanges,
}

impl Player {
    pub fn of_game(title: &str) -> Self {
        Self {
            settings_file: folders::of_game(platform::config_folder(), title)
                .map(|folder| folder.join("settings.toml")),
            profile_file: folders::of_game(platform::data_folder(), title)
                .map(|folder| folder.join("profile.json")),
            data_folder: folders::of_game(platform::data_folder(), title),
            unwritten: ProfileChanges::default(),
        }
    }

    pub fn settings(&self) -> Option<Layer> {
        let layer = Layer::read(
            self.settings_file.as_deref().filter(|file| files::exists(file))?,
            Strictness::Warning,
        );
        layer.inspect_err(|error| tracing::warn!("{error}; the file is left out until it is mended")).ok()
    }

    pub fn save_setting(&self, key: &str, value: &Value) {
        if let Some(Err(error)) = self.settings_file.as_deref().map(|file| save_setting(file, key, value)) {
            tracing::warn!("{error}");
        }
    }

    pub fn profile(&mut self) -> Profile {
        self.profile_file.as_deref().map_or(Ok(Profile::default()), read_profile).unwrap_or_else(|error| {
            tracing::warn!("{error}; nothing is stored in it until it is mended or deleted");
            self.profile_file = None;
            Profile::default()
        })
    }

    pub fn change_profile(&mut self, changes: ProfileChanges) {
        self.unwritten.append(changes);
    }

    /// Reads the file again first, since another copy of the game may have written it.
    pub fn write_profile(&mut self) {
        let changes = std::mem::take(&mut self.unwritten);
        let Some(file) = self.profile_file.as_deref().filter(|_| !changes.is_empty()) else { return };
        let write = || -> Result {
            let stored = read_profile(file)?;
            let mut profile = stored.clone();
            profile.apply(&changes)?;
            if profile == stored {
                Ok(())
            } else {
                files::write_atomically(file, &serde_json::to_vec_pretty(&profile)?)
            }
        };
        write().unwrap_or_else(|error| tracing::warn!("{error}"));
    }
}

fn read_profile(file: &Path) -> Result<Profile> {
    let text = if files::exists(file) { files::read_text(file)? } else { String::new() };
    if text.trim().is_empty() {
        Ok(Profile::default())
    } else {
        serde_json::from_str(&text).about(file.display())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn raise(file: &Path, score: u32) -> Option<u32> {
        let mut player = Player { profile_file: Some(file.into()), ..Player::default() };
        let (before, mut changes) = (player.profile().get("best"), ProfileChanges::default());
        changes.raise("best", score);
        player.change_profile(changes);
        player.write_profile();
        before
    }

    #[test]
    fn a_record_only_rises_and_a_broken_profile_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("game/profile.json");
        assert_eq!([50, 20, 70, 0].map(|score| raise(&file, score)), [None, Some(50), Some(50), Some(70)]);
        std::fs::write(&file, "{\"best\": 9").unwrap();
        assert_eq!(raise(&file, 1), None);
        assert_eq!(std::fs::read_to_string(&file).unwrap(), "{\"best\": 9");
    }
}
