//! Reads the primitives of all meshes in parallel.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use fusee_assets::{Builder, limits::LARGE_TRIANGLES};
use fusee_base::{Context, Result};

use super::{file::File, json, nodes::Nodes, primitive::Primitive};

/// A mesh's index, and whether it is drawn with a skin.
type Use = (usize, bool);

/// The primitives of the meshes that the scene's nodes hold, or why they cannot be read.
pub struct Meshes(BTreeMap<Use, Vec<Result<Option<Primitive>>>>);

impl Meshes {
    pub fn read(file: &mut File, nodes: &Nodes, builder: &Builder) -> Result<Self> {
        let held = nodes.in_scene.iter().map(|&index| &file.json.nodes[index]);
        let uses: BTreeSet<Use> = held.filter_map(|node| Some((node.mesh?, node.skin.is_some()))).collect();
        let sources = |(mesh, _): Use| file.json.meshes.get(mesh).map_or(&[][..], |mesh| &mesh.primitives);
        file.limits.parts.check(uses.iter().map(|&key| sources(key).len()).sum())?;
        decode_views(file, uses.iter().flat_map(|&key| sources(key)), builder);

        let unread = |key: Use| (key, sources(key).iter().map(|_| Ok(None)).collect());
        let mut meshes = Self(uses.into_iter().map(unread).collect());
        let mut work = Vec::new();
        for (&key, results) in &mut meshes.0 {
            work.extend(sources(key).iter().zip(results).map(|(source, result)| (source, key.1, result)));
        }
        // The largest go first, so that the threads end together, and so that each primitive reuses the memory that
        // the work on the one before it freed.
        work.sort_by_key(|(source, ..)| Reverse(declared_corners(file, source)));
        let flat = work.iter().filter(|(source, ..)| !source.attributes.contains_key("NORMAL"));
        let corners =
            flat.fold(0_usize, |sum, (source, ..)| sum.saturating_add(declared_corners(file, source)));
        builder.jobs().for_each_piece(work.into_iter(), |(source, has_skin, result)| {
            *result = Primitive::read(file, source, has_skin, corners / 3 > LARGE_TRIANGLES);
            if let Ok(Some(primitive)) = result {
                primitive.finish(builder.cache());
            }
        });
        file.free_decoded();
        Ok(meshes)
    }

    /// Takes those primitives of a mesh that draw something.
    pub fn take(&mut self, mesh: usize, has_skin: bool) -> Result<Vec<Primitive>> {
        let results = self.0.remove(&(mesh, has_skin)).unwrap_or_default();
        results
            .into_iter()
            .filter_map(Result::transpose)
            .collect::<Result<_>>()
            .about(format_args!("mesh {mesh}"))
    }
}

/// Decodes compressed views side by side. Primitives share them, and would otherwise all wait for the same one.
fn decode_views<'a>(file: &File, sources: impl Iterator<Item = &'a json::Primitive>, builder: &Builder) {
    let accessors = sources.flat_map(|source| source.attributes.values().chain(&source.indices));
    let is_compressed =
        |&view: &usize| file.json.buffer_views.get(view).is_some_and(|it| it.extensions.meshopt().is_some());
    let views = accessors.filter_map(|&index| file.json.accessors.get(index)?.buffer_view);
    // An error comes again when a primitive reads the view.
    builder.jobs().for_each_piece(BTreeSet::from_iter(views.filter(is_compressed)).into_iter(), |view| {
        _ = file.view(view);
    });
}

fn declared_corners(file: &File, source: &json::Primitive) -> usize {
    let list = source.indices.as_ref().or(source.attributes.get("POSITION"));
    list.and_then(|&index| file.json.accessors.get(index)).map_or(0, |accessor| accessor.count)
}
