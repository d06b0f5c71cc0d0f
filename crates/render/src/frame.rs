//! The passes of a frame, in order.

use std::collections::BTreeMap;

use fusee_base::Result;
use fusee_draw::{
    Frame,
    lists::{Depth, StageLists, Work},
};
use fusee_math::UVec2;
use wgpu::DeviceType;

use crate::{
    canvas::CanvasPass,
    counts::FrameCounts,
    device::{
        gpu::Gpu,
        pipeline::{Attachments, Format},
        recording::{NOTHING, Recorder, attach, attach_resolving, draw_full_screen, leave_uncleared},
        submitter::Recorded,
        targets::TargetId,
    },
    options::{RenderOptions, Tuning},
    passes::{
        bloom::BloomPass, compute::ComputePass, copy::CopyPass, effects::EffectsPass, tone_map::ToneMapPass,
    },
    raw::{Raw, WorkHook},
    stage::{StagePainter, shared::Shared},
    view::{
        request::{Lit, StageRequest, ViewId},
        scaling::Scaler,
    },
};

/// The one count besides 1 that every WebGPU device has.
const MSAA_SAMPLES: u32 = 4;
const OVER_STAGE: Depth = Depth::Canvas(0);
const OVER_BLOOM: Depth = Depth::Overlay(i32::MIN);

/// How much of a frame to draw.
#[derive(Clone, Copy, PartialEq)]
pub enum Take {
    Whole,
    /// The whole, as if no frame had come before it.
    First,
    /// The screen again, for TAA to settle. A game's compute shaders and images have had their turn.
    Again,
}

/// All that belongs to one device.
pub struct Painter {
    pub gpu: Gpu,
    passes: Passes,
    scaler: Scaler,
}

/// Each is made when a frame first needs it.
struct Passes {
    shared: Shared,
    compute: Option<ComputePass>,
    stage: Option<StagePainter>,
    tone_map: BTreeMap<u32, ToneMapPass>,
    canvas: Option<CanvasPass>,
    bloom: Option<BloomPass>,
    effects: Option<EffectsPass>,
    on_screen: Vec<Lit>,
}

impl Painter {
    pub fn new(gpu: Gpu) -> Self {
        let passes = Passes {
            shared: Shared::new(&gpu),
            compute: None,
            stage: None,
            tone_map: BTreeMap::new(),
            canvas: None,
            bloom: None,
            effects: None,
            on_screen: Vec::new(),
        };
        Self { gpu, passes, scaler: Scaler::default() }
    }

    pub fn counts(&self) -> FrameCounts {
        self.passes.shared.gpu_counts.added_to(self.passes.shared.counts)
    }

    /// Even a frame that failed must be submitted, since what was filtered or computed so far is kept.
    pub fn paint(
        &mut self,
        frame: &Frame,
        output: &wgpu::TextureView,
        options: &RenderOptions,
        take: Take,
    ) -> (Recorded, Result) {
        let _span = tracing::info_span!("render").entered();
        let Self { gpu, passes, scaler } = self;
        gpu.pipeline_cache.open(&gpu.adapter, &gpu.device, frame.assets.cache());
        gpu.begin_frame(frame.waits_for_assets, options.time_passes || options.frame_rate > 0);
        let mut tuning = Tuning::new(options, gpu.kind);
        if options.frame_rate > 0 && take == Take::Whole {
            // With no timestamps there is only the time between frames, which a display may have held back.
            tuning.scale *=
                scaler.follow(gpu.timer.total().unwrap_or(750.0 * frame.elapsed), options.frame_rate);
        }
        passes.shared.targets.begin_frame(if tuning.msaa && !tuning.taa { MSAA_SAMPLES } else { 1 });
        let keeps_blocks = options.compressed_textures.unwrap_or(gpu.kind != DeviceType::Cpu);
        passes.shared.resident.begin_frame(gpu, &frame.assets, keeps_blocks);
        passes.shared.counts = FrameCounts { scale: tuning.scale, ..FrameCounts::default() };
        let mut recorder = Recorder { gpu, encoder: gpu.device.create_command_encoder(&Default::default()) };

        if let Some(stage) = passes.stage.as_mut().filter(|_| take == Take::First) {
            stage.forget();
        }
        if take != Take::Again {
            passes.run_work(&mut recorder, frame);
        }
        let painted = passes
            .paint_stages(&mut recorder, frame, &tuning, take)
            .and_then(|()| passes.compose(&mut recorder, frame, output, &tuning));

        passes.shared.gpu_counts.end_frame(&mut recorder);
        gpu.timer.end_frame(&mut recorder.encoder);
        let uploads = gpu.scratch.borrow_mut().belt.end_frame();
        gpu.groups.borrow_mut().end_frame();
        let of_stages = passes.stage.as_mut().map_or(0, StagePainter::end_frame);
        let Shared { counts, resident, .. } = &mut passes.shared;
        (counts.resident_bytes, counts.stalls, counts.is_compiling) = (
            resident.end_frame(&frame.assets) + of_stages,
            gpu.compiler.stalls.get(),
            gpu.compiler.is_busy(),
        );
        let (queue, loss) = (gpu.queue.clone(), gpu.loss.clone());
        (Recorded { queue, loss, uploads, encoder: recorder.encoder, screen: None }, painted)
    }
}

impl Passes {
    fn run_work(&mut self, recorder: &mut Recorder, frame: &Frame) {
        let (gpu, Shared { resident, kept, copy, .. }) = (recorder.gpu, &mut self.shared);
        for work in frame.work() {
            match work {
                Work::Compute(dispatch) => {
                    let copy = copy.get_or_insert_with(|| CopyPass::new(gpu));
                    self.compute
                        .get_or_insert_with(|| ComputePass::new(gpu))
                        .run(recorder, frame, resident, copy, dispatch);
                }
                Work::Raw(hook) => {
                    let raw = &mut Raw::new(gpu, frame, resident, kept);
                    hook.downcast_ref::<WorkHook>().inspect(|hook| hook(raw, &mut recorder.encoder));
                }
            }
        }
    }

    /// Those on images first, so that the screen shows this frame's.
    fn paint_stages(
        &mut self,
        recorder: &mut Recorder,
        frame: &Frame,
        options: &Tuning,
        take: Take,
    ) -> Result {
        let (gpu, resident) = (recorder.gpu, &mut self.shared.resident);
        let on_images = frame.stages().iter().filter(|_| take != Take::Again).filter_map(|lists| {
            Some((lists, lists.target?.id(), resident.images.live(gpu, frame, lists.target?)))
        });
        let on_images: Vec<_> = on_images.collect();
        resident.follow_images();
        let has_effects = !frame.effects().is_empty();
        let reads_depth = has_effects
            && self.effects.get_or_insert_with(|| EffectsPass::new(gpu)).prepare(gpu, frame, resident);

        let request = |lists, id, size| StageRequest {
            frame,
            options,
            lists,
            id,
            origin: UVec2::ZERO,
            size,
            may_glow: false,
            keeps_depth: false,
        };
        for (lists, id, image) in on_images {
            let lit = self.paint_stage(recorder, &request(lists, ViewId::Image(id), image.size()))?;
            let attachments = Attachments { format: Format::Light, samples: 1, glow: false };
            let mut pass =
                recorder.render("stage to image", &[Some(attach(&image.slices[0], NOTHING))], None);
            self.tone_map(gpu).draw(
                gpu,
                &mut pass,
                attachments,
                &lit,
                (frame.look.tone_map, None),
                image.size(),
            );
            drop(pass);
            self.shared.copy(gpu).make_mipmaps(recorder, &image);
        }
        self.on_screen.clear();
        for lists in frame.stages().iter().filter(|lists: &&StageLists| lists.target.is_none()) {
            let (area, slot) = (lists.camera.area(frame.view), self.on_screen.len());
            if area.size().min_element() >= 1.0 {
                let (origin, may_glow) = (area.min.as_uvec2(), options.bloom && frame.look.bloom > 0.0);
                let request = StageRequest {
                    origin,
                    may_glow,
                    keeps_depth: reads_depth && slot == 0,
                    ..request(lists, ViewId::Screen(slot), area.size().as_uvec2())
                };
                let lit = self.paint_stage(recorder, &request)?;
                self.on_screen.push(lit);
            }
        }
        Ok(())
    }

    fn paint_stage(&mut self, recorder: &mut Recorder, request: &StageRequest) -> Result<Lit> {
        let stage = self.stage.get_or_insert_with(|| StagePainter::new(recorder.gpu, &self.shared.resident));
        stage.paint(recorder, &mut self.shared, request)
    }

    /// Lays the canvas, the stages, the bloom, the effects and the overlay over each other.
    fn compose(
        &mut self,
        recorder: &mut Recorder,
        frame: &Frame,
        output: &wgpu::TextureView,
        options: &Tuning,
    ) -> Result {
        let (gpu, size, targets) = (recorder.gpu, frame.view.size, &mut self.shared.targets);
        let (format, stand_in) = match output.texture().format() {
            wgpu::TextureFormat::Rgba8UnormSrgb => (Format::Rgba, None),
            wgpu::TextureFormat::Bgra8UnormSrgb => (Format::Bgra, None),
            _ => (Format::Rgba, Some(targets.view(gpu, TargetId::Display, size))),
        };
        let display = stand_in.as_ref().unwrap_or(output);
        let for_effects =
            (!frame.effects().is_empty()).then(|| targets.view(gpu, TargetId::Picture(format), size));
        let picture = for_effects.as_ref().unwrap_or(display);
        // A picture of nothing but stages has no edges that TAA has left to smooth.
        let is_smooth = options.taa && !self.on_screen.is_empty() && frame.canvas_lists().runs.is_empty();
        let samples = if options.msaa && !is_smooth { MSAA_SAMPLES } else { 1 };
        let multisampled =
            (samples > 1).then(|| targets.view(gpu, TargetId::MultisampledDisplay(format, samples), size));
        let may_bloom = options.bloom && frame.look.bloom > 0.0;
        let blooms =
            may_bloom && frame.canvas_lists().glows || self.on_screen.iter().any(|lit| lit.glow.is_some());
        let glow = blooms.then(|| {
            (
                (samples > 1).then(|| targets.view(gpu, TargetId::MultisampledGlow(samples), size)),
                targets.view(gpu, TargetId::Glow, size),
            )
        });
        let plain = Attachments { format, samples, glow: false };
        let attachments = Attachments { glow: blooms, ..plain };
        if !frame.canvas_lists().runs.is_empty() {
            let canvas = self.canvas.get_or_insert_with(|| CanvasPass::new(gpu));
            canvas.prepare(gpu, frame, &mut self.shared.resident.images)?;
            self.shared.counts.draws += canvas.paint_maps(recorder, &mut self.shared.targets, frame)?;
        }

        let [r, g, b, a] = frame.background.times(frame.background.a).to_array().map(f64::from);
        let background = Some(wgpu::Color { r, g, b, a });
        let mut color = match &multisampled {
            Some(samples) if blooms => attach(samples, background),
            _ => attach_resolving(multisampled.as_ref(), picture, background),
        };
        let mut glow =
            glow.as_ref().map(|(samples, target)| attach_resolving(samples.as_ref(), target, NOTHING));
        let is_covered = self.on_screen.first().is_some_and(|first| first.size() == size)
            && frame.canvas_lists().runs.iter().all(|run| run.depth >= OVER_STAGE);
        if is_covered {
            [&mut color].into_iter().chain(&mut glow).for_each(leave_uncleared);
        }
        let mut pass = recorder.render("canvas", &[Some(color), glow], None);
        self.draw_canvas(gpu, &mut pass, frame, attachments, ..OVER_STAGE);
        for (index, lit) in self.on_screen.iter().enumerate() {
            let behind = (is_covered && index == 0).then_some(frame.background);
            let samples = self.shared.targets.samples;
            let tone_map = self.tone_map.entry(samples).or_insert_with(|| ToneMapPass::new(gpu, samples));
            tone_map.draw(gpu, &mut pass, attachments, lit, (frame.look.tone_map, behind), size);
        }
        self.draw_canvas(gpu, &mut pass, frame, attachments, OVER_STAGE..OVER_BLOOM);

        if blooms {
            drop(pass);
            let bloom = self.bloom.get_or_insert_with(|| BloomPass::new(gpu));
            let blurred = bloom.blur(recorder, &mut self.shared.targets, size, frame.look.bloom);
            pass = recorder.render(
                "overlay",
                &[Some(attach_resolving(multisampled.as_ref(), picture, None))],
                None,
            );
            draw_full_screen(gpu, &mut pass, bloom.adding(gpu, plain), &blurred);
        }
        if let (Some(picture), Some(effects)) = (for_effects.clone(), &self.effects) {
            drop(pass);
            let changed =
                effects.run(recorder, frame, &mut self.shared.targets, self.on_screen.first(), picture);
            pass = recorder.render(
                "overlay",
                &[Some(attach_resolving(multisampled.as_ref(), display, NOTHING))],
                None,
            );
            self.shared.copy(gpu).draw(gpu, &mut pass, plain, &changed);
        }
        self.draw_canvas(gpu, &mut pass, frame, plain, OVER_BLOOM..);
        drop(pass);

        if let Some(picture) = &stand_in {
            self.shared.copy(gpu).encode(recorder, picture, output);
        }
        if !frame.waits_for_assets {
            self.warm_up(gpu, plain, may_bloom);
        }
        Ok(())
    }

    fn draw_canvas(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        frame: &Frame,
        attachments: Attachments,
        layers: impl std::ops::RangeBounds<Depth>,
    ) {
        if let Some(canvas) = self.canvas.as_mut().filter(|_| !frame.canvas_lists().runs.is_empty()) {
            self.shared.counts.draws += canvas.draw(gpu, pass, frame, attachments, layers);
        }
    }

    fn tone_map(&mut self, gpu: &Gpu) -> &mut ToneMapPass {
        let samples = self.shared.targets.samples;
        self.tone_map.entry(samples).or_insert_with(|| ToneMapPass::new(gpu, samples))
    }

    /// Starts compiling the passes that something new may call for, such as the first thing that glows.
    fn warm_up(&mut self, gpu: &Gpu, plain: Attachments, may_bloom: bool) {
        let glowing = Attachments { glow: may_bloom, ..plain };
        if let Some(stage) = &mut self.stage {
            stage.warm_up(gpu, self.shared.targets.samples);
            self.shared.copy(gpu);
            for attachments in [plain, glowing] {
                [true, false]
                    .into_iter()
                    .for_each(|blends| _ = self.tone_map(gpu).pipeline(gpu, attachments, blends));
            }
        }
        if let Some(canvas) = &mut self.canvas {
            [plain, glowing].into_iter().for_each(|attachments| canvas.warm_up(gpu, attachments));
        }
        if may_bloom && (self.stage.is_some() || self.canvas.is_some()) {
            self.bloom.get_or_insert_with(|| BloomPass::new(gpu)).adding(gpu, plain);
        }
    }
}
