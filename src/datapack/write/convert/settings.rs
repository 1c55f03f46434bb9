//! Noise settings of 26.2 or earlier in the form of 26.3 or later, given their functions in that form.

use serde_json::{Map, Value, json};

use crate::datapack::json::{self, File, Node, PackResult};
use crate::datapack::read::Settings;
use crate::datapack::version::Format;
use crate::datapack::write::to_json::number;

/// Whole noise settings with no terrain, for a density function that has no others to go in.
const BLANK: &str = include_str!("../../../../assets/blank-settings.json");

/// The parameters of a spawn target, each with the field of the router that it measures.
const CLIMATE: [(&str, &str); 6] = [
    ("temperature", "temperature"),
    ("humidity", "vegetation"),
    ("continentalness", "continents"),
    ("erosion", "erosion"),
    ("depth", "depth"),
    ("weirdness", "ridges"),
];

/// The keys whose values are block states, in noise settings and in their surface rules.
const BLOCK_STATE_KEYS: [&str; 3] = ["default_block", "default_fluid", "result_state"];

/// The parts of new settings that are made of density functions.
#[derive(Default)]
pub(super) struct NewFunctions {
    pub router: Map<String, Value>,
    pub aquifers: Option<Map<String, Value>>,
    /// Material rules.
    pub veins: Vec<Value>,
}

/// The text of blank settings for a game of this format.
pub(crate) fn blank_settings_text(format: Format) -> PackResult<String> {
    if !format.is_from_26_3() {
        return Ok(BLANK.replace(Settings::SURFACE_LEVEL, format.surface_field()));
    }
    let router = Settings::ROUTER.into_iter().chain([Settings::CHUNK_SURFACE]).map(|key| (key.into(), 0.into()));
    let functions = NewFunctions { router: router.collect(), ..NewFunctions::default() };
    Ok(format!("{:#}\n", upgraded_settings(File::new(String::new(), BLANK.as_bytes()).root()?, functions, format)?))
}

pub(super) fn upgraded_settings(old: Node, functions: NewFunctions, format: Format) -> PackResult<Value> {
    let NewFunctions { router, aquifers, veins: mut rules } = functions;
    let copy = |node: Node, key| node.require(key).map(upgraded_json);
    let shape = old.require("noise")?;
    let mut new = json!({"noise": {"min_y": copy(shape, "min_y")?, "height": copy(shape, "height")?}});
    for key in ["sea_level", "legacy_random_source", "disable_mob_generation", "default_fluid"] {
        new[key] = copy(old, key)?;
    }
    // Veins came before surface rules, which left them as they were.
    rules.push(copy(old, "surface_rule")?);
    if format.has_default_block() {
        new["default_block"] = copy(old, "default_block")?;
    } else {
        rules.push(json!({"type": "minecraft:block", "result_state": copy(old, "default_block")?}));
    }
    new["spawn_target"] =
        old.require("spawn_target")?.items()?.into_iter().map(|item| spawn_target(item, &router)).collect();
    new["noise_router"] = router.into();
    if let Some(aquifers) = aquifers {
        new["aquifers"] = aquifers.into();
    }
    new["material_rule"] = match <[Value; 1]>::try_from(rules) {
        Ok([only]) => only,
        Err(rules) => json!({"type": "minecraft:sequence", "sequence": rules}),
    };
    Ok(new)
}

/// The new form names each function by its id. One that is only a number cannot tell places apart.
fn spawn_target(old: Node, router: &Map<String, Value>) -> Value {
    let range = |(parameter, field): (&str, &str)| {
        let range = old.get(parameter)?;
        let ends = range.get("min").zip(range.get("max"));
        let range =
            ends.map_or_else(|| upgraded_json(range), |(min, max)| json!([upgraded_json(min), upgraded_json(max)]));
        Some((router.get(field)?.as_str()?.to_owned(), range))
    };
    CLIMATE.into_iter().filter_map(range).collect::<Map<_, _>>().into()
}

/// A copy in which every block state has the new form. The parser limits how deep this recurses.
pub(super) fn upgraded_json(node: Node) -> Value {
    match node.value() {
        json::Value::Object(_) => {
            let name = node.get("Name").filter(|_| BLOCK_STATE_KEYS.contains(&node.key()));
            match (name, node.get("Properties")) {
                (Some(id), None) => upgraded_json(id),
                (Some(id), Some(properties)) => {
                    json!({"id": upgraded_json(id), "properties": upgraded_json(properties)})
                }
                (None, _) => upgraded_entries(node).into(),
            }
        }
        json::Value::List(items) => items.iter().map(|&item| upgraded_json(node.at(item))).collect(),
        json::Value::Text(text) => Value::from(&**text),
        json::Value::Number(value) => number(*value),
        json::Value::Flag(flag) => (*flag).into(),
        _ => Value::Null,
    }
}

/// [`upgraded_json`] of an object, in which `key` has this value.
pub(super) fn upgraded_with(object: Node, key: &str, value: Value) -> Value {
    let mut entries = upgraded_entries(object);
    entries.insert(key.into(), value);
    entries.into()
}

fn upgraded_entries(object: Node) -> Map<String, Value> {
    object.entries().map(|entry| (entry.key().to_owned(), upgraded_json(entry))).collect()
}
