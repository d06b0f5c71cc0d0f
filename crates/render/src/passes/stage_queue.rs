//! Turns the stage's lists into draw calls: culled, sorted, and batched by mesh and material.

use std::{ops::Range, rc::Rc};

use fusee_assets::{Instance, Topology};
use fusee_math::{Frustum, Vec3};
use fusee_scene::{Frame, lists::MeshDraw};

use crate::{
    gpu::Gpu,
    resident::{GpuMaterial, GpuMesh, Page, Resident, Shading},
};

/// Large enough that sharing the work out costs little beside it.
const PIECE: usize = 8192;

/// What of a draw takes a pipeline of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DrawState {
    pub shading: Shading,
    pub topology: Topology,
    pub mirrored: bool,
    pub colored: bool,
}

pub enum Instances {
    /// A part of [`StageQueue::instances`].
    Listed(Range<u32>),
    /// What the cull pass leaves of one batch of a page.
    Culled(Rc<Page>, usize),
}

pub struct Draw {
    pub state: DrawState,
    pub mesh: GpuMesh,
    pub material: GpuMaterial,
    pub instances: Instances,
}

#[derive(Clone, Copy, PartialEq)]
enum Sight {
    Hidden,
    Seen,
    SeenMirrored,
}

struct Blended {
    depth: f32,
    /// Its place in the frame's list, which also settles ties in depth.
    instance: usize,
    surface: usize,
}

/// The draws of one frame, in order. Its lists keep their memory from frame to frame.
#[derive(Default)]
pub struct StageQueue {
    pub draws: Vec<Draw>,
    pub instances: Vec<Instance>,
    pub pages: Vec<Rc<Page>>,
    sorted: Vec<MeshDraw>,
    sights: Vec<Sight>,
    blended: Vec<Blended>,
    blended_surfaces: Vec<(GpuMesh, GpuMaterial)>,
}

impl StageQueue {
    pub fn fill(&mut self, gpu: &Gpu, frame: &Frame, resident: &mut Resident) {
        self.draws.clear();
        self.instances.clear();
        self.pages.clear();
        self.queue_sceneries(gpu, frame, resident);
        self.queue_meshes(gpu, frame, resident);
        // Solid things first, and among those as few changes of pipeline as can be.
        self.draws.sort_by_key(|draw| draw.state);
        self.queue_blended(frame);
    }

    pub fn glows(&self) -> bool {
        self.draws.iter().any(|draw| draw.material.glows)
    }

    fn queue_sceneries(&mut self, gpu: &Gpu, frame: &Frame, resident: &mut Resident) {
        for &scenery in &frame.stage_lists().sceneries {
            self.pages.extend_from_slice(resident.sceneries.get(gpu, frame, &mut resident.meshes, scenery));
        }
        for page in &self.pages {
            for (index, batch) in page.batches.iter().enumerate() {
                if let Some(material) =
                    resident.materials.get(gpu, frame, &mut resident.images, batch.material)
                {
                    self.draws.push(Draw::new(
                        &batch.mesh,
                        material,
                        batch.mirrored,
                        Instances::Culled(page.clone(), index),
                    ));
                }
            }
        }
    }

    fn queue_meshes(&mut self, gpu: &Gpu, frame: &Frame, resident: &mut Resident) {
        let lists = frame.stage_lists();
        let (eye, frustum) =
            (lists.camera.transform, Frustum::new(lists.camera.clip_from_offset(frame.view)));
        let key = |draw: &MeshDraw| (draw.material.id(), draw.mesh.id());
        self.sorted.clone_from(&lists.draws);
        self.sorted.sort_unstable_by_key(|draw| (key(draw), draw.range.start));
        self.sights.resize(lists.draws.last().map_or(0, |draw| draw.range.end), Sight::Hidden);
        for batch in self.sorted.chunk_by(|a, b| key(a) == key(b)) {
            let Some(mesh) = resident.meshes.get(gpu, frame, batch[0].mesh) else { continue };
            let Some(material) = resident.materials.get(gpu, frame, &mut resident.images, batch[0].material)
            else {
                continue;
            };
            let (center, radius) = (mesh.center, mesh.radius);
            for MeshDraw { range, .. } in batch {
                let pieces = self.sights[range.clone()]
                    .chunks_mut(PIECE)
                    .zip(lists.instances[range.clone()].chunks(PIECE));
                frame.assets.jobs().for_each_piece(pieces, |(sights, instances)| {
                    for (sight, instance) in sights.iter_mut().zip(instances) {
                        *sight = look_at(instance, center, radius, eye.position, &frustum);
                    }
                });
            }
            let in_batch = || batch.iter().flat_map(|draw| draw.range.clone());
            if material.shading.blended {
                let surface = self.blended_surfaces.len();
                self.blended_surfaces.push((mesh.clone(), material.clone()));
                self.blended.extend(in_batch().filter(|&index| self.sights[index] != Sight::Hidden).map(
                    |instance| {
                        let depth = (lists.instances[instance].place_sphere(center, 0.0).0 - eye.position)
                            .dot(eye.forward());
                        Blended { depth, instance, surface }
                    },
                ));
                continue;
            }
            for sight in [Sight::Seen, Sight::SeenMirrored] {
                let start = self.instances.len() as u32;
                for MeshDraw { range, .. } in batch {
                    let seen = self.sights[range.clone()].iter().zip(&lists.instances[range.clone()]);
                    self.instances
                        .extend(seen.filter(|(own, _)| **own == sight).map(|(_, instance)| instance));
                }
                let range = start..self.instances.len() as u32;
                if !range.is_empty() {
                    self.draws.push(Draw::new(
                        mesh,
                        material,
                        sight == Sight::SeenMirrored,
                        Instances::Listed(range),
                    ));
                }
            }
        }
    }

    fn queue_blended(&mut self, frame: &Frame) {
        self.blended.sort_unstable_by(|a, b| b.depth.total_cmp(&a.depth).then(a.instance.cmp(&b.instance)));
        let kind =
            |blended: &Blended| (blended.surface, self.sights[blended.instance] == Sight::SeenMirrored);
        for run in self.blended.chunk_by(|a, b| kind(a) == kind(b)) {
            let (start, (surface, mirrored)) = (self.instances.len() as u32, kind(&run[0]));
            self.instances.extend(run.iter().map(|blended| frame.stage_lists().instances[blended.instance]));
            let (mesh, material) = &self.blended_surfaces[surface];
            self.draws.push(Draw::new(
                mesh,
                material,
                mirrored,
                Instances::Listed(start..self.instances.len() as u32),
            ));
        }
        self.blended.clear();
        self.blended_surfaces.clear();
    }
}

impl Draw {
    fn new(mesh: &GpuMesh, material: &GpuMaterial, mirrored: bool, instances: Instances) -> Self {
        let state =
            DrawState { shading: material.shading, topology: mesh.topology, mirrored, colored: mesh.colored };
        Self { state, mesh: mesh.clone(), material: material.clone(), instances }
    }
}

#[inline]
fn look_at(instance: &Instance, center: Vec3, radius: f32, eye: Vec3, frustum: &Frustum) -> Sight {
    let (center, radius) = instance.place_sphere(center, radius);
    match frustum.may_see(center - eye, radius) {
        false => Sight::Hidden,
        true if instance.is_mirrored() => Sight::SeenMirrored,
        true => Sight::Seen,
    }
}
