//! Does the slow work on a game's models in advance, so that players get its results with the game.

use std::path::Path;

use fusee::{
    assets::{Cache, Deformation, Lods},
    files::print_line,
    jobs::{Jobs, Workers},
    prelude::*,
};

use super::{Content, Files};
use crate::{
    file_kind::FileKind,
    project::{Project, cargo},
};

/// Loads each model, and adds the results that it put in the cache to the package.
pub fn add(project: &Project, files: &mut Files) -> Result {
    let compresses_textures = has_feature("texture-compression")?;
    let cache_folder = project.target_folder.join(Cache::SHIPPED);
    for name in prepare(&project.folder.join("assets"), &cache_folder, files, has_feature("lod")?)? {
        // The tool compresses textures, also for a game that is built not to.
        if compresses_textures || !name.starts_with("bc7") {
            files.insert(format!("assets/{}/{name}", Cache::SHIPPED), Content::File(cache_folder.join(name)));
        }
    }
    Ok(())
}

/// Returns the names of the results in `cache_folder`.
fn prepare(assets_folder: &Path, cache_folder: &Path, files: &Files, has_lods: bool) -> Result<Vec<String>> {
    let is_model = |name: &&str| matches!(FileKind::of(&assets_folder.join(name)), Ok(FileKind::Model));
    let is_texture = |name: &str| [".dds", ".ktx2"].iter().any(|end| name.to_lowercase().ends_with(end));
    let slow: Vec<_> = files
        .keys()
        .filter_map(|name| name.strip_prefix("assets/"))
        .filter(|name| is_model(name) || is_texture(name))
        .collect();
    let workers = Workers::start(Workers::usual_count())?;
    let mut results = Vec::new();
    for (name, number) in slow.iter().zip(1..) {
        print_line(&format!("Preparing {name} ({number} of {})", slow.len()))?;
        // Each file has a store of its own, so that its memory is freed before the next.
        let assets = Assets::with_cache(assets_folder, workers.jobs().clone(), Some(cache_folder.into()));
        if is_texture(name) {
            assets.get(assets.load::<Image>(name));
        } else {
            let model = assets.get(assets.load::<Model>(name));
            if has_lods {
                make_lods(&assets, &model, workers.jobs());
            }
        }
        for fault in assets.faults() {
            eprintln!("warning: {fault}");
        }
        results.extend(assets.cache().files_used());
    }
    results.retain(|name| cache_folder.join(name).is_file());
    Ok(results)
}

/// Simplifies each mesh as it is drawn at rest, and as it is drawn in a pose.
fn make_lods(assets: &Assets, model: &Model, jobs: &Jobs) {
    let forms = model
        .rig
        .pieces_with_lods()
        .iter()
        .flat_map(|piece| [(piece.part().mesh, None), (piece.mesh, piece.deformation)]);
    let mut forms = Vec::from_iter(forms);
    forms.sort_by_key(|(mesh, bends)| (mesh.id(), bends.map(Handle::id)));
    forms.dedup();
    jobs.for_each_piece(forms.into_iter(), |(mesh, bends)| {
        let bends = bends.map(|bends| assets.get(bends));
        Lods::of(&assets.get(mesh), bends.as_deref().unwrap_or(&Deformation::default()), assets.cache());
    });
}

fn has_feature(feature: &str) -> Result<bool> {
    let tree = cargo(&["tree", "--edges=normal", "--prefix=none", "--format={p},{f},", "--color=never"])?;
    let tree = tree.ok_or("cargo cannot list the dependencies; it says why above")?;
    Ok(tree.lines().any(|line| line.starts_with("fusee ") && line.contains(&format!(",{feature},"))))
}
