use std::f32::consts::PI;

use fusee_assets::Sprite;
use fusee_math::{Blend, Color, Vec3};
use serde::{Deserialize, Serialize};

const MOST_STOPS: usize = 6;

/// Keyframes that are spaced evenly over a particle's lifetime.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct OverLife<T> {
    stops: [T; MOST_STOPS],
    count: u8,
}

impl<T: Copy> OverLife<T> {
    #[track_caller]
    const fn new(given: &[T]) -> Self {
        assert!(!given.is_empty() && given.len() <= MOST_STOPS, "give 1 to 6 values over a particle's life");
        let mut stops = [given[given.len() - 1]; MOST_STOPS];
        stops.split_at_mut(given.len()).0.copy_from_slice(given);
        Self { stops, count: given.len() as u8 }
    }

    /// For an age from 0 to 1, returns the keyframe before it, the fraction towards the next, and the number of
    /// spans.
    fn span(&self, age: f32) -> (usize, f32, f32) {
        let spans = usize::from(self.count).clamp(2, MOST_STOPS) - 1;
        let index = ((age * spans as f32) as usize).min(spans - 1);
        (index, age * spans as f32 - index as f32, spans as f32)
    }

    pub fn at(&self, age: f32) -> T
    where
        T: Blend,
    {
        let (index, fraction, _) = self.span(age);
        self.stops[index].blend(self.stops[index + 1], fraction)
    }
}

impl OverLife<f32> {
    /// Returns the integral from birth to an age.
    pub fn sum_to(&self, age: f32) -> f32 {
        let (index, fraction, spans) = self.span(age);
        let whole: f32 = self.stops[..=index].array_windows().map(|[from, to]| from.midpoint(*to)).sum();
        (whole + fraction * self.stops[index].midpoint(self.at(age))) / spans
    }
}

/// The look and motion of one kind of particle, in the units of the canvas or the stage that shows it. It can be a
/// constant.
///
/// ```
/// use fusee::prelude::*;
///
/// const SPARKS: Particles = Particles::new([0.2, 0.6], [50.0, 200.0]).sizes(&[6.0, 0.0]).additive();
///
/// fn explode(position: Vec2, tick: &mut Tick) {
///     tick.particles.burst(&SPARKS, position, 40);
/// }
///
/// fn draw(frame: &mut Frame) {
///     frame.canvas().particles();
/// }
/// ```
#[doc(alias("CPUParticles2D", "GPUParticles2D", "GPUParticles3D", "ParticleEffect"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Particles {
    pub(super) sprite: Option<Sprite>,
    pub(super) life: [f32; 2],
    pub(super) speed: [f32; 2],
    pub(super) spread: f32,
    pub(super) radius: f32,
    pub(super) gravity: Vec3,
    pub(super) spin: f32,
    pub(super) colors: OverLife<Color>,
    pub(super) sizes: OverLife<f32>,
    pub(super) speeds: OverLife<f32>,
    pub(super) glow: f32,
    pub(super) is_additive: bool,
    pub(super) layer: Option<i32>,
    #[serde(default)]
    pub(super) drag: f32,
    #[serde(default)]
    pub(super) streaks: Option<OverLife<f32>>,
    #[serde(default)]
    pub(super) is_lit: bool,
    #[serde(default)]
    pub(super) is_soft: bool,
}

impl Particles {
    /// Creates soft white dots of size 1 that fly in all directions, each with a random lifetime and speed from
    /// these ranges.
    pub const fn new(seconds: [f32; 2], speed: [f32; 2]) -> Self {
        Self {
            sprite: None,
            life: seconds,
            speed,
            spread: PI,
            radius: 0.0,
            gravity: Vec3::ZERO,
            spin: 0.0,
            colors: OverLife::new(&[Color::WHITE, Color::WHITE.alpha(0.0)]),
            sizes: OverLife::new(&[1.0]),
            speeds: OverLife::new(&[1.0]),
            glow: 0.0,
            is_additive: false,
            layer: None,
            drag: 0.0,
            streaks: None,
            is_lit: false,
            is_soft: false,
        }
    }

    /// Draws each particle as this sprite, made square, instead of as a dot.
    pub fn sprite(self, sprite: impl Into<Sprite>) -> Self {
        Self { sprite: Some(sprite.into()), ..self }
    }

    /// Emits within `spread` radians of the direction, which is up unless the particles are sent `toward` another.
    pub const fn spread(self, spread: f32) -> Self {
        Self { spread, ..self }
    }

    /// Starts each particle at a random point within this distance of the source.
    pub const fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets a constant acceleration. On the canvas, Z is ignored.
    pub const fn gravity(self, gravity: Vec3) -> Self {
        Self { gravity, ..self }
    }

    /// Starts each particle at a random angle, and spins it either way by up to `spin` radians per second.
    pub const fn spin(self, spin: f32) -> Self {
        Self { spin, ..self }
    }

    /// Sets up to six colours that a particle passes through over its lifetime.
    #[doc(alias("color_over_lifetime", "color_ramp"))]
    #[track_caller]
    pub const fn colors(self, colors: &[Color]) -> Self {
        Self { colors: OverLife::new(colors), ..self }
    }

    /// Sets up to six widths that a particle passes through over its lifetime.
    #[doc(alias = "size_over_lifetime")]
    #[track_caller]
    pub const fn sizes(self, sizes: &[f32]) -> Self {
        Self { sizes: OverLife::new(sizes), ..self }
    }

    /// Sets up to six multipliers on a particle's own speed over its lifetime. `&[1.0, 0.0]` brings it to rest.
    #[doc(alias("damping", "drag"))]
    #[track_caller]
    pub const fn speeds(self, factors: &[f32]) -> Self {
        Self { speeds: OverLife::new(factors), ..self }
    }

    /// Makes the particles give off `strength` times their colour as bloom.
    pub const fn glow(self, strength: f32) -> Self {
        Self { glow: strength, ..self }
    }

    /// Uses additive blending: the particles add their light to what is behind them, as fire does.
    pub const fn additive(self) -> Self {
        Self { is_additive: true, ..self }
    }

    /// Lets the stage's lights light the particles, with their shadows, as they light smoke. The canvas ignores this.
    pub const fn lit(self) -> Self {
        Self { is_lit: true, ..self }
    }

    /// Fades the particles out where they meet solid things on the stage. The canvas ignores this.
    #[doc(alias("soft_particles", "proximity_fade"))]
    pub const fn soft(self) -> Self {
        Self { is_soft: true, ..self }
    }

    /// Draws the particles on this layer, whichever layer the canvas is on.
    pub const fn layer(self, layer: i32) -> Self {
        Self { layer: Some(layer), ..self }
    }

    /// Slows particles down as air does: after t seconds they have covered `(1 − exp(−drag · t)) / drag` seconds of
    /// their way. It also slows the velocity that they inherit, but not their fall under gravity.
    #[doc(alias("damping", "friction"))]
    pub const fn drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// Draws particles on the canvas as lines, as wide as their size, in place of sprites. The stage ignores this.
    ///
    /// A line's length is the particle's starting speed times `seconds`, which has up to six values over its life.
    /// The line points the way that the particle set out, unless it spins.
    #[doc(alias("stretch", "sparks"))]
    #[track_caller]
    pub const fn streaks(self, seconds: &[f32]) -> Self {
        Self { streaks: Some(OverLife::new(seconds)), ..self }
    }
}
