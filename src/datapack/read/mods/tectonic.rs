//! Tectonic's settings: their defaults, the mod's file of them, and the conditions that they decide.
//!
//! A formula reads a setting by [a name](Setting::name_in_formulas), so changing a number needs no new stack.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use self::Version::{V2, V3};
use crate::datapack::json::{Node, PackResult, Value};
use crate::datapack::limits::FARTHEST_Y;
use crate::datapack::read::packs::{Pack, read_loose};

/// The mod's id, and the name of its table in a recipe.
pub const ID: &str = "tectonic";
/// The game's own limits, which are the default ones.
const USUAL_HEIGHTS: Range<i32> = -64..320;

/// Values of settings, by name. A switch is 1 or 0.
pub type Values = BTreeMap<&'static str, f64>;

/// The two versions have different settings and types.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Version {
    V2,
    V3,
}

/// What values a setting takes.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Switch,
    /// With the ends of its slider.
    Number(RangeInclusive<f64>),
    /// A multiple of 16, with the ends of its slider.
    Height(RangeInclusive<f64>),
}

/// One setting of one version.
#[derive(Debug)]
pub struct Setting {
    pub version: Version,
    /// Its group and its key in the mod's file. With no group, it is looked for in each.
    place: (&'static str, &'static str),
    /// Its key in a recipe.
    pub name: &'static str,
    pub default: f64,
    pub kind: Kind,
    pub help: &'static str,
}

const fn number(
    version: Version,
    group: &'static str,
    name: &'static str,
    default: f64,
    range: RangeInclusive<f64>,
    help: &'static str,
) -> Setting {
    Setting { version, place: (group, name), name, default, kind: Kind::Number(range), help }
}

const fn switch(version: Version, group: &'static str, name: &'static str, is_on: bool, help: &'static str) -> Setting {
    Setting { version, place: (group, name), name, default: if is_on { 1.0 } else { 0.0 }, kind: Kind::Switch, help }
}

const fn height(name: &'static str, default: i32, range: RangeInclusive<f64>, help: &'static str) -> Setting {
    let place = ("global_terrain", name);
    Setting { version: V3, place, name, default: default as f64, kind: Kind::Height(range), help }
}

impl Setting {
    /// With a name in recipes that says more than its key does.
    const fn named(mut self, name: &'static str) -> Self {
        self.name = name;
        self
    }

    /// What formulas call it. No id has this form.
    pub fn name_in_formulas(&self) -> String {
        self.version.name_in_formulas(self.name)
    }

    /// The setting that formulas call `name`.
    pub fn called(name: &str) -> Option<&'static Self> {
        [V2, V3].into_iter().find_map(|version| version.setting(name.strip_prefix(version.prefix())?))
    }

    /// Says why it cannot have this value, if it cannot.
    pub fn refusal(&self, value: f64) -> Option<String> {
        match self.kind {
            Kind::Switch if value != 0.0 && value != 1.0 => Some("expected true or false".into()),
            Kind::Height(_) if value % 16.0 != 0.0 || value.abs() > FARTHEST_Y as f64 => {
                Some(format!("expected a multiple of 16 from -{FARTHEST_Y} to {FARTHEST_Y}"))
            }
            _ => None,
        }
    }
}

impl Version {
    fn prefix(self) -> &'static str {
        match self {
            V2 => "tectonic_2.",
            V3 => "tectonic.",
        }
    }

    /// What formulas call its setting `name`.
    pub fn name_in_formulas(self, name: &str) -> String {
        format!("{}{name}", self.prefix())
    }

    pub fn setting(self, name: &str) -> Option<&'static Setting> {
        SETTINGS.iter().find(|setting| setting.version == self && setting.name == name)
    }
}

#[rustfmt::skip]
pub static SETTINGS: [Setting; 47] = [
    number(V3, "global_terrain", "vertical_scale", 1.125, 0.5..=4.0, "Larger stretches the land upwards"),
    number(V3, "global_terrain", "elevation_boost", 0.0, 0.0..=1.0, "Larger raises the high ground further"),
    height("min_y", USUAL_HEIGHTS.start, -512.0..=-64.0, "The y of the lowest layer, in steps of 16. The lava follows it"),
    height("max_y", USUAL_HEIGHTS.end, 256.0..=1024.0, "The y above the top layer, in steps of 16"),
    switch(V3, "global_terrain", "lava_tunnels", true, "Tunnels of lava"),
    switch(V3, "", "ultrasmooth", false, "Smoother slopes"),
    number(V3, "continents", "ocean_offset", -0.8, -2.0..=1.0, "Larger gives more land"),
    number(V3, "continents", "continents_scale", 0.13, 0.01..=1.0, "Larger gives smaller continents"),
    number(V3, "continents", "erosion_scale", 0.25, 0.01..=1.0, "Larger gives smaller mountain ranges and plains"),
    number(V3, "continents", "ridge_scale", 0.25, 0.01..=1.0, "Larger puts ridges and rivers closer together"),
    number(V3, "continents", "flat_terrain_skew", 0.1, -1.0..=1.0, "The balance between kinds of flat land"),
    switch(V3, "continents", "rolling_hills", true, "Rolling hills"),
    switch(V3, "continents", "jungle_pillars", true, "Pillars of rock in jungles"),
    switch(V3, "continents", "underground_rivers", true, "Rivers that run through mountains"),
    switch(V3, "", "river_lanterns", true, "Lanterns in underground rivers"),
    switch(V3, "", "river_ice", false, "Ice in underground rivers"),
    switch(V3, "islands", "enabled", true, "Islands in the oceans").named("islands_enabled"),
    number(V3, "islands", "noise_scale", 0.11, 0.01..=1.0, "Larger gives smaller islands").named("island_scale"),
    number(V3, "islands", "noise_multiplier", 1.0, 0.0..=4.0, "Multiplies the islands' noise").named("island_multiplier"),
    number(V3, "islands", "noise_offset", 0.0, -1.0..=1.0, "Is added to the islands' noise").named("island_offset"),
    number(V3, "oceans", "ocean_depth", -0.22, -1.0..=0.0, "Lower deepens the oceans"),
    number(V3, "oceans", "deep_ocean_depth", -0.45, -1.0..=0.0, "Lower deepens the deep oceans"),
    switch(V3, "", "remove_frozen_ocean_ice", false, "No ice on frozen oceans"),
    number(V3, "biomes", "temperature_scale", 0.25, 0.01..=1.0, "Larger gives smaller zones of temperature"),
    number(V3, "biomes", "temperature_multiplier", 1.0, 0.0..=4.0, "Multiplies the temperature"),
    number(V3, "biomes", "temperature_offset", 0.0, -1.0..=1.0, "Is added to the temperature"),
    number(V3, "biomes", "vegetation_scale", 0.25, 0.01..=1.0, "Larger gives smaller zones of vegetation"),
    number(V3, "biomes", "vegetation_multiplier", 1.0, 0.0..=4.0, "Multiplies the vegetation"),
    number(V3, "biomes", "vegetation_offset", 0.0, -1.0..=1.0, "Is added to the vegetation"),
    number(V3, "caves", "depth_cutoff_start", 0.1, -0.1..=1.0, "The depth at which caves begin"),
    number(V3, "caves", "depth_cutoff_size", 0.1, 0.0..=1.0, "The depth over which caves fade in"),
    switch(V3, "caves", "cheese_enabled", true, "Large caverns"),
    number(V3, "caves", "cheese_additive", 0.27, -0.5..=0.5, "Larger shrinks the caverns"),
    switch(V3, "caves", "noodle_enabled", true, "Thin tunnels"),
    number(V3, "caves", "noodle_additive", -0.075, -0.25..=0.25, "Larger narrows the thin tunnels"),
    switch(V3, "caves", "carvers_enabled", true, "The game's carved caves and ravines"),
    switch(V3, "", "ore_fix", false, "Tectonic's changes to ores"),
    switch(V3, "", "improved_jungle_pillars", false, "Other shapes for the pillars in jungles"),
    switch(V3, "experimental", "alternate_erosion_scaling", false, "Scales the shifts of continents and erosion too"),
    number(V2, "terrain_scales", "vertical_multiplier", 1.125, 0.5..=4.0, "Larger stretches the land upwards"),
    number(V2, "terrain_scales", "erosion_scale", 0.25, 0.01..=1.0, "Larger gives smaller mountain ranges and plains"),
    number(V2, "terrain_scales", "ocean_depth", -0.15, -1.0..=0.0, "Lower deepens the oceans"),
    number(V2, "terrain_scales", "deep_ocean_depth", -0.45, -1.0..=0.0, "Lower deepens the deep oceans"),
    switch(V2, "feature_toggles", "desert_dunes", true, "Dunes in deserts"),
    switch(V2, "feature_toggles", "underground_rivers", true, "Rivers that run through mountains"),
    switch(V2, "feature_toggles", "lava_rivers", true, "Rivers of lava under the ground"),
    switch(V2, "feature_toggles", "increased_height", false, "A higher world, with room for higher mountains"),
];

/// A load condition on the settings.
struct Condition {
    version: Version,
    key: &'static str,
    settings: &'static [&'static str],
    /// Given the values of `settings`.
    holds: fn(&[f64]) -> bool,
}

const fn when_on(version: Version, name: &'static [&'static str; 1]) -> Condition {
    Condition { version, key: name[0], settings: name, holds: |values| values[0] != 0.0 }
}

/// Any other key is false.
static CONDITIONS: [Condition; 10] = [
    when_on(V2, &["increased_height"]),
    when_on(V3, &["ultrasmooth"]),
    when_on(V3, &["ore_fix"]),
    when_on(V3, &["river_ice"]),
    when_on(V3, &["river_lanterns"]),
    when_on(V3, &["remove_frozen_ocean_ice"]),
    when_on(V3, &["improved_jungle_pillars"]),
    Condition { version: V3, key: "no_carvers", settings: &["carvers_enabled"], holds: |values| values[0] == 0.0 },
    Condition { version: V3, key: "increased_height", settings: &["max_y"], holds: |values| values[0] > 320.0 },
    Condition {
        version: V3,
        key: "disable_islands",
        settings: &["islands_enabled", "ocean_offset"],
        holds: |values| values[0] == 0.0 && values[1] < -0.49,
    },
];

/// All that the settings decide about the files of a stack.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// The keys of the conditions that hold.
    pub conditions: Vec<&'static str>,
    pub heights: Range<i32>,
}

/// Tectonic, as a stack has it.
#[derive(Clone, Debug, Default)]
pub struct Tectonic {
    /// `None` if the stack has neither the mod nor a file that needs it.
    pub version: Option<Version>,
    /// Whether the mod has a file of settings.
    pub has_config: bool,
    /// What that file says.
    pub saved: Values,
}

impl Tectonic {
    pub fn of(packs: &[Pack]) -> PackResult<Self> {
        let jar = packs.iter().rfind(|pack| pack.mod_names().any(|name| name.id == ID));
        let Some(version) = version_of(packs, jar) else { return Ok(Self::default()) };
        let config_path = jar.and_then(|jar| config_beside(jar.path_on_disk())).filter(|path| path.is_file());
        let saved = match &config_path {
            Some(path) => read_config(read_loose(path)?.root()?, version)?,
            None => Values::new(),
        };
        Ok(Self { version: Some(version), has_config: config_path.is_some(), saved })
    }

    /// The value in `changes`, or else the one in the mod's file, or else the default.
    pub fn value(&self, setting: &Setting, changes: &Values) -> f64 {
        changes.get(setting.name).or(self.saved.get(setting.name)).copied().unwrap_or(setting.default)
    }

    pub fn selection(&self, changes: &Values) -> Selection {
        let value = |version: Version, name| version.setting(name).map_or(0.0, |setting| self.value(setting, changes));
        let mut conditions = Vec::new();
        for Condition { version, key, settings, holds } in self.conditions() {
            if holds(&Vec::from_iter(settings.iter().map(|name| value(*version, *name)))) {
                conditions.push(*key);
            }
        }
        // The casts are safe: heights are checked when they are read.
        Selection { conditions, heights: value(V3, "min_y") as i32..value(V3, "max_y") as i32 }
    }

    /// The names of the settings that the condition with this key depends on.
    pub(super) fn settings_of_condition(&self, key: &str) -> &'static [&'static str] {
        self.conditions().find(|condition| condition.key == key).map_or(&[], |condition| condition.settings)
    }

    fn conditions(&self) -> impl Iterator<Item = &'static Condition> {
        CONDITIONS.iter().filter(|condition| Some(condition.version) == self.version)
    }

    /// The id by which the noise `id` is seeded. The mod gives its copies of the game's noises the game's seeds.
    pub fn seed_id(&self, id: &str) -> String {
        let name = id.strip_prefix("tectonic:parameter/").filter(|_| self.version.is_some());
        name.map_or_else(|| id.into(), |name| format!("minecraft:{name}"))
    }
}

/// The version that the types in `packs` are of, or else the one that `jar` declares.
fn version_of(packs: &[Pack], jar: Option<&Pack>) -> Option<Version> {
    let of_packs = packs.iter().flat_map(|pack| pack.all_files().map(|entry| &entry.file).chain(&pack.loose));
    let metas = packs.iter().flat_map(Pack::parts).flat_map(|part| &part.meta_file);
    let signs = ["\"tectonic:config", "\"tectonic:invert\"", "\"tectonic:set_height_limits\""];
    let users: Vec<_> =
        of_packs.chain(metas).filter(|file| signs.iter().any(|sign| file.text.contains(sign))).collect();
    let mut names = jar.into_iter().flat_map(Pack::mod_names);
    if users.iter().any(|file| file.text.contains("\"option\""))
        || names.any(|name| name.id == ID && name.version.starts_with("2."))
    {
        return Some(V2);
    }
    (jar.is_some() || !users.is_empty()).then_some(V3)
}

/// Where the mod reads its settings, if `jar` is in a `mods` folder.
pub fn config_beside(jar: &Path) -> Option<PathBuf> {
    let mods = jar.parent().filter(|folder| folder.ends_with("mods"))?;
    Some(mods.parent()?.join("config").join("tectonic.json"))
}

/// The file has many other settings, which do not concern terrain.
fn read_config(root: Node, version: Version) -> PackResult<Values> {
    let mut values = Values::new();
    for setting in SETTINGS.iter().filter(|setting| setting.version == version) {
        let (group, key) = setting.place;
        let mut groups = root.entries().filter(|entry| group.is_empty() || entry.key() == group);
        let Some(field) = groups.find_map(|group| group.get(key)) else { continue };
        let value = match (field.value(), &setting.kind) {
            (Value::Flag(_), Kind::Switch) => field.flag()?.into(),
            _ => field.number()?,
        };
        if let Some(message) = setting.refusal(value) {
            return Err(field.fault(message));
        }
        values.insert(setting.name, value);
    }
    Ok(values)
}
