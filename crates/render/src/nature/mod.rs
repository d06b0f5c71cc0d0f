//! Terrain, plants, the sea and the sky, which draw themselves within a view's passes.

#[cfg(feature = "terrain")]
pub mod land;
pub mod sea;
pub mod sky;
pub mod sky_box;

use fusee_base::Result;
use fusee_draw::lists::StageLists;
use fusee_math::Vec3;

use crate::{
    device::{gpu::Gpu, recording::Recorder, targets::Targets},
    features::ViewFeatures,
    passes::{cull::lists::ListCuller, shadows::plan::Tile},
    resident::GpuPanorama,
    shading::{
        state::Purpose,
        surroundings::{Seen, Surroundings},
    },
    view::{eye::Eye, request::StageRequest},
};

/// What a pass sees from.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "terrain"), expect(dead_code))]
pub enum Sight {
    Eye,
    /// One of the view's shadow tiles.
    Light(usize),
}

/// A view that is about to be drawn.
pub struct Outset<'a> {
    pub request: &'a StageRequest<'a>,
    pub eye: &'a Eye,
    pub features: ViewFeatures,
    /// Its uniform.
    pub buffer: &'a wgpu::Buffer,
    #[cfg_attr(not(feature = "terrain"), expect(dead_code))]
    pub tiles: &'a [Tile],
    pub panorama: Option<&'a GpuPanorama>,
}

/// A part of the world that culls and draws itself. Its methods are called in this order, and those that draw give the
/// number of draw calls.
pub trait Nature {
    /// Once for each stage.
    fn prepare_stage(&mut self, _: &mut Recorder, _: &StageRequest, _: &mut Surroundings) {}

    /// Whether the stage has anything of it that is solid, and so casts shadows and has depth.
    fn is_solid(&self) -> bool {
        false
    }

    /// No more than the distance from a point to anything of it that shadows fall on.
    fn clearance(&self, _: &StageLists, _: Vec3) -> f32 {
        f32::INFINITY
    }

    /// Once for each view, with any passes of its own.
    fn prepare_view(
        &mut self,
        recorder: &mut Recorder,
        targets: &mut Targets,
        outset: &Outset,
        around: &mut Surroundings,
    ) -> Result;

    /// Before it is lit, if the view has a prepass to tell what is hidden. Its depth then hides the rest.
    fn cull_hidden(&mut self, _: &mut Recorder, _: &mut ListCuller) -> Result {
        Ok(())
    }

    /// For `Purpose::Depth` it draws only what has exactly the same depth when it is lit.
    fn draw_solid(&self, _: &Gpu, _: &mut wgpu::RenderPass, _: (Purpose, Sight), _: &Seen) -> usize {
        0
    }

    /// The depth of the rest of what is solid, for shaders to read.
    fn draw_rough_depth(&self, _: &Gpu, _: &mut wgpu::RenderPass, _: &Seen) -> usize {
        0
    }

    /// Where nothing solid was drawn.
    fn draw_background(&self, _: &Gpu, _: &mut wgpu::RenderPass) {}

    /// If it shows what lies behind it, the texture that [`copy_bed`](Self::copy_bed) fills with the depth of that.
    fn bed(&self) -> Option<&wgpu::TextureView> {
        None
    }

    fn copy_bed(&self, _: &mut Recorder) {}

    /// Over all that is solid. If it has a bed, the backdrop holds the light of that.
    fn draw_translucent(&self, _: &Gpu, _: &mut wgpu::RenderPass, _: &Seen) -> usize {
        0
    }

    /// Over the view's light, in passes of its own.
    fn draw_in_lens(&self, _: &mut Recorder, _: &mut Targets, _light: &wgpu::TextureView) {}

    /// Gives the bytes that it holds on the GPU.
    fn end_frame(&mut self) -> u64 {
        0
    }
}
