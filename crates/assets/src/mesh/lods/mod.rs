//! The levels of detail of a mesh.

#[cfg(feature = "lod")]
mod simplifier;

use std::ops::RangeInclusive;

use super::{Deformation, Mesh};
use crate::Cache;

/// The coarser versions of a mesh, which the renderer makes and chooses among. They use the mesh's own vertices.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lods {
    /// From the finest to the coarsest, without the mesh itself.
    pub levels: Vec<Lod>,
    /// Whether they were made just now, which takes long.
    pub are_new: bool,
}

/// One level of detail.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub struct Lod {
    /// How far it is off the full mesh, in the mesh's units.
    pub error: f32,
    /// Its triangles.
    pub indices: Vec<u32>,
}

impl Lods {
    /// Whether this build makes any.
    pub const ARE_MADE: bool = cfg!(feature = "lod");
    /// The meshes that get them. Smaller ones would gain nothing, and larger ones would take minutes.
    pub const TRIANGLES: RangeInclusive<usize> = 128..=2_000_000;

    /// Simplifies a valid mesh, or takes the result from the cache.
    #[cfg_attr(not(feature = "lod"), expect(unused_variables))]
    pub fn of(mesh: &Mesh, bends: &Deformation, cache: &Cache) -> Self {
        #[cfg(feature = "lod")]
        if Self::TRIANGLES.contains(&mesh.triangles()) {
            return simplifier::cached(mesh, bends, cache);
        }
        Self::default()
    }

    /// Lists the mesh's vertices so that each level uses only the first few.
    pub fn vertex_order(&self, vertices: usize) -> Vec<u32> {
        let (mut order, mut is_listed) = (Vec::with_capacity(vertices), vec![false; vertices]);
        let coarsest_first = self.levels.iter().rev().flat_map(|level| level.indices.iter().copied());
        let is_new = |&index: &u32| !std::mem::replace(&mut is_listed[index as usize], true);
        order.extend(coarsest_first.chain(0..vertices as u32).filter(is_new));
        order
    }
}
