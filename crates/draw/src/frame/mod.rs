mod checks;
mod look;
mod materials;
mod online;
mod shaders;
mod text;

use std::{
    any::{Any, TypeId},
    collections::BTreeMap,
    sync::Arc,
};

use fusee_assets::{Asset, AssetId, Assets, Handle};
use fusee_base::Faults;
use fusee_console::SettingValues;
use fusee_input::{Keymap, Players};
use fusee_jobs::Jobs;
use fusee_math::{Blend, Color, Moment, Smooth, UVec2, Vec2, View};
use fusee_text::TextLayout;

pub use self::{
    look::{AutoExposure, DepthOfField, Grading, Look, ToneMap},
    online::Glide,
};
use self::{materials::FrameMaterials, shaders::SpareParams, text::CurveList};
use crate::{
    Camera2d, DebugDrawing, ParticleSystem,
    lists::{CanvasLists, Depth, Effect, StageLists, Work},
    sky::CloudDrifts,
};

/// Everything that a game draws in one frame, as plain lists for the renderer. `Application::draw` fills it.
///
/// From back to front it shows the background, the canvas's negative layers, the stages, the canvas's other layers,
/// the bloom, the post-processing effects, the grading, and the overlay.
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw(level: Handle<Model>, camera: &Camera3d, score: u32, frame: &mut Frame) {
///     frame.background = Color::hex(0x102030);
///     frame.stage(camera).model(level, Vec3::ZERO);
///     frame.overlay().text(score, vec2(0.0, 300.0));
/// }
/// ```
#[doc(alias("BeginDrawing", "RenderContext"))]
pub struct Frame {
    /// The colour behind everything.
    #[doc(alias("clear_color", "ClearColor", "ClearBackground"))]
    pub background: Color,
    /// The exposure, tone mapping, bloom and other built-in post-processing.
    pub look: Look,
    /// The size and pixel density of the picture.
    pub view: View,
    /// The moment between two ticks that the frame shows, for interpolation.
    pub moment: Moment,
    /// The time of that moment on the game's main clock, in seconds.
    pub seconds: f64,
    /// The real seconds since the previous frame.
    #[doc(alias("GetFrameTime", "delta"))]
    pub elapsed: f32,
    /// Mouse motion that no tick has seen yet. Add it to a view for mouse look without lag.
    pub mouse_motion: Vec2,
    /// All settings, including the local ones.
    pub settings: SettingValues,
    /// The players' bindings on this machine, for hints and menus. Clone it to hold it while drawing.
    pub keymap: Arc<Keymap>,
    /// Who is playing. Clone it to hold it while drawing.
    pub players: Arc<Players>,
    /// In an online match, the player at this machine. A spectator has none.
    pub local_player: Option<u8>,
    /// How many rollbacks have corrected the state.
    pub rollbacks: u64,
    /// The asset store. Assets that are not loaded yet are left out of the picture.
    pub assets: Assets,
    /// Whether drawing waits for assets instead of leaving them out, as a screenshot does.
    pub waits_for_assets: bool,
    /// The thread pool, for parallel loops. The runner sets it when it draws.
    pub jobs: Jobs,
    /// Where mistakes in drawing are reported. The runner sets it when it draws.
    pub faults: Faults,
    /// Debug lines and text (gizmos).
    pub debug: DebugDrawing,
    /// The particles that ticks have emitted. The engine lends them for the duration of `draw`.
    #[doc(hidden)]
    pub particles: Option<Arc<ParticleSystem>>,
    pub(crate) canvas: CanvasLists,
    /// The camera through which 2D debug drawing is seen.
    pub(crate) world_camera: Camera2d,
    /// The stages' lists. Those past `open_stages` are only kept for their memory.
    pub(crate) stages: Vec<StageLists>,
    pub(crate) open_stages: usize,
    pub(crate) work: Vec<Work>,
    pub(crate) effects: Vec<Effect>,
    pub(crate) spare_params: SpareParams,
    pub(crate) has_reported_live_mesh: bool,
    /// The images that this frame has drawn regions of, sorted by id, with the sizes of those that are loaded.
    image_sizes: Vec<(AssetId, Option<UVec2>)>,
    pub(crate) cloud_drifts: CloudDrifts,
    pub(crate) text: String,
    pub(crate) layout: TextLayout,
    pub(crate) outlines: CurveList,
    materials: FrameMaterials,
    locals: BTreeMap<TypeId, Box<dyn Any>>,
}

impl Frame {
    /// Creates an empty frame. Keep it and [`clear`](Self::clear) it, so that its lists are reused.
    pub fn new(assets: Assets, view: View) -> Self {
        Self {
            background: Color::BLACK,
            look: Look::default(),
            view,
            moment: Moment::default(),
            seconds: 0.0,
            elapsed: 0.0,
            mouse_motion: Vec2::ZERO,
            settings: SettingValues::default(),
            keymap: Arc::default(),
            players: Arc::default(),
            local_player: None,
            rollbacks: 0,
            assets,
            waits_for_assets: false,
            jobs: Jobs::default(),
            faults: Faults::default(),
            particles: None,
            canvas: CanvasLists::default(),
            debug: DebugDrawing::default(),
            world_camera: Camera2d::default(),
            stages: Vec::new(),
            open_stages: 0,
            work: Vec::new(),
            effects: Vec::new(),
            spare_params: SpareParams::default(),
            has_reported_live_mesh: false,
            image_sizes: Vec::new(),
            cloud_drifts: CloudDrifts::default(),
            text: String::new(),
            layout: TextLayout::default(),
            outlines: CurveList::default(),
            materials: FrameMaterials::default(),
            locals: BTreeMap::new(),
        }
    }

    /// Removes everything that was drawn.
    pub fn clear(&mut self) {
        self.background = Color::BLACK;
        self.look = Look::default();
        self.canvas.clear();
        self.clear_shader_work();
        self.world_camera = Camera2d::default();
        self.open_stages = 0;
        self.outlines.clear();
        self.image_sizes.clear();
        self.materials.count = 0;
        self.cloud_drifts.next_frame();
        self.debug.advance(self.elapsed);
    }

    /// Removes what was drawn on the overlay, and what the engine drew over that.
    pub fn drop_overlay(&mut self) {
        self.canvas.runs.retain(|run| matches!(run.depth, Depth::Canvas(_)));
    }

    /// Returns a value interpolated to the moment that this frame shows.
    #[doc(alias("interpolate", "lerp"))]
    #[inline]
    pub fn blend<T: Blend>(&self, smooth: &Smooth<T>) -> T {
        self.moment.blend(smooth)
    }

    /// Returns a value of type `T` that persists from frame to frame, for visuals only: ticks never see it, and it
    /// is not saved.
    pub fn local<T: Default + 'static>(&mut self) -> &mut T {
        let local = self.locals.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        local.downcast_mut().expect("each is stored under its own type")
    }

    /// Returns an asset to draw now, or `None` if it is still loading and this frame does not wait.
    pub fn asset<T: Asset>(&self, handle: Handle<T>) -> Option<Arc<T>> {
        match handle.index_in_frame() {
            Some(index) => self.materials.get(index),
            None => self.assets.get_to_draw(handle, self.waits_for_assets),
        }
    }

    /// Returns the outlines of the glyphs that were drawn, as quadratic Béziers that are monotonic in X and Y.
    pub fn curves(&self) -> &[[Vec2; 3]] {
        &self.outlines.curves
    }

    /// Returns what was drawn in 2D.
    pub fn canvas_lists(&self) -> &CanvasLists {
        &self.canvas
    }
}
