//! Validation of a density function against the table of built-in functions, for one version of the game.

use super::validate::{Validator, number_in, word_among};
use crate::datapack::ids::FileKind;
use crate::datapack::json::{Node, PackResult, Value};
use crate::datapack::read::Function;
use crate::datapack::read::mods::Wrapping;
use crate::formula::builtins::{FieldType, GAME_HEIGHTS};
use crate::formula::{ExprKind, Parameter, ParameterType};

/// Records what the game refuses in a function that Farlands could read.
pub(super) fn check_function(validator: &mut Validator, function: &Function) -> PackResult<()> {
    let root = function.file.root()?;
    // The root is the last expression, and outer faults should be reported first.
    for expr in function.formula.exprs().iter().rev() {
        if validator.is_full() {
            break;
        }
        let node = root.at(expr.span.start);
        let result = match &expr.kind {
            // Only a string is the id of a file. A mod's type may be read as a name too.
            ExprKind::Name(name) if node.text().is_err() || Wrapping::is_within_wrapper(name) => Ok(()),
            ExprKind::Name(_) => validator.reference(node, FileKind::Function),
            ExprKind::Builtin { builtin, .. } => match validator.format.why_it_lacks(builtin) {
                Some(message) => Err(node.fault(message)),
                None => builtin.parameters.iter().try_for_each(|parameter| check_field(validator, node, parameter)),
            },
            _ => Ok(()),
        };
        if let Err(fault) = result {
            validator.refuse(fault);
        }
    }
    Ok(())
}

fn check_field(validator: &Validator, object: Node, parameter: &Parameter) -> PackResult<()> {
    let node = object.require(parameter.key)?;
    if matches!(node.value(), Value::Text(_)) && validator.format.refuses_id_in(parameter.field) {
        let version = validator.format.version();
        return Err(node.fault(format!("Minecraft {version} refuses an id here: put it in an `add` with 0")));
    }
    match (parameter.field, &parameter.kind) {
        (FieldType::Height, _) => number_in(node, &GAME_HEIGHTS).map(drop),
        (FieldType::Noise, _) => validator.reference(node, FileKind::Noise),
        (FieldType::Thresholds, _) => check_thresholds(object, node),
        (FieldType::Points, _) if node.items()?.is_empty() => Err(node.fault("a spline needs at least one point")),
        (_, ParameterType::Constant(Some(range))) => number_in(node, range).map(drop),
        (_, ParameterType::Word(choices)) => word_among(node, choices),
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
