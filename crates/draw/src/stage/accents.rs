//! Decals and outlines, which change how other things on a stage look.

use fusee_assets::{Builder, Handle, Instance, Material, Mesh, Recipe};
use fusee_base::Result;
use serde::{Deserialize, Serialize};

use super::Stage;
use crate::lists::{MeshDraw, OutlineChange, OutlineStyle};

/// The recipe for the box that a decal is projected through.
#[derive(Serialize, Deserialize)]
struct DecalBox;

impl Recipe for DecalBox {
    type Asset = Mesh;

    fn build(&self, _: &mut Builder) -> Result<Mesh> {
        Ok(Mesh::cube(1.0))
    }
}

#[derive(Default)]
struct KnownBox(Option<Handle<Mesh>>);

impl Stage<'_> {
    /// Projects a material onto every opaque surface within a box, terrain and characters too.
    ///
    /// The box is a metre wide, and `place` moves, turns and scales it. The material lies as on a `Mesh::quad`: it
    /// faces the box's +Z, and fades out on surfaces that do not. A later decal covers an earlier one.
    ///
    /// ```
    /// use fusee::prelude::*;
    ///
    /// // `scorch` is a `Material::blended` of an image.
    /// fn draw_hit(stage: &mut Stage, scorch: Handle<Material>, point: Vec3, normal: Vec3) {
    ///     stage.decal(scorch, Transform::at(point).rotation(Quat::from_rotation_arc(Vec3::Z, normal)).scaled(0.5));
    /// }
    /// ```
    #[doc(alias("Decal", "projector", "bullet_hole"))]
    pub fn decal(&mut self, material: Handle<Material>, place: impl Into<Instance>) {
        let mesh = self.frame.local::<KnownBox>().0.unwrap_or_else(|| self.frame.assets.generate(DecalBox));
        self.frame.local::<KnownBox>().0 = Some(mesh);
        let lists = self.lists();
        let range = lists.reserve(1);
        lists.instances[range.start] = place.into();
        lists.decals.push(MeshDraw { mesh, material, range });
    }

    /// Gives an [`OutlineStyle`] to the meshes and models that `draw` draws, animated ones too.
    ///
    /// Things with equal outlines share one silhouette. Sceneries, live meshes and billboards get none.
    pub fn outlined<T>(&mut self, outline: impl Into<OutlineStyle>, draw: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.lists().outlines.last().and_then(|change| change.outline);
        self.change_outline(Some(outline.into()));
        let result = draw(self);
        self.change_outline(outer);
        result
    }

    fn change_outline(&mut self, outline: Option<OutlineStyle>) {
        let lists = self.lists();
        lists.outlines.push(OutlineChange {
            outline,
            rigid: lists.instance_count,
            posed: lists.posed_instances.len(),
        });
    }
}
