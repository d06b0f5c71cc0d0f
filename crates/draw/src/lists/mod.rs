//! The lists inside a [`Frame`](crate::Frame), in the layout that the renderer reads.

mod canvas;
mod marks;
mod stage;
mod work;

pub use canvas::{CanvasLists, Corner, Depth, Primitive, Quad, Run, TileQuad};
pub use marks::Mark;
pub use stage::{
    LOD_ERROR, MeshDraw, ModelDraw, OutlineChange, OutlineStyle, PosedDraw, PosedInstance, Single,
    SingleKind, StageLists, USUAL_LOD_ERROR,
};
pub use work::{Dispatch, Effect, Hook, Work};

pub use crate::{
    cameras::CanvasView,
    sea::Spectrum,
    sky::{Air, Daylight, Horizon},
};
