//! Turns a stage's parts into batches and records.

use bytemuck::cast_slice;
use fusee_assets::{Handle, Instance, LodRange, Scenery};
use fusee_base::{Result, hash_bytes};
use fusee_draw::{
    Count, OutlineStyle,
    lists::{OutlineChange, Single, SingleKind, StageLists},
};
use fusee_math::{Aabb, Sphere, Vec3};
use wgpu::{BufferUsages, util::DrawIndexedIndirectArgs};

use super::{
    Scene,
    batches::{Batch, Copies, PlacedCount, Route, Store},
    groups::{Group, GroupKind, Groups},
    parts::{Part, PartOf, Parts, fill_of},
    posing::{LodEyes, skinning_hash},
    tracking::{PoseAt, Tracker},
};
use crate::{
    device::recording::Recorder,
    resident::{
        Resident,
        meshes::{Geometry, GpuMesh},
        packing::{Shape, Unit, filled, pack_live},
        pool::UNIT,
        sceneries::SceneryRun,
    },
    shading::records::INSTANCE_PAIRS,
    view::request::StageRequest,
};

/// Lists that building needs, kept for their memory.
#[derive(Default)]
pub struct BuildLists {
    gathered: Vec<Instance>,
    poses_at: Vec<PoseAt>,
    live_units: Vec<Unit>,
}

pub struct SceneBuilder<'a> {
    pub request: &'a StageRequest<'a>,
    pub resident: &'a mut Resident,
    pub scene: &'a mut Scene,
    pub lists: &'a mut BuildLists,
    /// `None` if nothing needs to know what has moved.
    pub tracker: Option<&'a mut Tracker>,
    pub has_shadows: bool,
    pub lod_eyes: &'a LodEyes,
}

impl SceneBuilder<'_> {
    pub fn build(mut self, recorder: &mut Recorder, parts: &Parts) -> Result {
        let (gpu, &StageRequest { frame, lists, options, .. }) = (recorder.gpu, self.request);
        let has_motion = self.request.has_motion();
        self.scene.batches.clear();
        self.scene.listed.clear();
        self.scene.outlined.clear();
        self.scene.is_heavy = parts.is_heavy;
        self.scene.heights = self.has_shadows.then_some([f32::MAX, f32::MIN]);
        let version =
            [self.resident.version(), u64::from(parts.is_heavy), u64::from(options.lod_error.to_bits())];
        self.scene.version = hash_bytes(0, cast_slice(&version));
        let placed = |part: &Part| match part.of {
            PartOf::Group(group, Some(_)) => parts.groups.list[group].count,
            _ => 0,
        };
        self.scene
            .records
            .begin(parts.list.iter().map(placed).sum::<usize>() * if has_motion { 2 } else { 1 });
        self.tracker.iter_mut().for_each(|tracker| tracker.begin_frame());

        for members in parts.list.chunk_by(Part::is_with) {
            match &members[0].of {
                PartOf::Group(index, _) => {
                    let group = &parts.groups.list[*index];
                    match group.key.0 {
                        GroupKind::Posed => self.add_posed(&parts.groups, group, &members[0]),
                        GroupKind::Mesh | GroupKind::Model | GroupKind::Decal => {
                            self.add_rigid(&parts.groups, group, members)
                        }
                    }
                }
                PartOf::Scenery(scenery, run) => self.add_scenery(*scenery, run, &members[0]),
                PartOf::Single(index) => self.add_single(recorder, *index, &members[0])?,
            }
        }

        let Self { scene, resident, tracker, lod_eyes, .. } = self;
        scene.pages.clear();
        scene.pages.extend(resident.pool.buffers().cloned());
        scene.instances = scene.records.upload(gpu, &frame.jobs, &lists.instances)?;
        let last_poses = tracker.as_ref().map_or(&[][..], |tracker| &tracker.last_poses);
        let hash = lod_eyes.has_twins().then(|| skinning_hash(&scene.records, [lists.poses(), last_poses]));
        scene.needs_skinning =
            scene.records.skinned_units > 0 && (hash.is_none() || hash != scene.skinned_for);
        if scene.needs_skinning {
            let bytes = size_of_val(lists.poses()) as u64;
            scene.skinned =
                gpu.scratch("skinned vertices", BufferUsages::STORAGE, UNIT * scene.records.skinned_units)?;
            scene.skinned_for = hash;
            scene.poses =
                gpu.scratch("joints", BufferUsages::STORAGE, bytes + size_of_val(last_poses) as u64)?;
            gpu.write_at(&scene.poses, 0, cast_slice(lists.poses()), Some(&frame.jobs));
            gpu.write_at(&scene.poses, bytes, cast_slice(last_poses), Some(&frame.jobs));
        }
        if let Some(tracker) = tracker {
            tracker.end_frame(if has_motion { lists.poses() } else { &[] });
        }
        scene.sections.fill(gpu, &scene.batches)
    }

    /// The copies of a mesh, or of all parts of a model.
    fn add_rigid(&mut self, groups: &Groups, group: &Group, members: &[Part]) {
        let (lists, run, mut gathered) =
            (self.request.lists, groups.only_run(group), std::mem::take(&mut self.lists.gathered));
        let instances = match run.clone() {
            Some(run) => &lists.instances[run],
            None => {
                gathered.clear();
                gathered.extend(groups.places(group).map(|place| lists.instances[place]));
                &gathered
            }
        };
        let own_box = match group.key.0 {
            GroupKind::Model => lists.models[group.first_draw].model.bounds,
            _ => self.box_of(&members[0]),
        };
        if !own_box.is_empty() {
            let own_box = own_box.grown(members.iter().map(reach_of).fold(0.0, f32::max));
            let bounds = Sphere { center: own_box.center(), radius: own_box.radius() };
            if let Some(heights) = &mut self.scene.heights {
                instances.iter().for_each(|instance| {
                    widen(heights, instance.heights(bounds.center, own_box.size() / 2.0))
                });
            }
            let mut last_places = None;
            if let Some(tracker) = &mut self.tracker {
                if members.iter().any(|part| part.paint.has_restless_shadow()) {
                    instances.iter().for_each(|instance| tracker.add_restless(instance, bounds));
                }
                let casts_shadow = members.iter().any(|part| part.paint.casts_shadow());
                let has_moved = tracker.follow(
                    (&self.request.frame.jobs, group.key),
                    instances,
                    &[],
                    bounds,
                    casts_shadow,
                );
                last_places = (has_moved && self.request.has_motion()).then_some(&tracker.last_places);
            }
            let whole = match last_places {
                Some(before) => self.scene.records.add_moved(instances, before),
                None => self.scene.records.add(instances, run),
            };
            for part in members {
                let each = instances.iter().zip(groups.places(group));
                let PartOf::Group(_, Some((transform, lod))) = part.of else {
                    self.add_pieces(
                        part,
                        whole,
                        None,
                        each.map(|(instance, order)| (*instance, Some(order))),
                    );
                    continue;
                };
                let (copies, (eye, per_metre)) =
                    (self.scene.records.add_part(whole, transform), self.lod_eyes.own);
                let is_shown = |instance| lod.is_none_or(|lod| lod.holds(instance, eye, per_metre));
                let each = each.map(|(instance, order)| {
                    (instance.of_part(transform), is_shown(instance).then_some(order))
                });
                self.add_pieces(part, copies, lod.map(|lod| (lod, whole.first)), each);
            }
        }
        self.lists.gathered = gathered;
    }

    fn add_scenery(&mut self, scenery: Handle<Scenery>, run: &SceneryRun, part: &Part) {
        let Some(scenery) = self.request.frame.asset(scenery) else { return };
        self.scene.version =
            hash_bytes(self.scene.version, cast_slice(&[run.block.page as u64, run.block.offset()]));
        self.scene
            .heights
            .iter_mut()
            .for_each(|heights| widen(heights, [run.bounds.min.y, run.bounds.max.y]));
        if let Some(tracker) = self.tracker.as_mut().filter(|_| part.paint.has_restless_shadow()) {
            tracker.add_restless(
                &Vec3::ZERO.into(),
                Sphere { center: run.bounds.center(), radius: run.bounds.radius() },
            );
        }
        let (first, count) = (2 * run.block.units.start, run.instances.len() as u32);
        let copies = Copies { store: Store::Page(run.block.page), first, stride: INSTANCE_PAIRS, count };
        let instances = &scenery.groups()[run.group].instances[run.instances.clone()];
        self.add_pieces(part, copies, None, instances.iter().copied().zip(run.instances.clone().map(Some)));
    }

    /// `instances` are the copies, each with its place in the order. Only the first is read if the GPU culls them.
    fn add_pieces(
        &mut self,
        part: &Part,
        copies: Copies,
        lod: Option<(LodRange, u32)>,
        instances: impl Iterator<Item = (Instance, Option<usize>)> + Clone,
    ) {
        let outline_of = outlines_in(self.request.lists, |change| change.rigid)
            .filter(|_| matches!(part.of, PartOf::Group(..)));
        for mesh in part.form.map_or(&[][..], |form| self.resident.meshes.get(form)) {
            let spheres = instances
                .clone()
                .map(|(instance, order)| (instance, mesh.shape.center, mesh.shape.radius, order));
            self.scene.add(mesh, &part.paint, (copies, lod), spheres, outline_of);
        }
    }

    fn add_posed(&mut self, groups: &Groups, group: &Group, part: &Part) {
        let (lists, has_motion, own_box, reach) =
            (self.request.lists, self.request.has_motion(), self.box_of(part), reach_of(part));
        let posed = || groups.places(group).map(|place| (&lists.posed_instances[place], place));
        if let Some(heights) = &mut self.scene.heights {
            posed().for_each(|(copy, _)| {
                widen(heights, copy.instance.heights(copy.center, Vec3::splat(copy.radius + reach)))
            });
        }
        if let Some(tracker) = &mut self.tracker {
            for (copy, _) in posed().filter(|_| part.paint.casts_shadow()) {
                tracker.add_restless(
                    &copy.instance,
                    Sphere { center: copy.center, radius: copy.radius + reach },
                );
            }
            if has_motion {
                let BuildLists { gathered, poses_at, .. } = &mut *self.lists;
                gathered.clear();
                gathered.extend(posed().map(|(copy, _)| copy.instance));
                poses_at.clear();
                poses_at.extend(posed().map(|(copy, _)| [copy.joints, copy.weights]));
                let radius = lists.posed_instances[posed().next().map_or(0, |(_, place)| place)].radius;
                tracker.follow(
                    (&self.request.frame.jobs, group.key),
                    gathered,
                    poses_at,
                    Sphere { center: Vec3::ZERO, radius },
                    false,
                );
            }
        }
        let tracker = self.tracker.as_ref().filter(|_| has_motion);
        let outline_of = outlines_in(lists, |change| change.posed);
        for mesh in part.form.map_or(&[][..], |form| self.resident.meshes.get(form)) {
            let copies = self.scene.records.next_posed(group.count);
            for (index, (copy, place)) in posed().enumerate() {
                let own_pose = [copy.joints, copy.weights];
                let before = tracker.map_or((copy.instance, own_pose), |tracker| {
                    let pose = tracker.last_poses_at[index].filter(|_| !tracker.last_poses.is_empty());
                    (
                        tracker.last_places[index],
                        pose.map_or(own_pose, |pose| pose.map(|at| at + lists.poses().len() as u32)),
                    )
                });
                let (center, radius) = copy.instance.place_sphere(copy.center, copy.radius);
                // A pose may be in other units than its mesh.
                let error = self.lod_eyes.least_error(center, radius) * own_box.radius() / radius;
                let level = mesh.levels().iter().rposition(|level| level.error < error).unwrap_or(0);
                // A silhouette is drawn in full detail.
                let is_outlined = outline_of.is_some_and(|outline_of| outline_of(place).is_some());
                self.scene.records.add_posed(mesh, copy, before, if is_outlined { 0 } else { level });
            }
            self.scene.add(
                mesh,
                &part.paint,
                (copies, None),
                posed().map(|(copy, order)| (copy.instance, copy.center, copy.radius, Some(order))),
                outline_of,
            );
        }
    }

    fn add_single(&mut self, recorder: &mut Recorder, index: usize, part: &Part) -> Result {
        let (gpu, &StageRequest { frame, lists, .. }) = (recorder.gpu, self.request);
        let Single { kind, instance, .. } = &lists.singles[index];
        let mut live = None;
        if let SingleKind::Live { vertices, indices, topology, flat_shaded } = kind {
            let (indices, topology) =
                filled(&lists.live_indices[indices.clone()], *topology, fill_of(self.request, &part.paint));
            let shape = pack_live(
                &mut self.lists.live_units,
                &lists.live_vertices[vertices.clone()],
                &indices,
                topology,
                *flat_shaded,
            );
            let buffer = gpu.upload(
                "live meshes",
                BufferUsages::STORAGE | BufferUsages::INDEX,
                &self.lists.live_units,
            )?;
            live = (!indices.is_empty()).then_some(GpuMesh { geometry: Geometry::Live(buffer), shape });
        }
        let (scene, reach) = (&mut *self.scene, reach_of(part));
        let copies = scene.records.add(&[*instance], None);
        for mesh in part.form.map_or(live.as_slice(), |form| self.resident.meshes.get(form)) {
            let Shape { center, radius, half_size, .. } = mesh.shape;
            let mut batch = Batch::new(mesh.clone(), part.paint.clone(), copies, radius);
            let tracker = self.tracker.as_mut().filter(|_| part.paint.casts_shadow());
            let SingleKind::Copies(_, count) = *kind else {
                batch.route = if live.is_some() { Route::Listed } else { Route::Mirror(index) };
                scene
                    .heights
                    .iter_mut()
                    .for_each(|heights| widen(heights, instance.heights(center, half_size + reach)));
                tracker.into_iter().for_each(|tracker| {
                    tracker.add_restless(instance, Sphere { center, radius: radius + reach })
                });
                scene.add_listed(batch, [(*instance, center, radius, Some(0))].into_iter());
                continue;
            };
            let count = match count {
                Count::Fixed(count) => PlacedCount::Fixed(count),
                Count::InBuffer(count) => {
                    let (index_count, first_index) = (mesh.shape.index_count, batch.indices().start);
                    let draw = DrawIndexedIndirectArgs { index_count, first_index, ..Default::default() };
                    let draw = gpu.upload("indirect draws", BufferUsages::INDIRECT, &[draw])?;
                    let (count, _) = self.resident.buffers.get(gpu, frame, count, 4, 0)?;
                    recorder.encoder.copy_buffer_to_buffer(&count, 0, &draw, 4, 4);
                    PlacedCount::Indirect(draw)
                }
            };
            batch.route = Route::Placed(
                gpu.upload("placed meshes", BufferUsages::STORAGE, &[batch.slot(copies.first)])?,
                count,
            );
            tracker.into_iter().for_each(|tracker| tracker.add_unbounded());
            scene.heights = None;
            scene.batches.push(batch);
        }
        Ok(())
    }

    /// It is empty while the mesh is loading.
    fn box_of(&mut self, part: &Part) -> Aabb {
        let pieces = part.form.map_or(&[][..], |form| self.resident.meshes.get(form));
        pieces
            .iter()
            .map(|piece| Aabb::centered(piece.shape.center, 2.0 * piece.shape.half_size))
            .fold(Aabb::EMPTY, Aabb::union)
    }
}

/// What finds the outline for a place in one of a stage's lists of instances, if the stage has any.
fn outlines_in(
    lists: &StageLists,
    start: fn(&OutlineChange) -> usize,
) -> Option<impl Fn(usize) -> Option<OutlineStyle> + Copy> {
    let changes = &lists.outlines[..];
    (!changes.is_empty()).then_some(move |place| {
        changes[..changes.partition_point(|change| start(change) <= place)].last()?.outline
    })
}

/// How far its shader may move a vertex, in the space of its model.
fn reach_of(part: &Part) -> f32 {
    let reach = part.paint.material.raster.reach;
    match part.of {
        PartOf::Group(_, Some((transform, _))) if reach > 0.0 => {
            Instance::from(transform).place_sphere(Vec3::ZERO, reach).1
        }
        _ => reach,
    }
}

fn widen(heights: &mut [f32; 2], [low, high]: [f32; 2]) {
    *heights = [heights[0].min(low), heights[1].max(high)];
}
