//! The pipelines and bindings that draw patches.

use std::{cell::RefCell, collections::BTreeMap, ops::Range};

use bytemuck::{Pod, Zeroable};
use fusee_math::{UVec2, Vec2, Vec3, Vec3Swizzles, uvec2};
use fusee_terrain::{
    Finish, Ground,
    drawing::{CRAG_METRES, Coating, LodCamera, MORPH_START, PATCH, PIXELS_PER_TEXEL, SHEETS, Sheets, TILE},
};
use wgpu::{BufferUsages, ShaderStages, TextureFormat};

use super::resident::{GpuTerrain, upload_sheets};
use crate::{
    device::{
        bindings::{self, Bound, SAMPLER, STORAGE, TEXTURE, TEXTURE_LAYERS, UNFILTERED, UNIFORM},
        gpu::{Gpu, smooth_sampler},
        pipeline::{LIGHT, Pipeline, Program, Variant, depth_state},
    },
    features::ViewFeatures,
    shading::{source_without_material, state::Purpose, surroundings::Surroundings},
};

/// Enough for the largest heightmap.
const MOST_LEVELS: usize = 10;
/// Cells are listed in columns this wide, so that a GPU still has the vertices of the row before.
const COLUMN: u32 = 4;
const ANISOTROPY: u16 = 4;

/// `Terrain` of `tiles.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    eye: Vec3,
    clearance: f32,
    eye_sample: Vec2,
    eye_remainder: Vec2,
    spacing: Vec2,
    last: UVec2,
    texels_per_metre: f32,
    slots_across: u32,
    top_level: u32,
    padding: u32,
    levels: [[u32; 4]; MOST_LEVELS],
}

/// What of a terrain takes a pipeline of its own.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Style {
    layers: usize,
    /// As `RULES_0` and the others have them.
    rules: [[u8; 4]; SHEETS],
    sheets: [bool; SHEETS],
    has_pictures: bool,
    is_wireframe: bool,
}

impl Style {
    pub fn of(ground: &Ground, is_wireframe: bool) -> Self {
        let (layers, mut rules) = (ground.layers(), [[0; 4]; SHEETS]);
        rules
            .as_flattened_mut()
            .iter_mut()
            .zip(layers)
            .for_each(|(bits, layer)| *bits = Coating::ramps_used(layer.rule));
        let has_pictures = layers.iter().any(|layer| matches!(layer.finish, Finish::Texture { .. }));
        Self { layers: layers.len(), rules, sheets: ground.painted_sheets(), has_pictures, is_wireframe }
    }
}

type Key = (Purpose, Style, ViewFeatures);

pub struct TerrainShader {
    layout: wgpu::BindGroupLayout,
    program: Program,
    pipelines: RefCell<BTreeMap<Key, Pipeline>>,
    /// For each purpose, what drew last: it stands in while the first paint or lamp makes a new one compile.
    last_ready: RefCell<BTreeMap<Purpose, wgpu::RenderPipeline>>,
    /// A patch's triangles, and then their edges.
    indices: wgpu::Buffer,
    mottle: wgpu::TextureView,
    no_sheets: wgpu::TextureView,
    sampler: wgpu::Sampler,
}

impl TerrainShader {
    pub fn new(gpu: &Gpu, around: &Surroundings) -> Self {
        let (both, vertex) = (ShaderStages::VERTEX_FRAGMENT, ShaderStages::VERTEX);
        let for_shading = [&[UNIFORM, SAMPLER][..], &[TEXTURE_LAYERS; 3], &[TEXTURE; 1 + SHEETS]].concat();
        let bindings = [(both, UNIFORM), (both, STORAGE), (vertex, STORAGE), (vertex, UNFILTERED)];
        let layout = bindings::mixed_layout(
            &gpu.device,
            bindings.into_iter().chain(for_shading.into_iter().map(|ty| (ShaderStages::FRAGMENT, ty))),
        );
        let constants = format!(
            "const PATCH = {PATCH}u; const TILE = {TILE}u; const MORPH_START = {MORPH_START:?}; const MOST_LEVELS = {MOST_LEVELS}; const CRAG_METRES = {CRAG_METRES:?};"
        );
        let sources = [
            &source_without_material(),
            &constants,
            include_str!("tiles.wgsl"),
            include_str!("patches.wgsl"),
            include_str!("cover.wgsl"),
            include_str!("finish.wgsl"),
            include_str!("shade.wgsl"),
        ];
        Self {
            program: Program::new(gpu, "terrain", &sources, &[&around.layout, &layout]),
            layout,
            pipelines: RefCell::default(),
            last_ready: RefCell::default(),
            indices: gpu.buffer_with("terrain patch", &indices(), BufferUsages::INDEX),
            mottle: upload_sheets(gpu, &Coating::mottle(), TextureFormat::Rgba8Unorm),
            no_sheets: upload_sheets(gpu, &Sheets::default(), TextureFormat::Rgba8Unorm),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                // With it, Mesa's software Vulkan takes minutes over one picture.
                anisotropy_clamp: if gpu.kind == wgpu::DeviceType::Cpu { 1 } else { ANISOTROPY },
                ..smooth_sampler(wgpu::AddressMode::Repeat)
            }),
        }
    }

    pub fn group(
        &self,
        gpu: &Gpu,
        terrain: &GpuTerrain,
        ground: &Ground,
        (eye, lens): (Vec3, &LodCamera),
        patches: &wgpu::Buffer,
    ) -> wgpu::BindGroup {
        let (tiles, finishes, spacing) = (&terrain.tiles, terrain.finishes.as_ref(), ground.spacing());
        let eye_sample = (lens.place / spacing).round();
        let mut uniform = Uniform {
            eye,
            clearance: lens.clearance,
            eye_sample,
            eye_remainder: (eye.xz().as_dvec2() - eye_sample.as_dvec2() * spacing.as_dvec2()).as_vec2(),
            spacing,
            last: ground.size() - 1,
            texels_per_metre: PIXELS_PER_TEXEL / spacing.max_element(),
            slots_across: tiles.across,
            top_level: tiles.residency.top().level,
            ..Uniform::zeroed()
        };
        for (packed, &(start, size)) in uniform.levels.iter_mut().zip(tiles.residency.levels()) {
            *packed = [size.x, size.y, start, 0];
        }
        let coating = Coating::new(ground, finishes.map(|finishes| &*finishes.made), eye);
        let paint = |sheet: usize| tiles.paint[sheet].as_ref().unwrap_or(&gpu.blank).into();
        let bound: [Bound; 10 + SHEETS] = [
            (&gpu.uniform("terrains", &uniform)).into(),
            (&tiles.table).into(),
            patches.into(),
            (&tiles.heights).into(),
            (&gpu.uniform("terrain coatings", &coating)).into(),
            (&self.sampler).into(),
            (&self.mottle).into(),
            finishes.map_or(&self.no_sheets, |finishes| &finishes.reliefs).into(),
            finishes.map_or(&self.no_sheets, |finishes| &finishes.pictures).into(),
            (&tiles.gradients).into(),
            paint(0),
            paint(1),
            paint(2),
            paint(3),
        ];
        gpu.bind(&self.layout, &bound)
    }

    pub fn draw(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        (purpose, style): (Purpose, Style),
        groups: [&wgpu::BindGroup; 2],
        features: ViewFeatures,
        patches: Range<u32>,
    ) {
        let key = match purpose {
            Purpose::Light(_) => (purpose, style, features),
            _ => {
                (purpose, Style { is_wireframe: style.is_wireframe, ..Style::default() }, ViewFeatures::NONE)
            }
        };
        let (mut pipelines, mut last_ready) = (self.pipelines.borrow_mut(), self.last_ready.borrow_mut());
        let own = pipelines.entry(key).or_insert_with(|| self.program.render(gpu, variant(key)));
        let stand_in = last_ready.get(&purpose).filter(|_| !style.is_wireframe);
        let pipeline = gpu.compiler.ready(own).or(stand_in).unwrap_or_else(|| gpu.compiler.wait(own)).clone();
        pass.set_pipeline(&pipeline);
        if !style.is_wireframe {
            last_ready.insert(purpose, pipeline);
        }
        groups.into_iter().zip(0..).for_each(|(group, index)| pass.set_bind_group(index, group, &[]));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        let corners = 6 * PATCH * PATCH;
        pass.draw_indexed(if style.is_wireframe { corners..3 * corners } else { 0..corners }, 0, patches);
    }
}

fn variant((purpose, style, features): Key) -> Variant {
    let mut depth = depth_state(wgpu::CompareFunction::GreaterEqual, true);
    if purpose == Purpose::Shadow && !style.is_wireframe {
        depth.bias.slope_scale = -1.5;
    }
    let (fragment, formats, samples) = match purpose {
        Purpose::Light(samples) => (Some("shade_terrain"), vec![LIGHT], samples),
        _ => (None, Vec::new(), 1),
    };
    let sheets = style.sheets.iter().rev().fold(0, |bits, &is_painted| bits << 1 | u32::from(is_painted));
    let topology = if style.is_wireframe {
        wgpu::PrimitiveTopology::LineList
    } else {
        wgpu::PrimitiveTopology::TriangleList
    };
    let constants = [
        ("VIEW_FEATURES", features.0.into()),
        ("LAYERS", style.layers as f64),
        ("PAINTED_SHEETS", sheets.into()),
        ("HAS_PICTURES", style.has_pictures.into()),
    ];
    let rules = ["RULES_0", "RULES_1", "RULES_2", "RULES_3"]
        .into_iter()
        .zip(style.rules.map(|bytes| u32::from_le_bytes(bytes).into()));
    Variant {
        vertex: if purpose == Purpose::Shadow { "place_caster" } else { "place_patch" },
        fragment,
        constants: constants.into_iter().chain(rules).collect(),
        buffers: &[],
        primitive: wgpu::PrimitiveState { topology, cull_mode: Some(wgpu::Face::Back), ..Default::default() },
        depth: Some(depth),
        blend: None,
        formats,
        samples,
    }
}

/// Each cell is split as `Ground::triangles` splits it.
fn indices() -> Vec<u16> {
    let cells = (0..PATCH * PATCH)
        .map(|number| uvec2(number / (COLUMN * PATCH) * COLUMN + number % COLUMN, number / COLUMN % PATCH));
    let corners = [UVec2::ZERO, UVec2::Y, UVec2::X, UVec2::X, UVec2::Y, UVec2::ONE];
    let mut indices: Vec<_> = cells
        .flat_map(|cell| corners.map(|corner| (cell + corner).dot(uvec2(1, PATCH + 1)) as u16))
        .collect();
    let edges: Vec<_> = indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [a, b, b, c, c, a]).collect();
    indices.extend(edges);
    indices
}
