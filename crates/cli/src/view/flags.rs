//! The flags that place the camera and set the look, in the terms of Khronos's render comparison.

use std::str::FromStr;

use fusee::{UsageError, prelude::*, scene::Look, sim::Flags};

use crate::file_kind::{FileKind, ReadOptions};

pub const ALL: [Flag; 19] = [
    Flag::value(
        "orbit",
        "THETA,PHI,RADIUS",
        "The camera: degrees about +Y from +Z, degrees down from +Y, and metres",
    ),
    Flag::value("target", "X,Y,Z", "What the camera looks at"),
    Flag::value("fov", "DEGREES", "From the bottom of the view to its top [default: 45]"),
    Flag::value("tonemap", "aces|agx|neutral|none", "[default: neutral]"),
    Flag::value("exposure", "FACTOR", "[default: 1]"),
    Flag::value("environment", "FILE.hdr", "A panorama, which is then the only light"),
    Flag::value("clip", "NAME|INDEX", "The animation to play [default: the first, unless --orbit is given]"),
    Flag::value("clips", "FILE", "Another model, whose animations are retargeted to this one"),
    Flag::value("time", "SECONDS", "Holds the clip at this time"),
    Flag::value("camera", "NAME|INDEX", "One of the model's own cameras"),
    Flag::value("hide", "NODE", "Hides a node of the model; NAME* stands for all that begin with NAME"),
    Flag::value("only", "NODE", "Shows only this node of the model, even if it is hidden"),
    Flag::value("variant", "NAME", "One of the model's material variants"),
    Flag::value("show", "shaded|normals|wireframe|skeleton|overdraw|lod|culling", "[default: shaded]"),
    Flag::value("level", "NAME|INDEX", "One level of an LDtk project [default: all of them]"),
    Flag::value("as", "heightmap|image", ReadOptions::KIND_HELP),
    Flag::value("width", "SAMPLES", ReadOptions::WIDTH_HELP),
    Flag::value("spacing", "METRES", "Between a heightmap's samples [default: the file's, or what suits it]"),
    Flag::value(
        "height-scale",
        "FACTOR",
        "From a heightmap's values to metres [default: 1, or what suits it]",
    ),
];

/// How to read the file that the viewer starts with.
pub fn reading(flags: &Flags) -> Result<ReadOptions> {
    let is_scaled = flags.has("spacing") || flags.has("height-scale");
    let kind = flags.get("as")?.or(is_scaled.then_some(FileKind::Heightmap));
    Ok(ReadOptions { kind, width: flags.get("width")? })
}

/// What is shown of a model.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Shaded,
    Normals,
    Wireframe,
    Skeleton,
    Overdraw,
    Lod,
    Culling,
}

impl Mode {
    pub fn next(self) -> Self {
        [
            Self::Normals,
            Self::Wireframe,
            Self::Skeleton,
            Self::Overdraw,
            Self::Lod,
            Self::Culling,
            Self::Shaded,
        ][self as usize]
    }
}

/// The values of the viewer's flags. The viewer chooses whatever they leave out.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewOptions {
    orbit: Option<Vec3>,
    target: Option<Vec3>,
    fov: Option<f32>,
    pub look: Look,
    pub environment: Option<Handle<Panorama>>,
    pub clip: Option<String>,
    pub clips: Option<Handle<Model>>,
    pub time: Option<f32>,
    camera: Option<String>,
    variant: Option<String>,
    hidden: Vec<String>,
    only: Vec<String>,
    pub mode: Mode,
    pub level: Option<String>,
    pub spacing: Option<f32>,
    pub height_scale: Option<f32>,
}

impl ViewOptions {
    pub fn from_flags(flags: &Flags, assets: &mut Loader) -> Result<Self> {
        let number = |name: &str, range: std::ops::Range<f32>| match flags.get(name)? {
            Some(number) if !range.contains(&number) => {
                Err(UsageError(format!("--{name} takes a number from {} up to {}", range.start, range.end))
                    .into())
            }
            number => Ok::<_, fusee::Error>(number),
        };
        let triple = |name| flags.get(name).map(|triple| triple.map(|Triple(triple)| triple));
        let tone_map = named(flags, "tonemap", "aces, agx, neutral or none")?;
        let mode = named(flags, "show", "shaded, normals, wireframe, skeleton, overdraw, lod or culling")?;
        let environment = flags.get::<std::path::PathBuf>("environment")?.map(|file| assets.load(file));
        if let Some(panorama) = environment {
            assets.try_get(panorama)?;
        }
        Ok(Self {
            orbit: triple("orbit")?,
            target: triple("target")?,
            fov: number("fov", 0.1..180.0)?,
            look: Look {
                tone_map,
                exposure: number("exposure", 0.0..1e6)?.unwrap_or(1.0),
                bloom: f32::from(environment.is_none()),
                ..Look::default()
            },
            environment,
            clip: flags.get("clip")?,
            clips: flags.get::<std::path::PathBuf>("clips")?.map(|file| assets.load(file)),
            time: number("time", 0.0..1e9)?,
            camera: flags.get("camera")?,
            variant: flags.get("variant")?,
            hidden: flags.all("hide")?,
            only: flags.all("only")?,
            mode,
            level: flags.get("level")?,
            spacing: number("spacing", 0.001..1e6)?,
            height_scale: number("height-scale", 0.0..1e6)?,
        })
    }

    /// Returns a copy without the options that apply only to the file that the viewer started with.
    pub fn for_another_file(&self) -> Self {
        let Self { orbit, target, fov, look, environment, mode, .. } = *self;
        Self { orbit, target, fov, look, environment, mode, ..Self::default() }
    }

    /// Returns the model in the variant that the flags choose, and without the nodes that they hide.
    pub fn edited(&self, handle: Handle<Model>, assets: &mut Loader) -> Result<Handle<Model>> {
        if self.only.is_empty() && self.hidden.is_empty() && self.variant.is_none() {
            return Ok(handle);
        }
        let model = assets.try_get(handle)?;
        self.only.iter().chain(&self.hidden).try_for_each(|name| model.node(name).map(drop))?;
        let mut edit = ModelEdit::new(handle);
        if let Some(wanted) = &self.variant {
            let variants = model.rig.variants();
            edit = edit.variant(
                &variants[find("variant", wanted, variants.iter().map(|variant| &*variant.name))?].name,
            );
        }
        let edit = self.only.iter().fold(edit, |edit, name| edit.only(name));
        Ok(assets.generate(self.hidden.iter().fold(edit, |edit, name| edit.hide(name))))
    }

    pub fn fixes_orbit(&self) -> bool {
        self.orbit.is_some()
    }

    pub fn camera(&self, model: &Model) -> Result<Option<usize>> {
        let names = model.rig.cameras().iter().map(|camera| camera.name.as_str());
        self.camera.as_ref().map(|wanted| find("camera", wanted, names)).transpose()
    }

    /// The orbit that frames `bounds`, apart from what the flags fix.
    pub fn orbit(&self, bounds: Aabb, view: View) -> Orbit {
        self.adjusted(self.unplaced_orbit().framing(bounds, aspect(view)))
    }

    /// The orbit that frames a landscape, which is seen from higher up, and from as near as its corners
    /// allow.
    pub fn orbit_over(&self, bounds: Aabb, view: View) -> Orbit {
        let orbit = Orbit { target: bounds.center(), yaw: 0.15, pitch: 0.7, ..self.unplaced_orbit() };
        let to_view = orbit.camera().transform.rotation.inverse();
        let half_view = vec2(aspect(view), 1.0) * math::tan(orbit.fov / 2.0);
        let distance_for = |corner: Vec3| {
            let corner = to_view * (corner - orbit.target);
            corner.z + (corner.truncate().abs() / half_view).max_element()
        };
        self.adjusted(Orbit {
            distance: bounds.corners().into_iter().map(distance_for).fold(1.0, f32::max),
            ..orbit
        })
    }

    fn unplaced_orbit(&self) -> Orbit {
        let orbit = Orbit::new(Vec3::ZERO, 1.0);
        Orbit { fov: self.fov.map_or(orbit.fov, f32::to_radians), ..orbit }
    }

    fn adjusted(&self, mut orbit: Orbit) -> Orbit {
        /// This factor on the distance leaves room for the captions.
        const MARGIN: f32 = 1.1;
        orbit.target = self.target.unwrap_or(orbit.target);
        orbit.distance *= MARGIN;
        if let Some(Vec3 { x: theta, y: phi, z: radius }) = self.orbit {
            orbit.yaw = theta.to_radians();
            orbit.pitch = (90.0 - phi).to_radians();
            orbit.distance = radius;
        }
        orbit
    }
}

fn aspect(view: View) -> f32 {
    view.size.x as f32 / view.size.y as f32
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

/// Parses a flag as one of an enum's variants, in any letter case.
fn named<T: serde::de::DeserializeOwned + Default>(flags: &Flags, flag: &str, choices: &str) -> Result<T> {
    let Some(name) = flags.get::<String>(flag)? else { return Ok(T::default()) };
    fusee::json::from_value(name.to_lowercase().into())
        .map_err(|_| UsageError(format!("--{flag} takes {choices}")).into())
}

/// Finds a clip or a camera by its exact name, its index, or its name in another letter case.
pub fn find<'a>(kind: &str, wanted: &str, names: impl Iterator<Item = &'a str>) -> Result<usize> {
    let names: Vec<_> = names.collect();
    let by_number = || wanted.trim().parse().ok().filter(|&index| index < names.len());
    let by_likeness = || names.iter().position(|name| name.to_lowercase() == wanted.trim().to_lowercase());
    names.iter().position(|&name| name == wanted).or_else(by_number).or_else(by_likeness).ok_or_else(|| {
        let listed: Vec<_> =
            names.iter().enumerate().map(|(index, name)| format!("{index} {name:?}")).collect();
        let known =
            if listed.is_empty() { "it has none".into() } else { format!("it has {}", listed.join(", ")) };
        format!("the model has no {kind} {wanted:?}; {known}").into()
    })
}
