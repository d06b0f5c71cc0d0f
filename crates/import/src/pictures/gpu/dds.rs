//! Reads the headers of DirectDraw Surface files.

use fusee_assets::texels::level_size;
use fusee_base::Result;

use super::{
    bc,
    encoding::Encoding,
    layout::{Layout, not_flat, unknown_format, usual_swizzle},
    plain::{self, floats, halves, packed, signed},
};
use crate::pictures::{header::Header, kind::damaged};

// The places of the header's fields, in 32-bit words from the start of the file.
const HEIGHT: usize = 3;
const WIDTH: usize = 4;
const LEVELS: usize = 7;
const FORMAT_FLAGS: usize = 20;
const FOUR_CC: usize = 21;
const BITS: usize = 22;
const MASKS: usize = 23;
const CAPS_2: usize = 28;
const DX10_HEADER: usize = 32;

// The flags of the pixel format.
const HAS_ALPHA: u32 = 0x1 | 0x2;
const HAS_FOUR_CC: u32 = 0x4;
const IS_PALETTE_OR_YUV: u32 = 0x20 | 0x200;
const IS_LUMINANCE: u32 = 0x2_0000;
const IS_SIGNED: u32 = 0x8_0000;
const IS_NORMAL_MAP: u32 = 0x8000_0000;

const IS_CUBEMAP: u32 = 0x200;
const IS_VOLUME: u32 = 0x20_0000;

/// Reads the layout from the `start` of a file of this length.
pub fn layout(start: &[u8], length: u64) -> Result<Layout> {
    let words: Vec<u32> = start.as_chunks().0.iter().take(37).map(|&word| u32::from_le_bytes(word)).collect();
    let has_dx10 = words.get(FOUR_CC) == Some(&u32::from_le_bytes(*b"DX10"));
    let words =
        words.get(..DX10_HEADER + 5 * usize::from(has_dx10)).ok_or_else(|| damaged("in its header"))?;
    let header = Header::new(words[WIDTH], words[HEIGHT], 1)?;
    let (flags, code) = (words[FORMAT_FLAGS], words[FOUR_CC].to_le_bytes());
    let [format, dimension, other_flags, layers, alpha_mode] =
        *words[DX10_HEADER..].first_chunk().unwrap_or(&[0; 5]);
    if words[CAPS_2] & IS_CUBEMAP != 0 || other_flags & 0x4 != 0 {
        return Err(not_flat("a cubemap"));
    }
    if words[CAPS_2] & IS_VOLUME != 0 || dimension == 4 || layers > 1 {
        return Err(not_flat("a volume or an array"));
    }
    let has_code = flags & HAS_FOUR_CC != 0 && !has_dx10;
    let format = if has_code { dxgi_format_of(code)? } else { format };
    let encoding = if has_code || has_dx10 { encoding_of(format)? } else { masks(words)? };
    let swizzle = match &code {
        // These keep a normal's x in alpha, where it is most precise.
        b"RXGB" if has_code => *b"agb1",
        b"DXT5" if has_code && flags & IS_NORMAL_MAP != 0 => *b"ag01",
        _ => usual_swizzle(encoding, matches!(format, 41 | 54 | 79..=81)),
    };
    let swizzle = if alpha_mode & 7 == 3 { [swizzle[0], swizzle[1], swizzle[2], b'1'] } else { swizzle };
    let mut end = size_of_val(words) as u64;
    let levels = (0..Layout::usable_levels(header, words[LEVELS])).map(|level| {
        let start = end;
        end += encoding.level_bytes(level_size(header.size, level));
        start..end
    });
    let is_premultiplied = alpha_mode & 7 == 2 || has_code && matches!(&code, b"DXT2" | b"DXT4");
    // Few writers mark colours as sRGB, so only the formats for numbers count as numbers.
    let is_color = !matches!(format, 79..=84) && flags & IS_NORMAL_MAP == 0;
    Layout { header, encoding, levels: levels.collect(), inflate: None, swizzle, is_premultiplied, is_color }
        .checked(length)
}

/// The `DXGI_FORMAT` for a code or a `D3DFORMAT` of the legacy header.
fn dxgi_format_of(code: [u8; 4]) -> Result<u32> {
    Ok(match &code {
        b"DXT1" => 71,
        b"DXT2" | b"DXT3" => 74,
        b"DXT4" | b"DXT5" | b"RXGB" => 77,
        b"ATI1" | b"BC4U" => 80,
        b"BC4S" => 81,
        b"ATI2" | b"BC5U" => 83,
        b"BC5S" => 84,
        [36, 0, 0, 0] => 11,
        [110, 0, 0, 0] => 13,
        [111, 0, 0, 0] => 54,
        [112, 0, 0, 0] => 34,
        [113, 0, 0, 0] => 10,
        [114, 0, 0, 0] => 41,
        [115, 0, 0, 0] => 16,
        [116, 0, 0, 0] => 2,
        _ => return Err(unknown_format(format_args!("\"{}\"", code.escape_ascii()))),
    })
}

fn encoding_of(dxgi_format: u32) -> Result<Encoding> {
    Ok(match dxgi_format {
        2 => floats(4),
        6 => floats(3),
        10 => halves(4),
        11 => packed("rgba", &[16]),
        13 => signed("rgba", 16),
        16 => floats(2),
        23 | 24 => packed("rgba", &[10, 10, 10, 2]),
        26 => plain::R11G11B10,
        27..=30 => packed("rgba", &[8]),
        31 => signed("rgba", 8),
        34 => halves(2),
        35 => packed("rg", &[16]),
        37 => signed("rg", 16),
        41 => floats(1),
        48..=50 => packed("rg", &[8]),
        51 => signed("rg", 8),
        54 => halves(1),
        56 => packed("r", &[16]),
        58 => signed("r", 16),
        60..=62 => packed("r", &[8]),
        63 => signed("r", 8),
        65 => packed("a", &[8]),
        67 => plain::RGB9E5,
        70..=72 => bc::BC1,
        73..=75 => bc::BC2,
        76..=78 => bc::BC3,
        79 | 80 => bc::BC4,
        81 => bc::BC4_SIGNED,
        82 | 83 => bc::BC5,
        84 => bc::BC5_SIGNED,
        85 => packed("bgr", &[5, 6, 5]),
        86 => packed("bgra", &[5, 5, 5, 1]),
        87 | 90 | 91 => packed("bgra", &[8]),
        88 | 92 | 93 => packed("bgrx", &[8]),
        94 | 95 => bc::BC6H,
        96 => bc::BC6H_SIGNED,
        97..=99 => bc::BC7,
        115 => packed("bgra", &[4]),
        _ => return Err(unknown_format(format_args!("DXGI format {dxgi_format}"))),
    })
}

/// The encoding of a legacy header that describes its channels by bit masks.
fn masks(words: &[u32]) -> Result<Encoding> {
    let (flags, bits) = (words[FORMAT_FLAGS], words[BITS]);
    if flags & IS_PALETTE_OR_YUV != 0 {
        return Err(unknown_format("a palette or YUV"));
    }
    if !matches!(bits, 8 | 16 | 24 | 32) {
        return Err(unknown_format(format_args!("{bits} bits a pixel")));
    }
    let all = (1 << bits) - 1;
    let [r, g, b, a] = [0, 1, 2, 3].map(|channel| u64::from(words[MASKS + channel]) & all);
    let a = if flags & (HAS_ALPHA | IS_SIGNED) == 0 { 0 } else { a };
    let masks = match (flags & IS_LUMINANCE != 0, bits) {
        // Writers disagree about the masks of grey, but not about where it is.
        (true, 16) if flags & HAS_ALPHA != 0 => [0xff, 0, 0, 0xff00],
        (true, _) => [all & !a, 0, 0, a],
        (false, _) => [r, g, b, a],
    };
    Ok(Encoding::Masks { bytes: bits as usize / 8, masks, is_signed: flags & IS_SIGNED != 0 })
}
