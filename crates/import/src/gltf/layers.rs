//! The extensions that add layers to a material, such as a clear coat, sheen and transmission.

use fusee_assets::{
    Anisotropy, Clearcoat, DiffuseTransmission, Iridescence, Material, Sheen, Specular, Transmission,
};
use fusee_base::Result;
use fusee_math::Color;

use super::{
    factors::{finite, fraction, rgb},
    json,
    textures::Textures,
};
use crate::common::draft::MIRROR_IOR;

/// The textures that [`add`] reads.
pub fn textures(source: &json::MaterialExtensions) -> impl Iterator<Item = &json::TextureInfo> + Clone {
    let specular = source.specular.iter().flat_map(|it| [&it.specular_color_texture, &it.specular_texture]);
    let clearcoat = source.clearcoat.iter().flat_map(|it| {
        [&it.clearcoat_normal_texture, &it.clearcoat_texture, &it.clearcoat_roughness_texture]
    });
    let sheen = source.sheen.iter().flat_map(|it| [&it.sheen_color_texture, &it.sheen_roughness_texture]);
    let transmission = source.transmission.iter().map(|it| &it.transmission_texture);
    let volume = source.volume.iter().map(|it| &it.thickness_texture);
    let anisotropy = source.anisotropy.iter().map(|it| &it.anisotropy_texture);
    let film =
        source.iridescence.iter().flat_map(|it| [&it.iridescence_texture, &it.iridescence_thickness_texture]);
    let diffuse = source
        .diffuse_transmission
        .iter()
        .flat_map(|it| [&it.diffuse_transmission_texture, &it.diffuse_transmission_color_texture]);
    specular
        .chain(clearcoat)
        .chain(sheen)
        .chain(transmission)
        .chain(volume)
        .chain(anisotropy)
        .chain(film)
        .chain(diffuse)
        .filter_map(Option::as_deref)
}

pub fn add(material: &mut Material, source: &json::MaterialExtensions, textures: &Textures) -> Result {
    if let Some(source) = &source.specular {
        material.specular = Specular {
            strength: fraction(source.specular_factor, 1.0),
            texture: textures.read(&source.specular_texture)?,
            color: rgb(source.specular_color_factor.unwrap_or([1.0; 3]))?,
            color_texture: textures.read(&source.specular_color_texture)?,
            ..Specular::default()
        };
    }
    if let Some(ior) = source.refraction.ior {
        // The extension writes an infinite index as zero.
        material.specular.ior = if ior == 0.0 { MIRROR_IOR } else { ior.clamp(1.0, MIRROR_IOR) };
    }
    if let Some(source) = &source.clearcoat {
        let normal = &source.clearcoat_normal_texture;
        material.clearcoat = Clearcoat {
            strength: fraction(source.clearcoat_factor, 0.0),
            texture: textures.read(&source.clearcoat_texture)?,
            roughness: fraction(source.clearcoat_roughness_factor, 0.0),
            roughness_texture: textures.read(&source.clearcoat_roughness_texture)?,
            normal_texture: textures.read(normal)?,
            normal_scale: finite(normal.as_ref().and_then(|info| info.scale).unwrap_or(1.0))?,
        };
    }
    if let Some(source) = &source.sheen {
        material.sheen = Sheen {
            color: rgb(source.sheen_color_factor.map(|channel| channel.min(1.0)))?,
            color_texture: textures.read(&source.sheen_color_texture)?,
            roughness: fraction(source.sheen_roughness_factor, 0.0),
            roughness_texture: textures.read(&source.sheen_roughness_texture)?,
        };
    }
    if let Some(source) = &source.volume {
        // With no distance, nothing is absorbed.
        let distance = source.attenuation_distance.filter(|&metres| metres > 0.0);
        let [r, g, b] =
            distance.and(source.attenuation_color).unwrap_or([1.0; 3]).map(|left| left.clamp(0.0, 1.0));
        material.transmission = Transmission {
            thickness: finite(source.thickness_factor)?.max(0.0),
            thickness_texture: textures.read(&source.thickness_texture)?,
            absorbed_to: Color::linear(r, g, b),
            absorbed_over: distance.unwrap_or(1.0),
            ..Transmission::default()
        };
    }
    if let Some(source) = &source.transmission {
        material.transmission.strength = fraction(source.transmission_factor, 0.0);
        material.transmission.texture = textures.read(&source.transmission_texture)?;
    }
    material.dispersion = finite(source.dispersion.dispersion)?.max(0.0);
    if let Some(source) = &source.diffuse_transmission {
        material.diffuse_transmission = DiffuseTransmission {
            strength: fraction(source.diffuse_transmission_factor, 0.0),
            texture: textures.read(&source.diffuse_transmission_texture)?,
            color: rgb(source.diffuse_transmission_color_factor.unwrap_or([1.0; 3]))?,
            color_texture: textures.read(&source.diffuse_transmission_color_texture)?,
        };
    }
    if let Some(source) = &source.anisotropy {
        material.anisotropy = Anisotropy {
            strength: fraction(source.anisotropy_strength, 0.0),
            rotation: finite(source.anisotropy_rotation)?,
            texture: textures.read(&source.anisotropy_texture)?,
        };
    }
    if let Some(source) = &source.iridescence {
        let usual = Iridescence::default();
        let thickness =
            |given: Option<f32>, end: usize| finite(given.unwrap_or(usual.thickness[end]).max(0.0));
        material.iridescence = Iridescence {
            strength: fraction(source.iridescence_factor, 0.0),
            texture: textures.read(&source.iridescence_texture)?,
            ior: finite(source.iridescence_ior.unwrap_or(usual.ior))?.max(1.0),
            thickness: [
                thickness(source.iridescence_thickness_minimum, 0)?,
                thickness(source.iridescence_thickness_maximum, 1)?,
            ],
            thickness_texture: textures.read(&source.iridescence_thickness_texture)?,
        };
    }
    Ok(())
}
