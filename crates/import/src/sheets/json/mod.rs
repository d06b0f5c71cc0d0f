//! Reads the JSON of Aseprite and of TexturePacker.

mod pages;
mod schema;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use fusee_assets::{Builder, Sheet, SheetFrame, SheetSlice, SliceKey};
use fusee_base::{Context, Result, files, unknown_name};
use serde::de::IgnoredAny;

use self::{
    pages::Pages,
    schema::{Direction, File, Page},
};
use super::{
    draft::{Draft, RangeTag},
    folder::is_picture,
    limits::Limit,
};
use crate::common::linked;

const BYTES: Limit = Limit(64 << 20, "bytes of JSON");
const PAGES: Limit = Limit(256, "pictures");

pub fn import(bytes: &[u8], builder: &mut Builder) -> Result<Sheet> {
    if is_picture(builder.path()) {
        return Err(
            "this is one picture and not a sheet; load the JSON file that describes it, or load it as an \
                    `Image` and cut it with a `SpriteSheet`"
                .into(),
        );
    }
    let (mut draft, mut pages, mut animations, mut count) =
        (Draft::default(), Pages::default(), Vec::new(), 0_usize);
    let (files, is_whole) = with_related(bytes, builder)?;
    for (path, file) in files {
        let (start, File { frames, mut textures, animations: own, meta }) = (draft.frames.len(), file);
        animations.extend(own.into_iter().flat_map(|own| own.0));
        for slice in meta.slices {
            draft.add_slice(convert_slice(slice, start))?;
        }
        textures.extend(frames.map(|frames| Page { image: meta.image, frames }));
        count += textures.len();
        PAGES.check(count)?;
        for Page { image, frames } in textures {
            let image =
                image.map_or_else(|| path.with_extension("png"), |image| path.with_file_name("").join(image));
            pages.add(&image.to_string_lossy(), frames, &mut draft, builder)?;
        }
        for tag in meta.tags {
            // Aseprite also lists the tags of frames that it did not export.
            if let Err(error) = convert_tag(tag, start).and_then(|tag| draft.add_range(tag)) {
                builder.report(error);
            }
        }
    }
    add_animations(animations, is_whole, &mut draft)?;
    draft.imply_tags_from_names();
    draft.finish(builder)
}

/// Whether the JSON has frames at its top level. Of a damaged file, the words that it holds decide.
pub fn is_sheet(bytes: &[u8]) -> bool {
    let text = files::lossy_text_of(bytes);
    match serde_json::from_str::<BTreeMap<String, IgnoredAny>>(&text) {
        Ok(fields) => fields.contains_key("frames") || fields.contains_key("textures"),
        Err(_) => text.contains("\"frames\""),
    }
}

fn parse(bytes: &[u8]) -> Result<File> {
    const WAY_OUT: &str = "export it from Aseprite or TexturePacker as a JSON hash or array";
    BYTES.check(bytes.len())?;
    let file: File = serde_json::from_str(&files::text_of(bytes)?).map_err(|error| {
        let state =
            if error.is_eof() { "the file is cut short" } else { "not a sprite sheet that can be read" };
        format!("{state} ({error}); {WAY_OUT}")
    })?;
    if file.frames.is_none() && file.textures.is_empty() {
        return Err(format!("this JSON has no `frames`, so it is no sprite sheet; {WAY_OUT}").into());
    }
    Ok(file)
}

/// Parses the file and the others of its multipack, and returns each with its path from the first one's folder.
/// It also returns whether all were found.
fn with_related(bytes: &[u8], builder: &mut Builder) -> Result<(Vec<(PathBuf, File)>, bool)> {
    let (first, mut total, mut is_whole) = (parse(bytes)?, bytes.len(), true);
    let related = first.meta.related_multi_packs.clone();
    PAGES.check(related.len())?;
    let mut all = vec![(Path::new(builder.path().file_name().unwrap_or_default()).to_owned(), first)];
    for name in related {
        builder.track_file(&builder.locate(&name));
        let (path, size) = match linked::find(&name, "the multipack's file", builder) {
            Ok(found) => found,
            Err(error) => {
                builder.report(error);
                is_whole = false;
                continue;
            }
        };
        if all.iter().all(|(known, _)| *known != path) {
            total = total.saturating_add(size);
            BYTES.check(total)?;
            let file = builder.read(&path).and_then(|bytes| parse(&bytes)).about(&name)?;
            all.push((path, file));
        }
    }
    Ok((all, is_whole))
}

/// Adds PixiJS's animations, which list frames by name. Each file of a multipack may repeat them.
fn add_animations(
    animations: Vec<(Option<String>, Vec<String>)>,
    is_whole: bool,
    draft: &mut Draft,
) -> Result {
    let names: Vec<_> = draft.frames.iter().map(|frame| frame.name.clone()).collect();
    let stems = names.iter().map(|name| SheetFrame::stem(name)).zip(0..);
    let numbers: BTreeMap<&str, usize> = stems.chain(names.iter().map(String::as_str).zip(0..)).collect();
    let mut seen = BTreeSet::new();
    for (name, frames) in animations {
        let name =
            name.ok_or("`animations` is an array; make it an object that lists frames under each name")?;
        let is_lost = !is_whole && frames.iter().any(|frame| !numbers.contains_key(frame.as_str()));
        if frames.is_empty() || is_lost || !seen.insert(name.clone()) {
            continue;
        }
        let number = |frame: &String| {
            numbers.get(frame.as_str()).copied().ok_or_else(|| {
                format!("{}; export the sheet again", unknown_name("frame", frame, numbers.keys().copied()))
            })
        };
        let frames =
            frames.iter().map(number).collect::<Result<_, _>>().about(format_args!("animation {name:?}"))?;
        draft.add_loop(name, frames)?;
    }
    Ok(())
}

fn convert_tag(tag: schema::Tag, start: usize) -> Result<RangeTag> {
    let (Ok(from), Ok(to)) = (usize::try_from(tag.from), usize::try_from(tag.to)) else {
        return Err(
            format!("the tag {:?} has no frames; export it again with the empty ones", tag.name).into()
        );
    };
    Ok(RangeTag {
        name: tag.name,
        first: start + from,
        last: start + to,
        is_reversed: matches!(tag.direction, Direction::Reverse | Direction::PingpongReverse),
        is_ping_pong: matches!(tag.direction, Direction::Pingpong | Direction::PingpongReverse),
        passes: tag.repeat,
    })
}

fn convert_slice(slice: schema::Slice, start: usize) -> SheetSlice {
    let convert = |key: schema::Key| SliceKey {
        frame: start + usize::from(key.frame),
        corner: key.bounds.corner(),
        size: key.bounds.size(),
        center: key.center.map(|center| (center.corner(), center.size())),
        pivot: key.pivot.map(|pivot| pivot.corner().as_vec2()),
    };
    SheetSlice { name: slice.name, keys: slice.keys.into_iter().map(convert).collect() }
}
