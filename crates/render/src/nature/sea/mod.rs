//! Draws the sea over a view's solid things, from copies of their light and depth.

pub mod rings;
pub mod water;
pub mod waves;

use std::collections::BTreeMap;

use fusee_base::Result;
use fusee_draw::{
    Sea,
    lists::{Spectrum, StageLists},
};
use fusee_math::{Vec3, Vec4};
use wgpu::{BufferUsages, CompareFunction, ShaderStages};

use self::{water::Water, waves::Waves};
use super::{Nature, Outset};
use crate::{
    device::{
        bindings::{self, STORAGE, TEXTURE_LAYERS, UNFILTERED, UNIFORM},
        gpu::Gpu,
        pipeline::{LIGHT, Pipeline, Program, Variant, depth_state},
        recording::{NOTHING, Recorder, attach},
        targets::{Derived, TargetId, Targets},
    },
    features::ViewFeatures,
    shading::{
        source_without_material,
        surroundings::{Seen, Surroundings},
    },
    view::eye::Eye,
};

#[derive(Default)]
pub struct SeaPainter {
    pass: Option<SeaPass>,
    seen: Option<SeenSea>,
}

struct SeaPass {
    layout: wgpu::BindGroupLayout,
    program: Program,
    /// The surface and the view from under it, by the view's features and samples.
    pipelines: BTreeMap<(ViewFeatures, u32), [Pipeline; 2]>,
    depth_resolve: Derived<u32, (wgpu::BindGroupLayout, Pipeline)>,
    waves: Waves,
    indices: wgpu::Buffer,
    patches: Vec<Vec4>,
}

/// The sea of one view, ready to be drawn.
struct SeenSea {
    depth: wgpu::TextureView,
    bed: wgpu::TextureView,
    /// With MSAA, the depth cannot simply be copied.
    depth_resolve: Option<(Pipeline, wgpu::BindGroup)>,
    surface: wgpu::RenderPipeline,
    murk: Option<wgpu::RenderPipeline>,
    group: wgpu::BindGroup,
    indices: wgpu::Buffer,
    patches: u32,
}

impl SeaPass {
    fn new(gpu: &Gpu, surroundings: &wgpu::BindGroupLayout) -> Self {
        let bindings = [UNIFORM, TEXTURE_LAYERS, UNFILTERED].map(|ty| (ShaderStages::VERTEX_FRAGMENT, ty));
        let layout = bindings::mixed_layout(
            &gpu.device,
            bindings.into_iter().chain([(ShaderStages::VERTEX, STORAGE)]),
        );
        let sources = [
            &source_without_material(),
            &waves::wgsl(),
            &rings::wgsl(),
            include_str!("surface.wgsl"),
            include_str!("bed.wgsl"),
            include_str!("foam.wgsl"),
            include_str!("shade.wgsl"),
        ];
        Self {
            program: Program::new(gpu, "sea", &sources, &[surroundings, &layout]),
            layout,
            pipelines: BTreeMap::new(),
            depth_resolve: Derived::default(),
            waves: Waves::new(gpu),
            indices: gpu.buffer_with("sea patch", &rings::indices(), BufferUsages::INDEX),
            patches: Vec::new(),
        }
    }

    fn prepare(
        &mut self,
        recorder: &mut Recorder,
        targets: &mut Targets,
        (sea, seconds): (&Sea, f64),
        (eye, features): (&Eye, ViewFeatures),
    ) -> Result<SeenSea> {
        let (gpu, samples, spectrum) = (recorder.gpu, targets.samples, Spectrum::of(sea));
        let features = features.without(
            ViewFeatures::OCCLUDED
                | ViewFeatures::TRACED
                | ViewFeatures::UPSAMPLED
                | ViewFeatures::INSPECTED
                | ViewFeatures::OVERDRAW,
        );
        let [surface, murk] = self
            .pipelines
            .entry((features, samples))
            .or_insert_with(|| variants(features, samples).map(|variant| self.program.render(gpu, variant)));
        let [surface, murk] = [&*surface, &*murk].map(|later| gpu.compiler.wait(later));
        self.waves.update(recorder, spectrum, seconds);
        let water = Water::new(sea, &spectrum, eye, seconds);
        water.rings.list_patches(eye, sea.level, spectrum.wave_height(), &mut self.patches);
        let [depth, bed] =
            [TargetId::Depth, TargetId::SeaBed].map(|target| targets.view(gpu, target, eye.size));
        let bound = [
            (&gpu.uniform("seas", &water)).into(),
            (&self.waves.maps).into(),
            (&bed).into(),
            (&gpu.upload("patches of sea", BufferUsages::STORAGE, &self.patches)?).into(),
        ];
        Ok(SeenSea {
            depth_resolve: (samples > 1).then(|| {
                let (layout, pipeline) =
                    self.depth_resolve.get(samples, |&samples| depth_resolve(gpu, samples));
                (pipeline.clone(), gpu.bind(layout, &[(&depth).into()]))
            }),
            depth,
            bed,
            surface: surface.clone(),
            murk: water.may_be_under().then(|| murk.clone()),
            group: gpu.bind(&self.layout, &bound),
            indices: self.indices.clone(),
            patches: self.patches.len() as u32,
        })
    }
}

impl Nature for SeaPainter {
    fn clearance(&self, lists: &StageLists, point: Vec3) -> f32 {
        lists
            .sea
            .as_ref()
            .map_or(f32::INFINITY, |sea| point.y - sea.level - 2.0 * Spectrum::of(sea).wave_height())
    }

    fn prepare_view(
        &mut self,
        recorder: &mut Recorder,
        targets: &mut Targets,
        outset: &Outset,
        around: &mut Surroundings,
    ) -> Result {
        let Outset { request, eye, features, .. } = *outset;
        let prepare = |sea| {
            let pass = self.pass.get_or_insert_with(|| SeaPass::new(recorder.gpu, &around.layout));
            pass.prepare(recorder, targets, (sea, request.frame.seconds), (eye, features))
        };
        self.seen = request.lists.sea.as_ref().map(prepare).transpose()?;
        Ok(())
    }

    fn bed(&self) -> Option<&wgpu::TextureView> {
        self.seen.as_ref().map(|seen| &seen.bed)
    }

    fn copy_bed(&self, recorder: &mut Recorder) {
        let Some(SeenSea { depth, bed, depth_resolve, .. }) = &self.seen else { return };
        match depth_resolve {
            Some((pipeline, group)) => recorder.fill("copy", attach(bed, NOTHING), pipeline, group),
            None => recorder.copy_texture(depth, bed),
        }
    }

    fn draw_translucent(&self, _: &Gpu, pass: &mut wgpu::RenderPass, around: &Seen) -> usize {
        let Some(seen) = &self.seen else { return 0 };
        pass.set_bind_group(0, &around.group, &[]);
        pass.set_bind_group(1, &seen.group, &[]);
        if let Some(murk) = &seen.murk {
            pass.set_pipeline(murk);
            pass.draw(0..3, 0..1);
        }
        pass.set_pipeline(&seen.surface);
        pass.set_index_buffer(seen.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..rings::INDICES, 0, 0..seen.patches);
        1 + usize::from(seen.murk.is_some())
    }
}

fn variants(features: ViewFeatures, samples: u32) -> [Variant; 2] {
    let variant = |fragment, depth| Variant {
        constants: vec![("VIEW_FEATURES", f64::from(features.0))],
        depth: Some(depth),
        samples,
        ..Variant::full_screen(fragment, LIGHT)
    };
    // So that it wins against ground at its own level.
    let bias = wgpu::DepthBiasState { constant: 64, slope_scale: 0.25, clamp: 0.0 };
    let depth = wgpu::DepthStencilState { bias, ..depth_state(CompareFunction::GreaterEqual, true) };
    [
        Variant { vertex: "place_water", ..variant("shade_water", depth) },
        variant("shade_murk", depth_state(CompareFunction::Always, false)),
    ]
}

fn depth_resolve(gpu: &Gpu, samples: u32) -> (wgpu::BindGroupLayout, Pipeline) {
    let (binding, header) = bindings::depth_texture(samples);
    let layout = bindings::layout(&gpu.device, ShaderStages::FRAGMENT, &[binding]);
    let program = Program::new(gpu, "sea bed", &[&header, include_str!("depth.wgsl")], &[&layout]);
    (layout, program.render(gpu, Variant::full_screen("copy_depth", wgpu::TextureFormat::R32Float)))
}
