//! What a conversion does about mods. A modifier that wraps a function stays one, with its wrapper converted.

use super::OwnFiles;
use crate::datapack::ids::FileKind;
use crate::datapack::json::{PackFault, PackResult};
use crate::datapack::read::Stack;
use crate::datapack::read::mods::{Home, ModifierKind};

/// Makes `files` list the layers of each wrapped function by their names, in place of the modifiers.
pub(super) fn list_layers<'a>(stack: &'a Stack, files: &mut OwnFiles<'a>) -> PackResult<()> {
    if stack.mods.tectonic.version.is_some() {
        return Err(PackFault::plain(
            "Tectonic",
            "terrain that needs this mod cannot be converted: get its own release",
        ));
    }
    for modifier in &stack.mods.modifiers {
        if !matches!(modifier.kind, ModifierKind::WrapFunction { .. }) {
            let message = "this modifier cannot be converted. Move its change into the noise settings first";
            return Err(PackFault::plain(&modifier.file.origin, message));
        }
        files.remove(&(FileKind::Modifier, modifier.id.as_str()));
    }
    let mut layers = Vec::new();
    for (name, part) in stack.mods.wrapping.parts() {
        match &part.home {
            Home::File(id) => layers.extend(files.remove(&(FileKind::Function, id.as_str())).map(|file| (name, file))),
            Home::Modifier(modifier) => layers.push((name, &modifier.file)),
            Home::SharedFile(_) => {}
        }
    }
    files.extend(layers.into_iter().map(|(name, file)| ((FileKind::Function, name), file)));
    Ok(())
}
