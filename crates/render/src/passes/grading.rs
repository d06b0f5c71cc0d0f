//! Copies the finished picture with its colour grading and its vignette.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable, cast_slice};
use fusee_assets::ColorTable;
use fusee_draw::{Frame, Grading, Look};
use fusee_math::{Color, UVec2, UVec3, Vec3, vec3};
use wgpu::{ShaderStages, TextureDimension, TextureFormat, TextureUsages, util::DeviceExt};

use crate::{
    device::{
        bindings::{self, SAMPLER, TEXTURE, UNIFORM, VOLUME},
        gpu::{Gpu, TextureShape},
        pipeline::{Attachments, Pipeline, Program, Variant},
        recording::draw_full_screen,
    },
    resident::Resident,
};

/// `Grading` of `grading.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    balance: Vec3,
    saturation: f32,
    lift: Vec3,
    contrast: f32,
    gain: Vec3,
    table_strength: f32,
    vignette: f32,
    padding: [u32; 3],
}

pub fn is_graded(look: &Look) -> bool {
    look.grading != Grading::default() || look.vignette > 0.0
}

pub struct GradingPass {
    layout: wgpu::BindGroupLayout,
    program: Program,
    pipelines: BTreeMap<Attachments, Pipeline>,
    no_table: wgpu::TextureView,
}

impl GradingPass {
    pub fn new(gpu: &Gpu) -> Self {
        let layout =
            bindings::layout(&gpu.device, ShaderStages::FRAGMENT, &[UNIFORM, TEXTURE, VOLUME, SAMPLER]);
        let program = Program::new(gpu, "grading", &[include_str!("grading.wgsl")], &[&layout]);
        Self {
            layout,
            program,
            pipelines: BTreeMap::new(),
            no_table: upload(gpu, &ColorTable::from_fn(2, |color| color)).0,
        }
    }

    pub fn draw(
        &mut self,
        (gpu, frame, resident): (&Gpu, &Frame, &mut Resident),
        pass: &mut wgpu::RenderPass,
        attachments: Attachments,
        picture: &wgpu::TextureView,
    ) {
        let Look { grading, vignette, .. } = frame.look;
        let table = grading.table.and_then(|table| {
            resident.color_tables.get_or_make(table.id(), || Some(upload(gpu, &*frame.asset(table)?)))
        });
        let warmth = 0.3 * grading.temperature.clamp(-1.0, 1.0);
        let balance = vec3(1.0 + warmth, 1.0, 1.0 - 1.3 * warmth);
        let srgb = |color: Color| Vec3::from_slice(&color.to_srgb8().map(f32::from)) / 255.0;
        let uniform = Uniform {
            balance: balance / balance.dot(vec3(0.2126, 0.7152, 0.0722)),
            saturation: grading.saturation,
            lift: srgb(grading.lift),
            contrast: grading.contrast,
            gain: srgb(grading.gain),
            table_strength: if table.is_some() { grading.table_strength } else { 0.0 },
            vignette: vignette.clamp(0.0, 1.0),
            padding: [0; 3],
        };
        let bound = [
            (&gpu.uniform("gradings", &uniform)).into(),
            picture.into(),
            table.unwrap_or(&self.no_table).into(),
            (&gpu.smooth).into(),
        ];
        let make =
            || self.program.render(gpu, Variant { blend: None, ..Variant::over("grade", attachments) });
        draw_full_screen(
            gpu,
            pass,
            self.pipelines.entry(attachments).or_insert_with(make),
            &gpu.bind(&self.layout, &bound),
        );
    }
}

/// Returns it with its bytes.
fn upload(gpu: &Gpu, table: &ColorTable) -> (wgpu::TextureView, u64) {
    let side = table.side().clamp(2, ColorTable::MAX_SIDE);
    let texel = |index: u32| {
        let entry = UVec3::new(index, index / side, index / (side * side)) % side;
        let steps = (table.at(entry.as_vec3() / (side - 1) as f32) * 1023.0)
            .round()
            .as_uvec3()
            .min(UVec3::splat(1023));
        steps.x | steps.y << 10 | steps.z << 20
    };
    let texels = Vec::from_iter((0..side.pow(3)).map(texel));
    let shape = TextureShape { layers: side, ..TextureShape::PLAIN };
    let flat = shape.describe(
        "colour table",
        UVec2::splat(side),
        TextureFormat::Rgb10a2Unorm,
        TextureUsages::TEXTURE_BINDING,
    );
    let descriptor = wgpu::TextureDescriptor { dimension: TextureDimension::D3, ..flat };
    let texture =
        gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), cast_slice(&texels));
    (texture.create_view(&Default::default()), size_of_val(&texels[..]) as u64)
}
