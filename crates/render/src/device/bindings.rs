//! Bind group layouts, and bind groups that are kept for as long as frames ask for them.

use std::{collections::BTreeMap, num::NonZero};

use wgpu::{BindingResource, BindingType, ShaderStages, TextureSampleType, TextureViewDimension};

pub const UNIFORM: BindingType = buffer(wgpu::BufferBindingType::Uniform);
pub const STORAGE: BindingType = buffer(wgpu::BufferBindingType::Storage { read_only: true });
pub const WRITABLE_STORAGE: BindingType = buffer(wgpu::BufferBindingType::Storage { read_only: false });
pub const TEXTURE: BindingType =
    texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2);
pub const TEXTURE_LAYERS: BindingType =
    texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2Array);
pub const CUBE: BindingType =
    texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::Cube);
pub const VOLUME: BindingType =
    texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D3);
pub const UNFILTERED: BindingType =
    texture(TextureSampleType::Float { filterable: false }, TextureViewDimension::D2);
pub const INTEGERS: BindingType = texture(TextureSampleType::Uint, TextureViewDimension::D2);
pub const DEPTH: BindingType = texture(TextureSampleType::Depth, TextureViewDimension::D2);
pub const DEPTH_LAYERS: BindingType = texture(TextureSampleType::Depth, TextureViewDimension::D2Array);
pub const MULTISAMPLED_DEPTH: BindingType = BindingType::Texture {
    sample_type: TextureSampleType::Depth,
    view_dimension: TextureViewDimension::D2,
    multisampled: true,
};
pub const MULTISAMPLED: BindingType = BindingType::Texture {
    sample_type: TextureSampleType::Float { filterable: false },
    view_dimension: TextureViewDimension::D2,
    multisampled: true,
};
pub const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
pub const COMPARISON: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);

/// A group keeps its textures and buffers alive, so an unused one soon goes.
const IDLE_FRAMES: u64 = 16;

const fn buffer(ty: wgpu::BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

const fn texture(sample_type: TextureSampleType, view_dimension: TextureViewDimension) -> BindingType {
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

/// A texture of light that a compute shader writes to.
pub const fn writable(view_dimension: TextureViewDimension) -> BindingType {
    let (access, format) = (wgpu::StorageTextureAccess::WriteOnly, wgpu::TextureFormat::Rgba16Float);
    BindingType::StorageTexture { access, format, view_dimension }
}

/// The same for a flat texture of another format.
pub const fn writable_as(format: wgpu::TextureFormat) -> BindingType {
    let access = wgpu::StorageTextureAccess::WriteOnly;
    BindingType::StorageTexture { access, format, view_dimension: TextureViewDimension::D2 }
}

/// How a shader binds a view's depth, and the WGSL that declares its `Depths` and `LAST_SAMPLE`.
pub fn depth_texture(samples: u32) -> (BindingType, String) {
    let (binding, name) = match samples {
        1 => (DEPTH, "texture_depth_2d"),
        _ => (MULTISAMPLED_DEPTH, "texture_depth_multisampled_2d"),
    };
    (binding, format!("alias Depths = {name}; const LAST_SAMPLE = {};", samples - 1))
}

/// Bindings numbered in the order given.
pub fn layout(
    device: &wgpu::Device,
    visibility: ShaderStages,
    bindings: &[BindingType],
) -> wgpu::BindGroupLayout {
    mixed_layout(device, bindings.iter().map(|&ty| (visibility, ty)))
}

/// The same where they are for different stages, each of which has limits of its own.
pub fn mixed_layout(
    device: &wgpu::Device,
    bindings: impl IntoIterator<Item = (ShaderStages, BindingType)>,
) -> wgpu::BindGroupLayout {
    let entry =
        |((visibility, ty), binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = bindings.into_iter().zip(0..).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

/// What one binding holds.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    /// With an offset, and a size unless it reaches to the end.
    Buffer(wgpu::Buffer, u64, Option<NonZero<u64>>),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl From<&wgpu::Buffer> for Bound {
    fn from(buffer: &wgpu::Buffer) -> Self {
        Self::Buffer(buffer.clone(), 0, None)
    }
}

impl From<&wgpu::TextureView> for Bound {
    fn from(view: &wgpu::TextureView) -> Self {
        Self::Texture(view.clone())
    }
}

impl From<&wgpu::Sampler> for Bound {
    fn from(sampler: &wgpu::Sampler) -> Self {
        Self::Sampler(sampler.clone())
    }
}

/// A group for its owner to keep.
pub fn group(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, bound: &[Bound]) -> wgpu::BindGroup {
    let entries = bound.iter().zip(0..).map(|(bound, binding)| {
        let resource = match *bound {
            Bound::Buffer(ref buffer, offset, size) => {
                BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size })
            }
            Bound::Texture(ref view) => BindingResource::TextureView(view),
            Bound::Sampler(ref sampler) => BindingResource::Sampler(sampler),
        };
        wgpu::BindGroupEntry { binding, resource }
    });
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries.collect::<Vec<_>>(),
    })
}

/// Each with the frame that last used it.
type GroupsOfLayout = BTreeMap<Box<[Bound]>, (wgpu::BindGroup, u64)>;

#[derive(Default)]
pub struct BindGroups {
    known: BTreeMap<wgpu::BindGroupLayout, GroupsOfLayout>,
    frame: u64,
}

impl BindGroups {
    #[expect(clippy::mutable_key_type, reason = "wgpu orders its objects by identity, which never changes")]
    pub fn get(
        &mut self,
        device: &wgpu::Device,
        layout: &wgpu::BindGroupLayout,
        bound: &[Bound],
    ) -> wgpu::BindGroup {
        let known = self.known.entry(layout.clone()).or_default();
        let (group, last_used) = match known.get_mut(bound) {
            Some(found) => found,
            None => known.entry(bound.into()).or_insert((group(device, layout, bound), 0)),
        };
        *last_used = self.frame;
        group.clone()
    }

    pub fn end_frame(&mut self) {
        self.frame += 1;
        self.known.retain(|_, groups| {
            groups.retain(|_, (_, last_used)| *last_used + IDLE_FRAMES > self.frame);
            !groups.is_empty()
        });
    }
}
