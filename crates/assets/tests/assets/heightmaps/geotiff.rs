use std::io::Cursor;

use fusee_math::vec2;
use tiff::{
    encoder::{Compression, DeflateLevel, Predictor, TiffEncoder, colortype::*},
    tags::Tag,
};

use super::{writers::*, *};

const PIXEL_SCALE: u16 = 33550;
const TIE_POINT: u16 = 33922;
const TRANSFORMATION: u16 = 34264;

fn slope() -> Vec<f32> {
    (0..35 * 20).map(|index| index as f32 * 0.37 - 50.0).collect()
}

/// Seven wide, in strips of three rows.
macro_rules! in_strips {
    ($encoder:expr, $color:ty, $numbers:expr) => {{
        let mut encoder = $encoder;
        let mut image = encoder.new_image::<$color>(7, 5)?;
        image.rows_per_strip(3)?;
        image.write_data($numbers)?;
    }};
}

#[test]
fn every_kind_of_number_is_read_under_every_compression() -> Result {
    let deflate = Compression::Deflate(DeflateLevel::Fast);
    macro_rules! check {
        ($($color:ty: $number:expr, $predictor:ident;)*) => {$(
            let numbers: Vec<_> = (0..35).map($number).collect();
            for compression in [Compression::Uncompressed, Compression::Lzw, deflate, Compression::Packbits] {
                let (mut plain, mut big) = (Cursor::new(Vec::new()), Cursor::new(Vec::new()));
                let encoder = TiffEncoder::new(&mut plain)?.with_predictor(Predictor::$predictor);
                in_strips!(encoder.with_compression(compression), $color, &numbers);
                in_strips!(TiffEncoder::new_big(&mut big)?.with_compression(compression), $color, &numbers);
                for file in [plain, big] {
                    assert_eq!(samples(&*load("a.tif", file.get_ref())?), floats(&numbers), stringify!($color));
                }
            }
        )*};
    }
    check! {
        Gray8: |index: u8| index * 7, Horizontal;
        GrayI8: |index: i8| 50 - index * 3, Horizontal;
        Gray16: |index: u16| index * 1900, Horizontal;
        GrayI16: |index: i16| index * 900 - 11_000, Horizontal;
        Gray32: |index: u32| index * 400_000, Horizontal;
        GrayI32: |index: i32| 9 - index * 70_000, Horizontal;
        Gray32Float: |index: u8| f32::from(index) / 3.0, None;
        Gray64Float: |index: u8| f64::from(index) / -7.0, None;
    }
    Ok(())
}

#[test]
fn an_overview_is_passed_over_and_grey_may_be_rgb() -> Result {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file)?;
    let mut overview = encoder.new_image::<Gray8>(1, 1)?;
    overview.encoder().write_tag(Tag::NewSubfileType, 1_u32)?;
    overview.write_data(&[9])?;
    encoder.write_image::<RGB16>(2, 1, &[500, 500, 500, 3, 3, 3])?;
    assert_eq!(samples(&*load("a.TIFF", file.get_ref())?), [500.0, 3.0]);
    Ok(())
}

#[test]
fn tiles_are_joined_also_from_a_zip_with_a_mask() -> Result {
    let file = TiledTiff::new(35, &slope()).bytes();
    for heightmap in
        [load("a.tif", &file)?, load("a.zip", zip(&[("a_num.tif", b"mask"), ("a_dem.tif", &file)]))?]
    {
        assert_eq!((samples(&heightmap), heightmap.spacing()), (slope(), None));
    }
    Ok(())
}

#[test]
fn voids_are_what_is_declared_not_a_number_the_least_float_or_left_out() -> Result {
    let mut numbers = slope();
    numbers[1..5].copy_from_slice(&[-9999.9, f32::NAN, f32::MIN, f32::INFINITY]);
    let mut file = TiledTiff::new(35, &numbers).no_data("-9999.9");
    file.tiles[4].clear();
    let heightmap = load("a.tif", file.bytes())?;
    assert_eq!((heightmap.voids(), heightmap.range()), (4 + 16 * 4, -50.0..=numbers[699]));
    Ok(())
}

#[test]
fn spacing_follows_the_units_and_the_middle_latitude() -> Result {
    let spaced = |scale: [f64; 2], north: f64, keys: &[[u16; 2]]| {
        let file = TiledTiff::new(35, &slope()).doubles(PIXEL_SCALE, &[scale[0], scale[1], 0.0]);
        load("a.tif", file.doubles(TIE_POINT, &[0.0, 0.0, 0.0, 5.0, north, 0.0]).geo_keys(keys).bytes())
    };
    assert_spacing(&*spaced([1.0, 0.5], 65.0, &[[1024, 2]])?, degree_at(60.0) * vec2(1.0, 0.5));
    assert_spacing(&*spaced([1.0, 1.0], -30.0, &[[1024, 2], [1025, 2]])?, degree_at(-39.5));
    assert_spacing(&*spaced([3600.0; 2], 180_000.0, &[[1024, 2], [2054, 9104]])?, degree_at(40.0));
    assert_spacing(&*spaced([0.001; 2], 45.01, &[])?, degree_at(45.0) / 1000.0);
    assert_spacing(&*spaced([30.0, 25.0], 4e6, &[[1024, 1], [3076, 9001]])?, vec2(30.0, 25.0));
    assert_spacing(&*spaced([10.0; 2], 4e6, &[[1024, 1], [3076, 9002]])?, Vec2::splat(3.048));
    // At 60 degrees north, Mercator's map is twice life size.
    assert_spacing(&*spaced([10.0; 2], 8_399_837.9, &[[1024, 1], [3072, 3857]])?, Vec2::splat(5.0));
    assert_eq!(spaced([0.0, f64::NAN], 0.0, &[])?.spacing(), None);
    Ok(())
}

#[test]
fn a_file_with_south_up_is_turned_over() -> Result {
    let matrix = [[2.0, 0.0, 0.0, 5e5], [0.0, 3.0, 0.0, 4e6], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
    let file = TiledTiff::new(35, &slope()).doubles(TRANSFORMATION, matrix.as_flattened());
    let heightmap = load("a.tif", file.geo_keys(&[[1024, 1]]).bytes())?;
    assert_eq!(samples(&heightmap), slope().rchunks(35).collect::<Vec<_>>().concat());
    assert_spacing(&heightmap, vec2(2.0, 3.0));
    Ok(())
}
