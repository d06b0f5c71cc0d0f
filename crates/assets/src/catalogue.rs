//! What a save needs to know of assets, so that another process can make the same ones.

use std::{collections::BTreeSet, path::PathBuf};

use fusee_base::{Context, Result, Tree, short_type_name};
use fusee_jobs::lock;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Asset, Assets, BlankImage, FromFile, GpuBuffer, Image, Material, Mesh, Model, Panorama, Recipe, Scenery,
    Shader, Sound, SourceId, Synth, TileMap,
};

/// Makes a source from its description, under the id that it had when it was saved.
pub(crate) type Maker = fn(&Assets, SourceId, &Tree) -> Result;

impl Assets {
    /// Lets a save be loaded that holds a recipe of this type, before this run has used one itself.
    pub fn register<R: Recipe>(&self) {
        self.register_as::<R>(RECIPE, |assets, id, recipe| {
            recipe.to().map(|recipe: R| _ = assets.generate_as(id, recipe))
        });
    }

    /// The same for files of a type of the game's own.
    pub fn register_file<T: FromFile>(&self) {
        self.register_as::<T>(FILE, |assets, id, path| {
            path.to().map(|parts: Vec<String>| _ = assets.load_as::<T>(id, PathBuf::from_iter(parts)))
        });
    }

    /// The same for added data of a type of the game's own.
    pub fn register_data<T: Asset + Serialize + DeserializeOwned>(&self) {
        self.register_as::<T>(DATA, |assets, id, data| data.to().map(|data: T| _ = assets.add_as(id, data)));
    }

    /// The path, recipe or data behind every handle in `state`, and behind those that these hold.
    pub fn catalogue(&self, state: &[&Tree]) -> Result<Tree> {
        let sources = lock(&self.0.sources).clone();
        let (mut found, mut waiting) = (BTreeSet::new(), Vec::new());
        // An id is a hash of 64 bits, so no other number is ever mistaken for one.
        let mut search = |tree: &Tree, waiting: &mut Vec<_>| {
            tree.for_each_integer(&mut |integer| {
                let source = integer.try_into().ok().and_then(|id| sources.get_key_value(&SourceId(id)));
                waiting.extend(source.filter(|(id, _)| found.insert(**id)));
            });
        };
        state.iter().for_each(|tree| search(tree, &mut waiting));
        let mut entries = Vec::new();
        while let Some((id, source)) = waiting.pop() {
            let description = (source.origin.describe)().about(&source.name)?;
            search(&description, &mut waiting);
            entries.push(Tree::List(vec![Tree::of(id)?, Tree::of(&source.origin.kind)?, description]));
        }
        Ok(Tree::List(entries))
    }

    /// Starts making whatever a [`catalogue`](Self::catalogue) lists that this store lacks.
    pub fn adopt(&self, catalogue: &Tree) -> Result {
        const DAMAGED: &str = "its list of assets is damaged";
        self.register_file::<Image>();
        self.register_file::<Model>();
        self.register_file::<Shader>();
        self.register_file::<Panorama>();
        self.register_file::<Sound>();
        self.register::<Synth>();
        self.register_file::<TileMap>();
        self.register_data::<TileMap>();
        self.register::<BlankImage>();
        self.register_data::<Panorama>();
        self.register_data::<GpuBuffer>();
        self.register_data::<Image>();
        self.register_data::<Mesh>();
        self.register_data::<Material>();
        self.register_data::<Scenery>();
        #[cfg(feature = "terrain")]
        {
            self.register_file::<crate::Heightmap>();
            self.register::<crate::Fractal>();
            self.register::<crate::RawHeights>();
        }
        let Tree::List(entries) = catalogue else { return Err(DAMAGED.into()) };
        let mut adopted = Vec::new();
        for entry in entries {
            let Tree::List(entry) = entry else { return Err(DAMAGED.into()) };
            let [id, Tree::Text(kind), description] = &entry[..] else { return Err(DAMAGED.into()) };
            let id = id.to()?;
            if !lock(&self.0.sources).contains_key(&id) {
                let unknown = || {
                    format!(
                        "it needs the {kind}, which the game must name with `setup.assets.register` in `new`"
                    )
                };
                let make = lock(&self.0.makers).get(kind).copied().ok_or_else(unknown)?;
                make(self, id, description).about(kind)?;
                adopted.push(id);
            }
        }
        // Only now may building start, since a recipe may read any of the others.
        adopted.into_iter().for_each(|id| _ = self.is_ready(id));
        Ok(())
    }

    fn register_as<T>(&self, origin: &str, maker: Maker) {
        lock(&self.0.makers).insert(kind::<T>(origin), maker);
    }
}

pub(crate) const FILE: &str = "file";
pub(crate) const RECIPE: &str = "recipe";
pub(crate) const DATA: &str = "data";

/// Where a source comes from, in a form that can be saved.
pub(crate) struct Origin {
    pub kind: String,
    pub describe: Box<dyn Fn() -> Result<Tree> + Send + Sync>,
}

impl Origin {
    pub fn new<T>(origin: &str, describe: impl Fn() -> Result<Tree> + Send + Sync + 'static) -> Self {
        Self { kind: kind::<T>(origin), describe: Box::new(describe) }
    }
}

fn kind<T>(origin: &str) -> String {
    format!("{origin} {}", short_type_name::<T>())
}
