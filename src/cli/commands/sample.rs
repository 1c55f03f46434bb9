//! `farlands sample`: prints a function's value at some points, or all that the probe finds there.

use std::ffi::OsString;
use std::io::Write;

use crate::cli::options::conflicts::wrong_call;
use crate::cli::options::values::numbers;
use crate::cli::options::{OpenedWorld, Purpose, WorldOptions};
use crate::inspect::{Explanation, Outcome, Probe, brief};
use crate::library::answers;
use crate::recipe::{BlockId, Document};
use crate::terrain::{BlockPos, Generator, Stage, WORLD_RADIUS, World};

/// clap takes `-5,90,-12` for an option, so [`protect_points`] puts this prefix before such a word.
const GUARD: &str = " ";

#[derive(clap::Args)]
#[command(override_usage = "farlands sample [WORLD] [OPTIONS] <X,Y,Z>...")]
pub struct Arguments {
    /// The points, after the world if that is not the default one
    #[arg(required = true, value_name = "X,Y,Z")]
    words: Vec<String>,
    /// A function or parameter of the recipe, the id of a pack's function, or a field of its noise router
    #[arg(long, value_name = "NAME", default_value = "density")]
    function: String,
    /// Print the block, its biome and climate, its surface rule, and how its density comes about
    #[arg(long, conflicts_with = "function")]
    probe: bool,
    #[command(flatten)]
    options: WorldOptions,
}

impl Arguments {
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let is_world = |word: &str| !looks_like_point(word.trim_start()) || std::path::Path::new(word).exists();
        let (world, words) = match &self.words[..] {
            [world, words @ ..] if is_world(world) => (world.as_str(), words),
            words => (self.options.default_world(), words),
        };
        if words.is_empty() {
            return Err(wrong_call("expected at least one point, as X,Y,Z"));
        }
        let point = |word: &String| {
            numbers(word, "X,Y,Z", 2.0 * WORLD_RADIUS as f64)
                .map_err(|why| wrong_call(format!("'{}': {why}", word.trim())))
        };
        let points = words.iter().map(point).collect::<Result<Vec<_>, _>>()?;
        if self.probe {
            let OpenedWorld { document, recipe, .. } = self.options.open(Purpose::Generate, world.as_ref())?;
            let world = World::new(recipe);
            return points.into_iter().try_for_each(|point| print_probe(output, &document, &world, point));
        }
        let recipe = self.options.open(Purpose::Sample(&self.function), world.as_ref())?.recipe;
        let node = recipe.function(&self.function).map_err(anyhow::Error::msg)?;
        for point in points {
            writeln!(output, "{}", recipe.graph.sample(node, point))?;
        }
        Ok(())
    }
}

fn print_probe(output: &mut impl Write, document: &Document, world: &World, point: [f64; 3]) -> anyhow::Result<()> {
    let [x, y, z] = point.map(f64::floor);
    let position = BlockPos { x: x as i64, y: y as i32, z: z as i64 };
    let mut generator = Generator::default();
    let tile = answers::tile_at([position.x, position.z], 0).map(|key| generator.generate(world, key, Stage::Full));
    let block = tile.map_or(BlockId::AIR, |tile| answers::block(tile, position));
    writeln!(output, "block: {} at {x},{y},{z}", world.recipe().palette[block].name)?;
    let Probe { biome, climate, rule, .. } = Probe::in_world(&mut generator, world, position);
    if let Some(biome) = biome {
        writeln!(output, "biome: {biome}")?;
    }
    for (name, value) in climate {
        writeln!(output, "{name}: {value}")?;
    }
    match rule.map(|rule| (rule.definition(document), rule.key)) {
        Some((Some(definition), key)) if key.is_empty() => writeln!(output, "surface rule: {definition}")?,
        Some((Some(definition), key)) => writeln!(output, "surface rule: {key} in {definition}")?,
        Some((None, _)) => writeln!(output, "surface rule: Farlands' own cover")?,
        None => {}
    }
    for term in Explanation::new(world.recipe(), position, &Default::default()).terms {
        let mark = match term.outcome {
            Outcome::Won => "* ",
            Outcome::Lost | Outcome::Counts => "",
        };
        let indent = "  ".repeat(term.depth);
        writeln!(output, "{:>12}  {indent}{mark}{}", brief(term.value, 5), term.label())?;
    }
    Ok(())
}

fn looks_like_point(word: &str) -> bool {
    word.contains(',') && word.trim_start_matches(['-', '+', '.']).starts_with(|c: char| c.is_ascii_digit())
}

/// Lets points start with a minus sign anywhere among `sample`'s arguments, with options still allowed after them.
pub fn protect_points(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if arguments.get(1).is_some_and(|command| command == "sample") {
        for argument in &mut arguments {
            if let Some(point) = argument.to_str().filter(|word| word.starts_with('-') && looks_like_point(word)) {
                *argument = format!("{GUARD}{point}").into();
            }
        }
    }
    arguments
}
