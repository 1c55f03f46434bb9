//! Validation of the modifiers that change terrain, as Lithostitched reads them.

use super::function::check_function;
use super::validate::Validator;
use crate::datapack::ids::FileKind;
use crate::datapack::json::{Node, PackResult};
use crate::datapack::read::Function;
use crate::datapack::read::mods::{Modifier, ModifierKind};

pub(super) fn modifier_file<'a>(validator: &mut Validator<'a>, root: Node<'a>) -> PackResult<()> {
    let Some(modifier) = Modifier::read("", root)? else { return Ok(()) };
    validator.misspelt_keys(root, &["priority", "predicate"]);
    // One that its predicate switches off may refer to the files of a mod that is not there.
    if root.get("predicate").is_some() && !validator.applies(root.file) {
        return Ok(());
    }
    match modifier.kind {
        ModifierKind::SetHeights { .. } => {
            validator.reference(root.require("dimension_type")?, FileKind::DimensionType)?;
            return validator.reference(root.require("noise_settings")?, FileKind::Settings);
        }
        ModifierKind::WrapFunction { .. } => {
            validator.reference(root.require("target_function")?, FileKind::Function)?
        }
        ModifierKind::WrapRouter { .. } => {}
    }
    let wrapper = modifier.wrapper()?;
    let function = Function::read(wrapper, validator.format)?;
    check_function(validator, &function)
}
