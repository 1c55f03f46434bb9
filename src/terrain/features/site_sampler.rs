//! Point queries of the bare ground: its height, biome and soil at any column, with no tile. Heights are memoized.

use std::sync::Arc;

use fearless_simd::Level;
use foldhash::HashMap;
use glam::I64Vec2;

use crate::density::{Evaluator, Program};
use crate::lanes::{LANES, Lanes};
use crate::recipe::BlockId;
use crate::terrain::compiled::CompiledRecipe;
use crate::terrain::fields::FieldEvaluator;
use crate::terrain::fluid_levels::GroundLimits;
use crate::terrain::lattice::{HeightSampler, Top};
use crate::terrain::soil::{self, Climate, SITE_STENCIL, Vegetation};

/// The cache is emptied when it holds the tops of more columns than this.
const MOST_TOPS_KEPT: usize = 50_000;

/// One column of the land.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    /// Of the highest solid block.
    pub y: i64,
    /// What that is made of.
    pub top: BlockId,
    pub vegetation: Vegetation,
}

/// Answers depend on the column alone, and not on any feature.
pub(crate) struct SiteSampler {
    ground: HeightSampler,
    fields: FieldEvaluator,
    fluids: Evaluator,
    /// The tops found lately, since each tile that a feature touches asks for the same ones.
    known: HashMap<[i64; 2], Top>,
    /// Identifies the world that they are in.
    known_lattice: Arc<Program>,
}

impl SiteSampler {
    pub fn new(simd: Level) -> Self {
        Self {
            ground: HeightSampler::new(simd),
            fields: FieldEvaluator::new(simd),
            fluids: Evaluator::new(simd),
            known: HashMap::default(),
            known_lattice: Arc::default(),
        }
    }

    fn tops(&mut self, world: &CompiledRecipe, columns: impl IntoIterator<Item = I64Vec2>) -> Vec<Top> {
        let columns: Vec<[i64; 2]> = columns.into_iter().map(Into::into).collect();
        let shape = &world.programs(0).density;
        if !Arc::ptr_eq(&self.known_lattice, &shape.lattice) || self.known.len() > MOST_TOPS_KEPT {
            self.known.clear();
            self.known_lattice = Arc::clone(&shape.lattice);
        }
        let unknown: Vec<_> = columns.iter().copied().filter(|column| !self.known.contains_key(column)).collect();
        let mut tops = self.ground.tops(world.recipe(), shape, &unknown);
        self.shape_channels(world, &unknown, &mut tops);
        self.known.extend(unknown.into_iter().zip(tops));
        columns.iter().map(|column| self.known[column]).collect()
    }

    /// Does to the `tops` of some columns what the fluids pass does to a tile's.
    fn shape_channels(&mut self, world: &CompiledRecipe, columns: &[[i64; 2]], tops: &mut [Top]) {
        let recipe = world.recipe();
        let Some(program) = world.programs(0).fluids.as_ref().filter(|_| recipe.river_banks.is_some()) else { return };
        self.fluids.load(program);
        for (batch, tops) in columns.chunks(LANES).zip(tops.chunks_mut(LANES)) {
            let [x, z] = [0, 1].map(|axis| Lanes::from_batch(batch, |column| column[axis] as f64));
            self.fluids.run_flat(&x, &z);
            for (lane, top) in tops.iter_mut().enumerate() {
                let [bank, bed] =
                    [0, 1].map(|which| self.fluids.output(recipe.fluids.len() + which, 0)[lane] - recipe.min_y as f32);
                let layers = (top.y - recipe.min_y) as f32 + top.fraction;
                let limited = GroundLimits::new(bank, bed, recipe.height as usize).apply(layers);
                if limited != layers {
                    let layer = limited.ceil() - 1.0;
                    *top = Top { y: recipe.min_y + layer as i32, fraction: limited - layer };
                }
            }
        }
    }

    /// The y of the highest solid block of each column.
    pub fn heights(&mut self, world: &CompiledRecipe, columns: impl IntoIterator<Item = I64Vec2>) -> Vec<i64> {
        self.tops(world, columns).iter().map(|top| top.y.into()).collect()
    }

    /// What would grow at each column if its soil were right. It is far quicker than [`Self::sample`].
    pub fn climates(&mut self, world: &CompiledRecipe, columns: &[I64Vec2]) -> Vec<Vegetation> {
        let mut climates = Vec::with_capacity(columns.len());
        for batch in columns.chunks(LANES) {
            self.evaluate_fields(world, batch);
            let climate = Climate::read(world.recipe(), &self.fields);
            climates.extend((0..batch.len()).map(|lane| climate.vegetation(lane)));
        }
        climates
    }

    /// The highest waterline of some columns. Ground whose top block is at this y or above is dry in all of them.
    pub fn waterline(&mut self, world: &CompiledRecipe, columns: impl IntoIterator<Item = I64Vec2>) -> i64 {
        let recipe = world.recipe();
        if let Some(everywhere) = recipe.graph.as_constant(recipe.waterline) {
            return everywhere.ceil() as i64;
        }
        let mut highest = f32::MIN;
        for batch in Vec::from_iter(columns).chunks(LANES) {
            self.evaluate_fields(world, batch);
            highest = self.fields.waterline()[..batch.len()].iter().copied().fold(highest, f32::max);
        }
        highest.ceil() as i64
    }

    /// The ground at each column, as the biomes pass would classify it but for the stencil of the slope.
    pub fn sample(&mut self, world: &CompiledRecipe, columns: &[I64Vec2]) -> Vec<Site> {
        let recipe = world.recipe();
        let mut sites = Vec::with_capacity(columns.len());
        // Each column comes with its neighbours, so that they share the nodes of the lattice.
        let with_neighbours = |&column: &I64Vec2| {
            let neighbours = SITE_STENCIL.iter().map(move |&[x, z]| column + I64Vec2::new(x as i64, z as i64));
            std::iter::once(column).chain(neighbours)
        };
        let tops = self.tops(world, columns.iter().flat_map(with_neighbours));
        let (tops, _) = tops.as_chunks::<{ 1 + SITE_STENCIL.len() }>();
        for (batch, tops) in columns.chunks(LANES).zip(tops.chunks(LANES)) {
            let [x, z] = self.evaluate_fields(world, batch);
            let heights = Lanes::from_batch(tops, |[here, ..]| here.y as f32);
            self.fields.run_at_tops(&x, &heights, &z);
            let slopes = soil::slopes(SITE_STENCIL.len(), 1, |neighbour| {
                Lanes::from_batch(tops, |[here, around @ ..]| {
                    let there = around[neighbour];
                    (there.y - here.y) as f32 + there.fraction - here.fraction
                })
            });
            let soil = soil::choose(recipe, &self.fields, &heights, &slopes);
            sites.extend((0..batch.len()).map(|lane| Site {
                y: heights[lane] as i64,
                top: soil.rules[lane].rule(recipe).map_or(BlockId::STONE, |rule| rule.top),
                vegetation: soil.climate.vegetation(lane),
            }));
        }
        sites
    }

    /// Runs the flat fields, and returns the x and z of each lane.
    fn evaluate_fields(&mut self, world: &CompiledRecipe, batch: &[I64Vec2]) -> [Lanes<f64>; 2] {
        let [x, z] = [0, 1].map(|axis| Lanes::from_batch(batch, |column| column[axis] as f64));
        self.fields.load(&world.programs(0).fields);
        self.fields.run_flat(&x, &z);
        [x, z]
    }
}
