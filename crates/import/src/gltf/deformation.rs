//! Skins, and the joint weights and morph targets of primitives.

use fusee_assets::{Influence, Joint, MorphOffset, Skin};
use fusee_base::{Context, Result};
use fusee_math::{Mat4, Vec3};

use super::{
    accessor::Accessor,
    damaged,
    file::File,
    json,
    nodes::Nodes,
    vertices::{VertexReader, finite_or_zero},
};

pub fn skins(file: &File, nodes: &Nodes) -> Result<Vec<Skin>> {
    let skins = file.json.skins.iter().enumerate();
    skins.map(|(index, source)| skin(file, source, nodes).about(format_args!("skin {index}"))).collect()
}

fn skin(file: &File, source: &json::Skin, nodes: &Nodes) -> Result<Skin> {
    file.limits.joints.spend(source.joints.len())?;
    let matrices =
        source.inverse_bind_matrices.map(|index| Accessor::open(file, index, &["MAT4"])).transpose()?;
    let joint = |(place, &node): (usize, &usize)| {
        let inverse_bind = match &matrices {
            Some(matrices) => Mat4::from_cols_array(&matrices.get(place)?.map(finite_or_zero)),
            None => Mat4::IDENTITY,
        };
        Ok(Joint { node: nodes.number(node, "joint node")?, inverse_bind })
    };
    Ok(Skin { joints: source.joints.iter().enumerate().map(joint).collect::<Result<_>>()? })
}

/// Reads the skin weights, with one list for each `JOINTS_n`.
pub fn influences(reader: &VertexReader) -> Result<Vec<Vec<Influence>>> {
    let open = |name: String| reader.attribute(&name, &["VEC4"]);
    let mut lists = Vec::new();
    while let Some(joints) = open(format!("JOINTS_{}", lists.len()))? {
        let missing = || damaged(format!("it has JOINTS_{0} but no WEIGHTS_{0}", lists.len()));
        let weights = open(format!("WEIGHTS_{}", lists.len()))?.ok_or_else(missing)?;
        reader.file.limits.influences.spend(reader.kept)?;
        let mut list = vec![Influence::default(); reader.used.len()];
        reader.fill(&mut list, Some(joints), |item, read| item.joints = read.map(|joint| joint as u16))?;
        reader.fill(&mut list, Some(weights), |item, read| item.weights = read.map(finite_or_zero))?;
        lists.push(list);
    }
    Ok(lists)
}

/// Reads one list for each morph target. Offsets to an attribute that the primitive lacks are left out.
pub fn targets(reader: &VertexReader) -> Result<Vec<Vec<MorphOffset>>> {
    type Field = fn(&mut MorphOffset) -> &mut Vec3;
    let fields: [(&str, Field); 3] = [
        ("POSITION", |offset| &mut offset.position),
        ("NORMAL", |offset| &mut offset.normal),
        ("TANGENT", |offset| &mut offset.tangent),
    ];
    let source = reader.source;
    reader.file.limits.morph_offsets.spend(source.targets.len().saturating_mul(reader.kept))?;
    let target = |attributes| {
        let mut list = vec![MorphOffset::default(); reader.used.len()];
        for (name, field) in fields.iter().filter(|(name, _)| source.attributes.contains_key(*name)) {
            let offsets = reader.open(attributes, name, &["VEC3"])?;
            reader.fill(&mut list, offsets, |offset, xyz| *field(offset) = xyz.map(finite_or_zero).into())?;
        }
        Ok(list)
    };
    source.targets.iter().map(target).collect()
}
