//! Computes where each particle is at a frame's moment, and draws it.

use std::f32::consts::TAU;

use fusee_assets::{Builder, Image, Recipe, Sprite};
use fusee_base::Result;
use fusee_math::{Blend, Color, Random, Vec2, Vec3, cbrt, cos, libm::expm1f, uvec2};
use serde::{Deserialize, Serialize};

use super::Emission;
use crate::{Canvas, Stage, lists::Mark};

struct Particle {
    position: Vec3,
    size: f32,
    angle: f32,
    color: Color,
    /// From the middle of its line to one end, if it is drawn as a streak.
    streak: Option<Vec2>,
}

impl Emission {
    /// Returns the particles that are alive at a time.
    fn particles(&self, seconds: f64) -> impl Iterator<Item = Particle> {
        let (style, mut seeds) = (&self.style, Random::new(self.seed));
        let (since_first, since_sent) = ((seconds - self.start) as f32, (seconds - self.sent_at) as f32);
        // A stream's source moved here during the tick, so each particle starts where the source was at its birth.
        let carried = self.velocity * if self.interval > 0.0 { since_sent } else { since_first };
        (0..self.count).filter_map(move |index| {
            let mut random = seeds.fork();
            let age = since_first - index as f32 * self.interval;
            let life = style.life[0].blend(style.life[1], random.fraction());
            if !(0.0..life).contains(&age) {
                return None;
            }
            let (along, speed) = (age / life, style.speed[0].blend(style.speed[1], random.fraction()));
            let (heading, damping) = (self.heading(&mut random), style.drag * age);
            let slowed = if damping == 0.0 { 1.0 } else { -expm1f(-damping) / damping };
            let flown = heading * (speed * life * style.speeds.sum_to(along) * slowed);
            let own = flown
                + if style.radius > 0.0 { self.scatter(&mut random) * style.radius } else { Vec3::ZERO };
            let (color, tint) = (style.colors.at(along), self.tint);
            let color =
                Color::linear(color.r * tint.r, color.g * tint.g, color.b * tint.b).alpha(color.a * tint.a);
            let mut spin = || random.angle() + (2.0 * random.fraction() - 1.0) * style.spin * age;
            let angle = if style.spin == 0.0 { 0.0 } else { spin() };
            let position =
                self.origin + carried * slowed + own * self.scale + style.gravity * (age * age / 2.0);
            let streak = style.streaks.as_ref().map(|seconds| {
                Vec2::from_angle(angle).rotate(heading.truncate())
                    * (speed * seconds.at(along) * self.scale / 2.0)
            });
            Some(Particle { position, size: style.sizes.at(along) * self.scale, angle, color, streak })
        })
    }

    /// Picks a direction within the spread, uniformly.
    fn heading(&self, random: &mut Random) -> Vec3 {
        if self.is_flat {
            let turn = Vec2::from_angle((2.0 * random.fraction() - 1.0) * self.style.spread);
            return turn.rotate(self.direction.truncate()).extend(0.0);
        }
        let (ahead, around) =
            (cos(self.style.spread.min(TAU / 2.0)).blend(1.0, random.fraction()), random.direction2());
        let (right, up) = self.direction.any_orthonormal_pair();
        self.direction * ahead + (right * around.x + up * around.y) * (1.0 - ahead * ahead).max(0.0).sqrt()
    }

    /// Picks a point in the unit disc or ball, uniformly.
    fn scatter(&self, random: &mut Random) -> Vec3 {
        if self.is_flat {
            random.direction2().extend(0.0) * random.fraction().sqrt()
        } else {
            random.direction3() * cbrt(random.fraction())
        }
    }
}

/// The recipe for the image of a particle that has no sprite.
#[derive(Serialize, Deserialize)]
struct SoftDot;

impl Recipe for SoftDot {
    type Asset = Image;

    fn build(&self, _: &mut Builder) -> Result<Image> {
        Ok(Image::from_fn(64, 64, |x, y| {
            let left = (1.0 - ((uvec2(x, y).as_vec2() - 31.5) / 32.0).length_squared()).max(0.0);
            Color::WHITE.alpha(left * left)
        }))
    }
}

impl Canvas<'_> {
    /// Draws the particles that ticks emitted from a `Vec2`, oldest first.
    pub fn particles(&mut self) {
        let Some(system) = self.frame.particles.clone() else { return };
        let (dot, seconds) = (Sprite::from(self.frame.assets.generate(SoftDot)), self.frame.seconds);
        for emission in system.emissions.iter().filter(|emission| emission.is_flat) {
            let (style, mut canvas) = (&emission.style, self.reborrow());
            if let Some(layer) = style.layer {
                canvas.set_layer(layer);
            }
            for Particle { position, size, angle, color, streak } in emission.particles(seconds) {
                if let Some(half) = streak {
                    let middle = position.truncate();
                    let line = canvas.line(middle - half, middle + half, size).color(color).glow(style.glow);
                    if style.is_additive {
                        line.additive();
                    }
                    continue;
                }
                let drawn =
                    canvas.sprite(style.sprite.unwrap_or(dot), position.truncate()).size(Vec2::splat(size));
                let drawn =
                    if angle == 0.0 { drawn } else { drawn.rotation(angle) }.color(color).glow(style.glow);
                if style.is_additive {
                    drawn.additive();
                }
            }
        }
    }
}

impl Stage<'_> {
    /// Draws the particles that ticks emitted from a `Vec3`, as billboards.
    pub fn particles(&mut self) {
        let Some(system) = self.frame.particles.clone() else { return };
        let (dot, seconds) = (Sprite::from(self.frame.assets.generate(SoftDot)), self.frame.seconds);
        for emission in system.emissions.iter().filter(|emission| !emission.is_flat) {
            let style = &emission.style;
            for Particle { position, size, angle, color, .. } in emission.particles(seconds) {
                let drawn = self.billboard(style.sprite.unwrap_or(dot), position).size(Vec2::splat(size));
                let drawn =
                    if angle == 0.0 { drawn } else { drawn.rotation(angle) }.color(color).glow(style.glow);
                let flags = [
                    (Mark::ADDITIVE, style.is_additive),
                    (Mark::LIT, style.is_lit),
                    (Mark::SOFT, style.is_soft),
                ];
                drawn.flagged(flags.into_iter().map(|(flag, is_set)| flag * u16::from(is_set)).sum());
            }
        }
    }
}
