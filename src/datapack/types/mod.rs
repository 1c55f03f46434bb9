//! The types of density function, of every version of the game and of mods.
//!
//! A type stands for a call of a built-in function, with a field for each argument. The code that reads, checks and
//! writes packs all works from the rows in [`game`] and [`mods`], so a new type is one more row.

mod field;
mod game;
mod lookup;
mod mods;
mod tectonic;

use std::hash::{Hash, Hasher};

pub(crate) use self::field::{Field, renamed_in_26_3};
pub(crate) use self::game::SPLINE_BODY;
use super::version::Format;
use crate::formula::{Builtin, Parameter};

/// One form of a type. A type has several if its optional fields choose between built-in functions.
#[derive(Debug)]
pub(crate) struct FunctionType {
    /// The value of `type`, with its namespace.
    pub id: &'static str,
    pub meaning: Meaning,
    /// The first format that has it.
    since: Option<Format>,
    /// The first format that no longer has it.
    until: Option<Format>,
    /// The key of each argument. By default, those that the required parameters have.
    keys: Option<&'static [&'static str]>,
    /// The fields that may be left out, by key, each with the number that it then has.
    defaults: &'static [(&'static str, f64)],
}

/// What an object of some type is in a formula.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning {
    Call(&'static Builtin),
    /// The value of this name. The type has no fields.
    Name(&'static str),
    /// A formula, which may depend on a word in the object. It is read, and never written.
    Template(&'static Template),
}

/// The formula of a type, over the names of its parameters.
#[derive(Debug)]
pub(crate) struct Template {
    /// If the first takes a word, that chooses the formula. Each of the others occurs in the formula once.
    pub parameters: &'static [Parameter],
    /// The text for that word, or what is wrong with the word.
    pub formula: fn(&str) -> Result<String, String>,
}

impl PartialEq for Template {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// A row for the type `id`, which stands for a call of `builtin`.
const fn call(id: &'static str, builtin: &'static Builtin) -> FunctionType {
    FunctionType { id, meaning: Meaning::Call(builtin), since: None, until: None, keys: None, defaults: &[] }
}

/// A row for the type `id`, which stands for the value called `name`.
const fn name(id: &'static str, name: &'static str) -> FunctionType {
    FunctionType { id, meaning: Meaning::Name(name), since: None, until: None, keys: None, defaults: &[] }
}

/// A row for the type `id`, which stands for a formula.
const fn template(id: &'static str, template: &'static Template) -> FunctionType {
    FunctionType { id, meaning: Meaning::Template(template), since: None, until: None, keys: None, defaults: &[] }
}

impl FunctionType {
    const fn since(self, format: Format) -> Self {
        Self { since: Some(format), ..self }
    }

    const fn until(self, format: Format) -> Self {
        Self { until: Some(format), ..self }
    }

    const fn keys(self, keys: &'static [&'static str]) -> Self {
        Self { keys: Some(keys), ..self }
    }

    const fn defaults(self, defaults: &'static [(&'static str, f64)]) -> Self {
        Self { defaults, ..self }
    }

    /// The game's types, and then those of mods.
    pub fn all() -> impl Iterator<Item = &'static Self> + Clone {
        game::TYPES.iter().chain(mods::TYPES)
    }

    /// `minecraft`, or the id of the mod that adds it.
    pub fn namespace(&self) -> &'static str {
        self.id.split_once(':').map_or("", |(namespace, _)| namespace)
    }

    pub fn is_of_game(&self) -> bool {
        self.namespace() == "minecraft"
    }

    /// Its id for a message, where the game's namespace goes without saying.
    pub fn short_id(&self) -> &'static str {
        self.id.strip_prefix("minecraft:").unwrap_or(self.id)
    }

    pub fn builtin(&self) -> Option<&'static Builtin> {
        if let Meaning::Call(builtin) = self.meaning { Some(builtin) } else { None }
    }

    /// Whether a game of this format has it, given its mod.
    pub fn is_in(&self, format: Format) -> bool {
        self.why_absent(format).is_none()
    }

    /// Says that a game of this format does not have it, if so.
    pub fn why_absent(&self, format: Format) -> Option<String> {
        let id = self.short_id();
        if let Some(since) = self.since.filter(|&since| format < since) {
            return Some(format!("before {} the game has no `{id}`", since.version()));
        }
        let until = self.until.filter(|&until| format >= until)?;
        Some(format!("from {} the game has no `{id}`", until.version()))
    }
}

/// Rows are statics, so each is equal only to itself.
impl Hash for FunctionType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.id, self.keys).hash(state);
    }
}
