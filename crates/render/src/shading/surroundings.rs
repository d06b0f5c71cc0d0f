//! The first bind group of all that is lit: the view, and what lights it.

use wgpu::{BufferUsages, ShaderStages, TextureViewDimension};

use crate::{
    device::{
        bindings::{
            self, Bound, COMPARISON, CUBE, DEPTH, DEPTH_LAYERS, INTEGERS, SAMPLER, STORAGE, TEXTURE, UNIFORM,
        },
        gpu::{Gpu, smooth_sampler, stand_in},
        pipeline::{DEPTH_FORMAT, LIGHT},
    },
    features::ViewFeatures,
};

/// The textures that it binds, which count against a fragment shader's limit.
pub const SURROUNDING_TEXTURES: usize = 6;

/// Each starts as a stand-in, and is replaced once its pass has run.
#[derive(Clone)]
pub struct Surroundings {
    pub layout: wgpu::BindGroupLayout,
    /// It leaves the vertex stage no storage buffer, so that a material's shader has room for its own.
    pub mesh_layout: wgpu::BindGroupLayout,
    pub relief: wgpu::Buffer,
    pub lights: wgpu::Buffer,
    pub light_grid: wgpu::Buffer,
    pub shadow_tiles: wgpu::Buffer,
    pub shadow_maps: wgpu::TextureView,
    pub environment: wgpu::TextureView,
    /// The BRDF lookup table, and then also the sums of volumetric fog.
    pub tables: wgpu::TextureView,
    pub screen_light: wgpu::TextureView,
    pub solid_depth: wgpu::TextureView,
    pub backdrop: wgpu::TextureView,
    shadow_sampler: wgpu::Sampler,
}

/// The surroundings as they are bound, with the features that go with them.
#[derive(Clone)]
pub struct Seen {
    pub group: wgpu::BindGroup,
    pub mesh_group: wgpu::BindGroup,
    pub features: ViewFeatures,
}

impl Surroundings {
    pub fn new(gpu: &Gpu) -> Self {
        let (both, fragment, device) = (ShaderStages::VERTEX_FRAGMENT, ShaderStages::FRAGMENT, &gpu.device);
        let for_light = [STORAGE, STORAGE, STORAGE, DEPTH_LAYERS, CUBE, TEXTURE, INTEGERS, DEPTH, TEXTURE];
        // Plants read the relief, the environment and the probes at their corners.
        let [layout, mesh_layout] = [both, fragment].map(|of_relief| {
            let bindings = [(both, UNIFORM), (of_relief, STORAGE)]
                .into_iter()
                .chain(for_light.map(|ty| (if ty == CUBE || ty == INTEGERS { both } else { fragment }, ty)))
                .chain([(both, SAMPLER), (both, SAMPLER), (fragment, COMPARISON)]);
            bindings::mixed_layout(device, bindings)
        });
        let zeros = gpu.buffer("stand-in", 256, BufferUsages::STORAGE);
        let compare = Some(wgpu::CompareFunction::GreaterEqual);
        Self {
            layout,
            mesh_layout,
            lights: zeros.clone(),
            light_grid: zeros.clone(),
            shadow_tiles: zeros.clone(),
            relief: zeros,
            shadow_maps: stand_in(device, DEPTH_FORMAT, TextureViewDimension::D2Array),
            environment: stand_in(device, LIGHT, TextureViewDimension::Cube),
            tables: gpu.blank.clone(),
            screen_light: stand_in(device, wgpu::TextureFormat::Rg32Uint, TextureViewDimension::D2),
            solid_depth: stand_in(device, DEPTH_FORMAT, TextureViewDimension::D2),
            backdrop: gpu.blank.clone(),
            shadow_sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                compare,
                ..smooth_sampler(wgpu::AddressMode::ClampToEdge)
            }),
        }
    }

    pub fn seen(&self, gpu: &Gpu, view: &wgpu::Buffer, features: ViewFeatures) -> Seen {
        let bound: [Bound; 14] = [
            view.into(),
            (&self.relief).into(),
            (&self.lights).into(),
            (&self.light_grid).into(),
            (&self.shadow_tiles).into(),
            (&self.shadow_maps).into(),
            (&self.environment).into(),
            (&self.tables).into(),
            (&self.screen_light).into(),
            (&self.solid_depth).into(),
            (&self.backdrop).into(),
            (&gpu.smooth).into(),
            (&gpu.repeating).into(),
            (&self.shadow_sampler).into(),
        ];
        Seen {
            group: gpu.bind(&self.layout, &bound),
            mesh_group: gpu.bind(&self.mesh_layout, &bound),
            features,
        }
    }
}
