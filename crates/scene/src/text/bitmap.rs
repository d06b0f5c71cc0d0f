//! Fonts whose letters are parts of images.

use std::{collections::BTreeMap, sync::Arc};

use fusee_assets::{Builder, Handle, Image, Recipe};
use fusee_base::{Context, Result};
use fusee_math::{Rect, UVec2, uvec2, vec2};
use serde::{Deserialize, Serialize};

use super::{
    faces::{Face, Font, Metrics},
    shaping::{Glyph, Ink},
};
use crate::{Sprite, SpriteSheet};

/// In em.
struct Letter {
    /// `None` for a blank.
    sprite: Option<Sprite>,
    quad: Rect,
    advance: f32,
}

pub struct BitmapFace {
    pub metrics: Metrics,
    letters: BTreeMap<char, Letter>,
    kerning: BTreeMap<(char, char), f32>,
    has_square_texels: bool,
}

impl BitmapFace {
    pub fn has(&self, character: char) -> bool {
        self.letters.contains_key(&character)
    }

    pub fn glyph(&self, character: char, next: Option<char>) -> Option<Glyph> {
        let Letter { sprite, quad, advance } = *self.letters.get(&character)?;
        let kerning = next.and_then(|next| self.kerning.get(&(character, next))).unwrap_or(&0.0);
        let ink = sprite.map_or(Ink::None, |sprite| Ink::Sprite(sprite, self.has_square_texels));
        Some(Glyph { ink, quad, advance: advance + kerning })
    }

    /// AngelCode's BMFont format, as text or as XML. Both are tags with `key=value` pairs.
    pub fn read(text: &str, builder: &mut Builder) -> Result<Self> {
        let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
        let tags: Vec<_> = lines.flat_map(|(line, number)| Tag::all_in(line, number)).collect();
        let named = |name: &'static str| tags.iter().filter(move |tag| tag.name.eq_ignore_ascii_case(name));
        let common = named("common")
            .next()
            .ok_or("this is no font that can be read; use a .ttf, .otf or BMFont .fnt file")?;
        let (line_height, base, info) =
            (common.number("lineHeight")?, common.number("base")?, named("info").next());
        let em = info
            .and_then(|info| info.number("size").ok())
            .filter(|&size| size != 0.0)
            .unwrap_or(line_height)
            .abs()
            .max(1.0);

        let mut pages = BTreeMap::new();
        for page in named("page") {
            let image = builder.load(page.text("file")?.replace('\\', "/"));
            pages.insert(page.number("id")? as u32, with_alpha(image, builder));
        }
        let mut letters = BTreeMap::new();
        for tag in named("char") {
            let [x, y, width, height, left, top, advance] =
                ["x", "y", "width", "height", "xoffset", "yoffset", "xadvance"].map(|key| tag.number(key));
            let (corner, size) = (vec2(x?, y?), vec2(width?, height?));
            let page = pages.get(&(tag.number("page").unwrap_or(0.0) as u32));
            let &page = page.ok_or_else(|| tag.fault("its page is not listed"))?;
            let sprite =
                (size.min_element() > 0.0).then(|| Sprite::region(page, corner.as_uvec2(), size.as_uvec2()));
            let min = vec2(left?, base - top? - size.y);
            let letter = Letter {
                sprite,
                quad: Rect { min: min / em, max: (min + size) / em },
                advance: advance? / em,
            };
            letters.extend(tag.character("id")?.map(|character| (character, letter)));
        }
        if letters.is_empty() {
            return Err("the font has no letters; export it again".into());
        }
        let mut kerning = BTreeMap::new();
        for tag in named("kerning") {
            let amount = tag.number("amount")? / em;
            kerning.extend(tag.character("first")?.zip(tag.character("second")?).map(|pair| (pair, amount)));
        }
        let cap_height = letters.get(&'H').map_or(base / em, |letter| letter.quad.max.y);
        let has_square_texels = info.is_some_and(|info| info.number("smooth").ok() == Some(0.0));
        Ok(Self {
            metrics: Metrics { cap_height, line_height: line_height / em },
            letters,
            kerning,
            has_square_texels,
        })
    }
}

/// A page that is white on black, with no alpha, becomes white on nothing.
fn with_alpha(page: Handle<Image>, builder: &mut Builder) -> Handle<Image> {
    let image = builder.get(page);
    if !image.pixels().iter().all(|&[r, g, b, a]| a == 255 && r == g && g == b) {
        return page;
    }
    let pixels = image.pixels().iter().map(|pixel| [255, 255, 255, pixel[0]]).collect();
    Image::from_pixels(image.size(), pixels).map_or(page, |image| builder.add(image))
}

struct Tag<'a> {
    name: &'a str,
    pairs: Vec<(&'a str, &'a str)>,
    line: usize,
}

impl<'a> Tag<'a> {
    fn all_in(line: &'a str, number: usize) -> Vec<Self> {
        let is_gap = |character: char| character.is_whitespace() || "<>/".contains(character);
        let (mut tags, mut rest) = (Vec::<Self>::new(), line.trim_start_matches(is_gap));
        while !rest.is_empty() {
            let (word, after) = rest
                .split_at(rest.find(|character| is_gap(character) || character == '=').unwrap_or(rest.len()));
            rest = after.trim_start();
            if let Some(after) = rest.strip_prefix('=').map(str::trim_start) {
                let value;
                (value, rest) = match after.strip_prefix('"') {
                    Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
                    None => after.split_once(char::is_whitespace).unwrap_or((after, "")),
                };
                tags.last_mut().into_iter().for_each(|tag| tag.pairs.push((word, value)));
            } else {
                tags.push(Self { name: word, pairs: Vec::new(), line: number });
            }
            rest = rest.trim_start_matches(is_gap);
        }
        tags
    }

    fn text(&self, key: &str) -> Result<&'a str> {
        let found = self.pairs.iter().find(|(own, _)| own.eq_ignore_ascii_case(key));
        found.map(|(_, value)| *value).ok_or_else(|| self.fault(&format!("it has no `{key}`")).into())
    }

    fn number(&self, key: &str) -> Result<f32> {
        let number = self.text(key)?.parse().ok().filter(|number: &f32| number.abs() < 1e7);
        number.ok_or_else(|| self.fault(&format!("its `{key}` is not a number")).into())
    }

    /// `None` for the −1 that stands for a missing letter.
    fn character(&self, key: &str) -> Result<Option<char>> {
        self.number(key).map(|code| char::from_u32(code as u32).filter(|_| code >= 0.0))
    }

    fn fault(&self, cause: &str) -> String {
        format!("line {}: {}: {cause}; export the font again", self.line, self.name)
    }
}

/// The recipe for a font of equally wide letters in the cells of a sheet. At the cells' height, a texel is one unit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GridFont {
    /// The letters, white on nothing.
    pub sheet: SpriteSheet,
    /// The character of each cell, in order.
    pub characters: String,
    /// Texels of a cell that lie below the baseline.
    pub descent: u32,
}

impl Recipe for GridFont {
    type Asset = Font;

    fn build(&self, builder: &mut Builder) -> Result<Font> {
        let (cell, count) =
            (self.sheet.cell_size.max(UVec2::ONE).as_vec2(), self.characters.chars().count() as u32);
        let [.., right, bottom] = self.sheet.cell(count.saturating_sub(1)).region;
        if uvec2(right.into(), bottom.into()).cmpgt(builder.get(self.sheet.image).size()).any() {
            return Err("its image has too few cells").about(format_args!("a font of {count} characters"));
        }
        let descent = self.descent as f32 / cell.y;
        let quad = Rect::new(0.0, -descent, cell.x / cell.y, 1.0);
        let letter = |sprite| Letter { sprite, quad, advance: quad.max.x };
        let cells = self
            .characters
            .chars()
            .zip(0..)
            .map(|(character, index)| (character, letter(Some(self.sheet.cell(index)))));
        let face = BitmapFace {
            metrics: Metrics { cap_height: 1.0 - descent, line_height: 1.0 + 1.0 / cell.y },
            letters: [(' ', letter(None))].into_iter().chain(cells).collect(),
            kerning: BTreeMap::new(),
            has_square_texels: true,
        };
        Ok(Face::Bitmap(Arc::new(face)).into())
    }
}
