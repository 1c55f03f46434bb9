//! Guesses the kind of a terrain file from its keys, for a file whose path does not say.

use super::function::Function;
use crate::datapack::ids::{FileKind, OVERWORLD};
use crate::datapack::json::Node;

/// The kind of file that this JSON is, going by keys that no other file of a pack has.
pub(crate) fn kind_of_content(root: Node) -> Option<FileKind> {
    let has = |key| root.get(key).is_some();
    if has("generator") && has("type") {
        Some(FileKind::Dimension)
    } else if has("noise_router") {
        Some(FileKind::Settings)
    } else if has("firstOctave") && has("amplitudes") {
        Some(FileKind::Noise)
    } else if has("logical_height") && has("min_y") {
        Some(FileKind::DimensionType)
    } else if root.get("dimensions").is_some_and(|dimensions| dimensions.get(OVERWORLD).is_some()) {
        Some(FileKind::WorldPreset)
    } else {
        (has("type") && Function::read(root).is_ok_and(|function| function.unknown_types().is_empty()))
            .then_some(FileKind::Function)
    }
}
