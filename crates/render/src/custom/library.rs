use std::{collections::BTreeMap, sync::Arc};

use fusee_assets::{AssetId, Handle, Shader};
use fusee_base::Result;
use fusee_draw::Frame;

use crate::device::{compiler::Later, gpu::Gpu};

type Build<T> = Arc<dyn Fn(&Shader) -> Result<T, String> + Send + Sync>;

/// The shaders of one kind that a game has used, each compiled again when its file changes.
pub struct Library<T> {
    build: Build<T>,
    entries: BTreeMap<AssetId, Entry<T>>,
}

struct Entry<T> {
    source: Arc<Shader>,
    compiling: Option<Later<Result<Arc<T>, String>>>,
    last_good: Option<Arc<T>>,
}

pub enum Found<T> {
    Loading,
    /// It has never compiled.
    Broken,
    Good(Arc<T>),
}

impl<T: Send + Sync + 'static> Library<T> {
    pub fn new(build: impl Fn(&Shader) -> Result<T, String> + Send + Sync + 'static) -> Self {
        Self { build: Arc::new(build), entries: BTreeMap::new() }
    }

    /// With `waits`, it is never still loading.
    pub fn get(&mut self, gpu: &Gpu, frame: &Frame, handle: Handle<Shader>, waits: bool) -> Found<T> {
        let Some(source) = frame.assets.get_to_draw(handle, waits || frame.waits_for_assets) else {
            return Found::Loading;
        };
        let start = || {
            let (build, source) = (self.build.clone(), source.clone());
            // An empty one stands in for a file that could not be read, which the store has reported.
            (!source.source.is_empty()).then(|| gpu.compiler.start(move || build(&source).map(Arc::new)))
        };
        let new = || Entry { source: source.clone(), compiling: start(), last_good: None };
        let entry = self.entries.entry(handle.id()).or_insert_with(new);
        if !Arc::ptr_eq(&entry.source, &source) {
            (entry.source, entry.compiling) = (source.clone(), start());
        }
        let outcome = entry.compiling.as_ref().and_then(|compiling| {
            if waits || entry.last_good.is_none() {
                Some(gpu.compiler.wait(compiling))
            } else {
                gpu.compiler.ready(compiling)
            }
        });
        if let Some(outcome) = outcome.cloned() {
            entry.compiling = None;
            match outcome {
                Ok(good) => entry.last_good = Some(good),
                // A lost device refuses every shader.
                Err(_) if gpu.loss.has_happened() => {}
                Err(error) => frame.assets.report(error),
            }
        }
        entry.last_good.clone().map_or(Found::Broken, Found::Good)
    }
}
