use std::collections::{BTreeMap, btree_map};

/// Over this many bytes, or this many entries, a cache drops all that is idle.
const BYTE_BUDGET: u64 = 512 << 20;
const ENTRY_BUDGET: usize = 8192;
/// Frames without use that make an entry idle.
const IDLE_FRAMES: u64 = 120;

struct Entry<V> {
    value: V,
    bytes: u64,
    last_used: u64,
}

/// Things on the GPU, by the asset that they were made from.
pub struct Cache<K, V> {
    entries: BTreeMap<K, Entry<V>>,
    bytes: u64,
    frame: u64,
    /// How many entries were ever made.
    made: u64,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: BTreeMap::new(), bytes: 0, frame: 0, made: 0 }
    }
}

impl<K: Ord, V> Cache<K, V> {
    /// `make` gives the value and its size, or `None` while its asset is still loading.
    pub fn get_or_make(&mut self, key: K, make: impl FnOnce() -> Option<(V, u64)>) -> Option<&V> {
        let entry = match self.entries.entry(key) {
            btree_map::Entry::Occupied(entry) => entry.into_mut(),
            btree_map::Entry::Vacant(entry) => {
                let (value, bytes) = make()?;
                self.bytes += bytes;
                self.made += 1;
                entry.insert(Entry { value, bytes, last_used: 0 })
            }
        };
        entry.last_used = self.frame;
        Some(&entry.value)
    }

    pub fn get(&mut self, key: &K) -> Option<&V> {
        let entry = self.entries.get_mut(key)?;
        entry.last_used = self.frame;
        Some(&entry.value)
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn holds(&self, key: &K) -> bool {
        self.entries.contains_key(key)
    }

    /// It grows whenever an entry is made.
    pub fn version(&self) -> u64 {
        self.made
    }

    pub fn remove(&mut self, key: &K) {
        self.bytes -= self.entries.remove(key).map_or(0, |entry| entry.bytes);
    }

    /// Removes an entry unless this frame has used it.
    pub fn remove_if_idle(&mut self, key: &K) {
        if self.entries.get(key).is_some_and(|entry| entry.last_used < self.frame) {
            self.remove(key);
        }
    }

    pub fn clear(&mut self) {
        self.retain(|_| false);
    }

    /// Ends a frame, and drops what is idle however little it takes.
    pub fn drop_idle(&mut self) {
        self.frame += 1;
        let frame = self.frame;
        self.retain_entries(|_, entry| entry.last_used + IDLE_FRAMES > frame);
    }

    pub fn retain(&mut self, keeps: impl Fn(&K) -> bool) {
        self.retain_entries(|key, _| keeps(key));
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Gives the bytes that are left.
    pub fn end_frame(&mut self) -> u64 {
        self.frame += 1;
        let (frame, is_over_budget) =
            (self.frame, self.bytes > BYTE_BUDGET || self.entries.len() > ENTRY_BUDGET);
        if is_over_budget && frame.is_multiple_of(IDLE_FRAMES / 4) {
            self.retain_entries(|_, entry| entry.last_used + IDLE_FRAMES > frame);
        }
        self.bytes
    }

    /// Drops the least recently used entries until the rest fit in `limit` bytes, but none that this frame has used.
    /// Returns whether it dropped any.
    pub fn shrink_to(&mut self, limit: u64) -> bool {
        let (before, frame) = (self.bytes, self.frame);
        while self.bytes > limit
            && let Some(oldest) = self.entries.values().map(|entry| entry.last_used).min()
            && oldest < frame
        {
            self.retain_entries(|_, entry| entry.last_used > oldest);
        }
        self.bytes < before
    }

    fn retain_entries(&mut self, keeps: impl Fn(&K, &Entry<V>) -> bool) {
        self.entries.retain(|key, entry| keeps(key, entry));
        self.bytes = self.entries.values().map(|entry| entry.bytes).sum();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn over_budget_the_idle_go_and_the_used_stay() {
        let mut cache = Cache::default();
        cache.get_or_make("idle", || Some(((), BYTE_BUDGET)));
        let mut uploads = 0;
        for _ in 0..2 * IDLE_FRAMES {
            cache.get_or_make("used", || Some(((), 7)).inspect(|_| uploads += 1));
            cache.end_frame();
        }
        assert_eq!((cache.bytes(), uploads), (7, 1));
    }
}
