//! Compresses texels to the BC formats. The result is the same on every system.

use basisu::fastenc::bc7f;
use block_compression::{CompressionVariant, encode::compress_rgba8};
use fusee_assets::{
    Cache, Image,
    texels::{self, BlockFormat, Usage},
};
use fusee_base::Result;
use fusee_jobs::Jobs;
use fusee_math::UVec2;

/// Caches work on a texture that may fail. A failure is cached as no bytes, and its error is found by failing again.
pub fn cached(
    cache: &Cache,
    kind: &str,
    inputs: &[&[u8]],
    make: impl Fn() -> Result<Vec<u8>>,
) -> Result<Vec<u8>> {
    let result = cache.get_or_make(kind, inputs, || make().unwrap_or_default());
    if result.is_empty() { make() } else { Ok(result) }
}

/// Appends the blocks of an image's mip levels, from `first_level` down to one texel.
pub fn append_mipmaps(
    image: &Image,
    (usage, first_level): (Usage, u32),
    format: BlockFormat,
    jobs: &Jobs,
    blocks: &mut Vec<u8>,
) {
    let sizes =
        (first_level..texels::level_count(image.size())).map(|level| texels::level_size(image.size(), level));
    blocks.reserve_exact(sizes.map(|size| format.level_bytes(size)).sum());
    texels::for_each_band(image.size(), image.pixels(), usage, |band| {
        if band.level >= first_level {
            append(band.size, band.texels, format, jobs, blocks);
        }
    });
}

/// Appends the blocks of rows of texels. Blocks that reach past an edge repeat it.
pub fn append(size: UVec2, texels: &[[u8; 4]], format: BlockFormat, jobs: &Jobs, blocks: &mut Vec<u8>) {
    let (start, width, height) = (blocks.len(), size.x as usize, size.y as usize);
    blocks.resize(start + format.level_bytes(size), 0);
    let rows = blocks[start..].chunks_mut(format.level_bytes(size.with_y(1))).enumerate();
    jobs.for_each_piece(rows, |(row, blocks)| {
        for (column, block) in blocks.chunks_mut(format.block_bytes()).enumerate() {
            let texel = |index: usize| {
                texels
                    [(row * 4 + index / 4).min(height - 1) * width + (column * 4 + index % 4).min(width - 1)]
            };
            encode(&std::array::from_fn(texel), format, block);
        }
    });
}

fn encode(texels: &[[u8; 4]; 16], format: BlockFormat, block: &mut [u8]) {
    let variant = match format {
        BlockFormat::Bc1 => CompressionVariant::BC1,
        BlockFormat::Bc2 => CompressionVariant::BC2,
        BlockFormat::Bc3 => CompressionVariant::BC3,
        BlockFormat::Bc5 => CompressionVariant::BC5,
        BlockFormat::Bc7 => {
            let mut packed = [0; 16];
            bc7f::fast_pack_bc7_auto_rgba(&mut packed, texels, bc7f::flags::DEFAULT_PARTIALLY_ANALYTICAL);
            return block.copy_from_slice(&packed);
        }
    };
    compress_rgba8(variant, texels.as_flattened(), block, 4, 4, 16);
}
