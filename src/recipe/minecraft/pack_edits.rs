//! A recipe's edits to its packs, each matched with its target: the value that it replaces in a pack's file.

use toml_edit::{Item, TableLike, Value};

use super::read::settings_keys::{EXTENT_KEYS, NAME_TABLES, SETTINGS, settings_names};
use super::read::source::LoadedPacks;
use crate::datapack::{Choice, FileKind, Function, Settings, Stack, full_id};
use crate::formula::{Formula, by_name_or_id};
use crate::noise::NormalSettings;
use crate::recipe::document::Document;
use crate::recipe::fault::Fault;
use crate::recipe::read::tables::noises::needs_pack_noise;
use crate::recipe::toml::diagnostics::{Diagnostics, MAX_FAULTS};
use crate::suggest;

/// The longest line in the text of a pack's function.
const LINE_WIDTH: usize = 60;

/// One value of a recipe that changes a file of its packs, or adds one.
#[derive(Clone, Debug)]
pub struct PackEdit {
    /// The path of the file within a pack.
    pub file: String,
    /// What it changes in that file.
    pub name: String,
    /// For [`Document::set`] and [`Document::remove`].
    pub key: Vec<String>,
    /// As the recipe has it.
    pub value: Value,
    /// What the packs have in its place.
    pub target: EditTarget,
    /// Whether it gives just what the packs have.
    pub changes_nothing: bool,
}

/// What the packs have where an edit applies.
#[derive(Clone, Debug)]
pub enum EditTarget {
    /// This value, in the form in which a recipe would give it.
    Replaces(Value),
    /// Nothing that can be read, and the edit needs nothing.
    Adds,
    /// Not what the edit needs, for this reason. The edit is set aside: it stays in the recipe, and has no effect.
    Lost(String),
}

impl Document {
    /// Its edits to the files of its packs, in every dimension, sorted by file.
    pub fn pack_edits(&self) -> Vec<PackEdit> {
        let Some(tree) = self.with_full_keys().tree() else { return Vec::new() };
        let diagnostics = Diagnostics::new("", "");
        let source = diagnostics.root(tree.as_table()).get("source");
        let Some(LoadedPacks { stack, settings, .. }) =
            source.and_then(|table| LoadedPacks::read(&table, &self.pack_cache))
        else {
            return Vec::new();
        };
        let mut list = EditList { stack: &stack, edits: Vec::new(), suggestions: 0 };
        let names = settings_names(&settings);
        list.add_functions(tree.as_table(), &names);
        list.add_noises(tree.as_table());
        // What is left at the top level is for settings that have no id.
        list.add_settings(&[], tree.as_table(), &names, Ok(&settings));
        for (id, table) in entries(tree.as_table(), SETTINGS) {
            let found = stack.settings_with_id(id).map_err(|fault| fault.message);
            if let Some(table) = table.as_table_like() {
                list.add_settings(&[SETTINGS, id], table, &names, found.as_ref());
            }
        }
        list.edits.sort_by(|a, b| a.file.cmp(&b.file));
        list.edits
    }

    /// The faults that it would have with other noise settings open, among those that it has edits to.
    pub fn faults_in_other_settings(&self) -> Vec<Fault> {
        let others = self.with_other_edited_settings(&self.pack_edits()).unwrap_or_default();
        others.iter().filter_map(|other| other.check().err()).flat_map(|error| error.faults).collect()
    }

    /// A message for each edit that has lost its target.
    pub fn set_aside_edits(&self) -> Vec<Fault> {
        let Some(tree) = self.parsed() else { return Vec::new() };
        let origin = self.origin();
        let diagnostics = Diagnostics::new(&origin, self.text());
        let root = diagnostics.root(tree.as_table());
        let find = |key: &[String]| key.iter().try_fold(root.clone(), |table, name| table.get(name));
        for edit in self.pack_edits() {
            // It may be stored under its short key.
            if let EditTarget::Lost(why) = &edit.target
                && let Some(field) = find(&edit.key).or_else(|| find(edit.key.get(2..)?))
            {
                field.fail_name(format!("this edit is set aside: {why}"));
            }
        }
        diagnostics.finish(Some(())).err().map(|error| error.faults).unwrap_or_default()
    }
}

impl PackEdit {
    /// What its file now has in its place, if the file has changed there since `earlier`, and disagrees with it.
    pub fn overruled_since(&self, earlier: &Self) -> Option<&Value> {
        let EditTarget::Replaces(now) = &self.target else { return None };
        let has_changed = match &earlier.target {
            EditTarget::Replaces(before) => !are_equal(before, now),
            EditTarget::Adds => true,
            EditTarget::Lost(_) => false,
        };
        (has_changed && are_equal(&self.value, &earlier.value) && !self.changes_nothing).then_some(now)
    }
}

/// Whether two values mean the same. Text is compared as a formula, so its layout does not count.
fn are_equal(a: &Value, b: &Value) -> bool {
    let canonical = |value: &Value| match value {
        Value::String(text) => {
            Formula::parse(text.value()).map_or_else(|_| text.value().clone(), |formula| formula.to_string())
        }
        Value::Integer(number) => number.value().to_string(),
        Value::Float(number) => number.value().to_string(),
        other => other.clone().decorated("", "").to_string(),
    };
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_equal(a, b)),
        _ => canonical(a) == canonical(b),
    }
}

/// The entries of the table called `name`, if there is one.
fn entries<'a>(parent: &'a dyn TableLike, name: &str) -> impl Iterator<Item = (&'a str, &'a Item)> + use<'a> {
    parent.get(name).into_iter().flat_map(entries_in)
}

fn entries_in(table: &Item) -> impl Iterator<Item = (&str, &Item)> {
    table.as_table_like().into_iter().flat_map(|table| table.iter())
}

fn formula_target(function: Option<&Function>) -> EditTarget {
    function.map_or(EditTarget::Adds, |function| EditTarget::Replaces(function.formula.pretty(LINE_WIDTH).into()))
}

/// Collects the edits of one recipe.
struct EditList<'a> {
    stack: &'a Stack,
    edits: Vec<PackEdit>,
    /// How many spellings have been looked for, which is slow.
    suggestions: usize,
}

impl EditList<'_> {
    fn push(&mut self, file: &str, name: &str, key: &[&str], item: &Item, target: EditTarget) {
        if let Ok(value) = item.clone().into_value() {
            let key = key.iter().map(|&part| part.into()).collect();
            let changes_nothing = matches!(&target, EditTarget::Replaces(original) if are_equal(&value, original));
            self.edits.push(PackEdit { file: file.into(), name: name.into(), key, value, target, changes_nothing });
        }
    }

    /// Says that there is no `kind` called `name`.
    fn unknown<'n>(&mut self, kind: &str, name: &str, known: impl Iterator<Item = &'n str>) -> String {
        self.suggestions += 1;
        suggest::unknown(kind, name, known.take_while(|_| self.suggestions <= MAX_FAULTS))
    }

    /// The edits to density functions that have files of their own. `settings_names` are not among them.
    fn add_functions(&mut self, root: &dyn TableLike, settings_names: &[&str]) {
        let functions = &self.stack.functions;
        for table in NAME_TABLES {
            for (name, item) in entries(root, table).filter(|(name, _)| !settings_names.contains(name)) {
                let in_pack = by_name_or_id(name, |id| functions.get_key_value(id));
                let file = FileKind::Function.path_in_pack(in_pack.map_or(name, |(id, _)| id));
                let function = in_pack.map(|(_, function)| function.as_ref().map_err(|fault| fault.message.clone()));
                let is_new_file = table == "functions" && full_id(name).is_some_and(|id| id == name);
                if table == "constants" {
                    let function = function.unwrap_or_else(|| {
                        let known = functions.keys().map(String::as_str).chain(settings_names.iter().copied());
                        Err(self.unknown("pack function", name, known))
                    });
                    self.add_constants(&file, "", &[table, name], item, function);
                } else if in_pack.is_some() || is_new_file {
                    self.push(&file, "formula", &[table, name], item, formula_target(function.and_then(Result::ok)));
                }
            }
        }
    }

    /// The numbers in `table`, which is at `key`. Their names start with `prefix`.
    fn add_constants(
        &mut self,
        file: &str,
        prefix: &str,
        key: &[&str],
        table: &Item,
        function: Result<&Function, String>,
    ) {
        for (path, item) in entries_in(table) {
            let target = match &function {
                Ok(function) => match function.constants.iter().find(|constant| constant.path == path) {
                    Some(constant) => EditTarget::Replaces(constant.value.into()),
                    None => {
                        let paths = function.constants.iter().map(|constant| constant.path.as_str());
                        EditTarget::Lost(self.unknown("constant", path, paths))
                    }
                },
                Err(why) => EditTarget::Lost(why.clone()),
            };
            self.push(file, &format!("{prefix}{path}"), &[key, &[path]].concat(), item, target);
        }
    }

    fn add_noises(&mut self, root: &dyn TableLike) {
        let known = &self.stack.noises;
        for (name, item) in entries(root, "noises") {
            let key = ["noises", name];
            let in_pack = by_name_or_id(name, |id| known.get_key_value(id));
            let file = FileKind::Noise.path_in_pack(in_pack.map_or(name, |(id, _)| id));
            let has_key = |key: &str| item.get(key).is_some();
            match in_pack.map(|(_, noise)| noise) {
                // With another kind its keys make sense only together.
                Some(Ok(noise)) if has_key("kind") => {
                    let NormalSettings { first_octave, amplitudes } = noise;
                    let original = format!("first octave {first_octave}, amplitudes {amplitudes:?}");
                    self.push(&file, "noise", &key, item, EditTarget::Replaces(original.into()));
                }
                Some(Ok(noise)) => self.add_noise_keys(&file, name, item, noise),
                None if needs_pack_noise(has_key) => {
                    let id = full_id(name).unwrap_or_else(|| name.into());
                    let why = self.unknown("pack noise", &id, known.keys().map(String::as_str));
                    self.push(&file, "noise", &key, item, EditTarget::Lost(why));
                }
                None if !name.contains(':') => {}
                Some(Err(_)) | None => self.push(&file, "noise", &key, item, EditTarget::Adds),
            }
        }
    }

    fn add_noise_keys(&mut self, file: &str, name: &str, table: &Item, noise: &NormalSettings) {
        for (field, item) in entries_in(table) {
            let target = match field {
                "help" => continue,
                "amplitudes" if item.is_table_like() => {
                    for (index, amplitude) in entries_in(item) {
                        let target = match index.parse().ok().and_then(|index: usize| noise.amplitudes.get(index)) {
                            Some(&original) => EditTarget::Replaces(original.into()),
                            None => EditTarget::Lost("the noise has no such amplitude; they count from 0".into()),
                        };
                        self.push(
                            file,
                            &format!("amplitude {index}"),
                            &["noises", name, field, index],
                            amplitude,
                            target,
                        );
                    }
                    continue;
                }
                "amplitudes" => EditTarget::Replaces(Value::from_iter(noise.amplitudes.iter().copied())),
                "first_octave" => EditTarget::Replaces(i64::from(noise.first_octave).into()),
                _ => EditTarget::Adds,
            };
            self.push(file, field, &["noises", name, field], item, target);
        }
    }

    /// The edits in `table`, which is at `parent`, to `settings`. The error says why those are gone.
    fn add_settings(
        &mut self,
        parent: &[&str],
        table: &dyn TableLike,
        names: &[&str],
        settings: Result<&Settings, &String>,
    ) {
        let file = match (settings, parent.last().map(|id| Choice::of_settings_id(id))) {
            (Ok(settings), _) => self.stack.settings_path(settings),
            (_, Some(Choice::Dimension(id))) => FileKind::Dimension.path_in_pack(id),
            _ => FileKind::Settings.path_in_pack(parent.last().unwrap_or(&"")),
        };
        let lost = |why: &String| EditTarget::Lost(why.clone());
        for name in EXTENT_KEYS {
            if let Some(item) = table.get(name) {
                let target = settings.map_or_else(lost, |settings| EditTarget::Replaces(extent_value(settings, name)));
                self.push(&file, name, &[parent, &[name]].concat(), item, target);
            }
        }
        for table_name in NAME_TABLES {
            for (name, item) in entries(table, table_name).filter(|(name, _)| names.contains(name)) {
                let key = [parent, &[table_name, name]].concat();
                if table_name == "constants" {
                    let function = settings.map_err(String::clone).and_then(|settings| {
                        router_field(settings, name).ok_or_else(|| format!("the noise router has no `{name}`"))
                    });
                    self.add_constants(&file, &format!("{name}."), &key, item, function);
                } else {
                    let field = if name == "density" { "final_density" } else { name };
                    let target = settings.map_or_else(lost, |settings| formula_target(router_field(settings, field)));
                    self.push(&file, name, &key, item, target);
                }
            }
        }
    }
}

fn router_field<'a>(settings: &'a Settings, name: &str) -> Option<&'a Function> {
    settings.router.iter().find(|(field, _)| *field == name).map(|(_, function)| function)
}

/// The value of one of [`EXTENT_KEYS`].
fn extent_value(settings: &Settings, key: &str) -> Value {
    match key {
        "sea_level" => i64::from(settings.sea_level).into(),
        "cell" => Value::from_iter([settings.cell.width, settings.cell.height].map(i64::from)),
        "min_y" => i64::from(settings.heights.start).into(),
        _ => i64::from(settings.heights.end - settings.heights.start).into(),
    }
}
