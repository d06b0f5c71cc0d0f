//! Has the computer think on a job, and gives its orders one at a time.

use std::collections::VecDeque;

use fusee::prelude::*;

use crate::{
    rules::{Board, Order},
    tactics::{Strength, Think},
};

#[derive(Default, Serialize, Deserialize)]
pub struct Computer {
    job: Option<JobId>,
    orders: VecDeque<Order>,
}

impl Computer {
    /// `None` while it thinks.
    pub fn next_order(&mut self, board: &Board, strength: Strength, tick: &mut Tick) -> Option<Order> {
        if self.orders.is_empty() && self.job.is_none() {
            self.job =
                Some(tick.jobs.start(Think { board: board.clone(), strength, seed: tick.random.bits() }));
        }
        self.orders.pop_front()
    }

    pub fn finished(&mut self, Finished { result, .. }: Finished<Think>) {
        (self.job, self.orders) = (None, result.unwrap_or_else(|_| vec![Order::EndTurn]).into());
    }

    /// For when anyone else has changed the board.
    pub fn forget(&mut self, tick: &mut Tick) {
        self.job.take().into_iter().for_each(|job| tick.jobs.cancel(job));
        self.orders.clear();
    }
}
