//! Turns the custom fields of entities and levels into properties.

use fusee_assets::{Properties, Property, Sprite};
use fusee_base::{Context, Result};
use fusee_math::{Vec2, vec2};
use serde::Deserialize;
use serde_json::Value;

use super::{
    MapMaker,
    ids::hashed_id,
    json::{Field, Hex, Number, Pair, TileRect},
};
use crate::common::{linked::beside, text::quoted};

/// The cells that point fields count.
#[derive(Clone, Copy)]
pub struct PointGrid {
    pub corner: Vec2,
    pub cell_size: u32,
}

#[derive(Deserialize)]
struct Point {
    cx: Number,
    cy: Number,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reference {
    entity_iid: String,
}

impl MapMaker<'_> {
    pub fn fields(&self, fields: &[Field], grid: PointGrid) -> Result<Properties> {
        let mut properties = Properties::default();
        for Field { identifier, kind, value } in fields {
            match self.value(kind, value, grid).about(format_args!("field {}", quoted(identifier)))? {
                Property::Null => {}
                property => _ = properties.0.insert(identifier.clone(), property),
            }
        }
        Ok(properties)
    }

    fn value(&self, kind: &str, value: &Value, grid: PointGrid) -> Result<Property> {
        self.budget.spend::<u8>(2 * size_of::<Property>() + value.as_str().map_or(0, str::len))?;
        let kind = kind.strip_prefix("Array<").and_then(|kind| kind.strip_suffix('>')).unwrap_or(kind);
        Ok(match (kind, value) {
            (_, Value::Null) => Property::Null,
            (_, Value::Array(items)) => {
                Property::List(items.iter().map(|item| self.value(kind, item, grid)).collect::<Result<_>>()?)
            }
            ("Int", _) => Property::Int(value.as_i64().map_or_else(|| whole(value), Ok)?),
            ("Float", _) => Property::Float(f64::deserialize(value)?),
            ("Bool", _) => Property::Bool(bool::deserialize(value)?),
            ("Color", _) => Property::Color(Hex::deserialize(value)?.0),
            ("FilePath", Value::String(path)) if path.is_empty() => Property::Null,
            ("FilePath", _) => Property::File(beside(&self.path, <&str>::deserialize(value)?)),
            ("Point", _) => {
                let Point { cx, cy } = Point::deserialize(value)?;
                let cells = Pair(cx, cy).upright() + vec2(0.5, -0.5);
                Property::Point(grid.corner + cells * grid.cell_size as f32)
            }
            ("EntityRef", _) => {
                let iid = Reference::deserialize(value)?.entity_iid;
                Property::Object(self.ids.get(&iid).copied().unwrap_or_else(|| hashed_id(&iid)))
            }
            ("Tile", _) => match self.tilesets.picture(&TileRect::deserialize(value)?) {
                Some(picture) => {
                    Property::Sprite(Sprite::region(picture.image, picture.corner, picture.size))
                }
                None => Property::Null,
            },
            // Strings, texts of several lines, and the values of enums.
            _ => Property::Text(String::deserialize(value)?),
        })
    }
}

fn whole(value: &Value) -> Result<i64> {
    let number = value.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < 9e15);
    Ok(number.ok_or("expected a whole number")? as i64)
}
