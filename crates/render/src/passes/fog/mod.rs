//! Volumetric fog: lights a grid of cells that fills the view (froxels), and lays their sum over the picture.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use fusee_draw::VolumetricFog;
use fusee_math::{Mat4, UVec2, Vec3, Vec4, uvec2};
use wgpu::{ShaderStages, TextureViewDimension};

use crate::{
    device::{
        bindings::{self, TEXTURE, UNIFORM},
        compiler::Later,
        gpu::Gpu,
        pipeline::{LIGHT, Pipeline, Program, Variant},
        recording::{NOTHING, Recorder, attach, draw_full_screen},
        targets::{Derived, TargetId, Targets},
    },
    features::ViewFeatures,
    resident::materials::rgb,
    shading::{FOG_COLUMNS, REFLECTANCE_SIDE, froxels_source, source_without_material, surroundings::Seen},
    view::{
        eye::Eye,
        history::{Accumulated, History, halton},
        uniform::ViewUniform,
        view_source,
    },
};

/// The most frames that a froxel averages. As many settle a picture.
pub const FOG_FRAMES: u32 = 12;
/// The most froxels along a side of the view, and the fewest pixels along the side of one.
const MOST_FROXELS: u32 = 192;
const FROXEL_PIXELS: u32 = 4;

pub fn froxels_of(eye: &Eye) -> UVec2 {
    let pixels = eye.size.max_element().div_ceil(MOST_FROXELS).max(FROXEL_PIXELS);
    eye.size.map(|side| side.div_ceil(pixels))
}

/// `Fog` of `lighting.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    last_clip_from_offset: Mat4,
    last_ahead: Vec4,
    albedo: Vec3,
    forwardness: f32,
    jitter: Vec3,
    kept: f32,
    density: [f32; 2],
    rescale: f32,
    padding: u32,
}

/// A view whose lights and shadows are ready.
pub struct FoggyView<'a> {
    pub fog: &'a VolumetricFog,
    pub eye: &'a Eye,
    pub uniform: (&'a ViewUniform, &'a wgpu::Buffer),
    pub seen: &'a Seen,
    pub reflectance: &'a wgpu::TextureView,
}

pub struct FogPass {
    surroundings: wgpu::BindGroupLayout,
    lighting: (wgpu::BindGroupLayout, Program),
    by_features: BTreeMap<ViewFeatures, Pipeline>,
    summing: (wgpu::BindGroupLayout, Later<wgpu::ComputePipeline>),
    /// By the count of samples.
    covering: Derived<u32, (wgpu::BindGroupLayout, Pipeline)>,
}

impl FogPass {
    pub fn new(gpu: &Gpu, surroundings: &wgpu::BindGroupLayout) -> Self {
        let of_lighting = bindings::layout(&gpu.device, ShaderStages::FRAGMENT, &[UNIFORM, TEXTURE]);
        let lighting = Program::new(
            gpu,
            "fog",
            &[&source_without_material(), include_str!("lighting.wgsl")],
            &[surroundings, &of_lighting],
        );
        let of_summing = bindings::layout(
            &gpu.device,
            ShaderStages::COMPUTE,
            &[UNIFORM, TEXTURE, TEXTURE, bindings::writable(TextureViewDimension::D2)],
        );
        let summing = Program::new(
            gpu,
            "fog",
            &[&view_source(), &froxels_source(), include_str!("summing.wgsl")],
            &[&of_summing],
        );
        Self {
            surroundings: surroundings.clone(),
            lighting: (of_lighting, lighting),
            by_features: BTreeMap::new(),
            summing: (of_summing, summing.compute(gpu, "sum_froxels")),
            covering: Derived::default(),
        }
    }

    /// Returns the texture that takes the place of the BRDF lookup table. A mirror has no `history`.
    pub fn fill(
        &mut self,
        recorder: &mut Recorder,
        targets: &mut Targets,
        view: &FoggyView,
        history: Option<&mut History>,
    ) -> wgpu::TextureView {
        let (gpu, &FoggyView { fog, eye, .. }, exposure) = (recorder.gpu, view, view.uniform.0.exposure);
        let (froxels, mut last) = (froxels_of(eye), (*eye, exposure));
        let size = froxels * FOG_COLUMNS;
        let ([now, before], frames) = match history {
            Some(history) => {
                let (textures, is_fresh) =
                    Accumulated::advance(gpu, &mut history.fog, (size, LIGHT), history.frames);
                last = (
                    history.last_eye.unwrap_or(*eye),
                    std::mem::replace(&mut history.fog_exposure, exposure),
                );
                history.fog_frames = if is_fresh { history.fog_frames.wrapping_add(1) } else { 0 };
                (textures, history.fog_frames)
            }
            None => ([targets.view(gpu, TargetId::Froxels, size), gpu.blank.clone()], 0),
        };
        let (last_clip_from_offset, last_ahead) = eye.reprojection_to(&last.0);
        let uniform = Uniform {
            last_clip_from_offset,
            last_ahead,
            albedo: rgb(fog.fog.color),
            forwardness: fog.forwardness.clamp(-0.95, 0.95),
            jitter: (Vec3::from([3, 5, 2].map(|base| halton(frames % 16, base))) + 0.5).fract(),
            kept: 1.0 - 1.0 / (frames.min(FOG_FRAMES - 1) + 1) as f32,
            density: eye.density_of(&fog.fog),
            rescale: exposure / last.1.max(1e-12),
            padding: 0,
        };
        let unused = ViewFeatures::OCCLUDED | ViewFeatures::SOFT_SHADOWS | ViewFeatures::CONTACT_SHADOWS;
        let features = view.seen.features & (ViewFeatures::lighting().without(unused) | ViewFeatures::SKY);
        let pipeline = self.by_features.entry(features).or_insert_with(|| {
            let constants = vec![("VIEW_FEATURES", f64::from(features.0))];
            self.lighting.1.render(gpu, Variant { constants, ..Variant::full_screen("light_froxels", LIGHT) })
        });
        let group = gpu.bind(&self.lighting.0, &[(&gpu.uniform("fogs", &uniform)).into(), (&before).into()]);
        let mut pass = recorder.render("fog", &[Some(attach(&now, NOTHING))], None);
        pass.set_bind_group(1, &group, &[]);
        draw_full_screen(gpu, &mut pass, pipeline, &view.seen.group);
        drop(pass);

        let tables = targets.view(
            gpu,
            TargetId::Tables,
            uvec2(size.x.max(REFLECTANCE_SIDE), size.y + REFLECTANCE_SIDE),
        );
        let group = gpu.bind(
            &self.summing.0,
            &[view.uniform.1.into(), (&now).into(), view.reflectance.into(), (&tables).into()],
        );
        recorder.dispatch(
            "fog",
            &self.summing.1,
            &group,
            froxels.map(|side| side.max(REFLECTANCE_SIDE).div_ceil(8)),
        );
        tables
    }

    /// Lays the fog over the light. The surroundings must hold what [`fill`](Self::fill) gave.
    pub fn cover(&mut self, recorder: &mut Recorder, seen: &Seen, [light, depth]: [&wgpu::TextureView; 2]) {
        let gpu = recorder.gpu;
        let (layout, pipeline) = self.covering.get(light.texture().sample_count(), |&samples| {
            let (binding, header) = bindings::depth_texture(samples);
            let layout = bindings::layout(&gpu.device, ShaderStages::FRAGMENT, &[binding]);
            let sources = [&header, &source_without_material(), include_str!("covering.wgsl")];
            let variant = Variant {
                constants: vec![("VIEW_FEATURES", 0.0)],
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                samples,
                ..Variant::full_screen("cover_with_fog", LIGHT)
            };
            let pipeline =
                Program::new(gpu, "fog", &sources, &[&self.surroundings, &layout]).render(gpu, variant);
            (layout, pipeline)
        });
        let mut pass = recorder.render("fog", &[Some(attach(light, None))], None);
        pass.set_bind_group(1, &gpu.bind(layout, &[depth.into()]), &[]);
        draw_full_screen(gpu, &mut pass, pipeline, &seen.group);
    }
}
