//! Relates the rest poses of two mapped rigs: their facing, their size, and the axes of their bones.

use std::f32::consts::FRAC_PI_2;

use fusee_assets::Track;
use fusee_math::{Quat, Vec3, atan2, cos};

use super::{
    mapping::{Link, LinkKind, Mapping},
    skeleton::Skeleton,
};

pub struct Alignment {
    /// The rotation from the source's model space to the target's.
    pub turn: Quat,
    /// The target's size for each unit of the source's.
    pub scale: f32,
    /// The direction in which the target stands.
    pub up: Vec3,
    /// For each link, the rotation in model space that the target's bone has while the source is at rest.
    pub references: Vec<Quat>,
    /// Whether the source's rest pose stands where the target's does. If not, their origins correspond instead.
    pub is_in_place: bool,
}

struct Rigs<'a> {
    source: &'a Skeleton<'a>,
    target: &'a Skeleton<'a>,
    links: &'a [Link],
    /// The parent and the child of each link that has a parent, and keeps its place in it throughout the clips.
    segments: Vec<[Link; 2]>,
}

impl Alignment {
    pub fn new(source: &Skeleton, target: &Skeleton, mapping: &Mapping) -> Self {
        let (rigs, figures) = (Rigs::new(source, target, &mapping.links), mapping.figures.as_ref());
        let [from, to] =
            figures.map_or([None; 2], |[theirs, own]| [theirs.stance(source), own.stance(target)]);
        let stances = from.zip(to);
        let turn = stances.map_or_else(|| rigs.likeliest_turn(), |(from, to)| to * from.inverse());
        let scale = figures.map_or_else(
            || rigs.ratio_of_sizes(),
            |[theirs, own]| own.leg_length(target) / theirs.leg_length(source),
        );

        // Rigs with the same bone axes need no rest pose in common, which matters where one is not standing straight.
        let degrees = if stances.is_some() { 1.0 } else { 30.0 };
        let has_same_axes = mapping.is_by_name && !rigs.rest_alike(turn) && rigs.have_same_axes(degrees);
        let references = match has_same_axes {
            true => mapping.links.iter().map(|link| turn * source.rest.rotations[link.source]).collect(),
            false => rigs.references(turn),
        };
        Self {
            turn,
            scale: if scale.is_normal() { scale } else { 1.0 },
            up: to.map_or(Vec3::Y, |stance| stance * Vec3::Y),
            references,
            is_in_place: if figures.is_some() { from.is_some() } else { !has_same_axes },
        }
    }
}

impl<'a> Rigs<'a> {
    fn new(source: &'a Skeleton<'a>, target: &'a Skeleton<'a>, links: &'a [Link]) -> Self {
        let mut travels = vec![false; source.nodes.len()];
        for track in source.model.clips.iter().flat_map(|clip| &clip.tracks) {
            if let Track::Position(node, keys) = track {
                let rest = source.nodes[*node].rest.position;
                let mut places = keys.times().iter().filter_map(|&time| keys.at(time));
                travels[*node] |= places.any(|place| place.distance(rest) > 0.5 * rest.length());
            }
        }
        let fixed = links.iter().filter(|link| !travels[link.source] && link.kind != LinkKind::Root);
        let segments = fixed.filter_map(|link| Some([links[link.parent?], *link])).collect();
        Self { source, target, links, segments }
    }

    /// Lists the cosine of the angle between each segment of the turned source and that of the target, at rest.
    fn agreements(&self, turn: Quat) -> impl Iterator<Item = f32> {
        self.segments.iter().filter_map(move |[parent, child]| {
            let theirs = turn * self.source.rest.direction(parent.source, child.source)?;
            Some(theirs.dot(self.target.rest.direction(parent.target, child.target)?))
        })
    }

    fn rest_alike(&self, turn: Quat) -> bool {
        self.agreements(turn).all(|cosine| cosine > cos(2_f32.to_radians()))
    }

    /// Chooses between no turn, the turn between the armature nodes, and quarter turns about +Y. It takes the first,
    /// unless another fits the rest poses far better.
    fn likeliest_turn(&self) -> Quat {
        let Some(top) = self.links.first() else { return Quat::IDENTITY };
        let (theirs, own) = (&self.source.nodes[top.source], &self.target.nodes[top.target]);
        let armatures = self.target.rest.above(own).1 * self.source.rest.above(theirs).1.inverse();
        let is_alike_within = theirs.rest.rotation.dot(own.rest.rotation).abs() > 0.9999;
        let first = if is_alike_within { armatures } else { Quat::IDENTITY };
        let yaws = [0.0, 1.0, 2.0, 3.0].map(|quarters| Quat::from_rotation_y(quarters * FRAC_PI_2));
        let error = |turn: Quat| 0.05 + self.agreements(turn).map(|cosine| 1.0 - cosine).sum::<f32>();
        let best =
            [armatures].into_iter().chain(yaws).min_by(|&one, &other| error(one).total_cmp(&error(other)));
        best.filter(|&best| error(best) < 0.4 * error(first)).unwrap_or(first)
    }

    /// Compares the lengths of the segments, or else the scales of the nodes above them.
    fn ratio_of_sizes(&self) -> f32 {
        let theirs: f32 = self
            .segments
            .iter()
            .map(|[parent, child]| self.source.distance(parent.source, child.source))
            .sum();
        let own: f32 = self
            .segments
            .iter()
            .map(|[parent, child]| self.target.distance(parent.target, child.target))
            .sum();
        let unit =
            |skeleton: &Skeleton, node: usize| skeleton.rest.above(&skeleton.nodes[node]).0.x_axis.length();
        match self.links.first() {
            Some(top) if theirs == 0.0 => unit(self.target, top.target) / unit(self.source, top.source),
            _ => own / theirs,
        }
    }

    /// Returns whether each bone sees its children in the same direction in both rigs, which holds in any pose, and is
    /// not rolled about its length.
    fn have_same_axes(&self, degrees: f32) -> bool {
        const MOST_ROLL: f32 = 75.0;
        let (source, target) = (self.source, self.target);
        self.segments.iter().all(|[parent, child]| {
            let directions = source
                .local_direction(parent.source, child.source)
                .zip(target.local_direction(parent.target, child.target));
            let theirs = source.rest.rotations[parent.source].inverse() * source.rest.rotations[child.source];
            let own = target.rest.rotations[parent.target].inverse() * target.rest.rotations[child.target];
            let difference = theirs.inverse() * own;
            let is_rolled = child
                .aim
                .and_then(|(_, aim)| target.local_direction(child.target, aim))
                .is_some_and(|axis| {
                    let twist = atan2(difference.xyz().dot(axis).abs(), difference.w.abs());
                    2.0 * twist > MOST_ROLL.to_radians()
                });
            !is_rolled && directions.is_none_or(|(theirs, own)| theirs.dot(own) > cos(degrees.to_radians()))
        })
    }

    /// Bends the target's rest pose into the source's, such as an A-pose into a T-pose, and returns its rotations.
    fn references(&self, turn: Quat) -> Vec<Quat> {
        let mut bends: Vec<Quat> = Vec::new();
        for link in self.links {
            let inherits = matches!(link.kind, LinkKind::Limb | LinkKind::Follower);
            let bend = link.parent.filter(|_| inherits).map_or(Quat::IDENTITY, |parent| bends[parent]);
            let swing = link.aim.and_then(|(theirs, own)| {
                let own = bend * self.target.rest.direction(link.target, own)?;
                Some(Quat::from_rotation_arc(own, turn * self.source.rest.direction(link.source, theirs)?))
            });
            bends.push((swing.unwrap_or(Quat::IDENTITY) * bend).normalize());
        }
        self.links
            .iter()
            .zip(bends)
            .map(|(link, bend)| bend * self.target.rest.rotations[link.target])
            .collect()
    }
}
