//! Lists a model's nodes and their custom properties as text.

use fusee::{
    assets::{Properties, Property},
    prelude::*,
};

/// Add-ons leave long values behind, which are cut off after this many letters.
const LONGEST_VALUE: usize = 60;
const DEEPEST_INDENT: usize = 16;

/// Returns the scene's properties, and then a line for each named node, below its parent.
pub fn of_model(model: &Model) -> Vec<String> {
    let (rig, nodes) = (&model.rig, model.rig.nodes());
    let mut lines = Vec::from_iter(listed(rig.properties()).map(|property| format!("scene      {property}")));
    let (mut notes, mut children) = (vec![Vec::new(); nodes.len()], vec![Vec::new(); nodes.len()]);
    rig.all_pieces().iter().for_each(|piece| notes[piece.node] = vec!["mesh"]);
    rig.all_lights().iter().for_each(|held| notes[held.node].push("light"));
    rig.suns().iter().for_each(|sun| notes[sun.node].push("sun"));
    rig.cameras().iter().for_each(|camera| notes[camera.node].push("camera"));
    let mut waiting = Vec::new();
    for (index, node) in nodes.iter().enumerate().rev() {
        match node.parent {
            Some(parent) => children[parent].push(index),
            None => waiting.push((index, 1)),
        }
        notes[index].extend((!node.visible || !node.drawn).then_some("hidden"));
    }
    lines.push(format!("nodes      {}", nodes.len()));
    while let Some((index, depth)) = waiting.pop() {
        let (node, indent) = (&nodes[index], "  ".repeat(depth.min(DEEPEST_INDENT)));
        let is_listed = !node.name.is_empty() || !node.properties.0.is_empty();
        if is_listed {
            let line = format!("{indent}{:?}  {}", node.name, notes[index].join(", "));
            lines.push(line.trim_end().into());
            lines.extend(listed(&node.properties).map(|property| format!("{indent}    {property}")));
        }
        waiting.extend(children[index].iter().map(|&child| (child, depth + usize::from(is_listed))));
    }
    lines
}

fn listed(properties: &Properties) -> impl Iterator<Item = String> {
    properties.0.iter().map(|(key, value)| {
        let mut text = written(value);
        if let Some((end, _)) = text.char_indices().nth(LONGEST_VALUE) {
            text.replace_range(end.., "…");
        }
        format!("{} = {text}", key.escape_debug())
    })
}

fn written(value: &Property) -> String {
    match value {
        Property::Bool(value) => value.to_string(),
        Property::Int(number) => number.to_string(),
        Property::Float(number) => format!("{:?}", *number as f32),
        Property::Text(text) => format!("{text:?}"),
        Property::Color(color) => format!("{:?}", color.to_array()),
        Property::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(written)).join(", ")),
        Property::Class(members) => format!("{{{}}}", Vec::from_iter(listed(members)).join(", ")),
        other => format!("{other:?}"),
    }
}
