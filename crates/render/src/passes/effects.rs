//! Runs a game's own shaders over the light of a stage, and over the finished picture.

use std::sync::Arc;

use fusee_assets::Shader;
use fusee_base::Result;
use fusee_draw::Frame;
use fusee_math::{UVec2, Vec2, Vec4};
use wgpu::ShaderStages;

use super::{
    compute::{BASICS, bind_basics},
    lens::SURFACES,
};
use crate::{
    custom::{
        compile::{Compiled, Template},
        library::{Found, Library},
        source::Words,
        variables::Variables,
    },
    device::{
        bindings::{self, DEPTH, INTEGERS, TEXTURE, UNIFORM},
        gpu::{Gpu, stand_in},
        pipeline::{DEPTH_FORMAT, LIGHT, PREPASS_FORMAT, Variant},
        recording::{NOTHING, Recorder, attach},
        targets::{TargetId, Targets, size_of_view},
    },
    resident::Resident,
    view::request::Lit,
};

struct EffectShader {
    variables: Variables,
    pipeline: wgpu::RenderPipeline,
    reads: Reads,
}

/// What effects need of a stage.
#[derive(Clone, Copy, Default)]
pub struct Reads {
    pub depth: bool,
    pub surfaces: bool,
}

pub struct EffectsPass {
    layout: wgpu::BindGroupLayout,
    shaders: Library<EffectShader>,
    no_depth: wgpu::TextureView,
    no_surfaces: wgpu::TextureView,
    /// Those of this frame that can run, each with its parameters and any stage that it is for.
    ready: Vec<(Arc<EffectShader>, wgpu::BindGroup, Option<usize>)>,
}

impl EffectsPass {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = bindings::layout(
            &gpu.device,
            ShaderStages::FRAGMENT,
            &[&BASICS[..], &[TEXTURE, DEPTH, UNIFORM, INTEGERS]].concat(),
        );
        let template = Template {
            device: gpu.device.clone(),
            source: [
                include_str!("basics.wgsl"),
                include_str!("../shading/prepass.wgsl"),
                SURFACES,
                include_str!("effects.wgsl"),
            ]
            .concat(),
            fixed: &["run_effect", "full_screen"],
            groups: vec![layout.clone()],
            stages: ShaderStages::FRAGMENT,
        };
        Self {
            layout,
            shaders: Library::new(move |shader| compile(&template, shader)),
            no_depth: stand_in(&gpu.device, DEPTH_FORMAT, wgpu::TextureViewDimension::D2),
            no_surfaces: stand_in(&gpu.device, PREPASS_FORMAT, wgpu::TextureViewDimension::D2),
            ready: Vec::new(),
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, frame: &Frame, resident: &mut Resident) {
        self.ready.clear();
        for effect in frame.effects() {
            if let Found::Good(shader) = self.shaders.get(gpu, frame, effect.shader, false)
                && let Some(filled) = shader.variables.fill(gpu, frame, resident, &effect.params, None)
            {
                self.ready.push((shader, filled, effect.stage));
            }
        }
    }

    /// For the stage with this index. Those of the whole picture read the first on the screen.
    pub fn reads(&self, stage: usize, is_first: bool) -> Reads {
        let readers = self.ready.iter().filter(|(.., own)| own.map_or(is_first, |own| own == stage));
        readers.fold(Reads::default(), |all, (shader, ..)| Reads {
            depth: all.depth || shader.reads.depth,
            surfaces: all.surfaces || shader.reads.surfaces,
        })
    }

    /// Runs those of the stage with this index over its light.
    pub fn run_on_stage(
        &self,
        recorder: &mut Recorder,
        frame: &Frame,
        targets: &mut Targets,
        (stage, lit): (usize, &mut Lit),
    ) {
        for (shader, params, _) in self.ready.iter().filter(|(.., own)| *own == Some(stage)) {
            lit.resolve(recorder, targets);
            let source = lit.advance(recorder.gpu, targets);
            self.draw(recorder, frame, (shader, params), Some((lit, UVec2::ZERO)), [&source, &lit.light]);
        }
    }

    /// Runs the others, and gives the picture as the last of them leaves it.
    pub fn run(
        &self,
        recorder: &mut Recorder,
        frame: &Frame,
        targets: &mut Targets,
        stage: Option<&Lit>,
        mut picture: wgpu::TextureView,
    ) -> wgpu::TextureView {
        for (index, (shader, params, _)) in self.ready.iter().filter(|(.., own)| own.is_none()).enumerate() {
            let target = targets.view(recorder.gpu, TargetId::Effect(index % 2 == 1), frame.view.size);
            self.draw(
                recorder,
                frame,
                (shader, params),
                stage.map(|lit| (lit, lit.origin)),
                [&picture, &target],
            );
            picture = target;
        }
        picture
    }

    /// The `stage` comes with its top left corner in the source.
    fn draw(
        &self,
        recorder: &mut Recorder,
        frame: &Frame,
        (shader, params): (&EffectShader, &wgpu::BindGroup),
        stage: Option<(&Lit, UVec2)>,
        [source, target]: [&wgpu::TextureView; 2],
    ) {
        let (gpu, lit) = (recorder.gpu, stage.map(|(lit, _)| lit));
        let [view, smooth, repeating] = bind_basics(gpu, frame, size_of_view(target));
        let depth = lit.and_then(|lit| lit.solid_depth.as_ref()).unwrap_or(&self.no_depth);
        let surfaces = lit.and_then(|lit| lit.surfaces.as_ref()).unwrap_or(&self.no_surfaces);
        let lens = stage.map_or(Vec4::Z, |(lit, corner)| Vec4::from((corner.as_vec2(), lit.depth_terms)));
        let size = lit.map_or(UVec2::ONE, Lit::size).as_vec2();
        let lens = gpu.uniform("first stages", &[lens, Vec4::from((size, Vec2::ZERO))]);
        let bound = [view, smooth, repeating, source.into(), depth.into(), (&lens).into(), surfaces.into()];
        let mut pass = recorder.render("effects", &[Some(attach(target, NOTHING))], None);
        pass.set_pipeline(&shader.pipeline);
        pass.set_bind_group(0, &gpu.bind(&self.layout, &bound), &[]);
        pass.set_bind_group(1, params, &[]);
        pass.draw(0..3, 0..1);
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
        reads: Reads {
            depth: words.has("distance_at"),
            surfaces: ["normal_at", "motion_at"].iter().any(|name| words.has(name) && !words.declares(name)),
        },
        variables,
    })
}
