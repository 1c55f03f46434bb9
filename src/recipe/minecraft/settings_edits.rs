//! Moves a document's edits to noise settings between their short and their full keys.

use toml_edit::Item;

use super::read::settings_keys::OpenSettings;
use crate::recipe::document::Document;

impl Document {
    /// The id of the noise settings that its `[source]` chooses, if they can be read and have one.
    pub(crate) fn open_settings_id(&self) -> Option<String> {
        Some(OpenSettings::of_tree(self.parsed()?.as_item(), &self.pack_cache)?.id)
    }

    /// The same world, with every edit to noise settings under its full key.
    pub(crate) fn with_full_keys(&self) -> Self {
        self.with_moved_edits(OpenSettings::move_to_full_keys)
    }

    /// The same world, with the edits to the open noise settings under their short keys.
    pub(crate) fn with_short_keys(&self) -> Self {
        self.with_moved_edits(OpenSettings::move_to_short_keys)
    }

    fn with_moved_edits(&self, move_edits: fn(&OpenSettings, &mut Item)) -> Self {
        let open = self.parsed().and_then(|parsed| OpenSettings::of_tree(parsed.as_item(), &self.pack_cache));
        if let Some(open) = open
            && let Some(mut tree) = self.tree()
        {
            move_edits(&open, tree.as_item_mut());
            return self.with_text(&tree.to_string());
        }
        self.clone()
    }
}
