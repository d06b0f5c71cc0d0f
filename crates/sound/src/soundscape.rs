use fusee_assets::{Assets, Playable};
use fusee_base::{Faults, stable_hash};
use serde::Serialize;

use crate::{Bus, BusState, Cue, Listener, Voice};

/// All that is to be heard after a tick.
#[derive(Debug, Default)]
pub struct Soundscape {
    /// The sounds that start, and those with a key that go on.
    pub voices: Vec<Voice>,
    /// Where positions are heard from.
    pub listeners: Vec<Listener>,
    /// The buses that differ from their defaults. Of two for the same bus, the later counts.
    pub buses: Vec<BusState>,
    /// Whether the game was loaded or rewound before the tick, which ends the one-shots that are playing.
    pub has_jumped: bool,
    /// The serial numbers of the one-shots that a rollback has undone.
    pub cancelled: Vec<u64>,
}

impl Soundscape {
    /// Empties the lists for the next tick.
    pub fn clear(&mut self) {
        self.voices.clear();
        self.listeners.clear();
        self.buses.clear();
        self.cancelled.clear();
        self.has_jumped = false;
    }

    /// Drops the voices and listeners that are for other players than this one.
    pub fn keep_for(&mut self, player: u8) {
        self.voices.retain(|voice| voice.player.is_none_or(|only| only == player));
        self.listeners.retain(|listener| listener.player.is_none_or(|only| only == player));
    }

    /// Empties it, and notes that the game was loaded or rewound.
    pub fn jump(&mut self) {
        self.clear();
        self.has_jumped = true;
    }
}

/// `tick.sound`, which plays sound effects and music.
///
/// Only [`play`](Self::play) outlasts its tick. Make every other call in each tick for which it should hold.
///
/// ```
/// # use fusee::prelude::*;
/// fn ship_sounds(tick: &mut Tick, shot: Handle<Sound>, engine: Handle<Sound>, theme: Handle<Sound>) {
///     tick.sound.music(theme);
///     if tick.input.pressed("fire") {
///         tick.sound.play(shot).volume(0.5);
///     }
///     if tick.input.held("thrust") {
///         tick.sound.keep("engine", engine).fade_out(0.3);
///     }
/// }
/// ```
#[doc(alias("AudioStreamPlayer", "AudioSource", "AudioPlayer"))]
pub struct TickSound<'a> {
    soundscape: &'a mut Soundscape,
    assets: &'a Assets,
    faults: &'a Faults,
}

impl<'a> TickSound<'a> {
    /// Adds what a tick asks for to `soundscape`.
    pub fn new(soundscape: &'a mut Soundscape, assets: &'a Assets, faults: &'a Faults) -> Self {
        Self { soundscape, assets, faults }
    }

    /// Plays a sound once, to its end.
    #[doc(alias("PlayOneShot", "PlaySound", "sfx"))]
    pub fn play(&mut self, sound: impl Playable) -> Cue<'_, Voice> {
        self.cue(Voice::new(sound.handle(self.assets)))
    }

    /// Plays a sound in a loop, for as long as each tick calls this with the same key. It then fades out.
    /// A sound with loop points plays its intro once, and then repeats its loop.
    ///
    /// A key is any plain value, such as `"engine"` or `("steps", id)`.
    #[doc(alias("loop", "looping"))]
    pub fn keep(&mut self, key: impl Serialize, sound: impl Playable) -> Cue<'_, Voice> {
        let (key, voice) = (stable_hash(&key).unwrap_or_default(), Voice::new(sound.handle(self.assets)));
        self.cue(Voice { key: Some(key), repeats: true, ..voice })
    }

    /// Plays music in a loop on [`Bus::MUSIC`], for as long as each tick calls this. A change of piece crossfades,
    /// and several calls in one tick play together.
    #[doc(alias("crossfade", "bgm", "PlayMusicStream"))]
    pub fn music(&mut self, sound: impl Playable) -> Cue<'_, Voice> {
        self.keep((), sound).bus(Bus::MUSIC).fade_out(0.5)
    }

    /// Sets where spatial sounds are heard from: a camera, a `Transform`, or the `Rect` that a 2D game shows. Call it
    /// for each player.
    #[track_caller]
    pub fn listen(&mut self, listener: impl Into<Listener>) -> Cue<'_, Listener> {
        let listener = listener.into();
        let numbers = [listener.position.length(), listener.right.length(), listener.near];
        Cue::new(listener, &mut self.soundscape.listeners, self.faults).set("listener", &numbers, |_| {})
    }

    /// Changes how all the sounds on a bus are heard. It adds to what this tick has said of the bus so far.
    pub fn bus(&mut self, bus: Bus) -> Cue<'_, BusState> {
        let so_far = self.soundscape.buses.iter().rfind(|state| state.bus == bus).copied();
        Cue::new(so_far.unwrap_or(BusState::new(bus)), &mut self.soundscape.buses, self.faults)
    }

    fn cue(&mut self, voice: Voice) -> Cue<'_, Voice> {
        Cue::new(voice, &mut self.soundscape.voices, self.faults)
    }
}
