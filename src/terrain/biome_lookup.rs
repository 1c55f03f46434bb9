//! The biomes at places that need not be in a tile, for either kind of world. Each is an index into
//! [`Recipe::all_biomes`](crate::recipe::Recipe::all_biomes).

use foldhash::HashMap;

use super::game_biomes::ClimatePrograms;
use super::generator::Generator;
use super::pipeline::Stage;
use super::voxel::{BlockPos, TileKey, WORLD_RADIUS, column_index};
use super::world::World;
use crate::datapack::biomes::Climate;
use crate::density::{Evaluator, QUART};
use crate::lanes::{LANES, Lanes};

/// A grid is visited in bands of this many rows, so that each batch covers a compact area.
const BAND_DEPTH: usize = 8;
/// For fewer columns of a tile at full detail, finding the ground one by one is quicker than generating the tile.
const FEWEST_FOR_TILE: usize = 16;

/// How the biome of a column is looked up. A recipe's own biomes depend on neither field.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct BiomeLookup {
    /// `None` is the top block of the bare ground. Under a roof or over the void it is the sea's level.
    pub y: Option<i32>,
    /// The level of detail of that ground. From 2, a block has the biome of the cell that holds it, with no jitter.
    pub level: u8,
}

impl Generator {
    /// At every combination of some xs and zs, row by row.
    pub(crate) fn biomes_on_grid(&mut self, world: &World, [xs, zs]: [&[i64]; 2], lookup: BiomeLookup) -> Vec<u16> {
        let mut indices = Vec::with_capacity(xs.len() * zs.len());
        let mut columns = Vec::with_capacity(xs.len() * zs.len());
        for (band, first_row) in zs.chunks(BAND_DEPTH).zip((0..).step_by(BAND_DEPTH)) {
            for (column, &x) in xs.iter().enumerate() {
                indices.extend((first_row..first_row + band.len()).map(|row| row * xs.len() + column));
                columns.extend(band.iter().map(|&z| [x, z]));
            }
        }
        let mut biomes = vec![0; columns.len()];
        for (index, biome) in indices.into_iter().zip(self.biomes_of_columns(world, &columns, lookup)) {
            biomes[index] = biome;
        }
        biomes
    }

    /// Neighbours in the list should be near each other.
    pub(crate) fn biomes_of_columns(&mut self, world: &World, columns: &[[i64; 2]], lookup: BiomeLookup) -> Vec<u16> {
        let heights = match lookup.y {
            None if world.recipe().has_biomes_by_height() => self.surface_ys(world, columns, lookup.level),
            y => vec![y.unwrap_or(world.recipe().sea_level); columns.len()],
        };
        let blocks: Vec<_> = columns.iter().zip(heights).map(|(&[x, z], y)| BlockPos { x, y, z }).collect();
        match world.compiled().climate(0) {
            Some(programs) if 1 << lookup.level >= QUART => {
                let cell = |&block| programs.within_rows(in_world(block).map(|along| along.div_euclid(QUART)));
                self.biomes_of_cells(programs, &Vec::from_iter(blocks.iter().map(cell)))
            }
            _ => self.biomes_of_blocks(world, &blocks),
        }
    }

    /// The biomes that surface rules see.
    pub(crate) fn biomes_of_blocks(&mut self, world: &World, blocks: &[BlockPos]) -> Vec<u16> {
        let Some(programs) = world.compiled().climate(0) else { return self.own_biomes(world, blocks) };
        let mut cells = Vec::new();
        let mut index_of_cell = HashMap::default();
        let mut indices = Vec::with_capacity(blocks.len());
        for &block in blocks {
            let cell = programs.cell_of(in_world(block));
            indices.push(*index_of_cell.entry(cell).or_insert_with(|| {
                cells.push(cell);
                cells.len() - 1
            }));
        }
        let biomes = self.biomes_of_cells(programs, &cells);
        indices.into_iter().map(|index| biomes[index]).collect()
    }

    /// That of the cell whose biome a block has. `None` if the world does not have the game's biomes.
    pub(crate) fn climate_at(&mut self, world: &World, block: BlockPos) -> Option<Climate> {
        let programs = world.compiled().climate(0)?;
        self.workspace.biome_sampler.climates(programs, &[programs.cell_of(in_world(block))]).pop()
    }

    /// The cells of each row are sampled together.
    fn biomes_of_cells(&mut self, programs: &ClimatePrograms, cells: &[[i32; 3]]) -> Vec<u16> {
        let mut rows = vec![Vec::new(); programs.rows.len()];
        for (index, [_, y, _]) in cells.iter().enumerate() {
            rows[(y - programs.rows.start) as usize].push(index);
        }
        let mut biomes = vec![0; cells.len()];
        let mut found = Vec::new();
        for (y, indices) in programs.rows.clone().zip(rows).filter(|(_, indices)| !indices.is_empty()) {
            let columns: Vec<_> = indices.iter().map(|&index| [cells[index][0], cells[index][2]]).collect();
            self.workspace.biome_sampler.stored_in_rows(programs, y..y + 1, &columns, &mut found);
            for (index, biome) in indices.into_iter().zip(&found) {
                biomes[index] = biome.0;
            }
        }
        biomes
    }

    fn own_biomes(&mut self, world: &World, blocks: &[BlockPos]) -> Vec<u16> {
        let simd = self.workspace.simd;
        let OwnBiomes(evaluator) = self.workspace.scratch.get(|| OwnBiomes(Evaluator::new(simd)));
        evaluator.load(world.compiled().own_biomes());
        let mut biomes = Vec::with_capacity(blocks.len());
        for batch in blocks.chunks(LANES) {
            let x = Lanes::from_batch(batch, |block| block.x as f64);
            evaluator.run_flat(&x, &Lanes::from_batch(batch, |block| block.z as f64));
            let values = &evaluator.output(0, 0)[..batch.len()];
            biomes.extend(values.iter().map(|&value| u16::from(world.recipe().biome_index(value))));
        }
        biomes
    }

    fn surface_ys(&mut self, world: &World, columns: &[[i64; 2]], level: u8) -> Vec<i32> {
        let recipe = world.recipe();
        let mut heights = vec![recipe.sea_level; columns.len()];
        if world.is_roofed() {
            return heights;
        }
        let mut set_top = |index: usize, top: f32| {
            if top > 0.0 {
                heights[index] = recipe.min_y + top as i32;
            }
        };
        let mut by_tile = HashMap::<_, Vec<_>>::default();
        for (index, &column) in columns.iter().enumerate() {
            by_tile.entry(TileKey::containing(column, level)).or_default().push(index);
        }
        let mut scattered = Vec::new();
        for (key, indices) in by_tile {
            if level == 0 && indices.len() < FEWEST_FOR_TILE {
                scattered.extend(indices);
                continue;
            }
            let tile = self.generate(world, key, Stage::Shape);
            for index in indices {
                let [x, z] = [0, 1].map(|axis| ((columns[index][axis] - key.origin()[axis]) >> level) as isize);
                set_top(index, tile.tops[column_index(x, z)]);
            }
        }
        scattered.sort_unstable();
        let tops = self.tops(world, &Vec::from_iter(scattered.iter().map(|&index| columns[index])));
        for (index, top) in scattered.into_iter().zip(tops) {
            set_top(index, top);
        }
        heights
    }
}

/// The evaluator of the function `biome`.
struct OwnBiomes(Evaluator);

/// The nearest block that is within the world's radius along each axis, which fits 32 bits.
fn in_world(BlockPos { x, y, z }: BlockPos) -> [i32; 3] {
    [x, y.into(), z].map(|along| along.clamp(-WORLD_RADIUS, WORLD_RADIUS) as i32)
}
