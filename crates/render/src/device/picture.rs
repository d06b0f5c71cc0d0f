use fusee_assets::Image;
use fusee_base::Result;
use fusee_math::{Color, UVec2};

use super::gpu::{Gpu, TextureShape};

/// A texture to draw to in place of a window.
pub fn picture_texture(gpu: &Gpu, size: UVec2) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let texture =
        gpu.texture("picture", size, wgpu::TextureFormat::Rgba8UnormSrgb, usage, TextureShape::PLAIN);
    texture.create_view(&Default::default())
}

/// Waits for the GPU, and gives what a texture of four bytes a texel holds, with straight alpha.
pub fn read_picture(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Image> {
    if cfg!(target_family = "wasm") {
        return Err("pictures are unavailable on the web".into());
    }
    let size = UVec2::new(texture.width(), texture.height());
    let stride = (4 * size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let buffer = gpu.buffer("picture", u64::from(stride) * u64::from(size.y), usage);
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        texture.size(),
    );
    gpu.queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
    gpu.check()?;
    let bytes = buffer.get_mapped_range(..)?;
    let rows = bytes.chunks(stride as usize).flat_map(|row| &row.as_chunks().0[..size.x as usize]);
    Image::from_pixels(size, rows.map(|&texel| straightened(texel)).collect())
}

fn straightened(texel: [u8; 4]) -> [u8; 4] {
    let color = Color::from_srgb8(texel);
    if matches!(texel[3], 0 | 255) { texel } else { color.times(1.0 / color.a).to_srgb8() }
}
