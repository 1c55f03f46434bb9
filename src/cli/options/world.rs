//! The options that choose a world and change its recipe. Every command has them.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::conflicts::{Assignment, check_none_is_undone, wrong_call};
use crate::cli::messages::{print_warnings, remark};
use crate::files;
use crate::formula::{Role, words};
use crate::noise::Seed;
use crate::picture::{Shot, open_world};
use crate::recipe::{AppliedOverrides, Document, PRESETS, Recipe};

/// The keys of `[source]` that choose a terrain.
const CHOICE_KEYS: [&str; 3] = ["world_preset", "dimension", "settings"];

/// A world, with changes to it.
#[derive(clap::Args)]
pub struct WorldArguments {
    /// A preset's name, a recipe, a screenshot, a 1.8 preset, a data pack (folder, zip or jar), a saved world, a server.properties or a loose JSON file [default: highlands]
    world: Option<PathBuf>,
    #[command(flatten)]
    pub options: WorldOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "World")]
pub struct WorldOptions {
    /// A 64-bit integer, or text to be hashed as Minecraft does
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<String>,
    /// Change the recipe, such as noises.hills.octaves=6; repeatable
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
    /// Minecraft's own data: a client jar, an unpacked one or a launcher's folder [default: the installed game that suits the world]
    #[arg(long, value_name = "PATH")]
    game: Option<PathBuf>,
    /// A data pack to put on top; repeatable, lowest first
    #[arg(long = "pack", value_name = "PATH")]
    packs: Vec<PathBuf>,
    /// A resource pack, for block textures and colour maps; repeatable, lowest first
    #[arg(long = "resource-pack", value_name = "PATH")]
    resource_packs: Vec<PathBuf>,
    /// The dimension of a pack's world [default: the one that the pack is about]
    #[arg(long, value_name = "ID")]
    dimension: Option<String>,
    /// A world preset of the game or of a pack, such as amplified
    #[arg(long, value_name = "ID")]
    world_preset: Option<String>,
    /// Noise settings to use in place of a dimension's
    #[arg(long = "settings", value_name = "ID", conflicts_with_all = ["dimension", "world_preset"])]
    noise_settings: Option<String>,
    /// Worker threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

/// What a command does with its world, which decides what counts as changing nothing.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// It generates blocks, so every setting must be one that the world reads.
    Generate,
    /// It generates blocks and has a camera, or checks the world for any use. So `[view]` counts too.
    View,
    /// It generates a mesh, which `view.smooth` chooses the kind of.
    Mesh,
    /// It samples this function or formula, which may be one that the world does not use.
    Sample(&'a str),
    /// It writes the recipe out in some form, with the parts that this world does not read.
    Convert,
}

impl Purpose<'_> {
    fn generates(self) -> bool {
        matches!(self, Self::Generate | Self::View | Self::Mesh)
    }

    /// Whether the command reads the key of `[view]` that `assignment` sets.
    fn reads_view_key(self, assignment: &Assignment) -> bool {
        match self {
            Self::View | Self::Convert => true,
            Self::Mesh => assignment.is_of_key(&["view", "smooth"]),
            Self::Generate | Self::Sample(_) => false,
        }
    }

    /// The recipe, unless it has settings with no effect that this purpose does not allow.
    fn accept(self, applied: AppliedOverrides) -> anyhow::Result<Recipe> {
        match self {
            Self::Generate | Self::View | Self::Mesh => Ok(applied.strict()?),
            Self::Sample(formula) => {
                for fault in &applied.inactive {
                    let is_sampled = fault.key.strip_prefix("functions.").is_some_and(|name| mentions(formula, name));
                    if !is_sampled {
                        remark(format_args!("warning: {fault}"));
                    }
                }
                Ok(applied.recipe)
            }
            Self::Convert => Ok(applied.recipe),
        }
    }
}

/// A world with the options applied.
pub struct OpenedWorld {
    pub document: Document,
    pub recipe: Recipe,
    /// Present if the world was opened from a screenshot.
    pub shot: Option<Shot>,
}

impl WorldArguments {
    /// Opens the world in order to generate it.
    pub fn load(&self) -> anyhow::Result<OpenedWorld> {
        self.load_for(Purpose::Generate)
    }

    pub fn load_for(&self, purpose: Purpose) -> anyhow::Result<OpenedWorld> {
        self.options.open(purpose, self.path())
    }

    /// The world that was named, if one was.
    #[cfg(feature = "app")]
    pub fn named(&self) -> Option<&Path> {
        self.world.as_deref()
    }

    /// The world that was named, or else the default one.
    pub fn path(&self) -> &Path {
        self.world.as_deref().unwrap_or(self.options.default_world().as_ref())
    }
}

impl WorldOptions {
    /// Opens any kind of world with these options, and prints its warnings and what its blocks will lack.
    pub fn open(&self, purpose: Purpose, world: &Path) -> anyhow::Result<OpenedWorld> {
        let opened = self.open_without_warnings(purpose, world)?;
        print_warnings(world, &opened.document, &opened.recipe);
        if let Some(source) = opened.recipe.source.as_ref().filter(|_| purpose.generates()) {
            for note in &source.notes_on_cover {
                remark(format_args!("note: {note}"));
            }
        }
        Ok(opened)
    }

    pub fn open_without_warnings(&self, purpose: Purpose, world: &Path) -> anyhow::Result<OpenedWorld> {
        check_none_is_undone(&self.assignments())?;
        let (mut document, shot) = open_world(world)?;
        document.prefer_game(files::remembered_game(&files::state_folder()));
        for assignment in self.assignments() {
            if let Some(key) = CHOICE_KEYS.into_iter().find(|key| assignment.is_of_key(&["source", key])) {
                document.yield_opening_choice_to(key)?;
            }
        }
        document.pin_places_to_file();
        for note in document.notes().iter().filter(|note| !document.mistakes.contains(note)) {
            remark(format_args!("note: {}: {note}", world.display()));
        }
        let applied = self.apply(&mut document)?;
        let opened = OpenedWorld { document, recipe: purpose.accept(applied)?, shot };
        if let Some(source) = &opened.recipe.source
            && let Ok(stack) = opened.document.stack()
        {
            for note in stack.notes_on_choices(source.dimension.as_deref()) {
                remark(format_args!("note: {note}"));
            }
        }
        self.check_effects(purpose, &opened)?;
        Ok(opened)
    }

    /// Refuses, or prints a note about, each option that has no effect on this world.
    fn check_effects(&self, purpose: Purpose, opened: &OpenedWorld) -> anyhow::Result<()> {
        let OpenedWorld { document, recipe, shot } = opened;
        let name = document.name();
        for assignment in self.assignments().iter().filter(|assignment| assignment.is_of_view()) {
            if !purpose.reads_view_key(assignment) {
                return Err(wrong_call(format!("{assignment} has no effect, because this command has no camera")));
            }
            if matches!(purpose, Purpose::View) && shot.is_some() {
                let cause = "a screenshot has a view of its own, so [view] has no effect; use --at, --look or --time";
                return Err(wrong_call(cause));
            }
        }
        if self.game.is_some() && recipe.source.is_none() && !matches!(purpose, Purpose::Convert) {
            remark(format_args!("note: --game has no effect on {name}, which is not made from packs"));
        }
        if purpose.generates() && self.seed.is_some() && ignores_seed(document, recipe) {
            remark(format_args!("note: --seed has no effect on {name}: nothing in it depends on the seed"));
        }
        Ok(())
    }

    /// The options that set keys of the recipe, in the order in which they take effect.
    pub fn assignments(&self) -> Vec<Assignment> {
        let mut all = Vec::new();
        all.extend(self.packs.first().map(|path| Assignment::of_option("--pack", "source.packs", path.display())));
        let resource_pack =
            |path: &PathBuf| Assignment::of_option("--resource-pack", "source.resource_packs", path.display());
        all.extend(self.resource_packs.first().map(resource_pack));
        let world_preset = |id| Assignment::of_option("--world-preset", "source.world_preset", id);
        all.extend(self.world_preset.iter().map(world_preset));
        all.extend(self.dimension.iter().map(|id| Assignment::of_option("--dimension", "source.dimension", id)));
        all.extend(self.noise_settings.iter().map(|id| Assignment::of_option("--settings", "source.settings", id)));
        all.extend(Assignment::of_settings("--set", &self.settings));
        all.extend(self.seed.iter().map(|seed| Assignment::of_option("--seed", "seed", seed)));
        all
    }

    /// Whether any option was given that would change a world.
    pub fn changes_world(&self) -> bool {
        self.game.is_some() || self.needs_source() || self.seed.is_some() || !self.settings.is_empty()
    }

    fn apply(&self, document: &mut Document) -> anyhow::Result<AppliedOverrides> {
        if let Some(game) = &self.game {
            match document.game() {
                None => document.set_game(game),
                Some(own) if same_file::is_same_file(own, game).unwrap_or(false) => {}
                Some(own) => {
                    remark(format_args!("note: --game has no effect on {}, which is a game itself", own.display()))
                }
            }
        }
        if self.needs_source() && !document.has_source() {
            document.check()?;
            let cause = "--pack, --resource-pack, --world-preset, --dimension and --settings need a world made from packs, \
                         such as `minecraft`";
            return Err(wrong_call(format!("{}: {cause}", document.name())));
        }
        for pack in &self.packs {
            let before = document.pack_paths();
            document.add_packs(&[pack])?;
            if document.pack_paths() == before {
                remark(format_args!("note: --pack {} has no effect: the world has that pack already", pack.display()));
            }
        }
        for pack in &self.resource_packs {
            document.add_resource_pack(pack)?;
        }
        if let Some(id) = &self.world_preset {
            document.set_world_preset(id)?;
        }
        if let Some(id) = &self.dimension {
            document.set_dimension(id)?;
        }
        if let Some(id) = &self.noise_settings {
            document.set_noise_settings(id)?;
        }
        let mut settings = self.settings.clone();
        if let Some(text) = &self.seed {
            let seed = Seed::from_text(text).unwrap_or_else(Seed::random);
            settings.push(format!("seed={}", seed.0));
        }
        Ok(document.apply_as("--set", &settings)?)
    }

    /// The preset to use when no world is named.
    pub fn default_world(&self) -> &'static str {
        if self.needs_source() { "minecraft" } else { PRESETS[0].name }
    }

    fn needs_source(&self) -> bool {
        !self.packs.is_empty()
            || !self.resource_packs.is_empty()
            || [&self.world_preset, &self.dimension, &self.noise_settings].iter().any(|id| id.is_some())
    }

    pub fn threads(&self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get), usize::from)
    }
}

/// Whether `formula` is `name`, or reads it.
fn mentions(formula: &str, name: &str) -> bool {
    formula == name || words(formula).iter().any(|word| word.role == Role::Value(name))
}

fn ignores_seed(document: &Document, recipe: &Recipe) -> bool {
    if recipe.noises.iter().any(|noise| !noise.has_own_seed) {
        return false;
    }
    let mut other = document.clone();
    let outcome = other.set(&["seed"], recipe.seed.0.wrapping_add(1)).and_then(|()| other.check());
    outcome.is_ok_and(|other| other.terrain_digest() == recipe.terrain_digest())
}
