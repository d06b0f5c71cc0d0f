//! Lets the stages of a split screen share their skinned vertices.

use bytemuck::cast_slice;
use fusee_base::hash_bytes;
use fusee_draw::lists::StageLists;
use fusee_math::{Vec3, Vec4};

use super::uploading::Records;
use crate::view::{eye::Eye, request::StageRequest};

/// An eye, unless it has no perspective, and the error that each metre from it allows.
type LodEye = (Option<Vec3>, f32);

/// The eyes that a stage's posed meshes are skinned for.
#[derive(Default)]
pub struct LodEyes {
    pub own: LodEye,
    /// Those of the frame's other stages that have the same poses.
    twins: Vec<LodEye>,
}

impl LodEyes {
    pub fn fill<'a>(&mut self, request: &StageRequest<'a>, is_heavy: bool) {
        let StageRequest { frame, lists, options, .. } = *request;
        let pixels = if is_heavy { options.lod_error } else { 0.0 };
        let of_eye = |eye: Eye| {
            ((!eye.is_orthographic()).then_some(eye.place.position), pixels / eye.pixels_per_metre())
        };
        self.own = of_eye(request.eye());
        let others =
            frame.stages().iter().filter(|other| !std::ptr::eq(*other, lists) && other.target.is_none());
        let twins = others.filter(|other| {
            lists.target.is_none() && !lists.poses().is_empty() && other.poses() == lists.poses()
        });
        let request_for = |lists: &'a StageLists| StageRequest {
            lists,
            size: lists.camera.area(frame.view).size().as_uvec2(),
            ..*request
        };
        self.twins.clear();
        self.twins.extend(twins.map(request_for).map(|twin| of_eye(twin.eye())));
    }

    pub fn has_twins(&self) -> bool {
        !self.twins.is_empty()
    }

    /// The metres by which something in this sphere may be off, for all of them.
    pub fn least_error(&self, center: Vec3, radius: f32) -> f32 {
        let error =
            |(eye, per_metre): &LodEye| per_metre * eye.map_or(1.0, |eye| center.distance(eye) - radius);
        self.twins.iter().map(error).fold(error(&self.own), f32::min)
    }
}

/// A hash of all that decides the skinned vertices of a stage, given its poses now and in the frame before.
pub fn skinning_hash(records: &Records, poses: [&[Vec4]; 2]) -> u64 {
    let jobs = records.skin_jobs.iter().map(|jobs| cast_slice(jobs));
    poses.into_iter().map(cast_slice).chain(jobs).fold(0, hash_bytes)
}
