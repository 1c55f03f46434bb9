//! Validation of a density function against the table of types, for one version of the game.

use super::validate::{Validator, word_among};
use crate::datapack::ids::FileKind;
use crate::datapack::json::{Node, PackResult, Value};
use crate::datapack::read::Function;
use crate::datapack::read::mods::Wrapping;
use crate::datapack::types::{Field, FunctionType};
use crate::formula::ParameterType;
use crate::formula::builtins::table::{CLAMP, DOMAIN_WARP, GRADIENT};
use crate::formula::builtins::{FieldType, GAME_HEIGHTS};

/// Records what the game refuses or ignores in a function that Farlands could read.
pub(super) fn check_function(validator: &mut Validator, function: &Function) -> PackResult<()> {
    let root = function.file.root()?.at(function.root);
    check_reference(validator, root)?;
    for &(index, row) in &function.objects {
        if validator.is_full() {
            break;
        }
        validator.unknown_keys_of_object(root.at(index), row);
        if let Err(fault) = check_object(validator, root.at(index), row) {
            validator.refuse(fault);
        }
    }
    Ok(())
}

fn check_object(validator: &mut Validator, object: Node, row: &FunctionType) -> PackResult<()> {
    if let Some(message) = row.why_absent(validator.format) {
        return Err(object.fault(message));
    }
    let mut given = Vec::new();
    for field in row.fields(validator.format) {
        let Some(node) = field.find(object, &[])? else { continue };
        given.push(node);
        if let Err(fault) = check_field(validator, object, node, field) {
            validator.refuse(fault);
        }
    }
    let builtin = row.builtin().filter(|_| row.is_of_game() && validator.format.is_from_26_3());
    match given[..] {
        [_, min, max] if builtin == Some(&CLAMP) && min.number()? > max.number()? => {
            Err(max.fault("from 26.3 the game refuses a `max` that is below `min`"))
        }
        [_] if builtin == Some(&DOMAIN_WARP) => Err(object.fault("the game needs at least one of the three offsets")),
        [axis, from, to, ..] if builtin == Some(&GRADIENT) => match (from.number(), to.number()) {
            (Ok(start), Ok(end)) if start == end => Err(to.fault("the two ends of a gradient must differ")),
            (Err(_), _) | (_, Err(_)) if axis.text()? != "y" => {
                Err(axis.fault("only a gradient along y can have anchors"))
            }
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}

fn check_field(validator: &Validator, object: Node, node: Node, field: Field) -> PackResult<()> {
    let is_id = matches!(node.value(), Value::Text(_));
    match (field.parameter.field, &field.parameter.kind) {
        (FieldType::InlineFunction, _) if is_id && !validator.format.takes_id_in_clamp() && field.key == "input" => {
            let version = validator.format.version();
            Err(node.fault(format!("Minecraft {version} refuses an id here: put it in an `add` with 0")))
        }
        (FieldType::Function | FieldType::InlineFunction, _) => check_reference(validator, node),
        (FieldType::Functions, _) => node.items()?.into_iter().try_for_each(|item| check_reference(validator, item)),
        (FieldType::Selections, _) => {
            node.items()?.into_iter().try_for_each(|item| check_reference(validator, item.require("function")?))
        }
        (FieldType::Height, _) => node.number_in(&GAME_HEIGHTS).map(drop),
        (FieldType::Coordinate, _) => Ok(()),
        (FieldType::Noise, _) => validator.reference(node, FileKind::Noise),
        (FieldType::Thresholds, _) => check_thresholds(object, node),
        (FieldType::Points, _) if node.items()?.is_empty() => Err(node.fault("a spline needs at least one point")),
        (_, ParameterType::Constant(Some(range)) | ParameterType::Whole(range)) => node.number_in(range).map(drop),
        (_, ParameterType::Word(choices)) => word_among(node, choices),
        _ => Ok(()),
    }
}

/// Checks that a function exists, if it is given by its id.
fn check_reference(validator: &Validator, function: Node) -> PackResult<()> {
    match function.id() {
        Ok(id) if !Wrapping::is_within_wrapper(&id) => validator.reference_to(function, FileKind::Function, id),
        _ => Ok(()),
    }
}

fn check_thresholds(object: Node, list: Node) -> PackResult<()> {
    let thresholds = list.items()?.into_iter().map(Node::number).collect::<PackResult<Vec<_>>>()?;
    if thresholds.is_empty() || !thresholds.is_sorted() {
        return Err(list.fault("the game needs at least one threshold, in ascending order"));
    }
    let functions = object.require("functions")?;
    if functions.items()?.len() != thresholds.len() + 1 {
        return Err(functions.fault("there must be one more function than there are thresholds"));
    }
    Ok(())
}
