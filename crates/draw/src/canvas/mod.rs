mod maps;
mod nine_slice;
mod polygon;
mod quads;
mod sheet;
mod text;

use std::{fmt::Display, ops::Range};

use fusee_assets::{Handle, Image, Sprite};
use fusee_math::{Affine2, Blend, Color, Rect, Smooth, Vec2, vec2};

pub use self::{
    maps::DrawMap,
    nine_slice::{DrawNineSlice, NineSlice},
    polygon::{DrawPolygon, DrawTriangles, Vertex2d},
    quads::{DrawShape, DrawSprite},
    sheet::DrawSheet,
    text::DrawText,
};
use crate::{
    Camera2d, Frame,
    cameras::viewport_pixels,
    lists::{CanvasView, Depth, Primitive, Quad, Run},
};

/// Named points of a rectangle, as fractions of its size from the bottom left. They serve as pivots for sprites and
/// text, and as positions in a `Rect`.
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw(score: u32, frame: &mut Frame) {
///     let mut overlay = frame.overlay();
///     let corner = overlay.bounds().at(Anchor::TOP_LEFT);
///     overlay.text(score, corner).anchor(Anchor::TOP_LEFT);
/// }
/// ```
#[doc(alias("pivot", "origin"))]
pub struct Anchor;

macro_rules! anchors {
    ($($name:ident = $x:literal $y:literal),*) => {
        impl Anchor {$(
            #[doc = concat!("(", $x, ", ", $y, ")")]
            pub const $name: Vec2 = vec2($x, $y);
        )*}
    };
}

anchors!(TOP_LEFT = 0.0 1.0, TOP = 0.5 1.0, TOP_RIGHT = 1.0 1.0);
anchors!(LEFT = 0.0 0.5, CENTER = 0.5 0.5, RIGHT = 1.0 0.5);
anchors!(BOTTOM_LEFT = 0.0 0.0, BOTTOM = 0.5 0.0, BOTTOM_RIGHT = 1.0 0.0);

/// Draws sprites, shapes, text and tile maps in 2D. Within a layer, later things cover earlier ones.
///
/// Each call draws one thing in white, and returns a value whose methods change how it looks.
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw(ship: Handle<Image>, frame: &mut Frame) {
///     let mut canvas = frame.canvas();
///     canvas.circle(vec2(-100.0, 0.0), 40.0).color(Color::hex(0xffcc00)).glow(2.0);
///     canvas.sprite(ship, Vec2::ZERO).rotation(0.5);
/// }
/// ```
#[doc(alias("CanvasItem", "SpriteBatch", "Graphics"))]
pub struct Canvas<'a> {
    pub(crate) frame: &'a mut Frame,
    view: u32,
    depth: Depth,
}

impl Frame {
    /// Returns a canvas for drawing in 2D, in logical pixels from the centre of the view, with +Y up.
    pub fn canvas(&mut self) -> Canvas<'_> {
        Canvas::new(self, &Camera2d::default(), Depth::Canvas(0))
    }

    /// Returns a canvas that draws through a 2D camera. A letterboxed camera gets black bars.
    #[doc(alias = "BeginMode2D")]
    pub fn canvas_through(&mut self, camera: &Camera2d) -> Canvas<'_> {
        self.world_camera = *camera;
        Canvas::draw_bars(self, camera);
        Canvas::new(self, camera, Depth::Canvas(0))
    }

    /// Like [`canvas`](Self::canvas), but drawn after bloom and post-processing, for the HUD and menus. Nothing
    /// glows here.
    #[doc(alias("hud", "CanvasLayer"))]
    pub fn overlay(&mut self) -> Canvas<'_> {
        self.overlay_through(&Camera2d::default())
    }

    /// Returns a canvas that draws on the overlay through a 2D camera.
    pub fn overlay_through(&mut self, camera: &Camera2d) -> Canvas<'_> {
        Canvas::new(self, camera, Depth::Overlay(0))
    }
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(frame: &'a mut Frame, camera: &Camera2d, depth: Depth) -> Self {
        Self::on(camera.placed(frame.view), frame, depth)
    }

    fn on(placed: CanvasView, frame: &'a mut Frame, depth: Depth) -> Self {
        let views = &mut frame.canvas.views;
        let view = views.iter().rposition(|view| *view == placed).unwrap_or_else(|| {
            views.push(placed);
            views.len() - 1
        });
        Self { frame, view: view as u32, depth }
    }

    /// Returns a canvas for the engine's own displays, which cover everything that a game draws.
    #[doc(hidden)]
    pub fn topmost(frame: &'a mut Frame, camera: &Camera2d) -> Self {
        Self::new(frame, camera, Depth::Engine)
    }

    /// Draws the black bars around a letterboxed camera's area. They cover bloom too.
    pub(crate) fn draw_bars(frame: &mut Frame, camera: &Camera2d) {
        let (outer, placed) = (viewport_pixels(camera.viewport, frame.view), camera.placed(frame.view));
        if outer == placed.area || frame.canvas.views.contains(&placed) {
            return;
        }
        let mut canvas = Canvas::new(frame, &Camera2d::default(), Depth::Overlay(i32::MIN));
        let world_from_screen = canvas.placed().screen_from_world.inverse();
        for (min, max) in [
            (outer.min, vec2(outer.max.x, placed.area.min.y)),
            (outer.min, vec2(placed.area.min.x, outer.max.y)),
            (vec2(outer.min.x, placed.area.max.y), outer.max),
            (vec2(placed.area.max.x, outer.min.y), outer.max),
        ] {
            let [a, b] = [min, max].map(|pixel| world_from_screen.transform_point2(pixel));
            canvas.rect(Rect { min: a.min(b), max: a.max(b) }).color(Color::BLACK);
        }
    }

    /// Draws on this layer from now on. Higher layers cover lower ones, and the default is 0.
    #[doc(alias("z_index", "sorting_order"))]
    pub fn set_layer(&mut self, layer: i32) {
        if let Depth::Canvas(current) | Depth::Overlay(current) = &mut self.depth {
            *current = layer;
        }
    }

    /// Returns this canvas set to draw on another layer.
    pub fn layer(mut self, layer: i32) -> Self {
        self.set_layer(layer);
        self
    }

    /// Returns a canvas that draws only inside `rect`. Under a rotated camera, it clips to the screen-aligned box
    /// around `rect`.
    #[doc(alias("scissor", "BeginScissorMode", "clip_rect"))]
    pub fn clipped(&mut self, rect: Rect) -> Canvas<'_> {
        let placed = *self.placed();
        let pixels = box_around(rect, placed.screen_from_world);
        let [min, max] = [pixels.min, pixels.max].map(|corner| placed.area.nearest_point(corner.round()));
        Canvas::on(CanvasView { area: Rect { min, max }, ..placed }, self.frame, self.depth)
    }

    /// Returns the part of the world that is in view.
    #[doc(alias = "visible_rect")]
    pub fn bounds(&self) -> Rect {
        box_around(self.placed().area, self.placed().screen_from_world.inverse())
    }

    /// Returns a value interpolated to the moment that this frame shows.
    #[doc(alias("interpolate", "lerp"))]
    #[inline]
    pub fn blend<T: Blend>(&self, smooth: &Smooth<T>) -> T {
        self.frame.blend(smooth)
    }

    /// Like [`blend`](Self::blend), but hides a rollback's corrections. See [`Frame::glide`].
    pub fn glide<T: crate::Glide>(
        &mut self,
        key: impl serde::Serialize,
        smooth: &Smooth<T>,
        reach: f32,
    ) -> T {
        self.frame.glide(key, smooth, reach)
    }

    /// Draws an image or a region of one, centred on `position`, at one unit per texel.
    #[doc(alias("DrawTexture", "draw_texture", "Sprite2D", "SpriteRenderer"))]
    #[inline]
    pub fn sprite(&mut self, sprite: impl Into<Sprite>, position: Vec2) -> DrawSprite<'_> {
        let sprite = self.frame.checked(sprite.into());
        DrawSprite::new(self, sprite, position)
    }

    /// Draws a nine-slice image that fills `rect` while its corners keep their size.
    #[doc(alias = "DrawTextureNPatch")]
    pub fn nine_slice(&mut self, slices: NineSlice, rect: Rect) -> DrawNineSlice<'_> {
        DrawNineSlice::new(self.reborrow(), Some(slices), rect)
    }

    /// Draws a filled circle.
    #[doc(alias("DrawCircle", "draw_circle"))]
    #[inline]
    pub fn circle(&mut self, center: Vec2, radius: f32) -> DrawShape<'_> {
        DrawShape::new(self, center, Vec2::splat(2.0 * radius), Vec2::X).rounded(radius)
    }

    /// Draws a filled rectangle.
    #[doc(alias("DrawRectangle", "draw_rect"))]
    #[inline]
    pub fn rect(&mut self, rect: Rect) -> DrawShape<'_> {
        DrawShape::new(self, rect.center(), rect.size(), Vec2::X)
    }

    /// Draws a line with round caps.
    #[doc(alias("DrawLine", "draw_line"))]
    #[inline]
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32) -> DrawShape<'_> {
        let (direction, length) = (to - from).normalize_and_length();
        DrawShape::new(self, from.midpoint(to), vec2(length + width, width), direction).rounded(width / 2.0)
    }

    /// Draws a filled polygon, which may be concave.
    #[doc(alias("Polygon2D", "draw_polygon"))]
    pub fn polygon<'b>(&'b mut self, corners: &'b [Vec2]) -> DrawPolygon<'b> {
        DrawPolygon::new(self.reborrow(), corners, true)
    }

    /// Draws lines from each point to the next, joined without gaps or overlaps.
    #[doc(alias("Line2D", "draw_polyline"))]
    pub fn polyline<'b>(&'b mut self, points: &'b [Vec2], width: f32) -> DrawPolygon<'b> {
        DrawPolygon::new(self.reborrow(), points, false).outline(width)
    }

    /// Draws a 2D mesh, with three indices for each triangle. A triangle with an index out of range is left out,
    /// and logs an error.
    #[doc(alias("Mesh2d", "DrawTriangle"))]
    pub fn triangles<'b>(&'b mut self, vertices: &'b [Vertex2d], indices: &'b [u32]) -> DrawTriangles<'b> {
        DrawTriangles::new(self.reborrow(), vertices, indices)
    }

    /// Draws text centred on `position`. It takes anything that implements `Display`, such as numbers and
    /// `format_args!`.
    #[doc(alias("DrawText", "draw_string", "Text2d", "label"))]
    pub fn text(&mut self, text: impl Display, position: Vec2) -> DrawText<'_> {
        DrawText::new(self.reborrow(), &text, position)
    }

    pub(crate) fn reborrow(&mut self) -> Canvas<'_> {
        Canvas { frame: self.frame, view: self.view, depth: self.depth }
    }

    pub(crate) fn placed(&self) -> &CanvasView {
        &self.frame.canvas.views[self.view as usize]
    }

    /// Adds a quad, and returns it together with the frame's flag that something glows.
    #[inline]
    pub(crate) fn push_quad(&mut self, image: Option<Handle<Image>>, quad: Quad) -> (&mut Quad, &mut bool) {
        let index = self.frame.canvas.quads.len() as u32;
        self.extend_run(Primitive::Quads, image, index..index + 1);
        let lists = &mut self.frame.canvas;
        (lists.quads.push_mut(quad), &mut lists.glows)
    }

    #[inline]
    fn extend_run(&mut self, primitive: Primitive, image: Option<Handle<Image>>, range: Range<u32>) {
        let (runs, view, depth) = (&mut self.frame.canvas.runs, self.view, self.depth);
        // Shapes and glyphs ignore the image, so they can share a run with any sprites.
        let shares =
            |run: &Run| run.image == image || primitive == Primitive::Quads && run.image.and(image).is_none();
        match runs.last_mut() {
            Some(run) if (run.depth, run.view, run.primitive) == (depth, view, primitive) && shares(run) => {
                run.image = run.image.or(image);
                run.range.end = range.end;
            }
            _ => runs.push(Run { depth, view, primitive, image, range }),
        }
    }
}

fn box_around(rect: Rect, transform: Affine2) -> Rect {
    let corners = [Anchor::TOP_LEFT, Anchor::TOP_RIGHT, Anchor::BOTTOM_LEFT, Anchor::BOTTOM_RIGHT];
    around(corners.map(|corner| transform.transform_point2(rect.at(corner))))
}

#[inline]
fn around([a, b, c, d]: [Vec2; 4]) -> Rect {
    Rect { min: a.min(b).min(c).min(d), max: a.max(b).max(c).max(d) }
}
