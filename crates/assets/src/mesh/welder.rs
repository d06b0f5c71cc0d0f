//! Finds the items of a list that are alike, bit by bit.

use bytemuck::{Pod, bytes_of};
use fusee_base::hash_bytes;

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    index: u32,
}

const EMPTY: Slot = Slot { hash: 0, index: u32::MAX };

/// A hash table of indices into one list. It holds no copy of the items, so it takes a fraction of a map's memory.
#[doc(hidden)]
#[derive(Default)]
pub struct Welder {
    slots: Vec<Slot>,
    filled: usize,
}

impl Welder {
    pub fn with_capacity(items: usize) -> Self {
        Self { slots: vec![EMPTY; (items + items / 3 + 1).next_power_of_two()], filled: 0 }
    }

    /// Returns the index of an item that was added before and is like this one, or else adds it to the list.
    pub fn add<T: Pod>(&mut self, items: &mut Vec<T>, item: T) -> u32 {
        let next = items.len() as u32;
        let index = self.find_or_enter(items, &item, next);
        if index == next {
            items.push(item);
        }
        index
    }

    /// Returns the index of an item that was entered before and is like this one, or else enters it under `index`.
    pub fn find_or_enter<T: Pod>(&mut self, items: &[T], item: &T, index: u32) -> u32 {
        if 4 * self.filled >= 3 * self.slots.len() {
            self.grow();
        }
        let hash = hash_bytes(0, bytes_of(item)) as u32;
        let place = self.probe(hash, |other| bytes_of(&items[other as usize]) == bytes_of(item));
        if self.slots[place].index == EMPTY.index {
            self.slots[place] = Slot { hash, index };
            self.filled += 1;
        }
        self.slots[place].index
    }

    /// Finds the slot that holds a match, or else the empty one where it belongs.
    fn probe(&self, hash: u32, matches: impl Fn(u32) -> bool) -> usize {
        let mask = self.slots.len() - 1;
        let mut place = hash as usize & mask;
        loop {
            let slot = self.slots[place];
            if slot.index == EMPTY.index || slot.hash == hash && matches(slot.index) {
                return place;
            }
            place = (place + 1) & mask;
        }
    }

    fn grow(&mut self) {
        let larger = vec![EMPTY; (2 * self.slots.len()).max(16)];
        for slot in std::mem::replace(&mut self.slots, larger) {
            if slot.index != EMPTY.index {
                let place = self.probe(slot.hash, |_| false);
                self.slots[place] = slot;
            }
        }
    }
}
