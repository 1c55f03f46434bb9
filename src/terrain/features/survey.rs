//! What a feature may ask of the land before it is placed.

use std::sync::Arc;

use fearless_simd::Level;
use foldhash::HashMap;
use glam::I64Vec2;

use crate::density::{Evaluator, Program};
use crate::lanes::{LANES, Lanes};
use crate::recipe::BlockId;
use crate::terrain::World;
use crate::terrain::ground::{Ground, Top};
use crate::terrain::surface::{self, Growth};

/// A surveyor starts afresh when it knows the tops of more columns than this.
const MOST_TOPS_KEPT: usize = 50_000;

/// One column of the land.
#[derive(Clone, Copy)]
pub(super) struct Site {
    /// Of the highest solid block.
    pub y: i64,
    /// What that is made of.
    pub top: BlockId,
    pub growth: Growth,
}

/// Answers depend on the column alone, and not on any feature.
pub(super) struct Surveyor {
    ground: Ground,
    fields: Evaluator,
    /// The tops found lately, since each tile that a feature touches asks for the same ones.
    known: HashMap<[i64; 2], Top>,
    /// Stands for the world that they are in.
    known_lattice: Arc<Program>,
}

impl Surveyor {
    pub fn new(level: Level) -> Self {
        let (known, known_lattice) = Default::default();
        Self { ground: Ground::new(level), fields: Evaluator::new(level), known, known_lattice }
    }

    fn tops(&mut self, world: &World, columns: impl IntoIterator<Item = I64Vec2>) -> Vec<Top> {
        let columns: Vec<_> = columns.into_iter().map(Into::into).collect();
        let shape = &world.plan(0).shape;
        if !Arc::ptr_eq(&self.known_lattice, &shape.lattice) || self.known.len() > MOST_TOPS_KEPT {
            self.known.clear();
            self.known_lattice = Arc::clone(&shape.lattice);
        }
        let unknown: Vec<_> = columns.iter().copied().filter(|column| !self.known.contains_key(column)).collect();
        let tops = self.ground.tops(world.recipe(), shape, &unknown);
        self.known.extend(unknown.into_iter().zip(tops));
        columns.iter().map(|column| self.known[column]).collect()
    }

    /// The y of the highest solid block of each column.
    pub fn heights(&mut self, world: &World, columns: impl IntoIterator<Item = I64Vec2>) -> Vec<i64> {
        self.tops(world, columns).iter().map(|top| top.y.into()).collect()
    }

    /// What would grow at each column if its soil were right. It is far quicker than [`Self::sites`].
    pub fn climates(&mut self, world: &World, columns: &[I64Vec2]) -> Vec<Growth> {
        let mut climates = Vec::with_capacity(columns.len());
        for batch in columns.chunks(LANES) {
            self.evaluate_fields(world, batch);
            let (biomes, forest) = surface::climate(world.recipe(), &self.fields);
            climates.extend((0..batch.len()).map(|lane| Growth { biome: biomes[lane], forest: forest[lane] }));
        }
        climates
    }

    pub fn sites(&mut self, world: &World, columns: &[I64Vec2]) -> Vec<Site> {
        let tops = self.tops(world, columns.iter().flat_map(|&at| [at, at + I64Vec2::X, at + I64Vec2::Y]));
        let mut sites = Vec::with_capacity(columns.len());
        for (batch, tops) in columns.chunks(LANES).zip(tops.as_chunks::<3>().0.chunks(LANES)) {
            self.evaluate_fields(world, batch);
            let (mut heights, mut slopes) = (Lanes::default(), Lanes::default());
            for (lane, [here, east, south]) in tops.iter().enumerate() {
                let [x, z] = [east, south].map(|there| (there.y - here.y) as f32 + there.fraction - here.fraction);
                (heights[lane], slopes[lane]) = (here.y as f32, (x * x + z * z).sqrt());
            }
            let soil = surface::choose(world.recipe(), &self.fields, &heights, &slopes);
            let site =
                |lane| Site { y: heights[lane] as i64, top: soil.top(world.recipe(), lane), growth: soil.growth(lane) };
            sites.extend((0..batch.len()).map(site));
        }
        sites
    }

    fn evaluate_fields(&mut self, world: &World, batch: &[I64Vec2]) {
        let [x, z] = [0, 1].map(|axis| Lanes::from_fn(|lane| batch[lane.min(batch.len() - 1)][axis] as f64));
        self.fields.load(&world.plan(0).surface);
        self.fields.run_flat(&x, &z);
    }
}
