//! The textures and flats that a level can show, on one atlas.

use std::collections::BTreeMap;

use fusee::{assets::Atlas, math::Vec4, prelude::*};

use crate::{
    data::data,
    wad::{Name, Wad, map::SKY},
    world::World,
};

/// Pictures are aligned to this many texels, since the shader reads mipmaps that are up to this much smaller.
const ALIGNMENT: u32 = 16;
const FRAMES_A_SECOND: f32 = 4.4;
/// The capacity of an atlas.
const MOST_TEXELS: u64 = 8192 * 8192;

/// A name, and whether it is first looked for among the flats.
type Source = (Name, bool);

/// A picture as surfaces refer to it, which may be animated or switched. Slot 0 is the sky.
#[derive(Default)]
struct Slot {
    /// The indices of the images that play in turn.
    frames: Vec<usize>,
    /// The line of a switch, and the image to show while it is on.
    switch: Option<(usize, usize)>,
}

#[derive(Default)]
pub struct Pictures {
    slots: Vec<Slot>,
    known: BTreeMap<Source, usize>,
    /// The corner and size of each image in the atlas.
    places: Vec<Vec4>,
}

pub struct Collector<'a> {
    wad: &'a Wad,
    map: Name,
    pictures: Pictures,
    sources: BTreeMap<Source, usize>,
    animations: Vec<Vec<Source>>,
}

impl<'a> Collector<'a> {
    pub fn new(wad: &'a Wad, map: Name, sky: Name) -> Self {
        let rows = data().rules.animated.iter().flat_map(|&[first, last]| {
            [(wad.flats_between(first, last), true), (wad.textures_between(first, last), false)]
        });
        let animations =
            rows.map(|(names, is_flat)| names.into_iter().map(|name| (name, is_flat)).collect()).collect();
        let mut collector =
            Self { wad, map, pictures: Pictures::default(), sources: BTreeMap::new(), animations };
        let frames = vec![collector.image((sky, false))];
        collector.pictures.slots.push(Slot { frames, switch: None });
        collector.pictures.known.insert((SKY, true), 0);
        collector
    }

    pub fn flat(&mut self, name: Name) -> usize {
        self.slot((name, true))
    }

    /// Returns a wall texture's slot. `switch` is the line, if the texture is on one that can be switched.
    pub fn texture(&mut self, name: Name, switch: Option<usize>) -> usize {
        let Some((line, flipped)) = switch.zip(name.flipped_switch()) else {
            return self.slot((name, false));
        };
        let frames = vec![self.image((name, false))];
        let switch = Some((line, self.image((flipped, false))));
        self.pictures.slots.push(Slot { frames, switch });
        self.pictures.slots.len() - 1
    }

    fn slot(&mut self, source: Source) -> usize {
        if let Some(&slot) = self.pictures.known.get(&source) {
            return slot;
        }
        let mut row =
            self.animations.iter().find(|row| row.contains(&source)).cloned().unwrap_or(vec![source]);
        let start = row.iter().position(|&frame| frame == source).unwrap_or(0);
        row.rotate_left(start);
        let frames = row.into_iter().map(|frame| self.image(frame)).collect();
        self.pictures.known.insert(source, self.pictures.slots.len());
        self.pictures.slots.push(Slot { frames, switch: None });
        self.pictures.slots.len() - 1
    }

    fn image(&mut self, source: Source) -> usize {
        let next = self.sources.len();
        *self.sources.entry(source).or_insert(next)
    }

    /// Returns the pictures, their atlas, and the mean colour at the top of the sky.
    pub fn finish(mut self) -> Result<(Pictures, Image, Color)> {
        let mut sources: Vec<_> = self.sources.iter().map(|(&source, &index)| (index, source)).collect();
        sources.sort_unstable();
        let (mut images, mut texels) = (Vec::new(), 0);
        for (_, source) in sources {
            texels += images.push_mut(self.load(source)).pixels().len() as u64;
            if texels > MOST_TEXELS {
                let fault = format!("its textures have over {MOST_TEXELS} texels; use fewer or smaller ones");
                return Err(fault.into());
            }
        }
        let Atlas { image, corners } = Atlas::pack(&images, ALIGNMENT)?;
        let place = |(image, corner): (&Image, UVec2)| Vec4::from((corner.as_vec2(), image.size().as_vec2()));
        self.pictures.places = images.iter().zip(corners).map(place).collect();
        let top_row = images[0].pixels()[..images[0].size().x as usize].iter().zip(1..);
        let zenith = top_row.fold(Color::BLACK, |mean, (&texel, count)| {
            mean.lerp(Color::from_srgb8(texel), 1.0 / count as f32)
        });
        Ok((self.pictures, image, zenith))
    }

    fn load(&self, (name, is_flat): Source) -> Image {
        let found = if is_flat { self.wad.flat(name) } else { None };
        found.or_else(|| self.wad.texture(name)).or_else(|| self.wad.flat(name)).unwrap_or_else(|| {
            let (map, what) = (self.map, if is_flat { "flat" } else { "texture" });
            log::warn!(
                "map {map}: the {what} {name} is missing or broken; add the WAD that has it with --wad"
            );
            chequer()
        })
    }
}

/// The placeholder for a missing picture.
pub fn chequer() -> Image {
    Image::from_fn(64, 64, |x, y| if (x / 16 + y / 16) % 2 == 0 { Color::MAGENTA } else { Color::BLACK })
}

impl Pictures {
    pub fn slot_of_flat(&self, name: Name) -> usize {
        self.known.get(&(name, true)).copied().unwrap_or(0)
    }

    /// Returns the atlas region that each slot shows now.
    pub fn shown(&self, world: &World) -> impl Iterator<Item = Vec4> {
        let beat = (world.seconds * FRAMES_A_SECOND) as usize;
        self.slots.iter().map(move |slot| {
            let switched = slot.switch.filter(|(line, _)| world.switches.contains_key(line));
            self.places[switched.map_or(slot.frames[beat % slot.frames.len()], |(_, image)| image)]
        })
    }
}
