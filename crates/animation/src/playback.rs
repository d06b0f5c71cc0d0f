use fusee_assets::Model;
use fusee_math::{Moment, Now, Repeat, Smooth};
use serde::{Deserialize, Serialize};

use crate::{
    ModelItem, finite_or_zero,
    reference::{ItemKind, Reference},
};

/// The default crossfade in seconds: long enough to hide the change, and short enough to feel responsive.
const DEFAULT_FADE: f32 = 0.2;

/// A clip, or a blend of clips, that a [`Layer`](crate::Layer) is playing.
///
/// By default it loops at speed 1 and fades in over 0.2 seconds.
///
/// ```
/// use fusee::prelude::*;
///
/// fn attack(hero: &mut Animator) {
///     hero.restart("Slash").once().speed(1.5).fade(0.1);
/// }
/// ```
#[doc(alias("AnimationState", "ActiveAnimation"))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Playback {
    /// Pairs of a blend value and the clip that plays alone there, by rising value. With none, the layers below
    /// show.
    pub(crate) stops: Vec<(f32, Reference)>,
    pub(crate) value: Smooth<f32>,
    repeat: Repeat,
    speed: f32,
    /// The position in clip lengths. A ping-pong round trip is 2.
    phase: f64,
    /// Overrides `phase` until the next advance, since converting it to a phase needs the model.
    start: Option<Start>,
    pub(crate) last_stride: Stride,
    /// What a tick's advances added to `phase`, and which tick that was.
    gained: (f64, Now),
    fade_seconds: f32,
    /// The crossfade's progress, from 0 to 1.
    pub(crate) presence: Smooth<f32>,
    /// Whether the next advance must check if the playback before this one has the same clips. A name and an index
    /// cannot be compared without the model.
    #[serde(default)]
    pub(crate) may_continue: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Start {
    Beginning,
    Seconds(f32),
}

/// The range of phases that one advance covered. Only `from` is wrapped into the first lap.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stride {
    pub from: f64,
    pub to: f64,
    pub repeat: Repeat,
}

impl Playback {
    pub(crate) fn new(value: f32) -> Self {
        Self {
            stops: Vec::new(),
            value: Smooth::new(value),
            repeat: Repeat::Loop,
            speed: 1.0,
            phase: 0.0,
            start: Some(Start::Beginning),
            last_stride: Stride { from: 0.0, to: 0.0, repeat: Repeat::Loop },
            gained: (0.0, Now::default()),
            fade_seconds: DEFAULT_FADE,
            presence: Smooth::new(0.0),
            may_continue: false,
        }
    }

    /// Sets the duration of the crossfade from what played before. With 0, the clip takes over at once.
    #[doc(alias("crossfade", "transition", "blend_time"))]
    pub fn fade(&mut self, seconds: f32) -> &mut Self {
        self.fade_seconds = finite_or_zero(seconds).max(0.0);
        if self.fade_seconds == 0.0 {
            self.presence.teleport(1.0);
        }
        self
    }

    /// Sets what happens at the end of the clip: it stops, loops or plays back and forth.
    #[doc(alias("loop_mode", "wrap_mode"))]
    pub fn repeat(&mut self, repeat: Repeat) -> &mut Self {
        self.repeat = repeat;
        self
    }

    /// Plays the clip once and holds its last frame. Short for `repeat(Repeat::Once)`.
    #[doc(alias = "one_shot")]
    pub fn once(&mut self) -> &mut Self {
        self.repeat(Repeat::Once)
    }

    /// Sets the playback speed. 0 pauses the clip, and a negative speed plays it backwards.
    #[doc(alias("speed_scale", "pause"))]
    pub fn speed(&mut self, speed: f32) -> &mut Self {
        self.speed = finite_or_zero(speed);
        self
    }

    /// Jumps to a time without firing events or producing root motion. In a blend, the time refers to the longest
    /// clip.
    pub fn seek(&mut self, seconds: f32) -> &mut Self {
        self.start = Some(Start::Seconds(finite_or_zero(seconds)));
        self.gained.0 = 0.0;
        self
    }

    /// Returns the clip's index. For a blend, that is the clip with the most weight. A clip that was given by name has
    /// an index from the next advance on.
    pub fn clip(&self) -> Option<usize> {
        self.main_clip()?.index()
    }

    /// Returns the name of the [`clip`](Self::clip). A clip that was given by index has a name from the next advance
    /// on.
    pub fn clip_name(&self) -> Option<&str> {
        self.main_clip()?.name()
    }

    /// Returns the position in the clip after the last advance, from 0 to 1.
    #[doc(alias = "normalized_time")]
    pub fn progress(&self) -> f32 {
        self.repeat.fold(self.phase) as f32
    }

    /// Returns whether the clip plays once and has reached its end.
    pub fn is_finished(&self) -> bool {
        let end = if self.speed < 0.0 { 0.0 } else { 1.0 };
        self.repeat == Repeat::Once && self.start.is_none() && self.phase == end
    }

    pub(crate) fn main_clip(&self) -> Option<&Reference> {
        let [first, second] = self.clips(*self.value);
        second.filter(|&(_, weight)| weight > 0.5).or(first).map(|(clip, _)| clip)
    }

    /// Returns whether these are known to be its clips, in any order.
    pub(crate) fn has_clips<K: ModelItem>(&self, stops: &[(f32, K)]) -> bool {
        self.stops.len() == stops.len()
            && stops.iter().all(|(_, clip)| self.stops.iter().any(|own| own.1.is(clip.key())))
            && self.stops.iter().all(|own| stops.iter().any(|(_, clip)| own.1.is(clip.key())))
    }

    /// Sets the stops, and keeps the references that it has to their clips.
    pub(crate) fn with_stops<K: ModelItem>(&mut self, stops: &[(f32, K)]) -> &mut Self {
        for (index, (value, clip)) in stops.iter().enumerate() {
            match self.stops[index..].iter().position(|own| own.1.is(clip.key())) {
                Some(offset) => self.stops.swap(index, index + offset),
                None => self.stops.insert(index, (0.0, Reference::new(clip.key()))),
            }
            self.stops[index].0 = finite_or_zero(*value);
        }
        self.stops.truncate(stops.len());
        self.stops.sort_by(|one, other| one.0.total_cmp(&other.0));
        self
    }

    /// Returns whether two bound playbacks have the same clips.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let covers = |one: &Self, other: &Self| {
            one.stops.iter().all(|stop| other.stops.iter().any(|known| known.1.is_same(&stop.1)))
        };
        self.stops.len() == other.stops.len() && covers(self, other) && covers(other, self)
    }

    /// Takes the stops of a later request for the same clips, and the options that the request changed.
    pub(crate) fn continue_as(&mut self, request: Self, now: Now) {
        let unchanged = Self::new(0.0);
        *self.value.edit(&now) = *request.value;
        self.stops = request.stops;
        if request.repeat != unchanged.repeat {
            self.repeat(request.repeat);
        }
        if request.speed != unchanged.speed {
            self.speed(request.speed);
        }
        if request.fade_seconds != unchanged.fade_seconds {
            self.fade(request.fade_seconds);
        }
        if let Some(Start::Seconds(seconds)) = request.start {
            self.seek(seconds);
        }
    }

    /// Advances a playback whose clips are bound to this model.
    pub(crate) fn advance(&mut self, model: &Model, now: Now, seconds: f32) {
        let from = self.repeat.first_lap(self.phase(model));
        let (played, lap) = (f64::from(seconds) * f64::from(self.speed), self.lap_seconds(model));
        let to = match self.repeat {
            _ if played == 0.0 => from,
            Repeat::Once => (from + played / lap).clamp(0.0, 1.0),
            _ if lap == 0.0 => from,
            _ => from + played / lap,
        };
        let earlier = if self.gained.1 == now { self.gained.0 } else { 0.0 };
        self.phase = self.repeat.first_lap(to);
        self.start = None;
        self.gained = (earlier + to - from, now);
        if *self.presence < 1.0 {
            let presence = self.presence.edit(&now);
            *presence = (*presence + seconds.abs() / self.fade_seconds).min(1.0);
        }
        self.last_stride = Stride { from, to, repeat: self.repeat };
    }

    /// Returns the interpolated position in the clips at `moment`, from 0 to 1.
    pub(crate) fn progress_at(&self, model: &Model, moment: Moment) -> f32 {
        let (gained, when) = self.gained;
        let to_come = if when == moment.tick { gained * f64::from(1.0 - moment.fraction) } else { 0.0 };
        self.repeat.fold(self.phase(model) - to_come) as f32
    }

    /// Returns the clips on either side of a blend value, with weights that add up to 1.
    pub(crate) fn clips(&self, value: f32) -> [Option<(&Reference, f32)>; 2] {
        let next = self.stops.partition_point(|&(stop, _)| stop <= value);
        match (next.checked_sub(1).map(|last| &self.stops[last]), self.stops.get(next)) {
            (Some((low, below)), Some((high, above))) => {
                let fraction = (value - low) / (high - low);
                [Some((below, 1.0 - fraction)), Some((above, fraction))]
            }
            (below, above) => [below.or(above).map(|(_, clip)| (clip, 1.0)), None],
        }
    }

    fn phase(&self, model: &Model) -> f64 {
        match self.start {
            None => self.phase,
            Some(Start::Beginning) => f64::from(self.repeat == Repeat::Once && self.speed < 0.0),
            Some(Start::Seconds(seconds)) => {
                let longest = self
                    .stops
                    .iter()
                    .map(|(_, clip)| length(model, clip.find(ItemKind::Clip, model)))
                    .fold(0.0, f64::max);
                if longest > 0.0 { f64::from(seconds) / longest } else { 0.0 }
            }
        }
    }

    /// Returns the weighted mean of the clips' lengths, which keeps a blend in sync. Clips of no length do not
    /// count.
    fn lap_seconds(&self, model: &Model) -> f64 {
        let (mut sum, mut weights) = (0.0, 0.0);
        for (clip, weight) in self.clips(*self.value).into_iter().flatten() {
            let length = length(model, clip.index());
            if length > 0.0 {
                sum += length * f64::from(weight);
                weights += f64::from(weight);
            }
        }
        if weights > 0.0 { sum / weights } else { 0.0 }
    }
}

fn length(model: &Model, clip: Option<usize>) -> f64 {
    clip.and_then(|clip| model.clips.get(clip)).map_or(0.0, |clip| clip.seconds.into())
}
