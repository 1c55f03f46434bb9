//! Expanding search for a biome: samples ever larger and coarser grids round a place, at the surface and beneath it.

use glam::I64Vec2;

use super::search::{cavern_score, view_over};
use crate::formula::by_name_or_id;
use crate::lod::pose::Pose;
use crate::recipe::BlockId;
use crate::terrain::{BiomeLookup, BlockPos, Generator, Stage, TileKey, WORLD_RADIUS, World};

/// Each grid has this many samples along a side.
const SIDE: usize = 128;
/// The samples of the grids are 2ⁿ blocks apart, for each of these n. The last reaches 65,536 blocks each way.
const LEVELS: std::ops::RangeInclusive<u8> = 3..=10;
/// The blocks between the heights that are searched, if the biome is not at the surface.
const HEIGHT_STEP: usize = 32;
/// The most heights that are searched.
const MAX_HEIGHTS: usize = 16;
/// The most tiles of one grid that are searched for a cave to stand in.
const MAX_TILES: usize = 8;
const PITCH_DEGREES: f32 = 25.0;

/// A view of the biome called `name`, near this x and z. A nearer patch that is small may be missed.
pub fn nearest_biome_view(world: &World, name: &str, from: [f64; 2]) -> Result<Pose, String> {
    let recipe = world.recipe();
    let is_it = |id: &str| by_name_or_id(name, |name| (name == id).then_some(())).is_some();
    if let Some(absent) = recipe.absent_biomes().iter().find(|absent| is_it(&absent.name)) {
        return Err(format!("`{}` can never occur: {}", absent.name, absent.cause));
    }
    let biome = recipe.find_biome(name)? as u16;
    let mut search =
        Search { world, generator: Generator::default(), biome, from: from.map(|blocks| blocks as i64).into() };
    let mut buried = None;
    for level in LEVELS {
        if let Some(pose) = search.at_surface(level) {
            return Ok(pose);
        }
        let places = search.at_heights(level);
        if let Some(pose) = search.in_caves(&places) {
            return Ok(pose);
        }
        // After two grids with no cave, the biome is taken to have none.
        if buried.is_some() {
            break;
        }
        buried = places.first().map(|&block| pose_in(block, 0.0));
    }
    let radius = (SIDE as i64 / 2) << LEVELS.end();
    buried.ok_or_else(|| format!("`{name}` was not found within {radius} blocks"))
}

struct Search<'a> {
    world: &'a World,
    generator: Generator,
    biome: u16,
    from: I64Vec2,
}

impl Search<'_> {
    /// Looks away from the start, and so into the biome.
    fn at_surface(&mut self, level: u8) -> Option<Pose> {
        let mut columns = self.columns(BiomeLookup { y: None, level });
        columns.truncate(SIDE);
        let exact = self.generator.biomes_of_columns(self.world, &columns, BiomeLookup::default());
        let (column, _) = columns.into_iter().zip(exact).find(|(_, biome)| *biome == self.biome)?;
        let ahead = (I64Vec2::from(column) - self.from).as_vec2();
        let yaw = (-ahead.x).atan2(ahead.y).to_degrees();
        let pose = Pose { at: [0.0, self.world.recipe().sea_level.into(), 0.0], yaw, pitch: PITCH_DEGREES };
        Some(view_over(self.world, column.map(|blocks| blocks as f64 + 0.5), pose))
    }

    /// Blocks of the biome at any height, nearest first.
    fn at_heights(&mut self, level: u8) -> Vec<BlockPos> {
        let recipe = self.world.recipe();
        let step = HEIGHT_STEP.max(recipe.height as usize / MAX_HEIGHTS);
        let heights = (recipe.min_y + step as i32 / 2..recipe.ceiling()).step_by(step);
        let mut blocks = Vec::new();
        for y in heights.filter(|_| recipe.has_biomes_by_height()) {
            let columns = self.columns(BiomeLookup { y: Some(y), level });
            blocks.extend(columns.into_iter().take(SIDE).map(|[x, z]| BlockPos { x, y, z }));
        }
        blocks.sort_by_key(|block| self.from.distance_squared(I64Vec2::new(block.x, block.z)));
        blocks
    }

    /// The samples of one grid that have the biome: first those whose neighbours have it too, and then by distance.
    fn columns(&mut self, lookup: BiomeLookup) -> Vec<[i64; 2]> {
        let [xs, zs] = self.from.to_array().map(|centre| {
            let position = |index| centre + ((index - SIDE as i64 / 2) << lookup.level);
            Vec::from_iter((0..SIDE as i64).map(|index| position(index).clamp(-WORLD_RADIUS, WORLD_RADIUS - 1)))
        });
        let biomes = self.generator.biomes_on_grid(self.world, [&xs, &zs], lookup);
        let has_it = |index: usize| biomes.get(index) == Some(&self.biome);
        let is_inner =
            |index: usize| [1, SIDE].iter().all(|&step| has_it(index + step) && has_it(index.wrapping_sub(step)));
        let column = |index: usize| [xs[index % SIDE], zs[index / SIDE]];
        let mut found: Vec<_> = (0..biomes.len()).filter(|&index| has_it(index)).collect();
        found.sort_by_cached_key(|&index| (!is_inner(index), self.from.distance_squared(column(index).into())));
        found.into_iter().map(column).collect()
    }

    /// The best view from open space of the biome, in the first of the tiles of `places` that has any.
    fn in_caves(&mut self, places: &[BlockPos]) -> Option<Pose> {
        let mut keys = Vec::new();
        for key in places.iter().map(|block| TileKey::containing([block.x, block.z], 0)) {
            if keys.len() < MAX_TILES && !keys.contains(&key) {
                keys.push(key);
            }
        }
        keys.into_iter().find_map(|key| self.in_cave_of(key))
    }

    fn in_cave_of(&mut self, key: TileKey) -> Option<Pose> {
        let recipe = self.world.recipe();
        let tile = self.generator.generate(self.world, key, Stage::Solids).clone();
        let [xs, zs] = key.origin().map(|origin| (origin + 2..origin + key.width()).step_by(4));
        let columns = xs.flat_map(|x| zs.clone().map(move |z| [x, z]));
        let blocks =
            columns.flat_map(|[x, z]| (recipe.min_y..recipe.ceiling()).step_by(4).map(move |y| BlockPos { x, y, z }));
        let is_covered = |block: BlockPos| tile.ground_y([block.x, block.z]).is_some_and(|top| top > block.y as f32);
        let open: Vec<_> =
            blocks.filter(|&block| is_covered(block) && tile.block(block) == Some(BlockId::AIR)).collect();
        let biomes = self.generator.biomes_of_blocks(self.world, &open);
        let in_biome = open.into_iter().zip(biomes).filter(|(_, biome)| *biome == self.biome);
        let poses = in_biome.flat_map(|(block, _)| [0.0, 90.0, 180.0, 270.0].map(|yaw| pose_in(block, yaw)));
        poses.max_by_key(|pose| cavern_score(&tile, pose))
    }
}

fn pose_in(BlockPos { x, y, z }: BlockPos, yaw: f32) -> Pose {
    Pose { at: [x as f64, y.into(), z as f64].map(|blocks| blocks + 0.5), yaw, pitch: 8.0 }
}
