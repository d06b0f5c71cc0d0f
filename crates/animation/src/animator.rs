use fusee_assets::{Assets, Handle, Model};
use fusee_math::{Moment, Now};
use serde::{Deserialize, Serialize};

use crate::{
    BlendStops, Goal, Layer, Mixer, ModelItem, Playback, Pose, RootMotion, RootNode, Ticking,
    events::Events,
    finite_or_zero,
    mistakes::Mistake,
    overrides::Overrides,
    reference::{ItemKind, Reference},
};

/// Plays, blends and crossfades the skeletal animation clips of one instance of a model. Keep it in the game's
/// struct, [`advance`](Self::advance) it in each tick, and draw it with `Stage::animated`.
///
/// Clips, nodes (bones) and morph targets are given by name or by index. From its next advance on the animator keeps
/// their names, so it means the same ones after a new export puts them in another order. One that the model lacks logs
/// an error, and the model is drawn in magenta for as long as that affects its pose.
///
/// ```
/// use fusee::prelude::*;
///
/// fn tick(fox: &mut Animator, tick: &mut Tick) {
///     fox.play("Run").fade(0.3);
///     fox.advance(tick);
/// }
///
/// fn draw(fox: &Animator, stage: &mut Stage) {
///     stage.animated(fox, Vec3::ZERO);
/// }
/// ```
#[doc(alias("AnimationPlayer", "AnimationTree", "AnimationGraph", "AnimatorController"))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Animator {
    model: Handle<Model>,
    layers: Vec<Layer>,
    root: Option<Reference>,
    events: Events,
    overrides: Overrides,
}

impl Animator {
    /// Creates an animator that holds the model in its rest pose.
    pub fn new(model: Handle<Model>) -> Self {
        let (events, overrides) = (Events::default(), Overrides::default());
        Self { model, layers: Vec::new(), root: None, events, overrides }
    }

    /// Returns the model that this animator animates.
    pub fn model(&self) -> Handle<Model> {
        self.model
    }

    /// Changes to another model, such as the same figure with another weapon, and keeps playing. Clips, nodes and morph
    /// targets are found in it by their names, in any order.
    pub fn set_model(&mut self, model: Handle<Model>) {
        self.model = model;
    }

    /// Crossfades to a clip on layer 0; see [`Layer::play`]. The very first clip starts without a fade.
    #[doc(alias("crossfade", "cross_fade"))]
    pub fn play(&mut self, clip: impl ModelItem) -> &mut Playback {
        self.start_on_base_layer(|layer| layer.play(clip))
    }

    /// Crossfades to the start of a clip on layer 0, even if that clip is playing; see [`Layer::restart`].
    pub fn restart(&mut self, clip: impl ModelItem) -> &mut Playback {
        self.start_on_base_layer(|layer| layer.restart(clip))
    }

    /// Plays a one-dimensional blend space on layer 0; see [`Layer::blend`].
    #[doc(alias("blend_tree", "blend_space", "BlendSpace1D"))]
    pub fn blend<K: ModelItem>(
        &mut self,
        tick: &impl AsRef<Now>,
        stops: &(impl BlendStops<K> + ?Sized),
        value: f32,
    ) -> &mut Playback {
        self.start_on_base_layer(|layer| layer.blend(tick, stops, value))
    }

    /// Returns what layer 0 is playing; see [`Layer::playing`].
    #[doc(alias = "current_animation")]
    pub fn playing(&self) -> Option<&Playback> {
        self.layers.first()?.playing()
    }

    /// Returns whether layer 0 is playing this clip; see [`Layer::is_playing`].
    pub fn is_playing(&self, clip: impl ModelItem) -> bool {
        self.layers.first().is_some_and(|layer| layer.is_playing(clip))
    }

    /// Returns a layer, and creates it on first use. Layers with higher numbers play over those with lower ones.
    pub fn layer(&mut self, number: u8) -> &mut Layer {
        let index = usize::from(number);
        self.layers.resize_with(self.layers.len().max(index + 1), Layer::default);
        &mut self.layers[index]
    }

    /// Adds an animation event: [`events`](Self::events) yields `name` whenever playback passes `seconds` in
    /// `clip`.
    #[doc(alias("AnimationEvent", "notify", "method_track"))]
    pub fn add_event(&mut self, clip: impl ModelItem, seconds: f32, name: impl Into<String>) {
        self.events.add(clip.key(), seconds, name.into());
    }

    /// Returns the events that the last advance passed, in order. Each layer fires the events of its
    /// [`Playback::clip`].
    pub fn events(&self) -> impl Iterator<Item = &str> {
        self.events.fired()
    }

    /// Turns on root motion: this node's horizontal movement and yaw are removed from the pose, and `advance`
    /// returns them instead. `None` turns it off.
    #[doc(alias("root_motion", "applyRootMotion"))]
    pub fn set_root(&mut self, node: impl RootNode) {
        self.root = node
            .node()
            .map(|key| self.root.take().filter(|root| root.is(key)).unwrap_or_else(|| Reference::new(key)));
    }

    /// Holds a morph target (blend shape) at a weight, overriding the clips, until it is set to `None`.
    #[doc(alias("blend_shape", "shape_key", "SetBlendShapeWeight"))]
    pub fn set_morph(
        &mut self,
        tick: &impl AsRef<Now>,
        morph: impl ModelItem,
        weight: impl Into<Option<f32>>,
    ) {
        self.overrides.set_morph(*tick.as_ref(), morph.key(), weight.into());
    }

    /// Sets an IK goal that is applied to a node after the clips, as in [`Pose::meet`], until it is set again.
    ///
    /// A node has one goal of each kind. Parents' goals are solved before their children's.
    #[doc(alias("ik", "inverse_kinematics", "SetIKPosition"))]
    pub fn set_goal(&mut self, tick: &impl AsRef<Now>, node: impl ModelItem, goal: Goal, weight: f32) {
        self.overrides.set_goal(*tick.as_ref(), node.key(), goal, weight);
    }

    /// Releases all IK goals.
    pub fn clear_goals(&mut self, tick: &impl AsRef<Now>) {
        self.overrides.clear_goals(*tick.as_ref());
    }

    /// Advances playback by one tick, and returns the root motion of the node given to
    /// [`set_root`](Self::set_root).
    #[doc(alias("update", "UpdateModelAnimation"))]
    pub fn advance(&mut self, tick: &impl Ticking) -> RootMotion {
        self.advance_by(tick, tick.dt())
    }

    /// Like [`advance`](Self::advance), but by a given number of seconds, such as another clock's.
    pub fn advance_by(&mut self, tick: &impl Ticking, seconds: f32) -> RootMotion {
        let (model, now, seconds) = (tick.assets().get(self.model), *tick.as_ref(), finite_or_zero(seconds));
        let mut motion = RootMotion::default();
        self.bind(&model, tick.assets(), now);
        let root = self.root(&model);
        for layer in &mut self.layers {
            layer.advance(&model, now, seconds);
            if *layer.weight > 0.0
                && let Some(playback) = layer.playing()
                && let Some(clip) = playback.clip()
            {
                self.events.fire(&model, clip, playback.last_stride);
            }
            if let Some(root) = root {
                motion = layer.root_motion(&model, root, motion);
            }
        }
        motion
    }

    /// Computes the current pose. The result is the same on every system.
    pub fn pose(&self, tick: &impl Ticking) -> Pose {
        self.pose_at(&tick.assets().get(self.model), Moment::SETTLED)
    }

    /// Computes the pose from the clips alone, without IK goals or held morph targets. Use it to find where a foot
    /// would be before IK plants it.
    pub fn clip_pose(&self, tick: &impl Ticking) -> Pose {
        let mut mixer = Mixer::default();
        self.mix_clips(&tick.assets().get(self.model), Moment::SETTLED, &mut mixer);
        mixer.pose
    }

    /// Computes the interpolated pose that a frame shows at `moment`, for drawing things attached to bones.
    pub fn pose_at(&self, model: &Model, moment: Moment) -> Pose {
        let mut mixer = Mixer::default();
        self.mix(model, moment, &mut mixer);
        mixer.pose
    }

    /// Reports each name, index or goal that the model cannot satisfy, and returns whether there was none.
    pub fn check(&self, model: &Model, assets: &Assets) -> bool {
        let of_root = self
            .root
            .as_ref()
            .and_then(|root| Mistake::unless_found(ItemKind::Node, root, model, "`set_root`"));
        let of_layers = self.layers.iter().flat_map(|layer| layer.mistakes(model));
        let mut is_valid = true;
        for mistake in of_layers.chain(of_root).chain(self.overrides.mistakes(model)) {
            assets.report_misuse(self.model, mistake.key(), mistake);
            is_valid = false;
        }
        is_valid
    }

    /// Computes the pose at `moment` into `mixer.pose`, reusing the mixer's memory.
    pub fn mix(&self, model: &Model, moment: Moment, mixer: &mut Mixer) {
        self.mix_clips(model, moment, mixer);
        self.overrides.apply(model, moment, &mut mixer.pose, &mut mixer.goal_order);
    }

    /// Brings all names and indices up to date with the model, and reports those that it lacks.
    fn bind(&mut self, model: &Model, assets: &Assets, now: Now) {
        let mut is_valid = self.root.as_mut().is_none_or(|root| root.bind(ItemKind::Node, model));
        is_valid &= self.overrides.bind(model);
        for layer in &mut self.layers {
            is_valid &= layer.bind(model, now);
        }
        if !is_valid {
            self.check(model, assets);
        }
        self.events.prepare(model, |mistake| assets.report_misuse(self.model, mistake.key(), mistake));
    }

    fn root(&self, model: &Model) -> Option<usize> {
        self.root.as_ref()?.find(ItemKind::Node, model)
    }

    fn mix_clips(&self, model: &Model, moment: Moment, mixer: &mut Mixer) {
        mixer.pose.reset(model);
        let root = self.root(model);
        for layer in &self.layers {
            mixer.apply(layer, model, moment, root);
        }
    }

    /// Starts a playback on layer 0. The first one does not fade in, since the rest pose is seldom meant to be
    /// seen.
    fn start_on_base_layer(&mut self, start: impl FnOnce(&mut Layer) -> &mut Playback) -> &mut Playback {
        let layer = self.layer(0);
        let is_first = layer.playbacks.is_empty();
        let playback = start(layer);
        if is_first {
            playback.presence.teleport(1.0);
        }
        playback
    }
}
