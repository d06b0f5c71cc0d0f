//! Sorts a stage's instances into the upper level of the bounding volume hierarchy, which rays start from.

use std::{collections::BTreeMap, rc::Rc};

use bytemuck::{cast, cast_slice};
use fusee_assets::{AssetId, Fill, Instance, Scenery};
use fusee_draw::lists::SingleKind;
use fusee_jobs::{Jobs, Task, TaskStage};
use fusee_math::{Aabb, Mat4, Vec3};

use super::{
    map_instances,
    parts::{Part, PartOf, Parts},
};
use crate::{
    device::gpu::Gpu,
    resident::{
        Resident,
        meshes::MeshForm,
        packing::Unit,
        pool::Block,
        shapes::{
            Member, Shape, ShapeKey, Shapes,
            hierarchy::{self, INSTANCE, Item, NODE, NODE_UNITS},
            triangles::Finish,
        },
    },
    view::request::StageRequest,
};

/// Rays meet so many of the instances that a frame lists, and so many of each scenery. The largest in view count.
const MOST_LISTED: usize = 4096;
const MOST_OF_SCENERY: usize = 32_768;
const INSTANCE_UNITS: usize = 4;

/// What instances are of: a shape, with the colours that multiply its own.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    address: u32,
    bounds: Aabb,
    finish: Finish,
}

impl Kind {
    fn of(shape: &Shape, finish: Finish) -> Self {
        Self { address: shape.block.units.start, bounds: shape.bounds, finish }
    }
}

/// The instances that look largest from a place.
#[derive(Default)]
struct Choice {
    /// Each with how large it looks.
    list: Vec<(f32, Instance, Kind)>,
    /// What looks smaller than this is left out.
    least: f32,
    /// Of the instances that were offered last, in their order and in any.
    sizes: [Vec<f32>; 2],
    items: Vec<Item>,
}

impl Choice {
    fn offer(&mut self, (jobs, eye, most): (&Jobs, Vec3, usize), kind: Kind, instances: &[Instance]) {
        let [sizes, ranked] = &mut self.sizes;
        map_instances(jobs, instances, sizes, |_, instance| {
            let bounds = instance.place_box(kind.bounds);
            let size = bounds.size().length_squared() / (bounds.center() - eye).length_squared().max(1e-12);
            if size.is_finite() { size } else { 0.0 }
        });
        if sizes.len() > most {
            ranked.clone_from(sizes);
            self.least = self.least.max(*ranked.select_nth_unstable_by(most, |a, b| b.total_cmp(a)).1);
        }
        let large = sizes.iter().zip(instances).filter(|(size, _)| **size > self.least);
        self.list.extend(large.map(|(&size, &instance)| (size, instance, kind)));
        if self.list.len() >= 2 * most {
            self.keep(most);
        }
    }

    fn keep(&mut self, most: usize) {
        if self.list.len() > most {
            self.least = self.list.select_nth_unstable_by(most, |a, b| b.0.total_cmp(&a.0)).1.0;
            self.list.truncate(most);
        }
    }

    /// Builds their hierarchy, with these other ones in it, and returns its bounds.
    fn build(&mut self, others: &[(Aabb, u32)], units: &mut Vec<Unit>) -> Aabb {
        let boxes = self.list.iter().map(|(_, instance, kind)| instance.place_box(kind.bounds));
        self.items.clear();
        self.items.extend(
            boxes
                .chain(others.iter().map(|other| other.0))
                .zip(0..)
                .map(|(bounds, index)| Item { bounds, index }),
        );
        units.clear();
        hierarchy::build(&mut self.items, units, &mut |index, units| match self.list.get(index as usize) {
            Some((_, instance, kind)) => {
                units.extend(pack_instance(instance, kind));
                INSTANCE | (units.len() - INSTANCE_UNITS) as u32
            }
            None => NODE | others[index as usize - self.list.len()].1,
        });
        hierarchy::bounds_of(&self.items)
    }
}

fn pack_instance(instance: &Instance, kind: &Kind) -> [Unit; INSTANCE_UNITS] {
    let mut matrix = instance.matrix();
    // A plane may have been scaled flat, and then only its thickness has no inverse.
    let [x, y, z] = [0, 1, 2].map(|axis| matrix.col(axis).truncate());
    for (axis, across) in [y.cross(z), z.cross(x), x.cross(y)].into_iter().enumerate() {
        if matrix.col(axis).length_squared() == 0.0 {
            *matrix.col_mut(axis) = (across.normalize_or_zero() * 1e-4).extend(0.0);
        }
    }
    let rows = matrix.try_inverse().unwrap_or(Mat4::ZERO).transpose();
    let tint = Vec3::from_slice(&cast::<_, [[u16; 4]; 7]>(*instance)[6].map(f32::from)) / 65535.0;
    let Finish { albedo, emitted, coverage } = kind.finish;
    let [albedo, emitted] = Finish { albedo: albedo * tint, emitted: emitted * tint, coverage }.packed();
    let stretch = instance.place_sphere(Vec3::ZERO, 1.0).1;
    [
        cast(rows.x_axis),
        cast(rows.y_axis),
        cast(rows.z_axis),
        [kind.address, albedo, emitted, stretch.to_bits()],
    ]
}

/// The hierarchy of a scenery, before it is uploaded.
struct Sorted {
    units: Vec<Unit>,
    bounds: Aabb,
    /// If instances were left out, how far the eye may move before others must be chosen.
    leeway: f32,
}

/// A hierarchy of a scenery, with what it was made from.
struct Branch<T> {
    made: T,
    eye: Vec3,
    /// One for each of its groups. They must stay where they are.
    shapes: Vec<Option<(Rc<Shape>, Finish)>>,
    version: u64,
}

#[derive(Default)]
struct TracedScenery {
    /// With its bounds and its leeway.
    current: Option<Branch<(Block, Aabb, f32)>>,
    next: Option<Branch<Task<Sorted>>>,
    is_used: bool,
}

/// A stage as one view's rays see it.
#[derive(Default)]
pub struct Traced {
    block: Option<Block>,
    choice: Choice,
    /// The bounds and the address of each scenery.
    branches: Vec<(Aabb, u32)>,
    /// Both of those, as the block holds them.
    last_choice: Vec<(Instance, Kind)>,
    last_branches: Vec<(Aabb, u32)>,
    sceneries: BTreeMap<AssetId, TracedScenery>,
    units: Vec<Unit>,
    shapes: Vec<Option<(Rc<Shape>, Finish)>>,
}

impl Traced {
    /// Returns the address of the root, unless there is nothing that rays could meet.
    pub fn fill(
        &mut self,
        gpu: &Gpu,
        request: &StageRequest,
        resident: &mut Resident,
        parts: &Parts,
    ) -> Option<u32> {
        let (&StageRequest { frame, lists, .. }, eye) = (request, request.lists.camera.transform.position);
        let are_due = resident.meshes.is_simplifying();
        let (version, Resident { shapes, images, .. }) = (resident.sceneries.version(), resident);
        let mut shape_of = |shapes: &mut Shapes, members: &[Part], model: Option<AssetId>| {
            let members = members.iter().filter_map(member_of);
            let first = members.clone().next()?;
            let (key, finish) = match model {
                Some(model) => (ShapeKey::Model(model, members.clone().count()), Finish::WHITE),
                None => frame
                    .asset(first.material)
                    .map(|it| (ShapeKey::of_mesh(first.mesh, &it), Finish::of(&it)))?,
            };
            let members = members.take(if model.is_some() { usize::MAX } else { 1 });
            Some((shapes.get((gpu, frame, images), key, members, are_due)?, finish))
        };

        let listed = (&frame.jobs, eye, MOST_LISTED);
        self.choice.least = 0.0;
        self.choice.list.clear();
        self.branches.clear();
        for members in parts.list.chunk_by(Part::is_with) {
            match &members[0].of {
                PartOf::Group(index, of_model) => {
                    let group = &parts.groups.list[*index];
                    let Some((shape, finish)) = shape_of(shapes, members, of_model.map(|_| group.key.1[0]))
                    else {
                        continue;
                    };
                    for run in parts.groups.runs(group) {
                        self.choice.offer(listed, Kind::of(&shape, finish), &lists.instances[run]);
                    }
                }
                PartOf::Single(index) => {
                    let single = &lists.singles[*index];
                    if let SingleKind::Mirror(_) = single.kind
                        && let Some((shape, finish)) = shape_of(shapes, members, None)
                    {
                        self.choice.offer(listed, Kind::of(&shape, finish), &[single.instance]);
                    }
                }
                PartOf::Scenery(..) => {}
            }
        }
        let scenery_of =
            |part: &Part| if let PartOf::Scenery(handle, _) = part.of { Some(handle) } else { None };
        for members in parts.list.chunk_by(|a, b| scenery_of(a) == scenery_of(b)) {
            let Some((id, scenery)) =
                scenery_of(&members[0]).and_then(|it| Some((it.id(), frame.asset(it)?)))
            else {
                continue;
            };
            self.shapes.clear();
            self.shapes.resize(scenery.groups().len(), None);
            for part in members {
                if let PartOf::Scenery(_, run) = &part.of {
                    self.shapes[run.group] = shape_of(shapes, std::slice::from_ref(part), None);
                }
            }
            let traced = self.sceneries.entry(id).or_default();
            traced.follow((gpu, request, shapes), scenery, &self.shapes, version);
            self.branches.extend(traced.current.as_ref().map(|it| (it.made.1, it.made.0.units.start)));
        }
        self.sceneries.retain(|_, traced| std::mem::take(&mut traced.is_used));
        self.choice.keep(MOST_LISTED);
        self.upload(gpu, shapes)
    }

    fn upload(&mut self, gpu: &Gpu, shapes: &mut Shapes) -> Option<u32> {
        let count = Some(self.choice.list.len() + self.branches.len()).filter(|&count| count > 0)?;
        let chosen = || self.choice.list.iter().map(|&(_, instance, kind)| (instance, kind));
        if let Some(block) = &self.block
            && chosen().eq(self.last_choice.iter().copied())
            && self.branches == self.last_branches
        {
            return Some(block.units.start);
        }
        self.last_choice.clear();
        self.last_choice.extend(chosen());
        self.last_branches.clone_from(&self.branches);
        let room = count * (INSTANCE_UNITS + NODE_UNITS);
        if self.block.as_ref().is_none_or(|block| block.units.len() < room) {
            self.block = shapes.reserve(gpu, 2 * room);
        }
        let block = self.block.as_ref()?;
        self.branches
            .iter_mut()
            .for_each(|(_, address)| *address = hierarchy::link_to(*address, block.units.start));
        self.choice.build(&self.branches, &mut self.units);
        gpu.write_staged(shapes.pool.buffer(0), block.offset() as usize, cast_slice(&self.units));
        Some(block.units.start)
    }

    /// Makes the next frame independent of where the camera has been.
    pub fn forget(&mut self) {
        self.sceneries
            .retain(|_, traced| traced.current.as_ref().is_some_and(|it| it.made.2 == f32::INFINITY));
    }
}

impl TracedScenery {
    /// Sorts it again in a job if it has changed, or if the eye has left what was chosen.
    fn follow(
        &mut self,
        (gpu, request, pool): (&Gpu, &StageRequest, &mut Shapes),
        scenery: std::sync::Arc<Scenery>,
        shapes: &[Option<(Rc<Shape>, Finish)>],
        version: u64,
    ) {
        let (frame, eye) = (request.frame, request.lists.camera.transform.position);
        let kind = |shape: &Option<(Rc<Shape>, Finish)>| {
            shape.as_ref().map(|(shape, finish)| Kind::of(shape, *finish))
        };
        let is_current = self.current.as_ref().is_some_and(|it| {
            it.version == version
                && it.eye.distance(eye) <= it.made.2
                && it.shapes.iter().map(kind).eq(shapes.iter().map(kind))
        });
        self.is_used = true;
        if shapes.iter().all(Option::is_none) {
            (self.current, self.next) = (None, None);
        } else if !is_current && self.next.is_none() {
            let kinds = Vec::from_iter(shapes.iter().map(kind));
            let made = frame.jobs.spawn(move |_| sort_scenery(&scenery, &kinds, eye));
            self.next = Some(Branch { made, eye, shapes: shapes.to_vec(), version });
        }
        let waits = frame.waits_for_assets || frame.jobs.workers() == 0;
        if let Some(Branch { made, eye, shapes, version }) =
            self.next.take_if(|it| waits || it.made.stage() == TaskStage::Completed)
        {
            self.current = made.retrieve().ok().and_then(|Sorted { units, bounds, leeway }| {
                let block = pool.reserve(gpu, units.len())?;
                gpu.write_staged(pool.pool.buffer(0), block.offset() as usize, cast_slice(&units));
                Some(Branch {
                    made: (
                        block,
                        if bounds.is_empty() { Aabb::centered(eye, Vec3::ZERO) } else { bounds },
                        leeway,
                    ),
                    eye,
                    shapes,
                    version,
                })
            });
        }
    }
}

fn sort_scenery(scenery: &Scenery, kinds: &[Option<Kind>], eye: Vec3) -> Sorted {
    // It leaves the other threads to the frames.
    let (mut choice, mut units, alone) = (Choice::default(), Vec::new(), Jobs::default());
    for (group, kind) in
        scenery.groups().iter().zip(kinds).filter_map(|(group, kind)| Some((group, (*kind)?)))
    {
        choice.offer((&alone, eye, MOST_OF_SCENERY), kind, &group.instances);
    }
    choice.keep(MOST_OF_SCENERY);
    // The smallest that were chosen reach least far.
    let reach = |(_, instance, kind): &(f32, Instance, Kind)| {
        instance.place_box(kind.bounds).size().length() / choice.least.sqrt()
    };
    let leeway = choice.list.iter().map(reach).fold(f32::INFINITY, f32::min) / 4.0;
    Sorted { bounds: choice.build(&[], &mut units), units, leeway }
}

/// What rays can meet of a part. Of an artist's levels of detail, that is the finest.
fn member_of(part: &Part) -> Option<Member> {
    let is_rigid = |form: &MeshForm| form.deformation.is_none() && !part.paint.shader.moves_vertices;
    let form =
        part.form.filter(|form| is_rigid(form) && form.fill == Fill::Solid && part.paint.casts_shadow())?;
    let transform = match part.of {
        PartOf::Group(_, Some((_, Some(lod)))) if lod.errors[0] > 0.0 => return None,
        PartOf::Group(_, Some((transform, _))) => transform,
        _ => Mat4::IDENTITY,
    };
    Some(Member { mesh: form.mesh, material: part.material, transform, has_lods: form.has_lods })
}
