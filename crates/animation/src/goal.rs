//! Inverse kinematics (IK): adjusting a pose towards targets that no clip knows of.

use fusee_assets::{KeyValue, Model};
use fusee_base::log_bad_call;
use fusee_math::{Blend, Mat3, Mat4, Quat, Vec3, Vec4, atan2};
use serde::{Deserialize, Serialize};

use crate::{ModelItem, Pose, pose::find_node};

/// An inverse kinematics (IK) goal or other adjustment that is applied to a node on top of its pose. Points,
/// offsets and rotations are in model space.
///
/// ```
/// use fusee::prelude::*;
///
/// fn pull_lever(hero: &mut Animator, lever: Vec3, tick: &mut Tick) {
///     hero.set_goal(tick, "hand.r", Goal::Reach { target: lever, pole: None }, 1.0);
/// }
/// ```
#[doc(alias("IK", "TwoBoneIK", "SkeletonIK3D", "LookAtModifier3D"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Goal {
    /// Moves the node by this offset.
    Shift(Vec3),
    /// Two-bone IK: brings the node as near to a point as it can by rotating its parent and grandparent, as the
    /// knee and hip place a foot. The node keeps its own orientation.
    Reach {
        /// The point to reach.
        target: Vec3,
        /// The pole target, which the knee or elbow bends towards. With `None`, it keeps its direction of bend.
        pole: Option<Vec3>,
    },
    /// Rotates the node the shortest way to face a point.
    Aim {
        /// The direction, in the node's own space, that should point at the target.
        axis: Vec3,
        /// The point to face.
        target: Vec3,
    },
    /// Rotates the node in place by this rotation.
    Turn(Quat),
}

impl Blend for Goal {
    fn blend(self, mut other: Self, fraction: f32) -> Self {
        match (self, &mut other) {
            (Self::Shift(from), Self::Shift(to))
            | (Self::Aim { target: from, .. }, Self::Aim { target: to, .. }) => {
                *to = from.lerp(*to, fraction)
            }
            (Self::Turn(from), Self::Turn(to)) => *to = from.blend(*to, fraction),
            (Self::Reach { target: from, pole: pole_before }, Self::Reach { target, pole }) => {
                *target = from.lerp(*target, fraction);
                *pole = pole.map(|pole| pole_before.unwrap_or(pole).lerp(pole, fraction));
            }
            _ => {}
        }
        other
    }
}

impl Goal {
    /// Returns why a node of the model cannot meet this goal, and how to fix that.
    pub(crate) fn flaw(self, model: &Model, node: usize) -> Option<&'static str> {
        if !self.is_finite() {
            Some("is not finite; give finite numbers")
        } else if matches!(self, Self::Reach { .. }) && model.rig.lineage(node).nth(2).is_none() {
            Some(
                "is to reach, which turns a parent and a grandparent that it lacks; name the hand or the foot",
            )
        } else {
            None
        }
    }

    fn is_finite(self) -> bool {
        match self {
            Self::Shift(offset) => offset.is_finite(),
            Self::Reach { target, pole } => target.is_finite() && pole.is_none_or(Vec3::is_finite),
            Self::Aim { axis, target } => axis.is_finite() && target.is_finite(),
            Self::Turn(rotation) => rotation.is_finite(),
        }
    }
}

impl Pose {
    /// Solves an IK goal for a node. A `weight` of 0 changes nothing, and 1 applies the goal fully.
    ///
    /// It logs an error if the goal is not finite, or the model lacks the nodes that the goal needs.
    #[doc(alias = "solve_ik")]
    #[track_caller]
    pub fn meet(&mut self, model: &Model, node: impl ModelItem, goal: Goal, weight: f32) {
        if weight > 0.0
            && let Some(node) = find_node(model, node.key())
        {
            self.meet_at(model, node, goal, weight);
        }
    }

    #[track_caller]
    fn meet_at(&mut self, model: &Model, node: usize, goal: Goal, weight: f32) {
        if let Some(flaw) = goal.flaw(model, node) {
            return log_bad_call(format_args!("the goal of node {node} {flaw}"));
        }
        self.complete(model);
        let mut lineage = model.rig.lineage(node);
        let before = [(); 3].map(|()| lineage.next().map(|node| (node, self.locals[node])));
        let mut solver = IkSolver { pose: self, model };
        match (goal, before) {
            (Goal::Shift(offset), _) => solver.shift(node, offset),
            (Goal::Turn(rotation), _) => solver.turn(node, rotation.settled()),
            (Goal::Aim { axis, target }, _) => {
                let ahead = solver.pose.matrix(model, node).transform_point3(axis);
                solver.swing(node, ahead, target);
            }
            (Goal::Reach { target, pole }, [_, Some((middle, _)), Some((top, _))]) => {
                solver.reach([top, middle, node], target, pole);
            }
            (Goal::Reach { .. }, _) => {}
        }
        if weight < 1.0 {
            for (node, was) in before.into_iter().flatten() {
                let local = &mut self.locals[node];
                local.position = was.position.between(local.position, weight);
                local.rotation = was.rotation.between(local.rotation, weight);
            }
        }
    }
}

/// Adjusts a complete pose. Its methods take points and rotations in model space.
struct IkSolver<'a> {
    pose: &'a mut Pose,
    model: &'a Model,
}

impl IkSolver<'_> {
    fn position(&self, node: usize) -> Vec3 {
        self.pose.matrix(self.model, node).w_axis.truncate()
    }

    /// Returns the matrix from model space to the node's parent's, for directions; `None` if the parent has zero
    /// scale.
    fn to_parent(&self, node: usize) -> Option<Mat3> {
        let parent = self.model.rig.nodes()[node].parent;
        let matrix = parent.map_or(Mat4::IDENTITY, |parent| self.pose.matrix(self.model, parent));
        Some(Mat3::from_mat4(matrix).inverse()).filter(|inverse| inverse.is_finite())
    }

    fn shift(&mut self, node: usize, offset: Vec3) {
        if let Some(to_parent) = self.to_parent(node) {
            self.pose.locals[node].position += to_parent * offset;
        }
    }

    fn turn(&mut self, node: usize, rotation: Quat) {
        let Some(to_parent) = self.to_parent(node) else { return };
        // A mirrored parent reverses the direction of rotation.
        let sine = rotation.xyz().length() * to_parent.determinant().signum();
        let axis = (to_parent * rotation.xyz()).normalize_or_zero();
        self.turn_in_parent(node, Quat::from_vec4((axis * sine).extend(rotation.w)));
    }

    /// Rotates the node the shortest way, so that what pointed at `from` points at `to`.
    fn swing(&mut self, node: usize, from: Vec3, to: Vec3) {
        let Some(to_parent) = self.to_parent(node) else { return };
        let pivot = self.position(node);
        let [Some(from), Some(to)] = [from, to].map(|point| (to_parent * (point - pivot)).try_normalize())
        else {
            return;
        };
        // Unlike `Quat::from_rotation_arc`, this does not round a small turn to none.
        let arc = from.cross(to).extend(1.0 + from.dot(to));
        let arc: Vec4 = if arc.w > 1e-6 { arc } else { from.any_orthonormal_vector().extend(0.0) };
        self.turn_in_parent(node, Quat::from_vec4(arc));
    }

    fn turn_in_parent(&mut self, node: usize, rotation: Quat) {
        let local = &mut self.pose.locals[node];
        local.rotation = (rotation * local.rotation).settled();
    }

    fn reach(&mut self, limb @ [top, middle, end]: [usize; 3], target: Vec3, pole: Option<Vec3>) {
        let [hip, knee, foot] = limb.map(|node| self.position(node));
        let (upper, lower, distance) = (hip.distance(knee), knee.distance(foot), hip.distance(target));
        let Some(along) = (target - hip).try_normalize().filter(|_| upper * lower > 0.0) else { return };
        let rotation_of = |pose: &Pose| pose.locals[top].rotation * pose.locals[middle].rotation;
        let facing = rotation_of(self.pose) * self.pose.locals[end].rotation;

        self.swing(top, foot, target);
        let across = |point: Vec3| (point - hip).reject_from_normalized(along);
        let bend = across(self.position(middle));
        // A point too near the limb's axis gives a direction made only of rounding errors.
        let mut sides =
            pole.map(across).into_iter().chain([bend]).filter(|side| side.length() > 1e-3 * upper);
        let side = sides
            .next()
            .map_or(along.any_orthonormal_vector(), |side| side.reject_from_normalized(along).normalize());
        // Rolling the limb keeps the knee a hinge. A nearly straight limb has no direction of bend to roll from.
        let roll =
            atan2(bend.cross(side).dot(along), bend.dot(side)) * (20.0 * bend.length() / upper).min(1.0);
        self.turn(top, Quat::from_axis_angle(along, roll));

        // The law of cosines gives the angle at the hip.
        let cosine = ((upper * upper + distance * distance - lower * lower) / (2.0 * upper * distance))
            .clamp(-1.0, 1.0);
        let knee = hip + (along * cosine + side * (1.0 - cosine * cosine).sqrt()) * upper;
        self.swing(top, self.position(middle), knee);
        self.swing(middle, self.position(end), target);
        self.pose.locals[end].rotation = (rotation_of(self.pose).inverse() * facing).settled();
    }
}
