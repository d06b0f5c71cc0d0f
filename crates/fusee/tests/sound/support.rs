use std::{
    cell::RefCell,
    f32::consts::FRAC_1_SQRT_2,
    ops::Range,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
};

use fusee::{audio::Mix, prelude::*};

/// The level of a [`Tone`].
pub const LEVEL: f32 = 0.25 * FRAC_1_SQRT_2;

/// One second of a sine of so many hertz.
#[derive(Serialize, Deserialize)]
pub struct Tone(pub u32);

impl Recipe for Tone {
    type Asset = Sound;

    fn build(&self, _: &mut Builder) -> Result<Sound> {
        Sound::from_fn(1.0, |time| 0.25 * sin(TAU * (time * self.0 as f32).fract()))
    }
}

type Script = Box<dyn Fn(&mut Tick, u64)>;

thread_local!(static SCRIPT: RefCell<Script> = RefCell::new(Box::new(|_, _| {})));

/// A game whose tick is the thread's latest script, which also gets the tick's number.
#[derive(Serialize, Deserialize)]
pub struct Scripted;

impl Application for Scripted {
    fn new(_: &mut Setup<Self>) -> Result<Self> {
        Ok(Self)
    }

    fn tick(&mut self, tick: &mut Tick) {
        SCRIPT.with_borrow(|script| script(tick, tick.now.0));
    }
}

pub fn set_script(script: impl Fn(&mut Tick, u64) + 'static) {
    SCRIPT.set(Box::new(script));
}

pub fn game(script: impl Fn(&mut Tick, u64) + 'static) -> Harness<Scripted> {
    set_script(script);
    Harness::new(Config::new("").assets("").arguments(["--sync-test"])).unwrap()
}

/// Half a second, once the fades of the start are over.
pub fn settled(script: impl Fn(&mut Tick) + 'static) -> Mix {
    let mut game = game(move |tick, _| script(tick));
    game.listen("wait 12").and_then(|_| game.listen("wait 30")).unwrap()
}

/// The level of one frequency on the left side, by its Fourier coefficient.
pub fn level_at(frames: &[[f32; 2]], hertz: u32) -> f32 {
    let turn = |index: usize| Vec2::from_angle(TAU * (index * hertz as usize % 48_000) as f32 / 48_000.0);
    let sum: Vec2 = frames.iter().enumerate().map(|(index, frame)| turn(index) * frame[0]).sum();
    sum.length() / frames.len() as f32 / FRAC_1_SQRT_2
}

/// The largest step from one sample to the next, which a click would be.
pub fn largest_step(frames: &[[f32; 2]]) -> f32 {
    frames
        .windows(2)
        .map(|pair| Vec2::from(pair[0]) - Vec2::from(pair[1]))
        .fold(0.0, |most, step| step.abs().max_element().max(most))
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, share: f32) {
    assert!((actual - expected).abs() <= expected.abs() * share, "{actual} is not {expected}");
}

pub fn ffmpeg(input: &[&str], output: &Path) -> Vec<u8> {
    let done = Command::new("ffmpeg").args(["-v", "error", "-nostdin"]).args(input).arg(output).output();
    let done = done.expect("`cargo xtask test` installs ffmpeg");
    assert!(done.status.success(), "{input:?}: {}", String::from_utf8_lossy(&done.stderr));
    done.stdout
}

pub const WARBLE: &str = "aevalsrc=0.4*sin(2*PI*(300+99*sin(t*9))*t)|0.2*random(0)*sin(t*5)";

pub fn load(path: &Path) -> Result<Arc<Sound>> {
    let assets = Assets::default();
    assets.try_get(assets.load(path))
}

pub fn encode(folder: &Path, name: &str, source: &str, options: &str) -> PathBuf {
    let arguments: Vec<_> =
        ["-f", "lavfi", "-i", source].into_iter().chain(options.split_whitespace()).collect();
    ffmpeg(&arguments, &folder.join(name));
    folder.join(name)
}

/// The interleaved samples that ffmpeg finds in a file, with these options for its decoder.
pub fn decoded_by_ffmpeg(path: &Path, options: &[&str]) -> Vec<f32> {
    let bytes = ffmpeg(&[options, &["-i", path.to_str().unwrap(), "-f", "f32le"]].concat(), Path::new("-"));
    bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
}

/// The largest difference between the samples of two lists, as far as both go.
pub fn largest_difference(one: impl IntoIterator<Item = [f32; 2]>, other: &[[f32; 2]]) -> f32 {
    let differences = one.into_iter().zip(other).map(|(one, &other)| Vec2::from(one) - Vec2::from(other));
    differences.fold(0.0, |most, difference| difference.abs().max_element().max(most))
}

/// A second of noise, in which any frame that is out of place shows.
#[derive(Serialize, Deserialize)]
pub struct Hiss;

impl Hiss {
    pub fn sound() -> Sound {
        let mut random = Random::new(7);
        Sound::from_fn(1.0, |_| random.range(-0.25..0.25)).unwrap()
    }
}

impl Recipe for Hiss {
    type Asset = Sound;

    fn build(&self, _: &mut Builder) -> Result<Sound> {
        Ok(Self::sound())
    }
}

#[derive(Serialize, Deserialize)]
struct Spliced(Vec<[f32; 2]>);

impl Recipe for Spliced {
    type Asset = Sound;

    fn build(&self, _: &mut Builder) -> Result<Sound> {
        Sound::from_samples(Sound::RATE, 2, self.0.as_flattened())
    }
}

/// Checks that these frames of a mix are the frames of a sound that `source` names for each. It splices those
/// frames and plays them straight through, so that they pass the same filter and limiter.
#[track_caller]
pub fn assert_plays(mix: &Mix, frames: Range<usize>, sound: &Sound, source: impl Fn(usize) -> usize) {
    /// The frames that the limiter's delay and the fade-in take.
    const SETTLING: usize = 250;
    let all: Vec<_> = sound.stereo().collect();
    let spliced: Vec<_> = frames.clone().map(|frame| all[source(frame)]).collect();
    let mut game = game(move |tick, now| _ = (now == 1).then(|| tick.sound.play(Spliced(spliced.clone()))));
    let expected = game.listen(&format!("wait {}", frames.len() / 800 + 1)).unwrap().frames;
    let difference = largest_difference(expected.into_iter().skip(SETTLING), &mix.frames[frames][SETTLING..]);
    assert!(difference < 1e-3, "off by {difference}");
}
