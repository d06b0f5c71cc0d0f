//! Temporal anti-aliasing (TAA) with upscaling.

use bytemuck::{Pod, Zeroable};
use fusee_math::{Mat4, Vec2, Vec4};
use wgpu::{CompareFunction, ShaderStages, TextureFormat};

use crate::{
    device::{
        bindings::{self, Bound, DEPTH, INTEGERS, SAMPLER, TEXTURE, UNFILTERED, UNIFORM},
        compiler::Later,
        gpu::Gpu,
        pipeline::{LIGHT, Pipeline, Program, Variant, depth_state},
        recording::{Recorder, attach_depth, draw_full_screen},
    },
    view::{
        eye::Eye,
        history::{Accumulated, History},
        view_source,
    },
};

const DISTANCES: TextureFormat = TextureFormat::Rg32Uint;

/// `Temporal` of `temporal.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    last_clip_from_offset: Mat4,
    last_ahead: Vec4,
    jitter: Vec2,
    has_history: u32,
    has_sea: u32,
    is_glow: u32,
    padding: [u32; 3],
}

/// What a view has drawn in this frame, at the size that it is drawn with.
pub struct Samples<'a> {
    pub eye: &'a Eye,
    pub view: &'a wgpu::Buffer,
    pub light: &'a wgpu::TextureView,
    pub glow: Option<&'a wgpu::TextureView>,
    pub depth: &'a wgpu::TextureView,
    pub prepass: &'a wgpu::TextureView,
    pub sea_bed: Option<&'a wgpu::TextureView>,
}

/// All at the size that is shown. Nothing may draw on them, since they are the history.
pub struct Resolved {
    pub light: wgpu::TextureView,
    pub glow: Option<wgpu::TextureView>,
    distances: wgpu::TextureView,
}

pub struct TemporalPass {
    layout: wgpu::BindGroupLayout,
    pipeline: Later<wgpu::ComputePipeline>,
    depth_layout: wgpu::BindGroupLayout,
    steady_depth: Pipeline,
}

impl TemporalPass {
    pub fn new(gpu: &Gpu) -> Self {
        let read = [UNIFORM, UNIFORM, TEXTURE, DEPTH, INTEGERS, UNFILTERED, TEXTURE, INTEGERS, SAMPLER];
        let layout = bindings::layout(
            &gpu.device,
            ShaderStages::COMPUTE,
            &[&read[..], &[LIGHT, DISTANCES].map(bindings::writable_as)].concat(),
        );
        let sources =
            [&view_source(), include_str!("../shading/prepass.wgsl"), include_str!("temporal.wgsl")];
        let depth_layout = bindings::layout(&gpu.device, ShaderStages::FRAGMENT, &[UNIFORM, INTEGERS]);
        let depth = Some(depth_state(CompareFunction::Always, true));
        let variant = Variant { depth, formats: Vec::new(), ..Variant::full_screen("steady_depth", LIGHT) };
        Self {
            pipeline: Program::new(gpu, "temporal", &sources, &[&layout]).compute(gpu, "resolve"),
            steady_depth: Program::new(
                gpu,
                "steady depth",
                &[&view_source(), include_str!("steady_depth.wgsl")],
                &[&depth_layout],
            )
            .render(gpu, variant),
            layout,
            depth_layout,
        }
    }

    pub fn run(&self, recorder: &mut Recorder, history: &mut History, samples: &Samples) -> Resolved {
        let (gpu, eye, frame) = (recorder.gpu, samples.eye, history.frames);
        let (last_clip_from_offset, last_ahead) = eye.reprojection_to(&history.last_eye.unwrap_or(*eye));
        let (distances, has_distances) =
            Accumulated::advance(gpu, &mut history.distances, (eye.shown_size, DISTANCES), frame);
        let mut resolve =
            |drawn: &wgpu::TextureView, accumulated: &mut Option<Accumulated>, is_glow: bool| {
                let ([now, before], has_history) =
                    Accumulated::advance(gpu, accumulated, (eye.shown_size, LIGHT), frame);
                let uniform = Uniform {
                    last_clip_from_offset,
                    last_ahead,
                    jitter: eye.jitter,
                    has_history: (has_history && has_distances).into(),
                    has_sea: samples.sea_bed.is_some().into(),
                    is_glow: is_glow.into(),
                    padding: [0; 3],
                };
                let bound: [Bound; 11] = [
                    samples.view.into(),
                    (&gpu.uniform("temporal steps", &uniform)).into(),
                    drawn.into(),
                    samples.depth.into(),
                    samples.prepass.into(),
                    samples.sea_bed.unwrap_or(&gpu.blank).into(),
                    (&before).into(),
                    (&distances[1]).into(),
                    (&gpu.smooth).into(),
                    (&now).into(),
                    (&distances[0]).into(),
                ];
                recorder.dispatch(
                    "temporal",
                    &self.pipeline,
                    &gpu.bind(&self.layout, &bound),
                    eye.shown_size.map(|side| side.div_ceil(8)),
                );
                now
            };
        // The light comes last, so that its weights are those that stay.
        let glow = samples.glow.map(|glow| resolve(glow, &mut history.glow, true));
        let light = resolve(samples.light, &mut history.light, false);
        Resolved { light, glow, distances: distances[0].clone() }
    }

    /// Fills a depth buffer for what is drawn after TAA. The jittered one would make that flicker.
    pub fn write_depth(
        &self,
        recorder: &mut Recorder,
        view: &wgpu::Buffer,
        resolved: &Resolved,
        to: &wgpu::TextureView,
    ) {
        let gpu = recorder.gpu;
        let group = gpu.bind(&self.depth_layout, &[view.into(), (&resolved.distances).into()]);
        let mut pass = recorder.render("temporal", &[], Some(attach_depth(to, true, true)));
        draw_full_screen(gpu, &mut pass, &self.steady_depth, &group);
    }
}
