use std::{borrow::Cow, collections::BTreeMap};

use fusee_base::Result;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::Value;

/// A console variable: a setting's key, type, default and help. Make it a constant, declare it once, and read
/// it anywhere. Files, flags and the console's `set` change it.
///
/// ```
/// use fusee::prelude::*;
///
/// const GRAVITY: Setting<f32> = Setting::new("gravity", 9.8, "Pulls things down.").range(0.0, 50.0);
///
/// fn declare(setup: &mut Setup<impl Application>) -> Result {
///     setup.setting(&GRAVITY)?;
///     Ok(())
/// }
///
/// fn fall(speed: &mut f32, tick: &mut Tick) {
///     *speed -= tick.settings.get(&GRAVITY) * tick.dt;
/// }
/// ```
#[doc(alias("cvar", "ProjectSettings", "PlayerPrefs", "option"))]
#[derive(Clone, Debug)]
pub struct Setting<T> {
    pub(crate) key: &'static str,
    pub(crate) default: T,
    pub(crate) help: &'static str,
    pub(crate) range: Option<(f64, f64)>,
    pub(crate) affects_play: bool,
    pub(crate) saved: bool,
    pub(crate) is_preference: bool,
    pub(crate) check: fn(&str) -> Result,
}

impl<T> Setting<T> {
    /// Makes a setting for a bool, a number or an enum without fields. The key is in lower case, with dots
    /// for groups.
    pub const fn new(key: &'static str, default: T, help: &'static str) -> Self {
        Self {
            key,
            default,
            help,
            range: None,
            affects_play: true,
            saved: true,
            is_preference: false,
            check: |_| Ok(()),
        }
    }

    /// Limits the setting to numbers from `least` to `most`.
    pub const fn range(mut self, least: f64, most: f64) -> Self {
        self.range = Some((least, most));
        self
    }

    /// Marks the setting as not affecting play: `draw` can read it, ticks cannot, and saves and recordings
    /// leave it out.
    pub const fn local(mut self) -> Self {
        self.affects_play = false;
        self
    }

    /// Marks the setting as the player's to choose, such as a language or the mouse's speed.
    ///
    /// Every change then goes into the player's settings, and outlasts `load` and `rewind`. Without the mark,
    /// that holds only for a change that the game's own menus make.
    pub const fn preference(mut self) -> Self {
        self.is_preference = true;
        self
    }

    /// Makes every change last for this run only, even one that the game's own menus make.
    pub const fn unsaved(mut self) -> Self {
        self.saved = false;
        self
    }

    /// Returns the setting's name in files and commands.
    pub const fn key(&self) -> &'static str {
        self.key
    }
}

impl Setting<Cow<'static, str>> {
    /// Makes a setting that takes text.
    pub const fn text(key: &'static str, default: &'static str, help: &'static str) -> Self {
        Self::new(key, Cow::Borrowed(default), help)
    }

    /// Limits the setting to text that `check` accepts.
    pub const fn checked_by(mut self, check: fn(&str) -> Result) -> Self {
        self.check = check;
        self
    }
}

/// The current values of some settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SettingValues(pub(crate) BTreeMap<String, Value>);

impl SettingValues {
    /// The setting's value.
    ///
    /// # Panics
    /// If the game did not declare it, or reads a local one in a tick.
    #[track_caller]
    pub fn get<T: DeserializeOwned>(&self, setting: &Setting<T>) -> T {
        let Some(value) = self.find(setting) else {
            let way_out = "declare it with `setup.setting`, and read a local one in `draw` only";
            panic!("the setting {:?} cannot be read here: {way_out}", setting.key)
        };
        value
    }

    /// The setting's value, if it is among these.
    pub fn find<T: DeserializeOwned>(&self, setting: &Setting<T>) -> Option<T> {
        T::deserialize(self.0.get(setting.key)?).ok()
    }

    /// Changes the value of a setting that is present, and returns whether the value differs.
    pub fn replace(&mut self, key: &str, value: &Value) -> bool {
        self.0.get_mut(key).is_some_and(|own| std::mem::replace(own, value.clone()) != *value)
    }

    /// Every key with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }
}
