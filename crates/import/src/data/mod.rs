//! Reads a game's own data files into its serde types.

mod blank;
mod formats;
mod watch;

use std::{fmt, ops::Deref};

use fusee_assets::{Asset, Builder};
use fusee_base::{Result, files, short_type_name};
use serde::de::DeserializeOwned;

#[cfg(feature = "ldtk")]
pub(crate) use self::formats::json_error;
use self::{formats::Format, watch::Watch};
use crate::FromFile;

/// The longest file, in bytes.
const LONGEST: usize = 16 << 20;

/// A TOML, JSON or RON file, read as any type that implements `Deserialize`. It dereferences to that type.
///
/// Like any asset, it is hot-reloaded, and saves hold only its path. A field of type `Handle<Image>`, `Handle<Sound>`
/// and so on is written as a path, relative to the file.
///
/// ```
/// use fusee::prelude::*;
///
/// #[derive(Deserialize)]
/// struct Stats {
///     speed: f32,
///     portrait: Handle<Image>,
/// }
///
/// fn speed(tick: &mut Tick) -> f32 {
///     let stats: Handle<Data<Stats>> = tick.assets.load("stats.toml");
///     tick.assets.get(stats).speed
/// }
/// ```
///
/// A file that fails to load logs an error, and a blank value stands in for it: numbers are zero, collections are
/// empty, an enum is its first variant, and `#[serde(default)]` applies. `assets.try_get` returns the error instead.
#[doc(alias("ScriptableObject", "DataTable", "Resource", "ConfigFile", "toml", "json", "ron"))]
pub struct Data<T> {
    /// `None` if the file failed to load, and the type accepts no blank value.
    value: Option<T>,
    bytes: usize,
}

impl<T> Data<T> {
    /// The value. It is `None` only if the file failed to load and the type's own checks refuse every blank value.
    pub fn value(&self) -> Option<&T> {
        self.value.as_ref()
    }
}

impl<T> Deref for Data<T> {
    type Target = T;

    /// # Panics
    ///
    /// If there is no [`value`](Self::value).
    #[track_caller]
    fn deref(&self) -> &T {
        let Some(value) = &self.value else {
            let name = short_type_name::<T>();
            panic!(
                "a file failed to load, and `{name}` has no blank value; use `try_get` or `#[serde(default)]`"
            )
        };
        value
    }
}

impl<T: fmt::Debug> fmt::Debug for Data<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Data").field(&self.value).finish()
    }
}

impl<T: DeserializeOwned + Send + Sync + 'static> Asset for Data<T> {
    fn placeholder(_: &mut Builder) -> Self {
        Self { value: blank::blank(), bytes: 0 }
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.bytes
    }
}

impl<T: DeserializeOwned + Send + Sync + 'static> FromFile for Data<T> {
    fn from_file(bytes: &[u8], builder: &mut Builder) -> Result<Self> {
        let format = Format::of(builder.path())?;
        check_size(bytes.len() as u64)?;
        let text = files::text_of(bytes)?;
        let read = |watch: &Watch| builder.resolve_handles(|| format.read::<T>(&text, watch));
        let watch = Watch::default();
        let result = read(&watch);
        // A misspelt name shows only at the end of its struct. A second reading stops at it, to get its line.
        let misspelt = watch.stopping_at_misspelling().and_then(|watch| read(&watch).err());
        match (result, misspelt) {
            (Ok(value), misspelt) => {
                misspelt.into_iter().for_each(|fault| builder.report(fault));
                Ok(Self { value: Some(value), bytes: bytes.len() })
            }
            (Err(error), misspelt) => Err(misspelt.unwrap_or(error)),
        }
    }

    fn from_disk(builder: &mut Builder) -> Result<Self> {
        let path = builder.path_on_disk();
        if let Ok(Some(size)) = files::size(&path) {
            check_size(size).inspect_err(|_| builder.track_file(&path))?;
        }
        Self::from_file(&builder.read_from_disk(&path)?, builder)
    }
}

fn check_size(bytes: u64) -> Result {
    if bytes > LONGEST as u64 {
        return Err(format!("the file is over the limit of {} MiB; split it up", LONGEST >> 20).into());
    }
    Ok(())
}
