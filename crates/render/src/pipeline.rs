//! Short ways to say what wgpu wants said at length.

use wgpu::{BindingResource, BindingType, ShaderStages};

use crate::gpu::Gpu;

pub const UNIFORM: BindingType = buffer(wgpu::BufferBindingType::Uniform);
pub const STORAGE: BindingType = buffer(wgpu::BufferBindingType::Storage { read_only: true });
pub const WRITABLE_STORAGE: BindingType = buffer(wgpu::BufferBindingType::Storage { read_only: false });
pub const TEXTURE: BindingType = texture(false);
pub const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

const fn buffer(ty: wgpu::BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub const fn texture(multisampled: bool) -> BindingType {
    let sample_type = wgpu::TextureSampleType::Float { filterable: !multisampled };
    BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled }
}

/// Bindings numbered in the order given.
pub fn group_layout(gpu: &Gpu, visibility: ShaderStages, bindings: &[BindingType]) -> wgpu::BindGroupLayout {
    let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = bindings.iter().zip(0..).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

pub fn group<'a>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = resources.into_iter().zip(0..).map(entry).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// A compiled shader with the bind groups that it takes.
pub struct Shader {
    label: &'static str,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
}

/// What sets one render pipeline of a [`Shader`] apart from the next.
pub struct Variant<'a> {
    pub vertex: &'a str,
    pub fragment: &'a str,
    pub constants: &'a [(&'a str, f64)],
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub primitive: wgpu::PrimitiveState,
    pub depth: Option<wgpu::DepthStencilState>,
    pub blend: Option<wgpu::BlendState>,
}

impl<'a> Variant<'a> {
    /// Runs a fragment shader once for each pixel of the target.
    pub fn full_screen(fragment: &'a str, blend: Option<wgpu::BlendState>) -> Self {
        let primitive = wgpu::PrimitiveState::default();
        Self { vertex: "full_screen", fragment, constants: &[], buffers: &[], primitive, depth: None, blend }
    }
}

/// The colour attachments of a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Attachments {
    pub format: Format,
    pub samples: u32,
    /// Whether a second one collects the light that blooms.
    pub glow: bool,
}

/// A texture format that can be a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Light,
    Rgba,
    Bgra,
}

impl From<Format> for wgpu::TextureFormat {
    fn from(format: Format) -> Self {
        match format {
            Format::Light => Self::Rgba16Float,
            Format::Rgba => Self::Rgba8UnormSrgb,
            Format::Bgra => Self::Bgra8UnormSrgb,
        }
    }
}

impl Shader {
    /// Each source can use what `common.wgsl` declares.
    pub fn new(gpu: &Gpu, label: &'static str, sources: &[&str], groups: &[&wgpu::BindGroupLayout]) -> Self {
        let source = wgpu::ShaderSource::Wgsl((sources.concat() + include_str!("passes/common.wgsl")).into());
        let module =
            gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source });
        let groups: Vec<_> = groups.iter().copied().map(Some).collect();
        let descriptor =
            wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &groups, immediate_size: 0 };
        Self { label, module, layout: gpu.device.create_pipeline_layout(&descriptor) }
    }

    pub fn render(&self, gpu: &Gpu, attachments: Attachments, variant: Variant) -> wgpu::RenderPipeline {
        let formats = [attachments.format.into(), Format::Light.into()];
        self.render_to(gpu, &formats[..1 + usize::from(attachments.glow)], attachments.samples, variant)
    }

    pub fn render_to(
        &self,
        gpu: &Gpu,
        formats: &[wgpu::TextureFormat],
        samples: u32,
        variant: Variant,
    ) -> wgpu::RenderPipeline {
        let target = |&format| {
            Some(wgpu::ColorTargetState { blend: variant.blend, ..wgpu::ColorTargetState::from(format) })
        };
        let targets: Vec<_> = formats.iter().map(|format: &wgpu::TextureFormat| target(format)).collect();
        let options = wgpu::PipelineCompilationOptions { constants: variant.constants, ..Default::default() };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.label),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(variant.vertex),
                compilation_options: options.clone(),
                buffers: variant.buffers,
            },
            primitive: variant.primitive,
            depth_stencil: variant.depth,
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(variant.fragment),
                compilation_options: options,
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    pub fn compute(&self, gpu: &Gpu, entry_point: &str) -> wgpu::ComputePipeline {
        gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(self.label),
            layout: Some(&self.layout),
            module: &self.module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            cache: None,
        })
    }
}

/// A colour attachment that is kept. `clear` is what it starts as; `None` goes on from what it holds.
pub fn attach(view: &wgpu::TextureView, clear: Option<wgpu::Color>) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations {
        load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
        store: wgpu::StoreOp::Store,
    };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

/// An attachment that ends up in `target`, by way of `multisampled` if there is one.
pub fn attach_resolving<'a>(
    multisampled: Option<&'a wgpu::TextureView>,
    target: &'a wgpu::TextureView,
    clear: Option<wgpu::Color>,
) -> wgpu::RenderPassColorAttachment<'a> {
    let mut attachment = attach(multisampled.unwrap_or(target), clear);
    if multisampled.is_some() {
        (attachment.resolve_target, attachment.ops.store) = (Some(target), wgpu::StoreOp::Discard);
    }
    attachment
}

pub fn begin<'a>(
    gpu: &Gpu,
    encoder: &'a mut wgpu::CommandEncoder,
    label: &'static str,
    color: wgpu::RenderPassColorAttachment,
    glow: Option<wgpu::RenderPassColorAttachment>,
    depth: Option<wgpu::RenderPassDepthStencilAttachment>,
) -> wgpu::RenderPass<'a> {
    let count = 1 + usize::from(glow.is_some());
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &[Some(color), glow][..count],
        depth_stencil_attachment: depth,
        timestamp_writes: gpu.timer.slots(label).map(
            |(query_set, beginning_of_pass_write_index, end_of_pass_write_index)| {
                wgpu::RenderPassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index,
                    end_of_pass_write_index,
                }
            },
        ),
        ..Default::default()
    })
}

pub fn draw_full_screen(
    pass: &mut wgpu::RenderPass,
    pipeline: &wgpu::RenderPipeline,
    group: &wgpu::BindGroup,
) {
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, group, &[]);
    pass.draw(0..3, 0..1);
}

pub fn smooth_sampler(gpu: &Gpu, wrap: wgpu::AddressMode) -> wgpu::Sampler {
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wrap,
        address_mode_v: wrap,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}
