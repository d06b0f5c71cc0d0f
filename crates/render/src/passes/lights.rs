//! Sorts the point and spot lights in view into the tiles and slices of `light_grid.wgsl`.

use std::f32::consts::FRAC_PI_2;

use bytemuck::{Pod, Zeroable};
use fusee_assets::{Cone, LUX_PER_UNIT, Light};
use fusee_base::Result;
use fusee_math::{Vec3, Vec4, cos};
use wgpu::BufferUsages;

use crate::{
    device::{
        bindings::{self, STORAGE, UNIFORM, WRITABLE_STORAGE},
        compiler::Later,
        gpu::Gpu,
        pipeline::Program,
        recording::Recorder,
    },
    resident::materials::rgb,
    shading::{LIGHT_SLICES, LIGHT_TILE, light_grid_source, surroundings::Surroundings},
    view::{eye::Eye, uniform::ViewUniform, view_source},
};

/// In view at once; the nearest count. With a 4K picture, their grid takes 32 MiB.
const MOST_LIGHTS: usize = 32_768;
const MOST_BOUNCING: usize = 128;

/// A greater range counts as this, whose square is still finite.
const LONGEST_RANGE: f32 = 1e9;

pub fn range_of(light: &Light) -> f32 {
    if light.range > LONGEST_RANGE { LONGEST_RANGE } else { light.range }
}

/// `Light` of `light_grid.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PackedLight {
    offset: Vec3,
    inverse_range_squared: f32,
    color: Vec3,
    pub shadow: i32,
    cone: Vec4,
    sphere: Vec4,
}

/// The lights in one view, nearest first.
#[derive(Default)]
pub struct SeenLights {
    /// The distance of each, its place in the stage's list, and the sphere that it reaches.
    order: Vec<(f32, usize, Vec4)>,
    packed: Vec<PackedLight>,
}

impl SeenLights {
    pub fn choose(&mut self, eye: &Eye, lights: &[Light], view: &mut ViewUniform) {
        let (frustum, forward) = (eye.frustum(), eye.place.forward());
        self.order.clear();
        self.order.extend(lights.iter().enumerate().filter_map(|(index, light)| {
            let (center, radius) = reach(light, eye.place.position);
            let shines = light.candela > 0.0 && radius > 0.0;
            (shines && frustum.may_see(center, radius))
                .then(|| (center.dot(forward), index, center.extend(radius)))
        }));
        self.order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        self.order.truncate(MOST_LIGHTS);
        self.packed.clear();
        self.packed.extend(
            self.order.iter().map(|&(_, index, sphere)| pack(&lights[index], eye.place.position, sphere)),
        );
        view.light_count = self.order.len() as u32;
        view.light_tiles_across = eye.size.x.div_ceil(LIGHT_TILE);
        view.lit_distance =
            self.order.iter().map(|(distance, _, sphere)| distance + sphere.w).fold(0.0, f32::max);
    }

    /// Each with its place in the stage's list.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (usize, &mut PackedLight)> {
        self.order.iter().map(|&(_, index, _)| index).zip(&mut self.packed)
    }

    /// For each slice, its first light in the low half and its last in the high one.
    fn slices(&self, lit_distance: f32) -> [[u16; 2]; LIGHT_SLICES] {
        let slice_at = |distance: f32| {
            ((distance / lit_distance).max(0.0).sqrt() * LIGHT_SLICES as f32).min(LIGHT_SLICES as f32 - 1.0)
                as usize
        };
        let mut slices = [[u16::MAX, 0]; LIGHT_SLICES];
        for (&(distance, _, sphere), index) in self.order.iter().zip(0..) {
            for [first, last] in &mut slices[slice_at(distance - sphere.w)..=slice_at(distance + sphere.w)] {
                (*first, *last) = (index.min(*first), index);
            }
        }
        slices
    }
}

/// The lights whose light bounces: those that are brightest at the camera, in view or not.
#[derive(Default)]
pub struct NearLights {
    order: Vec<(f32, usize)>,
    packed: Vec<PackedLight>,
}

impl NearLights {
    pub fn choose(&mut self, camera: Vec3, lights: &[Light], has_shadows: bool) -> &[PackedLight] {
        let brightness = |light: &Light| light.candela / (light.position.distance_squared(camera) + 1.0);
        let shining = lights.iter().zip(0..).filter(|(light, _)| light.candela > 0.0 && light.range > 0.0);
        self.order.clear();
        self.order.extend(shining.map(|(light, index)| (brightness(light), index)));
        if self.order.len() > MOST_BOUNCING {
            self.order.select_nth_unstable_by(MOST_BOUNCING, |a, b| b.0.total_cmp(&a.0));
        }
        let packed = |light: &Light| PackedLight {
            shadow: (has_shadows && light.shadows).into(),
            ..pack(light, camera, Vec4::ZERO)
        };
        self.packed.clear();
        self.packed.extend(self.order.iter().take(MOST_BOUNCING).map(|&(_, index)| packed(&lights[index])));
        &self.packed
    }
}

/// The offset and radius of a sphere around all that a light reaches.
fn reach(light: &Light, eye: Vec3) -> (Vec3, f32) {
    let offset = light.position - eye;
    match light
        .cone
        .map(|cone| (cone.direction.normalize_or(Vec3::NEG_Y), cos(cone.outer.clamp(0.0, FRAC_PI_2))))
    {
        // The sphere through the tip and the rim.
        Some((direction, cosine)) if cosine > 0.5 => {
            let radius = range_of(light) / (2.0 * cosine);
            (offset + direction * radius, radius)
        }
        _ => (offset, range_of(light)),
    }
}

fn pack(light: &Light, eye: Vec3, sphere: Vec4) -> PackedLight {
    let beam = |Cone { direction, inner, outer }| {
        let edge = cos(outer.clamp(0.0, FRAC_PI_2));
        direction.normalize_or(Vec3::NEG_Y).extend(-edge) / (cos(inner) - edge).max(1e-4)
    };
    PackedLight {
        offset: light.position - eye,
        inverse_range_squared: (range_of(light) * range_of(light)).recip(),
        color: rgb(light.color) * (light.candela / LUX_PER_UNIT),
        shadow: 0,
        cone: light.cone.map_or(Vec4::W, beam),
        sphere,
    }
}

pub struct LightGridPass {
    layout: wgpu::BindGroupLayout,
    pipeline: Later<wgpu::ComputePipeline>,
}

impl LightGridPass {
    pub fn new(gpu: &Gpu) -> Self {
        let layout =
            bindings::layout(&gpu.device, wgpu::ShaderStages::COMPUTE, &[UNIFORM, STORAGE, WRITABLE_STORAGE]);
        let sources = [&view_source(), &light_grid_source(), include_str!("lights.wgsl")];
        Self {
            pipeline: Program::new(gpu, "light grid", &sources, &[&layout]).compute(gpu, "mark_tiles"),
            layout,
        }
    }

    pub fn run(
        &self,
        recorder: &mut Recorder,
        eye: &Eye,
        view: (&ViewUniform, &wgpu::Buffer),
        seen: &SeenLights,
        around: &mut Surroundings,
    ) -> Result {
        let (gpu, tiles, words) =
            (recorder.gpu, eye.size.map(|side| side.div_ceil(LIGHT_TILE)), view.0.light_count.div_ceil(32));
        let grid_bytes = 4 * (LIGHT_SLICES as u64 + u64::from(tiles.element_product()) * u64::from(words));
        around.lights = gpu.upload("lights", BufferUsages::STORAGE, &seen.packed)?;
        around.light_grid = gpu.scratch("lights in tiles", BufferUsages::STORAGE, grid_bytes)?;
        gpu.write(&around.light_grid, bytemuck::cast_slice(&seen.slices(view.0.lit_distance)));
        let group =
            gpu.bind(&self.layout, &[view.1.into(), (&around.lights).into(), (&around.light_grid).into()]);
        let mut pass = recorder.compute("light grid");
        pass.set_pipeline(gpu.compiler.wait(&self.pipeline));
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(tiles.x.div_ceil(8), tiles.y.div_ceil(8), words);
        Ok(())
    }
}
