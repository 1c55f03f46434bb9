//! Maps the places of faults from edited text back to the text that the user has, by matching whole lines.

use super::Document;
use super::presets::PRESETS;
use crate::recipe::fault::{Fault, RecipeError};
use crate::recipe::toml::text::TomlText;

impl Document {
    /// From now on, faults have their places in the present text, however it is edited. A fault on a line that
    /// this text lacks has no place.
    pub(crate) fn pin_places(&mut self) {
        self.pinned_text.get_or_insert_with(|| self.text.clone());
    }

    /// [`Self::pin_places`], for a document that has just been opened. Text that is neither a file nor a preset was
    /// generated, or comes from a screenshot, so its faults have no places at all.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the program edits text that it never shows"))]
    pub(crate) fn pin_places_to_file(&mut self) {
        let is_preset = || PRESETS.iter().any(|preset| Self::from(preset).text == self.text);
        self.pinned_text = Some(if self.path.is_some() || is_preset() { self.text.clone() } else { TomlText::new("") });
    }

    /// Undoes [`Self::pin_places`], for an editor that shows the edited text.
    #[cfg(feature = "app")]
    pub(crate) fn unpin_places(&mut self) {
        self.pinned_text = None;
    }

    /// Moves a fault that was found in the present text to its place in the pinned text, if there is one.
    pub(crate) fn map_place(&self, fault: &mut Fault) {
        let Some(pinned) = self.pinned_text.as_ref().filter(|pinned| **pinned != self.text) else { return };
        if fault.origin == self.origin()
            && let Some(place) = &mut fault.place
        {
            match matching_line(self.text(), place.line, pinned.as_str()) {
                Some(line) => place.line = line,
                None => fault.place = None,
            }
        }
    }

    /// [`Self::map_place`], for every fault of `error`.
    pub(crate) fn map_places(&self, mut error: RecipeError) -> RecipeError {
        for fault in &mut error.faults {
            self.map_place(fault);
        }
        error
    }
}

/// The line of `original` that has become line `number` of `edited`. Lines count from 1. Equal lines are matched in
/// order, and only if both texts have the same number of them.
fn matching_line(edited: &str, number: usize, original: &str) -> Option<usize> {
    let line = edited.lines().nth(number - 1)?;
    let numbers_in = |text: &str| -> Vec<usize> {
        (1..).zip(text.lines()).filter(|(_, other)| *other == line).map(|(number, _)| number).collect()
    };
    let in_edited = numbers_in(edited);
    let in_original = numbers_in(original);
    let occurrence = in_edited.iter().position(|&other| other == number)?;
    (in_edited.len() == in_original.len()).then(|| in_original[occurrence])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_matched_only_if_that_is_certain() {
        let lines = [1, 2, 3, 4, 5].map(|number| matching_line("new\nb\ntwice\ntwice\nb", number, "twice\nb\ntwice"));
        assert_eq!(lines, [None, None, Some(1), Some(3), None]);
    }
}
