//! Undo and redo, as two stacks of whole states.

use std::collections::VecDeque;
use std::mem;

/// The most steps that can be undone.
const MAX_STEPS: usize = 500;

/// A value with its earlier and later states.
#[derive(Clone, Debug)]
pub struct History<T> {
    past: VecDeque<T>,
    present: T,
    future: Vec<T>,
    /// Whether the next change joins the latest undo step.
    is_step_open: bool,
}

impl<T> History<T> {
    /// Starts with nothing to undo.
    pub fn new(present: T) -> Self {
        Self { past: VecDeque::new(), present, future: Vec::new(), is_step_open: false }
    }

    /// The state now.
    pub fn present(&self) -> &T {
        &self.present
    }

    /// Moves to `state`. All the changes up to [`Self::finish_step`], such as one drag, undo together.
    pub fn change(&mut self, state: T) {
        let before = mem::replace(&mut self.present, state);
        if !self.is_step_open {
            self.is_step_open = true;
            self.past.push_back(before);
            if self.past.len() > MAX_STEPS {
                self.past.pop_front();
            }
        }
        self.future.clear();
    }

    /// Makes the next change a step of its own.
    pub fn finish_step(&mut self) {
        self.is_step_open = false;
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Goes back one step, if it can.
    pub fn undo(&mut self) {
        self.finish_step();
        if let Some(state) = self.past.pop_back() {
            self.future.push(mem::replace(&mut self.present, state));
        }
    }

    /// Goes forward one step, if it can.
    pub fn redo(&mut self) {
        self.finish_step();
        if let Some(state) = self.future.pop() {
            self.past.push_back(mem::replace(&mut self.present, state));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drag_is_one_step_and_a_change_forgets_the_future() {
        let mut history = History::new(0);
        for state in 1..=3 {
            history.change(state);
        }
        history.finish_step();
        history.change(4);
        let mut after = |action: fn(&mut History<i32>)| {
            action(&mut history);
            *history.present()
        };
        assert_eq!([History::undo, History::undo, History::undo, History::redo].map(&mut after), [3, 0, 0, 3]);
        history.change(9);
        assert!(history.can_undo() && !history.can_redo());
    }
}
