//! A stage to draw, and what comes of it.

use fusee_assets::AssetId;
use fusee_draw::{Frame, GlobalIllumination, Inspection, Look, lists::StageLists};
use fusee_math::{Color, UVec2, Vec2};

use super::eye::Eye;
use crate::{
    device::{
        gpu::Gpu,
        recording::Recorder,
        targets::{TargetId, Targets, size_of_view},
    },
    options::Tuning,
};

/// Tells a stage from the others of its frame, and finds it again in the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ViewId {
    Screen(usize),
    Image(AssetId),
}

/// One stage to draw.
pub struct StageRequest<'a> {
    pub frame: &'a Frame,
    pub options: &'a Tuning,
    pub lists: &'a StageLists,
    pub id: ViewId,
    pub origin: UVec2,
    pub size: UVec2,
    pub may_glow: bool,
    /// Whether an effect reads its depth.
    pub keeps_depth: bool,
    /// Whether an effect reads its normals or its motion.
    pub keeps_surfaces: bool,
    /// Whether it is drawn again only so that its picture settles.
    pub is_settling: bool,
}

impl StageRequest<'_> {
    /// Tells its targets from those of the other stages on the screen. An image's are used up before those are drawn.
    pub fn slot(&self) -> usize {
        match self.id {
            ViewId::Screen(slot) => slot,
            ViewId::Image(_) => 0,
        }
    }

    /// Whether it may have global illumination, if there is anything that rays can meet.
    pub fn may_trace(&self) -> bool {
        self.options.global_illumination
            && self.lists.global_illumination != GlobalIllumination::OFF
            && self.inspection().is_none()
    }

    /// Whether a pass needs to know how far things have moved.
    pub fn has_motion(&self) -> bool {
        self.options.taa || self.may_trace() || self.has_surfaces()
    }

    /// Whether it has depth of field or motion blur, which are for the screen alone.
    pub fn is_blurred(&self) -> bool {
        let Look { depth_of_field, motion_blur, .. } = self.frame.look;
        matches!(self.id, ViewId::Screen(_)) && (depth_of_field.is_some() || motion_blur > 0.0)
    }

    /// Whether a pass needs the distance, the normal and the motion of each pixel that it shows.
    pub fn has_surfaces(&self) -> bool {
        self.keeps_surfaces || self.is_blurred()
    }

    pub fn inspection(&self) -> Option<Inspection> {
        self.options.inspection.or(self.lists.inspection)
    }

    /// The camera's eye, with no jitter.
    pub fn eye(&self) -> Eye {
        let scale = if matches!(self.id, ViewId::Screen(_)) { self.options.scale } else { 1.0 };
        let size = (self.size.as_vec2() * scale).round().as_uvec2().max(UVec2::ONE);
        Eye { size, ..Eye::new(&self.lists.camera, self.size) }
    }
}

/// A stage that was drawn, and is ready for the tone map.
pub struct Lit {
    pub light: wgpu::TextureView,
    pub glow: Option<wgpu::TextureView>,
    pub solid_depth: Option<wgpu::TextureView>,
    /// What `surfaces.wgsl` describes.
    pub surfaces: Option<wgpu::TextureView>,
    /// They are laid over it after the tone map.
    pub outlines: Option<wgpu::TextureView>,
    /// The factor of automatic exposure.
    pub gain: Option<wgpu::Buffer>,
    pub slot: usize,
    pub depth_terms: Vec2,
    pub origin: UVec2,
    pub background: Color,
}

impl Lit {
    pub fn size(&self) -> UVec2 {
        size_of_view(&self.light)
    }

    pub fn samples(&self) -> u32 {
        self.light.texture().sample_count()
    }

    /// Takes another target for its light, which a pass must fill from the one that this returns.
    pub fn advance(&mut self, gpu: &Gpu, targets: &mut Targets) -> wgpu::TextureView {
        let mut next = targets.view(gpu, TargetId::Lens(self.slot, false), self.size());
        if next == self.light {
            next = targets.view(gpu, TargetId::Lens(self.slot, true), self.size());
        }
        std::mem::replace(&mut self.light, next)
    }

    /// Leaves its light with one sample for each pixel.
    pub fn resolve(&mut self, recorder: &mut Recorder, targets: &mut Targets) {
        if self.samples() > 1 {
            let samples = self.advance(recorder.gpu, targets);
            recorder.resolve(&samples, &self.light);
        }
    }
}
