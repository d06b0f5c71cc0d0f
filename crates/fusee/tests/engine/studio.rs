use fusee::{
    prelude::*,
    render::{RenderOptions, Renderer},
};

/// Draws frames without a game. It fails if there is no GPU adapter.
pub struct Studio {
    pub renderer: Renderer,
    pub assets: Assets,
    pub frame: Frame,
}

impl Studio {
    pub fn new(width: u32, height: u32, msaa: bool) -> Self {
        let (assets, options) = (Assets::default(), RenderOptions { msaa, ..RenderOptions::default() });
        let mut frame = Frame::new(assets.clone(), View::new(width, height));
        frame.waits_for_assets = true;
        Self { renderer: Renderer::new(options).unwrap(), frame, assets }
    }

    pub fn picture(&mut self, draw: impl FnOnce(&mut Frame)) -> Image {
        self.frame.clear();
        draw(&mut self.frame);
        self.renderer.picture(&self.frame).unwrap()
    }
}

pub fn difference(a: [u8; 4], b: [u8; 4]) -> u8 {
    (0..4).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap_or(0)
}

#[track_caller]
pub fn assert_near(pixel: [u8; 4], expected: Color, tolerance: u8) {
    assert!(
        difference(pixel, expected.to_srgb8()) <= tolerance,
        "{pixel:?} is not {:?}",
        expected.to_srgb8()
    );
}
