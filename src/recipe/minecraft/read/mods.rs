//! What a recipe says about mods: `[source.tectonic]` with Tectonic's settings, and `[source.stand_ins]` with constants
//! for the types of function that are not known.

use std::collections::{BTreeMap, BTreeSet};

use super::source::LoadedPacks;
use crate::datapack::aquifer::LAVA_LEVEL;
use crate::datapack::tectonic::{self, Kind, SETTINGS, Setting, Values};
use crate::datapack::{Function, full_id, listed, unknown_type_of};
use crate::recipe::model::Slider;
use crate::recipe::toml::diagnostics::MAX_FAULTS;
use crate::recipe::toml::field::Field;
use crate::suggest;

/// The table in `[source]` that has a table for each mod, with a number for each of its types.
pub(crate) const STAND_INS: &str = "stand_ins";
/// How the fault starts that offers a stand-in.
pub(crate) const STAND_IN_ADVICE: &str = "to stand a constant in for";
/// How far above Tectonic's `min_y` the lava reaches.
const LAVA_DEPTH: i32 = 10;

/// The two tables.
#[derive(Clone, Debug, Default)]
pub(crate) struct ModChoices {
    pub tectonic: Values,
    /// By the id of the type.
    pub stand_ins: BTreeMap<String, f64>,
}

impl ModChoices {
    /// A faulty entry of `source` is reported and left out.
    pub fn read(source: &Field) -> Self {
        let mut choices = Self::default();
        for field in source.entries_of(tectonic::ID).iter().take(SETTINGS.len() + MAX_FAULTS) {
            choices.tectonic.extend(read_setting(field));
        }
        for of_mod in source.entries_of(STAND_INS) {
            if !of_mod.is_table() {
                of_mod.fail_name("write the mod and its type apart, as in `stand_ins.some_mod.some_type = 0`");
                continue;
            }
            for field in of_mod.entries() {
                match full_id(&format!("{}:{}", of_mod.name, field.name)) {
                    Some(id) => choices.stand_ins.extend(field.number().map(|value| (id, value))),
                    None => field.fail_name("an id may have only a to z, digits, `_`, `-`, `.` and `/`"),
                }
            }
        }
        choices
    }
}

fn read_setting(field: &Field) -> Option<(&'static str, f64)> {
    let Some(setting) = SETTINGS.iter().find(|setting| setting.name == field.name) else {
        field.fail_name(suggest::unknown("setting", field.name, SETTINGS.iter().map(|setting| setting.name)));
        return None;
    };
    let value = match field.as_bool() {
        Some(is_on) if setting.kind == Kind::Switch => is_on.into(),
        _ => field.number()?,
    };
    setting.refusal(value).map_or(Some((setting.name, value)), |message| field.fail(message))
}

/// The key of the stand-in for the type `id`.
pub(crate) fn stand_in_key(id: &str) -> [&str; 4] {
    let (of_mod, name) = id.split_once(':').unwrap_or_default();
    ["source", STAND_INS, of_mod, name]
}

impl LoadedPacks {
    /// The fields of the noise router, and the functions of the stack that can be read.
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.settings.router.iter().map(|(_, function)| function).chain(self.stack.functions.values().flatten())
    }

    /// The value of `name` in a formula, if it is a setting of Tectonic or a type that has a stand-in.
    pub fn mod_value(&self, name: &str) -> Option<f64> {
        match unknown_type_of(name) {
            Some(id) => self.mods.stand_ins.get(id).copied(),
            None => Setting::called(name).map(|setting| self.setting_value(setting)),
        }
    }

    /// Every setting of Tectonic by its name in formulas, with its value.
    pub fn tectonic_values(&self) -> impl Iterator<Item = (String, f64)> {
        SETTINGS.iter().map(|setting| (setting.name_in_formulas(), self.setting_value(setting)))
    }

    fn setting_value(&self, setting: &Setting) -> f64 {
        self.stack.mods.tectonic.value(setting, &self.mods.tectonic)
    }

    /// The settings of Tectonic that matter to a world whose formulas read `names`, each with its value.
    pub fn tectonic_settings(&self, names: &BTreeSet<String>) -> Vec<(&'static Setting, f64)> {
        let mods = &self.stack.mods;
        let is_read = |setting: &&Setting| {
            names.contains(&setting.name_in_formulas())
                || (Some(setting.version) == mods.tectonic.version && mods.settings_read.contains(setting.name))
        };
        let mut seen = BTreeSet::new();
        let settings = SETTINGS.iter().filter(is_read).filter(|setting| seen.insert(setting.name));
        settings.map(|setting| (setting, self.setting_value(setting))).collect()
    }

    /// The sliders for those settings, and for the stand-ins among `names`.
    pub fn mod_sliders(&self, names: &BTreeSet<String>) -> Vec<Slider> {
        let mut sliders = Vec::new();
        for (setting, value) in self.tectonic_settings(names) {
            let (range, is_whole) = match &setting.kind {
                Kind::Switch => (0.0..=1.0, true),
                Kind::Height(range) => (range.clone(), true),
                Kind::Number(range) => (range.clone(), false),
            };
            sliders.push(Slider {
                group: "Tectonic".into(),
                context: String::new(),
                label: setting.name.into(),
                help: setting.help.into(),
                key: ["source", tectonic::ID, setting.name].map(String::from).into(),
                value,
                range,
                is_whole,
            });
        }
        for (id, value) in self.stand_ins_among(names) {
            sliders.push(Slider {
                group: "Stand-ins".into(),
                context: String::new(),
                label: id.into(),
                help: format!("The constant that stands in for every function of the unknown type `{id}`"),
                key: stand_in_key(id).map(String::from).into(),
                value,
                range: -1.0..=1.0,
                is_whole: false,
            });
        }
        sliders
    }

    /// What the user should know about the stand-ins among `names`.
    pub fn stand_in_note(&self, names: &BTreeSet<String>) -> Option<String> {
        let all: Vec<_> = self.stand_ins_among(names).map(|(id, value)| format!("{value} for `{id}`")).collect();
        let note =
            "a constant stands in for each type that is not known, so this is not the terrain that the mod makes";
        (!all.is_empty()).then(|| format!("{note}: {}", listed(&all)))
    }

    fn stand_ins_among<'a>(&self, names: &'a BTreeSet<String>) -> impl Iterator<Item = (&'a str, f64)> {
        let ids = names.iter().filter_map(|name| unknown_type_of(name));
        ids.filter_map(|id| Some((id, *self.mods.stand_ins.get(id)?)))
    }

    /// The y below which lava fills open space. Tectonic moves it with the floor of the overworld.
    pub fn lava_level(&self) -> i32 {
        let mods = &self.stack.mods;
        let is_overworld =
            || self.stack.settings_id(&self.settings).is_some_and(|id| id.ends_with(":overworld") && !id.contains('/'));
        if mods.tectonic.version == Some(tectonic::Version::V3) && is_overworld() {
            mods.selection.heights.start + LAVA_DEPTH
        } else {
            LAVA_LEVEL
        }
    }
}
