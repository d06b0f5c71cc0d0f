//! Tells the format of a picture from its first bytes, whatever its name.

use fusee_base::{Error, Result};

/// Which reader takes a picture.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A format that the `image` crate decodes, or none at all.
    Common,
    Exr,
    Dds,
    Ktx2,
}

impl Kind {
    /// Fails if the format's cargo feature is off.
    pub fn of(start: &[u8]) -> Result<Self> {
        let (kind, name, feature, is_on) = match start {
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => {
                (Self::Common, "WebP", "webp", cfg!(feature = "webp"))
            }
            [b'G', b'I', b'F', b'8', ..] => (Self::Common, "GIF", "gif", cfg!(feature = "gif")),
            [0x76, 0x2f, 0x31, 0x01, ..] => (Self::Exr, "EXR", "exr", cfg!(feature = "exr")),
            [b'D', b'D', b'S', b' ', ..] => (Self::Dds, "DDS", "dds", cfg!(feature = "dds")),
            [0xab, b'K', b'T', b'X', b' ', b'2', ..] => (Self::Ktx2, "KTX2", "ktx2", cfg!(feature = "ktx2")),
            _ => return Ok(Self::Common),
        };
        if !is_on {
            return Err(format!(
                "this build reads no {name}; turn on the cargo feature {feature:?} of fusee"
            )
            .into());
        }
        Ok(kind)
    }
}

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    format!("the picture is damaged or cut short ({cause}); export it again").into()
}
