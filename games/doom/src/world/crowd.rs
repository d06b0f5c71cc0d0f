//! Finds the solid actors near a place. It is made anew in each tick, and so is no part of the state.

use fusee::prelude::*;

use super::Actor;

const SIDE: f32 = 128.0;
/// Squares so many apart share a list.
const LISTS: i32 = 32;
/// Further than anything walks in a tick.
const MARGIN: f32 = 32.0;

#[derive(Default)]
pub struct Crowd {
    lists: Vec<Vec<Id<Actor>>>,
}

impl Crowd {
    pub fn refill(&mut self, actors: &Pool<Actor>) {
        self.lists.resize_with((LISTS * LISTS) as usize, Vec::new);
        self.lists.iter_mut().for_each(Vec::clear);
        actors.iter().for_each(|(id, actor)| self.add(id, actor));
    }

    /// Also for one that has jumped, or come to life.
    pub fn add(&mut self, id: Id<Actor>, actor: &Actor) {
        if actor.is_solid() && !self.lists.is_empty() {
            lists_near(actor.place(), actor.kind.radius + MARGIN).for_each(|list| self.lists[list].push(id));
        }
    }

    /// At least those that touch the circle. Some may come twice.
    pub fn near<'a>(
        &'a self,
        actors: &'a Pool<Actor>,
        center: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = (Id<Actor>, &'a Actor)> {
        let ids = lists_near(center, radius).filter_map(|list| self.lists.get(list)).flatten();
        ids.filter_map(|&id| Some((id, actors.get(id).filter(|actor| actor.is_solid())?)))
    }
}

fn lists_near(center: Vec2, radius: f32) -> impl Iterator<Item = usize> {
    // Far enough from zero that cutting off rounds down.
    let [low, high] = [center - radius, center + radius].map(|corner| (corner / SIDE + 1024.0).as_ivec2());
    let list = |x: i32, y: i32| (y.rem_euclid(LISTS) * LISTS + x.rem_euclid(LISTS)) as usize;
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| list(x, y)))
}
