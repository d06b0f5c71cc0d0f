//! Errors for requests to an animator that its model cannot satisfy.

use std::fmt;

use fusee_assets::Model;
use fusee_base::unknown_name;

use crate::{
    ItemKey,
    reference::{ItemKind, Reference},
};

/// The most names that an error lists.
const MOST_LISTED: usize = 8;

/// A use of an animator that its model cannot satisfy.
pub(crate) enum Mistake<'a> {
    Missing { call: &'static str, item: Missing<'a> },
    Goal { node: ItemKey<'a>, flaw: &'static str },
    EventOutsideClip { clip: ItemKey<'a>, seconds: f32, length: f32 },
}

/// An item that a model lacks. It displays as the item, and what the model has instead.
pub(crate) struct Missing<'a> {
    pub kind: ItemKind,
    pub key: ItemKey<'a>,
    pub model: &'a Model,
}

impl<'a> Mistake<'a> {
    /// Returns a mistake if `call` was given an item that the model lacks.
    #[inline]
    pub fn unless_found(
        kind: ItemKind,
        item: &'a Reference,
        model: &'a Model,
        call: &'static str,
    ) -> Option<Self> {
        let missing = || Self::Missing { call, item: Missing { kind, key: item.key(), model } };
        item.find(kind, model).is_none().then(missing)
    }

    /// Returns the key under which it is reported. Mistakes with the same key share one error for each model.
    pub fn key(&self) -> &'a str {
        match *self {
            Self::Missing { item: Missing { key: ItemKey::Name(name), .. }, .. } => name,
            Self::Missing { call, .. } => call,
            Self::Goal { flaw, .. } => flaw,
            Self::EventOutsideClip { .. } => "event outside its clip",
        }
    }
}

impl fmt::Display for Mistake<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Missing { call, item } => write!(formatter, "an animator's {call} was given {item}"),
            Self::Goal { node, flaw } => write!(formatter, "an animator's goal for node {node} {flaw}"),
            Self::EventOutsideClip { clip, seconds, length } => write!(
                formatter,
                "an animator has an event at {seconds} s of clip {clip}, which lasts {length} s; \
                 give `add_event` a time within the clip, in seconds"
            ),
        }
    }
}

impl fmt::Display for Missing<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (noun, names) = (self.kind.noun(), self.kind.names(self.model));
        let name = match self.key {
            ItemKey::Name(name) => name,
            ItemKey::Index(index) => {
                let count = names.count();
                return write!(
                    formatter,
                    "{noun} {index}, but the model has {count}, counted from 0; give the {noun}'s name"
                );
            }
        };
        write!(formatter, "an {}; ", unknown_name(noun, name, names.clone()))?;
        // The errors of a derived model start with the name of its recipe, which does not tell the file.
        match self.model.rig.file() {
            "" => formatter.write_str("the model has ")?,
            file => write!(formatter, "the model from {file} has ")?,
        }
        let (mut names, part) = (Vec::from_iter(names.filter(|name| !name.is_empty())), name.to_lowercase());
        if names.is_empty() {
            return write!(formatter, "no {noun} with a name");
        }
        names.sort_by_cached_key(|name| !name.to_lowercase().contains(&part));
        let listed: Vec<_> = names.iter().take(MOST_LISTED).map(|name| format!("{name:?}")).collect();
        formatter.write_str(&listed.join(", "))?;
        match names.len() - listed.len() {
            0 => Ok(()),
            more => write!(formatter, " and {more} more"),
        }
    }
}
