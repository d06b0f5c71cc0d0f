//! Finds a figure's bones from the hierarchy and the positions of a rig that stands along +Y.

use std::collections::BTreeMap;

use fusee_math::Vec3;

use super::{ARM, LEG, Part, Role, Roles, SIDES, Side, bones::Bones, limb};

/// The most chains below one bone that are compared with each other.
const MOST_SIBLINGS: usize = 24;

/// The upper, the lower and the end bone of two limbs that match.
type Pair = [[usize; 3]; 2];

/// Adds the legs and the arms, where their names did not give them.
pub fn add_limbs(bones: &Bones, roles: &mut Roles) {
    let known = |parts| Some([limb(roles, Side::Left, parts)?, limb(roles, Side::Right, parts)?]);
    let (named_legs, named_arms, pairs) = (known(LEG), known(ARM), pairs(bones));
    let middle =
        |pair: &Pair, joint: usize| bones.position(pair[0][joint]).midpoint(bones.position(pair[1][joint]));
    let drop = |pair: &Pair| middle(pair, 0).y - middle(pair, 2).y;
    let lowest = best(pairs.iter().copied(), |pair| drop(pair) - middle(pair, 2).y);
    let Some(legs) =
        named_legs.or(lowest.filter(|pair| drop(pair) > 0.0).map(|pair| left_first(bones, pair, None)))
    else {
        return;
    };

    let is_above_legs = |pair: &Pair| (middle(pair, 0) - middle(&legs, 0)).normalize_or_zero().y > 0.7;
    let left = bones.position(legs[0][0]) - bones.position(legs[1][0]);
    let span = |pair: &Pair| (bones.position(pair[0][2]) - bones.position(pair[1][2])).dot(left).abs();
    let widest = || best(pairs.iter().copied().filter(is_above_legs), span);
    let arms = named_arms.or_else(|| Some(left_first(bones, widest()?, Some(left))));
    // Two chains that hang down are legs only if a body stands upright on them.
    if named_legs.is_none() && !arms.as_ref().is_some_and(is_above_legs) {
        return;
    }
    for (parts, pair) in [(LEG, Some(legs)), (ARM, arms)] {
        for (side, limb) in SIDES.into_iter().zip(pair.into_iter().flatten()) {
            roles.extend(parts.map(|part| Role::Sided(side, part)).into_iter().zip(limb));
        }
    }
}

/// Adds the hips, the head, the shoulders and the toes, where they are not known, and returns the hips.
pub fn add_trunk(bones: &Bones, roles: &mut Roles, legs: Pair) -> Option<usize> {
    let arms = SIDES.map(|side| roles.get(&Role::Sided(side, Part::UpperArm)).copied());
    let chest = arms[0].zip(arms[1]).and_then(|(left, right)| bones.common_ancestor(left, right));
    let pelvis = bones.common_ancestor(legs[0][0], legs[1][0]);
    let with_chest = pelvis.zip(chest).and_then(|(pelvis, chest)| bones.common_ancestor(pelvis, chest));
    let hips =
        roles.get(&Role::Hips).copied().or(with_chest).or(pelvis).or(bones.called(None, "spine").next())?;
    roles.insert(Role::Hips, hips);

    for (index, side) in SIDES.into_iter().enumerate() {
        let shoulder = arms[index]
            .and_then(|arm| bones.parents[arm])
            .filter(|&bone| chest.is_some_and(|chest| chest != bone));
        for (part, bone) in [(Part::Shoulder, shoulder), (Part::Toes, bones.longest[legs[index][2]].0)] {
            add_if_open(roles, Role::Sided(side, part), bone);
        }
    }
    let head = head(bones, roles, chest.unwrap_or(hips));
    add_if_open(roles, Role::Head, head);
    Some(hips)
}

/// Splits the bones from above the hips to the head into the spine and the neck.
pub fn spine_and_neck(bones: &Bones, roles: &Roles, hips: usize) -> (Vec<usize>, Vec<usize>) {
    let (head, arm) = (roles.get(&Role::Head), roles.get(&Role::Sided(Side::Left, Part::UpperArm)));
    let is_limb =
        |bone: &usize| roles.iter().any(|(role, known)| known == bone && matches!(role, Role::Sided(..)));
    let lineage = head.or(arm).into_iter().flat_map(|&top| bones.lineage(top));
    let mut spine: Vec<_> = lineage
        .take_while(|&bone| !bones.skeleton.is_within(hips, bone))
        .filter(|bone| !is_limb(bone))
        .collect();
    spine.reverse();
    let last_where = |test: &dyn Fn(usize) -> bool| {
        spine.iter().rposition(|bone| Some(bone) != head && bones.labels[*bone].part != "neck" && test(*bone))
    };
    let chest = match arm {
        Some(&arm) => last_where(&|bone| bones.skeleton.is_within(arm, bone))
            .or(last_where(&|bone| bones.position(bone).y < bones.position(arm).y)),
        None => last_where(&|_| true),
    };
    let neck = spine.split_off(chest.map_or(0, |chest| chest + 1));
    (spine, neck)
}

fn add_if_open(roles: &mut Roles, role: Role, bone: Option<usize>) {
    if let Some(bone) = bone.filter(|bone| !roles.values().any(|taken| taken == bone)) {
        roles.entry(role).or_insert(bone);
    }
}

/// Finds the highest bone above the chest that is no part of a limb, and does not merely mark the top of the head.
fn head(bones: &Bones, roles: &Roles, chest: usize) -> Option<usize> {
    let mut is_trunk = vec![false; bones.parents.len()];
    for &bone in &bones.all {
        let is_limb = roles.iter().any(|(role, &known)| known == bone && matches!(role, Role::Sided(..)));
        is_trunk[bone] =
            !is_limb && bones.parents[bone].is_some_and(|parent| parent == chest || is_trunk[parent]);
    }
    let top = best(bones.all.iter().copied().filter(|&bone| is_trunk[bone]), |&bone| bones.position(bone).y)?;
    let distance = |one, other| bones.skeleton.distance(one, other);
    match bones.lineage(top).take_while(|&bone| bone != chest).collect::<Vec<_>>()[..] {
        [top, head, neck, ..] if distance(top, head) > 1.5 * distance(head, neck) => Some(head),
        _ => Some(top),
    }
}

/// Lists the pairs of limbs that have one parent and about one length.
fn pairs(bones: &Bones) -> Vec<Pair> {
    let mut siblings: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &bone in bones.all.iter().filter(|&&bone| bones.chain(bone).nth(2).is_some()) {
        siblings.entry(bones.parents[bone]).or_default().push(bone);
    }
    let (mut pairs, length) = (Vec::new(), |bone: usize| bones.longest[bone].1);
    for tops in siblings.values_mut() {
        tops.sort_by(|&one, &other| length(other).total_cmp(&length(one)));
        tops.truncate(MOST_SIBLINGS);
        for (index, &one) in tops.iter().enumerate() {
            for &other in tops[index + 1..].iter().filter(|&&other| length(other) > 0.6 * length(one)) {
                let Some((left, right)) = joints(bones, one).zip(joints(bones, other)) else { continue };
                let size =
                    bones.skeleton.distance(left[0], left[1]) + bones.skeleton.distance(left[1], left[2]);
                let is_level = |joint: usize| {
                    (bones.position(left[joint]).y - bones.position(right[joint]).y).abs() < 0.2 * size
                };
                pairs.extend((0..3).all(is_level).then_some([left, right]));
            }
        }
    }
    pairs
}

/// Finds the two longest segments in a row of the chain from a bone.
fn joints(bones: &Bones, top: usize) -> Option<[usize; 3]> {
    let (chain, distance) =
        (Vec::from_iter(bones.chain(top)), |one, other| bones.skeleton.distance(one, other));
    best(chain.array_windows().copied(), |&[upper, lower, end]: &[usize; 3]| {
        distance(upper, lower) * distance(lower, end)
    })
}

/// Orders two limbs by their names, or else by the direction to the figure's left. Without that, the toes point forwards.
fn left_first(bones: &Bones, pair @ [one, other]: Pair, left: Option<Vec3>) -> Pair {
    let toes = pair
        .map(|[.., foot]| bones.position(bones.chain(foot).last().unwrap_or(foot)) - bones.position(foot));
    let forward = (toes[0] + toes[1]).with_y(0.0).try_normalize().unwrap_or(Vec3::Z);
    let is_in_order = match pair.map(|limb| bones.labels[limb[0]].side) {
        [Some(first), Some(second)] if first != second => first == Side::Left,
        _ => {
            (bones.position(one[0]) - bones.position(other[0])).dot(left.unwrap_or(Vec3::Y.cross(forward)))
                > 0.0
        }
    };
    if is_in_order { pair } else { [other, one] }
}

fn best<T>(items: impl Iterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    items.max_by(|one, other| score(one).total_cmp(&score(other)))
}
