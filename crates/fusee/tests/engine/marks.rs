//! Billboards, text in the world, and debug drawing.

use fusee::prelude::*;

use crate::studio::{Studio, assert_alike, assert_near, from_the_front, places};

/// The rectangle around the pixels that are not black.
fn covered(picture: &Image) -> Rect {
    let lit = places(picture).filter(|at| picture.pixel(at.x, at.y) != [0, 0, 0, 255]).map(|at| at.as_vec2());
    lit.fold(Rect { min: Vec2::MAX, max: Vec2::MIN }, |rect, at| Rect {
        min: rect.min.min(at),
        max: rect.max.max(at + 1.0),
    })
}

#[test]
fn a_billboard_faces_the_camera_from_any_side_and_an_upright_one_foreshortens() {
    let mut studio = Studio::new(80, 80, false);
    let halves =
        studio.assets.add(Image::from_fn(32, 16, |x, _| if x < 16 { Color::RED } else { Color::BLUE }));
    for eye in [vec3(0.0, 0.0, 5.0), vec3(-3.0, 4.0, 0.0)] {
        let camera = Camera3d::looking_at(eye, Vec3::ZERO).orthographic(4.0);
        let facing = studio
            .dark_stage(&camera, |stage| _ = stage.billboard(halves, Vec3::ZERO).anchor(Anchor::BOTTOM));
        assert_eq!(covered(&facing), Rect::new(20.0, 20.0, 40.0, 20.0));
        assert_eq!([25, 55].map(|x| facing.pixel(x, 30)), [Color::RED, Color::BLUE].map(Color::to_srgb8));
        let upright = studio
            .dark_stage(&camera, |stage| _ = stage.billboard(halves, Vec3::ZERO).upright().flip_x(true));
        assert_eq!(covered(&upright).size(), vec2(40.0, 20.0 * eye.with_y(0.0).length() / 5.0));
        assert_eq!(upright.pixel(25, 40), Color::BLUE.to_srgb8());
    }
}

#[test]
fn billboards_are_sorted_among_blended_meshes_and_hidden_by_solid_ones() {
    let mut studio = Studio::new(4, 4, false);
    let (white, quad) = (
        studio.assets.add(Image::from_fn(1, 1, |_, _| Color::WHITE)),
        studio.assets.add(Mesh::quad(Vec2::splat(9.0))),
    );
    let (green, black) = (studio.unlit(Color::linear(0.0, 1.0, 0.0).alpha(0.5)), studio.unlit(Color::BLACK));
    let picture = studio.dark_stage(&from_the_front(0.5), |stage| {
        stage.billboard(white, Vec3::Z * 3.0).color(Color::linear(1.0, 0.0, 0.0).alpha(0.5));
        stage.billboard(white, Vec3::Z).color(Color::linear(0.0, 0.0, 1.0).alpha(0.5));
        stage.billboard(white, Vec3::NEG_Z).cut_out();
        stage.mesh(quad, green, Vec3::Z * 2.0);
        stage.mesh(quad, black, Vec3::ZERO);
    });
    assert_near(picture.pixel(2, 2), Color::linear(0.5, 0.25, 0.125), 1);
}

#[test]
fn text_in_the_world_is_the_canvass_text() {
    let mut studio = Studio::new(96, 64, false);
    let flat = studio.picture(|frame| _ = frame.canvas().text("Hi,\nyou", Vec2::ZERO).size(24.0).bold());
    let in_metres = studio
        .dark_stage(&from_the_front(64.0), |stage| _ = stage.text("Hi,\nyou", Vec3::ZERO).size(24.0).bold());
    let far_away = Camera3d::looking_at(Vec3::X * 70.0, Vec3::ZERO);
    let in_pixels = studio
        .dark_stage(&far_away, |stage| _ = stage.text("Hi,\nyou", Vec3::ZERO).size(24.0).bold().in_pixels());
    assert!(covered(&flat).size().min_element() > 35.0);
    for picture in [in_metres, in_pixels] {
        assert_alike(&picture, &flat, 16);
    }
}

#[derive(Serialize, Deserialize)]
struct Sketcher {
    wall: (Handle<Mesh>, Handle<Material>),
}

impl Application for Sketcher {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let black = Material { unlit: true, ..Material::new(Color::BLACK) };
        Ok(Self { wall: (setup.assets.add(Mesh::quad(Vec2::splat(99.0))), setup.assets.add(black)) })
    }

    fn tick(&mut self, tick: &mut Tick) {
        let row = |row: f32, z| [-9.0, 9.0].map(|x| vec3(x, 19.5 - row, z));
        if tick.now.0 == 1 {
            tick.debug.path(row(5.0, 1.0));
            tick.debug.path(row(10.0, 1.0)).seconds(0.99);
            tick.debug.path(row(15.0, 1.0)).seconds(1.0).fade();
            tick.debug.path(row(20.0, -9.0)).seconds(9.0);
            tick.debug.path(row(25.0, -9.0)).seconds(9.0).x_ray();
            tick.debug.line(vec2(90.0, 89.5), vec2(110.0, 89.5)).seconds(9.0);
        }
    }

    fn draw(&self, frame: &mut Frame) {
        (frame.look.tone_map, frame.look.exposure) = (ToneMap::None, 0.01);
        frame.canvas_through(&Camera2d::default().at(Vec2::splat(100.0)));
        frame.stage(&from_the_front(40.0)).mesh(self.wall.0, self.wall.1, Vec3::ZERO);
        frame.debug.arrow(vec3(-15.0, -15.5, 1.0), vec3(15.0, -15.5, 1.0));
    }
}

#[test]
fn debug_lines_last_fade_and_hide_as_they_are_told_and_are_no_part_of_the_state() -> Result {
    let mut game = Harness::<Sketcher>::new(Config::new("").size(40, 40).arguments(["--sync-test"]))?;
    let mut rows = |lines: &str| -> Result<_> {
        game.run(lines)?;
        let picture = game.picture()?;
        Ok([5, 10, 15, 20, 25, 30, 35]
            .map(|y| (Color::from_srgb8(picture.pixel(20, y)).r * 10.0).round() as u8))
    };
    assert_eq!(rows("wait 1")?, [10, 10, 10, 0, 10, 10, 10]);
    assert_eq!(rows("wait 30")?, [0, 10, 5, 0, 10, 10, 10]);
    assert_eq!(rows("wait 31")?, [0, 0, 0, 0, 10, 10, 10]);
    assert_eq!(rows("rewind 62")?, [0, 0, 0, 0, 0, 0, 10]);
    Ok(())
}

#[test]
fn a_line_that_starts_behind_the_camera_shows_its_part_in_front() {
    let mut studio = Studio::new(41, 41, false);
    let picture = studio.picture(|frame| {
        frame.stage(&Camera3d::default());
        frame.debug.line(vec3(0.0, -1.0, 50.0), vec3(0.0, -1.0, -1e4));
    });
    assert_eq!(covered(&picture), Rect::new(19.0, 21.0, 3.0, 20.0));
}
