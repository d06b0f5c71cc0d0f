//! Meshes and whole models as rays see them: the lower level of the bounding volume hierarchy.

pub mod hierarchy;
mod tinting;
pub mod triangles;

use std::rc::Rc;

use bytemuck::cast_slice;
use fusee_assets::{Alpha, AssetId, Handle, Image, Material, Mesh, Topology, texels::Usage};
use fusee_draw::Frame;
use fusee_jobs::{Task, TaskStage};
use fusee_math::{Aabb, Mat4};
use wgpu::BufferUsages;

use self::{
    tinting::Tinter,
    triangles::{Built, Finish, Piece},
};
use super::{
    cache::Cache,
    images::Images,
    pool::{Block, Pool, UNIT},
};
use crate::device::gpu::Gpu;

/// A ray reads one buffer, and this is the largest that every WebGPU device binds.
const MOST_BYTES: u64 = 128 << 20;
/// What shapes may take of that. The rest is for instances and gaps.
const SHAPE_BYTES: u64 = MOST_BYTES / 8 * 7;
/// The triangles that a frame which does not wait sorts by itself. It leaves the others to jobs.
const TRIANGLES_A_FRAME: usize = 4096;

pub struct Shape {
    pub block: Block,
    pub bounds: Aabb,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ShapeKey {
    /// With the number of its parts that have loaded. Its triangles have the colours of their materials.
    Model(AssetId, usize),
    /// With what a material gives its triangles: two textures, and whether it is unlit, glossy and masked. Its
    /// instances have the material's colours.
    Mesh(AssetId, [Option<AssetId>; 2], [bool; 3]),
}

impl ShapeKey {
    pub fn of_mesh(mesh: Handle<Mesh>, material: &Material) -> Self {
        let textures = [material.color_texture, material.emissive_texture];
        let switches = [material.unlit, is_glossy(material), material.alpha != Alpha::Opaque];
        Self::Mesh(mesh.id(), textures.map(|texture| Some(texture?.image.id())), switches)
    }
}

/// One mesh of a shape, as a stage names it.
#[derive(Clone, Copy)]
pub struct Member {
    pub mesh: Handle<Mesh>,
    pub material: Handle<Material>,
    pub transform: Mat4,
    pub has_lods: bool,
}

/// The images of the pieces' textures, each with whether its alpha cuts holes.
type ImageList = Vec<Option<(Handle<Image>, Usage, bool)>>;

pub struct Shapes {
    pub pool: Pool,
    /// `None` for one that is empty or does not fit.
    cache: Cache<ShapeKey, Option<Rc<Shape>>>,
    building: Cache<ShapeKey, (Task<Built>, ImageList)>,
    tinter: Option<Tinter>,
    /// Those that this frame has sorted by itself.
    triangles: usize,
}

impl Shapes {
    pub fn new(gpu: &Gpu) -> Self {
        let sizes = 64 << 10..=MOST_BYTES.min(gpu.buffer_limit(BufferUsages::STORAGE));
        let (cache, building, tinter, triangles) = Default::default();
        Self { pool: Pool::new("shapes", BufferUsages::STORAGE, sizes), cache, building, tinter, triangles }
    }

    /// `None` until it is built. While levels of detail `are_due`, a shape that would use them waits for them.
    pub fn get(
        &mut self,
        (gpu, frame, images): (&Gpu, &Frame, &mut Images),
        key: ShapeKey,
        members: impl Iterator<Item = Member> + Clone,
        are_due: bool,
    ) -> Option<Rc<Shape>> {
        if let Some(known) = self.cache.get(&key) {
            return known.clone();
        }
        let mut is_due_now = frame.waits_for_assets;
        if !self.building.holds(&key) {
            if are_due && !is_due_now && members.clone().any(|member| member.has_lods) {
                return None;
            }
            let (pieces, list) = pieces_of(frame, key, members)?;
            let count: usize = pieces.iter().map(|piece| piece.mesh.triangles()).sum();
            if self.triangles + count <= TRIANGLES_A_FRAME {
                (self.triangles, is_due_now) = (self.triangles + count, true);
            }
            if list.iter().any(Option::is_some) {
                self.tinter.get_or_insert_with(|| Tinter::new(gpu));
            }
            let (jobs, disk) = (frame.jobs.clone(), frame.assets.cache().clone());
            let task = frame.jobs.spawn(move |_| triangles::build(&pieces, &jobs, &disk));
            self.building.get_or_make(key, || Some(((task, list), 0)));
        }
        let (task, list) = self.building.get(&key)?;
        if !is_due_now && task.stage() != TaskStage::Completed {
            // With no workers, a frame builds one.
            if frame.jobs.workers() > 0 || self.triangles > TRIANGLES_A_FRAME {
                return None;
            }
            self.triangles = TRIANGLES_A_FRAME + 1;
        }
        let views = Vec::from_iter(list.iter().map(|image| {
            image.and_then(|(image, usage, has_holes)| {
                Some((images.get(gpu, frame, image, usage)?.clone(), has_holes))
            })
        }));
        let built = task.retrieve().ok();
        self.building.remove(&key);
        let shape = built.and_then(|built| self.store(gpu, built, &views));
        let bytes = shape.as_ref().map_or(0, |shape| shape.block.bytes());
        self.cache.get_or_make(key, || Some((shape.map(Rc::new), bytes)))?.clone()
    }

    /// Room in the buffer that rays read, if there is any.
    pub fn reserve(&mut self, gpu: &Gpu, units: usize) -> Option<Block> {
        Some(self.pool.take(gpu, units as u32)).filter(|block| block.page == 0)
    }

    fn store(
        &mut self,
        gpu: &Gpu,
        built: Built,
        views: &[Option<(wgpu::TextureView, bool)>],
    ) -> Option<Shape> {
        let Built { units, bounds, tints } = built;
        if bounds.is_empty() {
            return None;
        }
        if self.cache.bytes() + units.len() as u64 * UNIT > SHAPE_BYTES {
            tracing::warn!(
                "the scene has too many triangles for global illumination, so light passes through a mesh"
            );
            return None;
        }
        let block = self.reserve(gpu, units.len())?;
        gpu.write_staged(self.pool.buffer(0), block.offset() as usize, cast_slice(&units));
        drop(units);
        if let Some(tinter) = self.tinter.as_ref().filter(|_| !tints.is_empty()) {
            tinter.run(gpu, (self.pool.buffer(0), block.units.start), tints, views);
        }
        Some(Shape { block, bounds })
    }

    pub(super) fn clear(&mut self) {
        self.cache.clear();
        self.building.clear();
    }

    pub(super) fn end_frame(&mut self) -> u64 {
        self.triangles = 0;
        self.building.drop_idle();
        self.cache.drop_idle();
        self.cache.bytes()
    }
}

fn is_glossy(material: &Material) -> bool {
    !material.unlit && material.specular.strength > 0.0
}

fn pieces_of(
    frame: &Frame,
    key: ShapeKey,
    members: impl Iterator<Item = Member>,
) -> Option<(Vec<Piece>, ImageList)> {
    let (mut pieces, mut list) = (Vec::new(), Vec::new());
    for Member { mesh, material, transform, has_lods } in members {
        let (mesh, mut material) = (frame.asset(mesh)?, Material::clone(&*frame.asset(material)?));
        if mesh.topology != Topology::Triangles || mesh.validate().is_err() {
            continue;
        }
        let finish = if matches!(key, ShapeKey::Model(..)) { Finish::of(&material) } else { Finish::WHITE };
        let (is_unlit, is_glossy, has_holes) =
            (material.unlit, is_glossy(&material), material.alpha != Alpha::Opaque);
        let [color, _, _, _, emissive, ..] =
            material.maps_mut().map(|(texture, usage)| Some(((*texture)?, usage)));
        let maps = [color, if is_unlit { color } else { emissive }];
        list.extend(
            [0, 1].map(|word| {
                maps[word].map(|(texture, usage)| (texture.image, usage, has_holes && word == 0))
            }),
        );
        pieces.push(Piece {
            mesh,
            transform,
            finish,
            textures: maps.map(|map| Some(map?.0)),
            is_unlit,
            is_glossy,
            has_lods,
        });
    }
    Some((pieces, list))
}
