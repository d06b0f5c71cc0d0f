use fusee_assets::{Image, Panorama};
use fusee_import::{ImageFile, LoadFile};
use fusee_math::{Color, uvec2};
use image::ImageFormat;
use serde_json::json;

use crate::support::*;

fn error(bytes: &[u8]) -> String {
    Image::decode(bytes).map(|image| image.size()).unwrap_err().to_string()
}

#[test]
fn a_saved_picture_is_read_back() {
    let folder = Folder::new();
    let image = Image::from_fn(3, 2, |x, y| Color::from_srgb8([x as u8, y as u8, 200, 100]));
    image.save(folder.root.path().join("saved.png")).unwrap();
    assert_eq!(*folder.assets.get(folder.assets.load::<Image>("saved.png")), image);
}

#[test]
fn a_truncated_picture_is_refused() {
    // A PNG's pixels are whole before its last chunks and checksums.
    for (format, spare) in [(ImageFormat::Png, 24), (ImageFormat::Jpeg, 0)] {
        let bytes = picture(format);
        assert_eq!(Image::decode(&bytes).unwrap().size(), uvec2(32, 16));
        (0..bytes.len() - spare).for_each(|length| _ = error(&bytes[..length]));
        assert!(error(&bytes[..bytes.len() - 30]).contains("cut short"));
    }
}

#[test]
fn only_a_jpegs_own_end_marker_counts() {
    let jpeg = picture(ImageFormat::Jpeg);
    let with_trailer = [&jpeg[..], b"a video \xff\xda follows"].concat();
    assert_eq!(Image::decode(&with_trailer).unwrap(), Image::decode(&jpeg).unwrap());
    let end_in_a_comment = [&jpeg[..2], b"\xff\xfe\0\x04\xff\xd9", &jpeg[2..jpeg.len() - 10]].concat();
    assert!(error(&end_in_a_comment).contains("cut short"));
}

#[test]
fn a_huge_declared_size_is_refused() {
    let mut jpeg = picture(ImageFormat::Jpeg);
    let size_field = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap() + 5;
    for (side, words) in
        [(60_000_u16, "over the limit of 16384"), (16_000, "cut short for a picture of 16000x16000")]
    {
        jpeg[size_field..][..4].copy_from_slice([side.to_be_bytes(); 2].as_flattened());
        assert!(error(&jpeg).contains(words), "{}", error(&jpeg));
    }
}

#[test]
fn another_kind_of_file_is_named() {
    for bytes in [&b""[..], b"plain text", b"II*\0"] {
        assert!(error(bytes).contains("save it as PNG or JPEG"));
    }
}

#[test]
fn bmp_and_tga_pictures_are_read_with_their_rows_in_order() {
    let rows = [[0, 0, 255, 0, 255, 0], [255, 0, 0, 9, 9, 9]];
    let tga = [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 24, 0][..], &rows[0], &rows[1]].concat();
    let header = [70_u32, 0, 54, 40, 2, 2, 24 << 16 | 1, 0, 0, 0, 0, 0, 0].map(u32::to_le_bytes);
    let bmp = [b"BM", header.as_flattened(), &rows[0], &[0; 2], &rows[1], &[0; 2]].concat();
    for bytes in [tga, bmp] {
        let expected = [[0, 0, 255, 255], [9, 9, 9, 255], [255, 0, 0, 255], [0, 255, 0, 255]];
        assert_eq!(Image::decode(&bytes).unwrap().pixels(), expected);
        assert!(error(&bytes[..bytes.len() - 5]).contains("cut short"));
    }
}

#[test]
fn exif_turns_a_picture_by_itself_but_no_texture() {
    let stored = Image::decode(&picture(ImageFormat::Jpeg)).unwrap();
    for orientation in 2..=8 {
        let (folder, jpeg) = (Folder::new(), oriented_jpeg(orientation));
        folder.write("a.jpg", &jpeg);
        folder.write("a.mtl", "newmtl a\nmap_Kd a.jpg");
        for opened in [
            folder.open("linked.glb", Gltf::textured(json!({"uri": "a.jpg"})).glb()),
            folder.open("embedded.glb", Gltf::textured(json!({"uri": data_uri(&jpeg)})).glb()),
            folder.open("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"),
        ] {
            let texture = opened.without_faults().material(0).color_texture.unwrap();
            assert!(*folder.assets.get(texture.image) == stored, "{orientation}");
        }
        let alone = folder.assets.get(folder.assets.load::<Image>("a.jpg"));
        let size = if orientation > 4 { uvec2(16, 32) } else { uvec2(32, 16) };
        assert!(*alone != stored && alone.size() == size && alone.stored_size() == stored.size());
    }
}

#[test]
fn a_radiance_file_may_name_any_writer() {
    let file = |writer: &str| {
        let header = format!("#?{writer}\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n");
        [header.as_bytes(), &[128, 0, 0, 129, 0, 128, 0, 131]].concat()
    };
    assert_eq!(Image::decode(&file("RGBE")).unwrap().pixels(), [[255, 0, 0, 255], [0, 255, 0, 255]]);
    let load = |writer| Folder::new().try_load::<Panorama>(writer, file(writer)).unwrap();
    assert_eq!(load("RADIANCE"), load("RGBE"));
}
