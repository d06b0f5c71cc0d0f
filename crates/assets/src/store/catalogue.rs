//! The list of assets in a save, from which another process can make the same ones.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::atomic::Ordering::Relaxed,
};

use fusee_base::{Context, Result, Tree, files};
use fusee_jobs::lock;
use serde::{Deserialize, Serialize};

use super::{
    AssetId, Assets, SourceId,
    registry::{path_of, registering},
    source::{FILE, RECIPE},
};

/// The paths, recipes and data behind a set of handles, and behind the handles that those hold in turn.
#[derive(Default)]
pub struct Catalogue(pub(super) BTreeMap<SourceId, CatalogueEntry>);

pub(super) struct CatalogueEntry {
    pub kind: String,
    pub description: Tree,
    pub usage: Usage,
}

/// The state of a source when it was saved. A save in format 1 does not record it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Usage {
    /// The hash of the files that the asset was built from, or 0 for none. It is `None` if it was not built yet.
    pub contents: Option<u64>,
    pub is_read: bool,
    pub has_failed: bool,
    /// The names of the parts that the save holds handles to.
    pub parts: BTreeMap<u32, String>,
}

impl Catalogue {
    /// Converts the catalogue to the form that a save holds.
    pub fn into_tree(self) -> Result<Tree> {
        let row = |(id, entry): (SourceId, CatalogueEntry)| {
            Ok(Tree::List(vec![
                Tree::of(&id)?,
                Tree::Text(entry.kind),
                entry.description,
                Tree::of(&entry.usage)?,
            ]))
        };
        self.0.into_iter().map(row).collect::<Result<_>>().map(Tree::List)
    }

    /// Reads a catalogue from the form that a save holds.
    pub fn from_tree(tree: Tree) -> Result<Self> {
        const DAMAGED: &str = "its list of assets is damaged";
        let Tree::List(rows) = tree else { return Err(DAMAGED.into()) };
        let entry = |row| {
            let Tree::List(row) = row else { return Err(DAMAGED.into()) };
            let mut cells = row.into_iter();
            let (Some(id), Some(Tree::Text(kind)), Some(description)) =
                (cells.next(), cells.next(), cells.next())
            else {
                return Err(DAMAGED.into());
            };
            let usage = cells.next().map(|usage| usage.to()).transpose()?.unwrap_or_default();
            Ok((id.to()?, CatalogueEntry { kind, description, usage }))
        };
        rows.into_iter().map(entry).collect::<Result<_>>().map(Self)
    }

    /// Whether the catalogue lists this source.
    pub fn contains(&self, id: SourceId) -> bool {
        self.0.contains_key(&id)
    }

    /// Adds the sources of another catalogue that this one lacks.
    pub fn extend(&mut self, other: Self) {
        for (id, entry) in other.0 {
            self.0.entry(id).or_insert(entry);
        }
    }

    /// Renames the types of recipes, files and data. `renamed` maps old names to new ones.
    pub fn rename_types(&mut self, renamed: &BTreeMap<String, String>) {
        for entry in self.0.values_mut() {
            if let Some((origin, old)) = entry.kind.split_once(' ')
                && let Some(new) = renamed.get(old)
            {
                entry.kind = format!("{origin} {new}");
            }
        }
    }

    /// Whether this source may be replaced by the one that the game's current code makes in its place.
    ///
    /// A file that still exists, or a recipe that the game has read, is kept, since it may say which level is being
    /// played.
    pub fn may_replace(&self, id: SourceId, assets: &Assets) -> bool {
        let Some(entry) = self.0.get(&id) else { return false };
        if entry.kind.starts_with(FILE) {
            path_of(&entry.description).is_ok_and(|path| !files::exists(&assets.locate(&path)))
        } else {
            !(entry.kind.starts_with(RECIPE) && entry.usage.is_read)
        }
    }

    /// Lists the sources whose handles are in the description of this one.
    pub(super) fn dependencies(&self, id: SourceId) -> Vec<SourceId> {
        let Some(entry) = self.0.get(&id) else { return Vec::new() };
        ids_in(&entry.description, |id| self.contains(id))
    }
}

/// Finds the source ids in a tree. An id is a 64-bit hash, so no other number is mistaken for one.
fn ids_in(tree: &Tree, is_source: impl Fn(SourceId) -> bool) -> Vec<SourceId> {
    let mut found = BTreeSet::new();
    tree.for_each_integer(&mut |integer| {
        if let Ok(id) = integer.try_into().map(SourceId)
            && is_source(id)
        {
            found.insert(id);
        }
    });
    found.into_iter().collect()
}

impl Assets {
    /// Lists the sources of the handles in a tree.
    pub fn sources_in(&self, tree: &Tree) -> Vec<SourceId> {
        let sources = lock(&self.0.sources);
        ids_in(tree, |id| sources.contains_key(&id))
    }

    /// Makes a catalogue of these sources, and of the sources whose handles they hold.
    pub fn catalogue(&self, mut waiting: Vec<SourceId>) -> Result<Catalogue> {
        let mut entries = BTreeMap::new();
        while let Some(id) = waiting.pop() {
            if entries.contains_key(&id) {
                continue;
            }
            let Some(source) = self.use_source(id) else { continue };
            let description = (source.origin.describe)().about(&source.name)?;
            let contents = source.status.contents.load(Relaxed);
            let is_ready = source.status.ready.load(Relaxed);
            let usage = Usage {
                contents: (is_ready || contents != 0).then_some(contents),
                is_read: source.status.is_read.load(Relaxed),
                has_failed: is_ready && self.failure_of(id).is_some(),
                parts: BTreeMap::new(),
            };
            waiting.extend(&source.origin.handles);
            entries.insert(id, CatalogueEntry { kind: source.origin.kind.clone(), description, usage });
        }
        Ok(Catalogue(entries))
    }

    /// Adds to a catalogue the names of the parts whose handles are in a tree.
    pub fn note_part_names(&self, tree: &mut Tree, catalogue: &mut Catalogue) {
        tree.for_each_mut(&mut |part| {
            if let Some(id) = AssetId::in_tree(part)
                && let Some((entry, source)) = catalogue.0.get_mut(&id.source).zip(self.use_source(id.source))
                && let Some(name) = lock(&source.status.part_names).get(&id.part)
            {
                entry.usage.parts.insert(id.part, name.to_string());
            }
        });
    }

    /// Fails if the catalogue lists a type that another run of the game would not have registered.
    pub fn check_registered(&self, catalogue: &Catalogue) -> Result {
        let registry = lock(&self.0.registry);
        let Some(known) = &registry.known_at_start else { return Ok(()) };
        match catalogue.0.values().find(|entry| !known.contains(&entry.kind)) {
            Some(CatalogueEntry { kind, .. }) => Err(format!(
                "it holds the {kind}, which another run could not load; call {} in `new`",
                registering(kind)
            )
            .into()),
            None => Ok(()),
        }
    }
}
