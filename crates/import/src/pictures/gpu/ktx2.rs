//! Reads the headers of KTX 2.0 files.

use std::io::Read;

use fusee_assets::texels::level_size;
use fusee_base::Result;
use ktx2::{ColorModel, KeyValueDataIterator, LevelIndex, SupercompressionScheme, TransferFunction};

use super::{
    basis, bc,
    encoding::Encoding,
    layout::{Inflate, Layout, Swizzle, not_flat, unknown_format, usual_swizzle},
    mobile,
    plain::{self, floats, halves, packed, signed},
};
use crate::pictures::{header::Header, kind::damaged};

/// Reads the layout from the `start` of a file of this length.
pub fn layout(start: &[u8], length: u64) -> Result<Layout> {
    let part = |offset: usize, length: usize| {
        start.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| damaged("in its header"))
    };
    let file = ktx2::Header::from_bytes(part(0, ktx2::Header::LENGTH)?.try_into()?).map_err(damaged)?;
    if file.face_count > 1 {
        return Err(not_flat("a cubemap"));
    }
    if file.pixel_depth > 1 || file.layer_count > 1 {
        return Err(not_flat("a volume or an array"));
    }
    let metadata = part(file.index.kvd_byte_offset as usize, file.index.kvd_byte_length as usize)?;
    let value = |key| KeyValueDataIterator::new(metadata).find(|pair| pair.0 == key).map(|pair| pair.1);
    let orientation = match value("KTXorientation").unwrap_or_default() {
        [b'l', b'u', ..] => 3,
        [b'l', ..] => 2,
        [_, b'u', ..] => 4,
        _ => 1,
    };
    let header = Header::new(file.pixel_width, file.pixel_height.max(1), orientation)?;
    if file.level_count > Layout::usable_levels(header, file.level_count) {
        return Err(damaged("it has more mip levels than its size allows"));
    }
    let descriptor = part(file.index.dfd_byte_offset as usize, file.index.dfd_byte_length as usize)?;
    let descriptor = Descriptor::read(descriptor).ok_or_else(|| damaged("in its data format descriptor"))?;

    let swizzle = value("KTXswizzle").and_then(|value| value.first_chunk::<4>().copied());
    let swizzle = swizzle.filter(|names| names.iter().all(|name| b"rgba01".contains(name)));
    let (encoding, swizzle) = match file.format {
        Some(format) => {
            let number = format.value();
            let encoding = encoding_of(number).ok_or_else(|| unknown_format(format_args!("{format:?}")))?;
            let usual = match number {
                // This is BC1 whose transparent texels are black.
                131 | 132 => *b"rgb1",
                _ => usual_swizzle(encoding, matches!(number, 76 | 100 | 139 | 140 | 153 | 154)),
            };
            (encoding, swizzle.unwrap_or(usual))
        }
        None => basis_encoding(&descriptor, swizzle)?,
    };
    let is_basis = matches!(encoding, Encoding::Basis { .. });
    let inflate: Option<Inflate> = match file.supercompression_scheme {
        None => None,
        Some(SupercompressionScheme::BasisLZ) if is_basis => None,
        Some(SupercompressionScheme::Zstandard) => Some(|bytes, length| {
            read_exactly(ruzstd::decoding::StreamingDecoder::new(bytes).map_err(damaged)?, length)
        }),
        Some(SupercompressionScheme::ZLIB) if !is_basis => {
            Some(|bytes, length| read_exactly(flate2::read::ZlibDecoder::new(bytes), length))
        }
        Some(other) => return Err(unknown_format(format_args!("supercompression {other:?}"))),
    };
    let mut levels = Vec::new();
    for level in 0..file.level_count.max(1) {
        let entry = part(ktx2::Header::LENGTH + level as usize * LevelIndex::LENGTH, LevelIndex::LENGTH)?;
        let entry = LevelIndex::from_bytes(entry.try_into()?);
        let found = if inflate.is_some() { entry.uncompressed_byte_length } else { entry.byte_length };
        let is_coded = file.supercompression_scheme == Some(SupercompressionScheme::BasisLZ);
        if !is_coded && found != encoding.level_bytes(level_size(header.size, level)) {
            return Err(damaged(format_args!("mip level {level} has the wrong size")));
        }
        levels.push(entry.byte_offset..entry.byte_offset.saturating_add(entry.byte_length));
    }
    if file.index.sgd_byte_offset.saturating_add(file.index.sgd_byte_length) > length {
        return Err(header.cut_short());
    }
    let Descriptor { is_color, is_premultiplied, .. } = descriptor;
    Layout { header, encoding, levels, inflate, swizzle, is_premultiplied, is_color }.checked(length)
}

/// What is needed of the data format descriptor. The library's own parser panics on some damaged ones.
struct Descriptor {
    model: Option<ColorModel>,
    is_color: bool,
    is_premultiplied: bool,
    channels: Vec<u8>,
}

impl Descriptor {
    fn read(bytes: &[u8]) -> Option<Self> {
        // The first block follows the total size.
        let block = bytes.get(4..)?;
        let &[_, _, _, _, _, _, low, high, model, _, transfer, flags] = block.first_chunk::<12>()?;
        let samples = block.get(24..usize::from(u16::from_le_bytes([low, high])))?;
        Some(Self {
            model: ColorModel::new(model),
            is_color: TransferFunction::new(transfer) == Some(TransferFunction::SRGB),
            is_premultiplied: flags & 1 != 0,
            channels: samples.as_chunks::<16>().0.iter().map(|sample| sample[3] & 15).collect(),
        })
    }
}

/// Basis always stores RGB or RGBA. With two channels, the first is in RGB and the second in alpha.
fn basis_encoding(descriptor: &Descriptor, swizzle: Option<Swizzle>) -> Result<(Encoding, Swizzle)> {
    let (has_alpha, has_two_channels) = match (descriptor.model, &descriptor.channels[..]) {
        (Some(ColorModel::ETC1S), channels) => (channels.len() > 1, channels.get(1) == Some(&4)),
        (Some(ColorModel::UASTC), channels) => (matches!(channels, [3 | 5]), channels == [5]),
        (model, _) => {
            return Err(unknown_format(format_args!("colour model {}", model.map_or(0, |it| it.value()))));
        }
    };
    let swizzle = match has_two_channels {
        true => swizzle.unwrap_or(*b"rg01").map(|name| if name == b'g' { b'a' } else { name }),
        false => swizzle.unwrap_or(*b"rgba"),
    };
    Ok((Encoding::Basis { has_alpha, transcode: basis::transcode }, swizzle))
}

fn read_exactly(decoder: impl Read, length: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    decoder.take(length).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() as u64 == length { Ok(bytes) } else { Err(damaged("a mip level is too short")) }
}

fn encoding_of(vk_format: u32) -> Option<Encoding> {
    Some(match vk_format {
        2 => packed("abgr", &[4]),
        3 => packed("argb", &[4]),
        4 => packed("bgr", &[5, 6, 5]),
        5 => packed("rgb", &[5, 6, 5]),
        6 => packed("abgr", &[1, 5, 5, 5]),
        7 => packed("argb", &[1, 5, 5, 5]),
        8 => packed("bgra", &[5, 5, 5, 1]),
        9 | 13 | 15 => packed("r", &[8]),
        10 => signed("r", 8),
        16 | 20 | 22 => packed("rg", &[8]),
        17 => signed("rg", 8),
        23 | 27 | 29 => packed("rgb", &[8]),
        24 => signed("rgb", 8),
        30 | 34 | 36 => packed("bgr", &[8]),
        37 | 41 | 43 | 51 | 55 | 57 => packed("rgba", &[8]),
        38 | 52 => signed("rgba", 8),
        44 | 48 | 50 => packed("bgra", &[8]),
        58 => packed("bgra", &[10, 10, 10, 2]),
        64 => packed("rgba", &[10, 10, 10, 2]),
        70 => packed("r", &[16]),
        76 => halves(1),
        77 => packed("rg", &[16]),
        78 => signed("rg", 16),
        83 => halves(2),
        84 => packed("rgb", &[16]),
        90 => halves(3),
        91 => packed("rgba", &[16]),
        97 => halves(4),
        100 => floats(1),
        103 => floats(2),
        106 => floats(3),
        109 => floats(4),
        122 => plain::R11G11B10,
        123 => plain::RGB9E5,
        131..=134 => bc::BC1,
        135 | 136 => bc::BC2,
        137 | 138 => bc::BC3,
        139 => bc::BC4,
        140 => bc::BC4_SIGNED,
        141 => bc::BC5,
        142 => bc::BC5_SIGNED,
        143 => bc::BC6H,
        144 => bc::BC6H_SIGNED,
        145 | 146 => bc::BC7,
        147 | 148 => mobile::ETC2_RGB,
        149 | 150 => mobile::ETC2_RGB_A1,
        151 | 152 => mobile::ETC2_RGBA,
        153 => mobile::eac_channels::<false>(1),
        154 => mobile::eac_channels::<true>(1),
        155 => mobile::eac_channels::<false>(2),
        156 => mobile::eac_channels::<true>(2),
        157..=184 if vk_format % 2 == 1 => mobile::astc::<false>((vk_format - 157) / 2),
        157..=184 => mobile::astc::<true>((vk_format - 157) / 2),
        1_000_066_000..=1_000_066_013 => mobile::astc_hdr(vk_format - 1_000_066_000),
        1_000_470_001 => packed("a", &[8]),
        _ => return None,
    })
}
