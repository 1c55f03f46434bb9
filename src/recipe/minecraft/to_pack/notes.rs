//! What the user is told about a new pack: how to use it, and what it leaves out.

use std::collections::HashSet;

use super::export::{Export, is_id};
use crate::datapack::NewPack;
use crate::datapack::aquifer::LAVA_LEVEL;
use crate::recipe::minecraft::read::source::LoadedPacks;

/// The keys whose effect a pack has, or that have none on the world.
#[rustfmt::skip]
const CARRIED_KEYS: [&str; 14] = [
    "version", "description", "sea_level", "cell", "min_y", "height", "params", "noises", "functions", "source",
    "constants", "settings", "view", "sky",
];

impl Export<'_> {
    /// How to use a pack that is new.
    pub(super) fn add_notes_on_use(&self, pack: &mut NewPack) {
        let LoadedPacks { stack, settings, .. } = self.packs;
        let recipe = self.recipe;
        let version = stack.format.version();
        pack.notes.push(match stack.game {
            Some(_) => format!("it is written for the game that was read, Minecraft {version}"),
            None => format!("it is written for Minecraft {version}; for another version, give its jar with --game"),
        });
        let beneath = stack.packs.iter().filter(|pack| !pack.is_loose()).map(|pack| pack.name());
        pack.note_on(beneath, "the new pack holds only the changes, so enable both, with the new one on top");
        if settings.files[0].origin.is_empty() {
            pack.notes.push("it replaces the overworld with plains: grass and dirt on stone, over bedrock".into());
        }
        if !self.has_source() && recipe.min_y < LAVA_LEVEL.min(recipe.sea_level) {
            pack.notes.push(format!("the game fills the sea and the caves below y = {LAVA_LEVEL} with lava"));
        }
    }

    /// What is left out. `translated` has the names of the functions that the pack has needed.
    pub(super) fn add_notes(&self, pack: &mut NewPack, translated: &HashSet<String>) {
        let recipe = self.recipe;
        pack.note_on(self.packs.mods.tectonic.keys(), "a pack cannot carry Tectonic's settings: set these in the mod");
        let is_left_out = |name: &&str| !is_id(name) && !translated.contains(*name);
        let own = recipe.formulas.iter().filter(|named| named.is_own).map(|named| named.name.as_str());
        pack.note_on(own.filter(is_left_out), "left out, because the shape of the terrain does not need it");
        let keys = self.root.entries().into_iter().map(|field| field.name);
        let lost = keys.filter(|key| *key != "seed" && !CARRIED_KEYS.contains(key));
        pack.note_on(
            lost,
            "left out, because a pack cannot carry Farlands' surface rules, colours, fluids or features",
        );
        pack.notes.push(format!(
            "a pack cannot carry a seed: for this very terrain, create the world with the seed {}",
            recipe.seed.0
        ));
    }
}
