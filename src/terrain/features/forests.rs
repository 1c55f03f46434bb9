//! Tree scattering on a jittered grid: each cell of 4×4 blocks has room for one tree.
//!
//! At full detail, a tree near a tile's border takes its ground from the site sampler, so that both tiles agree. Any
//! other tree takes it from its own tile, which is far quicker. Far tiles only ever add blocks, and leave their apron
//! alone, so no hole can open between them.

use glam::{I64Vec2, Vec3Swizzles};

use super::placement::{BrushOp, Footprint, PlacementList};
use super::planner::seed_of;
use super::rasterizer::{Rasterizer, Run, run};
use super::site_sampler::SiteSampler;
use super::tree_shapes::{self, Design, REACH};
use crate::noise::{CellRng, Seed};
use crate::recipe::{BlockId, FeatureKind, Recipe, Tree, TreeMix};
use crate::terrain::compiled::CompiledRecipe;
use crate::terrain::soil::Vegetation;
use crate::terrain::voxel::{Plane, RUN_LENGTH, TILE_WIDTH, Tile, bits_below, column_index};

const CELL_BLOCKS: i64 = 4;
/// From this level on, a column is as wide as a tree, and is simply raised to the forest's height.
const FIRST_CANOPY_LEVEL: u8 = 2;
const LAST_COLUMN: i64 = TILE_WIDTH as i64 - 1;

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

/// What trees need to know besides their own tile.
pub(crate) struct Surroundings<'a> {
    pub world: &'a CompiledRecipe,
    pub sites: &'a mut SiteSampler,
    pub placements: &'a PlacementList,
}

/// A candidate that grows.
struct PlacedTree {
    candidate: TreeCandidate,
    biome: u8,
    /// The layer that it stands on.
    ground: i32,
}

/// Where a cell's tree would stand, drawn before anything is known of the land.
#[derive(Clone, Copy)]
struct TreeCandidate {
    column: I64Vec2,
    /// It grows where the density is above this.
    threshold: f64,
    rng: CellRng,
}

impl BiomeForest {
    #[inline(always)]
    fn pick(&self, rng: &mut CellRng) -> Option<Species> {
        let draw = rng.share();
        self.species.iter().copied().find(|species| draw < species.cumulative_share)
    }
}

impl Forests {
    /// `None` if trees are off.
    pub fn new(recipe: &Recipe) -> Option<Self> {
        let [amount] = recipe.features.on(FeatureKind::Trees)?.values();
        let forest = |grove: &TreeMix| {
            let total = grove.0.iter().sum::<f64>();
            let mut so_far = 0.0;
            let species = grove.kinds().map(|(tree, count)| {
                so_far += count;
                let [log, leaves] = tree.blocks().map(|name| recipe.palette.find(name).unwrap_or_default());
                Species { tree, cumulative_share: so_far / total, log, leaves }
            });
            let shade: f64 = grove.kinds().map(|(tree, count)| count * tree_shapes::design(tree, 0.5).shade).sum();
            BiomeForest {
                density: amount * total / TreeMix::FULL,
                cover: amount * shade / 256.0,
                species: species.collect(),
            }
        };
        Some(Self {
            seed: seed_of(recipe, FeatureKind::Trees),
            by_biome: recipe.features.groves.iter().map(forest).collect(),
        })
    }

    /// The candidates whose trees would reach `tile`. Each comes with the column of the tile that it stands on, unless
    /// it is so near the border that the site sampler must decide.
    #[inline(always)]
    fn candidates(&self, tile: &Tile) -> Vec<(TreeCandidate, Option<I64Vec2>)> {
        let key = tile.key;
        let area = Rasterizer::area(tile).grown(REACH);
        let densest = self.by_biome.iter().map(|forest| forest.density).fold(0.0, f64::max);
        let mut candidates = Vec::new();
        for cell in area.cells(CELL_BLOCKS) {
            let mut rng = CellRng::at(self.seed, cell.into());
            let threshold = rng.share();
            let column = cell * CELL_BLOCKS + I64Vec2::new(rng.below(CELL_BLOCKS), rng.below(CELL_BLOCKS));
            if threshold < densest && area.overlaps(Footprint::around(column, 0)) {
                let local = (column - I64Vec2::from(key.origin())) >> key.level;
                let is_shared =
                    key.level == 0 && (local.min_element() <= REACH || local.max_element() >= LAST_COLUMN - REACH);
                let root = (!is_shared).then(|| local.clamp(I64Vec2::ZERO, I64Vec2::splat(LAST_COLUMN)));
                candidates.push((TreeCandidate { column, threshold, rng }, root));
            }
        }
        candidates
    }

    /// The only columns of a tile at full detail whose vegetation [`Self::plant`] reads.
    pub fn possible_roots(&self, tile: &Tile) -> Vec<[isize; 2]> {
        self.candidates(tile)
            .into_iter()
            .filter_map(|(_, root)| Some(root?.to_array().map(|along| along as isize)))
            .collect()
    }

    #[inline(always)]
    pub fn plant(&self, surroundings: &mut Surroundings, vegetation: &Plane<Vegetation>, rasterizer: &mut Rasterizer) {
        let key = rasterizer.tile.key;
        if key.level >= FIRST_CANOPY_LEVEL {
            return self.raise_canopy(surroundings, vegetation, rasterizer);
        }
        let origin = I64Vec2::from(key.origin());
        let mut trees = Vec::new();
        let mut shared = Vec::new();
        for (candidate, root) in self.candidates(rasterizer.tile) {
            if is_clearing(surroundings, Footprint::around(candidate.column, 0)) {
                continue;
            }
            let Some(index) = root.map(index_of) else {
                shared.push(candidate);
                continue;
            };
            let ground = rasterizer.ground(index);
            if self.grows(&candidate, vegetation[index]) && rasterizer.tile.solid.contains(index, ground as usize) {
                trees.push(PlacedTree { candidate, biome: vegetation[index].biome, ground });
            }
        }
        trees.extend(self.place_at_border(surroundings, shared));
        // Where crowns meet, the same one must win in every tile.
        trees.sort_by_key(|tree| tree.candidate.column.to_array());
        for PlacedTree { candidate: TreeCandidate { column, mut rng, .. }, biome, ground } in trees {
            if let Some(species) = self.by_biome[usize::from(biome)].pick(&mut rng) {
                draw(rasterizer, tree_shapes::design(species.tree, rng.share()), species, column - origin, ground);
            }
        }
    }

    #[inline(always)]
    fn grows(&self, candidate: &TreeCandidate, vegetation: Vegetation) -> bool {
        candidate.threshold < self.by_biome[usize::from(vegetation.biome)].density * f64::from(vegetation.forest)
    }

    /// Those that grow, of the candidates near the tile's border.
    fn place_at_border(&self, surroundings: &mut Surroundings, mut candidates: Vec<TreeCandidate>) -> Vec<PlacedTree> {
        let columns =
            |candidates: &[TreeCandidate]| candidates.iter().map(|candidate| candidate.column).collect::<Vec<_>>();
        let mut climates = surroundings.sites.climates(surroundings.world, &columns(&candidates)).into_iter();
        candidates.retain(|candidate| climates.next().is_some_and(|climate| self.grows(candidate, climate)));
        let sites = surroundings.sites.sample(surroundings.world, &columns(&candidates));
        let is_undermined = |root| surroundings.placements.brushes.iter().any(|brush| brush.removes(root));
        let grown = candidates.into_iter().zip(sites).filter(|(candidate, site)| {
            self.grows(candidate, site.vegetation) && !is_undermined(candidate.column.extend(site.y).xzy())
        });
        let min_y = surroundings.world.recipe().min_y;
        grown
            .map(|(candidate, site)| PlacedTree {
                candidate,
                biome: site.vegetation.biome,
                ground: site.y as i32 - min_y,
            })
            .collect()
    }

    #[inline(always)]
    fn raise_canopy(&self, surroundings: &Surroundings, vegetation: &Plane<Vegetation>, rasterizer: &mut Rasterizer) {
        let key = rasterizer.tile.key;
        for x in 0..=LAST_COLUMN {
            for z in (0..=LAST_COLUMN).step_by(RUN_LENGTH) {
                let first = index_of(I64Vec2::new(x, z));
                let local = I64Vec2::new(x, z);
                let grounds = rasterizer.grounds(first);
                let mut heights = [0; RUN_LENGTH];
                let mut slots = [0; RUN_LENGTH];
                let mut lowest = i32::MAX;
                let mut highest = 0;
                for lane in (0..RUN_LENGTH).filter(|lane| vegetation[first + lane].forest > 0.0) {
                    let place = I64Vec2::from(key.origin()) + ((local + I64Vec2::Y * lane as i64) << key.level);
                    if let Some((height, leaves)) = self.canopy(place, key.level, vegetation[first + lane])
                        && !is_clearing(surroundings, Footprint::around(place, 0))
                    {
                        heights[lane] = height;
                        slots[lane] = rasterizer.tile.materials.intern(leaves).into();
                        lowest = lowest.min(grounds[lane]);
                        highest = highest.max(grounds[lane] + height);
                    }
                }
                for plane in rasterizer.planes(lowest..highest) {
                    let bits = run(|lane| {
                        bits_below(grounds[lane] + heights[lane], plane) & !bits_below(grounds[lane] + 1, plane)
                    });
                    rasterizer.fill_slots(plane, first, bits, slots);
                }
            }
        }
    }

    /// The height and the leaves of the trees that a wide column stands for, if it stands for any.
    #[inline(always)]
    fn canopy(&self, place: I64Vec2, level: u8, vegetation: Vegetation) -> Option<(i32, BlockId)> {
        let forest = &self.by_biome[usize::from(vegetation.biome)];
        let coarseness = f64::from(level - FIRST_CANOPY_LEVEL);
        // A wider column is pushed further towards all forest or none, which keeps far hills from speckling.
        let cover = 0.35 + (forest.cover * f64::from(vegetation.forest) - 0.35) * (1.0 + 0.7 * coarseness);
        let mut rng = CellRng::at(self.seed, place.into());
        if !rng.chance(cover) {
            return None;
        }
        let Species { tree, leaves, .. } = forest.pick(&mut rng)?;
        let size = if coarseness < 2.0 { rng.share() / (1.0 + coarseness) } else { 0.0 };
        Some((tree_shapes::design(tree, size).top, leaves))
    }
}

#[inline(always)]
fn is_clearing(surroundings: &Surroundings, spot: Footprint) -> bool {
    surroundings.placements.clearings.iter().any(|clearing| clearing.overlaps(spot))
}

#[inline(always)]
fn index_of(local: I64Vec2) -> usize {
    column_index(local.x as isize, local.y as isize)
}

/// `root` is in blocks from the tile's origin.
#[inline(always)]
fn draw(
    rasterizer: &mut Rasterizer,
    design: &Design,
    Species { log, leaves, .. }: Species,
    root: I64Vec2,
    ground: i32,
) {
    let level = rasterizer.tile.key.level;
    let (first, last) = if level == 0 { (-1, LAST_COLUMN + 1) } else { (0, LAST_COLUMN) };
    let root = root >> level;
    let reach = REACH >> level;
    let low = (root - reach).max(I64Vec2::splat(first));
    let high = (root + reach).min(I64Vec2::splat(last));
    // A wide trunk would hide a narrow crown.
    let trunk_paint = if level == 0 { BrushOp::Fill(log) } else { BrushOp::Patch(log) };
    // Wide columns take every other row of the design.
    let in_design = |column: i64, root: i64| (REACH + ((column - root) << level)) as usize;
    for x in (low.x..=high.x).filter(|_| low.y <= high.y) {
        let mut crown = [0; RUN_LENGTH];
        let mut trunk = [0; RUN_LENGTH];
        for (lane, z) in (low.y..=high.y).enumerate() {
            crown[lane] = design.leaves[in_design(x, root.x)][in_design(z, root.y)];
            trunk[lane] = if I64Vec2::new(x, z) == root { (2 << design.trunk) - 2 } else { 0 };
        }
        for plane in rasterizer.planes(ground..ground + design.top + 1) {
            let shift = 32 + ground - 32 * plane as i32;
            let placed = |bits: Run| run(|lane| (u64::from(bits[lane]) << shift >> 32) as u32);
            rasterizer.apply(plane, index_of(low.with_x(x)), placed(crown), BrushOp::Patch(leaves));
            if x == root.x {
                rasterizer.apply(plane, index_of(low.with_x(x)), placed(trunk), trunk_paint);
            }
        }
    }
}
