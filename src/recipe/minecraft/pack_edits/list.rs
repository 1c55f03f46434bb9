//! Walks a recipe's tables, and looks up the target of each edit in the packs.

use toml_edit::{Item, Table, TableLike, Value};

use super::edit::{EditTarget, PackEdit, values_are_equal};
use crate::datapack::{Choice, FileKind, Function, Settings, Stack, full_id};
use crate::formula::by_name_or_id;
use crate::noise::{NormalNoise, Normalize};
use crate::recipe::minecraft::read::settings_keys::{EXTENT_KEYS, NAME_TABLES, SETTINGS, settings_names};
use crate::recipe::minecraft::read::source::LoadedPacks;
use crate::recipe::read::tables::noises::needs_pack_noise;
use crate::recipe::toml::diagnostics::MAX_FAULTS;
use crate::suggest;

/// The longest line in the text of a pack's function.
const LINE_WIDTH: usize = 60;

/// The edits of the recipe `root`, whose edits to noise settings are under their full keys. They are sorted by file.
pub(super) fn list_edits(root: &Table, packs: &LoadedPacks) -> Vec<PackEdit> {
    let LoadedPacks { stack, settings, .. } = packs;
    let mut list = EditList { stack, edits: Vec::new(), suggestions: 0 };
    let names = settings_names(packs);
    list.add_functions(root, &names);
    list.add_noises(root);
    // What is left at the top level is for settings that have no id.
    list.add_settings(&[], root, &names, Ok(settings));
    for (id, table) in entries(root, SETTINGS) {
        let found = stack.settings_with_id(id).map_err(|fault| fault.message);
        if let Some(table) = table.as_table_like() {
            list.add_settings(&[SETTINGS, id], table, &names, found.as_ref());
        }
    }
    list.edits.sort_by(|a, b| a.file.cmp(&b.file));
    list.edits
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
            let changes_nothing =
                matches!(&target, EditTarget::Replaces(original) if values_are_equal(&value, original));
            self.edits.push(PackEdit { file: file.into(), name: name.into(), key, value, target, changes_nothing });
        }
    }

    /// The message for a `kind` called `name` that does not exist. Only the first few suggest a spelling.
    fn unknown<'n>(&mut self, kind: &str, name: &str, known: impl Iterator<Item = &'n str>) -> String {
        self.suggestions += 1;
        if self.suggestions <= MAX_FAULTS {
            suggest::unknown(kind, name, known)
        } else {
            suggest::unknown(kind, name, [])
        }
    }

    /// The edits to density functions that have files of their own. `router_names` are not among them.
    fn add_functions(&mut self, root: &dyn TableLike, router_names: &[&str]) {
        let functions = &self.stack.functions;
        for table in NAME_TABLES {
            for (name, item) in entries(root, table).filter(|(name, _)| !router_names.contains(name)) {
                let in_pack = by_name_or_id(name, |id| functions.get_key_value(id));
                let file = FileKind::Function.path_in_pack(in_pack.map_or(name, |(id, _)| id));
                let function = in_pack.map(|(_, function)| function.as_ref().map_err(|fault| fault.message.clone()));
                let is_new_file = table == "functions" && full_id(name).is_some_and(|id| id == name);
                if table == "constants" {
                    let function = function.unwrap_or_else(|| {
                        let known = functions.keys().map(String::as_str).chain(router_names.iter().copied());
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
                    let NormalNoise { first_octave, amplitudes, .. } = noise;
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

    fn add_noise_keys(&mut self, file: &str, name: &str, table: &Item, noise: &NormalNoise) {
        for (field, item) in entries_in(table) {
            let target = match field {
                "help" => continue,
                "amplitudes" if item.is_table_like() => {
                    self.add_amplitudes(file, name, item, noise);
                    continue;
                }
                "amplitudes" => EditTarget::Replaces(Value::from_iter(noise.amplitudes.iter().copied())),
                "first_octave" => EditTarget::Replaces(i64::from(noise.first_octave).into()),
                "base_amplitude" => EditTarget::Replaces(noise.base_amplitude.into()),
                "normalize" => {
                    EditTarget::Replaces(noise.normalize.flag().map_or(Normalize::LEGACY_NAME.into(), Value::from))
                }
                _ => EditTarget::Adds,
            };
            self.push(file, field, &["noises", name, field], item, target);
        }
    }

    /// Single amplitudes of the noise called `name`, by their index.
    fn add_amplitudes(&mut self, file: &str, name: &str, table: &Item, noise: &NormalNoise) {
        for (index, amplitude) in entries_in(table) {
            let target = match index.parse().ok().and_then(|index: usize| noise.amplitudes.get(index)) {
                Some(&original) => EditTarget::Replaces(original.into()),
                None => EditTarget::Lost("the noise has no such amplitude; they count from 0".into()),
            };
            let key = ["noises", name, "amplitudes", index];
            self.push(file, &format!("amplitude {index}"), &key, amplitude, target);
        }
    }

    /// The edits to noise settings in `table`, which is at the key `parent`. If `settings` is an error, it says
    /// why they could not be found.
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
