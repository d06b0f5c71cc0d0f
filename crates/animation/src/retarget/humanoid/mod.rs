//! Guesses which nodes of a rig are the parts of a human figure, from their names or else from the rig's shape.

mod bones;
mod by_name;
mod by_shape;

use std::collections::BTreeMap;

use fusee_math::{Mat3, Quat, Vec3};

use self::bones::Bones;
use super::skeleton::Skeleton;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Left,
    Right,
}

pub const SIDES: [Side; 2] = [Side::Left, Side::Right];

/// A bone of which a figure has a left and a right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Shoulder,
    UpperArm,
    LowerArm,
    Hand,
    /// A second bone of the hand, in a rig whose first is a short wrist.
    Palm,
    /// The finger, from the thumb on, and the segment, from the hand on.
    Finger(u8, u8),
    UpperLeg,
    LowerLeg,
    Foot,
    Toes,
}

pub const ARM: [Part; 3] = [Part::UpperArm, Part::LowerArm, Part::Hand];
pub const LEG: [Part; 3] = [Part::UpperLeg, Part::LowerLeg, Part::Foot];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Hips,
    Head,
    Sided(Side, Part),
}

pub type Roles = BTreeMap<Role, usize>;

/// The nodes of a rig that make up a figure. It has at least hips and two legs.
pub struct Humanoid {
    pub roles: Roles,
    pub hips: usize,
    /// The upper leg, the lower leg and the foot, on the left and on the right.
    pub legs: [[usize; 3]; 2],
    /// The bones above the hips, up to the one that carries the arms.
    pub spine: Vec<usize>,
    /// The bones above the spine, which end with the head.
    pub neck: Vec<usize>,
}

impl Humanoid {
    /// Guesses the roles that `given` leaves open.
    pub fn guess(skeleton: &Skeleton, given: &Roles) -> Option<Self> {
        let bones = Bones::of(skeleton);
        let mut roles = by_name::roles(&bones);
        by_shape::add_limbs(&bones, &mut roles);
        roles.retain(|_, node| !given.values().any(|taken| taken == node));
        roles.extend(given);

        let [left, right] = SIDES.map(|side| limb(&roles, side, LEG));
        let legs = [left?, right?];
        let hips = by_shape::add_trunk(&bones, &mut roles, legs)?;
        let (spine, neck) = by_shape::spine_and_neck(&bones, &roles, hips);
        Some(Self { roles, hips, legs, spine, neck })
    }

    pub fn get(&self, side: Side, part: Part) -> Option<usize> {
        self.roles.get(&Role::Sided(side, part)).copied()
    }

    pub fn role_of(&self, node: usize) -> Option<Role> {
        self.roles.iter().find(|&(_, &known)| known == node).map(|(&role, _)| role)
    }

    /// Returns the mean length of the legs, from the hip to the ankle.
    pub fn leg_length(&self, skeleton: &Skeleton) -> f32 {
        let lengths =
            self.legs.map(|[hip, knee, ankle]| skeleton.distance(hip, knee) + skeleton.distance(knee, ankle));
        (lengths[0] + lengths[1]) / 2.0
    }

    /// Returns the rotation from a figure that stands on the XZ plane and faces +Z to this one, or `None` if its rest
    /// pose does not stand straight. The rest pose of a file with no mesh may be any frame of its clip.
    pub fn stance(&self, skeleton: &Skeleton) -> Option<Quat> {
        let (at, length) = (|node| skeleton.rest.position(node), self.leg_length(skeleton));
        let [left, right] = self.legs.map(|leg| leg.map(at));
        let rise = (left[0] - left[2] + right[0] - right[2]) / 2.0;
        let up = nearest_axis(rise);
        let across = (left[0] - right[0]).reject_from(up).try_normalize()?;
        let across = Some(nearest_axis(across)).filter(|axis| axis.dot(across) > 0.99).unwrap_or(across);

        let is_level =
            (0..3).all(|joint| (left[joint] - right[joint]).reject_from(across).length() < 0.15 * length);
        let top =
            self.neck.last().or(self.spine.last()).and_then(|&top| skeleton.rest.direction(self.hips, top));
        let is_upright = rise.dot(up) > 0.85 * length && top.is_none_or(|top| top.dot(up) > 0.9);
        // A figure that lies on the floor has its hips near the origin, unlike one that stands along another axis.
        let is_on_its_feet = up == Vec3::Y || left[2].dot(up).abs() < 0.4 * length;
        (is_level && is_upright && is_on_its_feet)
            .then(|| Quat::from_mat3(&Mat3::from_cols(across, up, across.cross(up))))
    }
}

/// Returns the three bones of a limb, if all are known.
fn limb(roles: &Roles, side: Side, parts: [Part; 3]) -> Option<[usize; 3]> {
    let [upper, lower, end] = parts.map(|part| roles.get(&Role::Sided(side, part)).copied());
    Some([upper?, lower?, end?])
}

fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum()
}
