//! Lays the stage over what is behind it, fitted to the screen's range.

use std::collections::BTreeMap;

use fusee_scene::ToneMap;
use wgpu::BindingResource::TextureView;

use crate::{
    gpu::Gpu,
    pipeline::{self, Attachments, Shader, TEXTURE, Variant},
    targets::{Derived, Target, Targets},
};

pub struct ToneMapPass {
    layout: wgpu::BindGroupLayout,
    shader: Shader,
    pipelines: BTreeMap<(ToneMap, Attachments, bool), wgpu::RenderPipeline>,
    group: Derived<[wgpu::TextureView; 2], wgpu::BindGroup>,
}

impl ToneMapPass {
    pub fn new(gpu: &Gpu, samples: u32) -> Self {
        let layout = pipeline::group_layout(
            gpu,
            wgpu::ShaderStages::FRAGMENT,
            &[pipeline::texture(samples > 1), TEXTURE],
        );
        let kind = if samples > 1 { "texture_multisampled_2d" } else { "texture_2d" };
        let prelude = format!("alias StageTexture = {kind}<f32>; const SAMPLES = {samples};");
        let shader = Shader::new(gpu, "tone map", &[&prelude, include_str!("tone_map.wgsl")], &[&layout]);
        Self { layout, shader, pipelines: BTreeMap::new(), group: Derived::default() }
    }

    /// `stand_in` is bound, and never read, if nothing on the stage glows.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        targets: &mut Targets,
        (tone_map, attachments, stage_glows): (ToneMap, Attachments, bool),
        stand_in: &wgpu::TextureView,
    ) {
        let glow = if stage_glows { targets.get(gpu, Target::StageGlow) } else { stand_in.clone() };
        let views = [targets.get(gpu, Target::Stage), glow];
        let group =
            self.group.get(views, |views| pipeline::group(gpu, &self.layout, views.iter().map(TextureView)));
        let pipeline = self.pipelines.entry((tone_map, attachments, stage_glows)).or_insert_with(|| {
            let constants = &[("TONE_MAP", f64::from(tone_map as u8)), ("GLOWS", f64::from(stage_glows))];
            let variant =
                Variant::full_screen("fragment", Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING));
            self.shader.render(gpu, attachments, Variant { constants, ..variant })
        });
        pipeline::draw_full_screen(pass, pipeline, group);
    }
}
