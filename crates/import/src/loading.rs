use std::path::Path;

use fusee_assets::{Asset, Assets, Builder, Handle};
use fusee_base::Result;

/// An [`Asset`] that can be read from a file, so that `assets.load` works for it.
///
/// The engine implements it for `Image`, `Model`, `Panorama`, `ColorTable`, `Shader`, `Sound`, `Font`, `TileMap`, `Sheet` and `Heightmap`.
/// Implement it for a file format of your own. Such a file is then loaded on a job, hot-reloaded when it changes,
/// and checked by saves and recordings, like any other.
///
/// ```
/// use fusee::{
///     assets::{Asset, FromFile},
///     prelude::*,
/// };
///
/// /// The first line of a level file names its background, and the other lines are rows of cells.
/// struct Level {
///     background: Handle<Image>,
///     rows: Vec<String>,
/// }
///
/// impl Asset for Level {
///     fn placeholder(builder: &mut Builder) -> Self {
///         let image = Image::placeholder(builder);
///         Self { background: builder.add(image), rows: Vec::new() }
///     }
/// }
///
/// impl FromFile for Level {
///     fn from_file(bytes: &[u8], builder: &mut Builder) -> Result<Self> {
///         let mut lines = std::str::from_utf8(bytes)?.lines();
///         let background = lines.next().ok_or("the level is empty; name its background in line 1")?;
///         // The path is relative to the level's own folder.
///         Ok(Self { background: builder.load(background), rows: lines.map(String::from).collect() })
///     }
/// }
///
/// fn enter_cave(tick: &mut Tick) -> Handle<Level> {
///     tick.assets.load("levels/cave.txt")
/// }
/// ```
///
/// If a game first loads a type in a tick, it must call `setup.assets.register_file::<Level>()` in `new`, so that
/// another run can load a save that holds one.
#[doc(alias = "AssetLoader", alias = "ResourceFormatLoader", alias = "ScriptedImporter", alias = "importer")]
pub trait FromFile: Asset + Sized {
    /// Makes the asset from the file's contents.
    ///
    /// An error is logged with the file's name, so it need not name the file. The asset then becomes its placeholder.
    fn from_file(bytes: &[u8], builder: &mut Builder) -> Result<Self>;

    /// Reads the whole file into memory. An engine type whose files are huge overrides it to read them in pieces.
    #[doc(hidden)]
    fn from_disk(builder: &mut Builder) -> Result<Self> {
        Self::from_file(&builder.read_from_disk(&builder.path_on_disk())?, builder)
    }
}

/// Adds `load` to [`Assets`] and to [`Builder`]. The prelude has this trait.
///
/// ```
/// use fusee::prelude::*;
///
/// fn ship(assets: &Assets) -> Handle<Model> {
///     assets.load("models/ship.glb")
/// }
/// ```
pub trait LoadFile {
    /// Starts loading a file, and returns a handle that can be used at once. All who load a file share one asset.
    ///
    /// The path is relative to the assets folder or, for the builder of a file, to that file's folder.
    #[doc(alias = "preload", alias = "LoadTexture", alias = "LoadModel", alias = "LoadSound")]
    fn load<T: FromFile>(&self, path: impl AsRef<Path>) -> Handle<T>;
}

impl LoadFile for Assets {
    fn load<T: FromFile>(&self, path: impl AsRef<Path>) -> Handle<T> {
        self.load_with(path.as_ref(), T::from_disk)
    }
}

impl LoadFile for Builder<'_> {
    fn load<T: FromFile>(&self, path: impl AsRef<Path>) -> Handle<T> {
        self.load_with(path.as_ref(), T::from_disk)
    }
}

/// Adds `register_file` to [`Assets`]. The prelude has this trait.
pub trait RegisterFile {
    /// Lets a save hold files of this type. Call it while the game starts.
    fn register_file<T: FromFile>(&self);
}

impl RegisterFile for Assets {
    fn register_file<T: FromFile>(&self) {
        self.register_reader(T::from_disk);
    }
}
