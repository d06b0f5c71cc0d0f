//! The weapon in hand, the status bar and messages.

use fusee::prelude::*;

use super::{art::Cell, brightness, view::Seat};
use crate::{
    data::{Ammo, Power},
    wad::Name,
};

/// The screen that the WAD's pictures are laid out on.
const SCREEN: Vec2 = vec2(320.0, 200.0);
const BAR_TOP: f32 = 168.0;

/// Draws on that screen, at the bottom of a part of the window.
pub struct Screen<'a> {
    pub canvas: Canvas<'a>,
    /// Pixels for each of its texels.
    scale: Vec2,
}

impl<'a> Screen<'a> {
    /// With one unit for each pixel, and sharp sprites.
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

    fn picture(&mut self, seat: &Seat, name: std::fmt::Arguments, x: f32, y: f32) -> Option<Cell> {
        seat.art.picture(Name::format(name)).inspect(|&cell| self.draw(cell, vec2(x, y), Color::WHITE, 0.0))
    }

    /// It ends at `right`.
    fn number(&mut self, seat: &Seat, digits: &str, number: i32, mut right: f32, y: f32) {
        let width = seat.art.picture(Name::format(format_args!("{digits}0"))).map_or(0.0, |zero| zero.size.x);
        for rest in std::iter::successors(Some(number.max(0)), |&rest| (rest > 9).then_some(rest / 10)) {
            right -= width;
            self.picture(seat, format_args!("{digits}{}", rest % 10), right, y);
        }
    }
}

/// `light` is that of the player's sector.
pub fn weapon(seat: &Seat, light: f32, frame: &mut Frame) {
    let player = &seat.world.players[seat.player];
    let (gun, hands) = (player.kit.gun, &player.hands);
    let sway = if hands.is_firing {
        Vec2::ZERO
    } else {
        vec2(10.0 * seat.sway.x, 7.0 * (1.0 - seat.sway.x.abs()) * *player.sway)
    };
    let point = vec2(0.0, 24.0 + 110.0 * (1.0 - frame.blend(&hands.raised))) + sway;
    let opacity = if player.powers.contains_key(&Power::Invisibility) { 0.35 } else { 1.0 };
    let camera = Screen::camera(seat.viewport, frame);
    let mut screen = Screen::new(frame.canvas_through(&camera));
    for step in [hands.step(gun), hands.flash(gun)].into_iter().flatten() {
        let (shade, glow) =
            if step.shines { (1.0, 0.5) } else { (brightness(light + seat.glare, 140.0), 0.0) };
        let cell = seat.art.frame(step.sprite.unwrap_or(gun.sprite), step.frame, 0);
        screen.draw(cell, point, Color::WHITE.times(shade).alpha(opacity), glow);
    }
    if seat.world.body(seat.player).is_alive() {
        let radius = screen.scale.x * 0.6;
        screen.canvas.circle(Vec2::ZERO, radius).color(Color::WHITE.alpha(0.5));
    }
}

pub fn status(seat: &Seat, frame: &mut Frame) {
    let (player, camera) = (&seat.world.players[seat.player], Screen::camera(seat.viewport, frame));
    let prompt = frame.keymap.clone();
    let mut screen = Screen::new(frame.overlay_through(&camera));
    let (bounds, size) = (screen.canvas.bounds(), screen.scale.y * 7.0);
    tint(seat).inspect(|&tint| _ = screen.canvas.rect(bounds).color(tint));
    bar(seat, &mut screen);
    if seat.player > 0 {
        let [bottom, top] = [Anchor::BOTTOM_LEFT, Anchor::TOP_LEFT].map(|corner| bounds.at(corner));
        screen.canvas.line(bottom, top, size / 2.0).color(Color::BLACK);
    }
    let mut write = |text: &dyn std::fmt::Display, anchor: Vec2| {
        for (shift, color) in [(size / 14.0, Color::BLACK), (0.0, Color::hex(0xffe6c0))] {
            let place = bounds.grown(-size / 2.0).at(anchor) + vec2(shift, -shift);
            screen.canvas.text(text, place).size(size).bold().anchor(anchor).color(color);
        }
    };
    player.message.as_ref().inspect(|(message, _)| write(message, Anchor::TOP_LEFT));
    if !seat.world.body(seat.player).is_alive() {
        let devices = [fusee::input::Device::Keys, fusee::input::Device::Pad];
        let key = devices.into_iter().find_map(|device| prompt.prompt(seat.player as u8 + 1, "use", device));
        key.inspect(|key| write(&format_args!("You died. Press {key} to try again."), Anchor::CENTER));
    }
}

fn tint(seat: &Seat) -> Option<Color> {
    let player = &seat.world.players[seat.player];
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

fn bar(seat: &Seat, screen: &mut Screen) {
    let (player, health) = (&seat.world.players[seat.player], seat.world.body(seat.player).health);
    let kit = &player.kit;
    let width = seat.art.picture(Name::new("STBAR")).map_or(SCREEN.x, |bar| bar.size.x);
    if let Some(bar) = seat.art.picture(Name::new("STBAR")) {
        screen.draw(
            Cell { origin: Vec2::ZERO, ..bar },
            vec2((SCREEN.x - width) / 2.0, BAR_TOP),
            Color::WHITE,
            0.0,
        );
    }
    screen.picture(seat, format_args!("STARMS"), 104.0, BAR_TOP);
    kit.gun.ammo.inspect(|&(ammo, _)| screen.number(seat, "STTNUM", kit.count(ammo), 44.0, 171.0));
    for (percent, right) in [(health, 90.0), (kit.armor, 221.0)] {
        screen.number(seat, "STTNUM", percent, right, 171.0);
        screen.picture(seat, format_args!("STTPRCNT"), right, 171.0);
    }
    for slot in 2..8_u8 {
        let digits = if kit.guns.iter().any(|gun| gun.slot == slot) { "STYSNUM" } else { "STGNUM" };
        let (column, row) = (f32::from((slot - 2) % 3), f32::from((slot - 2) / 3));
        screen.picture(seat, format_args!("{digits}{slot}"), 111.0 + 12.0 * column, 172.0 + 10.0 * row);
    }
    for &key in &player.keys {
        screen.picture(seat, format_args!("STKEYS{}", key as u8), 239.0, 171.0 + 10.0 * f32::from(key as u8));
    }
    for (ammo, y) in
        [(Ammo::Bullets, 173.0), (Ammo::Shells, 179.0), (Ammo::Rockets, 185.0), (Ammo::Cells, 191.0)]
    {
        screen.number(seat, "STYSNUM", kit.count(ammo), 288.0, y);
        screen.number(seat, "STYSNUM", kit.most(ammo), 314.0, y);
    }
    let (wounds, glance) =
        ((100 - health.clamp(1, 100)) / 20, [1, 0, 1, 2, 2, 1, 0][(seat.world.seconds * 1.3) as usize % 7]);
    let face = match () {
        () if health <= 0 => format_args!("STFDEAD0"),
        () if kit.is_god || player.powers.contains_key(&Power::Invulnerability) => format_args!("STFGOD0"),
        () if player.pain > 25.0 => format_args!("STFOUCH{wounds}"),
        () if player.pain > 0.0 || player.hands.is_firing => format_args!("STFKILL{wounds}"),
        () if player.hands.wanted != kit.gun && player.joy > 0.0 => format_args!("STFEVL{wounds}"),
        () => format_args!("STFST{wounds}{glance}"),
    };
    screen.picture(seat, face, 143.0, BAR_TOP);
}
