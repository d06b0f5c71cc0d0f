//! Reads Aseprite's own files.

mod blend;
mod compose;
mod document;
mod fields;
mod parse;
pub mod still;

use fusee_assets::{Builder, Sheet};
use fusee_base::Result;

use self::compose::Composer;
use super::draft::Draft;

pub fn import(bytes: &[u8], builder: &mut Builder) -> Result<Sheet> {
    let (mut document, mut draft) = (parse::document(bytes)?, Draft::default());
    let tags = std::mem::take(&mut document.tags);
    document.slices.drain(..).try_for_each(|slice| draft.add_slice(slice))?;
    let composer = Composer::new(&document, &document.frames)?;
    for (number, frame) in document.frames.iter().enumerate() {
        draft.add_picture(number.to_string(), frame.seconds, composer.picture(frame)?)?;
    }
    for mut tag in tags {
        // A tag can reach past the last frame, and then ends there.
        tag.last = tag.last.min(document.frames.len() - 1);
        tag.first = tag.first.min(tag.last);
        draft.add_range(tag)?;
    }
    draft.finish(builder)
}
