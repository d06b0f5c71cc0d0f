use fusee::{assets::Asset, prelude::*};

/// Bars across the waveform.
const COLUMNS: u64 = 800;
/// The share of the view that the waveform takes.
const AREA: Vec2 = vec2(0.94, 0.72);
const LOOP: Color = Color::hex(0xffc857);
const PLAYED: Color = Color::hex(0x7fd4ff);
const UNPLAYED: Color = Color::hex(0x6d7894);

#[derive(Serialize, Deserialize)]
pub struct SoundView {
    sound: Handle<Sound>,
    outline: Handle<Outline>,
    seconds: f32,
    /// The seconds at which the file's loop starts and ends.
    looped: Option<[f32; 2]>,
    played: Smooth<f32>,
    is_paused: bool,
}

/// A waveform: for each channel that is shown, the lowest and the highest sample under each bar.
pub struct Outline(Vec<Vec<Vec2>>);

#[derive(Serialize, Deserialize)]
pub struct OutlineOf(Handle<Sound>);

impl Asset for Outline {
    fn placeholder(_: &mut Builder) -> Self {
        Self(Vec::new())
    }
}

impl Recipe for OutlineOf {
    type Asset = Outline;

    fn build(&self, builder: &mut Builder) -> Result<Outline> {
        let sound = builder.get(self.0);
        let columns = COLUMNS.min(sound.frames());
        let mut sides = vec![vec![Vec2::ZERO; columns as usize]; sound.channels().min(2)];
        for (index, frame) in (0..sound.frames()).zip(sound.stereo()) {
            for (bars, sample) in sides.iter_mut().zip(frame) {
                let bar = &mut bars[(index * columns / sound.frames()) as usize];
                *bar = vec2(bar.x.min(sample), bar.y.max(sample));
            }
        }
        Ok(Outline(sides))
    }
}

impl SoundView {
    pub fn new(sound: Handle<Sound>, assets: &mut Loader) -> Self {
        let (outline, loaded) = (assets.generate(OutlineOf(sound)), assets.get(sound));
        let seconds_at = |frame: u64| frame as f32 / loaded.sample_rate() as f32;
        let looped = loaded.loop_points().map(|frames| [frames.start, frames.end].map(seconds_at));
        Self { sound, outline, seconds: loaded.seconds(), looped, played: Smooth::new(0.0), is_paused: false }
    }

    pub fn tick(&mut self, tick: &mut Tick) {
        let toggles = tick.input.pressed(Key::Space);
        let mut seek = None;
        if tick.input.pressed("reset") || toggles && *self.played >= self.seconds {
            (seek, self.is_paused) = (Some(0.0), false);
        } else {
            self.is_paused ^= toggles;
        }
        if tick.input.pressed(MouseButton::Left) {
            let across = tick.input.pointer().x / tick.input.view().size.x as f32;
            seek = Some(((across - 0.5) / AREA.x + 0.5).clamp(0.0, 1.0) * self.seconds);
        }
        if let Some(time) = seek {
            self.played.teleport(time);
        }
        // After a click beyond the loop, the rest of the sound plays once.
        let looped = self.looped.filter(|&[_, end]| *self.played < end);
        let next = *self.played + if self.is_paused { 0.0 } else { tick.dt };
        match looped {
            Some([start, end]) if next >= end => {
                self.played.teleport(start + (next - start) % (end - start).max(1e-4))
            }
            _ => *self.played.edit(tick) = next.min(self.seconds),
        }
        tick.sound.bus(Bus::EFFECTS).paused(self.is_paused);
        let voice = tick.sound.keep((), self.sound);
        let voice = if looped.is_some() { voice } else { voice.once() };
        if let Some(time) = seek {
            voice.seek(time);
        }
    }

    pub fn draw(&self, frame: &mut Frame) {
        let Some(outline) = frame.asset(self.outline) else { return };
        let played = frame.blend(&self.played) / self.seconds;
        let mut canvas = frame.canvas();
        let area = Rect::centered(Vec2::ZERO, canvas.bounds().size() * AREA);
        for (side, bars) in outline.0.iter().enumerate() {
            let cell = area.size() / vec2(bars.len() as f32, outline.0.len() as f32);
            let middle = area.max.y - cell.y * (side as f32 + 0.5);
            let height = |sample: f32| middle + sample.clamp(-1.0, 1.0) * cell.y * 0.47;
            for (index, bar) in bars.iter().enumerate() {
                let left = area.min.x + cell.x * index as f32;
                let (min, max) = (vec2(left, height(bar.x) - 0.5), vec2(left + cell.x, height(bar.y) + 0.5));
                let is_played = (index as f32) < played * bars.len() as f32;
                canvas.rect(Rect { min, max }).color(if is_played { PLAYED } else { UNPLAYED });
            }
        }
        if let Some(looped) = self.looped {
            let [start, end] = looped.map(|time| area.min.x + area.size().x * time / self.seconds);
            let corners = [
                vec2(start, area.min.y),
                vec2(start, area.max.y),
                vec2(end, area.max.y),
                vec2(end, area.min.y),
            ];
            for side in corners.windows(2) {
                canvas.line(side[0], side[1], 2.0).color(LOOP);
            }
        }
        let x = area.min.x + area.size().x * played;
        canvas.line(vec2(x, area.min.y), vec2(x, area.max.y), 1.5);
    }
}
