//! Makes the tracks of a retargeted clip, by copying them where the rigs are the same and else by sampling.

use std::sync::Arc;

use fusee_assets::{Clip, Interpolation, KeyValue, Keys, Model, Track};
use fusee_base::Result;
use fusee_math::{Mat4, Quat, Transform, Vec3};

use super::{alignment::Alignment, mapping::Mapping, names, posing::Poser, skeleton::Skeleton, tracks};
use crate::Pose;

/// The most samples times bones in a clip.
const MOST_SAMPLES: usize = 16_000_000;

/// Retargets the clips of one model to another.
pub struct Retargeter<'a> {
    poser: Poser<'a>,
    /// For each node of the source, its twin in the target, if the rigs are the same and tracks can be copied.
    twins: Option<Vec<Option<usize>>>,
    /// For each morph target of the target, the source's of the same name.
    morphs: Vec<Option<usize>>,
}

/// A morph target with no name goes by its node's name and its place among that node's targets.
fn morph_names(model: &Model) -> Vec<String> {
    let mut names = Vec::new();
    for of_node in model.rig.morphs().chunk_by(|one, next| one.node == next.node) {
        for (place, morph) in of_node.iter().enumerate() {
            let node = &model.rig.nodes()[morph.node].name;
            names.push(if morph.name.is_empty() {
                format!("{node} target {place}")
            } else {
                morph.name.clone()
            });
        }
    }
    names
}

impl<'a> Retargeter<'a> {
    /// `pairs` are nodes of the source and of the target that the game has matched.
    pub fn new(source: &'a Model, target: &'a Model, pairs: &[(usize, usize)]) -> Result<Self> {
        let (theirs, own) = (morph_names(source), morph_names(target));
        let (source, target) = (Skeleton::new(source), Skeleton::new(target));
        let mapping = Mapping::new(&source, &target, pairs)?;
        let alignment = Alignment::new(&source, &target, &mapping);
        let poser = Poser { source, target, mapping, alignment };

        // A face's shapes are often repeated on its teeth and lashes, which then all follow the first.
        let mut morphs = names::matches(theirs.iter().map(String::as_str), own.iter().map(String::as_str));
        for index in 0..own.len() {
            let earlier = own[..index].iter().position(|name| *name == own[index]);
            morphs[index] = morphs[index].or(earlier.and_then(|earlier| morphs[earlier]));
        }
        Ok(Self { twins: twins(&poser).filter(|_| pairs.is_empty()), poser, morphs })
    }

    pub fn tracks(&self, clip: &Clip) -> Result<Vec<Track>> {
        let mut tracks = match &self.twins {
            Some(twins) => {
                let copy = |track: &Track| tracks::moved_to(track, twins[tracks::of_node(track)?.0]?);
                clip.tracks.iter().filter_map(copy).collect()
            }
            None => self.sampled(clip)?,
        };
        for track in &clip.tracks {
            if let Track::Weight(theirs, keys) = track {
                let followers = (0..self.morphs.len()).filter(|&own| self.morphs[own] == Some(*theirs));
                tracks.extend(followers.map(|own| Track::Weight(own, keys.clone())));
            }
        }
        tracks.iter().try_for_each(Track::check_keys)?;
        Ok(tracks)
    }

    fn sampled(&self, clip: &Clip) -> Result<Vec<Track>> {
        let Poser { source, target, mapping: Mapping { links, .. }, .. } = &self.poser;
        let key_times = tracks::key_times(clip);
        let times = tracks::sample_times(&key_times);
        if times.clone().count().saturating_mul(source.nodes.len().max(target.nodes.len())) > MOST_SAMPLES {
            return Err(format!(
                "its samples times its nodes are over the limit of {MOST_SAMPLES}; split it up"
            )
            .into());
        }
        let (times, mut pose): (Arc<[f32]>, _) = (times.collect(), Pose::rest(source.model));
        let mut samples = vec![Vec::with_capacity(times.len()); links.len()];
        for &time in times.iter() {
            pose.sample(clip, time);
            let locals = self.poser.locals(&pose);
            samples.iter_mut().zip(links).for_each(|(samples, link)| samples.push(locals[link.target]));
        }

        let mut is_keyed = vec![[false; 3]; source.nodes.len()];
        for track in &clip.tracks {
            match *track {
                Track::Position(node, _) => is_keyed[node][0] = true,
                Track::Rotation(node, _) => is_keyed[node][1] = true,
                Track::Scale(node, _) => is_keyed[node][2] = true,
                _ => {}
            }
        }
        let mut tracks = Vec::new();
        for (link, samples) in links.iter().zip(&samples) {
            let (node, [moves, turns, grows]) = (link.target, is_keyed[link.source]);
            let channels = Channels { times: &times, samples, rest: target.nodes[node].rest };
            let is_near = |one: Vec3, other: Vec3| one.distance(other) <= 1e-5 * one.length();
            let is_parallel =
                |one: Quat, other: Quat| one.abs_diff_eq(other, 1e-5) || one.abs_diff_eq(-other, 1e-5);
            tracks.extend(
                channels
                    .keys(|local| local.position, is_near, moves)?
                    .map(|keys| Track::Position(node, keys)),
            );
            tracks.extend(
                channels
                    .keys(|local| local.rotation, is_parallel, turns)?
                    .map(|keys| Track::Rotation(node, keys)),
            );
            tracks.extend(
                channels.keys(|local| local.scale, is_near, grows)?.map(|keys| Track::Scale(node, keys)),
            );
        }
        // Tracks in a row that share their times are quicker to play.
        tracks.sort_by_key(|track| tracks::of_node(track).is_some_and(|(_, times, _)| times.len() == 1));
        Ok(tracks)
    }
}

/// The sampled local transforms of one bone.
struct Channels<'a> {
    times: &'a Arc<[f32]>,
    samples: &'a [Transform],
    rest: Transform,
}

impl Channels<'_> {
    /// Makes the keys of one property. A constant gets one key, or none if it is at rest and the source has no track
    /// for it, so that lower layers still show.
    fn keys<T: KeyValue>(
        &self,
        property: impl Fn(&Transform) -> T,
        is_same: impl Fn(T, T) -> bool,
        is_keyed: bool,
    ) -> Result<Option<Keys<T>>> {
        let values: Vec<_> = self.samples.iter().map(&property).collect();
        let first = values[0];
        if values.iter().all(|&value| is_same(first, value)) {
            return Ok(
                (is_keyed || !is_same(property(&self.rest), first)).then(|| Keys::step([(0.0, first)]))
            );
        }
        Keys::new(Interpolation::Linear, self.times.clone(), values).map(Some)
    }
}

/// Returns the twin of each of the source's nodes, if every linked bone rests in the same place, within a parent that does.
fn twins(Poser { source, target, mapping, .. }: &Poser) -> Option<Vec<Option<usize>>> {
    let is_same = |one: Mat4, other: Mat4| {
        (0..4).all(|column| one.col(column).distance(other.col(column)) <= 1e-4 * one.col(column).length())
    };
    let mut twins = vec![None; source.nodes.len()];
    mapping.links.iter().for_each(|link| twins[link.source] = Some(link.target));
    let are_twins = mapping.links.iter().all(|link| {
        let (theirs, own) = (&source.nodes[link.source], &target.nodes[link.target]);
        let mut lineages = source.ancestors(link.source).filter(|&above| mapping.is_animated[above]);
        is_same(source.rest.matrices[link.source], target.rest.matrices[link.target])
            && is_same(source.rest.above(theirs).0, target.rest.above(own).0)
            && lineages.all(|above| twins[above].is_some_and(|twin| target.is_within(link.target, twin)))
    });
    (mapping.is_by_name && are_twins).then_some(twins)
}
