//! Transcodes Basis Universal textures.

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use fusee_assets::texels::BlockFormat;
use fusee_base::Result;

use crate::pictures::kind::damaged;

/// Converts a level of a KTX2 file to BC7, to BC5 from its red and alpha, or with no format to pixels.
pub fn transcode(file: &[u8], level: u32, format: Option<BlockFormat>) -> Result<Vec<u8>> {
    let target = match format {
        Some(BlockFormat::Bc5) => TargetFormat::Bc5Rg,
        Some(_) => TargetFormat::Bc7Rgba,
        None => TargetFormat::Rgba32,
    };
    Transcoder::new(file)
        .and_then(|transcoder| transcoder.transcode(level, target, DecodeFlags::NONE))
        .map_err(|_| damaged(format_args!("the Basis data of mip level {level} is not valid")))
}
