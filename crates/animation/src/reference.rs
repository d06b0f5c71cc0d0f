//! How an animator stores a clip, node or morph target, so that it means the same one after a new export.

use std::fmt;

use fusee_assets::Model;
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{
        self, MapAccess, SeqAccess, Visitor,
        value::{MapAccessDeserializer, SeqAccessDeserializer},
    },
};
use smol_str::SmolStr;

use crate::ItemKey;

/// The lists of a model whose items have names.
#[derive(Clone, Copy)]
pub(crate) enum ItemKind {
    Clip,
    Node,
    Morph,
}

impl ItemKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Clip => "clip",
            Self::Node => "node",
            Self::Morph => "morph target",
        }
    }

    /// Returns the name of an item, or `None` if the list is too short.
    #[inline]
    pub fn name(self, model: &Model, index: usize) -> Option<&str> {
        Some(match self {
            Self::Clip => &model.clips.get(index)?.name,
            Self::Node => &model.rig.nodes().get(index)?.name,
            Self::Morph => &model.rig.morphs().get(index)?.name,
        })
    }

    pub fn names(self, model: &Model) -> impl Iterator<Item = &str> + Clone {
        (0..).map_while(move |index| self.name(model, index))
    }

    /// Returns the index of the item that a key means, if the model has it.
    #[inline]
    pub fn find(self, model: &Model, key: ItemKey) -> Option<usize> {
        match key {
            ItemKey::Name(name) => self.called(model, name).next(),
            ItemKey::Index(index) => self.name(model, index).map(|_| index),
        }
    }

    fn called(self, model: &Model, name: &str) -> impl Iterator<Item = usize> {
        self.names(model).enumerate().filter(move |(_, known)| *known == name).map(|(index, _)| index)
    }
}

/// A stored clip, node or morph target. A game gives its name or its index, and [`bind`](Self::bind) adds the other.
/// From then on the name decides.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct Reference {
    #[serde(serialize_with = "write_name", deserialize_with = "read_name")]
    name: SmolStr,
    /// Which of the items with this name it is, counted from 1. It is 0 for a name that is unique and not empty.
    nth: u32,
    /// Where the item was last found. It spares a search, and lets calls that have no model compare indices. Ticks
    /// can read it, so it is part of the state.
    index: Option<usize>,
}

impl Reference {
    pub fn new(key: ItemKey) -> Self {
        match key {
            ItemKey::Name(name) => Self { name: name.into(), nth: name.is_empty().into(), index: None },
            ItemKey::Index(index) => Self { name: SmolStr::default(), nth: 0, index: Some(index) },
        }
    }

    /// Returns the name if there is one, and otherwise the index.
    pub fn key(&self) -> ItemKey<'_> {
        match self.index {
            Some(index) if self.name.is_empty() => ItemKey::Index(index),
            _ => ItemKey::Name(&self.name),
        }
    }

    /// Returns the name, unless the game gave an index that is not bound yet.
    #[inline]
    pub fn name(&self) -> Option<&str> {
        (self.nth > 0 || !self.name.is_empty()).then_some(&self.name)
    }

    /// Returns the index as of the last [`bind`](Self::bind), or the one that the game gave since.
    #[inline]
    pub fn index(&self) -> Option<usize> {
        self.index
    }

    /// Returns whether a key is known to mean this item.
    #[inline]
    pub fn is(&self, key: ItemKey) -> bool {
        match key {
            ItemKey::Name(name) => self.nth <= 1 && self.name() == Some(name),
            ItemKey::Index(index) => self.index == Some(index),
        }
    }

    /// Returns whether two bound references mean one item.
    pub fn is_same(&self, other: &Self) -> bool {
        self.index.is_some() && self.index == other.index
    }

    /// Returns the item's index in a model, which may have changed since the last `bind`.
    #[inline]
    pub fn find(&self, kind: ItemKind, model: &Model) -> Option<usize> {
        if self.is_in_place(kind, model) { self.index } else { self.search(kind, model) }
    }

    /// Brings the name and the index up to date, and returns whether the model has the item.
    #[inline]
    pub fn bind(&mut self, kind: ItemKind, model: &Model) -> bool {
        self.is_in_place(kind, model) || self.bind_anew(kind, model)
    }

    #[inline]
    fn is_in_place(&self, kind: ItemKind, model: &Model) -> bool {
        let name = self.name.as_str();
        self.nth == 0
            && !name.is_empty()
            && self.index.and_then(|index| kind.name(model, index)) == Some(name)
    }

    fn search(&self, kind: ItemKind, model: &Model) -> Option<usize> {
        let by_name = self.name().and_then(|name| kind.called(model, name).nth(self.nth.max(1) as usize - 1));
        // An item with no name keeps its place when a new export names it.
        by_name.or(self.index.filter(|&index| self.name.is_empty() && kind.name(model, index).is_some()))
    }

    fn bind_anew(&mut self, kind: ItemKind, model: &Model) -> bool {
        let found = self.search(kind, model);
        let Some((index, name)) = found.and_then(|index| Some((index, kind.name(model, index)?))) else {
            self.index = self.index.filter(|_| self.name.is_empty());
            return false;
        };
        if self.nth > 0 && self.index == found && self.name == name {
            return true;
        }
        let is_unique = !name.is_empty() && kind.called(model, name).nth(1).is_none();
        let earlier = kind.called(model, name).take_while(|&other| other < index).count();
        if self.name != name {
            self.name = name.into();
        }
        (self.nth, self.index) = (if is_unique { 0 } else { earlier as u32 + 1 }, found);
        true
    }
}

/// Removes each entry of a short list that a later one repeats.
pub(crate) fn keep_last<T>(list: &mut Vec<T>, is_same: impl Fn(&T, &T) -> bool) {
    for index in (0..list.len()).rev() {
        if list[index + 1..].iter().any(|later| is_same(&list[index], later)) {
            list.remove(index);
        }
    }
}

impl Serialize for Reference {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

/// Reads the struct, or the bare index that older saves hold.
impl<'de> Deserialize<'de> for Reference {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(ReferenceVisitor)
        } else {
            deserializer.deserialize_struct("Reference", &["name", "nth", "index"], ReferenceVisitor)
        }
    }
}

struct ReferenceVisitor;

impl<'de> Visitor<'de> for ReferenceVisitor {
    type Value = Reference;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a clip, node or morph target")
    }

    fn visit_u64<E: de::Error>(self, index: u64) -> Result<Reference, E> {
        Ok(Reference::new(ItemKey::Index(index.try_into().map_err(E::custom)?)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<Reference, A::Error> {
        Reference::deserialize(SeqAccessDeserializer::new(fields))
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Reference, A::Error> {
        Reference::deserialize(MapAccessDeserializer::new(fields))
    }
}

#[inline]
fn write_name<S: Serializer>(name: &SmolStr, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(name)
}

fn read_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<SmolStr, D::Error> {
    struct NameVisitor;

    impl Visitor<'_> for NameVisitor {
        type Value = SmolStr;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("a name")
        }

        fn visit_str<E>(self, name: &str) -> Result<SmolStr, E> {
            Ok(name.into())
        }
    }

    deserializer.deserialize_str(NameVisitor)
}
