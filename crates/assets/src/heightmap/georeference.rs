//! What a GeoTIFF's tags say of how its grid lies on the ground. The numbers are those of the OGC GeoTIFF standard.

use fusee_math::{DVec2, Vec2};
use tiff::tags::Tag;

use super::{earth, geotiff::Tiff};

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const ANGULAR_UNIT: u16 = 2054;
const PROJECTED_SYSTEM: u16 = 3072;
const LINEAR_UNIT: u16 = 3076;

const GEOGRAPHIC_MODEL: u16 = 2;
const PIXEL_IS_POINT: u16 = 2;
const WEB_MERCATOR: u16 = 3857;

#[derive(Default)]
pub struct Georeference {
    pub spacing: Option<Vec2>,
    pub is_south_up: bool,
    pub is_east_first: bool,
}

impl Georeference {
    /// Tags that are missing or make no sense leave the grid as it is stored, with no spacing.
    pub fn read(tiff: &mut Tiff, rows: u32) -> Self {
        let Some(Axes { across, down, top }) = Axes::read(tiff) else { return Self::default() };
        let directory = tiff.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
        // After a header of the same shape, each is a key, where its value is (0 for here), a count and the value.
        let key = |key| {
            let mut entries = directory.as_chunks::<4>().0.iter().skip(1);
            entries.find(|entry| entry[..2] == [key, 0]).map(|entry| entry[3])
        };
        let is_points = key(RASTER_TYPE) == Some(PIXEL_IS_POINT);
        let middle = top + down.y * f64::from(rows - u32::from(is_points)) / 2.0;
        // With no word on it, steps this small are degrees: nobody surveys land by the centimetre.
        let seems_geographic = across.length() < 0.01 && middle.abs() <= 90.0;
        let metres_per_unit = if key(MODEL_TYPE).map_or(seems_geographic, |model| model == GEOGRAPHIC_MODEL) {
            let degrees = degrees_in(key(ANGULAR_UNIT));
            earth::metres_per_degree(middle * degrees) * degrees
        } else if key(PROJECTED_SYSTEM) == Some(WEB_MERCATOR) {
            DVec2::splat(earth::web_mercator_scale(middle))
        } else {
            DVec2::splat(metres_in(key(LINEAR_UNIT)))
        };
        let spacing = Vec2::from([across, down].map(|step| (step * metres_per_unit).length() as f32));
        Self {
            spacing: Some(spacing).filter(|metres| metres.is_finite() && metres.min_element() > 0.0),
            is_south_up: down.y > 0.0,
            is_east_first: across.x < 0.0,
        }
    }
}

/// In the map's units, with x east and y north.
struct Axes {
    /// From one column to the next.
    across: DVec2,
    /// From one row to the next.
    down: DVec2,
    /// The y of the first row.
    top: f64,
}

impl Axes {
    fn read(tiff: &mut Tiff) -> Option<Self> {
        let [scale, tie, matrix] =
            [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag, Tag::ModelTransformationTag]
                .map(|tag| tiff.get_tag_f64_vec(tag).unwrap_or_default());
        if let [x, y, ..] = scale[..] {
            let top = if let [_, row, _, _, north, ..] = tie[..] { north + row * y } else { 0.0 };
            return Some(Self { across: DVec2::X * x, down: DVec2::NEG_Y * y, top });
        }
        let &[across_x, down_x, _, _, across_y, down_y, _, top] = matrix.first_chunk()?;
        Some(Self { across: DVec2::new(across_x, across_y), down: DVec2::new(down_x, down_y), top })
    }
}

fn degrees_in(unit: Option<u16>) -> f64 {
    const RADIAN: u16 = 9101;
    const ARC_MINUTE: u16 = 9103;
    const ARC_SECOND: u16 = 9104;
    const GRAD: u16 = 9105;
    match unit {
        Some(RADIAN) => 1_f64.to_degrees(),
        Some(ARC_MINUTE) => 1.0 / 60.0,
        Some(ARC_SECOND) => 1.0 / 3600.0,
        Some(GRAD) => 0.9,
        _ => 1.0,
    }
}

fn metres_in(unit: Option<u16>) -> f64 {
    const FOOT: u16 = 9002;
    const US_SURVEY_FOOT: u16 = 9003;
    const KILOMETRE: u16 = 9036;
    match unit {
        Some(FOOT) => 0.3048,
        Some(US_SURVEY_FOOT) => 1200.0 / 3937.0,
        Some(KILOMETRE) => 1000.0,
        _ => 1.0,
    }
}
