//! Turns a stage's lists into batches: what one pipeline and one set of bindings can draw, from any view.

use std::{ops::Range, rc::Rc, sync::Arc};

use fusee_assets::{AssetId, Deformation, Fill, Handle, Instance, Material, Mesh, Scenery, Topology};
use fusee_base::{Result, Tree};
use fusee_draw::{
    Count, Frame, Inspection,
    lists::{SingleKind, StageLists},
};
use fusee_math::{Color, Vec3};
use wgpu::{BufferUsages, util::DrawIndexedIndirectArgs};

use super::{
    Features,
    shaders::{DrawState, MeshShader},
};
use crate::{
    custom::{Found, Library},
    gpu::Gpu,
    recording::Recorder,
    resident::{GpuMaterial, GpuMesh, Hull, Measures, PackedVertex, Page, Resident, filled},
};

/// Where a batch's copies come from.
pub enum Copies {
    /// Parts of the stage's instances: these items of [`Batches::runs`].
    Listed(Range<usize>),
    /// The same of its posed instances, with how they bend.
    Posed(Range<usize>, wgpu::Buffer),
    /// One of its singles.
    Single(usize),
    /// What the cull pass leaves of one batch of a page.
    Scenery(Rc<Page>, usize),
    /// A group of a scenery whose copies must be drawn in order, and so are culled and sorted on the CPU.
    SceneryGroup(Arc<Scenery>, usize),
    Counted(u32),
    /// As many as an indirect draw says.
    Indirect(wgpu::Buffer),
}

/// A material, ready to draw with.
#[derive(Clone)]
pub struct Paint {
    pub material: Rc<GpuMaterial>,
    pub shader: Arc<MeshShader>,
    pub params: Option<wgpu::BindGroup>,
}

pub struct Batch {
    pub mesh: GpuMesh,
    pub paint: Paint,
    pub state: DrawState,
    pub copies: Copies,
    pub hull: Hull,
    /// Settles ties in the order.
    number: u32,
}

impl Batch {
    fn new(mesh: GpuMesh, paint: Paint, copies: Copies) -> Self {
        let of_copies = match &copies {
            Copies::Posed(..) => Features::POSED,
            Copies::Counted(_) | Copies::Indirect(_) => Features::COPIES,
            Copies::Scenery(page, index) => Features::FLIPPED.when(page.batches[*index].mirrored),
            Copies::Listed(_) | Copies::Single(_) | Copies::SceneryGroup(..) => Features::NONE,
        };
        let features = paint.material.features
            | paint.shader.features
            | of_copies
            | Features::COLORED.when(mesh.colored);
        let raster = paint.material.raster;
        let writes_depth = raster.depth_write.unwrap_or(!features.has(Features::BLENDED));
        let state = DrawState {
            features,
            topology: mesh.topology,
            depth_test: raster.depth_test,
            writes_depth,
            is_faceted: false,
            is_flat_shaded: mesh.is_flat_shaded,
        };
        Self { mesh, paint, state, copies, hull: Hull::default(), number: 0 }
    }

    fn with_hull(
        mut self,
        shop: &mut Workshop,
        mesh: Handle<Mesh>,
        bends: Option<Handle<Deformation>>,
    ) -> Self {
        // Holes and a game's own shader may depend on more than the position.
        let is_plain = self.state.topology == Topology::Triangles
            && !self.state.features.has(Features::MASKED | Features::CUSTOM);
        let hull =
            (is_plain && self.is_solid()).then(|| shop.resident.hulls.get(shop.gpu, shop.frame, mesh, bends));
        let fits =
            |hull: &&Hull| hull.depth.as_ref().is_some_and(|depth| depth.size() == self.mesh.indices.size());
        self.hull = hull.flatten().filter(fits).cloned().unwrap_or_default();
        self.state.is_faceted = self.hull.facets.is_some() && !self.state.features.has(Features::TEXTURED);
        self
    }

    /// Whether the order in which it is drawn makes no difference.
    pub fn is_solid(&self) -> bool {
        let DrawState { features, depth_test, writes_depth, .. } = self.state;
        let needs_the_others =
            features.has(Features::BLENDED | Features::TRANSMISSIVE) || self.paint.shader.reads_depth;
        !needs_the_others && writes_depth && depth_test == Default::default()
    }

    pub fn transmits(&self) -> bool {
        self.state.features.has(Features::TRANSMISSIVE)
    }

    pub fn casts_shadow(&self) -> bool {
        self.is_solid() && self.paint.material.raster.casts_shadow
    }

    pub fn glows(&self) -> bool {
        self.paint.material.glows || self.paint.shader.glows
    }
}

/// The batches of one stage. Its lists keep their memory from frame to frame.
#[derive(Default)]
pub struct Batches {
    pub list: Vec<Batch>,
    pub runs: Vec<Range<usize>>,
    pub pages: Vec<Rc<Page>>,
    /// What each draw of the stage shares with the others of its batch, and its place in their list.
    sorted: Vec<([AssetId; 3], usize)>,
    paints: Vec<(Handle<Material>, Option<Paint>)>,
    live_vertices: Vec<PackedVertex>,
}

/// What batches are made from.
pub struct Workshop<'a> {
    pub gpu: &'a Gpu,
    pub frame: &'a Frame,
    pub lists: &'a StageLists,
    pub resident: &'a mut Resident,
    pub standard: &'a Arc<MeshShader>,
    pub library: &'a mut Library<MeshShader>,
}

impl Batches {
    /// The least and the greatest y of all that is drawn, unless a shader places something.
    pub fn heights(&self, lists: &StageLists) -> Option<[f32; 2]> {
        let mut span = [f32::MAX, f32::MIN];
        let mut widen = |[low, high]: [f32; 2]| span = [span[0].min(low), span[1].max(high)];
        for Batch { mesh, paint, copies, .. } in &self.list {
            let reach = paint.material.raster.reach;
            let of_rigid = |copy: &Instance| copy.heights(mesh.center, mesh.half_size + reach);
            let all = |runs: &Range<usize>| self.runs[runs.clone()].iter().cloned();
            match copies {
                Copies::Listed(runs) => {
                    all(runs).flat_map(|run| &lists.instances[run]).map(of_rigid).for_each(&mut widen)
                }
                Copies::Posed(runs, _) => {
                    (all(runs).flat_map(|run| &lists.posed_instances[run])).for_each(|copy| {
                        widen(copy.instance.heights(copy.center, Vec3::splat(copy.radius + reach)))
                    })
                }
                Copies::Single(single) => widen(of_rigid(&lists.singles[*single].instance)),
                Copies::Scenery(page, _) => widen(page.heights),
                Copies::SceneryGroup(scenery, group) => {
                    scenery.groups()[*group].instances.iter().map(of_rigid).for_each(&mut widen)
                }
                Copies::Counted(_) | Copies::Indirect(_) => return None,
            }
        }
        Some(span)
    }

    pub fn fill(&mut self, recorder: &mut Recorder, shop: &mut Workshop) -> Result {
        self.list.clear();
        self.runs.clear();
        self.pages.clear();
        self.add_sceneries(shop);
        self.add_listed(shop);
        self.add_posed(shop);
        (0..shop.lists.singles.len()).try_for_each(|index| self.add_single(recorder, shop, index))?;
        self.paints.clear();
        self.list.iter_mut().zip(0..).for_each(|(batch, number)| batch.number = number);
        // For few changes of pipeline.
        self.list.sort_unstable_by_key(|batch| (batch.state, batch.number));
        Ok(())
    }

    fn add_sceneries(&mut self, shop: &mut Workshop) {
        let forced_fill = shop.forced_fill();
        for &scenery in &shop.lists.sceneries {
            let (first_page, mut needs_sorting) = (self.pages.len(), false);
            let Resident { sceneries, meshes, .. } = &mut *shop.resident;
            self.pages.extend_from_slice(sceneries.get(shop.gpu, shop.frame, meshes, scenery, forced_fill));
            for page in first_page..self.pages.len() {
                let page = self.pages[page].clone();
                for (index, own) in page.batches.iter().enumerate() {
                    let Some(paint) = self.paint(shop, own.material) else { continue };
                    let batch = Batch::new(own.mesh.clone(), paint, Copies::Scenery(page.clone(), index));
                    if batch.is_solid() {
                        self.list.push(batch.with_hull(shop, own.source, None));
                    } else {
                        needs_sorting = true;
                    }
                }
            }
            if needs_sorting {
                self.add_sorted_groups(shop, scenery);
            }
        }
    }

    fn add_sorted_groups(&mut self, shop: &mut Workshop, scenery: Handle<Scenery>) {
        let Some(scenery) = shop.frame.asset(scenery) else { return };
        for (index, group) in scenery.groups().iter().enumerate() {
            let Some(paint) = self.paint(shop, group.material) else { continue };
            let Some(mesh) = shop.mesh(group.mesh, &paint) else { continue };
            let batch = Batch::new(mesh, paint, Copies::SceneryGroup(scenery.clone(), index));
            if !batch.is_solid() {
                self.list.push(batch);
            }
        }
    }

    fn add_listed(&mut self, shop: &mut Workshop) {
        let draws = &shop.lists.draws;
        let keys = draws.iter().map(|draw| [draw.material.id(), draw.mesh.id(), draw.mesh.id()]);
        let mut has_uploaded = false;
        self.for_each_group(
            keys,
            |index| draws[index].range.clone(),
            |batches, first, runs| {
                let paint = batches.paint(shop, draws[first].material)?;
                let mesh = draws[first].mesh;
                if !has_uploaded && !shop.resident.meshes.holds(mesh, shop.fill_of(&paint)) {
                    shop.resident.upload_meshes(shop.gpu, shop.frame, draws.iter().map(|draw| draw.mesh));
                    has_uploaded = true;
                }
                Some(
                    Batch::new(shop.mesh(mesh, &paint)?, paint, Copies::Listed(runs))
                        .with_hull(shop, mesh, None),
                )
            },
        );
    }

    fn add_posed(&mut self, shop: &mut Workshop) {
        let draws = &shop.lists.posed;
        let keys = draws.iter().map(|draw| [draw.material.id(), draw.mesh.id(), draw.deformation.id()]);
        self.for_each_group(
            keys,
            |index| draws[index].range.clone(),
            |batches, first, runs| {
                let paint = batches.paint(shop, draws[first].material)?;
                let deformation =
                    shop.resident.deformations.get(shop.gpu, shop.frame, draws[first].deformation)?.clone();
                let (mesh, bends) = (draws[first].mesh, Some(draws[first].deformation));
                Some(
                    Batch::new(shop.mesh(mesh, &paint)?, paint, Copies::Posed(runs, deformation))
                        .with_hull(shop, mesh, bends),
                )
            },
        );
    }

    /// Makes one batch of each group of draws with one key, from the first of them and the runs of all.
    fn for_each_group(
        &mut self,
        keys: impl Iterator<Item = [AssetId; 3]>,
        run_of: impl Fn(usize) -> Range<usize>,
        mut make: impl FnMut(&mut Self, usize, Range<usize>) -> Option<Batch>,
    ) {
        let mut sorted = std::mem::take(&mut self.sorted);
        sorted.clear();
        sorted.extend(keys.zip(0..));
        sorted.sort_unstable();
        for group in sorted.chunk_by(|a, b| a.0 == b.0) {
            let start = self.runs.len();
            self.runs.extend(group.iter().map(|&(_, index)| run_of(index)));
            let batch = make(self, group[0].1, start..self.runs.len());
            self.list.extend(batch);
        }
        self.sorted = sorted;
    }

    fn add_single(&mut self, recorder: &mut Recorder, shop: &mut Workshop, index: usize) -> Result {
        let (gpu, lists) = (shop.gpu, shop.lists);
        let Some(paint) = self.paint(shop, lists.singles[index].material) else { return Ok(()) };
        let mesh = match lists.singles[index].kind {
            SingleKind::Mirror(mesh) | SingleKind::Copies(mesh, _) => shop.mesh(mesh, &paint),
            SingleKind::Live { ref vertices, ref indices, topology, flat_shaded } => {
                let vertices = &lists.live_vertices[vertices.clone()];
                let (indices, topology) =
                    filled(&lists.live_indices[indices.clone()], topology, shop.fill_of(&paint));
                self.live_vertices.clear();
                self.live_vertices.extend(vertices.iter().map(PackedVertex::from));
                let buffers = [
                    gpu.upload("live vertices", BufferUsages::VERTEX, &self.live_vertices)?,
                    gpu.upload("live indices", BufferUsages::INDEX, &indices)?,
                ];
                (!indices.is_empty())
                    .then(|| GpuMesh::new(buffers, Measures::of(vertices, &indices, topology), flat_shaded))
            }
        };
        let Some(mesh) = mesh else { return Ok(()) };
        let copies = match lists.singles[index].kind {
            SingleKind::Copies(_, Count::Fixed(count)) => Copies::Counted(count),
            SingleKind::Copies(_, Count::InBuffer(count)) => {
                let draw = DrawIndexedIndirectArgs { index_count: mesh.index_count, ..Default::default() };
                let draw = gpu.upload("indirect draws", BufferUsages::INDIRECT, &[draw])?;
                let (count, _) = shop.resident.buffers.get(gpu, shop.frame, count, 4, 0)?;
                recorder.encoder.copy_buffer_to_buffer(&count, 0, &draw, 4, 4);
                Copies::Indirect(draw)
            }
            _ => Copies::Single(index),
        };
        self.list.push(Batch::new(mesh, paint, copies));
        Ok(())
    }

    /// Those with a shader are remembered, so that their parameters go up once.
    fn paint(&mut self, shop: &mut Workshop, handle: Handle<Material>) -> Option<Paint> {
        if let Some((_, known)) = self.paints.iter().find(|(known, _)| *known == handle) {
            return known.clone();
        }
        let material = shop.material(handle)?;
        let Some(shader) = material.shader else { return Some(shop.plain(material)) };
        let paint = match shop.library.get(shop.gpu, shop.frame, shader, false) {
            Found::Loading => None,
            Found::Broken => {
                let magenta = Material { unlit: true, double_sided: true, ..Material::new(Color::MAGENTA) };
                shop.material(shop.frame.assets.add(magenta)).map(|material| shop.plain(material))
            }
            Found::Good(shader) => {
                let params_of = |handle| {
                    let given = shop.lists.params.iter().rfind(|(material, _)| *material == handle);
                    given.map_or(&Tree::Unit, |(_, params)| params)
                };
                let twin = self.paints.last().and_then(|(other, paint)| {
                    paint.as_ref().filter(|it| {
                        Arc::ptr_eq(&it.shader, &shader) && params_of(*other) == params_of(handle)
                    })
                });
                let params = match twin {
                    Some(twin) => twin.params.clone(),
                    None => shader.variables.as_ref()?.fill(
                        shop.gpu,
                        shop.frame,
                        shop.resident,
                        params_of(handle),
                        None,
                    ),
                };
                params.map(|params| Paint { material, shader, params: Some(params) })
            }
        };
        self.paints.push((handle, paint.clone()));
        paint
    }
}

impl Workshop<'_> {
    fn material(&mut self, handle: Handle<Material>) -> Option<Rc<GpuMaterial>> {
        self.resident.materials.get(self.gpu, self.frame, &mut self.resident.images, handle)
    }

    fn plain(&self, material: Rc<GpuMaterial>) -> Paint {
        Paint { material, shader: self.standard.clone(), params: None }
    }

    fn mesh(&mut self, mesh: Handle<Mesh>, paint: &Paint) -> Option<GpuMesh> {
        let fill = self.fill_of(paint);
        self.resident.meshes.get(self.gpu, self.frame, mesh, fill)
    }

    fn fill_of(&self, paint: &Paint) -> Fill {
        self.forced_fill().unwrap_or(paint.material.raster.fill)
    }

    fn forced_fill(&self) -> Option<Fill> {
        (self.lists.inspection == Some(Inspection::Wireframe)).then_some(Fill::Lines)
    }
}
