//! Degrees to metres, on the WGS 84 ellipsoid.

use fusee_math::{DVec2, libm};

const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;

/// Eastwards and northwards, at a latitude in degrees.
pub fn metres_per_degree(latitude: f64) -> DVec2 {
    // At the pole itself a degree has no width.
    let (sin, cos) = libm::sincos(latitude.clamp(-89.9, 89.9).to_radians());
    let squeeze = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    let radii = DVec2::new(cos, (1.0 - ECCENTRICITY_SQUARED) / squeeze) * EQUATORIAL_RADIUS / squeeze.sqrt();
    radii * 1_f64.to_radians()
}

/// The metres on the ground for each one on a Web Mercator map, this far north on it.
pub fn web_mercator_scale(northing: f64) -> f64 {
    1.0 / libm::cosh(northing / EQUATORIAL_RADIUS)
}
