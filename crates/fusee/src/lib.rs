//! Fusee is a code-first 2D and 3D game engine. A game is a struct that implements
//! [`Application`](sim::Application); [`run`] plays it, and a [`Harness`] tests it.

#![warn(missing_docs)]

mod harness;
#[cfg(feature = "online")]
mod matches;
mod pictures;

use std::process::ExitCode;

pub use fusee_animation as animation;
#[cfg(feature = "sound")]
pub use fusee_audio as audio;
pub use fusee_base::{Context, Error, Id, Pool, Result, Tree, UsageError, files};
pub use fusee_console as console;
pub use fusee_draw as draw;
pub use fusee_host::{Config, Flag};
#[doc(hidden)]
pub use fusee_host::{cache_folder, files_built_into};
pub use fusee_jobs as jobs;
pub use fusee_math as math;
pub use fusee_net as net;
#[cfg(feature = "online")]
pub use fusee_online as online;
#[cfg(feature = "physics2d")]
pub use fusee_physics::dim2 as physics2d;
#[cfg(feature = "physics3d")]
pub use fusee_physics::dim3 as physics3d;
pub use fusee_render as render;
pub use fusee_sound as sound;
pub use fusee_text as text;
pub use harness::Harness;
#[cfg(feature = "online")]
pub use matches::Match;
pub use serde_json as json;
pub use tracing as log;

/// Menus, HUDs and other game UI.
pub mod ui {
    pub use fusee_console::SettingChange;
    pub use fusee_ui::*;
}

/// Where this crate was compiled from, which `fusee new` goes by.
#[doc(hidden)]
pub const SOURCE_FOLDER: &str = env!("CARGO_MANIFEST_DIR");

/// The asset store, handles, and the data of images, meshes, models, maps and sounds.
pub mod assets {
    #[cfg(feature = "retargeting")]
    pub use fusee_animation::WithClips;
    pub use fusee_animation::{Goal, Pose};
    pub use fusee_assets::*;
    pub use fusee_import::*;
}

/// Keys, buttons and sticks, and the actions that they are bound to.
pub mod input {
    pub use fusee_input::*;
    pub use fusee_math::View;
}

/// The scene graph and picking, together with everything in [`draw`], [`animation`] and [`text`].
pub mod scene {
    pub use fusee_animation::*;
    pub use fusee_assets::{AssetReader, LUX_PER_UNIT, Sprite, SpriteSheet};
    pub use fusee_draw::*;
    pub use fusee_math::{Projection, Repeat};
    pub use fusee_scene::*;
    pub use fusee_text::*;
}

/// A game as a function of its input: [`Application`](sim::Application), [`Tick`](sim::Tick), events, saves and recordings.
pub mod sim {
    pub use fusee_sim::*;
    pub use fusee_sound::*;
}

/// Heightmaps, terrain and plants.
#[cfg(feature = "terrain")]
pub mod terrain {
    pub use fusee_import::RawHeights;
    pub use fusee_terrain::*;
}

/// The names that most games need: `use fusee::prelude::*`.
pub mod prelude {
    pub use std::{
        f32::consts::{PI, TAU},
        process::ExitCode,
    };

    #[cfg(feature = "retargeting")]
    pub use fusee_animation::WithClips;
    pub use fusee_animation::{Animator, Goal, Pose, SpriteClip};
    pub use fusee_assets::{
        Alpha, Anisotropy, Assets, BlankImage, Builder, Clearcoat, Clip, ColorTable, DeformableMesh,
        DepthTest, DiffuseTransmission, Fill, GpuBuffer, Handle, Image, Influence, Instance, Iridescence,
        Keys, Light, Material, Mesh, Model, ModelEdit, ModelPlan, Panorama, Raster, Recipe, Scenery, Shader,
        Sheen, Sheet, Sound, Specular, Sprite, SpriteSheet, Synth, Texture, Track, Transmission, Vertex,
        Waveform,
    };
    pub use fusee_assets::{MapEdits, MapObject, Tile, TileMap};
    pub use fusee_console::{Setting, from_toml, quote};
    pub use fusee_draw::{
        Ambient, Anchor, AutoExposure, Camera2d, Camera3d, Canvas, DepthOfField, Environment, Fit, Fly, Fog,
        Follow, Frame, GlobalIllumination, Grading, MotionTrail, NineSlice, Occlusion, Orbit, OutlineStyle,
        Particles, Sea, Shadows, Sky, SoftShadows, Stage, Sun, ToneMap, Vertex2d, VolumetricFog,
    };
    pub use fusee_import::{Data, ImageFile, LoadFile, RegisterFile};
    pub use fusee_input::{Axes, Control, Input, InputBuffer, Key, MouseButton, Pad, Rumble};
    pub use fusee_math::{
        Aabb, Blend, Color, Curve, Disc, Ease, Grid, GridCell, GridLayout, Hex, HexGrid, IVec2, Mat4, Noise,
        PathFinder, Plane, Quat, Random, Ray2, Ray3, Rect, Repeat, Shape2, Shape3, Smooth, SpatialGrid,
        Sphere, Transform, Triangle, Tween, UVec2, Vec2, Vec3, Vec3Swizzles, View, cos, ivec2, sin, uvec2,
        vec2, vec3,
    };
    pub use fusee_net::{LinkState, PeerId};
    pub use fusee_scene::{Content, LookAt, Node, Pick, Picker, Route, Scene, SceneStage};
    pub use fusee_sim::{
        Application, AssetChanged, ClockId, CloseRequested, Connected, Cursor, Disconnected, FileDropped,
        Finished, Flow, FocusChanged, Job, JobContext, JobId, Loader, Local, LocalTick, Origin, PadConnected,
        PadDisconnected, PlayerJoined, PlayerLeft, Progress, Setup, SlotDone, Status, Subscription, Tick,
        Timer,
    };
    pub use fusee_sound::{Bus, SoundTime};
    #[cfg(feature = "terrain")]
    pub use fusee_terrain::{Fractal, Ground, Heightmap, Plant, Plants, Species, Terrain};
    pub use fusee_text::{Align, Font, FontStack, TextLayout, TextStyle};
    pub use fusee_ui::{Theme, Ui, Widgets};
    pub use serde::{Deserialize, Serialize};

    #[cfg(feature = "online")]
    pub use crate::Match;
    pub use crate::{Config, Context, Flag, Harness, Id, Pool, Result, Tree, log, math, run};
}

/// Runs a game, in a window or headless as its command line says, and returns the exit status.
///
/// ```no_run
/// # use fusee::prelude::*;
/// # #[derive(Serialize, Deserialize)]
/// # struct Game;
/// # impl Application for Game { fn new(_: &mut Setup<Self>) -> Result<Self> { Ok(Self) } }
/// fn main() -> ExitCode {
///     run::<Game>(Config::new("Coin Quest").id("coins"))
/// }
/// ```
#[doc(alias("InitWindow", "main_loop"))]
pub fn run<G: sim::Application>(config: Config) -> ExitCode {
    fusee_host::run(sim::Blueprint::of::<G>(), config)
}
