//! Handing a game's own shaders their work and their parameters.

use fusee_assets::{GpuBuffer, Handle, Image, Material, Mesh, Shader};
use fusee_base::Tree;
use fusee_math::{UVec2, UVec3, Vec3, Vec4};
use serde::Serialize;

use crate::{
    Frame, Stage,
    lists::{Dispatch, Effect, Hook, SingleKind, Work},
};

/// As a shader's parameter: an image whose bytes are numbers, such as heights or noise, and not sRGB colours.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct ImageData {
    /// The image.
    pub numbers: Handle<Image>,
}

/// As a shader's parameter: an `array<vec4f>` that is copied in one piece, which is much faster for a long one.
#[derive(Clone, Copy, Debug)]
pub struct Vectors<'a>(pub &'a [Vec4]);

impl Serialize for Vectors<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(self.0))
    }
}

/// How many times a compute shader runs along each axis. It converts from a `u32`, a `UVec2` or a `UVec3`.
#[derive(Clone, Copy, Debug)]
pub struct Threads(UVec3);

impl From<u32> for Threads {
    fn from(count: u32) -> Self {
        Self(UVec3::new(count, 1, 1))
    }
}

impl From<UVec2> for Threads {
    fn from(size: UVec2) -> Self {
        Self(size.extend(1))
    }
}

impl From<UVec3> for Threads {
    fn from(size: UVec3) -> Self {
        Self(size)
    }
}

/// How many copies [`Stage::copies`] draws. It converts from either.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    /// So many.
    Fixed(u32),
    /// As many as the first `u32` of a buffer says, once this frame's compute shaders have run.
    InBuffer(Handle<GpuBuffer>),
}

impl From<u32> for Count {
    fn from(count: u32) -> Self {
        Self::Fixed(count)
    }
}

impl From<Handle<GpuBuffer>> for Count {
    fn from(buffer: Handle<GpuBuffer>) -> Self {
        Self::InBuffer(buffer)
    }
}

/// The last frame's parameters, the first on top, whose memory this frame's are written over.
#[derive(Default)]
pub(crate) struct SpareParams {
    computed: Vec<Tree>,
    effects: Vec<Tree>,
    materials: Vec<Tree>,
}

impl Frame {
    /// Runs a function of a compute shader before anything is drawn, with `threads` rounded up to whole workgroups.
    ///
    /// `params` is a struct with a field for each of the shader's variables.
    pub fn compute(
        &mut self,
        shader: Handle<Shader>,
        entry: &'static str,
        threads: impl Into<Threads>,
        params: &impl Serialize,
    ) {
        let params = self.tree_of(params, |spare| &mut spare.computed);
        let dispatch = Dispatch { shader, entry, threads: threads.into().0, params };
        self.work.push(Work::Compute(dispatch));
    }

    /// Runs a shader over the picture, after the bloom and under the overlay. Effects run in the order given.
    pub fn effect(&mut self, shader: Handle<Shader>, params: &impl Serialize) {
        let params = self.tree_of(params, |spare| &mut spare.effects);
        self.effects.push(Effect { shader, params });
    }

    /// What the GPU is to do first, in order.
    pub fn work(&self) -> &[Work] {
        &self.work
    }

    /// What changes the finished picture, in order.
    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }

    /// For the renderer's `raw_work`.
    #[doc(hidden)]
    pub fn push_hook(&mut self, hook: Hook) {
        self.work.push(Work::Raw(hook));
    }

    pub(crate) fn clear_shader_work(&mut self) {
        let SpareParams { computed, effects, materials } = &mut self.spare_params;
        computed.extend(self.work.drain(..).rev().filter_map(|work| match work {
            Work::Compute(dispatch) => Some(dispatch.params),
            Work::Raw(_) => None,
        }));
        effects.extend(self.effects.drain(..).rev().map(|effect| effect.params));
        materials.extend(
            self.stages.iter_mut().flat_map(|stage| stage.params.drain(..)).rev().map(|(_, params)| params),
        );
    }

    fn tree_of(&mut self, params: &impl Serialize, spares: fn(&mut SpareParams) -> &mut Vec<Tree>) -> Tree {
        let mut tree = spares(&mut self.spare_params).pop().unwrap_or(Tree::Unit);
        if let Err(error) = tree.assign(params) {
            self.assets.report(format!("a shader's parameters cannot be serialised: {error}"));
            return Tree::Unit;
        }
        tree
    }
}

impl Stage<'_> {
    /// Gives a material's shader its parameters on this stage: a struct with a field for each of its variables.
    pub fn params(&mut self, material: Handle<Material>, params: &impl Serialize) {
        let params = self.frame.tree_of(params, |spare| &mut spare.materials);
        self.lists().params.push((material, params));
    }

    /// Draws copies of a mesh that the material's shader places, by their number. They are not culled.
    pub fn copies(&mut self, mesh: Handle<Mesh>, material: Handle<Material>, count: impl Into<Count>) {
        self.single(SingleKind::Copies(mesh, count.into()), material, Vec3::ZERO.into());
    }

    /// For the renderer's `raw_pass`.
    #[doc(hidden)]
    pub fn push_hook(&mut self, hook: Hook) {
        self.lists().hooks.push(hook);
    }
}
