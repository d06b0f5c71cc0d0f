//! Notices a picture that is cut short, without decoding it.

use std::io::{self, BufRead, Read, Seek};

use image::ImageFormat;

/// Whether the file holds all the data that its structure announces. Reading past its end is an error.
pub fn is_whole(format: ImageFormat, file: &mut (impl BufRead + Seek), length: u64) -> io::Result<bool> {
    Ok(match format {
        ImageFormat::Png => png_is_whole(file, length)?,
        ImageFormat::Jpeg => jpeg_is_whole(file)?,
        ImageFormat::Gif => gif_is_whole(file)?,
        ImageFormat::WebP => {
            let [_, _, _, _, size @ ..] = read::<8>(file)?;
            u64::from(u32::from_le_bytes(size)) + 8 <= length
        }
        ImageFormat::Bmp => {
            let header = read::<34>(file)?;
            let number = |at: usize| i32::from_le_bytes([0, 1, 2, 3].map(|byte| header[at + byte]));
            let [start, width, height] = [10, 18, 22].map(|at| u128::from(number(at).unsigned_abs()));
            let is_plain = number(14) >= 40 && matches!(number(30), 0 | 3);
            !is_plain || start + width * u128::from(header[28]) / 8 * height <= length.into()
        }
        ImageFormat::Tga => {
            let header = read::<18>(file)?;
            let side = |at: usize| u64::from(u16::from_le_bytes([header[at], header[at + 1]]));
            let has_runs = header[2] >= 9;
            has_runs || 18 + side(12) * side(14) * u64::from(header[16].div_ceil(8)) <= length
        }
        _ => true,
    })
}

fn read<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

/// Follows the chunks to the end of the pixels. What comes after them is not needed.
fn png_is_whole(file: &mut (impl BufRead + Seek), length: u64) -> io::Result<bool> {
    let (mut place, mut has_pixels) = (8, false);
    file.seek_relative(8)?;
    while place + 8 <= length {
        let [a, b, c, d, name @ ..] = read::<8>(file)?;
        let size = u32::from_be_bytes([a, b, c, d]);
        if has_pixels && name != *b"IDAT" {
            break;
        }
        has_pixels = name == *b"IDAT";
        if place + 8 + u64::from(size) > length {
            return Ok(false);
        }
        place += u64::from(size) + 12;
        file.seek_relative(i64::from(size) + 4)?;
    }
    Ok(has_pixels)
}

/// Looks for the end marker, since the JPEG decoder silently paints the missing part of a truncated file grey.
fn jpeg_is_whole(file: &mut (impl BufRead + Seek)) -> io::Result<bool> {
    // Segments are skipped whole, since one may hold a thumbnail. Any data may follow the end.
    loop {
        file.skip_until(0xff)?;
        match read(file)? {
            [0xd9] => return Ok(true),
            [0xff] => file.seek_relative(-1)?,
            [0xc0..=0xcf | 0xda..=0xfe] => {
                let size = u16::from_be_bytes(read(file)?);
                file.seek_relative(size.saturating_sub(2).into())?;
            }
            _ => {}
        }
    }
}

/// Follows the blocks through every frame. The trailer after the last is optional, as in browsers.
fn gif_is_whole(file: &mut (impl BufRead + Seek)) -> io::Result<bool> {
    const EXTENSION: u8 = 0x21;
    const FRAME: u8 = 0x2c;
    let palette_bytes = |flags: u8| if flags & 0x80 == 0 { 0 } else { 6_i64 << (flags & 7) };
    let [.., flags, _, _] = read::<13>(file)?;
    file.seek_relative(palette_bytes(flags))?;
    let mut has_frame = false;
    loop {
        match read(file) {
            Ok([EXTENSION]) => file.seek_relative(1)?,
            Ok([FRAME]) => {
                let [.., flags] = read::<9>(file)?;
                file.seek_relative(palette_bytes(flags) + 1)?;
                has_frame = true;
            }
            _ => return Ok(has_frame),
        }
        while let [size @ 1..=255] = read(file)? {
            file.seek_relative(size.into())?;
        }
    }
}
