//! Adds the copies of one mesh to a scene, as batches.

use fusee_assets::{Instance, LodRange, Topology};
use fusee_draw::OutlineStyle;
use fusee_math::Vec3;

use super::{
    Scene,
    batches::{Batch, Copies, ListedCopy, OutlinedCopy, Route},
    paints::Paint,
};
use crate::{
    resident::{meshes::GpuMesh, sceneries::MOST_INSTANCES},
    shading::records::IS_FLIPPED,
};

/// An instance, the centre and radius of the sphere that it places, and its place in the order if it is drawn.
type Placed = (Instance, Vec3, f32, Option<usize>);

impl Scene {
    /// `outline_of` is `None` if nothing on the stage has an outline.
    pub(super) fn add(
        &mut self,
        mesh: &GpuMesh,
        paint: &Paint,
        (copies, lod): (Copies, Option<(LodRange, u32)>),
        each: impl Iterator<Item = Placed> + Clone,
        outline_of: Option<impl Fn(usize) -> Option<OutlineStyle>>,
    ) {
        let size = each
            .clone()
            .next()
            .map_or(0.0, |(instance, center, radius, _)| instance.place_sphere(center, radius).1);
        let batch = Batch::new(mesh.clone(), paint.clone(), copies, size);
        if let Some(outline_of) = outline_of.filter(|_| !paint.is_decal) {
            self.outlined.extend(each.clone().zip(0..).filter_map(|((instance, .., order), index)| {
                Some(OutlinedCopy {
                    style: outline_of(order?)?,
                    batch: self.batches.len(),
                    copy: address_of(&batch, index, &instance),
                })
            }));
        }
        if !matches!(batch.route, Route::Culled) {
            return self.add_listed(batch, each);
        }
        for start in (0..copies.count).step_by(MOST_INSTANCES) {
            let (first, count) =
                (copies.first + start * copies.stride, (copies.count - start).min(MOST_INSTANCES as u32));
            let lod = lod.map(|(lod, whole)| (lod, whole + start * copies.stride));
            self.batches.push(Batch { copies: Copies { first, count, ..copies }, lod, ..batch.clone() });
        }
    }

    pub(super) fn add_listed(&mut self, batch: Batch, each: impl Iterator<Item = Placed>) {
        let reach = batch.paint.material.raster.reach;
        self.listed.extend(each.zip(0..).filter_map(|((instance, center, radius, order), index)| {
            let (center, radius) = instance.place_sphere(center, radius + reach);
            Some(ListedCopy {
                batch: self.batches.len(),
                copy: address_of(&batch, index, &instance),
                center,
                radius,
                order: order?,
            })
        }));
        self.batches.push(batch);
    }
}

/// Of the record of one of a batch's copies, with its flags.
fn address_of(batch: &Batch, index: u32, instance: &Instance) -> u32 {
    let is_flipped = batch.state.topology == Topology::Triangles && instance.is_mirrored();
    (batch.copies.first + index * batch.copies.stride) | if is_flipped { IS_FLIPPED } else { 0 }
}
