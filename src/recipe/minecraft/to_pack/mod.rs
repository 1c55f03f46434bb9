//! A world as a data pack: for one made from packs, only what the recipe changes.
//!
//! Formulas are translated once for each of the noise settings that they are to be written for, since
//! `sea_level` and the fields of the noise router mean something else in each.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::pack_edits::{EditTarget, PackEdit};
use super::read::noises::read_normal_noise;
use super::read::settings_keys::{SETTINGS, with_open_edits};
use super::read::source::{LoadedPacks, report_fault};
use crate::datapack::aquifer::LAVA_LEVEL;
use crate::datapack::{
    Changes, Choice, FileKind, NewPack, Obstacle, SettingsWriter, TermId, Translator, full_id, without_namespace,
};
use crate::formula::{Formula, by_name_or_id};
use crate::noise::{NormalSettings, Octaves};
use crate::recipe::document::Document;
use crate::recipe::fault::{Fault, RecipeError};
use crate::recipe::model::Recipe;
use crate::recipe::read::tables::noises::is_noise_set_aside;
use crate::recipe::toml::diagnostics::Diagnostics;
use crate::recipe::toml::field::Field;

/// The keys whose effect a pack has, or that have none on the world.
#[rustfmt::skip]
const CARRIED: [&str; 13] = [
    "version", "description", "sea_level", "cell", "min_y", "height", "params", "noises", "functions", "source",
    "constants", "settings", "view",
];

impl Document {
    /// The data pack called `name` that gives this terrain in the game. For a world made from packs it holds
    /// only the changed files, of every dimension, and goes on top of them. The error lists all that the game lacks.
    pub fn to_pack(&self, name: &str) -> Result<NewPack, RecipeError> {
        let recipe = self.check()?;
        let stack = self.stack()?;
        let edits = self.pack_edits();
        let mut output = Output {
            pack: NewPack::new(name, &stack),
            settings: SettingsWriter::default(),
            digests: HashMap::new(),
            translated: HashSet::new(),
        };
        for other in self.with_other_edited_settings(&edits)? {
            other.export(&other.check()?, |export| export.write(&mut output, Unreached::Skip))?;
        }
        if has_function_that_reads_settings(&recipe, &edits) {
            for (other, other_recipe) in self.in_other_dimensions(&recipe, &edits) {
                other.export(&other_recipe, |export| export.write(&mut output, Unreached::Skip))?;
            }
        }
        self.export(&recipe, |export| export.finish(output, &edits))
    }

    /// Runs `task` on the export of this document, whose world is `recipe`.
    fn export<T>(&self, recipe: &Recipe, task: impl FnOnce(&mut Export) -> Option<T>) -> Result<T, RecipeError> {
        let origin = self.origin();
        let tree = self.parsed().ok_or_else(|| RecipeError::plain(&origin, "not valid TOML"))?;
        let diagnostics = Diagnostics::new(&origin, self.text());
        let root = diagnostics.root(tree.as_table());
        let packs = match root.get("source") {
            Some(table) => LoadedPacks::read(&table, &self.pack_cache),
            None => {
                let stack = self.pack_cache.stack(&[])?;
                Some(LoadedPacks { settings: stack.blank_settings()?, stack })
            }
        };
        let root = with_open_edits(&root, packs.as_ref());
        diagnostics.finish(packs.and_then(|packs| task(&mut Export::new(&root, recipe, &packs))))
    }

    /// The same document with each of the other noise settings open that `edits` apply to. Where a dimension has
    /// them, that is what is chosen, so that its type can be given room for their heights.
    pub(crate) fn with_other_edited_settings(&self, edits: &[PackEdit]) -> Result<Vec<Self>, RecipeError> {
        let mut ids = edited_settings(edits);
        if let Some(open) = self.open_settings_id() {
            ids.remove(open.as_str());
        }
        let mut others = Vec::new();
        if ids.is_empty() {
            return Ok(others);
        }
        let stack = self.stack()?;
        for dimension in stack.dimension_ids() {
            let id =
                stack.settings(Choice::Dimension(&dimension)).ok().and_then(|settings| stack.settings_id(&settings));
            if id.is_some_and(|id| ids.remove(id.as_str())) {
                others.push_mut(self.clone()).set_dimension(&dimension)?;
            }
        }
        for id in ids {
            others.push_mut(self.clone()).set_noise_settings(id)?;
        }
        Ok(others)
    }

    /// The same document, and its world, in each dimension whose noise settings are neither open nor edited.
    /// One that cannot be opened is passed over, since nothing of it is to be written.
    fn in_other_dimensions(&self, recipe: &Recipe, edits: &[PackEdit]) -> Vec<(Self, Recipe)> {
        let Some(source) = &recipe.source else { return Vec::new() };
        let edited = edited_settings(edits);
        let open = |dimension: &String| {
            let mut other = self.clone();
            other.set_dimension(dimension).ok()?;
            let id = other.open_settings_id()?;
            if edited.contains(id.as_str()) || source.settings.as_ref() == Some(&id) {
                return None;
            }
            let recipe = other.check().ok()?;
            Some((other, recipe))
        };
        source.dimensions.iter().filter_map(open).collect()
    }
}

/// The ids of the noise settings that have edits which are not set aside.
fn edited_settings(edits: &[PackEdit]) -> BTreeSet<&str> {
    let in_effect = edits.iter().filter(|edit| !matches!(edit.target, EditTarget::Lost(_)));
    in_effect.filter(|edit| edit.key[0] == SETTINGS).map(|edit| edit.key[1].as_str()).collect()
}

/// Whether a function's file may come out differently from one dimension to the next.
fn has_function_that_reads_settings(recipe: &Recipe, edits: &[PackEdit]) -> bool {
    let is_of_settings = |name: &str| {
        let is_routed = recipe.formulas.iter().any(|named| named.is_in_pack && named.name == name);
        name == "sea_level" || name == "density" || (is_routed && !is_id(name))
    };
    let shared = recipe.formulas.iter().filter(|named| named.is_own && (is_id(&named.name) || !named.is_in_pack));
    let names: HashSet<_> =
        shared.flat_map(|named| named.formula.references(&recipe.scope)).map(|(name, _)| name).collect();
    edits.iter().any(|edit| edit.key[0] == "functions")
        && names.into_iter().filter(|name| !is_id(name)).any(is_of_settings)
}

/// The new pack, and what has gone into it so far.
struct Output {
    pack: NewPack,
    settings: SettingsWriter,
    /// Of the JSON of each edited function that has been dealt with, by id.
    digests: HashMap<String, u64>,
    /// The names of the parameters and functions that it needed.
    translated: HashSet<String>,
}

/// What to do with an edited function that the open noise settings do not lead to.
#[derive(Clone, Copy, PartialEq)]
enum Unreached {
    Skip,
    /// Unless other settings have led to it.
    Write,
}

/// The translation of a recipe for the noise settings that it has open.
struct Export<'a> {
    root: &'a Field<'a>,
    recipe: &'a Recipe,
    /// For a recipe with no source, blank settings.
    packs: &'a LoadedPacks,
    translator: Translator<'a>,
    formulas: HashMap<&'a str, &'a Formula>,
    /// What each parameter and function has been translated to.
    bodies: HashMap<&'a str, TermId>,
}

impl<'a> Export<'a> {
    fn new(root: &'a Field<'a>, recipe: &'a Recipe, packs: &'a LoadedPacks) -> Self {
        let formulas = recipe.formulas.iter().map(|named| (named.name.as_str(), &named.formula)).collect();
        Self { root, recipe, packs, translator: Translator::new(&packs.stack), formulas, bodies: HashMap::new() }
    }

    /// Adds the changes to these noise settings, and to the functions and noises that they need.
    fn write(&mut self, output: &mut Output, unreached: Unreached) -> Option<()> {
        let (LoadedPacks { stack, settings }, recipe) = (self.packs, self.recipe);
        let noises = self.define_noises();
        self.define_values();
        let files = self.changed_files(&mut output.digests, unreached);
        let (fields, terms): (Vec<_>, Vec<_>) = self.changed_fields().into_iter().unzip();
        let pack = &mut output.pack;

        let heights = recipe.min_y..recipe.ceiling();
        for (key, why) in Changes::obstacles(recipe.cell, &heights) {
            self.root.get(key).unwrap_or(self.root.clone()).fail::<()>(why);
        }
        let emitted = self.translator.emit(pack, &files, &terms).map_err(|all| self.report(all)).ok()?;
        // With a source, a noise that is named by its id may be meant for the packs' own functions.
        let is_for_packs =
            |id: &str| stack.noises.contains_key(id) || self.root.get("noises").and_then(|all| all.get(id)).is_some();
        let is_needed = |id: &str| emitted.ids.contains(id) || (self.has_source() && is_for_packs(id));
        noises.iter().filter(|(id, _)| is_needed(id)).for_each(|(id, noise)| pack.add_noise(id, noise));
        let router = fields.into_iter().zip(emitted.values).collect();
        let changes = Changes { sea_level: recipe.sea_level, cell: recipe.cell, heights, router };
        if self.root.diagnostics().fault_count() > 0 {
            return None;
        }
        output.settings.write(pack, stack, settings, changes).map_err(|fault| report_fault(self.root, fault)).ok()?;
        if !self.has_source() {
            pack.add_plains();
        }
        let is_unseen = |id: &str| !(self.has_source() && stack.noises.contains_key(id));
        let replaced = noises.keys().filter(|id| is_needed(id) && self.is_game_noise(id) && is_unseen(id));
        pack.note_on(replaced, "replaces the game's noise of that id in every dimension");
        output.translated.extend(self.bodies.keys().map(|&name| name.to_owned()));
        Some(())
    }

    /// Writes these noise settings as the last, and completes the pack.
    fn finish(&mut self, mut output: Output, edits: &[PackEdit]) -> Option<NewPack> {
        self.write(&mut output, Unreached::Write)?;
        let Output { mut pack, translated, .. } = output;
        if pack.files.len() == 1 {
            return self.root.fail("there is nothing to save: this world's terrain is just as its packs have it");
        }
        for refusal in pack.refusals(&self.packs.stack) {
            // Its line numbers are of a file that the user cannot see.
            self.root.diagnostics().push(Fault { place: None, ..refusal.into() });
        }
        self.add_notes(&mut pack, &translated);
        let set_aside = edits.iter().filter(|edit| matches!(edit.target, EditTarget::Lost(_)));
        pack.note_on(set_aside.map(|edit| edit.key.join(".")), "left out, because the edit has lost its target");
        let mut told = HashSet::new();
        pack.notes.retain(|note| told.insert(note.clone()));
        Some(pack)
    }

    fn has_source(&self) -> bool {
        self.recipe.source.is_some()
    }

    /// Whether the game has a noise with this id: in the data that was read, or in any version that is known.
    fn is_game_noise(&self, id: &str) -> bool {
        FileKind::Noise.is_game_id(id) || (!self.has_source() && self.packs.stack.noises.contains_key(id))
    }

    /// The id of the packs' function that an entry of this name replaces.
    fn replaced(&self, name: &str) -> Option<&'a str> {
        let functions = &self.packs.stack.functions;
        by_name_or_id(name, |id| functions.get_key_value(id)).filter(|_| self.has_source()).map(|(id, _)| id.as_str())
    }

    /// Tells the translator of the recipe's noises, and returns those that differ from the packs', by id.
    fn define_noises(&mut self) -> BTreeMap<String, NormalSettings> {
        let (mut changed, noises) = (BTreeMap::new(), &self.packs.stack.noises);
        // The game has one noise for an id. One that is named by the id has the first claim on it.
        let (mut fields, mut claims) = (self.root.entries_of("noises"), HashMap::new());
        fields.retain(|field| !(self.has_source() && is_noise_set_aside(field, &self.packs.stack)));
        fields.sort_by_key(|field| field.get("seed_name").is_some());
        for field in fields {
            let in_pack = by_name_or_id(field.name, |id| noises.get_key_value(id)).filter(|_| self.has_source());
            let (name, original) = in_pack.map_or((field.name, None), |(id, noise)| (id, noise.as_ref().ok()));
            // The packs' own functions may use it, and they are not translated.
            let is_for_packs = self.has_source() && is_id(name);
            let id = noise_id(&field, name, is_for_packs).and_then(|id| {
                let settings = read_normal_noise(&field, original);
                let of_packs = noises.get(&id).and_then(|noise| noise.as_ref().ok()).filter(|_| self.has_source());
                if in_pack.is_none() && of_packs.is_none() && self.is_game_noise(&id) && !names_namespace(&field) {
                    return Err(format!(
                        "the noise `{name}` would replace the game's `{id}` in every dimension, because the game \
                         seeds a noise by its id. Give it a `seed_name` such as \"mine:{}\", which changes its \
                         pattern, or `seed_name = \"{id}\"` to replace the game's on purpose",
                        without_namespace(&id)
                    ));
                }
                let first = if in_pack.is_none() { of_packs.cloned().or(settings.clone()) } else { settings.clone() };
                if *claims.entry(id.clone()).or_insert(first) != settings {
                    return Err(format!(
                        "the noise `{name}` is seeded as `{id}`, and so is another with other settings, but the game \
                         has one noise for an id. Give it a new `seed_name`, which changes its pattern"
                    ));
                }
                changed.extend(settings.filter(|new| Some(new) != of_packs).map(|new| (id.clone(), new)));
                Ok(id)
            });
            id.as_ref().err().filter(|_| is_for_packs).into_iter().for_each(|why| field.fail_name(why));
            self.translator.define_noise(name, id);
        }
        changed
    }

    /// Tells the translator of every name that stands for a number or for a file.
    fn define_values(&mut self) {
        if !self.formulas.contains_key("sea_level") {
            self.translator.define_number("sea_level", self.recipe.sea_level.into());
        }
        let ids = self.packs.stack.functions.keys().filter(|_| self.recipe.source.is_some()).map(String::as_str);
        ids.chain(self.formulas.keys().copied().filter(|name| is_id(name)))
            .for_each(|id| self.translator.define_file(id));
        for param in &self.recipe.params {
            let name = self.replaced(&param.name).unwrap_or(&param.name);
            self.bodies.insert(name, self.translator.define_number(name, param.value));
        }
    }

    /// The name of the function or parameter that `name` means in a formula.
    fn resolve(&self, name: &'a str) -> &'a str {
        let is_borrowed = name == "density" && !self.formulas.contains_key(name) && !self.bodies.contains_key(name);
        if is_borrowed { "final_density" } else { name }
    }

    /// Translates a function, after those that it needs: on a stack of its own, as chains may be of any length.
    fn body(&mut self, first: &'a str) -> Option<TermId> {
        let mut waiting = vec![first];
        while let Some(&name) = waiting.last() {
            let Some(&formula) = self.formulas.get(name).filter(|_| !self.bodies.contains_key(name)) else {
                waiting.pop();
                continue;
            };
            let needed = formula.references(&self.recipe.scope).into_iter().map(|(name, _)| self.resolve(name));
            let count = waiting.len();
            waiting.extend(needed.filter(|name| self.formulas.contains_key(name) && !self.translator.knows(name)));
            if waiting.len() == count {
                let body = self.translator.translate(name, formula);
                self.bodies.insert(name, body);
                if !is_id(name) {
                    let alias = (name != "density" && name == self.resolve("density")).then_some("density");
                    self.translator.define_function([name].into_iter().chain(alias), body);
                }
            }
        }
        self.bodies.get(first).copied()
    }

    /// What `name` is now, unless that is the same as `original`.
    fn change(&mut self, name: &'a str, original: Option<&Formula>) -> Option<TermId> {
        let body = self.body(name)?;
        let original = original.map(|formula| self.translator.translate(name, formula));
        Some(body).filter(|&body| original.is_none_or(|original| !self.translator.are_same(body, original)))
    }

    /// The names of the functions that the noise router and the density lead to.
    fn reached(&self) -> HashSet<&'a str> {
        let mut waiting: Vec<_> = self.packs.settings.router.iter().map(|(field, _)| *field).collect();
        waiting.push("density");
        let mut reached = HashSet::new();
        while let Some(name) = waiting.pop() {
            if let Some((&name, &formula)) = by_name_or_id(name, |name| self.formulas.get_key_value(name))
                && reached.insert(name)
            {
                waiting.extend(formula.references(&self.recipe.scope).into_iter().map(|(name, _)| name));
            }
        }
        reached
    }

    /// The functions with an id that the recipe adds or changes, except those that `digests` has already.
    fn changed_files(&mut self, digests: &mut HashMap<String, u64>, unreached: Unreached) -> Vec<(&'a str, TermId)> {
        let own = self.recipe.formulas.iter().filter(|named| named.is_own).map(|named| named.name.as_str());
        let others = self.root.entries_of("constants").into_iter().chain(self.root.entries_of("params"));
        let mut ids: Vec<_> =
            own.filter(|name| is_id(name)).chain(others.filter_map(|field| self.replaced(field.name))).collect();
        ids.sort_unstable();
        ids.dedup();
        let functions = &self.packs.stack.functions;
        let original = |id: &str| Some(&functions.get(id)?.as_ref().ok()?.formula);
        let reached = self.reached();
        let mut files = Vec::new();
        for id in ids {
            let is_reached = reached.contains(id);
            if !is_reached && (unreached == Unreached::Skip || digests.contains_key(id)) {
                continue;
            }
            let Some(body) = self.body(id) else { continue };
            let digest = self.translator.digest(body);
            match digests.insert(id.into(), digest) {
                None => files.extend(self.change(id, original(id)).map(|term| (id, term))),
                Some(earlier) if earlier == digest => {}
                Some(_) => {
                    let message = "several dimensions use this function, and it has one file, but it reads \
                                   `sea_level` or a field of the noise router, which differs between them";
                    self.root.diagnostics().add(id, message.into());
                }
            }
        }
        files
    }

    /// The fields of the noise router that change. Blank settings get only a density.
    fn changed_fields(&mut self) -> Vec<(&'static str, TermId)> {
        let settings = &self.packs.settings;
        let fields = settings.router.iter().take(if self.has_source() { usize::MAX } else { 1 });
        let changed = fields.filter_map(|(field, function)| {
            let name = if *field == "final_density" { self.resolve("density") } else { field };
            // A loose function is not in the settings' file.
            let is_written = Arc::ptr_eq(&function.file, &settings.files[0]);
            Some((*field, self.change(name, is_written.then_some(&function.formula))?))
        });
        changed.collect()
    }

    /// Records each obstacle at its place, but only once for a function.
    fn report(&self, obstacles: Vec<Obstacle>) {
        let (fields, mut told) = (self.root.entries_of("functions"), HashSet::new());
        for Obstacle { function, span, message } in obstacles {
            if told.insert((function.clone(), message.clone())) {
                match fields.iter().find(|field| self.replaced(field.name).unwrap_or(field.name) == function) {
                    Some(field) => _ = field.fail_within::<()>(&span, message),
                    None => self.root.diagnostics().add(&function, message),
                }
            }
        }
    }

    fn add_notes(&self, pack: &mut NewPack, translated: &HashSet<String>) {
        let (LoadedPacks { stack, settings }, recipe) = (self.packs, self.recipe);
        let version = stack.format.version();
        pack.notes.push(match stack.game {
            Some(_) => format!("it is written for the game that was read, Minecraft {version}"),
            None => format!("it is written for Minecraft {version}; for another version, give its jar with --game"),
        });
        let beneath = stack.packs.iter().filter(|pack| !pack.is_loose()).map(|pack| pack.name());
        pack.note_on(beneath, "the new pack holds only the changes, so enable both, with the new one on top");
        if settings.files[0].origin.is_empty() {
            pack.notes.push("it replaces the overworld with plains: grass and dirt on stone, over bedrock".into());
        }
        if !self.has_source() && recipe.min_y < LAVA_LEVEL.min(recipe.sea_level) {
            pack.notes.push(format!("the game fills the sea and the caves below y = {LAVA_LEVEL} with lava"));
        }
        let is_left_out = |name: &&str| !is_id(name) && !translated.contains(*name);
        let own = recipe.formulas.iter().filter(|named| named.is_own).map(|named| named.name.as_str());
        pack.note_on(own.filter(is_left_out), "left out, because the shape of the terrain does not need it");
        let keys = self.root.entries().into_iter().map(|field| field.name);
        let lost = keys.filter(|key| *key != "seed" && !CARRIED.contains(key));
        pack.note_on(lost, "left out, because a pack cannot carry Farlands' surface rules, colours or features");
        pack.notes.push(format!(
            "a pack cannot carry a seed: for this very terrain, create the world with the seed {}",
            recipe.seed.0
        ));
    }
}

/// Whether a function of this name has a file of its own, which is named after it.
fn is_id(name: &str) -> bool {
    full_id(name).is_some_and(|id| id == name)
}

/// Whether the name that seeds a noise is written with a namespace, and so is meant as an id.
fn names_namespace(field: &Field) -> bool {
    field.get("seed_name").and_then(|field| field.as_str()).unwrap_or(field.name).contains(':')
}

/// The id that gives a noise the same seed in the game, or why the game cannot have it.
fn noise_id(field: &Field, name: &str, must_keep_id: bool) -> Result<String, String> {
    let seed_name = field.get("seed_name").and_then(|field| field.as_str()).unwrap_or(name);
    let mut keys = field.entries().into_iter().map(|entry| entry.name);
    let foreign = keys.find(|key| !["kind", "first_octave", "amplitudes", "seed_name", "help"].contains(key));
    let why = match (field.get("kind").and_then(|kind| kind.as_str()), foreign, full_id(seed_name)) {
        (Some(kind), ..) if kind != Octaves::GAME_KIND => {
            format!("is of the kind `{kind}`, and the game has only `minecraft`")
        }
        (_, Some(key), _) => format!("has its own `{key}`, which the game's noises cannot have"),
        (.., Some(id)) if must_keep_id && id != name => {
            "has a `seed_name`, but packs know it by its id, which the game seeds it by. Remove the `seed_name`, \
             which changes its pattern"
                .into()
        }
        (.., Some(id)) if !seed_name.starts_with(':') => return Ok(id),
        _ if seed_name != name => "needs a `seed_name` that is an id, of a to z, digits, `_`, `-`, `.` and `/`".into(),
        _ => "needs a name that is an id, of a to z, digits, `_`, `-`, `.` and `/`".into(),
    };
    Err(format!("the noise `{name}` {why}"))
}
