//! Decides which bone of the source each bone of the target follows.

use fusee_assets::Model;
use fusee_base::Result;

use super::{
    humanoid::{Humanoid, Part, Role, Roles, SIDES, Side},
    names,
    skeleton::Skeleton,
    tracks,
};

/// A bone of the target, and the bone of the source that it follows.
#[derive(Clone, Copy)]
pub struct Link {
    pub target: usize,
    pub source: usize,
    /// The source's next bone and its share of the rotation, where the two spines have other numbers of bones.
    pub between: Option<(usize, f32)>,
    /// The earlier link that carries this one.
    pub parent: Option<usize>,
    /// The nodes of the source and of the target that the bone points at.
    pub aim: Option<(usize, usize)>,
    pub kind: LinkKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LinkKind {
    /// The hips, or a bone that nothing carries. It moves through the model's space.
    Root,
    /// A bone of the trunk or a foot. A difference in its direction at rest belongs to the figure's build, and stays.
    Upright,
    /// The upper or the lower bone of a limb, which always points where the source's does.
    Limb,
    /// Any other bone. At rest it is turned with its parent, and then to point where the source's does.
    Follower,
}

pub struct Mapping {
    pub links: Vec<Link>,
    /// For each node of the target, the source's node of the same name.
    pub namesakes: Vec<Option<usize>>,
    /// The figures of the source and of the target, if both are humanoid.
    pub figures: Option<[Humanoid; 2]>,
    /// Whether each link is between namesakes.
    pub is_by_name: bool,
    /// For each node of the target, its link.
    pub link_of: Vec<Option<usize>>,
    /// For each node of the source, whether any clip has a track for it.
    pub is_animated: Vec<bool>,
}

impl Mapping {
    /// Maps two rigs. `pairs` are nodes of the source and of the target that the game has matched.
    pub fn new(source: &Skeleton, target: &Skeleton, pairs: &[(usize, usize)]) -> Result<Self> {
        let (namesakes, link_of) = (namesakes(source, target, pairs), vec![None; target.nodes.len()]);
        let is_animated = animated_nodes(source.model);
        let mut mapping =
            Self { links: Vec::new(), namesakes, figures: None, is_by_name: true, link_of, is_animated };
        let figures = figures(source, target, pairs);
        if let Some([theirs, own]) = &figures {
            mapping.link_trunk(theirs, own);
            SIDES.into_iter().for_each(|side| mapping.link_limbs(theirs, own, side));
        }
        for &(theirs, own) in pairs {
            if let Some(link) = mapping.link_of[own] {
                (mapping.links[link].source, mapping.links[link].between) = (theirs, None);
            }
        }
        let is_namesake =
            |link: &Link| link.between.is_none() && mapping.namesakes[link.target] == Some(link.source);
        mapping.is_by_name = mapping.links.iter().all(is_namesake);
        mapping.figures = figures;

        mapping.link_namesakes(source, target, pairs);
        mapping.aim_followers();
        if mapping.figures.is_none() && pairs.is_empty() {
            mapping.check_coverage(source, target)?;
        }
        Ok(mapping)
    }

    /// Adds a link, unless the target's bone has one. `carrier` is a node of the target.
    fn link(&mut self, source: usize, target: usize, carrier: Option<usize>, kind: LinkKind) -> &mut Link {
        let parent = carrier.and_then(|carrier| self.link_of[carrier]);
        let index = *self.link_of[target].get_or_insert_with(|| {
            self.links.push(Link { target, source, between: None, parent, aim: None, kind });
            self.links.len() - 1
        });
        &mut self.links[index]
    }

    /// Spreads the source's spine and neck evenly over the target's.
    fn link_trunk(&mut self, theirs: &Humanoid, own: &Humanoid) {
        self.link(theirs.hips, own.hips, None, LinkKind::Root);
        let (mut base, mut carrier) = (theirs.hips, own.hips);
        for (from, to) in [(&theirs.spine, &own.spine), (&theirs.neck, &own.neck)] {
            let chain: Vec<_> = std::iter::once(base).chain(from.iter().copied()).collect();
            for (index, &bone) in to.iter().enumerate() {
                let place = (index + 1) * from.len();
                let (below, rest) = (place / to.len(), place % to.len());
                self.link(chain[below], bone, Some(carrier), LinkKind::Upright).between =
                    (rest > 0).then(|| (chain[below + 1], rest as f32 / to.len() as f32));
                carrier = bone;
            }
            base = chain[from.len()];
        }
    }

    fn link_limbs(&mut self, theirs: &Humanoid, own: &Humanoid, side: Side) {
        use {LinkKind::*, Part::*};
        let both = |part| theirs.get(side, part).zip(own.get(side, part));
        let mut chain = |start: usize, parts: &[(Part, LinkKind, Option<Part>)]| {
            parts.iter().fold(start, |carrier, &(part, kind, aim)| {
                let Some((mut source, target)) = both(part) else { return carrier };
                if part == Hand && both(Palm).is_none() {
                    source = theirs.get(side, Palm).unwrap_or(source);
                }
                self.link(source, target, Some(carrier), kind).aim = aim.and_then(both);
                target
            })
        };
        let leg = [
            (UpperLeg, Limb, Some(LowerLeg)),
            (LowerLeg, Limb, Some(Foot)),
            (Foot, Upright, None),
            (Toes, Upright, None),
        ];
        chain(own.hips, &leg);
        let arm = [
            (Shoulder, Upright, None),
            (UpperArm, Limb, Some(LowerArm)),
            (LowerArm, Limb, Some(Hand)),
            (Hand, Follower, Some(Finger(2, 0))),
            (Palm, Follower, None),
        ];
        let hand = chain(own.spine.last().copied().unwrap_or(own.hips), &arm);
        for finger in 0..5 {
            chain(
                hand,
                &[0, 1, 2]
                    .map(|segment| (Finger(finger, segment), Follower, Some(Finger(finger, segment + 1)))),
            );
        }
    }

    /// Links the remaining bones that have namesakes, such as a tail or the root.
    fn link_namesakes(&mut self, source: &Skeleton, target: &Skeleton, pairs: &[(usize, usize)]) {
        let has_skin = !target.model.rig.skins().is_empty();
        for (own, node) in target.nodes.iter().enumerate() {
            let Some(theirs) = self.namesakes[own].filter(|_| self.link_of[own].is_none()) else { continue };
            let carrier = target.ancestors(own).find(|&above| self.link_of[above].is_some());
            let is_bone = if has_skin { target.is_joint[own] } else { node.parent.is_some() };
            // Between rigs with other names, a shared name may be chance, so the bones must hang in the same place.
            let is_in_place = || match carrier
                .and_then(|carrier| self.link_of[carrier])
                .map(|link| self.links[link])
            {
                Some(link) if link.kind != LinkKind::Root || self.is_hips(link.target) => {
                    source.ancestors(theirs).any(|above| above == link.source)
                }
                _ => self.figures.as_ref().is_none_or(|[figure, _]| !source.is_within(theirs, figure.hips)),
            };
            if pairs.contains(&(theirs, own))
                || (self.is_animated[theirs] || is_bone) && (self.is_by_name || is_in_place())
            {
                let is_above_hips =
                    self.figures.as_ref().is_some_and(|[_, figure]| target.is_within(figure.hips, own));
                let kind =
                    if carrier.is_none() || is_above_hips { LinkKind::Root } else { LinkKind::Follower };
                self.link(theirs, own, carrier, kind);
            }
        }
    }

    pub fn is_hips(&self, own: usize) -> bool {
        self.figures.as_ref().is_some_and(|[_, figure]| figure.hips == own)
    }

    /// Lets each bone outside the figure that has just one child point at that child.
    fn aim_followers(&mut self) {
        let mut children = vec![(0, None); self.links.len()];
        for link in &self.links {
            if let Some(parent) = link.parent {
                children[parent] = (children[parent].0 + 1, Some((link.source, link.target)));
            }
        }
        for (link, (count, child)) in self.links.iter_mut().zip(children) {
            let has_role =
                self.figures.as_ref().is_some_and(|[_, figure]| figure.role_of(link.target).is_some());
            if count == 1 && !has_role && link.kind == LinkKind::Follower {
                link.aim = child;
            }
        }
    }

    /// Refuses rigs that share so few bones that the clips would hardly move the target.
    fn check_coverage(&self, source: &Skeleton, target: &Skeleton) -> Result {
        let animated = || (0..source.nodes.len()).filter(|&node| self.is_animated[node]);
        let own = if target.model.joints > 0 { target.model.joints } else { target.nodes.len() };
        let linked = self.links.iter().filter(|link| self.is_animated[link.source]).count();
        let unmatched = animated().find(|&node| self.links.iter().all(|link| link.source != node));
        match unmatched {
            Some(node) if linked * 3 < animated().count().min(own) => Err(format!(
                "the model has only {linked} of the {} bones that they move, and lacks {:?} for one, and the two rigs \
                 are not both humanoid; name the bones alike, or match them with `bone(theirs, own)`",
                animated().count(),
                source.nodes[node].name
            )
            .into()),
            _ => Ok(()),
        }
    }
}

fn namesakes(source: &Skeleton, target: &Skeleton, pairs: &[(usize, usize)]) -> Vec<Option<usize>> {
    let [theirs, own] = [source.nodes, target.nodes];
    let mut found = names::matches(theirs.iter().map(|node| &*node.name), own.iter().map(|node| &*node.name));
    // Nodes with no names match by their places, in hierarchies of one shape.
    if theirs.iter().map(|node| node.parent).eq(own.iter().map(|node| node.parent)) {
        let unnamed =
            (0..own.len()).filter(|&node| theirs[node].name.is_empty() && own[node].name.is_empty());
        unnamed.for_each(|node| found[node] = Some(node));
    }
    pairs.iter().for_each(|&(theirs, own)| found[own] = Some(theirs));
    found
}

/// Guesses both figures. Of a pair that the game has matched, one bone takes the role that was guessed for the other.
fn figures(source: &Skeleton, target: &Skeleton, pairs: &[(usize, usize)]) -> Option<[Humanoid; 2]> {
    let [theirs, own] = [source, target].map(|skeleton| Humanoid::guess(skeleton, &Roles::new()));
    let role = |figure: &Option<Humanoid>, node| -> Option<Role> { figure.as_ref()?.role_of(node) };
    let (mut for_source, mut for_target) = (Roles::new(), Roles::new());
    for &(from, to) in pairs {
        match (role(&theirs, from), role(&own, to)) {
            (Some(role), _) => _ = for_target.insert(role, to),
            (None, Some(role)) => _ = for_source.insert(role, from),
            (None, None) => {}
        }
    }
    let corrected = |guess, skeleton: &Skeleton, given: Roles| {
        if given.is_empty() { guess } else { Humanoid::guess(skeleton, &given) }
    };
    Some([corrected(theirs, source, for_source)?, corrected(own, target, for_target)?])
}

/// Returns, for each node, whether any clip has a track for it.
fn animated_nodes(model: &Model) -> Vec<bool> {
    let mut is_animated = vec![false; model.rig.nodes().len()];
    let moved = model.clips.iter().flat_map(|clip| &clip.tracks).filter_map(tracks::of_node);
    moved.for_each(|(node, ..)| is_animated[node] = true);
    is_animated
}
