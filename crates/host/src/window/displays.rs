use std::sync::OnceLock;

use fusee_base::Result;
use serde_json::{Value, json};
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    monitor::{MonitorHandle, VideoModeHandle},
    window::{Fullscreen, Window, WindowId},
};

use super::GameWindow;
use crate::arguments::parse_size;

/// The monitors with their modes; none where there is no display.
pub fn describe_displays(window: Option<&GameWindow>) -> Value {
    /// A process gets one event loop, so a headless run asks once.
    static ASKED: OnceLock<Value> = OnceLock::new();
    window.map_or_else(
        || ASKED.get_or_init(ask_without_window).clone(),
        |window| describe(window.winit.available_monitors()),
    )
}

fn ask_without_window() -> Value {
    struct Question(Value);

    impl ApplicationHandler for Question {
        fn resumed(&mut self, event_loop: &ActiveEventLoop) {
            self.0 = describe(event_loop.available_monitors());
            event_loop.exit();
        }

        fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
    }

    let mut question = Question(json!([]));
    // On any other thread, as in a test, winit would panic.
    if std::thread::current().name() == Some("main") {
        _ = EventLoop::new().and_then(|event_loop| event_loop.run_app(&mut question));
    }
    question.0
}

fn describe(monitors: impl Iterator<Item = MonitorHandle>) -> Value {
    let describe_mode = |mode: VideoModeHandle| json!({ "width": mode.size().width, "height": mode.size().height, "hertz": hertz(&mode) });
    let describe_monitor = |(index, monitor): (usize, MonitorHandle)| {
        json!({
            "index": index,
            "name": monitor.name(),
            "width": monitor.size().width,
            "height": monitor.size().height,
            "scale": monitor.scale_factor(),
            "modes": Value::from_iter(monitor.video_modes().map(describe_mode)),
        })
    };
    monitors.enumerate().map(describe_monitor).collect()
}

fn hertz(mode: &VideoModeHandle) -> f64 {
    f64::from(mode.refresh_rate_millihertz()) / 1000.0
}

/// What the setting `window.display_mode` says.
pub enum DisplayMode {
    Borderless,
    /// Without a size, the monitor's own; without a rate, the highest.
    Exclusive {
        size: Option<[u32; 2]>,
        rate: Option<f64>,
    },
}

impl DisplayMode {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim().to_lowercase();
        let (size, rate) =
            text.split_once('@').map_or((text.as_str(), None), |(size, rate)| (size, Some(rate)));
        let exclusive = || {
            let size = if size == "exclusive" { None } else { Some(parse_size(size).ok()?.to_array()) };
            Some(Self::Exclusive { size, rate: rate.map(|rate| rate.trim().parse()).transpose().ok()? })
        };
        let mode = if text == "borderless" { Some(Self::Borderless) } else { exclusive() };
        mode.ok_or_else(|| {
            format!("{text:?} is not borderless, exclusive, or a mode such as 1920x1080@60").into()
        })
    }
}

/// What the settings `window.monitor` and `window.display_mode` stand for.
pub fn choose_fullscreen(window: &Window, monitor: &str, mode: &str) -> Result<Fullscreen> {
    let monitor = choose_monitor(window, &monitor.trim().to_lowercase())?;
    let DisplayMode::Exclusive { size, rate } = DisplayMode::parse(mode)? else {
        return Ok(Fullscreen::Borderless(monitor));
    };
    let unknown =
        || format!("window.display_mode: no mode is {mode:?}; use borderless, or one from `displays`");
    let monitor = monitor.or_else(|| window.available_monitors().next()).ok_or_else(unknown)?;
    let size = size.unwrap_or_else(|| monitor.size().into());
    let fits = |mode: &VideoModeHandle| {
        <[u32; 2]>::from(mode.size()) == size && rate.is_none_or(|rate| (hertz(mode) - rate).abs() < 0.5)
    };
    let best = monitor
        .video_modes()
        .filter(fits)
        .max_by_key(|mode| (mode.refresh_rate_millihertz(), mode.bit_depth()));
    Ok(Fullscreen::Exclusive(best.ok_or_else(unknown)?))
}

fn choose_monitor(window: &Window, wanted: &str) -> Result<Option<MonitorHandle>> {
    if wanted == "auto" {
        return Ok(window.current_monitor());
    }
    let by_number = wanted.parse().ok().and_then(|number| window.available_monitors().nth(number));
    let is_named = |monitor: &MonitorHandle| monitor.name().is_some_and(|name| name.to_lowercase() == wanted);
    let found = by_number.or_else(|| window.available_monitors().find(is_named));
    found.map(Some).ok_or_else(|| {
        format!("window.monitor: no monitor is {wanted:?}; use auto, or one from `displays`").into()
    })
}
