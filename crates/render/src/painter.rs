//! The passes of a frame, in order.

use std::collections::BTreeMap;

use fusee_base::Result;
use fusee_scene::{Frame, lists::Depth};

use crate::{
    RenderOptions,
    gpu::Gpu,
    passes::{
        bloom::BloomPass, canvas::CanvasPass, cull::CullPass, encode::EncodePass, stage::StagePass,
        stage_queue::StageQueue, tone_map::ToneMapPass,
    },
    pipeline::{self, Attachments, Format},
    resident::Resident,
    targets::{Target, Targets},
};

/// The one count besides 1 that every WebGPU device has.
const MSAA_SAMPLES: u32 = 4;
const OVER_STAGE: Depth = Depth::Canvas(0);
const OVER_BLOOM: Depth = Depth::Overlay(i32::MIN);

/// How much work the last frame was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameCounts {
    /// Draw calls for sprites, shapes, text and meshes.
    pub draws: usize,
    /// Copies of meshes that were in view, not counting sceneries.
    pub instances: usize,
    /// Bytes of images, meshes and sceneries on the GPU.
    pub resident_bytes: u64,
}

/// All that belongs to one device. Each pass is made when a frame first needs it.
pub struct Painter {
    pub gpu: Gpu,
    pub counts: FrameCounts,
    resident: Resident,
    targets: Targets,
    queue: StageQueue,
    cull: Option<CullPass>,
    stage: Option<StagePass>,
    tone_map: BTreeMap<u32, ToneMapPass>,
    canvas: Option<CanvasPass>,
    bloom: Option<BloomPass>,
    encode: Option<EncodePass>,
}

impl Painter {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            resident: Resident::new(&gpu),
            gpu,
            counts: FrameCounts::default(),
            targets: Targets::default(),
            queue: StageQueue::default(),
            cull: None,
            stage: None,
            tone_map: BTreeMap::new(),
            canvas: None,
            bloom: None,
            encode: None,
        }
    }

    pub fn paint(
        &mut self,
        frame: &Frame,
        output: &wgpu::TextureView,
        options: &RenderOptions,
    ) -> Result<wgpu::SubmissionIndex> {
        let _span = tracing::info_span!("render").entered();
        let Self { gpu, resident, targets, queue, .. } = self;
        targets.fit(frame.view.size, if options.msaa { MSAA_SAMPLES } else { 1 });
        queue.fill(gpu, frame, resident);
        let has_canvas = !frame.canvas_lists().runs.is_empty();
        let mut canvas = has_canvas.then(|| self.canvas.get_or_insert_with(|| CanvasPass::new(gpu)));
        canvas.iter_mut().try_for_each(|canvas| canvas.prepare(gpu, frame, &mut resident.images))?;

        let may_bloom = options.bloom && frame.look.bloom > 0.0;
        let stage_glows = may_bloom && queue.glows();
        let blooms = stage_glows || may_bloom && frame.canvas_lists().glows;
        let (format, stand_in) = match output.texture().format() {
            wgpu::TextureFormat::Rgba8UnormSrgb => (Format::Rgba, None),
            wgpu::TextureFormat::Bgra8UnormSrgb => (Format::Bgra, None),
            _ => (Format::Rgba, Some(targets.get(gpu, Target::Display))),
        };
        let display = stand_in.as_ref().unwrap_or(output);
        let multisampled = targets.multisampled(gpu, Target::MultisampledDisplay(format));
        let mut attachments = Attachments { format, samples: targets.samples, glow: blooms };
        let mut draws = queue.draws.len();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());

        gpu.timer.begin_frame(gpu, options.time_passes);
        if !queue.pages.is_empty() {
            let cull = self.cull.get_or_insert_with(|| CullPass::new(gpu, &resident.sceneries));
            cull.run(gpu, &mut encoder, frame, &queue.pages);
        }
        if !queue.draws.is_empty() {
            let stage = self.stage.get_or_insert_with(|| StagePass::new(gpu, resident));
            stage.run(gpu, &mut encoder, frame, queue, targets, stage_glows)?;
        }

        let glow = blooms
            .then(|| (targets.multisampled(gpu, Target::MultisampledGlow), targets.get(gpu, Target::Glow)));
        let mut pass = {
            let [r, g, b, a] = frame.background.times(frame.background.a).to_array().map(f64::from);
            let background = Some(wgpu::Color { r, g, b, a });
            let color = match &multisampled {
                Some(samples) if blooms => pipeline::attach(samples, background),
                _ => pipeline::attach_resolving(multisampled.as_ref(), display, background),
            };
            let dark = Some(wgpu::Color::TRANSPARENT);
            let glow = glow
                .as_ref()
                .map(|(samples, target)| pipeline::attach_resolving(samples.as_ref(), target, dark));
            pipeline::begin(gpu, &mut encoder, "canvas", color, glow, None)
        };
        draws +=
            canvas.as_mut().map_or(0, |canvas| canvas.draw(gpu, &mut pass, frame, attachments, ..OVER_STAGE));
        if !queue.draws.is_empty() {
            let tone_map = self
                .tone_map
                .entry(targets.samples)
                .or_insert_with(|| ToneMapPass::new(gpu, targets.samples));
            tone_map.draw(
                gpu,
                &mut pass,
                targets,
                (frame.look.tone_map, attachments, stage_glows),
                &resident.images.clear,
            );
        }
        draws += canvas
            .as_mut()
            .map_or(0, |canvas| canvas.draw(gpu, &mut pass, frame, attachments, OVER_STAGE..OVER_BLOOM));

        if let Some((_, glow)) = glow {
            drop(pass);
            let bloom = self.bloom.get_or_insert_with(|| BloomPass::new(gpu));
            let blurred = bloom.blur(gpu, &mut encoder, glow, frame.look.bloom);
            attachments.glow = false;
            let color = pipeline::attach_resolving(multisampled.as_ref(), display, None);
            pass = pipeline::begin(gpu, &mut encoder, "overlay", color, None, None);
            bloom.add(gpu, &mut pass, attachments, &blurred);
        }
        draws += canvas.map_or(0, |canvas| canvas.draw(gpu, &mut pass, frame, attachments, OVER_BLOOM..));
        drop(pass);

        if let Some(picture) = stand_in {
            self.encode.get_or_insert_with(|| EncodePass::new(gpu)).run(gpu, &mut encoder, picture, output);
        }
        gpu.timer.end_frame(&mut encoder);
        let submission = gpu.queue.submit([encoder.finish()]);
        self.counts =
            FrameCounts { draws, instances: queue.instances.len(), resident_bytes: resident.end_frame() };
        gpu.check().map(|()| submission)
    }
}
