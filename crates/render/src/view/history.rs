//! What a view keeps of its last frame.

use std::rc::Rc;

use fusee_math::{UVec2, Vec2, vec2};
use wgpu::{TextureFormat, TextureUsages};

use super::eye::Eye;
use crate::device::{
    gpu::{Gpu, TextureShape},
    pipeline::LIGHT,
    targets::{Surface, size_of_view},
};

/// The places within a pixel that a view at full scale takes in turn. As many frames settle a picture.
pub const JITTER_PHASES: u32 = 16;

/// The farthest depth under each square of pixels, with the eye that saw it.
pub struct Pyramid {
    pub levels: Rc<Surface>,
    pub eye: Eye,
}

/// A picture that is averaged over frames, and the texture that the next frame writes.
pub struct Accumulated {
    pub textures: [wgpu::TextureView; 2],
    /// The number of the view's frame that wrote the first.
    pub frame: u32,
}

impl Accumulated {
    /// Gives the texture to write and the one to read, and whether the frame before wrote that.
    pub fn advance(
        gpu: &Gpu,
        accumulated: &mut Option<Self>,
        (size, format): (UVec2, TextureFormat),
        frame: u32,
    ) -> ([wgpu::TextureView; 2], bool) {
        accumulated.take_if(|kept| size_of_view(&kept.textures[0]) != size);
        let is_fresh = accumulated.as_ref().is_some_and(|kept| kept.frame.wrapping_add(1) == frame);
        let kept = accumulated.get_or_insert_with(|| {
            let usage =
                TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC;
            let usage = usage
                | if format == LIGHT { TextureUsages::RENDER_ATTACHMENT } else { TextureUsages::empty() };
            let make = |()| {
                gpu.texture("history", size, format, usage, TextureShape::PLAIN)
                    .create_view(&Default::default())
            };
            Self { textures: [(); 2].map(make), frame }
        });
        kept.textures.swap(0, 1);
        kept.frame = frame;
        (kept.textures.clone(), is_fresh)
    }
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
    /// The froxels of volumetric fog, how many frames they have had before, and the exposure of the last.
    pub fog: Option<Accumulated>,
    pub fog_frames: u32,
    pub fog_exposure: f32,
    /// The factor that automatic exposure has reached.
    pub gain: Option<wgpu::Buffer>,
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

pub fn halton(mut index: u32, base: u32) -> f32 {
    let (mut sum, mut digit) = (0.0, 1.0);
    while index > 0 {
        digit /= base as f32;
        sum += digit * (index % base) as f32;
        index /= base;
    }
    sum
}
