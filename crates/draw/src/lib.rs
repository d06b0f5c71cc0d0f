//! What there is to draw. A game fills a [`Frame`] with plain lists, which the renderer turns into pixels.

#![warn(missing_docs)]

mod cameras;
mod canvas;
mod debug;
mod frame;
pub mod lists;
mod params;
mod particles;
mod point;
mod sea;
mod sky;
mod stage;
mod surroundings;

pub use cameras::{Camera2d, Camera3d, Fit, Fly, Follow, Orbit};
pub use canvas::{
    Anchor, Canvas, DrawMap, DrawNineSlice, DrawPolygon, DrawShape, DrawSheet, DrawSprite, DrawText,
    DrawTriangles, NineSlice, Vertex2d,
};
pub use debug::{DebugDrawing, DrawDebug};
pub use frame::{AutoExposure, DepthOfField, Frame, Glide, Grading, Look, ToneMap};
pub use lists::OutlineStyle;
pub use params::{Count, ImageData, Threads, Vectors};
pub use particles::{Emitted, ParticleSystem, Particles};
pub use point::Point;
pub use sea::Sea;
pub use sky::Sky;
pub use stage::{DrawBillboard, DrawLabel, MotionTrail, Stage};
pub use surroundings::{
    Ambient, Environment, Fog, GlobalIllumination, Inspection, Occlusion, Shadows, SoftShadows, Sun,
    VolumetricFog,
};
