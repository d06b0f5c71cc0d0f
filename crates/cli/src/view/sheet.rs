//! Plays the tags of a sprite sheet.

use std::ffi::OsString;

use fusee::{
    assets::{SheetTag, WhichFrame},
    prelude::*,
};

use super::{
    FAINT,
    flags::ViewOptions,
    picture::{bare_file, fitting, steer},
};
use crate::file_kind::FileKind;

const CHOSEN: Color = Color::hex(0xffd479);
/// A list with more rows than this scrolls.
const ROWS: usize = 18;

#[derive(Serialize, Deserialize)]
pub struct SheetView {
    sheet: Handle<Sheet>,
    /// The tag that was chosen. With none, all frames play, or a bare picture shows the first.
    pub tag: Option<String>,
    seconds: f32,
    is_paused: bool,
    /// The frame that the arrow keys have stepped to.
    held: Option<usize>,
    bounds: Rect,
    camera: Smooth<Camera2d>,
}

impl SheetView {
    pub fn bind(setup: &mut Setup<impl Application>) {
        setup.input.bind("next_frame", [Key::Right]);
        setup.input.bind("previous_frame", [Key::Left]);
    }

    pub fn new(handle: Handle<Sheet>, sheet: &Sheet, wishes: &ViewOptions, view: View) -> Result<Self> {
        let find = |wanted: &String| {
            let numbered = wanted.parse().ok().and_then(|index: usize| sheet.animations().get(index));
            sheet.tag(wanted).or_else(|error| numbered.ok_or(error)).map(|tag| tag.name().to_owned())
        };
        let tag = wishes.clip.as_ref().map(find).transpose()?;
        let first = sheet.frames()[0].picture;
        let all = sheet.frames().iter().map(|frame| frame.picture.bounds());
        let around = all.fold(first.bounds(), |a, b| Rect { min: a.min.min(b.min), max: a.max.max(b.max) });
        let bounds = if view.size == first.size { first.bounds() } else { around };
        Ok(Self {
            sheet: handle,
            tag: tag.or(wishes.time.map(|_| Sheet::ALL.into())),
            seconds: wishes.time.unwrap_or(0.0),
            is_paused: wishes.time.is_some(),
            held: None,
            bounds,
            camera: Smooth::new(framing(bounds, view)),
        })
    }

    pub fn tick(&mut self, tick: &Tick) {
        steer(&mut self.camera, framing(self.bounds, tick.input.view()), tick);
        let sheet = tick.assets.get(self.sheet);
        let step = |next: &'static str, previous: &'static str, from: usize, count: usize| {
            let step = usize::from(tick.input.pressed(next))
                + usize::from(tick.input.pressed(previous)) * (count - 1);
            (step > 0).then(|| (from + step) % count)
        };
        let tags = sheet.animations();
        if let Some(row) = step("next_clip", "previous_clip", self.row(&sheet), tags.len()) {
            (self.tag, self.seconds) = (Some(tags[row].name().into()), 0.0);
            (self.held, self.is_paused) = (None, false);
        }
        if let Some(number) = step("next_frame", "previous_frame", self.number(&sheet), sheet.frames().len())
        {
            (self.held, self.is_paused) = (Some(number), true);
        }
        if tick.input.pressed("pause_clip") {
            (self.held, self.is_paused) = (None, !self.is_paused);
        }
        if !self.is_paused {
            // A tag that ends starts again, so that it can be watched.
            self.seconds = (self.seconds + tick.dt) % tags[self.row(&sheet)].seconds();
        }
    }

    pub fn draw(&self, frame: &mut Frame, transparent: bool) {
        let Some(sheet) = frame.asset(self.sheet) else { return };
        let is_still = transparent && self.tag.is_none() && self.held.is_none();
        let number = if is_still { 0 } else { self.number(&sheet) };
        let (camera, picture) = (frame.blend(&self.camera), sheet.frames()[number].picture);
        let mut canvas = frame.canvas_through(&Camera2d { pixel_art: camera.zoom > 1.0, ..camera });
        if !transparent {
            canvas.rect(picture.bounds()).color(Color::hex(0x808080));
        }
        canvas.sheet(self.sheet, WhichFrame::Number(number), Vec2::ZERO);
        if transparent {
            return;
        }
        let pixel = 1.0 / camera.zoom;
        for slice in sheet.slices() {
            let Some(key) = slice.key_at(number) else { continue };
            let placed = key.placed(&picture);
            for rect in [Some(placed.rect), placed.center].into_iter().flatten() {
                canvas.rect(rect).outline(1.5 * pixel).color(CHOSEN);
            }
            let corner = placed.rect.at(Anchor::TOP_LEFT);
            canvas.text(&slice.name, corner).anchor(Anchor::BOTTOM_LEFT).size(13.0 * pixel).color(CHOSEN);
        }
        canvas.circle(Vec2::ZERO, 4.0 * pixel).outline(1.5 * pixel);
        self.draw_list(&mut frame.overlay(), &sheet, number);
    }

    fn draw_list(&self, canvas: &mut Canvas, sheet: &Sheet, number: usize) {
        let (tags, current) = (sheet.animations(), self.row(sheet));
        let mut place = canvas.bounds().grown(-16.0).at(Anchor::TOP_RIGHT);
        let mut line = |text: std::fmt::Arguments, color: Color| {
            canvas.text(text, place).anchor(Anchor::TOP_RIGHT).size(14.0).color(color);
            place.y -= 20.0;
        };
        let shown = &sheet.frames()[number];
        line(format_args!("frame {:?}, {:.0} ms", shown.name, shown.seconds * 1000.0), Color::WHITE);
        let first = current.saturating_sub(ROWS / 2).min(tags.len().saturating_sub(ROWS));
        for (row, tag) in tags.iter().enumerate().skip(first).take(ROWS) {
            let name = if tag.name() == Sheet::ALL { "all frames" } else { tag.name() };
            line(format_args!("{name}  {:.2} s", tag.seconds()), if row == current { CHOSEN } else { FAINT });
        }
    }

    /// The playing tag's place among the sheet's animations, of which the last has all frames.
    fn row(&self, sheet: &Sheet) -> usize {
        let mut names = sheet.animations().iter().map(SheetTag::name);
        names.position(|name| Some(name) == self.tag.as_deref()).unwrap_or(sheet.animations().len() - 1)
    }

    fn number(&self, sheet: &Sheet) -> usize {
        let held = self.held.filter(|&number| number < sheet.frames().len());
        held.unwrap_or_else(|| sheet.animations()[self.row(sheet)].frame_at(self.seconds))
    }
}

fn framing(bounds: Rect, view: View) -> Camera2d {
    fitting(bounds.size().round().as_uvec2().max(UVec2::ONE), view).at(bounds.center())
}

/// If the command line asks for a bare picture of a sheet, the size of its first frame.
pub fn picture_size(arguments: &[OsString]) -> Option<UVec2> {
    let path = bare_file(arguments, |path| matches!(FileKind::of(path), Ok(FileKind::Sheet)))?;
    let assets = Assets::default();
    Some(assets.try_get(assets.load::<Sheet>(path)).ok()?.frames()[0].picture.size)
}
