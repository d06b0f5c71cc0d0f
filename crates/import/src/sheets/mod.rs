//! Reads sprite sheets. Each source fills a `Draft`, which packs the frames and makes the asset.

#[cfg(feature = "aseprite")]
pub mod aseprite;
mod draft;
pub mod folder;
#[cfg(feature = "gif")]
pub mod gif;
pub mod json;
mod limits;
mod names;
mod packing;

use std::path::Path;

use fusee_assets::Builder;
use fusee_base::files;

/// Whether a `.json` file is a sprite sheet and not a map, or a `.gif` file has more than one frame.
pub fn holds_sheet(path: &Path) -> bool {
    let bytes = files::refuse_streams(path).and_then(|()| files::read_bytes(path, Builder::FILE_LIMIT));
    let Ok(bytes) = bytes else { return false };
    #[cfg(feature = "gif")]
    if bytes.starts_with(b"GIF") {
        return gif::is_animated(&bytes);
    }
    json::is_sheet(&bytes)
}
