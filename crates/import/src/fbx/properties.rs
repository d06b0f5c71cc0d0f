//! Converts FBX's user properties.

use fusee_assets::{Properties, Property, limits::Limits};
use fusee_base::Result;
use fusee_math::Color;
use ufbx::{PropFlags, PropType};

/// The property in which 3ds Max keeps all of a node's user properties, as lines of `key = value`.
const OF_3DS_MAX: &str = "UDP3DSMAX";

/// Reads a node's user properties, over those of its mesh, light or camera.
pub fn of_node(node: &ufbx::Node, limits: &Limits) -> Result<Properties> {
    let mut properties = of_element(&node.element);
    // A helper holds the mesh of its parent, which stands for both.
    let holder = node.geometry_transform_helper.as_deref().unwrap_or(node);
    if let Some(attribute) = holder.attrib.as_ref().filter(|_| !node.is_geometry_transform_helper) {
        properties.inherit(&of_element(attribute));
    }
    limits.letters.spend(properties.bytes())?;
    Ok(properties)
}

fn of_element(element: &ufbx::Element) -> Properties {
    let mut properties = Properties::default();
    for prop in element.props.props.iter().filter(|prop| prop.flags.has_any(PropFlags::USER_DEFINED)) {
        if &*prop.name == OF_3DS_MAX {
            let text = prop.value_str.replace("&cr;", "\n").replace("&lf;", "\n");
            properties.0.extend(text.lines().map(str::trim).filter(|line| !line.is_empty()).map(assignment));
        } else if let Some(value) = value(prop) {
            properties.0.insert(prop.name.to_string(), value);
        }
    }
    properties
}

fn value(prop: &ufbx::Prop) -> Option<Property> {
    let (ufbx::Vec4 { x, y, z, w }, has) = (prop.value_vec4, |flag| prop.flags.has_any(flag));
    let color = Color::linear(x as f32, y as f32, z as f32);
    let floats = |numbers: &[f64]| Property::List(numbers.iter().copied().map(Property::Float).collect());
    // An enum has an index, and then its choices.
    let choice = usize::try_from(prop.value_int).ok().and_then(|index| prop.value_str.split('~').nth(index));
    Some(match (prop.type_, choice.filter(|choice| !choice.is_empty())) {
        (PropType::Boolean, _) => Property::Bool(prop.value_int != 0),
        (PropType::Integer, Some(choice)) => Property::Text(choice.into()),
        (PropType::Integer, None) => Property::Int(prop.value_int),
        (PropType::Color, _) => Property::Color(color),
        (PropType::ColorWithAlpha, _) => Property::Color(color.alpha(w as f32)),
        _ if has(PropFlags::VALUE_VEC4) => floats(&[x, y, z, w]),
        _ if has(PropFlags::VALUE_VEC3) => floats(&[x, y, z]),
        _ if has(PropFlags::VALUE_VEC2) => floats(&[x, y]),
        _ if has(PropFlags::VALUE_REAL) => Property::Float(x),
        _ if has(PropFlags::VALUE_STR) => text(&prop.value_str),
        _ => return None,
    })
}

/// Blender writes what FBX has no type for as Python prints it, such as `<bpy_struct, Object("Door") at 0x7f00>`.
fn text(text: &str) -> Property {
    let target = || Some(text.strip_prefix("<bpy_struct, ")?.split_once("(\"")?.1.rsplit_once("\")")?.0);
    list(text).unwrap_or_else(|| Property::Text(target().unwrap_or(text).into()))
}

/// Reads a line of 3ds Max's. A key alone is true.
fn assignment(line: &str) -> (String, Property) {
    let (key, value) = line.split_once('=').map_or((line, "true"), |(key, value)| (key.trim(), value.trim()));
    let value = literal(value)
        .or_else(|| list(value))
        .unwrap_or_else(|| Property::Text(value.trim_matches('"').into()));
    (key.into(), value)
}

/// Blender writes a list as text, unless it has three numbers.
fn list(text: &str) -> Option<Property> {
    let items = text.strip_prefix('[')?.strip_suffix(']')?.split(',');
    items.map(|item| literal(item.trim())).collect::<Option<_>>().map(Property::List)
}

fn literal(text: &str) -> Option<Property> {
    let float = || text.parse().ok().filter(|number: &f64| number.is_finite()).map(Property::Float);
    let boolean = || text.to_lowercase().parse().ok().map(Property::Bool);
    text.parse().ok().map(Property::Int).or_else(float).or_else(boolean)
}
