//! The cargo feature `texture-compression`.

use std::{fs, sync::Arc};

use fusee_assets::{Assets, Image, texels::Usage};
use fusee_import::{ImageFile, LoadFile};
use fusee_jobs::{Jobs, Workers};
use fusee_math::{Color, Noise, vec2};
use serde_json::json;

use super::decibels;
use crate::support::*;

fn clouds(width: u32, height: u32) -> Image {
    let noises = [1, 2].map(|seed| Noise::new(seed).frequency(1.0 / 40.0).octaves(3));
    Image::from_fn(width, height, |x, y| {
        let [light, tint] = [0, 1].map(|index| noises[index].at(vec2(x as f32, y as f32)));
        Color::srgb(0.5 + 0.3 * light + 0.1 * tint, 0.5 + 0.3 * light, 0.4 + 0.2 * light - 0.1 * tint)
    })
}

fn color_image(opened: &Opened) -> Arc<Image> {
    opened.assets.get(opened.material(0).color_texture.unwrap().image)
}

#[test]
fn a_large_texture_is_compressed_alike_with_any_cache_and_keeps_its_exact_pixels() {
    let (source, workers) = (clouds(320, 256), Workers::start(2).unwrap());
    let folder = Folder::with("a.png", source.to_png().unwrap());
    folder.write("linked.glb", Gltf::textured(json!({"uri": "a.png"})).glb());
    folder.write("embedded.glb", Gltf::textured(json!({"uri": data_uri(&source.to_png().unwrap())})).glb());
    let cache = folder.root.path().join("cache");
    let mut results = Vec::new();
    for (name, jobs, cache) in [
        ("linked.glb", Jobs::default(), None),
        ("embedded.glb", workers.jobs().clone(), Some(cache.clone())),
        ("linked.glb", workers.jobs().clone(), Some(cache.clone())),
    ] {
        let is_cached = cache.is_some();
        let assets = Assets::with_cache(folder.root.path(), jobs, cache);
        let image = color_image(&Opened::new(&assets, name).without_faults());
        let blocks = image.blocks(Usage::Opaque).unwrap();
        results.push(blocks.take());
        assert!(blocks.levels == 9 && blocks.is_ready() == is_cached && !image.is_decoded());
        assert!(*image == source && image.blocks(Usage::Translucent).is_none());
        assert!(!assets.get(assets.load::<Image>("a.png")).has_blocks());
    }
    assert!(results.iter().all(|blocks| *blocks == results[0]));
    assert!(decibels(&results[0], &source) > 45.0);
    // Both models found the same survey, the same opacity and the same blocks.
    assert_eq!(fs::read_dir(cache).unwrap().count(), 3);
}

#[test]
fn small_nearest_and_palette_textures_stay_exact() {
    let palette = Image::from_fn(512, 256, |x, y| Color::from_srgb8([x as u8 / 32, y as u8 / 32, 9, 255]));
    for (source, filter) in
        [(clouds(256, 256), 9729), (clouds(322, 256), 9729), (palette, 9729), (clouds(320, 256), 9728)]
    {
        let png = source.to_png().unwrap();
        for uri in [data_uri(&png), "a.png".into()] {
            let mut gltf = Gltf::textured(json!({"uri": uri}));
            gltf.json["samplers"] = json!([{"magFilter": filter}]);
            gltf.json["textures"][0]["sampler"] = json!(0);
            let image = color_image(&Folder::with("a.png", &png).open("a.glb", gltf.glb()).without_faults());
            assert!(!image.has_blocks() && image.is_decoded() && *image == source);
        }
    }
}

#[test]
fn maps_that_are_packed_together_are_compressed() {
    let source = clouds(320, 256);
    let folder = Folder::with("a.mtl", "newmtl a\nmap_Kd a.png\nmap_d opacity.png");
    folder.write("a.png", source.to_png().unwrap());
    folder.write("opacity.png", png_row(&[[255; 4], [0, 0, 0, 255]]));
    let obj = "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
    let image = color_image(&folder.open("a.obj", obj).without_faults());
    assert!(image.blocks(Usage::TranslucentMap).is_some() && !image.is_decoded());
    let [r, g, b, _] = source.pixel(300, 9);
    assert_eq!([image.pixel(9, 9), image.pixel(300, 9)], [source.pixel(9, 9), [r, g, b, 0]]);
}

#[test]
fn a_large_texture_that_does_not_decode_is_reported() {
    let mut png = clouds(320, 256).to_png().unwrap();
    png[100..2000].fill(0xff);
    for uri in [data_uri(&png), "a.png".into()] {
        let opened = Folder::with("a.png", &png).open("a.glb", Gltf::textured(json!({"uri": uri})).glb());
        assert_one_fault(&opened.assets, "damaged");
    }
}

#[test]
fn a_changed_texture_is_compressed_again_and_a_broken_one_leaves_the_last() {
    let folder = Folder::with("a.png", clouds(320, 256).to_png().unwrap());
    let opened = folder.open("a.glb", Gltf::textured(json!({"uri": "a.png"})).glb());
    let changed = clouds(384, 256).to_png().unwrap();
    for (bytes, faults) in [(&changed[..], 0), (&changed[..5000], 1)] {
        folder.write("a.png", bytes);
        folder.assets.rebuild_changed();
        folder.assets.swap_rebuilt();
        let image = color_image(&opened);
        assert_eq!((image.size().x, image.has_blocks(), folder.assets.faults().len()), (384, true, faults));
    }
}

#[cfg(feature = "meshopt")]
#[test]
fn bistros_textures_lose_little() {
    let Some(data) = std::env::var_os("FUSEE_TEST_DATA") else {
        return eprintln!("Bistro is left out, since FUSEE_TEST_DATA is not set");
    };
    if effort(0, 1) == 0 {
        return eprintln!("Bistro is left out, since FUSEE_FULL_TESTS is not set");
    }
    let opened = Opened::new(&Assets::new(data, Jobs::default()), "scenes/bistro/Bistro.glb");
    let maps =
        opened.model.materials.iter().filter_map(|&material| opened.assets.get(material).color_texture);
    let images = maps.map(|map| opened.assets.get(map.image));
    let mut found: Vec<_> =
        images.filter_map(|image| Some(decibels(&image.blocks(Usage::Opaque)?.take(), &image))).collect();
    found.sort_by(f64::total_cmp);
    eprintln!(
        "{} textures: at worst {:.1} dB, median {:.1} dB",
        found.len(),
        found[0],
        found[found.len() / 2]
    );
    assert!(found.len() > 40 && found[0] > 38.0);
}
