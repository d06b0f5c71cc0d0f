//! Loads the materials that an OBJ file uses. What is missing is reported once and replaced.

use std::collections::BTreeMap;

use fusee_base::{Context, Result};

use super::{
    convert,
    mtl::{self, Definition, Slot},
};
use crate::{
    Builder, Handle, Image,
    import::{
        draft::Draft,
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
) -> Result<Vec<Draft>> {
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

    let images = load_images(&definitions, builder)?;
    let draft = |definition: &Option<Definition>| {
        definition.as_ref().map_or_else(Draft::default, |definition| convert::draft(definition, &images))
    };
    Ok(definitions.iter().map(draft).collect())
}

fn load_images<'a>(
    definitions: &'a [Option<Definition>],
    builder: &mut Builder,
) -> Result<BTreeMap<&'a str, Handle<Image>>> {
    // By name, whether a placeholder should stand in for it. The other maps are left out if they are missing.
    let mut names = BTreeMap::<&str, bool>::new();
    for (slot, map) in definitions.iter().flatten().flat_map(|definition| &definition.maps) {
        *names.entry(&map.name).or_default() |= matches!(slot, Slot::Diffuse | Slot::Emissive | Slot::Normal);
    }
    Allowance::new(limits::IMAGES, "images").check(names.len())?;
    let (mut images, mut failed) = (BTreeMap::new(), Vec::new());
    for (name, needs_placeholder) in names {
        match linked::find_image(name, builder) {
            Ok(path) => _ = images.insert(name, builder.load(path)),
            Err(error) if needs_placeholder => failed.push((name, error)),
            Err(error) => builder.report(error),
        }
    }
    images.values().for_each(|&image| _ = builder.get(image));
    images.extend(linked::replace_images(failed, builder));
    Ok(images)
}
