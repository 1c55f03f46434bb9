//! A recipe's text, and the one way of editing it.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, InlineTable, Item, Value};

use super::fault::RecipeError;
use super::packs::PackCache;
use super::presets::PRESETS;
use super::settings_edits::{self, SETTINGS};
use super::toml_text::{Parsed, TomlText};
use super::toml_tree::{self, implicit_table};
use super::{Recipe, read};
use crate::files::{self, InputKind, Text};
use crate::suggest;

/// The largest recipe file that is read.
pub const MAX_RECIPE_BYTES: u64 = 4 << 20;

/// The text of a recipe, right or wrong, and where it came from. Edits keep its comments and layout.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    name: String,
    path: Option<PathBuf>,
    text: TomlText,
    pub(super) pack_cache: PackCache,
    pub(super) notes: Vec<String>,
}

impl Document {
    /// A recipe that is in no file. Messages call it `name`.
    pub fn new(name: &str, text: &str) -> Self {
        let text = TomlText::new(&text.trim_start_matches('\u{feff}').replace("\r\n", "\n"));
        Self { name: name.into(), path: None, text, pack_cache: PackCache::default(), notes: Vec::new() }
    }

    /// The preset called `world`, or else the recipe, 1.8 preset, `server.properties`, pack or loose JSON file at that path.
    pub fn open(world: impl AsRef<Path>) -> Result<Self, RecipeError> {
        let path = world.as_ref();
        let origin = path.display().to_string();
        if let Some(preset) = PRESETS.iter().find(|preset| preset.name == origin) {
            return Ok(preset.into());
        }
        let mut bytes = Vec::new();
        let length = files::open_input(path).and_then(|file| file.take(MAX_RECIPE_BYTES + 1).read_to_end(&mut bytes));
        let decoded = Text::decode(&bytes);
        let text = &decoded.text;
        // A `server.properties` need not be valid UTF-8.
        let of_game = Self::of_server_properties(path, text).or_else(|| Self::of_customized(path, text));
        if let Some(document) = of_game.or_else(|| Self::of_pack(path)) {
            return document;
        }
        let message = match length.map(|length| length as u64) {
            Ok(..=MAX_RECIPE_BYTES) => return Self::of_recipe_file(path, &decoded),
            Ok(_) => read::too_long(),
            Err(error) if error.kind() == io::ErrorKind::NotFound && path.extension().is_none() => {
                format!(
                    "no such file, and {}",
                    suggest::unknown("preset", &origin, PRESETS.iter().map(|preset| preset.name))
                )
            }
            Err(error) => format!("cannot be read: {error}"),
        };
        Err(RecipeError::plain(&origin, message))
    }

    /// The recipe whose file at `path` holds `contents`.
    pub(crate) fn of_recipe_file(path: &Path, contents: &Text) -> Result<Self, RecipeError> {
        if contents.is_malformed {
            let message = "not a recipe: it is not UTF-8 text. If it is text, save it as UTF-8";
            return Err(RecipeError::plain(&path.display().to_string(), message));
        }
        files::add_input(path, InputKind::Recipe);
        let mut document = Self::new("", &contents.text);
        document.pack_cache.folder = files::follow_links(path).parent().unwrap_or(path).into();
        Ok(document.at(path))
    }

    /// The same text, belonging to the file at `path`.
    pub fn at(self, path: &Path) -> Self {
        Self { name: path.file_stem().unwrap_or_default().to_string_lossy().into(), path: Some(path.into()), ..self }
    }

    /// Other text, in the same place and with the same game.
    pub fn with_text(&self, text: &str) -> Self {
        let mut other = self.clone();
        other.text.replace(text);
        other
    }

    /// The preset's name, or the file's without its extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file that it belongs to.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The TOML.
    pub fn text(&self) -> &str {
        self.text.as_str()
    }

    /// Its syntax tree, if the text is valid TOML.
    pub(crate) fn parsed(&self) -> Option<&Parsed> {
        self.text.parsed().ok()
    }

    /// A copy of its syntax tree that can be changed and printed.
    pub(crate) fn tree(&self) -> Option<DocumentMut> {
        self.parsed().map(|parsed| parsed.clone().into_mut())
    }

    /// A line on each part of its file that was passed over, such as an unknown key of a 1.8 preset.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The world that it describes, or all of its faults.
    pub fn check(&self) -> Result<Recipe, RecipeError> {
        read::read(&self.origin(), &self.text, &self.pack_cache)
    }

    /// Writes the text to `path` in one step. In another folder, the paths of its packs are made absolute.
    ///
    /// An existing file keeps its encoding, line ends and permissions. It is refused if it is read-only, or if the
    /// process has opened it as anything but a recipe.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        files::replace_recipe(path, self.relocated(&files::follow_links(path)).text())
    }

    /// Sets the value at `key`, creating tables on the way. A number in `key` picks from a list.
    /// A parameter keeps its range and help. The result is not checked.
    ///
    /// In a world made from packs, a key that belongs to noise settings, such as `sea_level`, changes those that
    /// are open now. It stays with them when another dimension is chosen.
    pub fn set(&mut self, key: &[&str], value: impl Into<Value>) -> Result<(), RecipeError> {
        self.edit(key, |root, key| assign(root, key, value.into()))
    }

    /// Removes the value at `key`, if there is one.
    pub fn unset(&mut self, key: &[&str]) -> Result<(), RecipeError> {
        self.edit(key, |root, key| {
            if key.first() == Some(&SETTINGS) {
                toml_tree::take(root, key);
            } else if let Some((last, parents)) = key.split_last()
                && let Some(parent) = parents.iter().try_fold(root, |item, name| enter(item, name))
                && let Some(table) = parent.as_table_like_mut()
            {
                table.remove(last);
            }
            Ok(())
        })
    }

    /// Removes the entry of a table at `key`, and the tables that this leaves empty, unless they have comments.
    pub fn remove(&mut self, key: &[&str]) -> Result<(), RecipeError> {
        self.edit(key, |root, key| {
            toml_tree::take(root, key);
            Ok(())
        })
    }

    /// `change` is given the tree, and the key under which the value of `key` is stored.
    fn edit(
        &mut self,
        key: &[&str],
        change: impl FnOnce(&mut Item, &[&str]) -> Result<(), String>,
    ) -> Result<(), RecipeError> {
        let Some(mut tree) = self.tree() else {
            return self.check().map(drop);
        };
        settings_edits::change_at(tree.as_item_mut(), &self.pack_cache, key, change)
            .map_err(|message| RecipeError::plain(&self.origin(), message))?;
        self.text.replace(&tree.to_string());
        Ok(())
    }

    pub(super) fn origin(&self) -> String {
        self.path.as_ref().map_or_else(|| self.name.clone(), |path| path.display().to_string())
    }
}

/// [`Document::set`], on a tree.
pub(super) fn assign(root: &mut Item, key: &[&str], value: Value) -> Result<(), String> {
    let mut item = root;
    // The table of some noise settings is laid out like the top level.
    let top = if key.first() == Some(&SETTINGS) { key.len().min(2) } else { 0 };
    for (depth, name) in key.iter().enumerate() {
        if depth == top + 2 && key[top] == "params" && !item.is_table_like() {
            // `name = 3` is short for `name = { value = 3 }`.
            let short = item.as_value().map(|value| ("value", value.clone().decorated(" ", "")));
            overwrite(item, InlineTable::from_iter(short).into());
        } else if item.is_none() {
            *item = Item::Table(implicit_table());
        }
        item = enter(item, name).ok_or_else(|| format!("`{}` has no `{name}`", key[..depth].join(".")))?;
    }
    if matches!(key[top..], ["params", _]) && item.is_table_like() && !value.is_inline_table() {
        item = &mut item["value"];
    }
    overwrite(item, value);
    Ok(())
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
