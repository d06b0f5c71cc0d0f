//! Reads glTF 2.0 and GLB files. No number in a file is trusted before it is checked.

mod accessor;
mod container;
mod file;
mod images;
mod json;
mod json_materials;
mod materials;
mod nodes;
mod pose;
mod primitive;
mod scene;
mod uri;

use std::collections::BTreeSet;

use fusee_base::{Context, Result};

use self::{accessor::Accessor, file::File, scene::Scene};
use crate::{
    Builder, Clip, Model, ModelPart,
    import::{damaged, limits},
};

pub(crate) fn import(bytes: &[u8], builder: &mut Builder) -> Result<Model> {
    let file = File::open(bytes, builder)?;
    let scene = Scene::read(&file, builder.jobs())?;
    let (bounds, triangles) = (scene.bounds()?, scene.triangles());
    let (joints, clips) = (count_joints(&file.json)?, clips(&file)?);

    // Last, so that no picture is decoded for a model that is refused.
    let materials = materials::add_all(&file, builder)?;
    let default_material = builder.add(materials::default_material());
    let surfaces = scene.primitives.into_iter().map(|primitive| {
        (builder.add(primitive.mesh), primitive.material.map_or(default_material, |index| materials[index]))
    });
    let surfaces: Vec<_> = surfaces.collect();
    let parts = scene.placed.iter().map(|&(primitive, transform)| {
        let (mesh, material) = surfaces[primitive];
        ModelPart { mesh, material, transform }
    });
    Ok(Model { parts: parts.collect(), bounds, triangles, materials, joints, clips, rig: Default::default() })
}

fn count_joints(json: &json::Root) -> Result<usize> {
    let joints: BTreeSet<_> = json.skins.iter().flat_map(|skin| &skin.joints).collect();
    if let Some(&&highest) = joints.last() {
        item(&json.nodes, highest, "joint node")?;
    }
    Ok(joints.len())
}

fn clips(file: &File) -> Result<Vec<Clip>> {
    let clip = |animation: &json::Animation| -> Result<Clip> {
        let mut seconds = 0.0_f32;
        for sampler in &animation.samplers {
            let times = Accessor::open(file, sampler.input, &["SCALAR"])?;
            let last = times.count().checked_sub(1).map_or(Ok([0.0]), |last| times.get(last))?[0];
            if !last.is_finite() {
                return Err(damaged("the time of its last key is not finite"));
            }
            seconds = seconds.max(last);
        }
        Ok(Clip { name: animation.name.clone().unwrap_or_default(), seconds, tracks: Vec::new() })
    };
    let animations = file.json.animations.iter().enumerate();
    animations.map(|(index, animation)| clip(animation).about(format_args!("animation {index}"))).collect()
}

/// What an index in the file refers to.
fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index)
        .ok_or_else(|| damaged(format!("{kind} {index} is used, but there are only {}", list.len())))
}
