//! The first bind group of every mesh: the view, and all that lights it.

use wgpu::{BufferUsages, ShaderStages, TextureViewDimension};

use super::eye::ViewUniform;
use crate::{
    bindings::{
        self, Bound, COMPARISON, CUBE, DEPTH, DEPTH_LAYERS, SAMPLER, STORAGE, TEXTURE, UNFILTERED, UNIFORM,
    },
    gpu::{Gpu, smooth_sampler, stand_in},
    pipeline::{DEPTH_FORMAT, LIGHT},
};

/// Each starts as a stand-in, and is replaced once its pass has run.
#[derive(Clone)]
pub struct Surroundings {
    pub layout: wgpu::BindGroupLayout,
    pub poses: wgpu::Buffer,
    pub lights: wgpu::Buffer,
    pub light_grid: wgpu::Buffer,
    pub shadow_tiles: wgpu::Buffer,
    pub shadow_maps: wgpu::TextureView,
    pub environment: wgpu::TextureView,
    pub reflectance: wgpu::TextureView,
    pub occlusion: wgpu::TextureView,
    pub solid_depth: wgpu::TextureView,
    pub backdrop: wgpu::TextureView,
    pub relief: wgpu::Buffer,
    shadow_sampler: wgpu::Sampler,
}

impl Surroundings {
    pub fn new(gpu: &Gpu) -> Self {
        let (both, device) = (ShaderStages::VERTEX_FRAGMENT, &gpu.device);
        let for_light = [STORAGE, STORAGE, STORAGE, DEPTH_LAYERS, CUBE, TEXTURE, UNFILTERED, DEPTH, TEXTURE];
        // Plants read the environment at their corners.
        let bindings = [(both, UNIFORM), (ShaderStages::VERTEX, STORAGE)]
            .into_iter()
            .chain(for_light.map(|ty| (if ty == CUBE { both } else { ShaderStages::FRAGMENT }, ty)))
            .chain([(both, SAMPLER), (both, SAMPLER), (ShaderStages::FRAGMENT, COMPARISON), (both, STORAGE)]);
        let zeros = gpu.buffer("stand-in", 256, BufferUsages::STORAGE);
        let compare = Some(wgpu::CompareFunction::GreaterEqual);
        Self {
            layout: bindings::mixed_layout(device, bindings),
            poses: zeros.clone(),
            lights: zeros.clone(),
            light_grid: zeros.clone(),
            shadow_tiles: zeros.clone(),
            relief: zeros,
            shadow_maps: stand_in(device, DEPTH_FORMAT, TextureViewDimension::D2Array),
            environment: stand_in(device, LIGHT, TextureViewDimension::Cube),
            reflectance: gpu.blank.clone(),
            occlusion: gpu.blank.clone(),
            solid_depth: stand_in(device, DEPTH_FORMAT, TextureViewDimension::D2),
            backdrop: gpu.blank.clone(),
            shadow_sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                compare,
                ..smooth_sampler(wgpu::AddressMode::ClampToEdge)
            }),
        }
    }

    pub fn group(&self, gpu: &Gpu, view: &wgpu::Buffer) -> wgpu::BindGroup {
        let bound: [Bound; 15] = [
            view.into(),
            (&self.poses).into(),
            (&self.lights).into(),
            (&self.light_grid).into(),
            (&self.shadow_tiles).into(),
            (&self.shadow_maps).into(),
            (&self.environment).into(),
            (&self.reflectance).into(),
            (&self.occlusion).into(),
            (&self.solid_depth).into(),
            (&self.backdrop).into(),
            (&gpu.smooth).into(),
            (&gpu.repeating).into(),
            (&self.shadow_sampler).into(),
            (&self.relief).into(),
        ];
        gpu.bind(&self.layout, &bound)
    }
}

impl ViewUniform {
    pub fn upload(&self, gpu: &Gpu) -> wgpu::Buffer {
        gpu.uniform("views", self)
    }
}
