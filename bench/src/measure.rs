//! Times frames, and reads the process's CPU time and memory.

use std::{fs, path::PathBuf, time::Instant};

use fusee::{json::json, prelude::*};

use crate::Request;

const WARM_UP_FRAMES: u32 = 60;
const IDLE_FRAMES: u32 = 300;

pub struct Stopwatch(Instant);

impl Stopwatch {
    #[expect(clippy::disallowed_methods, reason = "a benchmark measures the wall clock")]
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn milliseconds(&self) -> f64 {
        self.0.elapsed().as_secs_f64() * 1e3
    }
}

/// Does some work, and returns the milliseconds that it took.
pub fn timed(work: impl FnOnce() -> Result) -> Result<f64> {
    let stopwatch = Stopwatch::start();
    work().map(|()| stopwatch.milliseconds())
}

/// The value that this share of them do not exceed.
pub fn percentile(values: &mut [f64], share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get((values.len() as f64 * share) as usize).or(values.last()).copied().unwrap_or_default()
}

/// Times a scene's frames. A frame is one tick and one draw, through the same runner as any game's.
pub fn time_frames<G: Application>(request: &Request) -> Result<fusee::json::Value> {
    time_drawing(request, &mut start::<G>(request, Config::new(request.scene), &[])?, Harness::draw)
}

/// Times frames that do not wait for streaming, and also reports the main thread's time and the GPU's memory.
pub fn time_streaming<G: Application>(request: &Request) -> Result<(fusee::json::Value, Harness<G>)> {
    let mut game = start(request, Config::new(request.scene), &[])?;
    let mut report = time_drawing(request, &mut game, Harness::draw_live)?;
    let [tick_ms, draw_ms] = time_main_thread(&mut game, Harness::draw_live)?;
    report["main_thread_ms"] = json!(tick_ms + draw_ms);
    report["resident_mb"] = json!(game.renderer()?.counts().resident_bytes >> 20);
    Ok((report, game))
}

/// The mean milliseconds of a tick and of a draw. With the GPU idle, they take only the main thread's own time.
pub fn time_main_thread<G: Application>(
    game: &mut Harness<G>,
    mut draw: impl FnMut(&mut Harness<G>) -> Result,
) -> Result<[f64; 2]> {
    let mut sums = [0.0; 2];
    for _ in 0..IDLE_FRAMES {
        game.renderer()?.wait_for_gpu()?;
        sums[0] += timed(|| game.tick())?;
        sums[1] += timed(|| draw(game))?;
    }
    Ok(sums.map(|sum| sum / f64::from(IDLE_FRAMES)))
}

/// Starts a scene with the settings that all scenes share. `own` is further flags for the game.
pub fn start<G: Application>(request: &Request, config: Config, own: &[&str]) -> Result<Harness<G>> {
    let Request { count, flags, .. } = *request;
    let size = flags.get_one::<String>("size").ok_or("no size")?;
    let plain = if flags.get_flag("defaults") {
        &[][..]
    } else {
        &["render.msaa", "render.bloom", "render.global_illumination", "render.occlusion"]
    };
    let config = plain.iter().fold(config, |config, key| config.set(key, false));
    let config = config
        .flag(Flag::value("count", "N", ""))
        .flag(Flag::value("model", "FILE", ""))
        .flag(Flag::value("with", "NAME", ""));
    let mut arguments = vec!["--size".into(), size.clone(), format!("--count={count}")];
    arguments.extend(own.iter().map(|&flag| flag.into()));
    for flag in ["model", "set", "with"] {
        let values = flags.get_many::<String>(flag).unwrap_or_default();
        arguments.extend(values.map(|value| format!("--{flag}={value}")));
    }
    Harness::new(config.cache_in_harness().arguments(arguments))
}

pub fn time_drawing<G: Application>(
    request: &Request,
    game: &mut Harness<G>,
    mut draw: impl FnMut(&mut Harness<G>) -> Result,
) -> Result<fusee::json::Value> {
    let Request { scene, count, flags, .. } = *request;
    game.draw()?;
    game.renderer()?.wait_for_gpu()?;
    let first_frame_ms = request.since_main.milliseconds();

    let mut frame = || timed(|| game.tick().and_then(|()| draw(game)));
    (0..WARM_UP_FRAMES).try_for_each(|_| frame().map(drop))?;
    let cpu_before = cpu_milliseconds();
    let mut times =
        (0..*flags.get_one("frames").unwrap_or(&1_u32)).map(|_| frame()).collect::<Result<Vec<_>>>()?;
    let cpu = cpu_milliseconds().zip(cpu_before).map(|(after, before)| after - before);
    times.sort_by(f64::total_cmp);
    let mut report = json!({
        "engine": concat!("fusee ", env!("CARGO_PKG_VERSION")),
        "adapter": game.renderer()?.adapter().name,
        "scene": scene,
        "count": count,
        "frame_ms": times.iter().sum::<f64>() / times.len() as f64,
        "p99_ms": times[times.len() * 99 / 100],
        "median_ms": times[times.len() / 2],
        "worst_ms": times.last(),
        "cpu_ms": cpu.map(|cpu| cpu / times.len() as f64),
        "peak_mb": peak_mebibytes(),
        "first_frame_ms": first_frame_ms,
    });
    let memory = game.renderer()?.device().generate_allocator_report();
    report["gpu_mb"] =
        json!(memory.map(|it| [it.total_allocated_bytes >> 20, it.total_reserved_bytes >> 20]));
    let counts = game.renderer()?.counts();
    (report["draws"], report["triangles"]) =
        (json!(counts.draws), json!([counts.triangles, counts.shadow_triangles]));
    if let Some(path) = flags.get_one::<PathBuf>("screenshot") {
        game.renderer()?.last_picture()?.save(path)?;
    }
    if flags.get_flag("passes") {
        report["tick_and_draw_ms"] = json!(time_main_thread(game, &mut draw)?);
        report["passes_ms"] = time_passes(game, draw)?;
    }
    Ok(report)
}

/// Returns each render pass's time on the GPU. Timestamp queries answer a few frames late.
fn time_passes<G: Application>(
    game: &mut Harness<G>,
    mut draw: impl FnMut(&mut Harness<G>) -> Result,
) -> Result<fusee::json::Value> {
    game.run("set debug.overlay on")?;
    (0..10).try_for_each(|_| game.tick().and_then(|()| draw(game)))?;
    Ok(game.renderer()?.pass_times().into_iter().collect())
}

/// User and system time of all threads, which Linux counts in units of 10 ms. `None` elsewhere.
pub fn cpu_milliseconds() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/stat").ok()?;
    let fields = status.rsplit_once(") ")?.1.split(' ').skip(11).take(2);
    fields.map(|units| Some(units.parse::<f64>().ok()? * 10.0)).sum()
}

/// Returns the peak resident memory, or the current figure where the kernel keeps no peak.
pub fn peak_mebibytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let field = |name| status.lines().find_map(|line| line.strip_prefix(name));
    Some(field("VmHWM:").or(field("VmRSS:"))?.trim().trim_end_matches(" kB").parse::<f64>().ok()? / 1024.0)
}
