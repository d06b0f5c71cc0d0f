//! Online play: rollbacks, traffic, joining, and the relay.

pub mod crowd;
pub mod doom;
pub mod relay;

use fusee::{
    input::InputEvent,
    json::{Value, json},
    prelude::*,
    sim::TickInput,
};

/// A round trip of 150 ms, and 5% loss each way.
fn spoiled(config: Config) -> Config {
    config.set("online.lag", 75).set("online.jitter", 5).set("online.loss", 0.05)
}

/// Input that changes nothing, but that no guess foresees.
pub fn wrong_guess() -> TickInput {
    TickInput { events: vec![InputEvent::Scroll(Vec2::ZERO)], ..TickInput::default() }
}

/// The worst of each figure over all machines, and the time that one machine spent on a tick.
fn summary<G: Application>(
    game: &mut Match<G>,
    machines: usize,
    ticks: u64,
    milliseconds: f64,
) -> Result<Value> {
    let all = (1..=machines).map(|machine| game.figures(machine)).collect::<Result<Vec<_>>>()?;
    let mut report =
        json!({ "ticks": ticks, "ms_a_tick_and_machine": milliseconds / (ticks * machines as u64) as f64 });
    for field in
        ["players", "desyncs", "stalls", "rollbacks", "deepest", "ping_ms", "sent_bytes", "received_bytes"]
    {
        report[field] = json!(all.iter().filter_map(|figures| figures[field].as_u64()).max());
    }
    Ok(report)
}
