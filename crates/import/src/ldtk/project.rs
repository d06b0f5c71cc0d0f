//! Reads a project's file and the files of its levels.

use std::mem::take;

use fusee_assets::Builder;
use fusee_base::{Context, Result, files};
use serde::{Deserialize, de::DeserializeOwned};

use super::{
    Budget,
    json::{Level, Project, Uid, World},
};
use crate::{
    common::{linked, text::quoted},
    data::json_error,
};

/// The longest file, in bytes.
const LONGEST: usize = 128 << 20;

const MOST_LEVELS: usize = 4096;
const MOST_LAYERS: usize = 256;

pub struct Opened {
    /// All levels are in `worlds`. A project without the option of multiple worlds has one world with no name.
    pub project: Project,
    /// The project's path from the folder of the file that is being read.
    pub name: String,
    /// The level's uid, if a level file is being read.
    pub only: Option<Uid>,
}

pub fn open(bytes: &[u8], builder: &mut Builder, budget: &Budget) -> Result<Opened> {
    if builder.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ldtkl")) {
        return open_level(bytes, builder);
    }
    let mut project = parse_project(bytes)?;
    for level in levels_of(&mut project) {
        let Some(path) = level.external_rel_path.clone().filter(|_| level.layer_instances.is_none()) else {
            continue;
        };
        match linked::find(&path, "level file", builder) {
            Ok((found, size)) => {
                check_size(size).about(&path)?;
                budget.spend::<u8>(size)?;
                fill(level, builder.read(found).and_then(|bytes| parse(&bytes)).about(&path)?);
            }
            Err(cause) => {
                builder.track_file(&builder.locate(&path));
                builder.report(cause);
            }
        }
    }
    let name = builder.path().file_name().unwrap_or_default().to_string_lossy().into();
    Ok(Opened { project, name, only: None })
}

/// LDtk keeps the levels of `World.ldtk` in the folder `World` beside it.
fn open_level(bytes: &[u8], builder: &Builder) -> Result<Opened> {
    let own: Level = parse(bytes)?;
    let path = builder.path_on_disk();
    let path = std::path::absolute(&path).unwrap_or(path);
    let folder = path.parent().and_then(|folder| folder.file_name()).unwrap_or_default().to_string_lossy();
    let mut name = format!("../{folder}.json");
    if linked::look_up(&name, "", builder).is_err()
        || files::exists(&builder.locate(format!("../{folder}.ldtk")))
    {
        name = format!("../{folder}.ldtk");
    }
    let (found, size) = linked::find(&name, "its project", builder)?;
    let project = check_size(size).and_then(|()| builder.read(found)).and_then(|bytes| parse_project(&bytes));
    let (mut project, uid) = (project.about(&name)?, own.uid);
    let listed = levels_of(&mut project).find(|level| level.uid == uid);
    fill(listed.ok_or_else(|| format!("{name} has no such level any more; delete this file"))?, own);
    Ok(Opened { project, name, only: Some(uid) })
}

fn fill(listed: &mut Level, own: Level) {
    listed.layer_instances = own.layer_instances;
    listed.field_instances = own.field_instances;
}

fn levels_of(project: &mut Project) -> impl Iterator<Item = &mut Level> {
    project.worlds.iter_mut().flat_map(|world| &mut world.levels)
}

fn parse_project(bytes: &[u8]) -> Result<Project> {
    check_version(bytes)?;
    let mut project: Project = parse(bytes)?;
    if project.worlds.is_empty() {
        let levels = take(&mut project.levels);
        project.worlds.push(World { identifier: String::new(), world_layout: project.world_layout, levels });
    }
    if levels_of(&mut project).count().max(project.worlds.len()) > MOST_LEVELS {
        return Err(format!("the project is over the limit of {MOST_LEVELS} levels; split it up").into());
    }
    if project.defs.layers.len() > MOST_LAYERS {
        return Err(format!("the project is over the limit of {MOST_LAYERS} layers; merge some").into());
    }
    // Levels had no iids before LDtk 1.0.
    for level in levels_of(&mut project).filter(|level| level.iid.is_empty()) {
        level.iid = level.uid.0.to_string();
    }
    Ok(project)
}

fn check_version(bytes: &[u8]) -> Result {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Header {
        json_version: Option<String>,
    }
    let version =
        parse::<Header>(bytes)?.json_version.ok_or("not an LDtk project, since it has no jsonVersion")?;
    let mut numbers = version.split('.').map(|number| number.parse::<u32>().ok());
    if let (Some(Some(0)), Some(Some(..8))) = (numbers.next(), numbers.next()) {
        return Err(format!("it is from LDtk {}; save it with LDtk 0.8 or later", quoted(&version)).into());
    }
    Ok(())
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    check_size(bytes.len())?;
    let text = files::text_of(bytes)?;
    serde_json::from_str(&text)
        .map_err(|error| format!("{}; save it again from LDtk", json_error(&error, &text)).into())
}

fn check_size(bytes: usize) -> Result {
    if bytes > LONGEST {
        let limit = LONGEST >> 20;
        return Err(
            format!("the file is over the limit of {limit} MiB; save levels to separate files").into()
        );
    }
    Ok(())
}
