//! The formats ETC2, EAC and ASTC.

use basisu::astc::{decode, unpack::unpack_block};
use fusee_math::{UVec2, uvec2};

use super::{
    encoding::{Codec, Encoding},
    plain::from_half,
};

pub const ETC2_RGB: Encoding =
    etc(8, |block, _, texels| colors(texture2ddecoder::decode_etc2_rgb_block, block, texels));
pub const ETC2_RGB_A1: Encoding =
    etc(8, |block, _, texels| colors(texture2ddecoder::decode_etc2_rgba1_block, block, texels));
pub const ETC2_RGBA: Encoding = etc(16, |block, _, texels| {
    colors(texture2ddecoder::decode_etc2_rgb_block, &block[8..], texels);
    eac(block, 3, false, texels);
});

/// EAC with one or two channels.
pub const fn eac_channels<const IS_SIGNED: bool>(channels: usize) -> Encoding {
    etc(8 * channels, |block, _, texels| {
        texels.fill([0, 0, 0, 255]);
        block.chunks(8).enumerate().for_each(|(channel, half)| eac(half, channel, IS_SIGNED, texels));
    })
}

/// ASTC with the block size of this index, in Vulkan's order.
pub fn astc<const IS_SRGB: bool>(index: u32) -> Encoding {
    let decode = |block: &[u8], size: UVec2, texels: &mut [[u8; 4]]| {
        let unpacked = block.first_chunk().and_then(|block| unpack_block(block, size.x, size.y));
        if unpacked
            .and_then(|block| decode::decode_block_ldr8(&block, size.x, size.y, IS_SRGB, texels))
            .is_none()
        {
            // The specification gives invalid blocks this colour.
            texels.fill([255, 0, 255, 255]);
        }
    };
    Encoding::Mobile(Codec { size: astc_block(index), bytes: 16, decode })
}

pub fn astc_hdr(index: u32) -> Encoding {
    let decode = |block: &[u8], size: UVec2, texels: &mut [[f32; 4]]| {
        let mut halves = [[0; 4]; 144];
        let unpacked = block.first_chunk().and_then(|block| unpack_block(block, size.x, size.y));
        match unpacked.and_then(|block| decode::decode_block_hdr16(&block, size.x, size.y, &mut halves)) {
            Some(()) => {
                texels.iter_mut().zip(halves).for_each(|(texel, halves)| *texel = halves.map(from_half))
            }
            None => texels.fill([1.0, 0.0, 1.0, 1.0]),
        }
    };
    Encoding::Light(Codec { size: astc_block(index), bytes: 16, decode })
}

fn astc_block(index: u32) -> UVec2 {
    let (width, height) = basisu::AstcBlock::ALL[index as usize].dims();
    uvec2(width, height)
}

const fn etc(bytes: usize, decode: fn(&[u8], UVec2, &mut [[u8; 4]])) -> Encoding {
    Encoding::Mobile(Codec { size: UVec2::splat(4), bytes, decode })
}

fn colors(decode: fn(&[u8], &mut [u32]), block: &[u8], texels: &mut [[u8; 4]]) {
    let mut decoded = [0; 16];
    decode(block, &mut decoded);
    for (texel, [b, g, r, a]) in texels.iter_mut().zip(decoded.map(u32::to_le_bytes)) {
        *texel = [r, g, b, a];
    }
}

/// Decodes one channel. The library's decoder depends on the size of `usize`, so it would differ on the web.
fn eac(block: &[u8], channel: usize, is_signed: bool, texels: &mut [[u8; 4]]) {
    /// The specification's negative modifiers. Each has a positive twin, which is one nearer to zero.
    #[rustfmt::skip]
    const MODIFIERS: [[i32; 4]; 16] = [
        [3, 6, 9, 15], [3, 7, 10, 13], [2, 5, 8, 13], [2, 4, 6, 13], [3, 6, 8, 12], [3, 7, 9, 11], [4, 7, 8, 11], [3, 5, 8, 11],
        [2, 6, 8, 10], [2, 5, 8, 10], [2, 4, 8, 10], [2, 5, 7, 10], [3, 4, 7, 10], [1, 2, 3, 10], [4, 6, 8, 9], [3, 5, 7, 9],
    ];
    let base = i32::from(if is_signed { block[0] ^ 0x80 } else { block[0] });
    // In eighths. Colour channels have 11 bits, and take a multiplier of zero for one eighth.
    let multiplier = (i32::from(block[1] >> 4) * 8).max((channel < 3).into());
    let indices = block[2..8].iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    for place in 0..16 {
        let index = (indices >> (45 - 3 * place) & 7) as usize;
        let size = MODIFIERS[usize::from(block[1] & 15)][index % 4];
        let modifier = if index < 4 { -size } else { size - 1 };
        // Texels are stored column by column.
        texels[place % 4 * 4 + place / 4][channel] =
            ((base * 8 + 4 + modifier * multiplier) >> 3).clamp(0, 255) as u8;
    }
}
