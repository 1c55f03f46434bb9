//! Where each function of a world is written, and what it overrides there.

use std::fmt;
#[cfg(feature = "app")]
use std::path::Path;
use std::path::PathBuf;

use super::read::settings_keys::with_open_edits;
use super::read::source::LoadedPacks;
use crate::datapack::{Function, SourceLine};
use crate::recipe::document::Document;
use crate::recipe::toml::diagnostics::Diagnostics;

/// One definition of a function.
#[derive(Clone, Debug)]
pub(crate) enum Definition {
    /// An entry of the recipe. `saved` has the recipe's file and the entry's line, if that file has the entry.
    Recipe {
        name: String,
        saved: Option<(PathBuf, usize)>,
    },
    Pack(SourceLine),
}

impl Definition {
    /// The file and the line that another program can edit.
    #[cfg(feature = "app")]
    pub fn editable_line(&self) -> Option<(&Path, usize)> {
        match self {
            Self::Recipe { saved, .. } => saved.as_ref().map(|(path, line)| (path.as_path(), *line)),
            Self::Pack(source) => Some((source.editable_path()?, source.line)),
        }
    }
}

impl fmt::Display for Definition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Recipe { saved: Some((path, line)), .. } => {
                write!(formatter, "{}:{line}", path.file_name().unwrap_or_default().display())
            }
            Self::Recipe { name, saved: None } => write!(formatter, "the recipe of {name}"),
            Self::Pack(source) => source.fmt(formatter),
        }
    }
}

impl LoadedPacks {
    /// The field of the noise router, or the function, with exactly this name.
    pub fn function(&self, name: &str) -> Option<&Function> {
        let in_router = self.settings.router.iter().find(|(field, _)| *field == name).map(|(_, function)| function);
        in_router.or_else(|| self.stack.functions.get(name)?.as_ref().ok())
    }
}

impl Document {
    /// Its packs with the open noise settings, if it has any and they can be read.
    pub(crate) fn loaded_packs(&self) -> Option<LoadedPacks> {
        LoadedPacks::of_tree(self.parsed()?.as_table(), &self.pack_cache)
    }

    /// The definition that is in effect for the function with this full name, and then those that it overrides, from
    /// the highest down.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the program says where a function is written"))]
    pub(crate) fn definitions_of(&self, name: &str) -> Vec<Definition> {
        let packs = self.loaded_packs();
        let mut definitions = Vec::new();
        if self.line_of_entry(name, packs.as_ref()).is_some() {
            // Its own text may have edits that the file lacks.
            let in_file =
                |path| Some((PathBuf::from(path), Self::open(path).ok()?.line_of_entry(name, packs.as_ref())?));
            definitions.push(Definition::Recipe { name: self.name().into(), saved: self.path().and_then(in_file) });
        }
        let name = if name == "density" { "final_density" } else { name };
        if let Some(packs) = &packs
            && let Some(function) = packs.function(name)
        {
            definitions.extend(packs.stack.sources_of(function).into_iter().map(Definition::Pack));
        }
        definitions
    }

    /// Where the recipe's own surface rule or biome with this dotted key is written. `None` if it has no such table.
    #[cfg(feature = "cli")]
    pub(crate) fn definition_of_soil(&self, key: &str) -> Option<Definition> {
        self.line_of_soil(key)?;
        let in_file = |path| Some((PathBuf::from(path), Self::open(path).ok()?.line_of_soil(key)?));
        Some(Definition::Recipe { name: self.name().into(), saved: self.path().and_then(in_file) })
    }

    #[cfg(feature = "cli")]
    fn line_of_soil(&self, key: &str) -> Option<usize> {
        let diagnostics = Diagnostics::new("", self.text());
        let root = diagnostics.root(self.parsed()?.as_table());
        let table =
            root.items_of("surface").into_iter().chain(root.entries_of("biomes")).find(|table| table.key() == key)?;
        Some(table.get("top")?.fault("").place?.line)
    }

    /// The line of the entry of `[functions]` that defines `name`.
    fn line_of_entry(&self, name: &str, packs: Option<&LoadedPacks>) -> Option<usize> {
        let diagnostics = Diagnostics::new("", self.text());
        let root = with_open_edits(&diagnostics.root(self.parsed()?.as_table()), packs);
        let defines = |key: &str| {
            let full_name = packs.and_then(|packs| packs.function_name(key)).unwrap_or(key);
            full_name == name || key.split_once('(').is_some_and(|(called, _)| called.trim_end() == name)
        };
        let field = root.entries_of("functions").into_iter().find(|field| defines(field.name))?;
        Some(field.fault("").place?.line)
    }
}
