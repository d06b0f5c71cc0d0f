//! Finds the images of an FBX file, which are embedded in it or lie near it.

use std::path::{Path, PathBuf};

use fusee_assets::{Builder, limits::Limits};
use fusee_base::Result;

use crate::common::{images::ImageSource, linked, text};

/// Looks for an image in the usual places and in any letter case, since artists cannot edit the paths in an FBX file.
pub fn find<'a>(
    picture: &'a ufbx::TextureFile,
    limits: &Limits,
    builder: &Builder,
) -> Result<ImageSource<'a>> {
    let written = if picture.relative_filename.is_empty() {
        &picture.absolute_filename
    } else {
        &picture.relative_filename
    };
    let path = written.replace('\\', "/");
    let name = path.rsplit('/').next().unwrap_or_default();
    if !picture.content.is_empty() {
        return ImageSource::embedded(
            format!("image {}", text::quoted(name)),
            name,
            (*picture.content).into(),
            limits,
        );
    }
    let media = builder.path().with_extension("fbm");
    let folders = [&*media.file_name().unwrap_or_default().to_string_lossy(), "textures", "../textures"]
        .map(|folder| format!("{folder}/{name}"));
    let places = [&*path].into_iter().chain(linked::tails(&path)).chain(folders.iter().map(String::as_str));
    let mut found = places.filter_map(|place| {
        let exact = linked::look_up(place, "image", builder).ok();
        exact.or_else(|| linked::look_up(in_any_case(place, builder)?.to_str()?, "image", builder).ok())
    });
    match found.next() {
        Some((path, _)) => Ok(ImageSource::File(path)),
        None => {
            builder.note_missing(name);
            Err(format!("image {name:?} not found beside it; put it there, or embed it when exporting")
                .into())
        }
    }
}

/// Finds the path from the model's folder that differs from this one at most in letter case.
fn in_any_case(path: &str, builder: &Builder) -> Option<PathBuf> {
    path.split('/').try_fold(PathBuf::new(), |found, part| {
        if matches!(part, "." | "..") {
            return Some(found.join(part));
        }
        let entries = Path::new(".").join(builder.locate(&found)).read_dir().ok()?.flatten();
        let names = entries.map(|entry| entry.file_name());
        let wanted = part.to_lowercase();
        Some(found.join(names.filter(|name| name.to_string_lossy().to_lowercase() == wanted).min()?))
    })
}
