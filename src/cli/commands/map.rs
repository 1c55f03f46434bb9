//! `farlands map`: draws an area from above.

use std::path::PathBuf;

use anyhow::Context;

use crate::cli::messages::{note_unused_y, remark};
use crate::cli::options::conflicts::wrong_call;
use crate::cli::options::values::colour_scale;
use crate::cli::options::{AreaOption, Purpose, WorldArguments};
use crate::cli::progress;
use crate::export::Job;
use crate::export::map::{self, Biomes, ColourScale, Field, Layer, View};
use crate::recipe::{Recipe, hex_colour};
use crate::terrain::World;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    area: AreaOption,
    /// The picture to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    /// terrain, height, biome, or a function of the recipe, in backticks if it has one of those names
    #[arg(long, default_value = "terrain")]
    layer: String,
    /// Blocks per pixel; below 1, a block takes several pixels
    #[arg(long, default_value_t = 1.0, allow_hyphen_values = true)]
    scale: f64,
    /// The height at which a function or the biomes are sampled [default: sea level; for biomes, the surface]
    #[arg(long, allow_hyphen_values = true)]
    y: Option<i32>,
    /// A function's values at the ends of the colour scale [default: its usual values]
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true, value_parser = colour_scale)]
    range: Option<ColourScale>,
    #[command(flatten)]
    world: WorldArguments,
}

impl Arguments {
    pub fn run(&self) -> anyhow::Result<()> {
        let view = View::of(self.area.area()?, self.scale)?;
        let job = Job::new(self.world.options.threads());
        let is_function = !["terrain", "height", "biome"].contains(&self.layer.as_str());
        let is_y_unused = self.y.is_some() && self.layer != "biome";
        if !is_function && (is_y_unused || self.range.is_some()) {
            let option = if is_y_unused { "--y" } else { "--range" };
            let layer = &self.layer;
            return Err(wrong_call(format!(
                "{option} is for the layer of a function, such as --layer density, not for `{layer}`"
            )));
        }
        let purpose = if is_function { Purpose::Sample(&self.layer) } else { Purpose::Generate };
        let world = World::new(self.world.load_for(purpose)?.recipe);
        let layer = self.layer(world.recipe())?;
        progress::watch("Mapping", |progress| map::save(&world, &layer, view, &self.output, Job { progress, ..job }))
            .with_context(|| format!("cannot write {}", self.output.display()))?;
        match layer {
            Layer::Function(field) if self.range.is_none() => {
                remark(format_args!("the colours run from {} to {}", field.scale.low, field.scale.high));
            }
            Layer::Biome(_) => {
                note_unused_y(self.y, world.recipe());
                for biome in world.recipe().all_biomes() {
                    remark(format_args!("{} {}", hex_colour(biome.colour), biome.name));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn layer(&self, recipe: &Recipe) -> anyhow::Result<Layer> {
        let function = match self.layer.as_str() {
            "terrain" => return Ok(Layer::Terrain),
            "height" => return Ok(Layer::Height),
            "biome" => return Ok(Layer::Biome(Biomes::at(recipe, self.y).map_err(anyhow::Error::msg)?)),
            name => recipe.function(name.trim_matches('`')).map_err(anyhow::Error::msg),
        };
        let function = function.context("--layer takes terrain, height, biome or a function")?;
        if self.y.is_some() && !recipe.graph.varies_y(function) {
            remark(format_args!("note: --y has no effect, as `{}` is the same at every height", self.layer));
        }
        let mut field = Field::new(recipe, function, self.y.unwrap_or(recipe.sea_level).into());
        field.scale = self.range.unwrap_or(field.scale);
        Ok(Layer::Function(field))
    }
}
