//! Files and recipes in, plain data out, behind `Copy` handles.

mod asset;
mod builder;
mod catalogue;
mod gltf;
mod handle;
mod image;
mod import;
mod material;
mod mesh;
mod mesh_edits;
mod model;
mod normals;
mod obj;
mod ply;
mod scenery;
mod shapes;
mod stl;
mod store;
mod tangents;

pub use asset::{Asset, FromFile, Recipe};
pub use builder::Builder;
pub use handle::{AssetId, Handle, SourceId};
pub use image::Image;
pub use material::{Alpha, Filter, Material, Sampler, Texture, Wrap};
pub use mesh::{Mesh, Topology, Vertex};
pub use model::{Clip, Model, ModelPart};
pub use scenery::{Instance, Scenery, SceneryGroup};
pub use store::Assets;
