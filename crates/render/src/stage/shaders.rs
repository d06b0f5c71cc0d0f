//! The shaders of meshes, the engine's and a game's own, and the pipelines that are compiled from them.

use std::{collections::BTreeMap, sync::Mutex};

use fusee_assets::{DepthTest, Shader, Topology};
use fusee_jobs::lock;
use wgpu::{BlendComponent, BlendFactor, BlendState, CompareFunction, ShaderStages};

use super::{Features, environment::BLURRED_LEVELS, lights, reflectance, shadows::CASCADE_OVERLAP};
use crate::{
    custom::{Compiled, Library, Template, Variables, Words},
    gpu::Gpu,
    pipeline::{LIGHT, Pipeline, Program, Variant, depth_state},
    resident::VERTEX_LAYOUT,
};

/// The functions that a material's shader may declare, each as it is if it does not.
const HOOKS: [(&str, &str); 2] = [
    ("vertex", "fn vertex(v: Vertex) -> Vertex { return v; }"),
    ("surface", "fn surface(f: Fragment, s: Surface) -> Surface { return s; }"),
];
const NO_LAYER_MAPS: &str = "fn layer_texel(map: u32, f: Fragment) -> vec4f { return vec4f(1.0); }";

/// Light is added, and coverage is laid over.
pub const ADDING: BlendState = BlendState {
    color: BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::OVER },
    alpha: BlendComponent::OVER,
};
const MULTIPLYING: BlendState = BlendState {
    color: BlendComponent { src_factor: BlendFactor::Dst, ..BlendComponent::REPLACE },
    alpha: BlendComponent::OVER,
};

/// What a pass wants of meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Shadow,
    Depth,
    /// With so many samples.
    Light(u32),
    Glow(u32),
}

/// All that takes a pipeline of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DrawState {
    pub features: Features,
    pub topology: Topology,
    pub depth_test: DepthTest,
    pub writes_depth: bool,
    /// Whether each triangle has the normal and the colour of its first corner.
    pub is_faceted: bool,
    /// Whether each pixel works out the normal of its triangle.
    pub is_flat_shaded: bool,
}

impl DrawState {
    /// One that can draw any triangles of the engine's own shader that blend in this way.
    pub fn general(blending: Features) -> Self {
        let never =
            Features::CUSTOM | Features::MULTIPLIED | Features::FLIPPED | Features::BLENDED | Features::ADDED;
        let features = Features::ALL.without(never) | blending;
        let writes_depth = blending == Features::NONE;
        Self {
            features,
            topology: Topology::Triangles,
            depth_test: DepthTest::Nearer,
            writes_depth,
            is_faceted: false,
            is_flat_shaded: false,
        }
    }

    /// The general state that draws the same, if there is one.
    fn generalised(self) -> Option<Self> {
        let general = Self::general(self.features & (Features::BLENDED | Features::ADDED));
        let is_covered = self.features.without(general.features | Features::FLIPPED) == Features::NONE;
        (is_covered && general == Self { features: general.features, is_faceted: false, ..self })
            .then_some(general)
    }

    /// Without the features that make no difference to a purpose, so that more draws share a pipeline.
    fn narrowed(self, purpose: Purpose) -> Self {
        use Features as F;
        let of_shape =
            F::POSED | F::COPIES | F::FLIPPED | F::DOUBLE_SIDED | F::INSIDE_OUT | F::CUSTOM | F::MASKED;
        let of_color = F::TEXTURED | F::COLORED | F::BUMPED.when(self.features.has(F::CUSTOM));
        let kept = match purpose {
            Purpose::Light(_) => return self,
            Purpose::Glow(_) => {
                of_shape | of_color | F::BIASED | F::BLENDED | F::ADDED | F::TRANSMISSIVE | F::FOG | F::SKY
            }
            Purpose::Depth => of_shape | of_color.when(self.features.has(F::MASKED)) | F::BIASED,
            Purpose::Shadow => of_shape | of_color.when(self.features.has(F::MASKED)),
        };
        Self {
            features: self.features & kept,
            is_faceted: self.is_faceted && matches!(purpose, Purpose::Glow(_)),
            is_flat_shaded: self.is_flat_shaded && self.features.has(F::CUSTOM),
            ..self
        }
    }

    fn variant(self, purpose: Purpose) -> Variant {
        let has = |features| self.features.has(features);
        let compare = match self.depth_test {
            DepthTest::Nearer => CompareFunction::GreaterEqual,
            DepthTest::Further => CompareFunction::Less,
            DepthTest::Always => CompareFunction::Always,
        };
        let mut depth = depth_state(compare, self.writes_depth && !matches!(purpose, Purpose::Glow(_)));
        if purpose == Purpose::Shadow && self.topology == Topology::Triangles {
            depth.bias.slope_scale = -1.5;
        }
        let blend = match purpose {
            Purpose::Light(_) if !has(Features::BLENDED) => None,
            Purpose::Light(_) if has(Features::MULTIPLIED) => Some(MULTIPLYING),
            Purpose::Light(_) if has(Features::ADDED) => Some(ADDING),
            _ => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        };
        let (fragment, formats, samples) = match purpose {
            Purpose::Light(samples) => (Some("shade_mesh"), vec![LIGHT], samples),
            Purpose::Glow(samples) => (Some("mesh_glow"), vec![LIGHT], samples),
            Purpose::Shadow | Purpose::Depth => (has(Features::MASKED).then_some("cut_holes"), Vec::new(), 1),
        };
        let primitive = wgpu::PrimitiveState {
            topology: match self.topology {
                Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
                Topology::Lines => wgpu::PrimitiveTopology::LineList,
                Topology::Points => wgpu::PrimitiveTopology::PointList,
            },
            front_face: if has(Features::FLIPPED) { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: (!has(Features::DOUBLE_SIDED)).then_some(if has(Features::INSIDE_OUT) {
                wgpu::Face::Front
            } else {
                wgpu::Face::Back
            }),
            ..Default::default()
        };
        let constants = vec![
            ("FEATURES", f64::from(self.features.0)),
            ("FACETED", f64::from(self.is_faceted)),
            ("FLAT_SHADED", f64::from(self.is_flat_shaded)),
        ];
        Variant {
            vertex: "place_vertex",
            fragment,
            constants,
            buffers: &[Some(VERTEX_LAYOUT)],
            primitive,
            depth: Some(depth),
            blend,
            formats,
            samples,
        }
    }
}

pub struct MeshShader {
    program: Program,
    pipelines: Mutex<BTreeMap<(Purpose, DrawState), Pipeline>>,
    /// `None` for the engine's own.
    pub variables: Option<Variables>,
    /// What its code needs, whatever the material says.
    pub features: Features,
    pub glows: bool,
    pub reads_depth: bool,
}

impl MeshShader {
    /// `groups` are those of the surroundings, of a material with all its textures, and of the instances.
    pub fn standard(gpu: &Gpu, groups: [&wgpu::BindGroupLayout; 3]) -> Self {
        let sources = [&source(), include_str!("shading/layer_maps.wgsl"), HOOKS[0].1, HOOKS[1].1];
        Self::new(Program::new(gpu, "meshes", &sources, &groups), None, &Words::default())
    }

    /// The same, with the layout of a material that has no textures for its layers.
    pub fn library(gpu: &Gpu, groups: [&wgpu::BindGroupLayout; 3]) -> Library<Self> {
        let template = Template {
            device: gpu.device.clone(),
            source: source() + NO_LAYER_MAPS,
            fixed: &[
                "Vertex",
                "Fragment",
                "Surface",
                "FEATURES",
                "FACETED",
                "FLAT_SHADED",
                "place_vertex",
                "shade_mesh",
                "mesh_glow",
                "cut_holes",
            ],
            groups: groups.map(Clone::clone).into(),
            stages: ShaderStages::VERTEX_FRAGMENT,
        };
        Library::new(move |shader| Self::compile(template.clone(), shader))
    }

    /// It starts compiling when it is first asked for.
    pub fn pipeline(&self, gpu: &Gpu, purpose: Purpose, state: DrawState) -> Pipeline {
        let state = state.narrowed(purpose);
        let make = || self.program.render(gpu, state.variant(purpose));
        lock(&self.pipelines).entry((purpose, state)).or_insert_with(make).clone()
    }

    /// The state's own pipeline or, while that is compiling, a general one; with the state that it is for.
    pub fn ready(
        &self,
        gpu: &Gpu,
        purpose: Purpose,
        state: DrawState,
    ) -> Option<(wgpu::RenderPipeline, DrawState)> {
        let ready = |state| Some((gpu.compiler.ready(&self.pipeline(gpu, purpose, state))?.clone(), state));
        ready(state).or_else(|| ready(state.generalised().filter(|_| matches!(purpose, Purpose::Light(_)))?))
    }

    fn new(program: Program, variables: Option<Variables>, words: &Words) -> Self {
        let always = Features::CUSTOM | Features::TEXTURED | Features::COLORED | Features::BUMPED;
        let features = always.when(variables.is_some())
            | Features::MASKED.when(words.has("discard"))
            | Features::CLEARCOAT.when(words.has("clearcoat"))
            | Features::SHEEN.when(words.has("sheen"))
            | Features::TRANSMISSIVE.when(words.has("transmission"));
        let (glows, reads_depth) = (words.has("emissive"), words.has("solid_distance"));
        Self { program, pipelines: Mutex::default(), variables, features, glows, reads_depth }
    }

    fn compile(mut template: Template, shader: &Shader) -> Result<Self, String> {
        let words = Words::of(&shader.source);
        if !HOOKS.iter().any(|(name, _)| words.declares(name)) {
            let hooks =
                "`fn vertex(v: Vertex) -> Vertex`, `fn surface(f: Fragment, s: Surface) -> Surface` or both";
            return Err(format!("{}: a material's shader needs {hooks}", shader.name));
        }
        template
            .source
            .extend(HOOKS.iter().filter(|(name, _)| !words.declares(name)).map(|(_, plain)| *plain));
        template.compile(shader, &words, |Compiled { module, layout, variables }| {
            // Whatever the device would refuse in any of its pipelines, it refuses in this one.
            let trial = DrawState { features: Features::UNLIT, ..DrawState::general(Features::NONE) };
            trial.variant(Purpose::Light(1)).compile(&template.device, "trial", &module, &layout);
            Self::new(Program::compiled("material", module, layout), Some(variables), &words)
        })
    }
}

fn source() -> String {
    let of_meshes = [
        include_str!("shading/geometry.wgsl"),
        include_str!("shading/material.wgsl"),
        include_str!("shading/meshes.wgsl"),
    ];
    lighting_source() + &of_meshes.concat()
}

/// For a shader that lights things of its own. Its first bind group is that of the surroundings.
pub fn source_without_material() -> String {
    lighting_source() + include_str!("shading/no_material.wgsl")
}

fn lighting_source() -> String {
    let constants =
        format!("const BLURRED_LEVELS = {BLURRED_LEVELS}.0; const CASCADE_OVERLAP = {CASCADE_OVERLAP:?};");
    let shading = [
        include_str!("shading/surface.wgsl"),
        include_str!("shading/response.wgsl"),
        include_str!("shading/shadows.wgsl"),
        include_str!("shading/relief.wgsl"),
        include_str!("shading/lighting.wgsl"),
    ];
    [constants, super::view_source(), lights::wgsl(), reflectance::wgsl(), shading.concat()].concat()
}
