//! Finds a figure's bones by the names that Mixamo, Unreal, Rigify, VRM, KayKit and others give them.

use super::{ARM, LEG, Part, Role, Roles, SIDES, Side, bones::Bones};

const FINGERS: [&[&str]; 5] = [&["thumb"], &["index"], &["mid"], &["ring"], &["pinky", "little"]];

pub fn roles(bones: &Bones) -> Roles {
    let mut roles = Roles::new();
    roles.extend(first(bones, None, &["hips", "hip", "pelvis"]).map(|hips| (Role::Hips, hips)));
    // Rigify's spine includes the hips, the neck and the head.
    let spine: Vec<_> = bones.called(None, "spine").collect();
    let head = first(bones, None, &["head"]).or(spine.last().copied().filter(|_| spine.len() >= 6));
    roles.extend(head.map(|head| (Role::Head, head)));
    for side in SIDES {
        let parts =
            arm(bones, side).into_iter().chain(leg(bones, side)).flatten().chain(fingers(bones, side));
        roles.extend(parts.map(|(part, bone)| (Role::Sided(side, part), bone)));
    }
    roles
}

/// Finds the topmost bone with the first of these labels that any has. Joints of a skin go before other nodes.
fn first(bones: &Bones, side: Option<Side>, parts: &[&str]) -> Option<usize> {
    let called = parts.iter().flat_map(|part| bones.called(side, part));
    called.min_by_key(|&bone| !bones.skeleton.is_joint[bone])
}

fn arm(bones: &Bones, side: Side) -> Option<Vec<(Part, usize)>> {
    let find = |parts: &[&str]| first(bones, Some(side), parts);
    let lower = find(&["forearm", "lowerarm", "armlower", "lowarm", "elbow"])?;
    let upper = find(&["upperarm", "armupper", "uparm", "arm"]).or(bones.parents[lower])?;
    let (wrist, hand) = (find(&["wrist"]), find(&["hand"]));
    let wrist = wrist.filter(|&wrist| hand.is_none_or(|hand| bones.skeleton.is_within(hand, wrist)));
    let mut parts: Vec<_> = ARM.into_iter().zip([upper, lower, wrist.or(hand)?]).collect();
    parts.extend(wrist.and(hand).map(|palm| (Part::Palm, palm)));
    let shoulder = find(&["clavicle", "collar", "shoulder"]).filter(|&shoulder| shoulder != upper);
    parts.extend(shoulder.map(|shoulder| (Part::Shoulder, shoulder)));
    Some(parts)
}

fn leg(bones: &Bones, side: Side) -> Option<Vec<(Part, usize)>> {
    let find = |parts: &[&str]| first(bones, Some(side), parts);
    let upper = find(&["upperleg", "legupper", "upleg", "thigh"]);
    // A bare `leg` is the lower one only where the upper one has a name of its own.
    let lower =
        find(&["lowerleg", "leglower", "lowleg", "calf", "shin", "knee"]).or(upper.and(find(&["leg"])))?;
    let foot = find(&["ankle", "foot"])?;
    let mut parts: Vec<_> = LEG.into_iter().zip([upper.or(bones.parents[lower])?, lower, foot]).collect();
    parts.extend(find(&["toebase", "ball", "toes", "toe"]).map(|toes| (Part::Toes, toes)));
    Some(parts)
}

fn fingers(bones: &Bones, side: Side) -> impl Iterator<Item = (Part, usize)> {
    (0..).zip(FINGERS).flat_map(move |(finger, names): (u8, _)| {
        let segments = bones.all.iter().copied().filter(move |&bone| {
            let label = &bones.labels[bone];
            let has = |word: &&str| label.part.contains(word);
            let is_other =
                ["toe", "foot", "palm", "ear", "spring"].iter().any(has) || finger > 0 && has(&"carpal");
            label.side == Some(side) && names.iter().any(has) && !is_other
        });
        (0..3).zip(segments).map(move |(segment, bone)| (Part::Finger(finger, segment), bone))
    })
}
