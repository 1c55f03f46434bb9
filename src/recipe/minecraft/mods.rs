//! A document's ties to the mod Tectonic's own file of settings.

#[cfg(feature = "app")]
use std::path::PathBuf;

use toml_edit::Value;

use crate::datapack::tectonic::{self, Kind, Setting};
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;

impl Document {
    /// Writes the value of each of Tectonic's settings that its packs read into `copy`, which then does not depend on
    /// the mod's own file of settings.
    pub(super) fn record_mod_settings(&self, copy: &mut Self) -> Result<(), RecipeError> {
        let Some(packs) = self.loaded_packs().filter(|packs| packs.stack.mods.tectonic.version.is_some()) else {
            return Ok(());
        };
        let names = packs
            .functions()
            .flat_map(|function| function.formula.names())
            .filter(|name| Setting::called(name).is_some())
            .map(String::from)
            .collect();
        let mut settings = packs.tectonic_settings(&names);
        for (&name, &value) in &packs.mods.tectonic {
            settings
                .extend(tectonic::SETTINGS.iter().find(|setting| setting.name == name).map(|setting| (setting, value)));
        }
        let entries = settings.into_iter().map(|(setting, value)| match setting.kind {
            Kind::Switch => (setting.name, Value::from(value != 0.0)),
            Kind::Height(_) => (setting.name, Value::from(value as i64)),
            Kind::Number(_) => (setting.name, Value::from(value)),
        });
        copy.set(&["source", tectonic::ID], Value::from_iter(entries))
    }

    /// The files outside its list of packs that those are read from: the archives that their paths lead into, and
    /// Tectonic's settings.
    #[cfg(feature = "app")]
    pub(crate) fn paths_behind_packs(&self) -> Vec<PathBuf> {
        use crate::datapack::path_on_disk;
        let mut paths = Vec::new();
        for pack in self.pack_paths() {
            paths.extend(Some(path_on_disk(&pack)).filter(|&outer| outer != pack).map(PathBuf::from));
            paths.extend(tectonic::config_beside(path_on_disk(&pack)));
        }
        paths
    }
}
