//! The compact encoding of snapshots, and values of any type kept in a state.

use std::any::TypeId;

use fusee_base::{Context, Result, Tree, short_type_name};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

const WAY_OUT: &str = "state cannot use serde's `flatten`, `untagged`, `tag` or `skip_serializing_if`";

pub fn encode<T: Serialize>(value: &T) -> Result<Vec<u8>> {
    postcard::to_allocvec(value)
        .map_err(|error| format!("{} cannot be stored ({error}); {WAY_OUT}", short_type_name::<T>()).into())
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes)
        .map_err(|error| format!("{} cannot be restored ({error}); {WAY_OUT}", short_type_name::<T>()).into())
}

/// An event or a job, as the engine's state holds it: with its field names, so that a save outlives changes to it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Packed {
    pub kind: String,
    pub bytes: Result<Vec<u8>, String>,
    /// Tells two types of one name apart, for as long as this was not restored.
    #[serde(skip)]
    pub type_id: Option<TypeId>,
}

impl Packed {
    pub fn new<T: Serialize + 'static>(value: &T) -> Self {
        let bytes = Tree::of(value).and_then(|tree| tree.to_bytes()).map_err(|error| error.to_string());
        Self { kind: short_type_name::<T>().into(), bytes, type_id: Some(TypeId::of::<T>()) }
    }

    pub fn unpack<T: DeserializeOwned>(&self) -> Result<T> {
        self.tree()?.to().about(&self.kind)
    }

    pub fn tree(&self) -> Result<Tree> {
        Tree::from_bytes(self.bytes.as_deref().map_err(String::as_str)?)
    }

    pub fn is(&self, kind: &str, type_id: TypeId) -> bool {
        self.type_id.map_or_else(|| self.kind == kind, |own| own == type_id)
    }
}

impl PartialEq for Packed {
    fn eq(&self, other: &Self) -> bool {
        (&self.kind, &self.bytes) == (&other.kind, &other.bytes)
    }
}
