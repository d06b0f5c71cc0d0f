//! DDS and KTX2 files.

use std::{path::PathBuf, sync::Arc};

use fusee_assets::{
    Image, Panorama,
    texels::{BlockFormat, Usage},
};
use fusee_import::ImageFile;
use fusee_math::{Random, uvec2};

use super::{decibels, error, writers::*};
use crate::support::*;

fn load(bytes: &[u8]) -> Arc<Image> {
    Folder::new().try_load("texture", bytes).unwrap()
}

fn first_column(bytes: &[u8]) -> Vec<[u8; 4]> {
    let image = load(bytes);
    assert_eq!(*image, Image::decode(bytes).unwrap());
    (0..image.size().y).map(|y| image.pixel(0, y)).collect()
}

#[test]
fn each_block_format_gives_the_colours_of_its_specification() {
    let with_alpha = |alpha| BC1_ROWS.map(|[r, g, b, _]| [r, g, b, alpha]);
    let cases: [(&[u8; 4], u32, u32, Vec<u8>, _); 7] = [
        (b"DXT1", 71, 133, BC1.into(), BC1_ROWS),
        (b"DXT3", 74, 135, [[0x33; 8], BC1].concat(), with_alpha(0x33)),
        (b"DXT5", 77, 137, [bc4(90), BC1].concat(), with_alpha(90)),
        (b"ATI1", 80, 139, bc4(90).into(), [[90, 90, 90, 255]; 4]),
        (b"BC4S", 81, 140, bc4(0).into(), [[128, 128, 128, 255]; 4]),
        (b"ATI2", 83, 141, [bc4(90), bc4(200)].concat(), [[90, 200, 0, 255]; 4]),
        (b"BC5S", 84, 142, [bc4(127), bc4(-64_i8 as u8)].concat(), [[255, 64, 0, 255]; 4]),
    ];
    for (code, dxgi, vulkan, block, rows) in cases {
        let ktx2 = Ktx2::of([4, 4], vulkan, &block);
        let files = [four_cc([4, 4], code, 1, &block), dx10([4, 4], dxgi, 0, &block), ktx2.bytes()];
        for file in files.into_iter().chain([Ktx2 { is_zstd: true, ..ktx2 }.bytes()]) {
            assert_eq!(first_column(&file), rows, "{dxgi}");
        }
    }
    assert_eq!(first_column(&dx10([4, 4], 99, 1, &bc7([9, 99, 201, 77]))), [[9, 99, 201, 77]; 4]);
}

#[test]
fn plain_formats_give_their_channels() {
    let masked =
        |flags, bits, [r, g, b, a]: [u32; 4], data: &[u8]| dds([1, 1], [flags, 0, bits, r, g, b, a], 1, data);
    let halves = [0x3c00_u16, 0x3800, 0, 0x3c00].map(u16::to_le_bytes).concat();
    for (file, pixel) in [
        (masked(0x41, 32, [0xff0000, 0xff00, 0xff, 0xff << 24], &[1, 2, 3, 4]), [3, 2, 1, 4]),
        (masked(0x40, 32, [0xff0000, 0xff00, 0xff, 0xff << 24], &[1, 2, 3, 0]), [3, 2, 1, 255]),
        (masked(0x40, 24, [0xff0000, 0xff00, 0xff, 0], &[1, 2, 3]), [3, 2, 1, 255]),
        (masked(0x40, 16, [0xf800, 0x7e0, 0x1f, 0], &[0x10, 0xf8]), [255, 0, 132, 255]),
        (masked(0x2_0001, 16, [0xff, 0, 0, 0xff00], &[7, 9]), [7, 7, 7, 9]),
        (dx10([1, 1], 28, 1, &[1, 2, 3, 4]), [1, 2, 3, 4]),
        (dx10([1, 1], 56, 1, &[0x80, 0x80]), [128, 128, 128, 255]),
        (dx10([1, 1], 10, 1, &halves), [255, 188, 0, 255]),
        (Ktx2::of([1, 0], 29, &[1, 2, 3]).bytes(), [1, 2, 3, 255]),
        (Ktx2::of([1, 1], 50, &[1, 2, 3, 4]).bytes(), [3, 2, 1, 4]),
        (Ktx2::of([1, 1], 2, &[0x34, 0x12]).bytes(), [0x11, 0x22, 0x33, 0x44]),
        (Ktx2::of([1, 1], 9, &[5]).bytes(), [5, 5, 5, 255]),
    ] {
        assert_eq!(first_column(&file), [pixel]);
    }
}

#[test]
fn floats_keep_their_range_in_a_panorama() {
    let floats = [100.0_f32, 0.5, 0.0, 1.0].map(f32::to_le_bytes).concat();
    let halves = [0x5640_u16, 0x3800, 0, 0x3c00].map(u16::to_le_bytes).concat();
    let small_floats = (0x5640_u32 >> 4 | 0x3800 >> 4 << 11).to_le_bytes();
    let shared_exponent = (22_u32 << 27 | 2 << 9 | 400).to_le_bytes();
    for (format, data) in
        [(2, &floats[..]), (10, &halves[..]), (26, &small_floats[..]), (67, &shared_exponent[..])]
    {
        let panorama = Folder::new().try_load::<Panorama>("a.dds", dx10([1, 1], format, 1, data)).unwrap();
        assert_eq!(*panorama, Panorama::from_linear(uvec2(1, 1), &[[100.0, 0.5, 0.0]]), "{format}");
    }
}

#[test]
fn formats_for_phones_are_decoded() {
    // Individual mode with both halves 0x48c, and the modifier +2.
    let etc = [0x44, 0x88, 0xcc, 0, 0, 0, 0, 0];
    assert_eq!(first_column(&Ktx2::of([4, 4], 147, &etc).bytes()), [[0x46, 0x8a, 0xce, 255]; 4]);
    // The first column has the modifiers -3, -15, 2 and 14, times 2.
    let eac = [100, 0x20, 0x0e, 0x70, 0, 0, 0, 0];
    let alphas: Vec<_> =
        first_column(&Ktx2::of([4, 4], 151, &[eac, etc].concat()).bytes()).iter().map(|it| it[3]).collect();
    assert_eq!(alphas, [94, 70, 104, 128]);
    let void_extent = [0xfc, 0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 10, 10, 20, 20, 30, 30, 40, 40];
    assert_eq!(
        first_column(&Ktx2::of([7, 5], 165, &[void_extent; 2].concat()).bytes()),
        [[10, 20, 30, 40]; 5]
    );
}

#[test]
fn ktx2_metadata_swizzles_and_turns() {
    let with = |metadata| Ktx2 { metadata, ..Ktx2::of([4, 4], 133, &BC1) }.bytes();
    assert_eq!(first_column(&with(&[("KTXswizzle", "b1r0")])), BC1_ROWS.map(|[r, _, b, _]| [b, 255, r, 0]));
    let upside_down = with(&[("KTXorientation", "ru")]);
    assert_eq!(first_column(&upside_down), [3, 2, 1, 0].map(|row| BC1_ROWS[row]));
    assert_eq!(load(&upside_down).turned_back().unwrap().pixel(0, 0), BC1_ROWS[0]);
}

#[test]
fn basis_with_two_channels_becomes_bc5() {
    let file =
        Ktx2 { uastc_channel: 5, is_zstd: true, ..Ktx2::of([4, 4], 0, &uastc([60, 60, 60, 190])) }.bytes();
    assert_eq!(first_column(&file), [[60, 190, 0, 255]; 4]);
    let image = load(&file);
    let blocks = image.blocks(Usage::Data).unwrap();
    assert_eq!((blocks.format, blocks.levels), (BlockFormat::Bc5, 3));
    for block in blocks.take().chunks(16) {
        assert_eq!(first_column(&dx10([4, 4], 83, 1, block)), [[60, 190, 0, 255]; 4]);
    }
}

#[test]
fn blocks_and_their_own_mipmaps_are_kept_and_missing_ones_are_made() {
    let levels = [[bc7([255, 1, 1, 255]); 4].concat(), bc7([1, 255, 1, 255]).into()].concat();
    let image = load(&dx10([8, 8], 98, 2, &levels));
    let blocks = image.blocks(Usage::Translucent).unwrap();
    assert_eq!((blocks.levels, blocks.take(), blocks.take()), (2, levels.clone(), levels));
    assert!(!image.is_decoded());

    let image = load(&four_cc([8, 8], b"DXT1", 1, &[BC1; 4].concat()));
    let blocks = image.blocks(Usage::Opaque).unwrap();
    let bytes = blocks.take();
    assert_eq!((blocks.format, blocks.levels, &bytes[..32]), (BlockFormat::Bc1, 4, &[BC1; 4].concat()[..]));
    // The mean of the four rows in linear light is 0.373, which is 164 in sRGB.
    let [r, g, b, _] = first_column(&four_cc([1, 1], b"DXT1", 1, &bytes[48..]))[0];
    assert!(r.abs_diff(164) <= 4 && g == 0 && b.abs_diff(164) <= 4, "{r} {g} {b}");
}

#[test]
fn a_side_that_is_no_multiple_of_four_is_cropped_from_whole_blocks() {
    let blocks = [1, 3, 5, 7].map(|red| bc7([red, 1, 1, 255])).concat();
    let image = load(&dx10([5, 6], 98, 1, &blocks));
    assert_eq!((image.size(), image.has_blocks()), (uvec2(5, 6), false));
    assert_eq!([(3, 3), (4, 3), (3, 4), (4, 5)].map(|(x, y)| image.pixel(x, y)[0]), [1, 3, 5, 7]);
}

#[test]
fn what_cannot_be_read_is_named() {
    let mut cubemap = four_cc([4, 4], b"DXT1", 1, &[BC1; 6].concat());
    cubemap[113] = 0xfe;
    for (file, words) in [
        (cubemap, "a cubemap"),
        (four_cc([4, 4], b"UYVY", 1, &[0; 32]), "\"UYVY\", is not supported"),
        (four_cc([20_000, 4], b"DXT1", 1, &[]), "over the limit of 16384"),
        (four_cc([16_384, 16_384], b"DXT1", 1, &BC1), "cut short"),
        (four_cc([8, 8], b"DXT1", 2, &[BC1; 4].concat()), "cut short"),
        (Ktx2::of([4, 4], 126, &[0; 64]).bytes(), "D32_SFLOAT"),
        (Ktx2::of([8, 8], 133, &BC1).bytes(), "mip level 0 has the wrong size"),
    ] {
        assert!(error(&file).contains(words), "{}", error(&file));
    }
}

fn real_file(name: &str) -> Option<Vec<u8>> {
    let Some(data) = std::env::var_os("FUSEE_TEST_DATA") else {
        eprintln!("{name} is left out, since FUSEE_TEST_DATA is not set");
        return None;
    };
    Some(std::fs::read(PathBuf::from(data).join("compressed/ktx2").join(name)).unwrap())
}

#[test]
fn real_basis_files_transcode_to_what_they_decode_to() {
    for name in ["StainedGlassLamp_hardware_basecolor.ktx2", "StainedGlassLamp_hardware_normal.ktx2"] {
        let Some(image) = real_file(name).map(|bytes| load(&bytes)) else { continue };
        let blocks = image.blocks(Usage::Data).unwrap();
        assert_eq!((image.size(), blocks.format, blocks.levels), (uvec2(512, 512), BlockFormat::Bc7, 10));
        assert!(decibels(&blocks.take(), &image) > 42.0, "{name}");
    }
}

#[test]
fn no_damage_causes_a_panic() {
    let mut random = Random::new(19);
    let noise: Vec<u8> = (0..256).map(|_| random.range(0..256_u32) as u8).collect();
    let mut files = vec![
        four_cc([8, 8], b"DXT5", 4, &noise),
        dx10([8, 8], 95, 1, &noise),
        dx10([8, 8], 98, 1, &noise),
        dds([4, 4], [0x41, 0, 32, 0xff, 0xff00, 0xff0000, 0xff << 24], 1, &noise),
        Ktx2 { metadata: &[("KTXswizzle", "bgra")], is_zstd: true, ..Ktx2::of([8, 8], 145, &noise[..64]) }
            .bytes(),
        Ktx2::of([8, 8], 0, &[uastc([1, 2, 3, 4]); 4].concat()).bytes(),
    ];
    files.extend(
        [0, 149, 151, 157]
            .map(|format| Ktx2::of([8, 8], format, &noise[..if format == 149 { 32 } else { 64 }]).bytes()),
    );
    let rounds = files.iter().map(|file| (file.clone(), effort(150, 5000)));
    let real = real_file("StainedGlassLamp_hardware_basecolor.ktx2").map(|file| (file, effort(30, 2000)));
    for (file, rounds) in rounds.chain(real) {
        for round in 0..rounds {
            let mut mutant = file.clone();
            for _ in 0..3 {
                mutant[random.range(0..file.len() as u32) as usize] = random.range(0..256_u32) as u8;
            }
            mutant.truncate(if round % 8 == 0 {
                random.range(0..file.len() as u32) as usize
            } else {
                file.len()
            });
            let failure =
                Folder::new().try_load::<Image>("a", &mutant).map(|image| image.pixels().len()).err();
            assert!(failure.is_none_or(|error| !error.to_string().contains("panicked")), "round {round}");
        }
    }
}
