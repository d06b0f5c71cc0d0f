//! A stage to draw, and what comes of it.

use fusee_assets::AssetId;
use fusee_draw::{Frame, Inspection, lists::StageLists};
use fusee_math::{Color, UVec2, Vec2};

use super::eye::Eye;
use crate::{device::targets::size_of_view, options::Tuning};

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
}

impl StageRequest<'_> {
    /// Tells its targets from those of the other stages on the screen. An image's are used up before those are drawn.
    pub fn slot(&self) -> usize {
        match self.id {
            ViewId::Screen(slot) => slot,
            ViewId::Image(_) => 0,
        }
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
    pub depth_terms: Vec2,
    pub origin: UVec2,
    pub background: Color,
}

impl Lit {
    pub fn size(&self) -> UVec2 {
        size_of_view(&self.light)
    }
}
