//! Animation events: named times in clips, and which of them an advance passed.

use fusee_assets::Model;
use fusee_math::Repeat;
use serde::{Deserialize, Serialize};

use crate::{
    ItemKey,
    mistakes::Mistake,
    playback::Stride,
    reference::{ItemKind, Reference, keep_last},
};

/// The most times that one event fires in one advance, however long that advance is.
const MOST_LAPS: usize = 1024;
/// The seconds by which an event may lie outside its clip, since tools round the lengths that they show.
const TOLERANCE: f32 = 0.01;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Events {
    marks: Vec<ClipEvent>,
    /// For each event that fired, how far through the advance it did (0 to 1) and its index in `marks`.
    fired: Vec<(f64, usize)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ClipEvent {
    clip: Reference,
    seconds: f32,
    name: String,
}

impl Events {
    pub fn add(&mut self, clip: ItemKey, seconds: f32, name: String) {
        let is_known = |mark: &ClipEvent| mark.clip.is(clip) && mark.seconds == seconds && mark.name == name;
        if seconds.is_finite() && !self.marks.iter().any(is_known) {
            self.marks.push(ClipEvent { clip: Reference::new(clip), seconds, name });
        }
    }

    /// Forgets the events that fired, binds the clips, and calls `report` for each mistake.
    pub fn prepare(&mut self, model: &Model, report: impl Fn(Mistake)) {
        self.fired.clear();
        let mut has_new = false;
        for ClipEvent { clip, seconds, .. } in &mut self.marks {
            has_new |= clip.name().is_none() || clip.index().is_none();
            clip.bind(ItemKind::Clip, model);
            let mistake = match clip.index().and_then(|clip| model.clips.get(clip)).map(|clip| clip.seconds) {
                Some(length) if (-TOLERANCE..=length + TOLERANCE).contains(seconds) => None,
                Some(length) => {
                    Some(Mistake::EventOutsideClip { clip: clip.key(), seconds: *seconds, length })
                }
                None => Mistake::unless_found(ItemKind::Clip, clip, model, "`add_event`"),
            };
            mistake.into_iter().for_each(&report);
        }
        if has_new {
            keep_last(&mut self.marks, |one, other| {
                one.clip.is_same(&other.clip) && one.seconds == other.seconds && one.name == other.name
            });
        }
    }

    pub fn fired(&self) -> impl Iterator<Item = &str> {
        self.fired.iter().filter_map(|&(_, mark)| Some(&*self.marks.get(mark)?.name))
    }

    /// Fires the events of a clip that lie within a stride.
    pub fn fire(&mut self, model: &Model, clip: usize, stride: Stride) {
        let Some(length) = model.clips.get(clip).map(|clip| f64::from(clip.seconds)) else { return };
        for (index, mark) in self.marks.iter().enumerate().filter(|(_, mark)| mark.clip.index() == Some(clip))
        {
            let place = if length > 0.0 { (f64::from(mark.seconds) / length).clamp(0.0, 1.0) } else { 0.0 };
            stride.passes(place, |when| self.fired.push((when, index)));
        }
        self.fired.sort_by(|one, other| one.0.total_cmp(&other.0));
    }
}

impl Stride {
    /// Calls `found` each time that the stride passes `place` in the clip, with the fraction of the stride at which
    /// it does.
    ///
    /// A stride includes its start but not its end, so consecutive strides meet each place once.
    fn passes(self, place: f64, mut found: impl FnMut(f64)) {
        let Self { from, to, repeat } = self;
        match repeat {
            _ if from == to => {}
            Repeat::Once => {
                // No stride follows the one that reaches the clip's end.
                let is_last = to == 0.0 || to == 1.0;
                if (from.min(to)..=from.max(to)).contains(&place) && (place != to || is_last) {
                    found((place - from) / (to - from));
                }
            }
            Repeat::Loop => laps(from, to, place, &mut found),
            Repeat::PingPong => {
                laps(from / 2.0, to / 2.0, place / 2.0, &mut found);
                if 0.0 < place && place < 1.0 {
                    laps(from / 2.0, to / 2.0, 1.0 - place / 2.0, &mut found);
                }
            }
        }
    }
}

/// Like [`Stride::passes`], for a looping clip, in which `place` recurs after each whole number.
fn laps(from: f64, to: f64, place: f64, found: &mut impl FnMut(f64)) {
    // Laps and fractions are compared separately, so rounding is the same before and after a phase wraps.
    let next_lap = |phase: f64| {
        let fraction = phase - phase.floor();
        let is_past = if to > from { fraction > place } else { fraction >= place };
        (phase.floor() as i64).saturating_add(is_past.into())
    };
    for lap in (next_lap(from.min(to))..next_lap(from.max(to))).take(MOST_LAPS) {
        found((lap as f64 + place - from) / (to - from));
    }
}
