//! Flattens the layers of a frame into one picture.

use std::{borrow::Cow, collections::BTreeMap};

use fusee_assets::Image;
use fusee_base::{Context, Result};
use fusee_math::{IVec2, UVec2, uvec2};

use super::{
    blend::{Pixel, times},
    document::{Cel, Content, Document, Encoding, Frame, Layer, TileFormat, Tileset},
    fields::{Fields, damaged, inflate},
};
use crate::sheets::limits::{Limit, PIXELS, area};

const WORK: Limit = Limit(1 << 30, "pixels in the visible layers of all its frames");
const STORED: Limit = Limit(1 << 28, "pixels in a cel, or in all tilesets");

pub struct Composer<'a> {
    document: &'a Document<'a>,
    /// The layers that are drawn onto one picture, by the group that the picture is for.
    stacks: BTreeMap<Option<usize>, Vec<usize>>,
    /// The pixels of the tilesets that visible layers use.
    tiles: BTreeMap<u32, (&'a Tileset<'a>, Vec<u8>)>,
}

impl<'a> Composer<'a> {
    /// Prepares to draw these frames, or fails if that would be over a limit.
    pub fn new(document: &'a Document<'a>, frames: &[Frame]) -> Result<Self> {
        check_work(document, frames)?;
        let (mut composer, mut stored) =
            (Self { document, stacks: BTreeMap::new(), tiles: BTreeMap::new() }, 0_u64);
        for (index, layer) in document.layers.iter().enumerate() {
            composer.stacks.entry(layer.parent.filter(|_| document.composes_groups)).or_default().push(index);
            let Some(id) = layer.tileset.filter(|id| layer.is_shown && !composer.tiles.contains_key(id))
            else {
                continue;
            };
            let Some((tileset, data)) = document.tilesets.get(&id).and_then(|set| Some((set, set.data?)))
            else {
                let name = &layer.name;
                return Err(format!(
                    "the tiles of the layer {name:?} are not in this file; embed its tileset"
                )
                .into());
            };
            let pixels = area(tileset.tile_size) * u64::from(tileset.count);
            stored = stored.saturating_add(pixels);
            STORED.check(stored)?;
            composer.tiles.insert(id, (tileset, inflate(data, pixels * document.bytes_per_pixel as u64)?));
        }
        Ok(composer)
    }

    pub fn picture(&self, frame: &Frame) -> Result<Image> {
        Image::from_pixels(self.document.size, self.flatten(None, frame)?)
    }

    fn flatten(&self, group: Option<usize>, frame: &Frame) -> Result<Vec<Pixel>> {
        let mut canvas = vec![[0; 4]; area(self.document.size) as usize];
        let mut stack: Vec<(i32, &usize)> =
            (0..).zip(self.stacks.get(&group).into_iter().flatten()).collect();
        // A z-index moves a cel by so many layers, and past the cel that is there.
        stack.sort_by_key(|&(place, index)| {
            let z_index = frame.cels.get(index).map_or(0, |cel| cel.z_index);
            (place + z_index, z_index)
        });
        for (_, &index) in stack {
            let layer = &self.document.layers[index];
            if !layer.is_shown {
                continue;
            }
            if layer.is_group && self.document.composes_groups {
                for (below, above) in canvas.iter_mut().zip(self.flatten(Some(index), frame)?) {
                    *below = layer.mode.blend(*below, above, layer.opacity);
                }
            } else if let Some(cel) = frame.cels.get(&index) {
                self.draw(cel, layer, frame, &mut canvas).about(format_args!("layer {:?}", layer.name))?;
            }
        }
        Ok(canvas)
    }

    fn draw(&self, cel: &Cel, layer: &Layer, frame: &Frame, canvas: &mut [Pixel]) -> Result {
        let (Content { size, encoding, data }, depth) = (cel.content, self.document.bytes_per_pixel);
        let color = |pixels: &[u8], index: usize| match pixels[index * depth..][..depth] {
            [red, green, blue, alpha] => [red, green, blue, alpha],
            [grey, alpha] => [grey, grey, grey, alpha],
            [entry] if layer.is_background || entry != self.document.transparent_index => {
                frame.palette[usize::from(entry)]
            }
            _ => [0; 4],
        };
        let pixels = match encoding {
            Encoding::Raw => Cow::Borrowed(Fields(data).take(area(size) as usize * depth)?),
            Encoding::Compressed => Cow::Owned(inflate(data, area(size) * depth as u64)?),
            Encoding::Tiles(format) => {
                let tiles = layer.tileset.and_then(|id| self.tiles.get(&id));
                let (tileset, pixels) = tiles.ok_or_else(|| damaged("it has tiles but no tileset"))?;
                let map = inflate(data, area(size) * format.bytes as u64)?;
                self.paint(cel, layer, size * tileset.tile_size, canvas, |at| {
                    let bytes = &map[index_of(at / tileset.tile_size, size) * format.bytes..][..format.bytes];
                    let tile = bytes.iter().rfold(0, |tile, &byte| (tile << 8) | u32::from(byte));
                    tile_pixel(tile, at % tileset.tile_size, format, tileset)
                        .map_or([0; 4], |index| color(pixels, index))
                });
                return Ok(());
            }
        };
        self.paint(cel, layer, size, canvas, |at| color(&pixels, index_of(at, size)));
        Ok(())
    }

    /// Blends the part of a cel that lies on the canvas.
    fn paint(
        &self,
        cel: &Cel,
        layer: &Layer,
        size: UVec2,
        canvas: &mut [Pixel],
        pixel: impl Fn(UVec2) -> Pixel,
    ) {
        let start = cel.corner.max(IVec2::ZERO);
        let end = cel.corner.saturating_add_unsigned(size).min(self.document.size.as_ivec2());
        let opacity = times(cel.opacity.into(), layer.opacity.into()) as u8;
        let mode = if self.document.bytes_per_pixel == 2 { layer.mode.for_grey() } else { layer.mode };
        for y in start.y..end.y {
            for x in start.x..end.x {
                let at = IVec2::new(x, y);
                let below = &mut canvas[index_of(at.as_uvec2(), self.document.size)];
                *below = mode.blend(*below, pixel((at - cel.corner).as_uvec2()), opacity);
            }
        }
    }
}

fn index_of(at: UVec2, size: UVec2) -> usize {
    at.y as usize * size.x as usize + at.x as usize
}

/// Returns which of a tileset's pixels shows at a place within a tile, or `None` where that is empty.
fn tile_pixel(tile: u32, at: UVec2, format: TileFormat, tileset: &Tileset) -> Option<usize> {
    let (id, size) = ((tile & format.id).unbounded_shr(format.id.trailing_zeros()), tileset.tile_size);
    let x = if tile & format.flip_x != 0 { size.x - 1 - at.x } else { at.x };
    let y = if tile & format.flip_y != 0 { size.y - 1 - at.y } else { at.y };
    let at = if tile & format.flip_diagonal != 0 { uvec2(y, x) } else { uvec2(x, y) };
    let shows = (u32::from(tileset.is_first_empty)..tileset.count).contains(&id) && at.cmplt(size).all();
    shows.then(|| index_of(uvec2(at.x, id * size.y + at.y), size))
}

fn check_work(document: &Document, frames: &[Frame]) -> Result {
    let (canvas, count) = (area(document.size), frames.len() as u64);
    PIXELS.check(canvas * count)?;
    let groups =
        document.layers.iter().filter(|layer| layer.is_group && layer.is_shown && document.composes_groups);
    let mut work = count * (document.layers.len() as u64 + groups.count() as u64 * canvas);
    for (&layer, cel) in frames.iter().flat_map(|frame| &frame.cels) {
        if document.layers[layer].is_shown {
            STORED.check(area(cel.content.size))?;
            work += area(cel.content.size)
                + canvas * u64::from(matches!(cel.content.encoding, Encoding::Tiles(_)));
        }
    }
    WORK.check(work)
}
