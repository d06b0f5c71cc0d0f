//! Objects, their templates, and the collision shapes of tiles.

use std::{f32::consts::TAU, rc::Rc};

use fusee_assets::{MapGrid, MapObject, MapText, ObjectShape, Orientation, Tile, exact_rotation, flip_y};
use fusee_base::Result;
use fusee_math::{Affine2, Color, Mat2, Vec2, vec2};

use super::{Element, MapReader, beside, element};

const ELLIPSE_CORNERS: u8 = 32;

/// An object that is not placed yet, so its position and points are as the file gives them.
pub type Template = MapObject;

impl MapReader<'_, '_> {
    /// Reads the objects of a layer, from back to front.
    pub fn objects(&mut self, layer: &Element, offset: Vec2) -> Result<Vec<MapObject>> {
        let mut objects = Vec::new();
        for element in layer.all("object") {
            let template = element.get("template").map(|name| self.template(element, name)).transpose()?;
            let mut object = self.unplaced(element, "", template.as_deref())?;
            self.check_tile(object.tile(), element);
            self.inherit_from_tile(&mut object);
            self.spend(object.bytes(), element)?;
            objects.push(object);
        }
        if layer.choice("draworder", &[("topdown", true), ("index", false)])? {
            objects.sort_by(|a, b| a.position.y.total_cmp(&b.position.y));
        }
        for object in &mut objects {
            place(object, &self.map.grid, offset);
            if let Some([a, b, c, d]) = self.map.place_object(object, 0.0).map(|placed| placed.corners()) {
                object.points = vec![a, c, d, b];
            }
        }
        Ok(objects)
    }

    /// Reads the collision shapes of a tile in `file`, which were drawn on `grid`.
    pub fn shapes(
        &mut self,
        tile: &Element,
        file: &str,
        grid: &MapGrid,
        offset: Vec2,
    ) -> Result<Vec<MapObject>> {
        let shape = |element| {
            let mut shape = self.unplaced(element, file, None)?;
            place(&mut shape, grid, offset);
            Ok(shape)
        };
        tile.all("objectgroup").flat_map(|group| group.all("object")).map(shape).collect()
    }

    fn template(&mut self, by: &Element, name: &str) -> Result<Rc<Template>> {
        let file = beside("", name);
        if let Some(known) = self.templates.get(&file) {
            return Ok(known.clone());
        }
        let template = self.read_linked(by, "template", &file, |reader, root| {
            let element = root.child("object").ok_or_else(|| root.error("it has no object"))?;
            let mut object = reader.unplaced(element, &file, None)?;
            if let ObjectShape::Tile(tile) = &mut object.shape {
                // A template has tile ids of its own.
                let tileset =
                    root.child("tileset").ok_or_else(|| root.error("it has a tile but no tile set"))?;
                let number = tile.id() - tileset.required("firstgid", 1..=tile.id())?;
                *tile = Tile::new(reader.first_id_of(tileset, &file)?.saturating_add(number) | tile.flips());
            }
            Ok(object)
        })?;
        let template = Rc::new(template.unwrap_or_default());
        self.templates.insert(file, template.clone());
        Ok(template)
    }

    fn unplaced(&mut self, element: &Element, file: &str, template: Option<&Template>) -> Result<Template> {
        let plain = Template { shape: ObjectShape::Rectangle, ..Template::default() };
        let base = template.unwrap_or(&plain);
        let (shape, points) = shape(element)?.unwrap_or_else(|| (base.shape.clone(), base.points.clone()));
        let mut properties = self.properties(element, file);
        properties.inherit(&base.properties);
        Ok(MapObject {
            id: element.whole("id", 0..=u32::MAX)?.unwrap_or(0),
            name: element.get("name").unwrap_or(&base.name).into(),
            class: element.class().unwrap_or(&base.class).into(),
            position: element.pair(["x", "y"], 0.0)?,
            size: vec2(
                element.number("width")?.unwrap_or(base.size.x),
                element.number("height")?.unwrap_or(base.size.y),
            ),
            rotation: element
                .number("rotation")?
                .map_or(base.rotation, |degrees| (0.0 - degrees).to_radians()),
            transparency: element
                .number("opacity")?
                .map_or(base.transparency, |opacity| 1.0 - opacity.clamp(0.0, 1.0)),
            hidden: !element.flag("visible", !base.hidden)?,
            shape,
            points,
            properties,
            ..MapObject::default()
        })
    }

    fn inherit_from_tile(&self, object: &mut MapObject) {
        let Some((tileset, number)) = self.map.tileset_of(object.tile()) else { return };
        let own_size = tileset.picture(number).map_or(Vec2::ZERO, |picture| picture.size.as_vec2());
        object.size = Vec2::select(object.size.cmpeq(Vec2::ZERO), own_size, object.size);
        if let Some(info) = tileset.tiles.get(&number) {
            object.properties.inherit(&info.properties);
            if object.class.is_empty() {
                object.class.clone_from(&info.class);
            }
        }
    }
}

/// Reads an object's own shape, with its points if it has any.
fn shape(object: &Element) -> Result<Option<(ObjectShape, Vec<Vec2>)>> {
    if let Some(tile) = object.whole("gid", 0..=u32::MAX)?.map(Tile::new).filter(|tile| !tile.is_none()) {
        return Ok(Some((ObjectShape::Tile(tile), Vec::new())));
    }
    for child in &object.children {
        let shape = match &*child.name {
            "point" => ObjectShape::Point,
            "ellipse" => ObjectShape::Ellipse,
            "capsule" => ObjectShape::Capsule,
            "polygon" => ObjectShape::Polygon,
            "polyline" => ObjectShape::Polyline,
            "text" => ObjectShape::Text(text(child)?),
            _ => continue,
        };
        let point = |pair: &str| {
            pair.split_once(',').and_then(|(x, y)| Some(vec2(element::number(x)?, element::number(y)?)))
        };
        let points = child
            .parsed("points", "pairs such as 0,0 8,4", |text| text.split_whitespace().map(point).collect())?;
        return Ok(Some((shape, points.unwrap_or_default())));
    }
    Ok(None)
}

fn text(element: &Element) -> Result<MapText> {
    Ok(MapText {
        text: element.text.clone(),
        family: element.get("fontfamily").unwrap_or("sans-serif").into(),
        size: element.number("pixelsize")?.unwrap_or(16.0),
        color: element.color("color")?.unwrap_or(Color::BLACK),
        bold: element.flag("bold", false)?,
        wraps: element.flag("wrap", false)?,
        anchor: vec2(
            element.choice("halign", &[("left", 0.0), ("center", 0.5), ("right", 1.0), ("justify", 0.0)])?,
            element.choice("valign", &[("top", 1.0), ("center", 0.5), ("bottom", 0.0)])?,
        ),
    })
}

/// Converts an object's position and points from the file's coordinates to the world's.
fn place(object: &mut MapObject, grid: &MapGrid, offset: Vec2) {
    let upright = Affine2::from_scale(vec2(1.0, -1.0));
    // On an isometric map, both axes run along the cells' edges, and a cell's height is one cell.
    let ground = if grid.orientation == Orientation::Isometric {
        let across = grid.extent().x / grid.extent().y / 2.0;
        Affine2::from_mat2_translation(
            Mat2::from_cols(vec2(across, -0.5), vec2(-across, -0.5)),
            Vec2::X * grid.apex(),
        )
    } else if let Some(steps) = grid.oblique_steps() {
        let extent = grid.extent();
        upright * Affine2::from_mat2(Mat2::from_cols(steps.x_axis / extent.x, steps.y_axis / extent.y))
    } else {
        upright
    };
    let size = object.size;
    let direction = |corner: f32| flip_y(Vec2::from_angle(TAU * corner / f32::from(ELLIPSE_CORNERS)));
    let on_ellipse = |corner: u8| size / 2.0 * (1.0 + direction(corner.into()));
    let on_capsule = |corner: u8| {
        let (radius, outwards) = (size.min_element() / 2.0, direction(f32::from(corner) + 0.5));
        size / 2.0 + (size / 2.0 - radius) * outwards.signum() + radius * outwards
    };
    let points = match object.shape {
        ObjectShape::Point | ObjectShape::Tile(_) => vec![Vec2::ZERO],
        ObjectShape::Polygon | ObjectShape::Polyline => std::mem::take(&mut object.points),
        ObjectShape::Ellipse => (0..ELLIPSE_CORNERS).map(on_ellipse).collect(),
        ObjectShape::Capsule => (0..ELLIPSE_CORNERS).map(on_capsule).collect(),
        ObjectShape::Rectangle | ObjectShape::Text(_) => {
            vec![Vec2::ZERO, Vec2::Y * size, size, Vec2::X * size]
        }
    };
    let plane = if matches!(object.shape, ObjectShape::Text(_)) { upright } else { ground };
    let matrix = exact_rotation(object.rotation) * plane.matrix2;
    object.position = ground.transform_point2(object.position) + offset;
    object.points = points.into_iter().map(|point| object.position + matrix * point).collect();
}
