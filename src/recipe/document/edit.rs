//! Edits by key: the one way in which sliders, `--set` and the editors change a recipe's text.

use toml_edit::{InlineTable, Item, Value};

use super::Document;
use crate::recipe::fault::RecipeError;
use crate::recipe::minecraft::read::settings_keys::{SETTINGS, edit_stored_key};
use crate::recipe::toml::tree::{implicit_table, take_entry};

impl Document {
    /// Sets the value at `key`, creating tables on the way. A number in `key` picks from a list.
    /// A parameter keeps its range and help. The result is not checked.
    ///
    /// In a world made from packs, a key that belongs to noise settings, such as `sea_level`, changes those that
    /// are open now. It stays with them when another dimension is chosen.
    pub fn set(&mut self, key: &[&str], value: impl Into<Value>) -> Result<(), RecipeError> {
        self.edit(key, |root, key| assign_value(root, key, value.into()))
    }

    /// The value that is written at `key`. A number in `key` picks from a list.
    pub(crate) fn value(&self, key: &[&str]) -> Option<&Value> {
        self.item(key)?.as_value()
    }

    /// [`Self::value`], if that is a number.
    #[cfg(feature = "app")]
    pub(crate) fn number(&self, key: &[&str]) -> Option<f64> {
        crate::recipe::as_number(self.value(key)?)
    }

    /// Like [`Self::value`], for a table or a list of tables too.
    pub(crate) fn item(&self, key: &[&str]) -> Option<&Item> {
        key.iter().try_fold(self.parsed()?.as_item(), |item, name| {
            if item.is_table_like() { item.get(name) } else { item.get(name.parse::<usize>().ok()?) }
        })
    }

    /// Removes the value at `key`, if there is one.
    pub fn unset(&mut self, key: &[&str]) -> Result<(), RecipeError> {
        self.edit(key, |root, key| {
            if key.first() == Some(&SETTINGS) {
                take_entry(root, key);
            } else {
                remove_value(root, key);
            }
            Ok(())
        })
    }

    /// Removes the entry of a table at `key`, and the tables that this leaves empty, unless they have comments.
    pub fn remove(&mut self, key: &[&str]) -> Result<(), RecipeError> {
        self.edit(key, |root, key| {
            take_entry(root, key);
            Ok(())
        })
    }

    /// Runs `change` on a copy of the tree, with the key under which the value of `key` is stored, and prints
    /// the result.
    fn edit(
        &mut self,
        key: &[&str],
        change: impl FnOnce(&mut Item, &[&str]) -> Result<(), String>,
    ) -> Result<(), RecipeError> {
        let Some(mut tree) = self.tree() else {
            // The text is not valid TOML, and checking says why.
            return self.check().map(drop);
        };
        edit_stored_key(tree.as_item_mut(), &self.pack_cache, key, change)
            .map_err(|message| RecipeError::plain(&self.origin(), message))?;
        self.text.replace(&tree.to_string());
        Ok(())
    }
}

/// [`Document::set`], on a tree.
pub(super) fn assign_value(root: &mut Item, key: &[&str], value: Value) -> Result<(), String> {
    // The table of some noise settings is laid out like the top level.
    let prefix_length = if key.first() == Some(&SETTINGS) { key.len().min(2) } else { 0 };
    let is_param = |key: &[&str]| matches!(key.get(prefix_length..), Some(["params", _]));
    let mut item = root;
    for (depth, name) in key.iter().enumerate() {
        let parent = &key[..depth];
        if is_param(parent) && !item.is_table_like() {
            expand_short_param(item);
        } else if item.is_none() {
            *item = Item::Table(implicit_table());
        }
        item = enter(item, name).ok_or_else(|| format!("`{}` has no `{name}`", parent.join(".")))?;
    }
    if is_param(key) && item.is_table_like() && !value.is_inline_table() {
        item = &mut item["value"];
    }
    overwrite(item, value);
    Ok(())
}

/// Turns `name = 3` into `name = { value = 3 }`, to make room for other keys.
fn expand_short_param(item: &mut Item) {
    let entry = item.as_value().map(|value| ("value", value.clone().decorated(" ", "")));
    overwrite(item, InlineTable::from_iter(entry).into());
}

/// Removes the entry at `key`, and leaves its table even if that is then empty.
fn remove_value(root: &mut Item, key: &[&str]) {
    if let Some((last, parents)) = key.split_last()
        && let Some(parent) = parents.iter().try_fold(root, |item, name| enter(item, name))
        && let Some(table) = parent.as_table_like_mut()
    {
        table.remove(last);
    }
}

/// The entry of a table, made if need be, or the item of a list.
fn enter<'a>(item: &'a mut Item, name: &str) -> Option<&'a mut Item> {
    if item.is_table_like() { item.get_mut(name) } else { item.get_mut(name.parse::<usize>().ok()?) }
}

/// Replaces an item's value, and keeps the comment beside it.
fn overwrite(item: &mut Item, mut value: Value) {
    *value.decor_mut() = item.as_value().map(|old| old.decor().clone()).unwrap_or_default();
    *item = Item::Value(value);
}
