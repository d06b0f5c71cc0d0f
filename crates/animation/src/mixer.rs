//! Blends an animator's layers into a pose.

use fusee_assets::Model;
use fusee_math::Moment;

use crate::{Layer, Pose, layer::ClipWeight, overrides::GoalOrder, root_motion::RootPath};

/// A pose that is being blended, with the scratch memory to do that without allocating.
#[derive(Default)]
pub struct Mixer {
    /// The result. It has an entry for each node and morph target of the model.
    pub pose: Pose,
    spares: [Pose; 2],
    /// For each node, 1 if the current layer animates it, and otherwise 0.
    mask: Vec<f32>,
    pub(crate) goal_order: GoalOrder,
}

impl Mixer {
    /// Starts from a copy of `pose`. Nodes and morph targets that it lacks take their rest values.
    pub fn start_from(&mut self, model: &Model, pose: &Pose) {
        copy(&mut self.pose, pose);
        self.pose.complete(model);
    }

    /// Blends a layer over the pose. The root motion of `root` is removed from each clip before it is mixed.
    pub(crate) fn apply(&mut self, layer: &Layer, model: &Model, moment: Moment, root: Option<usize>) {
        let seconds = |share: &ClipWeight| {
            layer.playbacks[share.playback].progress_at(model, moment) * model.clips[share.clip].seconds
        };
        let sample = |pose: &mut Pose, share: &ClipWeight| {
            let (clip, seconds) = (&model.clips[share.clip], seconds(share));
            pose.sample(clip, seconds);
            if let Some(path) = root.and_then(|root| RootPath::new(model, clip, root)) {
                path.take_out_of(pose, seconds);
            }
        };
        let Some(newest) = layer.shares(model, moment).next() else { return };
        if newest.weight >= 1.0 && layer.mask.is_empty() && !layer.is_additive {
            return sample(&mut self.pose, &newest);
        }

        self.fill_mask(layer, model);
        let Self { pose, spares: [base, own], mask, .. } = self;
        if layer.is_additive {
            for share in layer.shares(model, moment) {
                for (spare, seconds) in [(&mut *base, 0.0), (&mut *own, seconds(&share))] {
                    spare.reset(model);
                    spare.sample(&model.clips[share.clip], seconds);
                }
                pose.add(model, base, own, |node| mask[node] * share.weight);
            }
        } else {
            copy(base, pose);
            let mut mixed =
                (1.0 - layer.shares(model, moment).map(|share| share.weight).sum::<f32>()).max(0.0);
            for share in layer.shares(model, moment) {
                copy(own, base);
                sample(own, &share);
                mixed += share.weight;
                pose.mix(model, own, |node| mask[node] * share.weight / mixed);
            }
        }
    }

    fn fill_mask(&mut self, layer: &Layer, model: &Model) {
        self.mask.clear();
        self.mask.resize(model.rig.nodes().len(), if layer.mask.is_empty() { 1.0 } else { 0.0 });
        layer.mask_tops(model).for_each(|top| self.mask[top] = 1.0);
        for (index, node) in model.rig.nodes().iter().enumerate() {
            if node.parent.is_some_and(|parent| self.mask[parent] > 0.0) {
                self.mask[index] = 1.0;
            }
        }
    }
}

/// Copies a pose into existing memory. The derived `clone_from` would allocate.
fn copy(to: &mut Pose, from: &Pose) {
    to.locals.clone_from(&from.locals);
    to.weights.clone_from(&from.weights);
}
