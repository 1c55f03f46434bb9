//! Resolves the `type` of a density function in the table of built-in functions.

use crate::datapack::json::{Node, PackResult};
use crate::datapack::read::mods::{ORIGINAL_MARKER, WRAPPED_MARKER};
use crate::datapack::version::{FOR_1_18_2, FOR_26_3, KEYS_OF_26_3, format_of_unread_type};
use crate::density::BinaryOp;
use crate::formula::Operator;
use crate::formula::builtins::Definition;
use crate::formula::builtins::table::OLD_BLENDED_NOISE;
use crate::formula::{BUILTINS, Builtin};
use crate::suggest;

/// The built-in function that the `type` of an object names.
pub(super) fn type_of(node: Node) -> PackResult<&'static Builtin> {
    let field = node.require_among("type", &[])?;
    let name = field.game_type()?;
    let types = BUILTINS.iter().copied().filter(|builtin| builtin.game_type.is_some());
    if let Some(builtin) = types.clone().find(|builtin| builtin.name == name) {
        return Ok(builtin);
    }
    let message = match format_of_unread_type(&name) {
        Some(format) => format!("the type `{name}` is from {format}"),
        None => suggest::unknown("type", &name, types.map(|builtin| builtin.name)),
    };
    Err(field.fault(message))
}

/// Whether the type of this id, which is a mod's, can be read.
pub(crate) fn is_known_type(id: &str) -> bool {
    [WRAPPED_MARKER, ORIGINAL_MARKER].contains(&id)
}

/// The operator that a formula has for this type, if it has one.
pub(super) fn operator(builtin: &Builtin) -> Option<Operator> {
    match builtin.definition {
        Definition::Binary(BinaryOp::Add) => Some(Operator::Add),
        Definition::Binary(BinaryOp::Mul) => Some(Operator::Mul),
        _ => None,
    }
}

/// For an object that lacks a field: what to say if it is written for a version that is not read.
pub(super) fn other_version(node: Node, builtin: &Builtin) -> Option<String> {
    let lacks = |key: &str| builtin.parameters.iter().any(|parameter| parameter.key == key) && node.get(key).is_none();
    for (old, new) in KEYS_OF_26_3 {
        if lacks(old) && node.get(new).is_some() {
            return Some(format!("`{new}` in place of `{old}` is {FOR_26_3}"));
        }
    }
    let has_no_fields = builtin == &OLD_BLENDED_NOISE && lacks("xz_factor") && lacks("xz_scale");
    has_no_fields.then(|| format!("`{}` with no fields is {FOR_1_18_2}", builtin.name))
}
