//! The schemas of the game's terrain files.
//!
//! What Farlands needs of a file is checked by the code that reads it. The rest is stated here.

use std::sync::Arc;

use super::biomes::{BIOME, BIOME_TAG, PARAMETER_LIST, biome, biome_set, is_biome_tag, preset};
use super::function::check_function;
use super::modifier::modifier_file;
use super::validate::Schema::{Custom, Flag, Id, Integer, List, Number, Object, Reference, Text, Typed, Word};
use super::validate::{Key, Schema, Validator, optional, required};
use crate::datapack::biomes;
use crate::datapack::ids::{FileKind, OVERWORLD, full_id};
use crate::datapack::json::{File, Node, PackResult, Value};
use crate::datapack::limits::FARTHEST_Y;
use crate::datapack::providers::AnchorOrigin;
use crate::datapack::read::{Function, Settings, VeinRule, kind_of_content, read_heights, read_noise};
use crate::datapack::version::FOR_1_18_2;

/// The noises that the game builds in its legacy way from 26.1.
const NETHER_CLIMATE: [&str; 2] = ["minecraft:nether/temperature", "minecraft:nether/vegetation"];

impl<'a> Validator<'a> {
    pub fn file(&mut self, kind: FileKind, file: &'a Arc<File>) {
        self.validate(file, of_file(kind));
    }

    /// [`Self::file`], with the rules that hold only for some ids.
    pub fn file_with_id(&mut self, kind: FileKind, id: &str, file: &'a Arc<File>) {
        let is_nether_climate = kind == FileKind::Noise && NETHER_CLIMATE.contains(&id);
        if is_nether_climate && self.format.has_nether_climate_noises() {
            self.validate(file, &Schema::Custom(legacy_noise));
        } else if kind == FileKind::WorldgenTag && is_biome_tag(id) {
            self.validate(file, &BIOME_TAG);
        } else if !matches!(kind, FileKind::WorldgenTag | FileKind::BlockTag | FileKind::OldBlockTag) {
            // Any other tag is checked where a carver or a feature names it.
            self.file(kind, file);
        }
    }

    /// A file that is in no pack, taken as the kind that its content suggests.
    pub fn loose_file(&mut self, file: &'a Arc<File>) {
        let kind = file.root().ok().and_then(kind_of_content);
        self.file(kind.unwrap_or(FileKind::Function), file);
    }
}

fn of_file(kind: FileKind) -> &'static Schema {
    match kind {
        FileKind::Function => &Custom(function_file),
        FileKind::Noise => &Custom(noise_file),
        FileKind::Settings => &SETTINGS,
        FileKind::WorldPreset => &WORLD_PRESET,
        FileKind::Dimension => &DIMENSION,
        FileKind::DimensionType => &Custom(dimension_type),
        FileKind::Modifier => &Custom(modifier_file),
        FileKind::MaterialRule => &SURFACE_RULE,
        FileKind::MaterialCondition => &SURFACE_CONDITION,
        FileKind::Biome => &BIOME,
        FileKind::ParameterList => &PARAMETER_LIST,
        // The others are checked as far as a biome leads to them.
        _ => &Object(&[]),
    }
}

static INTEGER: Schema = Integer(i32::MIN as i64..=i32::MAX as i64);
static NUMBER: Schema = Number(f64::MIN..=f64::MAX);

static SETTINGS: Schema = Custom(settings);
static SETTINGS_KEYS: &[Key] = &[
    optional("default_block", &BLOCK_STATE),
    optional("default_fluid", &BLOCK_STATE),
    required("surface_rule", &SURFACE_RULE),
    required("spawn_target", &List(&CLIMATE)),
    required("disable_mob_generation", &Flag),
];
static SETTINGS_KEYS_FROM_26_3: &[Key] = &[
    optional("default_block", &BLOCK_STATE),
    optional("default_fluid", &BLOCK_STATE),
    required("material_rule", &SURFACE_RULE),
    required("spawn_target", &List(&Custom(spawn_target))),
    required("disable_mob_generation", &Flag),
];
static BLOCK_STATE: Schema = Custom(block_state);
static OLD_BLOCK_STATE: Schema = Object(&[required("Name", &Id), optional("Properties", &Custom(block_properties))]);
static NEW_BLOCK_STATE: Schema = Object(&[required("id", &Id), optional("properties", &Custom(block_properties))]);

static SURFACE_RULE: Schema = Custom(surface_rule);
static SURFACE_CONDITION: Schema = Custom(surface_condition);
static RULE_IN_PLACE: Schema = Typed(&[
    ("block", &[required("result_state", &BLOCK_STATE)]),
    ("sequence", &[required("sequence", &List(&SURFACE_RULE))]),
    ("condition", &[required("if_true", &SURFACE_CONDITION), required("then_run", &SURFACE_RULE)]),
    ("bandlands", &[]),
]);
static CONDITION_IN_PLACE: Schema = Typed(&[
    ("not", &[required("invert", &SURFACE_CONDITION)]),
    ("biome", &[required("biome_is", &Custom(biome_condition))]),
    (
        "y_above",
        &[
            required("anchor", &Custom(anchor)),
            required("surface_depth_multiplier", &Integer(-20..=20)),
            required("add_stone_depth", &Flag),
        ],
    ),
    (
        "water",
        &[
            required("offset", &INTEGER),
            required("surface_depth_multiplier", &Integer(-20..=20)),
            required("add_stone_depth", &Flag),
        ],
    ),
    (
        "stone_depth",
        &[
            required("surface_type", &Word(&["floor", "ceiling"])),
            required("offset", &INTEGER),
            required("add_surface_depth", &Flag),
            required("secondary_depth_range", &INTEGER),
        ],
    ),
    (
        "noise_threshold",
        &[
            required("noise", &Reference(FileKind::Noise)),
            required("min_threshold", &NUMBER),
            required("max_threshold", &NUMBER),
            optional("is_3d", &Flag),
        ],
    ),
    (
        "vertical_gradient",
        &[
            required("random_name", &Id),
            required("true_at_and_below", &Custom(anchor)),
            required("false_at_and_above", &Custom(anchor)),
        ],
    ),
    ("above_preliminary_surface", &[]),
    ("hole", &[]),
    ("steep", &[]),
    ("temperature", &[]),
]);

static CLIMATE: Schema = Object(&[
    required("temperature", &Custom(climate_range)),
    required("humidity", &Custom(climate_range)),
    required("continentalness", &Custom(climate_range)),
    required("erosion", &Custom(climate_range)),
    required("depth", &Custom(climate_range)),
    required("weirdness", &Custom(climate_range)),
    required("offset", &Number(0.0..=1.0)),
]);

static WORLD_PRESET: Schema = Object(&[required("dimensions", &Custom(preset_dimensions))]);
static DIMENSION: Schema = Object(&[required("type", &Custom(type_of_dimension)), required("generator", &GENERATOR)]);
static GENERATOR: Schema = Typed(&[
    ("noise", &[required("settings", &Custom(settings_or_id)), required("biome_source", &Custom(biome_source))]),
    ("flat", &[required("settings", &Object(&[]))]),
    ("debug", &[]),
]);
static BIOME_SOURCE: Schema = Typed(&[
    ("fixed", &[required("biome", &Custom(biome))]),
    ("checkerboard", &[required("biomes", &Custom(biome_set)), optional("scale", &Integer(0..=62))]),
    ("multi_noise", &[optional("preset", &Custom(preset)), optional("biomes", &List(&BIOME_ENTRY))]),
    ("the_end", &[]),
]);
static BIOME_ENTRY: Schema = Object(&[required("biome", &Custom(biome)), required("parameters", &CLIMATE)]);

fn function_file<'a>(validator: &mut Validator<'a>, root: Node<'a>) -> PackResult<()> {
    if let Value::Text(_) = root.value() {
        return Err(root.fault("the game refuses a file that is only an id: put it in an `add` with 0"));
    }
    let function = Function::read(root, validator.format)?;
    check_function(validator, &function)
}

fn noise_file<'a>(validator: &mut Validator<'a>, root: Node<'a>) -> PackResult<()> {
    read_noise(root, validator.format)?;
    validator.unknown_keys_of_noise(root);
    Ok(())
}

fn settings<'a>(validator: &mut Validator<'a>, root: Node<'a>) -> PackResult<()> {
    let settings = Settings::read(root, validator.format)?;
    validator.unknown_keys_of_settings(root, &settings);
    let surface_field = validator.format.surface_field();
    let router = root.require("noise_router")?;
    let is_from_26_3 = validator.format.is_from_26_3();
    if router.get(surface_field).is_none() && !is_from_26_3 {
        let version = validator.format.version();
        validator.refuse(router.fault(format!("`{surface_field}` is missing, which Minecraft {version} needs")));
    }
    let debug_functions = settings.debug_functions.iter().map(|(_, function)| function);
    for function in settings.router.iter().map(|(_, function)| function).chain(debug_functions) {
        if let Err(fault) = check_function(validator, function) {
            validator.refuse(fault);
        }
    }
    validator.object(root, if is_from_26_3 { SETTINGS_KEYS_FROM_26_3 } else { SETTINGS_KEYS })
}

fn surface_rule<'a>(validator: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    if validator.format.is_from_26_3() {
        if let Value::Text(_) = node.value() {
            return validator.reference(node, FileKind::MaterialRule);
        }
        if node.require_among("type", &[])?.id()? == "minecraft:ore_vein" {
            let vein = VeinRule::read(node, 0, validator.format)?;
            return vein.functions.iter().try_for_each(|(_, function)| check_function(validator, function));
        }
    }
    validator.expect(node, &RULE_IN_PLACE);
    Ok(())
}

fn surface_condition<'a>(validator: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    match node.value() {
        Value::Text(_) if validator.format.is_from_26_3() => {
            return validator.reference(node, FileKind::MaterialCondition);
        }
        _ => validator.expect(node, &CONDITION_IN_PLACE),
    }
    Ok(())
}

fn block_state<'a>(validator: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    match node.value() {
        _ if !validator.format.is_from_26_3() => validator.expect(node, &OLD_BLOCK_STATE),
        Value::Text(_) => validator.expect(node, &Id),
        _ if node.get("Name").is_some() => {
            return Err(node.fault("from 26.3 a block is an id, or has `id` and `properties`"));
        }
        _ => validator.expect(node, &NEW_BLOCK_STATE),
    }
    Ok(())
}

/// From 26.3: a range for each of some functions, by id.
fn spawn_target<'a>(validator: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    for range in node.entries() {
        let id = full_id(range.key()).ok_or_else(|| range.fault("the key must be the id of a density function"))?;
        validator.reference_to(range, FileKind::Function, id)?;
        validator.expect(range, &Custom(climate_range));
    }
    validator.object(node, &[])
}

fn settings_or_id<'a>(validator: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    match node.value() {
        Value::Object(_) => settings(validator, node),
        _ => validator.reference(node, FileKind::Settings),
    }
}

fn block_properties<'a>(validator: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    for property in node.entries() {
        validator.expect(property, &Text);
    }
    validator.object(node, &[])
}

/// A height in a surface rule.
fn anchor<'a>(validator: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    let is_known = |origin| origin != AnchorOrigin::Sea || validator.format.is_from_26_3();
    let given: Vec<_> = AnchorOrigin::all_in(node).filter(|&(origin, _)| is_known(origin)).collect();
    match given[..] {
        [(_, height)] => height.integer(-FARTHEST_Y..=FARTHEST_Y - 1).map(drop),
        _ => Err(node.fault(format!("expected an object with exactly {}", AnchorOrigin::WANTED))),
    }
}

fn climate_range<'a>(_: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    biomes::climate_range(node).map(drop)
}

fn biome_condition<'a>(validator: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    if validator.format.takes_single_biome() {
        return biome_set(validator, node);
    }
    if matches!(node.value(), Value::Text(_)) {
        return Err(node.fault("before 26.2 the game takes only a list of ids here"));
    }
    // These versions do not look the ids up. One in a namespace that nothing else has is left for another pack or a mod.
    for item in node.items()? {
        let id = item.id()?;
        if let Err(fault) = biome(validator, item)
            && validator.stack.all(FileKind::Biome).any(|(known, _)| known.split(':').next() == id.split(':').next())
        {
            validator.ignore(item, format!("this never matches: {}", fault.message));
        }
    }
    Ok(())
}

fn biome_source<'a>(validator: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    let is_multi_noise = node.require_among("type", &[])?.game_type()? == "multi_noise";
    let has_biomes = node.get("biomes").is_some_and(|list| list.items().is_ok_and(|items| !items.is_empty()));
    if is_multi_noise && !has_biomes && node.get("preset").is_none() {
        return Err(node.fault("expected a `preset`, or a list of at least one of `biomes`"));
    }
    validator.expect(node, &BIOME_SOURCE);
    Ok(())
}

fn type_of_dimension<'a>(validator: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    match node.value() {
        Value::Object(_) => Err(node.fault(format!("a dimension type written in place is {FOR_1_18_2}"))),
        _ => validator.reference(node, FileKind::DimensionType),
    }
}

fn dimension_type<'a>(validator: &mut Validator<'a>, root: Node<'a>) -> PackResult<()> {
    let heights = read_heights(root)?;
    validator.misspelt_keys(root, &["min_y", "height", "logical_height"]);
    if let Some(logical_height) = root.get("logical_height") {
        logical_height.integer(0..=(heights.end - heights.start).into())?;
    }
    Ok(())
}

fn preset_dimensions<'a>(validator: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    let mut has_overworld = false;
    for dimension in node.entries() {
        let id = full_id(dimension.key()).ok_or_else(|| dimension.fault("the key of a dimension must be an id"))?;
        has_overworld |= id == OVERWORLD;
        validator.expect(dimension, &DIMENSION);
    }
    if has_overworld {
        Ok(())
    } else {
        Err(node.fault(format!("the game refuses a world preset with no `{OVERWORLD}`")))
    }
}

fn legacy_noise<'a>(validator: &mut Validator<'a>, root: Node<'a>) -> PackResult<()> {
    let noise = read_noise(root, validator.format)?;
    validator.unknown_keys_of_noise(root);
    if i64::from(noise.first_octave) + noise.amplitudes.len() as i64 > 1 {
        return Err(root.fault("the game cannot build this noise with an octave above 0: lower its first octave"));
    }
    Ok(())
}
