//! `farlands chunk`.

use std::io::Write;

use super::options::WorldArguments;
use super::values::numbers;
use crate::terrain::{CHUNK_WIDTH, ChunkPos, Generator, Stage, TileKey, WORLD_RADIUS, World};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Which chunk: the block's x and z divided by 16, rounded down
    #[arg(long, value_name = "CX,CZ", allow_hyphen_values = true, value_parser = chunk_position)]
    chunk: ChunkPos,
    /// How far generation goes
    #[arg(long, value_enum, default_value_t)]
    stage: StageName,
    #[command(flatten)]
    world: WorldArguments,
}

/// The stages that the command offers.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum StageName {
    /// Bare rock, fluids and ore veins
    Terrain,
    /// Everything
    #[default]
    Full,
    /// What shows from outside: no ores, and no caves well below the open ground nearby
    Exterior,
}

impl From<StageName> for Stage {
    fn from(name: StageName) -> Self {
        match name {
            StageName::Terrain => Self::Terrain,
            StageName::Full => Self::Full,
            StageName::Exterior => Self::Exterior,
        }
    }
}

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
        let world = World::new(self.world.load()?.1);
        let (recipe, key) = (world.recipe(), TileKey::containing(self.chunk.origin(), 0));
        let ids = Generator::default().generate(&world, key, self.stage.into()).chunk_blocks(self.chunk);
        let present: Vec<_> = std::collections::BTreeSet::from_iter(ids.iter().copied()).into_iter().collect();
        let chunk = Chunk {
            min_y: recipe.min_y,
            height: recipe.height,
            palette: present.iter().map(|&id| recipe.palette[id].name.as_str()).collect(),
            blocks: ids.iter().map(|id| present.partition_point(|other| other < id)).collect(),
        };
        Ok(writeln!(output, "{}", serde_json::to_string(&chunk)?)?)
    }
}
