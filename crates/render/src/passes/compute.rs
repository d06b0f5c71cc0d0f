//! Runs a game's own compute shaders.

use fusee_assets::Shader;
use fusee_base::{Result, unknown_name};
use fusee_draw::{Frame, lists::Dispatch};
use fusee_math::UVec3;
use wgpu::{BindingType, ShaderStages};

use super::copy::CopyPass;
use crate::{
    custom::{
        compile::{Compiled, Template},
        library::{Found, Library},
        source::Words,
        variables::Variables,
    },
    device::{
        bindings::{self, Bound, SAMPLER, UNIFORM},
        gpu::Gpu,
        pipeline::compile_compute,
        recording::Recorder,
    },
    resident::Resident,
};

/// The bindings of `basics.wgsl`.
pub const BASICS: [BindingType; 3] = [UNIFORM, SAMPLER, SAMPLER];

pub fn bind_basics(gpu: &Gpu, frame: &Frame, size: fusee_math::UVec2) -> [Bound; 3] {
    let size = size.as_vec2();
    let view = gpu.uniform("views of shaders", &[size.x, size.y, frame.seconds as f32, frame.elapsed]);
    [(&view).into(), (&gpu.smooth).into(), (&gpu.repeating).into()]
}

struct ComputeShader {
    variables: Variables,
    /// For each entry point of the module that is for compute.
    pipelines: Vec<Option<wgpu::ComputePipeline>>,
}

pub struct ComputePass {
    layout: wgpu::BindGroupLayout,
    shaders: Library<ComputeShader>,
}

impl ComputePass {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = bindings::layout(&gpu.device, ShaderStages::COMPUTE, &BASICS);
        let template = Template {
            device: gpu.device.clone(),
            source: include_str!("basics.wgsl").into(),
            fixed: &[],
            groups: vec![layout.clone()],
            stages: ShaderStages::COMPUTE,
        };
        Self { layout, shaders: Library::new(move |shader| compile(&template, shader)) }
    }

    /// It waits for its shader, since work that a frame left out would be missing from all later ones.
    pub fn run(
        &mut self,
        recorder: &mut Recorder,
        frame: &Frame,
        resident: &mut Resident,
        copy: &CopyPass,
        dispatch: &Dispatch,
    ) {
        let gpu = recorder.gpu;
        let Found::Good(shader) = self.shaders.get(gpu, frame, dispatch.shader, true) else { return };
        let (entry, pipeline, groups) = match shader.plan(gpu, dispatch) {
            Ok(plan) => plan,
            Err(fault) => return frame.assets.report(format!("{}: {fault}", shader.variables.file)),
        };
        let waited = resident.images.waits.replace(true);
        let filled = shader.variables.fill(gpu, frame, resident, &dispatch.params, Some(entry));
        resident.images.waits.set(waited);
        let Some(filled) = filled else { return };
        let mut pass = recorder.compute("compute");
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &gpu.bind(&self.layout, &bind_basics(gpu, frame, frame.view.size)), &[]);
        pass.set_bind_group(1, &filled, &[]);
        pass.dispatch_workgroups(groups.x, groups.y, groups.z);
        drop(pass);
        for index in 0..resident.fill_lists.written.len() {
            let image = resident.fill_lists.written[index];
            copy.make_mipmaps(recorder, &resident.images.live(gpu, frame, image));
        }
    }
}

impl ComputeShader {
    /// The entry point's number, its pipeline, and how many workgroups to run.
    fn plan(&self, gpu: &Gpu, dispatch: &Dispatch) -> Result<(usize, &wgpu::ComputePipeline, UVec3), String> {
        let entries = self.variables.module.entry_points.iter().zip(&self.pipelines).enumerate();
        let entries =
            entries.filter_map(|(index, (entry, pipeline))| Some((index, entry, pipeline.as_ref()?)));
        let names = entries.clone().map(|(_, entry, _)| entry.name.as_str());
        let found = entries.clone().find(|(_, entry, _)| entry.name == dispatch.entry);
        let (index, entry, pipeline) =
            found.ok_or_else(|| unknown_name("@compute function", dispatch.entry, names))?;
        let groups =
            UVec3::from([0, 1, 2].map(|axis| dispatch.threads[axis].div_ceil(entry.workgroup_size[axis])));
        let most = gpu.limits.max_compute_workgroups_per_dimension;
        if groups.max_element() > most {
            return Err(format!(
                "`{}` would run over {most} workgroups along one axis; make them larger",
                entry.name
            ));
        }
        Ok((index, pipeline, groups))
    }
}

fn compile(template: &Template, shader: &Shader) -> Result<ComputeShader, String> {
    template.compile(shader, &Words::of(&shader.source), |Compiled { module, layout, variables }| {
        let pipeline = |entry: &naga::EntryPoint| {
            (entry.stage == naga::ShaderStage::Compute)
                .then(|| compile_compute(&template.device, &module, &layout, &entry.name, None))
        };
        ComputeShader { pipelines: variables.module.entry_points.iter().map(pipeline).collect(), variables }
    })
}
