//! Draws tile maps on the canvas.

mod layers;
mod levels;
mod painter;

use std::ops::Range;

use fusee_assets::{Handle, LayerContent, MapEdits, MapLayer, TileMap};
use fusee_base::Result;
use fusee_math::{Affine2, Vec2};

use self::painter::LayerPainter;
use crate::Canvas;

/// A tile map that is drawn at the end of the statement. Its methods choose the layers and place the map.
pub struct DrawMap<'a> {
    canvas: Canvas<'a>,
    map: Handle<TileMap>,
    edits: &'a MapEdits,
    only: Option<&'a str>,
    above: Option<&'a str>,
    below: Option<&'a str>,
    origin: Vec2,
    scale: f32,
    has_parallax: bool,
    has_colors: bool,
    seconds: f64,
}

impl Canvas<'_> {
    /// Draws the visible part of a tile map as Tiled or LDtk shows it. Objects that are only shapes are left out.
    #[doc(alias("tilemap", "TileMapLayer"))]
    pub fn map(&mut self, map: Handle<TileMap>) -> DrawMap<'_> {
        DrawMap {
            seconds: self.frame.seconds,
            canvas: self.reborrow(),
            map,
            edits: MapEdits::NONE,
            only: None,
            above: None,
            below: None,
            origin: Vec2::ZERO,
            scale: 1.0,
            has_parallax: true,
            has_colors: true,
        }
    }
}

impl<'a> DrawMap<'a> {
    /// Applies the game's edits to the map.
    pub fn edits(mut self, edits: &'a MapEdits) -> Self {
        self.edits = edits;
        self
    }

    /// Draws only the layer or group of this name.
    pub fn only(mut self, layer: &'a str) -> Self {
        self.only = Some(layer);
        self
    }

    /// Draws only the layers in front of this layer or group.
    pub fn above(mut self, layer: &'a str) -> Self {
        self.above = Some(layer);
        self
    }

    /// Draws only the layers behind this layer or group.
    pub fn below(mut self, layer: &'a str) -> Self {
        self.below = Some(layer);
        self
    }

    /// Puts the map's origin at this position.
    pub fn at(mut self, origin: Vec2) -> Self {
        self.origin = origin;
        self
    }

    /// Makes each pixel of the map this many units wide, instead of one.
    pub fn scale(mut self, factor: f32) -> Self {
        self.scale = factor;
        self
    }

    /// Shows the map's animated tiles at this time, instead of at `frame.seconds`.
    pub fn time(mut self, seconds: f64) -> Self {
        self.seconds = seconds;
        self
    }

    /// Turns off parallax scrolling, so that every layer stays in place wherever the camera is.
    pub fn without_parallax(mut self) -> Self {
        self.has_parallax = false;
        self
    }

    /// Leaves out the background colours of an LDtk map's levels, so that what was drawn before shows through.
    pub fn without_level_colors(mut self) -> Self {
        self.has_colors = false;
        self
    }

    fn chosen_layers(&self, map: &TileMap) -> Result<Range<usize>> {
        let span = |name: Option<&str>| name.map(|name| span(map, name)).transpose();
        let only = span(self.only)?.unwrap_or(0..map.layers.len());
        let start = span(self.above)?.map_or(0, |above| above.end);
        let end = span(self.below)?.map_or(map.layers.len(), |below| below.start);
        Ok(start.max(only.start)..end.min(only.end))
    }

    fn draw_layer(&mut self, map: &TileMap, index: usize) {
        let layer = &map.layers[index];
        let world_from_map = self.world_from_layer(layer, map.parallax_origin, 1.0);
        if let Some(mut painter) = LayerPainter::new(self.canvas.reborrow(), layer, world_from_map) {
            painter.layer(map, index, self.edits, self.seconds);
        }
    }

    /// Places a layer with its parallax, which also scales it by `shrink` about the parallax origin.
    fn world_from_layer(&self, layer: &MapLayer, parallax_origin: Vec2, shrink: f32) -> Affine2 {
        let camera = (self.canvas.bounds().center() - self.origin) / self.scale - parallax_origin;
        let lag = (1.0 - layer.parallax) * camera + (1.0 - shrink) * parallax_origin;
        let (lag, shrink) = if self.has_parallax { (lag, shrink) } else { (Vec2::ZERO, 1.0) };
        let origin = self.origin + lag * self.scale;
        Affine2::from_scale_angle_translation(Vec2::splat(self.scale * shrink), 0.0, origin)
    }
}

/// Returns the index range of a layer or, for a group, of the group and the layers in it.
fn span(map: &TileMap, name: &str) -> Result<Range<usize>> {
    let index = map.layer(name)?;
    let inside = if let LayerContent::Group { layers } = map.layers[index].content { layers } else { 0 };
    Ok(index..inside.saturating_add(index + 1))
}

impl Drop for DrawMap<'_> {
    fn drop(&mut self) {
        let Some(map) = self.canvas.frame.asset(self.map) else { return };
        let chosen = match self.chosen_layers(&map) {
            Ok(chosen) => chosen,
            Err(error) => return self.canvas.frame.faults.report(format!("drawing a map: {error}")),
        };
        if !map.levels.is_empty() {
            return self.draw_levels(&map, chosen);
        }
        for index in chosen {
            self.draw_layer(&map, index);
        }
    }
}
