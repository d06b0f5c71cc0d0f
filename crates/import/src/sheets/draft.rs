//! A sheet while it is being read.

use fusee_assets::{Builder, Image, Sheet, SheetFrame, SheetPicture, SheetSlice, SheetTag};
use fusee_base::Result;

use super::{
    limits::{FRAMES, SLICES, TAGGED_FRAMES},
    names,
    packing::{Packer, trimmed},
};

/// How long a frame is shown if its file does not say.
pub const USUAL_SECONDS: f64 = 0.1;

/// A tag as Aseprite describes one: a range of frames, both ends included.
pub struct RangeTag {
    pub name: String,
    pub first: usize,
    pub last: usize,
    pub is_reversed: bool,
    pub is_ping_pong: bool,
    /// 0 is for ever.
    pub passes: u16,
}

#[derive(Default)]
pub struct Draft {
    pub frames: Vec<SheetFrame>,
    /// The numbers of the frames whose pictures wait in the packer, each with its place there.
    waiting: Vec<(usize, usize)>,
    packer: Packer,
    tags: Vec<SheetTag>,
    implied_tags: Vec<SheetTag>,
    tagged_frames: usize,
    slices: Vec<SheetSlice>,
    has_nine_slices: bool,
}

impl Draft {
    /// Adds a frame. If `pixels` are given, they are packed and become its sprite.
    pub fn add_frame(&mut self, frame: SheetFrame, pixels: Option<Image>) -> Result {
        FRAMES.check(self.frames.len() + 1)?;
        if let Some(pixels) = pixels {
            self.waiting.push((self.frames.len(), self.packer.add(pixels)));
        }
        self.frames.push(frame);
        Ok(())
    }

    /// Adds a whole picture as a frame, and trims it unless a nine-slice needs all of it.
    pub fn add_picture(&mut self, name: String, seconds: f64, image: Image) -> Result {
        let mut picture = SheetPicture::blank(image.size());
        let pixels = if self.has_nine_slices {
            Some(image)
        } else {
            let (corner, pixels) = trimmed(&image).unzip();
            picture.trimmed_corner = corner.unwrap_or_default().as_ivec2();
            picture.trimmed_size = pixels.as_ref().map(Image::size).unwrap_or_default();
            pixels
        };
        self.add_frame(SheetFrame { name, seconds, picture }, pixels)
    }

    /// Adds a slice. Call it before adding the frames.
    pub fn add_slice(&mut self, mut slice: SheetSlice) -> Result {
        SLICES.check(self.slices.len() + 1)?;
        slice.keys.sort_by_key(|key| key.frame);
        self.has_nine_slices |= slice.keys.iter().any(|key| key.center.is_some());
        self.slices.push(slice);
        Ok(())
    }

    pub fn has_nine_slices(&self) -> bool {
        self.has_nine_slices
    }

    /// Adds a tag. Call it after adding the frames.
    pub fn add_range(&mut self, tag: RangeTag) -> Result {
        let (RangeTag { name, first, last, .. }, count) = (&tag, self.frames.len());
        if first > last || *last >= count {
            return Err(format!(
                "the tag {name:?} runs from frame {first} to {last}, but there are {count} frames, numbered from 0; \
                 export it again with all its frames, also the empty ones"
            )
            .into());
        }
        let mut frames: Vec<_> = (tag.first..=tag.last).collect();
        if tag.is_reversed {
            frames.reverse();
        }
        let tag = self.tag(tag.name, frames, tag.is_ping_pong, tag.passes)?;
        self.tags.push(tag);
        Ok(())
    }

    /// Adds a tag that loops over these frames, of which there is at least one.
    pub fn add_loop(&mut self, name: String, frames: Vec<usize>) -> Result {
        let tag = self.tag(name, frames, false, 0)?;
        self.tags.push(tag);
        Ok(())
    }

    /// Adds the tags that the frames' names spell out, as the sheet's own.
    pub fn add_tags_from_names(&mut self) {
        self.tags = self.tags_from_names();
    }

    /// Lets a sheet that has no tags play the ones that its frames' names spell out.
    pub fn imply_tags_from_names(&mut self) {
        if self.tags.is_empty() {
            self.implied_tags = self.tags_from_names();
        }
    }

    pub fn finish(mut self, builder: &mut Builder) -> Result<Sheet> {
        if self.frames.is_empty() {
            return Err("the sheet has no frames; export it again with at least one".into());
        }
        self.take_pivots_from_slices();
        let sprites = self.packer.finish(builder);
        for (frame, place) in self.waiting {
            self.frames[frame].picture.sprite = Some(sprites[place]);
        }
        Ok(Sheet::new(builder, self.frames, [self.tags, self.implied_tags], self.slices))
    }

    fn tag(&mut self, name: String, frames: Vec<usize>, is_ping_pong: bool, passes: u16) -> Result<SheetTag> {
        self.tagged_frames += frames.len();
        TAGGED_FRAMES.check(self.tagged_frames)?;
        Ok(SheetTag::new(name, frames, is_ping_pong, passes, &self.frames))
    }

    fn tags_from_names(&self) -> Vec<SheetTag> {
        let tags = names::tags_of(self.frames.iter().map(|frame| frame.name.as_str())).into_iter();
        tags.map(|(name, frames)| SheetTag::new(name.into(), frames, false, 0, &self.frames)).collect()
    }

    /// Aseprite gives pivots to slices and not to frames, so one slice stands for the frames.
    fn take_pivots_from_slices(&mut self) {
        let named = self.slices.iter().find(|slice| slice.name.eq_ignore_ascii_case("pivot"));
        let with_pivot = || self.slices.iter().find(|slice| slice.keys.iter().any(|key| key.pivot.is_some()));
        let Some(slice) = named.or_else(with_pivot) else { return };
        // Where the slice is hidden its last pivot holds, and before its first key that key's, so that nothing jumps.
        let mut key = slice.keys.iter().find(|key| key.size.min_element() > 0);
        for (number, frame) in self.frames.iter_mut().enumerate() {
            key = slice.key_at(number).or(key);
            if let Some(key) = key {
                let pivot = key.pivot.unwrap_or(key.size.as_vec2() / 2.0);
                frame.picture.pivot = key.corner.as_vec2() + pivot;
            }
        }
    }
}
