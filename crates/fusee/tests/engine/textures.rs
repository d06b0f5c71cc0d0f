//! Compressed textures on the GPU, and on a GPU without the BC formats.

use std::fs;

use fusee::{prelude::*, render::RenderOptions};

use crate::studio::{Studio, assert_near, differing, from_the_front, unlit};

const RED: [u8; 8] = [0x00, 0xf8, 0x00, 0xf8, 0, 0, 0, 0];
const GREEN: [u8; 8] = [0xe0, 0x07, 0xe0, 0x07, 0, 0, 0, 0];
const WHITE: [u8; 8] = [0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0];

/// Half a block of BC3 or BC5, with one value.
fn channel(value: u8) -> [u8; 8] {
    [value, value, 0, 0, 0, 0, 0, 0]
}

fn dds(
    studio: &Studio,
    [width, height]: [u32; 2],
    code: &[u8; 4],
    levels: u32,
    blocks: &[[u8; 8]],
) -> Handle<Image> {
    let format = [32, 4, u32::from_le_bytes(*code)];
    let header = [&[124, 0x2_1007, height, width, 0, 0, levels][..], &[0; 11], &format, &[0; 10]].concat();
    let header: Vec<u8> = header.into_iter().flat_map(u32::to_le_bytes).collect();
    fs::write(studio.file("a.dds"), [b"DDS ", &header[..], blocks.as_flattened()].concat()).unwrap();
    studio.assets.load("a.dds")
}

/// A studio that keeps textures compressed, and one that must decode them.
fn studios(side: u32) -> [Studio; 2] {
    [Some(true), Some(false)].map(|compressed_textures| {
        let mut studio = Studio::new(side, side, false);
        let options =
            RenderOptions { compressed_textures, msaa: false, shadow_size: 0, ..crate::studio::options() };
        studio.renderer.set_options(options).unwrap();
        studio
    })
}

fn quad(studio: &mut Studio, material: Material) -> Image {
    let (mesh, material) = (studio.assets.add(Mesh::quad(Vec2::ONE)), studio.assets.add(material));
    studio.dark_stage(&from_the_front(1.0), |stage| {
        stage.sun(Sun::along(vec3(-1.0, 0.0, -1.0)));
        stage.mesh(mesh, material, Vec3::ZERO);
    })
}

#[test]
fn a_file_stays_compressed_and_shows_its_own_mipmaps() {
    let [compressed, decoded] = studios(64).map(|mut studio| {
        let blocks = [vec![RED; 64 * 64], vec![GREEN; 32 * 32 + 16 * 16 + 8 * 8]].concat();
        let image = dds(&studio, [256, 256], b"DXT1", 4, &blocks);
        let pixel = quad(&mut studio, unlit(Material::textured(image))).pixel(32, 32);
        (pixel, studio.renderer.counts().resident_bytes)
    });
    assert_eq!([compressed.0, decoded.0], [[0, 255, 0, 255], [255, 0, 0, 255]]);
    assert_eq!(decoded.1 - compressed.1, (4_u64.pow(9) - 1) / 3 * 4 - (4096 + 1024 + 256 + 64) * 8);
}

#[test]
fn hidden_colours_leave_no_fringe_and_show_on_an_opaque_material() {
    for mut studio in studios(64) {
        let image = dds(&studio, [8, 4], b"DXT5", 1, &[channel(255), RED, channel(0), WHITE]);
        let textured = unlit(Material::textured(image));
        let [masked, blended] = [Alpha::Mask(0.1), Alpha::Blend]
            .map(|alpha| quad(&mut studio, Material { alpha, ..textured.clone() }));
        let sprite = studio.picture(|frame| _ = frame.canvas().sprite(image, Vec2::ZERO));
        for picture in [masked, blended, sprite] {
            let reds: Vec<_> = picture.pixels().iter().filter(|pixel| pixel[0] > 100).collect();
            assert!(!reds.is_empty() && reds.iter().all(|pixel| pixel[1] < 60), "{reds:?}");
        }
        assert_near(quad(&mut studio, textured).pixel(48, 32), Color::WHITE, 0);
    }
}

#[test]
fn a_normal_map_with_two_channels_tilts_as_one_with_three() {
    for mut studio in studios(8) {
        // The normal (0.6, 0, 0.8).
        let two = dds(&studio, [4, 4], b"ATI2", 1, &[channel(204), channel(128)]);
        let three = studio.assets.add(Image::from_fn(1, 1, |_, _| Color::from_srgb8([204, 128, 230, 255])));
        let [two, three, flat] = [Some(two), Some(three), None].map(|image| {
            let normal_texture = image.map(Into::into);
            quad(&mut studio, Material { normal_texture, ..Material::new(Color::linear(0.1, 0.1, 0.1)) })
        });
        assert!(differing(&two, &three, 1) == 0 && differing(&two, &flat, 4) == 64);
    }
}

#[test]
fn a_side_that_is_no_multiple_of_four_is_drawn_whole() {
    for mut studio in studios(60) {
        let image = dds(&studio, [6, 3], b"DXT1", 1, &[RED, GREEN]);
        let picture = quad(&mut studio, unlit(Material::textured(image)));
        assert_eq!([picture.pixel(30, 30), picture.pixel(50, 30)], [[255, 0, 0, 255], [0, 255, 0, 255]]);
    }
}

#[test]
fn a_models_compressed_texture_looks_like_its_file_even_when_it_is_uploaded_again() {
    let source = Image::from_fn(320, 256, |x, y| Color::srgb(x as f32 / 320.0, y as f32 / 256.0, 0.5));
    let [mut studio, mut decoding] = studios(128);
    let draw = |studio: &mut Studio| {
        source.save(studio.file("a.png")).unwrap();
        fs::write(studio.file("a.mtl"), "newmtl a\nmap_Kd a.png").unwrap();
        fs::write(studio.file("a.obj"), "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")
            .unwrap();
        let model = studio.assets.get(studio.assets.load::<Model>("a.obj"));
        let image = studio.assets.get(model.materials[0]).color_texture.unwrap().image;
        (quad(studio, unlit(Material::textured(image))), studio.renderer.counts().resident_bytes)
    };
    let ((compressed, few), (exact, many)) = (draw(&mut studio), draw(&mut decoding));
    assert!(differing(&compressed, &exact, 3) == 0 && few * 3 < many, "{few} and {many} bytes");
    std::mem::swap(&mut studio.renderer, &mut studios(1)[0].renderer);
    assert_eq!(differing(&draw(&mut studio).0, &compressed, 0), 0);
}

#[test]
fn a_live_frame_leaves_decoding_to_a_job() {
    let ([_, mut studio], workers) = (studios(4), fusee::jobs::Workers::start(1).unwrap());
    let image = dds(&studio, [4, 4], b"DXT1", 1, &[RED]);
    studio.assets.get(image);
    (studio.frame.waits_for_assets, studio.frame.jobs) = (false, workers.jobs().clone());
    let (release, released) = std::sync::mpsc::channel::<()>();
    workers.jobs().spawn(move |_| released.recv());
    let mut shows = || {
        studio.picture(|frame| _ = frame.canvas().sprite(image, Vec2::ZERO)).pixel(2, 2) == [255, 0, 0, 255]
    };
    assert!(!shows());
    drop(release);
    assert!((0..10_000).any(|_| shows()));
}
