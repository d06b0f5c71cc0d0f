//! Textures of the newer formats on models.

use fusee_assets::texels::Usage;
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::json;

use super::writers::*;
use crate::support::*;

#[test]
fn gltf_prefers_the_image_of_an_extension() {
    for (name, bytes) in [
        ("EXT_texture_webp", encoded(RgbaImage::from_pixel(4, 4, Rgba([9, 9, 9, 255])), ImageFormat::WebP)),
        ("KHR_texture_basisu", Ktx2::of([4, 4], 0, &uastc([9, 9, 9, 255])).bytes()),
        ("MSFT_texture_dds", dx10([4, 4], 98, 1, &bc7([9, 9, 9, 255]))),
    ] {
        for (uri, fallback) in [(data_uri(&bytes), Some(0)), ("other".into(), None)] {
            let mut gltf = Gltf::textured(json!({"uri": data_uri(&png_row(&[[1; 4]]))}));
            gltf.push("images", json!({"uri": uri}));
            gltf.json["textures"][0] = json!({"source": fallback, "extensions": {name: {"source": 1}}});
            gltf.json[if fallback.is_some() { "extensionsUsed" } else { "extensionsRequired" }] =
                json!([name]);
            let opened = Folder::with("other", &bytes).open("a.glb", gltf.glb()).without_faults();
            let texture = opened.material(0).color_texture;
            let is_compressed = opened.assets.get(texture.unwrap().image).blocks(Usage::Opaque).is_some();
            assert_eq!(
                (opened.channel(texture, 0), is_compressed),
                (vec![9; 16], name != "EXT_texture_webp")
            );
        }
    }
}

#[test]
fn an_obj_keeps_its_dds_textures_compressed() {
    let folder = Folder::with("a.mtl", "newmtl a\nmap_Kd a.dds\nmap_d a.dds\nbump n.dds");
    folder.write("a.dds", four_cc([8, 4], b"DXT5", 1, &[bc4(0), BC1, bc4(255), BC1].concat()));
    folder.write("n.dds", four_cc([4, 4], b"ATI2", 1, &[bc4(128), bc4(120)].concat()));
    let obj = "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3";
    let material = folder.open("a.obj", obj).without_faults().material(0);
    assert_eq!(material.alpha, fusee_assets::Alpha::Mask(0.5));
    for (texture, usage) in
        [(material.color_texture, Usage::TranslucentMap), (material.normal_texture, Usage::Data)]
    {
        let image = folder.assets.get(texture.unwrap().image);
        assert!(image.blocks(usage).is_some() && !image.is_decoded());
    }
}
