//! The state of an export: the pack so far, and the translation for one choice of noise settings.

use std::collections::{HashMap, HashSet};

use crate::datapack::{FunctionEdits, NewPack, SettingsWriter, TermId, Translator, full_id};
use crate::formula::{Formula, by_name_or_id};
use crate::recipe::minecraft::read::source::LoadedPacks;
use crate::recipe::model::Recipe;
use crate::recipe::toml::field::Field;

/// The new pack, and what has gone into it so far.
pub(crate) struct Output {
    pub pack: NewPack,
    pub settings: SettingsWriter,
    pub functions: FunctionEdits,
    /// A digest of the JSON of each edited function that has been translated, by id.
    pub digests: HashMap<String, u64>,
    /// The names of the parameters and functions that the pack has needed.
    pub translated: HashSet<String>,
}

impl Output {
    pub fn new(pack: NewPack) -> Self {
        Self {
            pack,
            settings: SettingsWriter::default(),
            functions: FunctionEdits::default(),
            digests: HashMap::new(),
            translated: HashSet::new(),
        }
    }
}

/// Where the files go.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Destination {
    NewPack,
    /// One of the packs that the world is made from.
    OwnPack,
}

/// What to do with an edited function that the open noise settings do not lead to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unreached {
    Skip,
    /// Write it, unless it was written for other settings.
    Write,
}

/// The translation of a recipe for the noise settings that it has open.
pub(super) struct Export<'a> {
    pub root: &'a Field<'a>,
    pub recipe: &'a Recipe,
    /// For a recipe with no source, blank settings.
    pub packs: &'a LoadedPacks,
    pub translator: Translator<'a>,
    pub formulas: HashMap<&'a str, &'a Formula>,
    /// What each parameter and function has been translated to.
    pub bodies: HashMap<&'a str, TermId>,
    /// The namespace that functions with plain names are written to, once it is known.
    pub namespace: Option<String>,
}

impl<'a> Export<'a> {
    pub(super) fn new(root: &'a Field<'a>, recipe: &'a Recipe, packs: &'a LoadedPacks) -> Self {
        let formulas = recipe.formulas.iter().map(|named| (named.name.as_str(), &named.inlined)).collect();
        let translator = Translator::new(&packs.stack, packs.stack.format, recipe.cell);
        Self { root, recipe, packs, translator, formulas, bodies: HashMap::new(), namespace: None }
    }

    pub(super) fn has_source(&self) -> bool {
        self.recipe.source.is_some()
    }

    /// The id of the packs' function that an entry of this name replaces.
    pub(super) fn replaced_function(&self, name: &str) -> Option<&'a str> {
        let functions = &self.packs.stack.functions;
        by_name_or_id(name, |id| functions.get_key_value(id)).filter(|_| self.has_source()).map(|(id, _)| id.as_str())
    }
}

/// Whether a function of this name has a file of its own, which is named after it.
pub(super) fn is_id(name: &str) -> bool {
    full_id(name).is_some_and(|id| id == name)
}
