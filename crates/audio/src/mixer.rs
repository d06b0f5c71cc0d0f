use std::collections::BTreeMap;

use fusee_assets::{AssetId, Assets};
use fusee_sound::{Bus, Soundscape};

use crate::{MixerOptions, Output, active_voice::ActiveVoice, buses::Buses};

/// Starts, moves and fades voices to match what each tick says.
pub struct Mixer {
    options: MixerOptions,
    buses: Buses,
    one_shots: Vec<ActiveVoice>,
    /// Another sound or bus under the same key is another voice, so the two crossfade.
    kept: BTreeMap<(u64, AssetId, Bus), ActiveVoice>,
}

impl Mixer {
    /// Returns a silent mixer, and the output from which its samples are taken.
    pub fn new() -> (Self, Output) {
        let (buses, output) = Buses::new();
        (
            Self { options: MixerOptions::default(), buses, one_shots: Vec::new(), kept: BTreeMap::new() },
            output,
        )
    }

    /// Changes the options at once, even while no ticks run.
    pub fn set_options(&mut self, options: MixerOptions) {
        if std::mem::replace(&mut self.options, options) != options {
            self.play_the_most_audible();
        }
    }

    /// Follows one tick of `dt` seconds.
    pub fn follow(&mut self, soundscape: &Soundscape, assets: &Assets, dt: f32) {
        if soundscape.has_jumped {
            self.one_shots.drain(..).for_each(|mut playing| playing.stop());
        }
        for playing in &mut self.one_shots {
            if playing.voice.serial.is_some_and(|serial| soundscape.cancelled.contains(&serial)) {
                playing.stop();
            }
        }
        self.buses.state(&soundscape.buses);
        self.take_voices(soundscape);
        self.merge_overdue();
        for playing in self.one_shots.iter_mut().chain(self.kept.values_mut()) {
            playing.advance(&soundscape.listeners, assets, self.options.waits, dt);
        }
        self.play_the_most_audible();
        self.one_shots.retain(|playing| !playing.is_over());
        self.kept.retain(|_, playing| !playing.is_over());
    }

    fn take_voices(&mut self, soundscape: &Soundscape) {
        self.kept.values_mut().for_each(|playing| playing.is_wanted = false);
        for &voice in &soundscape.voices {
            match voice.key {
                Some(key) => {
                    let playing = self
                        .kept
                        .entry((key, voice.sound.id(), voice.bus))
                        .or_insert(ActiveVoice::new(voice));
                    playing.renew(voice);
                }
                None if self.options.paused => {}
                None => self.one_shots.push(ActiveVoice::new(voice)),
            }
        }
        // A loop that a tick names again while it fades out comes back. A sound that plays once starts anew.
        for playing in self.kept.values_mut().filter(|playing| !playing.is_wanted && !playing.voice.repeats) {
            playing.end(playing.voice.fade_out);
        }
    }

    /// A sound that was asked for again and again while it loaded plays once, and not in one loud burst.
    fn merge_overdue(&mut self) {
        let mut rest = &mut self.one_shots[..];
        while let Some((playing, later)) = rest.split_first_mut() {
            if playing.is_overdue() && later.iter().any(|other| other.is_repeat_of(playing)) {
                playing.stop();
            }
            rest = later;
        }
    }

    fn play_the_most_audible(&mut self) {
        let Self { options, buses, one_shots, kept } = self;
        buses.update(options);
        let all = kept.values_mut().chain(one_shots).filter(|playing| playing.wants_to_play());
        let mut ranked: Vec<_> = all.map(|playing| (playing.audibility(buses, options), playing)).collect();
        ranked.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        for (rank, (_, playing)) in ranked.into_iter().enumerate() {
            if rank < options.voices { playing.play(buses, options) } else { playing.stop() }
        }
    }
}
