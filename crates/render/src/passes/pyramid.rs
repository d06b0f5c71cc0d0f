//! Builds a view's depth pyramid (hierarchical Z), against which the culler finds what is hidden.

use std::{collections::BTreeMap, rc::Rc};

use wgpu::{ShaderStages, TextureFormat, TextureUsages};

use crate::{
    device::{
        bindings::{self, Bound, UNFILTERED},
        compiler::Later,
        gpu::{Gpu, TextureShape},
        pipeline::Program,
        recording::Recorder,
        targets::Surface,
    },
    view::{eye::Eye, history::Pyramid},
};

pub const PYRAMID_LEVELS: u32 = 8;
const FORMAT: TextureFormat = TextureFormat::R32Float;

const FROM_DEPTH: &str = "@group(0) @binding(0) var source: Depths;
    fn farthest_under(texel: vec2u) -> f32 {
        var farthest = 1.0;
        for (var sample = 0; sample <= LAST_SAMPLE; sample++) {
            farthest = min(farthest, textureLoad(source, min(texel, textureDimensions(source) - 1u), sample));
        }
        return farthest;
    }";
const FROM_LEVEL: &str = "@group(0) @binding(0) var source: texture_2d<f32>;
    fn farthest_under(texel: vec2u) -> f32 {
        var farthest = 1.0;
        for (var corner = 0u; corner < 4u; corner++) {
            farthest = min(farthest, textureLoad(source, 2u * texel + vec2u(corner & 1u, corner >> 1u), 0).x);
        }
        return farthest;
    }";

type Step = (wgpu::BindGroupLayout, Later<wgpu::ComputePipeline>);

#[derive(Default)]
pub struct PyramidPass {
    /// By the depth's count of samples. At 0 is the step that reads the pyramid itself.
    steps: BTreeMap<u32, Step>,
}

impl PyramidPass {
    /// It starts compiling when it is first asked for.
    pub fn step(&mut self, gpu: &Gpu, samples: u32) -> &Step {
        self.steps.entry(samples).or_insert_with(|| {
            let (source, header) = match samples {
                0 => (UNFILTERED, FROM_LEVEL.into()),
                _ => {
                    let (binding, names) = bindings::depth_texture(samples);
                    (binding, names + FROM_DEPTH)
                }
            };
            let level = bindings::writable_as(FORMAT);
            let layout =
                bindings::layout(&gpu.device, ShaderStages::COMPUTE, &[source, level, level, level, level]);
            let pipeline = Program::new(gpu, "pyramid", &[&header, include_str!("pyramid.wgsl")], &[&layout])
                .compute(gpu, "reduce");
            (layout, pipeline)
        })
    }

    /// It writes over the `old` pyramid's texture if that has the size.
    pub fn run(
        &mut self,
        recorder: &mut Recorder,
        depth: &wgpu::TextureView,
        eye: &Eye,
        old: Option<Pyramid>,
    ) -> Pyramid {
        // Every level is then exactly half the one before.
        let (gpu, size) =
            (recorder.gpu, eye.size.map(|side| side.next_multiple_of(1 << (PYRAMID_LEVELS - 1))));
        let levels = old.map(|old| old.levels).filter(|levels| levels.size() == size).unwrap_or_else(|| {
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING;
            let shape = TextureShape { levels: PYRAMID_LEVELS, ..TextureShape::PLAIN };
            Rc::new(Surface::new(&gpu.texture("depth pyramid", size, FORMAT, usage, shape)))
        });
        for (first, source, samples) in
            [(0, depth, depth.texture().sample_count()), (4, &levels.slices[3], 0)]
        {
            let ((layout, pipeline), own) = (self.step(gpu, samples), &levels.slices[first..]);
            let group = gpu.bind(layout, &[source, &own[0], &own[1], &own[2], &own[3]].map(Bound::from));
            recorder.dispatch("depth pyramid", pipeline, &group, (size >> first as u32) / 8);
        }
        Pyramid { levels, eye: *eye }
    }
}
