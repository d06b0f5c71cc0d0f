//! The formats BC1 to BC7.

use block_compression::decode as decoders;
use fusee_assets::texels::BlockFormat;
use fusee_math::UVec2;

use super::encoding::{Codec, Encoding};

const BLOCK: UVec2 = UVec2::splat(4);

pub const BC1: Encoding = bc(8, Some(BlockFormat::Bc1), |block, _, texels| {
    decoders::decode_block_bc1(block, texels.as_flattened_mut(), 16);
});
pub const BC2: Encoding = bc(16, Some(BlockFormat::Bc2), |block, _, texels| {
    decoders::decode_block_bc2(block, texels.as_flattened_mut(), 16);
});
pub const BC3: Encoding = bc(16, Some(BlockFormat::Bc3), |block, _, texels| {
    decoders::decode_block_bc3(block, texels.as_flattened_mut(), 16);
});
pub const BC4: Encoding = bc(8, None, channels::<false>);
pub const BC4_SIGNED: Encoding = bc(8, None, channels::<true>);
pub const BC5: Encoding = bc(16, Some(BlockFormat::Bc5), channels::<false>);
pub const BC5_SIGNED: Encoding = bc(16, None, channels::<true>);
pub const BC6H: Encoding = Encoding::Light(Codec { size: BLOCK, bytes: 16, decode: light::<false> });
pub const BC6H_SIGNED: Encoding = Encoding::Light(Codec { size: BLOCK, bytes: 16, decode: light::<true> });
pub const BC7: Encoding = bc(16, Some(BlockFormat::Bc7), |block, _, texels| {
    decoders::decode_block_bc7(block, texels.as_flattened_mut(), 16);
});

const fn bc(bytes: usize, format: Option<BlockFormat>, decode: fn(&[u8], UVec2, &mut [[u8; 4]])) -> Encoding {
    Encoding::Bc(Codec { size: BLOCK, bytes, decode }, format)
}

/// Decodes one channel from each 8 bytes. Signed values from -1 to 1 become bytes from 0 to 255.
fn channels<const IS_SIGNED: bool>(block: &[u8], _: UVec2, texels: &mut [[u8; 4]]) {
    texels.fill([0, 0, 0, 255]);
    for (channel, &(mut half)) in block.as_chunks::<8>().0.iter().enumerate() {
        if IS_SIGNED {
            // Moving both endpoints by 128 keeps their order, and so the block's mode.
            (half[0], half[1]) = (half[0] ^ 0x80, half[1] ^ 0x80);
        }
        let mut values = [0; 16];
        decoders::decode_block_bc4(&half, &mut values, 4);
        texels.iter_mut().zip(values).for_each(|(texel, value)| texel[channel] = value);
    }
}

fn light<const IS_SIGNED: bool>(block: &[u8], _: UVec2, texels: &mut [[f32; 4]]) {
    let mut colors = [[0.0; 3]; 16];
    decoders::decode_block_bc6h_float(block, colors.as_flattened_mut(), 12, IS_SIGNED);
    texels.iter_mut().zip(colors).for_each(|(texel, [r, g, b])| *texel = [r, g, b, 1.0]);
}
