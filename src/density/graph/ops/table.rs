//! `table`: a list of numbers, read by index.

use super::interval::Interval;

/// At least one number, each as the bits of an `f64`.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Table(Vec<u64>);

impl Table {
    /// `None` if there are no numbers.
    pub fn new(numbers: &[f64]) -> Option<Self> {
        (!numbers.is_empty()).then(|| Self(numbers.iter().map(|number| number.to_bits()).collect()))
    }

    /// The index rounded down and kept within the table. NaN selects the last entry.
    #[inline(always)]
    fn position(&self, index: f64) -> usize {
        let last = self.0.len() - 1;
        if index < last as f64 { index as u32 as usize } else { last }
    }

    #[inline(always)]
    pub(crate) fn entry(&self, index: f64) -> f64 {
        f64::from_bits(self.0[self.position(index)])
    }

    pub(crate) fn bound(&self, index: Interval) -> Interval {
        let (low, high) = index.ends().unwrap_or((0.0, f64::INFINITY));
        let entries = self.0[self.position(low)..=self.position(high)].iter();
        entries
            .map(|&bits| Interval::spanning([f64::from_bits(bits)]))
            .reduce(Interval::union)
            .unwrap_or(Interval::UNKNOWN)
    }
}
