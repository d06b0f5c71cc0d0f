//! Bakes the pieces of a checked plan into a model's parts, in the rest pose.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    ops::Range,
    sync::Arc,
};

use fusee_base::{Context, Result};
use fusee_math::{Aabb, Mat4};

use super::{ModelPlan, PlannedPiece, checks::in_range};
use crate::{
    Asset, Builder, DeformableMesh, Deformation, Handle, Mesh, Piece,
    limits::Limits,
    model::piece::{PieceAtRest, PieceBounds},
};

pub struct Baker<'a> {
    plan: &'a ModelPlan,
    nodes: &'a [Mat4],
    morphs_by_node: &'a [Range<usize>],
    limits: Limits,
    /// Indices into `Baked::shapes`, by mesh, skin and the bits of the morph weights.
    known: BTreeMap<(usize, Option<usize>, Vec<u32>), usize>,
    baked: Baked,
}

pub struct Baked {
    /// The bounds of each of the plan's meshes.
    reaches: Vec<Arc<PieceBounds>>,
    shapes: Vec<RestShape>,
    placed: Vec<BakedPiece>,
}

/// A mesh in the rest pose.
enum RestShape {
    /// The mesh at this index of the plan, which the rest pose does not deform.
    Unchanged(usize),
    Bent(Part<Mesh>),
}

struct BakedPiece {
    planned: PlannedPiece,
    morphs: Range<usize>,
    shape: usize,
    transform: Mat4,
    bounds: Aabb,
    triangles: usize,
}

impl<'a> Baker<'a> {
    pub fn new(plan: &'a ModelPlan, nodes: &'a [Mat4], morphs_by_node: &'a [Range<usize>]) -> Self {
        let reaches = plan.meshes.iter().map(|mesh| Arc::new(PieceBounds::of(mesh))).collect();
        let baked = Baked { reaches, shapes: Vec::new(), placed: Vec::new() };
        Self { plan, nodes, morphs_by_node, limits: Limits::default(), known: BTreeMap::new(), baked }
    }

    pub fn bake(mut self) -> Result<Baked> {
        let ModelPlan { pieces, meshes, .. } = self.plan;
        self.limits.parts.spend(pieces.len())?;
        for piece in pieces {
            self.limits.placed_vertices.spend(meshes[piece.mesh].mesh.vertices.len())?;
        }
        for piece in pieces {
            let node = piece.node;
            self.place(*piece).about(format_args!("node {node} {:?}", self.plan.nodes[node].name))?;
        }
        Ok(self.baked)
    }

    fn place(&mut self, planned: PlannedPiece) -> Result {
        let first_morph = self.morphs_by_node[planned.node].start;
        let morphs = first_morph..first_morph + self.plan.meshes[planned.mesh].deformation.targets.len();
        let shape = self.shape(planned, morphs.clone())?;
        let transform = if planned.skin.is_some() { Mat4::IDENTITY } else { self.nodes[planned.node] };
        let mesh = match &self.baked.shapes[shape] {
            RestShape::Unchanged(index) => &self.plan.meshes[*index].mesh,
            RestShape::Bent(mesh) => &mesh.asset,
        };
        let mut bounds = Aabb::EMPTY;
        for point in mesh.vertices.iter().map(|vertex| transform.transform_point3(vertex.position)) {
            if !point.is_finite() {
                return Err("it puts its mesh at a position that is not finite".into());
            }
            bounds = bounds.union(Aabb { min: point, max: point });
        }
        let triangles = mesh.triangles();
        self.baked.placed.push(BakedPiece { planned, morphs, shape, transform, bounds, triangles });
        Ok(())
    }

    /// Returns the index of a piece's rest shape. Pieces share a shape unless they deform it differently.
    fn shape(&mut self, piece: PlannedPiece, morphs: Range<usize>) -> Result<usize> {
        self.limits.morphs.spend(morphs.len())?;
        let weights = self.plan.morphs[morphs].iter().map(|morph| morph.rest);
        let bits = weights.clone().map(|weight| (weight + 0.0).to_bits()).collect();
        let entry = match self.known.entry((piece.mesh, piece.skin, bits)) {
            Entry::Occupied(entry) => return Ok(*entry.get()),
            Entry::Vacant(entry) => entry,
        };
        let shape = *entry.insert(self.baked.shapes.len());
        let active = weights.clone().filter(|&weight| weight != 0.0).count();
        if active == 0 && piece.skin.is_none() {
            self.baked.shapes.push(RestShape::Unchanged(piece.mesh));
            return Ok(shape);
        }

        let DeformableMesh { mesh, deformation } = &self.plan.meshes[piece.mesh];
        self.limits.vertices.spend(mesh.vertices.len())?;
        self.limits.indices.spend(mesh.indices.len())?;
        self.limits
            .values
            .spend(mesh.vertices.len().saturating_mul(active + deformation.influences.len()))?;
        let mut mesh = mesh.clone();
        deformation.morph(&mut mesh, weights);
        if let Some(skin) = piece.skin.map(|skin| &self.plan.skins[skin]) {
            if let Some(&(highest, ..)) = self.baked.reaches[piece.mesh].by_joint.last() {
                in_range("joint", highest, skin.joints.len())?;
            }
            self.limits.joints.spend(skin.joints.len())?;
            deformation.skin(&mut mesh, &skin.matrices(self.nodes).collect::<Vec<_>>());
        }
        self.baked.shapes.push(RestShape::Bent(Part::new(mesh)));
        Ok(shape)
    }
}

/// An asset that is added as a part when it is first needed.
struct Part<T> {
    asset: T,
    handle: Option<Handle<T>>,
}

impl<T: Asset + Default> Part<T> {
    fn new(asset: T) -> Self {
        Self { asset, handle: None }
    }

    fn handle(&mut self, name: &str, builder: &mut Builder) -> Handle<T> {
        *self.handle.get_or_insert_with(|| builder.add_named(name, std::mem::take(&mut self.asset)))
    }
}

/// Adds the meshes and deformations of baked pieces as parts.
pub struct PartStore {
    baked: Baked,
    names: Vec<String>,
    meshes: Vec<Part<Mesh>>,
    deformations: Vec<Option<Part<Deformation>>>,
}

impl Baked {
    pub fn into_store(self, meshes: Vec<DeformableMesh>, names: Vec<String>) -> PartStore {
        let parts = |DeformableMesh { mesh, deformation }| {
            (Part::new(mesh), (!deformation.is_empty()).then(|| Part::new(deformation)))
        };
        let (meshes, deformations) = meshes.into_iter().map(parts).unzip();
        PartStore { baked: self, names, meshes, deformations }
    }
}

impl PartStore {
    /// Adds the parts of a range of pieces. Saves in format 1 hold the parts' positions, so their order must not change.
    pub fn add(&mut self, pieces: Range<usize>, builder: &mut Builder) -> Vec<Piece> {
        let Self { baked: Baked { reaches, shapes, placed }, names, meshes, deformations } = self;
        let at_rest = placed[pieces.clone()].iter().map(
            |&BakedPiece { planned, shape, transform, bounds, triangles, .. }| {
                let mesh = match &mut shapes[shape] {
                    RestShape::Unchanged(index) => meshes[*index].handle(&names[*index], builder),
                    RestShape::Bent(mesh) => {
                        mesh.handle(&format!("{} at rest", names[planned.mesh]), builder)
                    }
                };
                PieceAtRest { mesh, transform, bounds, triangles }
            },
        );
        let at_rest: Vec<_> = at_rest.collect();

        let stored = placed[pieces].iter().zip(at_rest).map(|(baked, rest)| {
            let PlannedPiece { node, mesh, material, skin } = baked.planned;
            let deformation = deformations[mesh].as_mut().map(|part| part.handle(&names[mesh], builder));
            let (reach, mesh) = (reaches[mesh].clone(), meshes[mesh].handle(&names[mesh], builder));
            Piece {
                node,
                mesh,
                material,
                deformation,
                skin,
                morphs: baked.morphs.clone(),
                lod: None,
                reach,
                rest,
            }
        });
        stored.collect()
    }
}
