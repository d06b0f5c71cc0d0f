//! Models: their parts, and the nodes, skins, morph targets and clips that animate them.

mod clip;
mod driven;
mod driver;
mod edit;
mod keys;
mod objects;
mod piece;
mod plan;
mod rig;
mod suffix;

use fusee_base::{Result, unknown_name};
use fusee_math::{Aabb, Mat4, Transform};

pub use self::{
    clip::{Clip, Track},
    driver::{CameraProperty, Driven, Driver, LightProperty, MaterialProperty},
    edit::ModelEdit,
    keys::{Interpolation, KeyCursor, KeyValue, Keys},
    objects::ModelObject,
    piece::{LodRange, Piece},
    plan::{ModelPlan, PlannedPiece},
    rig::{Joint, ModelCamera, ModelLight, ModelNode, ModelSun, ModelVariant, Morph, Rig, Skin},
    suffix::NodeSuffix,
};
use crate::{Asset, Builder, Handle, Image, Material, Mesh};

/// A 3D model: meshes with their materials and transforms, and any skeleton and animation clips.
///
/// It loads from a glTF, GLB, FBX, OBJ, STL or PLY file, or is built in code from a [`ModelPlan`].
///
/// ```
/// use fusee::prelude::*;
///
/// fn inspect(tick: &mut Tick) -> Result {
///     let handle: Handle<Model> = tick.assets.load("knight.glb");
///     let knight = tick.assets.get(handle);
///     log::info!("walking takes {} seconds", knight.clips[knight.clip("Walk")?].seconds);
///     for part in &knight.parts {
///         log::info!("a part has {} triangles", tick.assets.get(part.mesh).triangles());
///     }
///     Ok(())
/// }
/// ```
#[doc(alias("Gltf", "PackedScene", "prefab"))]
#[derive(Clone, Debug)]
pub struct Model {
    /// The meshes that the file's default scene draws, in the rest pose. Hidden ones and coarser levels of
    /// detail are left out.
    pub parts: Vec<ModelPart>,
    /// The bounding box of all parts.
    pub bounds: Aabb,
    /// How many triangles are drawn, with each instance counted.
    pub triangles: usize,
    /// The materials that the file defines. For an OBJ file, these are the ones that it uses.
    pub materials: Vec<Handle<Material>>,
    /// How many nodes are joints (bones) of a skin.
    pub joints: usize,
    /// The animations that the file holds.
    pub clips: Vec<Clip>,
    /// The node hierarchy, skins and morph targets, which poses move.
    pub rig: Rig,
}

/// One mesh of a [`Model`], with its material and its transform.
#[doc(alias("submesh", "primitive"))]
#[derive(Clone, Copy, Debug)]
pub struct ModelPart {
    /// The part's geometry.
    pub mesh: Handle<Mesh>,
    /// The part's material.
    pub material: Handle<Material>,
    /// The transform from the mesh's space to the model's.
    pub transform: Mat4,
}

impl Model {
    /// Finds the index of the first animation clip of this name.
    pub fn clip(&self, name: &str) -> Result<usize> {
        self.in_file(find("clip", name, self.clips.iter().map(|clip| &*clip.name)))
    }

    /// Finds the index of the first morph target (blend shape) of this name.
    #[doc(alias = "find_blend_shape_by_name")]
    pub fn morph(&self, name: &str) -> Result<usize> {
        self.in_file(find("morph target", name, self.rig.morphs().iter().map(|morph| &*morph.name)))
    }

    /// Computes the parts, their bounds and the lights at rest from the nodes that are shown.
    fn gather_shown(&mut self) {
        self.rig.put_shown_first();
        let pieces = self.rig.pieces();
        self.parts = pieces.iter().map(Piece::part).collect();
        self.bounds = pieces.iter().map(|piece| piece.rest.bounds).fold(Aabb::EMPTY, Aabb::union);
        self.triangles = pieces.iter().map(|piece| piece.rest.triangles).fold(0, usize::saturating_add);
    }
}

fn find<'a>(kind: &str, name: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    names.clone().position(|known| known == name).ok_or_else(|| unknown_name(kind, name, names).into())
}

impl Asset for Model {
    fn placeholder(builder: &mut Builder) -> Self {
        let (mesh, image) = (Mesh::placeholder(builder), Image::placeholder(builder));
        let material = Material { unlit: true, ..Material::textured(builder.add(image)) };
        let mut plan = ModelPlan::default();
        let root = plan.node("", None, Transform::IDENTITY);
        plan.piece(root, mesh, builder.add(material), None);
        plan.build(builder).expect("a cube is a sound model")
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.parts[..]) + self.rig.bytes() + self.clips.iter().map(Clip::bytes).sum::<usize>()
    }
}
