use std::{cell::RefCell, collections::BTreeMap};

use fusee_terrain::planting::{Corner, Impostor, Plot};
use wgpu::{ShaderStages, VertexBufferLayout, VertexStepMode, vertex_attr_array};

use super::{
    choice::{BESIDE_MESHES, COUNT_SHIFT},
    look::Form,
};
use crate::{
    device::{
        bindings::{self, STORAGE, UNIFORM},
        gpu::Gpu,
        pipeline::{LIGHT, Pipeline, Program, Variant, depth_state},
    },
    features::ViewFeatures,
    passes::cull::lists::ListItem,
    shading::{source_without_material, state::Purpose},
};

const ENTRIES: Option<VertexBufferLayout> = Some(ListItem::LAYOUT);
const CORNERS: Option<VertexBufferLayout> = Some(VertexBufferLayout {
    array_stride: size_of::<Corner>() as u64,
    step_mode: VertexStepMode::Vertex,
    attributes: &vertex_attr_array![1 => Float32x3, 2 => Float32x3, 3 => Float32x4, 4 => Float32x2],
});
const LAYERS: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2Array,
    multisampled: false,
};

pub struct Pipelines {
    /// The kind, the pool and two textures.
    pub layout: wgpu::BindGroupLayout,
    program: Program,
    started: RefCell<BTreeMap<(Form, Purpose, ViewFeatures), Pipeline>>,
    last_used: RefCell<BTreeMap<(Form, Purpose), wgpu::RenderPipeline>>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, surroundings: &wgpu::BindGroupLayout) -> Self {
        let (vertex, fragment) = (ShaderStages::VERTEX, ShaderStages::FRAGMENT);
        let bindings =
            [(vertex | fragment, UNIFORM), (vertex, STORAGE), (fragment, LAYERS), (fragment, LAYERS)];
        let layout = bindings::mixed_layout(&gpu.device, bindings);
        let (page, columns, rows, row_angle) =
            (Plot::PAGE, Impostor::COLUMNS, Impostor::ROWS, Impostor::ROW_ANGLE);
        let constants = format!(
            "const PAGE = {page}u; const COUNT_SHIFT = {COUNT_SHIFT}u; const BESIDE_MESHES = {BESIDE_MESHES}u;
             const COLUMNS = {columns}u; const ROWS = {rows}u; const ROW_ANGLE = {row_angle:?};"
        );
        let sources: [&str; _] = [
            &source_without_material(),
            &constants,
            include_str!("plants.wgsl"),
            include_str!("light.wgsl"),
            include_str!("meshes.wgsl"),
            include_str!("cards.wgsl"),
        ];
        let program = Program::new(gpu, "plants", &sources, &[surroundings, &layout]);
        Self { layout, program, started: RefCell::default(), last_used: RefCell::default() }
    }

    /// While one for new features compiles, the one before stands in, so that the woods do not blink when a lamp is lit.
    pub fn ready(
        &self,
        gpu: &Gpu,
        form: Form,
        purpose: Purpose,
        features: ViewFeatures,
    ) -> wgpu::RenderPipeline {
        let features = features.when(matches!(purpose, Purpose::Light(_)));
        let (mut started, mut last_used) = (self.started.borrow_mut(), self.last_used.borrow_mut());
        let start = || self.program.render(gpu, variant(form, purpose, features));
        let own = started.entry((form, purpose, features)).or_insert_with(start);
        let ready = gpu
            .compiler
            .ready(own)
            .or(last_used.get(&(form, purpose)))
            .unwrap_or_else(|| gpu.compiler.wait(own))
            .clone();
        last_used.insert((form, purpose), ready.clone());
        ready
    }
}

fn variant(form: Form, purpose: Purpose, features: ViewFeatures) -> Variant {
    let (vertex, shade, cut, buffers): (_, _, _, &[_]) = match form {
        Form::Wood => ("place_corner", "shade_part", None, &[ENTRIES, CORNERS]),
        Form::Leaves => ("place_corner", "shade_part", Some("cut_part"), &[ENTRIES, CORNERS]),
        Form::Card => ("place_card", "shade_card", Some("cut_card"), &[ENTRIES]),
        Form::Speck => ("place_speck", "shade_speck", Some("cut_speck"), &[ENTRIES]),
    };
    let (fragment, formats, samples) = match purpose {
        Purpose::Light(samples) => (Some(shade), vec![LIGHT], samples),
        _ => (cut, Vec::new(), 1),
    };
    let mut depth = depth_state(wgpu::CompareFunction::GreaterEqual, true);
    if purpose == Purpose::Shadow {
        depth.bias.slope_scale = -1.5;
    }
    let cull_mode = (form == Form::Wood).then_some(wgpu::Face::Back);
    let constants = vec![
        ("VIEW_FEATURES", f64::from(features.0)),
        ("SAMPLES", f64::from(samples)),
        ("FOR_SHADOW", f64::from(purpose == Purpose::Shadow)),
    ];
    let primitive = wgpu::PrimitiveState { cull_mode, ..Default::default() };
    Variant {
        vertex,
        fragment,
        constants,
        buffers,
        primitive,
        depth: Some(depth),
        blend: None,
        formats,
        samples,
    }
}
