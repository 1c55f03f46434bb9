//! The options that every command shares.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::noise::Seed;
use crate::picture::Shot;
use crate::recipe::{Document, PRESETS, Recipe, RecipeError};

/// A world, with changes to it.
#[derive(clap::Args)]
pub(super) struct WorldArguments {
    /// A preset's name or a recipe file
    #[arg(default_value = PRESETS[0].name)]
    world: PathBuf,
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
    /// Worker threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl WorldArguments {
    pub fn load(&self) -> anyhow::Result<(Document, Recipe)> {
        self.load_with_shot().map(|(document, recipe, _)| (document, recipe))
    }

    pub fn load_with_shot(&self) -> anyhow::Result<(Document, Recipe, Option<Shot>)> {
        self.options.open(&self.world)
    }
}

impl WorldOptions {
    /// Opens any kind of world with these options. A screenshot comes with its camera.
    pub fn open(&self, world: &Path) -> anyhow::Result<(Document, Recipe, Option<Shot>)> {
        let shot = Shot::is_named(world).then(|| Shot::read(world)).transpose()?;
        let (document, recipe) =
            self.load(shot.as_ref().map_or_else(|| Document::open(world), |shot| Ok(shot.document()))?)?;
        Ok((document, recipe, shot))
    }

    /// Applies the options to `document`.
    pub fn load(&self, mut document: Document) -> Result<(Document, Recipe), RecipeError> {
        let seed = self.seed.as_deref().map(|text| Seed::from_text(text).unwrap_or_else(Seed::random));
        let settings: Vec<_> =
            self.settings.iter().cloned().chain(seed.map(|seed| format!("seed={}", seed.0))).collect();
        let recipe = document.apply(&settings)?;
        Ok((document, recipe))
    }

    pub fn threads(&self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get), usize::from)
    }
}

/// Reads `N` numbers with commas between them, none of which is farther from zero than `limit`.
pub(super) fn numbers<T, const N: usize>(text: &str, form: &str, limit: f64) -> Result<[T; N], String>
where
    T: FromStr + Copy + Into<f64>,
{
    let parts: Option<Vec<T>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    let parts: [T; N] = parts.and_then(|parts| parts.try_into().ok()).ok_or_else(|| format!("expected {form}"))?;
    match parts.iter().all(|&part| part.into().abs() <= limit) {
        true => Ok(parts),
        false => Err(format!("each number must be within ±{limit}")),
    }
}
