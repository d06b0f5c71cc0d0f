//! What a view keeps of its last frame.

use std::rc::Rc;

use fusee_math::{Vec2, vec2};

use super::eye::Eye;
use crate::device::targets::Surface;

/// The places within a pixel that a view at full scale takes in turn. As many frames settle a picture.
pub const JITTER_PHASES: u32 = 16;

/// The farthest depth under each square of pixels, with the eye that saw it.
pub struct Pyramid {
    pub levels: Rc<Surface>,
    pub eye: Eye,
}

/// A picture that TAA has averaged, and the texture that the next frame writes.
pub struct Accumulated {
    pub textures: [wgpu::TextureView; 2],
    /// The number of the view's frame that wrote the first.
    pub frame: u32,
}

#[derive(Default)]
pub struct History {
    /// How many frames the view has drawn since it last forgot.
    pub frames: u32,
    pub last_eye: Option<Eye>,
    pub pyramid: Option<Pyramid>,
    pub light: Option<Accumulated>,
    pub glow: Option<Accumulated>,
    /// The distance of each pixel, and the weight of its history.
    pub distances: Option<Accumulated>,
    /// The eye that culls while the debug view of culling is on.
    pub frozen_eye: Option<Eye>,
}

impl History {
    /// The offset for this frame, by Halton's sequence. An upscaled view needs more phases to cover its pixels.
    pub fn jitter(&self, eye: &Eye) -> Vec2 {
        let upscaling = eye.shown_size.y.div_ceil(eye.size.y);
        let index = self.frames % (JITTER_PHASES * upscaling * upscaling);
        // The first frame looks through the middle, so that a stage which is drawn once is not shifted.
        (vec2(halton(index, 2), halton(index, 3)) + 0.5).fract() - 0.5
    }

    pub fn end_frame(&mut self, eye: &Eye) {
        (self.frames, self.last_eye) = (self.frames.wrapping_add(1), Some(*eye));
    }

    /// Makes the next frame independent of all before it.
    pub fn forget(&mut self) {
        let pyramid = self.pyramid.take().filter(|_| self.frozen_eye.is_some());
        *self = Self { pyramid, frozen_eye: self.frozen_eye, ..Self::default() };
    }
}

fn halton(mut index: u32, base: u32) -> f32 {
    let (mut sum, mut digit) = (0.0, 1.0);
    while index > 0 {
        digit /= base as f32;
        sum += digit * (index % base) as f32;
        index /= base;
    }
    sum
}
