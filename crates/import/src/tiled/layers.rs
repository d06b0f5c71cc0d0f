use fusee_assets::{LayerContent, MapLayer, flip_y};
use fusee_base::Result;
use fusee_math::Color;

use super::{Element, MapReader};
use crate::common::text::quoted;

impl MapReader<'_, '_> {
    /// Adds the layers in a map or a group. Each inherits the visibility, offset, opacity, tint and parallax of
    /// `group`.
    pub fn add_layers(&mut self, parent: &Element, group: &MapLayer) -> Result {
        for element in &parent.children {
            if !matches!(&*element.name, "layer" | "objectgroup" | "imagelayer" | "group") {
                self.report_if_layer(element);
                continue;
            }
            self.spend(size_of::<MapLayer>(), element)?;
            let (mut layer, index) = (self.empty_layer(element, group)?, self.map.layers.len());
            layer.content = match &*element.name {
                "layer" => LayerContent::Tiles(self.cells(element)?),
                "objectgroup" => LayerContent::Objects(self.objects(element, layer.offset)?),
                "imagelayer" => LayerContent::Image {
                    picture: self.picture(element, "")?,
                    repeats: [element.flag("repeatx", false)?, element.flag("repeaty", false)?],
                },
                _ => {
                    self.add_layers(element, &layer)?;
                    LayerContent::Group { layers: self.map.layers.len() - index }
                }
            };
            self.map.layers.insert(index, layer);
        }
        Ok(())
    }

    /// Reports an unknown kind of layer. Beside layers, a map holds only tile sets, and settings and notes that have no
    /// name.
    fn report_if_layer(&mut self, element: &Element) {
        let is_named = element.get("name").or(element.get("id")).is_some();
        if element.name.contains("layer") || is_named && element.name != "tileset" {
            let cause =
                "this kind of layer is not known, and is left out; use a tile, object, image or group layer";
            self.report_first("layer", element.error(cause));
        }
    }

    fn empty_layer(&mut self, element: &Element, group: &MapLayer) -> Result<MapLayer> {
        if let Some(mode) = element.get("mode").filter(|mode| !mode.eq_ignore_ascii_case("normal")) {
            let cause = format!("the blend mode {} is not supported; set it to normal", quoted(mode));
            self.report_first("blend mode", element.error(cause));
        }
        // Before Tiled 0.15, an image layer had a position instead of an offset.
        let is_old =
            element.name == "imagelayer" && element.get("offsetx").or(element.get("offsety")).is_none();
        let offset = element.pair(if is_old { ["x", "y"] } else { ["offsetx", "offsety"] }, 0.0)?;
        Ok(MapLayer {
            name: element.get("name").unwrap_or_default().into(),
            class: element.class().unwrap_or_default().into(),
            visible: element.flag("visible", true)? && group.visible,
            offset: group.offset + flip_y(offset),
            opacity: group.opacity * element.number("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0),
            tint: element.color("tintcolor")?.map_or(group.tint, |tint| multiplied(tint, group.tint)),
            parallax: group.parallax * element.pair(["parallaxx", "parallaxy"], 1.0)?,
            properties: self.properties(element, ""),
            content: LayerContent::Group { layers: 0 },
            layout: None,
        })
    }
}

/// Multiplies two tints as Tiled does, in sRGB and not in linear light.
fn multiplied(a: Color, b: Color) -> Color {
    let (a, b) = (a.to_srgb8().map(u16::from), b.to_srgb8().map(u16::from));
    Color::from_srgb8(std::array::from_fn(|channel| ((a[channel] * b[channel] + 127) / 255) as u8))
}
