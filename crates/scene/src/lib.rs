//! What there is to draw. A game fills a [`Frame`] with plain lists, which the renderer turns into pixels.

mod camera2d;
mod camera3d;
mod canvas;
mod fly;
mod follow;
pub mod font;
mod frame;
mod light;
pub mod lists;
mod orbit;
mod polygon;
mod quads;
mod sprite;
mod stage;
mod stage_models;
mod text;
mod ticking;
mod viewport;

pub use camera2d::{Camera2d, Fit};
pub use camera3d::Camera3d;
pub use canvas::{Anchor, Canvas};
pub use fly::Fly;
pub use follow::Follow;
pub use frame::{Frame, Look, ToneMap};
pub use fusee_assets::LUX_PER_UNIT;
pub use fusee_math::Projection;
pub use light::{Ambient, Sun};
pub use orbit::Orbit;
pub use polygon::{DrawPolygon, DrawTriangles, Vertex2d};
pub use quads::{DrawShape, DrawSprite};
pub use sprite::{Repeat, Sprite, SpriteClip, SpriteSheet};
pub use stage::Stage;
pub use text::{DrawText, TextStyle};
pub use ticking::Ticking;
