//! One voice as the game's thread sees it, which follows the ticks.

use std::sync::Arc;

use fusee_assets::{Assets, Sound};
use fusee_sound::{Bus, Listener, SoundTime, Voice};

use crate::{
    MixerOptions,
    buses::Buses,
    playback::{Playback, PlaybackHandle, PlaybackParams, SMOOTHING},
    spatial::Spatialization,
    timeline::{Loop, frame_at},
};

/// Seconds after which a one-shot that is still loading gives way to a later one of the same sound.
const LOAD_TIMEOUT: f32 = 0.15;
/// How much more audible a loop must be to take another's place, so that two do not take turns.
const HYSTERESIS: f32 = 1.5;

pub struct ActiveVoice {
    pub voice: Voice,
    /// False for a voice with a key that the last tick did not name.
    pub is_wanted: bool,
    sound: Option<Arc<Sound>>,
    repeated: Option<Loop>,
    /// A seek that is still to be made. It waits while the sound loads.
    seek: Option<SoundTime>,
    spatial: Spatialization,
    handle: Option<PlaybackHandle>,
    /// Seconds that it has waited for its sound to load, and then seconds since it did.
    age: f32,
    /// Whether a voice that does not loop has played or was stopped.
    has_ended: bool,
}

impl ActiveVoice {
    pub fn new(voice: Voice) -> Self {
        Self {
            voice,
            is_wanted: true,
            sound: None,
            repeated: None,
            seek: voice.seek,
            spatial: Spatialization::CENTERED,
            handle: None,
            age: 0.0,
            has_ended: false,
        }
    }

    /// Takes what a later tick says of a voice with a key.
    pub fn renew(&mut self, voice: Voice) {
        (self.voice, self.is_wanted, self.seek) = (voice, true, voice.seek.or(self.seek));
    }

    /// Follows the loading of the sound, its position, and its end.
    pub fn advance(&mut self, listeners: &[Listener], assets: &Assets, waits: bool, dt: f32) {
        if self.handle.as_ref().is_some_and(PlaybackHandle::has_finished) {
            self.stop();
        }
        if self.sound.is_none() || self.voice.repeats {
            self.take_sound(assets.get_to_draw(self.voice.sound, waits));
        }
        if self.voice.seek.is_some() && self.voice.key.is_some() && self.is_wanted {
            self.has_ended = false;
        }
        self.repeated = self.sound.as_ref().and_then(|sound| Loop::of(&self.voice, sound, assets));
        self.spatial = Spatialization::by_all(listeners, &self.voice).unwrap_or(self.spatial);
        self.age += dt;
    }

    /// Whether the voice has waited long for its sound to load.
    pub fn is_overdue(&self) -> bool {
        self.sound.is_none() && self.age > LOAD_TIMEOUT
    }

    /// Whether this voice has the other's sound, and a later tick asked for it.
    pub fn is_repeat_of(&self, other: &Self) -> bool {
        self.voice.sound == other.voice.sound && self.age < other.age
    }

    /// Whether the voice would play if there were no limit on voices.
    pub fn wants_to_play(&self) -> bool {
        let has_frames = self.sound.as_ref().is_some_and(|sound| sound.frames() > 0);
        self.handle.is_some() || self.is_wanted && !self.has_ended && has_frames
    }

    /// Whether the voice can be dropped. One with a key is kept while ticks name it, or it would start again.
    pub fn is_over(&self) -> bool {
        self.handle.is_none() && if self.voice.key.is_some() { !self.is_wanted } else { self.has_ended }
    }

    /// The voice's priority when there are too many: roughly how loud it is.
    pub fn audibility(&self, buses: &Buses, options: &MixerOptions) -> f32 {
        let Some(sound) = &self.sound else { return 0.0 };
        let standing = match self.voice.repeats {
            _ if self.voice.bus == Bus::MUSIC && self.voice.key.is_some() => return f32::INFINITY,
            true if self.handle.is_some() && self.is_wanted => HYSTERESIS,
            true => 1.0,
            // Most sounds die away.
            false => 1.0 - 0.9 * (self.age * self.voice.pitch / sound.seconds()).min(1.0),
        };
        standing
            * sound.rms()
            * self.spatial.gain
            * self.voice.volume
            * buses.wanted(self.voice.bus, options).volume
    }

    /// Starts the voice, or brings its parameters up to date.
    pub fn play(&mut self, buses: &mut Buses, options: &MixerOptions) {
        let (voice, bus) = (&self.voice, buses.wanted(self.voice.bus, options));
        let timescale = if voice.bus == Bus::MUSIC { 1.0 } else { options.timescale.clamp(0.25, 4.0) };
        // A loop gets a short fade-in, since it has no attack of its own.
        let least_fade_in = if voice.repeats { SMOOTHING } else { 0.0 };
        let params = PlaybackParams {
            gains: self.spatial.gains(voice),
            is_point: voice.position.is_some(),
            speed: voice.pitch * timescale,
            repeated: self.repeated,
            is_paused: bus.paused,
            is_ending: !self.is_wanted,
            fade: if self.is_wanted { voice.fade_in.max(least_fade_in) } else { voice.fade_out },
        };
        let Some(sound) = &self.sound else { return };
        let time = match (&mut self.handle, self.seek.take()) {
            (Some(handle), None) => return handle.aim(params),
            (_, seek) => seek.unwrap_or(voice.start),
        };
        let (mut playback, handle) = Playback::new(sound, frame_at(time, sound, self.repeated), params);
        if let Some(before) = self.handle.replace(handle) {
            playback.take_over_from(before);
        }
        if !buses.play(playback, bus) {
            self.stop();
        }
    }

    /// Fades the voice out quickly. A loop may start again.
    pub fn stop(&mut self) {
        self.end(SMOOTHING);
    }

    pub fn end(&mut self, fade: f32) {
        self.has_ended = !self.voice.repeats;
        if let Some(handle) = self.handle.take() {
            handle.end(fade);
        }
    }

    fn take_sound(&mut self, loaded: Option<Arc<Sound>>) {
        let Some(loaded) = loaded else { return };
        let was_reloaded = self.sound.as_ref().is_some_and(|sound| !Arc::ptr_eq(sound, &loaded));
        if was_reloaded || loaded.frames() == 0 {
            self.stop();
        }
        if self.sound.replace(loaded).is_none() {
            self.age = 0.0;
        }
    }
}
