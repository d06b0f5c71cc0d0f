use std::{fs, path::PathBuf};

use fusee::{
    jobs::Jobs,
    prelude::*,
    render::{Quality, RenderOptions, Renderer},
};
use tempfile::TempDir;

/// Draws frames without a game. It fails if there is no GPU adapter.
pub struct Studio {
    pub renderer: Renderer,
    pub assets: Assets,
    pub frame: Frame,
    /// The root of the assets, which starts empty.
    folder: TempDir,
}

impl Studio {
    pub fn new(width: u32, height: u32, msaa: bool) -> Self {
        Self::with(width, height, RenderOptions { msaa, ..options() })
    }

    pub fn with(width: u32, height: u32, options: RenderOptions) -> Self {
        let (folder, jobs) = (tempfile::tempdir().unwrap(), Jobs::default());
        let assets = Assets::new(folder.path(), jobs.clone());
        let mut frame = Frame::new(assets.clone(), View::new(width, height));
        frame.waits_for_assets = true;
        frame.jobs = jobs;
        Self { renderer: Renderer::new(options).unwrap(), frame, assets, folder }
    }

    pub fn picture(&mut self, draw: impl FnOnce(&mut Frame)) -> Image {
        self.frame.clear();
        draw(&mut self.frame);
        self.frame.show_debug(&Default::default());
        self.renderer.picture(&self.frame).unwrap()
    }

    /// Draws the next frame of a run, which builds on those before it.
    pub fn live(&mut self, draw: impl FnOnce(&mut Frame)) -> Image {
        self.frame.clear();
        draw(&mut self.frame);
        self.renderer.draw_offscreen(&self.frame).unwrap();
        self.renderer.last_picture().unwrap()
    }

    /// A stage with no light but what `draw` adds, and no tone map, so that pixels can be told by a formula.
    pub fn dark_stage(&mut self, camera: &Camera3d, draw: impl FnOnce(&mut Stage)) -> Image {
        self.picture(|frame| draw(&mut dark(frame, camera)))
    }

    pub fn unlit(&self, color: Color) -> Handle<Material> {
        self.assets.add(unlit(Material::new(color)))
    }

    /// What a picture shows where a point of the world is.
    pub fn pixel_at(&self, picture: &Image, camera: &Camera3d, point: Vec3) -> [u8; 4] {
        let pixel = camera.world_to_screen(point, self.frame.view).unwrap().as_uvec2();
        picture.pixel(pixel.x, pixel.y)
    }

    pub fn reload(&self) {
        self.assets.rebuild_changed();
        self.assets.swap_rebuilt();
    }

    /// Where the asset of this name is read from.
    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a shader's file, over any earlier one, and loads it.
    pub fn shader(&self, name: &str, source: &str) -> Handle<Shader> {
        fs::write(self.file(name), source).unwrap();
        self.reload();
        self.assets.load(name)
    }

    /// The faults of the assets and of the frame, with no folder before the files' names.
    pub fn faults(&self) -> Vec<String> {
        let prefix = self.file("").display().to_string();
        let faults = [self.assets.faults(), self.frame.faults.list()].concat();
        faults.iter().map(|fault| fault.replace(&prefix, "")).collect()
    }

    /// Whether a sun straight above reaches places along the floor's X axis, past a roof of 4 by 4 metres.
    pub fn sunlit_under<const N: usize>(&mut self, roof: Material, middle: Vec3, xs: [f32; N]) -> [bool; N] {
        let (assets, camera) = (self.assets.clone(), Camera3d::looking_at(vec3(0.0, 3.0, 3.0), Vec3::ZERO));
        let picture = self.dark_stage(&camera, |stage| {
            stage.sun(Sun::along(Vec3::NEG_Y));
            stage.mesh(assets.add(Mesh::plane(Vec2::splat(20.0))), assets.add(chalk(1.0)), Vec3::ZERO);
            stage.mesh(assets.add(Mesh::plane(Vec2::splat(4.0))), assets.add(roof), middle);
        });
        xs.map(|x| self.pixel_at(&picture, &camera, Vec3::X * x)[0] > 100)
    }
}

/// Settings that give the same picture on every GPU, in one frame.
pub fn options() -> RenderOptions {
    RenderOptions {
        quality: Some(Quality::High),
        taa: Some(false),
        shadow_size: 1024,
        global_illumination: false,
        ..RenderOptions::default()
    }
}

/// The mean difference of red, green and blue, in levels of 255.
pub fn mean_difference(a: &Image, b: &Image) -> f32 {
    let of_pixel =
        |(a, b): (&[u8; 4], &[u8; 4])| (0..3).map(|at| f32::from(a[at].abs_diff(b[at]))).sum::<f32>();
    a.pixels().iter().zip(b.pixels()).map(of_pixel).sum::<f32>() / (3 * a.pixels().len()) as f32
}

pub fn difference(a: [u8; 4], b: [u8; 4]) -> u8 {
    (0..4).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap_or(0)
}

/// How many pixels of two pictures differ by more than the tolerance.
pub fn differing(a: &Image, b: &Image, tolerance: u8) -> usize {
    a.pixels().iter().zip(b.pixels()).filter(|&(&a, &b)| difference(a, b) > tolerance).count()
}

#[track_caller]
pub fn assert_near(pixel: [u8; 4], expected: Color, tolerance: u8) {
    let expected = expected.to_srgb8();
    assert!(difference(pixel, expected) <= tolerance, "{pixel:?} is not {expected:?}");
}

pub fn from_the_front(height: f32) -> Camera3d {
    Camera3d::looking_at(Vec3::Z * 10.0, Vec3::ZERO).orthographic(height)
}

/// A camera that looks straight down, with north at the top.
pub fn looking_down(position: Vec3) -> Camera3d {
    Camera3d::new(Transform::at(position).rotation(Quat::from_rotation_x(-PI / 2.0)))
}

/// The camera with an orthographic projection that ends `far` metres away.
pub fn orthographic(camera: Camera3d, height: f32, far: f32) -> Camera3d {
    Camera3d { projection: math::Projection::Orthographic { height, far }, ..camera }
}

pub fn grey(light: f32) -> Color {
    Color::linear(light, light, light)
}

pub fn unlit(material: Material) -> Material {
    Material { unlit: true, ..material }
}

/// Paint that mirrors nothing, and so follows Lambert's law.
pub fn chalk(albedo: f32) -> Material {
    Material { specular: Specular { strength: 0.0, ..Specular::default() }, ..Material::new(grey(albedo)) }
}

/// The column and row of every pixel.
pub fn places(picture: &Image) -> impl Iterator<Item = UVec2> + use<> {
    let size = picture.size();
    (0..size.element_product()).map(move |index| uvec2(index % size.x, index / size.x))
}

#[track_caller]
pub fn assert_alike(a: &Image, b: &Image, tolerance: u8) {
    for UVec2 { x, y } in places(a) {
        let (a, b) = (a.pixel(x, y), b.pixel(x, y));
        assert!(difference(a, b) <= tolerance, "{a:?} is not {b:?} at {x}, {y}");
    }
}

/// The linear light that a pixel shows.
pub fn light_of(pixel: [u8; 4]) -> Vec3 {
    let Color { r, g, b, .. } = Color::from_srgb8(pixel);
    vec3(r, g, b)
}

/// The mean linear light of a picture.
pub fn mean_light(picture: &Image) -> Vec3 {
    picture.pixels().iter().copied().map(light_of).sum::<Vec3>() / picture.pixels().len() as f32
}

/// Ambient light in which a matte surface shows its own colour.
pub fn white_light() -> Ambient {
    Ambient::uniform(Color::WHITE, fusee::scene::LUX_PER_UNIT)
}

/// The stage of [`Studio::dark_stage`].
pub fn dark<'a>(frame: &'a mut Frame, camera: &Camera3d) -> Stage<'a> {
    frame.look.tone_map = ToneMap::None;
    let mut stage = frame.stage(camera);
    stage.clear_lights();
    stage
}
