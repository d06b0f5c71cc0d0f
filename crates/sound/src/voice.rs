use std::panic::Location;

use fusee_assets::{Handle, Sound};
use fusee_math::{Vec2, Vec3};

use crate::{Bus, Cue, LoopPoints, SoundTime};

/// One sound and how it is played.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Voice {
    /// The sound that is played.
    pub sound: Handle<Sound>,
    /// The hash of the voice's key, if it lasts only while ticks name it.
    pub key: Option<u64>,
    /// Whether the sound loops.
    pub repeats: bool,
    /// The loop, in place of the sound's own.
    pub loop_points: Option<LoopPoints>,
    /// Where in the sound the voice starts.
    pub start: SoundTime,
    /// Where in the sound this tick moves the voice.
    pub seek: Option<SoundTime>,
    /// The bus that the sound plays through.
    pub bus: Bus,
    /// A factor on the sound's level.
    pub volume: f32,
    /// A factor on the sound's speed and pitch.
    pub pitch: f32,
    /// The stereo panning, from −1 for left to 1 for right.
    pub pan: f32,
    /// Where the sound is in the world, if it is spatial.
    pub position: Option<Vec3>,
    /// The near and far distances, in place of the listeners' own.
    pub range: Option<(f32, f32)>,
    /// The length of the fade-in, in seconds.
    pub fade_in: f32,
    /// The length of the fade-out once no tick names the voice, in seconds.
    pub fade_out: f32,
    /// The one player who hears it in an online match.
    pub player: Option<u8>,
    /// In an online match, the number by which a rollback can cancel this one-shot.
    pub serial: Option<u64>,
}

impl Voice {
    pub(crate) fn new(sound: Handle<Sound>) -> Self {
        Self {
            sound,
            key: None,
            repeats: false,
            loop_points: None,
            start: SoundTime::Frame(0),
            seek: None,
            bus: Bus::EFFECTS,
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            position: None,
            range: None,
            fade_in: 0.0,
            fade_out: 0.05,
            player: None,
            serial: None,
        }
    }
}

/// Where a sound can be: a `Vec2` or a `Vec3`.
pub trait SoundPosition {
    /// The position in three dimensions.
    fn in_space(self) -> Vec3;
}

impl SoundPosition for Vec2 {
    fn in_space(self) -> Vec3 {
        self.extend(0.0)
    }
}

impl SoundPosition for Vec3 {
    fn in_space(self) -> Vec3 {
        self
    }
}

impl Cue<'_, Voice> {
    /// Scales the sound's level, by up to 16.
    #[doc(alias("gain"))]
    #[track_caller]
    pub fn volume(self, factor: f32) -> Self {
        self.set("volume", &[factor], |voice| voice.volume = factor.clamp(0.0, 16.0))
    }

    /// Scales the sound's speed, by 1/16 to 16. At 2 it is an octave higher.
    #[doc(alias("pitch_scale"))]
    #[track_caller]
    pub fn pitch(self, factor: f32) -> Self {
        self.set("pitch", &[factor], |voice| voice.pitch = factor.clamp(1.0 / 16.0, 16.0))
    }

    /// Pans the sound, from −1 for left to 1 for right.
    #[track_caller]
    pub fn pan(self, pan: f32) -> Self {
        self.set("pan", &[pan], |voice| voice.pan = pan.clamp(-1.0, 1.0))
    }

    /// Makes the sound spatial: listeners hear it from its direction, and quieter with distance.
    #[doc(alias("spatial", "positional", "AudioStreamPlayer2D", "AudioStreamPlayer3D"))]
    #[track_caller]
    pub fn at(self, position: impl SoundPosition) -> Self {
        let position = position.in_space();
        self.set("position", &position.to_array(), |voice| voice.position = Some(position))
    }

    /// Plays the sound at full volume up to the distance `near` and not at all from `far` on, whatever the listeners'
    /// range.
    #[doc(alias("attenuation"))]
    #[track_caller]
    pub fn range(self, near: f32, far: f32) -> Self {
        self.set("range", &[near, far], |voice| voice.range = Some((near, far)))
    }

    /// Plays the sound through another bus.
    pub fn bus(self, bus: Bus) -> Self {
        self.change(|voice| voice.bus = bus)
    }

    /// In an online match, plays the sound only on this player's machine.
    pub fn only_for(self, player: u8) -> Self {
        self.change(|voice| voice.player = Some(player))
    }

    /// Fades the sound in over this many seconds.
    #[track_caller]
    pub fn fade_in(self, seconds: f32) -> Self {
        self.set("fade", &[seconds], |voice| voice.fade_in = seconds)
    }

    /// Fades a kept sound out over this many seconds, once no tick names it.
    #[track_caller]
    pub fn fade_out(self, seconds: f32) -> Self {
        self.set("fade", &[seconds], |voice| voice.fade_out = seconds)
    }

    /// Starts the sound at this time, in seconds or as a [`SoundTime`]. It does not move a kept sound that is
    /// already playing, so every tick can give it.
    #[doc(alias("offset", "from_position", "start_position"))]
    #[track_caller]
    pub fn start_at(self, time: impl Into<SoundTime>) -> Self {
        let time: SoundTime = time.into();
        self.set("start", &[time.number()], |voice| voice.start = time)
    }

    /// Moves a kept sound to this time, and starts it again if it has ended. Call it in one tick only.
    #[doc(alias("seek_to", "SeekMusicStream", "scrub"))]
    #[track_caller]
    pub fn seek(self, time: impl Into<SoundTime>) -> Self {
        let time: SoundTime = time.into();
        self.set("time", &[time.number()], |voice| voice.seek = Some(time))
    }

    /// Makes a kept sound repeat from this time to its end, whatever loop points its file has.
    #[doc(alias("loop_offset", "intro"))]
    #[track_caller]
    pub fn loop_from(self, start: impl Into<SoundTime>) -> Self {
        self.loop_between(start, SoundTime::Frame(u64::MAX))
    }

    /// Makes a kept sound repeat from `start` up to, but not including, `end`, whatever loop points its file has.
    #[doc(alias("loop_region", "loop_points"))]
    #[track_caller]
    pub fn loop_between(self, start: impl Into<SoundTime>, end: impl Into<SoundTime>) -> Self {
        let points = LoopPoints { start: start.into(), end: end.into(), place: Location::caller() };
        let numbers = [points.start.number(), points.end.number()];
        self.set("loop point", &numbers, |voice| voice.loop_points = Some(points))
    }

    /// Makes a kept sound play once in place of looping, as for speech that moves or can be cut off. A loop
    /// that is playing goes on past its loop points, to the end of the sound.
    pub fn once(self) -> Self {
        self.change(|voice| voice.repeats = false)
    }
}
