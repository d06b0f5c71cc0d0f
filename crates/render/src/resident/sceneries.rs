//! The instances of sceneries, in the shared pool.

use std::{ops::Range, rc::Rc};

use bytemuck::cast_slice;
use fusee_assets::{AssetId, Handle, Material, Mesh, Scenery, SceneryGroup};
use fusee_draw::Frame;
use fusee_math::Aabb;

use super::{
    cache::Cache,
    pool::{Block, Pool},
};
use crate::device::gpu::Gpu;

/// The most instances that are culled in one go, and so that one block holds.
pub const MOST_INSTANCES: usize = 1 << 20;

/// Instances of one group of a scenery.
pub struct SceneryRun {
    pub mesh: Handle<Mesh>,
    pub material: Handle<Material>,
    pub block: Block,
    pub group: usize,
    /// Which of the group's instances they are.
    pub instances: Range<usize>,
    /// Around all of them.
    pub bounds: Aabb,
}

#[derive(Default)]
pub struct Sceneries {
    pub(super) cache: Cache<AssetId, Vec<Rc<SceneryRun>>>,
}

impl Sceneries {
    /// It grows whenever one is uploaded.
    pub fn version(&self) -> u64 {
        self.cache.version()
    }

    /// It has no runs while it is loading.
    pub fn get(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        pool: &mut Pool,
        handle: Handle<Scenery>,
    ) -> &[Rc<SceneryRun>] {
        let runs = self.cache.get_or_make(handle.id(), || {
            let scenery = frame.asset(handle)?;
            let box_of = |group: &SceneryGroup| {
                Some(frame.asset(group.mesh)?.bounds().grown(frame.asset(group.material)?.raster.reach))
            };
            let boxes: Vec<_> = scenery.groups().iter().map(box_of).collect::<Option<_>>()?;
            let mut runs = Vec::new();
            for (index, (group, own_box)) in scenery.groups().iter().zip(boxes).enumerate() {
                for (instances, start) in
                    group.instances.chunks(MOST_INSTANCES).zip((0..).step_by(MOST_INSTANCES))
                {
                    let boxes = instances.iter().map(|instance| instance.place_box(own_box));
                    runs.push(Rc::new(SceneryRun {
                        mesh: group.mesh,
                        material: group.material,
                        block: pool.store(gpu, cast_slice(instances)),
                        group: index,
                        instances: start..start + instances.len(),
                        bounds: boxes.fold(Aabb::EMPTY, Aabb::union),
                    }));
                }
            }
            let bytes = runs.iter().map(|run| run.block.bytes()).sum();
            Some((runs, bytes))
        });
        runs.map_or(&[], Vec::as_slice)
    }
}
