//! Merges one recipe's keys into another's text, keeping its comments and layout.

use toml_edit::{DocumentMut, Item};

use super::edit::assign_value;

/// `base` with the keys of `changes`, and with their opening comment, if they have one, in place of its own.
/// `None` if either is faulty.
pub(crate) fn merge_text(base: &str, changes: &str) -> Option<String> {
    let split = |text: &str| text.split_inclusive('\n').take_while(|line| line.starts_with('#')).map(str::len).sum();
    let ((old_comment, base), (comment, changes)) = (base.split_at(split(base)), changes.split_at(split(changes)));
    let mut tree: DocumentMut = base.parse().ok()?;
    assign_all(tree.as_item_mut(), &[], changes.parse::<DocumentMut>().ok()?.as_item())?;
    Some(format!("{}{tree}", if comment.is_empty() { old_comment } else { comment }))
}

fn assign_all(root: &mut Item, key: &[&str], changes: &Item) -> Option<()> {
    match changes.as_table() {
        Some(table) => table.iter().try_for_each(|(name, item)| assign_all(root, &[key, &[name]].concat(), item)),
        None => assign_value(root, key, changes.as_value()?.clone()).ok(),
    }
}
