//! The shaders of meshes, the engine's and a game's own, and the pipelines that are compiled from them.

use std::{collections::BTreeMap, sync::Mutex};

use fusee_assets::Shader;
use fusee_base::Result;
use fusee_jobs::lock;
use wgpu::ShaderStages;

use super::{
    lighting_source,
    records::records_source,
    state::{DrawState, Purpose},
    surroundings::{SURROUNDING_TEXTURES, Surroundings},
};
use crate::{
    custom::{
        compile::{Compiled, Template},
        library::Library,
        source::Words,
        variables::Variables,
    },
    device::{
        bindings::{self, STORAGE, UNIFORM},
        gpu::Gpu,
        pipeline::{Pipeline, Program},
    },
    features::{Features, ViewFeatures},
    resident::materials::{ALL_SLOTS, BASE_SLOTS, Materials},
};

/// The functions that a material's shader may declare, each as it is if it does not.
const HOOKS: [(&str, &str); 2] = [
    ("vertex", "fn vertex(v: Vertex) -> Vertex { return v; }"),
    ("surface", "fn surface(f: Fragment, s: Surface) -> Surface { return s; }"),
];
/// The names that a material's shader cannot take for itself.
const FIXED: &[&str] = &[
    "Vertex",
    "Fragment",
    "Surface",
    "FEATURES",
    "VIEW_FEATURES",
    "place_vertex",
    "shade_mesh",
    "mesh_glow",
    "mesh_prepass",
    "mesh_finish",
    "cut_holes",
];

/// The layouts of the engine's three bind groups.
#[derive(Clone)]
pub struct MeshLayouts {
    pub surroundings: wgpu::BindGroupLayout,
    /// For each count of textures from [`BASE_SLOTS`] on.
    pub materials: Vec<wgpu::BindGroupLayout>,
    pub geometry: wgpu::BindGroupLayout,
}

impl MeshLayouts {
    pub fn new(gpu: &Gpu, around: &Surroundings, materials: &Materials) -> Self {
        Self {
            surroundings: around.mesh_layout.clone(),
            materials: materials.layouts.clone(),
            geometry: bindings::layout(
                &gpu.device,
                ShaderStages::VERTEX,
                &[STORAGE, STORAGE, STORAGE, STORAGE, UNIFORM],
            ),
        }
    }

    fn with_room(&self, room: usize) -> [&wgpu::BindGroupLayout; 3] {
        [&self.surroundings, &self.materials[room - BASE_SLOTS], &self.geometry]
    }
}

pub struct MeshShader {
    program: Program,
    pipelines: Mutex<BTreeMap<(Purpose, DrawState), Pipeline>>,
    /// `None` for the engine's own.
    pub variables: Option<Variables>,
    /// How many of a material's textures it binds.
    pub room: usize,
    /// What its code needs, whatever the material says.
    pub features: Features,
    pub glows: bool,
    pub reads_depth: bool,
    pub moves_vertices: bool,
}

impl MeshShader {
    pub fn standard(gpu: &Gpu, layouts: &MeshLayouts) -> Self {
        let sources = [&source(ALL_SLOTS), HOOKS[0].1, HOOKS[1].1];
        Self::new(
            Program::new(gpu, "meshes", &sources, &layouts.with_room(ALL_SLOTS)),
            None,
            ALL_SLOTS,
            &Words::default(),
        )
    }

    pub fn library(gpu: &Gpu, layouts: &MeshLayouts) -> Library<Self> {
        let (device, layouts) = (gpu.device.clone(), layouts.clone());
        let spare_textures =
            (gpu.limits.max_sampled_textures_per_shader_stage as usize).saturating_sub(SURROUNDING_TEXTURES);
        Library::new(move |shader| {
            let words = Words::of(&shader.source);
            let room = spare_textures.saturating_sub(words.textures).clamp(BASE_SLOTS, ALL_SLOTS);
            let template = Template {
                device: device.clone(),
                source: source(room),
                fixed: FIXED,
                groups: layouts.with_room(room).map(Clone::clone).into(),
                stages: ShaderStages::VERTEX_FRAGMENT,
            };
            Self::compile(template, shader, &words, room)
        })
    }

    /// It starts compiling when it is first asked for.
    pub fn pipeline(&self, gpu: &Gpu, purpose: Purpose, state: DrawState) -> Pipeline {
        let state = state.narrowed(purpose);
        let make = || self.program.render(gpu, state.variant(purpose));
        lock(&self.pipelines).entry((purpose, state)).or_insert_with(make).clone()
    }

    /// The state's own pipeline or, while that is compiling, a general one. If neither is there, the frame waits.
    pub fn ready(&self, gpu: &Gpu, purpose: Purpose, state: DrawState) -> wgpu::RenderPipeline {
        let own = self.pipeline(gpu, purpose, state);
        let stand_in = || {
            let general = lock(&self.pipelines).get(&(purpose, state.generalised(purpose)?))?.clone();
            gpu.compiler.ready(&general).cloned()
        };
        gpu.compiler.ready(&own).cloned().or_else(stand_in).unwrap_or_else(|| gpu.compiler.wait(&own).clone())
    }

    fn new(program: Program, variables: Option<Variables>, room: usize, words: &Words) -> Self {
        let always = Features::CUSTOM | Features::TEXTURED | Features::COLORED | Features::BUMPED;
        let features = always.when(variables.is_some())
            | Features::MASKED.when(words.has("discard"))
            | Features::CLEARCOAT.when(words.has("clearcoat"))
            | Features::SHEEN.when(words.has("sheen"))
            | Features::TRANSMISSIVE.when(words.has("transmission"))
            | Features::DISPERSIVE.when(words.has("dispersion"))
            | Features::ANISOTROPIC.when(words.has("anisotropy"))
            | Features::IRIDESCENT.when(words.has("iridescence"))
            | Features::TRANSLUCENT.when(words.has("diffuse_transmission"));
        Self {
            program,
            pipelines: Mutex::default(),
            variables,
            room,
            features,
            glows: words.has("emissive"),
            reads_depth: words.has("solid_distance"),
            moves_vertices: words.declares("vertex"),
        }
    }

    fn compile(mut template: Template, shader: &Shader, words: &Words, room: usize) -> Result<Self, String> {
        if !HOOKS.iter().any(|(name, _)| words.declares(name)) {
            let hooks =
                "`fn vertex(v: Vertex) -> Vertex`, `fn surface(f: Fragment, s: Surface) -> Surface` or both";
            return Err(format!("{}: a material's shader needs {hooks}", shader.name));
        }
        template
            .source
            .extend(HOOKS.iter().filter(|(name, _)| !words.declares(name)).map(|(_, plain)| *plain));
        template.compile(shader, words, |Compiled { module, layout, variables }| {
            // Whatever the device would refuse in any of its pipelines, it refuses in this one.
            let trial = DrawState {
                features: Features::UNLIT,
                view: ViewFeatures::NONE,
                ..DrawState::general(Features::NONE)
            };
            trial.variant(Purpose::Light(1)).compile(&template.device, "trial", &module, &layout, None);
            Self::new(Program::compiled("material", module, layout), Some(variables), room, words)
        })
    }
}

fn source(room: usize) -> String {
    let of_meshes = [
        include_str!("prepass.wgsl"),
        include_str!("geometry.wgsl"),
        include_str!("decals.wgsl"),
        include_str!("material.wgsl"),
        include_str!("meshes.wgsl"),
    ];
    lighting_source() + &records_source() + &of_meshes.concat() + &layer_maps_source(room)
}

/// Declares the textures that a material's layers share, and `layer_texel`, which reads them.
fn layer_maps_source(room: usize) -> String {
    let (mut declarations, mut cases) = (String::new(), String::new());
    for slot in BASE_SLOTS + 1..=room {
        let (texture, sampler) = (2 * slot - 1, 2 * slot);
        declarations += &format!(
            "@group(1) @binding({texture}) var layer_map_{slot}: texture_2d<f32>;
             @group(1) @binding({sampler}) var layer_sampler_{slot}: sampler;"
        );
        cases +=
            &format!("case {slot}u: {{ return textureSample(layer_map_{slot}, layer_sampler_{slot}, uv); }}");
    }
    format!(
        "{declarations}
        fn layer_texel(map: u32, f: Fragment) -> vec4f {{
            if (FEATURES & LAYER_MAPS) == 0u {{ return vec4f(1.0); }}
            let uv = map_uv(map, f);
            switch material.maps[map].slot {{ {cases} default: {{ return vec4f(1.0); }} }}
        }}"
    )
}
