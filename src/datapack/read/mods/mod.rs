//! What mods do to a stack of packs. Their types of density function are in the table of types.
//!
//! | Module | Job |
//! |---|---|
//! | `conditions` | Switches files and overlays off, by the mods that are there and by Tectonic's settings |
//! | `modifiers` | Reads Lithostitched's modifiers, and applies Tectonic's limits on height |
//! | `wrapping` | Puts the modifiers' wrappers in place of the functions that they wrap |
//! | `tectonic` | Tectonic's settings, and its file of them |
//! | `unknown_types` | The uses of types that are not known |

mod conditions;
mod modifiers;
pub(crate) mod tectonic;
mod unknown_types;
mod wrapping;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

pub(super) use modifiers::may_change_terrain;
pub(crate) use modifiers::{Modifier, ModifierKind};
pub(crate) use unknown_types::{UnknownUse, name_of_unknown_type, unknown_type_of};
pub(crate) use wrapping::{Home, ORIGINAL_MARKER, Part, WRAPPED_MARKER, Wrapping};

use self::modifiers::{apply_height_limits, read_modifiers};
use self::tectonic::{Selection, Tectonic, Values, Version};
use self::wrapping::wrap_functions;
use super::packs::Pack;
use super::worldgen::Function;
use crate::datapack::findings::listed;
use crate::datapack::ids::FileKind;
use crate::datapack::json::{File, PackResult};
use crate::datapack::version::Format;

type Files = BTreeMap<(FileKind, String), Arc<File>>;

/// What mods have made of a stack.
#[derive(Debug, Default)]
pub(crate) struct Mods {
    pub tectonic: Tectonic,
    /// What the stack was put together for. Settings that give the same need no other stack.
    pub selection: Selection,
    /// The names of Tectonic's settings that have decided which files are in effect, or their heights.
    pub settings_read: BTreeSet<&'static str>,
    /// Those that apply, in their order.
    pub modifiers: Vec<Modifier>,
    pub wrapping: Wrapping,
    /// The ids of the mods whose jars are in the stack.
    loaded: HashSet<String>,
    /// The conditions that were taken as false, because they are of an unknown kind or faulty.
    unknown_conditions: BTreeSet<String>,
}

impl Mods {
    /// Switches the files and overlays of `packs` on or off. `changes` are to Tectonic's settings.
    pub(super) fn select(packs: &mut [Pack], changes: &Values) -> PackResult<Self> {
        let tectonic = Tectonic::of(packs)?;
        let loaded = packs.iter().flat_map(Pack::mod_names).map(|name| name.id.clone()).collect();
        let mut mods = Self { selection: tectonic.selection(changes), tectonic, loaded, ..Self::default() };
        if mods.tectonic.version == Some(Version::V3) {
            // The level of the lava follows it.
            mods.settings_read.insert("min_y");
        }
        for pack in packs {
            mods.switch_files(pack);
        }
        Ok(mods)
    }

    /// Whether the stack would be the same with these changes to Tectonic's settings.
    pub fn fit(&self, changes: &Values) -> bool {
        self.selection == self.tectonic.selection(changes)
    }

    /// Reads the modifiers among the files in effect, and applies those that change other files.
    pub(super) fn modify_files(&mut self, files: &mut Files) -> PackResult<()> {
        self.modifiers = read_modifiers(files, self)?;
        if apply_height_limits(files, &self.modifiers, &self.selection.heights)? {
            self.settings_read.insert("max_y");
        }
        Ok(())
    }

    /// Applies the modifiers that wrap functions.
    pub(super) fn modify_functions(
        &mut self,
        functions: &mut BTreeMap<String, PackResult<Function>>,
        format: Format,
    ) -> PackResult<()> {
        self.wrapping = wrap_functions(functions, &self.modifiers, format)?;
        Ok(())
    }

    /// What the user should know.
    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.tectonic.has_config {
            notes.push("Tectonic's settings start from those in config/tectonic.json, beside its `mods` folder".into());
        }
        if !self.unknown_conditions.is_empty() {
            let names = listed(&Vec::from_iter(self.unknown_conditions.iter().cloned()));
            notes.push(format!("these load conditions are not understood, so they count as false: {names}"));
        }
        notes
    }
}
