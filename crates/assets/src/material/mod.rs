mod layers;
mod maps;
mod raster;
mod texture;

use fusee_math::Color;
use serde::{Deserialize, Serialize};

pub use self::{
    layers::{Anisotropy, Clearcoat, DiffuseTransmission, Iridescence, Sheen, Specular, Transmission},
    raster::{DepthTest, Fill, Raster},
    texture::{Filter, Sampler, Texture, Wrap},
};
use crate::{Asset, Builder, Handle, Shader};

/// A physically based (PBR) material, in the metallic-roughness model of glTF. Each texture multiplies its factor.
///
/// ```
/// use fusee::prelude::*;
///
/// fn brass(assets: &mut Loader) -> Handle<Material> {
///     let scratches: Handle<Image> = assets.load("scratches.png");
///     assets.add(Material { normal_texture: Some(scratches.into()), ..Material::metal(Color::hex(0xd4af37), 0.3) })
/// }
/// ```
#[doc(alias("StandardMaterial", "StandardMaterial3D", "PBR"))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    /// The base colour (albedo) and opacity.
    #[doc(alias("albedo", "base_color"))]
    pub color: Color,
    /// The base colour map, with sRGB colour and alpha.
    pub color_texture: Option<Texture>,
    /// How metallic the surface is: 0 for paint, wood or stone, and 1 for bare metal.
    pub metallic: f32,
    /// How rough the surface is, from 0 for a mirror to 1 for chalk.
    pub roughness: f32,
    /// A map with roughness in green and metalness in blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// A tangent-space normal map, with +Y up. The mesh needs tangents.
    pub normal_texture: Option<Texture>,
    /// How strongly the normal texture tilts the surface.
    pub normal_scale: f32,
    /// An ambient occlusion map, whose red channel says how much ambient light reaches the surface.
    pub occlusion_texture: Option<Texture>,
    /// How much of the occlusion applies, from 0 to 1.
    pub occlusion_strength: f32,
    /// The light that the surface emits, where 1 is the brightness of white. It lights what is near, and it blooms.
    pub emissive: Color,
    /// The emission map, in sRGB.
    pub emissive_texture: Option<Texture>,
    /// The blend mode, which says what opacity does.
    pub alpha: Alpha,
    /// Whether the back of each triangle is drawn too.
    pub double_sided: bool,
    /// Whether the surface shows its colour regardless of the lights.
    #[doc(alias = "unshaded")]
    pub unlit: bool,
    /// The specular reflection where the surface is not metal.
    #[serde(default)]
    pub specular: Specular,
    /// A clear coat over the surface.
    #[serde(default)]
    pub clearcoat: Clearcoat,
    /// The sheen of cloth.
    #[serde(default)]
    pub sheen: Sheen,
    /// The light that passes through the surface, as through glass.
    #[serde(default)]
    pub transmission: Transmission,
    /// How far glass splits light into its colours, as 20 over the Abbe number: 0.36 for diamond.
    #[serde(default)]
    pub dispersion: f32,
    /// The light that is scattered through the surface, as through a leaf.
    #[serde(default)]
    pub diffuse_transmission: DiffuseTransmission,
    /// The stretched highlights of brushed metal.
    #[serde(default)]
    pub anisotropy: Anisotropy,
    /// The colours of a thin film.
    #[serde(default)]
    pub iridescence: Iridescence,
    /// The rasteriser's settings: fill, face culling, depth and shadows.
    #[serde(default)]
    pub raster: Raster,
    /// A custom shader that moves the vertices or changes the surface.
    #[serde(default)]
    pub shader: Option<Handle<Shader>>,
}

impl Material {
    /// Makes a matte material that is not metal. It is alpha-blended if the colour is not opaque.
    pub const fn new(color: Color) -> Self {
        Self {
            color,
            color_texture: None,
            metallic: 0.0,
            roughness: 0.6,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            emissive: Color::BLACK,
            emissive_texture: None,
            alpha: if color.a < 1.0 { Alpha::Blend } else { Alpha::Opaque },
            double_sided: false,
            unlit: false,
            specular: Specular::ior(1.5),
            clearcoat: Clearcoat::new(0.0, 0.0),
            sheen: Sheen::new(Color::BLACK, 0.0),
            transmission: Transmission::new(0.0, 0.0),
            dispersion: 0.0,
            diffuse_transmission: DiffuseTransmission::new(0.0),
            anisotropy: Anisotropy::new(0.0),
            iridescence: Iridescence::new(0.0),
            raster: Raster::USUAL,
            shader: None,
        }
    }

    /// Makes a matte material with a base colour map.
    pub fn textured(texture: impl Into<Texture>) -> Self {
        Self { color_texture: Some(texture.into()), ..Self::default() }
    }

    /// Makes a matte material whose image blends by its alpha, as a decal or a sticker does.
    pub fn blended(texture: impl Into<Texture>) -> Self {
        Self { alpha: Alpha::Blend, ..Self::textured(texture) }
    }

    /// Makes an emissive material that gives off `strength` times its colour, and so glows.
    pub const fn glowing(color: Color, strength: f32) -> Self {
        Self { emissive: color.times(strength), ..Self::new(Color::BLACK) }
    }

    /// Makes a bare metal of this roughness.
    pub const fn metal(color: Color, roughness: f32) -> Self {
        Self { metallic: 1.0, roughness, ..Self::new(color) }
    }

    /// Makes polished glass, through which light travels `thickness` metres.
    pub const fn glass(color: Color, thickness: f32) -> Self {
        Self { roughness: 0.0, transmission: Transmission::new(1.0, thickness), ..Self::new(color) }
    }

    /// Makes a white matte material that a custom shader changes.
    #[doc(alias = "ShaderMaterial")]
    pub const fn shaded(shader: Handle<Shader>) -> Self {
        Self { shader: Some(shader), ..Self::new(Color::WHITE) }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}

impl Asset for Material {
    fn placeholder(_: &mut Builder) -> Self {
        Self { unlit: true, double_sided: true, ..Self::new(Color::MAGENTA) }
    }
}

/// The blend mode of a [`Material`], which says what its opacity does.
///
/// ```
/// use fusee::prelude::*;
///
/// fn leaves(image: Handle<Image>) -> Material {
///     Material { alpha: Alpha::Mask(0.5), double_sided: true, ..Material::textured(image) }
/// }
/// ```
#[doc(alias("AlphaMode", "BlendMode", "transparency"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Alpha {
    /// Opacity is ignored.
    Opaque,
    /// Alpha testing: the surface has a hole wherever its opacity is below this cutoff.
    #[doc(alias("cutout", "scissor"))]
    Mask(f32),
    /// Alpha blending: what is behind shows through. Blended surfaces are drawn last, from back to front.
    Blend,
    /// Additive blending, as for fire: colour times opacity is added to what is behind. It is drawn with `Blend`.
    Add,
    /// Multiplicative blending, as for a stain: the colour multiplies what is behind. It is drawn with `Blend`.
    Multiply,
}
