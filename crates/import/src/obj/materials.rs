//! Loads the materials that an OBJ file uses. What is missing is reported once and replaced.

use std::{collections::BTreeMap, path::PathBuf};

use fusee_assets::{Builder, Handle, Image, limits::Limits};
use fusee_base::{Context, Result};

use super::{
    convert,
    mtl::{self, Definition, Slot},
};
use crate::common::{draft::MaterialDraft, images, linked, text};

/// Returns a material for each of `used`, in the order of their numbers.
pub fn load(
    libraries: &[String],
    used: &BTreeMap<String, usize>,
    limits: &Limits,
    builder: &mut Builder,
) -> Result<Vec<MaterialDraft>> {
    let mut definitions: Vec<Option<Definition>> = used.values().map(|_| None).collect();
    let mut read_library = |(path, size): (PathBuf, usize), builder: &Builder| -> Result {
        limits.bytes.spend(size)?;
        mtl::read(&builder.read(&path)?, &path, used, &mut definitions)
    };
    let mut are_all_read = !libraries.is_empty();
    for name in libraries {
        let outcome = linked::find_moved(name, "material library", builder)
            .and_then(|found| read_library(found, builder).about(name));
        if let Err(error) = outcome {
            builder.report(error);
            are_all_read = false;
        }
    }
    // As in Blender, the library with the model's own name serves if the model names none.
    let namesake = builder.path().with_extension("mtl");
    let namesake = namesake.file_name().unwrap_or_default().to_string_lossy();
    if libraries.is_empty()
        && !used.is_empty()
        && let Ok(found) = linked::look_up(&namesake, "material library", builder)
        && let Err(error) = read_library(found, builder).about(&namesake)
    {
        builder.report(error);
    }
    if are_all_read {
        report_undefined(used, &definitions, builder);
    }

    let images = load_images(&definitions, builder)?;
    let draft = |definition: &Option<Definition>| {
        definition
            .as_ref()
            .map_or_else(MaterialDraft::default, |definition| convert::draft(definition, &images))
    };
    Ok(definitions.iter().map(draft).collect())
}

fn report_undefined(
    used: &BTreeMap<String, usize>,
    definitions: &[Option<Definition>],
    builder: &mut Builder,
) {
    // Blender uses "None" without defining it.
    let undefined = used.iter().filter(|&(name, &number)| definitions[number].is_none() && name != "None");
    let names: Vec<_> = undefined.map(|(name, _)| name).collect();
    names.iter().for_each(|name| builder.note_missing(name));
    if let [first, others @ ..] = &names[..] {
        let more = if others.is_empty() { String::new() } else { format!(", like {} more,", others.len()) };
        let first = text::quoted(first);
        builder.report(format!(
            "material {first}{more} is in none of its MTL files; define it there with newmtl"
        ));
    }
}

fn load_images<'a>(
    definitions: &'a [Option<Definition>],
    builder: &mut Builder,
) -> Result<BTreeMap<&'a str, Handle<Image>>> {
    // This says for each image whether a placeholder should stand in if it is missing. The other maps are left out.
    let mut names = BTreeMap::<&str, bool>::new();
    for (slot, map) in definitions.iter().flatten().flat_map(|definition| &definition.maps) {
        *names.entry(&map.name).or_default() |= matches!(slot, Slot::Diffuse | Slot::Emissive | Slot::Normal);
    }
    images::check_count(names.len())?;
    let (mut files, mut failed) = (Vec::new(), Vec::new());
    for (name, needs_placeholder) in names {
        match linked::find_moved(name, "image", builder) {
            Ok((path, _)) => files.push((name, path)),
            Err(error) if needs_placeholder => failed.push((name, error)),
            Err(error) => builder.report(error),
        }
    }
    let mut images = images::load_files(files, builder);
    images.extend(linked::replace_images(failed, builder));
    Ok(images)
}
