use std::collections::VecDeque;

use fusee_render::Renderer;
use fusee_sim::Runner;

use super::panel::Panel;
use crate::profiler;

const FRAMES_IN_GRAPH: usize = 115;
/// Figures are means over this many seconds, so that they can be read.
const REFRESH: f32 = 0.5;

#[derive(Default)]
pub struct Figures {
    was_shown: bool,
    frame_times: VecDeque<f32>,
    /// Frames and seconds since the means were taken.
    since: (u32, f32),
    frame_mean: f32,
    scope_means: Vec<(&'static str, f32)>,
    process_mebibytes: Option<u64>,
}

impl Figures {
    /// True if the overlay has just come or gone.
    pub fn note_frame(&mut self, elapsed: f32, shown: bool) -> bool {
        if self.frame_times.len() == FRAMES_IN_GRAPH {
            self.frame_times.pop_front();
        }
        self.frame_times.push_back(elapsed);
        self.since = if shown { (self.since.0 + 1, self.since.1 + elapsed) } else { (0, 0.0) };
        if self.since.1 >= REFRESH {
            let (frames, seconds) = std::mem::take(&mut self.since);
            self.frame_mean = seconds / frames as f32;
            self.scope_means = profiler::take_totals()
                .into_iter()
                .map(|(name, total)| (name, total as f32 / frames as f32))
                .collect();
            self.process_mebibytes = process_mebibytes();
        }
        std::mem::replace(&mut self.was_shown, shown) != shown
    }

    pub fn fill(&self, panel: &mut Panel, runner: &Runner, renderer: Option<&Renderer>, asset_bytes: usize) {
        let milliseconds = |seconds: f32| format!("{:.2} ms", seconds * 1e3);
        let mebibytes = |bytes: u64| format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20));
        panel.figure("frame", milliseconds(self.frame_mean));
        let missing = std::iter::repeat_n(0.0, FRAMES_IN_GRAPH - self.frame_times.len());
        panel.graph(missing.chain(self.frame_times.iter().map(|seconds| seconds * 60.0)).collect());
        panel.figure("tick", runner.tick());

        panel.heading("CPU, a frame");
        self.scope_means.iter().for_each(|&(name, seconds)| panel.figure(name, milliseconds(seconds)));
        panel.heading("GPU, a frame");
        renderer
            .iter()
            .flat_map(|renderer| renderer.pass_times())
            .for_each(|(name, time)| panel.figure(name, milliseconds(time / 1e3)));
        let counts = renderer.map(Renderer::counts).unwrap_or_default();
        panel.figure("draws", counts.draws);
        panel.figure("meshes in view", counts.instances);

        panel.heading("Memory");
        self.process_mebibytes.iter().for_each(|process| panel.figure("process", mebibytes(process << 20)));
        panel.figure("assets", mebibytes(asset_bytes as u64));
        panel.figure("history", mebibytes(runner.history_bytes() as u64));
        panel.figure("assets on the GPU", mebibytes(counts.resident_bytes));

        let jobs = runner.assets().jobs();
        panel.heading("Jobs");
        panel.figure("executing", format_args!("{} of {}", jobs.executing(), jobs.workers()));
        panel.figure("queued", jobs.queued());
    }
}

/// Only Linux tells it without a library.
fn process_mebibytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim().trim_end_matches(" kB");
    Some(kibibytes.parse::<u64>().ok()? >> 10)
}
