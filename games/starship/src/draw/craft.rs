//! The ship, its bullets and its enemies. Shapes point along +X.

use fusee::prelude::*;

use super::{BULLET, LINE_WIDTH, SHIPS, SPACE, color_of};
use crate::{
    Kind,
    enemy::Enemy,
    rules::Rules,
    ship::{Bullet, Ship},
};

pub const HULL: [Vec2; 8] = [
    vec2(2.6, 0.0),
    vec2(0.1, 0.95),
    vec2(-1.9, 1.95),
    vec2(-1.2, 0.6),
    vec2(-1.45, 0.0),
    vec2(-1.2, -0.6),
    vec2(-1.9, -1.95),
    vec2(0.1, -0.95),
];
const COCKPIT: [Vec2; 4] = [vec2(1.1, 0.0), vec2(0.0, 0.36), vec2(-0.45, 0.0), vec2(0.0, -0.36)];
const SHELL: [Vec2; 7] = [
    vec2(0.55, 0.42),
    vec2(0.1, 0.75),
    vec2(-0.6, 0.66),
    vec2(-1.05, 0.0),
    vec2(-0.6, -0.66),
    vec2(0.1, -0.75),
    vec2(0.55, -0.42),
];
const THORAX: [Vec2; 4] = [vec2(1.25, 0.0), vec2(0.55, 0.42), vec2(0.0, 0.0), vec2(0.55, -0.42)];
const STING: [Vec2; 4] = [vec2(0.0, 0.0), vec2(-0.55, 0.46), vec2(-1.75, 0.0), vec2(-0.55, -0.46)];

/// Draws the parts of one craft, with its position, rotation, scale and colour.
struct Pen<'a, 'b> {
    canvas: &'a mut Canvas<'b>,
    position: Vec2,
    angle: f32,
    scale: f32,
    color: Color,
}

impl Pen<'_, '_> {
    fn body(&mut self, corners: &[Vec2]) {
        let fill = SPACE.lerp(self.color, 0.035);
        self.canvas.polygon(corners).at(self.position).rotation(self.angle).scale(self.scale).color(fill);
        let outline = self.canvas.polygon(corners).outline(LINE_WIDTH).color(self.color).glow(2.6);
        outline.at(self.position).rotation(self.angle).scale(self.scale);
    }

    fn detail(&mut self, points: &[Vec2], opacity: f32) {
        let line = self.canvas.polyline(points, LINE_WIDTH * 0.7).color(self.color.alpha(opacity)).glow(2.0);
        line.at(self.position).rotation(self.angle).scale(self.scale);
    }
}

pub fn ship(canvas: &mut Canvas, player: u8, name: Option<&str>, ship: &Ship, time: f32) {
    let position = canvas.glide(("ship", player), &ship.position, 10.0);
    let (angle, color) = (canvas.glide(("ship", player), &ship.angle, PI), SHIPS[usize::from(player - 1)]);
    if let Some(name) = name {
        canvas.text(name, position - Vec2::Y * 5.0).size(2.2).color(color.alpha(0.7));
    }
    let length = ship.flame * (3.6 + 0.7 * sin(time * 61.0) + 0.4 * sin(time * 97.0));
    for (share, heat) in [(1.0, 0xff5a2a), (0.55, 0xffe9a0)] {
        let flame = [vec2(-1.3, 0.62 * share), vec2(-1.3 - length * share, 0.0), vec2(-1.3, -0.62 * share)];
        canvas
            .polygon(&flame)
            .at(position)
            .rotation(angle)
            .color(Color::hex(heat).alpha(ship.flame))
            .glow(3.5);
    }
    Pen { canvas, position, angle, scale: 1.0, color }.body(&HULL);
    canvas.polygon(&COCKPIT).at(position).rotation(angle).glow(2.0);
    if ship.cover > 0.0 {
        let opacity = ship.cover.min(1.0) * (0.4 + 0.25 * sin(time * 18.0));
        canvas.circle(position, 3.9).outline(0.2).color(color.alpha(opacity)).glow(3.0);
    }
}

pub fn bullet(canvas: &mut Canvas, bullet: &Bullet, rules: &Rules) {
    let head = canvas.blend(&bullet.position);
    let trail = bullet.velocity * (rules.bullet.life - bullet.life).min(0.04);
    let opacity = (bullet.life * 5.0).min(1.0);
    canvas.line(head - trail, head, 0.3).color(Color::hex(0xff4f9a).alpha(opacity * 0.6)).glow(4.0);
    canvas.line(head - trail * 0.35, head, 0.48).color(BULLET.alpha(opacity)).glow(4.0);
}

pub fn enemy(canvas: &mut Canvas, enemy: &Enemy, rules: &Rules, time: f32) {
    let (position, angle) = (canvas.glide(enemy.seed, &enemy.position, 6.0), canvas.blend(&enemy.angle));
    let color = color_of(enemy.kind).lerp(Color::WHITE, enemy.flash);
    let pen = &mut Pen { canvas, position, angle, scale: rules.of(enemy.kind).radius, color };
    let mut random = Random::new(enemy.seed.into());
    match enemy.kind {
        Kind::Asteroid { size } => asteroid(pen, size, &mut random),
        Kind::Beetle => beetle(pen, time * 11.0 + random.angle()),
        Kind::Wasp => wasp(pen, time * 38.0 + random.angle()),
    }
}

fn asteroid(pen: &mut Pen, size: usize, random: &mut Random) {
    let count = 7 + 2 * size;
    let corner = |index: usize| {
        Vec2::from_angle((index as f32 + random.range(-0.3..0.3)) * TAU / count as f32)
            * random.range(0.8..1.12)
    };
    let corners: [Vec2; 11] = std::array::from_fn(corner);
    pen.body(&corners[..count]);
    let peak = random.direction2() * 0.3;
    if size > 0 {
        for &corner in corners[..count - 1].iter().step_by(3) {
            pen.detail(&[corner, peak], 0.14);
        }
    }
}

fn beetle(pen: &mut Pen, gait: f32) {
    for side in [vec2(1.0, 1.0), vec2(1.0, -1.0)] {
        for leg in [-1.0, 0.0, 1.0] {
            let swing = 0.2 * sin(gait + leg * PI + side.y * PI / 2.0);
            let hip = vec2(leg * 0.42 - 0.2, 0.65);
            let knee = hip + vec2(leg * 0.12 + swing * 0.5, 0.36);
            pen.detail(&[hip, knee, hip + vec2(leg * 0.4 + swing, 0.58)].map(|at| at * side), 0.8);
        }
        let bite = 0.2 + 0.1 * sin(gait * 0.5);
        pen.detail(&[vec2(0.55, 0.3), vec2(0.98, 0.46), vec2(1.32, bite)].map(|at| at * side), 1.0);
    }
    pen.body(&SHELL);
    pen.detail(&[vec2(0.2, 0.0), vec2(-1.0, 0.0)], 0.6);
    pen.detail(&[vec2(0.12, 0.7), vec2(0.2, 0.0), vec2(0.12, -0.7)], 0.6);
}

fn wasp(pen: &mut Pen, beat: f32) {
    for side in [vec2(1.0, 1.0), vec2(1.0, -1.0)] {
        let (root, tip) = (vec2(0.45, 0.3), Vec2::from_angle(2.05 + 0.3 * sin(beat)) * 1.45);
        let front = root + tip * 0.7 - tip.perp() * 0.22;
        let back = root + tip * 0.6 + tip.perp() * 0.14;
        pen.detail(&[root, front, root + tip, back, root].map(|at| at * side), 0.55);
    }
    pen.body(&STING);
    pen.body(&THORAX);
    pen.detail(&[vec2(-0.62, 0.42), vec2(-0.62, -0.42)], 0.9);
    pen.detail(&[vec2(-1.0, 0.28), vec2(-1.0, -0.28)], 0.9);
}
