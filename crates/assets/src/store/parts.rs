//! The parts (sub-assets) of one build, which are found by name or by position.

use std::{any::Any, collections::BTreeMap, sync::Arc};

use super::handle::{is_position, number_of};

pub type AnyAsset = Arc<dyn Any + Send + Sync>;

#[derive(Default)]
pub struct Parts {
    /// Each part with its number, in the order in which they were added.
    list: Vec<(u32, AnyAsset)>,
    /// The index in `list` and the name of each named part.
    named: BTreeMap<u32, (usize, Arc<str>)>,
    /// How many parts have asked for each name that several have asked for.
    repeats: BTreeMap<u32, u32>,
}

impl Parts {
    pub fn add(&mut self, asset: AnyAsset) -> u32 {
        let number = self.list.len() as u32 + 1;
        self.list.push((number, asset));
        number
    }

    /// Adds a part of type `T`. If its name is taken, it gets the next of `name (2)`, `name (3)` and so on.
    pub fn add_named<T>(&mut self, name: &str, asset: AnyAsset) -> u32 {
        let wanted = number_of::<T>(name);
        let (mut number, mut unique) = (wanted, Arc::from(name));
        while self.named.contains_key(&number) {
            let count = self.repeats.entry(wanted).or_insert(1);
            *count += 1;
            unique = Arc::from(format!("{name} ({count})"));
            number = number_of::<T>(&unique);
        }
        self.named.insert(number, (self.list.len(), unique));
        self.list.push((number, asset));
        number
    }

    /// Finds a part. A named one is also found by its position, which is what saves in format 1 hold.
    pub fn get(&self, number: u32) -> Option<&AnyAsset> {
        Some(&self.list.get(self.index_of(number)?)?.1)
    }

    pub fn replace(&mut self, number: u32, asset: AnyAsset) {
        let index = self.index_of(number).expect("`add` gave this number");
        self.list[index].1 = asset;
    }

    /// The number that the part at a position, counted from 1, was given.
    pub fn number_at(&self, position: u32) -> Option<u32> {
        Some(self.list.get(self.index_of(position)?)?.0)
    }

    pub fn name_of(&self, number: u32) -> Option<&Arc<str>> {
        Some(&self.named.get(&number)?.1)
    }

    /// Lists the number, name and asset of each named part.
    pub fn named(&self) -> impl Iterator<Item = (u32, &Arc<str>, &AnyAsset)> {
        self.named.iter().map(|(&number, (index, name))| (number, name, &self.list[*index].1))
    }

    fn index_of(&self, number: u32) -> Option<usize> {
        if is_position(number) { Some(number as usize - 1) } else { Some(self.named.get(&number)?.0) }
    }
}
