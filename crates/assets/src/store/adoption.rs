//! Adds the assets of a save to the store, and checks that those which affect play can be loaded.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::atomic::Ordering::Relaxed,
};

use fusee_base::{Context, Result};
use fusee_jobs::lock;

use super::{
    Assets, Catalogue, SourceId,
    catalogue::{CatalogueEntry, Usage},
    registry::registering,
    source::{FILE, RECIPE},
};

/// The sources of a save that is being loaded. They are in the store, but are not being built yet.
pub struct Adoption {
    assets: Assets,
    /// Maps the id that a source had in the save to its id in this build, where the two differ.
    pub new_ids: BTreeMap<SourceId, SourceId>,
    /// The sources, each after its dependencies.
    sources: Vec<Adopted>,
    /// The sources that stand in for sources of the save.
    replacements: BTreeSet<SourceId>,
}

struct Adopted {
    id: SourceId,
    dependencies: Vec<SourceId>,
    is_recipe: bool,
    usage: Usage,
    /// Why this build cannot make the source. That matters only if the loaded state holds a handle to it.
    error: Option<String>,
}

impl Assets {
    /// Adds the sources of a catalogue. `replaced` maps some of them to others of the catalogue that stand in for them.
    pub fn adopt(&self, mut catalogue: Catalogue, replaced: &BTreeMap<SourceId, SourceId>) -> Adoption {
        let (mut new_ids, mut sources) = (BTreeMap::new(), Vec::new());
        for (id, dependencies) in dependencies_first(&catalogue, replaced) {
            let current = |id: &SourceId| *new_ids.get(id).unwrap_or(id);
            let Some(mut entry) = catalogue.0.remove(&id) else { continue };
            if let Some(replacement) = replaced.get(&id) {
                new_ids.insert(id, current(replacement));
                continue;
            }
            let renewed: Vec<_> = dependencies.iter().map(current).collect();
            // A file is always looked up again, since it may have been renamed.
            let is_there =
                renewed == dependencies && !entry.kind.starts_with(FILE) && self.use_source(id).is_some();
            let made = if is_there {
                Ok(id)
            } else {
                entry.description.replace_ids(&|id| Some(new_ids.get(&SourceId(id))?.0));
                self.make(&entry)
            };
            let new_id = *made.as_ref().unwrap_or(&id);
            if new_id != id {
                new_ids.insert(id, new_id);
            }
            if let Some(source) = self.use_source(new_id) {
                let names = entry.usage.parts.iter().map(|(&number, name)| (number, name.as_str().into()));
                lock(&source.status.part_names).extend(names);
            }
            sources.push(Adopted {
                id: new_id,
                dependencies: renewed,
                is_recipe: entry.kind.starts_with(RECIPE),
                usage: entry.usage,
                error: made.err().map(|error| error.to_string()),
            });
        }
        let replacements = replaced.keys().filter_map(|id| new_ids.get(id)).copied().collect();
        Adoption { assets: self.clone(), new_ids, sources, replacements }
    }

    fn make(&self, CatalogueEntry { kind, description, .. }: &CatalogueEntry) -> Result<SourceId> {
        let maker = lock(&self.0.registry).makers.get(kind).cloned().ok_or_else(|| {
            let way_out = registering(kind);
            format!(
                "it needs the {kind}; call {way_out} in `new`, or `setup.renamed` if the type has a new name"
            )
        })?;
        maker(self, description).about(kind)
    }

    /// Clears the failure of a source, so that it is built again when it is next used.
    fn forget_failure(&self, id: SourceId) {
        let Some(source) = self.use_source(id) else { return };
        let mut built = lock(&source.built);
        if built.take_if(|built| built.failure.is_some()).is_some() {
            source.status.queued.store(false, Relaxed);
            source.status.ready.store(false, Relaxed);
            source.status.contents.store(0, Relaxed);
            lock(&source.status.build_inputs).clear();
            self.forget_faults_of(&source.name);
        }
    }
}

impl Adoption {
    /// Starts building the sources that a loaded state needs, and waits for those that affect play. `held` lists the
    /// sources of the state's handles.
    ///
    /// It returns the sources that differ from what was saved. After an error, the store keeps no placeholder for them.
    pub fn finish(self, held: Vec<SourceId>) -> Result<Vec<SourceId>> {
        let assets = &self.assets;
        let (mut needed, mut read) = (BTreeSet::from_iter(held), BTreeSet::new());
        for source in self.sources.iter().rev() {
            if needed.contains(&source.id) {
                needed.extend(&source.dependencies);
                if source.usage.is_read {
                    read.insert(source.id);
                }
                if source.is_recipe && read.contains(&source.id) {
                    read.extend(&source.dependencies);
                }
            }
        }
        let sources: Vec<_> = self.sources.iter().filter(|source| needed.contains(&source.id)).collect();
        if let Some(error) = sources.iter().find_map(|source| source.error.as_deref()) {
            return Err(error.into());
        }
        let is_required = |source: &&Adopted| {
            let is_cosmetic = assets.use_source(source.id).is_none_or(|found| found.is_cosmetic);
            let may_fail = source.usage.contents != Some(0) && !source.usage.has_failed;
            may_fail && (read.contains(&source.id) || !is_cosmetic)
        };
        let required: Vec<_> = sources.iter().copied().filter(is_required).collect();
        self.build(&required)?;

        for source in &sources {
            assets.is_ready(source.id);
            if let Some(found) = assets.use_source(source.id) {
                found.status.is_read.fetch_or(source.usage.is_read, Relaxed);
            }
        }
        let has_changed = |source: &&Adopted| {
            source.usage.contents.is_some_and(|saved| saved != assets.contents_of(source.id))
        };
        let mut changed: BTreeSet<_> =
            required.into_iter().filter(has_changed).map(|source| source.id).collect();
        changed.extend(self.replacements.intersection(&needed));
        Ok(changed.into_iter().collect())
    }

    /// Builds sources in order and stops at the first failure, so that nothing is built from a placeholder.
    fn build(&self, sources: &[&Adopted]) -> Result {
        let assets = &self.assets;
        for source in sources {
            assets.forget_failure(source.id);
            if source.dependencies.is_empty() {
                assets.is_ready(source.id);
            }
        }
        let failure = sources.iter().find_map(|source| {
            assets.wait_for(source.id);
            assets.failure_of(source.id)
        });
        let Some(failure) = failure else { return Ok(()) };
        for source in sources {
            if source.dependencies.is_empty() {
                assets.wait_for(source.id);
            }
            assets.forget_failure(source.id);
        }
        Err(format!("the save needs {failure}; put the file back as it was, and load again").into())
    }
}

/// Sorts the sources topologically, and lists the dependencies of each. A replaced source depends on its replacement.
fn dependencies_first(
    catalogue: &Catalogue,
    replaced: &BTreeMap<SourceId, SourceId>,
) -> Vec<(SourceId, Vec<SourceId>)> {
    let (mut order, mut seen) = (Vec::new(), BTreeSet::new());
    // A source is on the stack a second time, with its dependencies, while those are visited.
    let mut stack: Vec<_> = catalogue.0.keys().map(|&id| (id, None)).collect();
    while let Some((id, visited)) = stack.pop() {
        if let Some(dependencies) = visited {
            order.push((id, dependencies));
        } else if seen.insert(id) {
            let dependencies = replaced.get(&id).map_or_else(|| catalogue.dependencies(id), |&new| vec![new]);
            stack.push((id, Some(dependencies.clone())));
            stack.extend(dependencies.into_iter().map(|id| (id, None)));
        }
    }
    order
}
