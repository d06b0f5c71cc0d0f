//! Compares TAA and MSAA with a supersampled picture, at the end of a pan down the street.

use std::path::PathBuf;

use fusee::{
    jobs::Workers,
    json::{Value, json},
    prelude::*,
    render::{RenderOptions, Renderer},
};

use crate::{
    Request,
    scenarios::difference_where_solid,
    scenes::{SHADOWED_SUN, STREET_VIEW, lit_stage},
};

const FRAMES: u32 = 60;
/// The supersampled picture has this many samples along each side of a pixel.
const SAMPLES: u32 = 4;

/// `--count` is the degrees that the camera turns in a second. With `--references`, it leaves the pictures there.
pub fn measure(request: &Request) -> Result<Value> {
    let size = request.size()?;
    let workers = Workers::start(Workers::usual_count())?;
    let mut frame = Frame::new(Assets::new("", workers.jobs().clone()), View::new(size.x, size.y));
    (frame.waits_for_assets, frame.jobs) = (true, workers.jobs().clone());
    let street = frame.assets.load(request.flags.get_one::<String>("model").ok_or("pan needs --model")?);
    let turn_to = |frame: &mut Frame, frames_left: u32| {
        let (from, to) = STREET_VIEW;
        let turn = Quat::from_rotation_y(((request.count * frames_left) as f32 / 60.0).to_radians());
        frame.clear();
        lit_stage(frame, &Camera3d::looking_at(from, from + turn * (to - from)), SHADOWED_SUN)
            .model(street, Vec3::ZERO);
    };
    // Light that is gathered on the screen depends on the picture's size, so it would differ for another reason.
    let options = |taa, msaa| RenderOptions {
        taa: Some(taa),
        msaa,
        global_illumination: false,
        occlusion: false,
        bloom: false,
        ..RenderOptions::default()
    };
    let mut renderer = Renderer::new(options(true, false))?;
    for frames_left in (0..=FRAMES).rev() {
        turn_to(&mut frame, frames_left);
        renderer.draw_offscreen(&frame)?;
    }
    let mut pictures = vec![("taa", renderer.last_picture()?)];
    for (name, msaa) in [("msaa", true), ("aliased", false)] {
        renderer.set_options(options(false, msaa))?;
        pictures.push((name, renderer.picture(&frame)?));
    }
    frame.view = View::new(size.x * SAMPLES, size.y * SAMPLES);
    let truth = averaged(&renderer.picture(&frame)?);
    let mut report = json!({ "degrees_a_second": request.count });
    for (name, picture) in &pictures {
        report[name] = json!(difference_where_solid(picture, &truth)?);
    }
    if let Some(folder) = request.flags.get_one::<PathBuf>("references") {
        pictures.push(("supersampled", truth));
        pictures.iter().try_for_each(|(name, picture)| picture.save(folder.join(format!("{name}.png"))))?;
    }
    Ok(report)
}

fn averaged(large: &Image) -> Image {
    Image::from_fn(large.size().x / SAMPLES, large.size().y / SAMPLES, |x, y| {
        let sample = |at| large.pixel(SAMPLES * x + at % SAMPLES, SAMPLES * y + at / SAMPLES);
        let colors = (0..SAMPLES * SAMPLES).map(|at| Color::from_srgb8(sample(at)));
        let mean = colors.map(|it| vec3(it.r, it.g, it.b)).sum::<Vec3>() / (SAMPLES * SAMPLES) as f32;
        Color::linear(mean.x, mean.y, mean.z)
    })
}
