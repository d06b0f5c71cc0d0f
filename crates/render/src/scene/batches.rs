//! A batch: the copies of one mesh with one material.

use std::ops::Range;

use fusee_assets::{LodRange, Topology};
use fusee_draw::OutlineStyle;
use fusee_math::Vec3;

use super::paints::Paint;
use crate::{
    features::{Features, ViewFeatures},
    resident::{
        meshes::GpuMesh,
        packing::{Shape, Unit},
    },
    shading::{
        records::{CASTS_SHADOW, CULLS_BACKS, CULLS_FRONTS, IS_DISPLACED, IS_POSED, IS_WELDED},
        state::DrawState,
    },
};

/// Where a batch's records are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Store {
    /// In the stage's own buffer, which each frame fills.
    Frame,
    /// In a page of the pool.
    Page(usize),
}

/// A row of records.
#[derive(Clone, Copy)]
pub struct Copies {
    pub store: Store,
    /// The address of the first, with the flags of all.
    pub first: u32,
    pub stride: u32,
    pub count: u32,
}

/// How a batch's copies get to a draw call.
#[derive(Clone)]
pub enum Route {
    /// The GPU culls them, and their triangles.
    Culled,
    /// The CPU culls them and, unless they are solid, sorts them.
    Listed,
    /// The same, for the single with this index, which is a mirror.
    Mirror(usize),
    /// A shader places them. The buffer holds their one slot.
    Placed(wgpu::Buffer, PlacedCount),
}

#[derive(Clone)]
pub enum PlacedCount {
    Fixed(u32),
    /// As many as an indirect draw says.
    Indirect(wgpu::Buffer),
}

#[derive(Clone)]
pub struct Batch {
    pub mesh: GpuMesh,
    pub paint: Paint,
    pub state: DrawState,
    pub copies: Copies,
    pub route: Route,
    /// The radius of its first copy.
    pub size: f32,
    /// If it is one of an artist's levels of detail: when it is drawn, and the first record of its whole model.
    pub lod: Option<(LodRange, u32)>,
}

impl Batch {
    pub fn new(mesh: GpuMesh, paint: Paint, copies: Copies, size: f32) -> Self {
        let Shape { colored, is_flat_shaded, is_faceted, topology, .. } = mesh.shape;
        // With textures it would gain little, and split the draw calls of a level's materials.
        let is_faceted =
            is_faceted && copies.first & IS_POSED == 0 && !paint.features().has(Features::TEXTURED);
        let is_untraced = paint.is_solid()
            && (copies.first & IS_POSED != 0 || mesh.page().is_none() || paint.shader.moves_vertices);
        let state = DrawState {
            features: paint.features()
                | Features::UNTRACED.when(is_untraced)
                | Features::COLORED.when(colored)
                | Features::FLAT_SHADED.when(is_flat_shaded)
                | Features::FACETED.when(is_faceted),
            view: ViewFeatures::NONE,
            topology,
            depth_test: paint.depth_test(),
            writes_depth: paint.writes_depth(),
        };
        let is_culled = paint.is_solid() && topology == Topology::Triangles && mesh.page().is_some();
        Self {
            mesh,
            paint,
            state,
            copies,
            route: if is_culled { Route::Culled } else { Route::Listed },
            size,
            lod: None,
        }
    }

    /// `Slot` of `records.wgsl`, for all triangles of a copy.
    pub fn slot(&self, copy: u32) -> Unit {
        [copy, self.indices().start, 0, self.mesh.address() + self.mesh.shape.first_vertex]
    }

    /// Those of the full mesh, in its buffer.
    pub fn indices(&self) -> Range<u32> {
        let first = 4 * self.mesh.address() + self.mesh.shape.first_index;
        first..first + self.mesh.shape.index_count
    }

    /// What the culler does with it.
    pub fn flags(&self) -> u32 {
        let has = |features| self.state.features.has(features);
        let flags = [
            (CULLS_BACKS, !has(Features::DOUBLE_SIDED | Features::INSIDE_OUT)),
            (CULLS_FRONTS, has(Features::INSIDE_OUT) && !has(Features::DOUBLE_SIDED)),
            (IS_DISPLACED, self.paint.shader.moves_vertices || has(Features::BIASED)),
            (IS_WELDED, self.state.has_plain_depth()),
            (CASTS_SHADOW, self.paint.casts_shadow()),
        ];
        flags.into_iter().filter(|(_, applies)| *applies).map(|(flag, _)| flag).sum()
    }
}

/// A copy that has an outline.
#[derive(Clone, Copy)]
pub struct OutlinedCopy {
    pub style: OutlineStyle,
    pub batch: usize,
    /// The address of its record, with its flags.
    pub copy: u32,
}

/// A copy that the CPU culls.
#[derive(Clone, Copy)]
pub struct ListedCopy {
    pub batch: usize,
    /// The address of its record, with its flags.
    pub copy: u32,
    pub center: Vec3,
    pub radius: f32,
    /// Its place in the stage's list, which settles ties in the order.
    pub order: usize,
}
