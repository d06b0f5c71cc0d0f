//! Reads what a clip's tracks animate and when, and copies them to another model.

use fusee_assets::{Clip, Interpolation, KeyValue, Keys, Track};

/// The fewest samples a second, since the result is not linear between the keys even where the clip is.
const RATE: f32 = 30.0;
/// The most samples between two keys.
const MOST_SAMPLES: f32 = 256.0;
/// Keys that are closer than this many seconds share a sample.
const INSTANT: f32 = 1e-4;

/// Returns the node that a track moves, with its keys' times and their interpolation.
pub fn of_node(track: &Track) -> Option<(usize, &[f32], Interpolation)> {
    match track {
        Track::Position(node, keys) | Track::Scale(node, keys) => {
            Some((*node, keys.times(), keys.interpolation()))
        }
        Track::Rotation(node, keys) => Some((*node, keys.times(), keys.interpolation())),
        _ => None,
    }
}

/// Returns whether anything in a clip changes over time.
pub fn is_moving(clip: &Clip) -> bool {
    fn changes<T: KeyValue + PartialEq>(keys: &Keys<T>) -> bool {
        keys.times().iter().any(|&time| keys.at(time) != keys.at(0.0))
    }
    clip.tracks.iter().any(|track| match track {
        Track::Position(_, keys) | Track::Scale(_, keys) => changes(keys),
        Track::Rotation(_, keys) => changes(keys),
        _ => clip.seconds > 0.0,
    })
}

/// Copies a node's track to another node. The copy shares the keys.
pub fn moved_to(track: &Track, node: usize) -> Option<Track> {
    match track {
        Track::Position(_, keys) => Some(Track::Position(node, keys.clone())),
        Track::Rotation(_, keys) => Some(Track::Rotation(node, keys.clone())),
        Track::Scale(_, keys) => Some(Track::Scale(node, keys.clone())),
        _ => None,
    }
}

/// Lists the times of all keys that move nodes, and the instant before each step.
pub fn key_times(clip: &Clip) -> Vec<f32> {
    let mut all = vec![0.0];
    for (_, times, interpolation) in clip.tracks.iter().filter_map(of_node) {
        all.extend(times);
        if interpolation == Interpolation::Step {
            all.extend(times.iter().skip(1).map(|time| time - 5.0 * INSTANT));
        }
    }
    all.retain(|&time| time >= 0.0);
    // The later of two close times is kept, so that a step has happened by then.
    all.sort_by(|one, other| other.total_cmp(one));
    all.dedup_by(|earlier, later| *later - *earlier < INSTANT);
    all.reverse();
    all
}

/// Lists the times at which to sample a clip: those of its keys, and more where they are far apart.
pub fn sample_times(keys: &[f32]) -> impl Iterator<Item = f32> + Clone {
    let between = keys.array_windows().flat_map(|&[start, end]| {
        let count = ((end - start) * RATE - 0.01).ceil().clamp(1.0, MOST_SAMPLES);
        (0..count as u16).map(move |step| start + (end - start) * f32::from(step) / count)
    });
    between.chain(keys.last().copied())
}
