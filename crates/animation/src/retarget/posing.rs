//! Carries one pose from the source rig to the target.

use fusee_assets::KeyValue;
use fusee_math::{Mat3, Quat, Transform, Vec3};

use super::{
    alignment::Alignment,
    humanoid::{Humanoid, Part, SIDES},
    mapping::{Link, LinkKind, Mapping},
    skeleton::{Skeleton, WorldPose, flip},
};
use crate::Pose;

pub struct Poser<'a> {
    pub source: Skeleton<'a>,
    pub target: Skeleton<'a>,
    pub mapping: Mapping,
    pub alignment: Alignment,
}

/// Where a bone of the target should be, in model space.
#[derive(Clone, Copy)]
struct Placement {
    rotation: Quat,
    position: Vec3,
    /// Whether the position must be set, since the hierarchy does not give it.
    is_loose: bool,
    /// Whether it is the hips, or is carried by them.
    is_of_figure: bool,
}

impl Poser<'_> {
    /// Returns the local transform of each of the target's nodes.
    pub fn locals(&self, pose: &Pose) -> Vec<Transform> {
        let theirs = WorldPose::of(self.source.model, pose);
        let mut placements = self.placements(&theirs);
        let (locals, own) = self.solve(pose, &theirs, &placements);
        let Some(figures) = &self.mapping.figures else { return locals };
        let lift = self.alignment.up * self.lift(figures, &theirs, &own);
        placements.iter_mut().filter(|placed| placed.is_of_figure).for_each(|placed| placed.position += lift);
        self.solve(pose, &theirs, &placements).0
    }

    fn placements(&self, theirs: &WorldPose) -> Vec<Placement> {
        let Self {
            source,
            target,
            mapping,
            alignment: Alignment { turn, scale, references, is_in_place, .. },
        } = self;
        let mut placements: Vec<Placement> = Vec::with_capacity(mapping.links.len());
        for (link, &reference) in mapping.links.iter().zip(references) {
            let (rotation, rest) =
                (self.rotation(link, reference, theirs), target.rest.position(link.target));
            placements.push(match link.parent.filter(|_| link.kind != LinkKind::Root) {
                Some(parent) => {
                    let (carrier, placed) = (mapping.links[parent].target, placements[parent]);
                    let turned = placed.rotation * target.rest.rotations[carrier].inverse();
                    let position = placed.position + turned * (rest - target.rest.position(carrier));
                    Placement {
                        rotation,
                        position,
                        is_loose: !target.is_within(link.target, carrier),
                        ..placed
                    }
                }
                None => {
                    let [from, to] = if *is_in_place {
                        [source.rest.position(link.source), rest]
                    } else {
                        [Vec3::ZERO; 2]
                    };
                    let position = to + *turn * (theirs.position(link.source) - from) * *scale;
                    Placement {
                        rotation,
                        position,
                        is_loose: true,
                        is_of_figure: mapping.is_hips(link.target),
                    }
                }
            });
        }
        placements
    }

    /// Turns the target's bone from its reference as far as the source's has turned from its rest.
    fn rotation(&self, link: &Link, reference: Quat, theirs: &WorldPose) -> Quat {
        let turn = self.alignment.turn;
        let change = |node: usize| theirs.rotations[node] * self.source.rest.rotations[node].inverse();
        let own = change(link.source);
        let change = link.between.map_or(own, |(next, fraction)| own.between(change(next), fraction));
        let rotation = (turn * change * turn.inverse() * reference).normalize();
        let swing = link.aim.filter(|_| link.kind == LinkKind::Limb).and_then(|(their_aim, own_aim)| {
            let own = rotation * self.target.local_direction(link.target, own_aim)?;
            Some(Quat::from_rotation_arc(own, turn * theirs.direction(link.source, their_aim)?))
        });
        swing.map_or(rotation, |swing| swing * rotation)
    }

    /// Turns placements in model space into local transforms, and returns the pose that those give.
    fn solve(
        &self,
        pose: &Pose,
        theirs: &WorldPose,
        placements: &[Placement],
    ) -> (Vec<Transform>, WorldPose) {
        let (mut locals, mut world) = (Vec::new(), WorldPose::default());
        for (node, link) in self.target.nodes.iter().zip(&self.mapping.link_of) {
            let mut local = node.rest;
            if let Some(index) = *link {
                let (link, placed) = (&self.mapping.links[index], placements[index]);
                let (parent, parent_rotation) = world.above(node);
                local.rotation = (parent_rotation.inverse() * placed.rotation * flip(node)).settled();
                let is_namesake = self.mapping.namesakes[link.target] == Some(link.source);
                let position = match placed.is_loose {
                    true => parent.inverse().transform_point3(placed.position),
                    false if is_namesake => {
                        local.position + parent.inverse().transform_vector3(self.shift(link, pose, theirs))
                    }
                    false => local.position,
                };
                // A parent that is scaled to nothing has no inverse.
                local.position = if position.is_finite() { position } else { local.position };
                if is_namesake {
                    local.scale *= self.growth(index, pose);
                }
            }
            world.push(node, local);
            locals.push(local);
        }
        (locals, world)
    }

    /// Returns how far the source's bone has moved within its parent, in the target's model space.
    fn shift(&self, link: &Link, pose: &Pose, theirs: &WorldPose) -> Vec3 {
        let node = &self.source.nodes[link.source];
        let moved =
            theirs.above(node).0.transform_vector3(pose.locals[link.source].position - node.rest.position);
        self.alignment.turn * moved * self.alignment.scale
    }

    /// Returns how much the source's bone is scaled from its rest, along the axes of the target's.
    fn growth(&self, link: usize, pose: &Pose) -> Vec3 {
        let source = self.mapping.links[link].source;
        let growth = pose.locals[source].scale / self.source.nodes[source].rest.scale - 1.0;
        let theirs = self.alignment.turn * self.source.rest.rotations[source];
        let axes = Mat3::from_quat(theirs.inverse() * self.alignment.references[link]);
        let along = [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| (axis * axis).dot(growth));
        if growth.is_finite() { Vec3::from(along) + 1.0 } else { Vec3::ONE }
    }

    /// Returns how far to raise the figure, so that its lower foot is as high above the floor as the source's, to scale.
    fn lift(&self, [source, target]: &[Humanoid; 2], theirs: &WorldPose, own: &WorldPose) -> f32 {
        let Alignment { turn, scale, up, is_in_place, .. } = self.alignment;
        let (mut wanted, mut found) = (f32::INFINITY, f32::INFINITY);
        for part in [Part::Foot, Part::Toes] {
            let nodes =
                || SIDES.into_iter().filter_map(|side| source.get(side, part).zip(target.get(side, part)));
            let their_lowest = |pose: &WorldPose| {
                nodes().map(|(node, _)| (turn * pose.position(node)).dot(up) * scale).reduce(f32::min)
            };
            let own_lowest =
                |pose: &WorldPose| nodes().map(|(_, node)| pose.position(node).dot(up)).reduce(f32::min);
            let (Some(their_height), Some(own_height), Some(standing)) =
                (their_lowest(theirs), own_lowest(own), own_lowest(&self.target.rest))
            else {
                continue;
            };
            let their_standing = their_lowest(&self.source.rest).filter(|_| is_in_place).unwrap_or(standing);
            (wanted, found) = (wanted.min(their_height - their_standing), found.min(own_height - standing));
        }
        wanted - found
    }
}
