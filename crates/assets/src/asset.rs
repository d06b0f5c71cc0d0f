use std::{any::Any, marker::PhantomData};

use fusee_base::Result;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::Builder;

/// Unchanging data that lives outside the game's state, behind a [`Handle`](crate::Handle).
pub trait Asset: Any + Send + Sync {
    /// What stands in for one that cannot be loaded. It should be easy to spot.
    fn placeholder(builder: &mut Builder) -> Self;

    /// Roughly how many bytes it holds, for the memory budget.
    fn bytes(&self) -> usize {
        size_of_val(self)
    }
}

/// An asset that can be read from a file.
pub trait FromFile: Asset + Sized {
    /// Makes it from the file's contents. The error need not name the file.
    fn from_file(bytes: &[u8], builder: &mut Builder) -> Result<Self>;

    /// Lets a kind of the engine's own, whose files are huge, read them piece by piece.
    #[doc(hidden)]
    fn from_disk(builder: &mut Builder) -> Result<Self> {
        Self::from_file(&builder.read_own_file()?, builder)
    }
}

/// A small description from which an asset is built, on a job, and built again if it was dropped.
pub trait Recipe: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// What it builds.
    type Asset: Asset;

    /// Must give the same asset for the same recipe.
    fn build(&self, builder: &mut Builder) -> Result<Self::Asset>;
}

/// The recipe for what stands in for a handle that leads nowhere.
#[derive(Serialize, Deserialize)]
pub(crate) struct Placeholder<T>(pub PhantomData<T>);

impl<T: Asset> Recipe for Placeholder<T> {
    type Asset = T;

    fn build(&self, builder: &mut Builder) -> Result<T> {
        Ok(T::placeholder(builder))
    }
}
