//! The variables that a game's shader declares, and how parameters fill them, by name.

use std::num::NonZero;

use fusee_assets::{GpuBuffer, Handle, Image, texels::Usage};
use fusee_base::{Result, Tree, unknown_name};
use fusee_draw::Frame;
use naga::{
    AddressSpace, ArraySize, GlobalVariable, ImageClass, ImageDimension, Module, Span, StorageAccess,
    TypeInner,
};
use wgpu::{BindingType, BufferUsages, ShaderStages};

use super::encode::{Misfit, describe, encode, field};
use crate::{
    device::{
        bindings::{self, Bound, STORAGE, TEXTURE, UNIFORM, WRITABLE_STORAGE},
        gpu::Gpu,
    },
    resident::{FillLists, Resident},
};

const WRITABLE_TEXTURE: BindingType = bindings::writable(wgpu::TextureViewDimension::D2);

type Declared = Vec<(naga::Handle<GlobalVariable>, BindingType)>;

pub struct Variables {
    pub file: String,
    pub module: Module,
    info: naga::valid::ModuleInfo,
    declared: Declared,
    pub layout: wgpu::BindGroupLayout,
}

impl Variables {
    /// Gives each variable in the first `length` bytes of the source a binding in a group.
    pub(super) fn number(
        module: &mut Module,
        length: usize,
        group: u32,
        stages: ShaderStages,
    ) -> Result<Declared, (Span, String)> {
        let is_the_games = |span: Span| span.to_range().is_some_and(|range| range.start < length);
        if let Some((handle, _)) =
            module.overrides.iter().find(|(handle, _)| is_the_games(module.overrides.get_span(*handle)))
        {
            return Err((
                module.overrides.get_span(handle),
                "an override cannot be set; use a const or a parameter".into(),
            ));
        }
        let mut declared = Vec::new();
        for (handle, variable) in module.global_variables.iter() {
            let span = module.global_variables.get_span(handle);
            if is_the_games(span)
                && !matches!(variable.space, AddressSpace::Private | AddressSpace::WorkGroup)
            {
                declared.push((
                    handle,
                    binding_type(module, variable, stages).map_err(|cause| (span, cause.into()))?,
                ));
            }
        }
        for (&(handle, _), binding) in declared.iter().zip(0..) {
            module.global_variables[handle].binding = Some(naga::ResourceBinding { group, binding });
        }
        Ok(declared)
    }

    pub(super) fn new(
        device: &wgpu::Device,
        file: &str,
        module: Module,
        info: naga::valid::ModuleInfo,
        declared: Declared,
        stages: ShaderStages,
    ) -> Self {
        let layout = bindings::mixed_layout(device, declared.iter().map(|&(_, ty)| (stages, ty)));
        Self { file: file.into(), module, info, declared, layout }
    }

    /// Fills those that an entry point uses, or else all. What does not fit is reported, and reads as zeros.
    ///
    /// `None` while an image is loading, or if the shader cannot run so.
    pub fn fill(
        &self,
        gpu: &Gpu,
        frame: &Frame,
        resident: &mut Resident,
        params: &Tree,
        entry: Option<usize>,
    ) -> Option<wgpu::BindGroup> {
        let mut lists = std::mem::take(&mut resident.fill_lists);
        lists.read.clear();
        lists.written.clear();
        let group = self
            .fill_with(Filling { variables: self, gpu, frame, resident, params, lists: &mut lists }, entry);
        lists.bound.clear();
        resident.fill_lists = lists;
        group
    }

    fn fill_with(&self, mut filling: Filling, entry: Option<usize>) -> Option<wgpu::BindGroup> {
        let report = |fault: String| filling.frame.assets.report(format!("{}: {fault}", self.file));
        self.check_names(filling.params).unwrap_or_else(report);
        for &(handle, ty) in &self.declared {
            let is_used = entry.is_none_or(|entry| !self.info.get_entry_point(entry)[handle].is_empty());
            let variable = &self.module.global_variables[handle];
            let filled = if is_used { filling.fill(variable, ty) } else { filling.stand_in(variable, ty) };
            let filled = filled.map_err(|misfit| filling.report(variable, misfit)).ok()??;
            filling.lists.bound.push(filled);
        }
        let FillLists { bound, read, written, .. } = &*filling.lists;
        let is_shared =
            |index: usize| bound.iter().filter(|other| is_same_buffer(other, &bound[index])).count() > 1;
        let clash = self
            .declared
            .iter()
            .enumerate()
            .any(|(index, &(_, ty))| ty == WRITABLE_STORAGE && is_shared(index));
        if clash || written.iter().any(|image| read.contains(image)) {
            report(
                "what one parameter writes to cannot also be another; use two buffers or images in turn"
                    .into(),
            );
            return None;
        }
        Some(filling.gpu.bind(&self.layout, bound))
    }

    fn check_names(&self, params: &Tree) -> Result<(), String> {
        let names = || {
            self.declared.iter().flat_map(|&(handle, ty)| {
                let variable = &self.module.global_variables[handle];
                let members = match &self.module.types[variable.ty].inner {
                    TypeInner::Struct { members, .. } if ty == UNIFORM => &members[..],
                    _ => &[],
                };
                members.iter().map(|member| &member.name).chain([&variable.name]).filter_map(Option::as_deref)
            })
        };
        match params {
            Tree::Unit => Ok(()),
            Tree::Struct(fields) => {
                match fields.iter().find(|(given, _)| names().all(|name| name != given)) {
                    Some((given, _)) => Err(format!(
                        "{}: the shader declares none of that name",
                        unknown_name("parameter", given, names())
                    )),
                    None => Ok(()),
                }
            }
            other => {
                Err(format!("its parameters must be a struct with named fields, not {}", describe(other)))
            }
        }
    }
}

fn is_same_buffer(a: &Bound, b: &Bound) -> bool {
    matches!((a, b), (Bound::Buffer(a, ..), Bound::Buffer(b, ..)) if a == b)
}

fn binding_type(
    module: &Module,
    variable: &GlobalVariable,
    stages: ShaderStages,
) -> Result<BindingType, &'static str> {
    const FLOAT: ImageClass = ImageClass::Sampled { kind: naga::ScalarKind::Float, multi: false };
    const WRITTEN: ImageClass =
        ImageClass::Storage { format: naga::StorageFormat::Rgba16Float, access: StorageAccess::STORE };
    let ty = match (variable.space, &module.types[variable.ty].inner) {
        (AddressSpace::Uniform, _) => UNIFORM,
        (AddressSpace::Storage { access }, _) if access.contains(StorageAccess::STORE) => WRITABLE_STORAGE,
        (AddressSpace::Storage { .. }, _) => STORAGE,
        (_, TypeInner::Image { dim: ImageDimension::D2, arrayed: false, class: FLOAT }) => TEXTURE,
        (_, TypeInner::Image { dim: ImageDimension::D2, arrayed: false, class: WRITTEN }) => WRITABLE_TEXTURE,
        (_, TypeInner::Sampler { .. }) => {
            return Err("a sampler cannot be given; use smooth_sampler or repeating_sampler");
        }
        _ => {
            return Err(
                "a variable must be uniform, storage, a texture_2d<f32> or a texture_storage_2d<rgba16float, write>",
            );
        }
    };
    if (ty == WRITABLE_STORAGE || ty == WRITABLE_TEXTURE) && stages != ShaderStages::COMPUTE {
        return Err("only a compute shader can write to a buffer or an image");
    }
    Ok(ty)
}

struct Filling<'a> {
    variables: &'a Variables,
    gpu: &'a Gpu,
    frame: &'a Frame,
    resident: &'a mut Resident,
    params: &'a Tree,
    lists: &'a mut FillLists,
}

impl Filling<'_> {
    fn fill(&mut self, variable: &GlobalVariable, ty: BindingType) -> Result<Option<Bound>, Misfit> {
        let given = field(self.params, variable.name.as_deref().unwrap_or_default());
        let filled = match (ty, given) {
            (UNIFORM, _) => self.data(variable, given, BufferUsages::UNIFORM),
            (_, None) => Err("is not given".into()),
            (TEXTURE, Some(given)) => self.texture(given),
            (WRITABLE_TEXTURE, Some(given)) => self.writable_texture(given),
            (_, Some(given)) => match field(given, "source").and_then(|_| given.to().ok()) {
                Some(buffer) => return self.buffer(variable, buffer),
                None if ty == STORAGE => self.data(variable, Some(given), BufferUsages::STORAGE),
                None => Err(format!("must be the handle of a GpuBuffer, not {}", describe(given)).into()),
            },
        };
        filled.or_else(|misfit| {
            self.report(variable, misfit);
            self.stand_in(variable, ty)
        })
    }

    /// The members of a uniform struct may be given one by one.
    fn data(
        &mut self,
        variable: &GlobalVariable,
        given: Option<&Tree>,
        usage: BufferUsages,
    ) -> Result<Option<Bound>, Misfit> {
        let module = &self.variables.module;
        let is_struct = matches!(module.types[variable.ty].inner, TypeInner::Struct { .. });
        let tree = given.or(is_struct.then_some(self.params)).ok_or("is not given")?;
        self.zeros(variable, usage)?;
        encode(module, variable.ty, tree, &mut self.lists.bytes, 0)
            .unwrap_or_else(|misfit| self.report(variable, misfit));
        self.upload(usage)
    }

    fn buffer(
        &mut self,
        variable: &GlobalVariable,
        handle: Handle<GpuBuffer>,
    ) -> Result<Option<Bound>, Misfit> {
        let module = &self.variables.module;
        let whole = &module.types[variable.ty].inner;
        let (offset, last) = match whole {
            TypeInner::Struct { members, .. } => {
                members.last().map_or((0, whole), |last| (last.offset, &module.types[last.ty].inner))
            }
            _ => (0, whole),
        };
        let (header, stride) = match *last {
            TypeInner::Array { size: ArraySize::Dynamic, stride, .. } => (offset, stride),
            _ => (whole.size(module.to_ctx()), 0),
        };
        let (buffer, bytes) = self
            .resident
            .buffers
            .get(self.gpu, self.frame, handle, header, stride)
            .map_err(|cause| format!("cannot be used: {cause}"))?;
        Ok(Some(Bound::Buffer(buffer, 0, NonZero::new(bytes))))
    }

    fn texture(&mut self, given: &Tree) -> Result<Option<Bound>, Misfit> {
        let (given, usage) =
            field(given, "numbers").map_or((given, Usage::Translucent), |image| (image, Usage::Data));
        let image = image_in(given)?;
        self.lists.read.push(image);
        Ok(self.resident.images.get(self.gpu, self.frame, image, usage).map(Bound::from))
    }

    fn writable_texture(&mut self, given: &Tree) -> Result<Option<Bound>, Misfit> {
        let image = image_in(given)?;
        self.lists.written.push(image);
        Ok(Some((&self.resident.images.live(self.gpu, self.frame, image).slices[0]).into()))
    }

    fn stand_in(&mut self, variable: &GlobalVariable, ty: BindingType) -> Result<Option<Bound>, Misfit> {
        match ty {
            TEXTURE => Ok(Some((&self.gpu.blank).into())),
            WRITABLE_TEXTURE => Ok(Some(self.resident.images.writable_stand_in(self.gpu).into())),
            _ => {
                let usage = if ty == UNIFORM { BufferUsages::UNIFORM } else { BufferUsages::STORAGE };
                self.zeros(variable, usage)?;
                self.upload(usage)
            }
        }
    }

    fn zeros(&mut self, variable: &GlobalVariable, usage: BufferUsages) -> Result<(), Misfit> {
        let module = &self.variables.module;
        let (bytes, most) =
            (module.types[variable.ty].inner.size(module.to_ctx()), self.gpu.buffer_limit(usage));
        if u64::from(bytes) > most {
            return Err(format!("takes {bytes} bytes, and this GPU allows {most}").into());
        }
        self.lists.bytes.clear();
        self.lists.bytes.resize(bytes as usize, 0);
        Ok(())
    }

    fn upload(&self, usage: BufferUsages) -> Result<Option<Bound>, Misfit> {
        let bytes = &self.lists.bytes;
        let label = if usage == BufferUsages::UNIFORM { "uniform parameters" } else { "parameters" };
        let buffer = self.gpu.upload(label, usage, bytes).map_err(|_| "is too large for this GPU")?;
        Ok(Some(Bound::Buffer(buffer, 0, NonZero::new(bytes.len() as u64))))
    }

    fn report(&self, variable: &GlobalVariable, Misfit { path, cause }: Misfit) {
        let (file, name) = (&self.variables.file, variable.name.as_deref().unwrap_or_default());
        self.frame.assets.report(format!("{file}: the parameter `{name}{path}` {cause}"));
    }
}

fn image_in(given: &Tree) -> Result<Handle<Image>, Misfit> {
    given.to().map_err(|_| format!("must be the handle of an image, not {}", describe(given)).into())
}
