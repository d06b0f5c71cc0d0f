//! The passes, each with its shader. A pass gets what it reads as arguments.

pub mod bloom;
pub mod compute;
pub mod copy;
pub mod cull;
pub mod drawing;
pub mod effects;
pub mod environment;
pub mod fog;
pub mod grading;
pub mod indirect;
pub mod lens;
pub mod lights;
pub mod marks;
pub mod mirrors;
pub mod occlusion;
pub mod outlines;
pub mod placing;
pub mod pyramid;
pub mod queue;
pub mod reflectance;
pub mod shadows;
pub mod skinning;
pub mod temporal;
pub mod tone_map;
