//! WebP, GIF and EXR files, and reading a header alone.

use std::io::Cursor;

use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, WritableImage};
use fusee_assets::{Image, Panorama};
use fusee_import::ImageFile;
use fusee_math::uvec2;
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};

use super::{error, writers};
use crate::support::*;

/// A file of 2 by 1 pixels, whose second is half as bright as the first.
fn exr_file(channels: &[(&str, f32)]) -> Vec<u8> {
    let channel =
        |&(name, value): &(&str, f32)| AnyChannel::new(name, FlatSamples::F32(vec![value, value / 2.0]));
    let image =
        exr::prelude::Image::from_channels((2, 1), AnyChannels::sort(channels.iter().map(channel).collect()));
    let mut bytes = Cursor::new(Vec::new());
    image.write().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}

#[test]
fn webp_and_gif_give_their_pixels() {
    let source = RgbaImage::from_fn(9, 5, |x, y| Rgba([x as u8 * 20, y as u8 * 40, 7, 255]));
    for format in [ImageFormat::WebP, ImageFormat::Gif] {
        let image = Image::decode(&encoded(source.clone(), format)).unwrap();
        assert_eq!((image.size(), image.pixels().as_flattened()), (uvec2(9, 5), &source.as_raw()[..]));
    }
}

#[test]
fn every_colour_type_is_converted_as_the_image_library_converts_it() {
    let texel =
        |x: u32, y: u32| Rgba([x * 7001, y * 9973, x * y * 1234, 65_535 - x * 5000].map(|it| it as u16));
    let deep = DynamicImage::from(image::ImageBuffer::from_fn(7, 5, texel));
    let narrow: [DynamicImage; 3] =
        [deep.to_luma8().into(), deep.to_luma_alpha8().into(), deep.to_rgb8().into()];
    let wide: [DynamicImage; 4] =
        [deep.to_luma16().into(), deep.to_luma_alpha16().into(), deep.to_rgb16().into(), deep];
    for source in narrow.into_iter().chain(wide) {
        let image = Image::decode(&encoded(source.clone(), ImageFormat::Png)).unwrap();
        assert_eq!(image.pixels().as_flattened(), &source.to_rgba8().as_raw()[..], "{:?}", source.color());
    }
}

#[test]
fn exr_keeps_its_range_in_a_panorama() {
    let passes =
        [("View.Albedo.R", 1.0), ("View.Combined.R", 900.0), ("View.Combined.G", 2.0), ("View.Depth.Z", 5.0)];
    for (channels, light) in [
        (&[("R", 900.0), ("G", 2.0), ("B", 0.25)][..], [900.0, 2.0, 0.25]),
        (&[("R", 900.0), ("G", 2.0), ("B", 0.25), ("A", 0.5)][..], [900.0, 2.0, 0.25]),
        (&[("Y", 40.0), ("A", 1.0)][..], [40.0; 3]),
        (&[("V", 40.0)][..], [40.0; 3]),
        (&passes[..], [900.0, 2.0, 0.0]),
    ] {
        let panorama = Folder::new().try_load::<Panorama>("a.exr", exr_file(channels)).unwrap();
        let expected = Panorama::from_linear(uvec2(2, 1), &[light, light.map(|part: f32| part / 2.0)]);
        assert_eq!(*panorama, expected, "{channels:?}");
    }
}

#[test]
fn exr_is_unpremultiplied_as_an_image() {
    let image = Image::decode(&exr_file(&[("R", 1.0), ("G", 0.5), ("B", 0.0), ("A", 1.0)])).unwrap();
    assert_eq!(image.pixels(), [[255, 188, 0, 255], [255, 188, 0, 128]]);
}

#[test]
fn a_header_gives_the_size_and_shows_a_file_that_is_cut_short() {
    let formats =
        [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::WebP, ImageFormat::Gif];
    let others = [
        (oriented_jpeg(6), uvec2(16, 32)),
        (exr_file(&[("R", 1.0), ("G", 0.5), ("B", 0.1), ("A", 1.0)]), uvec2(2, 1)),
        (writers::dx10([8, 4], 28, 1, &[0; 128]), uvec2(8, 4)),
        (writers::Ktx2::of([8, 4], 43, &[0; 128]).bytes(), uvec2(8, 4)),
    ];
    for (bytes, size) in formats.map(|format| (picture(format), uvec2(32, 16))).into_iter().chain(others) {
        let read_size = |bytes: &[u8]| Image::read_size(Folder::with("a", bytes).root.path().join("a"));
        assert_eq!(read_size(&bytes).unwrap(), size);
        let start = &bytes[..bytes.len() - 24];
        assert!(read_size(start).unwrap_err().to_string().contains("cut short"), "{:?}", &bytes[..4]);
        assert!(error(start).contains("cut short"));
    }
}
