//! Sorts the batches that the GPU culls into what one run of the culler and one draw call can take.

use bytemuck::cast;
use fusee_assets::{AssetId, LodRange};
use fusee_base::Result;
use fusee_math::Vec3;
use wgpu::BufferUsages;

use super::batches::{Batch, Route, Store};
use crate::{
    device::gpu::Gpu,
    resident::{packing::Unit, sceneries::MOST_INSTANCES},
    shading::state::{DrawState, Purpose},
};

/// Batches whose meshes share a buffer, and whose records do. The culler takes them in one go.
pub struct Section {
    pub page: usize,
    pub store: Store,
    /// Three units for each batch, and then one for each of its spans. See `cull.wgsl`.
    pub table: wgpu::Buffer,
    pub batches: u32,
    pub instances: u32,
    /// Those of all its instances at full detail.
    pub slots: u64,
    pub triangles: u64,
    /// The triangles of its largest mesh.
    pub largest_mesh: u32,
    pub spans: u32,
}

/// Instances in a row of one section, which one draw call shows.
#[derive(Clone, Copy)]
pub struct DrawSpan {
    pub section: usize,
    /// Its number among the section's spans.
    pub number: u32,
    /// The first of its batches, which stands for all.
    pub batch: usize,
    pub casts_shadow: bool,
    size: f32,
}

/// The buffers, the state of depth, the material, the whole state, and the batch.
type SortKey = (Option<usize>, Store, DrawState, AssetId, DrawState, usize);

/// Its lists keep their memory from frame to frame.
#[derive(Default)]
pub struct Sections {
    pub list: Vec<Section>,
    /// One for each material.
    pub shaded: Vec<DrawSpan>,
    /// The same instances in as few spans as passes of depth need.
    pub plain: Vec<DrawSpan>,
    order: Vec<usize>,
    keys: Vec<SortKey>,
    table: Vec<Unit>,
}

impl Sections {
    pub fn fill(&mut self, gpu: &Gpu, batches: &[Batch]) -> Result {
        self.list.clear();
        self.shaded.clear();
        self.plain.clear();
        let buffers = |index: usize| (batches[index].mesh.page(), batches[index].copies.store);
        let mut order = std::mem::take(&mut self.order);
        order.clear();
        let culled = batches.iter().enumerate().filter(|(_, batch)| matches!(batch.route, Route::Culled));
        self.keys.extend(culled.map(|(index, Batch { mesh, copies, state, paint, .. })| {
            (mesh.page(), copies.store, state.narrowed(Purpose::Prepass), paint.id, *state, index)
        }));
        self.keys.sort_unstable();
        order.extend(self.keys.drain(..).map(|(.., index)| index));
        let mut rest = &order[..];
        while let Some(&first) = rest.first() {
            let mut instances = 0;
            let fits = |&&index: &&usize| {
                instances += batches[index].copies.count as usize;
                buffers(index) == buffers(first) && instances <= MOST_INSTANCES
            };
            let members;
            (members, rest) = rest.split_at(rest.iter().take_while(fits).count().max(1));
            self.add(gpu, batches, members)?;
        }
        self.order = order;
        // Large things such as floors come last, so that less is shaded and then hidden.
        let size_class = |span: &DrawSpan| span.size.to_bits() >> 24;
        self.shaded.sort_unstable_by_key(|span| {
            (size_class(span), batches[span.batch].state, span.size.to_bits(), span.batch)
        });
        Ok(())
    }

    fn add(&mut self, gpu: &Gpu, batches: &[Batch], members: &[usize]) -> Result {
        let (table, section) = (&mut self.table, self.list.len());
        table.clear();
        let (mut instances, mut slots, mut triangles) = (0, 0, 0);
        for batch in members.iter().map(|&index| &batches[index]) {
            let (Batch { mesh, copies, paint, .. }, count) = (batch, u64::from(batch.copies.count));
            table.push([instances, copies.first, copies.stride | batch.flags(), mesh.address()]);
            let (LodRange { center, radius, errors }, whole) =
                batch.lod.unwrap_or((LodRange { center: Vec3::ZERO, radius: 0.0, errors: [0.0; 2] }, 0));
            table.push(cast([paint.material.raster.reach, radius, errors[0], errors[1]]));
            table.push([center.x.to_bits(), center.y.to_bits(), center.z.to_bits(), whole]);
            instances += copies.count;
            slots += count * u64::from(mesh.shape.slots());
            triangles += count * u64::from(mesh.shape.triangles());
        }
        let shades_alike = |a: &Batch, b: &Batch| (a.paint.id, a.state) == (b.paint.id, b.state);
        let covers_alike = |a: &Batch, b: &Batch| {
            let [a_state, b_state] = [a, b].map(|batch| batch.state.narrowed(Purpose::Prepass));
            a_state == b_state && (a_state.has_plain_depth() || a.paint.id == b.paint.id)
        };
        let mut number = 0;
        let mut add_spans = |spans: &mut Vec<DrawSpan>, is_alike: &dyn Fn(&Batch, &Batch) -> bool| {
            let mut start = 0;
            for span in members.chunk_by(|&a, &b| is_alike(&batches[a], &batches[b])) {
                let each = || span.iter().map(|&index| &batches[index]);
                let end = start + each().map(|batch| batch.copies.count).sum::<u32>();
                let casts_shadow = each().any(|batch| batch.paint.casts_shadow());
                let size = each().map(|batch| batch.size).fold(0.0, f32::max);
                spans.push(DrawSpan { section, number, batch: span[0], casts_shadow, size });
                table.push([start, end, 0, 0]);
                (start, number) = (end, number + 1);
            }
        };
        add_spans(&mut self.shaded, &shades_alike);
        add_spans(&mut self.plain, &covers_alike);
        let first = &batches[members[0]];
        self.list.push(Section {
            page: first.mesh.page().unwrap_or_default(),
            store: first.copies.store,
            table: gpu.upload("batches", BufferUsages::STORAGE, table)?,
            batches: members.len() as u32,
            instances,
            slots,
            triangles,
            largest_mesh: members
                .iter()
                .map(|&index| batches[index].mesh.shape.triangles())
                .fold(0, u32::max),
            spans: number,
        });
        Ok(())
    }
}
