use std::{ffi::OsString, path::Path};

use fusee::prelude::*;

use crate::file_kind::FileKind;

/// The side in logical pixels of one square of the checkerboard behind transparent parts.
const SQUARE: f32 = 10.0;

#[derive(Serialize, Deserialize)]
pub struct PictureView {
    image: Handle<Image>,
    size: UVec2,
    squares: Handle<Image>,
    camera: Smooth<Camera2d>,
}

impl PictureView {
    pub fn new(image: Handle<Image>, size: UVec2, assets: &mut Loader, view: View) -> Self {
        let shade = |x: u32, y: u32| Color::hex(if (x < 8) == (y < 8) { 0x9a9a9a } else { 0x666666 });
        Self {
            image,
            size,
            squares: assets.add(Image::from_fn(16, 16, shade)),
            camera: Smooth::new(fitting(size, view)),
        }
    }

    pub fn tick(&mut self, tick: &Tick) {
        steer(&mut self.camera, fitting(self.size, tick.input.view()), tick);
    }

    pub fn draw(&self, frame: &mut Frame, transparent: bool) {
        let camera = frame.blend(&self.camera);
        let mut canvas = frame.canvas_through(&Camera2d { pixel_art: camera.zoom >= 4.0, ..camera });
        if !transparent {
            let corners = Rect::centered(Vec2::ZERO, self.size.as_vec2()).corners().map(|corner| Vertex2d {
                uv: corner * camera.zoom / (2.0 * SQUARE),
                ..Vertex2d::new(corner, Color::WHITE)
            });
            canvas.triangles(&corners, &[0, 1, 2, 0, 2, 3]).image(self.squares);
        }
        canvas.sprite(self.image, Vec2::ZERO);
    }
}

/// If the command line asks for a headless, transparent picture, finds the file that it is of.
pub fn bare_file(arguments: &[OsString], is_wanted: impl Fn(&Path) -> bool) -> Option<&Path> {
    let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
    let is_file = |&at: &usize| {
        // The picture that `--screenshot` names is an image too.
        !arguments[at].as_encoded_bytes().starts_with(b"--")
            && (at == 0 || arguments[at - 1] != "--screenshot")
    };
    let mut files = (0..arguments.len()).filter(is_file).map(|at| Path::new(&arguments[at]));
    files.find(|path| is_wanted(path)).filter(|_| has("--headless") && has("--transparent"))
}

/// Makes a headless, transparent view of an image as large as the image, and draws it uncompressed.
pub fn pixel_for_pixel(config: Config, arguments: &[OsString]) -> Config {
    let is_forced = arguments.windows(2).any(|pair| pair == ["--as", "image"])
        || arguments.contains(&"--as=image".into());
    let is_image =
        |path: &Path| is_forced && path.is_file() || matches!(FileKind::of(path), Ok(FileKind::Image));
    let path = bare_file(arguments, is_image);
    match path.and_then(|path| Image::read_size(path).ok()) {
        Some(size) => config.size(size.x, size.y).set("render.compressed_textures", false),
        None => config,
    }
}

/// Dragging moves the camera, the wheel zooms it, and a reset brings it `home`.
pub fn steer(smooth: &mut Smooth<Camera2d>, home: Camera2d, tick: &Tick) {
    let (input, camera) = (tick.input, smooth.edit(tick));
    let drags = input.held(MouseButton::Left) && !input.pressed(MouseButton::Left);
    // The point that was under the pointer stays under it.
    let held =
        camera.screen_to_world(input.pointer() - input.pointer_change() * f32::from(drags), input.view());
    camera.zoom = (camera.zoom * math::exp2(input.scroll().y / 4.0)).clamp(home.zoom.min(0.01), 256.0);
    camera.center += held - camera.pointer(input);
    if input.pressed("reset") {
        smooth.teleport(home);
    }
}

/// A camera that shows an image as large as fits the view, by a whole factor if it is enlarged.
pub fn fitting(size: UVec2, view: View) -> Camera2d {
    let zoom = (view.size.as_vec2() / view.scale / size.as_vec2()).min_element();
    Camera2d { zoom: if zoom > 1.0 { (zoom * 0.85).floor().max(1.0) } else { zoom }, ..Camera2d::default() }
}
