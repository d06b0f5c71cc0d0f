//! `fusee view`: a Fusee game that shows one file.

mod flags;
mod landscape;
mod map;
mod model;
mod picture;
mod playback;
mod sheet;
mod sound;
mod studio;
#[cfg(test)]
mod tests;

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use fusee::prelude::*;

use self::{
    flags::ViewOptions, landscape::LandscapeView, map::MapView, model::ModelView, picture::PictureView,
    sheet::SheetView, sound::SoundView,
};
use crate::{
    file_kind::{FileKind, ReadOptions},
    inspect::Facts,
};

pub const ABOUT: &str = "Shows a model, a tile map, a sprite sheet, a heightmap, an image or a sound";

const FAINT: Color = Color::hex(0xaab2c5);

pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments: Vec<_> = arguments.into_iter().collect();
    let config = map::picture_size(&arguments)
        .or_else(|| sheet::picture_size(&arguments))
        .map_or_else(config, |size| config().size(size.x, size.y));
    let config = picture::pixel_for_pixel(config, &arguments);
    fusee::run::<Viewer>(config.arguments(arguments))
}

fn config() -> Config {
    let config = Config::new("fusee view")
        .about(ABOUT)
        .assets("")
        .flag(Flag::positional("file", "A model, a tile map, a heightmap, an image or a sound"))
        .flag(Flag::switch("transparent", "No background or captions; alpha is coverage"));
    flags::ALL.into_iter().fold(config, Config::flag)
}

#[derive(Serialize, Deserialize)]
enum Shown {
    Model(Box<ModelView>),
    Picture(PictureView),
    Sound(SoundView),
    Map(MapView),
    Sheet(SheetView),
    Landscape(Box<LandscapeView>),
}

#[derive(Serialize, Deserialize)]
struct Viewer {
    shown: Shown,
    name: String,
    summary: String,
    /// Why the last file that was dropped is not shown as it should be.
    complaint: Option<String>,
    transparent: bool,
    wishes: ViewOptions,
}

#[derive(Deserialize)]
struct Open {
    file: PathBuf,
}

impl Application for Viewer {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.input.bind("reset", [Key::F, Key::Home]);
        setup.input.bind("quit", [Key::Escape]);
        ModelView::bind(setup);
        SheetView::bind(setup);
        setup.assets.register::<studio::Room>();
        setup.assets.register::<sound::OutlineOf>();
        setup.command("open", "Shows another file.", |viewer, tick, Open { file }| {
            viewer.replace(&file, tick)
        });
        setup.subscribe(|viewer, tick, FileDropped(path)| {
            viewer.complaint = viewer.replace(Path::new(path), tick).err().map(|error| error.to_string());
        });
        let wishes = ViewOptions::from_flags(setup.flags, &mut setup.assets)?;
        let file: PathBuf = setup.flags.get("file")?.unwrap_or_default();
        Ok(Self {
            transparent: setup.flags.has("transparent"),
            ..Self::open(&file, flags::reading(setup.flags)?, wishes, &mut setup.assets, setup.view)?
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        match &mut self.shown {
            Shown::Model(model) => model.tick(tick),
            Shown::Picture(picture) => picture.tick(tick),
            Shown::Sound(sound) => sound.tick(tick),
            Shown::Map(map) => map.tick(tick),
            Shown::Sheet(sheet) => sheet.tick(tick),
            Shown::Landscape(landscape) => landscape.tick(tick),
        }
        if tick.input.pressed("quit") {
            tick.quit();
        }
    }

    fn draw(&self, frame: &mut Frame) {
        frame.background = Color::TRANSPARENT;
        if !self.transparent {
            backdrop(frame);
            self.captions(&mut frame.overlay());
        }
        match &self.shown {
            Shown::Model(model) => model.draw(frame, self.transparent),
            Shown::Picture(picture) => picture.draw(frame, self.transparent),
            Shown::Sound(sound) => sound.draw(frame),
            Shown::Map(map) => map.draw(frame, self.transparent),
            Shown::Sheet(sheet) => sheet.draw(frame, self.transparent),
            Shown::Landscape(landscape) => landscape.draw(frame, self.transparent),
        }
    }

    fn status(&self, status: &mut Status) {
        status.add("file", &self.name);
        status.add("summary", &self.summary);
        if let Shown::Sheet(sheet) = &self.shown {
            status.add("tag", &sheet.tag);
        }
        if let Shown::Model(model) = &self.shown {
            status.add("clip", model.playback.clip);
        }
    }
}

impl Viewer {
    fn open(
        path: &Path,
        reading: ReadOptions,
        mut wishes: ViewOptions,
        assets: &mut Loader,
        view: View,
    ) -> Result<Self> {
        let (shown, facts) = match reading.kind_of(path)? {
            FileKind::Heightmap => {
                let handle = match reading.raw_heights(path) {
                    Some(raw) => assets.generate(raw),
                    None => assets.load(path),
                };
                let landscape = LandscapeView::new(handle, wishes.clone(), assets, view)?;
                (Shown::Landscape(Box::new(landscape)), Facts::of_heightmap(&assets.get(handle)))
            }
            FileKind::Model => {
                let handle = wishes.edited(assets.load(path), assets)?;
                let handle = playback::with_clips(handle, &mut wishes, assets)?;
                let model = assets.try_get(handle)?;
                let shown = ModelView::new(handle, wishes.clone(), assets, view).about(path.display())?;
                (Shown::Model(Box::new(shown)), Facts::of_model(&model))
            }
            FileKind::Sheet => {
                let handle = assets.load(path);
                let sheet = assets.try_get(handle)?;
                (Shown::Sheet(SheetView::new(handle, &sheet, &wishes, view)?), Facts::of_sheet(&sheet))
            }
            FileKind::Sound => {
                let handle = assets.load(path);
                let sound = assets.try_get(handle)?;
                (Shown::Sound(SoundView::new(handle, assets)), Facts::of_sound(&sound))
            }
            FileKind::Map => {
                let handle = assets.load(path);
                let handle = map::chosen(handle, &*assets.try_get(handle)?, wishes.level.as_deref())
                    .about(path.display())?;
                let map = assets.get(handle);
                (Shown::Map(MapView::new(handle, &map, view)), Facts::of_map(&map))
            }
            FileKind::Image => {
                let handle = assets.load(path);
                let image = assets.try_get(handle)?;
                let shown = PictureView::new(handle, image.size(), assets, view);
                (Shown::Picture(shown), Facts::of_image(&image))
            }
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { shown, name, summary: facts.summary(), complaint: None, transparent: false, wishes })
    }

    fn replace(&mut self, path: &Path, tick: &mut Tick) -> Result {
        let wishes = self.wishes.for_another_file();
        let opened = Self::open(path, ReadOptions::default(), wishes, &mut tick.assets, tick.input.view())?;
        *self = Self { transparent: self.transparent, ..opened };
        Ok(())
    }

    fn captions(&self, canvas: &mut Canvas) {
        let area = canvas.bounds().grown(-16.0);
        let corner = area.at(Anchor::TOP_LEFT);
        canvas.text(&self.name, corner).anchor(Anchor::TOP_LEFT).size(20.0);
        canvas.text(&self.summary, corner - Vec2::Y * 26.0).anchor(Anchor::TOP_LEFT).size(14.0).color(FAINT);
        let help = match self.shown {
            Shown::Model(_) => {
                "drag: turn · right drag: move · wheel: zoom · F: reset · up, down: clip · space: pause · V: view · C: camera · drop a file to open it"
            }
            Shown::Landscape(_) => {
                "drag: turn · right drag: move · wheel: zoom · F: reset · drop a file to open it"
            }
            Shown::Sheet(_) => {
                "drag: move · wheel: zoom · F: reset · up, down: tag · left, right: frame · space: pause · drop a file to open it"
            }
            Shown::Sound(_) => {
                "space: play or pause · click: seek · F: from the start · drop a file to open it"
            }
            Shown::Picture(_) | Shown::Map(_) => {
                "drag: move · wheel: zoom · F: reset · drop a file to open it"
            }
        };
        let (text, color) =
            self.complaint.as_deref().map_or((help, FAINT), |complaint| (complaint, Color::hex(0xff8a80)));
        let size = 14.0 * (area.size().x / TextStyle::new(14.0).measure(text).x).min(1.0);
        canvas.text(text, area.at(Anchor::BOTTOM_LEFT)).anchor(Anchor::BOTTOM_LEFT).size(size).color(color);
    }
}

fn backdrop(frame: &mut Frame) {
    // The gradient covers the background colour, but transmissive materials show it.
    frame.background = Color::hex(0x2c313f);
    let mut canvas = frame.canvas().layer(-1);
    let (top, bottom) = (Color::hex(0x3a4152), Color::hex(0x181b23));
    let vertex = |corner: Vec2| Vertex2d::new(corner, if corner.y > 0.0 { top } else { bottom });
    let corners = canvas.bounds().corners().map(vertex);
    canvas.triangles(&corners, &[0, 1, 2, 0, 2, 3]);
}
