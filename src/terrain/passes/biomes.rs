//! Classification of columns: evaluates the 2D fields over a tile, and picks each column's biome and surface rule.

use fearless_simd::{Level, dispatch};

use crate::lanes::{LANES, Lanes};
use crate::recipe::Recipe;
use crate::terrain::features::Forests;
use crate::terrain::fields::FieldEvaluator;
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};
use crate::terrain::soil::{self, BiomeMap, TILE_STENCIL};
use crate::terrain::voxel::{Plane, TILE_WIDTH, Tile, column_index, highest_in_row, highest_layers, sample_offset};

pub(crate) const PASS: PassInfo =
    PassInfo { name: "biomes", reads: &[Data::Solid, Data::Heights, Data::Samples], writes: &[Data::Biomes], compile };

/// Rows of the tile in one batch.
const ROWS: usize = LANES / TILE_WIDTH;

struct Biomes {
    forests: Option<Forests>,
}

fn compile(recipe: &Recipe, _level: u8) -> Option<Box<dyn Pass>> {
    Some(Box::new(Biomes { forests: Forests::new(recipe) }))
}

impl Pass for Biomes {
    fn run(&self, context: Context, work: &mut Workspace) {
        let Workspace { simd, tile, biomes, voxelizer, noise_memo, scratch, .. } = work;
        let recipe = context.world.recipe();
        let needs_soil = context.wants(Data::Soil) && !recipe.surface.is_empty();
        let forests = self.forests.as_ref().filter(|_| context.wants(Data::Features));
        let needs_all = needs_soil || (context.wants(Data::Features) && recipe.is_scattered());
        if !needs_all && forests.is_none() {
            return;
        }
        let fields = scratch.get(|| FieldEvaluator::new(*simd));
        fields.load(&context.world.programs(tile.key.level).fields);
        *fields.noise_memo() = noise_memo.take();
        match forests {
            // With no soil to paint and no models to scatter, only the columns where a tree may stand matter.
            Some(forests) if !needs_all && tile.key.level == 0 => {
                classify_some(*simd, recipe, fields, tile, &forests.possible_roots(tile), biomes);
            }
            _ => classify_all(*simd, recipe, fields, &voxelizer.noise_samples, tile, biomes),
        }
        *noise_memo = fields.noise_memo().take();
    }
}

/// Fills all of `map`. The fields reuse `noise_samples`, the 2D noise samples of the shape pass.
fn classify_all(
    simd: Level,
    recipe: &Recipe,
    fields: &mut FieldEvaluator,
    noise_samples: &[Plane<f32>],
    tile: &Tile,
    map: &mut BiomeMap,
) {
    let origin = tile.key.origin();
    let stride = tile.key.stride();
    let position = |axis: usize, column: isize| (origin[axis] + sample_offset(column, stride)) as f64;
    let z = Lanes::from_fn(|lane| position(1, (lane % TILE_WIDTH) as isize));
    for first_row in (0..TILE_WIDTH as isize).step_by(ROWS) {
        let x = Lanes::from_fn(|lane| position(0, first_row + (lane / TILE_WIDTH) as isize));
        fields.reuse_noises(noise_samples, |plane| gather(plane, first_row, 0));
        fields.run_flat(&x, &z);
        dispatch!(simd, _simd => {
            let layers = top_layers(tile, first_row);
            let heights = Lanes::from_fn(|lane| (tile.min_y + layers[lane]) as f32);
            fields.run_at_tops(&x, &heights, &z);
            let here = gather(&tile.tops, first_row, 0);
            let slopes = soil::slopes(TILE_STENCIL.len(), stride, #[inline(always)] |neighbour| {
                let [x, z] = TILE_STENCIL[neighbour];
                let there = gather(&tile.tops, first_row + x, z);
                Lanes::from_fn(|lane| there[lane] - here[lane])
            });
            let soil = soil::choose(recipe, fields, &heights, &slopes);
            store(&layers, first_row, &mut map.top_layers);
            store(&soil.rules, first_row, &mut map.rules);
            if !recipe.features.tree_mixes.is_empty() || recipe.is_scattered() {
                store(&soil.climate.biomes, first_row, &mut map.biomes);
                store(&soil.climate.forest, first_row, &mut map.forest);
                store(&soil.climate.scatters, first_row, &mut map.scatters);
            }
        });
    }
}

/// Fills in only the biome and the forest, and only for some `columns` of a tile at full detail.
fn classify_some(
    simd: Level,
    recipe: &Recipe,
    fields: &mut FieldEvaluator,
    tile: &Tile,
    columns: &[[isize; 2]],
    map: &mut BiomeMap,
) {
    let origin = tile.key.origin();
    let layers = highest_layers(&tile.solid);
    for batch in columns.chunks(LANES) {
        let positions = |axis: usize| Lanes::from_batch(batch, |column| (origin[axis] + column[axis] as i64) as f64);
        let [x, z] = [0, 1].map(positions);
        fields.run_flat(&x, &z);
        let heights =
            Lanes::from_batch(batch, |&[x, z]| (tile.min_y + i32::from(layers[x as usize][z as usize])) as f32);
        fields.run_at_tops(&x, &heights, &z);
        let slopes = soil::slopes(TILE_STENCIL.len(), 1, |neighbour| {
            let [east, south] = TILE_STENCIL[neighbour];
            Lanes::from_batch(batch, |&[x, z]| {
                tile.tops[column_index(x + east, z + south)] - tile.tops[column_index(x, z)]
            })
        });
        let soil = dispatch!(simd, _simd => soil::choose(recipe, fields, &heights, &slopes));
        for (lane, &[x, z]) in batch.iter().enumerate() {
            map.biomes[column_index(x, z)] = soil.climate.biomes[lane];
            map.forest[column_index(x, z)] = soil.climate.forest[lane];
        }
    }
}

/// A batch's entries of a plane, moved by `z` columns.
#[inline(always)]
fn gather<T: Copy + Default>(plane: &Plane<T>, first_row: isize, z: isize) -> Lanes<T> {
    let mut lanes = Lanes::default();
    for (row, lanes) in lanes.chunks_exact_mut(TILE_WIDTH).enumerate() {
        lanes.copy_from_slice(&plane[column_index(first_row + row as isize, z)..][..TILE_WIDTH]);
    }
    lanes
}

/// Sets a batch's entries of a plane.
#[inline(always)]
fn store<T: Copy>(lanes: &Lanes<T>, first_row: isize, plane: &mut Plane<T>) {
    for (row, lanes) in lanes.chunks_exact(TILE_WIDTH).enumerate() {
        plane[column_index(first_row + row as isize, 0)..][..TILE_WIDTH].copy_from_slice(lanes);
    }
}

/// The highest solid layer of each column of a batch, or −1.
#[inline(always)]
fn top_layers(tile: &Tile, first_row: isize) -> Lanes<i32> {
    let mut layers = [[0; TILE_WIDTH]; ROWS];
    for (x, layers) in (first_row..).zip(&mut layers) {
        highest_in_row(&tile.solid, x, layers);
    }
    Lanes::from_fn(|lane| layers.as_flattened()[lane].into())
}
