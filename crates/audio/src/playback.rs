//! One voice, on the side that makes samples.
//!
//! kira's own streams decode on a thread and fall silent when it lags, so no mix of them would repeat. This
//! one decodes what it needs when it needs it.

use std::{
    convert::Infallible,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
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

/// The shortest fade, in seconds. A sound need not start or end at zero, and a jump would click.
const EDGE: f32 = 0.002;
/// Seconds in which a voice follows a change: about a tick, so that motion is heard without steps.
pub const GLIDE: f32 = 0.016;

/// What a voice should come to.
#[derive(Clone, Copy, PartialEq)]
pub struct Target {
    pub gains: [f32; 2],
    /// Mixes its sides first, so that all of it comes from its position.
    pub is_point: bool,
    pub speed: f32,
    pub repeats: bool,
    pub is_paused: bool,
    pub is_ending: bool,
    /// Seconds that it takes to come in, or to end.
    pub fade: f32,
}

/// The mixer's hold on a [`Playback`].
pub struct Remote {
    target: Target,
    writer: CommandWriter<Target>,
    has_finished: Arc<AtomicBool>,
}

impl Remote {
    pub fn aim(&mut self, target: Target) {
        if std::mem::replace(&mut self.target, target) != target {
            self.writer.write(target);
        }
    }

    /// Fades it out for good.
    pub fn end(mut self, fade: f32) {
        self.aim(Target { is_ending: true, fade, ..self.target });
    }

    pub fn has_finished(&self) -> bool {
        self.has_finished.load(Relaxed)
    }
}

pub struct Playback {
    sound: Arc<Sound>,
    frames: SoundFrames,
    /// The frames around the playing position, which is `fraction` of the way from the second to the third.
    window: [Frame; 4],
    fraction: f64,
    /// Falls to 0 after the last frame, which is held meanwhile.
    tail: f32,
    target: Target,
    gains: [Ramp; 2],
    speed: Ramp,
    fade: Ramp,
    running: Ramp,
    reader: CommandReader<Target>,
    has_finished: Arc<AtomicBool>,
}

impl Playback {
    pub fn new(sound: Arc<Sound>, target: Target) -> (Self, Remote) {
        let ((writer, reader), has_finished) = (command_writer_and_reader(), Arc::<AtomicBool>::default());
        let mut playback = Self {
            frames: sound.stereo(),
            sound,
            window: [Frame::ZERO; 4],
            fraction: 3.0,
            tail: 1.0,
            target,
            gains: target.gains.map(Ramp::at),
            speed: Ramp::at(target.speed),
            fade: Ramp::at(0.0),
            running: Ramp::at((!target.is_paused).into()),
            reader,
            has_finished: has_finished.clone(),
        };
        playback.aim(target);
        (playback, Remote { target, writer, has_finished })
    }

    fn aim(&mut self, target: Target) {
        self.gains.iter_mut().zip(target.gains).for_each(|(ramp, gain)| ramp.aim(gain, GLIDE));
        self.speed.aim(target.speed, GLIDE);
        self.running.aim((!target.is_paused).into(), GLIDE);
        self.fade.aim((!target.is_ending).into(), target.fade.max(EDGE));
        self.target = target;
    }

    fn read(&mut self) -> Frame {
        let mut next = self.frames.next();
        if next.is_none() && self.target.repeats {
            self.frames = self.sound.stereo();
            next = self.frames.next();
        }
        if let Some([left, right]) = next {
            return Frame::new(left, right);
        }
        let before = self.tail;
        self.tail = (before - 1.0 / (EDGE * self.sound.sample_rate() as f32)).max(0.0);
        self.window[3] * (self.tail / before.max(f32::MIN_POSITIVE))
    }

    fn next_frame(&mut self, dt: f64) -> Frame {
        let level = self.fade.advance(dt) * self.running.advance(dt);
        let [left, right] = self.gains.each_mut().map(|gain| gain.advance(dt) * level);
        if self.running.value == 0.0 {
            return Frame::ZERO;
        }
        while self.fraction >= 1.0 {
            self.window = [self.window[1], self.window[2], self.window[3], self.read()];
            self.fraction -= 1.0;
        }
        let [before, from, to, after] = self.window;
        let frame = interpolate_frame(before, from, to, after, self.fraction as f32);
        self.fraction += f64::from(self.speed.advance(dt)) * f64::from(self.sound.sample_rate()) * dt;
        let frame = if self.target.is_point { frame.as_mono() } else { frame };
        Frame::new(frame.left * left, frame.right * right)
    }
}

impl kira::sound::Sound for Playback {
    fn on_start_processing(&mut self) {
        if let Some(target) = self.reader.read() {
            self.aim(target);
        }
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        out.fill_with(|| self.next_frame(dt));
        let has_run_out = self.tail == 0.0 && self.window == [Frame::ZERO; 4];
        if has_run_out || self.target.is_ending && self.fade.value == 0.0 {
            self.has_finished.store(true, Relaxed);
        }
    }

    fn finished(&self) -> bool {
        self.has_finished.load(Relaxed)
    }
}

impl SoundData for Playback {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn kira::sound::Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}

/// A value that moves evenly to its goal. A long fade's steps would be lost in an `f32`.
struct Ramp {
    value: f64,
    goal: f64,
    /// For how much longer, in seconds.
    left: f64,
}

impl Ramp {
    fn at(value: f32) -> Self {
        Self { value: value.into(), goal: value.into(), left: 0.0 }
    }

    /// One that is on its way to the same goal can be hurried, but not held up.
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
