use fusee_base::Result;
use fusee_console::{SettingValues, Settings};
use fusee_render::Renderer;

use crate::{
    engine_settings::{ADAPTER, render_options},
    part::Part,
    window::GameWindow,
};

/// The window, if there is one, and the renderer, which a headless run opens only for a picture.
#[derive(Default)]
pub struct Graphics {
    renderer: Option<Part<Renderer>>,
    pub window: Option<Part<GameWindow>>,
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
        Ok(Self { renderer: Some(Part::started("renderer", renderer)), window: Some(window) })
    }

    pub fn renderer(&mut self, settings: &SettingValues) -> Result<&mut Renderer> {
        let renderer = match self.renderer.take() {
            Some(renderer) => renderer,
            None => Part::started("renderer", Renderer::new(render_options(settings))?),
        };
        Ok(&mut **self.renderer.insert(renderer))
    }

    pub fn open_renderer(&self) -> Option<&Renderer> {
        self.renderer.as_deref()
    }

    /// Makes the window and the renderer follow the settings.
    pub fn apply(&mut self, settings: &SettingValues) -> Result {
        self.window.iter_mut().try_for_each(|window| window.apply(settings))?;
        self.renderer.iter_mut().try_for_each(|renderer| renderer.set_options(render_options(settings)))
    }
}
