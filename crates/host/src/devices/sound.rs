//! Takes the sounds that ticks play to the speakers, a WAV file or a test.

use std::path::Path;

use fusee_audio::{Mix, Mixer, MixerOptions, Output, Speakers, WavFile};
use fusee_base::Result;

use crate::{
    engine_settings::{EFFECTS_VOLUME, MUSIC_VOLUME, VOICES, VOLUME},
    simulation::Simulation,
};

#[derive(Default)]
pub struct Audio {
    /// There is no mixer while nobody would hear it.
    mixer: Option<(Mixer, Sink)>,
    /// Only a window sets this, so a program that opens none, such as a test, runs without ALSA.
    open_speakers: Option<fn(Output) -> Speakers>,
    file: Option<WavFile>,
    /// The mix that a test is listening to.
    pub heard: Option<Mix>,
}

enum Sink {
    Speakers {
        _open: Speakers,
    },
    /// Each tick takes its share of the samples, however long it took and whenever it ran.
    Ticks(Box<Output>),
}

impl Audio {
    pub fn start(file: Option<&Path>) -> Result<Self> {
        let file = file.map(WavFile::create).transpose()?;
        Ok(Self { file, ..Self::default() })
    }

    pub fn finish(&mut self) -> Result {
        self.mixer = None;
        self.file.take().map_or(Ok(()), WavFile::finish)
    }

    fn start_mixer(&self, has_voices: bool) -> Option<(Mixer, Sink)> {
        if self.file.is_some() || self.heard.is_some() {
            let (mixer, output) = Mixer::new();
            Some((mixer, Sink::Ticks(Box::new(output))))
        } else if let Some(open) = self.open_speakers.filter(|_| has_voices) {
            let (mixer, output) = Mixer::new();
            Some((mixer, Sink::Speakers { _open: open(output) }))
        } else {
            None
        }
    }

    /// Plays on the system's device from the first sound on, unless the mix goes to a file.
    pub fn use_speakers(&mut self) {
        self.open_speakers = Some(Speakers::open);
    }

    /// Plays on the system's device, as `use_speakers` does, but opens the device now.
    pub fn open_speakers(&mut self) {
        self.use_speakers();
        self.mixer = self.mixer.take().or_else(|| self.start_mixer(true));
    }

    /// Mixes the sound of the tick that just ran.
    pub fn mix_tick(&mut self, sim: &Simulation) -> Result {
        if self.mixer.is_none() {
            self.mixer = self.start_mixer(!sim.runner.effects.sound.voices.is_empty());
        }
        self.adjust_mixer(sim);
        let Audio { mixer: Some((mixer, sink)), file, heard, .. } = self else { return Ok(()) };
        let _span = tracing::info_span!("sound").entered();
        let tick_rate = sim.runner.tick_rate();
        mixer.follow(&sim.runner.effects.sound, sim.runner.assets(), 1.0 / tick_rate as f32);
        let Sink::Ticks(output) = sink else { return Ok(()) };
        let frames = output.tick(tick_rate);
        if let Some(mix) = heard {
            mix.frames.extend(frames);
        }
        if let Some(file) = file {
            file.write(frames)?;
        }
        Ok(())
    }

    /// Tells the mixer of the player's settings and of the pace, which also change while no ticks run.
    pub fn adjust_mixer(&mut self, sim: &Simulation) {
        let Some((mixer, sink)) = &mut self.mixer else { return };
        let (values, is_live) = (sim.settings(), matches!(sink, Sink::Speakers { .. }));
        mixer.set_options(MixerOptions {
            volume: values.get(&VOLUME),
            music: values.get(&MUSIC_VOLUME),
            effects: values.get(&EFFECTS_VOLUME),
            voices: values.get(&VOICES) as usize,
            waits: !is_live,
            paused: is_live && sim.pace.is_paused(),
            timescale: if is_live { sim.pace.timescale as f32 } else { 1.0 },
        });
    }
}
