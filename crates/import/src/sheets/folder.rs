//! Packs a folder of pictures.

use std::path::Path;

use fusee_assets::{Builder, Image, Sheet};
use fusee_base::{Context, Result, files, hash_bytes};

use super::{
    draft::{Draft, USUAL_SECONDS},
    limits::{FRAMES, Limit, PIXELS},
    names::natural_key,
};
use crate::{ImageFile, pictures::count_pixels};

const EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "bmp", "tga", "webp", "gif"];
const DEPTH: Limit = Limit(16, "folders within each other");
const FOLDERS: Limit = Limit(4096, "folders");
/// So many pictures are decoded side by side, and held untrimmed.
const BATCH: usize = 16;

pub fn is_picture(name: &Path) -> bool {
    name.extension()
        .is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

pub fn import(folder: &Path, builder: &mut Builder) -> Result<Sheet> {
    let (mut pictures, mut pixels) = (Vec::new(), 0_u64);
    for name in list(folder, builder)? {
        let bytes = builder.read_from_disk(&folder.join(&name)).about(&name)?;
        // Renaming or swapping files changes the sheet too.
        builder.track_hash(hash_bytes(hash_bytes(0, name.as_bytes()), &bytes));
        pixels += count_pixels(&bytes).about(&name)? as u64;
        PIXELS.check(pixels)?;
        pictures.push((name, bytes));
    }
    let mut draft = Draft::default();
    for batch in pictures.chunks(BATCH) {
        let images = builder.jobs().map(batch, |(name, bytes)| Image::decode(bytes).about(name));
        for ((name, _), image) in batch.iter().zip(images) {
            draft.add_picture(name.clone(), USUAL_SECONDS, image?)?;
        }
    }
    draft.add_tags_from_names();
    draft.finish(builder)
}

/// Lists the pictures in a folder and its subfolders, by their paths from it, in natural order.
fn list(root: &Path, builder: &Builder) -> Result<Vec<String>> {
    let (mut pictures, mut waiting, mut folders) = (Vec::new(), vec![String::new()], 0_u64);
    while let Some(prefix) = waiting.pop() {
        folders += 1;
        FOLDERS.check(folders)?;
        DEPTH.check(prefix.matches('/').count())?;
        let folder = root.join(&prefix);
        // A folder's stamp changes when a file is added to it, removed or renamed.
        builder.track_file(&folder);
        // A package leaves hidden files out, so the sheet does too.
        for name in files::names_in(&folder).into_iter().filter(|name| !name.starts_with('.')) {
            if files::is_folder(&folder.join(&name)) {
                waiting.push(format!("{prefix}{name}/"));
            } else if is_picture(Path::new(&name)) {
                pictures.push(format!("{prefix}{name}"));
            }
        }
        FRAMES.check(pictures.len())?;
    }
    if pictures.is_empty() {
        let kinds = EXTENSIONS.join(", .");
        return Err(
            format!("this is a folder with no pictures (.{kinds}); add some, or name a file in it").into()
        );
    }
    pictures.sort_by_cached_key(|name| natural_key(name));
    Ok(pictures)
}
