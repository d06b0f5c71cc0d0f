//! Reads glTF 2.0 and GLB files. No number in a file is trusted before it is checked.

mod accessor;
mod animation;
mod attachments;
mod container;
mod deformation;
#[cfg(feature = "draco")]
mod draco;
mod extensions;
mod extras;
mod factors;
mod file;
mod images;
mod instances;
mod json;
mod layers;
mod materials;
mod meshes;
#[cfg(feature = "meshopt")]
mod meshopt;
mod nodes;
mod pointers;
mod primitive;
mod scene;
mod textures;
mod uri;
mod vertices;

use fusee_assets::{Builder, Model, ModelPlan};
use fusee_base::{Error, Result};
use serde::de::DeserializeOwned;

use self::{file::File, meshes::Meshes, nodes::Nodes, scene::Scene};
use crate::common::damaged;

pub fn import(bytes: &[u8], builder: &mut Builder) -> Result<Model> {
    let mut file = File::open(bytes, builder)?;
    let (nodes, rig_nodes) = Nodes::read(&file.json)?;
    let meshes = Meshes::read(&mut file, &nodes, builder)?;
    let scene = Scene::read(&file, &nodes, meshes, builder)?;
    let skins = deformation::skins(&file, &nodes)?;
    let (clips, pointers) = animation::clips(&file, &nodes, &scene, builder)?;
    let mut plan =
        ModelPlan { nodes: rig_nodes, skins, clips, lods: nodes.lods(&file.json), ..ModelPlan::default() };
    extras::add_to(&mut plan, &file, &nodes)?;
    attachments::add_to(&mut plan, &file, &nodes)?;

    // Materials come late, so that images are seldom decoded for a model that is refused.
    let materials = materials::Materials::start(&file, builder)?;
    plan.materials = materials.handles.clone();
    scene.add_variants(&mut plan, &file)?;
    scene.add_to(&mut plan, builder.add_named("default", materials::default_material()));
    pointers.add_to(&mut plan, &file, &nodes)?;
    plan.build_with(builder, |builder| materials.finish(&file, builder)).map_err(advised)
}

/// Adds the way out to an error that names none.
fn advised(error: Error) -> Error {
    if error.to_string().contains("; ") { error } else { damaged(error) }
}

/// Looks up an index from the file, or fails if it is out of range.
fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index)
        .ok_or_else(|| damaged(format!("{kind} {index} is used, but there are only {}", list.len())))
}

fn from_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| match error.is_eof() {
        true => cut_short(),
        false => damaged(format!("its JSON is not valid glTF 2.0 ({error})")),
    })
}

fn cut_short() -> Error {
    "the file is cut short; copy or export it again".into()
}
