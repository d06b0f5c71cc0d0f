use glam::{DVec2, Vec2};

use crate::nearness::{TOUCH, least};

/// A corner of an outline, or the middle of one of its arcs.
#[derive(Clone, Copy, Default)]
pub(super) struct Knob {
    pub at: DVec2,
    pub radius: f64,
}

/// A convex shape as a band stretched round discs. Its straight edges join knobs that follow each other.
#[derive(Clone, Copy, Default)]
pub struct Outline<'a> {
    few: [Knob; 4],
    few_count: usize,
    many: &'a [Vec2],
    /// For a sector: the middle direction of the arc, and the cosine of half its angle.
    arc: Option<(DVec2, f64)>,
}

impl<'a> Outline<'a> {
    /// Of up to four points, each with the same radius.
    pub(super) fn rounded(points: &[DVec2], radius: f32) -> Self {
        let mut outline = Self { few_count: points.len(), ..Self::default() };
        for (knob, &at) in outline.few.iter_mut().zip(points) {
            *knob = Knob { at, radius: radius.into() };
        }
        outline
    }

    pub(super) fn polygon(corners: &'a [Vec2]) -> Self {
        Self { many: corners, ..Self::default() }
    }

    /// No wider than a half turn. `turn` is the cosine and sine of half its angle.
    pub(super) fn sector(center: DVec2, radius: f64, facing: DVec2, turn: DVec2) -> Self {
        let end = |turn: DVec2| center + turn.rotate(facing) * radius;
        let mut outline = Self::rounded(&[center, end(turn), center, end(turn.with_y(-turn.y))], 0.0);
        outline.few[2].radius = radius;
        Self { arc: Some((facing, turn.x)), ..outline }
    }

    pub(super) fn knobs(&self) -> impl Iterator<Item = Knob> + Clone {
        let corners = self.many.iter().map(|corner| Knob { at: corner.as_dvec2(), radius: 0.0 });
        self.few[..self.few_count].iter().copied().chain(corners)
    }

    /// One for each straight edge, pointing in or out.
    pub(super) fn normals(&self) -> impl Iterator<Item = DVec2> {
        let edges = self.knobs().zip(self.knobs().cycle().skip(1));
        edges.filter_map(|(from, to)| (to.at - from.at).perp().try_normalize())
    }

    /// How far it goes along a direction of unit length.
    pub(super) fn reach(&self, direction: DVec2) -> f64 {
        let is_round = self.arc.is_none_or(|(facing, cosine)| facing.dot(direction) >= cosine);
        let reaches =
            self.knobs().map(|knob| knob.at.dot(direction) + if is_round { knob.radius } else { 0.0 });
        reaches.fold(f64::NEG_INFINITY, f64::max)
    }

    /// How far it has to move along a direction to be past `other`.
    pub(super) fn depth_in(&self, other: &Outline, direction: DVec2) -> f64 {
        other.reach(direction) + self.reach(-direction)
    }

    /// Whether it would be at least `depth` deep in `other` after a move.
    pub(super) fn sinks_into(&self, other: &Outline, moved: DVec2, depth: f64) -> bool {
        self.axes(other, moved).all(|axis| self.depth_in(other, axis) - moved.dot(axis) >= depth)
    }

    pub(super) fn push_out(&self, other: &Outline) -> Option<DVec2> {
        let ways = self.axes(other, DVec2::ZERO).map(|axis| (axis, self.depth_in(other, axis)));
        let (axis, depth) = least(ways, |way| way.1)?;
        (depth >= -TOUCH).then(|| axis * depth.max(0.0))
    }

    /// The shortest way out is at right angles to an edge or an arc, so it is one of these.
    /// X and Y serve shapes that have shrunk to points, or to segments of one line.
    fn axes(&self, other: &Outline, moved: DVec2) -> impl Iterator<Item = DVec2> {
        let is_round = self.knobs().chain(other.knobs()).any(|knob| knob.radius > 0.0);
        let radial = self.knobs().filter(move |_| is_round).flat_map(move |own| {
            other.knobs().filter_map(move |knob| (own.at + moved - knob.at).try_normalize())
        });
        let axes =
            [DVec2::Y, DVec2::X].into_iter().chain(self.normals()).chain(other.normals()).chain(radial);
        axes.flat_map(|axis| [axis, -axis])
    }
}
