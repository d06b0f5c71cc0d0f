//! The cells of a shadow map, which are kept or drawn again one by one.

use fusee_math::{UVec2, Vec2, uvec2};

/// Cells along a side.
pub const CELLS: u32 = 32;

/// A set of cells, as a row of bits for each row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cells(pub [u32; CELLS as usize]);

impl Cells {
    pub const ALL: Self = Self([u32::MAX; CELLS as usize]);

    /// Adds all that touch a rectangle, which is given in cells.
    pub fn add(&mut self, least: Vec2, most: Vec2) {
        if most.min_element() >= 0.0 && least.max_element() < CELLS as f32 && least.cmple(most).all() {
            let [first, last] = [least, most].map(|corner| corner.as_uvec2().min(UVec2::splat(CELLS - 1)));
            let columns = u32::MAX << first.x & u32::MAX >> (CELLS - 1 - last.x);
            self.0[first.y as usize..=last.y as usize].iter_mut().for_each(|row| *row |= columns);
        }
    }

    /// Keeps those for whose middle `keeps` holds.
    pub fn retain(&mut self, keeps: impl Fn(Vec2) -> bool) {
        for (row, y) in self.0.iter_mut().zip(0..) {
            *row = (0..CELLS)
                .filter(|&x| *row >> x & 1 != 0 && keeps(uvec2(x, y).as_vec2() + 0.5))
                .map(|x| 1 << x)
                .sum();
        }
    }

    pub fn with(self, others: Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] | others.0[row]))
    }

    pub fn without(self, others: Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] & !others.0[row]))
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    /// Rectangles that make up the set, each as its first cell and the one beyond its last.
    pub fn rectangles(&self) -> impl Iterator<Item = [UVec2; 2]> {
        let mut top = 0;
        self.0.chunk_by(|a, b| a == b).flat_map(move |rows| {
            let (mut bits, start) = (rows[0], top);
            top += rows.len() as u32;
            std::iter::from_fn(move || {
                let left = (bits != 0).then(|| bits.trailing_zeros())?;
                let right = left + (bits >> left).trailing_ones();
                bits &= u32::MAX.unbounded_shl(right);
                Some([uvec2(left, start), uvec2(right, start + rows.len() as u32)])
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use fusee_math::{Random, vec2};

    use super::*;

    #[test]
    fn its_rectangles_cover_each_cell_once() {
        let mut random = Random::new(1);
        for _ in 0..200 {
            let (mut cells, mut again, mut area) = (Cells::default(), Cells::default(), 0);
            for _ in 0..4 {
                let least = vec2(random.range(-9.0..35.0), random.range(-9.0..35.0));
                cells.add(least, least + vec2(random.range(0.0..45.0), random.range(0.0..9.0)));
            }
            for [first, end] in cells.rectangles() {
                again.add(first.as_vec2(), end.as_vec2() - 0.5);
                area += (end - first).element_product();
            }
            assert_eq!((again, area), (cells, cells.count()));
        }
    }
}
