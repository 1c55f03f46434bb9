//! Saves what a program has computed for a batch of columns, so that several batches can take turns in one evaluator.

use super::evaluator::Evaluator;
use crate::density::compile::Instruction;
use crate::density::graph::ops::Interval;
use crate::lanes::Lanes;

/// The results of [`Evaluator::set_columns`] that the row instructions read.
#[derive(Default)]
pub(crate) struct SavedColumns {
    f32: Vec<Lanes<f32>>,
    f64: Vec<Lanes<f64>>,
    ranges: Vec<Interval>,
}

impl Evaluator {
    pub(crate) fn save_columns(&self, saved: &mut SavedColumns) {
        saved.f32.clear();
        saved.f64.clear();
        saved.ranges.clear();
        for &index in &self.program.live_columns {
            let Instruction { class, register, .. } = self.program.instructions[index];
            if class.is_f64 {
                saved.f64.push(self.registers.f64[register][0]);
            } else {
                saved.f32.push(self.registers.f32[register][0]);
            }
            saved.ranges.push(self.bounds.ranges[index]);
        }
    }

    /// Has the effect of the [`Self::set_columns`] after which `saved` was saved.
    pub(crate) fn restore_columns(&mut self, saved: &SavedColumns) {
        let mut f32s = 0;
        for (position, &index) in self.program.live_columns.iter().enumerate() {
            let Instruction { class, register, .. } = self.program.instructions[index];
            if class.is_f64 {
                self.registers.f64[register][0] = saved.f64[position - f32s];
            } else {
                self.registers.f32[register][0] = saved.f32[f32s];
                f32s += 1;
            }
            self.bounds.ranges[index] = saved.ranges[position];
        }
    }

    /// Prepares [`Self::bound`], but not [`Self::run`], for the columns of all of `batches`.
    pub(crate) fn assume_columns(&mut self, batches: &[SavedColumns]) {
        for (position, &index) in self.program.live_columns.iter().enumerate() {
            let ranges = batches.iter().map(|saved| saved.ranges[position]);
            self.bounds.ranges[index] = ranges.reduce(Interval::union).unwrap_or(Interval::UNKNOWN);
        }
    }
}
