//! One voice as the audio thread sees it, which makes its samples.
//!
//! kira's own streams decode on a thread and fall silent when it lags, so no mix of them would repeat. This
//! one decodes what it needs when it needs it.

use std::{
    convert::Infallible,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
    },
};

use fusee_assets::{Sound, SoundFrames};
use kira::{
    Frame,
    command::{CommandReader, CommandWriter, command_writer_and_reader},
    info::Info,
    interpolate_frame,
    sound::SoundData,
};

use crate::timeline::Loop;

/// The shortest fade, in seconds. A sound need not start or end at zero, and a jump would click.
const DECLICK: f32 = 0.002;
/// Seconds in which a voice follows a change: about a tick, so that motion is heard without steps.
pub const SMOOTHING: f32 = 0.016;

/// The parameters that a voice moves towards.
#[derive(Clone, Copy, PartialEq)]
pub struct PlaybackParams {
    pub gains: [f32; 2],
    /// Whether the sound is mixed to mono first, so that all of it comes from its position.
    pub is_point: bool,
    pub speed: f32,
    pub repeated: Option<Loop>,
    pub is_paused: bool,
    pub is_ending: bool,
    /// The seconds that the voice takes to fade in, or to fade out if it is ending.
    pub fade: f32,
}

/// What a [`Playback`] tells its handle.
#[derive(Default)]
struct Progress {
    has_finished: AtomicBool,
    /// The bits of the level that its fade has reached.
    fade: AtomicU32,
}

/// Lets the mixer control a [`Playback`] on the audio thread.
pub struct PlaybackHandle {
    params: PlaybackParams,
    writer: CommandWriter<PlaybackParams>,
    progress: Arc<Progress>,
}

impl PlaybackHandle {
    pub fn aim(&mut self, params: PlaybackParams) {
        if std::mem::replace(&mut self.params, params) != params {
            self.writer.write(params);
        }
    }

    /// Fades the voice out for good.
    pub fn end(mut self, fade: f32) {
        self.aim(PlaybackParams { is_ending: true, fade, ..self.params });
    }

    pub fn has_finished(&self) -> bool {
        self.progress.has_finished.load(Relaxed)
    }
}

pub struct Playback {
    sample_rate: u32,
    frames: SoundFrames,
    /// The frames around the playing position, which is `fraction` of the way from the second to the third.
    window: [Frame; 4],
    fraction: f64,
    /// Falls to 0 after the last frame, which is held meanwhile.
    tail: f32,
    params: PlaybackParams,
    gains: [Ramp; 2],
    speed: Ramp,
    fade: Ramp,
    running: Ramp,
    reader: CommandReader<PlaybackParams>,
    progress: Arc<Progress>,
}

impl Playback {
    /// Decodes the first frames here, so that the audio thread does not have to seek to them.
    pub fn new(sound: &Sound, start: u64, params: PlaybackParams) -> (Self, PlaybackHandle) {
        let ((writer, reader), progress) = (command_writer_and_reader(), Arc::<Progress>::default());
        let mut playback = Self {
            frames: sound.stereo(),
            sample_rate: sound.sample_rate(),
            window: [Frame::ZERO; 4],
            fraction: 3.0,
            tail: 1.0,
            params,
            gains: params.gains.map(Ramp::at),
            speed: Ramp::at(params.speed),
            fade: Ramp::at(0.0),
            running: Ramp::at((!params.is_paused).into()),
            reader,
            progress: progress.clone(),
        };
        playback.aim(params);
        playback.frames.seek(start);
        playback.move_window();
        (playback, PlaybackHandle { params, writer, progress })
    }

    /// Crossfades from another playback of the same voice, and goes on with that one's fade-in.
    pub fn take_over_from(&mut self, other: PlaybackHandle) {
        let level = f32::from_bits(other.progress.fade.load(Relaxed));
        other.end(SMOOTHING);
        (self.gains, self.fade) = ([0.0; 2].map(Ramp::at), Ramp::at(level));
        self.aim(PlaybackParams { fade: self.params.fade * (1.0 - level), ..self.params });
    }

    fn aim(&mut self, params: PlaybackParams) {
        self.gains.iter_mut().zip(params.gains).for_each(|(ramp, gain)| ramp.aim(gain, SMOOTHING));
        self.speed.aim(params.speed, SMOOTHING);
        self.running.aim((!params.is_paused).into(), SMOOTHING);
        self.fade.aim((!params.is_ending).into(), params.fade.max(DECLICK));
        self.params = params;
    }

    fn read(&mut self) -> Frame {
        let is_at_loop_end = self.params.repeated.is_some_and(|part| part.end == self.frames.next_frame());
        let mut next = if is_at_loop_end { None } else { self.frames.next() };
        // A voice that is already past its loop plays to the end of the sound first.
        if let Some(Loop { start, .. }) = self.params.repeated.filter(|_| next.is_none()) {
            self.frames.seek(start);
            next = self.frames.next();
        }
        if let Some([left, right]) = next {
            return Frame::new(left, right);
        }
        let before = self.tail;
        self.tail = (before - 1.0 / (DECLICK * self.sample_rate as f32)).max(0.0);
        self.window[3] * (self.tail / before.max(f32::MIN_POSITIVE))
    }

    fn move_window(&mut self) {
        while self.fraction >= 1.0 {
            self.window = [self.window[1], self.window[2], self.window[3], self.read()];
            self.fraction -= 1.0;
        }
    }

    fn next_frame(&mut self, dt: f64) -> Frame {
        let level = self.fade.advance(dt) * self.running.advance(dt);
        let [left, right] = self.gains.each_mut().map(|gain| gain.advance(dt) * level);
        if self.running.value == 0.0 {
            return Frame::ZERO;
        }
        self.move_window();
        let [before, from, to, after] = self.window;
        let frame = interpolate_frame(before, from, to, after, self.fraction as f32);
        self.fraction += f64::from(self.speed.advance(dt)) * f64::from(self.sample_rate) * dt;
        let frame = if self.params.is_point { frame.as_mono() } else { frame };
        Frame::new(frame.left * left, frame.right * right)
    }
}

impl kira::sound::Sound for Playback {
    fn on_start_processing(&mut self) {
        if let Some(params) = self.reader.read() {
            self.aim(params);
        }
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        out.fill_with(|| self.next_frame(dt));
        self.progress.fade.store((self.fade.value as f32).to_bits(), Relaxed);
        let has_run_out = self.tail == 0.0 && self.window == [Frame::ZERO; 4];
        if has_run_out || self.params.is_ending && self.fade.value == 0.0 {
            self.progress.has_finished.store(true, Relaxed);
        }
    }

    fn finished(&self) -> bool {
        self.progress.has_finished.load(Relaxed)
    }
}

impl SoundData for Playback {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn kira::sound::Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}

/// A value that moves linearly to its goal. It is an `f64`, since the steps of a long fade would be lost in an `f32`.
struct Ramp {
    value: f64,
    goal: f64,
    /// The seconds until the goal is reached.
    left: f64,
}

impl Ramp {
    fn at(value: f32) -> Self {
        Self { value: value.into(), goal: value.into(), left: 0.0 }
    }

    /// A ramp that is already on its way to this goal can be shortened, but not lengthened.
    fn aim(&mut self, goal: f32, seconds: f32) {
        let (goal, seconds) = (f64::from(goal), f64::from(seconds));
        self.left = if goal == self.goal { self.left.min(seconds) } else { seconds };
        self.goal = goal;
    }

    fn advance(&mut self, dt: f64) -> f32 {
        if self.left > dt {
            self.value += (self.goal - self.value) * dt / self.left;
            self.left -= dt;
        } else {
            self.value = self.goal;
        }
        self.value as f32
    }
}
