//! Draws models, at rest, posed or animated.

use std::{mem::take, sync::Arc};

use fusee_animation::{Animator, Mixer, Pose};
use fusee_assets::{Assets, Handle, Instance, Model};
use fusee_math::{Color, Moment, Projection, tan};

use super::{
    Stage,
    posing::{LodChooser, PoseBatch},
};
use crate::lists::{LOD_ERROR, ModelDraw, PosedDraw, PosedInstance, USUAL_LOD_ERROR};

/// How many instances one thread poses at a time.
const BATCH: usize = 32;

/// Scratch memory that is kept from frame to frame, to avoid allocating.
#[derive(Default)]
struct PoseBatches(Vec<PoseBatch>);

/// The model and the index of each item of a crowd, sorted by model. It is scratch memory too.
#[derive(Default)]
struct SortedCrowd(Vec<(Handle<Model>, usize)>);

impl Stage<'_> {
    /// Draws a model in its rest pose, with its lights.
    #[doc(alias("DrawModel", "SceneRoot"))]
    pub fn model(&mut self, model: Handle<Model>, place: impl Into<Instance>) {
        if let Some(loaded) = self.frame.asset(model) {
            self.draw_at_rest(model, &loaded, place.into());
        }
    }

    /// Draws a model in a pose, with its lights. A pose with more nodes or morph targets than the model logs an
    /// error, and is drawn in magenta.
    pub fn posed(&mut self, model: Handle<Model>, pose: &Pose, place: impl Into<Instance>) {
        let (handle, instance) = (model, place.into());
        self.draw_posed(handle, &[pose], |pose, model, mixer, assets| {
            mixer.start_from(model, pose);
            let [nodes, morphs] = [model.rig.nodes().len(), model.rig.morphs().len()];
            let fits = pose.locals.len() <= nodes && pose.weights.len() <= morphs;
            if !fits {
                let cause = format_args!(
                    "it is drawn in a pose of {} nodes and {} morph targets, but has {nodes} and {morphs}; \
                 start the pose from `Pose::rest` of this model",
                    pose.locals.len(),
                    pose.weights.len()
                );
                assets.report_misuse(handle, "pose of another model", cause);
            }
            magenta_unless(instance, fits)
        });
    }

    /// Draws an animator's model with its lights, interpolated to the moment that this frame shows.
    #[doc(alias("SkinnedMeshRenderer", "skinned_mesh"))]
    pub fn animated(&mut self, animator: &Animator, place: impl Into<Instance>) {
        let (instance, moment) = (place.into(), self.frame.moment);
        self.draw_posed(animator.model(), &[animator], |animator, model, mixer, assets| {
            animator.mix(model, moment, mixer);
            magenta_unless(instance, animator.check(model, assets))
        });
    }

    /// Draws an animator for each item, computing the poses in parallel. The animators may have different models.
    pub fn crowd<T: Sync, I: Into<Instance>>(
        &mut self,
        items: &[T],
        describe: impl Fn(&T, Moment) -> (&Animator, I) + Sync,
    ) {
        let moment = self.frame.moment;
        let SortedCrowd(mut order) = take(self.frame.local());
        order.clear();
        order.extend(items.iter().enumerate().map(|(index, item)| (describe(item, moment).0.model(), index)));
        order.sort_unstable_by_key(|&(model, index)| (model.id(), index));
        for alike in order.chunk_by(|one, next| one.0 == next.0) {
            self.draw_posed(alike[0].0, alike, |&(_, index), model, mixer, assets| {
                let (animator, place) = describe(&items[index], moment);
                animator.mix(model, moment, mixer);
                magenta_unless(place.into(), animator.check(model, assets))
            });
        }
        *self.frame.local() = SortedCrowd(order);
    }

    fn draw_at_rest(&mut self, handle: Handle<Model>, model: &Arc<Model>, instance: Instance) {
        let lists = self.lists();
        let range = lists.reserve(1);
        lists.instances[range.start] = instance;
        match lists.models.last_mut() {
            Some(draw) if (draw.handle, draw.range.end) == (handle, range.start) => {
                draw.range.end = range.end
            }
            _ => lists.models.push(ModelDraw { handle, model: model.clone(), range }),
        }
        for light in model.rig.rest_lights() {
            self.light(light.transformed(instance.matrix()));
        }
        self.model_suns(model.rig.rest_suns().iter().copied(), model.rig.rest_matrices(), instance);
    }

    /// Draws an instance of a model for each item. `pose` leaves the item's pose in the mixer, and returns its
    /// transform.
    fn draw_posed<T: Sync>(
        &mut self,
        handle: Handle<Model>,
        items: &[T],
        pose: impl Fn(&T, &Model, &mut Mixer, &Assets) -> Instance + Sync,
    ) {
        let Some(model) = self.frame.asset(handle) else { return };
        if model.rig.nodes().is_empty() {
            let mixer = &mut Mixer::default();
            for item in items {
                let instance = pose(item, &model, mixer, &self.frame.assets);
                self.draw_at_rest(handle, &model, instance);
            }
            return;
        }
        let count = items.len().div_ceil(BATCH);
        let PoseBatches(mut batches) = take(self.frame.local());
        batches.resize_with(count.max(batches.len()), PoseBatch::default);
        if !model.rig.drivers().is_empty() || !model.rig.suns().is_empty() {
            for item in items {
                let batch = &mut batches[0];
                batch.clear();
                let instance = pose(item, &model, &mut batch.mixer, &self.frame.assets);
                self.draw_driven(&model, batch, instance);
            }
            *self.frame.local() = PoseBatches(batches);
            return;
        }
        let (assets, lods) = (&self.frame.assets, self.lod_chooser());
        self.frame.jobs.for_each_piece(batches.iter_mut().zip(items.chunks(BATCH)), |(batch, items)| {
            batch.clear();
            for item in items {
                let instance = pose(item, &model, &mut batch.mixer, assets);
                batch.add(&model, instance, lods);
            }
        });
        self.push_batches(&model, &mut batches[..count]);
        *self.frame.local() = PoseBatches(batches);
    }

    pub(super) fn lod_chooser(&self) -> LodChooser {
        let camera = self.camera();
        let (eye, height) = match camera.projection {
            Projection::Perspective { fov, .. } => (Some(camera.transform.position), 2.0 * tan(fov / 2.0)),
            Projection::Orthographic { height, .. } => (None, height),
        };
        let pixels = camera.area(self.frame.view).size().y.max(1.0);
        LodChooser {
            eye,
            error_per_metre: self.frame.settings.find(&LOD_ERROR).unwrap_or(USUAL_LOD_ERROR) * height
                / pixels,
        }
    }

    /// Adds the batches to the lists piece by piece, so that each piece is one draw however many instances there
    /// are.
    fn push_batches(&mut self, model: &Model, batches: &mut [PoseBatch]) {
        PoseBatch::move_poses(batches, &mut self.frame.stages[self.index], &self.frame.jobs);
        for batch in &*batches {
            self.lists().lights.extend(&batch.lights);
        }
        let pieces = model.rig.pieces_with_lods();
        for (index, piece) in pieces.iter().enumerate() {
            let copies =
                batches.iter().flat_map(|batch| batch.pieces[index..].iter().step_by(pieces.len())).flatten();
            let (mesh, material) = (piece.mesh, piece.material);
            match piece.deformation {
                Some(deformation) => {
                    self.push_deformed(PosedDraw { mesh, deformation, material, range: 0..0 }, copies)
                }
                None => copies.for_each(|copy| self.mesh(mesh, material, copy.instance)),
            }
        }
    }

    pub(super) fn push_deformed<'a>(
        &mut self,
        draw: PosedDraw,
        copies: impl Iterator<Item = &'a PosedInstance>,
    ) {
        let lists = self.lists();
        let start = lists.posed_instances.len();
        lists.posed_instances.extend(copies);
        let end = lists.posed_instances.len();
        let assets = |draw: &PosedDraw| (draw.mesh, draw.deformation, draw.material);
        match lists.posed.last_mut() {
            Some(last) if assets(last) == assets(&draw) => last.range.end = end,
            _ => lists.posed.push(PosedDraw { range: start..end, ..draw }),
        }
    }
}

/// Tints an instance magenta if its pose is invalid, so that the mistake is easy to spot.
fn magenta_unless(instance: Instance, is_valid: bool) -> Instance {
    if is_valid { instance } else { instance.tint(Color::MAGENTA) }
}
