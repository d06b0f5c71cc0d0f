use fusee_math::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Asset, Builder, Handle, Instance, Material, Mesh, Model};

/// A static batch: any number of mesh instances that never move. They are uploaded once and culled on the GPU.
///
/// Build a large one in a [`Recipe`](crate::Recipe), as the example of [`Builder`] does.
///
/// ```
/// use fusee::prelude::*;
///
/// fn pillars(assets: &mut Loader) -> Handle<Scenery> {
///     let (pillar, stone) = (assets.add(Mesh::cylinder(0.3, 4.0)), assets.add(Material::default()));
///     let mut scenery = Scenery::default();
///     for index in 0..10 {
///         scenery.add(pillar, stone, vec3(3.0 * index as f32, 2.0, 0.0));
///     }
///     assets.add(scenery)
/// }
/// ```
#[doc(alias("MultiMesh", "StaticBatch", "instancing", "DrawMeshInstanced"))]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scenery {
    groups: Vec<SceneryGroup>,
}

/// The instances in a [`Scenery`] that one draw call shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SceneryGroup {
    /// The mesh that the instances share.
    pub mesh: Handle<Mesh>,
    /// The material that the instances share.
    pub material: Handle<Material>,
    /// Whether all of the instances are mirrored. Otherwise none is.
    pub mirrored: bool,
    /// The transform and tint of each instance.
    pub instances: Vec<Instance>,
}

impl Scenery {
    /// Adds an instance of a mesh.
    pub fn add(&mut self, mesh: Handle<Mesh>, material: Handle<Material>, place: impl Into<Instance>) {
        let instance = place.into();
        let mirrored = instance.is_mirrored();
        let fits = |group: &&mut SceneryGroup| {
            (group.mesh, group.material, group.mirrored) == (mesh, material, mirrored)
        };
        match self.groups.iter_mut().rev().find(fits) {
            Some(group) => group.instances.push(instance),
            None => self.groups.push(SceneryGroup { mesh, material, mirrored, instances: vec![instance] }),
        }
    }

    /// Adds an instance of every part of a model.
    pub fn add_model(&mut self, model: &Model, place: impl Into<Instance>) {
        let instance = place.into();
        for part in &model.parts {
            self.add(part.mesh, part.material, instance.of_part(part.transform));
        }
    }

    /// The instances, grouped by mesh and material.
    pub fn groups(&self) -> &[SceneryGroup] {
        &self.groups
    }
}

impl Asset for Scenery {
    fn placeholder(builder: &mut Builder) -> Self {
        let mut scenery = Self::default();
        scenery.add_model(&Model::placeholder(builder), Vec3::ZERO);
        scenery
    }

    fn bytes(&self) -> usize {
        self.groups.iter().map(|group| size_of_val(&group.instances[..])).sum()
    }
}
