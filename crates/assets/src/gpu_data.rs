//! Room on the GPU that frames write to. What it holds is for looks alone: it is not saved, and no tick can read it.

use fusee_base::Result;
use fusee_math::UVec2;
use serde::{Deserialize, Serialize};

use crate::{Asset, Builder, Image, Recipe};

/// Items that shaders read and write, which start as zeros. The shaders say what an item is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GpuBuffer {
    /// Tells it from others of its size, and names it in errors.
    pub name: String,
    /// The length of the array that a shader sees in it.
    pub items: u32,
}

impl GpuBuffer {
    /// One to pass to `assets.add`.
    pub fn new(name: impl Into<String>, items: u32) -> Self {
        Self { name: name.into(), items }
    }
}

impl Asset for GpuBuffer {
    fn placeholder(_: &mut Builder) -> Self {
        Self::new("placeholder", 1)
    }
}

/// The recipe for a transparent image, for a stage or a compute shader to draw on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlankImage {
    /// Tells it from others of its size.
    pub name: String,
    /// Width and height in pixels.
    pub size: UVec2,
}

impl BlankImage {
    /// One to pass to `assets.generate`.
    pub fn new(name: impl Into<String>, size: UVec2) -> Self {
        Self { name: name.into(), size }
    }
}

impl Recipe for BlankImage {
    type Asset = Image;

    fn build(&self, _: &mut Builder) -> Result<Image> {
        let (Self { name, size }, most) = (self, Image::MAX_SIDE);
        if size.min_element() == 0 || size.max_element() > most {
            return Err(
                format!("{name:?} is {}x{}; give it 1 to {most} pixels a side", size.x, size.y).into()
            );
        }
        Image::from_pixels(*size, vec![[0; 4]; size.element_product() as usize])
    }
}
