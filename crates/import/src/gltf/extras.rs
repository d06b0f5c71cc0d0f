//! What an artist has noted on nodes, meshes and the scene: custom properties, and the suffixes of meshes' names.

use fusee_assets::{ModelPlan, NodeSuffix, Properties, Property};
use fusee_base::Result;
use serde_json::Value;

use super::{file::File, item, nodes::Nodes};

/// Adds the `extras` of the default scene and its nodes to a plan that has those nodes.
pub fn add_to(plan: &mut ModelPlan, file: &File, nodes: &Nodes) -> Result {
    let json = &file.json;
    if let Some(scene) = json.scenes.get(json.scene.unwrap_or(0)) {
        plan.properties = properties(&scene.extras);
    }
    let of_meshes = json.meshes.iter().map(|mesh| {
        let mut own = properties(&mesh.extras);
        own.0.remove("targetNames");
        (own, mesh.name.as_deref().and_then(NodeSuffix::of))
    });
    let of_meshes: Vec<_> = of_meshes.collect();
    for &index in &nodes.in_scene {
        let (source, node) = (&json.nodes[index], &mut plan.nodes[nodes.number(index, "node")?]);
        node.properties = properties(&source.extras);
        if let Some(mesh) = source.mesh {
            let (shared, suffix) = item(&of_meshes, mesh, "mesh")?;
            file.limits.letters.spend(shared.bytes())?;
            node.properties.inherit(shared);
            node.suffix = *suffix;
        }
    }
    Ok(())
}

/// `extras` may be any JSON, but only an object has properties.
fn properties(extras: &Value) -> Properties {
    let members = extras.as_object().into_iter().flatten();
    Properties(members.filter_map(|(key, value)| Some((key.clone(), property(value)?))).collect())
}

fn property(value: &Value) -> Option<Property> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(value) => Property::Bool(*value),
        Value::Number(number) => {
            number.as_i64().map(Property::Int).or(number.as_f64().map(Property::Float))?
        }
        Value::String(text) => Property::Text(text.clone()),
        Value::Array(items) => Property::List(items.iter().filter_map(property).collect()),
        Value::Object(_) => Property::Class(properties(value)),
    })
}
