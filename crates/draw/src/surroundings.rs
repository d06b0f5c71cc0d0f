//! The lighting, shadows, fog and debug views of a whole stage.

use fusee_assets::{Handle, Panorama};
use fusee_math::{Color, Vec3, vec3};
use serde::{Deserialize, Serialize};

/// A stage's directional light.
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw(stage: &mut Stage) {
///     stage.sun(Sun { color: Color::hex(0xffd0a0), ..Sun::along(vec3(-1.0, -0.4, 0.0)) });
/// }
/// ```
#[doc(alias("DirectionalLight", "DirectionalLight3D"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sun {
    /// The direction in which the light travels.
    pub direction: Vec3,
    /// The light's colour.
    pub color: Color,
    /// The illuminance on a surface that faces the light.
    #[doc(alias("intensity", "energy"))]
    pub lux: f32,
    /// How far the shadows reach, and how sharp they are.
    #[serde(default)]
    pub shadows: Shadows,
}

impl Sun {
    /// No sun.
    pub const OFF: Self = Self { lux: 0.0, ..Self::along(Vec3::NEG_Y) };

    /// Returns white daylight that travels in this direction.
    pub const fn along(direction: Vec3) -> Self {
        Self { direction, color: Color::WHITE, lux: 2600.0, shadows: Shadows::out_to(100.0) }
    }
}

impl Default for Sun {
    fn default() -> Self {
        Self::along(vec3(-0.35, -0.8, -0.6))
    }
}

/// The sun's cascaded shadow maps (CSM). Each cascade is further from the camera and coarser than the last.
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw(stage: &mut Stage) {
///     stage.sun(Sun { shadows: Shadows::out_to(40.0), ..Sun::default() });
/// }
/// ```
#[doc(alias("CascadeShadowConfig", "csm", "shadow_map"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shadows {
    /// The distance from the camera at which shadows have faded out, in metres.
    pub distance: f32,
    /// The distance from the camera at which the first cascade ends, in metres.
    pub sharpest_to: f32,
    /// The number of cascades, up to 4.
    pub cascades: u8,
}

impl Shadows {
    /// No shadows.
    pub const OFF: Self = Self { cascades: 0, ..Self::out_to(0.0) };

    /// Returns four cascades that end at this distance.
    pub const fn out_to(distance: f32) -> Self {
        Self { distance, sharpest_to: distance / 12.0, cascades: 4 }
    }
}

impl Default for Shadows {
    fn default() -> Self {
        Sun::OFF.shadows
    }
}

/// Hemispheric ambient light: one colour from above the horizon, and another from below.
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw(stage: &mut Stage) {
///     stage.ambient(Ambient::uniform(Color::hex(0x8090ff), 200.0));
/// }
/// ```
#[doc(alias("AmbientLight", "HemisphereLight"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ambient {
    /// The colour of the light from above.
    pub sky: Color,
    /// The colour of the light from below.
    pub ground: Color,
    /// The illuminance on a surface that sees only white.
    pub lux: f32,
}

impl Ambient {
    /// No ambient light.
    pub const OFF: Self = Self::uniform(Color::WHITE, 0.0);

    /// Returns ambient light that is the same from every side.
    pub const fn uniform(color: Color, lux: f32) -> Self {
        Self { sky: color, ground: color, lux }
    }
}

impl Default for Ambient {
    fn default() -> Self {
        Self { sky: Color::hex(0xf0f5ff), ground: Color::hex(0x8c8780), lux: 1400.0 }
    }
}

/// Image-based lighting (IBL) and a skybox from a [`Panorama`], which replace the [`Ambient`] light. A panorama's
/// handle converts into it.
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw(panorama: Handle<Panorama>, stage: &mut Stage) {
///     stage.environment(Environment { brightness: 0.5, ..panorama.into() });
/// }
/// ```
#[doc(alias("Skybox", "cubemap", "EnvironmentMapLight", "WorldEnvironment", "hdri"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Environment {
    /// The environment map, which holds the light from each direction.
    pub panorama: Handle<Panorama>,
    /// A multiplier on the panorama's light.
    pub brightness: f32,
    /// The panorama's rotation about +Y, in radians.
    pub rotation: f32,
    /// Whether the panorama is also drawn behind everything, as a skybox.
    pub sky_box: bool,
}

impl From<Handle<Panorama>> for Environment {
    fn from(panorama: Handle<Panorama>) -> Self {
        Self { panorama, brightness: 1.0, rotation: 0.0, sky_box: true }
    }
}

/// Distance fog, which can also thin with height.
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw(stage: &mut Stage) {
///     stage.fog(Fog::new(Color::hex(0xb0c0d0), 120.0).thinning(0.0, 8.0));
/// }
/// ```
#[doc(alias("DistanceFog", "height_fog"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fog {
    /// The colour that things fade to.
    pub color: Color,
    /// The distance in metres at which 5% of a thing's own light is left, at the height `floor`.
    pub visibility: f32,
    /// The height at which the fog has that visibility.
    pub floor: f32,
    /// The rise in metres over which the fog's density halves. With `None` it is the same at every height.
    pub thins_over: Option<f32>,
}

impl Fog {
    /// Creates fog that is equally dense at every height.
    pub const fn new(color: Color, visibility: f32) -> Self {
        Self { color, visibility, floor: 0.0, thins_over: None }
    }

    /// Makes it height fog, which lies on the height `floor` and is half as dense `metres` above that.
    pub const fn thinning(self, floor: f32, metres: f32) -> Self {
        Self { floor, thins_over: Some(metres), ..self }
    }
}

/// Fog that the sun and the lights shine into, so that their shadows show as shafts (god rays).
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw(stage: &mut Stage) {
///     stage.volumetric_fog(VolumetricFog::default());
/// }
/// ```
#[doc(alias("FogVolume", "god_rays", "light_shafts"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct VolumetricFog {
    /// Its density, and as its colour the share of each light that it scatters.
    pub fog: Fog,
    /// How much light goes on in its own direction, from 0 to below 1. More makes it glow around lights.
    #[doc(alias = "anisotropy")]
    pub forwardness: f32,
    /// The distance from the camera at which it ends, in metres. A shorter one gives sharper shafts.
    pub distance: f32,
}

impl VolumetricFog {
    /// Returns white fog through which 5% of a thing's light is left after so many metres.
    pub const fn new(visibility: f32) -> Self {
        Self { fog: Fog::new(Color::WHITE, visibility), forwardness: 0.4, distance: 60.0 }
    }
}

impl Default for VolumetricFog {
    fn default() -> Self {
        Self::new(150.0)
    }
}

/// The sizes of lights, by which shadows soften with the distance from what casts them (PCSS).
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw(stage: &mut Stage) {
///     stage.soft_shadows(SoftShadows::default());
/// }
/// ```
#[doc(alias("PCSS", "penumbra", "light_size", "light_angular_distance"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SoftShadows {
    /// The sun's angular diameter in radians. The real one has 0.0093.
    pub sun_angle: f32,
    /// The radius of point and spot lights, in metres.
    pub light_radius: f32,
}

impl Default for SoftShadows {
    fn default() -> Self {
        Self { sun_angle: 0.04, light_radius: 0.1 }
    }
}

/// Global illumination (GI): the scene shadows the surroundings, light bounces, and surfaces reflect each other.
///
/// It is on by default, and needs no baking.
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw_dungeon(stage: &mut Stage) {
///     // A fifth of the ambient light gets in everywhere, so that no corner is black.
///     stage.global_illumination(GlobalIllumination { sky_leak: 0.2, ..GlobalIllumination::default() });
/// }
/// ```
#[doc(alias("GI", "Lumen", "SDFGI", "VoxelGI", "LightmapGI", "indirect_light", "reflections", "SSR"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GlobalIllumination {
    /// A multiplier on the light that comes from other surfaces. 1 is the natural amount.
    pub bounce: f32,
    /// The share of the ambient light, the sky or the panorama that nothing shadows. 0 is natural.
    pub sky_leak: f32,
}

impl GlobalIllumination {
    /// The surroundings light everything, indoors too, and no ray is traced. [`Occlusion`] darkens the corners.
    pub const OFF: Self = Self { bounce: 0.0, sky_leak: 1.0 };
}

impl Default for GlobalIllumination {
    fn default() -> Self {
        Self { bounce: 1.0, sky_leak: 0.0 }
    }
}

/// Screen-space ambient occlusion (SSAO), which darkens the ambient light in creases and near other things.
///
/// With [`GlobalIllumination`], only its radius counts, as the distance up to which characters shade what is near.
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw(stage: &mut Stage) {
///     stage.occlusion(Occlusion::within(0.5));
/// }
/// ```
#[doc(alias("SSAO", "ScreenSpaceAmbientOcclusion", "ambient_occlusion"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Occlusion {
    /// How near something must be to occlude, in metres.
    pub radius: f32,
    /// The strength of the darkening. 1 is the natural amount, and 0 turns it off.
    pub strength: f32,
}

impl Occlusion {
    /// No ambient occlusion.
    pub const OFF: Self = Self { radius: 0.0, strength: 0.0 };

    /// Returns full occlusion by things up to `radius` metres away.
    pub const fn within(radius: f32) -> Self {
        Self { radius, strength: 1.0 }
    }
}

impl Default for Occlusion {
    fn default() -> Self {
        Self::within(1.5)
    }
}

/// A debug view that replaces the materials of all meshes on a stage.
#[doc(alias = "debug_view")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Inspection {
    /// Shows the shading normals, with X, Y and Z as red, green and blue.
    Normals,
    /// Shows the edges of the triangles.
    Wireframe,
    /// Shows how often meshes shade each pixel: from dark red for once, through yellow, to white.
    Overdraw,
    /// Shows the level of detail of each mesh: white for the full mesh, and then from blue through green to red.
    Lod,
    /// Shows each cluster of triangles in a colour. Culling stays with the camera as it was when this was chosen, so
    /// moving away shows what is left out.
    Culling,
}
