//! Finding and replacing parts of a tree.

use super::Tree;

impl Tree {
    /// Calls `visit` with every integer in the tree.
    pub fn for_each_integer(&self, visit: &mut dyn FnMut(i128)) {
        match self {
            Self::Integer(integer) => visit(*integer),
            Self::Option(Some(inner)) | Self::Variant(_, inner) => inner.for_each_integer(visit),
            Self::List(items) => items.iter().for_each(|item| item.for_each_integer(visit)),
            Self::Map(pairs) => {
                for (key, value) in pairs {
                    key.for_each_integer(visit);
                    value.for_each_integer(visit);
                }
            }
            Self::Struct(fields) => fields.iter().for_each(|(_, value)| value.for_each_integer(visit)),
            _ => {}
        }
    }

    /// Calls `visit` with the tree, and then with each of the parts that it has after that.
    pub fn for_each_mut(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        visit(self);
        match self {
            Self::Option(Some(inner)) | Self::Variant(_, inner) => inner.for_each_mut(visit),
            Self::List(items) => items.iter_mut().for_each(|item| item.for_each_mut(visit)),
            Self::Map(pairs) => {
                for (key, value) in pairs {
                    key.for_each_mut(visit);
                    value.for_each_mut(visit);
                }
            }
            Self::Struct(fields) => fields.iter_mut().for_each(|(_, value)| value.for_each_mut(visit)),
            _ => {}
        }
    }

    /// Replaces each 64-bit id for which `replacement` gives another.
    pub fn replace_ids(&mut self, replacement: &dyn Fn(u64) -> Option<u64>) {
        self.for_each_mut(&mut |part| {
            if let Self::Integer(integer) = part
                && let Some(new) = u64::try_from(*integer).ok().and_then(replacement)
            {
                *integer = new.into();
            }
        });
    }

    /// Returns the paths, as [`at`](Self::at) takes them, of the parts that `is_wanted` accepts.
    ///
    /// `is_wanted` gets each part with the name of its field, or with an empty name.
    pub fn paths_to(&self, is_wanted: &mut dyn FnMut(&str, &Self) -> bool) -> Vec<String> {
        let mut paths = Vec::new();
        let mut search = |field: &str, step: &dyn Fn() -> String, part: &Self| {
            if is_wanted(field, part) {
                paths.push(step());
            }
            paths.extend(part.paths_to(is_wanted).into_iter().map(|rest| format!("{}.{rest}", step())));
        };
        match self {
            Self::Option(Some(inner)) => return inner.paths_to(is_wanted),
            Self::Variant(name, inner) => search("", &|| name.to_string(), inner),
            Self::List(items) => {
                items.iter().enumerate().for_each(|(index, item)| search("", &|| index.to_string(), item))
            }
            Self::Map(pairs) => pairs.iter().for_each(|(key, value)| search("", &|| key.as_key(), value)),
            Self::Struct(fields) => {
                fields.iter().for_each(|(name, value)| search(name, &|| name.to_string(), value))
            }
            _ => {}
        }
        paths
    }
}
