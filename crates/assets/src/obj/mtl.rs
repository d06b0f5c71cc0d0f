//! Reads MTL files, and puts their materials in metallic-roughness terms.

use std::{collections::BTreeMap, path::Path};

use fusee_base::Result;
use fusee_math::{Affine2, Color, Vec2, vec2};

use super::statements;
use crate::{
    Handle, Image, Material, Sampler, Texture, Wrap,
    import::{damaged, polygons::fraction, text},
};

/// What a library says of one material.
#[derive(Default)]
pub struct Definition {
    diffuse: Option<[f32; 3]>,
    specular: Option<[f32; 3]>,
    emissive: Option<[f32; 3]>,
    shininess: Option<f32>,
    opacity: Option<f32>,
    transparency: Option<f32>,
    roughness: Option<f32>,
    metallic: Option<f32>,
    color_map: Option<Map>,
    emissive_map: Option<Map>,
    normal_map: Option<Map>,
}

/// Fills in the `definitions` of those materials that are `used`. `path` is from the model's folder.
pub fn read(
    bytes: &[u8],
    path: &Path,
    used: &BTreeMap<String, usize>,
    definitions: &mut [Option<Definition>],
) -> Result {
    let (folder, mut current) = (path.parent().unwrap_or(Path::new("")), None);
    statements::read_each(bytes, |keyword, rest| {
        if keyword == "newmtl" {
            current = used.get(rest).copied().filter(|&number| definitions[number].is_none());
        }
        current
            .map_or(Ok(()), |number| definitions[number].get_or_insert_default().read(keyword, rest, folder))
    })
}

impl Definition {
    fn read(&mut self, keyword: &str, rest: &str, folder: &Path) -> Result {
        let first_word = text::split_word(rest).0.to_ascii_lowercase();
        match keyword {
            "kd" | "ks" | "ke" if matches!(&*first_word, "spectral" | "xyz") => {}
            "kd" => self.diffuse = Some(channels(rest)?),
            "ks" => self.specular = Some(channels(rest)?),
            "ke" => self.emissive = Some(channels(rest)?),
            "ns" => self.shininess = Some(channels(rest)?[0]),
            "d" if first_word == "-halo" => {}
            "d" => self.opacity = Some(channels(rest)?[0]),
            "tr" => self.transparency = Some(channels(rest)?[0]),
            "pr" => self.roughness = Some(channels(rest)?[0]),
            "pm" => self.metallic = Some(channels(rest)?[0]),
            "map_kd" => self.color_map = Map::read(rest, folder),
            "map_ke" => self.emissive_map = Map::read(rest, folder),
            "norm" => self.normal_map = Map::read(rest, folder),
            _ => {}
        }
        Ok(())
    }

    pub fn image_names(&self) -> impl Iterator<Item = &str> {
        [&self.color_map, &self.emissive_map, &self.normal_map].into_iter().flatten().map(|map| &*map.name)
    }

    /// `images` holds each of [`Self::image_names`].
    pub fn material(&self, images: &BTreeMap<&str, Handle<Image>>) -> Material {
        let texture = |map: &Option<Map>| map.as_ref().map(|map| map.texture(images[&*map.name]));
        // Exporters write black beside a texture that replaces the colour.
        let factor = |given: Option<[f32; 3]>, map: &Option<Map>, default: f32| match given {
            None | Some([0.0, 0.0, 0.0]) if map.is_some() => [1.0; 3],
            given => given.unwrap_or([default; 3]),
        };
        let [r, g, b] = factor(self.diffuse, &self.color_map, 1.0).map(fraction);
        let opacity = self.opacity.or(self.transparency.map(|amount| 1.0 - amount)).map_or(1.0, fraction);
        let plain = Material::new(Color::linear(r, g, b).alpha(opacity));
        let roughness = match (self.roughness, self.specular, self.shininess) {
            (Some(roughness), ..) => fraction(roughness),
            (_, Some([0.0, 0.0, 0.0]), _) => 1.0,
            // A Blinn-Phong exponent is 2 / alpha² - 2, where alpha is the square of roughness.
            (.., Some(exponent)) => (2.0 / (exponent + 2.0)).sqrt().sqrt(),
            _ => plain.roughness,
        };
        let [r, g, b] = factor(self.emissive, &self.emissive_map, 0.0);
        Material {
            color_texture: texture(&self.color_map),
            metallic: self.metallic.map_or(0.0, fraction),
            roughness,
            normal_texture: texture(&self.normal_map),
            normal_scale: self.normal_map.as_ref().map_or(1.0, |map| map.strength),
            emissive: Color::linear(r, g, b),
            emissive_texture: texture(&self.emissive_map),
            ..plain
        }
    }
}

/// Three numbers, or one for them all. None is below zero.
fn channels(rest: &str) -> Result<[f32; 3]> {
    let (values, count) = text::numbers::<3>(rest, 1)?;
    if !values.iter().all(|value| value.is_finite()) {
        return Err(damaged("a number is not finite"));
    }
    Ok(if count == 3 { values } else { [values[0]; 3] }.map(|value| value.max(0.0)))
}

/// A texture, with its options.
struct Map {
    /// From the model's folder.
    name: String,
    scale: Vec2,
    offset: Vec2,
    strength: f32,
    wrap: Wrap,
}

impl Map {
    /// Gives nothing if no file is named.
    fn read(mut rest: &str, folder: &Path) -> Option<Self> {
        let mut map = Self {
            name: String::new(),
            scale: Vec2::ONE,
            offset: Vec2::ZERO,
            strength: 1.0,
            wrap: Wrap::Repeat,
        };
        loop {
            let (option, mut after) = text::split_word(rest);
            let mut numbers = |mut values: [f32; 3], most: usize| {
                for value in &mut values[..most] {
                    let (word, more) = text::split_word(after);
                    let Some(number) = word.parse().ok().filter(|number: &f32| number.is_finite()) else {
                        break;
                    };
                    (*value, after) = (number, more);
                }
                vec2(values[0], values[1])
            };
            match option.to_ascii_lowercase().as_str() {
                "-s" => map.scale = numbers([1.0; 3], 3),
                "-o" => map.offset = numbers([0.0; 3], 3),
                "-bm" => map.strength = numbers([1.0; 3], 1).x,
                "-t" | "-mm" | "-boost" | "-texres" => _ = numbers([0.0; 3], 3),
                "-clamp" => {
                    let (switch, more) = text::split_word(after);
                    map.wrap = if switch.eq_ignore_ascii_case("on") { Wrap::Clamp } else { Wrap::Repeat };
                    after = more;
                }
                "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace" => {
                    after = text::split_word(after).1;
                }
                _ => break,
            }
            rest = after;
        }
        map.name = folder.join(rest.trim_matches('"').replace('\\', "/")).to_string_lossy().into();
        (!rest.is_empty()).then_some(map)
    }

    fn texture(&self, image: Handle<Image>) -> Texture {
        // The options count v from the bottom.
        let offset = vec2(self.offset.x, 1.0 - self.scale.y - self.offset.y);
        Texture {
            sampler: Sampler { wrap: [self.wrap; 2], ..Sampler::default() },
            transform: Affine2::from_translation(offset) * Affine2::from_scale(self.scale),
            ..image.into()
        }
    }
}
