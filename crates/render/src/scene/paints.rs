//! Materials with their shaders and parameters.

use std::{rc::Rc, sync::Arc};

use fusee_assets::{AssetId, DepthTest, Handle, Material};
use fusee_base::Tree;
use fusee_math::Color;

use crate::{
    custom::library::{Found, Library},
    device::gpu::Gpu,
    features::Features,
    resident::{
        Resident,
        materials::{ALL_SLOTS, GpuMaterial},
    },
    shading::meshes::{MeshLayouts, MeshShader},
    view::request::StageRequest,
};

/// A material, ready to draw with.
#[derive(Clone)]
pub struct Paint {
    pub id: AssetId,
    pub material: Rc<GpuMaterial>,
    pub shader: Arc<MeshShader>,
    pub params: Option<wgpu::BindGroup>,
    /// Whether it is projected through its mesh.
    pub is_decal: bool,
}

impl Paint {
    pub fn features(&self) -> Features {
        let (own, raster) = (self.material.features | self.shader.features, self.material.raster);
        let is_unusual = self.shader.reads_depth
            || raster.depth_write == Some(false)
            || raster.depth_test != DepthTest::Nearer;
        let own = own | Features::SORTED.when(is_unusual && !own.has(Features::BLENDED | Features::UNLIT));
        let of_volumes = Features::DOUBLE_SIDED | Features::BIASED | Features::TRANSMISSIVE;
        if self.is_decal {
            own.without(of_volumes) | Features::DECAL | Features::BLENDED | Features::INSIDE_OUT
        } else {
            own
        }
    }

    pub fn depth_test(&self) -> DepthTest {
        if self.is_decal { DepthTest::Further } else { self.material.raster.depth_test }
    }

    pub fn writes_depth(&self) -> bool {
        !self.is_decal && self.material.raster.depth_write.unwrap_or(!self.features().has(Features::BLENDED))
    }

    /// Whether the order in which it is drawn makes no difference.
    pub fn is_solid(&self) -> bool {
        let needs_the_others =
            self.features().has(Features::BLENDED | Features::TRANSMISSIVE) || self.shader.reads_depth;
        !needs_the_others && self.writes_depth() && self.material.raster.depth_test == DepthTest::Nearer
    }

    pub fn transmits(&self) -> bool {
        self.features().has(Features::TRANSMISSIVE)
    }

    pub fn casts_shadow(&self) -> bool {
        self.is_solid() && self.material.raster.casts_shadow
    }

    /// Whether its shadow may change while it stands still.
    pub fn has_restless_shadow(&self) -> bool {
        let has_changing_holes =
            self.features().has(Features::MASKED) && (self.params.is_some() || self.material.may_change);
        self.casts_shadow() && (self.shader.moves_vertices || has_changing_holes)
    }

    pub fn glows(&self) -> bool {
        self.material.glows || self.shader.glows
    }
}

pub struct Paints {
    pub standard: Arc<MeshShader>,
    library: Library<MeshShader>,
    /// Those of the stage at hand, in the order of their ids.
    known: Vec<(AssetId, Option<Paint>)>,
    /// The latest with a shader, whose parameters the next may share.
    latest: Option<(Handle<Material>, Paint)>,
}

impl Paints {
    pub fn new(gpu: &Gpu, layouts: &MeshLayouts) -> Self {
        let standard = Arc::new(MeshShader::standard(gpu, layouts));
        Self { standard, library: MeshShader::library(gpu, layouts), known: Vec::new(), latest: None }
    }

    pub fn end_stage(&mut self) {
        self.known.clear();
        self.latest = None;
    }

    /// `None` while anything that it needs is loading.
    pub fn get(
        &mut self,
        gpu: &Gpu,
        request: &StageRequest,
        resident: &mut Resident,
        handle: Handle<Material>,
    ) -> Option<Paint> {
        match self.known.binary_search_by_key(&handle.id(), |(id, _)| *id) {
            Ok(index) => self.known[index].1.clone(),
            Err(index) => {
                let paint = self.make(gpu, request, resident, handle);
                self.known.insert(index, (handle.id(), paint.clone()));
                paint
            }
        }
    }

    fn make(
        &mut self,
        gpu: &Gpu,
        request: &StageRequest,
        resident: &mut Resident,
        handle: Handle<Material>,
    ) -> Option<Paint> {
        let (frame, id) = (request.frame, handle.id());
        let mut material_of =
            |handle, room| resident.materials.get(gpu, frame, &mut resident.images, handle, room);
        let plain =
            |material| Paint { id, material, shader: self.standard.clone(), params: None, is_decal: false };
        let material = material_of(handle, ALL_SLOTS)?;
        let Some(shader) = material.shader else { return Some(plain(material)) };
        let shader = match self.library.get(gpu, frame, shader, false) {
            Found::Loading => return None,
            Found::Broken => {
                let magenta = Material { unlit: true, double_sided: true, ..Material::new(Color::MAGENTA) };
                return material_of(frame.assets.add(magenta), ALL_SLOTS).map(plain);
            }
            Found::Good(shader) => shader,
        };
        let material = material_of(handle, shader.room)?;
        let params_of = |handle| {
            let given = request.lists.params.iter().rfind(|(material, _)| *material == handle);
            given.map_or(&Tree::Unit, |(_, params)| params)
        };
        let params = match &self.latest {
            Some((other, twin))
                if Arc::ptr_eq(&twin.shader, &shader) && params_of(*other) == params_of(handle) =>
            {
                twin.params.clone()
            }
            _ => shader.variables.as_ref()?.fill(gpu, frame, resident, params_of(handle), None),
        };
        let paint = Paint { id, material, shader, params: Some(params?), is_decal: false };
        self.latest = Some((handle, paint.clone()));
        Some(paint)
    }
}
