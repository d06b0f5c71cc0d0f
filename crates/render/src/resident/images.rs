use std::{cell::Cell, rc::Rc, sync::Arc};

use fusee_assets::{AssetId, Handle, Image, texels::Usage};
use fusee_draw::Frame;
use fusee_jobs::{Task, TaskStage};
use fusee_math::{Color, UVec2};
use fusee_text::font;
use wgpu::TextureUsages;

use super::{
    cache::Cache,
    uploads::{Upload, fitting_step},
};
use crate::device::{
    gpu::{Gpu, TextureShape},
    pipeline::LIGHT,
    targets::Surface,
};

pub struct Images {
    /// Stands in where a material or a shape has no image.
    pub white: wgpu::TextureView,
    /// Waits for images even if the frame does not.
    pub waits: Cell<bool>,
    /// Whether any has a new texture or none, so that what binds it is stale.
    pub(super) were_replaced: bool,
    allows_blocks: bool,
    pub(super) cache: Cache<(AssetId, Usage), wgpu::TextureView>,
    /// Those that a job is decoding, or whose blocks it is making again.
    preparing: Cache<(AssetId, Usage), Task<Upload>>,
    /// Those that a frame has drawn on. They show in place of their assets.
    live: Cache<AssetId, Rc<Surface>>,
    font: Option<wgpu::TextureView>,
    writable_stand_in: Option<wgpu::TextureView>,
}

impl Images {
    pub fn new(gpu: &Gpu) -> Self {
        let white =
            Upload::Pixels(Arc::new(Image::from_fn(1, 1, |_, _| Color::WHITE))).finish(gpu, Usage::Data).0;
        let (waits, were_replaced, cache, preparing, live, font, writable_stand_in) = Default::default();
        Self {
            white,
            waits,
            were_replaced,
            allows_blocks: true,
            cache,
            preparing,
            live,
            font,
            writable_stand_in,
        }
    }

    pub fn get(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        image: Handle<Image>,
        usage: Usage,
    ) -> Option<&wgpu::TextureView> {
        let waits = frame.waits_for_assets || self.waits.get();
        let key = (image.id(), usage);
        let make = || {
            let image = frame.assets.get_to_draw(image, waits)?;
            let blocks =
                image.blocks(usage).filter(|_| self.allows_blocks && takes_blocks(gpu, &image)).cloned();
            let is_ready = blocks.as_ref().map_or(image.is_decoded(), |blocks| blocks.is_ready());
            if is_ready || waits {
                return Some(Upload::of(image, blocks).finish(gpu, usage));
            }
            let start = || {
                let bytes = image.size().as_u64vec2().element_product() * 4;
                Some((frame.jobs.spawn(move |_| Upload::of(image, blocks)), bytes))
            };
            let task = self.preparing.get_or_make(key, start)?;
            if task.stage() != TaskStage::Completed && frame.jobs.workers() > 0 {
                return None;
            }
            let upload = task.retrieve();
            self.preparing.retain(|other| *other != key);
            Some(upload.ok()?.finish(gpu, usage))
        };
        match self.live.get(&image.id()) {
            Some(live) => Some(&live.whole),
            None => self.cache.get_or_make(key, make),
        }
    }

    /// The texture to draw on for an image. It starts transparent.
    pub fn live(&mut self, gpu: &Gpu, frame: &Frame, image: Handle<Image>) -> Rc<Surface> {
        let make = || {
            self.were_replaced = true;
            let size = frame.assets.get_to_draw(image, true).map_or(UVec2::ONE, |image| image.size());
            let size = size / fitting_step(gpu, size);
            let usage = TextureUsages::TEXTURE_BINDING
                | TextureUsages::RENDER_ATTACHMENT
                | TextureUsages::STORAGE_BINDING;
            let texture =
                gpu.texture("live image", size.max(UVec2::ONE), LIGHT, usage, TextureShape::mipmapped(size));
            Some((Rc::new(Surface::new(&texture)), size.as_u64vec2().element_product() * 8 * 4 / 3))
        };
        self.live.get_or_make(image.id(), make).expect("it is always made").clone()
    }

    /// Whether a frame has drawn on it.
    pub fn is_live(&self, image: Handle<Image>) -> bool {
        self.live.holds(&image.id())
    }

    pub fn font(&mut self, gpu: &Gpu) -> &wgpu::TextureView {
        self.font.get_or_insert_with(|| {
            let (atlas, usage) = (font::atlas(), TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST);
            let texture =
                gpu.texture("font", atlas.size, wgpu::TextureFormat::R8Unorm, usage, TextureShape::PLAIN);
            gpu.write_level(&texture, 0, &atlas.distances);
            texture.create_view(&Default::default())
        })
    }

    /// For a compute shader's image that is not given.
    pub fn writable_stand_in(&mut self, gpu: &Gpu) -> &wgpu::TextureView {
        self.writable_stand_in.get_or_insert_with(|| {
            let texture = gpu.texture(
                "stand-in",
                UVec2::ONE,
                LIGHT,
                TextureUsages::STORAGE_BINDING,
                TextureShape::PLAIN,
            );
            texture.create_view(&Default::default())
        })
    }

    pub(super) fn allow_blocks(&mut self, allows: bool) {
        if std::mem::replace(&mut self.allows_blocks, allows) != allows {
            self.retain(|_| false);
            self.were_replaced = true;
        }
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(&AssetId) -> bool) {
        self.cache.retain(|(id, _)| keeps(id));
        self.preparing.retain(|(id, _)| keeps(id));
    }

    pub(super) fn end_frame(&mut self) -> u64 {
        self.preparing.end_frame();
        let before = self.cache.bytes() + self.live.bytes();
        let after = self.cache.end_frame() + self.live.end_frame();
        self.were_replaced |= after < before;
        after
    }
}

fn takes_blocks(gpu: &Gpu, image: &Image) -> bool {
    gpu.device.features().contains(wgpu::Features::TEXTURE_COMPRESSION_BC)
        && image.size().max_element() <= gpu.limits.max_texture_dimension_2d
}
