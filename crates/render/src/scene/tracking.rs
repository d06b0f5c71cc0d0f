//! Remembers where a view's instances were, for motion vectors and for shadow maps that keep what stands still.

use std::collections::BTreeMap;

use bytemuck::cast_slice;
use fusee_assets::Instance;
use fusee_jobs::Jobs;
use fusee_math::{Sphere, Vec4};

use super::{groups::GroupKey, map_instances, matching::Matcher};

/// With more changes than this, finding the shadows that they touch would cost more than it saves.
const MOST_CHANGES: usize = 4096;
/// Frames without use after which a group's memory is freed.
const IDLE_FRAMES: u64 = 120;

/// Where something that casts a shadow has come, gone or moved.
#[derive(Default)]
pub struct Changes {
    pub spheres: Vec<Sphere>,
    pub is_everywhere: bool,
}

impl Changes {
    fn add(&mut self, instance: &Instance, bounds: Sphere) {
        self.is_everywhere |= self.spheres.len() >= MOST_CHANGES;
        if !self.is_everywhere {
            let (center, radius) = instance.place_sphere(bounds.center, bounds.radius);
            self.spheres.push(Sphere { center, radius });
        }
    }

    fn clear(&mut self) {
        self.spheres.clear();
        self.is_everywhere = false;
    }
}

/// Where a posed instance's joints and morph weights start.
pub type PoseAt = [u32; 2];

struct Tracked {
    instances: Vec<Instance>,
    poses: Vec<PoseAt>,
    /// Around the mesh, if it casts a shadow.
    caster: Option<Sphere>,
    frame: u64,
}

#[derive(Default)]
pub struct Tracker {
    pub changes: Changes,
    /// For the group that was followed last, what each of its instances was: in the frame before, or else now.
    pub last_places: Vec<Instance>,
    /// The same for their poses, among [`last_poses`](Self::last_poses).
    pub last_poses_at: Vec<Option<PoseAt>>,
    pub last_poses: Vec<Vec4>,
    groups: BTreeMap<GroupKey, Tracked>,
    /// What changes in every frame: in this one, and in the one before.
    restless: [Changes; 2],
    matcher: Matcher,
    frame: u64,
}

impl Tracker {
    pub fn begin_frame(&mut self) {
        self.frame += 1;
        self.changes.clear();
        self.restless.swap(0, 1);
        self.restless[0].clear();
    }

    /// Compares a group with what it was, and returns whether it is posed or any of its instances has changed.
    pub fn follow(
        &mut self,
        (jobs, key): (&Jobs, GroupKey),
        now: &[Instance],
        poses: &[PoseAt],
        bounds: Sphere,
        casts_shadow: bool,
    ) -> bool {
        let new = || Tracked { instances: Vec::new(), poses: Vec::new(), caster: None, frame: 0 };
        let (tracked, caster) = (self.groups.entry(key).or_insert_with(new), casts_shadow.then_some(bounds));
        let was_caster = std::mem::replace(&mut tracked.caster, caster);
        tracked.frame = self.frame;
        self.changes.is_everywhere |= was_caster != caster && !tracked.instances.is_empty();
        if poses.is_empty() && cast_slice::<_, u8>(now) == cast_slice::<_, u8>(&tracked.instances) {
            return false;
        }
        let (old, matcher) = (&tracked.instances, &mut self.matcher);
        matcher.run(jobs, old, now, bounds.center.length() + bounds.radius);
        map_instances(jobs, now, &mut self.last_places, |index, now| {
            matcher.found[index].map_or(*now, |index| old[index as usize])
        });
        self.last_poses_at.clear();
        self.last_poses_at
            .extend(matcher.found[..poses.len()].iter().map(|found| Some(tracked.poses[(*found)? as usize])));
        if casts_shadow {
            matcher.gone.iter().for_each(|&index| self.changes.add(&old[index as usize], bounds));
            for ((found, before), now) in matcher.found.iter().zip(&self.last_places).zip(now) {
                if self.changes.is_everywhere {
                    break;
                }
                if found.is_none() || before != now {
                    self.changes.add(before, bounds);
                    self.changes.add(now, bounds);
                }
            }
        }
        map_instances(jobs, now, &mut tracked.instances, |_, now| *now);
        poses.clone_into(&mut tracked.poses);
        true
    }

    /// Notes something whose shadow changes in every frame.
    pub fn add_restless(&mut self, instance: &Instance, bounds: Sphere) {
        self.restless[0].add(instance, bounds);
    }

    /// The same for something that may be anywhere.
    pub fn add_unbounded(&mut self) {
        self.restless[0].is_everywhere = true;
    }

    /// Completes the changes, with the groups that were not drawn. It keeps these poses for the next frame.
    pub fn end_frame(&mut self, poses: &[Vec4]) {
        for Tracked { instances, caster, frame, .. } in self.groups.values_mut() {
            if *frame != self.frame {
                for (instance, bounds) in
                    instances.drain(..).filter_map(|instance| Some((instance, (*caster)?)))
                {
                    self.changes.add(&instance, bounds);
                }
            }
        }
        self.groups.retain(|_, tracked| tracked.frame + IDLE_FRAMES > self.frame);
        for restless in &self.restless {
            self.changes.spheres.extend(&restless.spheres);
            self.changes.is_everywhere |= restless.is_everywhere;
        }
        poses.clone_into(&mut self.last_poses);
    }
}
