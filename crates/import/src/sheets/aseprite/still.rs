//! Reads the first frame of an Aseprite file as an image.

use fusee_assets::{Builder, Image};
use fusee_base::Result;

use super::{compose::Composer, parse};

pub fn import(bytes: &[u8], _: &mut Builder) -> Result<Image> {
    let document = parse::document(bytes)?;
    Composer::new(&document, &document.frames[..1])?.picture(&document.frames[0])
}
