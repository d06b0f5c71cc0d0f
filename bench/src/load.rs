//! Times the loading of a file, and for a model also its first frame.

use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use fusee::{
    UsageError,
    assets::{FromFile, holds_sheet},
    jobs::Workers,
    json::{Value, json},
    prelude::*,
    terrain::Heightmap,
};

use crate::{
    Request,
    measure::{Stopwatch, peak_mebibytes, start},
};

pub fn measure(request: &Request) -> Result<Value> {
    let flags = request.flags;
    let file = flags.get_one::<PathBuf>("FILE").ok_or_else(|| UsageError("load needs a FILE".into()))?;
    let asked = flags.get_one::<u16>("threads").map(|&threads| usize::from(threads));
    let threads = asked.unwrap_or_else(|| Workers::usual_count() + 1);
    let config = Config::new("load").cache_in_harness().flag(Flag::value("file", "FILE", ""));
    let own = [format!("--file={}", file.display()), format!("--workers={}", threads - 1)];
    let mut game = start::<Loading>(request, config, &[&own[0], &own[1]])?;

    let &Loading { seconds, before_mb, model } = game.state();
    let mut report = json!({"file": file, "threads": threads, "seconds": seconds});
    if let Some((_, _, triangles)) = model {
        let bytes =
            peak_mebibytes().zip(before_mb).map(|(peak, before)| (peak - before) * f64::from(1 << 20));
        report["triangles"] = json!(triangles);
        report["bytes_per_triangle"] = json!(bytes.map(|bytes| (bytes / triangles as f64).round()));
    }
    if flags.get_flag("draw") {
        model.ok_or_else(|| UsageError("--draw needs a model".into()))?;
        game.draw()?;
        game.renderer()?.wait_for_gpu()?;
        report["first_frame_ms"] = json!(request.since_main.milliseconds());
        report["adapter"] = json!(game.renderer()?.adapter().name);
    }
    report["peak_mb"] = json!(peak_mebibytes());
    if let Some(path) = flags.get_one::<PathBuf>("screenshot") {
        game.picture()?.save(path)?;
    }
    drop(game);
    if asked.is_none() {
        report["one_thread"] = on_one_thread()?;
    }
    Ok(report)
}

/// Measures again in a new process, since the peak of memory is a whole process's.
fn on_one_thread() -> Result<Value> {
    let mut command = Command::new(env::current_exe()?);
    let output = command.args(env::args_os().skip(1)).arg("--threads=1").stderr(Stdio::inherit()).output()?;
    fusee::json::from_slice(&output.stdout).map_err(|_| "the run on one thread failed".into())
}

/// A game that waits for one file as it starts.
#[derive(Serialize, Deserialize)]
struct Loading {
    seconds: f64,
    before_mb: Option<f64>,
    /// If the file is a model: its handle, its bounds and its triangles.
    model: Option<(Handle<Model>, Aabb, usize)>,
}

impl Application for Loading {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let file: String = setup.flags.get("file")?.unwrap_or_default();
        let (path, assets) = (&std::path::absolute(file)?, &mut setup.assets);
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_sheet = path.is_dir() || matches!(&*extension, "json" | "gif") && holds_sheet(path);
        let (before_mb, stopwatch, mut model) = (peak_mebibytes(), Stopwatch::start(), None);
        match &*extension {
            _ if is_sheet => wait_for::<Sheet>(path, assets)?,
            "ase" | "aseprite" => wait_for::<Sheet>(path, assets)?,
            "gltf" | "glb" | "fbx" | "obj" | "ply" | "stl" => {
                let handle = assets.load::<Model>(path);
                let loaded = assets.try_get(handle)?;
                model = Some((handle, loaded.bounds, loaded.triangles));
            }
            "hdr" | "exr" => wait_for::<Panorama>(path, assets)?,
            "wav" | "ogg" | "oga" | "opus" | "flac" | "mp3" | "mp2" | "aif" | "aiff" | "aifc" | "m4a"
            | "aac" => {
                wait_for::<Sound>(path, assets)?;
            }
            "tmx" | "tmj" | "json" | "ldtk" | "ldtkl" => wait_for::<TileMap>(path, assets)?,
            "hgt" | "tif" | "tiff" | "raw" | "r16" | "zip" | "gz" => wait_for::<Heightmap>(path, assets)?,
            "ttf" | "otf" | "ttc" | "fnt" => wait_for::<Font>(path, assets)?,
            "wgsl" => wait_for::<Shader>(path, assets)?,
            "cube" => wait_for::<ColorTable>(path, assets)?,
            _ => wait_for::<Image>(path, assets)?,
        }
        Ok(Self { seconds: stopwatch.milliseconds() / 1e3, before_mb, model })
    }

    fn draw(&self, frame: &mut Frame) {
        let Some((model, bounds, _)) = self.model else { return };
        // From this far, the sphere around the bounds is in view.
        let eye = bounds.center() + vec3(0.5, 0.5, 0.8) * bounds.size().length().max(0.01);
        frame.stage(&Camera3d::looking_at(eye, bounds.center())).model(model, Vec3::ZERO);
    }
}

fn wait_for<T: FromFile>(path: &Path, assets: &mut Loader) -> Result {
    let handle = assets.load::<T>(path);
    assets.try_get(handle).map(drop)
}
