use std::f32::consts::FRAC_PI_2;

use fusee_assets::{
    Alpha, Clearcoat, Filter, Image, Material, Sampler, Sheen, Specular, Texture, Transmission, Wrap,
};
use fusee_import::LoadFile;
use fusee_math::{Color, Vec2, uvec2, vec2};
use image::ImageFormat;
use serde_json::json;

use crate::support::*;

fn color_image(opened: &Opened) -> std::sync::Arc<Image> {
    opened.assets.get(opened.material(0).color_texture.unwrap().image)
}

#[test]
fn no_material_and_an_empty_one_are_rough_white_metal() {
    let mut gltf = Gltf::of(&TRIANGLE);
    let without = gltf.open();
    gltf.set_material(json!({}));
    for (opened, count) in [(without, 0), (gltf.open(), 1)] {
        assert_eq!(opened.model.materials.len(), count);
        assert_eq!(*opened.material(0), Material::metal(Color::WHITE, 1.0));
    }
}

#[test]
fn every_field_of_a_material_is_read() {
    let mut gltf = Gltf::textured(json!({}));
    gltf.json["images"][0]["bufferView"] = json!(gltf.view(&picture(ImageFormat::Png)));
    gltf.push("textures", json!({"source": 0, "sampler": 0}));
    gltf.json["samplers"] = json!([{"magFilter": 9728, "wrapS": 33071, "wrapT": 33648}]);
    gltf.json["extensionsRequired"] = json!(["KHR_materials_unlit", "KHR_lights_punctual"]);
    gltf.set_material(json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0.25, "roughnessFactor": 0.75,
            "baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1},
        },
        "normalTexture": {"index": 0, "scale": 2, "texCoord": 1},
        "occlusionTexture": {"index": 1, "strength": 0.5, "texCoord": 1},
        "emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "alphaCutoff": 0.3, "doubleSided": true,
        "emissiveTexture": {"index": 0},
        "extensions": {"KHR_materials_unlit": {}, "KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    }));
    let opened = gltf.open();
    let plain = Texture::from(opened.material(0).color_texture.unwrap().image);
    let sampled =
        Texture { sampler: Sampler { filter: Filter::Nearest, wrap: [Wrap::Clamp, Wrap::Mirror] }, ..plain };
    let expected = Material {
        color: Color::linear(0.1, 0.2, 0.3).alpha(0.4),
        color_texture: Some(plain),
        metallic: 0.25,
        roughness: 0.75,
        metallic_roughness_texture: Some(sampled),
        normal_texture: Some(Texture { uses_uv2: true, ..plain }),
        normal_scale: 2.0,
        occlusion_texture: Some(Texture { uses_uv2: true, ..sampled }),
        occlusion_strength: 0.5,
        emissive: Color::linear(4.0, 2.0, 0.0),
        emissive_texture: Some(plain),
        alpha: Alpha::Mask(0.3),
        double_sided: true,
        unlit: true,
        ..Material::default()
    };
    assert_eq!(*opened.material(0), expected);
    assert_eq!(color_image(&opened).pixel(3, 2), [24, 16, 0, 255]);
}

#[test]
fn a_texture_transform_scales_then_turns_then_moves() {
    let mut gltf = Gltf::textured(json!({"uri": data_uri(&picture(ImageFormat::Jpeg))}));
    gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = json!({"KHR_texture_transform": {"offset": [0, 1], "rotation": FRAC_PI_2, "scale": [0.5, 3], "texCoord": 1}});
    let texture = gltf.open().material(0).color_texture.unwrap();
    assert!(texture.uses_uv2);
    assert!(texture.transform.transform_point2(Vec2::ONE).abs_diff_eq(vec2(3.0, 0.5), 1e-5));
}

#[test]
fn specular_glossiness_is_converted_with_its_map() {
    let mut gltf = Gltf::textured(json!({"uri": data_uri(&picture(ImageFormat::Png))}));
    gltf.push("images", json!({"uri": data_uri(&png_row(&[[9, 9, 9, 255], [9, 9, 9, 51]]))}));
    gltf.push("textures", json!({"source": 1}));
    let mut glossy = json!({
        "diffuseFactor": [1, 0, 0, 1], "diffuseTexture": {"index": 0},
        "specularFactor": [0.9, 0.5, 0.04], "glossinessFactor": 0.75,
    });
    gltf.set_material(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}));
    let opened = gltf.open();
    let material = opened.material(0);
    assert_eq!(
        (material.color, material.metallic, material.roughness),
        (Color::linear(1.0, 0.0, 0.0), 0.0, 0.25)
    );
    assert_near(head_on_reflectance(&material), [0.9, 0.5, 0.04]);
    assert_eq!(color_image(&opened).size(), uvec2(32, 16));

    glossy["specularGlossinessTexture"] = json!({"index": 1});
    gltf.set_material(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}));
    let opened = gltf.open();
    let material = opened.material(0);
    assert_eq!(opened.channel(material.specular.color_texture, 0), [9, 9]);
    // 1 - 0.75 and 1 - 0.75 * 0.2.
    assert_eq!(
        (material.roughness, opened.channel(material.metallic_roughness_texture, 1)),
        (1.0, vec![64, 217])
    );
}

fn layered() -> Gltf {
    let mut gltf = Gltf::textured(json!({"uri": data_uri(&picture(ImageFormat::Png))}));
    gltf.attribute("TEXCOORD_1", "VEC2", F32, &[[0.0_f32, 0.0], [0.0, 1.0], [1.0, 0.0]]);
    gltf.push("images", json!({"uri": data_uri(&png_row(&[[1, 2, 3, 4]]))}));
    gltf.push("textures", json!({"source": 1}));
    let (old, new) = (json!({"index": 0}), json!({"index": 1}));
    gltf.json["materials"][0]["extensions"] = json!({
        "KHR_materials_ior": {"ior": 1.25},
        "KHR_materials_specular": {
            "specularFactor": 0.5, "specularTexture": old, "specularColorFactor": [2, 1, 0], "specularColorTexture": new,
        },
        "KHR_materials_clearcoat": {
            "clearcoatFactor": 0.1, "clearcoatTexture": old, "clearcoatRoughnessFactor": 0.2,
            "clearcoatRoughnessTexture": new, "clearcoatNormalTexture": {"index": 1, "texCoord": 1, "scale": 3},
        },
        "KHR_materials_sheen": {
            "sheenColorFactor": [0, 1, 0], "sheenColorTexture": old, "sheenRoughnessFactor": 0.3, "sheenRoughnessTexture": new,
        },
        "KHR_materials_transmission": {"transmissionFactor": 0.4, "transmissionTexture": old},
        "KHR_materials_volume": {
            "thicknessFactor": 7, "thicknessTexture": new, "attenuationDistance": 0.5, "attenuationColor": [1, 0.5, 0.25],
        },
    });
    gltf
}

#[test]
fn every_field_of_the_layers_is_read() {
    let opened = layered().open();
    let Material { color_texture: old, specular, clearcoat, sheen, transmission, .. } = *opened.material(0);
    let new = specular.color_texture;
    assert_eq!(opened.channel(new, 3), [4]);
    let color = Color::linear(2.0, 1.0, 0.0);
    assert_eq!(specular, Specular { ior: 1.25, strength: 0.5, texture: old, color, color_texture: new });
    let normal_texture = new.map(|texture| Texture { uses_uv2: true, ..texture });
    let varnish = Clearcoat { texture: old, roughness_texture: new, ..Clearcoat::new(0.1, 0.2) };
    assert_eq!(clearcoat, Clearcoat { normal_texture, normal_scale: 3.0, ..varnish });
    let color = Color::linear(0.0, 1.0, 0.0);
    assert_eq!(sheen, Sheen { color, color_texture: old, roughness: 0.3, roughness_texture: new });
    let glass = Transmission { texture: old, thickness_texture: new, ..Transmission::new(0.4, 7.0) };
    assert_eq!(
        transmission,
        Transmission { absorbed_to: Color::linear(1.0, 0.5, 0.25), absorbed_over: 0.5, ..glass }
    );
    // The clear coat's u rises along +Y.
    assert_near(opened.mesh(0).vertices[0].tangent.truncate(), [0.0, 1.0, 0.0]);
}

#[test]
fn empty_layers_change_nothing() {
    let mut gltf = Gltf::of(&TRIANGLE);
    gltf.set_material(json!({"extensions": {}}));
    for name in ["ior", "specular", "clearcoat", "sheen", "transmission", "volume"] {
        gltf.json["materials"][0]["extensions"][format!("KHR_materials_{name}")] = json!({});
    }
    assert_eq!(*gltf.open().material(0), Material::metal(Color::WHITE, 1.0));
}

#[test]
fn the_images_of_layers_leave_the_numbers_of_other_parts_alone() {
    let mut plain = layered();
    plain.json["materials"][0]["extensions"] = json!({});
    let [plain, layered] = [plain, layered()].map(|gltf| gltf.open().model.parts[0]);
    assert_eq!((plain.mesh, plain.material), (layered.mesh, layered.material));
}

#[test]
fn mipmaps_are_left_out_where_the_sampler_says_so() {
    let mut gltf = Gltf::textured(json!({"uri": data_uri(&picture(ImageFormat::Png))}));
    gltf.json["textures"][0]["sampler"] = json!(0);
    for (near, far, filter) in [
        (9728, 9728, Filter::NearestWithoutMipmaps),
        (9729, 9729, Filter::LinearWithoutMipmaps),
        (9728, 9984, Filter::Nearest),
        (9729, 9986, Filter::Linear),
    ] {
        gltf.json["samplers"] = json!([{"magFilter": near, "minFilter": far}]);
        assert_eq!(gltf.open().material(0).color_texture.unwrap().sampler.filter, filter);
    }
}

#[test]
fn external_images_are_shared_and_ready_and_unused_ones_are_not_read() {
    let folder = Folder::with("art/é skin.png", picture(ImageFormat::Png));
    let mut gltf = Gltf::textured(json!({"uri": "%C3%A9%20skin.png"}));
    gltf.push("images", json!({"uri": "unused.png"}));
    for name in ["art/one.glb", "art/two.glb"] {
        let image = folder.open(name, gltf.glb()).without_faults().material(0).color_texture.unwrap().image;
        assert!(folder.assets.is_ready(image.id().source));
        assert_eq!(image, folder.assets.load("art/é skin.png"));
    }
}

#[test]
fn a_bad_image_is_one_fault_and_a_placeholder() {
    let png = picture(ImageFormat::Png);
    let cases = [
        (json!({"uri": "gone.png"}), "hero.glb: image \"gone.png\" not found beside it"),
        (json!({"uri": "cut.png"}), "cut.png: the picture is damaged or cut short"),
        (json!({"uri": "."}), "not a regular file"),
        (json!({"uri": "https://example.invalid/skin.png"}), "not a relative path"),
        (json!({"uri": data_uri(&png[..png.len() / 2])}), "image 0: the picture is damaged or cut short"),
        (json!({"uri": "data:image/png;base64,!"}), "image 0 has a broken data URI"),
        (json!({"bufferView": 0}), "image 0: not a picture"),
        (json!({"bufferView": 9}), "image 0: buffer view 9"),
        (json!({}), "image 0 has neither"),
    ];
    for (image, words) in cases {
        let folder = Folder::with("cut.png", &png[..png.len() / 2]);
        let mut gltf = Gltf::textured(image);
        gltf.json["materials"][0]["emissiveTexture"] = json!({"index": 0});
        let opened = folder.open("hero.glb", gltf.glb());
        assert_eq!((opened.model.triangles, color_image(&opened).pixel(0, 0)), (1, [255, 0, 255, 255]));
        assert_one_fault(&folder.assets, words);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_image_in_another_letter_case_is_pointed_out() {
    let folder = Folder::with("Skin.PNG", picture(ImageFormat::Png));
    folder.open("hero.glb", Gltf::textured(json!({"uri": "skin.png"})).glb());
    let message = r#"hero.glb: image "skin.png" not found beside it (there is "Skin.PNG"; letter case matters on this system)"#;
    assert_one_fault(&folder.assets, message);
}

#[test]
fn anisotropy_iridescence_dispersion_and_diffuse_transmission_are_read() {
    let mut gltf = Gltf::textured(json!({}));
    gltf.json["images"][0]["bufferView"] = json!(gltf.view(&picture(ImageFormat::Png)));
    let extensions = json!({
        "KHR_materials_anisotropy": {"anisotropyStrength": 0.6, "anisotropyRotation": 1.5, "anisotropyTexture": {"index": 0}},
        "KHR_materials_iridescence": {"iridescenceFactor": 0.5, "iridescenceIor": 1.8, "iridescenceThicknessMaximum": 900, "iridescenceThicknessTexture": {"index": 0}},
        "KHR_materials_dispersion": {"dispersion": 0.36},
        "KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.25, "diffuseTransmissionColorFactor": [0, 1, 0]},
    });
    gltf.json["extensionsRequired"] = extensions.as_object().unwrap().keys().cloned().collect();
    gltf.set_material(json!({"extensions": extensions}));
    let Material { anisotropy, iridescence, dispersion, diffuse_transmission, .. } = *gltf.open().material(0);
    assert_eq!((anisotropy.strength, anisotropy.rotation, dispersion), (0.6, 1.5, 0.36));
    assert_eq!((iridescence.strength, iridescence.ior, iridescence.thickness), (0.5, 1.8, [100.0, 900.0]));
    assert_eq!(
        (diffuse_transmission.strength, diffuse_transmission.color),
        (0.25, Color::linear(0.0, 1.0, 0.0))
    );
    assert!(
        anisotropy.texture.is_some()
            && iridescence.thickness_texture.is_some()
            && iridescence.texture.is_none()
    );
}
