//! Measures how far a frame is from the settled picture while the camera walks, and how much it flickers at rest.

use std::path::PathBuf;

use fusee::{
    jobs::Workers,
    json::{Value, json},
    prelude::*,
    render::{RenderOptions, Renderer},
};

use crate::{
    Request,
    scenarios::{Scenario, difference_where_solid, read_scenarios},
};

/// A walk takes a second, and ends at the scenario's view.
const FRAMES: u32 = 60;
const METRES: f32 = 1.4;
const RADIANS: f32 = 0.6;

/// Returns the worst figures of all scenarios. With `--references`, it leaves `NAME.walked.png` and `NAME.settled.png` there.
pub fn measure(request: &Request) -> Result<Value> {
    let size = request.size()?;
    let mut renderer = Renderer::new(RenderOptions::default())?;
    let workers = Workers::start(Workers::usual_count())?;
    let mut frame = Frame::new(Assets::new("", workers.jobs().clone()), View::new(size.x, size.y));
    (frame.waits_for_assets, frame.jobs) = (true, workers.jobs().clone());
    let mut worst = [0.0_f64; 3];
    for scenario in &read_scenarios(request)? {
        let [_, plain_walked, plain_settled] =
            walk(&mut renderer, &mut frame, scenario, GlobalIllumination::OFF)?;
        let [rested, walked, settled] =
            walk(&mut renderer, &mut frame, scenario, GlobalIllumination::default())?;
        renderer.draw_offscreen(&frame)?;
        let figures = [
            difference_where_solid(&walked, &settled)?,
            difference_where_solid(&plain_walked, &plain_settled)?,
            difference_where_solid(&rested, &renderer.last_picture()?)?,
        ];
        eprintln!("{figures:5.2?}  {}", scenario.name);
        worst = [0, 1, 2].map(|index| worst[index].max(figures[index]));
        if let Some(folder) = request.flags.get_one::<PathBuf>("references") {
            walked.save(folder.join(format!("{}.walked.png", scenario.name)))?;
            settled.save(folder.join(format!("{}.settled.png", scenario.name)))?;
        }
    }
    Ok(json!({ "from_settled": worst[0], "with_no_global_illumination": worst[1], "flicker": worst[2] }))
}

/// Returns the frame after the walk, the last frame of it, and the settled picture from that place.
fn walk(
    renderer: &mut Renderer,
    frame: &mut Frame,
    scenario: &Scenario,
    light: GlobalIllumination,
) -> Result<[Image; 3]> {
    let (model, panorama) =
        (frame.assets.load(&scenario.model), frame.assets.load::<Panorama>(&scenario.lighting));
    let go_to = |frame: &mut Frame, count: u32| {
        frame.clear();
        (frame.look.tone_map, frame.look.exposure) = (ToneMap::Aces, scenario.exposure.unwrap_or(1.0));
        let mut stage = frame.stage(&camera(scenario, 1.0 - count as f32 / FRAMES as f32));
        stage.clear_lights();
        stage.global_illumination(light);
        stage.environment(panorama);
        stage.model(model, Vec3::ZERO);
    };
    go_to(frame, FRAMES);
    let settled = renderer.picture(frame)?;
    go_to(frame, 0);
    renderer.picture(frame)?;
    for count in 1..=FRAMES {
        go_to(frame, count);
        renderer.draw_offscreen(frame)?;
    }
    let walked = renderer.last_picture()?;
    renderer.draw_offscreen(frame)?;
    Ok([renderer.last_picture()?, walked, settled])
}

/// With this share of its walk left, the camera is nearer to its target and turned aside, so that it backs away.
fn camera(scenario: &Scenario, left: f32) -> Camera3d {
    let (target, orbit) = (vec3(scenario.target.x, scenario.target.y, scenario.target.z), &scenario.orbit);
    let (yaw, pitch) = (orbit.theta.to_radians(), (90.0 - orbit.phi).to_radians());
    let mut camera = Orbit {
        yaw,
        pitch,
        fov: scenario.vertical_fo_v.to_radians(),
        ..Orbit::new(target, orbit.radius - left * METRES)
    }
    .camera();
    camera.transform.rotation = Quat::from_rotation_y(left * RADIANS) * camera.transform.rotation;
    camera
}
