//! `farlands chunk`: prints the blocks of one chunk as JSON.

use std::collections::BTreeSet;
use std::io::Write;

use anyhow::Context;
use serde_json::json;

use crate::cli::messages::remark;
use crate::cli::options::WorldArguments;
use crate::cli::options::values::{Choice, numbers, one_of};
use crate::terrain::{BlockPos, CHUNK_WIDTH, ChunkPos, Generator, Stage, TileKey, WORLD_RADIUS, World};

#[derive(clap::Args)]
pub struct Arguments {
    /// Which chunk: the block's x and z divided by 16, rounded down
    #[arg(long, value_name = "CX,CZ", allow_hyphen_values = true, value_parser = chunk_position)]
    chunk: ChunkPos,
    /// How far generation goes
    #[arg(long, default_value = "full", value_parser = one_of(STAGES))]
    stage: Stage,
    #[command(flatten)]
    world: WorldArguments,
}

/// The stages that the command offers.
pub(super) const STAGES: &[Choice<Stage>] = &[
    Choice { name: "biomes", value: Stage::Biomes, help: "The biomes of a pack's world" },
    Choice { name: "terrain", value: Stage::Terrain, help: "Bare rock, fluids and ore veins" },
    Choice { name: "surface", value: Stage::Surface, help: "After the surface rules" },
    Choice { name: "carvers", value: Stage::Carvers, help: "After a pack's carvers" },
    Choice { name: "full", value: Stage::Full, help: "Everything" },
    Choice {
        name: "exterior",
        value: Stage::Exterior,
        help: "What shows from outside: no ores, and no caves well below the open ground nearby",
    },
];

fn chunk_position(text: &str) -> Result<ChunkPos, String> {
    numbers(text, "two whole numbers, CX,CZ", WORLD_RADIUS as f64 / CHUNK_WIDTH as f64).map(|[x, z]| ChunkPos { x, z })
}

impl Arguments {
    /// Blocks are indexed `(x·height + y − min_y)·16 + z`, and biomes likewise by cells of 4×4×4 blocks.
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let world = World::new(self.world.load()?.recipe);
        let recipe = world.recipe();
        if self.stage == Stage::Carvers && !recipe.game_cover.as_ref().is_some_and(|cover| cover.has_carvers()) {
            remark(
                "note: this world has none of the game's carvers, so --stage carvers is the same as --stage surface",
            );
        }
        let mut generator = Generator::default();
        let (key, heights, palette, indices) = if self.stage == Stage::Biomes {
            let biomes = generator.chunk_biomes(&world, self.chunk);
            let (ids, heights) =
                biomes.context("this world does not have the game's biomes; see `map --layer biome`")?;
            let (palette, indices) = indexed(&ids);
            ("biomes", heights, palette, indices)
        } else {
            let tile = generator.generate(&world, TileKey::containing(self.chunk.origin(), 0), self.stage);
            let [west, north] = self.chunk.origin();
            let side = 0..CHUNK_WIDTH as i64;
            let rows = side.clone().flat_map(|x| (recipe.min_y..recipe.ceiling()).map(move |y| (x, y)));
            let positions =
                rows.flat_map(|(x, y)| side.clone().map(move |z| BlockPos { x: west + x, y, z: north + z }));
            let blocks =
                positions.filter_map(|position| tile.block(position).zip(tile.block_name(&recipe.palette, position)));
            let (palette, indices) = indexed(&Vec::from_iter(blocks));
            let names = palette.into_iter().map(|(_, name)| name).collect();
            ("blocks", recipe.min_y..recipe.ceiling(), names, indices)
        };
        Ok(writeln!(
            output,
            "{}",
            json!({"min_y": heights.start, "height": heights.len(), "palette": palette, key: indices})
        )?)
    }
}

/// The distinct values in ascending order, and the index among them of each value.
fn indexed<T: Copy + Ord>(values: &[T]) -> (Vec<T>, Vec<usize>) {
    let palette: Vec<_> = BTreeSet::from_iter(values.iter().copied()).into_iter().collect();
    let indices = values.iter().map(|value| palette.partition_point(|other| other < value)).collect();
    (palette, indices)
}
