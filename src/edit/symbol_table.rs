//! The symbol table: a document's functions, parameters and noises, whether or not the document has faults.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use toml_edit::Item;

use crate::compare::Difference;
use crate::datapack::without_namespace;
use crate::formula::{Formula, FormulaError, Role, Signature, by_name_or_id, words};
use crate::recipe::{Document, FormulaField, NamedFormula, Recipe, RecipeError, short_key};

/// The longest line in the text of a pack's function.
const LINE_WIDTH: usize = 60;

/// The names that every formula has.
pub const RESERVED: [&str; 4] = ["x", "y", "z", "sea_level"];

/// A table of a recipe whose entries formulas refer to by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Table {
    /// `[functions]`.
    Functions,
    /// `[params]`.
    Params,
    /// `[noises]`.
    Noises,
}

impl Table {
    /// Its key in the recipe.
    pub fn key(self) -> &'static str {
        match self {
            Self::Functions => "functions",
            Self::Params => "params",
            Self::Noises => "noises",
        }
    }

    /// What one of its entries is called.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Functions => "function",
            Self::Params => "parameter",
            Self::Noises => "noise",
        }
    }
}

/// The functions, parameters and noises that a document and its packs define.
pub struct SymbolTable {
    pub(super) document: Document,
    /// The recipe's own in the order of the file, then those of its packs.
    pub functions: Vec<Function>,
    /// The names in `[params]`.
    pub params: Vec<String>,
    /// The names in `[noises]`.
    pub noises: Vec<String>,
    /// The names in `[noises]`, then the noises of the packs.
    pub all_noises: Vec<String>,
    /// The id of the open noise settings, whose edits count as entries of the top level.
    settings_id: Option<String>,
    fields: OnceLock<Vec<FormulaField>>,
}

/// A named function.
pub struct Function {
    /// Its full name.
    pub name: String,
    /// Present if it takes arguments.
    pub parameters: Option<Vec<String>>,
    /// Its key in `[functions]`, if it is there.
    pub key: Option<String>,
    /// Whether a pack defines it, with or without an entry in `[functions]` that overrides it.
    pub is_in_pack: bool,
    /// False for a pack's function that this world does not need.
    pub is_used: bool,
    /// What is printed for `text` if it has no key.
    formula: Option<Formula>,
    text: OnceLock<String>,
}

impl Function {
    /// An entry of `[functions]`, which may override a function of the packs of `recipe`.
    fn of_entry(key: &str, item: &Item, recipe: &Recipe) -> Self {
        let in_pack = |name: &str| recipe.formulas.iter().find(|named| named.is_in_pack && named.name == name);
        let overridden = by_name_or_id(key, in_pack);
        let text = match item.as_str() {
            Some(text) => text.to_owned(),
            // A number, without the spaces and comments around it.
            None => item.as_value().map(|value| value.clone().decorated("", "").to_string()).unwrap_or_default(),
        };
        let signature = Signature::parse(key).filter(|_| recipe.function(key).is_err());
        let (name, parameters) = signature.map(|Signature { name, parameters }| (name, parameters)).unzip();
        Self {
            name: name.unwrap_or_else(|| overridden.map_or(key, |named| &named.name).into()),
            parameters,
            key: Some(key.into()),
            is_in_pack: overridden.is_some(),
            is_used: true,
            formula: None,
            text: text.into(),
        }
    }

    fn of_pack(named: &NamedFormula) -> Self {
        Self {
            name: named.name.clone(),
            parameters: None,
            key: None,
            is_in_pack: true,
            is_used: named.is_used,
            formula: Some(named.formula.clone()),
            text: OnceLock::new(),
        }
    }

    /// Its name, with those of its parameters if it has any.
    pub fn signature(&self) -> String {
        self.parameters.as_ref().map_or(self.name.clone(), |names| format!("{}({})", self.name, names.join(", ")))
    }

    /// Whether one of its parameters hides the value called `name`.
    pub(super) fn hides(&self, name: &str) -> bool {
        self.parameters.iter().flatten().any(|parameter| parameter == name)
    }

    /// As it was typed, or for a pack's function as it is printed.
    pub fn text(&self) -> &str {
        self.text.get_or_init(|| self.formula.iter().map(|formula| formula.pretty(LINE_WIDTH)).collect())
    }
}

/// `difference`, with a pack's function spelled out on the side that leaves it as the pack has it.
pub fn with_pack_functions(difference: &Difference, recipes: [&Recipe; 2]) -> Difference {
    let mut shown = difference.clone();
    let key = difference.key.join(".");
    for (value, recipe) in shown.values.iter_mut().zip(recipes).filter(|(value, _)| value.is_none()) {
        let open_settings = recipe.source.as_ref().and_then(|source| source.settings.as_deref());
        let named =
            short_key(&key, open_settings).strip_prefix("functions.").and_then(|name| recipe.named_formula(name).ok());
        *value = named.filter(|named| named.is_in_pack).map(|named| Function::of_pack(named).text().into());
    }
    shown
}

impl SymbolTable {
    /// `recipe` is the document's world, or its last valid world if the document has faults.
    pub fn new(document: &Document, recipe: &Recipe) -> Self {
        let tree = document.with_short_keys().tree().unwrap_or_default();
        let entries = |table: Table| {
            tree.get(table.key()).and_then(Item::as_table_like).into_iter().flat_map(|entries| entries.iter())
        };
        let mut functions: Vec<_> =
            entries(Table::Functions).map(|(key, item)| Function::of_entry(key, item, recipe)).collect();
        let overridden: BTreeSet<_> = functions.iter().map(|function| function.name.clone()).collect();
        let of_packs = recipe.formulas.iter().filter(|named| named.is_in_pack && !overridden.contains(&named.name));
        functions.extend(of_packs.map(Function::of_pack));
        let [params, noises] = [Table::Params, Table::Noises]
            .map(|table| entries(table).map(|(name, _)| name.to_owned()).collect::<Vec<_>>());
        let of_packs = recipe.scope().noises.keys().filter(|name| name.contains(':') && !noises.contains(name));
        let all_noises = noises.iter().chain(of_packs).cloned().collect();
        let settings_id = recipe.source.as_ref().and_then(|source| source.settings.clone());
        Self { document: document.clone(), functions, params, noises, all_noises, settings_id, fields: OnceLock::new() }
    }

    /// The document that it describes.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The function that `name` means in a formula.
    pub fn function(&self, name: &str) -> Option<&Function> {
        let find = |name: &str| self.functions.iter().find(|function| function.name == name);
        // The game has a `minecraft:y`, but `y` is still the coordinate.
        let is_value = RESERVED.contains(&name) || self.params.iter().any(|param| param == name);
        let found = if is_value { find(name) } else { by_name_or_id(name, find) };
        found.or_else(|| find("final_density").filter(|_| name == "density"))
    }

    /// The parameters of the function with arguments that is called `name`, if there is one.
    pub fn parameters_of(&self, name: &str) -> Option<&[String]> {
        self.function(name)?.parameters.as_deref()
    }

    /// The function that a word of a formula reads or calls.
    pub fn function_of(&self, word: Role) -> Option<&Function> {
        match word {
            Role::Value(name) => self.function(name).filter(|function| function.parameters.is_none()),
            Role::Call(name) => self.function(name).filter(|function| function.parameters.is_some()),
            _ => None,
        }
    }

    /// `document` with new text for a function. A pack's function is overridden. Its `[constants]` are removed,
    /// because their values are in the text that was edited.
    pub fn write(&self, document: &mut Document, name: &str, text: &str) -> Result<(), RecipeError> {
        let function = self.functions.iter().find(|function| function.name == name);
        if function.is_some_and(|function| function.key.is_none()) {
            for key in [name, without_namespace(name)] {
                document.remove(&["constants", key])?;
            }
        }
        document.set(&["functions", function.and_then(|function| function.key.as_deref()).unwrap_or(name)], text)
    }

    /// The functions that `function` reads, each once.
    pub fn uses(&self, function: &Function) -> Vec<&str> {
        let mut seen = BTreeSet::new();
        let names = words(function.text()).into_iter().filter_map(|word| self.function_of(word.role));
        names.map(|used| used.name.as_str()).filter(|name| !function.hides(name) && seen.insert(*name)).collect()
    }

    /// What uses an entry: functions by their names, and other formulas by their keys.
    pub fn users(&self, table: Table, name: &str) -> Vec<String> {
        let mentions = |text: &str| words(text).iter().any(|word| self.refers(word.role, table, name));
        let functions = self
            .functions
            .iter()
            .filter(|function| function.is_used && !function.hides(name) && mentions(function.text()));
        let others =
            self.fields().iter().filter(|field| self.function_key(&field.key).is_none() && mentions(&field.text));
        functions.map(|function| function.name.clone()).chain(others.map(|field| field.key.clone())).collect()
    }

    /// Whether a word stands for an entry.
    pub(super) fn refers(&self, word: Role, table: Table, name: &str) -> bool {
        match (table, word) {
            (Table::Functions, _) => self.function_of(word).is_some_and(|function| function.name == name),
            (Table::Params, Role::Value(word)) | (Table::Noises, Role::Call(word)) => word == name,
            (Table::Noises, Role::NoiseField(word)) => by_name_or_id(word, |id| (id == name).then_some(())).is_some(),
            _ => false,
        }
    }

    pub(super) fn fields(&self) -> &[FormulaField] {
        self.fields.get_or_init(|| self.document.formula_fields())
    }

    /// Whether one of the document's faults lies in `function`.
    pub fn is_faulty(&self, function: &Function, error: &RecipeError) -> bool {
        self.own_faults(function, error).next().is_some()
    }

    /// The document's faults that lie in `function`. A cycle is marked in every function on it.
    pub fn faults_in(&self, function: &Function, error: &RecipeError) -> Vec<FormulaError> {
        let faults: Vec<_> = self.own_faults(function, error).collect();
        if !faults.is_empty() {
            return faults;
        }
        for word in words(function.text()) {
            if let Some(used) = self.function_of(word.role).filter(|used| !function.hides(&used.name))
                && self.depends_on(used, function)
            {
                let message = format!("`{}` depends on this function, which makes a cycle", used.name);
                return vec![FormulaError { span: word.span, message }];
            }
        }
        Vec::new()
    }

    /// Whether `from` reads `to`, directly or through other functions.
    fn depends_on(&self, from: &Function, to: &Function) -> bool {
        let mut seen = BTreeSet::new();
        let mut stack = vec![from];
        while let Some(function) = stack.pop() {
            for name in self.uses(function) {
                if seen.insert(name)
                    && let Some(used) = self.function(name)
                {
                    stack.push(used);
                }
            }
        }
        seen.contains(to.name.as_str())
    }

    /// The key in `[functions]` of the function that has this dotted key.
    pub(super) fn function_key<'a>(&self, dotted: &'a str) -> Option<&'a str> {
        short_key(dotted, self.settings_id.as_deref()).strip_prefix("functions.")
    }

    fn own_faults(&self, function: &Function, error: &RecipeError) -> impl Iterator<Item = FormulaError> {
        let is_ours = |key: &str| function.key.is_some() && self.function_key(key) == function.key.as_deref();
        error.faults.iter().filter(move |fault| is_ours(&fault.key)).map(|fault| {
            let within = fault.place.as_ref().and_then(|place| place.within.clone());
            let span = within.filter(|span| function.text().get(span.clone()).is_some());
            FormulaError { span: span.unwrap_or(0..function.text().len()), message: fault.message.clone() }
        })
    }
}
