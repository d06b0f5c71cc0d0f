//! The built-in post-processing of a frame.

use fusee_assets::{ColorTable, Handle};
use fusee_math::Color;
use serde::{Deserialize, Serialize};

/// The tone mapping curve, which fits the stage's unbounded (HDR) light to a screen.
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw(frame: &mut Frame) {
///     frame.look.tone_map = ToneMap::Agx;
/// }
/// ```
#[doc(alias("Tonemapping", "tonemap"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToneMap {
    /// Khronos's PBR Neutral, which keeps colours as they were painted.
    #[default]
    Neutral,
    /// Stephen Hill's fit of ACES, which is filmic, with strong contrast.
    Aces,
    /// AgX as in Blender, which is soft, and takes bright colours to white.
    Agx,
    /// No tone mapping: light is clamped at white.
    None,
}

/// The built-in post-processing of a frame. What is left at its default costs nothing.
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw(frame: &mut Frame) {
///     frame.look.exposure = 1.5;
///     frame.look.depth_of_field = Some(DepthOfField::at(4.0));
///     frame.look.vignette = 0.4;
/// }
/// ```
#[doc(alias("PostProcessing", "post_processing", "Bloom"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    /// A multiplier on all light on the stage. With `auto_exposure`, it is the exposure compensation.
    pub exposure: f32,
    /// Adapts the exposure to what each stage shows, as an eye does.
    pub auto_exposure: Option<AutoExposure>,
    /// Blurs what is nearer or farther than a distance.
    pub depth_of_field: Option<DepthOfField>,
    /// The share of a frame's time for which the shutter is open. 0.5 is that of film, and 0 turns motion blur off.
    pub motion_blur: f32,
    /// The tone mapping of the stage. 2D colours reach the screen as given.
    pub tone_map: ToneMap,
    /// How strongly glowing things light up their surroundings. 0 turns bloom off.
    pub bloom: f32,
    /// Any light on a stage above this blooms too, such as a highlight or the sky. 1 is white.
    pub bloom_threshold: Option<f32>,
    /// The colour grading of the whole picture under the overlay.
    pub grading: Grading,
    /// How much the corners of the picture darken, from 0 to 1.
    pub vignette: f32,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            exposure: 1.0,
            auto_exposure: None,
            depth_of_field: None,
            motion_blur: 0.0,
            tone_map: ToneMap::default(),
            bloom: 1.0,
            bloom_threshold: None,
            grading: Grading::default(),
            vignette: 0.0,
        }
    }
}

/// Automatic exposure, which brings the mean light of a stage to middle grey.
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw(frame: &mut Frame) {
///     frame.look.auto_exposure = Some(AutoExposure::default());
/// }
/// ```
#[doc(alias("eye_adaptation", "CameraAttributes"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AutoExposure {
    /// The least and the greatest factor that it may choose. The greatest keeps a dark place dark.
    pub range: [f32; 2],
    /// The seconds in which it goes about two thirds of the way to a new level.
    pub seconds: f32,
}

impl Default for AutoExposure {
    fn default() -> Self {
        Self { range: [1.0 / 16.0, 32.0], seconds: 0.6 }
    }
}

/// Depth of field (DoF): the blur of a lens that is focused on one distance.
///
/// ```
/// use fusee::prelude::*;
///
/// fn focus_on(speaker: Vec3, camera: &Camera3d, frame: &mut Frame) {
///     frame.look.depth_of_field = Some(DepthOfField::at(speaker.distance(camera.transform.position)));
/// }
/// ```
#[doc(alias("DoF", "bokeh"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DepthOfField {
    /// The distance ahead of the camera that is sharp, in metres.
    pub focus: f32,
    /// The radius of the blur of what is very far away, as a share of the picture's height. It is at most 0.02.
    pub blur: f32,
}

impl DepthOfField {
    /// Returns a gentle blur around this focus.
    pub const fn at(focus: f32) -> Self {
        Self { focus, blur: 0.01 }
    }
}

/// Colour grading, after tone mapping. The numbers apply in the order of their fields, and then the table.
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw(frame: &mut Frame, night: Handle<ColorTable>) {
///     frame.look.grading = Grading { saturation: 0.8, table: Some(night), ..Grading::default() };
/// }
/// ```
#[doc(alias("ColorGrading", "color_correction", "adjustments"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grading {
    /// The white balance, from −1 for cold to 1 for warm.
    pub temperature: f32,
    /// A factor on how far colours are from grey. 0 gives black and white.
    pub saturation: f32,
    /// A factor on how far sRGB values are from their middle.
    pub contrast: f32,
    /// What black becomes.
    pub lift: Color,
    /// What white becomes.
    pub gain: Color,
    /// A lookup table, as from a `.cube` file.
    pub table: Option<Handle<ColorTable>>,
    /// How much of the table's change applies, from 0 to 1.
    pub table_strength: f32,
}

impl Default for Grading {
    fn default() -> Self {
        Self {
            temperature: 0.0,
            saturation: 1.0,
            contrast: 1.0,
            lift: Color::BLACK,
            gain: Color::WHITE,
            table: None,
            table_strength: 1.0,
        }
    }
}
