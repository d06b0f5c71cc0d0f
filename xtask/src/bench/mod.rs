//! Runs the benchmark scenes, in turns with any other programs that draw them. See `docs/performance.md`.

mod chart;
mod table;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;

use self::table::{Entry, FIGURES};
use crate::shell::{Result, cargo, ensure, run, target_folder};

const SCENES: &str = "empty,sprites,cubes,cubes-moving,foxes,lights,city,city-air";

struct Plan {
    scenes: String,
    rounds: usize,
    fox: Option<PathBuf>,
    street: Option<PathBuf>,
    out: PathBuf,
    /// Fusee's own benchmark program, if it need not be built.
    program: Option<PathBuf>,
    peers: Vec<PathBuf>,
}

impl Plan {
    fn parse(arguments: &[&str]) -> Result<Self> {
        let [fox, street] = ["gltf/Fox/glTF/Fox.gltf", "scenes/bistro/Bistro.glb"]
            .map(|file| env::var_os("FUSEE_TEST_DATA").map(|data| Path::new(&data).join(file)));
        let (out, peers) = (target_folder().join("bench"), Vec::new());
        let mut plan = Self { scenes: SCENES.into(), rounds: 3, fox, street, out, program: None, peers };
        let mut words = arguments.iter().copied();
        while let Some(word) = words.next() {
            let mut value = || words.next().ok_or_else(|| format!("{word} needs a value"));
            match word {
                "--scenes" => plan.scenes = value()?.into(),
                "--rounds" => {
                    let rounds = value()?.parse().ok().filter(|&rounds| rounds > 0);
                    plan.rounds = rounds.ok_or("--rounds takes a number from 1")?;
                }
                "--model" => plan.fox = Some(value()?.into()),
                "--street" => plan.street = Some(value()?.into()),
                "--out" => plan.out = value()?.into(),
                "--program" => plan.program = Some(value()?.into()),
                _ if word.starts_with('-') => {
                    return Err(format!("there is no flag {word}; `cargo xtask` lists them").into());
                }
                _ => plan.peers.push(std::path::absolute(word)?),
            }
        }
        Ok(plan)
    }

    /// The model that a scene needs, if it needs one, and how to give it.
    fn model_of(&self, scene: &str) -> Option<(Option<&Path>, &'static str)> {
        match scene.split([':', '-']).next()? {
            "foxes" => Some((self.fox.as_deref(), "name Khronos's Fox.gltf with --model")),
            "city" => Some((self.street.as_deref(), "name Bistro.glb with --street")),
            _ => None,
        }
    }

    /// Runs one program on a scene, which is `NAME` or `NAME:COUNT`. The program's screenshot is kept for
    /// inspection.
    fn measure(&self, program: &Path, number: usize, scene: &str) -> Result<Value> {
        let (name, count) = scene.split_once(':').map_or((scene, None), |(name, count)| (name, Some(count)));
        let mut command = Command::new(program);
        let screenshot = self.out.join(format!("{}-{number}.png", scene.replace(':', "-")));
        command.arg(name).arg("--screenshot").arg(screenshot);
        if let Some(count) = count {
            command.args(["--count", count]);
        }
        if let Some((Some(model), _)) = self.model_of(name) {
            command.arg("--model").arg(model);
        }
        let fault = |cause: String| format!("`{} {name}` {cause}", program.display());
        command.stderr(Stdio::inherit());
        let ended = command.output().map_err(|error| fault(format!("cannot be run: {error}")))?;
        ensure(ended.status.success(), fault(format!("failed ({})", ended.status)))?;
        let printed = String::from_utf8_lossy(&ended.stdout);
        let report = serde_json::from_str::<Value>(printed.trim().lines().last().unwrap_or_default());
        let report = report.ok().filter(|report| report["frame_ms"].is_number());
        Ok(report.ok_or_else(|| fault("must end with a line of JSON that has frame_ms".into()))?)
    }
}

pub fn bench(arguments: &[&str]) -> Result {
    let plan = Plan::parse(arguments)?;
    if plan.program.is_none() {
        run(&mut cargo("build --release --package fusee-bench"))?;
    }
    let built = || target_folder().join(format!("release/fusee-bench{}", env::consts::EXE_SUFFIX));
    let programs = [&[plan.program.clone().unwrap_or_else(built)], &plan.peers[..]].concat();
    fs::create_dir_all(&plan.out)?;
    let mut rows = Vec::new();
    for scene in plan.scenes.split(',').map(str::trim) {
        if let Some((None, way_out)) = plan.model_of(scene) {
            eprintln!("{scene} is left out: {way_out}");
            continue;
        }
        let mut reports = vec![Vec::new(); programs.len()];
        // The programs take turns, so that a noisy machine is noisy for all.
        for number in (0..programs.len()).cycle().take(plan.rounds * programs.len()) {
            reports[number].push(plan.measure(&programs[number], number, scene)?);
        }
        let row: Vec<_> = reports.iter().map(|reports| Entry::median_of(reports)).collect();
        if rows.is_empty() {
            println!("{}", table::head(&row));
        }
        println!("{}", table::row(scene, &row));
        rows.push((scene, row));
    }
    fs::write(plan.out.join("chart.svg"), chart::of(&rows, FIGURES[0].1))?;
    eprintln!("The pictures and a chart are in {}", plan.out.display());
    Ok(())
}
