use fusee_assets::Model;
use fusee_math::{Moment, Now, Smooth};
use serde::{Deserialize, Serialize};

use crate::{
    BlendStops, MaskNodes, ModelItem, Playback, RootMotion, finite_or_zero,
    mistakes::Mistake,
    reference::{ItemKind, Reference},
    root_motion::RootPath,
};

/// The most playbacks that crossfade at once. By then the oldest has no visible weight left.
const MOST_PLAYBACKS: usize = 32;

/// An animation layer, whose clips play over those of the layers before it. Nodes that its clips do not animate
/// keep the pose from below.
///
/// ```
/// use fusee::prelude::*;
///
/// fn wave(hero: &mut Animator) {
///     hero.layer(1).mask(["spine"]).play("Wave").once();
/// }
/// ```
#[doc(alias = "AnimationLayer")]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    /// The playbacks, oldest first. Each fades in over the mix of all before it, so a crossfade can be interrupted.
    pub(crate) playbacks: Vec<Playback>,
    /// The roots of the subtrees that the layer animates. If it is empty, the layer animates every node.
    pub(crate) mask: Vec<Reference>,
    pub(crate) is_additive: bool,
    pub(crate) weight: Smooth<f32>,
}

/// One clip's weight in a layer's pose.
pub(crate) struct ClipWeight {
    /// An index into the layer's playbacks.
    pub playback: usize,
    /// An index into the model's clips, known to be in range.
    pub clip: usize,
    /// The weight, above zero. A layer's weights add up to at most 1, and the rest goes to the layers below.
    pub weight: f32,
}

impl Default for Layer {
    fn default() -> Self {
        Self { playbacks: Vec::new(), mask: Vec::new(), is_additive: false, weight: Smooth::new(1.0) }
    }
}

impl Layer {
    /// Sets a bone mask: the layer animates only these nodes and their descendants. An empty mask includes every
    /// node.
    #[doc(alias("bone_mask", "AvatarMask", "filter"))]
    pub fn mask<K: ModelItem>(&mut self, tops: impl MaskNodes<K>) -> &mut Self {
        let mut count = 0;
        for top in tops.nodes() {
            if !self.mask.get(count).is_some_and(|known| known.is(top.key())) {
                self.mask.insert(count, Reference::new(top.key()));
            }
            count += 1;
        }
        self.mask.truncate(count);
        self
    }

    /// Makes the layer additive: it adds each clip's difference from its own first frame, instead of replacing the
    /// pose.
    pub fn additive(&mut self) -> &mut Self {
        self.is_additive = true;
        self
    }

    /// Sets the layer's weight, from 0 to 1.
    pub fn weight(&mut self, tick: &impl AsRef<Now>, weight: f32) -> &mut Self {
        *self.weight.edit(tick) = finite_or_zero(weight).clamp(0.0, 1.0);
        self
    }

    /// Crossfades to a clip. A clip that is already playing continues, so this can be called in every tick.
    #[doc(alias("crossfade", "cross_fade"))]
    pub fn play(&mut self, clip: impl ModelItem) -> &mut Playback {
        self.keep_or_start(&[(0.0, clip)], 0.0)
    }

    /// Crossfades to the start of a clip, even if that clip is already playing.
    pub fn restart(&mut self, clip: impl ModelItem) -> &mut Playback {
        self.start(&[(0.0, clip)], 0.0)
    }

    /// Plays a one-dimensional blend space: the two clips on either side of `value` are mixed and kept in sync,
    /// such as idle, walk and run by speed.
    ///
    /// Each stop is a value and the clip that plays alone at that value, in any order. Call this in every tick.
    #[doc(alias("blend_tree", "blend_space"))]
    pub fn blend<K: ModelItem>(
        &mut self,
        tick: &impl AsRef<Now>,
        stops: &(impl BlendStops<K> + ?Sized),
        value: f32,
    ) -> &mut Playback {
        let value = finite_or_zero(value);
        let playback = self.keep_or_start(stops.stops(), value);
        *playback.value.edit(tick) = value;
        playback
    }

    /// Fades the layer out, to the layers before it or to the rest pose.
    pub fn stop(&mut self) -> &mut Playback {
        self.keep_or_start::<usize>(&[], 0.0)
    }

    /// Returns the playback that was started last, or `None` if the layer was stopped.
    pub fn playing(&self) -> Option<&Playback> {
        self.playbacks.last().filter(|playback| !playback.stops.is_empty())
    }

    /// Returns whether this clip was started last, or has the most weight in the blend that was.
    pub fn is_playing(&self, clip: impl ModelItem) -> bool {
        self.playing().and_then(Playback::main_clip).is_some_and(|playing| playing.is(clip.key()))
    }

    fn keep_or_start<K: ModelItem>(&mut self, stops: &[(f32, K)], value: f32) -> &mut Playback {
        match self.playbacks.len().checked_sub(1).filter(|&last| self.playbacks[last].has_clips(stops)) {
            Some(last) => self.playbacks[last].with_stops(stops),
            None => {
                let playback = self.start(stops, value);
                playback.may_continue = true;
                playback
            }
        }
    }

    fn start<K: ModelItem>(&mut self, stops: &[(f32, K)], value: f32) -> &mut Playback {
        if self.playbacks.len() == MOST_PLAYBACKS {
            self.playbacks.remove(0);
            self.playbacks[0].presence.teleport(1.0);
        }
        self.playbacks.push_mut(Playback::new(value)).with_stops(stops)
    }

    /// Binds the references, and returns whether the model has them all.
    pub(crate) fn bind(&mut self, model: &Model, now: Now) -> bool {
        let mut has_all = true;
        for (_, clip) in self.playbacks.iter_mut().flat_map(|playback| &mut playback.stops) {
            has_all &= clip.bind(ItemKind::Clip, model);
        }
        for top in &mut self.mask {
            has_all &= top.bind(ItemKind::Node, model);
        }
        for index in (0..self.playbacks.len()).rev() {
            let may_continue = std::mem::take(&mut self.playbacks[index].may_continue);
            if may_continue && index > 0 && self.playbacks[index].is_like(&self.playbacks[index - 1]) {
                let request = self.playbacks.remove(index);
                self.playbacks[index - 1].continue_as(request, now);
            }
        }
        has_all
    }

    pub(crate) fn advance(&mut self, model: &Model, now: Now, seconds: f32) {
        // Frames still show a playback during the tick in which another finishes taking over from it.
        let start = Moment { tick: now, fraction: 0.0 };
        let last_full = self.playbacks.iter().rposition(|playback| start.blend(&playback.presence) >= 1.0);
        self.playbacks.drain(..last_full.unwrap_or(0));
        for playback in &mut self.playbacks {
            playback.advance(model, now, seconds);
        }
    }

    pub(crate) fn mistakes<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = Mistake<'a>> {
        let stops = self.playbacks.iter().flat_map(|playback| &playback.stops);
        let clips = stops.filter_map(|(_, clip)| {
            Mistake::unless_found(ItemKind::Clip, clip, model, "`play`, `restart` or `blend`")
        });
        clips.chain(
            self.mask.iter().filter_map(|top| Mistake::unless_found(ItemKind::Node, top, model, "`mask`")),
        )
    }

    /// Lists the indices of the mask's nodes.
    pub(crate) fn mask_tops(&self, model: &Model) -> impl Iterator<Item = usize> {
        self.mask.iter().filter_map(|top| top.find(ItemKind::Node, model))
    }

    /// Returns the root motion of the last advance, blended over that of the layers `below` with the poses'
    /// weights.
    pub(crate) fn root_motion(&self, model: &Model, root: usize, below: RootMotion) -> RootMotion {
        let covers_root = self.mask.is_empty()
            || self.mask_tops(model).any(|top| model.rig.lineage(root).any(|node| node == top));
        if !covers_root || self.is_additive {
            return below;
        }
        let mut motion = below;
        for share in self.shares(model, Moment::SETTLED) {
            if let Some(path) = RootPath::new(model, &model.clips[share.clip], root) {
                motion.add(below, -share.weight);
                motion.add(path.over(self.playbacks[share.playback].last_stride), share.weight);
            }
        }
        motion
    }

    /// Returns the clips that have any weight at `moment`, newest first.
    pub(crate) fn shares(&self, model: &Model, moment: Moment) -> impl Iterator<Item = ClipWeight> {
        let mut left = moment.blend(&self.weight);
        let shares = self.playbacks.iter().enumerate().rev().flat_map(move |(index, playback)| {
            let taken = left * moment.blend(&playback.presence);
            left -= taken;
            let clips = playback.clips(moment.blend(&playback.value)).into_iter().flatten();
            clips.filter_map(move |(clip, weight)| {
                Some(ClipWeight {
                    playback: index,
                    clip: clip.find(ItemKind::Clip, model)?,
                    weight: weight * taken,
                })
            })
        });
        shares.filter(|share| share.weight > 0.0)
    }
}
