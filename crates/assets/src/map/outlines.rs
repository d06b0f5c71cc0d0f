//! The collision outlines of a layer. Shapes that share an edge are merged, so that nothing catches on a seam.

use std::collections::BTreeMap;

use fusee_math::{IVec2, Vec2, signed_area};

use super::{MapEdits, MapObject, ObjectShape, PlacedTile, Tile, TileMap, flip_y};

/// Corners are rounded to this fraction of a pixel, so that those of neighbouring shapes are equal.
const STEPS_PER_PIXEL: f64 = 16.0;

/// The outline of a solid area in the world, from which a collider can be made.
#[doc(alias = "TilemapCollider2D")]
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    /// The class of the shapes that the outline is made of, or else the class of their tiles.
    pub class: String,
    /// The corners. A closed outline ends on its first corner, and has the solid area on its left.
    pub points: Vec<Vec2>,
}

impl TileMap {
    /// Merges the collision shapes of a layer's tiles, or the shapes of its objects, within each class.
    pub fn outlines(&self, layer: usize, edits: &MapEdits) -> Vec<Outline> {
        let Some(found) = self.layers.get(layer) else { return Vec::new() };
        let mut edges = Edges::default();
        let grid = self.grid_of(found);
        for (cell, tile, offset) in self.tiles_with_offsets(layer, edits) {
            let set = self.tileset_of(tile);
            let placed = set.and_then(|(set, number)| {
                Some(self.place_in_cell(&grid, set, [set.picture(number)?; 2], tile, cell))
            });
            self.add_tile(&mut edges, tile, placed, offset);
        }
        for object in found.objects().iter().filter(|object| !edits.is_hidden(object.id)) {
            match self.tileset_of(object.tile()) {
                Some((set, number)) => {
                    let placed =
                        set.picture(number).map(|picture| self.place_as_object(set, picture, object));
                    self.add_tile(&mut edges, object.tile(), placed, Vec2::ZERO);
                }
                None => edges.add_shape(&object.class, object, |point| point),
            }
        }
        edges.into_outlines()
    }

    /// Like [`outlines`](Self::outlines), for a layer whose tiles have no shapes: every cell that holds a tile is
    /// solid.
    pub fn cell_outlines(&self, layer: usize, edits: &MapEdits) -> Vec<Outline> {
        let Some(grid) = self.layers.get(layer).map(|layer| self.grid_of(layer)) else { return Vec::new() };
        let mut edges = Edges::default();
        for (cell, tile, offset) in self.tiles_with_offsets(layer, edits) {
            let corners = grid.corners(cell).into_iter().map(|corner| corner + offset);
            edges.add_polygon(self.info(tile).map_or("", |info| &info.class), corners.collect());
        }
        edges.into_outlines()
    }

    fn tiles_with_offsets(
        &self,
        layer: usize,
        edits: &MapEdits,
    ) -> impl Iterator<Item = (IVec2, Tile, Vec2)> {
        self.layers[layer].blocks().flat_map(move |(first, last, offset)| {
            edits.within(self, layer, first, last).map(move |(cell, tile)| (cell, tile, offset))
        })
    }

    fn add_tile<'a>(&'a self, edges: &mut Edges<'a>, tile: Tile, placed: Option<PlacedTile>, offset: Vec2) {
        let (Some(info), Some(placed)) = (self.info(tile), placed) else { return };
        for shape in &info.shapes {
            let class = if shape.class.is_empty() { &info.class } else { &shape.class };
            edges.add_shape(class, shape, |point| placed.transform.transform_point2(flip_y(point)) + offset);
        }
    }
}

type Corner = [i64; 2];

#[derive(Default)]
struct Edges<'a> {
    /// The count of each directed edge of each class that no opposite edge has cancelled.
    unmatched: BTreeMap<(&'a str, Corner, Corner), u32>,
    paths: Vec<Outline>,
}

impl<'a> Edges<'a> {
    fn add_shape(&mut self, class: &'a str, shape: &MapObject, place: impl Fn(Vec2) -> Vec2) {
        let points = shape.points.iter().copied().map(place).collect();
        match shape.shape {
            ObjectShape::Rectangle | ObjectShape::Ellipse | ObjectShape::Capsule | ObjectShape::Polygon => {
                self.add_polygon(class, points)
            }
            ObjectShape::Polyline if shape.points.len() > 1 => {
                self.paths.push(Outline { class: class.into(), points })
            }
            _ => {}
        }
    }

    fn add_polygon(&mut self, class: &'a str, points: Vec<Vec2>) {
        let area = signed_area(&points);
        let rounded = |point: &Vec2| (point.as_dvec2() * STEPS_PER_PIXEL).round().as_i64vec2().to_array();
        for (a, b) in points.iter().map(rounded).zip(points.iter().map(rounded).cycle().skip(1)) {
            let (from, to) = if area < 0.0 { (b, a) } else { (a, b) };
            if from != to && !self.take((class, to, from)) {
                *self.unmatched.entry((class, from, to)).or_default() += 1;
            }
        }
    }

    fn take(&mut self, edge: (&'a str, Corner, Corner)) -> bool {
        let count = self.unmatched.remove(&edge).unwrap_or(0);
        if count > 1 {
            self.unmatched.insert(edge, count - 1);
        }
        count > 0
    }

    fn into_outlines(mut self) -> Vec<Outline> {
        while let Some((&(class, start, _), _)) = self.unmatched.first_key_value() {
            let points = self.take_loop(class, start).into_iter();
            let points =
                points.map(|corner| Vec2::from(corner.map(|steps| (steps as f64 / STEPS_PER_PIXEL) as f32)));
            self.paths.push(Outline { class: class.into(), points: points.collect() });
        }
        self.paths
    }

    /// Removes one loop of edges. As many edges leave a corner as reach it, so the walk comes back to its start. The
    /// start is the least corner left, and so is not in the middle of a straight side.
    fn take_loop(&mut self, class: &'a str, start: Corner) -> Vec<Corner> {
        let (mut corners, mut at) = (vec![start], start);
        while let Some((&edge, _)) =
            self.unmatched.range((class, at, [i64::MIN; 2])..=(class, at, [i64::MAX; 2])).next()
        {
            self.take(edge);
            at = edge.2;
            if matches!(corners[..], [.., before, last] if goes_straight(before, last, at)) {
                corners.pop();
            }
            corners.push(at);
            if at == start {
                break;
            }
        }
        corners
    }
}

fn goes_straight(a: Corner, b: Corner, c: Corner) -> bool {
    let step = |from: Corner, to: Corner| [0, 1].map(|axis| to[axis] as f64 - from[axis] as f64);
    let (first, second) = (step(a, b), step(b, c));
    first[0] * second[1] == first[1] * second[0] && first[0] * second[0] + first[1] * second[1] > 0.0
}
