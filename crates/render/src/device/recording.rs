//! Short ways to begin passes.

use fusee_math::UVec2;
use wgpu::{RenderPassColorAttachment, RenderPassDepthStencilAttachment};

use super::{compiler::Later, gpu::Gpu, pipeline::Pipeline};

pub const NOTHING: Option<wgpu::Color> = Some(wgpu::Color::TRANSPARENT);

/// A colour attachment that is kept. `clear` is what it starts as; `None` goes on from what it holds.
pub fn attach(view: &wgpu::TextureView, clear: Option<wgpu::Color>) -> RenderPassColorAttachment<'_> {
    let load = clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear);
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

/// An attachment that ends up in `target`, by way of `multisampled` if there is one.
pub fn attach_resolving<'a>(
    multisampled: Option<&'a wgpu::TextureView>,
    target: &'a wgpu::TextureView,
    clear: Option<wgpu::Color>,
) -> RenderPassColorAttachment<'a> {
    let mut attachment = attach(multisampled.unwrap_or(target), clear);
    if multisampled.is_some() {
        (attachment.resolve_target, attachment.ops.store) = (Some(target), wgpu::StoreOp::Discard);
    }
    attachment
}

/// For a pass that replaces every sample before it blends over any.
#[expect(unsafe_code, reason = "wgpu cannot see that nothing reads what the target held")]
pub fn leave_uncleared(attachment: &mut RenderPassColorAttachment) {
    // SAFETY: callers cover the target with draws that do not blend.
    attachment.ops.load = wgpu::LoadOp::DontCare(unsafe { wgpu::LoadOpDontCare::enabled() });
}

pub fn attach_depth(
    view: &wgpu::TextureView,
    clears: bool,
    is_kept: bool,
) -> RenderPassDepthStencilAttachment<'_> {
    let load = if clears { wgpu::LoadOp::Clear(0.0) } else { wgpu::LoadOp::Load };
    let store = if is_kept { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard };
    RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(wgpu::Operations { load, store }),
        stencil_ops: None,
    }
}

/// The commands of one frame. Each pass is timed under its label.
pub struct Recorder<'a> {
    pub gpu: &'a Gpu,
    pub encoder: wgpu::CommandEncoder,
}

impl Recorder<'_> {
    pub fn render(
        &mut self,
        label: &'static str,
        colors: &[Option<RenderPassColorAttachment>],
        depth: Option<RenderPassDepthStencilAttachment>,
    ) -> wgpu::RenderPass<'_> {
        let timestamp_writes =
            self.gpu.timer.slots(label).map(|(query_set, start, end)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: start,
                end_of_pass_write_index: end,
            });
        self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &colors[..colors.iter().flatten().count()],
            depth_stencil_attachment: depth,
            timestamp_writes,
            ..Default::default()
        })
    }

    pub fn compute(&mut self, label: &'static str) -> wgpu::ComputePass<'_> {
        let timestamp_writes =
            self.gpu.timer.slots(label).map(|(query_set, start, end)| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: start,
                end_of_pass_write_index: end,
            });
        self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes })
    }

    /// Copies a texture to another of its size and format.
    pub fn copy_texture(&mut self, from: &wgpu::TextureView, to: &wgpu::TextureView) {
        self.encoder.copy_texture_to_texture(
            from.texture().as_image_copy(),
            to.texture().as_image_copy(),
            from.texture().size(),
        );
    }

    /// Averages the samples of a texture into another of its size and format.
    pub fn resolve(&mut self, from: &wgpu::TextureView, to: &wgpu::TextureView) {
        self.render(
            "copy",
            &[Some(RenderPassColorAttachment { resolve_target: Some(to), ..attach(from, None) })],
            None,
        );
    }

    /// A pass that runs one compute shader.
    pub fn dispatch(
        &mut self,
        label: &'static str,
        pipeline: &Later<wgpu::ComputePipeline>,
        group: &wgpu::BindGroup,
        groups: UVec2,
    ) {
        let pipeline = self.gpu.compiler.wait(pipeline);
        let mut pass = self.compute(label);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, &[]);
        pass.dispatch_workgroups(groups.x, groups.y, 1);
    }

    /// A pass that runs one fragment shader over a target. The shader may blend or discard only if the target is loaded.
    pub fn fill(
        &mut self,
        label: &'static str,
        mut target: RenderPassColorAttachment,
        pipeline: &Pipeline,
        group: &wgpu::BindGroup,
    ) {
        let gpu = self.gpu;
        if matches!(target.ops.load, wgpu::LoadOp::Clear(_)) {
            leave_uncleared(&mut target);
        }
        draw_full_screen(gpu, &mut self.render(label, &[Some(target)], None), pipeline, group);
    }
}

pub fn draw_full_screen(
    gpu: &Gpu,
    pass: &mut wgpu::RenderPass,
    pipeline: &Pipeline,
    group: &wgpu::BindGroup,
) {
    pass.set_pipeline(gpu.compiler.wait(pipeline));
    pass.set_bind_group(0, group, &[]);
    pass.draw(0..3, 0..1);
}

/// At least so many workgroups, in rows that every device can dispatch.
pub fn grid_of(groups: u32) -> UVec2 {
    let rows = groups.div_ceil(u16::MAX.into()).max(1);
    UVec2::new(groups.div_ceil(rows), rows)
}
