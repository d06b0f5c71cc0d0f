use std::path::Path;

use fusee::{jobs::Workers, prelude::*};

use crate::file_kind::{FileKind, ReadOptions};

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Facts {
    Model {
        triangles: usize,
        bounds: Aabb,
        materials: usize,
        joints: usize,
        clips: Vec<Clip>,
    },
    Image {
        width: u32,
        height: u32,
    },
    Sound {
        sample_rate: u32,
        channels: usize,
        frames: u64,
        rms: f32,
        r#loop: Option<[u64; 2]>,
    },
    Map {
        orientation: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        levels: Option<usize>,
        layers: usize,
        tiles: usize,
        objects: usize,
        width: u32,
        height: u32,
    },
    Sheet {
        width: u32,
        height: u32,
        frames: usize,
        tags: usize,
        animations: Vec<Clip>,
        slices: Vec<String>,
    },
    Heightmap {
        width: u32,
        height: u32,
        min: f32,
        max: f32,
        voids: usize,
        spacing: Option<Vec2>,
    },
}

#[derive(Serialize)]
pub struct Clip {
    name: String,
    seconds: f32,
}

impl Clip {
    fn describe(&self) -> String {
        format!("  {:6.2} s  {:?}", self.seconds, self.name)
    }
}

/// What `--json` prints.
#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    facts: &'a Facts,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    missing: Vec<String>,
}

/// Prints what could be read of a file, and then fails if anything was wrong with it.
pub fn run(path: &Path, reading: ReadOptions, as_json: bool) -> Result {
    let workers = Workers::start(Workers::usual_count())?;
    let assets = Assets::with_cache("", workers.jobs().clone(), fusee::cache_folder());
    let facts = Facts::read(path, reading, &assets)?;
    let report = Report { facts: &facts, missing: assets.missing() };
    let text = if as_json { fusee::json::to_string(&report)? } else { facts.describe() };
    fusee::files::print_line(&text)?;
    if !as_json
        && matches!(facts, Facts::Model { .. })
        && let Ok(model) = assets.try_get(assets.load(path))
    {
        fusee::files::print_line(&crate::outline::of_model(&model).join("\n"))?;
    }
    let faults = assets.faults();
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

impl Facts {
    fn read(path: &Path, reading: ReadOptions, assets: &Assets) -> Result<Self> {
        Ok(match reading.kind_of(path)? {
            FileKind::Heightmap => {
                let handle =
                    reading.raw_heights(path).map_or_else(|| assets.load(path), |raw| assets.generate(raw));
                Self::of_heightmap(&*assets.try_get(handle)?)
            }
            FileKind::Model => match assets.try_get(assets.load::<Model>(path)) {
                Ok(model) => Self::of_model(&model),
                Err(error) if assets.missing().is_empty() => return Err(error),
                // Without one of its buffers, nothing of a glTF file is drawn.
                Err(_) => Self::Model {
                    triangles: 0,
                    bounds: Aabb::around([Vec3::ZERO]),
                    materials: 0,
                    joints: 0,
                    clips: Vec::new(),
                },
            },
            FileKind::Map => Self::of_map(&*assets.try_get(assets.load(path))?),
            FileKind::Image => {
                let UVec2 { x: width, y: height } = Image::read_size(path)?;
                Self::Image { width, height }
            }
            FileKind::Sheet => Self::of_sheet(&*assets.try_get(assets.load(path))?),
            FileKind::Sound => Self::of_sound(&*assets.try_get(assets.load(path))?),
        })
    }

    pub fn of_model(model: &Model) -> Self {
        let clips = model.clips.iter().map(|clip| Clip { name: clip.name.clone(), seconds: clip.seconds });
        Self::Model {
            triangles: model.triangles,
            bounds: if model.bounds.is_empty() { Aabb::around([Vec3::ZERO]) } else { model.bounds },
            materials: model.materials.len(),
            joints: model.joints,
            clips: clips.collect(),
        }
    }

    pub fn of_image(image: &Image) -> Self {
        Self::Image { width: image.size().x, height: image.size().y }
    }

    pub fn of_sound(sound: &Sound) -> Self {
        let (sample_rate, channels) = (sound.sample_rate(), sound.channels());
        let r#loop = sound.loop_points().map(|frames| [frames.start, frames.end]);
        Self::Sound { sample_rate, channels, frames: sound.frames(), rms: sound.rms(), r#loop }
    }

    pub fn of_map(map: &TileMap) -> Self {
        let UVec2 { x: width, y: height } = map.bounds().size().as_uvec2();
        let tile_layers = map.layers.iter().filter_map(|layer| layer.cells());
        Self::Map {
            orientation: map.grid.orientation.name(),
            levels: (!map.levels.is_empty()).then_some(map.levels.len()),
            layers: map.layers.len(),
            tiles: tile_layers.map(|cells| cells.iter().count()).sum(),
            objects: map.objects().count(),
            width,
            height,
        }
    }

    pub fn of_sheet(sheet: &Sheet) -> Self {
        let UVec2 { x: width, y: height } = sheet.frames()[0].picture.size;
        let named = sheet.animations().iter().filter(|tag| tag.name() != Sheet::ALL);
        Self::Sheet {
            width,
            height,
            frames: sheet.frames().len(),
            tags: sheet.tags().len(),
            animations: named.map(|tag| Clip { name: tag.name().into(), seconds: tag.seconds() }).collect(),
            slices: sheet.slices().iter().map(|slice| slice.name.clone()).collect(),
        }
    }

    pub fn of_heightmap(heightmap: &Heightmap) -> Self {
        let (UVec2 { x: width, y: height }, (min, max)) = (heightmap.size(), heightmap.range().into_inner());
        Self::Heightmap { width, height, min, max, voids: heightmap.voids(), spacing: heightmap.spacing() }
    }

    /// The main facts, on one line.
    pub fn summary(&self) -> String {
        match self {
            Self::Model { triangles, bounds, .. } => {
                let [x, y, z] = bounds.size().to_array();
                let digits = if bounds.size().max_element() < 0.1 { 4 } else { 2 };
                format!("model of {triangles} triangles, {x:.digits$} × {y:.digits$} × {z:.digits$} m")
            }
            Self::Sound { sample_rate, channels, frames, rms, r#loop } => {
                let seconds = *frames as f64 / f64::from(*sample_rate);
                let plural = if *channels == 1 { "" } else { "s" };
                let looped = r#loop.map(|[start, end]| format!(", looping from frame {start} to {end}"));
                let looped = looped.unwrap_or_default();
                format!(
                    "sound of {seconds:.2} s, {channels} channel{plural} at {sample_rate} Hz, RMS {rms:.3}{looped}"
                )
            }
            Self::Map { orientation, levels, layers, tiles, objects, width, height } => {
                let levels = match levels {
                    Some(count @ 2..) => format!("{count} levels, "),
                    _ => String::new(),
                };
                format!(
                    "{orientation} map of {width} × {height} pixels: {levels}{layers} layers, {tiles} tiles, {objects} objects"
                )
            }
            Self::Image { width, height } => format!("image of {width} × {height} pixels"),
            Self::Sheet { width, height, frames, tags, slices, .. } => {
                format!(
                    "sheet of {width} × {height} pixels: {frames} frames, {tags} tags, {} slices",
                    slices.len()
                )
            }
            Self::Heightmap { width, height, min, max, voids, spacing } => {
                let apart =
                    spacing.map(|Vec2 { x, y }| format!(", {x:.2} × {y:.2} m apart")).unwrap_or_default();
                format!(
                    "heightmap of {width} × {height} samples{apart}, from {min} to {max}, with {voids} voids"
                )
            }
        }
    }

    fn describe(&self) -> String {
        let mut lines = vec![self.summary()];
        if let Self::Model { bounds, materials, joints, clips, .. } = self {
            lines.push(format!("bounds     {:.3} to {:.3}", bounds.min, bounds.max));
            lines.push(format!("materials  {materials}\njoints     {joints}\nclips      {}", clips.len()));
            lines.extend(clips.iter().map(Clip::describe));
        }
        if let Self::Sheet { animations, slices, .. } = self {
            lines.extend(animations.iter().map(Clip::describe));
            lines.extend(slices.iter().map(|name| format!("     slice  {name:?}")));
        }
        lines.join("\n")
    }
}
