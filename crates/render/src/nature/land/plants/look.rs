//! A figure as the GPU holds it, and all else that the shader knows of a kind.

use std::{
    f32::consts::{FRAC_PI_4, PI, TAU},
    ops::Range,
    sync::Arc,
};

use bytemuck::{Pod, Zeroable};
use fusee_math::{Vec2, Vec3, Vec4, atan2};
use fusee_terrain::{
    Plant,
    planting::{Figure, Impostor, Mips},
};
use wgpu::{BufferUsages, TextureFormat, TextureUsages, TextureViewDimension};

use crate::{
    device::gpu::{Gpu, TextureShape},
    view::eye::Eye,
};

/// A mesh takes over when a texel of the impostor would be this many pixels.
const COARSEST_TEXEL: f32 = 1.4;
/// Roughly the most that one kind's meshes may have all around the camera.
const TRIANGLE_BUDGET: f32 = 600_000.0;
/// More plants than this over each point of the ground make a thicket, of which only so many are drawn.
const MOST_OVERLAPPING: f32 = 200.0;
const MOST_IN_A_THICKET: f32 = 500.0;
/// The seconds after which the wind repeats itself.
const WIND_CYCLE: f64 = 240.0;
/// The share of its height that a plant with a sway of 1 leans by, for each metre a second.
const LEAN: f32 = 0.006;
const STRONGEST_LEAN: f32 = 0.6;
/// The share of the angle between two directions of gusts over which one fades into the other.
const GUST_CROSSFADE: f32 = 0.15;

/// The ways to draw a plant, from near to far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// A part of a mesh that has no holes, and only fronts.
    Wood,
    /// Any other part.
    Leaves,
    /// An impostor that is lit in each pixel.
    Card,
    /// An impostor on one triangle, which is lit at its corners.
    Speck,
}

pub struct Look {
    pub figure: Arc<Figure>,
    pub corners: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub parts: Vec<(Form, Range<u32>, wgpu::TextureView)>,
    /// The impostor's colours and shapes.
    pub cards: [wgpu::TextureView; 2],
}

impl Look {
    /// The figure must have parts.
    pub fn new(gpu: &Gpu, figure: Arc<Figure>) -> Self {
        let colors = |mips| upload(gpu, mips, TextureFormat::Rgba8UnormSrgb);
        let parts = figure.parts.iter().map(|part| {
            (
                if part.is_solid { Form::Wood } else { Form::Leaves },
                part.indices.clone(),
                colors(&part.picture),
            )
        });
        Self {
            corners: gpu.buffer_with("plant corners", &figure.corners, BufferUsages::VERTEX),
            indices: gpu.buffer_with("plant indices", &figure.indices, BufferUsages::INDEX),
            parts: parts.collect(),
            cards: [
                colors(&figure.impostor.colors),
                upload(gpu, &figure.impostor.shapes, TextureFormat::Rgba8Unorm),
            ],
            figure,
        }
    }

    /// A thicket so dense that drawing it would stall the GPU gets a short reach.
    pub fn bounded(&self, mut plant: Plant) -> Plant {
        let radius = self.figure.sphere().1 * plant.sizes[0].midpoint(plant.sizes[1]);
        if plant.density * PI * radius * radius > MOST_OVERLAPPING {
            plant.distance = plant.distance.min((MOST_IN_A_THICKET / (PI * plant.density)).sqrt());
        }
        plant
    }
}

fn upload(gpu: &Gpu, mips: &Mips, format: TextureFormat) -> wgpu::TextureView {
    let layers = mips.levels[0].len() as u32 / mips.size.element_product();
    let shape = TextureShape { levels: mips.levels.len() as u32, layers, samples: 1 };
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let texture = gpu.texture("plant", mips.size, format, usage, shape);
    for (texels, mip_level) in mips.levels.iter().zip(0..) {
        let size = texture.size().mip_level_size(mip_level, wgpu::TextureDimension::D2);
        let (bytes_per_row, rows_per_image) = (Some(4 * size.width), Some(size.height));
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
            texels.as_flattened(),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image },
            size,
        );
    }
    let dimension = Some(TextureViewDimension::D2Array);
    texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}

/// `Kind` of `plants.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Kind {
    outlines: [Vec4; Impostor::ROWS],
    normals: [Vec4; Impostor::ROWS],
    color: Vec3,
    blend: f32,
    lean: Vec2,
    gust_way: Vec2,
    pub sizes: [f32; 2],
    pub reach: f32,
    pub mesh_reach: f32,
    half_width: f32,
    height: f32,
    pub middle: f32,
    pub radius: f32,
    pub texel: f32,
    leafiness: f32,
    wind_phase: f32,
    pub shades: f32,
    picture_side: f32,
    gust_turn: f32,
    padding: [f32; 2],
}

impl Kind {
    pub fn new(plant: &Plant, figure: &Figure, wind: Vec2, seconds: f64, eye: &Eye) -> Self {
        let (Figure { impostor, heights, .. }, (middle, radius)) = (figure, figure.sphere());
        let wind = if wind.is_finite() { wind } else { Vec2::ZERO };
        let (gust_way, gust_turn) = gusts(wind);
        let texel = (heights.y - heights.x).max(2.0 * figure.radius) / impostor.colors.size.x as f32;
        Self {
            outlines: impostor.outlines,
            normals: impostor.normals,
            color: impostor.color,
            blend: plant.blend,
            lean: (wind * (plant.sway * LEAN)).clamp_length_max(STRONGEST_LEAN),
            gust_way,
            sizes: plant.sizes,
            reach: plant.distance,
            mesh_reach: mesh_reach(plant, figure, texel, eye),
            half_width: impostor.half_width,
            height: heights.y.max(0.1 * radius),
            middle,
            radius,
            texel,
            leafiness: impostor.leafiness,
            wind_phase: (seconds / WIND_CYCLE).fract() as f32 * TAU,
            shades: f32::from(plant.shadows),
            picture_side: impostor.colors.size.x as f32,
            gust_turn,
            padding: [0.0; 2],
        }
    }

    pub fn largest(&self) -> f32 {
        self.sizes[0].max(self.sizes[1])
    }

    /// Of a sphere around the figure's middle that holds it however it leans, at size 1.
    pub fn swaying_radius(&self) -> f32 {
        self.radius * (1.0 + 0.3 * self.blend) + 1.5 * self.lean.length() * self.height
    }
}

/// The direction of the gusts, and how far they have faded into those of the next direction.
///
/// Far from the origin the least turn would shift every gust, so they keep to eight directions.
fn gusts(wind: Vec2) -> (Vec2, f32) {
    // It is a whole number where a crossfade ends.
    let eighths = atan2(wind.y, wind.x) / FRAC_PI_4 + 0.5 - GUST_CROSSFADE / 2.0;
    let turn = 1.0 - (eighths.floor() + 1.0 - eighths) / GUST_CROSSFADE;
    (Vec2::from_angle(eighths.floor() * FRAC_PI_4), turn.max(0.0))
}

/// The metres within which a plant of size 1 is a mesh.
fn mesh_reach(plant: &Plant, figure: &Figure, texel: f32, eye: &Eye) -> f32 {
    let sharp_from = texel / (COARSEST_TEXEL * pixel_size(eye));
    if eye.is_orthographic() {
        return if sharp_from > 1.0 { f32::MAX.sqrt() } else { 0.0 };
    }
    let triangles_per_area = plant.density * (figure.indices.len() / 3) as f32;
    let affordable =
        (TRIANGLE_BUDGET / (PI * triangles_per_area)).sqrt() / plant.sizes[0].midpoint(plant.sizes[1]);
    // From any nearer, a flat card is found out whatever its texels.
    sharp_from.min(affordable).max(5.0 * figure.sphere().1)
}

/// In metres, one metre ahead.
pub fn pixel_size(eye: &Eye) -> f32 {
    2.0 * eye.half_extent().y / eye.size.y as f32
}
