use std::path::Path;

use fusee::Result;

/// What a file is taken for, by its extension.
#[derive(Clone, Copy)]
pub enum FileKind {
    Model,
    Image,
    Sound,
    Map,
}

impl FileKind {
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "gltf" | "glb" | "fbx" | "obj" | "stl" | "ply" => Ok(Self::Model),
            "png" | "jpg" | "jpeg" | "bmp" | "tga" | "hdr" => Ok(Self::Image),
            "wav" | "ogg" | "oga" | "flac" | "mp3" => Ok(Self::Sound),
            "tmx" | "tmj" | "json" => Ok(Self::Map),
            _ if !path.exists() => {
                Err(format!("{}: not found{}", path.display(), fusee::files::letter_case_hint(path)).into())
            }
            _ if path.is_dir() => {
                Err(format!("{}: this is a folder; name a file in it", path.display()).into())
            }
            _ => Err(format!(
                "{}: not a kind of file that Fusee reads; it takes .gltf, .glb, .fbx, .obj, .stl, .ply, .tmx, .tmj, .wav, .ogg, .flac, .mp3, .png, .jpg, .bmp, .tga and .hdr",
                path.display()
            )
            .into()),
        }
    }
}
