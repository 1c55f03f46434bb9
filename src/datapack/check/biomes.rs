//! The schemas of biomes, parameter lists and tags of biomes, and the check that a biome or a tag exists.

use std::sync::Arc;

use super::validate::Schema::{Custom, Flag, List, Number, Object, Word};
use super::validate::{Schema, Validator, optional, required, word_among};
use crate::datapack::biomes::GameBiome;
use crate::datapack::ids::{FileKind, full_id, without_namespace};
use crate::datapack::json::{Node, PackResult, Value};
use crate::datapack::read::SetOf;
use crate::datapack::resources::BiomeStyles;

/// What the name of a tag of biomes starts with, among the ids of [`FileKind::WorldgenTag`].
const TAG_FOLDER: &str = ":biome/";

static NUMBER: Schema = Number(f64::MIN..=f64::MAX);

pub(super) static BIOME: Schema = Custom(biome_file);
/// The keys that every version has.
static BIOME_KEYS: Schema = Object(&[
    required("temperature", &NUMBER),
    required("downfall", &NUMBER),
    required("effects", &Object(&[])),
    optional("temperature_modifier", &Word(&["none", "frozen"])),
    optional("has_precipitation", &Flag),
]);
pub(super) static PARAMETER_LIST: Schema = Object(&[required("preset", &Custom(built_in_list))]);
pub(super) static BIOME_TAG: Schema =
    Object(&[required("values", &List(&Custom(tag_entry))), optional("replace", &Flag)]);

pub(super) fn is_biome_tag(id: &str) -> bool {
    id.contains(TAG_FOLDER)
}

/// Its carvers, features and colours are checked by the code that reads them, whichever dimension has it.
fn biome_file<'a>(validator: &mut Validator<'a>, root: Node<'a>) -> PackResult<()> {
    validator.expect(root, &BIOME_KEYS);
    if validator.is_for_other_version() {
        return Ok(());
    }
    let biome = [GameBiome { file: Some(Arc::clone(root.file)), ..GameBiome::missing(String::new()) }];
    let stack = validator.stack;
    for fault in stack.carvers(&biome).faults.into_iter().chain(stack.biome_features(&biome).faults) {
        validator.refuse(fault);
    }
    BiomeStyles::check(root)
}

fn built_in_list<'a>(_: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    let is_built_in = ["overworld", "nether"].contains(&without_namespace(&node.id()?));
    if is_built_in { Ok(()) } else { word_among(node, &["minecraft:overworld", "minecraft:nether"]) }
}

/// The `preset` of a biome source.
pub(super) fn preset<'a>(validator: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    built_in_list(validator, node).or_else(|_| validator.reference(node, FileKind::ParameterList))
}

/// The id of a biome that must exist.
pub(super) fn biome<'a>(validator: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    if validator.may_be_games(FileKind::Biome, &node.id()?) {
        Ok(())
    } else {
        validator.reference(node, FileKind::Biome)
    }
}

/// An id, a list of ids, or `#` and the id of a tag.
pub(super) fn biome_set<'a>(validator: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    match node.value() {
        Value::Text(_) => biome_or_tag(validator, node),
        _ => {
            validator.expect(node, &List(&Custom(biome)));
            Ok(())
        }
    }
}

fn tag_entry<'a>(validator: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    let Value::Object(_) = node.value() else { return biome_or_tag(validator, node) };
    let id = node.require("id")?;
    if node.get("required").map_or(Ok(true), Node::flag)? { biome_or_tag(validator, id) } else { id.text().map(drop) }
}

/// A tag is expanded, which finds a cycle or a missing tag at any depth.
fn biome_or_tag<'a>(validator: &mut Validator<'a>, node: Node<'a>) -> PackResult<()> {
    match node.text()?.strip_prefix('#').and_then(full_id) {
        Some(_) if validator.is_for_other_version() => Ok(()),
        Some(_) => validator.stack.set(node, SetOf::Files(FileKind::Biome)).map(drop),
        None => biome(validator, node),
    }
}
