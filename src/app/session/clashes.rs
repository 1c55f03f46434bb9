//! A file that changes under edits: the recipe's own, or one of a pack. Where both changed one setting the file
//! wins, the user is told, and their version is kept on disk until they take it back or discard it.

use super::Session;
use super::memory::Draft;
use crate::recipe::Document;

impl Session {
    /// Reads the recipe's file and its packs again.
    pub fn reload(&mut self) {
        self.keep_draft();
        if self.workbench.reload() {
            self.memory.set_draft_aside();
        }
    }

    /// Makes the edits of `draft`, and carries them over to its file as that is now, if `newest` is given.
    /// Says whether any clashed.
    pub(super) fn replay(&mut self, draft: &Draft, base: &Document, newest: Option<&Document>) -> bool {
        // The good text goes first, so that there is a world to show if the last is half typed.
        let mut has_clashed = false;
        for text in [&draft.edited].into_iter().chain(&draft.unfinished) {
            self.workbench.replace(&base.with_text(text));
            has_clashed |= newest.is_some_and(|newest| self.workbench.carry_over(base, newest));
        }
        has_clashed
    }

    /// Puts back the user's side of every clash.
    pub fn take_back_clashes(&mut self) {
        let clashes = self.workbench.take_clashes();
        self.workbench.finish_step();
        self.workbench.change(|document| clashes.iter().try_for_each(|clash| clash.take_a(document)));
        self.workbench.finish_step();
    }
}
