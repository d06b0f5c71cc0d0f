//! Measures how far `fusee view` is from path-traced pictures of the scenarios in Khronos's render fidelity comparison.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use fusee::{
    json::{Value, json},
    prelude::*,
};

use crate::{
    Request,
    scenarios::{Orbit, OrbitCenter, Scenario, difference_where_solid, read_scenarios},
};

/// Each reference is `NAME.png`, and Fusee's picture is left beside it as `NAME.fusee.png`.
pub fn measure(request: &Request) -> Result<Value> {
    let references = request.flags.get_one::<PathBuf>("references").ok_or("fidelity needs --references")?;
    let mut differences = Vec::new();
    for scenario in &read_scenarios(request)? {
        if lacks_a_material(&scenario.model)? {
            eprintln!("     -  {} (left out: it has a primitive with no material)", scenario.name);
            continue;
        }
        let [reference, own] =
            ["png", "fusee.png"].map(|ending| references.join(format!("{}.{ending}", scenario.name)));
        let reference = read(&reference)?;
        draw(scenario, reference.size(), &own)?;
        let difference = difference_where_solid(&reference, &read(&own)?).about(&scenario.name)?;
        eprintln!("{difference:6.2}  {}", scenario.name);
        differences.push(difference);
    }
    let mean = differences.iter().sum::<f64>() / differences.len() as f64;
    let worst = differences.iter().copied().fold(0.0, f64::max);
    Ok(json!({ "scenarios": differences.len(), "mean": mean, "worst": worst }))
}

/// Blender draws such a primitive as grey paint, where the specification has white metal.
fn lacks_a_material(path: &Path) -> Result<bool> {
    let assets = Assets::default();
    let model = assets.try_get(assets.load::<Model>(path))?;
    Ok(model.parts.iter().any(|part| !model.materials.contains(&part.material)))
}

fn read(path: &Path) -> Result<Image> {
    Image::decode(&fs::read(path).about(path.display())?).about(path.display())
}

fn draw(scenario: &Scenario, size: UVec2, picture: &Path) -> Result {
    let OrbitCenter { x, y, z } = scenario.target;
    let Orbit { theta, phi, radius } = scenario.orbit;
    let (fov, exposure) = (scenario.vertical_fo_v, scenario.exposure.unwrap_or(1.0));
    let tool = std::env::current_exe()?.with_file_name(format!("fusee{}", std::env::consts::EXE_SUFFIX));
    let flags = format!(
        "--headless --ticks 1 --transparent --tonemap aces --size {}x{} --orbit {theta},{phi},{radius} --target {x},{y},{z} --fov {fov} --exposure {exposure}",
        size.x, size.y
    );
    let mut view = Command::new(&tool);
    view.arg("view").arg(&scenario.model).args(flags.split(' '));
    view.arg("--environment").arg(&scenario.lighting).arg("--screenshot").arg(picture);
    let output = view.output().about(format_args!("{}; build it first", tool.display()))?;
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}
