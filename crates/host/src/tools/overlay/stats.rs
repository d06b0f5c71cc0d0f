//! The overlay's panel of frame times, memory and jobs.

use std::collections::VecDeque;

use fusee_draw::Anchor;
use fusee_math::{Color, vec2};
use fusee_render::Renderer;
use fusee_ui::{Skin, Widgets};

use super::style::{INSET, TRACK, heading, row};
use crate::{profiler, simulation::Simulation};

const FRAMES_IN_GRAPH: usize = 114;
const GRAPH_HEIGHT: f32 = 48.0;
/// Times are averaged over this many seconds, so that they can be read.
const REFRESH: f32 = 0.5;

#[derive(Default)]
pub struct Stats {
    was_shown: bool,
    frame_times: VecDeque<f32>,
    /// The frames and the seconds since the means were taken.
    since: (u32, f32),
    frame_mean: f32,
    scope_means: Vec<(&'static str, f32)>,
    process_mebibytes: Option<u64>,
}

impl Stats {
    /// Counts a frame, and keeps the profiler running for as long as the panel is shown.
    pub fn note_frame(&mut self, elapsed: f32, is_shown: bool) {
        if self.frame_times.len() == FRAMES_IN_GRAPH {
            self.frame_times.pop_front();
        }
        self.frame_times.push_back(elapsed);
        self.since = if is_shown { (self.since.0 + 1, self.since.1 + elapsed) } else { (0, 0.0) };
        if self.since.1 >= REFRESH {
            let (frames, seconds) = std::mem::take(&mut self.since);
            self.frame_mean = seconds / frames as f32;
            let totals = profiler::take_totals().into_iter();
            self.scope_means = totals.map(|(name, total)| (name, total as f32 / frames as f32)).collect();
            self.process_mebibytes = process_mebibytes();
        }
        if std::mem::replace(&mut self.was_shown, is_shown) != is_shown {
            profiler::watch(is_shown);
        }
    }

    pub fn show(&self, ui: &mut Widgets, sim: &Simulation, renderer: Option<&Renderer>) {
        let milliseconds = |seconds: f32| format!("{:.2} ms", seconds * 1e3);
        let mebibytes = |bytes: u64| format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20));
        row(ui, "frame", milliseconds(self.frame_mean));
        ui.row(|ui| {
            ui.space(INSET);
            self.show_graph(ui);
        });
        row(ui, "tick", sim.runner.tick());

        heading(ui, "CPU, a frame");
        for &(name, seconds) in &self.scope_means {
            row(ui, name, milliseconds(seconds));
        }
        heading(ui, "GPU, a frame");
        for (name, time) in renderer.map(Renderer::pass_times).unwrap_or_default() {
            row(ui, name, milliseconds(time / 1e3));
        }
        let counts = renderer.map(Renderer::counts).unwrap_or_default();
        row(ui, "draws", counts.draws);
        row(ui, "meshes in view", counts.instances);
        row(ui, "triangles", counts.triangles);
        row(ui, "in shadow maps", counts.shadow_triangles);
        row(ui, "render scale", format_args!("{:.2}", counts.scale));

        heading(ui, "Memory");
        if let Some(process) = self.process_mebibytes {
            row(ui, "process", mebibytes(process << 20));
        }
        row(ui, "assets", mebibytes(sim.asset_bytes as u64));
        row(ui, "history", mebibytes(sim.runner.history_bytes() as u64));
        row(ui, "assets on the GPU", mebibytes(counts.resident_bytes));

        let jobs = sim.runner.jobs();
        heading(ui, "Jobs");
        row(ui, "executing", format_args!("{} of {}", jobs.executing(), jobs.workers()));
        row(ui, "queued", jobs.queued());
    }

    /// Shows a bar for each recent frame. The line marks a frame at 60 Hz, and the top is three times as long.
    fn show_graph(&self, ui: &mut Widgets) {
        let block = |ui: &mut Widgets, color| ui.padding(0.0).skin(Skin::flat(color, 0.0)).panel(|_| {});
        ui.width(2.0 * FRAMES_IN_GRAPH as f32).padding(0.0).skin(Skin::flat(TRACK, 0.0)).panel(|ui| {
            ui.height(GRAPH_HEIGHT).align(Anchor::BOTTOM_RIGHT).row(|ui| {
                for seconds in &self.frame_times {
                    let periods = seconds * 60.0;
                    let color = match periods {
                        ..1.2 => 0x56d364,
                        ..2.2 => 0xf2cc60,
                        _ => 0xff7b72,
                    };
                    block(ui.width(2.0).height(GRAPH_HEIGHT * (periods / 3.0).min(1.0)), Color::hex(color));
                }
            });
            block(ui.anchor(vec2(0.5, 1.0 / 3.0)).grow().height(1.0), Color::WHITE.alpha(0.3));
        });
    }
}

/// Only Linux tells it without a library.
fn process_mebibytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim().trim_end_matches(" kB");
    Some(kibibytes.parse::<u64>().ok()? >> 10)
}
