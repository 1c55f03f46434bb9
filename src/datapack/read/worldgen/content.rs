//! Guesses the kind and the format of a terrain file from its keys, for a file whose path and pack do not say.

use super::function::Function;
use crate::datapack::ids::{FileKind, OVERWORLD};
use crate::datapack::json::Node;
use crate::datapack::version::Format;

/// The kind of file that this JSON is, going by keys that no other file of a pack has.
pub(crate) fn kind_of_content(root: Node) -> Option<FileKind> {
    let has = |key| root.get(key).is_some();
    if has("generator") && has("type") {
        Some(FileKind::Dimension)
    } else if has("noise_router") {
        Some(FileKind::Settings)
    } else if (has("firstOctave") && has("amplitudes")) || has("base_octave") {
        Some(FileKind::Noise)
    } else if has("logical_height") && has("min_y") {
        Some(FileKind::DimensionType)
    } else if root.get("dimensions").is_some_and(|dimensions| dimensions.get(OVERWORLD).is_some()) {
        Some(FileKind::WorldPreset)
    } else {
        (has("type")
            && Function::read(root, format_of_content(root)).is_ok_and(|function| function.unknown_types().is_empty()))
        .then_some(FileKind::Function)
    }
}

/// The oldest of 26.2, 26.3 and 26.4 that this JSON can be for. It may be a function, noise settings or a dimension.
pub(crate) fn format_of_content(root: Node) -> Format {
    let settings = root.get("generator").and_then(|generator| generator.get("settings")).unwrap_or(root);
    if settings.get("material_rule").is_some() {
        return if settings.get("default_block").is_some() { Format::V26_3 } else { Format::V26_4 };
    }
    let fits = |&format: &Format| {
        Function::read(root, format)
            .is_ok_and(|function| !format.is_from_26_3() || function.objects.iter().all(|(_, row)| row.is_in(format)))
    };
    [Format::WITHOUT_GAME, Format::V26_3, Format::V26_4].into_iter().find(fits).unwrap_or(Format::WITHOUT_GAME)
}
