//! The weapon in hand, the status bar and messages.

use fusee::prelude::*;

use super::{art::Cell, brightness, player_view::PlayerView};
use crate::{
    data::{Ammo, Power},
    wad::Name,
};

/// The size of the virtual screen that the WAD's pictures are laid out on.
const SCREEN: Vec2 = vec2(320.0, 200.0);
const BAR_TOP: f32 = 168.0;

/// Draws on the virtual screen, which sits at the bottom of a viewport.
pub struct Screen<'a> {
    pub canvas: Canvas<'a>,
    /// Window pixels for each texel of the virtual screen.
    scale: Vec2,
}

impl<'a> Screen<'a> {
    /// Returns a camera with one unit for each pixel, and sharp sprites.
    pub fn camera(viewport: Rect, frame: &Frame) -> Camera2d {
        let pixels = Camera3d::default().viewport(viewport).area(frame.view).size().max(Vec2::ONE);
        Camera2d { pixel_art: true, viewport, ..Camera2d::new(Fit::Expand(pixels)) }
    }

    pub fn new(canvas: Canvas<'a>) -> Self {
        let texel = vec2(1.0, 1.2);
        Self { scale: texel * (canvas.bounds().size() / (SCREEN * texel)).min_element(), canvas }
    }

    fn place(&self, point: Vec2) -> Vec2 {
        self.canvas.bounds().at(Anchor::BOTTOM)
            + vec2(point.x - SCREEN.x / 2.0, SCREEN.y - point.y) * self.scale
    }

    fn draw(&mut self, cell: Cell, point: Vec2, color: Color, glow: f32) {
        let (corner, size) = (self.place(point - cell.origin), cell.size * self.scale);
        let sprite = self.canvas.sprite(cell.sprite, corner).size(size).anchor(Anchor::TOP_LEFT);
        sprite.flip_x(cell.is_flipped).color(color).glow(glow);
    }

    fn picture(&mut self, view: &PlayerView, name: std::fmt::Arguments, x: f32, y: f32) {
        if let Some(cell) = view.art.picture(Name::format(name)) {
            self.draw(cell, vec2(x, y), Color::WHITE, 0.0);
        }
    }

    /// Draws a number that is right-aligned at `right`.
    fn number(&mut self, view: &PlayerView, digits: &str, number: i32, mut right: f32, y: f32) {
        let width = view.art.picture(Name::format(format_args!("{digits}0"))).map_or(0.0, |zero| zero.size.x);
        for rest in std::iter::successors(Some(number.max(0)), |&rest| (rest > 9).then_some(rest / 10)) {
            right -= width;
            self.picture(view, format_args!("{digits}{}", rest % 10), right, y);
        }
    }
}

/// Draws the weapon and the crosshair. `light` is the light level of the player's sector.
pub fn weapon(view: &PlayerView, light: f32, frame: &mut Frame) {
    let player = &view.world.players[view.player];
    let (gun, hands) = (player.kit.gun, &player.hands);
    let sway = if hands.is_firing {
        Vec2::ZERO
    } else {
        vec2(10.0 * view.sway.x, 7.0 * (1.0 - view.sway.x.abs()) * *player.sway)
    };
    let point = vec2(0.0, 24.0 + 110.0 * (1.0 - frame.blend(&hands.raised))) + sway;
    let opacity = if player.powers.contains_key(&Power::Invisibility) { 0.35 } else { 1.0 };
    let camera = Screen::camera(view.viewport, frame);
    let mut screen = Screen::new(frame.canvas_through(&camera));
    for step in [hands.step(gun), hands.flash(gun)].into_iter().flatten() {
        let (shade, glow) =
            if step.shines { (1.0, 0.5) } else { (brightness(light + view.glare, 140.0), 0.0) };
        let cell = view.art.frame(step.sprite.unwrap_or(gun.sprite), step.frame, 0);
        screen.draw(cell, point, Color::WHITE.times(shade).alpha(opacity), glow);
    }
    if view.world.body(view.player).is_alive() {
        let radius = screen.scale.x * 0.6;
        screen.canvas.circle(Vec2::ZERO, radius).color(Color::WHITE.alpha(0.5));
    }
}

pub fn status(view: &PlayerView, frame: &mut Frame) {
    let (player, camera) = (&view.world.players[view.player], Screen::camera(view.viewport, frame));
    let prompt = frame.keymap.clone();
    let (hands, is_local) = (
        if frame.players.is_online() { 1 } else { view.player as u8 + 1 },
        frame.is_local(view.player as u8 + 1),
    );
    let mut screen = Screen::new(frame.overlay_through(&camera));
    let (bounds, size) = (screen.canvas.bounds(), screen.scale.y * 7.0);
    if let Some(tint) = tint(view) {
        screen.canvas.rect(bounds).color(tint);
    }
    bar(view, &mut screen);
    if view.viewport.min.x > 0.0 {
        let [bottom, top] = [Anchor::BOTTOM_LEFT, Anchor::TOP_LEFT].map(|corner| bounds.at(corner));
        screen.canvas.line(bottom, top, size / 2.0).color(Color::BLACK);
    }
    let mut write = |text: &dyn std::fmt::Display, anchor: Vec2| {
        for (shift, color) in [(size / 14.0, Color::BLACK), (0.0, Color::hex(0xffe6c0))] {
            let place = bounds.grown(-size / 2.0).at(anchor) + vec2(shift, -shift);
            screen.canvas.text(text, place).size(size).bold().anchor(anchor).color(color);
        }
    };
    if let Some((message, _)) = &player.message {
        write(message, Anchor::TOP_LEFT);
    }
    if is_local && !view.world.body(view.player).is_alive() {
        let devices = [fusee::input::Device::Keys, fusee::input::Device::Pad];
        let key = devices.into_iter().find_map(|device| prompt.prompt(hands, "use", device));
        if let Some(key) = key {
            write(&format_args!("You died. Press {key} to try again."), Anchor::CENTER);
        }
    }
}

fn tint(view: &PlayerView) -> Option<Color> {
    let player = &view.world.players[view.player];
    // A power blinks as it runs out.
    let has = |power| player.powers.get(&power).is_some_and(|&left| left > 4.0 || left % 0.5 > 0.25);
    let tints = [
        (player.pain > 0.0, Color::hex(0xe00000).alpha(0.02 + player.pain / 220.0)),
        (player.joy > 0.0, Color::hex(0xd7ba45).alpha(player.joy * 0.06)),
        (has(Power::Invulnerability), Color::hex(0xffe080).alpha(0.1)),
        (has(Power::Suit), Color::hex(0x00c000).alpha(0.04)),
    ];
    tints.into_iter().find_map(|(applies, tint)| applies.then_some(tint))
}

fn bar(view: &PlayerView, screen: &mut Screen) {
    let (player, health) = (&view.world.players[view.player], view.world.body(view.player).health);
    let kit = &player.kit;
    if let Some(bar) = view.art.picture(Name::new("STBAR")) {
        let corner = vec2((SCREEN.x - bar.size.x) / 2.0, BAR_TOP);
        screen.draw(Cell { origin: Vec2::ZERO, ..bar }, corner, Color::WHITE, 0.0);
    }
    screen.picture(view, format_args!("STARMS"), 104.0, BAR_TOP);
    if let Some((ammo, _)) = kit.gun.ammo {
        screen.number(view, "STTNUM", kit.count(ammo), 44.0, 171.0);
    }
    for (percent, right) in [(health, 90.0), (kit.armor, 221.0)] {
        screen.number(view, "STTNUM", percent, right, 171.0);
        screen.picture(view, format_args!("STTPRCNT"), right, 171.0);
    }
    for slot in 2..8_u8 {
        let digits = if kit.guns.iter().any(|gun| gun.slot == slot) { "STYSNUM" } else { "STGNUM" };
        let (column, row) = (f32::from((slot - 2) % 3), f32::from((slot - 2) / 3));
        screen.picture(view, format_args!("{digits}{slot}"), 111.0 + 12.0 * column, 172.0 + 10.0 * row);
    }
    for &key in &player.keys {
        screen.picture(view, format_args!("STKEYS{}", key as u8), 239.0, 171.0 + 10.0 * f32::from(key as u8));
    }
    for ammo in [Ammo::Bullets, Ammo::Shells, Ammo::Rockets, Ammo::Cells] {
        let y = 173.0 + 6.0 * f32::from(ammo as u8);
        screen.number(view, "STYSNUM", kit.count(ammo), 288.0, y);
        screen.number(view, "STYSNUM", kit.most(ammo), 314.0, y);
    }
    let wounds = (100 - health.clamp(1, 100)) / 20;
    let glance = [1, 0, 1, 2, 2, 1, 0][(view.world.seconds * 1.3) as usize % 7];
    let is_immune = kit.is_god || player.powers.contains_key(&Power::Invulnerability);
    let face = match health {
        ..=0 => format_args!("STFDEAD0"),
        _ if is_immune => format_args!("STFGOD0"),
        _ if player.pain > 25.0 => format_args!("STFOUCH{wounds}"),
        _ if player.pain > 0.0 || player.hands.is_firing => format_args!("STFKILL{wounds}"),
        _ if player.hands.wanted != kit.gun && player.joy > 0.0 => format_args!("STFEVL{wounds}"),
        _ => format_args!("STFST{wounds}{glance}"),
    };
    screen.picture(view, face, 143.0, BAR_TOP);
}
