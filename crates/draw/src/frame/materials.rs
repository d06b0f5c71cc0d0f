//! Materials that last for one frame.

use std::{any::Any, sync::Arc};

use fusee_assets::{Asset, Handle, Material};

use super::Frame;

/// The materials of this frame, followed by spare memory from earlier frames.
#[derive(Default)]
pub(super) struct FrameMaterials {
    list: Vec<Arc<Material>>,
    pub count: usize,
}

impl FrameMaterials {
    pub fn get<T: Asset>(&self, index: usize) -> Option<Arc<T>> {
        let material: Arc<dyn Any + Send + Sync> = self.list[..self.count].get(index)?.clone();
        material.downcast().ok()
    }
}

impl Frame {
    /// Returns a handle to a material that lasts for this frame only. Use it for a material that changes all the time.
    ///
    /// Each call makes a material of its own, and so a draw call of its own.
    ///
    /// ```
    /// use fusee::prelude::*;
    ///
    /// fn draw(lava: Handle<Mesh>, frame: &mut Frame) {
    ///     let pulsing = frame.material(Material::glowing(Color::RED, 2.0 + sin(frame.seconds as f32)));
    ///     frame.stage(&Camera3d::default()).mesh(lava, pulsing, Vec3::ZERO);
    /// }
    /// ```
    #[doc(alias("MaterialPropertyBlock", "dynamic_material"))]
    pub fn material(&mut self, material: Material) -> Handle<Material> {
        let FrameMaterials { list, count } = &mut self.materials;
        match list.get_mut(*count) {
            Some(spare) => *Arc::make_mut(spare) = material,
            None => list.push(Arc::new(material)),
        }
        *count += 1;
        Handle::of_frame(*count - 1)
    }
}
