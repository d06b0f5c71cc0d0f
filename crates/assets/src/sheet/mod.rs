mod picture;
mod slice;
mod tag;

use std::collections::BTreeMap;

use fusee_base::{Context, Result, unknown_name};

pub use self::{
    picture::SheetPicture,
    slice::{SheetSlice, Slice, SliceKey},
    tag::SheetTag,
};
use crate::{Asset, Builder, Image};

/// A packed sprite sheet: named frames with durations and pivots, tags that animate them, and slices.
///
/// It loads from an Aseprite file, the JSON of Aseprite or TexturePacker, a GIF, or a folder of pictures.
/// For an image that is a plain grid of cells, see [`SpriteSheet`](crate::SpriteSheet).
///
/// ```
/// use fusee::prelude::*;
///
/// fn load(assets: &mut Loader) -> Handle<Sheet> {
///     assets.load("hero.aseprite")
/// }
///
/// fn draw(hero: Handle<Sheet>, seconds: f32, canvas: &mut Canvas) {
///     canvas.sheet(hero, ("run", seconds), Vec2::ZERO).flip_x(true);
/// }
/// ```
#[doc(alias("SpriteFrames", "SpriteAtlas", "TextureAtlas", "Aseprite", "TexturePacker", "flipbook"))]
#[derive(Clone, Debug)]
pub struct Sheet {
    /// The path of its file, for errors.
    file: String,
    frames: Vec<SheetFrame>,
    numbers: BTreeMap<String, usize>,
    /// The file's own tags, then those that the frames' names imply, then that of all frames.
    animations: Vec<SheetTag>,
    own_tags: usize,
    slices: Vec<SheetSlice>,
}

/// One frame of a [`Sheet`].
#[derive(Clone, Debug, PartialEq)]
pub struct SheetFrame {
    /// Its name in the file. The frames of an Aseprite file or a GIF are named by their numbers, from `"0"`.
    pub name: String,
    /// How long an animation shows it.
    pub seconds: f64,
    /// What it shows.
    pub picture: SheetPicture,
}

impl SheetFrame {
    /// Returns a frame's name without the extension of the file that it came from.
    #[doc(hidden)]
    pub fn stem(name: &str) -> &str {
        let is_extension = |end: &str| end.starts_with(char::is_alphabetic) && !end.contains('/');
        name.rsplit_once('.').filter(|(_, end)| is_extension(end)).map_or(name, |(stem, _)| stem)
    }
}

/// Chooses a frame of a [`Sheet`]. It converts from `3`, from `"sword"` and from `("run", seconds)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WhichFrame<'a> {
    /// The frame with this number, from 0.
    Number(usize),
    /// The frame with this name, whose file extension may be left out.
    Name(&'a str),
    /// The frame that a tag shows so many seconds after it began. A frame's name counts as a tag of one frame.
    Tag(&'a str, f64),
}

impl From<usize> for WhichFrame<'_> {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

impl<'a> From<&'a str> for WhichFrame<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl<'a> From<&'a String> for WhichFrame<'a> {
    fn from(name: &'a String) -> Self {
        Self::Name(name)
    }
}

impl<'a, N: AsRef<str> + ?Sized, S: Into<f64>> From<(&'a N, S)> for WhichFrame<'a> {
    fn from((tag, seconds): (&'a N, S)) -> Self {
        Self::Tag(tag.as_ref(), seconds.into())
    }
}

impl Sheet {
    /// The name of a tag that every sheet has, which loops over all its frames.
    pub const ALL: &'static str = "";

    /// Makes a sheet of at least one frame. The `implied` tags can be played, but are not among its `tags`.
    #[doc(hidden)]
    pub fn new(
        builder: &Builder,
        frames: Vec<SheetFrame>,
        [tags, implied]: [Vec<SheetTag>; 2],
        slices: Vec<SheetSlice>,
    ) -> Self {
        let names = || frames.iter().map(|frame| frame.name.as_str()).enumerate().rev();
        // Later entries replace earlier ones, so whole names win over stems, and first frames over later ones.
        let entries = names().map(|(number, name)| (number, SheetFrame::stem(name))).chain(names());
        let mut numbers = BTreeMap::new();
        for (number, name) in entries {
            numbers.insert(name.to_owned(), number);
        }
        let all = SheetTag::new(Self::ALL.into(), (0..frames.len()).collect(), false, 0, &frames);
        Self {
            file: builder.path().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
            own_tags: tags.len(),
            animations: tags.into_iter().chain(implied).chain([all]).collect(),
            frames,
            numbers,
            slices,
        }
    }

    /// All frames, in the file's order. There is at least one.
    pub fn frames(&self) -> &[SheetFrame] {
        &self.frames
    }

    /// The tags that the file or the folder has.
    pub fn tags(&self) -> &[SheetTag] {
        &self.animations[..self.own_tags]
    }

    /// Every tag that can be played: the [`tags`](Self::tags), any numbered runs of frames in a JSON file that has
    /// no tags, and last [`ALL`](Self::ALL).
    pub fn animations(&self) -> &[SheetTag] {
        &self.animations
    }

    /// All slices, in the file's order.
    pub fn slices(&self) -> &[SheetSlice] {
        &self.slices
    }

    /// Returns a frame by its number, its name, or a tag and a time.
    pub fn frame<'a>(&self, which: impl Into<WhichFrame<'a>>) -> Result<&SheetFrame> {
        Ok(&self.frames[self.frame_number(which)?])
    }

    /// Returns a frame's place among the [`frames`](Self::frames), which a new export may change.
    pub fn frame_number<'a>(&self, which: impl Into<WhichFrame<'a>>) -> Result<usize> {
        let which = which.into();
        self.find_frame(which).ok_or_else(|| self.why_missing(which)).about(&self.file)
    }

    /// Returns the first tag with this name.
    #[doc(alias("animation", "clip"))]
    pub fn tag(&self, name: &str) -> Result<&SheetTag> {
        self.find_tag(name).ok_or_else(|| unknown_name("tag", name, self.tag_names())).about(&self.file)
    }

    /// Returns where the first slice with this name is in a frame, or `None` if that frame does not have it.
    #[doc(alias("hitbox", "socket"))]
    pub fn slice<'a>(&self, name: &str, frame: impl Into<WhichFrame<'a>>) -> Result<Option<Slice>> {
        let slice = self.find_slice(name).ok_or_else(|| unknown_name("slice", name, self.slice_names()));
        let (slice, number) = (slice.about(&self.file)?, self.frame_number(frame)?);
        Ok(slice.key_at(number).map(|key| key.placed(&self.frames[number].picture)))
    }

    /// Returns what a frame shows. A name may also be a slice's, which gives that part of the first frame that has it.
    pub fn picture<'a>(&self, which: impl Into<WhichFrame<'a>>) -> Result<SheetPicture> {
        let which = which.into();
        self.find_picture(which).ok_or_else(|| self.why_missing(which)).about(&self.file)
    }

    /// Like [`picture`](Self::picture), but allocates no error.
    #[doc(hidden)]
    pub fn find_picture(&self, which: WhichFrame) -> Option<SheetPicture> {
        self.find_frame(which).map(|number| self.frames[number].picture).or_else(|| {
            let WhichFrame::Name(name) = which else { return None };
            let key = self.find_slice(name)?.keys.iter().find(|key| key.is_shown())?;
            Some(key.cut_from(&self.frames.get(key.frame)?.picture))
        })
    }

    /// Says why there is no such frame, without naming the file.
    #[doc(hidden)]
    pub fn why_missing(&self, which: WhichFrame) -> String {
        let frame_names = self.numbers.keys().map(String::as_str);
        match which {
            WhichFrame::Number(number) => {
                format!("there is no frame {number}; they are numbered from 0 to {}", self.frames.len() - 1)
            }
            WhichFrame::Name(name) if self.find_tag(name).is_some() => {
                format!("{name:?} is a tag and not a frame; give it a time, as in ({name:?}, seconds)")
            }
            WhichFrame::Name(name) => unknown_name("frame", name, frame_names.chain(self.slice_names())),
            WhichFrame::Tag(name, _) => unknown_name("tag", name, self.tag_names()),
        }
    }

    fn find_frame(&self, which: WhichFrame) -> Option<usize> {
        let named = |name: &str| self.numbers.get(name).copied();
        match which {
            WhichFrame::Number(number) => (number < self.frames.len()).then_some(number),
            WhichFrame::Name(name) => named(name),
            WhichFrame::Tag(name, seconds) => {
                self.find_tag(name).map(|tag| tag.frame_at(seconds)).or_else(|| named(name))
            }
        }
    }

    fn find_tag(&self, name: &str) -> Option<&SheetTag> {
        self.animations.iter().find(|tag| tag.name() == name)
    }

    fn find_slice(&self, name: &str) -> Option<&SheetSlice> {
        self.slices.iter().find(|slice| slice.name == name)
    }

    fn tag_names(&self) -> impl Iterator<Item = &str> {
        self.animations.iter().map(SheetTag::name).filter(|name| !name.is_empty())
    }

    fn slice_names(&self) -> impl Iterator<Item = &str> {
        self.slices.iter().map(|slice| slice.name.as_str())
    }
}

impl Asset for Sheet {
    const IS_COSMETIC: bool = true;

    fn placeholder(builder: &mut Builder) -> Self {
        let image = Image::placeholder(builder);
        let whole = SheetPicture::blank(image.size());
        let picture = SheetPicture { sprite: Some(builder.add(image).into()), ..whole };
        let frame = SheetFrame { name: "0".into(), seconds: 0.1, picture };
        Self::new(builder, vec![frame], Default::default(), Vec::new())
    }

    fn bytes(&self) -> usize {
        let frames = self.frames.iter().map(|frame| size_of_val(frame) + 3 * frame.name.len());
        let tags = self.animations.iter().map(|tag| 2 * size_of_val(tag.frames()));
        frames.chain(tags).chain(self.slices.iter().map(|slice| size_of_val(&*slice.keys))).sum()
    }
}
