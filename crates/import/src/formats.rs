//! Chooses the reader for a file, or names the cargo feature that it needs.

use fusee_assets::{
    Assets, BlankImage, Builder, ColorTable, GpuBuffer, Image, Material, Mesh, Model, Panorama, Scenery,
    Shader, Sheet, Sound, Synth, TileMap,
};
use fusee_base::{Result, files};

use crate::{FromFile, RegisterFile, common::input::Input};

/// Calls a module's `import` if its feature is on, and otherwise gives an error that names the feature.
macro_rules! read_with {
    ($($module:ident)::+, $feature:literal, $format:literal, $bytes:expr, $builder:ident) => {{
        #[cfg(feature = $feature)]
        let asset = crate::$($module::)+import($bytes, $builder);
        #[cfg(not(feature = $feature))]
        let asset = Err(format!(
            "this build reads no {}; turn on the cargo feature {:?} of fusee",
            $format, $feature
        )
        .into());
        asset
    }};
}

/// Lets a save hold every type of file, recipe and data that the engine's assets come from.
pub fn register_engine_types(assets: &Assets) {
    assets.register_file::<Image>();
    assets.register_file::<Model>();
    assets.register_file::<Shader>();
    assets.register_file::<Panorama>();
    assets.register_file::<ColorTable>();
    assets.register_file::<Sound>();
    assets.register_file::<TileMap>();
    assets.register_file::<Sheet>();
    assets.register::<Synth>();
    assets.register::<BlankImage>();
    assets.register::<fusee_assets::ModelEdit>();
    assets.register_data::<TileMap>();
    assets.register_data::<Panorama>();
    assets.register_data::<ColorTable>();
    assets.register_data::<GpuBuffer>();
    assets.register_data::<Image>();
    assets.register_data::<Mesh>();
    assets.register_data::<Material>();
    assets.register_data::<Scenery>();
    #[cfg(feature = "texture-compression")]
    crate::common::compression::register(assets);
    #[cfg(feature = "heightmaps")]
    {
        assets.register_file::<fusee_assets::Heightmap>();
        assets.register::<fusee_assets::Fractal>();
        assets.register::<crate::RawHeights>();
    }
}

impl FromFile for Model {
    fn from_file(bytes: &[u8], builder: &mut Builder) -> Result<Self> {
        read_model(&mut Input::of(bytes), builder)
    }

    fn from_disk(builder: &mut Builder) -> Result<Self> {
        Input::stream(builder, read_model)
    }
}

#[allow(unused_variables, reason = "a build may have no reader for the type")]
fn read_model(input: &mut Input, builder: &mut Builder) -> Result<Model> {
    match builder.path().extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        #[cfg(target_family = "wasm")]
        Some("fbx") => Err("FBX is unavailable on the web; export the model as glTF".into()),
        #[cfg(not(target_family = "wasm"))]
        Some("fbx") => read_with!(fbx, "fbx", "FBX", input.whole()?, builder),
        Some("obj") => read_with!(obj, "obj", "OBJ", input, builder),
        Some("ply") => read_with!(ply, "ply", "PLY", input, builder),
        Some("stl") => read_with!(stl, "stl", "STL", input, builder),
        _ => read_with!(gltf, "gltf", "glTF", input.whole()?, builder),
    }
}

#[allow(unused_variables, reason = "a build may have no reader for the type")]
impl FromFile for TileMap {
    fn from_file(bytes: &[u8], builder: &mut Builder) -> Result<Self> {
        let is_ldtk = match builder.path().extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("ldtk" | "ldtkl") => true,
            Some("json") => files::lossy_text_of(bytes).contains("\"jsonVersion\""),
            _ => false,
        };
        if is_ldtk {
            read_with!(ldtk, "ldtk", "LDtk projects", bytes, builder)
        } else {
            read_with!(tiled, "tiled", "Tiled maps", bytes, builder)
        }
    }
}

#[allow(unused_variables, reason = "a build may have no reader for the type")]
impl FromFile for Sheet {
    fn from_file(bytes: &[u8], builder: &mut Builder) -> Result<Self> {
        match builder.path().extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("ase" | "aseprite") => {
                read_with!(sheets::aseprite, "aseprite", "Aseprite files", bytes, builder)
            }
            Some("gif") => read_with!(sheets::gif, "gif", "GIF", bytes, builder),
            _ => read_with!(sheets::json, "sheets", "sprite sheets", bytes, builder),
        }
    }

    fn from_disk(builder: &mut Builder) -> Result<Self> {
        let path = &builder.path_on_disk();
        if files::is_folder(path) {
            return read_with!(sheets::folder, "sheets", "folders of pictures", path, builder);
        }
        Self::from_file(&builder.read_from_disk(path)?, builder)
    }
}

#[allow(unused_variables, reason = "a build may have no reader for Aseprite files")]
impl FromFile for Image {
    fn from_file(bytes: &[u8], builder: &mut Builder) -> Result<Self> {
        match builder.path().extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("ase" | "aseprite") => {
                read_with!(sheets::aseprite::still, "aseprite", "Aseprite files", bytes, builder)
            }
            _ => crate::pictures::import(bytes, builder),
        }
    }
}

impl FromFile for Sound {
    #[cfg(feature = "sound")]
    fn from_file(bytes: &[u8], builder: &mut Builder) -> Result<Self> {
        crate::sound::read(bytes, builder.path())
    }

    /// A game that is built without sound runs silently, and that is not an error.
    #[cfg(not(feature = "sound"))]
    fn from_file(_: &[u8], builder: &mut Builder) -> Result<Self> {
        Ok(fusee_assets::Asset::placeholder(builder))
    }
}

impl FromFile for ColorTable {
    fn from_file(bytes: &[u8], _: &mut Builder) -> Result<Self> {
        crate::cube::import(bytes)
    }
}

impl FromFile for Shader {
    fn from_file(bytes: &[u8], builder: &mut Builder) -> Result<Self> {
        const LONGEST: usize = 1 << 20;
        if bytes.len() > LONGEST {
            return Err(format!("the shader is over the limit of {LONGEST} bytes; shorten it").into());
        }
        let text = files::text_of(bytes)?;
        if text.trim().is_empty() {
            return Err("the shader is empty".into());
        }
        let name = builder.path_on_disk().display().to_string();
        Ok(Self { name, source: text.into() })
    }
}
