//! Tree scattering on a jittered grid: each cell of 4×4 blocks has room for one tree.

use glam::I64Vec2;

use super::canopy::{Canopy, FIRST_CANOPY_LEVEL, raised_share};
use super::placement::BrushOp;
use super::planner::seed_of;
use super::rasterizer::Rasterizer;
use super::roots::{Candidate, Rooted, Surroundings};
use super::tree_shapes::{self, LEAVES, REACH};
use crate::noise::{CellRng, Seed};
use crate::recipe::{BlockId, FeatureKind, Recipe, Tree, TreeMix};
use crate::terrain::soil::Vegetation;
use crate::terrain::voxel::Tile;

pub(super) const CELL_BLOCKS: i64 = 4;

/// The trees of one biome.
struct BiomeForest {
    /// The share of cells that have a tree, in full forest.
    density: f64,
    /// The share of the ground that their crowns would cover, if they never overlapped.
    cover: f64,
    species: Vec<Species>,
}

/// One kind of tree in a forest.
#[derive(Clone, Copy)]
struct Species {
    tree: Tree,
    /// The share of the forest's trees that are of this kind or of an earlier one.
    cumulative_share: f64,
    log: BlockId,
    leaves: BlockId,
}

/// The trees of a world.
pub(crate) struct Forests {
    seed: Seed,
    by_biome: Vec<BiomeForest>,
}

/// A cell's tree, before anything is known of the land.
#[derive(Clone, Copy)]
struct Sapling {
    /// It grows where the density is above this.
    threshold: f64,
    rng: CellRng,
}

impl BiomeForest {
    #[inline(always)]
    fn pick(&self, rng: &mut CellRng) -> Option<Species> {
        let draw = rng.uniform();
        self.species.iter().copied().find(|species| draw < species.cumulative_share)
    }
}

impl Forests {
    /// `None` if trees are off.
    pub fn new(recipe: &Recipe) -> Option<Self> {
        let [amount] = recipe.features.on(FeatureKind::Trees)?.values();
        let forest = |mix: &TreeMix| {
            let total = mix.0.iter().sum::<f64>();
            let mut so_far = 0.0;
            let mut species = Vec::new();
            for (tree, count) in mix.kinds() {
                so_far += count;
                let [log, leaves] = tree.blocks().map(|name| recipe.palette.find(name).unwrap_or_default());
                species.push(Species { tree, cumulative_share: so_far / total, log, leaves });
            }
            let crown_area: f64 =
                mix.kinds().map(|(tree, count)| count * tree_shapes::template(tree, 0.5).crown_area).sum();
            BiomeForest { density: amount * total / TreeMix::FULL, cover: amount * crown_area / 256.0, species }
        };
        Some(Self {
            seed: seed_of(recipe, FeatureKind::Trees),
            by_biome: recipe.features.tree_mixes.iter().map(forest).collect(),
        })
    }

    /// The candidates whose trees would reach `tile`.
    #[inline(always)]
    fn candidates(&self, tile: &Tile) -> Vec<Candidate<Sapling>> {
        let densest = self.by_biome.iter().map(|forest| forest.density).fold(0.0, f64::max);
        let mut candidates = Vec::new();
        for cell in Rasterizer::area(tile).grown(REACH).cells(CELL_BLOCKS) {
            let mut rng = CellRng::at(self.seed, cell.into());
            let threshold = rng.uniform();
            let column = cell * CELL_BLOCKS + I64Vec2::new(rng.below(CELL_BLOCKS), rng.below(CELL_BLOCKS));
            if threshold < densest {
                candidates.extend(Candidate::new(tile, column, REACH, Sapling { threshold, rng }));
            }
        }
        candidates
    }

    /// The only columns of a tile at full detail whose vegetation [`Self::plant`] reads.
    pub fn possible_roots(&self, tile: &Tile) -> Vec<[isize; 2]> {
        self.candidates(tile).into_iter().filter_map(|candidate| candidate.in_tile).collect()
    }

    #[inline(always)]
    pub fn plant(&self, surroundings: &mut Surroundings, rasterizer: &mut Rasterizer) {
        let level = rasterizer.tile.key.level;
        if level >= FIRST_CANOPY_LEVEL {
            return rasterizer.raise_canopy(
                surroundings.placements,
                #[inline(always)]
                |column, place| self.canopy(place, level, surroundings.biomes.vegetation(column)),
            );
        }
        let grows = |sapling: &Sapling, vegetation: Vegetation| {
            sapling.threshold < self.by_biome[usize::from(vegetation.biome)].density * f64::from(vegetation.forest)
        };
        let mut trees = surroundings.take_root(rasterizer, self.candidates(rasterizer.tile), grows);
        // Where crowns meet, the same one must win in every tile.
        trees.sort_by_key(|tree| [tree.ground.x, tree.ground.z]);
        for Rooted { object: Sapling { mut rng, .. }, ground, biome } in trees {
            let Some(Species { tree, log, leaves, .. }) = self.by_biome[usize::from(biome)].pick(&mut rng) else {
                continue;
            };
            surroundings.objects.record(Tree::NAMES[tree as usize], ground, 0);
            // A wide trunk would hide a narrow crown.
            let trunk_op = if level == 0 { BrushOp::Fill(log) } else { BrushOp::FillOpen(log) };
            let stamp = &tree_shapes::template(tree, rng.uniform()).stamps[usize::from(level)];
            rasterizer.stamp(
                stamp,
                ground,
                |colour| if colour == LEAVES { BrushOp::FillOpen(leaves) } else { trunk_op },
            );
        }
    }

    /// The trees that a wide column stands for, if it stands for any.
    #[inline(always)]
    fn canopy(&self, place: I64Vec2, level: u8, vegetation: Vegetation) -> Option<Canopy> {
        let amount = Some(vegetation.forest).filter(|&amount| amount > 0.0)?;
        let forest = &self.by_biome[usize::from(vegetation.biome)];
        let mut rng = CellRng::at(self.seed, place.into());
        if !rng.chance(raised_share(forest.cover * f64::from(amount), level)) {
            return None;
        }
        let Species { tree, leaves, .. } = forest.pick(&mut rng)?;
        let coarseness = f64::from(level - FIRST_CANOPY_LEVEL);
        let size = if coarseness < 2.0 { rng.uniform() / (1.0 + coarseness) } else { 0.0 };
        Some(Canopy { height: tree_shapes::template(tree, size).top - 1, block: leaves })
    }
}
