//! The flags that place the camera and set the look, in the terms of Khronos's render comparison.

use std::str::FromStr;

use fusee::{UsageError, prelude::*, scene::Look, sim::Flags};

pub const ALL: [Flag; 5] = [
    Flag::value(
        "orbit",
        "THETA,PHI,RADIUS",
        "The camera: degrees about +Y from +Z, degrees down from +Y, and metres",
    ),
    Flag::value("target", "X,Y,Z", "What the camera looks at"),
    Flag::value("fov", "DEGREES", "From the bottom of the view to its top [default: 45]"),
    Flag::value("tonemap", "aces|agx|neutral|none", "[default: neutral]"),
    Flag::value("exposure", "FACTOR", "[default: 1]"),
];

/// What the flags say. The viewer chooses whatever they leave out.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Wishes {
    orbit: Option<Vec3>,
    target: Option<Vec3>,
    fov: Option<f32>,
    pub look: Look,
}

impl Wishes {
    pub fn from_flags(flags: &Flags) -> Result<Self> {
        let number = |name: &str, range: std::ops::Range<f32>| match flags.get(name)? {
            Some(number) if !range.contains(&number) => {
                Err(UsageError(format!("--{name} takes a number from {} up to {}", range.start, range.end))
                    .into())
            }
            number => Ok::<_, fusee::Error>(number),
        };
        let triple = |name| flags.get(name).map(|triple| triple.map(|Triple(triple)| triple));
        let tone_map = flags.get("tonemap")?.map(|NamedToneMap(tone_map)| tone_map).unwrap_or_default();
        let look =
            Look { tone_map, exposure: number("exposure", 0.0..1e6)?.unwrap_or(1.0), ..Look::default() };
        Ok(Self { orbit: triple("orbit")?, target: triple("target")?, fov: number("fov", 0.1..180.0)?, look })
    }

    /// The orbit that shows `bounds`, but for what the flags fix.
    pub fn orbit(&self, bounds: Aabb, view: View) -> Orbit {
        /// Leaves room for the captions.
        const MARGIN: f32 = 1.1;
        let mut orbit = Orbit::new(Vec3::ZERO, 1.0);
        orbit.fov = self.fov.map_or(orbit.fov, f32::to_radians);
        orbit = orbit.framing(bounds, view.size.x as f32 / view.size.y as f32);
        (orbit.target, orbit.distance) = (self.target.unwrap_or(orbit.target), orbit.distance * MARGIN);
        if let Some(Vec3 { x: theta, y: phi, z: radius }) = self.orbit {
            (orbit.yaw, orbit.pitch, orbit.distance) =
                (theta.to_radians(), (90.0 - phi).to_radians(), radius);
        }
        orbit
    }
}

struct Triple(Vec3);

impl FromStr for Triple {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Option<Vec<f32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
        let triple = numbers.and_then(|numbers| <[f32; 3]>::try_from(numbers).ok()).map(Vec3::from);
        triple
            .filter(|triple| triple.is_finite())
            .map(Self)
            .ok_or("expected three numbers, such as 30,60,2.5")
    }
}

struct NamedToneMap(ToneMap);

impl FromStr for NamedToneMap {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        fusee::json::from_value(text.to_lowercase().into())
            .map(Self)
            .map_err(|_| "expected aces, agx, neutral or none")
    }
}
