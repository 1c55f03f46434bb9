//! Lithostitched's modifiers: files that nothing refers to, and that change other files once the packs are stacked.

use std::ops::Range;
use std::sync::Arc;

use super::{Files, Mods};
use crate::datapack::ids::FileKind;
use crate::datapack::json::{File, Node, PackFault, PackResult};
use crate::formula::spliced;
use crate::suggest;

const WRAP_FUNCTION: &str = "lithostitched:wrap_density_function";
const WRAP_ROUTER: &str = "lithostitched:wrap_noise_router";
const SET_HEIGHTS: &str = "tectonic:set_height_limits";
const DEFAULT_PRIORITY: i64 = 1000;
/// The most modifiers of terrain in a world.
const MAX_MODIFIERS: usize = 4096;

/// A modifier that changes terrain.
#[derive(Clone, Debug)]
pub(crate) struct Modifier {
    pub id: String,
    pub file: Arc<File>,
    pub kind: ModifierKind,
    priority: i64,
}

#[derive(Clone, Debug)]
pub(crate) enum ModifierKind {
    WrapFunction {
        target: String,
    },
    WrapRouter {
        dimension: String,
        field: String,
    },
    /// With the ids of the files that get Tectonic's heights.
    SetHeights {
        dimension_type: String,
        settings: String,
    },
}

/// A quick test that leaves out the many modifiers of features, structures and biomes, even if they are faulty.
pub(crate) fn may_change_terrain(modifier: &File) -> bool {
    [":wrap_", ":set_height_limits"].iter().any(|sign| modifier.text.contains(sign))
}

impl Modifier {
    /// The key of the function in a modifier that wraps.
    pub const WRAPPER: &str = "wrapper_function";

    /// `None` if it is of a type that leaves terrain alone.
    pub fn read(id: &str, root: Node) -> PackResult<Option<Self>> {
        let id_at = |key| root.require_among(key, &["type", Self::WRAPPER])?.id();
        let kind = match id_at("type")?.as_str() {
            WRAP_FUNCTION => ModifierKind::WrapFunction { target: id_at("target_function")? },
            WRAP_ROUTER => {
                let target = root.require("target")?;
                let is_name =
                    |text: &&str| text.len() <= 64 && text.chars().all(|c| c.is_ascii_lowercase() || c == '_');
                let field = Some(target.text()?).filter(is_name);
                let field = field.ok_or_else(|| target.expected("the name of a field of the noise router"))?.into();
                ModifierKind::WrapRouter { dimension: id_at("dimension")?, field }
            }
            SET_HEIGHTS => ModifierKind::SetHeights {
                dimension_type: id_at("dimension_type")?,
                settings: id_at("noise_settings")?,
            },
            other => {
                let Some(meant) = suggest::sure_misspelling_of(other, [WRAP_FUNCTION, WRAP_ROUTER]) else {
                    return Ok(None);
                };
                return Err(root.require("type")?.fault(format!("unknown type `{other}`; did you mean `{meant}`?")));
            }
        };
        let priority = root.get("priority").map(|field| field.integer(i32::MIN.into()..=i32::MAX.into()));
        let priority = priority.transpose()?.unwrap_or(DEFAULT_PRIORITY);
        Ok(Some(Self { id: id.into(), file: Arc::clone(root.file), kind, priority }))
    }

    pub fn wrapper(&self) -> PackResult<Node<'_>> {
        self.file.root()?.require_among(Self::WRAPPER, &["target_function"])
    }
}

/// The modifiers among `files` that are switched on, in the order in which they apply.
pub(super) fn read_modifiers(files: &Files, mods: &mut Mods) -> PackResult<Vec<Modifier>> {
    let mut modifiers = Vec::new();
    for ((_, id), file) in files.iter().filter(|((kind, _), _)| *kind == FileKind::Modifier) {
        let root = file.root()?;
        if root.get("predicate").is_none_or(|predicate| mods.holds(predicate)) {
            modifiers.extend(Modifier::read(id, root)?);
        }
        if modifiers.len() > MAX_MODIFIERS {
            let message =
                format!("too large: the packs of a world may hold at most {MAX_MODIFIERS} modifiers of terrain");
            return Err(PackFault::plain(&file.origin, message));
        }
    }
    // The sort is stable, so equals stay in the order of their ids.
    modifiers.sort_by_key(|modifier| modifier.priority);
    Ok(modifiers)
}

/// Gives `heights` to the files that `modifiers` name for that. Returns whether there is such a modifier.
pub(super) fn apply_height_limits(files: &mut Files, modifiers: &[Modifier], heights: &Range<i32>) -> PackResult<bool> {
    let mut is_limited = false;
    for modifier in modifiers {
        let ModifierKind::SetHeights { dimension_type, settings } = &modifier.kind else { continue };
        if heights.is_empty() {
            let Range { start, end } = heights;
            return Err(PackFault::plain(
                "",
                format!("Tectonic's `max_y` is {end}, which is not above its `min_y`, {start}"),
            ));
        }
        is_limited = true;
        // Without the game's data a dimension type has no file, and only its heights are needed.
        let bare_type = || File::new(modifier.file.origin.clone(), br#"{"min_y": 0, "height": 0}"#);
        files.entry((FileKind::DimensionType, dimension_type.clone())).or_insert_with(bare_type);
        for key in [(FileKind::DimensionType, dimension_type.clone()), (FileKind::Settings, settings.clone())] {
            if let Some(file) = files.get_mut(&key)
                && let Some(changed) = with_heights(file, heights)
            {
                *file = changed;
            }
        }
    }
    Ok(is_limited)
}

/// A copy of a dimension type or of noise settings with these heights. `None` if it has them already, or is faulty.
fn with_heights(file: &Arc<File>, heights: &Range<i32>) -> Option<Arc<File>> {
    let root = file.root().ok()?;
    let holder = root.get("noise").unwrap_or(root);
    let mut edits = Vec::new();
    for (key, value) in [("min_y", heights.start), ("height", heights.end - heights.start)] {
        let field = holder.get(key)?;
        if field.number().ok()? != f64::from(value) {
            edits.push((field.extent(), value.to_string()));
        }
    }
    edits.sort_by_key(|(extent, _)| extent.start);
    (!edits.is_empty()).then(|| File::new(file.origin.clone(), spliced(&file.text, edits).as_bytes()))
}
