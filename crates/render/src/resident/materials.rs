use std::{cell::RefCell, collections::BTreeMap, num::NonZero, rc::Rc};

use bytemuck::{Pod, Zeroable};
use fusee_assets::{
    Alpha, AssetId, Filter, Handle, Image, Material, Raster, Sampler, Shader, Specular, Texture, Wrap,
    texels::Usage,
};
use fusee_draw::Frame;
use fusee_math::{Color, Mat2, Vec2, Vec3, ln};
use wgpu::{BufferUsages, ShaderStages};

use super::{
    cache::Cache,
    images::Images,
    pool::{Block, Pool},
};
use crate::{
    device::{
        bindings::{self, Bound, SAMPLER, TEXTURE, UNIFORM},
        gpu::{Gpu, smooth_sampler},
    },
    features::Features,
};

/// What a texture can be for.
const MAPS: usize = 19;
/// The first maps each have a slot of their own.
pub const BASE_SLOTS: usize = 5;
/// With those that the layers share.
pub const ALL_SLOTS: usize = 10;
/// A material's bytes in the table. A binding can start at any multiple of 256.
const ROW: usize = size_of::<Uniform>().next_multiple_of(256);
const TABLE_PAGE: u64 = 1024 * ROW as u64;

/// `MapPlacement` of `material.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Placement {
    matrix: Mat2,
    offset: Vec2,
    uses_uv2: u32,
    slot: u32,
}

/// `Material` of `material.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    color: Color,
    emissive: Vec3,
    cutoff: f32,
    specular_color: Vec3,
    specular: f32,
    sheen: Vec3,
    sheen_roughness: f32,
    absorption: Vec3,
    thickness: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    ior: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal_scale: f32,
    transmission: f32,
    depth_bias: f32,
    unlit: u32,
    features: Features,
    diffuse_transmission_color: Vec3,
    diffuse_transmission: f32,
    anisotropy_turn: Vec2,
    anisotropy: f32,
    dispersion: f32,
    iridescence_thickness: Vec2,
    iridescence: f32,
    iridescence_ior: f32,
    maps: [Placement; MAPS],
}

pub struct GpuMaterial {
    pub group: wgpu::BindGroup,
    pub features: Features,
    pub raster: Raster,
    pub shader: Option<Handle<Shader>>,
    pub glows: bool,
    /// Whether its numbers or its textures may differ in the next frame.
    pub may_change: bool,
    /// The textures that its group has room for.
    room: usize,
    images: Vec<(Handle<Image>, Usage)>,
    row: Block,
    /// For a material that lasts one frame, what the buffer holds now.
    of_frame: Option<RefCell<Material>>,
}

impl GpuMaterial {
    /// Takes the numbers of this frame's material, and returns false if more than numbers have changed.
    fn update(&self, gpu: &Gpu, table: &Pool, material: &Material) -> bool {
        let Some(mut last) = self.of_frame.as_ref().map(RefCell::borrow_mut) else { return true };
        if *last == *material {
            return true;
        }
        let (slots, maps) = share_out(material, self.room);
        let uniform = uniform(material, maps);
        let is_alike = slots == share_out(&last, self.room).0
            && (uniform.features, material.raster, material.shader)
                == (self.features, self.raster, self.shader)
            && (uniform.emissive != Vec3::ZERO) == self.glows;
        if is_alike {
            gpu.write_at(table.buffer(self.row.page), self.row.offset(), bytemuck::bytes_of(&uniform), None);
            last.clone_from(material);
        }
        is_alike
    }
}

pub struct Materials {
    /// For each count of textures from [`BASE_SLOTS`] on. A material's own shader may need some of the layers' slots.
    pub layouts: Vec<wgpu::BindGroupLayout>,
    /// The numbers of all materials. Its pages never grow, since groups bind them.
    pub(super) table: Pool,
    samplers: BTreeMap<Sampler, wgpu::Sampler>,
    pub(super) cache: Cache<(AssetId, usize), Rc<GpuMaterial>>,
}

impl Materials {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = |slots| {
            let textures = (0..slots).flat_map(|_| [TEXTURE, SAMPLER]).map(|ty| (ShaderStages::FRAGMENT, ty));
            bindings::mixed_layout(
                &gpu.device,
                [(ShaderStages::VERTEX_FRAGMENT, UNIFORM)].into_iter().chain(textures),
            )
        };
        Self {
            layouts: (BASE_SLOTS..=ALL_SLOTS).map(layout).collect(),
            table: Pool::new("materials", BufferUsages::UNIFORM, TABLE_PAGE..=TABLE_PAGE),
            samplers: BTreeMap::new(),
            cache: Cache::default(),
        }
    }

    /// `room` is how many textures its shader binds.
    pub fn get(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        images: &mut Images,
        handle: Handle<Material>,
        room: usize,
    ) -> Option<Rc<GpuMaterial>> {
        let (key, is_of_frame) = ((handle.id(), room), handle.index_in_frame().is_some());
        if is_of_frame {
            let current = frame.asset(handle)?;
            if self.cache.get(&key).is_some_and(|uploaded| !uploaded.update(gpu, &self.table, &current)) {
                self.cache.remove(&key);
            }
        }
        let material = self.cache.get_or_make(key, || {
            let material = frame.asset(handle)?;
            let (slots, maps) = share_out(&material, room);
            let mut bound = Vec::new();
            for slot in &slots[..room] {
                let view = match *slot {
                    Some((image, usage, _)) => images.get(gpu, frame, image, usage)?,
                    None => &images.white,
                };
                let sampler = slot.map(|(.., sampler)| sampler).unwrap_or_default();
                let sampler = self.samplers.entry(sampler).or_insert_with(|| make_sampler(gpu, sampler));
                bound.extend([Bound::from(view), Bound::from(&*sampler)]);
            }
            let (uniform, mut bytes) = (uniform(&material, maps), [0; ROW]);
            bytes[..size_of::<Uniform>()].copy_from_slice(bytemuck::bytes_of(&uniform));
            let row = self.table.store(gpu, &bytes);
            bound.insert(
                0,
                Bound::Buffer(self.table.buffer(row.page).clone(), row.offset(), NonZero::new(ROW as u64)),
            );
            let uploaded = GpuMaterial {
                group: bindings::group(&gpu.device, &self.layouts[room - BASE_SLOTS], &bound),
                features: uniform.features,
                raster: material.raster,
                shader: material.shader,
                glows: uniform.emissive != Vec3::ZERO,
                may_change: is_of_frame || slots.iter().flatten().any(|&(image, ..)| images.is_live(image)),
                room,
                images: slots.iter().flatten().map(|&(image, usage, _)| (image, usage)).collect(),
                row,
                of_frame: is_of_frame.then(|| RefCell::new(Material::clone(&material))),
            };
            Some((Rc::new(uploaded), ROW as u64))
        })?;
        // Keeps them from counting as idle.
        material.images.iter().for_each(|&(image, usage)| _ = images.get(gpu, frame, image, usage));
        Some(material.clone())
    }
}

type Slot = Option<(Handle<Image>, Usage, Sampler)>;

fn share_out(material: &Material, room: usize) -> ([Slot; ALL_SLOTS], [Placement; MAPS]) {
    let (mut slots, mut maps) = ([None; ALL_SLOTS], [Placement::zeroed(); MAPS]);
    for (map, (texture, usage)) in material.clone().maps_mut().into_iter().enumerate() {
        let Some(Texture { image, sampler, uses_uv2, transform }) = *texture else { continue };
        let wanted = Some((image, usage, sampler));
        let shared = || (BASE_SLOTS..room).find(|&slot| slots[slot].is_none() || slots[slot] == wanted);
        let Some(slot) = (map < BASE_SLOTS).then_some(map).or_else(shared) else {
            tracing::warn!(
                "a material's layers have room for {} textures, so one is left out",
                room - BASE_SLOTS
            );
            continue;
        };
        slots[slot] = wanted;
        let (matrix, offset) = (transform.matrix2, transform.translation);
        maps[map] = Placement { matrix, offset, uses_uv2: uses_uv2.into(), slot: slot as u32 + 1 };
    }
    (slots, maps)
}

fn features(material: &Material, maps: &[Placement]) -> Features {
    let Material { specular, clearcoat, raster, .. } = *material;
    let is_lit = !material.unlit;
    let is_anisotropic = is_lit && material.anisotropy.strength > 0.0;
    let of_alpha = match material.alpha {
        Alpha::Opaque => Features::NONE,
        Alpha::Mask(_) => Features::MASKED,
        Alpha::Blend => Features::BLENDED,
        Alpha::Add => Features::BLENDED | Features::ADDED,
        Alpha::Multiply => Features::BLENDED | Features::MULTIPLIED,
    };
    of_alpha
        | Features::UNLIT.when(!is_lit && material.shader.is_none())
        | Features::TEXTURED.when(maps.iter().any(|map| map.slot != 0))
        | Features::LAYER_MAPS.when(maps[BASE_SLOTS..].iter().any(|map| map.slot != 0))
        | Features::BUMPED
            .when(material.normal_texture.or(clearcoat.normal_texture).is_some() || is_anisotropic)
        | Features::DOUBLE_SIDED.when(material.double_sided)
        | Features::INSIDE_OUT.when(raster.inside_out)
        | Features::BIASED.when(raster.depth_bias != 0.0)
        | Features::SPECULAR_LAYER.when(is_lit && specular != Specular::ior(specular.ior))
        | Features::CLEARCOAT.when(is_lit && clearcoat.strength > 0.0)
        | Features::SHEEN.when(is_lit && rgb(material.sheen.color) != Vec3::ZERO)
        | Features::TRANSMISSIVE.when(is_lit && material.transmission.strength > 0.0)
        | Features::DISPERSIVE
            .when(is_lit && material.transmission.strength > 0.0 && material.dispersion > 0.0)
        | Features::ANISOTROPIC.when(is_anisotropic)
        | Features::IRIDESCENT.when(is_lit && material.iridescence.strength > 0.0)
        | Features::TRANSLUCENT.when(is_lit && material.diffuse_transmission.strength > 0.0)
}

pub fn rgb(color: Color) -> Vec3 {
    Vec3::new(color.r, color.g, color.b)
}

fn uniform(material: &Material, maps: [Placement; MAPS]) -> Uniform {
    let Material {
        specular,
        clearcoat,
        sheen,
        transmission,
        diffuse_transmission,
        anisotropy,
        iridescence,
        ..
    } = *material;
    Uniform {
        color: material.color,
        emissive: if material.unlit { Vec3::ZERO } else { rgb(material.emissive) },
        cutoff: if let Alpha::Mask(cutoff) = material.alpha { cutoff } else { 0.0 },
        specular_color: rgb(specular.color),
        specular: specular.strength,
        sheen: rgb(sheen.color),
        sheen_roughness: sheen.roughness,
        absorption: rgb(transmission.absorbed_to)
            .map(|left| -ln(left.max(1e-9)) / transmission.absorbed_over.max(1e-9)),
        thickness: transmission.thickness,
        metallic: material.metallic,
        roughness: material.roughness,
        normal_scale: material.normal_scale,
        occlusion_strength: material.occlusion_strength,
        ior: specular.ior,
        clearcoat: clearcoat.strength,
        clearcoat_roughness: clearcoat.roughness,
        clearcoat_normal_scale: clearcoat.normal_scale,
        transmission: transmission.strength,
        depth_bias: material.raster.depth_bias,
        unlit: material.unlit.into(),
        features: features(material, &maps),
        diffuse_transmission_color: rgb(diffuse_transmission.color),
        diffuse_transmission: diffuse_transmission.strength,
        anisotropy_turn: Vec2::from_angle(anisotropy.rotation),
        anisotropy: anisotropy.strength,
        dispersion: material.dispersion,
        iridescence_thickness: iridescence.thickness.into(),
        iridescence: iridescence.strength,
        iridescence_ior: iridescence.ior,
        maps,
    }
}

fn make_sampler(gpu: &Gpu, sampler: Sampler) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    let smooth = wgpu::SamplerDescriptor { address_mode_v, ..smooth_sampler(address_mode_u) };
    let (mag_filter, min_filter, lod_max_clamp) = (wgpu::FilterMode::Nearest, wgpu::FilterMode::Nearest, 0.0);
    gpu.device.create_sampler(&match sampler.filter {
        Filter::Linear => wgpu::SamplerDescriptor { anisotropy_clamp: 8, ..smooth },
        Filter::Nearest => wgpu::SamplerDescriptor { mag_filter, ..smooth },
        Filter::LinearWithoutMipmaps => wgpu::SamplerDescriptor { lod_max_clamp, ..smooth },
        Filter::NearestWithoutMipmaps => {
            wgpu::SamplerDescriptor { mag_filter, min_filter, lod_max_clamp, ..smooth }
        }
    })
}
