//! `farlands chunk`: prints the blocks of one chunk as JSON.

use std::collections::BTreeSet;
use std::io::Write;

use crate::cli::options::WorldArguments;
use crate::cli::options::values::{Choice, numbers, one_of};
use crate::terrain::{CHUNK_WIDTH, ChunkPos, Generator, Stage, TileKey, WORLD_RADIUS, World};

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
const STAGES: &[Choice<Stage>] = &[
    Choice { name: "terrain", value: Stage::Terrain, help: "Bare rock, fluids and ore veins" },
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

#[derive(serde::Serialize)]
struct Chunk<'a> {
    min_y: i32,
    height: u32,
    palette: Vec<&'a str>,
    /// Indexed `(x·height + y − min_y)·16 + z`.
    blocks: Vec<usize>,
}

impl Arguments {
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let world = World::new(self.world.load()?.recipe);
        let recipe = world.recipe();
        let key = TileKey::containing(self.chunk.origin(), 0);
        let ids = Generator::default().generate(&world, key, self.stage).chunk_blocks(self.chunk);
        let present: Vec<_> = BTreeSet::from_iter(ids.iter().copied()).into_iter().collect();
        let chunk = Chunk {
            min_y: recipe.min_y,
            height: recipe.height,
            palette: present.iter().map(|&id| recipe.palette[id].name.as_str()).collect(),
            blocks: ids.iter().map(|id| present.partition_point(|other| other < id)).collect(),
        };
        Ok(writeln!(output, "{}", serde_json::to_string(&chunk)?)?)
    }
}
