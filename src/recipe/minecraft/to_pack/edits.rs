//! Writes a changed function of the packs as an edit to its own JSON, in place of a translation of all of it.

use std::sync::Arc;

use super::export::{Export, Output};
use crate::datapack::{Function, NewPack, TermId};
use crate::formula::Formula;
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;

impl<'a> Export<'a> {
    /// Adds edited copies of those `files` that the packs have. Returns the others, which are written afresh.
    pub(super) fn edit_existing_files(
        &mut self,
        output: &mut Output,
        files: Vec<(&'a str, TermId)>,
    ) -> Option<Vec<(&'a str, TermId)>> {
        let mut others = Vec::new();
        for (id, term) in files {
            match self.function_with_file(id).zip(self.formula_of(id)) {
                Some((original, formula)) => {
                    let Output { functions, pack, .. } = output;
                    let outcome = functions.edit_file(&mut self.translator, pack, id, original, &formula);
                    self.reported(outcome)?;
                }
                None => others.push((id, term)),
            }
        }
        Some(others)
    }

    /// The same fields of the noise router, with terms that stand for edits to the JSON that they have.
    pub(super) fn edit_fields(
        &mut self,
        output: &mut Output,
        mut fields: Vec<(&'static str, TermId)>,
    ) -> Option<Vec<(&'static str, TermId)>> {
        for (field, term) in &mut fields {
            let name = if *field == "final_density" { self.resolve("density") } else { *field };
            if let Some(original) = self.function_in_settings(field) {
                *term = self.edited(output, name, original)?;
            }
        }
        Some(fields)
    }

    /// A term for the file that an earlier save made of the function `name`, if that still means `body`.
    pub(super) fn saved_copy(&mut self, name: &str, body: TermId) -> Option<TermId> {
        let id = format!("{}:{name}", self.namespace.as_ref()?);
        let saved = &self.function_with_file(&id)?.formula;
        // The recipe may edit that file too.
        let is_unedited = self.formulas.get(id.as_str())?.to_string() == saved.to_string();
        self.translator.file_meaning(&id, saved, body).filter(|_| is_unedited)
    }

    /// A term for the JSON of `original`, changed to mean what the recipe calls `name`.
    fn edited(&mut self, output: &mut Output, name: &str, original: &Function) -> Option<TermId> {
        let formula = self.formula_of(name)?;
        let outcome = output.functions.edit(&mut self.translator, &output.pack, name, original, &formula);
        self.reported(outcome)
    }

    /// The packs' function with this id. It is the whole of its file, or of a modifier's wrapper.
    fn function_with_file(&self, id: &str) -> Option<&'a Function> {
        self.packs.stack.functions.get(id).filter(|_| self.has_source())?.as_ref().ok()
    }

    /// The function in this field of the noise router, if it is written in the noise settings or in a modifier.
    pub(super) fn function_in_settings(&self, field: &str) -> Option<&'a Function> {
        let settings = &self.packs.settings;
        let (_, function) = settings.router.iter().find(|(name, _)| *name == field).filter(|_| self.has_source())?;
        let is_wrapper = self.packs.stack.mods.wrapping.wrapper_of_field(field, settings).is_some();
        (is_wrapper || Arc::ptr_eq(&function.file, &settings.files[0])).then_some(function)
    }

    /// The formula of a function, or the value of a parameter that replaces one.
    fn formula_of(&self, name: &str) -> Option<Formula> {
        if let Some(&formula) = self.formulas.get(name) {
            return Some(formula.clone());
        }
        let mut params = self.recipe.params.iter();
        let param = params.find(|param| self.replaced_function(&param.name).unwrap_or(&param.name) == name)?;
        Some(Formula::of_number(param.value))
    }

    /// The JSON of one function, and then the files that it needs and that the packs lack.
    fn json_of(&mut self, name: &'a str, mut output: Output) -> Option<String> {
        self.define_noises();
        self.define_values();
        let mut term = self.translate(name)?;
        if let Some(original) = self.function_with_file(name).or_else(|| self.function_in_settings(name)) {
            term = self.edited(&mut output, name, original)?;
        }
        let Output { mut pack, mut functions, .. } = output;
        pack.files.clear();
        let terms: Vec<_> = [term].into_iter().chain(functions.terms()).collect();
        let emitted = self.translator.emit(&mut pack, &[], &terms);
        let mut values = emitted.map_err(|obstacles| self.report_obstacles(obstacles)).ok()?.values;
        functions.accept(values.split_off(1), &pack);
        pack.files.insert(String::new(), format!("{:#}\n", values[0]));
        self.reported(functions.finish(&mut pack))?;
        let section =
            |(path, text): (String, String)| if path.is_empty() { text } else { format!("\n// {path}\n{text}") };
        Some(pack.files.into_iter().map(section).collect())
    }
}

impl Document {
    /// A function in the game's JSON. That of a pack is as its file has it, with the recipe's edits. If it needs
    /// further files that the packs lack, each follows under a comment with its path.
    pub fn function_json(&self, name: &str) -> Result<String, RecipeError> {
        let recipe = self.check()?;
        let named = recipe.named_formula(name).map_err(|message| RecipeError::plain(&self.origin(), message))?;
        let output = Output::new(NewPack::new(self.name(), &*self.stack()?));
        self.export(&recipe, &self.stack()?, |export| {
            let (&name, _) = export.formulas.get_key_value(named.name.as_str())?;
            export.json_of(name, output)
        })
    }
}
