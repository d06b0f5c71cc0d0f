use std::sync::Arc;

use fusee_base::{Context, Result};
use fusee_console::SettingValues;
use fusee_input::View;
use fusee_math::UVec2;
use fusee_sim::Cursor;
use winit::{
    dpi::{LogicalSize, PhysicalSize, Size},
    event_loop::ActiveEventLoop,
    raw_window_handle::{HasDisplayHandle, RawDisplayHandle},
    window::{CursorGrabMode, Fullscreen, Window},
};

use super::displays::choose_fullscreen;
use crate::{
    Config,
    engine_settings::{DISPLAY_MODE, FRAME_CAP, FULLSCREEN, MONITOR, TITLE, VSYNC},
};

/// Assumed of a display that does not tell its rate.
const USUAL_HERTZ: f64 = 60.0;
/// Just enough above the display's rate never to get in the way of a vsync that works.
const VSYNC_HEADROOM: f64 = 1.1;

/// A window that follows the settings and the game's wishes.
pub struct GameWindow {
    pub winit: Arc<Window>,
    /// The least time between two frames, in seconds.
    pub frame_period: f64,
    /// The monitor and mode that were last asked for, if full screen was.
    fullscreen: Option<[String; 2]>,
    cursor: Cursor,
}

impl GameWindow {
    pub fn open(
        event_loop: &ActiveEventLoop,
        config: &Config,
        size: Option<UVec2>,
        settings: &SettingValues,
    ) -> Result<Self> {
        let logical = Size::from(LogicalSize::new(config.size.x, config.size.y));
        let size = size.map_or(logical, |size| PhysicalSize::new(size.x, size.y).into());
        let attributes = Window::default_attributes().with_title(title(settings)).with_inner_size(size);
        let winit = Arc::new(event_loop.create_window(attributes).about("the window cannot be opened")?);
        let mut window = Self { winit, frame_period: 0.0, fullscreen: None, cursor: Cursor::Free };
        // A monitor that was unplugged since it was chosen must not keep the game from starting.
        if let Err(error) = window.apply(settings) {
            tracing::warn!("{error}");
            window.winit.set_fullscreen(Some(Fullscreen::Borderless(None)));
        }
        Ok(window)
    }

    pub fn view(&self) -> View {
        View {
            size: <[u32; 2]>::from(self.winit.inner_size()).into(),
            scale: self.winit.scale_factor() as f32,
        }
    }

    pub fn apply(&mut self, settings: &SettingValues) -> Result {
        self.winit.set_title(&title(settings));
        // Not every driver waits for vsync when asked to, and frames must not run flat out then.
        let vsync_cap = settings.get(&VSYNC).then(|| self.fastest_display() * VSYNC_HEADROOM);
        let cap = Some(f64::from(settings.get(&FRAME_CAP))).filter(|&cap| cap > 0.0);
        self.frame_period = cap.into_iter().chain(vsync_cap).map(f64::recip).fold(0.0, f64::max);

        let wanted = settings
            .get(&FULLSCREEN)
            .then(|| [MONITOR, DISPLAY_MODE].map(|setting| settings.get(&setting).into_owned()));
        if std::mem::replace(&mut self.fullscreen, wanted.clone()) != wanted {
            let chosen =
                wanted.map(|[monitor, mode]| choose_fullscreen(&self.winit, &monitor, &mode)).transpose()?;
            self.winit.set_fullscreen(chosen.map(|chosen| self.as_possible(chosen)));
        }
        Ok(())
    }

    pub fn set_cursor(&mut self, cursor: Cursor) {
        if cursor == self.cursor {
            return;
        }
        self.winit.set_cursor_visible(cursor == Cursor::Free);
        // Each system has one of the two kinds of grab. X11 refuses until the window is on screen.
        let done = match cursor {
            Cursor::Grabbed => [CursorGrabMode::Locked, CursorGrabMode::Confined]
                .iter()
                .any(|&mode| self.winit.set_cursor_grab(mode).is_ok()),
            _ => self.winit.set_cursor_grab(CursorGrabMode::None).is_ok(),
        };
        self.cursor = if done || cursor != Cursor::Grabbed { cursor } else { Cursor::Hidden };
    }

    /// Wayland has no exclusive mode, and winit would ignore the request there.
    fn as_possible(&self, fullscreen: Fullscreen) -> Fullscreen {
        match (fullscreen, self.winit.display_handle().map(|handle| handle.as_raw())) {
            (Fullscreen::Exclusive(mode), Ok(RawDisplayHandle::Wayland(_))) => {
                Fullscreen::Borderless(Some(mode.monitor()))
            }
            (fullscreen, _) => fullscreen,
        }
    }

    fn fastest_display(&self) -> f64 {
        let rates = self.winit.available_monitors().filter_map(|monitor| monitor.refresh_rate_millihertz());
        rates.map(|millihertz| f64::from(millihertz) / 1000.0).fold(USUAL_HERTZ, f64::max)
    }
}

/// winit panics on a NUL, and Wayland drops a client whose title is too long.
fn title(settings: &SettingValues) -> String {
    settings.get(&TITLE).chars().filter(|c| !c.is_control()).take(256).collect()
}
