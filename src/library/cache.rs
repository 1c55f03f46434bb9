//! Keeps the values that were used last, for any number of threads.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;

use super::lock;

/// The place of one value. It is filled outside the cache's lock, so only threads that want the same value wait.
type Slot<V> = Arc<OnceLock<V>>;

pub(super) struct Cache<K, V> {
    capacity: usize,
    contents: Mutex<Contents<K, V>>,
}

struct Contents<K, V> {
    uses: u64,
    /// Each with the count of `uses` at its last use.
    slots: HashMap<K, (u64, Slot<V>)>,
}

impl<K: Copy + Eq + Hash, V> Cache<K, V> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, contents: Mutex::new(Contents { uses: 0, slots: HashMap::default() }) }
    }

    /// The slot of `key`. A new one may push out the one that has been unused for longest.
    pub fn slot(&self, key: K) -> Slot<V> {
        let Contents { uses, slots } = &mut *lock(&self.contents);
        *uses += 1;
        let (last_use, slot) = slots.entry(key).or_default();
        *last_use = *uses;
        let slot = Arc::clone(slot);
        if slots.len() > self.capacity
            && let Some((&stalest, _)) = slots.iter().min_by_key(|(_, (last_use, _))| last_use)
        {
            slots.remove(&stalest);
        }
        slot
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_value_unused_for_longest_goes_first() {
        let made = |capacity, keys: &str| {
            let cache = Cache::new(capacity);
            String::from_iter(keys.chars().filter(|&key| cache.slot(key).set(()).is_ok()))
        };
        assert_eq!(made(2, "abacab"), "abcb");
        assert_eq!(made(0, "aa"), "aa");
    }
}
