//! Runs a game's own shaders over the finished picture.

use std::sync::Arc;

use fusee_assets::Shader;
use fusee_base::Result;
use fusee_draw::Frame;
use fusee_math::{UVec2, Vec2, Vec4};
use wgpu::ShaderStages;

use super::compute::{BASICS, bind_basics};
use crate::{
    custom::{
        compile::{Compiled, Template},
        library::{Found, Library},
        source::Words,
        variables::Variables,
    },
    device::{
        bindings::{self, DEPTH, TEXTURE, UNIFORM},
        gpu::{Gpu, stand_in},
        pipeline::{DEPTH_FORMAT, LIGHT, Variant},
        recording::{NOTHING, Recorder, attach},
        targets::{TargetId, Targets},
    },
    resident::Resident,
    view::request::Lit,
};

struct EffectShader {
    variables: Variables,
    pipeline: wgpu::RenderPipeline,
    reads_depth: bool,
}

pub struct EffectsPass {
    layout: wgpu::BindGroupLayout,
    shaders: Library<EffectShader>,
    no_depth: wgpu::TextureView,
    /// Those of this frame that can run, each with its parameters.
    ready: Vec<(Arc<EffectShader>, wgpu::BindGroup)>,
}

impl EffectsPass {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = bindings::layout(
            &gpu.device,
            ShaderStages::FRAGMENT,
            &[BASICS, [TEXTURE, DEPTH, UNIFORM]].concat(),
        );
        let template = Template {
            device: gpu.device.clone(),
            source: [include_str!("basics.wgsl"), include_str!("effects.wgsl")].concat(),
            fixed: &["run_effect", "full_screen"],
            groups: vec![layout.clone()],
            stages: ShaderStages::FRAGMENT,
        };
        Self {
            layout,
            shaders: Library::new(move |shader| compile(&template, shader)),
            no_depth: stand_in(&gpu.device, DEPTH_FORMAT, wgpu::TextureViewDimension::D2),
            ready: Vec::new(),
        }
    }

    /// Gives whether any of them reads the first stage's depth.
    pub fn prepare(&mut self, gpu: &Gpu, frame: &Frame, resident: &mut Resident) -> bool {
        self.ready.clear();
        for effect in frame.effects() {
            if let Found::Good(shader) = self.shaders.get(gpu, frame, effect.shader, false)
                && let Some(filled) = shader.variables.fill(gpu, frame, resident, &effect.params, None)
            {
                self.ready.push((shader, filled));
            }
        }
        self.ready.iter().any(|(shader, _)| shader.reads_depth)
    }

    /// Gives the picture as the last of them leaves it.
    pub fn run(
        &self,
        recorder: &mut Recorder,
        frame: &Frame,
        targets: &mut Targets,
        stage: Option<&Lit>,
        mut picture: wgpu::TextureView,
    ) -> wgpu::TextureView {
        let gpu = recorder.gpu;
        let [view, smooth, repeating] = bind_basics(gpu, frame);
        let depth = stage.and_then(|stage| stage.solid_depth.as_ref()).unwrap_or(&self.no_depth);
        let lens = stage.map_or(Vec4::Z, |stage| Vec4::from((stage.origin.as_vec2(), stage.depth_terms)));
        let size = stage.map_or(UVec2::ONE, Lit::size).as_vec2();
        let lens = gpu.uniform("first stages", &[lens, Vec4::from((size, Vec2::ZERO))]);
        for (index, (shader, params)) in self.ready.iter().enumerate() {
            let bound = [
                view.clone(),
                smooth.clone(),
                repeating.clone(),
                (&picture).into(),
                depth.into(),
                (&lens).into(),
            ];
            picture = targets.view(gpu, TargetId::Effect(index % 2 == 1), frame.view.size);
            let mut pass = recorder.render("effects", &[Some(attach(&picture, NOTHING))], None);
            pass.set_pipeline(&shader.pipeline);
            pass.set_bind_group(0, &gpu.bind(&self.layout, &bound), &[]);
            pass.set_bind_group(1, params, &[]);
            pass.draw(0..3, 0..1);
        }
        picture
    }
}

fn compile(template: &Template, shader: &Shader) -> Result<EffectShader, String> {
    let words = Words::of(&shader.source);
    if !words.declares("effect") {
        return Err(format!("{}: an effect needs `fn effect(uv: vec2f) -> vec4f`", shader.name));
    }
    template.compile(shader, &words, |Compiled { module, layout, variables }| EffectShader {
        pipeline: Variant::full_screen("run_effect", LIGHT).compile(
            &template.device,
            "effect",
            &module,
            &layout,
            None,
        ),
        reads_depth: words.has("distance_at"),
        variables,
    })
}
