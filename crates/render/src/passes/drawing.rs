//! Records the draw calls of meshes and marks in a pass.

use std::{ops::Range, sync::Arc};

use fusee_assets::texels::Usage;
use fusee_math::Vec4;
use wgpu::BufferUsages;

use super::{
    cull::Culled,
    marks::MarksPass,
    mirrors::plane_among,
    queue::{Draw, Item},
};
use crate::{
    device::{bindings::Bound, gpu::Gpu},
    features::ViewFeatures,
    resident::images::Images,
    scene::{
        Scene,
        batches::{Batch, PlacedCount, Route},
        sections::DrawSpan,
    },
    shading::{
        meshes::MeshLayouts,
        records::{BY_INDEX, BY_INSTANCE, BY_SHADER},
        state::{DrawState, Purpose},
        surroundings::Seen,
    },
    view::{eye::Eye, request::StageRequest},
};

/// What the third bind group of every mesh needs beside the scene.
pub struct SlotRoutes {
    layout: wgpu::BindGroupLayout,
    /// Each holds its own index.
    uniforms: [wgpu::Buffer; 3],
}

impl SlotRoutes {
    pub fn new(gpu: &Gpu, layouts: &MeshLayouts) -> Self {
        let uniform = |route| gpu.buffer_with("slot route", &[route; 4], BufferUsages::UNIFORM);
        Self { layout: layouts.geometry.clone(), uniforms: [BY_INDEX, BY_INSTANCE, BY_SHADER].map(uniform) }
    }
}

/// All that one view's passes draw from.
pub struct Drawing<'a> {
    pub gpu: &'a Gpu,
    pub request: &'a StageRequest<'a>,
    pub scene: &'a Scene,
    pub eye: Eye,
    pub routes: &'a SlotRoutes,
    /// Those of the view's queue.
    pub slots: wgpu::Buffer,
    /// With its bind group, if there are any marks.
    pub marks: Option<(&'a mut MarksPass, [Bound; 3])>,
    pub mirror_planes: &'a [Vec4],
    /// One for each of those, once their images are bound.
    pub mirrors: Vec<Seen>,
    pub calls: usize,
}

impl Drawing<'_> {
    /// Starts compiling a purpose's pipelines, so that a frame which must wait for several does so once.
    pub fn request_pipelines(&self, purpose: Purpose, view: ViewFeatures) {
        let mut last = None;
        for span in self.spans(purpose) {
            let Batch { paint, state, .. } = &self.scene.batches[span.batch];
            if last.replace(*state) != Some(*state) {
                paint.shader.pipeline(self.gpu, purpose, DrawState { view, ..*state });
            }
        }
    }

    /// Draws what the culler has left for some of its views, or for the phases of its only one.
    pub fn draw_culled(
        &mut self,
        pass: &mut wgpu::RenderPass,
        purpose: Purpose,
        seen: &Seen,
        culled: &[Culled],
        views: Range<usize>,
    ) {
        let (mut bound_section, mut bound, mut calls) = (None, None::<&Batch>, 0);
        for span in self.spans(purpose) {
            let (batch, culled) = (&self.scene.batches[span.batch], &culled[span.section]);
            self.bind_paint(pass, purpose, seen, batch, bound.replace(batch));
            if bound_section.replace(span.section) != Some(span.section) {
                self.bind_geometry(pass, batch, &culled.slots, BY_INDEX);
                pass.set_index_buffer(culled.output.slice(..), wgpu::IndexFormat::Uint32);
            }
            for view in views.clone() {
                pass.multi_draw_indexed_indirect(
                    &culled.output,
                    culled.draws(view, span.number),
                    1 + u32::from(culled.may_spill),
                );
                calls += 1;
            }
        }
        self.calls += calls;
    }

    pub fn draw_items<'i>(
        &mut self,
        pass: &mut wgpu::RenderPass,
        images: &mut Images,
        purpose: Purpose,
        seen: &Seen,
        items: impl IntoIterator<Item = &'i Item>,
    ) {
        let (gpu, scene, mut bound) = (self.gpu, self.scene, None::<&Batch>);
        for item in items {
            match (item, &mut self.marks) {
                (Item::Mesh(draw), _) => {
                    let batch = &scene.batches[draw.batch];
                    let plane = plane_among(self.mirror_planes, self.request.lists, batch, &self.eye);
                    let mirror = plane.and_then(|plane| self.mirrors.get(plane));
                    self.bind_paint(
                        pass,
                        purpose,
                        mirror.unwrap_or(seen),
                        batch,
                        bound.filter(|_| mirror.is_none()),
                    );
                    bound = mirror.is_none().then_some(batch);
                    self.draw_mesh(pass, batch, draw);
                }
                (Item::Marks(run), Some((marks, group))) => {
                    let image = run
                        .image
                        .and_then(|image| images.get(gpu, self.request.frame, image, Usage::Translucent));
                    marks.draw(gpu, pass, (purpose, seen), run, (group, image.unwrap_or(&gpu.blank)));
                    bound = None;
                }
                (Item::Marks(_), None) => {}
            }
            self.calls += 1;
        }
    }

    fn spans(&self, purpose: Purpose) -> impl Iterator<Item = &DrawSpan> {
        let Scene { sections, batches, .. } = self.scene;
        let all = if matches!(purpose, Purpose::Light(_) | Purpose::Glow(_) | Purpose::Finish) {
            &sections.shaded
        } else {
            &sections.plain
        };
        all.iter().filter(move |span| match purpose {
            Purpose::Shadow => span.casts_shadow,
            Purpose::Glow(_) => batches[span.batch].paint.glows(),
            _ => true,
        })
    }

    /// `before` is what the pass has bound, for the same surroundings.
    fn bind_paint(
        &self,
        pass: &mut wgpu::RenderPass,
        purpose: Purpose,
        seen: &Seen,
        batch: &Batch,
        before: Option<&Batch>,
    ) {
        let Batch { paint, state, .. } = batch;
        if before
            .is_none_or(|before| before.state != *state || !Arc::ptr_eq(&before.paint.shader, &paint.shader))
        {
            pass.set_pipeline(&paint.shader.ready(
                self.gpu,
                purpose,
                DrawState { view: seen.features, ..*state },
            ));
            pass.set_bind_group(0, &seen.mesh_group, &[]);
        }
        pass.set_bind_group(1, &paint.material.group, &[]);
        paint.params.iter().for_each(|params| pass.set_bind_group(3, params, &[]));
    }

    fn bind_geometry(&self, pass: &mut wgpu::RenderPass, batch: &Batch, slots: &wgpu::Buffer, route: u32) {
        let (scene, SlotRoutes { layout, uniforms }) = (self.scene, self.routes);
        let buffers = [
            scene.geometry_of(&batch.mesh),
            scene.records_in(batch.copies.store),
            &scene.skinned,
            slots,
            &uniforms[route as usize],
        ];
        pass.set_bind_group(2, &self.gpu.bind(layout, &buffers.map(Bound::from)), &[]);
    }

    fn draw_mesh(&self, pass: &mut wgpu::RenderPass, batch: &Batch, draw: &Draw) {
        pass.set_index_buffer(self.scene.geometry_of(&batch.mesh).slice(..), wgpu::IndexFormat::Uint32);
        match &batch.route {
            Route::Placed(slot, count) => {
                self.bind_geometry(pass, batch, slot, BY_SHADER);
                match count {
                    PlacedCount::Fixed(count) => pass.draw_indexed(batch.indices(), 0, 0..*count),
                    PlacedCount::Indirect(arguments) => pass.draw_indexed_indirect(arguments, 0),
                }
            }
            _ => {
                self.bind_geometry(pass, batch, &self.slots, BY_INSTANCE);
                if draw.flipped {
                    pass.draw(0..batch.mesh.shape.index_count, draw.copies.clone());
                } else {
                    pass.draw_indexed(batch.indices(), 0, draw.copies.clone());
                }
            }
        }
    }
}
