//! The maps of the sea's surface, made anew for each instant.

use bytemuck::{Pod, Zeroable};
use fusee_draw::lists::Spectrum;
use fusee_math::{UVec2, Vec2};
use wgpu::{BufferUsages, ComputePipeline, ShaderStages, TextureUsages, TextureViewDimension::D2Array};

use crate::device::{
    bindings::{self, SAMPLER, TEXTURE_LAYERS, UNIFORM, WRITABLE_STORAGE},
    compiler::Later,
    gpu::{Gpu, TextureShape},
    pipeline::{LIGHT, Program},
    recording::Recorder,
};

/// Texels along a map.
const SIDE: u32 = 256;
const CASCADES: u32 = Spectrum::CASCADES.len() as u32;
/// A layer of displacements for each cascade, then one of slopes for each, then the patterns.
const MAPS: u32 = 2 * CASCADES + 1;
/// Three complex numbers.
const BYTES_PER_WAVE: u32 = 24;
/// Texels along a workgroup, in the steps that work on squares.
const GROUP: u32 = 8;

/// The constants of the maps, for the shaders that write and read them.
pub fn wgsl() -> String {
    let [a, b, c] = Spectrum::CASCADES;
    format!(
        "const SIDE = {SIDE}u; const PERIOD = {:?};
        const SHAPES = 0u; const SLOPES = {CASCADES}u; const PATTERNS = {}u;
        const CASCADE_SIDES = vec3f{:?}; const FEWEST_WAVES = vec3i{:?}; const MOST_WAVES = vec3i{:?};",
        Spectrum::PERIOD,
        MAPS - 1,
        (a.0, b.0, c.0),
        (a.1, b.1, c.1),
        (a.2, b.2, c.2),
    )
}

/// `Spectrum` of `waves.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
struct Uniform {
    heading: Vec2,
    peak: f32,
    steepness: f32,
    turn: u32,
    padding: u32,
}

pub struct Waves {
    pub maps: wgpu::TextureView,
    layout: wgpu::BindGroupLayout,
    steps: [Later<ComputePipeline>; 4],
    rows: wgpu::Buffer,
    largest: wgpu::TextureView,
    /// For each further mip level.
    halvings: Vec<wgpu::BindGroup>,
    /// What the maps hold.
    held: Option<Uniform>,
}

impl Waves {
    pub fn new(gpu: &Gpu) -> Self {
        let (size, usage) =
            (UVec2::splat(SIDE), TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING);
        let shape = TextureShape { layers: MAPS, ..TextureShape::mipmapped(size) };
        let texture = gpu.texture("waves", size, LIGHT, usage, shape);
        let level = |base_mip_level| {
            let one_level = wgpu::TextureViewDescriptor {
                base_mip_level,
                mip_level_count: Some(1),
                ..Default::default()
            };
            texture.create_view(&one_level)
        };
        let [layout, halving_layout] =
            [[UNIFORM, WRITABLE_STORAGE], [TEXTURE_LAYERS, SAMPLER]].map(|[first, second]| {
                bindings::layout(
                    &gpu.device,
                    ShaderStages::COMPUTE,
                    &[first, second, bindings::writable(D2Array)],
                )
            });
        let halving = |index| {
            let bound = [(&level(index - 1)).into(), (&gpu.smooth).into(), (&level(index)).into()];
            bindings::group(&gpu.device, &halving_layout, &bound)
        };
        let program = Program::new(gpu, "waves", &[&wgsl(), include_str!("waves.wgsl")], &[&layout]);
        let [patterns, rows, columns] =
            ["draw_patterns", "transform_rows", "transform_columns"].map(|step| program.compute(gpu, step));
        let halve = Program::new(gpu, "waves", &[include_str!("halve.wgsl")], &[&halving_layout])
            .compute(gpu, "halve");
        Self {
            maps: texture.create_view(&Default::default()),
            layout,
            steps: [patterns, rows, columns, halve],
            rows: gpu.buffer(
                "waves",
                (CASCADES * SIDE * SIDE * BYTES_PER_WAVE).into(),
                BufferUsages::STORAGE,
            ),
            largest: level(0),
            halvings: (1..shape.levels).map(halving).collect(),
            held: None,
        }
    }

    /// Makes the maps show this instant.
    pub fn update(&mut self, recorder: &mut Recorder, spectrum: Spectrum, seconds: f64) {
        let (gpu, Spectrum { heading, peak, steepness }) = (recorder.gpu, spectrum);
        let turn = Spectrum::turn(seconds, Spectrum::PERIOD);
        let uniform = Uniform { heading, peak, steepness, turn, padding: 0 };
        if self.held == Some(uniform) {
            return;
        }
        let [patterns, rows, columns, halve] = self.steps.each_ref().map(|step| gpu.compiler.wait(step));
        let bound = [(&gpu.uniform("spectra", &uniform)).into(), (&self.rows).into(), (&self.largest).into()];
        let mut pass = recorder.compute("waves");
        pass.set_bind_group(0, &gpu.bind(&self.layout, &bound), &[]);
        if self.held.replace(uniform).is_none() {
            pass.set_pipeline(patterns);
            pass.dispatch_workgroups(SIDE / GROUP, SIDE / GROUP, 1);
        }
        for transform in [rows, columns] {
            pass.set_pipeline(transform);
            pass.dispatch_workgroups(SIDE, CASCADES, 1);
        }
        pass.set_pipeline(halve);
        for (group, level) in self.halvings.iter().zip(1..) {
            let across = (SIDE >> level).div_ceil(GROUP);
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(across, across, MAPS);
        }
    }
}
