//! Textures that are filled piece by piece.

use fusee_math::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use crate::device::gpu::{Gpu, TextureShape};

/// Fills a rectangle of a texture from tightly packed rows.
pub fn write_part<T: bytemuck::Pod>(
    gpu: &Gpu,
    view: &wgpu::TextureView,
    corner: UVec2,
    size: UVec2,
    texels: &[T],
) {
    let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 };
    let bytes_per_row = Some(size.x * size_of::<T>() as u32);
    gpu.queue.write_texture(
        wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() },
        bytemuck::cast_slice(texels),
        wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None },
        wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
    );
}

/// A texture of zeros for [`write_part`] to fill.
pub fn blank(gpu: &Gpu, label: &str, size: UVec2, format: TextureFormat) -> wgpu::TextureView {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    gpu.texture(label, size, format, usage, TextureShape::PLAIN).create_view(&Default::default())
}
