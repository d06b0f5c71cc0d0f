//! Loads a texture file so that it stays compressed on the GPU.
//!
//! Blocks that the GPU can sample go there as they are. What it cannot sample, such as a swizzle, is compressed again,
//! and so are missing mipmaps and colours that must be premultiplied.

use std::sync::Arc;

use fusee_assets::{
    Cache, Image,
    texels::{BlockFormat, Blocks, Usage, level_count, level_size},
};
use fusee_base::{Result, hash_bytes};
use fusee_jobs::Jobs;

use super::{encoding::Encoding, layout::Layout};
use crate::pictures::encoder;

struct TextureFile {
    layout: Layout,
    bytes: Vec<u8>,
    fingerprint: u64,
    cache: Cache,
    jobs: Jobs,
}

/// One compressed form of a file.
#[derive(Clone, Copy)]
struct Form {
    format: BlockFormat,
    /// Whether the file's own levels need no encoder.
    is_direct: bool,
    usage: Usage,
}

/// Returns the image with its pixels in their stored order.
pub fn load(layout: Layout, bytes: &[u8], cache: &Cache, jobs: &Jobs) -> Result<Image> {
    let size = layout.header.size;
    // GPUs take only whole blocks at the first level.
    let has_whole_blocks = size.x.is_multiple_of(4) && size.y.is_multiple_of(4);
    if !has_whole_blocks || !matches!(layout.encoding, Encoding::Bc(..) | Encoding::Basis { .. }) {
        return Image::from_pixels(size, layout.pixels(bytes, 0)?);
    }
    let (fingerprint, cache, jobs) = (hash_bytes(0, bytes), cache.clone(), jobs.clone());
    let file = Arc::new(TextureFile { layout, bytes: bytes.into(), fingerprint, cache, jobs });
    let source = file.clone();
    let decode = move || source.layout.pixels(&source.bytes, 0).unwrap_or_default();
    let mut image = Image::deferred(size, fingerprint, bytes.len(), decode);
    let levels =
        if file.layout.levels.len() > 1 { file.layout.levels.len() as u32 } else { level_count(size) };
    for (form, usages) in file.forms()? {
        let source = file.clone();
        let length = (0..levels).map(|level| form.format.level_bytes(level_size(size, level))).sum();
        let remake = move || source.blocks(form).unwrap_or_else(|_| vec![0; length]);
        image = image.with_blocks(Blocks::new((form.format, levels), usages, file.blocks(form)?, remake));
    }
    Ok(image)
}

impl TextureFile {
    /// Chooses the forms to make, each with the uses that it is right for.
    fn forms(&self) -> Result<Vec<(Form, Vec<Usage>)>> {
        let Layout { encoding, swizzle, is_premultiplied, is_color, .. } = self.layout;
        let stores_alpha = self.stores_alpha()?;
        let is_opaque = swizzle[3] == b'1' || swizzle[3] == b'a' && !stores_alpha;
        let is_unchanged =
            &swizzle[..3] == b"rgb" && if stores_alpha { swizzle[3] == b'a' } else { is_opaque };
        let direct = match encoding {
            Encoding::Basis { .. } if swizzle == *b"ra01" => Some(BlockFormat::Bc5),
            _ if !is_unchanged || is_premultiplied && !is_opaque => None,
            // The encoder of BC1 cannot make the transparent texels of missing mipmaps.
            Encoding::Bc(_, Some(BlockFormat::Bc1)) if !is_opaque && self.layout.levels.len() == 1 => None,
            Encoding::Bc(_, format) => format,
            _ => Some(BlockFormat::Bc7),
        };
        let usage = if is_color { Usage::Opaque } else { Usage::Data };
        let straight =
            Form { format: direct.unwrap_or(BlockFormat::Bc7), is_direct: direct.is_some(), usage };
        let mut usages = vec![Usage::Data, Usage::Opaque];
        if direct == Some(BlockFormat::Bc5) {
            // BC5 has no sRGB form.
            usages.pop();
        } else if is_opaque || direct == Some(BlockFormat::Bc1) {
            // The transparent texels of BC1 are black, so it is premultiplied already.
            usages.push(Usage::TranslucentMap);
            // Sprites are seen texel for texel, so they never show what was compressed twice.
            usages.extend(direct.map(|_| Usage::Translucent));
        } else {
            let premultiplied =
                Form { format: BlockFormat::Bc7, is_direct: false, usage: Usage::TranslucentMap };
            return Ok(vec![(straight, usages), (premultiplied, vec![Usage::TranslucentMap])]);
        }
        Ok(vec![(straight, usages)])
    }

    fn stores_alpha(&self) -> Result<bool> {
        let Encoding::Bc(codec, _) = self.layout.encoding else {
            return Ok(matches!(self.layout.encoding, Encoding::Basis { has_alpha: true, .. }));
        };
        let search = || {
            let mut texels = [[0; 4]; 16];
            let has_alpha = self.layout.stored(&self.bytes, 0)?.chunks_exact(codec.bytes).any(|block| {
                (codec.decode)(block, codec.size, &mut texels);
                // Encoders of BC7 often leave opaque texels at 254.
                texels.iter().any(|texel| texel[3] < 254)
            });
            Ok(vec![u8::from(has_alpha)])
        };
        Ok(self.cached("texture-alpha-1", &[], search)? == [1])
    }

    fn blocks(&self, form: Form) -> Result<Vec<u8>> {
        let is_stored = matches!(self.layout.encoding, Encoding::Bc(..)) && self.layout.inflate.is_none();
        if form.is_direct && is_stored && self.layout.levels.len() > 1 {
            return self.make_blocks(form);
        }
        self.cached("texture-blocks-1", &[form.usage as u8], || self.make_blocks(form))
    }

    fn make_blocks(&self, Form { format, is_direct, usage }: Form) -> Result<Vec<u8>> {
        let (layout, mut blocks) = (&self.layout, Vec::new());
        let (size, has_mipmaps) = (layout.header.size, layout.levels.len() > 1);
        for level in 0..layout.levels.len() as u32 {
            match layout.encoding {
                Encoding::Basis { transcode, .. } if is_direct => {
                    blocks.extend(transcode(&self.bytes, level, Some(format))?);
                }
                _ if is_direct => blocks.extend_from_slice(&layout.stored(&self.bytes, level)?),
                _ if has_mipmaps => {
                    let mut texels = layout.pixels(&self.bytes, level)?;
                    texels.iter_mut().for_each(|texel| *texel = usage.prepare(*texel));
                    encoder::append(level_size(size, level), &texels, format, &self.jobs, &mut blocks);
                }
                _ => {}
            }
        }
        if !has_mipmaps {
            let image = Image::from_pixels(size, layout.pixels(&self.bytes, 0)?)?;
            encoder::append_mipmaps(&image, (usage, is_direct.into()), format, &self.jobs, &mut blocks);
        }
        Ok(blocks)
    }

    fn cached(&self, kind: &str, detail: &[u8], make: impl Fn() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        encoder::cached(&self.cache, kind, &[&self.fingerprint.to_le_bytes(), detail], make)
    }
}
