use fusee_base::Result;
use fusee_console::{SettingValues, Settings};
use fusee_draw::Frame;
use fusee_render::{Presented, Renderer};

use crate::{
    engine_settings::{ADAPTER, render_options},
    part::Part,
    window::GameWindow,
};

/// The seconds for which Wayland may withhold frames before one is drawn anyway. The wait doubles while that does
/// not help.
const STALL_SECONDS: f64 = 1.0;

/// The window, if there is one, and the renderer, which a headless run opens only for a picture.
#[derive(Default)]
pub struct Graphics {
    renderer: Option<Part<Renderer>>,
    /// Waits for the renderer, if that is being opened in the background.
    opening: Option<Box<dyn FnOnce() -> Result<Renderer>>>,
    pub window: Option<Part<GameWindow>>,
    /// Whether the next frame that is shown is drawn only to break a stall.
    is_stalled: bool,
    /// How many frames in a row have been shown to break a stall.
    stalls: u32,
    /// The number of frames that reached the window.
    pub frames_shown: u64,
    /// The number of times that the window's event loop woke.
    pub wakes: u64,
}

impl Graphics {
    pub fn for_window(window: GameWindow, settings: &mut Settings, opened: Option<Renderer>) -> Result<Self> {
        let window = Part::started("window", window);
        let open = |settings: &Settings| {
            Renderer::for_window(render_options(settings.values()), window.winit.clone())
        };
        let renderer =
            match opened.map_or_else(|| open(settings), |opened| Ok(opened.show_in(window.winit.clone()))) {
                // The GPU that a player once chose may be gone, which must not lock them out.
                Err(error) if settings.find(ADAPTER.key())?.0.forgiving => {
                    tracing::warn!("{error}");
                    settings.set(ADAPTER.key(), "auto")?;
                    open(settings)?
                }
                opened => opened?,
            };
        Ok(Self {
            renderer: Some(Part::started("renderer", renderer)),
            window: Some(window),
            ..Self::default()
        })
    }

    /// For a headless run that will draw a picture.
    #[cfg(not(target_family = "wasm"))]
    pub fn opening(settings: &SettingValues) -> Result<Self> {
        let finish = Renderer::start_opening(render_options(settings))?;
        Ok(Self { opening: Some(Box::new(finish)), ..Self::default() })
    }

    pub fn renderer(&mut self, settings: &SettingValues) -> Result<&mut Renderer> {
        let renderer = match (self.renderer.take(), self.opening.take()) {
            (Some(renderer), _) => renderer,
            (None, Some(finish)) => {
                let mut renderer = finish()?;
                renderer.set_options(render_options(settings))?;
                Part::started("renderer", renderer)
            }
            (None, None) => Part::started("renderer", Renderer::new(render_options(settings))?),
        };
        Ok(&mut **self.renderer.insert(renderer))
    }

    pub fn open_renderer(&self) -> Option<&Renderer> {
        self.renderer.as_deref()
    }

    pub fn present(&mut self, frame: &Frame) -> Result<Presented> {
        let (Some(renderer), Some(window)) = (&mut self.renderer, &self.window) else {
            return Ok(Presented::Hidden);
        };
        // On Wayland, this holds back the next frame until this one has been seen.
        let presented = renderer.present_announced(frame, || window.winit.pre_present_notify())?;
        if presented == Presented::Shown {
            self.frames_shown += 1;
            self.stalls = if std::mem::take(&mut self.is_stalled) { self.stalls + 1 } else { 0 };
        }
        Ok(presented)
    }

    /// Whether to draw a frame that was asked for `waited` seconds ago, though the system has not called for it.
    ///
    /// Wayland waits for the last frame to be seen, also if the driver failed to show it, which wgpu does not tell.
    /// The window may be hidden instead, so the frame gets a new swap chain, where presenting cannot block.
    pub fn breaks_stall(&mut self, waited: f64) -> bool {
        let (Some(renderer), Some(window)) = (&mut self.renderer, &self.window) else { return false };
        let patience = STALL_SECONDS * f64::from(2_u32.saturating_pow(self.stalls));
        self.is_stalled |= waited > patience && window.is_on_wayland();
        if self.is_stalled {
            renderer.renew_swap_chain();
        }
        self.is_stalled
    }

    /// Makes the window and the renderer follow the settings.
    pub fn apply(&mut self, settings: &SettingValues) -> Result {
        if let Some(window) = &mut self.window {
            window.apply(settings)?;
        }
        if let Some(renderer) = &mut self.renderer {
            renderer.set_options(render_options(settings))?;
        }
        Ok(())
    }
}
