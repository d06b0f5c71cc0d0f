//! The passes that put a frame's picture together, once its stages are drawn.

use std::collections::BTreeMap;

use fusee_base::Result;
use fusee_draw::{Frame, lists::Depth};

use super::{MSAA_SAMPLES, Passes};
use crate::{
    canvas::CanvasPass,
    device::{
        gpu::Gpu,
        pipeline::{Attachments, Format},
        recording::{NOTHING, Recorder, attach, attach_resolving, draw_full_screen, leave_uncleared},
        targets::TargetId,
    },
    options::Tuning,
    passes::{
        bloom::BloomPass,
        grading::{GradingPass, is_graded},
        tone_map::{Replacing, ToneMapPass},
    },
};

const OVER_STAGE: Depth = Depth::Canvas(0);
const OVER_BLOOM: Depth = Depth::Overlay(i32::MIN);

impl Passes {
    /// Lays the canvas, the stages, the bloom, the effects, the grading and the overlay over each other.
    pub(super) fn compose(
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
        let is_changed =
            is_graded(&frame.look) || frame.effects().iter().any(|effect| effect.stage.is_none());
        let for_effects = is_changed.then(|| targets.view(gpu, TargetId::Picture(format), size));
        let picture = for_effects.as_ref().unwrap_or(display);
        // A picture of nothing but stages has no edges that TAA has left to smooth.
        let is_smooth = options.taa && !self.on_screen.is_empty() && frame.canvas_lists().runs.is_empty();
        let samples = if options.msaa && !is_smooth { MSAA_SAMPLES } else { 1 };
        let multisampled =
            (samples > 1).then(|| targets.view(gpu, TargetId::MultisampledDisplay(format, samples), size));
        let may_bloom = options.bloom && frame.look.bloom > 0.0;
        let has_threshold = frame.look.bloom_threshold.is_some() && !self.on_screen.is_empty();
        let blooms = may_bloom && (has_threshold || frame.canvas_lists().glows)
            || self.on_screen.iter().any(|lit| lit.glow.is_some());
        let is_covered = self.on_screen.first().is_some_and(|first| first.size() == size)
            && frame.canvas_lists().runs.iter().all(|run| run.depth >= OVER_STAGE);
        // If nothing but one stage can glow, its tone map adds the bloom, which saves two passes over every pixel.
        let is_alone = is_covered && frame.canvas_lists().runs.iter().all(|run| run.depth >= OVER_BLOOM);
        let own_bloom = match &self.on_screen[..] {
            [lit] if blooms && is_alone && lit.samples() == 1 => {
                let level = BloomPass::level(gpu, targets, size, 1);
                tone_map_for(&mut self.tone_map, gpu, 1).halve_glow(recorder, lit, &frame.look, &level);
                self.bloom.get_or_insert_with(|| BloomPass::new(gpu)).spread(recorder, targets, size);
                Some(level)
            }
            _ => None,
        };
        let blooms = blooms && own_bloom.is_none();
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
        if is_covered {
            [&mut color].into_iter().chain(&mut glow).for_each(leave_uncleared);
        }
        let mut pass = recorder.render("canvas", &[Some(color), glow], None);
        self.draw_canvas(gpu, &mut pass, frame, attachments, ..OVER_STAGE);
        for (index, lit) in self.on_screen.iter().enumerate() {
            let replacing = Replacing { behind: frame.background, bloom: own_bloom.as_ref() };
            tone_map_for(&mut self.tone_map, gpu, lit.samples()).draw(
                gpu,
                &mut pass,
                attachments,
                lit,
                (&frame.look, (is_covered && index == 0).then_some(replacing)),
                size,
            );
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
        if let Some(mut changed) = for_effects.clone() {
            drop(pass);
            if let Some(effects) = &self.effects {
                changed =
                    effects.run(recorder, frame, &mut self.shared.targets, self.on_screen.first(), changed);
            }
            pass = recorder.render(
                "overlay",
                &[Some(attach_resolving(multisampled.as_ref(), display, NOTHING))],
                None,
            );
            if is_graded(&frame.look) {
                let grading = self.grading.get_or_insert_with(|| GradingPass::new(gpu));
                grading.draw((gpu, frame, &mut self.shared.resident), &mut pass, plain, &changed);
            } else {
                self.shared.copy(gpu).draw(gpu, &mut pass, plain, &changed);
            }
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

    /// Starts compiling the passes that something new may call for, such as the first thing that glows.
    fn warm_up(&mut self, gpu: &Gpu, plain: Attachments, may_bloom: bool) {
        let glowing = Attachments { glow: may_bloom, ..plain };
        if let Some(stage) = &mut self.stage {
            stage.warm_up(gpu, self.shared.targets.samples);
            self.shared.copy(gpu);
            for (attachments, lit) in
                [plain, glowing].into_iter().flat_map(|it| self.on_screen.iter().map(move |lit| (it, lit)))
            {
                let tone_map = tone_map_for(&mut self.tone_map, gpu, lit.samples());
                [true, false].into_iter().for_each(|blends| _ = tone_map.pipeline(gpu, attachments, blends));
                if may_bloom && lit.samples() == 1 {
                    tone_map.halving(gpu);
                }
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

pub(super) fn tone_map_for<'a>(
    known: &'a mut BTreeMap<u32, ToneMapPass>,
    gpu: &Gpu,
    samples: u32,
) -> &'a mut ToneMapPass {
    known.entry(samples).or_insert_with(|| ToneMapPass::new(gpu, samples))
}
