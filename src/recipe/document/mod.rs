//! A recipe's text: opening it, editing it and saving it. Every kind of edit goes through [`edit`].

pub(super) mod apply;
mod bands;
mod edit;
mod formulas;
#[cfg(feature = "app")]
pub(super) mod history;
mod links;
pub(super) mod merge;
mod noises;
mod open;
pub(super) mod overrides;
mod places;
pub(super) mod presets;
mod upgrade;

use std::io;
use std::path::{Path, PathBuf};

use toml_edit::DocumentMut;

use crate::files;
use crate::recipe::fault::RecipeError;
use crate::recipe::minecraft::read::pack_cache::PackCache;
use crate::recipe::model::Recipe;
use crate::recipe::read::linked_files::FileCache;
use crate::recipe::read::recipe::check_text;
use crate::recipe::toml::text::{Parsed, TomlText};

/// The text of a recipe, which may have faults, and where it came from. Edits keep its comments and layout.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    name: String,
    path: Option<PathBuf>,
    text: TomlText,
    pub(crate) pack_cache: PackCache,
    pub(crate) file_cache: FileCache,
    pub(crate) notes: Vec<String>,
    /// Those of `notes` that are about a likely mistake.
    pub(crate) mistakes: Vec<String>,
    /// The text in which faults have their places, if that is not `text`. See [`Self::pin_places`].
    pinned_text: Option<TomlText>,
}

impl Document {
    /// A recipe that is in no file. Messages call it `name`.
    pub fn new(name: &str, text: &str) -> Self {
        let text = TomlText::new(&text.trim_start_matches('\u{feff}').replace("\r\n", "\n"));
        Self {
            name: name.into(),
            path: None,
            text,
            pack_cache: PackCache::default(),
            file_cache: FileCache::default(),
            notes: Vec::new(),
            mistakes: Vec::new(),
            pinned_text: None,
        }
    }

    /// The same text, belonging to the file at `path`.
    pub fn at(self, path: &Path) -> Self {
        Self { name: path.file_stem().unwrap_or_default().to_string_lossy().into(), path: Some(path.into()), ..self }
    }

    /// A copy with other text, which keeps its name, its file and its game.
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
        check_text(&self.origin(), &self.text, &self.pack_cache, self.linked_files())
            .map_err(|error| self.map_places(error))
    }

    /// Writes the text to `path` in one step. In another folder, its paths are rewritten to stay right.
    ///
    /// An existing file keeps its encoding, line ends and permissions. It is refused if it is read-only, or if the
    /// process has opened it as anything but a recipe.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        files::replace_recipe(path, self.relocated(&files::follow_links(path)).text())
    }

    /// What messages call it: its path, or else its name.
    pub(crate) fn origin(&self) -> String {
        self.path.as_ref().map_or_else(|| self.name.clone(), |path| path.display().to_string())
    }
}
