//! Numbers the entities.

use std::collections::{BTreeMap, BTreeSet};

use fusee_base::hash_bytes;

use super::{
    Placed,
    json::{Entity, Level, Uid},
};

/// Gives each entity an object id that depends on its iid, so that ids in saves survive changes to the project.
pub fn by_iid(levels: &[&Placed]) -> BTreeMap<String, u32> {
    let iids = levels.iter().flat_map(|placed| {
        let layers = placed.level.layer_instances.iter().flatten();
        layers.flat_map(|layer| {
            let entities = layer.entity_instances.iter().enumerate();
            entities.map(|(index, entity)| iid_of(entity, placed.level, layer.layer_def_uid, index))
        })
    });
    let mut taken = BTreeSet::new();
    let free_id = |iid: String| {
        let mut id = hashed_id(&iid);
        while !taken.insert(id) {
            id = id.wrapping_add(1).max(1);
        }
        (iid, id)
    };
    iids.collect::<BTreeSet<_>>().into_iter().map(free_id).collect()
}

pub fn hashed_id(iid: &str) -> u32 {
    (hash_bytes(0, iid.as_bytes()) as u32).max(1)
}

/// Before LDtk 1.0, entities had no iids, so one is made from the entity's place in the file.
pub fn iid_of(entity: &Entity, level: &Level, layer: Uid, index: usize) -> String {
    if entity.iid.is_empty() { format!("{}-{}-{index}", level.uid.0, layer.0) } else { entity.iid.clone() }
}
