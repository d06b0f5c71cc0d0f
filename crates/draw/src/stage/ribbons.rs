//! Strips that face the camera: ribbons along any points, and trails behind what moves.

use std::{collections::VecDeque, mem::take};

use fusee_assets::{Handle, Material, Mesh, Vertex};
use fusee_math::{Color, Now, Projection, Vec3, vec2};
use serde::{Deserialize, Serialize};

use super::Stage;

/// The places that something has been in the last few ticks. It is part of the state, so it rewinds and is saved.
///
/// ```
/// use fusee::prelude::*;
///
/// fn tick(trail: &mut MotionTrail, rocket: Vec3, tick: &mut Tick) {
///     trail.follow(rocket, tick);
/// }
///
/// fn draw(trail: &MotionTrail, flame: Handle<Material>, stage: &mut Stage) {
///     stage.trail(flame, trail, 0.2);
/// }
/// ```
#[doc(alias("TrailRenderer", "RibbonTrailMesh"))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MotionTrail {
    /// The newest first.
    points: VecDeque<Vec3>,
    ticks: u32,
    changed_at: Now,
}

impl MotionTrail {
    /// Makes an empty trail that will reach back over so many ticks.
    pub fn new(ticks: u32) -> Self {
        Self { points: VecDeque::new(), ticks, changed_at: Now(0) }
    }

    /// Adds this tick's place. Call it once in every tick.
    pub fn follow(&mut self, position: Vec3, tick: &impl AsRef<Now>) {
        self.points.truncate(self.ticks as usize + 1);
        self.points.push_front(position);
        self.changed_at = *tick.as_ref();
    }

    /// Forgets all places, as after a jump from one place to another.
    pub fn clear(&mut self) {
        self.points.clear();
    }
}

/// Scratch memory that is kept from frame to frame: the strip, and its points with the share of it that is left at each.
#[derive(Default)]
struct Strip(Mesh, Vec<(Vec3, f32)>);

impl Stage<'_> {
    /// Draws a strip of this width through the points, turned to the camera, as for a rope or a beam.
    ///
    /// The material's texture is stretched once along it, from its left edge at the first point.
    #[doc(alias("LineRenderer", "beam"))]
    pub fn ribbon(&mut self, material: Handle<Material>, points: &[Vec3], width: f32) {
        self.strip(material, points.iter().map(|&point| (point, 1.0)), width);
    }

    /// Draws a [`MotionTrail`] as a ribbon that narrows towards its end and, if the material blends, fades out.
    pub fn trail(&mut self, material: Handle<Material>, trail: &MotionTrail, width: f32) {
        let (moment, points) = (self.frame.moment, &trail.points);
        let lag = if trail.changed_at == moment.tick { 1.0 - moment.fraction } else { 0.0 };
        let spans = points.len().saturating_sub(1).min(trail.ticks as usize);
        let point = |index: usize| {
            let before = *points.get(index + 1).unwrap_or(&points[index]);
            (points[index].lerp(before, lag), 1.0 - index as f32 / spans as f32)
        };
        self.strip(material, (0..=spans).filter(|_| spans > 0).map(point), width);
    }

    fn strip(&mut self, material: Handle<Material>, along: impl Iterator<Item = (Vec3, f32)>, width: f32) {
        let (Strip(mut mesh, mut points), camera) = (take(self.frame.local()), self.camera());
        points.clear();
        points.extend(along.filter(|(point, _)| point.is_finite()));
        points.dedup_by_key(|(point, _)| *point);
        mesh.vertices.clear();
        mesh.indices.clear();
        let length: f32 = points.array_windows().map(|[a, b]| a.0.distance(b.0)).sum();
        let (mut covered, origin) = (0.0, points.first().map_or(Vec3::ZERO, |first| first.0));
        for (index, &(point, share)) in points.iter().enumerate().filter(|_| length > 0.0) {
            let [before, after] =
                [index.saturating_sub(1), (index + 1).min(points.len() - 1)].map(|it| points[it].0);
            let ahead = ((point - before).normalize_or_zero() + (after - point).normalize_or_zero())
                .normalize_or(Vec3::X);
            let to_eye = match camera.projection {
                Projection::Perspective { .. } => camera.transform.position - point,
                Projection::Orthographic { .. } => -camera.transform.forward(),
            };
            let aside = to_eye.cross(ahead).normalize_or(camera.transform.up());
            covered += point.distance(before);
            mesh.vertices.extend([0.0, 1.0].map(|down: f32| Vertex {
                color: Color::WHITE.alpha(share),
                tangent: ahead.extend(1.0),
                ..Vertex::new(
                    point - origin + aside * ((0.5 - down) * width * share),
                    ahead.cross(aside),
                    vec2(covered / length, down),
                )
            }));
            let last = 2 * index as u32;
            mesh.indices
                .extend([0, 1, 2, 2, 1, 3].into_iter().filter(|_| index > 0).map(|corner| last + corner - 2));
        }
        if !mesh.indices.is_empty() {
            self.live_mesh(&mesh, material, origin);
        }
        *self.frame.local() = Strip(mesh, points);
    }
}
