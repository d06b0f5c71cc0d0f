use std::collections::BTreeMap;

use fusee_base::Result;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

/// What a game keeps for a player from run to run, such as high scores. It is empty when headless.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Profile(BTreeMap<String, Value>);

impl Profile {
    /// The value that an earlier run stored, if there is one of this type.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        T::deserialize(self.0.get(key)?).ok()
    }

    /// Makes the changes that ticks asked for.
    pub fn apply(&mut self, changes: &ProfileChanges) -> Result {
        for (key, change) in &changes.0 {
            let value = match change {
                Change::Set(value) => {
                    value.clone().map_err(|error| format!("profile entry {key:?}: {error}"))?
                }
                Change::Raise(least) => self.get(key).unwrap_or(i64::MIN).max(*least).into(),
                Change::Lower(most) => self.get(key).unwrap_or(i64::MAX).min(*most).into(),
            };
            self.0.insert(key.clone(), value);
        }
        Ok(())
    }
}

#[derive(Clone, Debug)]
enum Change {
    Set(Result<Value, String>),
    Raise(i64),
    Lower(i64),
}

/// Writes to the player's [`Profile`], which the next run reads in `new`.
#[derive(Clone, Debug, Default)]
pub struct ProfileChanges(Vec<(String, Change)>);

impl ProfileChanges {
    /// Stores a value.
    pub fn set(&mut self, key: &str, value: impl Serialize) {
        self.0.push((
            key.to_owned(),
            Change::Set(serde_json::to_value(value).map_err(|error| error.to_string())),
        ));
    }

    /// Stores a number unless a higher one is stored: a record, which a rewind cannot lower.
    pub fn raise(&mut self, key: &str, value: impl Into<i64>) {
        self.0.push((key.to_owned(), Change::Raise(value.into())));
    }

    /// Stores a number unless a lower one is stored: a best time, or the fewest moves.
    pub fn lower(&mut self, key: &str, value: impl Into<i64>) {
        self.0.push((key.to_owned(), Change::Lower(value.into())));
    }

    /// Whether there is nothing to write.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds later changes.
    pub fn append(&mut self, later: Self) {
        self.0.extend(later.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_only_get_better() -> Result {
        let (mut profile, mut changes) = (Profile::default(), ProfileChanges::default());
        for value in [5, 9, 2, 7] {
            changes.raise("score", value);
            changes.lower("moves", value);
        }
        profile.apply(&changes)?;
        assert_eq!((profile.get("score"), profile.get("moves")), (Some(9), Some(2)));
        Ok(())
    }
}
