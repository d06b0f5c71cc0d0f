//! What replaying, and being able to rewind or roll back, cost.

use fusee::{
    json::{Value, json},
    prelude::*,
    sim::{Runner, Start},
};
use starship::Starship;

use crate::{
    Request,
    measure::{percentile, timed},
    online::wrong_guess,
};

const TICK_MS: f64 = 1000.0 / 60.0;
/// Five minutes, so that the rewind history fills several times over.
const TICKS: u32 = 18_000;

/// Records Starship's demo for `count` ticks, and times the replay with all its checks.
pub fn replay(&Request { scene, count, .. }: &Request) -> Result<Value> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("demo.replay");
    let start = |flag: &str| {
        Harness::<Starship>::new(starship::config().arguments([flag.as_ref(), file.as_os_str()]))
    };
    start("--record")?.run(&format!("wait {count}"))?;
    let replay_ms = timed(|| start("--replay")?.run(&format!("wait {count}")).map(drop))?;
    let times_real_time = f64::from(count) * TICK_MS / replay_ms;
    Ok(
        json!({ "scene": scene, "count": count, "times_real_time": times_real_time.round(), "file_bytes": file.metadata()?.len() }),
    )
}

/// A game whose ticks do next to nothing, so that their cost is the engine's.
#[derive(Serialize, Deserialize)]
struct Crowd {
    /// The state, at 20 bytes for each walker.
    walkers: Vec<(Vec2, Vec2, f32)>,
}

impl Application for Crowd {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let count = setup.flags.get::<usize>("bytes")?.unwrap_or(0) / 20 + 1;
        let walker = |_| (setup.random.direction2(), setup.random.direction2(), 1.0);
        Ok(Self { walkers: (0..count).map(walker).collect() })
    }

    fn tick(&mut self, tick: &mut Tick) {
        let index = tick.random.range(0..self.walkers.len());
        self.walkers[index].2 += 1.0;
    }
}

/// The time of a tick with a state of `count` bytes: with the history alone, and with a recording too.
pub fn cost(&Request { scene, count, .. }: &Request) -> Result<Value> {
    let folder = tempfile::tempdir()?;
    let measure = |flags: &[&str]| -> Result<Value> {
        let config = Config::new(scene).flag(Flag::value("bytes", "N", ""));
        let mut game =
            Harness::<Crowd>::new(config.arguments([&["--bytes", &count.to_string()], flags].concat()))?;
        let times = (0..TICKS).map(|_| timed(|| game.tick())).collect::<Result<Vec<_>>>()?;
        let (mean, worst) =
            (times.iter().sum::<f64>() / f64::from(TICKS), times.iter().copied().fold(0.0, f64::max));
        let history_mb = game.runner().history_bytes() as f64 / f64::from(1 << 20);
        Ok(
            json!({ "mean_ms": mean, "worst_ms": worst, "percent_of_period": mean / TICK_MS * 100.0, "history_mb": history_mb }),
        )
    };
    let recording = folder.path().join("crowd.replay").display().to_string();
    Ok(
        json!({ "scene": scene, "count": count, "always_on": measure(&[])?, "recording": measure(&["--record", &recording])? }),
    )
}

/// The time of a snapshot of `count` bytes, and of a rollback's copy, which is a snapshot and a restore.
pub fn snapshots(&Request { scene, count, .. }: &Request) -> Result<Value> {
    let mut start = Start::default();
    start.flags.insert("bytes", [count.to_string()]);
    let mut runner = Runner::new::<Crowd>(start)?;
    runner.enter_match();
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..500 {
        times[0].push(timed(|| runner.snapshot().map(drop))?);
        runner.confirm(&wrong_guess())?;
        times[1].push(timed(|| runner.predict(runner.tick() + 1, |_, _| {}))?);
    }
    let [snapshot_ms, copy_ms] = times.map(|mut times| percentile(&mut times, 0.5));
    Ok(
        json!({ "scene": scene, "count": count, "snapshot_ms": snapshot_ms, "snapshot_and_restore_ms": copy_ms }),
    )
}
