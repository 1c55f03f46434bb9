//! Finds the keys of a pack's JSON that the game ignores, but that their author probably meant to have an effect.
//!
//! JSON has no comments, so packs keep notes under keys of their own. An unknown key is therefore reported only if
//! it is one edit away from a real key, or if the game reads it somewhere else.

use super::validate::Validator;
use crate::datapack::json::{Node, Value};
use crate::datapack::read::Settings;
use crate::datapack::version::is_renamed_in_26_3;
use crate::formula::builtins::table::SPLINE;
use crate::formula::{BUILTINS, Builtin};
use crate::suggest;

const NOISE_KEYS: &[&str] = &["firstOctave", "amplitudes"];
const SPLINE_KEYS: &[&str] = &["coordinate", "points"];
const POINT_KEYS: &[&str] = &["location", "value", "derivative"];
/// The keys of the object `noise` in noise settings.
const SHAPE_KEYS: &[&str] = &["min_y", "height", "size_horizontal", "size_vertical"];
#[rustfmt::skip]
const SETTINGS_KEYS: &[&str] = &[
    "noise", "noise_router", "sea_level", "default_block", "default_fluid", "aquifers_enabled", "ore_veins_enabled",
    "legacy_random_source", "surface_rule", "spawn_target", "disable_mob_generation",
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
            if key == "type" || known.contains(&key) || suggest::is_comment(key) || is_renamed_in_26_3(key, known) {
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
        self.misspelt_keys(root, NOISE_KEYS);
    }

    /// Looks at the top level of noise settings, at their `noise`, and at the router with its functions.
    pub fn unknown_keys_of_settings(&mut self, root: Node, settings: &Settings) {
        let mut router_keys: Vec<_> = settings.router.iter().map(|(field, _)| *field).collect();
        router_keys.extend([Settings::SURFACE_LEVEL, Settings::INITIAL_DENSITY]);
        let home_of = |key: &str| {
            let homes =
                [(SETTINGS_KEYS, "at the top level"), (SHAPE_KEYS, "in `noise`"), (&router_keys, "in `noise_router`")];
            homes.iter().find(|(keys, _)| keys.contains(&key)).map(|(_, home)| home.to_string())
        };
        self.unknown_keys(root, SETTINGS_KEYS, home_of);
        if let Some(shape) = root.get("noise") {
            self.unknown_keys(shape, SHAPE_KEYS, home_of);
        }
        if let Some(router) = root.get("noise_router") {
            self.unknown_keys(router, &router_keys, home_of);
            for function in settings.router.iter().filter_map(|(field, _)| router.get(field)) {
                self.unknown_keys_of_function(function);
            }
        }
    }

    /// Looks at every object of a density function that has been read without a fault.
    pub fn unknown_keys_of_function(&mut self, root: Node) {
        let mut waiting = vec![root];
        while let Some(node) = waiting.pop() {
            if let Value::List(items) = node.value() {
                waiting.extend(items.iter().rev().map(|&index| node.at(index)));
                continue;
            }
            if node.get("type").is_some_and(|field| field.game_type().is_err()) {
                continue;
            }
            let known = keys_of_object(node);
            self.unknown_keys(node, &known, |key| {
                // Of the types that have this key, the one that shares the most keys with this one.
                let owners = game_types().filter(|builtin| keys_of_type(builtin).contains(&key));
                let shared =
                    |builtin: &&Builtin| keys_of_type(builtin).iter().filter(|key| known.contains(key)).count();
                Some(format!("to another type, such as `{}`", owners.max_by_key(shared)?.name))
            });
            waiting.extend(known.iter().rev().filter_map(|key| node.get(key)));
        }
    }
}

fn game_types() -> impl Iterator<Item = &'static Builtin> {
    BUILTINS.iter().copied().filter(|builtin| builtin.game_type.is_some())
}

fn keys_of_type(builtin: &Builtin) -> Vec<&'static str> {
    if builtin == &SPLINE { vec!["spline"] } else { builtin.parameters.iter().map(|parameter| parameter.key).collect() }
}

/// The keys that the game reads in a function, a spline or a spline's point.
fn keys_of_object(node: Node) -> Vec<&'static str> {
    if !matches!(node.value(), Value::Object(_)) {
        return Vec::new();
    }
    for keys in [SPLINE_KEYS, POINT_KEYS] {
        if keys.iter().all(|key| node.get(key).is_some()) {
            return keys.to_vec();
        }
    }
    let name = node.get("type").and_then(|field| field.game_type().ok());
    game_types().find(|builtin| Some(builtin.name) == name.as_deref()).map(keys_of_type).unwrap_or_default()
}
