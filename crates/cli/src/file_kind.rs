use std::{fs::File, io::Read, path::Path, str::FromStr};

use fusee::{assets::holds_sheet, prelude::*, terrain::RawHeights};

/// What a file is taken for, by its extension.
#[derive(Clone, Copy)]
pub enum FileKind {
    Model,
    Image,
    Sound,
    Map,
    Sheet,
    Heightmap,
}

impl FileKind {
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "gltf" | "glb" | "fbx" | "obj" | "stl" | "ply" => Ok(Self::Model),
            "ase" | "aseprite" => Ok(Self::Sheet),
            "json" | "gif" if holds_sheet(path) => Ok(Self::Sheet),
            "hgt" | "tif" | "tiff" | "raw" | "r16" | "zip" | "gz" => Ok(Self::Heightmap),
            "png" if is_deep_grey_png(path) => Ok(Self::Heightmap),
            "png" | "jpg" | "jpeg" | "bmp" | "tga" | "hdr" | "webp" | "gif" | "exr" | "dds" | "ktx2" => Ok(Self::Image),
            "wav" | "ogg" | "oga" | "flac" | "mp3" | "mp2" => Ok(Self::Sound),
            "aiff" | "aif" | "aifc" | "opus" | "m4a" | "aac" => Ok(Self::Sound),
            "ldtk" | "ldtkl" | "tmx" | "tmj" | "json" => Ok(Self::Map),
            _ if !path.exists() => {
                Err(format!("{}: not found{}", path.display(), fusee::files::letter_case_hint(path)).into())
            }
            _ if path.is_dir() => Ok(Self::Sheet),
            _ => Err(format!(
                "{}: not a kind of file that Fusee reads; it takes .gltf, .glb, .fbx, .obj, .stl, .ply, .tmx, .tmj, .ldtk, .json, .aseprite, .wav, .aiff, .ogg, .opus, .m4a, .flac, .mp3, .mp2, .png, .jpg, .bmp, .tga, .hdr, .webp, .gif, .exr, .dds, .ktx2, .hgt, .tif, .raw, .r16 and .zip",
                path.display()
            )
            .into()),
        }
    }
}

/// Whether a file is a 16-bit grey PNG. Ordinary images seldom are, so it is taken for a heightmap.
fn is_deep_grey_png(path: &Path) -> bool {
    const GREY: u8 = 0;
    const GREY_AND_ALPHA: u8 = 4;
    let mut header = [0; 26];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
        && matches!(header, [0x89, b'P', b'N', b'G', .., 16, GREY | GREY_AND_ALPHA])
}

/// The flags that say how to read a file, where its name cannot.
#[derive(Clone, Copy, Default)]
pub struct ReadOptions {
    pub kind: Option<FileKind>,
    /// The width of a raw heightmap.
    pub width: Option<u32>,
}

impl ReadOptions {
    pub const KIND_HELP: &str =
        "What the file is [default: a picture is a heightmap if it is a 16-bit grey PNG]";
    pub const WIDTH_HELP: &str = "The samples in a row of a raw 16-bit heightmap that is not square";

    pub fn kind_of(self, path: &Path) -> Result<FileKind> {
        match (self.kind, self.width) {
            (Some(kind), _) => Ok(kind),
            (None, Some(_)) => Ok(FileKind::Heightmap),
            (None, None) => FileKind::of(path),
        }
    }

    /// The recipe for a raw heightmap with a given width, which `load` cannot read.
    pub fn raw_heights(self, path: &Path) -> Option<RawHeights> {
        self.width.map(|width| RawHeights { width: Some(width), ..RawHeights::new(path.to_string_lossy()) })
    }
}

/// Parses the value of `--as`: one of the kinds that an image file can be.
impl FromStr for FileKind {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "heightmap" => Ok(Self::Heightmap),
            "image" => Ok(Self::Image),
            _ => Err("expected heightmap or image"),
        }
    }
}
