//! Finds the encoder's delay and padding in an MP4 file, which symphonia leaves in.

use std::iter;

use symphonia::core::formats::Track;

use super::{chunks::bytes_at, tags::Tags};

/// The part of the decoded frames that is the sound.
#[derive(Clone, Copy, Default)]
pub struct Trim {
    pub delay: u64,
    pub frames: Option<u64>,
}

pub fn trim(file: &[u8], track: &Track, tags: &Tags, sample_rate: u32) -> Option<Trim> {
    let movie = child(file, b"moov")?;
    let is_wanted = |candidate: &&[u8]| child(candidate, b"tkhd").and_then(after_dates) == Some(track.id);
    let own = children(movie, b"trak").find(is_wanted)?;
    let movie_scale = after_dates(child(movie, b"mvhd")?)?;
    let media_scale = after_dates(child(child(own, b"mdia")?, b"mdhd")?)?;
    let frames_in = |time: u64, scale: u32| time.checked_mul(sample_rate.into())?.checked_div(scale.into());

    let (start, duration) = first_edit(own).unwrap_or_default();
    let (mut delay, mut frames) = (frames_in(start, media_scale)?, frames_in(duration, movie_scale));
    // An edit's length is rounded to the movie's time scale, which is often milliseconds.
    let mut rounding = frames_in(1, movie_scale)?;
    if let Some(gapless) = tags.get("ITUNSMPB").and_then(itunes_gapless)
        && (delay == 0 || delay == gapless.delay)
    {
        (delay, frames, rounding) = (gapless.delay, gapless.frames, 0);
    }
    // The header of a fragmented file does not cover all of its packets.
    let whole = track.duration.filter(|_| child(movie, b"mvex").is_none());
    let most = whole.and_then(|whole| frames_in(whole.get(), media_scale)?.checked_sub(delay));
    let ends_sooner = |frames: &u64| most.is_none_or(|most| frames.saturating_add(rounding) < most);
    Some(Trim { delay, frames: frames.filter(|&frames| frames > 0).filter(ends_sooner).or(most) })
}

/// Reads `iTunSMPB`, whose hexadecimal words are a zero, the delay, the padding and the length.
fn itunes_gapless(text: &str) -> Option<Trim> {
    let word = |index| u64::from_str_radix(text.split_whitespace().nth(index)?, 16).ok();
    Some(Trim { delay: word(1)?, frames: word(3) })
}

/// The start and the duration of a track's first edit that is not an empty one.
fn first_edit(track: &[u8]) -> Option<(u64, u64)> {
    let list = child(child(track, b"edts")?, b"elst")?;
    let width = if *list.first()? == 1 { 8 } else { 4 };
    let number = |bytes: &[u8]| bytes[..width].iter().fold(0, |high, &low| high << 8 | u64::from(low));
    let edit = list.get(8..)?.chunks_exact(2 * width + 4).find(|edit| edit[width] < 0x80)?;
    Some((number(&edit[width..]), number(edit)))
}

/// Reads the field that follows a header's two dates: a track's id, or a time scale.
fn after_dates(header: &[u8]) -> Option<u32> {
    bytes_at(header, if *header.first()? == 1 { 20 } else { 12 }).map(u32::from_be_bytes)
}

fn child<'a>(parent: &'a [u8], name: &'a [u8; 4]) -> Option<&'a [u8]> {
    children(parent, name).next()
}

/// The bodies of the boxes with this name.
fn children<'a>(mut rest: &'a [u8], name: &'a [u8; 4]) -> impl Iterator<Item = &'a [u8]> {
    let all = iter::from_fn(move || {
        let (header, length) = match u32::from_be_bytes(bytes_at(rest, 0)?) {
            0 => (8, rest.len()),
            1 => (16, u64::from_be_bytes(bytes_at(rest, 8)?).try_into().ok()?),
            length => (8, length as usize),
        };
        let (whole, after) = rest.split_at_checked(length)?;
        rest = after;
        Some((bytes_at::<4>(whole, 4)?, whole.get(header..)?))
    });
    all.filter(move |(own, _)| own == name).map(|(_, body)| body)
}
