//! Views of models, in the format of Khronos's render fidelity comparison.

use std::{fs, path::PathBuf};

use fusee::prelude::*;

use crate::Request;

#[derive(Deserialize)]
struct Scenarios {
    scenarios: Vec<Scenario>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scenario {
    pub name: String,
    pub model: PathBuf,
    pub lighting: PathBuf,
    pub target: OrbitCenter,
    pub orbit: Orbit,
    pub vertical_fo_v: f32,
    #[serde(default)]
    pub render_skybox: bool,
    pub exposure: Option<f32>,
}

#[derive(Deserialize)]
pub struct OrbitCenter {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

#[derive(Deserialize)]
pub struct Orbit {
    pub theta: f32,
    pub phi: f32,
    pub radius: f32,
}

/// Reads the file of `--scenarios`, without those that show a skybox.
pub fn read_scenarios(request: &Request) -> Result<Vec<Scenario>> {
    let list = request
        .flags
        .get_one::<PathBuf>("scenarios")
        .ok_or(format!("{} needs --scenarios", request.scene))?;
    let Scenarios { mut scenarios } =
        fusee::json::from_slice(&fs::read(list).about(list.display())?).about(list.display())?;
    scenarios.retain(|scenario| !scenario.render_skybox);
    for scenario in &mut scenarios {
        scenario.model = list.with_file_name(&scenario.model);
        scenario.lighting = list.with_file_name(&scenario.lighting);
    }
    Ok(scenarios)
}

/// Returns the mean difference of red, green and blue where both pictures are opaque, on a scale of 255.
pub fn difference_where_solid(a: &Image, b: &Image) -> Result<f64> {
    let solid = a.pixels().iter().zip(b.pixels()).filter(|(a, b)| a[3] == 255 && b[3] == 255);
    let levels: Vec<_> = solid
        .flat_map(|(a, b)| [0, 1, 2].map(|channel| f64::from(a[channel].abs_diff(b[channel]))))
        .collect();
    if levels.is_empty() {
        return Err("the two pictures have no solid pixel in common".into());
    }
    Ok(levels.iter().sum::<f64>() / levels.len() as f64)
}
