use fusee::prelude::*;

use super::{LINE_WIDTH, SHIP, color_of};
use crate::{
    battle::{BLAST_LIFE, Blast, Cause},
    rules::Rules,
};

pub fn draw(canvas: &mut Canvas, blast: &Blast, rules: &Rules) {
    let (color, size, sparks, shards) = match blast.cause {
        Cause::Hit(kind) => (color_of(kind), 0.5, 8, 0),
        Cause::Kill(kind) => (color_of(kind), rules.of(kind).radius, 26, 7),
        Cause::Crash => (SHIP, 7.0, 110, 14),
    };
    let age = canvas.blend(&blast.age);
    // Debris slows down as it goes.
    let travel = (1.0 - math::exp(-2.5 * age)) / 2.5;
    let center = blast.position + blast.velocity * travel;
    let mut random = Random::new(blast.seed.into());
    let fade = |life: f32| (1.0 - age / life).max(0.0);

    for _ in 0..sparks {
        let velocity = random.direction2() * random.range(0.15..1.0) * (22.0 + 7.0 * size);
        let left = fade(random.range(0.2..0.75) * BLAST_LIFE * (0.35 + 0.1 * size).min(1.0));
        let head = center + velocity * travel;
        let heat = color.lerp(Color::WHITE, left * left * 0.7).alpha(left);
        canvas
            .line(head - velocity * (0.035 * left).min(travel), head, 0.22)
            .color(heat)
            .glow(4.0)
            .additive();
    }
    for _ in 0..shards {
        let outwards = random.direction2();
        let middle = center + outwards * (size * 0.5 + random.range(5.0..20.0) * travel);
        let half = Vec2::from_angle(random.angle() + random.range(-6.0..6.0) * age)
            * random.range(0.3..0.5 + size * 0.15);
        let left = fade(random.range(0.5..1.0) * BLAST_LIFE);
        canvas.line(middle - half, middle + half, LINE_WIDTH).color(color.alpha(left)).glow(2.5);
    }
    if shards > 0 && age < 0.45 {
        let left = fade(0.45);
        canvas
            .circle(center, size + (14.0 + 5.0 * size) * travel)
            .outline(0.5 * left)
            .color(color.alpha(left * left))
            .glow(3.0);
        canvas
            .circle(center, size * 0.8 * fade(0.14))
            .color(color.lerp(Color::WHITE, 0.6).alpha(fade(0.14)))
            .glow(3.0)
            .additive();
    }
    if let Cause::Kill(kind) = blast.cause {
        let above = blast.position + Vec2::Y * (2.0 + 3.0 * age);
        canvas.text(rules.of(kind).score, above).size(2.2).color(Color::WHITE.alpha(0.7 * fade(0.9)));
    }
}
