//! The options that every command shares.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::remark;
use crate::noise::Seed;
use crate::picture::{Shot, open_world};
use crate::recipe::{Document, PRESETS, Recipe, RecipeError};

/// A world, with changes to it.
#[derive(clap::Args)]
pub(super) struct WorldArguments {
    /// A preset's name, a recipe, a screenshot, a 1.8 preset, a data pack (folder, zip or jar) or a loose JSON file [default: highlands]
    world: Option<PathBuf>,
    #[command(flatten)]
    pub options: WorldOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "World")]
pub(super) struct WorldOptions {
    /// A 64-bit integer, or text to be hashed as Minecraft does
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<String>,
    /// Change the recipe, such as noises.land.octaves=6; repeatable
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
    /// Minecraft's own data: a client jar or an unpacked one [default: the launcher's newest supported jar]
    #[arg(long, value_name = "PATH")]
    game: Option<PathBuf>,
    /// A data pack to put on top; repeatable, lowest first
    #[arg(long = "pack", value_name = "PATH")]
    packs: Vec<PathBuf>,
    /// The dimension of a pack's world [default: minecraft:overworld]
    #[arg(long, value_name = "ID")]
    dimension: Option<String>,
    /// Noise settings to use in place of a dimension's
    #[arg(long = "settings", value_name = "ID", conflicts_with = "dimension")]
    noise_settings: Option<String>,
    /// Worker threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl WorldArguments {
    pub fn load(&self) -> anyhow::Result<(Document, Recipe)> {
        self.load_with_shot().map(|(document, recipe, _)| (document, recipe))
    }

    pub fn load_with_shot(&self) -> anyhow::Result<(Document, Recipe, Option<Shot>)> {
        self.options.open(self.world.as_deref().unwrap_or(self.options.default_world().as_ref()))
    }
}

impl WorldOptions {
    /// Opens any kind of world with these options. A screenshot comes with its camera.
    pub fn open(&self, world: &Path) -> anyhow::Result<(Document, Recipe, Option<Shot>)> {
        let (document, shot) = open_world(world)?;
        document.notes().iter().for_each(|note| remark(format_args!("note: {}: {note}", world.display())));
        let (document, recipe) = self.load(document)?;
        document.misspellings(&recipe).iter().for_each(|fault| remark(format_args!("warning: {fault}")));
        Ok((document, recipe, shot))
    }

    /// Applies the options to `document`.
    pub fn load(&self, mut document: Document) -> Result<(Document, Recipe), RecipeError> {
        if let Some(game) = self.game.as_ref().filter(|_| document.game().is_none()) {
            document.set_game(game);
        }
        if self.needs_source() && !document.has_source() {
            document.check()?;
            let message = "--pack, --dimension and --settings need a world made from packs, such as `minecraft`";
            return Err(RecipeError::plain(document.name(), message));
        }
        if !self.packs.is_empty() {
            document.add_packs(&self.packs)?;
        }
        self.dimension.iter().try_for_each(|id| document.set_dimension(id))?;
        self.noise_settings.iter().try_for_each(|id| document.set_noise_settings(id))?;
        let seed = self.seed.as_deref().map(|text| Seed::from_text(text).unwrap_or_else(Seed::random));
        let settings: Vec<_> =
            self.settings.iter().cloned().chain(seed.map(|seed| format!("seed={}", seed.0))).collect();
        let recipe = document.apply(&settings)?;
        Ok((document, recipe))
    }

    /// The preset to use when no world is named.
    pub fn default_world(&self) -> &'static str {
        if self.needs_source() { "minecraft" } else { PRESETS[0].name }
    }

    fn needs_source(&self) -> bool {
        !self.packs.is_empty() || self.dimension.is_some() || self.noise_settings.is_some()
    }

    pub fn threads(&self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get), usize::from)
    }
}
