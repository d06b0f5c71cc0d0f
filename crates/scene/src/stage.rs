use bytemuck::Zeroable;
use fusee_assets::{Handle, Instance, Light, Material, Mesh, Scenery};
use fusee_math::{Blend, Moment, Smooth};

use crate::{
    Ambient, Frame, Sun,
    lists::{MeshDraw, StageLists},
};

/// Large enough that sharing the work out costs little beside it.
const PIECE: usize = 8192;

/// Draws in 3D. It starts with a sun and ambient light that suit most scenes.
///
/// Copies of a mesh with the same material become one draw call, in whatever order they are given.
pub struct Stage<'a> {
    pub(crate) frame: &'a mut Frame,
}

impl Stage<'_> {
    /// Replaces the sun.
    pub fn sun(&mut self, sun: Sun) {
        self.frame.stage.sun = sun;
    }

    /// Replaces the ambient light.
    pub fn ambient(&mut self, ambient: Ambient) {
        self.frame.stage.ambient = ambient;
    }

    /// Adds a point or spot light. There may be thousands.
    pub fn light(&mut self, light: Light) {
        self.lists().lights.push(light);
    }

    /// Draws a mesh at a position, a `Transform`, a matrix or a tinted [`Instance`].
    pub fn mesh(&mut self, mesh: Handle<Mesh>, material: Handle<Material>, place: impl Into<Instance>) {
        self.reserve(mesh, material, 1)[0] = place.into();
    }

    /// Draws a mesh once for each item, working out the places in parallel.
    pub fn meshes<T: Sync, I: Into<Instance>>(
        &mut self,
        mesh: Handle<Mesh>,
        material: Handle<Material>,
        items: &[T],
        place: impl Fn(&T, Moment) -> I + Sync,
    ) {
        let (jobs, moment) = (self.frame.assets.jobs().clone(), self.frame.moment);
        let instances = self.reserve(mesh, material, items.len());
        jobs.for_each_piece(instances.chunks_mut(PIECE).zip(items.chunks(PIECE)), |(instances, items)| {
            instances
                .iter_mut()
                .zip(items)
                .for_each(|(instance, item)| *instance = place(item, moment).into());
        });
    }

    /// Draws things that never move. However many they are, it costs the CPU the same.
    pub fn scenery(&mut self, scenery: Handle<Scenery>) {
        self.frame.stage.sceneries.push(scenery);
    }

    /// A value as it is at the instant that this frame shows.
    #[inline]
    pub fn blend<T: Blend>(&self, smooth: &Smooth<T>) -> T {
        self.frame.blend(smooth)
    }

    pub(crate) fn lists(&mut self) -> &mut StageLists {
        &mut self.frame.stage
    }

    pub(crate) fn reserve(
        &mut self,
        mesh: Handle<Mesh>,
        material: Handle<Material>,
        count: usize,
    ) -> &mut [Instance] {
        let lists = &mut self.frame.stage;
        let start = lists.draws.last().map_or(0, |draw| draw.range.end);
        let end = start + count;
        match lists.draws.last_mut() {
            Some(draw) if (draw.mesh, draw.material) == (mesh, material) => draw.range.end = end,
            _ => lists.draws.push(MeshDraw { mesh, material, range: start..end }),
        }
        if lists.instances.len() < end {
            lists.instances.resize(end, Instance::zeroed());
        }
        &mut lists.instances[start..end]
    }
}
