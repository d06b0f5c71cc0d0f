use super::{Alpha, Material, Texture};
use crate::image::Usage;

impl Material {
    /// Lists every texture with what it holds, in the order of `material.wgsl`. Those of the layers stand with the
    /// most visible first, since there may not be room for all.
    #[doc(hidden)]
    pub fn maps_mut(&mut self) -> [(&mut Option<Texture>, Usage); 19] {
        let color = if self.alpha == Alpha::Opaque { Usage::Opaque } else { Usage::TranslucentMap };
        [
            (&mut self.color_texture, color),
            (&mut self.metallic_roughness_texture, Usage::Data),
            (&mut self.normal_texture, Usage::Data),
            (&mut self.occlusion_texture, Usage::Data),
            (&mut self.emissive_texture, Usage::Opaque),
            (&mut self.transmission.texture, Usage::Data),
            (&mut self.sheen.color_texture, Usage::Opaque),
            (&mut self.clearcoat.texture, Usage::Data),
            (&mut self.specular.color_texture, Usage::Opaque),
            (&mut self.specular.texture, Usage::Data),
            (&mut self.clearcoat.normal_texture, Usage::Data),
            (&mut self.clearcoat.roughness_texture, Usage::Data),
            (&mut self.sheen.roughness_texture, Usage::Data),
            (&mut self.transmission.thickness_texture, Usage::Data),
            (&mut self.anisotropy.texture, Usage::Data),
            (&mut self.iridescence.texture, Usage::Data),
            (&mut self.iridescence.thickness_texture, Usage::Data),
            (&mut self.diffuse_transmission.texture, Usage::Data),
            (&mut self.diffuse_transmission.color_texture, Usage::Opaque),
        ]
    }
}
