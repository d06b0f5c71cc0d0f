//! Retargeting: a model with the clips of other files.

mod alignment;
mod bake;
mod humanoid;
mod mapping;
mod names;
mod posing;
mod skeleton;
mod tracks;

use std::path::Path;

use fusee_assets::{Builder, Clip, Handle, Model, Recipe};
use fusee_base::{Context, Result};
use serde::{Deserialize, Serialize};

use self::{bake::Retargeter, names::is_default_clip_name, tracks::is_moving};
use crate::{ItemKey, mistakes::Missing, reference::ItemKind};

/// The recipe for a model with the animation clips of other files, retargeted to its skeleton.
///
/// Bones are matched by name. Two humanoids are also matched limb by limb, whatever their names, proportions and rest
/// poses. The new model shares the meshes of the first, and is built again when any of the files changes. An added
/// clip replaces an earlier one of the same name.
///
/// ```
/// use fusee::prelude::*;
///
/// fn hero(setup: &mut Setup<impl Application>) -> Animator {
///     let [hero, moves, jump] = ["hero.glb", "moves.glb", "Jumping Up.fbx"].map(|file| setup.assets.load(file));
///     let mut hero = Animator::new(setup.assets.generate(WithClips::new(hero).from(moves).named("Jump", jump)));
///     hero.play("Jump");
///     hero
/// }
/// ```
#[doc(alias("retarget", "retargeting", "Avatar", "BoneMap", "AnimationLibrary", "IKRetargeter", "Mixamo"))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use = "pass it to `assets.generate`"]
pub struct WithClips {
    model: Handle<Model>,
    files: Vec<(Handle<Model>, Choice)>,
    /// Pairs of a bone of the clips' files and the model's bone that follows it.
    bones: Vec<(String, String)>,
}

/// Which clips of a file are added, and under which names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Choice {
    All,
    Only { name: String },
    Picked { name: String, clip: String },
}

impl WithClips {
    /// Starts from a model and its own clips.
    pub fn new(model: Handle<Model>) -> Self {
        Self { model, files: Vec::new(), bones: Vec::new() }
    }

    /// Adds all clips of a file, which needs no mesh. A clip with no name of its own, such as `mixamo.com` or
    /// `Take 001`, is named after the file, without its extension.
    pub fn from(self, file: Handle<Model>) -> Self {
        self.with(file, Choice::All)
    }

    /// Adds the only clip of a file, under this name.
    pub fn named(self, name: impl Into<String>, file: Handle<Model>) -> Self {
        self.with(file, Choice::Only { name: name.into() })
    }

    /// Adds one of a file's clips, under this name.
    pub fn pick(self, name: impl Into<String>, file: Handle<Model>, clip: impl Into<String>) -> Self {
        self.with(file, Choice::Picked { name: name.into(), clip: clip.into() })
    }

    /// Corrects the matching of bones: the model's bone `own` follows the bone `theirs` of each file that has one.
    pub fn bone(mut self, theirs: impl Into<String>, own: impl Into<String>) -> Self {
        self.bones.push((theirs.into(), own.into()));
        self
    }

    fn with(mut self, file: Handle<Model>, choice: Choice) -> Self {
        self.files.push((file, choice));
        self
    }

    fn clips_of(&self, file: &Model, path: &str, choice: &Choice, model: &Model) -> Result<Vec<Clip>> {
        let chosen = choice.clips(file, path)?;
        let pairs = self
            .bones
            .iter()
            .filter_map(|(theirs, own)| names::find(file, theirs).zip(names::find(model, own)));
        let retargeter = Retargeter::new(file, model, &pairs.collect::<Vec<_>>())?;
        let retargeted = chosen.into_iter().map(|(name, clip)| {
            let tracks = retargeter.tracks(clip).about(format_args!("clip {:?}", clip.name))?;
            Ok(Clip { name, seconds: clip.seconds, tracks })
        });
        retargeted.collect()
    }

    /// Reports each name given to [`bone`](Self::bone) that the model, or else every file, lacks.
    fn check_bones(&self, builder: &mut Builder) {
        let files: Vec<_> = self.files.iter().map(|&(file, _)| file).collect();
        for (theirs, own) in &self.bones {
            for (name, handles) in [(theirs, &files[..]), (own, &[self.model][..])] {
                if let Some(&first) = handles.first()
                    && handles.iter().all(|&handle| names::find(&builder.get(handle), name).is_none())
                {
                    let (path, model) = (path_of(builder, first), builder.get(first));
                    let item = Missing { kind: ItemKind::Node, key: ItemKey::Name(name), model: &model };
                    builder.report(format_args!("{path}: `bone` was given {item}"));
                }
            }
        }
    }
}

impl Recipe for WithClips {
    type Asset = Model;

    fn build(&self, builder: &mut Builder) -> Result<Model> {
        let mut model = Model::clone(&*builder.try_get(self.model)?);
        self.check_bones(builder);
        for (handle, choice) in &self.files {
            // A file that failed to load has its own error.
            let Ok(file) = builder.try_get(*handle) else { continue };
            let (path, own_path) = (path_of(builder, *handle), path_of(builder, self.model));
            match self.clips_of(&file, &path, choice, &model) {
                Ok(clips) => add(&mut model.clips, clips),
                Err(error) => builder.report(format_args!("{own_path} gets no clips from {path}: {error}")),
            }
        }
        Ok(model)
    }
}

impl Choice {
    /// Lists the chosen clips of a file, with their new names.
    fn clips<'a>(&self, file: &'a Model, path: &str) -> Result<Vec<(String, &'a Clip)>> {
        // Mixamo writes a motionless take beside the clip.
        let has_motion = file.clips.iter().any(is_moving);
        let is_filler = |clip: &Clip| has_motion && is_default_clip_name(&clip.name) && !is_moving(clip);
        let clips: Vec<_> = file.clips.iter().filter(|clip| !is_filler(clip)).collect();
        let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
        let named = names::of_clips(clips.iter().map(|clip| &*clip.name), &stem);
        match (self, &clips[..]) {
            (_, []) => Err("it has none; export it with its animation".into()),
            (Self::All, _) => Ok(named.into_iter().zip(clips.iter().copied()).collect()),
            (Self::Only { name }, &[clip]) => Ok(vec![(name.clone(), clip)]),
            (Self::Only { name }, _) => Err(format!(
                "it has {} clips, so `named` cannot tell which is {name:?}; use `pick` with the name of one, such as {:?}",
                clips.len(),
                named[0]
            )
            .into()),
            (Self::Picked { name, clip }, _) => {
                let item = Missing { kind: ItemKind::Clip, key: ItemKey::Name(clip), model: file };
                let by_new_name = || named.iter().position(|known| known == clip).map(|index| clips[index]);
                let found = file.clips.iter().find(|known| known.name == *clip).or_else(by_new_name);
                Ok(vec![(name.clone(), found.ok_or_else(|| format!("`pick` was given {item}"))?)])
            }
        }
    }
}

/// Returns the path of the file that a model comes from, even through a recipe, or else the name of its recipe.
fn path_of(builder: &Builder, model: Handle<Model>) -> String {
    match builder.get(model).rig.file() {
        "" => builder.path_of(model),
        file => file.into(),
    }
}

/// Adds clips, each in the place of any earlier clip of its name.
fn add(known: &mut Vec<Clip>, clips: Vec<Clip>) {
    for clip in clips {
        match known.iter_mut().find(|earlier| earlier.name == clip.name) {
            Some(earlier) => *earlier = clip,
            None => known.push(clip),
        }
    }
}
