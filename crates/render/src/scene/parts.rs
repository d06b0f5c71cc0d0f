//! Lists the meshes and materials of a stage, and brings them to the GPU.

use std::rc::Rc;

use fusee_assets::{Fill, Handle, LodRange, Lods, Material, Mesh, Scenery};
use fusee_draw::{
    Inspection,
    lists::{ModelDraw, SingleKind},
};
use fusee_math::Mat4;

use super::{
    groups::{GroupKind, Groups},
    paints::{Paint, Paints},
};
use crate::{
    device::gpu::Gpu,
    resident::{Resident, meshes::MeshForm, sceneries::SceneryRun},
    view::request::StageRequest,
};

/// From so many triangles on, a stage gets levels of detail and occlusion culling.
const HEAVY: usize = 250_000;

/// What a part's copies are.
#[derive(Clone)]
pub enum PartOf {
    /// Those of this group. For a model, with the part's matrix and any level of detail that it is part of.
    Group(usize, Option<(Mat4, Option<LodRange>)>),
    Scenery(Handle<Scenery>, Rc<SceneryRun>),
    /// The stage's single with this index.
    Single(usize),
}

/// One mesh with its material.
pub struct Part {
    pub of: PartOf,
    /// `None` for a live mesh.
    pub form: Option<MeshForm>,
    pub material: Handle<Material>,
    pub paint: Paint,
}

impl Part {
    /// Whether both are of one group.
    pub fn is_with(&self, other: &Self) -> bool {
        matches!((&self.of, &other.of), (PartOf::Group(a, _), PartOf::Group(b, _)) if a == b)
    }
}

/// Its lists keep their memory from frame to frame.
#[derive(Default)]
pub struct Parts {
    /// Those of a group follow each other.
    pub list: Vec<Part>,
    pub groups: Groups,
    pub is_heavy: bool,
    runs: Vec<(Handle<Scenery>, Rc<SceneryRun>)>,
}

impl Parts {
    pub fn fill(&mut self, gpu: &Gpu, request: &StageRequest, resident: &mut Resident, paints: &mut Paints) {
        let (frame, lists) = (request.frame, request.lists);
        self.groups.fill(lists);
        for &scenery in &lists.sceneries {
            let runs = resident.sceneries.get(gpu, frame, &mut resident.pool, scenery);
            self.runs.extend(runs.iter().map(|run| (scenery, run.clone())));
        }
        let has_own_lods =
            |draw: &ModelDraw| draw.model.rig.pieces_with_lods().len() > draw.model.parts.len();
        self.is_heavy = self.triangles(request, resident) >= HEAVY || lists.models.iter().any(has_own_lods);
        let has_lods = self.is_heavy && request.options.lod_error > 0.0 && Lods::ARE_MADE;
        self.list.clear();
        let mut add = |of: PartOf, mesh: Option<Handle<Mesh>>, deformation, material| {
            let Some(mut paint) = paints.get(gpu, request, resident, material) else { return };
            paint.is_decal =
                matches!(of, PartOf::Group(index, _) if self.groups.list[index].key.0 == GroupKind::Decal);
            let fill = fill_of(request, &paint);
            // A vertex shader may need every vertex, and knows them by their numbers.
            let may_simplify =
                has_lods && fill == Fill::Solid && paint.is_solid() && !paint.shader.moves_vertices;
            // Of an artist's levels, only the coarsest is simplified further.
            let may_simplify = may_simplify
                && match of {
                    PartOf::Group(_, Some((_, Some(lod)))) => lod.errors[1] == f32::MAX,
                    PartOf::Single(_) => false,
                    _ => true,
                };
            let form = mesh.map(|mesh| {
                let has_lods =
                    may_simplify && Lods::TRIANGLES.contains(&resident.meshes.triangles(frame, mesh));
                MeshForm { mesh, deformation, fill, has_lods }
            });
            self.list.push(Part { of, form, material, paint });
        };
        for (index, group) in self.groups.list.iter().enumerate() {
            match group.key.0 {
                kind @ (GroupKind::Mesh | GroupKind::Decal) => {
                    let draw =
                        &if kind == GroupKind::Mesh { &lists.draws } else { &lists.decals }[group.first_draw];
                    add(PartOf::Group(index, None), Some(draw.mesh), None, draw.material);
                }
                GroupKind::Model => {
                    for piece in lists.models[group.first_draw].model.rig.pieces_with_lods() {
                        let part = piece.part();
                        add(
                            PartOf::Group(index, Some((part.transform, piece.lod))),
                            Some(part.mesh),
                            None,
                            part.material,
                        );
                    }
                }
                GroupKind::Posed => {
                    let draw = &lists.posed[group.first_draw];
                    add(PartOf::Group(index, None), Some(draw.mesh), Some(draw.deformation), draw.material);
                }
            }
        }
        for (scenery, run) in self.runs.drain(..) {
            add(PartOf::Scenery(scenery, run.clone()), Some(run.mesh), None, run.material);
        }
        for (index, single) in lists.singles.iter().enumerate() {
            let mesh = match single.kind {
                SingleKind::Mirror(mesh) | SingleKind::Copies(mesh, _) => Some(mesh),
                SingleKind::Live { .. } => None,
            };
            add(PartOf::Single(index), mesh, None, single.material);
        }
        paints.end_stage();
        resident.meshes.upload(gpu, frame, &mut resident.pool, self.list.iter().filter_map(|part| part.form));
    }

    fn triangles(&self, &StageRequest { frame, lists, .. }: &StageRequest, resident: &mut Resident) -> usize {
        let mut of_mesh = |mesh| resident.meshes.triangles(frame, mesh);
        let of_sceneries: usize = self
            .runs
            .iter()
            .map(|(_, run)| of_mesh(run.mesh).saturating_mul(run.instances.len()))
            .fold(0, usize::saturating_add);
        let of_groups = self.groups.list.iter().map(|group| {
            group.count.saturating_mul(match group.key.0 {
                GroupKind::Mesh => of_mesh(lists.draws[group.first_draw].mesh),
                GroupKind::Model => lists.models[group.first_draw].model.triangles,
                GroupKind::Posed => of_mesh(lists.posed[group.first_draw].mesh),
                GroupKind::Decal => 0,
            })
        });
        of_groups.fold(of_sceneries, usize::saturating_add)
    }
}

pub fn fill_of(request: &StageRequest, paint: &Paint) -> Fill {
    if request.inspection() == Some(Inspection::Wireframe) { Fill::Lines } else { paint.material.raster.fill }
}
