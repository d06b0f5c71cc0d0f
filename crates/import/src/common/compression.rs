//! Compresses the large textures of models to BC7, through the cache.
//!
//! It takes two steps, since how a texture is compressed depends on how its materials use it. First it is deferred:
//! only its header is read. Once the materials are known it gets its blocks. With both results in the cache, nothing
//! is decoded.

use std::{
    cell::OnceCell,
    collections::{BTreeMap, BTreeSet},
    path::Path,
    sync::Arc,
};

use fusee_assets::{
    Asset, Assets, Builder, Cache, Filter, Handle, Image, Material,
    texels::{BlockFormat, Blocks, Usage, level_count},
};
use fusee_base::{Result, hash_bytes};
use fusee_jobs::Jobs;
use fusee_math::UVec2;

use crate::{
    FromFile, LoadFile, RegisterFile,
    pictures::{
        Reader, decode_as_stored,
        encoder::{self, cached},
        kind::Kind,
    },
};

/// The kind of the cache's results.
const BLOCKS: &str = "bc7-2";
/// A texture with no more texels than this gains too little.
const SMALL: u32 = 256 * 256;
/// A texture with no more colours than this is a palette or pixel art, whose exact colours matter.
const PALETTE: usize = 256;

/// Returns the picture undecoded, if it is to be compressed.
pub fn defer_file(bytes: &[u8], cache: &Cache) -> Result<Option<Image>> {
    let header = Reader::of(bytes)?.header;
    if matches!(Kind::of(bytes)?, Kind::Dds | Kind::Ktx2) || header.orientation != 1 || !is_large(header.size)
    {
        return Ok(None);
    }
    let fingerprint = hash_bytes(0, bytes);
    let is_detailed = survey(fingerprint, cache, || Ok(decode_as_stored(bytes)?.into_pixels()))?;
    // A JPEG has no exact colours to keep, however few it has.
    Ok((is_detailed || bytes.starts_with(&[0xff, 0xd8])).then(|| {
        let file = bytes.to_vec();
        let decode = move || decode_as_stored(&file).map(Image::into_pixels).unwrap_or_default();
        Image::deferred(header.size, fingerprint, bytes.len(), decode)
    }))
}

/// The same for an image that `make` makes from others, in the way that `recipe` names.
pub fn defer_derived(
    size: UVec2,
    recipe: &str,
    inputs: &[Arc<Image>],
    make: impl Fn() -> Vec<[u8; 4]> + Send + Sync + 'static,
    cache: &Cache,
) -> Option<Image> {
    let fingerprint = inputs.iter().fold(hash_bytes(0, recipe.as_bytes()), |hash, input| {
        let of_pixels = || hash_bytes(input.size().x.into(), input.pixels().as_flattened());
        hash_bytes(hash, &input.fingerprint().unwrap_or_else(of_pixels).to_le_bytes())
    });
    let suits = is_large(size) && matches!(survey(fingerprint, cache, || Ok(make())), Ok(true));
    suits.then(|| Image::deferred(size, fingerprint, 0, make))
}

/// Checks that an image decodes, and returns whether it is more than a palette.
fn survey(fingerprint: u64, cache: &Cache, decode: impl Fn() -> Result<Vec<[u8; 4]>>) -> Result<bool> {
    let make = || Ok(vec![u8::from(is_detailed(&decode()?))]);
    Ok(cached(cache, "texture-survey-1", &[&fingerprint.to_le_bytes()], make)? == [1])
}

fn is_large(size: UVec2) -> bool {
    // GPUs take only whole blocks at the first level.
    size.element_product() > SMALL && size.x.is_multiple_of(4) && size.y.is_multiple_of(4)
}

fn is_detailed(pixels: &[[u8; 4]]) -> bool {
    let mut colors = BTreeSet::new();
    let has_many = pixels.chunk_by(|a, b| a == b).any(|run| colors.insert(run[0]) && colors.len() > PALETTE);
    // A grey map never has many colours, but it has more than a few.
    has_many || colors.len() > 16 && colors.iter().all(|&[r, g, b, _]| r == g && g == b)
}

/// Returns the deferred image of each file that is to be compressed.
pub fn defer_linked<'a>(
    paths: impl Iterator<Item = &'a Path>,
    builder: &Builder,
) -> Vec<Option<Handle<Image>>> {
    let may_compress = |path: &Path| {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        !matches!(extension.to_str(), Some("ase" | "aseprite" | "dds" | "ktx2"))
    };
    let files: Vec<Option<Handle<TextureFile>>> =
        paths.map(|path| may_compress(path).then(|| builder.load(path))).collect();
    files.into_iter().map(|file| builder.get(file?).0).collect()
}

/// Compresses the deferred images of a model's materials, or decodes those that must stay exact.
pub fn compress_maps<'a>(materials: impl Iterator<Item = &'a mut Material>, builder: &mut Builder) -> Result {
    // A usage of `None` needs the exact pixels.
    let mut own = BTreeMap::<_, (Handle<Image>, BTreeSet<Option<Usage>>)>::new();
    let mut linked = Vec::new();
    for (texture, usage) in materials.flat_map(Material::maps_mut) {
        let Some(texture) = texture else { continue };
        let (handle, image) = (texture.image, builder.get(texture.image));
        if image.fingerprint().is_none() || image.has_blocks() {
            continue;
        }
        let is_smooth = matches!(texture.sampler.filter, Filter::Linear | Filter::LinearWithoutMipmaps);
        let usage = is_smooth.then_some(usage);
        match load_linked(handle, usage, builder) {
            Some(wait) => linked.push((texture, wait)),
            None => _ = own.entry(handle.id()).or_insert((handle, BTreeSet::new())).1.insert(usage),
        }
    }
    let start = |(handle, usages): (Handle<Image>, BTreeSet<Option<Usage>>)| {
        let (image, cache, jobs) = (builder.get(handle), builder.cache().clone(), builder.jobs().clone());
        let finish = move |_: &_| match usages.into_iter().collect::<Option<Vec<_>>>() {
            Some(usages) => compress(&image, &usages, &cache, &jobs),
            None => image.decoded().into_owned(),
        };
        (handle, builder.jobs().spawn(finish))
    };
    // The workers start with the first task, so this thread starts with the last.
    let tasks: Vec<_> = own.into_values().map(start).collect();
    for (handle, task) in tasks.into_iter().rev() {
        builder.replace(handle, task.retrieve()?);
    }
    for (texture, wait) in linked.into_iter().rev() {
        texture.image = wait(builder);
    }
    Ok(())
}

type Wait = Box<dyn FnOnce(&Builder) -> Handle<Image>>;

/// Starts loading a deferred image's file in its final form. Gives `None` if the image is a part of the model.
fn load_linked(image: Handle<Image>, usage: Option<Usage>, builder: &Builder) -> Option<Wait> {
    fn compressed<const USAGE: usize>(image: Handle<Image>, builder: &Builder) -> Option<Wait> {
        let file = builder.load_file_of(image, CompressedTexture::<USAGE>::from_disk)?;
        Some(Box::new(move |builder| builder.get(file).0))
    }
    match usage {
        Some(Usage::Opaque) => compressed::<0>(image, builder),
        Some(Usage::Data) => compressed::<1>(image, builder),
        Some(_) => compressed::<2>(image, builder),
        None => {
            let exact = builder.load_file_of(image, Image::from_disk)?;
            Some(Box::new(move |builder| {
                builder.get(exact);
                exact
            }))
        }
    }
}

fn compress(image: &Image, usages: &[Usage], cache: &Cache, jobs: &Jobs) -> Image {
    let mut compressed = image.clone();
    for &usage in usages {
        if compressed.blocks(usage).is_some() {
            continue;
        }
        let key = [&image.fingerprint().unwrap_or_default().to_le_bytes()[..], &[usage as u8]].concat();
        // Each of the two results decodes the image only if the cache lacks it, and they share that work.
        let decoded = OnceCell::new();
        let pixels = || &**decoded.get_or_init(|| image.decoded());
        let check_alpha = || vec![u8::from(pixels().pixels().iter().all(|pixel| pixel[3] == 255))];
        let is_opaque = usage.is_srgb() && cache.get_or_make("bc7-opaque-1", &[&key], check_alpha) == [1];
        let is_cached = || cache.holds(BLOCKS, &[&key]);
        let made =
            (!is_cached()).then(|| cache.get_or_make(BLOCKS, &[&key], || encode(pixels(), usage, jobs)));
        let made = made.filter(|_| !is_cached());

        let (source, cache, jobs) = (image.clone(), cache.clone(), jobs.clone());
        let read = move || cache.get_or_make(BLOCKS, &[&key], || encode(&source.decoded(), usage, &jobs));
        let usages = if is_opaque { vec![Usage::Opaque, Usage::TranslucentMap] } else { vec![usage] };
        let shape = (BlockFormat::Bc7, level_count(image.size()));
        compressed = compressed.with_blocks(match made {
            Some(bytes) => Blocks::new(shape, usages, bytes, read),
            None => Blocks::cached(shape, usages, read),
        });
    }
    compressed
}

/// Returns the blocks of all levels.
fn encode(image: &Image, usage: Usage, jobs: &Jobs) -> Vec<u8> {
    let mut blocks = Vec::new();
    encoder::append_mipmaps(image, (usage, 0), BlockFormat::Bc7, jobs, &mut blocks);
    blocks
}

/// A file that a model names as a texture, with its deferred image if it is to be compressed.
///
/// The file's own `Image` is a different asset, so that sprites always show exact pixels.
struct TextureFile(Option<Handle<Image>>);

impl Asset for TextureFile {
    const IS_COSMETIC: bool = true;

    fn placeholder(_: &mut Builder) -> Self {
        Self(None)
    }
}

impl FromFile for TextureFile {
    fn from_file(bytes: &[u8], builder: &mut Builder) -> Result<Self> {
        Ok(Self(defer_file(bytes, builder.cache())?.map(|image| builder.add_named("texture", image))))
    }
}

/// A file's texture, compressed for one of [`USAGES`]. All models that use it in that way share it.
struct CompressedTexture<const USAGE: usize>(Handle<Image>);

const USAGES: [(Usage, &str); 3] =
    [(Usage::Opaque, "color"), (Usage::Data, "data"), (Usage::TranslucentMap, "color and alpha")];

impl<const USAGE: usize> Asset for CompressedTexture<USAGE> {
    const IS_COSMETIC: bool = true;

    fn placeholder(builder: &mut Builder) -> Self {
        let image = Image::placeholder(builder);
        Self(builder.add_named(USAGES[USAGE].1, image))
    }
}

impl<const USAGE: usize> FromFile for CompressedTexture<USAGE> {
    fn from_file(bytes: &[u8], builder: &mut Builder) -> Result<Self> {
        let (usage, name) = USAGES[USAGE];
        let file = builder.load::<TextureFile>(builder.path().file_name().unwrap_or_default());
        let deferred: Option<Arc<Image>> = builder.get(file).0.map(|image| builder.get(image));
        let image = match deferred {
            Some(image) => compress(&image, &[usage], builder.cache(), builder.jobs()),
            // The file has changed since a model chose to compress it.
            None => decode_as_stored(bytes)?,
        };
        Ok(Self(builder.add_named(name, image)))
    }
}

/// Lets a save hold the handles of compressed textures.
pub fn register(assets: &Assets) {
    assets.register_file::<TextureFile>();
    assets.register_file::<CompressedTexture<0>>();
    assets.register_file::<CompressedTexture<1>>();
    assets.register_file::<CompressedTexture<2>>();
}
