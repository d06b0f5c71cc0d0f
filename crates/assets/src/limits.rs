//! Limits on what one model may use. A file's size is no bound, since its pieces can refer to each other many times.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fusee_base::{Error, Result};

/// The maximum depth of the node hierarchy.
pub const DEPTH: usize = 4096;

/// A model with more triangles than this is read in ways that save memory: its flat faces share their vertices.
pub const LARGE_TRIANGLES: usize = 50_000;

/// A budget that is used up as a file is read.
pub struct Budget {
    most: usize,
    left: AtomicUsize,
    of: &'static str,
}

impl Budget {
    pub fn new(most: usize, of: &'static str) -> Self {
        Self { most, left: most.into(), of }
    }

    pub fn left(&self) -> usize {
        self.left.load(Relaxed)
    }

    /// Fails if less than `amount` is left.
    #[inline]
    pub fn check(&self, amount: usize) -> Result {
        if amount > self.left() { Err(self.exceeded()) } else { Ok(()) }
    }

    /// Uses up `amount`, or fails. Call it before taking the memory or the time.
    pub fn spend(&self, amount: usize) -> Result {
        let spent = self.left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(amount));
        spent.map(drop).map_err(|_| self.exceeded())
    }

    fn exceeded(&self) -> Error {
        format!("the model is over the limit of {} {}; simplify it or split it up", self.most, self.of).into()
    }
}

pub struct Limits {
    pub bytes: Budget,
    pub pixels: Budget,
    /// Vertices are counted before welding. Where the faces of a glTF file are split to generate normals or tangents,
    /// every corner counts.
    pub vertices: Budget,
    pub indices: Budget,
    /// These corners take no room in the file, so far fewer are allowed.
    pub corners_without_data: Budget,
    pub values: Budget,
    pub parts: Budget,
    pub instances: Budget,
    pub placed_vertices: Budget,
    pub morphs: Budget,
    pub morph_offsets: Budget,
    pub influences: Budget,
    pub joints: Budget,
    pub tracks: Budget,
    pub keys: Budget,
    pub letters: Budget,
    pub concave_steps: Budget,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            bytes: Budget::new(2 << 30, "bytes of buffers and embedded images"),
            pixels: Budget::new(1 << 29, "pixels in embedded images"),
            vertices: Budget::new(32_000_000, "vertices"),
            indices: Budget::new(64_000_000, "indices"),
            corners_without_data: Budget::new(1_000_000, "corners from accessors with no buffer view"),
            values: Budget::new(256_000_000, "values read from accessors"),
            parts: Budget::new(1_000_000, "parts"),
            instances: Budget::new(1_000_000, "instances"),
            placed_vertices: Budget::new(500_000_000, "vertices, with each instance counted"),
            morphs: Budget::new(1_000_000, "morph targets, with each instance counted"),
            morph_offsets: Budget::new(16_000_000, "vertices in morph targets"),
            influences: Budget::new(32_000_000, "sets of four joint weights"),
            joints: Budget::new(4_000_000, "joints, with each use of a skin counted"),
            tracks: Budget::new(2_000_000, "animation tracks"),
            keys: Budget::new(32_000_000, "animation keys"),
            letters: Budget::new(64_000_000, "letters in names, with each instance counted"),
            concave_steps: Budget::new(1 << 24, "steps to cut concave faces into triangles"),
        }
    }
}
