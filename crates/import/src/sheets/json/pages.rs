//! Cuts the frames of a JSON sheet from its pictures.

use std::collections::BTreeMap;

use fusee_assets::{Asset, Builder, Handle, Image, SheetFrame, SheetPicture, SliceKey, Sprite};
use fusee_base::{Context, Result};
use fusee_math::{IVec2, UVec2, Vec2, uvec2};

use super::schema::{Borders, Entries, Frame};
use crate::{
    common::linked,
    pictures::{count_pixels, decode_as_stored},
    sheets::{
        draft::{Draft, USUAL_SECONDS},
        limits::{FRAMES, Limit, PIXELS, area, check_frame_size},
        packing::image_of,
    },
};

const PAGE_PIXELS: Limit = Limit(1 << 28, "pixels in all its pictures");

/// What the pages of one sheet have used so far.
#[derive(Default)]
pub struct Pages {
    page_pixels: u64,
    copied_pixels: u64,
    added: BTreeMap<String, Handle<Image>>,
}

impl Pages {
    /// Adds the frames that lie on the picture with this name.
    pub fn add(
        &mut self,
        name: &str,
        frames: Entries<Frame>,
        draft: &mut Draft,
        builder: &mut Builder,
    ) -> Result {
        FRAMES.check(draft.frames.len() + frames.0.len())?;
        let mut cuts = Vec::new();
        for (number, (key, source)) in (draft.frames.len()..).zip(frames.0) {
            let name = key.or_else(|| source.filename.clone()).unwrap_or_else(|| number.to_string());
            let (seconds, picture) = describe(&source).about(format_args!("frame {name:?}"))?;
            cuts.push((SheetFrame { name, seconds, picture }, source));
        }
        let page = match self.read(name, builder)? {
            Ok(page) => page,
            Err(error) => {
                builder.report(error);
                let placeholder = Image::placeholder(builder);
                let sprite = Sprite::from(self.keep(name, placeholder, builder));
                return add_in_place(cuts, |_| sprite, draft);
            }
        };
        cuts.iter().try_for_each(|(frame, source)| check_place(frame, source, name, page.size()))?;

        // Sprites are upright and nine-slices untrimmed, so a page that has others is packed anew.
        let has_nine_slices = draft.has_nine_slices();
        let needs_margins = |picture: &SheetPicture| {
            (has_nine_slices || picture.border.is_some()) && picture.trimmed_size != picture.size
        };
        if !cuts.iter().any(|(frame, source)| source.rotated || needs_margins(&frame.picture)) {
            let page = self.keep(name, page, builder);
            let sprite =
                |source: &Frame| Sprite::region(page, source.frame.corner().as_uvec2(), source.frame.size());
            return add_in_place(cuts, sprite, draft);
        }
        self.copied_pixels += cuts
            .iter()
            .map(|(frame, _)| area(frame.picture.size.max(frame.picture.trimmed_size)))
            .sum::<u64>();
        PIXELS.check(self.copied_pixels)?;
        for (mut frame, source) in cuts {
            let (picture, stored_corner) = (&mut frame.picture, source.trimmed_corner());
            if needs_margins(picture) {
                (picture.trimmed_corner, picture.trimmed_size) = (IVec2::ZERO, picture.size);
            }
            let (shift, size) = (picture.trimmed_corner - stored_corner, picture.trimmed_size);
            let pixel = |at: UVec2| upright_pixel(&page, &source, at.as_ivec2() + shift);
            let pixels = (area(size) > 0).then(|| image_of(size, pixel)).transpose()?;
            draft.add_frame(frame, pixels)?;
        }
        Ok(())
    }

    /// The sheet loads in spite of the inner error, but not of the outer.
    ///
    /// The picture is read as a part of the sheet, so that a new export replaces both at once.
    fn read(&mut self, name: &str, builder: &Builder) -> Result<Result<Image>> {
        // The sheet is built again once a missing picture is there.
        builder.track_file(&builder.locate(name));
        let bytes = match linked::find_moved(name, "the picture", builder) {
            Ok((path, _)) => builder.read(path).about(name),
            Err(error) => return Ok(Err(error)),
        }?;
        self.page_pixels += count_pixels(&bytes).about(name)? as u64;
        PAGE_PIXELS.check(self.page_pixels)?;
        decode_as_stored(&bytes).about(name).map(Ok)
    }

    fn keep(&mut self, name: &str, page: Image, builder: &mut Builder) -> Handle<Image> {
        *self.added.entry(name.into()).or_insert_with(|| builder.add_named(name, page))
    }
}

fn add_in_place(
    cuts: Vec<(SheetFrame, Frame)>,
    sprite: impl Fn(&Frame) -> Sprite,
    draft: &mut Draft,
) -> Result {
    cuts.into_iter().try_for_each(|(mut frame, source)| {
        frame.picture.sprite = (area(source.frame.size()) > 0).then(|| sprite(&source));
        draft.add_frame(frame, None)
    })
}

/// Returns a frame's duration, and its picture without the sprite.
fn describe(source: &Frame) -> Result<(f64, SheetPicture)> {
    const LONGEST_MILLISECONDS: f64 = 3_600_000.0;
    let trimmed_size = source.frame.size();
    let size =
        source.source_size.map(|whole| whole.size()).filter(|&size| area(size) > 0).unwrap_or(trimmed_size);
    check_frame_size(size)?;
    let pivot = source.anchor.or(source.pivot).map_or(Vec2::splat(0.5), Vec2::from) * size.as_vec2();
    if !pivot.is_finite() {
        return Err("its pivot is too far away; give fractions of the frame's size".into());
    }
    let seconds = match source.duration {
        None | Some(0.0) => USUAL_SECONDS,
        Some(milliseconds @ 0.0..=LONGEST_MILLISECONDS) => milliseconds / 1000.0,
        Some(_) => return Err("its duration is negative or over an hour; give it in milliseconds".into()),
    };
    let center =
        source.scale9_borders.map(|center| SliceKey::border_around((center.corner(), center.size()), size));
    let border =
        center.or(source.borders.map(|Borders { left, top, right, bottom }| [left, top, right, bottom]));
    let trimmed_corner = source.trimmed_corner();
    Ok((seconds, SheetPicture { sprite: None, trimmed_corner, trimmed_size, size, pivot, border }))
}

fn check_place(frame: &SheetFrame, source: &Frame, page: &str, page_size: UVec2) -> Result {
    let (corner, upright) = (source.frame.corner(), source.frame.size());
    let size = if source.rotated { uvec2(upright.y, upright.x) } else { upright };
    if corner.min_element() < 0 || (corner.as_uvec2() + size).cmpgt(page_size).any() {
        return Err(format!(
            "frame {:?}, of {}x{} at ({}, {}), reaches past {page:?}, which is {}x{}; export the two files together",
            frame.name, size.x, size.y, corner.x, corner.y, page_size.x, page_size.y
        )
        .into());
    }
    Ok(())
}

/// Returns a pixel of a frame by its place in the trimmed, upright picture. All around it is transparent.
fn upright_pixel(page: &Image, source: &Frame, at: IVec2) -> [u8; 4] {
    let size = source.frame.size().as_ivec2();
    if at.min_element() < 0 || at.cmpge(size).any() {
        return [0; 4];
    }
    let stored =
        source.frame.corner() + if source.rotated { IVec2::new(size.y - 1 - at.y, at.x) } else { at };
    page.pixel(stored.x as u32, stored.y as u32)
}
