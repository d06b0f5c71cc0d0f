//! References: the text for a handle, which is a path such as `hero.png`, or a path and a name such as `hero.glb#Cape`.

use std::{
    path::Path,
    sync::{Arc, Mutex, Weak},
};

use fusee_base::{Result, Tree, files, short_type_name, unknown_name};
use fusee_jobs::lock;

use super::{
    Asset, AssetId, Assets, Builder, Handle, SourceId, Store,
    handle::{DESCRIBE, is_position, number_of, resolving},
    paths::parts_of,
    registry::registering,
    source::{DATA, FILE},
};

/// The kind of source that a reference with a name is a part of.
const MODEL: &str = "file Model";

/// The stores of this process, in which `Debug` looks for the text of a handle.
static STORES: Mutex<Vec<Weak<Store>>> = Mutex::new(Vec::new());

pub(super) fn list_for_debug(store: &Arc<Store>) {
    let mut stores = lock(&STORES);
    stores.retain(|store| store.strong_count() > 0);
    stores.push(Arc::downgrade(store));
    DESCRIBE.get_or_init(|| {
        |id| {
            let stores = lock(&STORES).clone();
            stores.iter().filter_map(Weak::upgrade).find_map(|store| Assets(store).text_of(id))
        }
    });
}

impl Assets {
    /// Returns the handle of a named part of an asset, such as a model's material. It does not wait for the asset.
    ///
    /// A name that the asset lacks is reported when the handle is used.
    #[doc(alias("labeled_asset", "sub_asset", "GltfAssetLabel"))]
    pub fn part<T: Asset>(&self, of: Handle<impl Asset>, name: &str) -> Handle<T> {
        Handle::from_id(self.part_id(of.id().source, number_of::<T>(name), name))
    }

    /// Returns the text for a handle: a file's path, or else its recipe, and for a part also `#` and the part's name.
    #[doc(alias("resource_path", "AssetPath", "get_path"))]
    pub fn reference<T>(&self, handle: Handle<T>) -> String {
        self.text_of(handle.id()).unwrap_or_else(|| format!("{:016x}", handle.id().source.0))
    }

    /// Replaces each handle in a tree with its text, for a person to read.
    #[doc(hidden)]
    pub fn write_references(&self, tree: &mut Tree) {
        tree.for_each_mut(&mut |part| {
            if let Some(text) = AssetId::in_tree(part).and_then(|id| self.text_of(id)) {
                *part = Tree::Text(text);
            }
        });
    }

    /// Gives the parts of files that a tree holds by position their named handles, if they have any.
    #[doc(hidden)]
    pub fn name_parts_in(&self, tree: &mut Tree) {
        let named = |id: AssetId| {
            let source = self.use_source(id.source).filter(|source| source.origin.kind.starts_with(FILE))?;
            let mut built = lock(&source.built);
            let built = self.build(id.source, &source, &mut built).filter(|built| built.failure.is_none())?;
            Tree::of(&AssetId { part: built.parts.number_at(id.part)?, ..id }).ok()
        };
        tree.for_each_mut(&mut |part| {
            if let Some(new) = AssetId::in_tree(part).filter(|id| is_position(id.part)).and_then(named) {
                *part = new;
            }
        });
    }

    /// Explains a handle whose asset is missing, or has another type.
    pub(super) fn dangling<T: Asset>(&self, id: AssetId) -> Option<String> {
        let kind = short_type_name::<T>();
        let Some(source) = self.use_source(id.source).filter(|_| id.part != 0) else {
            return Some(format!(
                "{:?}: no such {kind} was loaded, generated or added in this run, or it was forgotten; keep its \
                 handle in the game's state",
                Handle::<T>::from_id(id)
            ));
        };
        let built = lock(&source.built);
        // A file that failed has its own error.
        let parts = &built.as_ref().filter(|built| built.failure.is_none())?.parts;
        let known = parts.named().filter(|(.., asset)| asset.is::<T>()).map(|(_, name, _)| &**name);
        let cause = match lock(&source.status.part_names).get(&id.part) {
            Some(name) => unknown_name(kind, name, known),
            None => format!("its part {} is no {kind}", id.part),
        };
        Some(format!("{}: {cause}; put that part back, or use one that is there", source.name))
    }

    fn text_of(&self, id: AssetId) -> Option<String> {
        let source = lock(&self.0.sources).get(&id.source)?.clone();
        let whole = match source.origin.kind.split_once(' ') {
            Some((FILE, _)) => parts_of(&source.path).join("/"),
            Some((DATA, _)) => format!("{} {:016x}", source.name, id.source.0),
            _ => {
                let mut recipe = (source.origin.describe)().ok()?;
                self.write_references(&mut recipe);
                format!("{} {recipe:.400}", source.name)
            }
        };
        Some(match lock(&source.status.part_names).get(&id.part) {
            Some(name) => format!("{whole}#{name}"),
            None if id.part == 0 => whole,
            None => format!("{whole}#{}", id.part),
        })
    }

    fn part_id(&self, source: SourceId, part: u32, name: &str) -> AssetId {
        if let Some(found) = self.use_source(source) {
            lock(&found.status.part_names).entry(part).or_insert_with(|| name.into());
        }
        AssetId { source, part }
    }

    /// Starts loading what a reference names. `number_of` gives the number of a part of the wanted type.
    fn resolve(&self, folder: &Path, text: &str, kind: &str, number_of: fn(&str) -> u32) -> Result<AssetId> {
        let load = |kind: &str, path: &str| -> Result<SourceId> {
            let maker = lock(&self.0.registry).makers.get(kind).cloned().ok_or_else(|| {
                format!("{text:?} cannot be loaded; call {} first, or name a model's part", registering(kind))
            })?;
            let source = maker(self, &Tree::of(&parts_of(&folder.join(path.replace('\\', "/"))))?)?;
            self.is_ready(source);
            Ok(source)
        };
        match text.split_once('#').filter(|_| !files::exists(&self.locate(&folder.join(text)))) {
            Some((path, name)) => Ok(self.part_id(load(MODEL, path)?, number_of(name), name)),
            None => Ok(AssetId { source: load(kind, text)?, part: 0 }),
        }
    }
}

impl Builder<'_> {
    /// Runs `deserialize`, during which a [`Handle`] is read from a path that is relative to this file's folder, such
    /// as `"sword.png"`, or from a model's path and a part's name, such as `"knight.glb#Cape"`.
    pub fn resolve_handles<T>(&self, deserialize: impl FnOnce() -> T) -> T {
        let (assets, folder) = (self.assets.clone(), self.beside(Path::new("")));
        let resolve = move |text: &str, type_name: &str, number_of| {
            assets.resolve(&folder, text, &format!("{FILE} {type_name}"), number_of)
        };
        let (value, sources) = resolving(Box::new(resolve), deserialize);
        lock(&self.dependencies).extend(sources);
        value
    }
}
