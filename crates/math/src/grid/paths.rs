use std::{cmp::Reverse, collections::BinaryHeap, f32::consts::SQRT_2};

use glam::{IVec2, ivec2};
use serde::{Deserialize, Serialize};

use super::{GridCell, GridOf};

const DIAGONALS: [IVec2; 4] = [ivec2(1, 1), ivec2(-1, 1), ivec2(-1, -1), ivec2(1, -1)];

/// Finds the cheapest ways across a grid. It keeps its own copy of the costs, for any number of searches.
///
/// Of ways that cost the same, it always takes the same one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathFinder<C> {
    costs: GridOf<C, Option<f32>>,
    /// Estimates made with this are never too high, whatever the costs.
    least_cost: f32,
    has_diagonals: bool,
}

/// A way across a grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GridPath<C> {
    /// From the start to the goal, with both.
    pub cells: Vec<C>,
    /// Of all steps together.
    pub cost: f32,
}

/// What it costs to reach each cell from the nearest of some sources, and the ways there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DistanceField<C> {
    visits: GridOf<C, Option<Visit<C>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Visit<C> {
    cost: f32,
    /// A source comes from itself.
    from: C,
}

impl PathFinder<IVec2> {
    /// With diagonal steps too, at √2 times the cost. They never cut the corner of a blocked cell.
    pub fn with_diagonals(self) -> Self {
        Self { has_diagonals: true, ..self }
    }
}

impl<C: GridCell> PathFinder<C> {
    /// From what it costs to step into each cell. `None` blocks it, as does a cost that is negative or not finite.
    pub fn new<T>(grid: &GridOf<C, T>, mut cost: impl FnMut(C, &T) -> Option<f32>) -> Self {
        let costs =
            grid.map(|cell, value| cost(cell, value).filter(|cost| (0.0..f32::INFINITY).contains(cost)));
        let least_cost = costs.values.iter().flatten().copied().reduce(f32::min).unwrap_or(0.0);
        Self { costs, least_cost, has_diagonals: false }
    }

    /// The cheapest way, by A*; `None` if there is none. The start may be blocked, as by the unit that stands there.
    pub fn path(&self, start: C, goal: C) -> Option<GridPath<C>> {
        if start != goal {
            self.cost_of(goal)?;
        }
        self.search([start], Some(goal), f32::MAX).path_to(goal)
    }

    /// All that can be reached for at most `limit`, which may be infinite. Sources may be blocked.
    pub fn distances(&self, sources: impl IntoIterator<Item = C>, limit: f32) -> DistanceField<C> {
        self.search(sources, None, limit)
    }

    fn search(&self, sources: impl IntoIterator<Item = C>, goal: Option<C>, limit: f32) -> DistanceField<C> {
        let mut visits = self.costs.map(|_, _| None);
        let mut is_settled = self.costs.map(|_, _| false);
        // Floats that are not negative sort as their bits. Of equal promise, the one nearest the goal goes first.
        let entry = |cell: C, cost: f32| {
            let rest = goal.map_or(0.0, |goal| self.estimate(cell, goal)).abs();
            Reverse(((cost + rest).to_bits(), rest.to_bits(), cell.into().to_array()))
        };
        let mut open = BinaryHeap::new();
        for source in sources.into_iter().filter(|&source| self.costs.contains(source)) {
            visits[source] = Some(Visit { cost: 0.0, from: source });
            open.push(entry(source, 0.0));
        }
        while let Some(Reverse((_, _, place))) = open.pop() {
            let from = C::from(place.into());
            if Some(from) == goal {
                break;
            }
            let was_settled = std::mem::replace(&mut is_settled[from], true);
            let Some(Visit { cost: so_far, .. }) = visits[from].filter(|_| !was_settled) else { continue };
            for (next, step) in self.steps(from) {
                let cost = so_far + step;
                if cost <= limit && !is_settled[next] && visits[next].is_none_or(|known| cost < known.cost) {
                    visits[next] = Some(Visit { cost, from });
                    open.push(entry(next, cost));
                }
            }
        }
        DistanceField { visits }
    }

    fn cost_of(&self, cell: C) -> Option<f32> {
        *self.costs.get(cell)?
    }

    fn steps(&self, from: C) -> impl Iterator<Item = (C, f32)> {
        let is_open = move |offset| self.cost_of(from.step(offset)).is_some();
        let diagonals = DIAGONALS.into_iter().filter(move |offset| {
            self.has_diagonals && is_open(offset.with_x(0)) && is_open(offset.with_y(0))
        });
        let lengths = from.neighbors().map(|next| (next, 1.0));
        let lengths = lengths.chain(diagonals.map(move |offset| (from.step(offset), SQRT_2)));
        lengths.filter_map(|(next, length)| Some((next, self.cost_of(next)? * length)))
    }

    fn estimate(&self, from: C, goal: C) -> f32 {
        let offset = goal.into().as_dvec2() - from.into().as_dvec2();
        let diagonals = if self.has_diagonals { offset.abs().min_element() as f32 } else { 0.0 };
        (C::steps_in(offset) as f32 - diagonals * (2.0 - SQRT_2)) * self.least_cost
    }
}

impl<C: GridCell> DistanceField<C> {
    /// What it costs to reach a cell; `None` if it was not reached.
    pub fn cost(&self, cell: C) -> Option<f32> {
        Some(self.visit(cell)?.cost)
    }

    /// Every cell that was reached and its cost, row by row.
    pub fn iter(&self) -> impl Iterator<Item = (C, f32)> {
        self.visits.iter().filter_map(|(cell, visit)| Some((cell, visit.as_ref()?.cost)))
    }

    /// The next cell on the way back to the nearest source; `None` at a source, or if it was not reached.
    pub fn step_back(&self, cell: C) -> Option<C> {
        Some(self.visit(cell)?.from).filter(|&from| from != cell)
    }

    /// The cheapest way from a source to a cell.
    pub fn path_to(&self, cell: C) -> Option<GridPath<C>> {
        let cost = self.cost(cell)?;
        // A field from a damaged file may lead in circles.
        let back =
            std::iter::successors(Some(cell), |&cell| self.step_back(cell)).take(self.visits.values.len());
        let mut cells: Vec<C> = back.collect();
        cells.reverse();
        Some(GridPath { cells, cost })
    }

    fn visit(&self, cell: C) -> Option<Visit<C>> {
        *self.visits.get(cell)?
    }
}
