//! Finds the keys of a pack's JSON that the game ignores, but that their author probably meant to have an effect.
//!
//! JSON has no comments, so packs keep notes under keys of their own. An unknown key is therefore reported only if
//! it is one edit away from a real key, or if the game reads it somewhere else.

use super::validate::Validator;
use crate::datapack::json::Node;
use crate::datapack::read::Settings;
use crate::datapack::types::{Field, FunctionType, SPLINE_BODY, renamed_in_26_3};
use crate::suggest;

const NOISE_KEYS: &[&str] = &["firstOctave", "amplitudes"];
const NOISE_KEYS_FROM_26_3: &[&str] =
    &["base_octave", "octave_count", "base_amplitude", "amplitude_modifiers", "normalize"];
const POINT_KEYS: &[&str] = &["location", "value", "derivative"];
/// The keys of the object `noise` in noise settings.
const SHAPE_KEYS: &[&str] = &["min_y", "height", "size_horizontal", "size_vertical"];
#[rustfmt::skip]
const SETTINGS_KEYS: &[&str] = &[
    "noise", "noise_router", "sea_level", "default_block", "default_fluid", "aquifers_enabled", "ore_veins_enabled",
    "legacy_random_source", "surface_rule", "spawn_target", "disable_mob_generation",
];
#[rustfmt::skip]
const SETTINGS_KEYS_FROM_26_3: &[&str] = &[
    "noise", "noise_router", "sea_level", "default_fluid", "aquifers", "legacy_random_source", "material_rule",
    "spawn_target", "disable_mob_generation", "debug_functions", "default_block",
];

impl Validator<'_> {
    /// Reports the keys of `object` that are near misses of those in `known`.
    pub fn misspelt_keys(&mut self, object: Node, known: &[&str]) {
        self.unknown_keys(object, known, |_| None);
    }

    /// [`Self::misspelt_keys`], and also the keys for which `home_of` says where the game does read them.
    pub fn unknown_keys(&mut self, object: Node, known: &[&str], home_of: impl Fn(&str) -> Option<String>) {
        for entry in object.entries() {
            let key = entry.key();
            // A file for several versions may have both names of a key.
            let is_other_name = |own: &&str| {
                renamed_in_26_3(own) == renamed_in_26_3(key)
                    || (*own == "argument" && ["noise", "value"].contains(&key))
            };
            if key == "type" || suggest::is_comment(key) || known.iter().any(is_other_name) {
                continue;
            }
            let hint = match home_of(key) {
                Some(home) => format!("it belongs {home}"),
                None => match suggest::sure_misspelling_of(key, known.iter().copied()) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => continue,
                },
            };
            self.ignore(entry, format!("the game ignores `{key}` here; {hint}"));
        }
    }

    pub fn unknown_keys_of_noise(&mut self, root: Node) {
        self.misspelt_keys(root, if self.format.is_from_26_3() { NOISE_KEYS_FROM_26_3 } else { NOISE_KEYS });
    }

    /// Looks at the top level of noise settings, and at the objects there that hold numbers or functions.
    pub fn unknown_keys_of_settings(&mut self, root: Node, settings: &Settings) {
        let aquifer_keys = [&Settings::AQUIFERS[..], &[Settings::EXCLUSION, Settings::AQUIFER_SURFACE]].concat();
        let mut router_keys: Vec<_> = settings.router.iter().map(|(field, _)| *field).collect();
        let (top_keys, shape_keys, aquifer_keys) = if self.format.is_from_26_3() {
            router_keys.retain(|key| !aquifer_keys.contains(key));
            (SETTINGS_KEYS_FROM_26_3, &SHAPE_KEYS[..2], &aquifer_keys[..])
        } else {
            router_keys.extend([Settings::SURFACE_LEVEL, Settings::INITIAL_DENSITY]);
            (SETTINGS_KEYS, SHAPE_KEYS, &[][..])
        };
        let objects = [
            (Some(root), top_keys, "at the top level"),
            (root.get("noise"), shape_keys, "in `noise`"),
            (root.get("noise_router"), &router_keys, "in `noise_router`"),
            (root.get("aquifers").filter(|_| !aquifer_keys.is_empty()), aquifer_keys, "in `aquifers`"),
        ];
        let old_keys = [SETTINGS_KEYS, SHAPE_KEYS, &Settings::VEINS].concat();
        let home_of = |key: &str| match objects.iter().find(|(_, keys, _)| keys.contains(&key)) {
            Some((_, _, home)) => Some(home.to_string()),
            None => old_keys.contains(&key).then(|| "to 26.2 and earlier".into()).filter(|_| !aquifer_keys.is_empty()),
        };
        for &(object, keys, _) in &objects {
            if let Some(object) = object {
                self.unknown_keys(object, keys, home_of);
            }
        }
        if let Some(block) = root.get("default_block").filter(|_| !self.format.has_default_block()) {
            self.ignore(
                block,
                "from 26.4 the game ignores `default_block`; end the material rule with a `block`".into(),
            );
        }
    }

    /// Looks at one object of a density function, which is of the type `row`.
    pub fn unknown_keys_of_object(&mut self, object: Node, row: &FunctionType) {
        let format = self.format;
        let keys_of = |row: &FunctionType| Vec::from_iter(row.fields(format).iter().flat_map(Field::outer_keys));
        let known = keys_of(row);
        // The optional fields of a type may be those of another of its forms.
        let forms = FunctionType::all().filter(|other| other.id == row.id && other.is_in(format));
        let allowed: Vec<_> = forms.flat_map(keys_of).chain(known.iter().copied()).collect();
        self.unknown_keys(object, &allowed, |key| {
            // Of the types that have this key, the one that shares the most keys with this one.
            let peers =
                FunctionType::all().filter(|other| row.is_of_game() && other.is_of_game() && other.is_in(format));
            let owners = peers.filter(|other| keys_of(other).contains(&key));
            let shared = |other: &&FunctionType| keys_of(other).iter().filter(|key| known.contains(key)).count();
            Some(format!("to another type, such as `{}`", owners.max_by_key(shared)?.short_id()))
        });
        if std::ptr::eq(row, &SPLINE_BODY) {
            for point in object.get("points").and_then(|points| points.items().ok()).unwrap_or_default() {
                self.misspelt_keys(point, POINT_KEYS);
            }
        }
    }
}
