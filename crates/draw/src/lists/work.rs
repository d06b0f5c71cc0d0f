use std::any::Any;

use fusee_assets::{Handle, Shader};
use fusee_base::Tree;
use fusee_math::UVec3;

/// Code for the renderer to call. Only the renderer knows its type.
pub type Hook = Box<dyn Any>;

/// What the GPU does before it draws anything.
pub enum Work {
    /// Runs a compute shader.
    Compute(Dispatch),
    /// Runs the game's own wgpu code.
    Raw(Hook),
}

/// One dispatch of a compute shader.
pub struct Dispatch {
    /// The shader.
    pub shader: Handle<Shader>,
    /// The name of the entry point.
    pub entry: &'static str,
    /// The least number of invocations along each axis.
    pub threads: UVec3,
    /// The values of the shader's variables.
    pub params: Tree,
}

/// A post-processing shader, which changes the finished picture or the light of a stage.
pub struct Effect {
    /// The shader.
    pub shader: Handle<Shader>,
    /// The index of the stage whose light it changes before the tone map, if it is not for the whole picture.
    pub stage: Option<usize>,
    /// The values of the shader's variables.
    pub params: Tree,
}
