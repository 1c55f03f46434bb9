//! Tree scattering on a jittered grid: each cell of 4×4 blocks has room for one tree.
//!
//! At full detail, a tree near a tile's border takes its ground from the site sampler, so that both tiles agree. Any
//! other tree takes it from its own tile, which is far quicker. Far tiles only ever add blocks, and leave their apron
//! alone, so no hole can open between them.

use glam::{I64Vec2, Vec3Swizzles};

use super::objects::ObjectLog;
use super::placement::{BrushOp, Footprint, PlacementList};
use super::planner::seed_of;
use super::rasterizer::{Rasterizer, Run, run};
use super::site_sampler::SiteSampler;
use super::tree_shapes::{self, REACH, Template};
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
    pub objects: &'a mut ObjectLog,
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
    /// The column of the tile that it stands on. `None` if it is so near the border that the site sampler must decide.
    root: Option<I64Vec2>,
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
    fn candidates(&self, tile: &Tile) -> Vec<TreeCandidate> {
        let key = tile.key;
        let area = Rasterizer::area(tile).grown(REACH);
        let densest = self.by_biome.iter().map(|forest| forest.density).fold(0.0, f64::max);
        let mut candidates = Vec::new();
        for cell in area.cells(CELL_BLOCKS) {
            let mut rng = CellRng::at(self.seed, cell.into());
            let threshold = rng.uniform();
            let column = cell * CELL_BLOCKS + I64Vec2::new(rng.below(CELL_BLOCKS), rng.below(CELL_BLOCKS));
            if threshold < densest && area.overlaps(Footprint::around(column, 0)) {
                let local = (column - I64Vec2::from(key.origin())) >> key.level;
                let is_shared =
                    key.level == 0 && (local.min_element() <= REACH || local.max_element() >= LAST_COLUMN - REACH);
                let root = if is_shared { None } else { Some(local.clamp(I64Vec2::ZERO, I64Vec2::splat(LAST_COLUMN))) };
                candidates.push(TreeCandidate { column, root, threshold, rng });
            }
        }
        candidates
    }

    /// The only columns of a tile at full detail whose vegetation [`Self::plant`] reads.
    pub fn possible_roots(&self, tile: &Tile) -> Vec<[isize; 2]> {
        let roots = self.candidates(tile).into_iter().filter_map(|candidate| candidate.root);
        roots.map(|root| [root.x as isize, root.y as isize]).collect()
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
        for candidate in self.candidates(rasterizer.tile) {
            if is_clearing(surroundings, Footprint::around(candidate.column, 0)) {
                continue;
            }
            let Some(index) = candidate.root.map(index_of) else {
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
                let y = i64::from(rasterizer.tile.min_y + ground);
                surroundings.objects.record(Tree::NAMES[species.tree as usize], column.extend(y).xzy(), 0);
                draw(rasterizer, tree_shapes::template(species.tree, rng.uniform()), species, column - origin, ground);
            }
        }
    }

    #[inline(always)]
    fn grows(&self, candidate: &TreeCandidate, vegetation: Vegetation) -> bool {
        candidate.threshold < self.by_biome[usize::from(vegetation.biome)].density * f64::from(vegetation.forest)
    }

    /// Decides which of the candidates near the tile's border grow. The climate is tested first, since that is cheap.
    fn place_at_border(&self, surroundings: &mut Surroundings, mut candidates: Vec<TreeCandidate>) -> Vec<PlacedTree> {
        let columns =
            |candidates: &[TreeCandidate]| candidates.iter().map(|candidate| candidate.column).collect::<Vec<_>>();
        let mut climates = surroundings.sites.climates(surroundings.world, &columns(&candidates)).into_iter();
        candidates.retain(|candidate| climates.next().is_some_and(|climate| self.grows(candidate, climate)));
        let sites = surroundings.sites.sample(surroundings.world, &columns(&candidates));
        let is_undermined = |root| surroundings.placements.brushes.iter().any(|brush| brush.removes(root));
        let min_y = surroundings.world.recipe().min_y;
        let mut trees = Vec::new();
        for (candidate, site) in candidates.into_iter().zip(sites) {
            if self.grows(&candidate, site.vegetation) && !is_undermined(candidate.column.extend(site.y).xzy()) {
                trees.push(PlacedTree { candidate, biome: site.vegetation.biome, ground: site.y as i32 - min_y });
            }
        }
        trees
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
        let size = if coarseness < 2.0 { rng.uniform() / (1.0 + coarseness) } else { 0.0 };
        Some((tree_shapes::template(tree, size).top, leaves))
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
    template: &Template,
    Species { log, leaves, .. }: Species,
    root: I64Vec2,
    ground: i32,
) {
    let level = rasterizer.tile.key.level;
    // Only a tile at full detail draws into its apron.
    let apron = i64::from(level == 0);
    let root = root >> level;
    let reach = REACH >> level;
    let low = (root - reach).max(I64Vec2::splat(-apron));
    let high = (root + reach).min(I64Vec2::splat(LAST_COLUMN + apron));
    // A wide trunk would hide a narrow crown.
    let trunk_op = if level == 0 { BrushOp::Fill(log) } else { BrushOp::FillOpen(log) };
    // Wide columns take every other row of the template.
    let in_template = |column: i64, root: i64| (REACH + ((column - root) << level)) as usize;
    if low.y > high.y {
        return;
    }
    for x in low.x..=high.x {
        let mut crown = [0; RUN_LENGTH];
        let mut trunk = [0; RUN_LENGTH];
        for (lane, z) in (low.y..=high.y).enumerate() {
            crown[lane] = template.leaves[in_template(x, root.x)][in_template(z, root.y)];
            trunk[lane] = if I64Vec2::new(x, z) == root { (2 << template.trunk) - 2 } else { 0 };
        }
        for plane in rasterizer.planes(ground..ground + template.top + 1) {
            let shift = 32 + ground - 32 * plane as i32;
            let placed = |bits: Run| run(|lane| (u64::from(bits[lane]) << shift >> 32) as u32);
            rasterizer.apply(plane, index_of(low.with_x(x)), placed(crown), BrushOp::FillOpen(leaves));
            if x == root.x {
                rasterizer.apply(plane, index_of(low.with_x(x)), placed(trunk), trunk_op);
            }
        }
    }
}
