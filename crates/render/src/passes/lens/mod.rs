//! What a camera does to a stage's light before the tone map: depth of field, motion blur and automatic exposure.

use bytemuck::{Pod, Zeroable};
use fusee_draw::{AutoExposure, Look};
use fusee_math::{Mat4, Vec2, exp};
use wgpu::ShaderStages;

use crate::{
    device::{
        bindings::{self, DEPTH, INTEGERS, SAMPLER, TEXTURE, UNIFORM, WRITABLE_STORAGE},
        compiler::Later,
        pipeline::{FOUR_WORDS, LIGHT, PREPASS_FORMAT, Pipeline, Program, Variant},
        recording::{NOTHING, Recorder, attach},
        targets::{Derived, TargetId, Targets},
    },
    shading::normals_source,
    view::{eye::Eye, request::Lit, view_source},
};

/// The greatest radius of a blur, as a share of the picture's height: out of focus, and in motion.
const MOST_DEFOCUS: f32 = 0.02;
const MOST_SMEAR: f32 = 1.0 / 32.0;

pub const SURFACES: &str = include_str!("surfaces.wgsl");

/// `Survey` of `survey.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Survey {
    last_clip_from_offset: Mat4,
    shown_size: Vec2,
    jitter: Vec2,
}

/// `Lens` of `blur.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Lens {
    focus: f32,
    far_radius: f32,
    most_radius: f32,
    shutter: f32,
    tile: u32,
    padding: [u32; 3],
}

/// Each part is made when a frame first needs it.
#[derive(Default)]
pub struct LensPass {
    /// By the samples of the depth.
    survey: Derived<u32, (wgpu::BindGroupLayout, Pipeline)>,
    blur: Option<(wgpu::BindGroupLayout, [Pipeline; 4])>,
    metering: Option<(wgpu::BindGroupLayout, Later<wgpu::ComputePipeline>)>,
}

impl LensPass {
    /// Fills `surfaces` for an eye, given its last one and the view that it was drawn with.
    pub fn survey(
        &mut self,
        recorder: &mut Recorder,
        ([eye, last], view): ([&Eye; 2], &wgpu::Buffer),
        [depth, solid_depth, prepass, surfaces]: [&wgpu::TextureView; 4],
    ) {
        let gpu = recorder.gpu;
        let (layout, pipeline) = self.survey.get(depth.texture().sample_count(), |&samples| {
            let (binding, header) = bindings::depth_texture(samples);
            let layout = bindings::layout(
                &gpu.device,
                ShaderStages::FRAGMENT,
                &[UNIFORM, UNIFORM, binding, DEPTH, INTEGERS],
            );
            let program = Program::new(
                gpu,
                "lens",
                &[&header, &view_source(), &normals_source(), include_str!("survey.wgsl")],
                &[&layout],
            );
            (layout, program.render(gpu, Variant::full_screen("survey_pixel", PREPASS_FORMAT)))
        });
        let survey = Survey {
            last_clip_from_offset: eye.reprojection_to(last).0,
            shown_size: eye.shown_size.as_vec2(),
            jitter: eye.jitter,
        };
        let bound = [
            view.into(),
            (&gpu.uniform("surveys", &survey)).into(),
            depth.into(),
            solid_depth.into(),
            prepass.into(),
        ];
        recorder.fill("lens", attach(surfaces, NOTHING), pipeline, &gpu.bind(layout, &bound));
    }

    /// The light must have one sample.
    pub fn blur(&mut self, recorder: &mut Recorder, targets: &mut Targets, look: &Look, lit: &mut Lit) {
        let Some(surfaces) = lit.surfaces.clone() else { return };
        let (gpu, size) = (recorder.gpu, lit.size());
        let (layout, [find_greatest, defocus_far, defocus, smear]) = self.blur.get_or_insert_with(|| {
            let layout = bindings::layout(
                &gpu.device,
                ShaderStages::FRAGMENT,
                &[UNIFORM, INTEGERS, TEXTURE, TEXTURE, SAMPLER, INTEGERS],
            );
            let program = Program::new(gpu, "lens", &[SURFACES, include_str!("blur.wgsl")], &[&layout]);
            let steps = [
                ("find_greatest", LIGHT),
                ("defocus_far", FOUR_WORDS),
                ("defocus", LIGHT),
                ("smear_motion", LIGHT),
            ];
            (layout, steps.map(|(step, format)| program.render(gpu, Variant::full_screen(step, format))))
        });
        let (height, focusing) =
            (size.y as f32, look.depth_of_field.filter(|it| it.focus.is_finite() && it.blur > 0.0));
        let lens = Lens {
            focus: focusing.map_or(1.0, |it| it.focus),
            far_radius: focusing.map_or(0.0, |it| it.blur.min(MOST_DEFOCUS) * height),
            most_radius: MOST_DEFOCUS * height,
            shutter: if look.motion_blur > 0.0 { look.motion_blur.min(4.0) } else { 0.0 },
            tile: ((MOST_SMEAR * height) as u32).max(8),
            padding: [0; 3],
        };
        let (uniform, tiles) = (
            gpu.uniform("lenses", &lens),
            targets.view(gpu, TargetId::BlurTiles, size.map(|side| side.div_ceil(lens.tile))),
        );
        let group = |[light, tiles, far]: [&wgpu::TextureView; 3]| {
            gpu.bind(
                layout,
                &[
                    (&uniform).into(),
                    (&surfaces).into(),
                    light.into(),
                    tiles.into(),
                    (&gpu.smooth).into(),
                    far.into(),
                ],
            )
        };
        recorder.fill(
            "lens",
            attach(&tiles, NOTHING),
            find_greatest,
            &group([&gpu.blank, &gpu.blank, &surfaces]),
        );
        if lens.far_radius > 0.0 {
            let far = targets.view(gpu, TargetId::FarDefocus, size.map(|side| side.div_ceil(2)));
            let source = lit.advance(gpu, targets);
            recorder.fill("lens", attach(&far, NOTHING), defocus_far, &group([&source, &tiles, &surfaces]));
            recorder.fill("lens", attach(&lit.light, NOTHING), defocus, &group([&source, &tiles, &far]));
        }
        if lens.shutter > 0.0 {
            let source = lit.advance(gpu, targets);
            recorder.fill("lens", attach(&lit.light, NOTHING), smear, &group([&source, &tiles, &surfaces]));
        }
    }

    /// Moves `gain` on by so many seconds. The light must have one sample, and was multiplied by `exposure`.
    pub fn meter(
        &mut self,
        recorder: &mut Recorder,
        (light, exposure): (&wgpu::TextureView, f32),
        (settings, seconds): (AutoExposure, f32),
        gain: &wgpu::Buffer,
    ) {
        let gpu = recorder.gpu;
        let (layout, pipeline) = self.metering.get_or_insert_with(|| {
            let layout =
                bindings::layout(&gpu.device, ShaderStages::COMPUTE, &[UNIFORM, TEXTURE, WRITABLE_STORAGE]);
            let program = Program::new(gpu, "metering", &[include_str!("metering.wgsl")], &[&layout]);
            (layout, program.compute(gpu, "meter"))
        });
        let least = if settings.range[0] > 1e-6 { settings.range[0].min(1e6) } else { 1e-6 };
        let rate = 1.0 - exp(-seconds / settings.seconds.max(1e-6));
        let uniform =
            gpu.uniform("meterings", &[least, settings.range[1].min(1e6).max(least), rate, exposure]);
        let group = gpu.bind(layout, &[(&uniform).into(), light.into(), gain.into()]);
        recorder.dispatch("lens", pipeline, &group, [1, 1].into());
    }
}
