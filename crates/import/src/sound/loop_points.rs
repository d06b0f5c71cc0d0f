//! Finds the frames that a file asks to have looped.

use std::ops::Range;

use fusee_base::Result;

use super::tags::Tags;

/// Returns the loop of a file's chunks or else of its tags, cut to the sound's length.
pub fn find(
    of_chunks: Option<Range<u64>>,
    tags: &Tags,
    sample_rate: u32,
    frames: u64,
) -> Result<Option<Range<u64>>> {
    let found = if of_chunks.is_some() { of_chunks } else { of_tags(tags, sample_rate, frames)? };
    match found {
        Some(Range { start, end }) if start >= end.min(frames) => {
            Err(format!("its loop from frame {start} to {end} holds none of its {frames} frames").into())
        }
        found => Ok(found.map(|Range { start, end }| start..end.min(frames))),
    }
}

fn of_tags(tags: &Tags, sample_rate: u32, frames: u64) -> Result<Option<Range<u64>>> {
    let [start, length, end] = ["LOOPSTART", "LOOPLENGTH", "LOOPEND"].map(|name| {
        let cause = |text| format!("its tag {name} is {text:?}, which is no number of frames and no time");
        tags.get(name).map(|text| frames_in(text, sample_rate).ok_or_else(|| cause(text))).transpose()
    });
    // A length or an end of 0 stands for the end of the sound.
    let (start, [length, end]) = (start?, [length?, end?].map(|found| found.filter(|&frames| frames > 0)));
    if start.or(length).or(end).is_none() {
        return Ok(None);
    }
    let start = start.unwrap_or(0);
    Ok(Some(start..length.map(|length| start.saturating_add(length)).or(end).unwrap_or(frames)))
}

/// Reads a whole number as frames, and `12.5`, `1:02.5` or `0:01:02.5` as a time.
fn frames_in(text: &str, sample_rate: u32) -> Option<u64> {
    if !text.contains([':', '.']) {
        return text.parse().ok();
    }
    let seconds = text.split(':').try_fold(0.0, |before, part| {
        Some(before * 60.0 + part.parse::<f64>().ok().filter(|number| *number >= 0.0)?)
    })?;
    Some((seconds * f64::from(sample_rate)).round() as u64)
}
