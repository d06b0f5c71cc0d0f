mod bake;
mod checks;
mod lods;
mod suffixes;

use std::collections::{BTreeMap, BTreeSet};

use fusee_base::Result;
use fusee_math::{Aabb, Mat4, Transform};

use self::bake::Baker;
use super::{
    Clip, Driver, Joint, KeyValue, ModelCamera, ModelLight, ModelNode, ModelSun, ModelVariant, Morph, Rig,
    Skin, rig::visibility,
};
use crate::{Builder, DeformableMesh, Handle, Material, Model, Properties};

/// A description of a [`Model`], with which a [`Recipe`](crate::Recipe) or a file's reader builds one in code.
///
/// Items refer to each other by their indices in these lists, and keep those indices in the model.
///
/// ```
/// use fusee::prelude::*;
///
/// #[derive(Serialize, Deserialize)]
/// struct Windmill;
///
/// impl Recipe for Windmill {
///     type Asset = Model;
///
///     fn build(&self, builder: &mut Builder) -> Result<Model> {
///         let wood = builder.add(Material::new(Color::hex(0x886644)));
///         let mut plan = ModelPlan::default();
///         let tower = plan.node("tower", None, Transform::IDENTITY);
///         let sails = plan.node("sails", Some(tower), Transform::at(vec3(0.0, 3.0, 1.2)));
///         plan.piece(tower, Mesh::cylinder(1.0, 8.0), wood, None);
///         plan.piece(sails, Mesh::cuboid(vec3(6.0, 0.5, 0.1)), wood, None);
///         let turn = (0..=4).map(|step| (step as f32, Quat::from_rotation_z(step as f32 * PI / 2.0)));
///         plan.clips.push(Clip::new("spin", [Track::Rotation(sails, Keys::linear(turn))]));
///         plan.build(builder)
///     }
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct ModelPlan {
    /// The node hierarchy. Parents must come before their children.
    pub nodes: Vec<ModelNode>,
    /// The skins, each of which is a set of joints that deforms meshes.
    pub skins: Vec<Skin>,
    /// The morph targets. Those of one node must be adjacent.
    pub morphs: Vec<Morph>,
    /// The meshes. Several pieces may share one.
    pub meshes: Vec<DeformableMesh>,
    /// The pieces that are drawn, each a mesh with a material on a node.
    pub pieces: Vec<PlannedPiece>,
    /// The list that becomes [`Model::materials`].
    pub materials: Vec<Handle<Material>>,
    /// The point and spot lights on nodes.
    pub lights: Vec<ModelLight>,
    /// The directional lights on nodes.
    pub suns: Vec<ModelSun>,
    /// The properties that clips animate through morph targets.
    pub drivers: Vec<Driver>,
    /// The sets of materials that a game can choose from.
    pub variants: Vec<ModelVariant<usize>>,
    /// The cameras on nodes.
    pub cameras: Vec<ModelCamera>,
    /// The animation clips.
    pub clips: Vec<Clip>,
    /// Groups of nodes that are levels of detail of one thing, finest first. Siblings named `Tree_LOD0`, `Tree_LOD1` and so
    /// on need no entry.
    pub lods: Vec<Vec<usize>>,
    /// The custom properties of the whole scene.
    pub properties: Properties,
}

/// One mesh of a [`ModelPlan`], on one node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlannedPiece {
    /// The index of the node that holds the piece. The node needs a [`Morph`] for each of the mesh's targets.
    pub node: usize,
    /// An index into [`ModelPlan::meshes`].
    pub mesh: usize,
    /// The piece's material.
    pub material: Handle<Material>,
    /// The index of the piece's skin. A piece has a skin if, and only if, its mesh has influences.
    pub skin: Option<usize>,
}

impl ModelPlan {
    /// Adds a node with its rest transform relative to its parent, and returns its index.
    pub fn node(&mut self, name: impl Into<String>, parent: Option<usize>, rest: Transform) -> usize {
        self.nodes.push(ModelNode { name: name.into(), parent, rest, ..ModelNode::default() });
        self.nodes.len() - 1
    }

    /// Adds a skin whose joints are these nodes, with the rest pose as its bind pose, and returns its index.
    pub fn skin(&mut self, nodes: impl IntoIterator<Item = usize>) -> usize {
        let rest = self.rest_matrices();
        let joint =
            |node: usize| Joint { node, inverse_bind: rest.get(node).map_or(Mat4::ZERO, Mat4::inverse) };
        self.skins.push(Skin { joints: nodes.into_iter().map(joint).collect() });
        self.skins.len() - 1
    }

    /// Adds a morph target to a node, with a weight of 0 at rest, and returns its index.
    pub fn morph(&mut self, name: impl Into<String>, node: usize) -> usize {
        self.morphs.push(Morph { name: name.into(), node, rest: 0.0 });
        self.morphs.len() - 1
    }

    /// Adds a mesh to a node, optionally with a skin that deforms it.
    pub fn piece(
        &mut self,
        node: usize,
        mesh: impl Into<DeformableMesh>,
        material: Handle<Material>,
        skin: Option<usize>,
    ) {
        self.pieces.push(PlannedPiece { node, mesh: self.meshes.len(), material, skin });
        self.meshes.push(mesh.into());
        if !self.materials.contains(&material) {
            self.materials.push(material);
        }
    }

    /// Checks everything and makes the model.
    ///
    /// Each vertex's weights are scaled to add up to 1. A vertex with no weights follows its skin's first joint.
    pub fn build(self, builder: &mut Builder) -> Result<Model> {
        self.build_with(builder, |_| Ok(()))
    }

    /// Like [`build`](Self::build), but calls `add_rest` between adding the meshes of visible and of hidden nodes.
    ///
    /// Saves hold the numbers of parts, and in those of the first release hidden nodes had none.
    #[doc(hidden)]
    pub fn build_with(
        mut self,
        builder: &mut Builder,
        add_rest: impl FnOnce(&mut Builder) -> Result,
    ) -> Result<Model> {
        let morphs_by_node = self.check()?;
        self.nodes.iter_mut().for_each(|node| node.rest.rotation = node.rest.rotation.settled());
        self.meshes.iter_mut().for_each(|mesh| mesh.deformation.normalize());
        let (rest, visible) = (self.rest_matrices(), visibility(&self.nodes));
        self.pieces.sort_by_key(|piece| !visible[piece.node]);
        let shown = self.pieces.partition_point(|piece| visible[piece.node]);
        self.apply_suffixes();
        let baked = Baker::new(&self, &rest, &morphs_by_node).bake()?;
        let (names, lods) = (self.mesh_names(builder), self.lod_ranges(&rest));
        let mut store = baked.into_store(self.meshes, names);
        let mut pieces = store.add(0..shown, builder);
        add_rest(builder)?;
        pieces.extend(store.add(shown..self.pieces.len(), builder));
        pieces.iter_mut().zip(lods).for_each(|(piece, lod)| piece.lod = lod);

        let meshes: BTreeMap<_, _> =
            self.pieces.iter().zip(&pieces).map(|(plan, piece)| (plan.mesh, piece.mesh)).collect();
        let variants = self.variants.into_iter().map(|ModelVariant { name, materials }| {
            let materials =
                materials.into_iter().filter_map(|(mesh, material)| Some((*meshes.get(&mesh)?, material)));
            ModelVariant { name, materials: materials.collect() }
        });
        let variants = variants.collect();

        let Self {
            nodes, skins, morphs, materials, lights, suns, drivers, cameras, clips, properties, ..
        } = self;
        let joints: BTreeSet<_> =
            skins.iter().flat_map(|skin| &skin.joints).map(|joint| joint.node).collect();
        let file = builder.path().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let rig = Rig {
            nodes,
            skins,
            morphs,
            pieces,
            lights,
            suns,
            cameras,
            drivers,
            variants,
            rest,
            properties,
            file,
            ..Rig::default()
        };
        let (parts, joints) = (Vec::new(), joints.len());
        let mut model = Model { parts, bounds: Aabb::EMPTY, triangles: 0, materials, joints, clips, rig };
        model.gather_shown();
        Ok(model)
    }

    /// Names each mesh after its node, and after its material too if the node has several meshes.
    ///
    /// Of the nodes that share a mesh, the first by name counts, so that their order does not matter.
    fn mesh_names(&self, builder: &Builder) -> Vec<String> {
        // A node with no name is a part of its parent.
        let mut owners: Vec<usize> = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            owners.push(node.parent.filter(|_| node.name.is_empty()).map_or(index, |parent| owners[parent]));
        }
        let mut chosen: BTreeMap<usize, (&str, &PlannedPiece)> = BTreeMap::new();
        let mut meshes_of: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
        for piece in &self.pieces {
            let name = &*self.nodes[owners[piece.node]].name;
            meshes_of.entry(name).or_default().insert(piece.mesh);
            if chosen.get(&piece.mesh).is_none_or(|(first, _)| name < *first) {
                chosen.insert(piece.mesh, (name, piece));
            }
        }
        let name_of =
            |mesh| {
                let &(node, piece) = chosen.get(&mesh)?;
                let material = builder.name_of(piece.material).filter(|_| meshes_of[node].len() > 1);
                let node = if node.is_empty() { "mesh" } else { node };
                Some(material.map_or_else(
                    || format!("{node:.200}"),
                    |material| format!("{node:.200}/{material:.200}"),
                ))
            };
        (0..self.meshes.len()).map(|mesh| name_of(mesh).unwrap_or_default()).collect()
    }

    /// Computes the matrix from each node's space to the model's, in the rest pose.
    pub fn rest_matrices(&self) -> Vec<Mat4> {
        let mut matrices: Vec<Mat4> = Vec::new();
        for node in &self.nodes {
            // A parent that does not come before its child counts as none.
            let parent = node.parent.and_then(|parent| matrices.get(parent));
            let local = node.matrix(node.rest);
            matrices.push(parent.map_or(local, |parent| *parent * local));
        }
        matrices
    }
}
