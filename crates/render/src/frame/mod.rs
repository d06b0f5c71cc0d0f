//! The passes of a frame, in order.

mod composing;

use std::collections::BTreeMap;

use fusee_base::Result;
use fusee_draw::{Frame, lists::Work};
use fusee_math::UVec2;
use wgpu::DeviceType;

use self::composing::tone_map_for;
use crate::{
    canvas::CanvasPass,
    counts::FrameCounts,
    device::{
        gpu::Gpu,
        pipeline::{Attachments, Format},
        recording::{NOTHING, Recorder, attach},
        submitter::Recorded,
    },
    options::{RenderOptions, Tuning},
    passes::{
        bloom::BloomPass,
        compute::ComputePass,
        copy::CopyPass,
        effects::{EffectsPass, Reads},
        grading::GradingPass,
        tone_map::ToneMapPass,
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

/// How much of a frame to draw.
#[derive(Clone, Copy, PartialEq)]
pub enum Take {
    Whole,
    /// The whole, as if no frame had come before it.
    First,
    /// The screen again, for TAA and global illumination to settle. A game's compute shaders and images have had their turn.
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
    grading: Option<GradingPass>,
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
            grading: None,
            on_screen: Vec::new(),
        };
        Self { gpu, passes, scaler: Scaler::default() }
    }

    pub fn counts(&self) -> FrameCounts {
        self.passes.shared.gpu_counts.added_to(self.passes.shared.counts)
    }

    /// Whether the last frame had global illumination on the screen.
    pub fn has_traced(&self) -> bool {
        self.passes.stage.as_ref().is_some_and(StagePainter::has_traced)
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
        let on_images =
            frame.stages().iter().enumerate().filter(|_| take != Take::Again).filter_map(|(index, lists)| {
                Some((index, lists.target?.id(), resident.images.live(gpu, frame, lists.target?)))
            });
        let on_images: Vec<_> = on_images.collect();
        resident.follow_images();
        if !frame.effects().is_empty() {
            self.effects.get_or_insert_with(|| EffectsPass::new(gpu));
        }
        self.effects.iter_mut().for_each(|effects| effects.prepare(gpu, frame, resident));

        let request = |index: usize, id, size| StageRequest {
            frame,
            options,
            lists: &frame.stages()[index],
            id,
            origin: UVec2::ZERO,
            size,
            may_glow: false,
            keeps_depth: false,
            keeps_surfaces: false,
            is_settling: take != Take::Whole,
        };
        for (index, id, image) in on_images {
            let lit = self.paint_stage(recorder, index, request(index, ViewId::Image(id), image.size()))?;
            let attachments = Attachments { format: Format::Light, samples: 1, glow: false };
            let mut pass =
                recorder.render("stage to image", &[Some(attach(&image.slices[0], NOTHING))], None);
            tone_map_for(&mut self.tone_map, gpu, lit.samples()).draw(
                gpu,
                &mut pass,
                attachments,
                &lit,
                (&frame.look, None),
                image.size(),
            );
            drop(pass);
            self.shared.copy(gpu).make_mipmaps(recorder, &image);
        }
        self.on_screen.clear();
        for (index, lists) in frame.stages().iter().enumerate().filter(|(_, lists)| lists.target.is_none()) {
            let (area, slot) = (lists.camera.area(frame.view), self.on_screen.len());
            if area.size().min_element() >= 1.0 {
                let (origin, may_glow) = (area.min.as_uvec2(), options.bloom && frame.look.bloom > 0.0);
                let request = StageRequest {
                    origin,
                    may_glow,
                    ..request(index, ViewId::Screen(slot), area.size().as_uvec2())
                };
                let lit = self.paint_stage(recorder, index, request)?;
                self.on_screen.push(lit);
            }
        }
        Ok(())
    }

    /// Draws the frame's stage with this index, and runs its effects.
    fn paint_stage(&mut self, recorder: &mut Recorder, index: usize, request: StageRequest) -> Result<Lit> {
        let reads = self
            .effects
            .as_ref()
            .map_or(Reads::default(), |effects| effects.reads(index, request.id == ViewId::Screen(0)));
        let request = StageRequest { keeps_depth: reads.depth, keeps_surfaces: reads.surfaces, ..request };
        let stage = self.stage.get_or_insert_with(|| StagePainter::new(recorder.gpu, &self.shared.resident));
        let mut lit = stage.paint(recorder, &mut self.shared, &request)?;
        if let Some(effects) = &self.effects {
            effects.run_on_stage(recorder, request.frame, &mut self.shared.targets, (index, &mut lit));
        }
        Ok(lit)
    }
}
