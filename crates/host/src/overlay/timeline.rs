use fusee_math::{Rect, Vec2};
use fusee_sim::Replay;

use super::panel::{Action, Panel};
use crate::session::Pace;

/// Along the bottom of `view`.
pub fn panel(replay: &Replay, pace: &Pace, tick_rate: u32, view: Rect) -> Panel {
    let clock = |ticks: u64| {
        format!("{}:{:02}", ticks / u64::from(tick_rate) / 60, ticks / u64::from(tick_rate) % 60)
    };
    let mut panel = Panel::new(view.min + Vec2::Y * 52.0, view.size().x);
    panel.name_width = 140.0;
    let doing = if pace.paused { "paused".to_owned() } else { format!("× {}", pace.timescale) };
    // Short of the very end, which would end the program.
    let (most, value) = (replay.length.saturating_sub(1).max(1) as f64, replay.place() as f64);
    let seek = Action::Slide { line: "seek".into(), least: 0.0, most, value, whole: true };
    panel.widget(
        &format!("{} of {}  {doing}", clock(replay.place()), clock(replay.length)),
        replay.place(),
        Some(seek),
    );
    panel.heading("space: pause    ← →: 5 seconds    , .: one tick    ↑ ↓: speed");
    panel
}
