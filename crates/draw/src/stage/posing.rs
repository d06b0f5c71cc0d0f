//! Turns poses into the joint matrices, morph weights and bounds that the renderer reads.

use bytemuck::Zeroable;
use fusee_animation::Mixer;
use fusee_assets::{Instance, Light, Model, Piece, Skin};
use fusee_jobs::Jobs;
use fusee_math::{Mat4, Vec3, Vec4};

use crate::lists::{PosedInstance, StageLists};

/// Enough batches that copying their poses is worth a thread.
const BATCHES_PER_COPY: usize = 32;
/// Flips X, and so is its own inverse.
const MIRROR: Mat4 = Mat4::from_cols(Vec4::NEG_X, Vec4::Y, Vec4::Z, Vec4::W);

/// Chooses among an artist's levels of detail. See `LodRange::holds`.
#[derive(Clone, Copy)]
pub struct LodChooser {
    pub eye: Option<Vec3>,
    pub error_per_metre: f32,
}

/// A batch of posed instances of one model.
#[derive(Default)]
pub struct PoseBatch {
    /// Holds the pose of the next instance.
    pub mixer: Mixer,
    /// One entry for each piece of each instance. For a rigid piece, only `instance` is used, and a level of detail that
    /// is not chosen has none.
    pub pieces: Vec<Option<PosedInstance>>,
    /// The lights of all instances.
    pub lights: Vec<Light>,
    /// The matrix of each node of the instance that was added last.
    pub nodes: Vec<Mat4>,
    poses: Vec<Vec4>,
    // The remaining fields are scratch memory for the current instance.
    joints: Vec<Mat4>,
    /// Each skin's palette, filled in on first use so that pieces share it.
    skins: Vec<Option<Palette>>,
}

/// Where a skin's joint matrices are in the batch's lists.
#[derive(Clone, Copy)]
struct Palette {
    in_joints: usize,
    in_poses: u32,
    /// Whether a reflection was factored out of the matrices. The instance must apply it again.
    is_mirrored: bool,
}

impl PoseBatch {
    pub fn clear(&mut self) {
        self.pieces.clear();
        self.lights.clear();
        self.poses.clear();
    }

    /// Adds an instance in the mixer's pose.
    pub fn add(&mut self, model: &Model, instance: Instance, lods: LodChooser) {
        self.add_pieces(model, model.rig.pieces_with_lods(), instance, lods);
        let lights = model.rig.lights().iter();
        self.lights
            .extend(lights.map(|held| held.light.transformed(instance.matrix() * self.nodes[held.node])));
    }

    /// Adds these pieces of an instance in the mixer's pose, without its lights.
    pub fn add_pieces(&mut self, model: &Model, pieces: &[Piece], instance: Instance, lods: LodChooser) {
        self.mixer.pose.matrices(model, &mut self.nodes);
        self.joints.clear();
        self.skins.clear();
        self.skins.resize(model.rig.skins().len(), None);
        for piece in pieces {
            let is_chosen = piece.lod.is_none_or(|lod| lod.holds(&instance, lods.eye, lods.error_per_metre));
            let posed = is_chosen.then(|| self.piece(model, piece, instance));
            self.pieces.push(posed);
        }
    }

    /// Copies the joints and weights of some batches to a frame's, and offsets their pieces to point there.
    pub fn move_poses(batches: &mut [Self], lists: &mut StageLists, jobs: &Jobs) {
        let (mut start, mut room) = lists.reserve_poses(batches.iter().map(|batch| batch.poses.len()).sum());
        let shares = batches.chunks_mut(BATCHES_PER_COPY).map(|share| {
            let length = share.iter().map(|batch| batch.poses.len()).sum();
            start += length;
            (share, start - length, room.split_off_mut(..length).unwrap_or_default())
        });
        jobs.for_each_piece(shares, |(share, mut start, mut room)| {
            for batch in share {
                for piece in batch.pieces.iter_mut().flatten() {
                    piece.joints += start as u32;
                    piece.weights += start as u32;
                }
                room.split_off_mut(..batch.poses.len()).unwrap_or_default().copy_from_slice(&batch.poses);
                start += batch.poses.len();
            }
        });
    }

    fn piece(&mut self, model: &Model, piece: &Piece, instance: Instance) -> PosedInstance {
        let palette = piece.skin.map(|skin| self.palette(skin, &model.rig.skins()[skin]));
        let (instance, joints) = match palette {
            Some(Palette { in_joints, is_mirrored, .. }) => {
                (if is_mirrored { instance.of_part(MIRROR) } else { instance }, &self.joints[in_joints..])
            }
            None => (instance.of_part(self.nodes[piece.node]), &[Mat4::IDENTITY][..]),
        };
        if piece.deformation.is_none() {
            return PosedInstance { instance, ..PosedInstance::zeroed() };
        }
        let (first_weight, weights) = (self.poses.len(), &self.mixer.pose.weights[piece.morphs.clone()]);
        let padded =
            |four: &[f32]| Vec4::from_array(std::array::from_fn(|lane| *four.get(lane).unwrap_or(&0.0)));
        self.poses.extend(weights.chunks(4).map(padded));
        let bounds = piece.bounds(joints, weights.iter().copied());
        PosedInstance {
            instance,
            joints: palette.map_or(0, |palette| palette.in_poses),
            weights: first_weight as u32,
            center: bounds.center(),
            radius: bounds.radius(),
        }
    }

    fn palette(&mut self, index: usize, skin: &Skin) -> Palette {
        *self.skins[index].get_or_insert_with(|| {
            let (in_joints, in_poses) = (self.joints.len(), self.poses.len() as u32);
            self.joints.extend(skin.matrices(&self.nodes));
            let joints = &mut self.joints[in_joints..];
            // The renderer decides a triangle's winding from the instance's matrix alone.
            let mirrors = |joint: &&Mat4| Instance::from(**joint).is_mirrored();
            let is_mirrored = joints.iter().filter(mirrors).count() * 2 > joints.len();
            for joint in joints {
                if is_mirrored {
                    *joint = MIRROR * *joint;
                }
                self.poses.extend([joint.row(0), joint.row(1), joint.row(2)]);
            }
            Palette { in_joints, in_poses, is_mirrored }
        })
    }
}
