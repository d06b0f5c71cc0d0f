use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use fusee_assets::{Alpha, AssetId, Filter, Handle, Image, Material, Sampler, Texture, Wrap};
use fusee_math::{Affine2, Color, Vec4, vec4};
use fusee_scene::Frame;
use wgpu::BindingResource;

use super::{Cache, Images, Usage};
use crate::{
    gpu::Gpu,
    pipeline::{self, SAMPLER, TEXTURE, UNIFORM},
};

const SLOTS: usize = 5;

/// `Material` of `stage.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    color: Color,
    emissive: Color,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    cutoff: f32,
    unlit: u32,
    /// One bit for each slot that has a texture.
    slots: u32,
    padding: u32,
    /// For each slot: a matrix, then an offset and the choice of coordinates.
    placements: [[Vec4; 2]; SLOTS],
}

/// What of a material takes a pipeline of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shading {
    pub blended: bool,
    pub masked: bool,
    pub textured: bool,
    pub double_sided: bool,
}

#[derive(Clone)]
pub struct GpuMaterial {
    pub group: wgpu::BindGroup,
    pub shading: Shading,
    pub glows: bool,
}

type UsedImages = Vec<(Handle<Image>, Usage)>;

pub struct Materials {
    pub layout: wgpu::BindGroupLayout,
    samplers: BTreeMap<Sampler, wgpu::Sampler>,
    pub(super) cache: Cache<AssetId, (GpuMaterial, UsedImages)>,
}

impl Materials {
    pub fn new(gpu: &Gpu) -> Self {
        let bindings = [&[UNIFORM], [[TEXTURE, SAMPLER]; SLOTS].as_flattened()].concat();
        let layout = pipeline::group_layout(gpu, wgpu::ShaderStages::FRAGMENT, &bindings);
        Self { layout, samplers: BTreeMap::new(), cache: Cache::default() }
    }

    pub fn get(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        images: &mut Images,
        handle: Handle<Material>,
    ) -> Option<&GpuMaterial> {
        let found = self.cache.get_or_make(handle.id(), || {
            let material = frame.asset(handle)?;
            let slots = slots(&material);
            let mut bound = Vec::new();
            for (texture, usage) in slots {
                let view = match texture {
                    Some(texture) => images.get(gpu, frame, texture.image, usage)?,
                    None => &images.white,
                };
                let sampler = texture.map(|texture| texture.sampler).unwrap_or_default();
                let sampler = self.samplers.entry(sampler).or_insert_with(|| make_sampler(gpu, sampler));
                bound.push((view.clone(), sampler.clone()));
            }
            let uniform = uniform(&material, slots.map(|(texture, _)| texture));
            let buffer = gpu.buffer_with("material", &[uniform], wgpu::BufferUsages::UNIFORM);
            let textures = bound.iter().flat_map(|(view, sampler)| {
                [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
            });
            let group =
                pipeline::group(gpu, &self.layout, [buffer.as_entire_binding()].into_iter().chain(textures));
            let shading = Shading {
                blended: material.alpha == Alpha::Blend,
                masked: matches!(material.alpha, Alpha::Mask(_)),
                textured: uniform.slots != 0,
                double_sided: material.double_sided,
            };
            let glows = !material.unlit && material.emissive.alpha(1.0) != Color::BLACK;
            let used = slots.iter().filter_map(|&(texture, usage)| Some((texture?.image, usage))).collect();
            Some(((GpuMaterial { group, shading, glows }, used), buffer.size()))
        });
        let (material, used) = found?;
        // Keeps them from counting as idle.
        used.iter().for_each(|&(image, usage)| _ = images.get(gpu, frame, image, usage));
        Some(material)
    }
}

fn slots(material: &Material) -> [(Option<Texture>, Usage); SLOTS] {
    [
        (
            material.color_texture,
            if material.alpha == Alpha::Opaque { Usage::Opaque } else { Usage::Translucent },
        ),
        (material.metallic_roughness_texture, Usage::Data),
        (material.normal_texture, Usage::Data),
        (material.occlusion_texture, Usage::Data),
        (material.emissive_texture, Usage::Opaque),
    ]
}

fn uniform(material: &Material, textures: [Option<Texture>; SLOTS]) -> Uniform {
    let placement = |texture: Option<Texture>| {
        let Affine2 { matrix2, translation } = texture.map_or(Affine2::IDENTITY, |texture| texture.transform);
        let uses_uv2 = texture.is_some_and(|texture| texture.uses_uv2);
        [matrix2.to_cols_array().into(), vec4(translation.x, translation.y, uses_uv2.into(), 0.0)]
    };
    Uniform {
        color: material.color,
        emissive: material.emissive,
        metallic: material.metallic,
        roughness: material.roughness,
        normal_scale: material.normal_scale,
        occlusion_strength: material.occlusion_strength,
        cutoff: if let Alpha::Mask(cutoff) = material.alpha { cutoff } else { 0.0 },
        unlit: material.unlit.into(),
        slots: textures.iter().zip(0..).map(|(texture, slot)| u32::from(texture.is_some()) << slot).sum(),
        padding: 0,
        placements: textures.map(placement),
    }
}

fn make_sampler(gpu: &Gpu, sampler: Sampler) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    let is_smooth = sampler.filter == Filter::Linear;
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if is_smooth { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest },
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp: if is_smooth { 8 } else { 1 },
        ..Default::default()
    })
}
