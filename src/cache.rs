//! A least-recently-used cache that threads share.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;

/// The place of one value. It is filled outside the cache's lock, so only threads that want the same value wait.
pub(crate) type Slot<V> = Arc<OnceLock<V>>;

pub(crate) struct Cache<K, V> {
    capacity: usize,
    contents: Mutex<Contents<K, V>>,
}

struct Contents<K, V> {
    /// Goes up by one with each lookup.
    clock: u64,
    entries: HashMap<K, Entry<V>>,
}

struct Entry<V> {
    last_use: u64,
    slot: Slot<V>,
}

impl<K: Copy + Eq + Hash, V> Cache<K, V> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, contents: Mutex::new(Contents { clock: 0, entries: HashMap::default() }) }
    }

    /// The slot of `key`. Adding a slot may evict the least recently used.
    pub fn slot(&self, key: K) -> Slot<V> {
        // The contents are consistent at every step, so a panic in another thread does no harm.
        let Contents { clock, entries } = &mut *self.contents.lock().unwrap_or_else(PoisonError::into_inner);
        *clock += 1;
        let entry = entries.entry(key).or_insert_with(|| Entry { last_use: 0, slot: Slot::default() });
        entry.last_use = *clock;
        let slot = Arc::clone(&entry.slot);
        if entries.len() > self.capacity
            && let Some((&oldest, _)) = entries.iter().min_by_key(|(_, entry)| entry.last_use)
        {
            entries.remove(&oldest);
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
