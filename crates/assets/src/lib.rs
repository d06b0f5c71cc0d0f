//! The asset store, its `Copy` handles, and the plain data of the engine's assets.
//!
//! The readers of file formats are in `fusee-import`.

#![warn(missing_docs)]

mod atlas;
mod color_table;
mod gpu_data;
#[cfg(feature = "terrain")]
mod heightmap;
mod image;
mod instance;
mod light;
#[doc(hidden)]
pub mod limits;
mod map;
mod material;
mod mesh;
mod model;
mod panorama;
mod property_reader;
mod scenery;
mod shader;
mod sheet;
mod sound;
mod sprite;
mod store;

/// What the readers of files and the renderer share about an image's texels.
#[doc(hidden)]
pub mod texels {
    pub use crate::image::{
        BAND_ROWS, Band, BlockFormat, Blocks, Usage, for_each_band, level_count, level_size,
    };
}

pub use atlas::Atlas;
pub use color_table::ColorTable;
pub use gpu_data::{BlankImage, GpuBuffer};
#[cfg(feature = "terrain")]
pub use heightmap::{Fractal, Heightmap};
pub use image::Image;
pub use instance::Instance;
pub use light::{Cone, LUX_PER_UNIT, Light};
#[doc(hidden)]
pub use map::{BlockTiles, LayerBlock, LayerLayout, exact_rotation, flip_y};
pub use map::{
    Cells, LayerContent, MapEdits, MapGrid, MapLayer, MapLevel, MapObject, MapText, Neighbour, ObjectShape,
    Orientation, Outline, PlacedTile, Properties, Property, RenderOrder, Stagger, Stamp, Tile, TileFrame,
    TileInfo, TileMap, TilePicture, TileSheet, Tileset,
};
pub use material::{
    Alpha, Anisotropy, Clearcoat, DepthTest, DiffuseTransmission, Fill, Filter, Iridescence, Material,
    Raster, Sampler, Sheen, Specular, Texture, Transmission, Wrap,
};
pub use mesh::{DeformableMesh, Deformation, Influence, Lod, Lods, Mesh, MorphOffset, Topology, Vertex};
#[doc(hidden)]
pub use mesh::{Welder, weighted_normals};
pub use model::{
    CameraProperty, Clip, Driven, Driver, Interpolation, Joint, KeyCursor, KeyValue, Keys, LightProperty,
    LodRange, MaterialProperty, Model, ModelCamera, ModelEdit, ModelLight, ModelNode, ModelObject, ModelPart,
    ModelPlan, ModelSun, ModelVariant, Morph, NodeSuffix, Piece, PlannedPiece, Rig, Skin, Track,
};
pub use panorama::Panorama;
pub use scenery::{Scenery, SceneryGroup};
pub use shader::Shader;
pub use sheet::{Sheet, SheetFrame, SheetPicture, SheetSlice, SheetTag, Slice, SliceKey, WhichFrame};
pub use sound::{Playable, Sound, SoundFrames, Synth, Waveform};
#[doc(hidden)]
pub use sound::{SoundData, SoundFile, SoundMeter, SoundStream};
pub use sprite::{Sprite, SpriteSheet};
pub use store::{
    Adoption, Asset, AssetId, AssetReader, Assets, Builder, Cache, Catalogue, Handle, HandleScan, Recipe,
    Retained, SourceId,
};
