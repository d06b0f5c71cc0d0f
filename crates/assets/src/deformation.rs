use fusee_math::Vec3;

use crate::{Asset, Builder};

/// How a pose moves the vertices of one [`Mesh`](crate::Mesh): first by its morph targets, then by its joints.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deformation {
    /// Empty with no skin. Otherwise each list has one item for each vertex, and a vertex's weights add up
    /// to 1 over all lists.
    pub influences: Vec<Vec<Influence>>,
    /// For each morph target, one item for each vertex.
    pub targets: Vec<Vec<MorphOffset>>,
}

/// Four joints that pull at a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influence {
    /// Places in the skin's list of joints.
    pub joints: [u16; 4],
    /// How strongly each pulls.
    pub weights: [f32; 4],
}

/// What a morph target at weight 1 adds to a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MorphOffset {
    /// To its position.
    pub position: Vec3,
    /// To its normal.
    pub normal: Vec3,
    /// To its tangent.
    pub tangent: Vec3,
}

impl Asset for Deformation {
    fn placeholder(_: &mut Builder) -> Self {
        Self::default()
    }

    fn bytes(&self) -> usize {
        let influences: usize = self.influences.iter().map(|list| size_of_val(&list[..])).sum();
        influences + self.targets.iter().map(|list| size_of_val(&list[..])).sum::<usize>()
    }
}
