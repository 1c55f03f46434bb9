//! Compares biomes, surfaces and carvers with what the game itself made. The project ships none of the game's data, so
//! these tests read it from the folder that `FARLANDS_FIXTURES` names.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::PathBuf;

use farlands::recipe::Document;
use farlands::terrain::{BlockPos, ChunkPos, Generator, Stage, Tile, TileKey, World};
use md5::{Digest, Md5};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
struct Recording {
    game: String,
    dimension: String,
    seed: i64,
    chunk: Option<[i32; 2]>,
    stage: Option<String>,
    #[serde(default)]
    palette: Vec<String>,
    #[serde(default, alias = "biomes")]
    blocks: Vec<usize>,
    #[serde(default)]
    state_ids: HashMap<String, u32>,
    /// Rows of a chunk's x and z, and then its digests.
    #[serde(default)]
    digests: Vec<Vec<Value>>,
}

fn recordings(folder: &str) -> impl Iterator<Item = (PathBuf, Recording, World)> {
    let fixtures = PathBuf::from(std::env::var_os("FARLANDS_FIXTURES").expect("FARLANDS_FIXTURES names a folder"));
    let paths: Vec<_> =
        fs::read_dir(fixtures.join(folder)).expect("it exists").flatten().map(|entry| entry.path()).collect();
    assert!(!paths.is_empty());
    paths.into_iter().map(move |path| {
        let recording: Recording =
            serde_json::from_slice(&fs::read(&path).expect("it is readable")).expect("it is a recording");
        let mut document = Document::open("minecraft").expect("it is a preset");
        document.set_game(&fixtures.join(&recording.game));
        let edits = [format!("source.dimension={}", recording.dimension), format!("seed={}", recording.seed)];
        let world = World::new(document.apply(&edits).unwrap_or_else(|error| panic!("{error}")));
        (path, recording, world)
    })
}

fn chunk_of(row: &[Value]) -> ChunkPos {
    let [x, z] = [0, 1].map(|axis| row[axis].as_i64().expect("a number") as i32);
    ChunkPos { x, z }
}

fn hex(hasher: Md5) -> String {
    format!("{:032x}", u128::from_be_bytes(hasher.finalize().into()))
}

/// The name of the block at these offsets from a chunk's lowest corner.
fn name_at<'a>(world: &'a World, tile: &Tile, chunk: ChunkPos, [x, layer, z]: [usize; 3]) -> &'a str {
    let [west, north] = chunk.origin();
    let position = BlockPos { x: west + x as i64, y: world.recipe().min_y + layer as i32, z: north + z as i64 };
    tile.block_name(&world.recipe().palette, position).expect("it is in the tile")
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn biomes_match_the_recordings() {
    let mut generator = Generator::default();
    for (path, theirs, world) in recordings("recorded-biomes") {
        if let Some([x, z]) = theirs.chunk {
            let (ours, _) = generator.chunk_biomes(&world, ChunkPos { x, z }).unwrap();
            assert!(ours.iter().eq(theirs.blocks.iter().map(|&index| &theirs.palette[index])), "{path:?}");
        }
        let differs = |row: &&Vec<Value>| {
            let (ours, heights) = generator.chunk_biomes(&world, chunk_of(row)).unwrap();
            let mut hasher = Md5::new();
            for y in 0..heights.len() / 4 {
                if y % 4 == 0 {
                    hasher.update([(heights.start / 16 + y as i32 / 4) as u8]);
                }
                for cell in 0..16 {
                    hasher.update(
                        ours[(cell % 4 * heights.len() / 4 + y) * 4 + cell / 4].trim_start_matches("minecraft:"),
                    );
                }
            }
            hex(hasher) != row[2]
        };
        let wrong = theirs.digests.iter().filter(differs).count();
        println!("{path:?}: {wrong} of {} digests differ", theirs.digests.len());
        assert!(wrong <= theirs.digests.len() / 1000, "{wrong} chunks of {path:?}");
    }
}

fn digest_of_blocks(world: &World, tile: &Tile, chunk: ChunkPos, state_ids: &HashMap<String, u32>) -> String {
    let palette = world.recipe().palette.blocks();
    let ids: Vec<_> = palette.iter().map(|block| state_ids.get(&block.name).copied().unwrap_or(u32::MAX)).collect();
    let [west, north] = chunk.origin();
    let mut hasher = Md5::new();
    // The Nether and the End have room for more than is generated.
    for section in 0..(world.recipe().height as i32 / 16).max(16) {
        let id = |index: i32| {
            let y = world.recipe().min_y + 16 * section + index / 256;
            let position = BlockPos { x: west + i64::from(index % 16), y, z: north + i64::from(index / 16 % 16) };
            match tile.block_name(&world.recipe().palette, position) {
                Some(name @ "minecraft:cave_air") => state_ids[name],
                _ => ids[usize::from(tile.block(position).expect("it is in the tile").0)],
            }
        };
        let states: Vec<_> = (0..4096).map(id).collect();
        let is_air = states.iter().all(|state| *state == 0 || state_ids.get("minecraft:cave_air") == Some(state));
        hasher.update(if is_air { vec![0] } else { states.into_iter().flat_map(u32::to_be_bytes).collect() });
    }
    hex(hasher)
}

fn assert_blocks_match(stage: Stage, stage_name: &str, digest_index: usize) {
    let mut generator = Generator::default();
    for (path, theirs, world) in recordings("recorded-surface") {
        if let Some([x, z]) = theirs.chunk.filter(|_| theirs.stage.as_deref() == Some(stage_name)) {
            let (chunk, height) = (ChunkPos { x, z }, world.recipe().height as usize);
            let tile = generator.generate(&world, TileKey::containing(chunk.origin(), 0), stage);
            let ours =
                |index: usize| name_at(&world, tile, chunk, [index / 16 / height, index / 16 % height, index % 16]);
            let pairs =
                theirs.blocks.iter().enumerate().map(|(index, &block)| (index, ours(index), &theirs.palette[block]));
            let wrong: Vec<_> = pairs.filter(|(_, ours, theirs)| ours != theirs).collect();
            assert!(wrong.is_empty(), "{} blocks of {path:?}, such as {:?}", wrong.len(), wrong[0]);
        }
        let mut by_tile = BTreeMap::<_, Vec<_>>::new();
        for row in &theirs.digests {
            by_tile.entry(TileKey::containing(chunk_of(row).origin(), 0)).or_default().push(row);
        }
        let mut wrong = Vec::new();
        for (key, rows) in by_tile {
            let tile = generator.generate(&world, key, stage);
            let differs = |row: &&Vec<Value>| {
                digest_of_blocks(&world, tile, chunk_of(row), &theirs.state_ids) != row[digest_index]
            };
            wrong.extend(rows.into_iter().filter(differs).map(|row| chunk_of(row)));
        }
        println!("{path:?}: {} of {} digests differ after {stage_name}", wrong.len(), theirs.digests.len());
        // Single precision moves a block of the bare terrain in about one chunk of a hundred.
        assert!(wrong.len() <= theirs.digests.len() / 50, "{} chunks of {path:?}, such as {:?}", wrong.len(), wrong[0]);
    }
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn surfaces_match_the_recordings() {
    assert_blocks_match(Stage::Surface, "surface", 2);
}

#[test]
#[ignore = "needs the game's data, in the folder named by FARLANDS_FIXTURES"]
fn carvers_match_the_recordings() {
    assert_blocks_match(Stage::Carvers, "carvers", 3);
}
