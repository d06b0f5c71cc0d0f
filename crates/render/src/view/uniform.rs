//! A view as its shaders read it.

use bytemuck::{Pod, Zeroable};
use fusee_assets::LUX_PER_UNIT;
use fusee_draw::{Fog, Inspection, lists::StageLists};
use fusee_math::{Color, Mat4, UVec2, Vec2, Vec3, Vec4, ln, tan};

use super::{eye::Eye, haze::HazeUniform, request::StageRequest};
use crate::{device::gpu::Gpu, features::ViewFeatures, resident::materials::rgb};

/// `View` of `view.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ViewUniform {
    pub features: ViewFeatures,
    pixels_per_point: f32,
    size: Vec2,
    pub clip_from_offset: Mat4,
    rays: [Vec4; 3],
    position: Vec3,
    pub exposure: f32,
    right: Vec3,
    seconds: f32,
    up: Vec3,
    orthographic: u32,
    forward: Vec3,
    depth_scale: f32,
    clip_plane: Vec4,
    pub background: Color,
    pub to_sun: Vec3,
    pub cascades: u32,
    sun: Vec3,
    inspection: u32,
    pub cascade_ends: Vec4,
    sky: Vec3,
    pub environment_brightness: f32,
    ground: Vec3,
    fog_level: f32,
    fog: Vec3,
    fog_thinning: f32,
    environment_turn: Vec2,
    occlusion_radius: f32,
    occlusion_strength: f32,
    pub light_count: u32,
    pub light_tiles_across: u32,
    pub lit_distance: f32,
    elapsed: f32,
    drawn_share: Vec2,
    pub mip_bias: f32,
    pub occlusion_directions: u32,
    pub gathered_size: UVec2,
    pub gathered_stride: f32,
    sky_leak: f32,
    pub froxels: Vec2,
    pub fog_reach: f32,
    contact_reach: f32,
    sea_extinction: Vec3,
    sea_level: f32,
    sun_spread: f32,
    light_radius: f32,
    padding: [u32; 2],
    haze: HazeUniform,
}

impl ViewUniform {
    pub fn upload(&self, gpu: &Gpu) -> wgpu::Buffer {
        gpu.uniform("views", self)
    }

    /// The view of this eye for what is drawn after TAA.
    pub fn as_shown(self, eye: &Eye) -> Self {
        let shown = eye.as_shown();
        Self {
            clip_from_offset: shown.clip_from_offset(),
            rays: shown.rays(),
            size: shown.size.as_vec2(),
            drawn_share: eye.size.as_vec2() / shown.size.as_vec2(),
            mip_bias: 0.0,
            features: self.features.without(ViewFeatures::OCCLUDED),
            ..self
        }
    }
}

impl Eye {
    /// With all that the stage's lists say by themselves. The passes fill in the rest.
    pub fn uniform(&self, request: &StageRequest) -> ViewUniform {
        let (frame, lists, inspection) = (request.frame, request.lists, request.inspection());
        let (place, StageLists { sun, ambient, fog, occlusion, .. }) = (self.place, lists);
        let [fog_level, fog_thinning] = fog.map_or([0.0; 2], |fog| self.density_of(&fog));
        ViewUniform {
            clip_from_offset: self.clip_from_offset(),
            rays: self.rays(),
            position: place.position,
            exposure: frame.look.exposure,
            right: place.right(),
            seconds: frame.seconds as f32,
            up: place.up(),
            orthographic: self.is_orthographic().into(),
            forward: place.forward(),
            depth_scale: self.depth_terms().x,
            size: self.size.as_vec2(),
            pixels_per_point: frame.view.scale,
            features: ViewFeatures::SUNLIT.when(sun.lux > 0.0)
                | ViewFeatures::FOG.when(fog.is_some())
                | ViewFeatures::SKY.when(lists.sky.is_some())
                | ViewFeatures::CLIPPED.when(self.mirror.is_some())
                | ViewFeatures::INSPECTED.when(inspection.is_some())
                | ViewFeatures::OVERDRAW.when(inspection == Some(Inspection::Overdraw)),
            clip_plane: self.mirror.unwrap_or(Vec4::W),
            to_sun: (-sun.direction).normalize_or(Vec3::Y),
            sun: rgb(sun.color) * (sun.lux / LUX_PER_UNIT),
            inspection: inspection.map_or(u32::MAX, |inspection| inspection as u32),
            drawn_share: Vec2::ONE,
            sky: rgb(ambient.sky) * (ambient.lux / LUX_PER_UNIT),
            ground: rgb(ambient.ground) * (ambient.lux / LUX_PER_UNIT),
            fog_level,
            fog: fog.map_or(Vec3::ZERO, |fog| rgb(fog.color)),
            fog_thinning,
            environment_turn: Vec2::from_angle(
                lists.environment.map_or(0.0, |environment| environment.rotation),
            ),
            occlusion_radius: occlusion.radius,
            occlusion_strength: occlusion.strength,
            // What mirrors a sky gets dimmer with the ambient light.
            environment_brightness: lists
                .sky
                .as_ref()
                .map_or(0.0, |sky| (ambient.lux / sky.ambient.lux).min(1.0)),
            sky_leak: lists.global_illumination.sky_leak.clamp(0.0, 1.0),
            contact_reach: lists.contact_shadows,
            sea_extinction: lists.sea.map_or(Vec3::ZERO, |sea| ln(20.0) / sea.visibility),
            sea_level: lists.sea.map_or(0.0, |sea| sea.level),
            sun_spread: lists.soft_shadows.map_or(0.0, |sizes| tan(sizes.sun_angle.clamp(0.0, 1.0) / 2.0)),
            light_radius: lists.soft_shadows.map_or(0.0, |sizes| sizes.light_radius),
            elapsed: frame.elapsed,
            haze: lists.sky.as_ref().map_or(HazeUniform::zeroed(), |sky| HazeUniform::new(sky, sun)),
            ..ViewUniform::zeroed()
        }
    }

    /// The logarithm of a fog's density at the eye, and by how much that falls with each metre of height.
    pub fn density_of(&self, fog: &Fog) -> [f32; 2] {
        let thinning = fog.thins_over.map_or(0.0, |metres| ln(2.0) / metres.max(1e-3));
        let level = ln(ln(20.0) / fog.visibility) - thinning * (self.place.position.y - fog.floor);
        [level.clamp(-1e6, 1e6), thinning]
    }

    fn rays(&self) -> [Vec4; 3] {
        let (place, half) = (self.place, self.half_extent());
        let per_pixel = 2.0 * half / self.size.as_vec2();
        let corner = half - per_pixel * self.jitter;
        let middle = if self.is_orthographic() { Vec3::ZERO } else { place.forward() };
        let top_left = middle - place.right() * corner.x + place.up() * corner.y;
        [place.right() * per_pixel.x, place.up() * -per_pixel.y, top_left].map(|column| column.extend(0.0))
    }
}
