//! The engine's own settings. None affects play, so none is part of a game's state.

use std::borrow::Cow;

use fusee_base::Result;
use fusee_console::{Setting, SettingValues, Settings};
use fusee_draw::{Inspection, lists::LOD_ERROR};
use fusee_input::DeadZones;
use fusee_net::{Mode, port_of};
use fusee_render::{Quality, RenderOptions};
use serde::{Deserialize, Serialize};

use crate::arguments::parse_size;

type Text = Setting<Cow<'static, str>>;

// Nearly all of these settings are local preferences, which the player's file keeps.
const fn switch(key: &'static str, default: bool, help: &'static str) -> Setting<bool> {
    Setting::new(key, default, help).local().preference()
}

const fn number<T>(key: &'static str, default: T, range: [f64; 2], help: &'static str) -> Setting<T> {
    Setting::new(key, default, help).range(range[0], range[1]).local().preference()
}

const fn text(key: &'static str, default: &'static str, help: &'static str) -> Text {
    Setting::text(key, default, help).local().preference()
}

pub const TITLE: Text = text("window.title", "", "The window's title.");
pub const FULLSCREEN: Setting<bool> = switch("window.fullscreen", false, "Fills a monitor.");
pub const MONITOR: Text =
    text("window.monitor", "auto", "For full screen: auto, or a number or name from `displays`.");
pub const DISPLAY_MODE: Text = text(
    "window.display_mode",
    "borderless",
    "For full screen: borderless, exclusive, or an exclusive mode from `displays`, such as 1920x1080@60.",
)
.checked_by(|text| DisplayMode::parse(text).map(drop));
pub const VSYNC: Setting<bool> = switch("window.vsync", true, "Waits for the display between frames.");
pub const FRAME_CAP: Setting<u32> =
    number("window.frame_cap", 0, [0.0, 10_000.0], "The most frames in a second; 0 for no limit.");
pub const ADAPTER: Text =
    text("render.adapter", "auto", "The GPU: auto, or a number or name from `adapters`.");
pub const MSAA: Setting<bool> =
    switch("render.msaa", true, "Smooths edges: with four samples a pixel, unless TAA does it.");
pub const QUALITY: Setting<QualityChoice> = Setting::new(
    "render.quality",
    QualityChoice::Auto,
    "Scales shadows and detail; auto chooses from the GPU.",
)
.local()
.preference();
pub const TAA: Setting<TaaChoice> =
    Setting::new("render.taa", TaaChoice::Auto, "Smooths 3D edges over several frames, in place of MSAA.")
        .local()
        .preference();
pub const SCALE: Setting<f32> =
    number("render.scale", 1.0, [0.25, 1.0], "The share of the resolution that 3D is drawn at.");
pub const FRAME_RATE: Setting<u32> =
    number("render.frame_rate", 0, [0.0, 1000.0], "Lowers the scale to hold this frame rate; 0 never does.");
pub const CULLING: Setting<bool> =
    Setting::new("debug.culling", true, "Leaves out triangles that are hidden or cover no pixel.")
        .local()
        .unsaved();
pub const DEBUG_VIEW: Setting<DebugView> =
    Setting::new("debug.view", DebugView::Off, "Shows a debug view of every stage.").local().unsaved();
pub const BLOOM: Setting<bool> =
    switch("render.bloom", true, "Lets glowing things light their surroundings.");
pub const SHADOW_SIZE: Setting<u32> = number(
    "render.shadow_size",
    2048,
    [0.0, 8192.0],
    "Texels along a side of each of the sun's shadow maps; 0 for no shadows.",
);
pub const COMPRESSED_TEXTURES: Setting<bool> =
    switch("render.compressed_textures", true, "Keeps compressed textures compressed on the GPU.");
pub const GLOBAL_ILLUMINATION: Setting<bool> =
    switch("render.global_illumination", true, "Lets light bounce, shadows the sky, and reflects the scene.");
pub const OCCLUSION: Setting<bool> =
    switch("render.occlusion", true, "Darkens corners that ambient light hardly reaches.");
pub const TERRAIN_ERROR: Setting<f32> =
    number("render.terrain_error", 3.0, [0.5, 32.0], "The pixels by which a drawn terrain may be off.");
pub const TERRAIN_MEMORY: Setting<u32> =
    number("render.terrain_memory", 256, [1.0, 4096.0], "MiB on the GPU for the tiles of each terrain.");
const USUAL: DeadZones = DeadZones::USUAL;
pub const DEAD_ZONE: Setting<f32> =
    number("gamepad.dead_zone", USUAL.stick, [0.0, 0.9], "How far a stick leans before it counts.");
pub const TRIGGER_DEAD_ZONE: Setting<f32> = number(
    "gamepad.trigger_dead_zone",
    USUAL.trigger,
    [0.0, 0.9],
    "How far a trigger goes before it counts.",
);
pub const RUMBLE: Setting<bool> = switch("gamepad.rumble", true, "Lets the game shake gamepads.");
pub const RELOAD: Setting<bool> =
    switch("assets.reload", true, "Loads assets again when their files change.");
pub const ASSET_BUDGET: Setting<u32> =
    number("assets.budget", 1024, [0.0, 1e6], "MiB of assets above which unused ones are dropped.");
pub const VOLUME: Setting<f32> = number("audio.volume", 1.0, [0.0, 1.0], "The volume of all sound.");
pub const MUSIC_VOLUME: Setting<f32> = number("audio.music", 1.0, [0.0, 1.0], "The volume of music.");
pub const EFFECTS_VOLUME: Setting<f32> =
    number("audio.effects", 1.0, [0.0, 1.0], "The volume of sound effects.");
pub const VOICES: Setting<u32> =
    number("audio.voices", 64, [1.0, 512.0], "The most sounds at once; the least audible are dropped.");

// A player who once hosted a game must not find it listening again at the next start.
pub const NET_MODE: Setting<Mode> =
    Setting::new("net.mode", Mode::None, "Makes the game a client or a server.").local().unsaved();
pub const NET_ADDRESS: Text =
    Setting::text("net.address", "127.0.0.1:23456", "Where a server listens, and a client connects to.")
        .checked_by(|text| port_of(text).map(drop))
        .local()
        .unsaved();
pub const NET_TIMEOUT: Setting<f32> =
    number("net.timeout", 10.0, [0.1, 86_400.0], "Seconds of silence that drop a peer.");
pub const OVERLAY: Setting<bool> =
    Setting::new("debug.overlay", false, "Shows the developer overlay, as F3 does.").local().unsaved();

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum QualityChoice {
    Auto,
    Low,
    Medium,
    High,
    Ultra,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TaaChoice {
    Auto,
    On,
    Off,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DebugView {
    Off,
    Normals,
    Wireframe,
    Overdraw,
    Lod,
    Culling,
}

/// The parsed value of the setting `window.display_mode`.
pub enum DisplayMode {
    Borderless,
    /// Exclusive full screen. The size defaults to the monitor's own, and the refresh rate to the highest.
    Exclusive {
        size: Option<[u32; 2]>,
        rate: Option<f64>,
    },
}

impl DisplayMode {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim().to_lowercase();
        let (size, rate) =
            text.split_once('@').map_or((text.as_str(), None), |(size, rate)| (size, Some(rate)));
        let exclusive = || {
            let size = if size == "exclusive" { None } else { Some(parse_size(size).ok()?.to_array()) };
            Some(Self::Exclusive { size, rate: rate.map(|rate| rate.trim().parse()).transpose().ok()? })
        };
        let mode = if text == "borderless" { Some(Self::Borderless) } else { exclusive() };
        mode.ok_or_else(|| {
            format!("{text:?} is not borderless, exclusive, or a mode such as 1920x1080@60").into()
        })
    }
}

/// The setting `assets.budget`, in bytes.
pub fn assets_budget(settings: &fusee_console::SettingValues) -> usize {
    usize::try_from(u64::from(settings.get(&ASSET_BUDGET)) << 20).unwrap_or(usize::MAX)
}

pub fn declare(settings: &mut Settings) -> Result {
    #[cfg(feature = "overlay")]
    settings.declare(&OVERLAY)?;
    settings.declare(&NET_MODE)?;
    settings.declare(&QUALITY)?;
    settings.declare(&TAA)?;
    settings.declare(&DEBUG_VIEW)?;
    for setting in [
        DEAD_ZONE,
        TRIGGER_DEAD_ZONE,
        SCALE,
        LOD_ERROR,
        TERRAIN_ERROR,
        NET_TIMEOUT,
        VOLUME,
        MUSIC_VOLUME,
        EFFECTS_VOLUME,
    ] {
        settings.declare(&setting)?;
    }
    for setting in [TITLE, MONITOR, DISPLAY_MODE, ADAPTER, NET_ADDRESS] {
        settings.declare(&setting)?;
    }
    for setting in [
        FULLSCREEN,
        VSYNC,
        MSAA,
        BLOOM,
        GLOBAL_ILLUMINATION,
        OCCLUSION,
        COMPRESSED_TEXTURES,
        CULLING,
        RELOAD,
        RUMBLE,
    ] {
        settings.declare(&setting)?;
    }
    for setting in [FRAME_CAP, FRAME_RATE, SHADOW_SIZE, TERRAIN_MEMORY, ASSET_BUDGET, VOICES] {
        settings.declare(&setting)?;
    }
    Ok(())
}

pub fn render_options(values: &SettingValues) -> RenderOptions {
    let adapter = values.get(&ADAPTER).into_owned();
    RenderOptions {
        adapter,
        quality: match values.get(&QUALITY) {
            QualityChoice::Auto => None,
            QualityChoice::Low => Some(Quality::Low),
            QualityChoice::Medium => Some(Quality::Medium),
            QualityChoice::High => Some(Quality::High),
            QualityChoice::Ultra => Some(Quality::Ultra),
        },
        msaa: values.get(&MSAA),
        taa: Some(values.get(&TAA)).filter(|&taa| taa != TaaChoice::Auto).map(|taa| taa == TaaChoice::On),
        scale: values.get(&SCALE),
        frame_rate: values.get(&FRAME_RATE),
        lod_error: values.get(&LOD_ERROR),
        culling: values.get(&CULLING),
        inspection: match values.get(&DEBUG_VIEW) {
            DebugView::Off => None,
            DebugView::Normals => Some(Inspection::Normals),
            DebugView::Wireframe => Some(Inspection::Wireframe),
            DebugView::Overdraw => Some(Inspection::Overdraw),
            DebugView::Lod => Some(Inspection::Lod),
            DebugView::Culling => Some(Inspection::Culling),
        },
        bloom: values.get(&BLOOM),
        shadow_size: values.get(&SHADOW_SIZE),
        global_illumination: values.get(&GLOBAL_ILLUMINATION),
        occlusion: values.get(&OCCLUSION),
        terrain_error: values.get(&TERRAIN_ERROR),
        terrain_memory: values.get(&TERRAIN_MEMORY),
        compressed_textures: if values.get(&COMPRESSED_TEXTURES) { None } else { Some(false) },
        vsync: values.get(&VSYNC),
        time_passes: shows_overlay(values),
    }
}

pub fn shows_overlay(values: &SettingValues) -> bool {
    cfg!(feature = "overlay") && values.get(&OVERLAY)
}
