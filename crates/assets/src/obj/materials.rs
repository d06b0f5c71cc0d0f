//! Loads the materials that an OBJ file uses. What is missing is reported once and replaced.

use std::collections::{BTreeMap, BTreeSet};

use fusee_base::{Context, Result};

use super::mtl::{self, Definition};
use crate::{
    Builder, Material,
    import::{
        limits::{self, Allowance, Limits},
        linked, text,
    },
};

/// Gives a material for each of `used`, in the order of their numbers.
pub fn load(
    libraries: &[String],
    used: &BTreeMap<String, usize>,
    limits: &Limits,
    builder: &mut Builder,
) -> Result<Vec<Material>> {
    let mut definitions: Vec<Option<Definition>> = used.values().map(|_| None).collect();
    let mut are_all_read = !libraries.is_empty();
    for name in libraries {
        let outcome = linked::find(name, "material library", builder).and_then(|(path, size)| {
            limits.bytes.spend(size).about(name)?;
            mtl::read(&builder.read(&path).about(name)?, &path, used, &mut definitions).about(name)
        });
        if let Err(error) = outcome {
            builder.report(error);
            are_all_read = false;
        }
    }
    // Blender uses "None" without defining it.
    let undefined = used.iter().find(|&(name, &number)| definitions[number].is_none() && name != "None");
    if let Some((name, _)) = undefined.filter(|_| are_all_read) {
        let name = text::quoted(name);
        builder.report(format!("material {name} is in none of its MTL files; define it there with newmtl"));
    }

    let names: BTreeSet<_> = definitions.iter().flatten().flat_map(Definition::image_names).collect();
    Allowance::new(limits::IMAGES, "images").check(names.len())?;
    let (mut images, mut failed) = (BTreeMap::new(), Vec::new());
    for name in names {
        match linked::find(name, "image", builder) {
            Ok((path, _)) => _ = images.insert(name, builder.load(path)),
            Err(error) => failed.push((name, error)),
        }
    }
    images.values().for_each(|&image| _ = builder.get(image));
    images.extend(linked::replace_images(failed, builder));
    let material = |definition: &Option<Definition>| {
        definition.as_ref().map_or_else(Material::default, |definition| definition.material(&images))
    };
    Ok(definitions.iter().map(material).collect())
}
