//! Lists the named functions of a recipe and of its packs, before any is built.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::builder::{Functions, PLACEHOLDER, parse_formula};
use crate::datapack::{Function, PackFault};
use crate::formula::{Formula, Role, Signature, words};
use crate::recipe::minecraft::read::constants::apply_constants;
use crate::recipe::minecraft::read::source::LoadedPacks;
use crate::recipe::model::Slider;
use crate::recipe::toml::field::Field;

/// A function that is defined by a table other than `[functions]`, such as `[biomes]`.
pub(crate) struct DerivedFunction<'a> {
    pub name: String,
    /// The field at which its faults are reported.
    pub field: Field<'a>,
    /// `None` if the formula is the text of `field`.
    pub formula: Option<Formula>,
}

/// A named function that has yet to be built.
pub(super) struct Definition<'a> {
    pub name: &'a str,
    /// Present if it takes arguments. `name` is then its whole key.
    pub signature: Option<Signature>,
    pub origin: Origin<'a>,
    /// `None` if it could not be parsed.
    pub formula: Option<Cow<'a, Formula>>,
    /// For the numbers of a pack's function.
    pub sliders: Vec<Slider>,
    /// Whether it is built even if no other function needs it, as the recipe's own and the noise router's are.
    pub is_root: bool,
    pub is_derived: bool,
}

pub(super) enum Origin<'a> {
    Recipe(&'a Field<'a>),
    Pack(&'a Function),
    /// A file of a pack that could not be read.
    FaultyFile(&'a PackFault),
}

impl<'a> Definition<'a> {
    /// What formulas call it.
    pub fn called(&self) -> &str {
        self.signature.as_ref().map_or(self.name, |signature| &signature.name)
    }

    fn of_recipe(name: &'a str, field: &'a Field<'a>, formula: Option<Formula>, is_derived: bool) -> Self {
        let formula = formula.map(Cow::Owned);
        Self {
            name,
            signature: None,
            origin: Origin::Recipe(field),
            formula,
            sliders: Vec::new(),
            is_root: true,
            is_derived,
        }
    }

    /// `constants` is the function's table in `[constants]`.
    fn of_pack(name: &'a str, function: &'a Function, constants: Option<&Field>, is_root: bool) -> Self {
        let (formula, sliders) = apply_constants(name, function, constants);
        Self {
            name,
            signature: None,
            origin: Origin::Pack(function),
            formula: Some(formula),
            sliders,
            is_root,
            is_derived: false,
        }
    }

    fn of_faulty_file(name: &'a str, fault: &'a PackFault) -> Self {
        let origin = Origin::FaultyFile(fault);
        Self { name, signature: None, origin, formula: None, sliders: Vec::new(), is_root: false, is_derived: false }
    }
}

impl<'a> Functions<'a> {
    /// Declares and parses the recipe's own functions.
    pub(super) fn own_definitions<'d>(
        &mut self,
        fields: &'d [Field<'d>],
        derived: &'d [DerivedFunction<'d>],
    ) -> Vec<Definition<'d>>
    where
        'a: 'd,
    {
        let names_read = OnceCell::new();
        let read_names = || -> HashSet<&str> {
            let words = fields.iter().filter_map(Field::as_str).flat_map(words);
            words.filter_map(|word| if let Role::Value(name) = word.role { Some(name) } else { None }).collect()
        };
        let mut definitions = Vec::new();
        for field in fields {
            let name = self.full_name(field.name);
            // Any text is an ordinary name to a formula that reads it in backticks.
            let signature = Signature::parse(name).filter(|_| !names_read.get_or_init(read_names).contains(name));
            match &signature {
                Some(signature) => self.declare_callable(field, signature),
                None => self.declare(field, name, PLACEHOLDER),
            }
            definitions
                .push(Definition { signature, ..Definition::of_recipe(name, field, parse_formula(field), false) });
        }
        for DerivedFunction { name, field, formula } in derived {
            self.declare(field, name, PLACEHOLDER);
            let formula = formula.clone().or_else(|| parse_formula(field));
            definitions.push(Definition::of_recipe(name, field, formula, true));
        }
        definitions
    }

    /// The fields of the noise router and then the packs' function files, except those that the recipe replaces.
    /// `constants` are the entries of `[constants]`. Those for functions that the packs lack are skipped.
    pub(super) fn pack_definitions(&self, constants: &[Field]) -> Vec<Definition<'a>> {
        let Some(LoadedPacks { stack, settings, .. }) = self.packs else {
            for table in constants {
                table.fail_name("only a world with a `[source]` has pack functions to change");
            }
            return Vec::new();
        };
        let mut constants: HashMap<_, _> = constants.iter().map(|table| (self.full_name(table.name), table)).collect();
        let mut definitions = Vec::new();
        for (name, function) in &settings.router {
            definitions.push(Definition::of_pack(name, function, constants.remove(name), true));
        }
        for (name, function) in settings.other_functions() {
            let definition = Definition::of_pack(name, function, None, true);
            definitions.push(Definition { sliders: Vec::new(), is_derived: true, ..definition });
        }
        for (id, file) in &stack.functions {
            definitions.push(match file {
                Ok(function) => Definition::of_pack(id, function, constants.remove(id.as_str()), false),
                Err(fault) => Definition::of_faulty_file(id, fault),
            });
        }
        definitions.retain(|definition| !self.declared.contains(definition.name));
        definitions
    }
}
