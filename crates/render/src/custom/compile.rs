//! From a game's WGSL to a module, or to an error that names the file, the line and the cause.

use std::{error::Error, iter};

use fusee_assets::Shader;
use fusee_base::Result;
use naga::{
    Span,
    valid::{Capabilities, ValidationFlags, Validator},
};

use super::{source::Words, variables::Variables};
use crate::device::{
    adapter::wait,
    pipeline::{COMMON, pipeline_layout},
};

/// What one kind of shader is compiled with.
#[derive(Clone)]
pub struct Template {
    pub device: wgpu::Device,
    pub source: String,
    /// The names in `source` that a game's shader cannot take for itself.
    pub fixed: &'static [&'static str],
    /// The engine's groups. The game's variables follow in one more.
    pub groups: Vec<wgpu::BindGroupLayout>,
    pub stages: wgpu::ShaderStages,
}

pub struct Compiled {
    pub module: wgpu::ShaderModule,
    pub layout: wgpu::PipelineLayout,
    pub variables: Variables,
}

impl Template {
    /// `make` turns the module into what is kept. What the device refuses on the way is an error too.
    pub fn compile<T>(
        &self,
        shader: &Shader,
        words: &Words,
        make: impl FnOnce(Compiled) -> T,
    ) -> Result<T, String> {
        // The game's comes first, so that its lines keep their numbers.
        let source =
            format!("{}\n{}", shader.source, words.make_way(&(self.source.clone() + COMMON), self.fixed));
        let mut module = naga::front::wgsl::parse_str(&source).map_err(|error| {
            // After an open bracket, the parser trips over the engine's part. Alone, it trips over the end.
            let is_the_games =
                error.location(&source).is_some_and(|at| (at.offset as usize) < shader.source.len());
            let alone = naga::front::wgsl::parse_str(&shader.source).err();
            let error = alone
                .filter(|alone| !is_the_games && alone.message().starts_with("expected"))
                .unwrap_or(error);
            let cause = iter::once(error.message()).chain(error.notes()).collect::<Vec<_>>().join("; ");
            locate(shader, error.labels().map(|(span, _)| span), &cause)
        })?;
        let declared =
            Variables::number(&mut module, shader.source.len(), self.groups.len() as u32, self.stages)
                .map_err(|(span, cause)| locate(shader, [span], &cause))?;
        let info = Validator::new(
            ValidationFlags::all(),
            Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32,
        )
        .validate(&module)
        .map_err(|error| {
            let causes = iter::successors(Some(error.as_inner() as &dyn Error), |cause| (*cause).source());
            let cause = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
            // The last span is the narrowest.
            locate(shader, error.spans().map(|(span, _)| *span).collect::<Vec<_>>().into_iter().rev(), &cause)
        })?;

        // A browser would answer too late, so there a refusal ends the game with its reason.
        let filters = [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::Validation];
        let scopes = filters
            .map(|filter| (!cfg!(target_family = "wasm")).then(|| self.device.push_error_scope(filter)));
        let source = cfg_select! {
            target_family = "wasm" => {{
                let text = naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty());
                wgpu::ShaderSource::Wgsl((crate::device::pipeline::DIRECTIVES.to_owned() + &text.map_err(|error| format!("{}: {error}", shader.name))?).into())
            }}
            _ => { wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module.clone())) }
        };
        let variables = Variables::new(&self.device, &shader.name, module, info, declared, self.stages);
        let made = make(Compiled {
            module: self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            layout: pipeline_layout(&self.device, self.groups.iter().chain([&variables.layout])),
            variables,
        });
        let refusals: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| wait(scope?.pop()).ok()?).collect();
        refusals.first().map_or(Ok(made), |refusal| {
            let cause = refusal.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
            Err(format!("{}: the GPU refuses it: {cause}", shader.name))
        })
    }
}

/// The message for the first of the spans that lies in the game's own source.
fn locate(shader: &Shader, spans: impl IntoIterator<Item = Span>, cause: &str) -> String {
    let Shader { name, source } = shader;
    let start = spans
        .into_iter()
        .filter_map(|span| Some(span.to_range()?.start))
        .find(|&start| start <= source.len());
    let Some((before, after)) = start.and_then(|start| source.split_at_checked(start)) else {
        let last_line = source.lines().count();
        return format!(
            "{name}:{last_line}: {cause} (check the signatures that the engine calls, and that no name hides a built-in)"
        );
    };
    let lead = before.rsplit('\n').next().unwrap_or_default();
    let (line, column) = (before.matches('\n').count() + 1, lead.chars().count() + 1);
    let text: String =
        lead.chars().chain(after.lines().next().unwrap_or_default().chars()).take(160).collect();
    format!("{name}:{line}:{column}: {cause}\n    {}", text.trim())
}
