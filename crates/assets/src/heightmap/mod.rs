//! Heights on a regular grid.

mod fractal;

pub use fractal::Fractal;
use fusee_base::Result;
use fusee_jobs::Jobs;
use fusee_math::{UVec2, Vec2, uvec2};

use crate::{Asset, Builder, FromFile};

/// A function of more samples than this is asked again whenever one is needed.
const MOST_KEPT: u64 = 4097 * 4097;

enum Samples {
    Real(Vec<f32>),
    Computed(Box<dyn Fn(UVec2) -> f32 + Send + Sync>),
}

/// Heights on a regular grid, with no voids. Row 0 is north.
pub struct Heightmap {
    size: UVec2,
    spacing: Option<Vec2>,
    samples: Samples,
}

impl Heightmap {
    /// The most samples along a side.
    pub const MAX_SIDE: u32 = 65_537;

    /// From rows of samples, which must fill `size` exactly.
    pub fn from_samples(size: UVec2, samples: Vec<f32>) -> Result<Self> {
        if samples.is_empty() || samples.len() as u64 != size.as_u64vec2().element_product() {
            return Err(format!(
                "{} samples do not make a heightmap of {}x{}",
                samples.len(),
                size.x,
                size.y
            )
            .into());
        }
        Ok(Self { size, spacing: None, samples: Samples::Real(samples) })
    }

    /// With each sample given by its column and row; what is not finite counts as 0. A large one takes no memory.
    pub fn from_fn(size: UVec2, jobs: &Jobs, height: impl Fn(UVec2) -> f32 + Send + Sync + 'static) -> Self {
        let size = size.clamp(UVec2::ONE, UVec2::splat(Self::MAX_SIDE));
        let height = move |at| Some(height(at)).filter(|height| height.is_finite()).unwrap_or(0.0);
        if size.as_u64vec2().element_product() > MOST_KEPT {
            return Self { size, spacing: None, samples: Samples::Computed(Box::new(height)) };
        }
        let mut samples = vec![0.0; size.element_product() as usize];
        jobs.for_each_piece(samples.chunks_mut(size.x as usize).enumerate(), |(row, samples)| {
            samples
                .iter_mut()
                .zip(0..)
                .for_each(|(sample, column)| *sample = height(uvec2(column, row as u32)));
        });
        Self { size, spacing: None, samples: Samples::Real(samples) }
    }

    /// With this many metres from column to column, and from row to row.
    pub fn with_spacing(self, metres: Vec2) -> Self {
        Self { spacing: Some(metres), ..self }
    }

    /// Its columns and rows.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The metres from column to column and from row to row, if its source says.
    pub fn spacing(&self) -> Option<Vec2> {
        self.spacing
    }

    /// The value at a column and row; beyond the edge, the nearest one.
    #[inline]
    pub fn sample(&self, at: UVec2) -> f32 {
        let at = at.min(self.size - 1);
        match &self.samples {
            Samples::Real(samples) => samples[at.y as usize * self.size.x as usize + at.x as usize],
            Samples::Computed(height) => height(at),
        }
    }
}

impl Asset for Heightmap {
    fn placeholder(builder: &mut Builder) -> Self {
        Self::from_fn(UVec2::splat(65), builder.jobs(), |at| ((at.x / 8 + at.y / 8) % 2) as f32)
    }

    fn bytes(&self) -> usize {
        match &self.samples {
            Samples::Real(samples) => size_of_val(&samples[..]),
            Samples::Computed(_) => 0,
        }
    }
}

impl FromFile for Heightmap {
    fn from_file(_: &[u8], _: &mut Builder) -> Result<Self> {
        Err("this is not a heightmap that can be read".into())
    }
}
