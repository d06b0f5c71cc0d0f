//! Converts glTF's animations to clips.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use fusee_assets::{Builder, Clip, Interpolation, KeyValue, Keys, Track};
use fusee_base::{Context, Result};
use fusee_math::{Quat, Vec3};

use super::{
    accessor::Accessor, damaged, file::File, item, json, nodes::Nodes, pointers::Pointers, scene::Scene,
};
use crate::common::text::quoted;

/// Reads all clips. A channel with invalid keyframes is reported and left out, since the model is usable without it.
pub fn clips(
    file: &File,
    nodes: &Nodes,
    scene: &Scene,
    builder: &mut Builder,
) -> Result<(Vec<Clip>, Pointers)> {
    let pointers = Pointers::after_morphs(scene.morph_count());
    let mut reader = ClipReader { file, nodes, scene, pointers, times: BTreeMap::new() };
    let (mut clips, mut first_fault) = (Vec::new(), None);
    for (index, animation) in file.json.animations.iter().enumerate() {
        let about = format!("animation {index}");
        let seconds = length(file, animation).about(&about)?;
        let mut clip = Clip { seconds, ..Clip::new(animation.name.clone().unwrap_or_default(), []) };
        for track in reader.tracks(animation).about(&about)? {
            match track.and_then(|track| track.check_keys().map(|()| track)).about(&about) {
                Ok(track) => clip.tracks.push(track),
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
        }
        clips.push(clip);
    }
    if let Some(fault) = first_fault {
        builder.report(damaged(format!("{fault}, so a channel is left out")));
    }
    let channels = file.json.animations.iter().flat_map(|animation| &animation.channels);
    for target in channels.map(|channel| AnimatedProperty::of(&channel.target)) {
        if let AnimatedProperty::Pointer(pointer) = target
            && (pointer.starts_with("/nodes/") || pointer.starts_with("/meshes/"))
            && reader.pointers.morphs_for(file, pointer)?.is_none()
        {
            builder.report(format!(
                "its KHR_animation_pointer to {} is not played; animate a node's translation, rotation, scale, weights or visibility instead",
                quoted(pointer)
            ));
            break;
        }
    }
    Ok((clips, reader.pointers))
}

/// What a channel changes.
#[derive(Clone, Copy)]
enum AnimatedProperty<'a> {
    /// The transform or all morph weights of one of the file's nodes.
    Node(usize, &'a str),
    /// One morph weight of one of the file's nodes.
    Weight(usize, usize),
    /// Anything else, by its JSON pointer.
    Pointer(&'a str),
}

impl<'a> AnimatedProperty<'a> {
    fn of(source: &'a json::ChannelTarget) -> Self {
        let Some(json::AnimationPointer { pointer }) = &source.extensions.animation_pointer else {
            return source.node.map_or(Self::Pointer(""), |node| Self::Node(node, &source.path));
        };
        let known = match pointer.splitn(6, '/').collect::<Vec<_>>()[..] {
            ["", "nodes", node, path @ ("translation" | "rotation" | "scale" | "weights")] => {
                node.parse().map(|node| Self::Node(node, path)).ok()
            }
            ["", "nodes", node, "weights", target] => {
                node.parse().and_then(|node| Ok(Self::Weight(node, target.parse()?))).ok()
            }
            _ => None,
        };
        known.unwrap_or(Self::Pointer(pointer))
    }
}

/// Measures an animation. The samplers of channels that are left out count too, so that the others keep their timing.
fn length(file: &File, animation: &json::Animation) -> Result<f32> {
    animation.samplers.iter().try_fold(0.0_f32, |seconds, sampler| {
        let times = Accessor::open(file, sampler.input, &["SCALAR"])?;
        let [last] = if times.count == 0 { [0.0] } else { times.get(times.count - 1)? };
        if !last.is_finite() {
            return Err(damaged("the time of its last key is not finite"));
        }
        Ok(seconds.max(last))
    })
}

struct ClipReader<'a> {
    file: &'a File<'a>,
    nodes: &'a Nodes,
    scene: &'a Scene,
    pointers: Pointers,
    /// The keyframe times by accessor, so that tracks share them as they do in the file.
    times: BTreeMap<usize, Arc<[f32]>>,
}

impl ClipReader<'_> {
    /// Reads an animation's tracks. The inner errors are about the keyframes of one track.
    fn tracks(&mut self, animation: &json::Animation) -> Result<Vec<Result<Track>>> {
        let mut channels = Vec::new();
        for json::Channel { sampler, target } in &animation.channels {
            channels.push((AnimatedProperty::of(target), item(&animation.samplers, *sampler, "sampler")?));
        }
        // Adjacent tracks with the same times share one search for the keyframe.
        channels.sort_by_key(|(_, sampler)| sampler.input);
        let mut tracks = Vec::new();
        for (property, sampler) in channels {
            match property {
                AnimatedProperty::Node(node, path) => {
                    self.add_channel(&mut tracks, self.nodes.number(node, "node")?, path, sampler)?;
                }
                AnimatedProperty::Weight(node, target) => {
                    for copy in self.scene.morphs_of(self.nodes.number(node, "node")?) {
                        let morph = copy.clone().nth(target);
                        let morph =
                            morph.ok_or_else(|| damaged(format!("node {node} has no weight {target}")))?;
                        self.add_numbers(&mut tracks, morph..morph + 1, sampler)?;
                    }
                }
                AnimatedProperty::Pointer(pointer) => {
                    if let Some(morphs) = self.pointers.morphs_for(self.file, pointer)? {
                        self.add_numbers(&mut tracks, morphs, sampler)?;
                    }
                }
            }
        }
        Ok(tracks)
    }

    /// Adds a track for each of the up to four numbers of a sampler's values.
    fn add_numbers(
        &mut self,
        tracks: &mut Vec<Result<Track>>,
        morphs: Range<usize>,
        sampler: &json::AnimationSampler,
    ) -> Result {
        let timeline = Timeline { interpolation: interpolation(sampler)?, times: self.times(sampler.input)? };
        let output = sampler.output.ok_or_else(|| damaged("a sampler has no output"))?;
        self.file.limits.tracks.spend(morphs.len())?;
        let values = match morphs.len() {
            1 => self.read(output, "SCALAR", |[x]| [x, 0.0, 0.0, 0.0])?,
            2 => self.read(output, "VEC2", |[x, y]| [x, y, 0.0, 0.0])?,
            3 => self.read(output, "VEC3", |[x, y, z]| [x, y, z, 0.0])?,
            _ => self.read(output, "VEC4", |all: [f32; 4]| all)?,
        };
        for (index, morph) in morphs.enumerate() {
            let own = values.iter().map(|value| value[index]).collect();
            tracks.push(timeline.keys(own).map(|keys| Track::Weight(morph, keys)));
        }
        Ok(())
    }

    fn add_channel(
        &mut self,
        tracks: &mut Vec<Result<Track>>,
        node: usize,
        path: &str,
        sampler: &json::AnimationSampler,
    ) -> Result {
        let (times, interpolation) = (self.times(sampler.input)?, interpolation(sampler)?);
        let timeline = Timeline { interpolation, times };
        let output = || sampler.output.ok_or_else(|| damaged("a sampler has no output"));
        let vectors = || self.read(output()?, "VEC3", Vec3::from_array);
        let morphs = self.scene.morphs_of(node);
        let stride = morphs.first().map_or(0, ExactSizeIterator::len);
        self.file.limits.tracks.spend(if path == "weights" { morphs.len() * stride } else { 1 })?;
        match path {
            "translation" => tracks.push(timeline.keys(vectors()?).map(|keys| Track::Position(node, keys))),
            "scale" => tracks.push(timeline.keys(vectors()?).map(|keys| Track::Scale(node, keys))),
            "rotation" => {
                let rotations = self.read(output()?, "VEC4", Quat::from_array)?;
                tracks.push(timeline.keys(rotations).map(|keys| Track::Rotation(node, keys)));
            }
            "weights" if !morphs.is_empty() => {
                let weights = self.read(output()?, "SCALAR", |[weight]| weight)?;
                self.file.limits.keys.spend(weights.len().saturating_mul(morphs.len() - 1))?;
                for (first, morph) in morphs.iter().flat_map(|copy| copy.clone().enumerate()) {
                    let own = weights.iter().skip(first).step_by(stride).copied().collect();
                    tracks.push(timeline.keys(own).map(|keys| Track::Weight(morph, keys)));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn times(&mut self, accessor: usize) -> Result<Arc<[f32]>> {
        if !self.times.contains_key(&accessor) {
            let times = self.read(accessor, "SCALAR", |[time]| time)?;
            self.times.insert(accessor, times.into());
        }
        Ok(self.times[&accessor].clone())
    }

    fn read<const N: usize, T>(&self, index: usize, shape: &str, make: fn([f32; N]) -> T) -> Result<Vec<T>> {
        let accessor = Accessor::open(self.file, index, &[shape])?;
        self.file.limits.keys.spend(accessor.count)?;
        (0..accessor.count).map(|place| accessor.get(place).map(make)).collect()
    }
}

/// A sampler without its values.
struct Timeline {
    interpolation: Interpolation,
    times: Arc<[f32]>,
}

impl Timeline {
    fn keys<T: KeyValue>(&self, values: Vec<T>) -> Result<Keys<T>> {
        Keys::new(self.interpolation, self.times.clone(), values)
    }
}

fn interpolation(sampler: &json::AnimationSampler) -> Result<Interpolation> {
    match sampler.interpolation.as_deref() {
        None | Some("LINEAR") => Ok(Interpolation::Linear),
        Some("STEP") => Ok(Interpolation::Step),
        Some("CUBICSPLINE") => Ok(Interpolation::Cubic),
        Some(other) => Err(damaged(format!("{other:?} is not a kind of interpolation"))),
    }
}
