//! Reachability over a recipe's formulas: which names they mention, and which of those the world depends on.

use std::collections::{HashMap, HashSet};

use crate::datapack::without_namespace;
use crate::formula::{Role, Signature, words};
use crate::recipe::document::Document;
use crate::recipe::minecraft::read::source::LoadedPacks;
use crate::recipe::model::{BIOME_FUNCTION, Recipe};

/// Values and noises are named apart: a parameter and a noise may both be `land`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Namespace {
    /// Parameters and functions.
    Values,
    /// Noises, built-in functions and functions with arguments.
    Calls,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Name {
    namespace: Namespace,
    /// Without `minecraft:`.
    text: String,
}

impl Name {
    fn new(namespace: Namespace, text: &str) -> Self {
        match Signature::parse(text) {
            Some(signature) => Self { namespace: Namespace::Calls, text: signature.name },
            None => Self { namespace, text: without_namespace(text).into() },
        }
    }
}

/// What reads a name.
#[derive(Clone)]
enum Reader {
    /// The world looks for the name by itself, or one of the packs' functions has it.
    World,
    /// One of the recipe's functions.
    Function(Name),
    /// The formula at this dotted key, outside `[functions]`.
    Key(String),
}

/// The names that a recipe's formulas use.
pub(super) struct NameUsage {
    readers: HashMap<Name, Vec<Reader>>,
    reachable: HashSet<Name>,
}

impl NameUsage {
    pub fn of(document: &Document, recipe: &Recipe, packs: Option<&LoadedPacks>) -> Self {
        let mut roots: Vec<_> =
            special_functions(recipe, packs).map(|name| Name::new(Namespace::Values, name)).collect();
        for named in recipe.formulas.iter().filter(|named| !named.is_own) {
            let values = named.formula.references(&recipe.scope);
            roots.extend(values.iter().map(|(name, _)| Name::new(Namespace::Values, name)));
            let noises = named.formula.noises(&recipe.scope);
            roots.extend(noises.iter().map(|(name, _)| Name::new(Namespace::Calls, name)));
        }
        let mut readers: HashMap<_, _> = roots.iter().map(|name| (name.clone(), vec![Reader::World])).collect();
        let mut functions = HashMap::new();
        for field in document.formula_fields() {
            let names = names_in(&field.text);
            let reader = match field.key.strip_prefix("functions.") {
                Some(name) => Reader::Function(Name::new(Namespace::Values, name)),
                None => Reader::Key(field.key),
            };
            for name in HashSet::<&Name>::from_iter(&names) {
                readers.entry(name.clone()).or_default().push(reader.clone());
            }
            if let Reader::Function(function) = reader {
                functions.insert(function, names);
            } else {
                roots.extend(names);
            }
        }

        let mut reachable = HashSet::new();
        let mut waiting = roots;
        while let Some(name) = waiting.pop() {
            waiting.extend(functions.remove(&name).unwrap_or_default());
            reachable.insert(name);
        }
        Self { readers, reachable }
    }

    /// Whether any formula has this name in it, or the world looks for it by itself.
    pub fn is_mentioned(&self, namespace: Namespace, name: &str) -> bool {
        self.readers.contains_key(&Name::new(namespace, name))
    }

    /// Whether the world depends on this name, directly or through other functions.
    pub fn is_reachable(&self, namespace: Namespace, name: &str) -> bool {
        self.reachable.contains(&Name::new(namespace, name))
    }

    /// The keys outside `[functions]` whose formulas read this name, directly or through functions. `None` if the
    /// world also depends on it without any of them, as it does on all that `density` reads.
    pub fn keys_that_read(&self, namespace: Namespace, name: &str) -> Option<Vec<&str>> {
        let start = Name::new(namespace, name);
        let mut keys = Vec::new();
        let mut seen = HashSet::new();
        let mut waiting = vec![&start];
        while let Some(name) = waiting.pop() {
            for reader in self.readers.get(name).into_iter().flatten() {
                match reader {
                    Reader::World => return None,
                    Reader::Function(function) if seen.insert(function) => waiting.push(function),
                    Reader::Function(_) => {}
                    Reader::Key(key) => keys.push(key.as_str()),
                }
            }
        }
        Some(keys)
    }
}

/// The functions that take effect by their names alone. A parameter may stand in for one.
pub(super) fn special_functions<'a>(recipe: &Recipe, packs: Option<&'a LoadedPacks>) -> impl Iterator<Item = &'a str> {
    let mut names = vec!["density", "sea_level"];
    if !recipe.biomes.is_empty() {
        names.push(BIOME_FUNCTION);
    }
    if let Some(packs) = packs {
        names.extend(packs.settings.router.iter().map(|&(field, _)| field));
        names.extend(packs.stack.functions.keys().map(String::as_str));
    }
    names.into_iter()
}

fn names_in(formula: &str) -> Vec<Name> {
    let mut names = Vec::new();
    for word in words(formula) {
        match word.role {
            Role::Value(name) => names.push(Name::new(Namespace::Values, name)),
            Role::Call(name) | Role::NoiseField(name) => names.push(Name::new(Namespace::Calls, name)),
            _ => {}
        }
    }
    names
}
