//! Short ways to say what wgpu wants said at length about shaders and pipelines.

use wgpu::{BlendComponent, BlendFactor, BlendState};

use super::{compiler::Later, gpu::Gpu};

/// Light with no upper bound.
pub const LIGHT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// What the prepass leaves for each pixel of a mesh: see `prepass.wgsl`.
pub const PREPASS_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rg32Uint;
/// For what a pass packs by itself.
pub const FOUR_WORDS: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
pub const FINISH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Uint;
/// Those of each pixel in the depth that outlines are drawn around.
pub const SILHOUETTE_SAMPLES: u32 = 4;

/// Light is added, and coverage is laid over.
pub const ADDING: BlendState = BlendState {
    color: BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::OVER },
    alpha: BlendComponent::OVER,
};

pub const COMMON: &str = include_str!("common.wgsl");
/// Browsers refuse a texture read in any branch that they cannot prove to be the same for neighbouring pixels.
pub const DIRECTIVES: &str = "diagnostic(off, derivative_uniformity);";

pub type Pipeline = Later<wgpu::RenderPipeline>;

/// A shader with the bind groups that it takes.
#[derive(Clone)]
pub struct Program {
    label: &'static str,
    parts: Later<(wgpu::ShaderModule, wgpu::PipelineLayout)>,
}

/// What sets one render pipeline of a [`Program`] apart from the next.
pub struct Variant {
    pub vertex: &'static str,
    pub fragment: Option<&'static str>,
    pub constants: Vec<(&'static str, f64)>,
    pub buffers: &'static [Option<wgpu::VertexBufferLayout<'static>>],
    pub primitive: wgpu::PrimitiveState,
    pub depth: Option<wgpu::DepthStencilState>,
    pub blend: Option<wgpu::BlendState>,
    pub formats: Vec<wgpu::TextureFormat>,
    pub samples: u32,
}

impl Variant {
    /// Runs a fragment shader once for each pixel of a target.
    pub fn full_screen(fragment: &'static str, format: wgpu::TextureFormat) -> Self {
        Self {
            vertex: "full_screen",
            fragment: Some(fragment),
            constants: Vec::new(),
            buffers: &[],
            primitive: wgpu::PrimitiveState::default(),
            depth: None,
            blend: None,
            formats: vec![format],
            samples: 1,
        }
    }

    /// The same, laid over what a pass of the canvas holds.
    pub fn over(fragment: &'static str, attachments: Attachments) -> Self {
        let mut variant = Self::full_screen(fragment, attachments.format.into());
        variant.formats.extend(attachments.glow.then_some(LIGHT));
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        Self { blend, samples: attachments.samples, ..variant }
    }

    /// Compiles it here and now.
    pub fn compile(
        &self,
        device: &wgpu::Device,
        label: &str,
        module: &wgpu::ShaderModule,
        layout: &wgpu::PipelineLayout,
        cache: Option<&wgpu::PipelineCache>,
    ) -> wgpu::RenderPipeline {
        let target = |&format: &wgpu::TextureFormat| {
            Some(wgpu::ColorTargetState { blend: self.blend, ..format.into() })
        };
        let targets: Vec<_> = self.formats.iter().map(target).collect();
        let options = wgpu::PipelineCompilationOptions { constants: &self.constants, ..Default::default() };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(label),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(self.vertex),
                compilation_options: options.clone(),
                buffers: self.buffers,
            },
            primitive: self.primitive,
            depth_stencil: self.depth.clone(),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            fragment: self.fragment.map(|entry_point| wgpu::FragmentState {
                module,
                entry_point: Some(entry_point),
                compilation_options: options,
                targets: &targets,
            }),
            multiview_mask: None,
            cache,
        })
    }
}

/// Depth is reversed, so the greater value is the nearer.
pub fn depth_state(compare: wgpu::CompareFunction, writes: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(writes),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

/// The colour attachments of a pass of the canvas.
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
            Format::Light => LIGHT,
            Format::Rgba => Self::Rgba8UnormSrgb,
            Format::Bgra => Self::Bgra8UnormSrgb,
        }
    }
}

impl Program {
    /// Each source can use what `common.wgsl` declares.
    pub fn new(gpu: &Gpu, label: &'static str, sources: &[&str], groups: &[&wgpu::BindGroupLayout]) -> Self {
        let source = wgpu::ShaderSource::Wgsl((DIRECTIVES.to_owned() + &sources.concat() + COMMON).into());
        let (device, layout) = (gpu.device.clone(), pipeline_layout(&gpu.device, groups.iter().copied()));
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(label), source };
        // Counting the turns of each loop makes many lights a sixth dearer.
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..Default::default() };
        #[expect(unsafe_code, reason = "wgpu cannot prove that a loop ends")]
        // SAFETY: this is the engine's own source, and each of its loops counts up to a bound.
        let compile = move || (unsafe { device.create_shader_module_trusted(descriptor, checks) }, layout);
        Self { label, parts: gpu.compiler.start(compile) }
    }

    pub fn compiled(label: &'static str, module: wgpu::ShaderModule, layout: wgpu::PipelineLayout) -> Self {
        Self { label, parts: Later::done((module, layout)) }
    }

    pub fn render(&self, gpu: &Gpu, variant: Variant) -> Pipeline {
        let (device, Self { label, parts }) = (gpu.device.clone(), self.clone());
        let cache = gpu.pipeline_cache.get();
        gpu.compiler.start(move || {
            variant.compile(&device, label, &parts.force().0, &parts.force().1, cache.as_ref())
        })
    }

    pub fn compute(&self, gpu: &Gpu, entry_point: &'static str) -> Later<wgpu::ComputePipeline> {
        let (device, parts, cache) = (gpu.device.clone(), self.parts.clone(), gpu.pipeline_cache.get());
        gpu.compiler.start(move || {
            compile_compute(&device, &parts.force().0, &parts.force().1, entry_point, cache.as_ref())
        })
    }
}

pub fn pipeline_layout<'a>(
    device: &wgpu::Device,
    groups: impl IntoIterator<Item = &'a wgpu::BindGroupLayout>,
) -> wgpu::PipelineLayout {
    let bind_group_layouts = &groups.into_iter().map(Some).collect::<Vec<_>>();
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts,
        immediate_size: 0,
    })
}

pub fn compile_compute(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    entry_point: &str,
    cache: Option<&wgpu::PipelineCache>,
) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(entry_point),
        layout: Some(layout),
        module,
        entry_point: Some(entry_point),
        compilation_options: Default::default(),
        cache,
    })
}
