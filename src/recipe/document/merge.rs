//! Merges one recipe's keys into another's text, keeping its comments and layout.

use toml_edit::{DocumentMut, Item};

use super::edit::assign_value;

/// `base` with every key of `changes` set. If `changes` opens with a comment, that replaces the one of `base`.
/// `None` if either is not valid TOML, or a key cannot be set.
pub(crate) fn merge_text(base: &str, changes: &str) -> Option<String> {
    let (old_comment, base) = split_opening_comment(base);
    let (new_comment, changes) = split_opening_comment(changes);
    let mut tree: DocumentMut = base.parse().ok()?;
    let changes: DocumentMut = changes.parse().ok()?;
    assign_all(tree.as_item_mut(), &[], changes.as_item())?;
    let comment = if new_comment.is_empty() { old_comment } else { new_comment };
    Some(format!("{comment}{tree}"))
}

/// The comment lines that `text` starts with, and the rest.
fn split_opening_comment(text: &str) -> (&str, &str) {
    let comment_lines = text.split_inclusive('\n').take_while(|line| line.starts_with('#'));
    text.split_at(comment_lines.map(str::len).sum())
}

/// Sets each value within `changes` at the same place under `key`.
fn assign_all(root: &mut Item, key: &[&str], changes: &Item) -> Option<()> {
    let Some(table) = changes.as_table() else {
        return assign_value(root, key, changes.as_value()?.clone()).ok();
    };
    for (name, item) in table {
        assign_all(root, &[key, &[name]].concat(), item)?;
    }
    Some(())
}
