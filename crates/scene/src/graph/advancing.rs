//! A scene's share of a tick.

use fusee_assets::{Model, Pose};
use fusee_base::Id;
use fusee_math::Transform;

use super::{Node, Scene, Target};
use crate::{RootMotion, Ticking, animation::SETTLED};

impl Scene {
    /// Plays animators and moves nodes along their routes; then moves what hangs on joints; then turns nodes to
    /// their targets, parents first. Call it once in each tick, after the game's own changes.
    pub fn advance(&mut self, tick: &impl Ticking) {
        self.advance_by(tick, tick.dt());
    }

    /// The same for so many seconds, such as those of another clock.
    pub fn advance_by(&mut self, tick: &impl Ticking, seconds: f32) {
        let (mut attached, mut any_looks) = (Vec::new(), false);
        for (id, node) in self.nodes.iter_mut() {
            node.play(tick, seconds);
            node.travel(tick, seconds);
            attached.extend(node.socket.and(node.parent).map(|parent| (parent, id)));
            any_looks |= node.look_at.is_some();
        }
        attached.sort_unstable();
        for siblings in attached.chunk_by(|one, next| one.0 == next.0) {
            self.follow_joints(tick, siblings[0].0, siblings.iter().map(|&(_, id)| id));
        }
        if any_looks {
            let all = self.roots().flat_map(|root| self.subtree(root));
            for id in all.filter(|&id| self[id].look_at.is_some()).collect::<Vec<_>>() {
                self.turn(tick, id, seconds);
            }
        }
    }

    fn follow_joints(
        &mut self,
        tick: &impl Ticking,
        parent: Id<Node>,
        attached: impl Iterator<Item = Id<Node>>,
    ) {
        let Some(model) = self.get(parent).and_then(Node::model_handle) else { return };
        let model = tick.asset(model);
        let pose = self[parent].pose(&model);
        for id in attached {
            if let Some(socket) = &mut self[id].socket {
                *socket.place.edit(tick) = Transform::from_matrix(pose.matrix(&model, socket.joint));
            }
        }
    }

    fn turn(&mut self, tick: &impl Ticking, id: Id<Node>, seconds: f32) {
        let Some(look_at) = self[id].look_at else { return };
        let target = match look_at.target {
            Target::Node(other) => self.world_matrix(other).map(|matrix| matrix.w_axis.truncate()),
            Target::Point(point) => Some(point),
        };
        if let Some((target, inward)) = target.zip(self.to_local_space(id)) {
            let local = self[id].local.edit(tick);
            local.rotation =
                look_at.turn(local.rotation, inward.transform_point3(target) - local.position, seconds);
        }
    }
}

impl Node {
    /// The pose of its model as the last tick left it.
    pub(super) fn pose(&self, model: &Model) -> Pose {
        self.animator().map(|animator| animator.pose_at(model, SETTLED)).unwrap_or_default()
    }

    fn play(&mut self, tick: &impl Ticking, seconds: f32) {
        let motion = self.animator_mut().map(|animator| animator.advance_by(tick, seconds));
        if let Some(motion) = motion.filter(|motion| *motion != RootMotion::default()) {
            motion.apply(self.local.edit(tick));
        }
    }

    fn travel(&mut self, tick: &impl Ticking, seconds: f32) {
        let Some(route) = &mut self.route else { return };
        let has_jumped = route.advance(seconds);
        let carried = route.carry(*self.local);
        let local = if self.look_at.is_some() { carried.rotation(self.local.rotation) } else { carried };
        if has_jumped { self.local.teleport(local) } else { *self.local.edit(tick) = local }
    }
}
