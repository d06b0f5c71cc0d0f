//! The layers that glTF's extensions add to a [`Material`](crate::Material).

use fusee_math::Color;
use serde::{Deserialize, Serialize};

use crate::Texture;

/// The specular reflection of a material where it is not metal.
///
/// ```
/// use fusee::prelude::*;
///
/// let water = Material { specular: Specular::ior(1.33), ..Material::glass(Color::WHITE, 0.5) };
/// ```
#[doc(alias("reflectance", "IOR"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Specular {
    /// The index of refraction: 1.33 for water, 1.5 for glass and most paints, 2.42 for diamond.
    pub ior: f32,
    /// A factor on the whole reflection, from 0 to 1.
    pub strength: f32,
    /// A map of the strength, in its alpha channel.
    pub texture: Option<Texture>,
    /// A tint on the reflection at normal incidence (F0).
    pub color: Color,
    /// A map of the tint, in sRGB.
    pub color_texture: Option<Texture>,
}

impl Specular {
    /// Makes the reflection of a substance with this index of refraction.
    pub const fn ior(ior: f32) -> Self {
        Self { ior, strength: 1.0, texture: None, color: Color::WHITE, color_texture: None }
    }
}

impl Default for Specular {
    fn default() -> Self {
        Self::ior(1.5)
    }
}

/// A clear coat of varnish over a material, as on a car.
///
/// ```
/// use fusee::prelude::*;
///
/// let car_paint = Material { clearcoat: Clearcoat::new(1.0, 0.05), ..Material::metal(Color::hex(0xaa1111), 0.4) };
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clearcoat {
    /// The strength of the coat, from 0 for none to 1.
    pub strength: f32,
    /// A map of the strength, in its red channel.
    pub texture: Option<Texture>,
    /// The roughness of the coat alone.
    pub roughness: f32,
    /// A map of the roughness, in its green channel.
    pub roughness_texture: Option<Texture>,
    /// A tangent-space normal map for the coat, which does not follow the material's own normal map.
    pub normal_texture: Option<Texture>,
    /// How strongly the normal map tilts the coat.
    pub normal_scale: f32,
}

impl Clearcoat {
    /// Makes a clear coat with no textures.
    pub const fn new(strength: f32, roughness: f32) -> Self {
        Self {
            strength,
            texture: None,
            roughness,
            roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
        }
    }
}

impl Default for Clearcoat {
    fn default() -> Self {
        Self::new(0.0, 0.0)
    }
}

/// The soft shine of a material's fibres, as on velvet.
///
/// ```
/// use fusee::prelude::*;
///
/// let velvet = Material { sheen: Sheen::new(Color::hex(0xff88aa), 0.5), ..Material::new(Color::hex(0x550022)) };
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheen {
    /// The colour of the sheen, or black for none.
    pub color: Color,
    /// A map of the colour, in sRGB.
    pub color_texture: Option<Texture>,
    /// The lower the roughness, the closer the sheen stays to the silhouette.
    pub roughness: f32,
    /// A map of the roughness, in its alpha channel.
    pub roughness_texture: Option<Texture>,
}

impl Sheen {
    /// Makes a sheen with no textures.
    pub const fn new(color: Color, roughness: f32) -> Self {
        Self { color, color_texture: None, roughness, roughness_texture: None }
    }
}

impl Default for Sheen {
    fn default() -> Self {
        Self::new(Color::BLACK, 0.0)
    }
}

/// Light that is refracted through a material, as in glass. The material's colour tints it, and its roughness blurs it.
///
/// ```
/// use fusee::prelude::*;
///
/// let frosted_pane = Material { transmission: Transmission::new(1.0, 0.0), roughness: 0.3, ..Material::default() };
/// ```
#[doc(alias = "refraction")]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transmission {
    /// The share of light that passes through, from 0 to 1.
    pub strength: f32,
    /// A map of the strength, in its red channel.
    pub texture: Option<Texture>,
    /// How far light travels inside, in the mesh's units. At 0 the surface is a thin wall, which refracts no light.
    pub thickness: f32,
    /// A map of the thickness, in its green channel.
    pub thickness_texture: Option<Texture>,
    /// The attenuation colour: what is left of white light after `absorbed_over` metres inside.
    pub absorbed_to: Color,
    /// The attenuation distance in metres. Twice this distance leaves the square of `absorbed_to`.
    pub absorbed_over: f32,
}

impl Transmission {
    /// Makes the transmission of a clear body with no textures.
    pub const fn new(strength: f32, thickness: f32) -> Self {
        Self {
            strength,
            texture: None,
            thickness,
            thickness_texture: None,
            absorbed_to: Color::WHITE,
            absorbed_over: 1.0,
        }
    }
}

impl Default for Transmission {
    fn default() -> Self {
        Self::new(0.0, 0.0)
    }
}

/// Highlights that are stretched in one direction, as on brushed metal. The mesh needs tangents.
///
/// ```
/// use fusee::prelude::*;
///
/// let brushed_steel = Material { anisotropy: Anisotropy::new(0.8), ..Material::metal(Color::WHITE, 0.3) };
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Anisotropy {
    /// How much rougher the surface is along its direction, from 0 to 1.
    pub strength: f32,
    /// The angle from the tangent to that direction, counter-clockwise in radians.
    pub rotation: f32,
    /// A map with the direction in red and green, and the strength in blue.
    pub texture: Option<Texture>,
}

impl Anisotropy {
    /// Makes anisotropy along the tangents.
    pub const fn new(strength: f32) -> Self {
        Self { strength, rotation: 0.0, texture: None }
    }
}

/// The colours of a thin film, as on a soap bubble or on oil.
///
/// ```
/// use fusee::prelude::*;
///
/// let beetle = Material { iridescence: Iridescence::new(1.0), ..Material::metal(Color::GRAY, 0.2) };
/// ```
#[doc(alias = "thin_film")]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Iridescence {
    /// The strength of the film, from 0 for none to 1.
    pub strength: f32,
    /// A map of the strength, in its red channel.
    pub texture: Option<Texture>,
    /// The film's index of refraction.
    pub ior: f32,
    /// The film's thickness in nanometres where the map is 0, and where it is 1 or there is no map.
    pub thickness: [f32; 2],
    /// A map of the thickness, in its green channel.
    pub thickness_texture: Option<Texture>,
}

impl Iridescence {
    /// Makes a film of 400 nm with no textures.
    pub const fn new(strength: f32) -> Self {
        Self { strength, texture: None, ior: 1.3, thickness: [100.0, 400.0], thickness_texture: None }
    }
}

impl Default for Iridescence {
    fn default() -> Self {
        Self::new(0.0)
    }
}

/// Light that is scattered through a thin surface, as through a leaf or a lampshade.
///
/// ```
/// use fusee::prelude::*;
///
/// let paper = Material { diffuse_transmission: DiffuseTransmission::new(0.5), double_sided: true, ..Material::default() };
/// ```
#[doc(alias("translucency", "backlight"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffuseTransmission {
    /// The share of the diffuse light that leaves on the other side, from 0 to 1.
    pub strength: f32,
    /// A map of the strength, in its alpha channel.
    pub texture: Option<Texture>,
    /// The colour of that light, in place of the material's.
    pub color: Color,
    /// A map of the colour, in sRGB.
    pub color_texture: Option<Texture>,
}

impl DiffuseTransmission {
    /// Makes white transmission with no textures.
    pub const fn new(strength: f32) -> Self {
        Self { strength, texture: None, color: Color::WHITE, color_texture: None }
    }
}

impl Default for DiffuseTransmission {
    fn default() -> Self {
        Self::new(0.0)
    }
}
