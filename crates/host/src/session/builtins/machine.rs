use fusee_base::Result;
use fusee_render::Renderer;
use serde_json::{Value, json};

use super::{Builtins, Call, File};
use crate::{outputs::refuse_pipe, window};

pub fn declare(builtins: &mut Builtins) -> Result {
    builtins.action("screenshot", "Writes the current frame as a PNG.", |call, File { file }| {
        refuse_pipe(&file)?;
        call.session.write_screenshot(&file)
    })?;
    let help = "Prints the view's size and counts of the engine's work, as JSON.";
    builtins.query("stats", help, |Call { session, .. }, ()| {
        let (view, graphics) = (session.sim.view, &session.devices.graphics);
        let counts = graphics.open_renderer().map(Renderer::counts).unwrap_or_default();
        let stats = json!({
            "width": view.size.x,
            "height": view.size.y,
            "scale": view.scale,
            "frames": graphics.frames_shown,
            "wakes": graphics.wakes,
            "asset_bytes": session.sim.asset_bytes,
            "history_bytes": session.sim.runner.history_bytes(),
            "draws": counts.draws,
            "instances": counts.instances,
            "triangles": counts.triangles,
            "shadow_triangles": counts.shadow_triangles,
            "render_scale": counts.scale,
            "gpu_bytes": counts.resident_bytes,
        });
        Ok(stats.to_string())
    })?;
    builtins.query("adapters", "Lists the GPUs, as JSON.", |_, ()| {
        let adapters = fusee_render::adapters().into_iter().enumerate().map(|(index, gpu)| {
            json!({ "index": index, "name": gpu.name, "backend": gpu.backend, "kind": gpu.kind, "driver": gpu.driver })
        });
        Ok(Value::from_iter(adapters).to_string())
    })?;
    builtins.query("displays", "Lists the monitors with their modes, as JSON.", |call, ()| {
        let window = call.session.devices.graphics.window.as_ref();
        Ok(window::describe_displays(window.map(|window| &*window.winit)).to_string())
    })
}
