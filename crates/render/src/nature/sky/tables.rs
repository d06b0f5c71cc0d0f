//! The textures that a sky is drawn from.

use fusee_math::{UVec2, uvec2};
use wgpu::{
    ShaderStages, TextureFormat, TextureUsages,
    TextureViewDimension::{Cube, D2, D2Array, D3},
};

use crate::{
    device::{
        bindings::{self, CUBE},
        compiler::Later,
        gpu::{Gpu, TextureShape, stand_in},
        pipeline::{LIGHT, Program},
        recording::Recorder,
    },
    passes::environment::view_of,
    view::haze::CUBE_SIDE,
};

const CUBE_LEVELS: u32 = 4;
const TABLE_SIZE: UVec2 = uvec2(64, 96);
const COVER_SIDE: u32 = 768;
const BILLOW_SIDE: u32 = 64;
/// Threads along each side of a workgroup.
const GROUP: u32 = 8;
const USAGE: TextureUsages = TextureUsages::TEXTURE_BINDING.union(TextureUsages::STORAGE_BINDING);

/// The light from each direction. Each view fills them anew, so nothing depends on an earlier frame.
pub struct Tables {
    /// The clear sky, by bearing from the sun and by elevation.
    pub air: wgpu::TextureView,
    /// With clouds, and blurred more at each level.
    pub cube: wgpu::TextureView,
    /// What is read and written for the table, and then for each level.
    groups: Vec<wgpu::BindGroup>,
    steps: [Later<wgpu::ComputePipeline>; 3],
}

impl Tables {
    pub fn new(gpu: &Gpu, shared: &wgpu::BindGroupLayout) -> Self {
        let layout =
            bindings::layout(&gpu.device, ShaderStages::COMPUTE, &[CUBE, bindings::writable(D2Array)]);
        let sources = [&super::source(), include_str!("tables.wgsl"), include_str!("../../passes/cube.wgsl")];
        let program = Program::new(gpu, "sky tables", &sources, &[shared, &layout]);
        let air = gpu.texture("sky table", TABLE_SIZE, LIGHT, USAGE, TextureShape::PLAIN);
        let shape = TextureShape { levels: CUBE_LEVELS, layers: 6, samples: 1 };
        let cube = gpu.texture("sky cube", UVec2::splat(CUBE_SIDE), LIGHT, USAGE, shape);
        let group = |texture, level: u32| {
            let sharper = match level.checked_sub(1) {
                Some(before) => view_of(texture, Cube, before, Some(1)),
                None => stand_in(&gpu.device, LIGHT, Cube),
            };
            let result = view_of(texture, D2Array, level, Some(1));
            bindings::group(&gpu.device, &layout, &[(&sharper).into(), (&result).into()])
        };
        let levels = (0..CUBE_LEVELS).map(|level| group(&cube, level));
        Self {
            groups: [group(&air, 0)].into_iter().chain(levels).collect(),
            air: view_of(&air, D2, 0, None),
            cube: view_of(&cube, Cube, 0, None),
            steps: ["fill_table", "fill_cube", "blur_cube"].map(|entry| program.compute(gpu, entry)),
        }
    }

    /// The two are the sky's first bind group, before and after it can hold the table.
    pub fn fill(
        &self,
        recorder: &mut Recorder,
        without_table: &wgpu::BindGroup,
        with_table: &wgpu::BindGroup,
    ) {
        let [fill_table, fill_cube, blur_cube] =
            self.steps.each_ref().map(|step| recorder.gpu.compiler.wait(step));
        let mut pass = recorder.compute("sky");
        pass.set_pipeline(fill_table);
        pass.set_bind_group(0, without_table, &[]);
        pass.set_bind_group(1, &self.groups[0], &[]);
        pass.dispatch_workgroups(TABLE_SIZE.x / GROUP, TABLE_SIZE.y / GROUP, 1);
        pass.set_bind_group(0, with_table, &[]);
        for (level, group) in self.groups[1..].iter().enumerate() {
            pass.set_pipeline(if level == 0 { fill_cube } else { blur_cube });
            pass.set_bind_group(1, group, &[]);
            pass.dispatch_workgroups((CUBE_SIDE >> level) / GROUP, (CUBE_SIDE >> level) / GROUP, 6);
        }
    }
}

/// What shapes clouds. It is made once, when a sky first has any.
pub struct Noises {
    pub cover: wgpu::TextureView,
    pub billows: wgpu::TextureView,
    layout: wgpu::BindGroupLayout,
    /// `None` once they have run.
    steps: Option<[Later<wgpu::ComputePipeline>; 2]>,
}

impl Noises {
    pub fn new(gpu: &Gpu) -> Self {
        let (access, format) = (wgpu::StorageTextureAccess::WriteOnly, TextureFormat::Rgba8Unorm);
        let volume = wgpu::BindingType::StorageTexture { access, format, view_dimension: D3 };
        let layout = bindings::layout(&gpu.device, ShaderStages::COMPUTE, &[bindings::writable(D2), volume]);
        let program = Program::new(
            gpu,
            "cloud noise",
            &[include_str!("noise.wgsl"), include_str!("hash.wgsl")],
            &[&layout],
        );
        let cover = gpu.texture("cloud cover", UVec2::splat(COVER_SIDE), LIGHT, USAGE, TextureShape::PLAIN);
        let shape = TextureShape { layers: BILLOW_SIDE, ..TextureShape::PLAIN };
        let billows = gpu.device.create_texture(&wgpu::TextureDescriptor {
            dimension: wgpu::TextureDimension::D3,
            ..shape.describe("billows", UVec2::splat(BILLOW_SIDE), format, USAGE)
        });
        Self {
            cover: view_of(&cover, D2, 0, None),
            billows: view_of(&billows, D3, 0, None),
            layout,
            steps: Some(["make_cover", "make_billows"].map(|entry| program.compute(gpu, entry))),
        }
    }

    /// Makes them if that is still to do.
    pub fn make(&mut self, recorder: &mut Recorder) {
        let gpu = recorder.gpu;
        if let Some([cover, billows]) = self.steps.take() {
            let group = gpu.bind(&self.layout, &[(&self.cover).into(), (&self.billows).into()]);
            let mut pass = recorder.compute("cloud noise");
            pass.set_bind_group(0, &group, &[]);
            pass.set_pipeline(gpu.compiler.wait(&cover));
            pass.dispatch_workgroups(COVER_SIDE / GROUP, COVER_SIDE / GROUP, 1);
            pass.set_pipeline(gpu.compiler.wait(&billows));
            pass.dispatch_workgroups(BILLOW_SIDE / GROUP, BILLOW_SIDE / GROUP, BILLOW_SIDE);
        }
    }
}
