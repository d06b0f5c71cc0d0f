//! Queues a game's own compute shaders and post-processing effects, with their parameters.

use fusee_assets::{Handle, Shader};
use fusee_base::Tree;
use serde::Serialize;

use super::Frame;
use crate::{
    Threads,
    lists::{Dispatch, Effect, Hook, Work},
};

/// The last frame's parameter trees, stacked with the first on top. This frame's parameters reuse their memory.
#[derive(Default)]
pub(crate) struct SpareParams {
    computed: Vec<Tree>,
    pub effects: Vec<Tree>,
    pub materials: Vec<Tree>,
}

impl Frame {
    /// Dispatches a compute shader's entry point before anything is drawn, with `threads` rounded up to whole
    /// workgroups.
    ///
    /// `params` is a struct with a field for each of the shader's variables.
    #[doc(alias("dispatch", "ComputeShader"))]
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

    /// Adds a post-processing effect: a shader that runs over the picture, after bloom and under the overlay.
    /// Effects run in the order given.
    #[doc(alias("post_processing", "post_process", "fullscreen_shader"))]
    pub fn effect(&mut self, shader: Handle<Shader>, params: &impl Serialize) {
        let params = self.tree_of(params, |spare| &mut spare.effects);
        self.effects.push(Effect { shader, params, stage: None });
    }

    /// Returns the GPU work that runs before anything is drawn, in order.
    pub fn work(&self) -> &[Work] {
        &self.work
    }

    /// Returns the post-processing effects, in order.
    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }

    /// Queues a game's own wgpu code, for the renderer's `raw_work`.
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

    pub(crate) fn tree_of(
        &mut self,
        params: &impl Serialize,
        spares: fn(&mut SpareParams) -> &mut Vec<Tree>,
    ) -> Tree {
        let mut tree = spares(&mut self.spare_params).pop().unwrap_or(Tree::Unit);
        if let Err(error) = tree.assign(params) {
            self.faults.report(format!("a shader's parameters cannot be serialised: {error}"));
            return Tree::Unit;
        }
        tree
    }
}
