//! Adds a file's materials and their images.

use std::{cell::RefCell, collections::BTreeSet};

use fusee_assets::{Builder, Handle, Material, Texture, limits::Limits};
use fusee_base::Result;
use ufbx::ShaderType;

use super::{meshes::Tangents, pictures, shading::FbxMaterial, textures};
use crate::common::{images, repack};

/// A material, and what it needs of a mesh.
#[derive(Clone, Copy)]
pub struct MeshMaterial {
    pub material: Handle<Material>,
    pub tangents: Tangents,
}

/// Adds every material of the file, and the images that they use.
pub fn add_all(file: &ufbx::Scene, limits: &Limits, builder: &mut Builder) -> Result<Vec<MeshMaterial>> {
    let used = used_pictures(file);
    images::check_count(used.len())?;
    let find = |index: usize| (index, pictures::find(&file.texture_files[index], limits, builder));
    let sources = used.into_iter().map(find).collect();
    let images = images::add_all(sources, builder);
    let mut users = vec![None; file.materials.len()];
    for node in &file.nodes {
        for material in &node.materials {
            users[material.element.typed_id as usize] = node.mesh.as_deref();
        }
    }
    let (mut surfaces, mut drafts) = (Vec::new(), Vec::new());
    for (source, mesh) in file.materials.iter().zip(users) {
        let is_from_blender = source.shader_type == ShaderType::BlenderPhong;
        let texture = |texture: &ufbx::Texture| {
            let image = *images.get(&(texture.file_index as usize))?;
            Some(textures::convert(texture, image, mesh, is_from_blender))
        };
        let draft = FbxMaterial { source, texture: &texture }.draft();
        let tangents = match draft.material.normal_texture {
            None => Tangents::None,
            Some(Texture { uses_uv2: false, .. }) => Tangents::AlongUv,
            Some(Texture { uses_uv2: true, .. }) => Tangents::AlongUv2,
        };
        let material = builder.add_named(&*source.element.name, Material::default());
        surfaces.push(MeshMaterial { material, tangents });
        drafts.push((material, draft));
    }
    repack::finish(drafts, builder)?;
    Ok(surfaces)
}

/// Finds the images in use by a dry run of the conversion, since files also name images for maps that are not drawn.
fn used_pictures(file: &ufbx::Scene) -> BTreeSet<usize> {
    let used = RefCell::new(BTreeSet::new());
    let note = |texture: &ufbx::Texture| {
        used.borrow_mut().insert(texture.file_index as usize);
        None
    };
    for source in &file.materials {
        FbxMaterial { source, texture: &note }.draft();
    }
    used.into_inner()
}
