//! A glyph's outline, as the shader measures it in each pixel.

use std::sync::Arc;

use fusee_math::Vec2;

/// Quadratic Béziers that each run one way along X and one way along Y, in fractions of the glyph's box.
pub type Curves = Arc<[[Vec2; 3]]>;

/// The outlines that a frame draws, each listed once.
#[derive(Default)]
pub struct CurveList {
    pub curves: Vec<[Vec2; 3]>,
    /// Sorted by address, with where each starts in `curves`.
    listed: Vec<(Curves, u32)>,
}

impl CurveList {
    pub fn clear(&mut self) {
        self.curves.clear();
        self.listed.clear();
    }

    /// The first curve and the count, as a quad's or a mark's region holds them.
    pub fn region_of(&mut self, outline: &Curves) -> [u16; 4] {
        let index = self
            .listed
            .binary_search_by_key(&outline.as_ptr(), |(known, _)| known.as_ptr())
            .unwrap_or_else(|index| {
                self.listed.insert(index, (outline.clone(), self.curves.len() as u32));
                self.curves.extend_from_slice(outline);
                index
            });
        bytemuck::cast([self.listed[index].1, outline.len() as u32])
    }
}
