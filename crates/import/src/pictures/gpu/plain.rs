//! The uncompressed formats of textures.

use fusee_math::UVec2;

use super::encoding::{Codec, Encoding};

pub const R11G11B10: Encoding = light(4, |texel, _, texels| {
    let bits = number(texel);
    // These are 16-bit floats without the sign and the lowest bits.
    let [r, g, b] =
        [(bits & 0x7ff) << 4, (bits >> 11 & 0x7ff) << 4, bits >> 22 << 5].map(|it| from_half(it as u16));
    texels[0] = [r, g, b, 1.0];
});

pub const RGB9E5: Encoding = light(4, |texel, _, texels| {
    let bits = number(texel) as u32;
    let step = f32::from_bits(((bits >> 27) + 127 - 24) << 23);
    let [r, g, b] = [0, 9, 18].map(|shift| (bits >> shift & 511) as f32 * step);
    texels[0] = [r, g, b, 1.0];
});

/// Whole numbers whose channels are named in `order`, from the lowest bits, and have these numbers of `bits`.
/// An `x` is not used.
pub fn packed(order: &str, bits: &[u32]) -> Encoding {
    let (mut masks, mut shift) = ([0; 4], 0);
    for (name, &bits) in order.chars().zip(bits.iter().cycle()) {
        if let Some(channel) = "rgba".find(name) {
            masks[channel] = ((1 << bits) - 1) << shift;
        }
        shift += bits;
    }
    Encoding::Masks { bytes: shift as usize / 8, masks, is_signed: false }
}

/// The same with signed channels, whose values from -1 to 1 become bytes from 0 to 255.
pub fn signed(order: &str, bits: u32) -> Encoding {
    match packed(order, &[bits]) {
        Encoding::Masks { bytes, masks, .. } => Encoding::Masks { bytes, masks, is_signed: true },
        other => other,
    }
}

pub const fn halves(channels: usize) -> Encoding {
    light(2 * channels, |texel, _, texels| {
        fill(&mut texels[0], texel.as_chunks().0.iter().map(|&bytes| from_half(u16::from_le_bytes(bytes))));
    })
}

pub const fn floats(channels: usize) -> Encoding {
    light(4 * channels, |texel, _, texels| {
        fill(&mut texels[0], texel.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)));
    })
}

pub fn unpack(texels: &[u8], bytes: usize, masks: [u64; 4], is_signed: bool) -> Vec<[u8; 4]> {
    let pixel = |texel: &[u8]| {
        let bits = number(texel);
        std::array::from_fn(|channel| {
            let mask = masks[channel];
            if mask == 0 {
                return if channel == 3 { 255 } else { 0 };
            }
            let (most, value) = (mask >> mask.trailing_zeros(), (bits & mask) >> mask.trailing_zeros());
            let value = if is_signed { value ^ (most / 2 + 1) } else { value };
            (if most == 255 { value } else { (value * 255 + most / 2) / most }) as u8
        })
    };
    texels.chunks_exact(bytes).map(pixel).collect()
}

/// Converts the bits of a 16-bit float. Infinity becomes 65,536.
pub fn from_half(bits: u16) -> f32 {
    // Scaling moves the exponent to where a 32-bit float has it.
    let magnitude = f32::from_bits(u32::from(bits & 0x7fff) << 13) * f32::from_bits((127 + 112) << 23);
    if bits & 0x8000 == 0 { magnitude } else { -magnitude }
}

const fn light(bytes: usize, decode: fn(&[u8], UVec2, &mut [[f32; 4]])) -> Encoding {
    Encoding::Light(Codec { size: UVec2::ONE, bytes, decode })
}

fn fill(texel: &mut [f32; 4], channels: impl Iterator<Item = f32>) {
    *texel = [0.0, 0.0, 0.0, 1.0];
    texel.iter_mut().zip(channels).for_each(|(channel, value)| *channel = value);
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
