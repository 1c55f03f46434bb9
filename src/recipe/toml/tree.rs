//! Finding, removing and moving the entries of a TOML tree, with their comments.

use toml_edit::{Item, Key, Table};

/// The entry at `key`, if there is one.
pub(crate) fn entry_at<'a>(root: &'a Item, key: &[&str]) -> Option<&'a Item> {
    key.iter().try_fold(root, |item, name| item.as_table_like()?.get(name)).filter(|item| !item.is_none())
}

/// Takes out the entry at `key`. A table that this leaves empty goes too, unless it has a comment.
pub(crate) fn take_entry(root: &mut Item, key: &[&str]) -> Option<(Key, Item)> {
    let (name, rest) = key.split_first()?;
    let table = root.as_table_like_mut()?;
    if rest.is_empty() {
        let written_key = table.key(name)?.clone();
        return Some((written_key, table.remove(name)?));
    }
    let child = table.get_mut(name)?;
    let taken = take_entry(child, rest)?;
    if child.as_table_like().is_some_and(|child| child.is_empty()) && !has_comment(child) {
        table.remove(name);
    }
    Some(taken)
}

fn has_comment(item: &Item) -> bool {
    let Some(decor) = item.as_table().map(Table::decor) else { return false };
    let surroundings = [decor.prefix(), decor.suffix()];
    surroundings.into_iter().flatten().filter_map(|text| text.as_str()).any(|text| text.contains('#'))
}

/// Moves the entry at `from` to `to`, which has the same last part. It stays where it is if `to` is taken,
/// or lies within something that is not a table.
pub(crate) fn move_entry(root: &mut Item, from: &[&str], to: &[&str]) {
    let parents = &to[..to.len() - 1];
    let is_blocked =
        (1..=parents.len()).any(|depth| entry_at(root, &to[..depth]).is_some_and(|item| !item.is_table_like()));
    if is_blocked || entry_at(root, to).is_some() {
        return;
    }
    let Some((mut key, mut item)) = take_entry(root, from) else { return };
    let mut parent = root;
    let mut is_inline = false;
    for name in parents {
        parent = parent[*name].or_insert(Item::Table(implicit_table()));
        is_inline |= parent.is_inline_table();
    }
    if is_inline {
        // An inline table has no room for a comment.
        key.fmt();
        item = match item.into_value() {
            Ok(value) => Item::Value(value.decorated(" ", "")),
            Err(item) => item,
        };
    }
    if let Some(table) = parent.as_table_like_mut() {
        table.entry_format(&key).or_insert(item);
    }
}

/// A table that gets a heading only once it has values.
pub(crate) fn implicit_table() -> Table {
    let mut table = Table::new();
    table.set_implicit(true);
    table
}

/// The value of a whole number or a decimal.
pub(crate) fn as_number(value: &toml_edit::Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}
