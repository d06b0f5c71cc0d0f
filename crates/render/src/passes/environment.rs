//! Filters a panorama for lighting, once, on the GPU.

use fusee_assets::Panorama;
use fusee_math::UVec2;
use wgpu::{TextureUsages, TextureViewDimension};

use crate::{
    device::{
        bindings::{self, Bound, CUBE, SAMPLER, TEXTURE, UNIFORM, WRITABLE_STORAGE},
        compiler::Later,
        gpu::{Gpu, TextureShape, stand_in},
        pipeline::{LIGHT, Program},
        recording::Recorder,
    },
    resident::{GpuPanorama, uploads::fitting_step},
    shading::BLURRED_LEVELS,
};

/// Texels along a face of the last level.
const SMALLEST_SIDE: u32 = 16;
/// Texels along a face of the cube that diffuse rays see.
const SKY_SIDE: u32 = 32;
const SKY_TEXELS: u32 = 6 * SKY_SIDE * SKY_SIDE;

pub fn sky_table_source() -> String {
    format!("const SKY_SIDE = {SKY_SIDE}u; const SKY_TEXELS = {SKY_TEXELS}u;") + include_str!("cube.wgsl")
}

pub struct EnvironmentPass {
    table_layout: wgpu::BindGroupLayout,
    list_sky: Later<wgpu::ComputePipeline>,
    layout: wgpu::BindGroupLayout,
    unwrap: Later<wgpu::ComputePipeline>,
    resample: Later<wgpu::ComputePipeline>,
    blur: Later<wgpu::ComputePipeline>,
}

impl EnvironmentPass {
    pub fn new(gpu: &Gpu) -> Self {
        let bindings = [UNIFORM, TEXTURE, SAMPLER, CUBE, bindings::writable(TextureViewDimension::D2Array)];
        let layout = bindings::layout(&gpu.device, wgpu::ShaderStages::COMPUTE, &bindings);
        let sources = [
            include_str!("environment.wgsl"),
            include_str!("cube.wgsl"),
            include_str!("panorama.wgsl"),
            include_str!("../shading/lobes.wgsl"),
        ];
        let program = Program::new(gpu, "environment", &sources, &[&layout]);
        let [unwrap, resample, blur] =
            ["unwrap", "resample", "blur"].map(|entry| program.compute(gpu, entry));
        let table_layout =
            bindings::layout(&gpu.device, wgpu::ShaderStages::COMPUTE, &[CUBE, SAMPLER, WRITABLE_STORAGE]);
        let sources = [&sky_table_source(), include_str!("sky_table.wgsl")];
        let list_sky = Program::new(gpu, "sky table", &sources, &[&table_layout]).compute(gpu, "list_sky");
        Self { table_layout, list_sky, layout, unwrap, resample, blur }
    }

    /// Gives it with its size in bytes.
    pub fn filter(&self, recorder: &mut Recorder, panorama: &Panorama) -> (GpuPanorama, u64) {
        let gpu = recorder.gpu;
        let [unwrap, resample, blur] =
            [&self.unwrap, &self.resample, &self.blur].map(|step| gpu.compiler.wait(step));
        let picture = upload(gpu, panorama);
        let quarter = picture.texture().width().div_ceil(4);
        // The sharpest levels are left out only where the panorama itself is as blurred as they would be.
        let side =
            (8 * quarter).next_power_of_two().clamp(SMALLEST_SIDE << 3, SMALLEST_SIDE << BLURRED_LEVELS);
        let last = (side / SMALLEST_SIDE).ilog2();
        let shape = TextureShape { levels: last + 1, layers: 6, samples: 1 };
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING;
        let [sharp, blurred] =
            [(); 2].map(|()| gpu.texture("environment", UVec2::splat(side), LIGHT, usage, shape));

        let mut pass = recorder.compute("environment");
        let mut step =
            |pipeline, source: wgpu::TextureView, result, level: u32, roughness: f32, samples: u32| {
                let uniform = gpu.uniform("filter steps", &[roughness.to_bits(), samples]);
                let result = view_of(result, TextureViewDimension::D2Array, level, Some(1));
                let bound: [Bound; 5] = [
                    (&uniform).into(),
                    (&picture).into(),
                    (&gpu.repeating).into(),
                    (&source).into(),
                    (&result).into(),
                ];
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &bindings::group(&gpu.device, &self.layout, &bound), &[]);
                pass.dispatch_workgroups((side >> level) / 8, (side >> level) / 8, 6);
            };
        let sharp_levels = |first, count| view_of(&sharp, TextureViewDimension::Cube, first, count);
        step(
            unwrap,
            stand_in(&gpu.device, LIGHT, TextureViewDimension::Cube),
            &sharp,
            0,
            0.0,
            quarter.div_ceil(side) + 1,
        );
        step(resample, sharp_levels(0, Some(1)), &blurred, 0, 0.0, 0);
        for level in 1..=last {
            step(resample, sharp_levels(level - 1, Some(1)), &sharp, level, 0.0, 0);
        }
        for level in 1..=last {
            let roughness = 1.0 - ((last - level) as f32 / BLURRED_LEVELS as f32).sqrt();
            let samples = [0, 0, 512, 128, 48][(last - level) as usize];
            step(blur, sharp_levels(0, None), &blurred, level, roughness, samples);
        }
        let table = gpu.buffer("sky table", 16 * u64::from(SKY_TEXELS + 1), wgpu::BufferUsages::STORAGE);
        let bound = [(&sharp_levels(0, None)).into(), (&gpu.smooth).into(), (&table).into()];
        pass.set_pipeline(gpu.compiler.wait(&self.list_sky));
        pass.set_bind_group(0, &bindings::group(&gpu.device, &self.table_layout, &bound), &[]);
        pass.dispatch_workgroups(1, 1, 1);
        let bytes = 4 * panorama.size().as_u64vec2().element_product() + 64 * u64::from(side * side);
        let cube = view_of(&blurred, TextureViewDimension::Cube, 0, None);
        (GpuPanorama { picture, cube, table, scale: panorama.texels().1 }, bytes)
    }
}

pub fn view_of(
    texture: &wgpu::Texture,
    dimension: TextureViewDimension,
    base_mip_level: u32,
    mip_level_count: Option<u32>,
) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(dimension),
        base_mip_level,
        mip_level_count,
        ..Default::default()
    })
}

fn upload(gpu: &Gpu, panorama: &Panorama) -> wgpu::TextureView {
    let step = fitting_step(gpu, panorama.size());
    let rows = panorama.texels().0.chunks(panorama.size().x as usize).step_by(step as usize);
    let texels: Vec<u32> = rows.flat_map(|row| row.iter().step_by(step as usize)).copied().collect();
    let (size, usage) = (
        panorama.size().map(|side| side.div_ceil(step)),
        TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
    );
    let texture =
        gpu.texture("panorama", size, wgpu::TextureFormat::Rgb9e5Ufloat, usage, TextureShape::PLAIN);
    gpu.write_level(&texture, 0, bytemuck::cast_slice(&texels));
    texture.create_view(&Default::default())
}
