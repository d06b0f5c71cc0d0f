//! Draws a [`Sky`](fusee_draw::Sky): its tables and clouds before a view's other passes, and its flare after them.

pub mod flare;
pub mod tables;
pub mod uniforms;

use fusee_base::Result;
use fusee_draw::lists::Daylight;
use fusee_math::UVec2;
use wgpu::{BlendState, CompareFunction, ShaderStages};

use self::{
    flare::FlarePass,
    tables::{Noises, Tables},
    uniforms::SkyUniform,
};
use super::{Nature, Outset};
use crate::{
    device::{
        bindings::{self, Bound, SAMPLER, TEXTURE, UNIFORM, VOLUME},
        gpu::Gpu,
        pipeline::{LIGHT, Pipeline, Program, Variant, depth_state},
        recording::{NOTHING, Recorder, attach, draw_full_screen},
        targets::{TargetId, Targets},
    },
    features::ViewFeatures,
    shading::surroundings::{Seen, Surroundings},
    view::{eye::Eye, view_source},
};

/// Clouds are found at half the view's size, or less if they would have more texels than this.
const MOST_CLOUD_TEXELS: f32 = 800.0 * 450.0;

/// What all of the sky's shaders start with.
fn source() -> String {
    let parts = [
        include_str!("bindings.wgsl"),
        include_str!("scattering.wgsl"),
        include_str!("clouds.wgsl"),
        include_str!("hash.wgsl"),
    ];
    view_source() + &parts.concat()
}

#[derive(Default)]
pub struct SkyPainter {
    pass: Option<SkyPass>,
    seen: Option<SeenSky>,
}

struct SkyPass {
    samples: u32,
    layout: wgpu::BindGroupLayout,
    tables: Tables,
    noises: Noises,
    find_clouds: Pipeline,
    shade_sky: Pipeline,
    lay_clouds: Pipeline,
    flare: FlarePass,
}

/// The sky of one view, with its tables filled.
struct SeenSky {
    /// The view's, and the sky's own.
    uniforms: [wgpu::Buffer; 2],
    clouds: Option<wgpu::TextureView>,
    has_flare: bool,
}

impl SkyPass {
    fn new(gpu: &Gpu, samples: u32) -> Self {
        let bindings = [UNIFORM, UNIFORM, TEXTURE, TEXTURE, VOLUME, TEXTURE, SAMPLER, SAMPLER];
        let stages = ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE;
        let layout = bindings::layout(&gpu.device, stages, &bindings);
        let program = Program::new(gpu, "sky", &[&source(), include_str!("sky.wgsl")], &[&layout]);
        let on_stage = |vertex, fragment, blend| {
            let depth = Some(depth_state(CompareFunction::GreaterEqual, false));
            program.render(
                gpu,
                Variant { vertex, depth, blend, samples, ..Variant::full_screen(fragment, LIGHT) },
            )
        };
        Self {
            samples,
            tables: Tables::new(gpu, &layout),
            shade_sky: on_stage("full_screen", "shade_sky", None),
            noises: Noises::new(gpu),
            find_clouds: program.render(gpu, Variant::full_screen("find_clouds", LIGHT)),
            lay_clouds: on_stage("cover_sky", "lay_clouds", Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING)),
            flare: FlarePass::new(gpu, &layout, samples),
            layout,
        }
    }

    /// Runs the passes that come before a view's own.
    fn prepare(
        &mut self,
        recorder: &mut Recorder,
        targets: &mut Targets,
        outset: &Outset,
        daylight: &Daylight,
    ) -> SeenSky {
        let (gpu, has_clouds, size) = (recorder.gpu, daylight.sky.clouds > 0.0, cloud_size(outset.eye.size));
        if has_clouds {
            self.noises.make(recorder);
        }
        let uniform = SkyUniform::new(daylight, outset.eye, outset.request.frame.seconds, size);
        let seen = SeenSky {
            uniforms: [outset.buffer.clone(), gpu.uniform("skies", &uniform)],
            clouds: has_clouds.then(|| targets.view(gpu, TargetId::Clouds, size)),
            has_flare: daylight.sky.flare > 0.0 && sees_sun(outset.eye, daylight),
        };
        let group = self.group(gpu, &seen, &gpu.blank);
        self.tables.fill(recorder, &self.group_with_table(gpu, &seen, [&gpu.blank; 2]), &group);
        if let Some(clouds) = &seen.clouds {
            recorder.fill("clouds", attach(clouds, NOTHING), &self.find_clouds, &group);
        }
        seen
    }

    fn group(&self, gpu: &Gpu, seen: &SeenSky, drawn: &wgpu::TextureView) -> wgpu::BindGroup {
        self.group_with_table(gpu, seen, [&self.tables.air, drawn])
    }

    fn group_with_table(
        &self,
        gpu: &Gpu,
        seen: &SeenSky,
        [table, drawn]: [&wgpu::TextureView; 2],
    ) -> wgpu::BindGroup {
        let bound: [Bound; 8] = [
            (&seen.uniforms[0]).into(),
            (&seen.uniforms[1]).into(),
            table.into(),
            (&self.noises.cover).into(),
            (&self.noises.billows).into(),
            drawn.into(),
            (&gpu.smooth).into(),
            (&gpu.repeating).into(),
        ];
        gpu.bind(&self.layout, &bound)
    }
}

impl Nature for SkyPainter {
    fn prepare_view(
        &mut self,
        recorder: &mut Recorder,
        targets: &mut Targets,
        outset: &Outset,
        around: &mut Surroundings,
    ) -> Result {
        self.seen = outset.request.lists.sky.as_ref().map(|daylight| {
            self.pass.take_if(|pass| pass.samples != targets.samples);
            let pass = self.pass.get_or_insert_with(|| SkyPass::new(recorder.gpu, targets.samples));
            if !outset.features.has(ViewFeatures::ENVIRONMENT) {
                around.environment = pass.tables.cube.clone();
            }
            pass.prepare(recorder, targets, outset, daylight)
        });
        Ok(())
    }

    fn draw_background(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass) {
        if let (Some(own), Some(seen)) = (&self.pass, &self.seen) {
            draw_full_screen(gpu, pass, &own.shade_sky, &own.group(gpu, seen, &gpu.blank));
        }
    }

    fn draw_translucent(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, _: &Seen) -> usize {
        if let (Some(own), Some(seen @ SeenSky { clouds: Some(clouds), .. })) = (&self.pass, &self.seen) {
            draw_full_screen(gpu, pass, &own.lay_clouds, &own.group(gpu, seen, clouds));
        }
        0
    }

    fn draw_in_lens(&self, recorder: &mut Recorder, targets: &mut Targets, light: &wgpu::TextureView) {
        let gpu = recorder.gpu;
        if let (Some(own), Some(seen @ SeenSky { has_flare: true, .. })) = (&self.pass, &self.seen) {
            own.flare.run(recorder, targets, light, |drawn| own.group(gpu, seen, drawn));
        }
    }
}

fn cloud_size(view: UVec2) -> UVec2 {
    let view = view.as_vec2();
    (view * (MOST_CLOUD_TEXELS / view.element_product()).sqrt().min(0.5)).ceil().as_uvec2()
}

/// Only a camera with a lens counts, and so no mirror.
fn sees_sun(eye: &Eye, daylight: &Daylight) -> bool {
    let clip = eye.clip_from_offset() * daylight.to_sun.extend(0.0);
    eye.mirror.is_none() && daylight.to_sun.y > -0.02 && clip.x.abs().max(clip.y.abs()) < clip.w
}
