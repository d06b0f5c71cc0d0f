//! Dynamic resolution: the scale that holds a frame rate.

const LEAST_SCALE: f32 = 0.5;
/// Each change makes new targets, so there are few scales.
const STEP: f32 = 0.05;
/// The frames that are averaged for one decision.
const FRAMES: u32 = 20;
/// The first frames after a change are slow for that reason, or were measured before it.
const IGNORED_FRAMES: u32 = 5;
/// The share of a frame's time that the GPU should take, and the share at which the scale drops.
const AIM: f32 = 0.85;
const LIMIT: f32 = 0.95;

#[derive(Default)]
pub struct Scaler {
    steps_down: u32,
    frames: u32,
    milliseconds: f32,
}

impl Scaler {
    /// Takes the milliseconds that the GPU needed for a recent frame, and returns the factor on the next one's scale.
    pub fn follow(&mut self, milliseconds: f32, frame_rate: u32) -> f32 {
        self.frames += 1;
        if self.frames > IGNORED_FRAMES {
            self.milliseconds += milliseconds / FRAMES as f32;
        }
        if self.frames == IGNORED_FRAMES + FRAMES {
            let load = self.milliseconds * frame_rate as f32 / 1000.0;
            // Time is taken to grow with the pixels. Some of it does not, so a rise never overshoots.
            let fitting = (self.scale() * (AIM / load).sqrt()).clamp(LEAST_SCALE, 1.0);
            let steps = ((1.0 - fitting) / STEP - 1e-3).ceil() as u32;
            let steps_down = if load > LIMIT || steps < self.steps_down { steps } else { self.steps_down };
            *self = Self { steps_down, ..Self::default() };
        }
        self.scale()
    }

    fn scale(&self) -> f32 {
        1.0 - STEP * self.steps_down as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The scales of the last second, for a GPU that takes 3 ms and the rest in proportion to its pixels.
    fn settle(scaler: &mut Scaler, of_pixels: f32) -> Vec<f32> {
        let mut frame = |_| scaler.follow(3.0 + of_pixels * scaler.scale() * scaler.scale(), 60);
        let mut scales: Vec<_> = (0..600).map(&mut frame).collect::<Vec<_>>().split_off(540);
        scales.dedup();
        scales
    }

    #[test]
    fn it_comes_to_rest_at_a_scale_that_holds_the_rate_and_recovers() {
        let mut scaler = Scaler::default();
        let [scale] = settle(&mut scaler, 25.0)[..] else { panic!("it does not rest") };
        assert!((12.0..1000.0 / 60.0).contains(&(3.0 + 25.0 * scale * scale)), "{scale}");
        assert_eq!(settle(&mut scaler, 500.0), [0.5]);
        assert_eq!(settle(&mut scaler, 5.0), [1.0]);
    }
}
