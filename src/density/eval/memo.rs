//! Memoization of 2D noise samples from one version of a world to the next.
//!
//! Most edits change only the arithmetic around the noises, and sampling those is most of the work of a tile. The same
//! tile then asks for the same samples in the same order, so the memo is a list and needs no look-up.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::density::compile::Instruction;
use crate::lanes::Lanes;

/// 1 MiB, which is 56 noises for a far tile.
const MAX_ENTRIES: usize = 2048;

/// The samples that were taken for one tile. Any memo gives the same values as none, so it may be of any tile or world.
#[derive(Default)]
pub(crate) struct NoiseMemo {
    /// The digest of each sample's node and columns.
    keys: Vec<u64>,
    samples: Vec<Lanes<f32>>,
    /// The entry that the next sample is compared with.
    next: usize,
}

impl NoiseMemo {
    /// Starts on a tile.
    #[cfg(any(feature = "bevy", test))]
    pub fn rewind(&mut self) {
        self.next = 0;
    }

    pub(super) fn digest_of_columns(x: &Lanes<f64>, z: &Lanes<f64>) -> u64 {
        FixedState::default().hash_one([x, z].map(|lanes| bytemuck::cast_slice::<f64, u8>(&lanes[..])))
    }

    pub(super) fn key(columns_digest: u64, noise: &Instruction) -> u64 {
        FixedState::default().hash_one((columns_digest, noise.digest, noise.octaves))
    }

    /// The next entry, if it has this key. If not, the samples must be computed and [`Self::store`]d.
    pub(super) fn load(&mut self, key: u64) -> Option<&Lanes<f32>> {
        let is_known = self.keys.get(self.next) == Some(&key);
        self.next += usize::from(is_known);
        is_known.then(|| &self.samples[self.next - 1])
    }

    pub(super) fn store(&mut self, key: u64, samples: &Lanes<f32>) {
        if self.next < self.keys.len() {
            self.keys[self.next] = key;
            self.samples[self.next] = *samples;
        } else if self.next < MAX_ENTRIES {
            self.keys.push(key);
            self.samples.push(*samples);
        }
        self.next += 1;
    }
}
