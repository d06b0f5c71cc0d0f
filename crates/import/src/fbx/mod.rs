//! Reads FBX files, binary and ASCII, through ufbx.

mod attachments;
mod clips;
mod load;
mod materials;
mod meshes;
mod morphs;
mod numbers;
mod pictures;
mod properties;
mod scene;
mod shading;
mod skins;
mod textures;

use fusee_assets::{Builder, Model, ModelPlan, limits::Limits};
use fusee_base::Result;

pub fn import(bytes: &[u8], builder: &mut Builder) -> Result<Model> {
    let (file, limits) = (load::file(bytes)?, Limits::default());
    if !file.nurbs_surfaces.is_empty() {
        builder.report("its NURBS surfaces are left out; convert them to polygons");
    }
    let materials = materials::add_all(&file, &limits, builder)?;
    let (mut plan, drivers) = scene::read(&file, materials, &limits, builder)?;
    attachments::add_to(&mut plan, &file);
    let clips = clips::read(&file, &drivers, &limits)?;
    ModelPlan { clips, ..plan }.build(builder)
}
