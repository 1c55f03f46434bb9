//! Misspelt keys in the tables whose names a recipe chooses itself.
//!
//! There any name is a new entry, so a slip shows only by what it looks like: nothing uses it, and
//! it is one letter from a name that would have had an effect. The world is sound all the same.

use std::collections::HashSet;

use toml_edit::Formatted;
use toml_edit::visit::Visit;

use super::biomes::{CHOICE, function_of};
use super::fields::{Field, Report};
use super::source::Base;
use super::{Document, Fault, Palette, Recipe};
use crate::density::formula::{Role, words};
use crate::minecraft::without_namespace;
use crate::suggest;

/// The most pairs of names that are compared for one table, which keeps the largest recipes quick.
const MOST_COMPARISONS: usize = 1_000_000;

impl Document {
    /// The entries that change nothing, but would if one letter were different. `recipe` is this
    /// document's. They do not keep it from opening, so whoever shows the world should show these too.
    pub fn misspellings(&self, recipe: &Recipe) -> Vec<Fault> {
        let Ok(tree) = toml_edit::Document::parse(self.text()) else { return Vec::new() };
        let origin = self.origin();
        let report = Report::new(&origin, self.text());
        let (root, mut mentions) = (report.root(tree.as_table()), Mentions::of_packs(recipe));
        mentions.visit_table(tree.as_table());
        let base = root.get("source").and_then(|table| Base::read(&table, &self.shelf));
        let is_read = |name: &str| mentions.names.contains(without_namespace(name));

        let own_blocks = root.entries_of("blocks");
        let in_palette = recipe.palette.blocks().iter().map(|block| block.name.as_str());
        let own_names: HashSet<_> = own_blocks.iter().map(|entry| entry.name).collect();
        let brought_in = in_palette.filter(|name| !own_names.contains(name));
        let blocks = Vec::from_iter(Palette::well_known().chain(brought_in));
        report_slips(&own_blocks, &blocks, "block", |name| mentions.strings.contains(without_namespace(name)));

        // These functions take effect by their names alone, and a parameter may stand in for one.
        let mut functions = Vec::from_iter((!recipe.biomes.is_empty()).then_some(CHOICE));
        functions.retain(|&choice| root.get("functions").is_none_or(|own| own.get(choice).is_none()));
        if let Some(Base { stack, settings }) = &base {
            functions.extend(settings.router.iter().map(|&(field, _)| field).chain(["density"]));
            functions.extend(stack.functions.keys().map(String::as_str));
            let noises = Vec::from_iter(stack.noises.keys().map(String::as_str));
            report_slips(&root.entries_of("noises"), &noises, "noise", is_read);
        }
        report_slips(&root.entries_of("functions"), &functions, "function", is_read);
        report_slips(&root.entries_of("params"), &functions, "parameter", is_read);

        let values = Vec::from_iter(root.entries_of("biomes").iter().flat_map(|biome| biome.entries_of("values")));
        let is_blended = |key: &str| is_read(&function_of(key));
        let keys = Vec::from_iter(values.iter().map(|entry| entry.name).filter(|key| is_blended(key)));
        report_slips(&values, &keys, "value", is_blended);
        report.conclude(Some(())).err().map(|error| error.faults).unwrap_or_default()
    }
}

/// Reports each entry that is not used, and is nearly but not quite one of `known`.
fn report_slips(entries: &[Field], known: &[&str], kind: &str, is_used: impl Fn(&str) -> bool) {
    let known: HashSet<_> = known.iter().map(|name| without_namespace(name)).collect();
    let unused = entries.iter().filter(|entry| !known.contains(without_namespace(entry.name)) && !is_used(entry.name));
    for entry in unused.take(MOST_COMPARISONS / known.len().max(1)) {
        if let Some(meant) = suggest::slip_for(without_namespace(entry.name), known.iter().copied()) {
            entry.fail_name(format!("nothing uses the {kind} `{}`; did you mean `{meant}`?", entry.name));
        }
    }
}

/// All that a recipe and its packs refer to, without the game's namespace.
#[derive(Default)]
struct Mentions<'a> {
    /// Whole strings, any of which may be the name of a block.
    strings: HashSet<&'a str>,
    /// The names within them, any of which may be a formula.
    names: HashSet<&'a str>,
}

impl<'a> Mentions<'a> {
    fn of_packs(recipe: &'a Recipe) -> Self {
        let formulas = recipe.formulas.iter().filter(|named| !named.is_own).map(|named| &named.formula);
        let names = formulas.flat_map(|formula| [formula.references(&recipe.scope), formula.noises(&recipe.scope)]);
        Self { names: names.flatten().map(|(name, _)| without_namespace(name)).collect(), ..Self::default() }
    }
}

impl<'a> Visit<'a> for Mentions<'a> {
    fn visit_string(&mut self, string: &'a Formatted<String>) {
        self.strings.insert(without_namespace(string.value()));
        self.names.extend(words(string.value()).into_iter().filter_map(|word| match word.role {
            Role::Value(name) | Role::Call(name) | Role::NoiseField(name) => Some(without_namespace(name)),
            _ => None,
        }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::PRESETS;

    const BIOMES: &str = "functions.density = '9 * biome_hills - y'\nbiomes.plains.values.hills = 1\n";
    const PACK: &str = concat!("source.packs = ['", env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires']\n");
    const NOISE: &str = "{ kind = 'gradient', wavelength = 9 }";

    fn found(document: &Document) -> Vec<String> {
        let faults = document.misspellings(&document.check().unwrap());
        faults.iter().map(|fault| format!("{}: {}", fault.key, fault.message)).collect()
    }

    #[test]
    fn a_slip_in_any_table_of_names_is_told_with_what_was_meant() {
        for (base, key, value, meant) in [
            (BIOMES, "blocks.stnoe", "'#102030'", "stone"),
            (BIOMES, "blocks.Grass", "'#102030'", "grass"),
            (BIOMES, "blocks.oak-leave", "'#102030'", "oak_leaves"),
            (BIOMES, "biomes.desert.values.hils", "2", "hills"),
            (BIOMES, "functions.biomes", "0", "biome"),
            (PACK, "blocks.forrest", "'#102030'", "forest"),
            (PACK, "blocks.'minecraft:stnoe'", "'#102030'", "stone"),
            (PACK, "functions.densty", "1", "density"),
            (PACK, "functions.final_densty", "1", "final_density"),
            (PACK, "params.erosoin", "1", "erosion"),
            (PACK, "noises.'spires:lnad'", NOISE, "spires:land"),
        ] {
            let found = found(&Document::new("", &format!("{base}{key} = {value}")));
            let is_told = |fault: &String| {
                fault.starts_with(&key.replace('\'', "")) && fault.ends_with(&format!("did you mean `{meant}`?"))
            };
            assert!(found.len() == 1 && is_told(&found[0]), "{key}: {found:?}");
        }
    }

    #[test]
    fn names_that_are_used_numbered_or_unlike_any_other_are_the_recipes_own() {
        for (base, more) in [
            (BIOMES, "blocks.brass = '#102030'\nsurface = [{ top = 'brass' }]"),
            (BIOMES, "blocks.brass = '#102030'\nores.own.block = 'brass'\nfeatures.ores.enabled = false"),
            (BIOMES, "blocks = { stone2 = '#102030', red_sandstone = '#102030', podzol = '#102030' }"),
            (BIOMES, "biomes.desert.values = { hills = 1, hills2 = 2, dunes = 3 }"),
            (BIOMES, "biomes.desert.values.rills = 2\nfunctions.wet = '`biome_rills`'"),
            (BIOMES, "functions.biome = 0\nfunctions.biomes = 1"),
            (BIOMES, "functions.densty = 1\nparams.hill = 1"),
            (PACK, "blocks = { stone = '#102030', 'minecraft:water' = '#102030', forest = '#102030' }"),
            (PACK, "functions.density = 'densty'\nfunctions.densty = 1\nparams.erosion = 0"),
        ] {
            assert_eq!(found(&Document::new("", &format!("{base}{more}"))), [""; 0], "{more}");
        }
        for preset in PRESETS.iter().map(Document::from).filter(|preset| !preset.has_source()) {
            assert_eq!(found(&preset), [""; 0], "{}", preset.name());
        }
    }
}
